"""`serve`, run as users run it, on this machine's loopback address."""

import asyncio
import http.client
import json
import re
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import crossling_ner
from crossling_ner.serving.app import create_app
from tests.paths import FIXTURES, ROOT

TEXT = "🙂 Laut Uwe Rehberg schneit es in Bad Tölz. Dr. Zorvik arbeitet bei Nordwerft AG."


@pytest.fixture(scope="module")
def model():
    return FIXTURES / "formats/archive-1-paper.tar.gz"


@pytest.fixture(scope="module")
def library(model):
    """The Python API, whose entities the server must give."""
    return crossling_ner.load(model)


@pytest.fixture(scope="module")
def port(model):
    command = [sys.executable, "-m", "crossling_ner", "serve", model, "--port", "0"]
    command += ["--allow-host", "https://NER.example.org/"]
    with subprocess.Popen(command, cwd=ROOT, stderr=subprocess.PIPE, text=True) as process:
        try:
            yield int(re.findall(r"http://127\.0\.0\.1:(\d+)", process.stderr.readline())[0])
        finally:
            process.terminate()
        assert "Traceback" not in process.stderr.read()


@pytest.fixture
def ask(port):
    def request(path, body=None, headers=None):
        connection = http.client.HTTPConnection("127.0.0.1", port, timeout=60)
        content = json.dumps(body) if isinstance(body, dict | list) else body
        connection.request("GET" if body is None else "POST", path, content, headers or {})
        response = connection.getresponse()
        answer = response.read().decode()
        connection.close()
        is_json = response.headers["Content-Type"] == "application/json"
        return response.status, json.loads(answer) if is_json else answer

    return request


def without_confidence(row):
    """It varies in its last digit with the other texts of a batch."""
    return {**row, "entities": [{**entity, "confidence": None} for entity in row["entities"]]}


def test_answers_are_the_librarys(ask, library):
    assert ask("/tag", {"text": TEXT, "language": None}) == (200, library.tag(TEXT).to_json())
    texts = [TEXT, "", "half \ud83d an emoji"]
    rows = [result.to_json() for result in library.tag(texts, "nl", min_confidence=0.5)]
    assert ask("/tag", {"texts": texts, "language": "nl", "min_confidence": 0.5}) == (200, rows)
    assert ask("/tag", {"texts": []}) == (200, [])


def test_clients_at_once_each_get_their_own_answer(ask, library):
    requests = [
        {"texts": [TEXT[n:], f"Nummer {n}"][: n % 3], "language": library.languages[n % 7 == 0]}
        for n in range(64)
    ]
    with ThreadPoolExecutor(32) as clients:
        answers = list(clients.map(lambda body: ask("/tag", body), requests))
    for body, (status, rows) in zip(requests, answers, strict=True):
        own = [result.to_json() for result in library.tag(body["texts"], body["language"])]
        assert status == 200
        assert list(map(without_confidence, rows)) == list(map(without_confidence, own))


