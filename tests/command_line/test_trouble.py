"""Link loops and a full disk end every command with one message, and lose nothing."""

import sqlite3
import sys

import pytest

from crossling_ner.commands.main import COMMANDS
from crossling_ner.locations import CONFIGS, SAMPLE
from crossling_ner.stack import is_lite

pytestmark = pytest.mark.skipif(sys.platform == "win32", reason="needs links and a limit on files")

# A word in angle brackets is a path.
LINES = [
    "annotate <project> --no-browser --port 0",
    "base de=<g.jsonl> --out <base.xner>",
    "check <g.jsonl> --vectors <de.imported>",
    "compare <g.jsonl> <g.jsonl> <g.jsonl>",
    "convert <g.jsonl> --to iob2 --out <out.txt>",
    "convert <g.jsonl> --to brat --out <out>",
    "demo --out <out>",
    "distill <m.xner> <story.txt> --target de=<train.txt> --out <out>",
    "download --from <xlm-r>",
    "errors <g.jsonl> <g.jsonl>",
    "evaluate <m.xner> <g.jsonl>",
    "export <m.xner> --out <out.xner> --force",
    "features <m.xner>",
    "fit --target de=<train.txt> --dev <g.jsonl> --text <story.txt> --out <out>",
    "fit --target de=train.txt --gazetteer <known.csv> --out out",
    "fit --target de=train.txt --from <m.xner> --out out",
    "fit --target de=train.txt --base <m.xner> --out out",
    "info <m.xner>",
    "init <out>",
    "names <m.xner> <story.txt> --names <known.csv> --link <known.csv> --out <out.csv>",
    "reproduce table2 --out <out>",
    "score <g.jsonl> <g.jsonl>",
    f"search {CONFIGS / 'de.jsonnet'} --out <out>",
    "serve <m.xner> --port 0",
    "sources --target de=<train.txt> --source nl=<g.jsonl>",
    "suggest <m.xner> <story.txt> --tagged <g.jsonl> --out <out.json>",
    "tag <m.xner> <story.txt> --names <known.csv> --out <out.jsonl>",
    "vectors import <story.txt> --language de",
    "vectors neighbours <de.imported> in",
]


@pytest.fixture
def desk(desk):
    (desk / "train.txt").write_bytes((SAMPLE / "data/europarl_de/dev.txt").read_bytes())
    return desk


def with_a_loop_for_each_path(line):
    words = line.split()
    for position, word in enumerate(words):
        if "<" in word:
            start, _, name = word.rstrip(">").partition("<")
            for loop in (f"loop-{name}", f"loop/{name}"):
                changed = [*words[:position], start + loop, *words[position + 1 :]]
                yield loop, [each.replace("<", "").replace(">", "") for each in changed]


def test_every_command_that_takes_a_path_is_tried():
    assert {line.split()[0] for line in LINES} == COMMANDS.keys() - {"data"}


@pytest.mark.parametrize("line", LINES, ids=lambda line: line.split()[0])
def test_a_link_loop_is_one_message(cli, desk, link, line):
    if is_lite() and line.split()[0] in ("init", "reproduce", "search"):
        pytest.skip("needs the full install")
    for loop, arguments in with_a_loop_for_each_path(line):
        name = loop.partition("/")[0]
        if not (desk / name).is_symlink():
            link(desk / name, desk / name)
        run = cli(*arguments)
        assert run.status == 1 and name in run.err.splitlines()[-1], arguments


def test_a_link_loop_in_a_folder_stops_nothing(cli, desk, link):
    expected = cli("tag", "m.xner", "articles").out
    link(desk / "articles/loop.txt", desk / "articles/loop.txt")
    link(desk / "articles/deeper/up", desk / "articles")
    run = cli("tag", "m.xner", "articles")
    assert (run.status, run.out) == (0, expected) and "loop.txt" in run.err


@pytest.mark.parametrize(
    "line",
    [
        *(f"convert train.txt --out out.{kind}" for kind in ("jsonl", "xlsx")),
        *(f"tag m.xner train.txt --out out.{kind}" for kind in ("csv", "xlsx", "html")),
        *(
            f"names m.xner train.txt --out out.{kind}"
            for kind in ("csv", "xlsx", "html", "xml", "graphml")
        ),
        "convert train.txt --to brat --out out",
        "suggest m.xner train.txt --out out.json",
        "export m.xner --out out.xner",
        "annotate project --no-browser --port 0",
        "vectors import vectors.txt --language de",
    ],
)
def test_a_full_disk_is_one_message_and_leaves_no_half_file(cli, desk, monkeypatch, line):
    """A limit on the size of files stands in for it."""
    import resource

    monkeypatch.setattr(sys, "dont_write_bytecode", True)  # Python would keep a cut .pyc file
    monkeypatch.setenv("CROSSLING_NER_VECTORS", str(desk / "tables"))
    (desk / "vectors.txt").write_text("".join(f"w{n} 1 {n}\n" for n in range(999)))
    before = {path for path in desk.rglob("*") if path.is_file()}
    limits = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (500, limits[1]))
    try:
        run = cli(*line.split())
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, limits)
    assert run.status == 1 and "room" in run.err.splitlines()[-1]
    left = {path for path in desk.rglob("*") if path.is_file() and path.name[0] != "."} - before
    assert not {path for path in left if "project" not in path.parts}


def test_so_is_one_that_fills_up_with_the_mentions(cli, desk, monkeypatch):
    connect = sqlite3.connect

    def with_little_room(*arguments, **options):
        connection = connect(*arguments, **options)
        connection.execute("PRAGMA max_page_count = 3")
        return connection

    monkeypatch.setattr(sqlite3, "connect", with_little_room)
    run = cli("names", "m.xner", "train.txt", "--out", "out.csv")
    assert run.status == 1 and "make room" in run.err
