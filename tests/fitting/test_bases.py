"""Building a base, starting from one, and learning from untagged text."""

import json
import shutil
from dataclasses import replace

import numpy as np
import pytest
import torch
from crossling_ner.fitting.base_transfer import start_from_base

import crossling_ner
from crossling_ner.commands.main import main
from crossling_ner.corpus import Span
from crossling_ner.corpus.sentence import ANY_LANGUAGE
from crossling_ner.errors import UserError
from crossling_ner.fitting import plan, resources
from crossling_ner.fitting.request import FitJob
from crossling_ner.fitting.untagged import untagged_text
from crossling_ner.locations import VECTORS_VARIABLE
from crossling_ner.models.crossling_tagger import CrosslingTagger
from crossling_ner.runtime.bases import BaseModel
from crossling_ner.runtime.opening import open_model
from crossling_ner.scoring.spans import SpanScores
from crossling_ner.vectors.pretrained import DEFAULT_MODEL
from crossling_ner.vectors.subwords import build_subword_table
from crossling_ner.vectors.table import write_table
from tests.training_tools import build, sample

GERMAN = sample("europarl_de", "train")[:40]
ENGLISH = sample("conll2003_en", "train")[:60]


@pytest.fixture(scope="module")
def built(transformer, tmp_path_factory):
    """A folder with a tiny default subword table, and a base that the command made with it."""
    folder = tmp_path_factory.mktemp("base")
    build_subword_table(str(transformer), folder / "multi.subwords")
    (folder / "credits.csv").write_text("Corpus,Credit,Terms\nde,The makers,CC BY 4.0\n")
    german = folder / "german.jsonl"
    german.write_text("".join(json.dumps(sentence.to_json()) + "\n" for sentence in GERMAN))
    options = ["--epochs", "6", "--credits", folder / "credits.csv", "--out", folder / "mine.xner"]
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv(VECTORS_VARIABLE, str(folder))
        assert main(["base", f"de={german}", "conll2002_nl:count=20", *map(str, options)]) == 0
    return folder


@pytest.fixture
def base(built, tmp_path, monkeypatch):
    shutil.copytree(built / "multi.subwords", tmp_path / "vectors/multi.subwords")
    monkeypatch.setenv(VECTORS_VARIABLE, str(tmp_path / "vectors"))
    return built / "mine.xner"


def doubts(model):
    return np.concatenate(list(crossling_ner.load(model).doubts(GERMAN[:5])))


def test_a_base_has_its_credits_and_none_of_its_words(base):
    card = open_model(base).card
    assert [(c.language, c.terms) for c in card.corpora] == [
        ("de", "CC BY 4.0"),
        ("nl", "research use only"),
    ]
    content = base.read_bytes()
    assert not [t for s in GERMAN for t in s.tokens if len(t) > 9 and t.encode() in content]
    assert list(base.parent.glob("*.unfinished")) == []


def test_a_base_reads_a_table_with_other_signs_and_refuses_another_table(base, tmp_path):
    expected = doubts(base)
    path = tmp_path / "vectors/multi.subwords/codes.npy"
    codes = np.load(path)
    codes[:, ::3] *= -1
    np.save(path, codes)
    np.testing.assert_allclose(doubts(base), expected, atol=1e-5)
    np.save(path, codes[:, ::-1])
    with pytest.raises(UserError, match="not the subword table that the base mine 1"):
        crossling_ner.load(base)


def test_with_another_table_fit_goes_on_without_the_default_base(base, quick_fit, caplog):
    assert quick_fit(GERMAN, subwords=DEFAULT_MODEL).tagger.card.base is None
    assert "goes on without a base" in caplog.text
    with pytest.raises(UserError, match="vectors subwords --force"):
        quick_fit(GERMAN, subwords=DEFAULT_MODEL, base="open", force=True)


