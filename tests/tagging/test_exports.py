"""Each export is opened by a reader that had no part in writing it."""

import json
import shutil

import pytest

from crossling_ner.corpus import read_corpus
from crossling_ner.tagging.names import verdicts
from crossling_ner.tagging.names.exports import EXPORTS
from crossling_ner.tagging.names.exports.dates import timeline_of
from crossling_ner.tagging.names.linking.geonames import CREDIT
from tests.tagging.marked_tables import row, table_of, tagged

MARKUP = '<b onclick="x">&amp;</b></script>'
FORMULA = "=SUM(A1)"
LETTERS = [
    "[Amina|PER] alifika [Mwanza|LOC] na [Juma|PER].\r\n\r\n[Amina|PER]\x0c alirudi [jana|DATE].",
    f"[Amina|PER] wa [{MARKUP}|ORG] yuko [{FORMULA}|LOC]. [Leo|PER] kuna mvua.",
    "Hakuna jina hapa.",
]
TEI = {"t": "http://www.tei-c.org/ns/1.0"}


@pytest.fixture
def table():
    dates = [{"date": "2019-05-01"}, {"date": "2021-07-09"}, {"date": "2021-08-01"}]
    table = table_of(*LETTERS, columns=dates, keep_texts=True)
    table.decide(verdicts.not_a_name(table, row(table, "Leo")))
    table.decide(verdicts.right(table, row(table, "Amina")))
    for name, columns in {
        "Mwanza": {"latitude": "-2,52", "longitude": "32.9", MARKUP: "007", "label": "port"},
        FORMULA: {"link": "Q1", "link_lat": "1", "link_lon": "2"},
        "Amina": {"page": "javascript:alert(1)"},
    }.items():
        table.decide(verdicts.own_columns(table, row(table, name), columns))
    return table


def export(table, folder, suffix, unfinished=""):
    EXPORTS[suffix](table, folder / f"names{suffix}", unfinished)
    return folder / f"names{suffix}"


def test_tei_has_the_whole_texts_and_each_mention_refers_to_its_entry(table, tmp_path):
    tree = pytest.importorskip("lxml.etree").parse(export(table, tmp_path, ".xml"))

    def found(path):
        return tree.xpath(path, namespaces=TEI)

    assert found("//t:listPerson/t:person/t:persName/text()") == ["Amina", "Juma"]
    assert found("//t:listPlace/t:place/t:placeName/text()") == [FORMULA, "Mwanza"]
    assert found("//t:listOrg/t:org/t:orgName/text()") == [MARKUP]
    assert found("//t:geo/text()") == ["1.0 2.0", "-2.52 32.9"]
    assert found("//t:idno/text()") == ["Q1"]
    assert found("//*[@cert='high']/t:persName/text()") == ["Amina"]
    mentions = found("//t:body//*[@ref]")
    assert len(mentions) == 8
    for mention in mentions:
        assert found(f"id('{mention.get('ref')[1:]}')")[0][0].text == mention.text
    assert found("//t:div/@n") == ["0.txt", "1.txt", "2.txt"]
    assert len(found("//t:div[1]/t:p")) == 2
    for division, letter in zip(found("//t:div"), LETTERS, strict=True):
        assert "".join(division.itertext()).split() == tagged(letter).text.split()


def test_tei_can_be_read_again_as_a_tagged_file(tmp_path):
    table = table_of("[Amina Juma|PER] alifika [Mto Mara|RIVER].", keep_texts=True)
    (sentence,) = read_corpus(export(table, tmp_path, ".xml")).sentences
    assert [sentence.name(span) for span in sentence.spans] == ["Amina Juma", "Mto Mara"]


def test_tei_of_a_table_without_texts_has_the_contexts(tmp_path):
    table = table_of("Jana [Amina|PER] alifika.")
    tree = pytest.importorskip("lxml.etree").parse(export(table, tmp_path, ".xml"))
    assert tree.xpath("string(//t:div/t:p)", namespaces=TEI) == "Jana Amina alifika."


def test_geojson_has_the_longitude_first(table, tmp_path):
    shapely = pytest.importorskip("shapely")
    content = export(table, tmp_path, ".geojson").read_text("utf-8")
    assert [(p.x, p.y) for p in shapely.from_geojson(content).geoms] == [(2, 1), (32.9, -2.52)]
    properties = [feature["properties"] for feature in json.loads(content)["features"]]
    assert [each["name"] for each in properties] == [FORMULA, "Mwanza"]
    assert properties[1][MARKUP] == "007"


def test_a_place_without_coordinates_stays_in_geojson(tmp_path, caplog):
    out = export(table_of("[Amina|PER] yuko [Mwanza|LOC]."), tmp_path, ".geojson")
    (feature,) = json.loads(out.read_bytes())["features"]
    assert (feature["properties"]["name"], feature["geometry"]) == ("Mwanza", None)
    assert "--link geonames" in caplog.text