@pytest.mark.parametrize(
    ("path", "body", "status", "fault"),
    [
        ("/tag", b"Uwe", 400, "not JSON"),
        ("/tag", b'{"text": "K\xf6ln"}', 400, "not UTF-8"),
        ("/tag", ["Uwe"], 400, "not an object"),
        ("/tag", {"text": None}, 400, 'give either "text"'),
        ("/tag", {"text": "a", "texts": []}, 400, 'give either "text"'),
        ("/tag", {"text": 5}, 400, 'a string as "text", got'),
        ("/tag", {"texts": "Uwe"}, 400, "a list of strings"),
        ("/tag", {"texts": ["a", None]}, 400, "texts[1]"),
        ("/tag", {"text": "a", "lang": "de"}, 400, "unknown field 'lang'"),
        ("/tag", {"text": "a", "language": "fr"}, 400, "de, nl"),
        ("/tag", {"text": "a", "language": ["de"]}, 400, '"language"'),
        ("/tag", {"text": "a", "min_confidence": 80}, 400, "from 0 to 1"),
        ("/tag", {"texts": [""] * 10_001}, 413, "10,000 texts"),
        ("/tag", None, 405, "takes POST"),
        ("/nowhere", None, 404, "Not Found"),
        ("/predict", {"tasks": [{"data": {}}]}, 400, "tasks[0] has no string as data.text"),
        ("/predict", {"tasks": [], "label_config": "<View>"}, 400, "cannot be read"),
        ("/predict", {"tasks": [], "label_config": "<View/>"}, 400, "no <Labels>"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_mistake_gets_a_clear_answer(ask, path, body, status, fault):
    answer = ask(path, body)
    assert answer[0] == status and fault in answer[1]["error"]


def test_a_body_past_the_limit_is_refused_with_or_without_a_stated_size(ask):
    assert ask("/tag", b"", {"Content-Length": "10000001"})[0] == 413
    assert ask("/tag", iter([b" " * 1_000_001] * 10))[0] == 413


def test_the_server_describes_itself(ask, library):
    assert ask("/card")[1] == json.loads(json.dumps(library.card.to_json()))
    description = ask("/openapi.json")[1]
    for path, methods in description["paths"].items():
        assert ask(path, {} if "post" in methods else None)[0] in (200, 400)
    schemas, row = description["components"]["schemas"], ask("/tag", {"text": TEXT})[1]
    assert list(row) == schemas["TaggedText"]["required"]
    assert list(row["entities"][0]) == schemas["Entity"]["required"]


def test_the_page_needs_nothing_from_the_network(ask):
    files = re.findall(r'(?:href|src)="(page[^"]*)"', ask("/")[1])
    answers = [ask(f"/{name}") for name in ("", *files)]
    assert len(files) == 2 and all(status == 200 and "://" not in text for status, text in answers)


def test_label_studio_gets_predictions_in_its_projects_terms(ask, library):
    config = """<View><Text name="story" value="$body"/><Labels name="ner" toName="story">
    <Label value="Person" predicted_values="PER"/><Label value="org"/></Labels></View>"""
    assert ask("/health") == (200, {"status": "UP"})
    version = ask("/setup", {"project": "1.2", "schema": config})[1]["model_version"]
    tasks = [{"id": 1, "data": {"body": TEXT}}, {"id": 2, "data": {"body": ""}}]
    first, second = ask("/predict", {"tasks": tasks, "label_config": config})[1]["results"]
    labels = {"PER": "Person", "ORG": "org"}
    entities = [entity for entity in library.tag(TEXT).entities if entity.type in labels]
    assert entities and [region["value"] for region in first["result"]] == [
        {"start": e.start, "end": e.end, "text": e.text, "labels": [labels[e.type]]}
        for e in entities
    ]
    assert {(r["from_name"], r["to_name"]) for r in first["result"]} == {("ner", "story")}
    assert (first["model_version"], second["result"]) == (version, [])


def test_a_port_in_use_is_one_message(cli, model, port):
    run = cli("serve", model, "--port", port)
    assert run.status == 1 and "choose another --port" in run.err


@pytest.mark.parametrize(
    ("host", "headers", "status"),
    [
        ("localhost:PORT", {}, 200),
        ("[::1]:PORT", {}, 200),
        ("ner.example.org", {}, 200),
        ("proxy.example.org", {"X-Forwarded-For": "192.0.2.7"}, 200),
        ("proxy.example.org:8443", {"Forwarded": "for=192.0.2.7"}, 200),
        ("rebound.example.org", {}, 403),
        ("rebound.example.org:PORT", {}, 403),
        ("localhost.example.org:PORT", {}, 403),
        ("rebound.example.org:PORT", {"X-Forwarded-Host": "localhost"}, 403),
    ],
)
def test_it_answers_under_its_own_names_and_behind_a_proxy(ask, port, host, headers, status):
    assert ask("/card", None, {"Host": host.replace("PORT", str(port)), **headers})[0] == status


def test_one_odd_task_does_not_fail_label_studios_batch(ask, library):
    tasks = [{"data": {"text": text}} for text in (1984, None, ["a"], TEXT)] + [{"data": {}}]
    status, answer = ask("/predict", {"tasks": tasks})
    counts = [len(library.tag(text).entities) for text in ("1984", "", "", TEXT, "")]
    assert status == 200 and [len(each["result"]) for each in answer["results"]] == counts


def test_a_long_text_is_answered_whole(ask, library):
    text = "Uwe lacht in Köln. " * 1100
    row = library.tag(text).to_json()
    assert without_confidence(ask("/tag", {"text": text})[1]) == without_confidence(row)


@pytest.mark.parametrize("field", ["text", "texts"])
def test_work_stops_when_its_client_leaves(model, field, monkeypatch):
    tagger, sentences = crossling_ner.load(model), 30_000
    begun, left, tagged, stream = threading.Event(), threading.Event(), [], tagger.stream

    def watched(passages, **options):
        def counted():
            for passage in passages:
                tagged.extend(passage.sentences)
                begun.set()
                left.wait(20)
                yield passage

        return stream(counted(), **options)

    monkeypatch.setattr(tagger, "stream", watched)
    app = create_app(tagger)

    async def post(body, leaves):
        messages, sent = [{"type": "http.request", "body": json.dumps(body).encode()}], []

        async def receive():
            if messages:
                return messages.pop()
            await (asyncio.to_thread(begun.wait, 20) if leaves else asyncio.Future())
            return {"type": "http.disconnect"}

        async def send(message):
            sent.append(message)

        await app({"type": "http", "method": "POST", "path": "/tag", "headers": []}, receive, send)
        return sent[0]["status"]

    async def one_leaves_and_one_stays():
        texts = ["Uwe lacht. "] * sentences
        await post({field: texts[:10_000] if field == "texts" else "".join(texts)}, leaves=True)
        await asyncio.sleep(0.01)
        left.set()
        return await post({"text": "Uwe"}, leaves=False)

    assert asyncio.run(one_leaves_and_one_stays()) == 200
    assert len(tagged) < 1000


WORDS = st.text(st.characters(exclude_categories=())) | st.sampled_from([TEXT, "de", "x" * 20_000])
VALUES = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | WORDS,
    lambda inner: (
        st.lists(inner, max_size=3)
        | st.dictionaries(st.sampled_from(["data", "text", "$undefined$"]), inner)
    ),
    max_leaves=6,
)
CONFIGS = st.builds(
    '{}<View><Text name="t" value="{}"/><Labels toName="t"><Label {}/></Labels></View>'.format,
    st.sampled_from(["", '<?xml version="1.0" encoding="none"?>', "<!doctype a>", "\0", "\ud800"]),
    WORDS,
    st.sampled_from(['value="PER"', "", 'alias="LOC"', 'predicted_values=",PER"']),
)
FIELDS = st.sampled_from(["text", "texts", "language", "min_confidence", "tasks", "label_config"])
BODIES = (
    st.dictionaries(FIELDS, VALUES, max_size=3)
    | st.fixed_dictionaries({"text": WORDS}, optional={"language": WORDS})
    | st.fixed_dictionaries({"tasks": st.lists(VALUES)}, optional={"label_config": CONFIGS})
    | st.builds(lambda text: {"tasks": [{"data": {"text": text}}]}, VALUES)
)


@settings(max_examples=200)
@given(st.sampled_from(["/tag", "/predict", "/setup"]), BODIES | st.binary())
def test_no_generated_body_gives_a_500(ask, path, body):
    assert ask(path, body)[0] < 500


@given(
    st.sampled_from(["/", "/page.js", "/tag", "/tag/", "/card/", "/%00", "/%ff", "//"]),
    st.dictionaries(
        st.sampled_from(["Host", "Range", "If-Range", "X-Forwarded-For", "X-Forwarded-Proto"]),
        st.sampled_from(
            ["localhost:x", "[::1", "localhost:]", "bytes=9-1", "bytes=0-1,5-", "é", ""]
        ),
    ),
)
def test_nor_does_a_generated_header(ask, path, headers):
    assert ask(path, None, headers)[0] < 500


def test_nor_does_any_depth_of_nesting(ask):
    for depth in range(940, 1000):
        assert ask("/tag", '{"text": ' + "[" * depth + "]" * depth + "}")[0] == 400
