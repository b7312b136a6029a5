"""What Label Studio (JSON or JSON-MIN) and doccano (JSONL) export."""

import json
import logging
import re
from collections.abc import Iterable, Iterator, Sequence
from typing import Any

from crossling_ner.corpus.layouts.json_lines import has_token_tags, parse_object, strings
from crossling_ner.corpus.layouts.marked_text import Mark, MarkedText, MarkReader
from crossling_ner.corpus.layouts.record import Record
from crossling_ner.errors import UserError, locate, shorten
from crossling_ner.files import Line

logger = logging.getLogger(__name__)

_ARRAY_START = re.compile(r"\s*\[\s*\{")
_LABEL_STUDIO_KEY = re.compile(r'"(annotations|annotation_id|predictions)"\s*:')
_DOCCANO_KEYS = ("label", "labels", "entities")


class DoccanoLayout:
    description = "doccano's JSONL"

    @staticmethod
    def fits(lines: Sequence[Line]) -> bool:
        try:
            row = parse_object(next((text for _, text in lines if text.strip()), ""))
        except UserError:
            return False
        marked = any(isinstance(row.get(key), list) for key in _DOCCANO_KEYS)
        return marked and not has_token_tags(row) and ("text" in row or "data" in row)

    def __init__(self, path: str) -> None:
        self._path = path

    def records(self, lines: Iterable[Line]) -> Iterator[Record]:
        reader = MarkReader()
        for number, text in lines:
            if not text.strip():
                continue
            try:
                row = parse_object(text)
                marks = next((row[k] for k in _DOCCANO_KEYS if isinstance(row.get(k), list)), None)
                if marks is None:
                    raise UserError('no `label`; write "label": [] for no entities')
                yield from reader.records(_marked_text(row, marks), number)
            except UserError as error:
                raise UserError(str(error), self._path, number) from None
        _warn_of_divided_words(reader, self._path)


class LabelStudioLayout:
    """A task's number stands for its line. What a model predicted is never taken for a tag."""

    description = "Label Studio's JSON"

    @staticmethod
    def fits(lines: Sequence[Line]) -> bool:
        opening = "".join(text[:200] for _, text in lines[:50])
        return bool(_ARRAY_START.match(opening)) and any(
            _LABEL_STUDIO_KEY.search(text) for _, text in lines
        )

    def __init__(self, path: str) -> None:
        self._path = path

    def records(self, lines: Iterable[Line]) -> Iterator[Record]:
        try:
            tasks = json.loads("\n".join(text for _, text in lines))
        except (ValueError, RecursionError) as error:
            fault = f"not JSON ({getattr(error, 'msg', 'too deeply nested')}); export it again"
            raise UserError(fault, self._path, getattr(error, "lineno", None)) from None
        reader, untagged = MarkReader(), 0
        for number, task in enumerate(tasks, 1):
            try:
                marked = _read_task(task)
                untagged += marked is None
                yield from reader.records(marked, number) if marked else ()
            except UserError as error:
                raise UserError(f"task {number}: {error}", self._path) from None
            except (TypeError, KeyError, AttributeError):
                fault = f"task {number} is not as Label Studio writes one; export it again as JSON"
                raise UserError(fault, self._path) from None
        if untagged == len(tasks):
            raise UserError("no task has an annotation; submit some, then export", self._path)
        if untagged:
            message = f"left out {untagged} of {len(tasks)} tasks, which are skipped or not done"
            logger.warning(locate(message, self._path))
        _warn_of_divided_words(reader, self._path)


def _read_task(task: dict[str, Any]) -> MarkedText | None:
    if not isinstance(task.get("data"), dict):  # JSON-MIN, whose keys the project names
        lists = (value for value in task.values() if isinstance(value, list))
        marks = [mark for each in lists for mark in each if isinstance(mark, dict)]
        done = marks or task.get("annotation_id")
        return _marked_text(task, [mark for mark in marks if "labels" in mark]) if done else None
    done = [each for each in task.get("annotations", ()) if not each.get("was_cancelled")]
    versions = [
        _marked_text(task["data"], [r["value"] for r in each["result"] if r["type"] == "labels"])
        for each in [each for each in done if each.get("ground_truth")] or done
    ]
    if len({frozenset(mark[:3] for mark in version.marks) for version in versions}) > 1:
        raise UserError(
            f"the annotations of {shorten(versions[0].text)} disagree; delete all but one"
        )
    return versions[0] if versions else None


def _marked_text(fields: dict[str, Any], marks: list[Any]) -> MarkedText:
    texts = [key for key, value in fields.items() if isinstance(value, str)]
    named = [key for key in ("text", "data") if key in texts] or (texts if len(texts) == 1 else [])
    if not named:
        raise UserError("cannot tell which field is the text; call it `text`")
    (text,) = strings([fields[named[0]]], "text")
    tokens = None if fields.get("tokens") is None else strings(fields["tokens"], "tokens")
    return MarkedText(text, [_mark(mark) for mark in marks], tokens)


def _mark(value: Any) -> Mark:
    match value:
        case (
            [int(start), int(end), str(name)]
            | {"start_offset": int(start), "end_offset": int(end), "label": str(name)}
            | {"start": int(start), "end": int(end), "labels": [str(name)]}
        ) if name.strip() and name.isprintable():
            quote = value.get("text") if isinstance(value, dict) else None
            return Mark(start, end, name.strip(), quote if isinstance(quote, str) else None)
    raise UserError(f"expected a start, an end and one type's name in {shorten(json.dumps(value))}")


def _warn_of_divided_words(reader: MarkReader, path: str) -> None:
    if words := reader.divided_words:
        message = f"divided {len(words)} words where an entity starts or ends inside them, such as "
        logger.warning(locate(message + shorten(words[0]), path))
