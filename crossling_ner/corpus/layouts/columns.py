"""One token a row: CoNLL files and spreadsheets."""

import logging
import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from itertools import pairwise

from crossling_ner.corpus.labels import NO_TAG_CURE, is_bare_type, is_plain_tag, type_of
from crossling_ner.corpus.layouts.delimiters import recognise_delimiter
from crossling_ner.corpus.layouts.record import DOCUMENT_START, Record, split_on_spaces
from crossling_ner.corpus.layouts.roles import assign_roles, heading_role
from crossling_ner.corpus.options import ReaderOptions
from crossling_ner.errors import UserError, locate, shorten
from crossling_ner.files import Line, content_suffix
from crossling_ner.limits import MAX_COLUMNS

logger = logging.getLogger(__name__)

_SAMPLE_ROWS = 3000
_MAX_TITLE_ROWS = 10
_METADATA = re.compile(r"# ?[\w.-]+( id)? = |# newdoc\b|# newpar\b")
_HASHTAG = re.compile(r"#[^\s#=:]*$")

Row = tuple[int, list[str]]


class ColumnLayout:
    def __init__(
        self, path: str, lines: Sequence[Line], options: ReaderOptions, *, tagged: bool
    ) -> None:
        self._path = path
        self._tagged = tagged
        self._mapped = options.type_map or {}
        content = [
            line
            for line in lines
            if line.text.strip(" \t")
            and not (_METADATA.match(line.text) or DOCUMENT_START.match(line.text))
        ]
        # Rows that start with # may be comments, so they have no say while there are others.
        content = [line for line in content if line.text[0] != "#"] or content
        sample = [text for _, text in content[:_SAMPLE_ROWS]]
        self._delimiter = recognise_delimiter(sample, self._is_tag, content_suffix(path))
        self.description = f"columns split by {self._delimiter}"

        rows = [(n, cells) for n, text in content if (cells := self._delimiter.split(text))]
        if not rows:
            raise UserError("no sentences in the file; check that it is the right one", path)
        self._header, self._titles = self._read_preamble(rows)
        rows = [
            row for row in rows if row[0] not in self._titles and row[1] != self._header
        ] or rows
        self._width = self._usual_width(rows)
        if self._width > MAX_COLUMNS:
            raise UserError(f"over the limit of {MAX_COLUMNS:,} columns", path, rows[0][0])
        table = [self._fit(cells) for _, cells in rows]
        table = [cells for cells in table if len(cells) == self._width]
        columns = list(zip(*table, strict=True))
        try:
            self._roles = assign_roles(columns, self._header, options, self._is_tag, tagged=tagged)
        except UserError as error:
            raise UserError(str(error), path, rows[0][0]) from None
        self._labels = set() if self._roles.tag is None else set(columns[self._roles.tag])
        self._sentence_gap = self._find_sentence_gap(lines, rows)

    def records(self, lines: Iterable[Line]) -> Iterator[Record]:
        roles = self._roles
        record = Record()
        document: int | str | None = None
        documents_started = gap = 0
        last_values: dict[int, str] = {}
        for number, text in lines:
            cells = self._fit(self._delimiter.split(text))
            if not cells:
                gap += 1
                continue
            if number in self._titles or cells == self._header:
                continue
            if DOCUMENT_START.match(text) or text.startswith("# newdoc"):
                if record.tokens:
                    yield record
                    documents_started = documents_started or 1
                record, document = Record(), documents_started
                documents_started += 1
                continue
            after_break = gap >= self._sentence_gap
            if text[0] == "#" and self._is_comment(text, cells, after_break or not record.tokens):
                continue
            self._check_width(cells, number)
            renumbered = self._is_renumbered(cells, last_values)
            if record.tokens and (renumbered or (after_break and not roles.ids_alone_divide)):
                yield record
                record, documents_started = Record(), documents_started or 1
            gap = 0
            if roles.document is not None:
                document = cells[roles.document] or document
            record.document = document
            record.tokens.append(cells[roles.token])
            record.lines.append(number)
            if roles.tag is not None and self._tagged:
                record.labels.append(cells[roles.tag])
            if roles.pos is not None:
                record.pos.append(cells[roles.pos])
        if record.tokens:
            yield record

    def _is_tag(self, cell: str) -> bool:
        return is_plain_tag(cell) or cell in self._mapped

    def _has_tag(self, cells: Sequence[str]) -> bool:
        return any(map(self._is_tag, cells))

    def _usual_width(self, rows: Sequence[Row]) -> int:
        """The commonest width; but a column that is often empty, such as notes, still counts."""
        sample = [cells for _, cells in rows[:_SAMPLE_ROWS]]
        tagged = [cells for cells in sample if len(cells) > 1 and self._has_tag(cells)]
        enough = 1 if self._tagged else 0.2 * len(sample)
        usual = tagged if len(tagged) >= enough else sample
        width = Counter(map(len, usual)).most_common(1)[0][0]
        return width if self._delimiter.character == " " else max(width, len(self._header))

    def _fit(self, cells: list[str]) -> list[str]:
        """Mend a row whose width is wrong only through empty cells or spaces typed for a tab."""
        if len(cells) == self._width or not cells or self._delimiter.character == " ":
            return cells
        if len(cells) > self._width:
            filled = [cell for cell in cells if cell]
            if len(filled) == self._width:
                return filled
            if self._delimiter.quoted and cells[:2] == ["", ""] and len(filled) == self._width - 1:
                return [self._delimiter.character, *filled]  # `,,O`: a comma left unquoted
            return cells
        retyped = split_on_spaces(" ".join(cells))
        retyped_fits = len(retyped) == self._width and self._is_tag(retyped[-1])
        if self._delimiter.character == "\t" and retyped_fits:
            return retyped
        may_end_empty = "" in self._mapped or (self._header and len(cells) > 1)
        if may_end_empty and not self._breaks_off(cells):
            return cells + [""] * (self._width - len(cells))
        return cells

    def _breaks_off(self, cells: list[str]) -> bool:
        """Whether a row ends inside a quoted cell."""
        return self._delimiter.quoted and len(cells[-1]) > 1 and cells[-1].count('"') == 1

    def _read_preamble(self, rows: Sequence[Row]) -> tuple[list[str], set[int]]:
        """The header's cells, and the lines of any titles before the data."""
        untagged: list[Row] = []
        for row in rows[: _MAX_TITLE_ROWS + 1]:
            if len(row[1]) > 1 and self._has_tag(row[1]) and not self._is_named_header(row[1]):
                break
            untagged.append(row)
        header: list[str] = []
        if named := [row for row in untagged if self._is_named_header(row[1])]:
            header = named[0][1]
            titles = [row for row in untagged if row[0] < named[0][0]]
        elif len(untagged) < min(len(rows), _MAX_TITLE_ROWS + 1):
            titles = self._titles_among(untagged, rows[len(untagged) :])
        else:
            titles = []
        for number, cells in titles:
            text = shorten(" ".join(cells))
            logger.warning(locate(f"skipped {text} as a title or header", self._path, number))
        return header, {number for number, _ in titles}

    def _is_named_header(self, cells: Sequence[str]) -> bool:
        roles = {heading_role(cell) for cell in cells[:MAX_COLUMNS]} - {None}
        if self._delimiter.character == " " and len(cells) > 2 * len(roles) + 1:
            return False  # a title that happens to mention words and tags
        return len(roles) > 1 and not any(map(is_plain_tag, cells))

    def _titles_among(self, untagged: list[Row], data: Sequence[Row]) -> list[Row]:
        """The leading rows that cannot be data: the others are read, or refused, as tokens."""
        width = len(data[0][1])
        labels = {cells[-1] for _, cells in data if len(cells) == width}
        types = {type_of(label) for label in labels} - {""}
        bare = not any(is_plain_tag(label) and type_of(label) for label in labels)

        def could_be_data(row: Row, next_line: int) -> bool:
            number, cells = row
            if len(cells) != width:
                return len(cells) < width and " " not in cells[0] and next_line == number + 1
            label = cells[-1]
            if heading_role(label) or (heading_role(cells[0]) and label not in types):
                return False
            if label in types or not is_bare_type(label):
                return True
            return label.isupper() or (bare and not (types and all(map(str.isupper, types))))

        titles = list(untagged)
        next_line = data[0][0]
        while titles and could_be_data(titles[-1], next_line):
            next_line = titles.pop()[0]
        return titles

    def _find_sentence_gap(self, lines: Sequence[Line], rows: Sequence[Row]) -> int:
        """How many empty lines end a sentence: more than one in a double-spaced file."""
        gaps = Counter(after[0] - before[0] - 1 for before, after in pairwise(rows[:_SAMPLE_ROWS]))
        narrowest = min(gaps, default=0)
        if narrowest == 0 or len(gaps) == 1 or gaps[narrowest] < 0.6 * gaps.total():
            return 1
        if any(text[:1] == "#" or DOCUMENT_START.match(text) for _, text in lines[:_SAMPLE_ROWS]):
            return 1
        logger.warning(locate("read as double-spaced: only wider gaps end a sentence", self._path))
        return narrowest + 1

    def _is_comment(self, text: str, cells: list[str], between_sentences: bool) -> bool:
        if _METADATA.match(text) or self._roles.counters[:1] == (0,):
            return True
        if len(cells) == self._width:
            if self._roles.tag is None:
                return " " in cells[0]
            label = cells[self._roles.tag]
            if self._is_tag(label) or label in self._labels or label.isupper():
                return False
        # What is left of a hashtag's row is a damaged token, to be refused with its line.
        if _HASHTAG.match(cells[0]) and (cells[0] != "#" or not between_sentences):
            return len(cells) > self._width and not self._is_tag(cells[-1])
        return True

    def _check_width(self, cells: list[str], number: int) -> None:
        if len(cells) == self._width:
            return
        if len(cells) < self._width:
            broken = self._breaks_off(cells)
            cure = (
                "take the line break out of the cell"
                if broken
                else f"add what is missing; {NO_TAG_CURE}"
            )
        elif self._delimiter.character == " ":
            cure = "if the token holds a space, separate the columns with tabs"
        else:
            cure = "remove the extra cell, or name its column in a header row"
        raise UserError(
            f"{shorten(self._delimiter.character.join(cells))} has {len(cells)} of the file's "
            f"{self._width} {self.description}; {cure}",
            self._path,
            number,
        )

    def _is_renumbered(self, cells: list[str], last_values: dict[int, str]) -> bool:
        """Whether a row's ids or counters start a sentence. Updates `last_values`."""
        starts = False
        for column in self._roles.sentence_ids:
            if cells[column]:
                starts |= cells[column] != last_values.get(column)
                last_values[column] = cells[column]
        for column in self._roles.counters:
            value, last = cells[column], last_values.get(column, "")
            starts |= value in ("0", "1") and last.isdigit() and last != "0"
            last_values[column] = value
        return starts
