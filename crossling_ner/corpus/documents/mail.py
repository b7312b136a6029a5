"""The text of an e-mail: its subject and its body."""

import email
import email.policy
import io
import logging
import quopri
import re
from collections.abc import Iterator
from contextlib import suppress
from email.message import Message
from email.utils import parsedate_to_datetime
from itertools import chain
from typing import cast

from crossling_ner.corpus.documents.building import prose_of
from crossling_ner.corpus.documents.contents import Prose, TextSource
from crossling_ner.corpus.documents.web_pages import paragraphs_of_page, web_text
from crossling_ner.corpus.documents.whole_files import check_limit, read_bytes
from crossling_ner.errors import UserError, locate, shorten
from crossling_ner.files import decode_pieces

logger = logging.getLogger(__name__)

MAX_MAIL_BYTES = 70_000_000
MAX_MAIL_LINES = 2_000_000
MAX_MAIL_GROUPS = 100
"""Parts that hold other parts. The parser's work on each line grows with their depth."""

_LONGEST_HEADER = 1000
_GROUP = re.compile(rb"^content-type:\s*(?:multipart|message)/", re.I | re.M)
_QUOTED = re.compile(r"^(?:> ?)+", re.M)


def read_mail(source: TextSource) -> Prose:
    """Its date, sender, recipients and subject are its own columns."""
    path = source.path
    message = _parse(read_bytes(path, MAX_MAIL_BYTES), path)
    if not message.keys():
        raise UserError("is not an e-mail; if it is text, name it .txt", path)
    columns = {name: _header(message, name) for name in ("date", "from", "to", "subject")}
    with suppress(ValueError, OverflowError):
        columns["date"] = parsedate_to_datetime(columns["date"]).date().isoformat()
    paragraphs = chain([columns["subject"]], _body(message, path, source.options.encoding))
    return prose_of(paragraphs, path, {name: value for name, value in columns.items() if value})


def paragraphs_of_message(content: bytes, path: str) -> Iterator[str]:
    """Those of the body of a message, or of a web archive, that is part of the file at `path`."""
    return _body(_parse(content, path), path, None)


def _parse(content: bytes, path: str) -> Message:
    check_limit(max(map(content.count, b"\r\n")), MAX_MAIL_LINES, "lines", path)
    check_limit(len(_GROUP.findall(content)), MAX_MAIL_GROUPS, "nested parts", path)
    return email.message_from_bytes(content.removeprefix(b"\xef\xbb\xbf").lstrip())


def _content(part: Message) -> bytes:
    """The standard lets blanks be added at a line's end, and the library does not allow for it."""
    transfer = str(part.get("content-transfer-encoding", "")).strip().lower()
    del part["content-transfer-encoding"]
    if transfer == "quoted-printable":
        lines = cast(bytes, part.get_payload(decode=True) or b"").splitlines()
        return quopri.decodestring(b"\n".join(line.rstrip(b" \t") for line in lines))
    part["content-transfer-encoding"] = transfer
    return cast(bytes, part.get_payload(decode=True) or b"")


def _header(message: Message, name: str) -> str:
    raw = next((value for key, value in message.raw_items() if key.lower() == name), "")
    # Read as a subject is, since the parser of addresses fails on many that people write.
    decoded = email.policy.default.header_fetch_parse("subject", raw[:_LONGEST_HEADER])
    return " ".join(decoded.split())


def _body(part: Message, path: str, encoding: str | None) -> Iterator[str]:
    kind, payload = part.get_content_type(), part.get_payload()
    if isinstance(payload, list):
        inner = [each for each in payload if isinstance(each, Message)]
        if kind == "multipart/alternative":
            # The last is what mail programs show; the first may only say to look there.
            readable = (each for each in reversed(inner) if _has_text(each))
            inner = [next(readable, Message())]
        for each in inner:
            if kind == "message/rfc822":
                yield _header(each, "subject")
            yield from _body(each, path, encoding)
    elif _has_text(part) or kind.startswith("multipart/"):
        content, label = _content(part), part.get_content_charset()
        if encoding:
            lines = decode_pieces(io.BytesIO(content), path, encoding, MAX_MAIL_BYTES)
            content, label = "".join(text for _, text in lines).encode(), "utf-8"
        if kind == "text/html":
            yield from paragraphs_of_page(content, path, label)
        else:
            yield from web_text(content, label, path, lambda text: [_unquoted(text, part)])
    elif part.get_content_maintype() != "image" and "signature" not in kind:
        name = shorten(part.get_filename() or kind)
        logger.warning(locate(f"left out its attachment {name}; save that beside it", path))


def _has_text(part: Message) -> bool:
    return any(each.get_content_type() in ("text/plain", "text/html") for each in part.walk())


def _unquoted(text: str, part: Message) -> str:
    """Without the `>` before quoted lines, and with the lines joined that the sender wrapped."""
    text = _QUOTED.sub("", text.replace("\r\n", "\n"))
    if str(part.get_param("format")).lower() == "flowed":
        text = text.replace(" \n", "" if str(part.get_param("delsp")).lower() == "yes" else " ")
    return text.strip()
