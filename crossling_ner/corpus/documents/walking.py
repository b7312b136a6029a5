"""Going through files and folders, and going on past what cannot be read."""

import logging
import os
from collections.abc import Callable, Iterable, Iterator
from typing import NamedTuple, TypeVar

from crossling_ner.corpus.documents.contents import (
    AnySource,
    Content,
    TextSource,
    as_text_source,
)
from crossling_ner.corpus.documents.copies import originals
from crossling_ner.corpus.documents.folders import files_under, is_users_own
from crossling_ner.corpus.documents.kinds import refusal_by_name
from crossling_ner.corpus.documents.own_outputs import looks_like_own_output
from crossling_ner.corpus.documents.readers import read_contents
from crossling_ner.corpus.own_outputs import is_recorded_output
from crossling_ner.errors import UserError, locate
from crossling_ner.files import STANDARD_INPUT

logger = logging.getLogger(__name__)

Item = TypeVar("Item")

_OWN_OUTPUT = "left out, because it holds this program's own results"


class OpenFile(NamedTuple):
    path: str
    """As outputs name it: bytes of the name that are not UTF-8 are spelled out."""
    kind: str
    contents: Iterable[Content]


class FoundFile(NamedTuple):
    """One file of a walk."""

    source: TextSource
    in_folder: bool

    @property
    def name(self) -> str:
        return os.fsencode(self.source.path).decode("utf-8", "backslashreplace")

    def open(self) -> OpenFile:
        return OpenFile(self.name, *read_contents(self.source, in_folder=self.in_folder))


class FileWalk:
    """
    One pass over `sources`, files and folders, which counts the files that it cannot read.

    Each of those is given to `on_unreadable`, or else logged as a warning, and the others go on.
    But the fault of a file that is all the input is raised. `is_excluded` says, of a file in a
    folder, whether to pass it over, as a command must do with its own output.

    Earlier results in a folder are left out, and of several copies of a file only one is read.
    A file that is named, and also lies in one of the folders, is read as it was named.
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
        for file in self._files():
            try:
                yield from convert(file.open())
            except UserError as error:
                self._count(file, error)
            else:
                self._count(file)
        self._sum_up()

    def _files(self) -> Iterator[FoundFile]:
        found = list(self._all_files())
        for file, original in zip(found, originals([each.source for each in found]), strict=True):
            if original:
                logger.warning(locate(f"left out, because it is a copy of {original}", file.name))
            else:
                yield file

    def _all_files(self) -> Iterator[FoundFile]:
        named = {os.path.realpath(source.path) for source in self.sources}
        for source in self.sources:
            if not _is_folder(source):
                yield FoundFile(source, in_folder=False)
                continue
            for path in files_under(source.path, self._report):
                if self._is_excluded(path) or (len(named) > 1 and os.path.realpath(path) in named):
                    continue
                file = FoundFile(source._replace(path=path), in_folder=True)
                if is_recorded_output(path) or looks_like_own_output(path):
                    logger.info(locate(_OWN_OUTPUT, file.name))
                else:
                    yield file

    def _count(self, file: FoundFile, error: UserError | None = None) -> None:
        """Count `file` as read, or report the `error` that ended it."""
        if error is None:
            self.files_read += 1
            return
        if self.is_one_file and not self._on_unreadable:
            raise error
        self.named_files_unreadable += not file.in_folder
        self._report(_with_own_advice(error) if error.path else UserError(str(error), file.name))

    def _report(self, error: UserError) -> None:
        self.files_unreadable += 1
        (self._on_unreadable or logger.warning)(error)

    def _sum_up(self) -> None:
        """Say how many files could not be read, and raise that if none could."""
        if self._on_unreadable:
            return
        total = self.files_read + self.files_unreadable
        if self.sources and not total:
            raise UserError("no files in the folder to read; check the path", self.sources[0].path)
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
    if looks_like_own_output(path):
        return _OWN_OUTPUT
    return refusal_by_name(TextSource(name or path), in_folder=True)


def _with_own_advice(error: UserError) -> UserError:
    """An option would apply to all the files, so the advice is a setting for this one alone."""
    message = str(error).removeprefix(locate("", error.path, error.line))
    if error.cause == "encoding":
        setting = f'"{error.path}:encoding=cp1252"'
        message = (
            f"{message.partition('; ')[0]}; save it as UTF-8, or give it once more with its "
            f"encoding, as in {setting}"
        )
    elif error.cause in ("text_column", "tier"):
        message += f'; for this file alone, give it once more as "{error.path}:{error.cause}=NAME"'
    else:
        return error
    return UserError(message, error.path, error.line, cause=error.cause, choices=error.choices)


def _is_folder(source: TextSource) -> bool:
    return source.path != STANDARD_INPUT and os.path.isdir(source.path)
