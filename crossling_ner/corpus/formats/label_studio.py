"""Label Studio's JSON, old and new, JSON-MIN and CSV. A prediction is never taken for a tag."""

import json
import logging
import re
from collections.abc import Iterable, Iterator
from typing import Any

from crossling_ner.corpus.formats.fields import TEXT_KEYS, JsonRow, first_of
from crossling_ner.corpus.formats.marked_rows import marked_text
from crossling_ner.corpus.formats.tagged_file import NothingTaggedError, TaggedFile
from crossling_ner.corpus.offsets import UTF16_FIRST
from crossling_ner.corpus.shapes import MarkedText
from crossling_ner.errors import UserError, locate, shorten

logger = logging.getLogger(__name__)

NAME = "Label Studio"
_ANNOTATION_KEYS = ("annotations", "completions")
_OWN_FIELDS = ("id", "annotator", "annotation_id", "created_at", "updated_at", "lead_time")
_ADDRESS = re.compile(
    r"/data/(upload|local-files)/.*|/tasks/\d+/.*|(https?|s3|gs|azure-blob)://\S+"
)

Version = tuple[Any, list[dict[str, Any]]]
"""An annotator, and the regions that they marked."""


def fits_row(row: dict[str, Any]) -> bool:
    if isinstance(row.get("data"), dict) or ("result" in row and isinstance(row.get("task"), dict)):
        return any(key in row for key in (*_ANNOTATION_KEYS, "predictions", "result"))
    return "annotation_id" in row or bool(_flat_regions(row))


def read_rows(rows: Iterable[JsonRow], file: TaggedFile) -> Iterator[MarkedText]:
    total = untagged = 0
    text_key = None
    for place, task in rows:
        total += 1
        if isinstance(task.get("task"), dict):  # a storage has a file for each annotation
            task = {**task["task"], "annotations": [task]}
        is_flat = not isinstance(task.get("data"), dict)
        fields = task if is_flat else task["data"]
        for key in [key for key in (text_key, *TEXT_KEYS) if key and key in fields]:
            if not isinstance(fields[key], str) and (text := label_studio_text(fields[key])):
                fields = {**fields, key: text}
        if file.tagged:
            versions = _flat_versions(task) if is_flat else _versions(task)
        else:
            versions = [(None, [])]
        untagged += not versions
        for annotator, regions in versions:
            text_key = _text_key(fields, regions, text_key)
            marked = marked_text(fields[text_key], fields, regions, place, file.options)
            if _ADDRESS.fullmatch(marked.text) and (regions or marked.text.startswith("/")):
                raise UserError(
                    f"the task holds the address {shorten(marked.text)}, not its text; put that "
                    "file's text in its place, or import the texts as a list of tasks"
                )
            marked.units = UTF16_FIRST
            marked.task = ("Label Studio", str(task.get("id", place)), marked.text)
            marked.annotator = str(annotator)
            yield marked
    if untagged == total:
        raise NothingTaggedError("no task has an annotation; submit some, then export", file.path)
    if untagged:
        message = f"left out {untagged} of {total} tasks, which are skipped or not done"
        logger.warning(locate(message, file.path))


def label_studio_text(value: object) -> str | None:
    """The text that Label Studio shows for a task's field. A table's cell may hold a number."""
    if isinstance(value, float) and value.is_integer():
        value = int(value)
    if isinstance(value, int | float):
        return json.dumps(value)
    return value if isinstance(value, str) else None


def _versions(task: dict[str, Any]) -> list[Version]:
    done = [
        each
        for each in first_of(task, _ANNOTATION_KEYS) or ()
        if not (each.get("was_cancelled") or each.get("skipped"))
    ]
    versions = []
    for number, each in enumerate([each for each in done if each.get("ground_truth")] or done, 1):
        author = each.get("completed_by", number)
        author = first_of(author, ("email", "id")) if isinstance(author, dict) else author
        results = (result for result in each["result"] if result["type"] == "labels")
        versions.append((author, [result["value"] for result in results]))
    return versions


def _flat_versions(row: dict[str, Any]) -> list[Version]:
    """JSON-MIN and CSV have a row for each annotation, under keys that the project names."""
    regions = _flat_regions(row)
    done = regions or row.get("annotation_id")
    return [(first_of(row, ("annotator", "annotation_id")), regions)] if done else []


def _flat_regions(row: dict[str, Any]) -> list[dict[str, Any]]:
    values = (value for each in row.values() if isinstance(each, list) for value in each)
    return [
        value for value in values if isinstance(value, dict) and {"labels", "start"} <= set(value)
    ]


def _text_key(fields: dict[str, Any], regions: list[dict[str, Any]], last: str | None) -> str:
    """The field with a usual name, or the only text, or the only one that has what is quoted."""
    keys = [key for key, text in fields.items() if isinstance(text, str) and key not in _OWN_FIELDS]
    quotes = [region["text"] for region in regions if isinstance(region.get("text"), str)]
    quoting = [key for key in keys if all(quote in fields[key] for quote in quotes)] or keys
    if usual := [key for key in (last, *TEXT_KEYS) if key in quoting]:
        return str(usual[0])
    if len(quoting) != 1:
        raise UserError("cannot tell which field is the text; call it `text`")
    return quoting[0]
