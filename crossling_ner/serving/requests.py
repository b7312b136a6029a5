"""What a request to tag may hold."""

import json
from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

from starlette.exceptions import HTTPException

from crossling_ner.errors import UserError, shorten
from crossling_ner.tagging.tagger import Tagger

MAX_BODY_BYTES = 10_000_000
MAX_TEXTS = 10_000

_FIELDS = ("text", "texts", "language", "min_confidence")


class TagRequest(NamedTuple):
    texts: list[str]
    is_batch: bool
    language: str
    min_confidence: float

    @classmethod
    def parse(cls, body: Mapping[str, Any], tagger: Tagger, language: str) -> "TagRequest":
        """Check the JSON `body` against what `tagger` can do. `language` is the default."""
        given = {key: value for key, value in body.items() if value is not None}
        if ("text" in given) == ("texts" in given):
            raise UserError('give either "text", a string, or "texts", a list of strings')
        if unknown := [key for key in given if key not in _FIELDS]:
            raise UserError(
                f"unknown field {shorten(unknown[0])}; choose from {', '.join(_FIELDS)}"
            )
        if "text" in given and not isinstance(given["text"], str):
            raise _expected('a string as "text"', given["text"])
        texts = given["texts"] if "texts" in given else [given["text"]]
        if not isinstance(texts, list):
            raise _expected('a list of strings as "texts"', texts)
        check_count(texts)
        for number, text in enumerate(texts):
            if not isinstance(text, str):
                raise _expected(f"a string as texts[{number}]", text)
        language = given.get("language", language)
        if not isinstance(language, str):
            raise _expected('a string as "language"', language)
        least = given.get("min_confidence", 0.0)
        if isinstance(least, bool) or not isinstance(least, int | float) or not 0 <= least <= 1:
            raise _expected('a number from 0 to 1 as "min_confidence"', least)
        return cls(texts, "texts" in given, tagger.choose_language(language), least)


def check_count(texts: Sequence[object]) -> None:
    if len(texts) > MAX_TEXTS:
        raise HTTPException(413, f"over the limit of {MAX_TEXTS:,} texts; send them in parts")


def _expected(what: str, value: Any) -> UserError:
    # Written out, a list or an object may be too deep for Python's stack.
    kinds: dict[type, str] = {list: "a list", dict: "an object"}
    kind = kinds.get(type(value))
    found = kind or shorten(json.dumps(value, ensure_ascii=False))
    return UserError(f"expected {what}, got {found}")
