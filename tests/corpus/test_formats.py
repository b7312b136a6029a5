"""What each format's specification allows beyond the files in `fixtures/inputs/exports`."""

import datetime
import json
import zipfile

import pytest

from crossling_ner import UserError
from crossling_ner.corpus import Span, read_corpus, sentences_from_marks
from crossling_ner.corpus.reading import stream_tokens
from crossling_ner.corpus.workbooks import write_xlsx
from tests.corpus.reading_tools import json_lines, names, tokens
from tests.paths import INPUTS

EXPORTS = INPUTS / "exports"
TEXT = "Ada left Kano ."
PAIR = [TEXT, {"entities": [[0, 3, "PER"], [9, 13, "LOC"]]}]
NAMES = [("Ada", "PER"), ("Kano", "LOC")]
WORDS = TEXT.split()
OFFSETS = [{"start": 0, "end": 3, "label": "PER"}, {"start": 9, "end": 13, "label": "LOC"}]
CLASSES = {"feature": {"names": ["O", "B-PER", "B-LOC"], "_type": "ClassLabel"}, "_type": "List"}
OLDER_CAS = {
    "_views": {
        "_InitialView": {
            "NamedEntity": [
                {"sofa": 1, "end": 3, "value": "PER"},
                {"sofa": 1, "begin": 9, "end": 13, "value": "LOC"},
            ],
            "Token": [2],
        }
    },
    "_referenced_fss": {
        "1": {"_type": "Sofa", "sofaString": TEXT},
        "2": {"_type": "Token", "sofa": 1, "end": 3},
    },
}


@pytest.mark.parametrize("indent", [None, 1])
@pytest.mark.parametrize(
    "value",
    [
        PAIR,
        {"classes": ["PER", "LOC"], "annotations": [PAIR, None]},
        {"text": TEXT, "ents": OFFSETS, "sents": [{"start": 0, "end": 15}]},
        {"text": TEXT, "spans": OFFSETS, "tokens": WORDS, "labels": []},
        {"tokens": WORDS, "ner_tags": [1, 0, 5, 0], "spans": ["PER: Ada", "LOC: Kano"]},
        {
            "features": [{"name": "ner_tags", "type": CLASSES}],
            "rows": [{"row_idx": 0, "row": {"tokens": WORDS, "ner_tags": [1, 0, 2, 0]}}],
        },
        {"data": [{"tokens": WORDS, "tags": ["U-PER", "O", "U-LOC", "O"]}]},
        OLDER_CAS,
    ],
)
def test_kinds_of_json(write, value, indent):
    path = write(json.dumps(value, indent=indent))
    assert (tokens(path), names(path)) == ([TEXT], NAMES)


def test_spacys_examples_as_python_writes_them(write):
    content = f"# Mine\nTRAIN_DATA = [\n  ({TEXT!r}, {{'entities': [(0, 3, 'PER')]}}),\n]\n"
    assert names(write(content, "data.py")) == NAMES[:1]


@pytest.mark.parametrize(
    ("content", "fault"),
    [
        (json_lines(PAIR) + '["Kano", {"entities": [\n' + json_lines(PAIR) * 3, ":2: not JSON"),
        (json.dumps([PAIR] * 3)[:-1], "the array never ends"),
        (json.dumps([PAIR, [TEXT, {"entities": [[0, 99, "X"]]}]]), "record 2: the offsets"),
        (json_lines({"id": 1, "body": TEXT}), r':1: .* the keys are .\["id", "body"\]'),
        (json_lines({"text": TEXT, "annotations": [[0, 3, 4]]}), "name each with `type_map`"),
    ],
)
def test_faults_in_json_have_their_place(write, content, fault):
    with pytest.raises(UserError, match=fault):
        read_corpus(write(content, "a.json"))


@pytest.mark.parametrize(
    "row",
    [
        {"text": "Bank of Kano Road", "label": [[0, 12, "ORG"], [8, 12, "LOC"], [8, 17, "WAY"]]},
        {
            "tokens": ["Bank", "of", "Kano", "Road"],
            "spans": [[0, 3, "ORG"], [2, 3, "LOC"], [2, 4, "WAY"]],
        },
    ],
)
def test_overlaps_are_refused_until_one_kind_is_chosen(write, caplog, row):
    path = write(json_lines(row))
    with pytest.raises(UserError, match=r":1: .* overlap; .*--nested outer"):
        read_corpus(path)
    assert names(path, nested="outer") == [("Bank of Kano", "ORG")]
    assert "dropped 2 overlapping entities" in caplog.text
    assert names(path, nested="inner") == [("Kano", "LOC")]
    assert names(path, type_map={"ORG": None, "LOC": None}) == [("Kano Road", "WAY")]


