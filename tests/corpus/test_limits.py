import json
import tracemalloc

import pytest

from crossling_ner import UserError
from crossling_ner.corpus import json_values, read_corpus, reading
from crossling_ner.corpus.formats import tagged_file
from crossling_ner.limits import MAX_LINE_CHARACTERS
from tests.corpus.reading_tools import json_lines, names


def test_an_export_on_one_line_may_be_longer_than_a_line(write):
    region = {"type": "labels", "value": {"start": 0, "end": 4, "labels": ["LOC"]}}
    task = {"data": {"text": "Kano"}, "annotations": [{"result": [region]}], "meta": "x" * 10**6}
    content = json.dumps([task] * 24)
    assert len(content) > MAX_LINE_CHARACTERS
    assert names(write(content, "export.json")) == [("Kano", "LOC")] * 24


def test_a_token_costs_under_a_hundred_bytes(write, monkeypatch):
    monkeypatch.setattr(tagged_file, "HEAD_LINES", 100)  # its cost does not grow with the file
    sentence = "".join(f"word{number} O\n" for number in range(19)) + "Kano B-LOC\n\n"
    path = write(sentence * 500)
    read_corpus(write(sentence, "first.txt"))
    tracemalloc.start()
    try:
        tokens = read_corpus(path).token_count()
        peak = tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()
    assert peak < 100 * tokens


@pytest.mark.parametrize(
    ("module", "limit", "content"),
    [
        (reading, "MAX_CORPUS_TOKENS", "Kano B-LOC\n\n" * 101),
        (tagged_file, "MAX_CORPUS_CHARACTERS", "Kano B-LOC\n" * 10),
        (tagged_file, "MAX_MARKED_CHARACTERS", json_lines({"text": "a " * 51, "label": []})),
        (json_values, "MAX_JSON_RECORD_CHARACTERS", json.dumps({"tokens": ["a"] * 99}, indent=1)),
    ],
)
def test_input_past_a_limit_is_refused(write, monkeypatch, module, limit, content):
    monkeypatch.setattr(module, limit, 100)
    with pytest.raises(UserError, match="over the limit of 100 "):
        read_corpus(write(content))
