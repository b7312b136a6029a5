"""A file that the page has sent, where a reader can open it."""

import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from crossling_ner.errors import UserError
from crossling_ner.workbench.uploads import (
    MAX_FILE_NAME_CHARACTERS,
    as_notes,
    collected_warnings,
    name_on_disk,
)


@contextmanager
def received(name: str, content: bytes) -> Iterator[tuple[Path, list[str]]]:
    """
    The file, while it is needed, and a list that afterwards holds its readers' warnings. Messages
    about it have the sender's `name`.
    """
    if not name.strip("./ ") or len(name) > MAX_FILE_NAME_CHARACTERS:
        limit = f"{MAX_FILE_NAME_CHARACTERS:,}"
        raise UserError(f'give the file\'s "name", of up to {limit} characters')
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder:
        path = Path(folder, name_on_disk(name))
        path.write_bytes(content)
        notes: list[str] = []
        try:
            with collected_warnings() as warnings:
                yield path, notes
            notes += as_notes(warnings, str(path), name)
        except UserError as error:
            if getattr(error, "cause", None) == "encoding":
                advice = "save it as an Excel workbook (.xlsx), or as CSV UTF-8"
                raise UserError(f"not UTF-8 text; {advice}", name) from None
            raise UserError(str(error).replace(str(path), name)) from None
