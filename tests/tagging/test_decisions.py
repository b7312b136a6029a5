"""What a person decides holds through spreadsheets, other models and more documents."""

import random
from collections import defaultdict
from dataclasses import replace

import pytest

from crossling_ner.tagging.names import (
    CHECKED,
    REJECTED,
    NameTable,
    read_known_names,
    verdicts,
    write_names,
)
from crossling_ner.tagging.names.earlier_table import earlier_ids
from tests.tagging.marked_tables import row, table_of, tagged

MARKS = [
    *(f"[{name}|PER]" for name in ["Zawadi Mrembwa", "Juma Mrembwa", "Mrembwa", "P. Sangwa"]),
    *(
        f"[{name}|PER]"
        for name in ["Washington", "=Uwe", "Petro Sangwa", "Ali, Asha", "ዳዊት", "O'Neil; Jr"]
    ),
    *(f"[{name}|LOC]" for name in ["Washington", "Nairobi", "NAIROBI", "Nairobi's", "Èkó", "Eko"]),
    *(f"[{name}|ORG]" for name in ["Chama cha Mapinduzi", "CCM", "007", "<b>Simba</b>", "A (1)"]),
    "[Tana|LOC] Delta",
    "[Huko Pemba|LOC]",
]
TYPES = ["PER", "LOC", "ORG", "CLAN"]
CELLS = ["007", "=1+1", "a; b", "12345678901234567890", "1/2", "ዳዊት", "two\nlines", "'quoted"]
OTHER_EDGES = {"Tana": "Tana Delta", "Huko Pemba": "Pemba"}


def documents(chance, numbers):
    return [(f"{n}.txt", tagged(" na ".join(chance.choices(MARKS, k=6)) + ".")) for n in numbers]


def judge(table, chance):
    """Give a random verdict, see that it shows at once, and return its decisions."""
    name, other = chance.sample([row for row in table.names() if row.count], 2)
    mentions, entity_type = list(table.mentions(name)), chance.choice(TYPES)
    one, heading, cell = (
        chance.choice(mentions),
        f"Jina {chance.random():.6f}",
        chance.choice(CELLS),
    )

    def places(row):
        return {mention.place for mention in table.mentions(row)} if row else set()

    own = places(name)
    choices = [
        (verdicts.right, (), lambda row: row.status == CHECKED and places(row) == own),
        (verdicts.not_a_name, (), lambda row: row.status == REJECTED and places(row) == own),
        (
            verdicts.another_type,
            [entity_type],
            lambda r: r.type == entity_type and own <= places(r),
        ),
        (verdicts.another_heading, [heading], lambda r: r.name == heading and places(r) == own),
        (verdicts.own_columns, [{"my id": cell}], lambda row: row.columns["my id"] == cell),
        (verdicts.same_as, [other], lambda r: r.entity == other.entity and own <= places(r)),
        (verdicts.not_a_name_here, [[one.place]], lambda row: places(row) == own - {one.place}),
        (verdicts.another_entity_here, [[one.place], other], lambda r: one.place in places(r)),
        (verdicts.split, [(), [one.place]], lambda row: places(row) == {one.place}),
    ]
    if len({mention.text for mention in mentions}) > 1:
        leaving = {place for place in own if place.text == one.text}
        choices.append((verdicts.split, [[one.text]], lambda row: leaving <= places(row)))
    if text := OTHER_EDGES.get(one.text):
        choices.append((verdicts.other_edges, [one.text, text], lambda r: r.spellings[text] > 0))
    verdict, arguments, shows = chance.choice(choices)
    decisions = verdict(table, name, *arguments)
    table.decide(decisions)
    assert shows(table.name(decisions[0].entity)), verdict.__name__
    return decisions


def rows_by_place(table):
    return {
        mention.place: (row.entity, row.name, row.type, row.status, row.columns.get("my id") or "")
        for row in table.names()
        for mention in table.mentions(row)
    }


def with_another_model(result, chance, sure, excepted):
    """It misses a third of the names that are in `sure`, and gives a third another type."""
    entities = []
    for entity in result.entities:
        fate = chance.choice(["same", "missed", "retyped"]) if entity.text in sure else "same"
        if fate != "missed" and (entity.start, entity.text) not in excepted:
            entity_type = chance.choice(TYPES) if fate == "retyped" else entity.type
            entities.append(replace(entity, type=entity_type, confidence=0.6))
    return replace(result, entities=entities)


@pytest.mark.parametrize("seed", range(30))
def test_every_decision_holds(seed, tmp_path):
    chance = random.Random(seed)
    first = documents(chance, range(8))
    table = NameTable(first)
    decisions = [decision for _ in range(10) for decision in judge(table, chance)]
    reviewed = rows_by_place(table)
    assert rows_by_place(NameTable(first, decisions)) == reviewed
    decided = {place: row for place, row in reviewed.items() if row[0] in table.decisions}
    no_names = {place for decision in table.decisions.values() for place in decision.not_names}

    for suffix in chance.sample([".xlsx", ".csv"], 2):
        write_names(table, tmp_path / f"names{suffix}")
        assert earlier_ids(tmp_path / f"names{suffix}", [])  # no row counts as edited
        known = read_known_names([(tmp_path / f"names{suffix}", None)])
        table = NameTable(first, known.decisions)
        assert rows_by_place(table) == reviewed

    # A spelling that two rows share is told apart by its context and type, so the model keeps it.
    def is_checked_whole(text):
        rows = {row for place, row in reviewed.items() if place.text.lower() == text.lower()}
        claimed = [d for d in known.decisions if text in d.spellings]
        return len(rows) == 1 and [(d.entity, d.status) for d in claimed] == [
            (min(rows)[0], CHECKED)
        ]

    sure = {text for text in ["Nairobi's", "CCM", "=Uwe", "ዳዊት", "007"] if is_checked_whole(text)}
    listed = known.for_a_table(TYPES)
    excepted = defaultdict(set)  # it misses these single mentions too
    for place in (place for d in known.decisions for place in d.judged_mentions):
        if place.text in ("007", "=Uwe", "ዳዊት"):
            excepted[place.file].add((place.start, place.text))
    again = [(f, with_another_model(result, chance, sure, excepted[f])) for f, result in first]
    more = documents(chance, range(8, 14))
    results = [(file, listed.apply(result)) for file, result in again + more]
    now = rows_by_place(NameTable(results, known.decisions))
    assert {place: now.get(place) for place in decided} == decided
    assert not no_names & now.keys()
    for text in sure:
        in_new_documents = {row for p, row in now.items() if p.text == text and p not in reviewed}
        assert in_new_documents <= {row for place, row in reviewed.items() if place.text == text}


