"""Lists of names in JSON and JSON Lines, spaCy's patterns among them."""

import json
import logging
from collections.abc import Iterator, Mapping
from itertools import islice, product
from pathlib import Path
from typing import Any

from crossling_ner.errors import UserError, locate, shorten
from crossling_ner.files import read_lines

logger = logging.getLogger(__name__)

JSON_SUFFIXES = (".json", ".jsonl", ".ndjson")

_NAME_KEYS = ("pattern", "name", "text", "term", "entity")
_TYPE_KEYS = ("type", "label", "tag", "category")
_VARIANT_KEYS = ("variants", "aliases")
_WORD_KEYS = ("TEXT", "ORTH", "LOWER", "NORM", "LEMMA")
_MOST_NAMES_OF_A_PATTERN = 1000

Listed = tuple[int | None, str, str | None]
"""The line if it is known, a name, and its type."""


def json_names(path: str | Path, encoding: str | None) -> Iterator[Listed]:
    """From a list of names or of objects, an object of lists by type, or one of types by name."""
    unspelled: list[int | None] = []
    for line, value in _values(path, encoding):
        try:
            for name, entity_type in _names_in(value, None):
                if name is None:
                    unspelled.append(line)
                else:
                    yield line, name, entity_type
        except (ValueError, RecursionError) as error:
            example = '{"name": "Tana", "type": "LOC"}'
            raise UserError(f"{error}; write a name as {example}", path, line) from None
    if unspelled:
        message = (
            f"left out {len(unspelled):,} patterns that describe words and do not spell them; "
            "list the names that they stand for"
        )
        logger.warning(locate(message, path, unspelled[0]))


def _values(path: str | Path, encoding: str | None) -> Iterator[tuple[int | None, Any]]:
    lines = [line for line in read_lines(path, encoding) if line.text.strip()]
    text, decoder, position = "\n".join(line.text for line in lines), json.JSONDecoder(), 0
    lines_read = 0
    while position < len(text):
        try:
            value, end = decoder.raw_decode(text, position)
        except (ValueError, RecursionError) as error:
            line = lines[getattr(error, "lineno", 1) - 1].number
            fault = getattr(error, "msg", "too deep or too long")
            raise UserError(f"this is not JSON ({fault}); export it again", path, line) from None
        breaks = text.count("\n", position, end)
        yield None if breaks else lines[lines_read].number, value
        while end < len(text) and text[end].isspace():
            end += 1
        lines_read, position = lines_read + text.count("\n", position, end), end


def _names_in(value: Any, entity_type: str | None) -> Iterator[tuple[str | None, str | None]]:
    """`None` stands for a pattern that spells no name."""
    if isinstance(value, str):
        yield value, entity_type
    elif isinstance(value, list):
        if len(value) == 2 and entity_type is None and _is_pair(value):
            yield value[0], value[1]
        else:
            for item in value:
                yield from _names_in(item, entity_type)
    elif not isinstance(value, dict):
        raise ValueError(f"expected a name, got {shorten(json.dumps(value))}")
    elif (name := _field(value, _NAME_KEYS)) is not None:
        own_type = _field(value, _TYPE_KEYS)
        entity_type = own_type if isinstance(own_type, str) else entity_type
        is_pattern = isinstance(name, list) and any(isinstance(token, dict) for token in name)
        spellings = _spelled_by(name) if is_pattern else [name]
        if not spellings:
            yield None, None
        for each in spellings:
            yield from _names_in(each, entity_type)
        yield from _names_in(_field(value, _VARIANT_KEYS) or [], entity_type or "")
    elif all(isinstance(item, str) for item in value.values()):
        if _field(value, _TYPE_KEYS):
            raise ValueError(f"no name in {shorten(json.dumps(value, ensure_ascii=False))}")
        yield from value.items()
    else:
        for key, item in value.items():
            is_wrapper = key.lower() in ("names", "patterns", "entities", "data")
            yield from _names_in(item, entity_type if is_wrapper else key)


def _is_pair(value: list[Any]) -> bool:
    """Whether two strings are a name and a usual type, and not two names."""
    return isinstance(value[0], str) and value[1] in ("PER", "PERSON", "LOC", "GPE", "ORG", "MISC")


def _field(row: Mapping[str, Any], keys: tuple[str, ...]) -> Any:
    by_key = {key.lower(): value for key, value in row.items()}
    return next((by_key[key] for key in keys if key in by_key), None)


def _spelled_by(pattern: list[Any]) -> list[str]:
    """The texts that a pattern of spaCy's tokens matches; none unless it gives all their words."""
    choices: list[list[str]] = []
    for token in pattern:
        fields = {key.upper(): value for key, value in token.items()} if type(token) is dict else {}
        words: Any = next((fields[key] for key in _WORD_KEYS if key in fields), None)
        words = words.get("IN") if isinstance(words, dict) else words
        words = [words] if isinstance(words, str) else words
        if words is None and fields.get("IS_PUNCT") is True:
            words = ["-", ".", ",", "'"]
        is_spelled = isinstance(words, list) and all(isinstance(word, str) for word in words)
        if not is_spelled or fields.get("OP") == "!":
            return []
        choices.append([*words, ""] if fields.get("OP") in ("?", "*") else words)
    spellings = list(islice(product(*choices), _MOST_NAMES_OF_A_PATTERN + 1))
    if len(spellings) > _MOST_NAMES_OF_A_PATTERN:
        raise ValueError(f"a pattern is over the limit of {_MOST_NAMES_OF_A_PATTERN:,} spellings")
    return [" ".join(filter(None, words)) for words in spellings]
