"""`sources`, `suggest` and `distill`."""

import itertools
import json
import math

import pytest
import torch

from crossling_ner.corpus import Sentence
from crossling_ner.corpus.reading import read_corpus
from crossling_ner.tagging.suggesting import choose, suggest
from crossling_ner.workflows.source_trials import Trial, report
from tests.sample import sample


@pytest.fixture
def text(write):
    """Thirty sentences of the `german` file and thirty others, twice over."""
    lines = [" ".join(sentence.tokens) for sentence in sample("europarl_de", "train")[30:90]]
    return write("\n\n".join(2 * lines), "plain.txt")


def test_sources_ranks_a_helper_above_none(cli):
    target = ("--target", "europarl_de:count=8", "--source", "helper=europarl_de:train:count=60")
    run = cli("sources", *target, "--no-subwords", "--epochs", 4, "--json")
    assert run.status == 0, run.err
    helper, none = json.loads(run.out)
    assert (helper["sources"], none["sources"]) == (["helper"], [])
    assert none["gain_interval"] == [0, 0] and helper["f1"] > none["f1"] + 0.05
    assert helper["gain_interval"][0] < helper["f1"] - none["f1"] < helper["gain_interval"][1]
    assert "a --source of another name" in cli("sources", *target[:2]).err


@pytest.mark.parametrize(
    ("f1", "gain", "verdict"),
    [
        (0.7, (0.01, 0.2), "Clearly better than no source: en + kin."),
        (0.7, (-0.01, 0.2), "en + kin leads, but these sentences cannot tell that from chance."),
        (0.5, (-0.2, 0.01), "No source helped."),
    ],
)
def test_the_verdict_follows_the_paired_interval(f1, gain, verdict):
    trials = [Trial((), 0.6, (0.5, 0.7), (0, 0)), Trial(("en", "kin"), f1, (0.4, 0.8), gain)]
    assert report(sorted(trials, key=lambda trial: -trial.f1)).endswith(verdict)


def test_doubts_are_those_of_enumerating_every_path(tagger):
    sentence, model = Sentence(("Quellby", "in", "Zett")), tagger.model
    mask = model.mask_of([sentence])
    with torch.no_grad():
        edges = model.decoder["de"].for_search(model.edges([sentence], ["de"], mask), mask)[0]
    chances = torch.zeros(3, len(model.tags))
    for path in itertools.product(range(len(model.tags)), repeat=3):
        score = sum(edges[n, a, b] for n, (a, b) in enumerate(itertools.pairwise((0, *path))))
        chances[range(3), path] += math.exp(score)
    expected = 1 - chances.amax(1) / chances.sum(1)
    longer = Sentence(("Es", "schneit", "heute", "sehr", "."))
    assert tagger.doubts([sentence, longer], "de")[0] == pytest.approx(expected, abs=1e-4)


def test_the_choice_is_uncertain_and_varied():
    pool = [Sentence(tuple(s.split())) for s in ("it rains", "in Kano", "to Kano", "at Zaria")]
    doubts = [[0, 0.01], [0, 0.5], [0, 0.45], [0, 0.3]]
    assert choose(pool, doubts, 9) == [1, 3, 2, 0]


def test_a_block_with_no_sentence_ends_is_passed_over(tagger, caplog):
    pool = [Sentence(("Zett",) * 1001), Sentence(("in", "Zett"))]
    assert suggest(tagger.model, pool, "de", 2) == [1]
    assert "Passed over 1 sentences" in caplog.text


@pytest.mark.parametrize("tool", ["label-studio", "doccano"])
def test_suggestions_are_new_pre_tagged_and_read_back(cli, archive, tagger, german, text, tool):
    run = cli("suggest", archive, text, "--tagged", german, "--count", 8, "--to", tool)
    export = run.out
    if tool == "label-studio":
        export = json.dumps([{**t, "annotations": t["predictions"]} for t in json.loads(export)])
        assert '<Label value="PER"/>' in run.err
    text.write_text(export, encoding="utf-8")
    chosen = read_corpus(text).sentences
    tokens = {sentence.tokens for sentence in chosen}
    assert len(tokens) == 8 and tokens <= {s.tokens for s in sample("europarl_de", "train")[60:90]}
    assert chosen == [result.sentences[0] for result in tagger.tag(chosen)]


def test_a_student_trains_on_the_teachers_labels_of_new_sentences_only(
    cli, archive, tagger, german, text, tmp_path
):
    options = ("--target", f"de={german}", "--no-subwords", "--epochs", 1, "--sentences", 25)
    folder = tmp_path / "articles/news"
    folder.mkdir(parents=True)
    text.rename(folder / "plain.txt")
    run = cli("distill", archive, folder.parent, *options, "--out", tmp_path / "student")
    assert run.status == 0, run.err
    labelled = read_corpus(tmp_path / "student/inputs/model-labelled.jsonl").sentences
    assert len(labelled) == 25
    assert {sentence.document for sentence in labelled} == {str(folder / "plain.txt")}
    assert labelled == [result.sentences[0] for result in tagger.tag(labelled)]
    assert not {s.tokens for s in labelled} & {s.tokens for s in read_corpus(german).sentences}
    config = (tmp_path / "student/fit.jsonnet").read_text()
    assert "model-labelled.jsonl" in config and "train1.de.jsonl" in config
