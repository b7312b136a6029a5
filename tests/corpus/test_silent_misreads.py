"""Files that could be accepted and read wrongly."""

import json

import pytest
import regex
from hypothesis import given
from hypothesis import strategies as st

from crossling_ner import UserError
from crossling_ner.corpus import read_corpus
from crossling_ner.corpus.workbooks import write_xlsx
from tests.corpus.reading_tools import json_lines, names, tokens

SENTENCES = ["Rais Samia amefika", "Mvua imenyesha Dodoma"]
TAGS = [["O", "B-PER", "O"], ["O", "O", "B-LOC"]]
NAMES = [("Samia", "PER"), ("Dodoma", "LOC")]


def table(row, gap=""):
    """`row` may use the sentence, its number, and the token's position, word and tag."""
    return gap.join(
        "".join(
            row.format(text=text, number=number, position=position, word=word, tag=tag) + "\n"
            for position, (word, tag) in enumerate(zip(text.split(), tags, strict=True))
        )
        for number, (text, tags) in enumerate(zip(SENTENCES, TAGS, strict=True))
    )


@pytest.mark.parametrize(
    "content",
    [
        "text,word,tag\n" + table("{text},{word},{tag}"),
        "word,text,tag\n" + table("{word},{text},{tag}"),
        "text,neno,tag\n" + table("{text},{word},{tag}"),
        "text,tag\n" + table("{word},{tag}", "\n"),
        table("{text}\t{word}\t{tag}"),
        table("news.txt\t{word}\t{tag}", "\n"),
        table("swahili {word} {tag}", "\n"),
        table("s{number}_t{position}\t{word}\t{tag}", "\n"),
        table("habari\t{position}\t{word}\t{tag}"),
        table("{word}/{tag}", "\n"),
    ],
)
def test_the_words_are_found_among_other_columns(write, content):
    path = write(content)
    assert (tokens(path), names(path)) == (SENTENCES, NAMES)


def test_a_column_of_file_names_gives_the_documents(write):
    sentences = read_corpus(write(table("day{number}.txt\t{word}\t{tag}"))).sentences
    assert [sentence.document for sentence in sentences] == ["day0.txt", "day1.txt"]


def conllu(*words):
    rows = (f"{id_}\t{form}\t_\tX\t_\t_\t0\tdep\t_\t{misc}\n" for id_, form, misc in words)
    return "# newdoc id = habari\n# sent_id = 1\n" + "".join(rows)


@pytest.mark.parametrize(
    ("first", "second", "outside"),
    [
        ("NER=B-PER", "NER=I-PER", "NER=O"),
        ("Chunk=B-NP|ner=B-PER", "SpaceAfter=No|ner=E-PER", "Chunk=B-VP"),
        ("Mine=B-PER", "Mine=I-PER", "_"),
        ("B-PER", "I-PER", "O"),
        ("NE=PER_1", "NE=PER_1", "_"),
    ],
)
def test_tags_in_conllus_last_column(write, first, second, outside):
    path = write(conllu((1, "Samia", first), (2, "Suluhu", second), (3, "amefika", outside)))
    assert names(path) == [("Samia Suluhu", "PER")]
    assert read_corpus(path).sentences[0].document == "habari"


def test_a_tag_on_a_range_of_words_covers_them_all(write):
    words = [("1-2", "Dun", "ner=S-LOC"), (1, "De", "_"), (2, "un", "_"), ("2.1", "e", "_")]
    assert names(write(conllu(*words))) == [("De un", "LOC")]


@pytest.mark.parametrize("content", ["Rais O\nSamia O\n", conllu((1, "Rais", "_"), (2, "S", "_"))])
def test_check_says_when_there_are_no_entities(cli, write, content):
    out = cli("check", write(content)).out
    assert "no entities" in out and "Nothing looks wrong" not in out


def test_check_notices_text_that_was_decoded_wrongly(cli, write):
    run = cli("check", write("BelgiÃ« B-LOC\n"))
    assert "UTF-8 read as Latin-1" in run.out


def test_parts_of_speech_are_not_taken_for_entities(write):
    with pytest.raises(UserError, match="no column holds tags"):
        read_corpus(write("The/DT dog/NN ran/VBD\nIt/PRP slept/VBD well/RB\n"))


def test_hipes_main_column_is_read_without_options(write):
    content = (
        "TOKEN\tNE-COARSE-LIT\tNE-FINE-COMP\tMISC\n# hipe2022:document_id = one\n"
        "Herr\tB-pers\tB-comp.title\tEndOfSentence\nkam\tO\tO\t_\n"
    )
    path = write(content)
    assert (tokens(path), names(path)) == (["Herr", "kam"], [("Herr", "pers")])
    assert read_corpus(path).sentences[1].document == "one"


def json_min(annotator, *marks):
    label = [{"start": a, "end": b, "labels": [name]} for a, b, name in marks]
    row = {"id": 7, "text": SENTENCES[0], "annotator": annotator, "annotation_id": annotator}
    return {**row, "label": label} if marks else row


def test_json_mins_annotators_give_one_sentence(write):
    agreeing = write(json.dumps([json_min(1, (5, 10, "PER")), json_min(2, (5, 11, "PER"))]))
    assert names(agreeing) == NAMES[:1]
    differing = write(json.dumps([json_min(1, (5, 10, "PER")), json_min(2)]))
    with pytest.raises(UserError, match=r"task 2: .* disagree on 'Samia'.* \(--annotator 1\)"):
        read_corpus(differing)
    assert (names(differing, annotator="1"), names(differing, annotator="2")) == (NAMES[:1], [])