def test_the_options_that_refusals_advise_do_work():
    assert names(EXPORTS / "webanno_stacked.tsv", nested="inner") == [("Quellby", "LOC")]
    assert len(names(EXPORTS / "brat_discontinuous.ann", nested="outer")) == 2


@pytest.mark.parametrize("start", [0, 1], ids=["mark not counted", "mark counted"])
def test_brat_with_a_byte_order_mark_and_a_name_over_a_line_end(write, start):
    write("\ufeffAda\r\nBello sang", "a.txt")
    path = write(f"T1\tPER {start} {start + 3};{start + 4} {start + 9}\tAda Bello\r\n", "a.ann")
    assert names(path) == names(path.with_suffix(".txt")) == [("Ada Bello", "PER")]


WEBANNO = """#FORMAT=WebAnno TSV 3.2
#T_SP=webanno.custom.Name|kind|ROLE_webanno.custom.Name:of_Link|webanno.custom.Name
#T_SP=webanno.custom.Quote|
#T_RL=webanno.custom.Knows|how|BT_webanno.custom.Name

#Sentence.id=s1
#Text=e🪁Kano
#Text=Road
1-1\t0-7\te🪁Kano\t_\t_\t_\t*\t_\t_
1-1.1\t3-7\tKano\tLOC[1]\t*\t1-1\t_\twell\t1-2
1-2\t8-12\tRoad\tLOC[1]\t*\t1-1\t_\t_\t_
"""


def test_webannos_own_layers_are_chosen_by_name(write):
    with pytest.raises(UserError, match=r"may be in Quote or Name\.kind; .*--layer Quote"):
        read_corpus(write(WEBANNO))
    assert names(write(WEBANNO), layer="name") == [("Kano Road", "LOC")]
    assert names(write(WEBANNO), layer="Quote") == [("e🪁Kano", "Quote")]


def test_uimas_only_custom_layer_is_taken_and_an_untyped_mark_refused(write, caplog):
    content = f"""<xmi:XMI xmlns:xmi="http://www.omg.org/XMI" xmlns:cas="http:///uima/cas.ecore"
        xmlns:custom="http:///webanno/custom.ecore">
      <custom:Span xmi:id="2" sofa="1" begin="0" end="3" label="PER" sure="true"/>
      <custom:Span xmi:id="3" sofa="1" begin="9" end="13"/>
      <cas:Sofa xmi:id="1" sofaID="_InitialView" sofaString="{TEXT}"/></xmi:XMI>"""
    with pytest.raises(UserError, match=":4: the entity 'Kano' has no type"):
        read_corpus(write(content))
    assert names(write(content), type_map={"*": None}) == NAMES[:1]
    assert "took the entities from Span.label" in caplog.text


def tei(body, doctype=""):
    return f'<?xml version="1.0"?>{doctype}\n<TEI><text><body>{body}</body></text></TEI>'


def test_tei_is_read_as_an_edition_shows_it(write):
    body = """<head>A letter</head><p><choice> <abbr>Dr</abbr> <expan>Doctor</expan> </choice>
      <name type="person">Jos&eacute;</name> left <del>Jos</del><placeName><settlement>Ka
      <lb break="no"/>no</settlement></placeName><lb/>today</p>
      <s><w>Dr.</w><w>Ada</w><pc>!</pc><w>So</w></s>"""
    path = write(tei(body, '<!DOCTYPE TEI SYSTEM "tei.dtd">'))
    assert tokens(path) == ["A letter", "Doctor José left Kano today", "Dr. Ada ! So"]
    assert names(path) == [("José", "person"), ("Kano", "placeName")]


@pytest.mark.parametrize(
    ("declarations", "fault"),
    [
        ('<!ENTITY a SYSTEM "other.txt">', "in another file"),
        ('<!ENTITY b "ha"><!ENTITY a "&b;&b;">', "holds another entity"),
        (f'<!ENTITY a "{"x" * 201}">', "over the limit of 200"),
    ],
)
def test_xml_opens_no_other_file_and_expands_little(write, declarations, fault):
    write("Kano", "other.txt")
    with pytest.raises(UserError, match=fault):
        read_corpus(write(tei("<p>&a;</p>", f"<!DOCTYPE TEI [{declarations}]>")))


