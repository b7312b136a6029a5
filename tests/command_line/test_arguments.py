import os
import sys

import pytest

from crossling_ner.commands.main import _own_arguments


@pytest.mark.parametrize(
    ("mixed", "plain"),
    [
        ("tag m.xner --to terminal story.txt", "tag m.xner story.txt --to terminal"),
        ("tag m.xner story.txt --to iob2 articles", "tag m.xner story.txt articles --to iob2"),
        ("score g.jsonl --json g.jsonl", "score g.jsonl g.jsonl --json"),
        ("check g.jsonl --strict marks.ann", "check g.jsonl marks.ann --strict"),
        ("errors g.jsonl g.jsonl --rows 1 g.jsonl", "errors g.jsonl g.jsonl g.jsonl --rows 1"),
        (
            "vectors neighbours de.bilbowa-de-en in --count 2 der",
            "vectors neighbours de.bilbowa-de-en in der --count 2",
        ),
    ],
)
def test_options_may_stand_between_files(cli, desk, mixed, plain):
    expected = cli(*plain.split())
    assert expected.status == 0
    assert cli(*mixed.split()) == expected


def test_an_unknown_option_is_still_refused(cli, desk, capsys):
    with pytest.raises(SystemExit):
        cli("tag", "m.xner", "--too", "story.txt")
    assert "unrecognized arguments: --too" in capsys.readouterr().err


def test_a_star_is_expanded_on_windows(desk, monkeypatch):
    (desk / "articles").rename(desk / "[old] articles")
    monkeypatch.setattr(sys, "argv", ["crossling-ner", "tag", "[old] articles/*.txt", "none*"])
    monkeypatch.setattr(sys, "platform", "win32")
    assert _own_arguments() == ["tag", os.path.join("[old] articles", "a.txt"), "none*"]
