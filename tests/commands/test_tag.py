import io
import json
from html.parser import HTMLParser

import pytest

from crossling_ner.corpus.catalogue import CORPORA

TEXT = "Heike Waldmann kam am Montag\r\nin Bremen an.  Seit Freitag schneit es in Köln.\r\n"


def rows_of(run):
    assert run.status == 0, run.err
    return [json.loads(line) for line in run.out.splitlines()]


def names(row):
    return [entity["text"] for entity in row["entities"]]


def test_raw_text_has_a_row_for_each_sentence_and_offsets_into_the_file(cli, archive, write):
    rows = rows_of(cli("tag", archive, write(TEXT * 400), "--language", "de"))
    assert list(map(names, rows)) == [["Heike Waldmann", "Bremen"], ["Köln"]] * 400
    last = rows[-1]["entities"][0]
    assert (TEXT * 400)[last["start"] : last["end"]] == "Köln"
    assert last["start"] > 399 * len(TEXT)


def test_lines_from_standard_input_keep_their_places(cli, archive, monkeypatch):
    lines = "Es schneit in Köln.\n\nEs schneit. Es schneit.\n"
    monkeypatch.setattr("sys.stdin", io.TextIOWrapper(io.BytesIO(lines.encode())))
    rows = rows_of(cli("tag", archive.parent, "--from", "lines"))
    assert [row["text"] for row in rows] == lines.splitlines()
    assert list(map(names, rows)) == [["Köln"], [], []]


@pytest.mark.parametrize("kind", ["text", "lines", "conll", "jsonl"])
def test_an_empty_file_gives_nothing(cli, archive, write, kind):
    assert cli("tag", archive, write(""), "--from", kind) == (0, "", "")


@pytest.mark.parametrize("to", ["iob2", "jsonl"])
def test_tag_then_score_gives_the_test_score_of_training(cli, archive, write, to):
    gold = CORPORA["europarl_de"].path("test")
    predicted = write(cli("tag", archive, gold, "--from", "conll", "--to", to).out)
    expected = json.loads((archive.parent / "metrics.json").read_text())["test_f1"]
    assert json.loads(cli("score", gold, predicted, "--json").out)["f1"] == expected


def test_untagged_tokens_one_on_each_line(cli, archive, write):
    run = cli("tag", archive, write("Es\nschneit\nin\nKöln\n\nJa\n", "a.conll"), "--to", "iob2")
    assert run.out == "Es\tO\nschneit\tO\nin\tO\nKöln\tB-LOC\n\nJa\tO\n\n"


def test_a_tagged_file_is_not_taken_for_raw_text(cli, archive):
    path = CORPORA["europarl_de"].path("dev")
    assert path.suffix == ".txt"
    assert cli("tag", archive, path) == cli("tag", archive, path, "--from", "conll")


def test_json_rows_keep_their_fields_up_to_a_bad_one(cli, archive, write):
    lines = '{"id": 7, "language": "nl", "text": "Het sneeuwt in Gent."}\n{"id": 8}\n'
    run = cli("tag", archive, write(lines, "in.jsonl"))
    row = json.loads(run.out)
    assert (row["id"], names(row)) == (7, ["Gent"])
    assert run.status == 1 and "in.jsonl:2: nothing to tag" in run.err


def test_the_page_keeps_the_users_text_as_text(cli, archive, write):
    text = 'Es schneit in Köln.\n</main><script>alert("&amp;")</script> <img src=x>'

    class Page(HTMLParser):
        def __init__(self):
            super().__init__()
            self.tags, self.text = set(), ""

        def handle_starttag(self, tag, attributes):
            self.tags.add(tag)

        def handle_data(self, data):
            self.text += data

    page = Page()
    page.feed(cli("tag", archive, write(text), "--to", "html").out)
    assert text in page.text
    assert page.tags == {"html", "head", "meta", "title", "style", "body", "header", "main", "mark"}


def test_the_terminal_gets_none_of_the_texts_control_codes(cli, archive, write):
    run = cli("tag", archive, write("Es schneit in Köln \x1b[2J."), "--to", "terminal")
    assert run.out.startswith("Es schneit in [Köln LOC]") and "\x1b" not in run.out


def test_mistakes_get_one_line(cli, archive, write, tmp_path):
    for arguments, fault in (
        ((archive, tmp_path / "absent"), "absent: no such file"),
        ((tmp_path, write("a")), "no such model"),
        ((archive, write("a"), "--language", "fr"), "it has de, nl"),
        ((archive, write(b"a\nK\xf6ln", "latin")), "latin:2: byte 0xF6"),
    ):
        run = cli("tag", *arguments)
        assert run.status == 1 and fault in run.err and run.err.count("\n") == 1