def test_fit_learns_from_text_and_can_be_continued(base, quick_fit, write, tmp_path):
    story = write("Der Zaunkönig singt. " * 3, "story.txt")
    strings = [" ".join(f"wort{n * k % 97}" for k in range(100)) + " ." for n in range(100)]
    result = quick_fit(GERMAN, subwords=DEFAULT_MODEL, base=base, text=iter([story, *strings]))
    stored = open_model(result.model)
    assert stored.table("und.usage").lookup(["zaunkonig"])[0, 0] == 3
    assert "wort5" in stored.table("und.neighbours")
    assert stored.card.base == "mine 1" and "CC BY 4.0" in str(stored.card)
    assert stored.manifest.calibration.slope > 0 and stored.manifest.mentions_agree

    again = quick_fit(
        ENGLISH, language="en", start_from=result.model, out=tmp_path / "again", dev=False
    )
    assert again.tagger.languages == ["en", "und"]


def test_fit_trains_on_its_own_labels_for_the_text_and_resumes(base, quick_fit, monkeypatch):
    def stop_in_the_fourth_epoch(progress):
        if progress.epoch == 3 and progress.share > 0.8:
            raise KeyboardInterrupt

    def forward(model, tokens, *arguments, **keywords):
        trained_on.update(sentence.tokens for sentence in tokens if model.training)
        return real_forward(model, tokens, *arguments, **keywords)

    trained_on, real_forward = set(), CrosslingTagger.forward
    monkeypatch.setattr(CrosslingTagger, "forward", forward)
    monkeypatch.setattr(plan, "_SELF_LABELLED_TOKENS", 1000)
    dev = sample("europarl_de", "dev")[:30]
    made_up = [" ".join(f"wort{(n + k) * k % 997}" for k in range(10)) + " ." for n in range(990)]
    text = [*made_up, *(" ".join(sentence.tokens) for sentence in dev)]
    settings = {"subwords": DEFAULT_MODEL, "base": base, "text": text, "dev": dev, "epochs": 4}
    with pytest.raises(KeyboardInterrupt):
        quick_fit(GERMAN, progress=stop_in_the_fourth_epoch, **settings)
    trained_on.clear()
    out = quick_fit(GERMAN, **settings).model.parent
    assert trained_on & {tuple(sentence.split()) for sentence in made_up}
    sampled = json.loads((out / "inputs/und.untagged.json").read_bytes())
    assert not set(map(tuple, sampled)) & {sentence.tokens for sentence in dev}


def test_offline_on_a_new_machine_the_bundled_base_still_helps(quick_fit, vectors_root, caplog):
    def fitted(**settings):
        dev = sample("conll2003_en", "dev")[:100]
        return quick_fit(ENGLISH[:20], dev=dev, force=True, **settings).scores.overall().f1

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr("huggingface_hub.hf_hub_download", None)
        assert fitted(subwords=DEFAULT_MODEL, offline=True) > fitted() + 0.1
    assert "subword table is not here" in caplog.text


def started(sentences, scheme, path):
    """The entities that a model of these sentences' types finds in them, before any training."""
    base = BaseModel(open_model("open"))
    # Without its subword table the base is shy, so it is made bolder.
    bias = "decoder.copies.0.emission.bias"
    base.stored.weights[bias] = base.stored.weights[bias].copy()
    base.stored.weights[bias][base.tags.outside] -= 2
    path.write_text("".join(json.dumps(sentence.to_json()) + "\n" for sentence in sentences))
    embedders = {k: v for k, v in base.stored.config["embedders"].items() if k != "subwords"}
    changes = {"languages": ["en"], "tag_scheme": scheme}
    changes["embedders"] = embedders | {"language": {"type": "language"}}
    model, _ = build(
        {
            "dataset_reader": {"type": "crossling", "target": "en", "tag_scheme": scheme},
            "train_data_path": str(path),
            "model": base.stored.config | changes,
        }
    )
    start_from_base(model, base, None, [("en", sentence) for sentence in sentences])
    with torch.no_grad():
        return [found.spans for found in model.eval().find(sentences, ["en"] * len(sentences))]