def test_a_point_has_both_numbers_from_one_source_and_an_unread_one_is_named(tmp_path, caplog):
    table = table_of("[Mwanza|LOC] na [Tanga|LOC].")
    for name, columns in {
        "Mwanza": {"link_lat": "9", "link_lon": "", "latitude": "-2.5", "longitude": "32.9"},
        "Tanga": {"latitude": "5°4′S", "longitude": "39°6′E"},
    }.items():
        table.decide(verdicts.own_columns(table, row(table, name), columns))
    mwanza, tanga = json.loads(export(table, tmp_path, ".geojson").read_bytes())["features"]
    assert (mwanza["geometry"]["coordinates"], tanga["geometry"]) == ([32.9, -2.5], None)
    assert "not understood: 1" in caplog.text and "Tanga" in caplog.text


@pytest.mark.parametrize("suffix", EXPORTS)
def test_an_export_credits_geonames_only_if_it_has_data_from_there(table, tmp_path, suffix):
    assert "GeoNames" not in export(table, tmp_path, suffix).read_text("utf-8")
    table.add_columns({row(table, "Mwanza").entity: {"geonames": "152224"}})
    assert CREDIT in export(table, tmp_path, suffix).read_text("utf-8")


def weights(table, folder):
    graph = pytest.importorskip("networkx").read_graphml(export(table, folder, ".graphml"))
    labels = graph.nodes(data="label")
    return graph, {
        tuple(sorted([labels[one], labels[other]])): weight
        for one, other, weight in graph.edges(data="weight")
    }


def test_graphml_joins_those_who_occur_together(table, tmp_path):
    graph, edges = weights(table, tmp_path)
    assert not graph.is_directed() and len(graph) == 6
    assert len(edges) == 6 + 3 and set(edges.values()) == {1}
    assert (MARKUP, FORMULA) in edges and ("Juma", "Mwanza") in edges
    node = graph.nodes[row(table, "Mwanza").entity]
    assert (node["count"], node["latitude"], node[MARKUP]) == (1, -2.52, "007")
    assert (node["label"], node["own label"]) == ("Mwanza", "port")


def test_in_a_book_only_neighbours_occur_together(tmp_path):
    chapters = ["[Amina|PER] na [Juma|PER]", "[Zawadi|PER]", "[Juma|PER] na [Amina|PER]"]
    table = table_of((" neno" * 300 + " ").join(chapters), chapters[0])
    assert weights(table, tmp_path)[1] == {("Amina", "Juma"): 3}


@pytest.mark.skipif(not shutil.which("chromium"), reason="needs chromium on the PATH")
def test_the_index_is_searched_in_a_browser_and_needs_nothing_else(table, tmp_path):
    sync_api = pytest.importorskip("playwright.sync_api")
    out = export(table, tmp_path, ".html")
    with sync_api.sync_playwright() as playwright:
        page = playwright.chromium.launch(executable_path=shutil.which("chromium")).new_page()
        requests, errors = [], []
        page.on("request", lambda request: requests.append(request.url))
        page.on("pageerror", errors.append)
        page.goto(out.as_uri())
        names = page.locator("details:not([hidden]) .name")
        assert names.all_text_contents() == ["Amina", MARKUP, FORMULA, "jana", "Juma", "Mwanza"]
        assert page.locator("main b, main a").count() == 0
        page.get_by_label("Search the names").fill("ÀMI")
        assert names.all_text_contents() == ["Amina"]
        names.click()
        assert page.locator("[open] mark").all_text_contents() == ["Amina"] * 3
        assert page.locator("[open] cite").last.text_content() == "1.txt · 2021-07-09"
        assert page.locator("[open] rect").all_text_contents() == ["2019-05: 2", "2021-07: 1"]
        page.get_by_label("Search the names").fill("")
        page.get_by_label("Type").select_option("LOC")
        assert names.all_text_contents() == [FORMULA, "Mwanza"]
        assert (requests, errors) == ([out.as_uri()], [])


@pytest.mark.parametrize("suffix", EXPORTS)
def test_an_export_says_what_made_it_and_if_it_is_unfinished(table, tmp_path, suffix):
    content = export(table, tmp_path, suffix, "Only a half was read.").read_text("utf-8")
    assert "crossling_ner" in content[:2000] and "Only a half was read." in content
    assert "/home/amina" not in content
    assert export(table_of(), tmp_path, suffix).stat().st_size


@pytest.mark.parametrize(
    ("cells", "periods"),
    [
        (["2020-03-04", "2020-03-02T10:00:00+03:00"], ["2020-03-04", "2020-03-02"]),
        (["04/03/2020", "25/12/2020"], ["2020-03", "2020-12"]),
        (["04/03/2020", "12/25/2020"], ["2020-04", "2020-12"]),
        (["04.03.2020", "05.03.2021"], ["2020", "2021"]),
        (["3 March 2020", "May 2020"], ["2020-03", "2020-05"]),
        (["3 Machi 2019", "2020-01-01", "c. 2021"], ["2019", "2020", "2021"]),
        ([1702, 1994], ["1700s", "1990s"]),
    ],
)
def test_dates_are_read_only_as_finely_as_they_are_sure(cells, periods):
    timeline = timeline_of({"id": 1900 + n, "tarehe": cell} for n, cell in enumerate(cells))
    assert [timeline.periods[timeline.position[str(cell)]] for cell in cells] == periods


def test_a_column_of_titles_is_no_timeline():
    assert timeline_of({"title": title} for title in ["Uchaguzi 2020", "Mvua", "Bei"]) is None