def test_a_verdict_merges_no_rows_that_share_a_short_form_with_its_neighbour():
    documents = [
        "[Zawadi Mrembwa|PER] na [Zawadi|PER] na [Mrembwa|PER].",
        "[Zawadi Juma|PER] na [Petro Mrembwa|PER].",
        "[Zawadi|PER] alifika.",
        "[Mrembwa|PER] alifika.",
    ]
    table = NameTable((f"{n}.txt", tagged(text)) for n, text in enumerate(documents))
    before = {row.name: row.count for row in table.names()}
    assert (before["Zawadi Mrembwa"], before["Zawadi"], before["Mrembwa"]) == (3, 1, 1)
    table.decide(verdicts.right(table, next(r for r in table.names() if r.name == "Zawadi")))
    assert {row.name: row.count for row in table.names()} == before


def counts(table):
    return sorted((row.name, row.type, row.count) for row in table.names())


NAMESAKES = [
    *(f"[{name}|PER]" for name in ["Zawadi Mrembwa", "Juma Mrembwa", "Zawadi Juma", "Z. Mrembwa"]),
    *(f"[{name}|PER]" for name in ["Petro Mrembwa", "Mrembwa", "MREMBWA", "Zawadi", "Juma"]),
    *("[Petro|PER]", "[Juma|LOC]", "[Nairobi|LOC]"),
]


@pytest.mark.parametrize("seed", range(40))
def test_no_chain_of_verdicts_moves_a_mention_that_nobody_spoke_of(seed):
    chance = random.Random(seed)
    texts = (" na ".join(chance.choices(NAMESAKES, k=chance.randint(1, 4))) for _ in range(10))
    first = [(f"{n}.txt", tagged(text + ".")) for n, text in enumerate(texts)]
    table, decisions = NameTable(first), []

    def ids(table):
        return {place: row[0] for place, row in rows_by_place(table).items()}

    for _ in range(8):
        name, other = chance.sample([each for each in table.names() if each.count], 2)
        own = [mention.place for mention in table.mentions(name)]
        one = chance.choice(own)
        verdict, arguments, moved = chance.choice(
            [
                *((v, [], []) for v in (verdicts.right, verdicts.not_a_name, verdicts.unchecked)),
                (verdicts.not_same_as, [other], []),
                (verdicts.same_as, [other], own),
                (verdicts.split, [[one.text]], [place for place in own if place.text == one.text]),
                (verdicts.another_entity_here, [[one], other], [one]),
            ]
        )
        before, made = ids(table), verdict(table, name, *arguments)
        assert ids(table) == before
        table.decide(made)
        decisions += made
        assert ids(table) == before | dict.fromkeys(moved, made[0].entity), verdict.__name__
    assert ids(NameTable(first, decisions)) == ids(table)


def test_a_short_form_stays_behind_when_the_full_name_is_split_off():
    table = table_of("[Petro Sangwa|PER] na [Sangwa|PER].")
    table.decide(verdicts.split(table, row(table, "Petro Sangwa"), ["Petro Sangwa"]))
    assert counts(table) == [("Petro Sangwa", "PER", 1), ("Sangwa", "PER", 1)]


def test_a_row_that_gets_the_heading_of_a_rejected_one_does_not_bring_it_back():
    table = table_of("[Leo|PER] na [Leo|PER] na [Leonard|PER].")
    table.decide(verdicts.not_a_name(table, row(table, "Leo")))
    table.decide(verdicts.another_heading(table, row(table, "Leonard"), "Leo"))
    assert [(row.count, row.status) for row in table.names()] == [(1, CHECKED), (2, REJECTED)]


def test_a_mention_that_is_only_kept_in_its_row_is_no_verdict_until_it_gets_one(tmp_path):
    table = table_of("[Petro Sangwa|PER] na [Sangwa|PER].")
    table.decide(verdicts.split(table, row(table, "Petro Sangwa"), ["Petro Sangwa"]))
    path, _ = write_names(table, tmp_path / "names.csv")
    decisions = read_known_names([(path, None)]).decisions
    missed = "[Petro Sangwa|PER] na Sangwa."
    assert counts(table_of(missed, decisions=decisions)) == [("Petro Sangwa", "PER", 1)]

    short = row(table, "Sangwa")
    places = [mention.place for mention in table.mentions(short)]
    table.decide(verdicts.another_entity_here(table, short, places, short))
    assert ("Sangwa", "PER", 1) in counts(table_of(missed, decisions=table.decisions.values()))
