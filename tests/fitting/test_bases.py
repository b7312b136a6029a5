"""Building a base, and starting from one."""

import json
from dataclasses import replace

import numpy as np
import pytest

import crossling_ner
from crossling_ner.commands.main import main
from crossling_ner.corpus import Span
from crossling_ner.corpus.source import Source
from crossling_ner.errors import UserError
from crossling_ner.fitting.untagged import untagged_text
from crossling_ner.learning.examples import Example
from crossling_ner.learning.starting import Outfit, fitted_out
from crossling_ner.locations import STORED_NAMES
from crossling_ner.runtime.opening import network_of, open_base, open_model
from crossling_ner.scoring.spans import SpanScores
from crossling_ner.workflows.base_building import BaseJob, build_base
from tests.paths import FIXTURES
from tests.sample import sample

FORMATS = FIXTURES / "formats"
GERMAN = sample("europarl_de", "train")[:40]
ENGLISH = sample("conll2003_en", "train")[:60]


@pytest.fixture(scope="module")
def base(tmp_path_factory):
    """One that the command made, with no subword table."""
    folder = tmp_path_factory.mktemp("base")
    (folder / "credits.csv").write_text("Corpus,Credit,Terms\nde,The makers,CC BY 4.0\n")
    german = folder / "german.jsonl"
    german.write_text("".join(json.dumps(sentence.to_json()) + "\n" for sentence in GERMAN))
    options = ["--epochs", "6", "--credits", folder / "credits.csv", "--out", folder / "mine.xner"]
    corpora = [f"de={german}", "conll2002_nl:count=20"]
    assert main(["base", *corpora, "--no-subwords", *map(str, options)]) == 0
    return folder / "mine.xner"


def test_a_base_has_its_credits_and_none_of_its_words(base):
    card = open_model(base).card
    assert [(c.language, c.terms) for c in card.corpora] == [
        ("de", "CC BY 4.0"),
        ("nl", "research use only"),
    ]
    content = base.read_bytes()
    assert not [t for s in GERMAN for t in s.tokens if len(t) > 9 and t.encode() in content]
    assert list(base.parent.glob("*.checkpoint")) == []


def test_a_base_has_the_terms_of_a_known_corpus_that_was_converted(tmp_path):
    dutch, out = tmp_path / "dutch.jsonl", tmp_path / "mine.xner"
    assert main(["convert", "conll2002_nl:count=60", "--out", str(dutch)]) == 0
    assert main(["base", f"nl={dutch}", "--no-subwords", "--epochs", "1", "--out", str(out)]) == 0
    assert [c.terms for c in open_model(out).card.corpora] == [None, "research use only"]


def test_no_subwords_suits_a_base_that_has_none_and_no_other(base, quick_fit):
    card = quick_fit(GERMAN, base=base, subwords=None, dev=False).tagger.card
    assert card.base == "mine 1" and "CC BY 4.0" in str(card) and "XLM-R" not in str(card)
    with pytest.raises(UserError, match="leave out --no-subwords"):
        quick_fit(GERMAN, base="open", subwords=None, force=True)


def test_an_interrupted_base_ends_as_if_it_had_run_through(tmp_path):
    def interrupt(progress):
        if progress.epoch == 2:
            raise KeyboardInterrupt

    job = BaseJob(corpora=[("de", Source("europarl_de", count=20))], epochs=3, subwords=False)
    build_base(job, tmp_path / "whole.xner")
    with pytest.raises(KeyboardInterrupt):
        build_base(job, tmp_path / "resumed.xner", interrupt)
    reports = []
    build_base(job, tmp_path / "resumed.xner", reports.append)
    assert reports[0].epoch == 2
    whole, resumed = (open_model(tmp_path / f"{name}.xner") for name in ("whole", "resumed"))
    for key, weight in whole.weights.items():
        np.testing.assert_array_equal(resumed.weights[key], weight)


def started(sentences, scheme):
    """The entities that a model of these sentences' types finds in them, before any training."""
    types = frozenset(span.type for sentence in sentences for span in sentence.spans)
    examples = [Example("en", s.tokens, s.spans, types) for s in sentences]
    outfit = Outfit(languages=["en"], types={"en": types}, tag_scheme=scheme, marks_languages=True)
    model = fitted_out(open_base("open").whole(), outfit, examples, seed=1)
    return [found.spans for found in network_of(model).find(sentences, "en")]


@pytest.mark.parametrize(("scheme", "least"), [("iobes", 0.8), ("iob2", 0.5)])
def test_types_start_as_what_the_base_takes_them_for_however_they_are_spelled(scheme, least):
    known = [replace(s, spans=tuple(x for x in s.spans if x.type != "MISC")) for s in ENGLISH]
    renamed = [
        tuple(Span(start, end, "ẹ" + name[::-1]) for start, end, name in spans)
        for spans in started(known, "iobes")
    ]
    sentences = [replace(s, spans=spans) for s, spans in zip(ENGLISH, renamed, strict=True)]
    assert sum(map(len, renamed)) > 20
    assert SpanScores.of(renamed, started(sentences, scheme)).overall().f1 > least


def test_a_continued_model_gains_a_language_a_type_and_a_list(quick_fit, write, tmp_path):
    places = write("Köln\nBad Tölz\n", "places")
    first = quick_fit(
        GERMAN, language="de", gazetteers={"LOC": places}, dev=False, out=tmp_path / "first"
    )
    days = {"DAY": write("Monday", "days")}
    more = [*ENGLISH[:5], ("on Monday", [(3, 9, "DAY")])]
    tagger = quick_fit(more, language="en", start_from=first.model, gazetteers=days).tagger
    assert tagger.languages == ["en", "de"] and "DAY" in tagger.types("en")
    assert tagger.types("de") == first.tagger.types("de")
    listed = open_model(tmp_path / "out").json(STORED_NAMES)["listed"]
    assert listed == {"DAY": ["Monday"], "LOC": ["Köln", "Bad Tölz"]}
    before, after = ([r.entities for r in t.tag(GERMAN, "de")] for t in (first.tagger, tagger))
    assert sum(map(len, after)) == pytest.approx(sum(map(len, before)), rel=0.2)


def test_sources_alone_tag_a_language_that_they_lack(quick_fit):
    result = quick_fit(None, sources=["conll2002_nl:count=60", "conll2003_en:count=60"], epochs=3)
    assert "They are of nl; a new language will score far lower" in result.method
    scores = crossling_ner.evaluate(result.model, "europarl_de:test").scores
    assert scores.overall().f1 > 0.5


@pytest.mark.parametrize(
    ("settings", "fault"),
    [
        ({"text": "absent.txt"}, "absent.txt: no such file"),
        ({"text": ["One text.", "absent.txt"]}, "absent.txt: no such file"),
        ({"text": ["One text.", None]}, r"text\[1\] is a NoneType"),
        ({"text": [" "]}, "--text has no words"),
        ({"text": ["One text."], "start_from": "open", "language": "de"}, "leave out --text"),
        ({"start_from": "open", "language": "de"}, "give it as --base"),
        ({"base": "afrika"}, "open, africa"),
        ({"base": FORMATS / "archive-1-recipe.tar.gz"}, "--from"),
    ],
)
def test_mistakes_give_one_message(settings, fault, quick_fit):
    with pytest.raises(UserError, match=fault):
        quick_fit(GERMAN, **settings)


def test_strings_are_texts_unless_they_name_files(write):
    path = str(write("words", "no suffix"))
    text = untagged_text([".", "Habari.", "www.example.org", path])
    assert (text.paths, len(text.strings)) == ([path], 3)
