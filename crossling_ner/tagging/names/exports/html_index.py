"""An index of names as one web page, which needs no server and no other file."""

from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from crossling_ner.corpus.documents.details import LANDMARK_COLUMNS
from crossling_ner.safe_writing import written_whole
from crossling_ner.tagging.names.exports.contents import (
    GENERATOR,
    credit_for,
    filled_columns,
    published,
    without_folder,
)
from crossling_ner.tagging.names.exports.dates import timeline_of
from crossling_ner.tagging.names.mentions import Mention
from crossling_ner.tagging.names.rows import Name
from crossling_ner.tagging.names.table import NameTable

_PARTS = Path(__file__).with_name("index")


def write_index(table: NameTable, out: Path, unfinished: str = "") -> None:
    """Each entity with its mentions in context, and their counts over time if there are dates."""
    import jinja2

    names = published(table)
    documents = {(m.file, m.row): m.columns for _, m in table.all_mentions()}
    timeline = timeline_of(documents.values())
    shortened = without_folder(file for file, _ in documents)

    def date_of(mention: Mention) -> str:
        return str(mention.columns.get(timeline.column, "")) if timeline else ""

    def source_of(mention: Mention) -> str:
        file = shortened(mention.file) + ("" if mention.row is None else f":{mention.row}")
        page, *others = (mention.columns.get(key) for key in LANDMARK_COLUMNS)
        parts = [file, page and f"p. {page}", *others, date_of(mention)]
        return " · ".join(str(part) for part in parts if part)

    def entries() -> Iterator[tuple[Name, list[Mention], Counter[int]]]:
        positions = timeline.position if timeline else {}
        for name in names:
            mentions = list(table.mentions(name))
            dates = filter(positions.__contains__, map(date_of, mentions))
            yield name, mentions, Counter(positions[date] for date in dates)

    contents: dict[str, Any] = {
        "generator": GENERATOR,
        "title": "Index of names" if out.stem.lower() in ("names", "index") else out.stem,
        "unfinished": unfinished,
        "credit": credit_for(names),
        "names": names,
        "types": [kind for kind, _ in Counter(name.type for name in names).most_common()],
        "entries": entries(),
        "periods": timeline.periods if timeline else [],
        "filled_columns": filled_columns,
        "source_of": source_of,
    }
    templates = jinja2.Environment(
        loader=jinja2.FileSystemLoader(_PARTS),
        autoescape=True,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    with written_whole(out) as file:
        file.writelines(templates.get_template("index.html").generate(contents))
