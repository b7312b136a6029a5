"""Web pages and Markdown: from their bytes to what a browser shows."""

import logging
import re
from collections.abc import Callable

import webencodings

from crossling_ner.corpus.documents import whole_files
from crossling_ner.corpus.documents.building import prose_of
from crossling_ner.corpus.documents.contents import Prose, TextSource
from crossling_ner.corpus.documents.html_text import ShownText
from crossling_ner.corpus.documents.pages import page_of, prose_of_pages
from crossling_ner.errors import UserError, locate

logger = logging.getLogger(__name__)

MAX_MARKDOWN_BYTES = 10_000_000
MAX_MARKDOWN_NESTING = 100

_DECLARED_ENCODING = re.compile(
    rb"""<!--.*?(?:-->|\Z)|<(?:meta\b[^<>]*?charset|\?xml[^<>]*?encoding)\s*=\s*["']?\s*([\w:.-]+)""",
    re.I | re.S,
)
_HEAD_BYTES = 65_536
_FRONT_MATTER_FIELD = re.compile(r"^(\w[\w -]*): +([^\s|>].{0,999})$", re.M)


def read_web_page(source: TextSource) -> Prose:
    """The text of an HTML file, with its pages if it is hOCR."""
    path, encoding = source.path, source.options.encoding
    shown = ShownText(path)
    if encoding:
        shown.read(whole_files.read_whole(path, encoding, whole_files.MAX_MARKUP_BYTES))
    else:
        content = whole_files.read_bytes(path, whole_files.MAX_MARKUP_BYTES)
        web_text(content, _declared_label(content), path, shown.read)
    if shown.page_starts:
        pages = [page_of([text.split("\n") for text in page]) for page in shown.pages()]
        return prose_of_pages(pages, path)
    return prose_of(shown.paragraphs, path)


def paragraphs_of_page(content: bytes, path: str, label: str | None = None) -> list[str]:
    """Those of a web page that is part of the file at `path`, which may `label` its encoding."""
    return web_text(content, label or _declared_label(content), path, ShownText(path).read)


def web_text(
    content: bytes, label: str | None, path: str, paragraphs_of: Callable[[str], list[str]]
) -> list[str]:
    """The paragraphs in `content`, decoded as browsers do. Only a bad byte among them matters."""
    encoding = webencodings.lookup(label or "") or webencodings.UTF8
    if encoding.name == "gbk":  # the standard gives it GB18030's decoder, and the library does not
        encoding = webencodings.lookup("gb18030")
    text, encoding = webencodings.decode(content, encoding)
    paragraphs = paragraphs_of(text)
    shown = "".join(paragraphs)
    bad = shown.count("\ufffd") - content.count("\ufffd".encode())
    if bad > 0:
        fault = f"{bad:,} of its characters are not {encoding.name} text"
        if 2 * bad >= len(shown) - len(shown.encode("ascii", "ignore")):
            cure = f'name its encoding, as in "{path}:encoding=cp1252"'
            raise UserError(f"{fault}; {cure}", path, cause="encoding")
        logger.warning(locate(f"{fault}, and are read as \ufffd", path))
    return paragraphs


def _declared_label(content: bytes) -> str | None:
    labels = (match[1] for match in _DECLARED_ENCODING.finditer(content, 0, _HEAD_BYTES))
    known = (webencodings.lookup(label.decode()) for label in labels if label)
    encoding = next(filter(None, known), None)
    # A label that could be read as ASCII is not in UTF-16, whatever it says.
    return encoding.name if encoding and not encoding.name.startswith("utf-16") else None


def read_markdown(source: TextSource) -> Prose:
    """What a Markdown file shows. The fields of its front matter are its own columns."""
    from markdown_it import MarkdownIt
    from mdit_py_plugins.footnote import footnote_plugin
    from mdit_py_plugins.front_matter import front_matter_plugin

    path = source.path
    text = whole_files.read_whole(path, source.options.encoding, MAX_MARKDOWN_BYTES)
    # Past its own limit the parser leaves text out in silence, so that lies beyond ours.
    parser = MarkdownIt("commonmark", {"maxNesting": MAX_MARKDOWN_NESTING + 5})
    parser.enable(["table", "strikethrough"]).use(front_matter_plugin)
    parser.use(footnote_plugin, inline=False, move_to_end=False)
    for mark in ("footnote_ref", "footnote_reference_open", "footnote_reference_close"):
        parser.add_render_rule(mark, lambda *_: "")
    tokens = parser.parse(text)
    depth = max((token.level for token in tokens), default=0)
    whole_files.check_limit(depth, MAX_MARKDOWN_NESTING, "nested lists and quotations", path)
    matter = tokens[0].content if tokens and tokens[0].type == "front_matter" else ""
    columns = {name: value.strip("\"' ") for name, value in _FRONT_MATTER_FIELD.findall(matter)}
    paragraphs = ShownText(path).read(parser.renderer.render(tokens, parser.options, {}))
    if not columns:  # then it was a paragraph between two rules
        paragraphs.insert(0, matter.strip())
    elif (title := columns.get("title")) and title not in paragraphs[:1]:
        paragraphs.insert(0, title)
    return prose_of(paragraphs, path, columns)
