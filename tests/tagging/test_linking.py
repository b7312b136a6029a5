import pytest

from crossling_ner.errors import UserError
from crossling_ner.tagging.names import verdicts
from crossling_ner.tagging.names.linking import link_names, open_registers, read_register
from crossling_ner.tagging.names.linking.geonames import has_geonames
from tests.tagging.marked_tables import row, table_of

REGISTER = """id,name,other names,type,born
007,"Nyerere, Julius (1922-1999)",Mwalimu; Baba wa Taifa,person,1922
008,Zawadi Mrembwa,,person,
009,John Banda,,person,1901
010,John Banda,,person,1950
011,Chama Cha Mapinduzi,,organisation,
012,Victoria,,place,
013,Niger,,place,
"""

needs_geonames = pytest.mark.skipif(not has_geonames(), reason="needs the geonames extra")


def linked(table, *sources):
    link_names(table, open_registers(sources))
    return {name.name: name.columns for name in table.names()}


@pytest.fixture
def register(write):
    return write(REGISTER, "people.csv")


@pytest.mark.parametrize(
    ("mention", "link", "candidates"),
    [
        ("[JULIUS NYERÉRE|PER]", "007", ""),
        ("[Baba wa Taifa|PER]", "007", ""),
        ("[Rais Julius K. Nyerere|PER]", "007", ""),
        ("[Z. Mrembwa|PER]", "008", ""),
        ("[Victoria|LOC]", "012", ""),
        ("[Mrembwa|PER]", "", "008: Zawadi Mrembwa"),
        ("[Zawadi Mrembua|PER]", "", "008: Zawadi Mrembwa"),
        ("[John Banda|PER]", "", "009: John Banda; 010: John Banda"),
        ("[CCM|ORG]", "", "011: Chama Cha Mapinduzi"),
        ("[Victoria|PER]", "", "012: Victoria"),
        ("[Nigeria|LOC]", "", "013: Niger"),
        ("[Neema Mrembwa|PER]", "", ""),
    ],
)
def test_only_what_is_sure_is_linked_and_the_rest_is_offered(register, mention, link, candidates):
    (columns,) = linked(table_of(mention), register).values()
    assert (columns["link"], columns["link_candidates"]) == (link, candidates)
    assert columns["link_status"] == ("doubtful" if candidates else "")
    assert columns["link_born"] == ("1922" if link == "007" else "")


def test_a_surname_in_one_persons_row_does_not_link_it_to_another(write):
    register = write("id,name,aliases\n1,Zawadi Mrembwa,Mrembwa\n", "people.csv")
    table = table_of("[Neema Mrembwa|PER] alisema. [Mrembwa|PER] alirudi.")
    assert linked(table, register)["Neema Mrembwa"]["link"] == ""


def test_an_ending_that_the_table_shows_links_a_name_whose_base_form_it_lacks(write):
    register = write("id,name\n1,Toruń\n2,Rzym\n", "places.csv")
    table = table_of(
        *(f"[{n}|LOC] i [{n}u|LOC]" for n in ("Berlin", "Londyn", "Egipt")), "[Rzymu|LOC]"
    )
    for name in ("Berlin", "Londyn", "Egipt"):
        table.decide(verdicts.same_as(table, table.spelled(name + "u")[0], table.spelled(name)[0]))
    link_names(table, open_registers([register]))
    assert table.spelled("Rzymu")[0].columns["link"] == "2"


@pytest.mark.parametrize(
    ("given", "link", "status", "born"),
    [
        ({"link": "010"}, "010", "checked", "1950"),
        ({"link": "None"}, "", "none", ""),
        ({"link": "", "link_name": "Zawadi Mrembwa", "link_born": "1"}, "", "none", ""),
        ({"link": "009", "link_name": "Zawadi Mrembwa"}, "009", "checked", "1901"),
        ({"link": "008", "link_name": "Zawadi Mrembwa"}, "008", "", ""),
        ({"link": "999"}, "999", "unknown id", ""),
        ({"link": "", "link_name": "", "link_status": "doubtful"}, "008", "", ""),
    ],
)
def test_a_link_that_a_person_typed_or_emptied_stays(register, given, link, status, born):
    table = table_of("[Zawadi Mrembwa|PER]")
    table.decide(verdicts.own_columns(table, table.names()[0], given))
    (columns,) = linked(table, register).values()
    assert (columns["link"], columns["link_status"], columns["link_born"]) == (link, status, born)


