"""Going through files and folders, and going on past what cannot be read."""

import logging
import os
from collections.abc import Callable, Iterable, Iterator
from typing import NamedTuple, TypeVar

from crossling_ner.corpus.documents.contents import (
    AnySource,
    BadRow,
    Content,
    Prose,
    Row,
    TextSource,
    as_text_source,
)
from crossling_ner.corpus.documents.details import NO_DETAILS, Details
from crossling_ner.corpus.documents.folders import files_under, is_users_own
from crossling_ner.corpus.documents.kinds import refuse_by_name
from crossling_ner.corpus.documents.readers import read_contents
from crossling_ner.corpus.documents.whole_files import check_size
from crossling_ner.corpus.options import ReaderOptions
from crossling_ner.corpus.sentence import Sentence
from crossling_ner.errors import UserError
from crossling_ner.files import STANDARD_INPUT

logger = logging.getLogger(__name__)

Item = TypeVar("Item")


class _NamedText(NamedTuple):
    name: str
    """The file's path; for one of a file's rows, `PATH:LINE`."""
    text: str


class Document(_NamedText):
    """A pair of a name and a text, which also has a `line` and `details`."""

    line: int | None = None
    """Set if the document is one of a file's rows."""
    details: Details = NO_DETAILS

    @classmethod
    def of(cls, file: str, line: int | None, text: str, details: Details) -> "Document":
        document = cls(file if line is None else f"{file}:{line}", text)
        document.line, document.details = line, details
        return document


class OpenFile(NamedTuple):
    path: str
    """As outputs name it: bytes of the name that are not UTF-8 are spelled out."""
    kind: str
    contents: Iterable[Content]


class FoundFile(NamedTuple):
    """One file of a walk. It can be pickled, and opened in another process."""

    source: TextSource
    in_folder: bool

    def open(self) -> OpenFile:
        name = os.fsencode(self.source.path).decode("utf-8", "backslashreplace")
        return OpenFile(name, *read_contents(self.source, in_folder=self.in_folder))


class FileWalk:
    """
    One pass over `sources`, files and folders, which counts the files that it cannot read.

    Each of those is given to `on_unreadable`, or else logged as a warning, and the others go on.
    But the fault of a file that is all the input is raised. `is_excluded` says, of a file in a
    folder, whether to pass it over, as a command must do with its own output.
    """

    def __init__(
        self,
        sources: Iterable[AnySource],
        on_unreadable: Callable[[UserError], None] | None = None,
        is_excluded: Callable[[str], bool] = lambda path: False,
    ) -> None:
        self.sources = [as_text_source(source) for source in sources]
        self.files_read = 0
        self.files_unreadable = 0
        self.named_files_unreadable = 0
        self._on_unreadable = on_unreadable
        self._is_excluded = is_excluded

    @property
    def is_one_file(self) -> bool:
        return len(self.sources) == 1 and not _is_folder(self.sources[0])

    def read(self, convert: Callable[[OpenFile], Iterable[Item]]) -> Iterator[Item]:
        """What `convert` makes of each file. A `UserError` in it ends that file only."""
        for file in self.files():
            try:
                yield from convert(file.open())
            except UserError as error:
                self.count(file, error)
            else:
                self.count(file)
        self.sum_up()

    def files(self) -> Iterator[FoundFile]:
        """The files to read, in order. Whoever reads them calls `count`, and then `sum_up`."""
        for source in self.sources:
            if not _is_folder(source):
                yield FoundFile(source, in_folder=False)
                continue
            for path in files_under(source.path, self._report):
                if not self._is_excluded(path):
                    yield FoundFile(source._replace(path=path), in_folder=True)

    def count(self, file: FoundFile, error: UserError | None = None) -> None:
        """Count `file` as read, or report the `error` that ended it."""
        if error is None:
            self.files_read += 1
            return
        if self.is_one_file and not self._on_unreadable:
            raise error
        self.named_files_unreadable += not file.in_folder
        self._report(error if error.path else UserError(str(error), file.source.path))

    def _report(self, error: UserError) -> None:
        self.files_unreadable += 1
        (self._on_unreadable or logger.warning)(error)

    def sum_up(self) -> None:
        """Say how many files could not be read, and raise that if none could."""
        if self._on_unreadable:
            return
        total = self.files_read + self.files_unreadable
        if self.sources and not total:
            raise UserError("no files in the folder; check the path", self.sources[0].path)
        if self.files_unreadable:
            summary = f"{self.files_unreadable:,} of {total:,} files could not be read"
            if not self.files_read:
                raise UserError(summary)
            logger.warning(summary)


def why_not_read(path: str, name: str | None = None) -> str | None:
    """
    Why `tag` would leave out the file at `path` if it lay in a folder, or else `None`.

    Args:
        path: The file.
        name: Its name within that folder, with `/` after subfolders, if `path` is only a copy.

    Returns:
        The reason, or "" for what is passed over in silence, such as a hidden file.
    """
    if not is_users_own(name or os.path.basename(path)):
        return ""
    try:
        refuse_by_name(name or path, in_folder=True)
    except UserError as error:
        return str(error).removeprefix(f"{error.path}: ")
    return None


def _is_folder(source: TextSource) -> bool:
    return source.path != STANDARD_INPUT and os.path.isdir(source.path)


def read_documents(
    paths: Iterable[AnySource] | str | os.PathLike[str],
    *,
    encoding: str | None = None,
    text_column: str | None = None,
    on_unreadable: Callable[[UserError], None] | None = None,
) -> Iterator[Document]:
    """
    Yield the text of each document, lazily: text files, .docx, PDF, HTML, and each row of a table
    or of JSON. A file of tokens gives its sentences with empty lines between them, and no tags.

    Args:
        paths: Files, folders (read with their subfolders) and `TextSource`s.
        encoding: Of text files; UTF-8 by default.
        text_column: Where rows have their text, if that is not evident.
        on_unreadable: Is given the fault of each file or row that cannot be read. Without it,
            faults are logged and counted, and raised only if nothing at all can be read.
    """
    sources = map(as_text_source, [paths] if isinstance(paths, str | os.PathLike) else paths)
    defaults = ReaderOptions(encoding=encoding)
    completed = (
        s._replace(options=s.options.over(defaults), text_column=s.text_column or text_column)
        for s in sources
    )
    report = on_unreadable or logger.warning
    return FileWalk(completed, on_unreadable).read(lambda file: _documents(file, report))


def _documents(file: OpenFile, on_bad_row: Callable[[UserError], None]) -> Iterator[Document]:
    parts, size, details = [], 0, NO_DETAILS
    for content in file.contents:
        pieces: Iterable[str] = ()
        if isinstance(content, Prose):
            pieces, details = content
        elif isinstance(content, Sentence):
            pieces = [" ".join(content.tokens) + "\n\n"]
        elif isinstance(content, BadRow):
            on_bad_row(content.error)
        elif isinstance(content, Row):
            text = _text_of(content)
            if text is None:
                on_bad_row(UserError('no "text" in this row', file.path, content.line))
            elif text.strip():
                yield Document.of(content.file_name(file.path), content.line, text, content.details)
        for piece in pieces:
            size += len(piece)
            check_size(size, file.path)
            parts.append(piece)
    if (text := "".join(parts)).strip():
        yield Document.of(file.path, None, text, details)


def _text_of(row: Row) -> str | None:
    for key in ("sentence", "text", "tokens", "words"):
        value = row.request.get(key)
        if isinstance(value, str):
            return value
        if isinstance(value, list) and all(isinstance(token, str) for token in value):
            return " ".join(value)
    return None
