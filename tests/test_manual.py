"""Follows the manual as a reader would: each page from the top, in a folder of the toy sample."""

import importlib
import itertools
import json
import shutil
import sys

import openpyxl
import pytest

import crossling_ner
from crossling_ner.fitting import plan
from crossling_ner.locations import CONFIGS, SAMPLE
from crossling_ner.tagging.names.linking.geonames import has_geonames
from tests.documents.makers import docx, paragraph
from tests.manual import PAGES, USERS_PAGES, anchors, examples, links
from tests.paths import ROOT

STORY = "Nora Fenwick runs Northgate Shipping in Cork, and often sails to Zürich."
TAGGED_FILES = {
    "train.txt": "conll2003/eng.train",
    "test.txt": "conll2003/eng.testb",
    "corrected.txt": "conll2003/eng.testa",
    "eng.txt": "conll2003/eng.testb",
    "ned.txt": "conll2002/ned.testa",
}
WORKBOOKS = {
    "survey.xlsx": [("Id", "Answer"), (1, STORY)],
    "people.xlsx": [("id", "name", "born"), ("007", "Fenwick, Nora", 1970)],
}
NEVER_RUN = {"annotate", "serve", "download"}
SHELL_OPERATORS = {"|", "&&", "&", ";", "<", ">"}


def each(pages):
    return pytest.mark.parametrize("page", pages, ids=lambda page: page.name)


def commands(page, *, run):
    """Those of the examples that are run, or of those that are not."""
    chosen = [example for example in examples(page) if run == (example.excuse is None)]
    return [words for example in chosen for words in example.commands()]


@pytest.fixture
def desk(tmp_path, monkeypatch, page):
    """The working folder, with the files that the examples take a reader to have."""
    monkeypatch.chdir(tmp_path)
    shutil.copytree(SAMPLE / "articles", "articles")
    (tmp_path / "training_configs").symlink_to(CONFIGS)
    for name, source in TAGGED_FILES.items():
        sentences = (SAMPLE / "data" / source).read_text("latin-1").split("\n\n")
        (tmp_path / name).write_text("\n\n".join(sentences[:40]) + "\n", "utf-8")
    (tmp_path / "story.txt").write_text(STORY, "utf-8")
    (tmp_path / "story.docx").write_bytes(docx(paragraph(STORY)))
    if "articles/old.txt" in page.read_text("utf-8"):
        (tmp_path / "articles/old.txt").write_text(STORY, "cp1252")
    for name, rows in WORKBOOKS.items():
        book = openpyxl.Workbook()
        for row in rows:
            book.active.append(row)
        book.save(name)
    if not any(words[-2:] == ["--out", "my-model"] for words in commands(page, run=True)):
        (tmp_path / "my-model").mkdir()
        crossling_ner.load("open").save(tmp_path / "my-model/model.xner")


@pytest.fixture
def short_training(monkeypatch):
    monkeypatch.setattr(plan, "_PRETRAINED_FEWEST_TOKENS", 300)
    monkeypatch.setattr(plan, "_PRETRAINED_SOURCE_TOKENS", 300)
    monkeypatch.setattr(plan, "_PRETRAINED_TOKENS_PER_TARGET_TOKEN", 1)
    monkeypatch.setattr(plan, "_PRETRAINED_EPOCHS", 1)


@each([page for page in USERS_PAGES if any(not example.excuse for example in examples(page))])
def test_the_examples_run_as_typed(page, desk, short_training, tiny_careful, cli):
    lacks_geonames = False
    for example in examples(page):
        assert example.language in ("sh", "python", ""), "an example of a kind that is not run"
        if example.excuse:
            continue
        if example.language == "python":
            exec(compile(example.code, page.name, "exec"), {})
        for program, *arguments in example.commands():
            if program == "allennlp":  # which has its own test
                continue
            can_run = program == "crossling-ner" and arguments[0] not in NEVER_RUN
            assert can_run, "put `<!-- not run: REASON -->` above this example"
            assert not SHELL_OPERATORS & set(arguments), "there is no shell here; use --out"
            if "geonames" in arguments and not has_geonames():
                lacks_geonames = True
                continue
            status, _, error = cli(*arguments)
            assert status == 0, f"{' '.join(arguments)}\n{error}"
    if lacks_geonames:
        pytest.skip("the examples ran, but for those that need the geonames extra")


@pytest.mark.parametrize(
    ("page", "words"),
    [
        pytest.param(page, words, id=page.name)
        for page in USERS_PAGES
        for words in commands(page, run=True)
        if words[0] == "allennlp"
    ],
)
def test_allennlp_trains_as_typed(page, words, desk, tmp_path, monkeypatch):
    allennlp = pytest.importorskip("allennlp.commands", reason="needs the full install")
    monkeypatch.setattr(sys, "argv", [*words, "--overrides", json.dumps({"trainer.num_epochs": 1})])
    allennlp.main()
    tagger = crossling_ner.load(tmp_path / words[words.index("-s") + 1])
    assert tagger.tag(STORY).text == STORY


@each([page for page in USERS_PAGES if commands(page, run=False)])
def test_the_examples_that_are_not_run_have_real_options(page, tmp_path, monkeypatch, cli):
    monkeypatch.chdir(tmp_path)
    for words in commands(page, run=False):
        for start in (place + 1 for place, word in enumerate(words) if word == "crossling-ner"):
            arguments = list(itertools.takewhile(lambda w: w not in SHELL_OPERATORS, words[start:]))
            command = importlib.import_module(f"crossling_ner.commands.{arguments[0]}")
            monkeypatch.setattr(command, "run", lambda _: None)
            assert cli(*arguments).status == 0, words


@each(PAGES)
def test_links_lead_somewhere(page):
    def leads_somewhere(path, anchor):
        target = page.parent / path if path else page
        return target.exists() and (not anchor or anchor in anchors(target))

    assert [link for link in links(page) if not leads_somewhere(*link)] == []


def test_the_manual_is_short():
    assert len(list(ROOT.glob("docs/**/*.md"))) <= 15
