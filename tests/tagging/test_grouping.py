"""Which mentions make one row, and what that row is called."""

import random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from crossling_ner.tagging.names import NameTable
from tests.tagging.marked_tables import row, table_of, tagged


def apart(*names, kind="LOC"):
    """A document for each, so that no context speaks for a merger."""
    return [f"[{name}|{kind}]" for name in names]


def joined(*documents):
    """The spellings of each row that has several, its heading first."""
    return sorted(list(name.spellings) for name in table_of(*documents).names() if name.variants)


def headings_of(table, text):
    """For each mention that is spelled so, the heading of its row."""
    return [name.name for name, mention in table.all_mentions() if mention.text == text]


def suggested(table):
    return {(s.name.name, s.other.name, s.reason) for s in table.suggestions()}


@pytest.mark.parametrize(
    "spellings",
    [
        ["Nairobi", "NAIROBI", "Nairobi’s"],
        ["Èkó", "Eko", "Èko"],
        ["İzmir", "İzmir'de", "İzmir'e"],
        ["Dar es Salaam", "Dar-es-Salaam", "Dar es Sa-laam"],
        ["Αθήνα", "ΑΘΗΝΑ"],
        ["کرمان", "كرمـان"],
    ],
)
def test_ways_to_type_one_name_are_one_row(spellings):
    (group,) = joined(*apart(spellings[0], *spellings))
    assert (group[0], set(group)) == (spellings[0], set(spellings))


@pytest.mark.parametrize(
    ("names", "forms"),
    [
        (["चीन", "नेपाल", "भारत"], ["{}", "{}को"]),
        (["Berlin", "Hamburg", "Deutschland"], ["{}", "{}s"]),
        (["Tallinna", "Lontoo", "Kouvola"], ["{}", "{}n", "{}ssa", "{}sta"]),
        (["서울", "부산", "대전"], ["{}", "{}에서"]),
        (["Goli", "Kapa", "Thekwini"], ["{}", "e{}", "wase{}"]),
        (["ኢትዮጵያ", "አሜሪካ", "ኤርትራ"], ["{}", "የ{}", "በ{}"]),
        (["بغداد", "مصر", "لبنان", "دمشق"], ["{}", "وب{}"]),
    ],
)
def test_affixes_that_several_names_take_are_learned(names, forms):
    groups = [[form.format(name) for form in forms] for name in names]
    found = joined(*apart(*(spelling for group in groups for spelling in group)))
    assert {group[0]: set(group) for group in found} == {group[0]: set(group) for group in groups}


INFLECTED = [
    f"[{stem}a|LOC] leży tu. Jadę do [{stem}y|LOC], do [{stem}y|LOC]. Jestem w [{stem}ie|LOC]."
    for stem in ("Warszaw", "Częstochow", "Ukrain", "Moskw", "Ottaw")
]


def test_the_heading_is_the_base_form_though_another_is_commoner():
    assert row(table_of(*INFLECTED), "Warszawa").variants == "Warszawy (2); Warszawie (1)"


def test_a_changed_stem_joins_where_names_inflect_and_the_two_meet():
    table = table_of(*INFLECTED, "[Polska|LOC] leży tu. Mieszkam w [Polsce|LOC].")
    assert row(table, "Polska").count == 2
    assert joined("[Polska|LOC] leży tu. Mieszkam w [Polsce|LOC].") == []


def test_each_word_of_a_name_may_have_its_own_ending():
    table = table_of(*INFLECTED, "[Nowa Ruda|LOC] leży tu.", "Jadę do [Nowej Rudy|LOC].")
    assert row(table, "Nowa Ruda").count == 2


@pytest.mark.parametrize(
    "documents",
    [
        apart("Ògún", "Ògùn", "Ogun"),
        apart("Niger", "Nigeria", "Austria", "Australia", "Iceland", "Ireland"),
        apart("राम", "रीमा", "रम", "ป่า", "ป้า"),
        apart("Paul", "Paula", "Daniel", "Daniela", "Martin", "Martina", kind="PER"),
        apart("Marc", "Marco", "Leon", "Leono", "Tog", "Togo")
        + apart(*(f"X{a}{b}o" for a in "aeiu" for b in "bcdfghjk")),
        apart("Niger", "Nigeria", "Tunis", "Tunisia", "Victor", "Victoria")
        + apart(
            *(f"{stem}ia" for stem in ["Alban", "Bol", "Croat", "Eston", "Ind", "Latv", "Namib"])
        )
        + apart(*(f"{stem}ia" for stem in ["Russ", "Serb", "Somal", "Syr", "Tanzan", "Zamb"])),
        apart(*(town + end for town in ("York", "Derby", "Oxford") for end in ("", "shire"))),
        ["[Yuhi Mazimpaka|PER] na [Mukuku wa Yuhi Mazimpaka|PER]"],
        ["[South Sudan|LOC] left [Sudan|LOC]."],
        ["[Henry VII|PER] and [Henry VIII|PER], [Apollo 11|ORG] and [Apollo 12|ORG]"],
        ["[Martin Luther King Jr|PER] was the son of [Martin Luther King|PER]."],
    ],
)
def test_names_that_only_look_alike_stay_apart(documents):
    assert joined(*documents) == []


