"""The manual's pages, and the headings, links and examples in them."""

import re
import shlex
from typing import NamedTuple

from tests.paths import ROOT

PAGES = [*sorted(ROOT.glob("*.md")), *sorted(ROOT.glob("docs/*.md"))]
_FOR_USERS = ["install", "tutorial", "page", "documents", "table", "commands", "accuracy"]
USERS_PAGES = [ROOT / "README.md", *(ROOT / f"docs/{name}.md" for name in _FOR_USERS)]

_BLOCK = re.compile(
    r"(?:^<!-- not run: (?P<excuse>[^\n]+) -->\n+)?"
    r"^ *```(?P<language>\w*)\n(?P<code>.*?)^ *```$",
    re.MULTILINE | re.DOTALL,
)


class Example(NamedTuple):
    language: str
    """Empty for a block that shows output."""
    code: str
    excuse: str | None
    """The REASON of a `<!-- not run: REASON -->` above it."""

    def commands(self):
        """The words of each line of a shell example, without `./run`."""
        if self.language != "sh":
            return []
        lines = self.code.replace("\\\n", " ").splitlines()
        commands = (shlex.split(line.removeprefix("./run "), comments=True) for line in lines)
        return [words for words in commands if words]


def examples(page):
    return [Example(**block.groupdict()) for block in _BLOCK.finditer(page.read_text("utf-8"))]


def anchors(page):
    """Those that GitHub gives to the headings."""
    titles = re.findall(r"^#+ (.*)", _prose(page), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", title).lower().replace(" ", "-") for title in titles}


def links(page):
    """The path and the anchor of each link within the project. Either may be empty."""
    return re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", _prose(page))


def _prose(page):
    return _BLOCK.sub("", page.read_text("utf-8"))
