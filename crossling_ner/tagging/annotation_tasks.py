"""Tagged sentences as tasks for an annotation tool, with the model's entities to correct."""

from collections.abc import Iterable, Iterator
from typing import Any
from xml.sax.saxutils import quoteattr

from crossling_ner.corpus.writing import json_line
from crossling_ner.tagging.passages import TaggedText


def for_label_studio(results: Iterable[TaggedText]) -> Iterator[str]:
    rows = (json_line(_label_studio_task(result)).rstrip("\n") for result in results)
    yield "[\n" + ",\n".join(rows) + "\n]\n"


def label_studio_interface(types: Iterable[str]) -> str:
    """The labelling interface whose names the tasks use."""
    labels = "".join(f"<Label value={quoteattr(name)}/>" for name in types)
    return (
        f'<View><Labels name="label" toName="text">{labels}</Labels>'
        '<Text name="text" value="$text" granularity="word"/></View>'
    )


def for_doccano(results: Iterable[TaggedText]) -> Iterator[str]:
    for result in results:
        marks = [
            [_utf16_length(result.text[: e.start]), _utf16_length(result.text[: e.end]), e.type]
            for e in result.entities
        ]
        yield json_line({**_data(result), "label": marks})


def _label_studio_task(result: TaggedText) -> dict[str, Any]:
    regions = [
        {
            "id": f"entity{number}",
            "from_name": "label",
            "to_name": "text",
            "type": "labels",
            "value": {"start": e.start, "end": e.end, "text": e.text, "labels": [e.type]},
            "score": e.confidence,
        }
        for number, e in enumerate(result.entities, 1)
    ]
    prediction = {"model_version": "crossling_ner", "result": regions}
    return {"data": _data(result), "predictions": [prediction]}


def _data(result: TaggedText) -> dict[str, Any]:
    """Both tools hand extra fields back, so the export is read with the model's own tokens."""
    return {"text": result.text, "tokens": [t for s in result.sentences for t in s.tokens]}


def _utf16_length(text: str) -> int:
    return len(text.encode("utf-16-le")) // 2