@pytest.mark.parametrize("scheme", ["iobes", "iob2"])
def test_types_start_as_what_the_base_takes_them_for_however_they_are_spelled(scheme, tmp_path):
    known = [replace(s, spans=tuple(x for x in s.spans if x.type != "MISC")) for s in ENGLISH]
    renamed = [
        tuple(Span(start, end, "ẹ" + name[::-1]) for start, end, name in spans)
        for spans in started(known, "iobes", tmp_path / "known.jsonl")
    ]
    sentences = [replace(s, spans=spans) for s, spans in zip(ENGLISH, renamed, strict=True)]
    found = started(sentences, scheme, tmp_path / "renamed.jsonl")
    assert sum(map(len, renamed)) > 20
    assert SpanScores.of(renamed, found).overall().f1 > 0.6


@pytest.mark.parametrize(
    "setting",
    [
        {"subwords": None},
        {"subwords": "x"},
        {"encoder": "x"},
        {"start_from": "x"},
        {"changes": "{}"},
    ],
)
def test_settings_that_imply_no_base(setting):
    job = FitJob(language=ANY_LANGUAGE, target=["file"])
    assert (job.chosen_base, replace(job, **setting).chosen_base) == ("open", None)
    if "changes" not in setting:
        with pytest.raises(UserError, match="leave out --base"):
            replace(job, base="africa", **setting).check()


@pytest.mark.parametrize(
    ("settings", "fault"),
    [
        ({"text": "absent.txt"}, "absent.txt: no such file"),
        ({"text": ["One text.", "absent.txt"]}, "absent.txt: no such file"),
        ({"text": ["One text.", None]}, r"text\[1\] is a NoneType"),
        ({"text": [" "]}, "--text has no words"),
        ({"text": ["One text."], "start_from": "open", "language": "de"}, "leave out --text"),
        ({"start_from": "open", "language": "de"}, "give it as --base"),
        ({"base": "afrika", "subwords": DEFAULT_MODEL}, "open, africa"),
        ({"base": "fixtures/formats/archive-1-recipe.tar.gz", "subwords": DEFAULT_MODEL}, "--from"),
    ],
)
def test_mistakes_give_one_message(settings, fault, quick_fit):
    with pytest.raises(UserError, match=fault):
        quick_fit(GERMAN, **settings)


def test_strings_are_texts_unless_they_name_files(write):
    path = str(write("words", "no suffix"))
    text = untagged_text([".", "Habari.", "www.example.org", path])
    assert (text.paths, len(text.strings)) == ([path], 3)


@pytest.mark.parametrize(
    ("tokens", "words", "settings", "started_from"),
    [
        (100, 50, {}, None),
        (100_000, 50, {}, "open"),
        (100, 100_000, {}, "open"),
        (100, 50, {"base": "open"}, "open"),
    ],
)
def test_ample_sentences_and_word_vectors_replace_the_default_base(
    quick_fit, vectors_root, monkeypatch, tmp_path, tokens, words, settings, started_from
):
    monkeypatch.setattr(resources, "_AMPLE_TOKENS", tokens)
    monkeypatch.setattr(resources, "_AMPLE_WORDS", words)
    known = sorted({token for sentence in ENGLISH for token in sentence.tokens})
    write_table(tmp_path / "table", known, np.random.default_rng(1).normal(size=(len(known), 8)))
    vectors = {"en": str(tmp_path / "table")}
    result = quick_fit(
        ENGLISH, language="en", vectors=vectors, subwords=DEFAULT_MODEL, offline=True, **settings
    )
    stored = open_model(result.model)
    assert (stored.card.base and stored.card.base.split()[0]) == started_from
    assert stored.manifest.mentions_agree and stored.config["caseless_rate"] > 0
    if started_from is None:
        assert set(stored.config["embedders"]) == {"filters", "capitals", "language", "words"}
        again = quick_fit(ENGLISH, language="en", start_from=result.model, out=tmp_path / "again")
        assert open_model(again.model).manifest.mentions_agree
