import json

import pytest
import torch
from hypothesis import given

from crossling_ner.corpus import Span
from crossling_ner.experiments.filters import filter_tables
from crossling_ner.locations import CONFIGS
from crossling_ner.scoring.bootstrap import difference_interval
from crossling_ner.scoring.mistakes import mistakes_in
from tests import strategies

WORDS = "Ana Ruiz ( Italia ) vio <b> en Rusia"
GOLD = "B-PER I-PER O B-LOC O O O O B-LOC"
FIRST = "B-PER O O B-ORG O O B-ORG O O"
SECOND = "O O O B-LOC O O O O B-LOC"


@pytest.fixture
def files(write):
    return [
        write("".join(f"{w} {t}\n" for w, t in zip(WORDS.split(), tags.split(), strict=True)), name)
        for name, tags in (("gold", GOLD), ("first", FIRST), ("second", SECOND))
    ]


def test_errors_by_kind_novelty_context_and_suffix(cli, write, files):
    out = cli("errors", *files, "--train", write("Italia B-LOC\n")).out
    rows = [" ".join(line.split()) for line in out.splitlines()]
    assert rows[1:6] == [
        "entity type boundary missed spurious",
        "LOC 1 0 1 0",
        "ORG 0 0 0 1",
        "PER 0 1 0 0",
        "all 1 1 1 1",
    ]
    assert "type 4 Ana Ruiz ( [Italia LOC] ) vio <b> en [Italia ORG]" in rows
    assert {"seen 1 1 100.0", "unseen 2 1 50.0", "( LOC 1 1 0 +1", "-ia LOC 2 2 0 +2"} < set(rows)


def test_the_page_keeps_the_users_text_as_text(cli, files):
    page = cli("errors", *files, "--to", "html").out
    assert "&lt;b&gt;" in page and "<b>" not in page


@given(strategies.spans(8), strategies.spans(8))
def test_every_gold_entity_is_found_or_has_one_mistake(gold, predicted):
    wrong = [mistake.gold for mistake in mistakes_in(gold, predicted) if mistake.gold]
    assert wrong == [span for span in gold if span not in predicted]


@torch.no_grad()
def test_a_filters_first_ngram_is_where_it_takes_its_maximum(tagger):
    words = ["Bremen", "kam", "Silberbank", "Uwe"]
    (table,) = filter_tables(tagger.model, "de", words, "model")
    strongest = tagger.model.embedders.parts["filters"]["de"](words, "de").argmax(0)
    for (width, _, ngrams), word in zip(table.rows, strongest, strict=True):
        assert len(ngrams.split()[0]) == width
        if width > 1:  # single characters and markers occur in several words
            assert ngrams.split()[0] in f"^{words[word]}$"


def test_compare_prediction_files(cli, files):
    report = json.loads(cli("compare", *files, "--json").out)
    assert report == {"f1": [0, 0.8], "difference": 0.8, "interval": [0.8, 0.8]}
    assert "The first is better" in cli("compare", files[0], files[2], files[1]).out


def test_a_model_and_its_own_predictions_do_not_differ(cli, archive, write):
    predicted = write(cli("tag", archive, "europarl_de:dev", "--to", "iob2").out)
    out = cli("compare", "europarl_de:dev", archive, predicted).out
    assert "+0.00 (95% paired bootstrap interval +0.00 to +0.00). This data cannot tell" in out


def test_pairing_cancels_what_both_systems_share():
    right, wrong = [Span(0, 1, "A")], [Span(0, 1, "B")]
    first, second = ([right] * n + [wrong] * (1000 - n) for n in (500, 600))
    error = 1.96 * (0.1 * 0.9 / 1000) ** 0.5
    interval = difference_interval([right] * 1000, first, second)
    assert interval == pytest.approx((0.1 - error, 0.1 + error), abs=0.003)


def test_two_rows_of_the_paper_differ_in_the_ablation_alone(cli):
    run = cli("compare", CONFIGS / "de_nl_both.jsonnet", CONFIGS / "de_nl_filters.jsonnet")
    assert run.out == 'model.sharing.decoder: "shared" -> "private"\n'
