"""A file that the page has sent, where a reader can open it."""

import re
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from crossling_ner.errors import UserError
from crossling_ner.workbench.uploads import MAX_FILE_NAME_CHARACTERS

_ENDING = re.compile(r"(?:\.[A-Za-z0-9]{1,10}){0,2}$")


@contextmanager
def received(name: str, content: bytes) -> Iterator[Path]:
    """Only the ending of the sender's `name` reaches the disk, but messages have all of it."""
    if not name.strip("./ ") or len(name) > MAX_FILE_NAME_CHARACTERS:
        limit = f"{MAX_FILE_NAME_CHARACTERS:,}"
        raise UserError(f'give the file\'s "name", of up to {limit} characters')
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder:
        path = Path(folder, "file" + _ENDING.findall(name)[0])
        path.write_bytes(content)
        try:
            yield path
        except UserError as error:
            if getattr(error, "cause", None) == "encoding":
                advice = "save it as an Excel workbook (.xlsx), or as CSV UTF-8"
                raise UserError(f"not UTF-8 text; {advice}", name) from None
            raise UserError(str(error).replace(str(path), name)) from None