def test_a_short_form_is_whoever_its_own_document_names_in_full():
    table = table_of(
        "[Zawadi Mrembwa|PER] alifika. [Mrembwa|PER] alisema.",
        "[Mrembwa|PER] ashinda. [Juma Mrembwa|PER] alicheza, na [J. Mrembwa|PER] alifunga.",
        "[Zawadi Mrembwa|PER] na [Juma Mrembwa|PER]. [Mrembwa|PER] alisema.",
    )
    assert headings_of(table, "Mrembwa") == ["Zawadi Mrembwa", "Juma Mrembwa", "Mrembwa"]
    assert headings_of(table, "J. Mrembwa") == ["Juma Mrembwa"]
    assert suggested(table) == {
        ("Mrembwa", "Zawadi Mrembwa", "a short form"),
        ("Mrembwa", "Juma Mrembwa", "a short form"),
    }


def test_an_acronym_joins_the_name_beside_it_and_is_else_suggested():
    table = table_of("[Chama cha Mapinduzi|ORG] ([CCM|ORG])", "[C.C.M.|ORG] imeshinda.")
    assert [(name.name, name.count) for name in table.names()] == [("Chama cha Mapinduzi", 3)]
    table = table_of(*apart("Chama cha Mapinduzi", "CCM", kind="ORG"))
    assert suggested(table) == {("CCM", "Chama cha Mapinduzi", "an acronym")}


def test_a_spelling_with_two_types_is_one_row_unless_both_are_usual():
    (kenya,) = table_of(*apart("Kenya") * 5, *apart("Kenya", kind="ORG")).names()
    assert (kenya.type, kenya.count) == ("LOC", 6)
    table = table_of(*apart("Washington") * 5, *apart("Washington", kind="PER") * 4)
    assert [(name.type, name.count) for name in table.names()] == [("LOC", 5), ("PER", 4)]
    assert [s.reason for s in table.suggestions()] == ["the same spelling with another type"]


def test_a_place_that_a_model_took_into_a_name_is_not_in_its_heading():
    table = table_of("Rais wa [Kenya William Ruto|PER], [William Ruto|PER], yuko [Kenya|LOC].")
    assert row(table, "William Ruto").count == 2


def test_stems_that_differ_only_in_a_prefix_show_no_ending():
    teams = [prefix + team for prefix in ("i", "be", "we") for team in ("Chiefs", "Chippa")]
    assert list(map(len, joined(*apart(*teams, kind="ORG")))) == [3, 3]


def test_a_rare_slip_joins_and_an_equal_rival_is_suggested():
    assert joined(*apart("Kilimanjaro") * 4, *apart("Kilimanjero")) == [
        ["Kilimanjaro", "Kilimanjero"]
    ]
    table = table_of(*apart("Kilimanjaro", "Kilimanjero"))
    assert [s.reason for s in table.suggestions()] == ["nearly the same spelling"]


def test_an_id_stays_when_more_documents_change_the_heading():
    table = table_of("[Mrembwa|PER] alifika [Tanga|LOC].")
    before = {name.name: name.entity for name in table.names()}
    more = tagged("[Zawadi Mrembwa|PER] yuko [Pemba|LOC]. [Mrembwa|PER] alisema.")
    table.add("more.txt", more)
    assert row(table, "Zawadi Mrembwa").entity == before["Mrembwa"]
    assert row(table, "Tanga").entity == before["Tanga"]
    assert row(NameTable([("other.txt", tagged("[Tanga|LOC]"))]), "Tanga").entity == before["Tanga"]


WORD = st.builds(
    "{}{}".format,
    st.sampled_from(["Mrembw", "Zawad", "eZawad", "Záwad", "ZM", "Z.", "Kilimanjar", "-", "7"]),
    st.sampled_from(["", "a", "i", "ami", "'s"]),
)
MARK = st.builds(
    "[{}|{}]".format,
    st.lists(WORD, min_size=1, max_size=3).map(" ".join),
    st.sampled_from(["PER", "ORG", "LOC"]),
)


@settings(max_examples=100, derandomize=True, deadline=None)
@given(st.lists(st.lists(MARK, min_size=1, max_size=8).map(" na ".join), max_size=10))
def test_each_mention_is_in_one_row_whatever_the_order_of_the_documents(documents):
    def rows(order):
        table = NameTable((str(number), tagged(documents[number])) for number in order)
        assert len({name.entity for name in table.names()}) == len(table.names())
        table.suggestions()
        return sorted((m.file, m.start, name.name, name.type) for name, m in table.all_mentions())

    order = list(range(len(documents)))
    found = rows(order)
    assert len(found) == "".join(documents).count("[")
    assert found == rows(random.Random(0).sample(order, len(order)))
