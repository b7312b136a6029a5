"""The tables made from untagged text, against counts made by hand and by a plain loop."""

from collections import Counter

import numpy as np
from hypothesis import given, settings
from hypothesis import strategies as st

from crossling_ner.text.concealing import FEWEST_MENTIONS, word_hash
from crossling_ner.vectors import usage
from crossling_ner.vectors.table import VectorTable, write_entries
from crossling_ner.vectors.usage import COLUMNS, UsageCounts, count_usage, number_text, word_key


def counts_of(sentences, word):
    row = count_usage(number_text(s.split() for s in sentences)).of([word])[0]
    return {name: count for name, count in zip(COLUMNS, row, strict=True) if count}


def test_a_words_uses_are_counted_whatever_its_case_and_accents():
    text = ["we met Ọ̀yọ́ Ade there", "Oyo is far , Oyo is", "in 1990 oyo , Ade said"]
    assert counts_of(text, "OYO") == {
        "mentions": 4,
        "capitalised": 2,
        "small": 1,
        "before_capital": 1,
        "first": 1,
        "after_number": 1,
        "after_punctuation": 1,
        "before_punctuation": 1,
    }


def test_case_is_not_counted_where_it_says_nothing():
    text = ["WE MET ADE", "we met ade", 'she said " Ade went home']
    assert not {"capitalised", "small", "all_capitals"} & counts_of(text, "ade").keys()


@settings(max_examples=30)
@given(st.lists(st.lists(st.text("aAéÉ1,́", min_size=1, max_size=2), min_size=1), min_size=1))
def test_mentions_and_first_words_are_those_of_a_plain_loop(sentences):
    counts = count_usage(number_text(sentences))
    keys = [[word_key(usage.normalise(word)) for word in sentence] for sentence in sentences]
    mentions, firsts = Counter(k for own in keys for k in own), Counter(own[0] for own in keys)
    kept = {word_hash(key): key for key, count in mentions.items() if count >= FEWEST_MENTIONS}
    assert set(counts.hashes) == set(kept)
    for key, row in zip(map(kept.get, counts.hashes), counts.counts, strict=True):
        assert (row[0], row[COLUMNS.index("first")]) == (mentions[key], firsts[key])


def test_counts_come_back_from_their_table_exactly(tmp_path):
    counts = count_usage(number_text([["a", "B", "."]] * 12_345))
    write_entries(counts.entries(), tmp_path / "table")
    stored = UsageCounts.from_table(VectorTable(tmp_path / "table"))
    np.testing.assert_array_equal(stored.of(["b", "new"]), counts.of(["b", "new"]))
    assert stored.size == 3 * 12_345 and not stored.of(["new"]).any()


def test_an_endless_text_is_read_up_to_the_limit(monkeypatch):
    monkeypatch.setattr(usage, "MAX_WORDS", 100)
    text = number_text(iter(lambda: ["one", "two"], None))
    assert (text.size, text.is_whole) == (100, False)
