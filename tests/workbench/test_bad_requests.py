"""Generated requests, nearly right and plainly wrong, to every route of the page."""

import json
import random
import re

from crossling_ner.workbench.routes import Routes
from crossling_ner.workbench.uploads import KINDS, OPTIONS

REQUESTS_A_ROUTE = 60
WORDS = [
    *("", " ", "0", "1", "2", "-1", "9" * 19, "9" * 5000, "²", "٣", "\0", "%", "'", "..", "a\nb"),
    *("PER", "LOC", "O", "Mwanza", "confirmed", "skipped", "open", "cp1252", "hex", "utf-16"),
    *("a.txt", "a.csv", "a.xlsx", "a.jsonl", "a.pdf", "a.docx", "a.zip", "a.txt.gz", "--scheme x"),
    *("right", "wrong", "merge", "rename", "retype", "name", "table", "conll", "model.xner"),
]
VALUES = [
    *(*WORDS, "\ud83d", None, True, 0, 1, 2, -1, 2**63, 1.5, float("nan"), {}, [], [[]], [None]),
    *(["PER"], ["PER", []], ["\ud83d"], ["a/\0"], [[0, 5, "PER"]], [[0, 2**70, "\ud83d"]]),
]
FIELDS = [
    *("language", "types", "base", "assist", "revision", "old", "new", "change", "names"),
    *("status", "marks", "text", "type", "name", "verdict", "geonames", "\ud83d"),
]
QUERIES = ["name", "query", "status", "offset", "options", "batch", "order", *OPTIONS]
RIGHT_BODIES = [
    {},
    {"status": "confirmed", "marks": [[0, 5, "PER"]], "revision": 0, "types": ["PER"]},
    {"old": "ORG", "new": "CLAN"},
    {"text": "Mwanza", "type": "LOC"},
]
FILES = [
    *(b"", b"\xff\xfe\0", b"PK\3\4", b"%PDF-1.4", b"\x1f\x8b\x08", b"[" * 5000, b"Mwanza B-LOC\n"),
    *(b"name,type\nMara,?\n", b"Amina alifika.", b'{"text": "\\ud83d a", "label": [[0, 1, 3]]}'),
]


def generate(draw, route, entity):
    method = min(route.methods)  # GET, not HEAD
    likely = {"kind": KINDS, "id": ["1", "2"], "entity": [entity], "file": ["names.csv"]}

    def part(match):
        choices = likely.get(match[1], WORDS) if draw.random() < 0.7 else WORDS
        return "".join(f"%{byte:02X}" for byte in draw.choice(choices).encode()) or "x"

    query = {key: draw.choice(WORDS) for key in draw.sample(QUERIES, draw.randrange(3))}
    if method == "PUT":
        odd = {key: draw.choice(VALUES) for key in draw.sample(FIELDS, draw.randrange(3))}
        right = draw.choice(RIGHT_BODIES)
        spoilt = {key: draw.choice(VALUES) for key in right if draw.random() < 0.3}
        content = json.dumps(right | spoilt | odd).encode()
    else:
        content = draw.choice(FILES) if method == "POST" else b""
        query.setdefault("name", draw.choice([word for word in WORDS if "." in word]))
    return method, re.sub(r"{(\w+)[^}]*}", part, route.path), query, content


def test_no_request_is_a_server_error(user, bench):
    draw = random.Random(0)
    user.start(["Amina alifika Mwanza. Mto Mara umefurika."], learn_unasked=False)
    user.answer(user.find("Amina"), [[0, 5, "PER"], [14, 20, "LOC"]])
    entity = user.get("names")["names"][0]["entity"]
    bench.project.rows("PRAGMA synchronous = OFF")
    failures = {}
    routes = [route for route in Routes(bench).all() if getattr(route, "methods", None)]
    for route in sorted(routes, key=lambda route: "DELETE" in route.methods):
        takes_much = route.methods & {"PUT", "POST"}
        for _ in range(REQUESTS_A_ROUTE if takes_much else REQUESTS_A_ROUTE // 4):
            method, path, query, content = generate(draw, route, entity)
            try:
                response = user.http.request(method, path, params=query, content=content)
                assert response.status_code < 500, response.text
            except Exception as error:
                failures[method, route.path, repr(error)[:100]] = f"{query} {content}"[:300]
    assert not failures, "\n".join(map(str, failures.items()))