def test_doccano_may_count_graphemes(write):
    row = {"id": 1, "text": "Ọ̀gbẹ́ni Adé lọ sí Èkó", "label": [[7, 10, "PER"], [17, 20, "LOC"]]}
    assert names(write(json.dumps(row))) == [("Adé", "PER"), ("Èkó", "LOC")]


def test_a_count_in_doubt_is_said_and_can_be_given(write, caplog):
    path = write(json.dumps({"text": "😀😀 a b c", "label": [[5, 6, "X"]]}))
    assert names(path) == [("a", "X")]
    assert "another count fits as well" in caplog.text
    assert names(path, offsets="code-points") == [("b", "X")]


COUNTS = {
    "code-points": len,
    "utf-16": lambda text: len(text.encode("utf-16-le")) // 2,
    "graphemes": lambda text: len(regex.findall(r"\X", text)),
    "bytes": lambda text: len(text.encode()),
}


@pytest.mark.parametrize("unit", COUNTS)
@given(st.lists(st.sampled_from(["Ọ̀gbẹ́ni", "𞤀𞤣𞤤𞤢𞤥", "👩🏽‍🌾", "नेपाली", "sí"]), max_size=5))
def test_one_tool_counts_one_way_throughout_a_file(tmp_path_factory, unit, words):
    """The first text tells the counts apart, which settles the second, whatever it is."""
    rows = []
    for before in ("Ọ̀gbẹ́ni 😀😀😀 ", " ".join([*words, ""])):
        start = COUNTS[unit](before)
        rows.append({"text": before + "Kaduna rejoiced", "label": [[start, start + 6, "LOC"]]})
    path = tmp_path_factory.getbasetemp() / "counted.jsonl"
    path.write_text(json_lines(*rows))
    assert names(path) == [("Kaduna", "LOC")] * 2


def test_numpys_lists_in_cells_are_not_joined_into_one_word(write):
    content = "tokens,ner_tags\n\"['Rais' 'Samia'\n 'amefika']\",[0 1 0]\n"
    assert names(write(content, "a.csv"), type_map={"1": "B-PER"}) == NAMES[:1]


def test_a_sentence_and_its_tags_in_two_cells(write):
    rows = (f"{text},{' '.join(tags)}\n" for text, tags in zip(SENTENCES, TAGS, strict=True))
    path = write("text,labels\n" + "".join(rows), "a.csv")
    assert (tokens(path), names(path)) == (SENTENCES, NAMES)


def test_offsets_that_passed_through_a_table(write):
    assert (
        names(write(json.dumps({"text": SENTENCES[0], "label": [[5.0, "10", "PER"]]}))) == NAMES[:1]
    )


@pytest.mark.parametrize(
    ("content", "fault"),
    [
        (
            '// mine\n[{"tokenized_text": ["Rais"], "ner": [[0, 0, "X"], [0, 0, "X"]]}]',
            ":1: not JSON",
        ),
        ("tokens,tags\n\"[’Rais’, ’Samia’]\",\"['O', 'B-PER']\"\n", ":2: the list in `tokens`"),
        ('{"text": "Rais", "_input_hash": 1, "answer": "Accept."}', ":1: `answer` is"),
    ],
)
def test_a_file_that_was_edited_out_of_its_format_is_refused(write, content, fault):
    with pytest.raises(UserError, match=fault):
        read_corpus(write(content))


@pytest.mark.parametrize(
    "rows",
    [
        "in Kano,O B-LOC\n",
        "in Kano\tO B-LOC\n",
        "in Kano,O B-LOC\nKano,B-LOC\nit rained in Kano,O O O B-LOC\n",
        "\"['in', 'Kano']\",\"['O', 'B-LOC']\"\n",
    ],
)
def test_rows_of_whole_sentences_are_asked_for_their_headings(write, rows):
    with pytest.raises(UserError, match=r":1: .*lack headings; add a first row with `tokens`"):
        read_corpus(write(rows, "a.csv"))
    header = "tokens\ttags\n" if "\t" in rows else "tokens,tags\n"
    assert set(names(write(header + rows, "b.csv"))) == {("Kano", "LOC")}


def test_so_are_those_of_a_sheet_under_unknown_headings(tmp_path):
    write_xlsx(tmp_path / "a.xlsx", {"a": [["sentensi", "lebo"], ["in Kano", "O B-LOC"]]})
    with pytest.raises(UserError, match="lack headings"):
        read_corpus(tmp_path / "a.xlsx")


@pytest.mark.parametrize(
    ("content", "expected"),
    [
        ("Kano|NNP|B-LOC\n", ["Kano"]),
        ("in|prep|O Kano|name|B-LOC\n", ["in Kano"]),
        ("in/IN/O Kano/NNP/B-LOC\n", ["in Kano"]),
        ("in/IN/O\nKano/NNP/B-LOC\n\nTanga/NNP/B-LOC\n", ["in Kano", "Tanga"]),
        ("AC/DC/B-ORG 24/7/O\n", ["AC/DC 24/7"]),
        ("AC/DC/B-ORG\nwon/O\n\n24/7/O\n", ["AC/DC won", "24/7"]),
    ],
)
def test_a_part_of_speech_never_stays_in_its_word(write, content, expected):
    assert tokens(write(content)) == expected
