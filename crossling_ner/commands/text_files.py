"""Arguments for text that is to be tagged."""

from argparse import ArgumentParser, Namespace
from collections.abc import Sequence
from itertools import islice
from pathlib import Path

from crossling_ner.commands.arguments import source_of
from crossling_ner.corpus.labels import is_plain_tag
from crossling_ner.corpus.source import TextFile
from crossling_ner.files import content_suffix, open_bytes, read_pieces

_KIND_BY_SUFFIX = {
    ".jsonl": "jsonl",
    **dict.fromkeys((".conll", ".conllu", ".iob", ".iob2", ".bio", ".tsv"), "conll"),
}


def add_text_kind(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--from",
        dest="kind",
        choices=("text", "lines", "conll", "jsonl"),
        help="raw text, a sentence a line, your own tokens in any layout that `convert` reads, or "
        "JSON objects; default: by the file's suffix or tags, else text",
    )


def text_files(specs: Sequence[str], arguments: Namespace) -> list[TextFile]:
    files = []
    for spec in specs:
        source = source_of(spec, arguments)
        path, options = source.resolve()
        if not path.exists():
            with open_bytes(path):  # says what is wrong before the slow start, not after it
                pass
        named = "conll" if source.is_known else _KIND_BY_SUFFIX.get(content_suffix(path))
        kind = arguments.kind or named
        kind = kind or ("conll" if _has_tag_column(path, options.encoding) else "text")
        files.append(TextFile(str(path), kind, options))
    return files


def _has_tag_column(path: Path, encoding: str | None) -> bool:
    """Tagged files are often called .txt, and their tags must not be taken for words."""
    if not path.is_file():
        return False  # a pipe can be read only once
    rows = [text.split() for _, text in islice(read_pieces(path, encoding, 1000), 100)]
    tagged = [row for row in rows if 1 < len(row) < 12 and any(map(is_plain_tag, row[1:]))]
    return len(tagged) > 0.7 * sum(map(bool, rows)) and any("O" in row for row in tagged)
