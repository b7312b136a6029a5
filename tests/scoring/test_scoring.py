import json

import pytest
from hypothesis import given
from hypothesis import strategies as st
from seqeval import scheme as seqeval_schemes
from seqeval.metrics import classification_report

from crossling_ner.corpus import Span
from crossling_ner.corpus.schemes import SCHEMES, Tag, decode
from crossling_ner.scoring.bootstrap import f1_interval
from crossling_ner.scoring.spans import SpanScores
from tests.paths import cases


def columns(*tag_sequences):
    sentences = (zip(*tags, strict=True) for tags in zip(*tag_sequences, strict=True))
    return "\n".join("".join(f"word {' '.join(row)}\n" for row in rows) for rows in sentences)


@pytest.mark.parametrize("mode", ["lenient", "strict"])
@pytest.mark.parametrize("case", cases("scoring.json"), ids=lambda case: case["name"])
def test_cases(cli, write, case, mode):
    gold, predicted = (write(columns(case[side]), side) for side in ("gold", "predicted"))
    flags = ["--json", "--scheme", case["scheme"], *["--strict"] * (mode == "strict")]
    for files in ([gold, predicted], [write(columns(case["gold"], case["predicted"]))]):
        scores = json.loads(cli("score", *files, *flags).out)
        assert {key: scores[key] for key in case[mode]} == case[mode]
        assert scores["mode"] == mode


@pytest.mark.parametrize("strict", [False, True])
@pytest.mark.parametrize("name", ["iob2", "iobes"])
@given(data=st.data())
def test_equal_to_seqeval_on_random_tags(name, strict, data):
    scheme = SCHEMES[name]
    label = st.sampled_from(["O", *map(str, scheme.tags_of("A") + scheme.tags_of("B"))])
    pairs = data.draw(st.lists(st.lists(st.tuples(label, label), min_size=1), max_size=4))
    certain = ["B-A", f"{scheme.last}-A"]
    gold, predicted = ([certain] + [[p[side] for p in s] for s in pairs] for side in (0, 1))
    options = {"mode": "strict", "scheme": getattr(seqeval_schemes, name.upper())} if strict else {}
    report = classification_report(gold, predicted, output_dict=True, zero_division=0, **options)

    read = scheme.well_formed_spans if strict else decode
    scores = SpanScores.of(*([read([*map(Tag.parse, s)]) for s in x] for x in (gold, predicted)))
    for row, counts in {**scores.by_type(), "micro avg": scores.overall()}.items():
        expected = [report[row][key] for key in ("precision", "recall", "f1-score")]
        assert [counts.precision, counts.recall, counts.f1] == pytest.approx(expected)


def test_the_table_and_a_type_found_only_in_gold(cli, write):
    run = cli("score", write("a B-PER B-PER\nb O B-PER\nc B-DATE O\nd O O\n"))
    assert run.out == (
        "Lenient: ill-formed entities are read as conlleval reads them.\n"
        "4 tokens, accuracy 50.00\n\n"
        "type  precision  recall      F1    gold   found correct\n"
        "DATE       0.00    0.00    0.00       1       0       0\n"
        "PER       50.00  100.00   66.67       1       2       1\n"
        "all       50.00   50.00   50.00       2       2       1\n"
    )


@pytest.mark.parametrize(
    ("text", "fault"),
    [
        ("a B-X\nb O\n\nx O\n", ":4: has 'x' where"),
        ("a B-X\n\nb O\nc O\n", ":2: has the end of a sentence where"),
        ("a B-X\nb O\n", ":2: has the end of the file where"),
    ],
)
def test_files_that_do_not_line_up(cli, write, text, fault):
    run = cli("score", write("a B-X\nb O\n\nc O\n", "gold"), write(text, "predicted"))
    assert run.status == 1 and f"predicted{fault}" in run.err


def test_the_interval_is_the_binomial_one_when_each_sentence_has_one_entity():
    gold = [[Span(0, 1, "A")]] * 400
    low, high = f1_interval(gold, gold[:200] + [[Span(0, 1, "B")]] * 200)
    assert (low, high) == pytest.approx((0.5 - 1.96 * 0.025, 0.5 + 1.96 * 0.025), abs=0.006)