def test_enamex_with_documents_and_parts_of_tokens(write):
    content = """<DOC DOCNO="one">
<ENAMEX TYPE="GPE" E_OFF="6">Kano-based</ENAMEX> firms say 1 < 2 &amp; more
</DOC>
<DOC>
<DOCNO> two </DOCNO>
<b_enamex type="PERSON">Ada<e_enamex> sang
</DOC>"""
    path = write(content)
    assert names(path) == [("Kano", "GPE"), ("Ada", "PERSON")]
    assert [sentence.document for sentence in read_corpus(path).sentences] == ["one", "two"]
    assert tokens(path)[0].endswith("1 < 2 & more")
    with pytest.raises(UserError, match=":6: this entity never ends"):
        read_corpus(write(content.replace("<e_enamex>", "")))


def test_every_sheet_with_tags_is_read(tmp_path, caplog):
    day = datetime.date(2024, 3, 1)
    sheets = {
        "notes": [["Marked in March"]],
        "one": [["word", "tag"], ["Ada", "B-PER"], [day, "O"]],
        "two": [["tokens", "tags"], ["['Kano']", "['B-LOC']"]],
    }
    write_xlsx(tmp_path / "a.xlsx", sheets)
    assert names(tmp_path / "a.xlsx") == NAMES
    assert "left out 1 sheets with no tags: 'notes'" in caplog.text
    assert "a.xlsx[one]:3: the spreadsheet made dates or formulas of 1 tokens" in caplog.text


def test_docbins_groups_of_spans(tmp_path):
    spacy = pytest.importorskip("spacy")
    doc = spacy.tokens.Doc(spacy.vocab.Vocab(), ["Ada", "\n", "sang"], [False] * 3)
    doc.spans["sc"] = [spacy.tokens.Span(doc, 0, 1, label="PER")]
    spacy.tokens.DocBin(docs=[doc]).to_disk(tmp_path / "a.spacy")
    assert (tokens(tmp_path / "a.spacy"), names(tmp_path / "a.spacy")) == (["Ada sang"], NAMES[:1])


@pytest.mark.parametrize(
    "name",
    [
        "sheet_numbers.xlsx",
        "hub_class_names.parquet",
        "spacy_docbin.spacy",
        "uima_plain.xmi",
        "uima_emoji.json",
    ],
)
def test_a_file_that_is_cut_short_gets_one_message(write, name):
    content = (EXPORTS / name).read_bytes()
    with pytest.raises(UserError):
        read_corpus(write(content[: len(content) * 2 // 3], name))


@pytest.mark.parametrize(
    ("name", "content", "advice"),
    [
        ("a.docx", b"PK\3\4\xff\0", "crossling-ner annotate"),
        ("a.ods", b"PK\3\4\xff\0", "save it as .xlsx"),
        ("export", b"PK\3\4\xff\0", "its own suffix"),
        ("a.xml", b"<notes><p>Ada O</p></notes>", "not TEI"),
        ("a.txt", b"Ada left Kano.\nIt rained all day.\n", "if this is plain text"),
    ],
)
def test_no_option_is_advised_where_none_can_help(write, name, content, advice):
    with pytest.raises(UserError, match=advice) as refusal:
        read_corpus(write(content, name))
    assert "encoding" not in str(refusal.value) and "tag_column" not in str(refusal.value)


def test_marks_shape_no_token_of_a_file_that_is_to_be_tagged(tmp_path):
    with zipfile.ZipFile(tmp_path / "a.zip", "w") as archive:
        archive.writestr("a.ann", "T1\tLOC 5 11\tKigali\n")
        archive.writestr("a.txt", "Ari iKigali")
    (sentence,) = stream_tokens(tmp_path / "a.zip")
    assert (sentence.tokens, sentence.spans) == (("Ari", "iKigali"), ())


def test_score_compares_two_markings_that_divide_a_text_differently(cli, write):
    text = "Ari iKigali na Yahoo! News"
    gold = write(json_lines({"text": text, "label": [[5, 11, "LOC"], [15, 26, "ORG"]]}), "g")
    found = write(json_lines({"text": text, "label": [[4, 11, "LOC"], [15, 26, "ORG"]]}), "p")
    assert json.loads(cli("score", gold, found, "--json").out)["f1"] == 0.5


def test_sentences_from_marks_keep_their_text():
    first, second = sentences_from_marks("🪁 Ada sang. In Kano", [(15, 19, "LOC")], "a")
    assert (second.tokens, second.spans) == (("In", "Kano"), (Span(1, 2, "LOC"),))
    assert list(second.raw.starts) == [12, 15] and second.raw.text is first.raw.text
    with pytest.raises(UserError, match="do not fit"):
        sentences_from_marks("Kano", [(0, 5, "LOC")])
