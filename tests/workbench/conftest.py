import json
import shutil
import time

import pytest

from crossling_ner.corpus import read_corpus
from crossling_ner.locations import SAMPLE


def wait_until(condition, seconds=120):
    """The first true value of `condition`."""
    deadline = time.monotonic() + seconds
    while not (value := condition()):
        assert time.monotonic() < deadline, "waited in vain"
        time.sleep(0.05)
    return value


def sample_marks(count):
    """Distinct sentences of the toy German sample, each with its marks by character."""
    marked = {}
    for sentence in read_corpus(SAMPLE / "data/europarl_de/train.txt").sentences:
        tokens = sentence.tokens
        ends = [len(" ".join(tokens[: n + 1])) for n in range(len(tokens))]
        if sum(token.endswith((".", "!", "?")) for token in tokens) == 1:
            marked[" ".join(tokens)] = [
                [ends[start] - len(tokens[start]), ends[end - 1], name]
                for start, end, name in sentence.spans
                if name != "MISC"
            ]
    return dict(list(marked.items())[:count])


class User:
    """Does through the routes what the page does."""

    def __init__(self, http):
        self.http = http

    def send(self, method, route, body=None, **query):
        response = self.http.request(method, f"/api/{route}", json=body, params=query)
        assert response.status_code == 200, response.text
        return response.json()

    def get(self, route, **query):
        return self.send("GET", route, **query)

    def upload(self, kind, name, content, **query):
        content = content.encode() if isinstance(content, str) else content
        return self.http.post(f"/api/files/{kind}", params={"name": name, **query}, content=content)

    def add(self, kind, name, content, **query):
        response = self.upload(kind, name, content, **query)
        assert response.status_code == 200, response.text
        return response.json()["notes"]

    def add_tagged(self, marks, name="tagged.jsonl"):
        rows = [json.dumps({"text": text, "label": own}) for text, own in marks.items()]
        return self.add("tagged", name, "\n".join(rows))

    def start(self, sentences, **settings):
        self.add("documents", "story.txt", "\n\n".join(sentences))
        self.send("PUT", "settings", {"language": "German", **settings})

    def find(self, query):
        (found,) = self.get("sentences", query=query)["sentences"]
        return self.get(f"sentences/{found['id']}")

    def answer(self, sentence, marks=(), status="confirmed"):
        body = {"status": status, "marks": list(marks), "revision": sentence["revision"]}
        return self.send("PUT", f"sentences/{sentence['id']}", body)["revision"]

    def mark_next(self, marks, count):
        for _ in range(count):
            sentence = self.send("POST", "next")
            self.answer(sentence, marks[sentence["text"]])

    def learning(self):
        return self.get("status")["learning"]

    def settled(self):
        return wait_until(lambda: (now := self.learning())["state"] == "idle" and now)


@pytest.fixture
def folder(tmp_path):
    """A new project whose random draws are always the same."""
    from crossling_ner.workbench.project import Project

    project = Project(tmp_path / "my-project")
    project.set_setting("identity", "seed")
    project.close()
    return tmp_path / "my-project"


@pytest.fixture
def bench(folder):
    for module in ("starlette", "uvicorn", "httpx"):
        pytest.importorskip(module)
    from crossling_ner.workbench.bench import Workbench
    from tests.workbench import stand_ins

    with Workbench(folder, stand_ins.JOBS) as bench:
        yield bench


@pytest.fixture
def user(bench):
    from starlette.testclient import TestClient

    from crossling_ner.workbench.server import workbench_app

    with TestClient(workbench_app(bench), base_url="http://127.0.0.1:8765") as http:
        yield User(http)


@pytest.fixture(scope="module")
def browser():
    from tests.workbench.browsing import sync_api

    with sync_api.sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=shutil.which("chromium"))


@pytest.fixture
def server(folder):
    from tests.workbench.browsing import Server

    server = Server(folder)
    yield server
    server.kill()


@pytest.fixture
def new_tab(browser, server):
    """Also fails the test if a script does, or if the page asks anyone but its server."""
    from tests.workbench.browsing import Tab

    context = browser.new_context(viewport={"width": 1200, "height": 900})
    errors, addresses = [], []
    context.on("weberror", lambda event: errors.append(event.error))
    context.on("request", lambda request: addresses.append(request.url))
    yield lambda: Tab(context.new_page())
    context.close()
    assert errors == []
    assert all(address.startswith(server.address) for address in addresses)
