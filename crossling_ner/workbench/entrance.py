"""The token of a served folder, and bringing a browser to it without showing it to other users."""

import html
import os
import re
import secrets
import sys
import threading
import webbrowser
from contextlib import suppress
from pathlib import Path

TOKEN_PATTERN = re.compile(r"[\w-]{8,200}", re.ASCII)

_REDIRECT = """<!doctype html>
<meta charset="utf-8">
<meta http-equiv="refresh" content="0;url={address}">
<title>crossling-ner</title>
<a href="{address}">Open crossling-ner</a>
"""


class Entrance:
    """
    Its files are in `.annotate`, which only the user can read.

    :param folder: a project, or the folder of projects.
    """

    def __init__(self, folder: Path) -> None:
        self.folder = folder.resolve() / ".annotate"
        self.folder.mkdir(mode=0o700, exist_ok=True)
        self._token = self.folder / "token"
        self._address = self.folder / "address"
        # A copy, say from a zip, may have been read by anyone. Windows has no such modes.
        if os.name == "posix" and self.folder.stat().st_mode & 0o077:
            self._token.unlink(missing_ok=True)
            with suppress(PermissionError):  # nor has a FAT drive
                self.folder.chmod(0o700)

    def token(self) -> str:
        """The same one each time, so that an open tab carries on after a restart."""
        kept = self._token.read_text("ascii", "replace").strip() if self._token.exists() else ""
        if not TOKEN_PATTERN.fullmatch(kept):
            self._token.write_text(kept := secrets.token_urlsafe(24), "ascii")
        return kept

    @property
    def address(self) -> str:
        """Where the folder was last served, with the token."""
        return self._address.read_text("utf-8")

    @address.setter
    def address(self, address: str) -> None:
        self._address.write_text(address, "utf-8")

    def open_browser(self) -> threading.Thread:
        """In a thread, since a browser that runs in the terminal blocks."""
        target = self.address
        if _others_see_browser_arguments():
            redirect = self.folder / "open.html"
            redirect.write_text(_REDIRECT.format(address=html.escape(target)), "utf-8")
            target = redirect.as_uri()
        opening = threading.Thread(target=webbrowser.open, args=[target], daemon=True)
        opening.start()
        return opening


def _others_see_browser_arguments() -> bool:
    """Windows hides a user's command lines from others, and macOS gets the address by a pipe."""
    return sys.platform != "win32" and (sys.platform != "darwin" or "BROWSER" in os.environ)