def test_two_registers_may_use_the_same_ids(write):
    people, places = write("id,name\n1,Amina", "a.csv"), write("id,name\n1,Mwanza", "b.csv")
    columns = linked(table_of("[Amina|PER] yuko [Mwanza|LOC]"), people, places)
    assert [(own["link"], own["link2"]) for own in columns.values()] == [("1", ""), ("", "1")]


@pytest.mark.parametrize(
    "content",
    [
        "id,name,other names\nP01,Amina Juma,Bi Amina|Mama Juma\n",
        "Our people\n\nName;Also known as;PersonID\nAmina Juma;Bi Amina, Mama Juma;P01\n",
        "Kennung\tName\tAlias 1\tAlias 2\nP01\tAmina Juma\tBi Amina\tMama Juma\n",
        "P01,Amina Juma,Bi Amina;Mama Juma\n",
        "ID,Name\nP01,Amina Juma\nP01,Bi Amina\n\nP01,Mama Juma\n",
    ],
)
def test_a_register_is_read_as_people_keep_it(write, content):
    (entry,) = read_register(write(content, "register.csv"))
    assert entry[:3] == ("P01", "Amina Juma", ["Bi Amina", "Mama Juma"])


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("nambari,jina\nP1,Amina\n", "put the headings id and name"),
        ("id,name\n1,Amina\n,Juma\n", r"register.csv:3: .* lacks an id"),
        ("id,name\n1,Amina\n3,Zawadi\n2,Juma, Ali\n", r"register.csv:4: more cells than headings"),
        ("id,name\n", "no entries"),
    ],
)
def test_a_register_that_cannot_be_read_says_why(write, content, message):
    with pytest.raises(UserError, match=message):
        read_register(write(content, "register.csv"))


@needs_geonames
@pytest.mark.parametrize(
    ("others", "country"),
    [("", "FR"), ("[Lyon|LOC]", "FR"), ("[Dallas|LOC] [Texas|LOC] [Texarkana|LOC]", "US")],
)
def test_the_other_places_of_a_document_settle_a_doubt(others, country):
    assert linked(table_of(f"[Paris|LOC] {others}"), "geonames")["Paris"]["country"] == country


@needs_geonames
def test_geonames_knows_other_languages_and_leaves_people_and_doubts_alone():
    documents = ["[Marekani|LOC]", "[Варшава|LOC]", "[Victoria|PER]", "[Springfield|LOC]"]
    columns = linked(table_of(*documents), "geonames")
    assert columns["Marekani"]["geonames_name"] == "United States"
    assert float(columns["Варшава"]["latitude"]) == pytest.approx(52.2, abs=0.1)
    assert float(columns["Варшава"]["longitude"]) == pytest.approx(21.0, abs=0.1)
    assert not any(columns["Victoria"].values())
    assert (columns["Springfield"]["geonames_status"], columns["Springfield"]["latitude"]) == (
        "doubtful",
        "",
    )


@needs_geonames
def test_coordinates_that_a_person_corrected_stay():
    table = table_of("[Mwanza|LOC] na [Kijiji Changu|LOC]")
    for name in table.names():
        table.decide(verdicts.own_columns(table, name, {"latitude": "-2.5"}))
    link_names(table, open_registers(["geonames"]))
    assert [name.columns["latitude"] for name in table.names()] == ["-2.5", "-2.5"]
    assert row(table, "Mwanza").columns["country"] == "TZ"
