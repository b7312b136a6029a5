"""Tagged text for people to read: in a terminal, or as a web page."""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from html import escape

from crossling_ner.tagging.passages import TaggedText
from crossling_ner.text.divided_words import whole_words

_TERMINAL_COLOURS = (36, 35, 33, 32, 34, 31)
_CONTROLS = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f]")
_UNSURE = 0.5

_PAGE_START = """<!DOCTYPE html>
<html><head><meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta name="generator" content="crossling_ner">
<title>Named entities</title>
<style>
body { max-width: 48rem; margin: 2rem auto; padding: 0 1rem; color: #1c1c1c; background: #fff;
  font: 1.05rem/2.1 system-ui, sans-serif; }
header { border-bottom: 1px solid #ddd; margin-bottom: 1rem; color: #555; font-size: .85rem; }
main { white-space: pre-wrap; overflow-wrap: anywhere; unicode-bidi: plaintext; }
h2 { margin: 2rem 0 .5rem; color: #555; font-size: .85rem; }
mark { padding: .15em .35em; border-radius: .3em; color: #1c1c1c;
  background: hsl(var(--hue) 80% 87%); }
mark.unsure { background: none; outline: 2px dashed hsl(var(--hue) 60% 55%); outline-offset: -2px; }
main mark::after { content: attr(data-type); margin-inline-start: .45em; font-size: .65em;
  font-weight: 700; }
</style></head><body>
"""


def as_terminal_text(
    results: Iterable[TaggedText], types: Sequence[str], colour: bool, prefix: str = ""
) -> Iterator[str]:
    """A line for each result, as in `[Nairobi LOC]`. The text's own control codes are blanked."""
    codes = {name: _TERMINAL_COLOURS[n % len(_TERMINAL_COLOURS)] for n, name in enumerate(types)}
    for result in results:
        parts = [_CONTROLS.sub(" ", prefix)]
        for text, entity in result.segments():
            text = whole_words(text)
            shown = _CONTROLS.sub(" ", f"[{text} {entity.type}]" if entity else text)
            parts.append(
                f"\x1b[1;{codes[entity.type]}m{shown}\x1b[0m" if entity and colour else shown
            )
        yield " ".join("".join(parts).split()) + "\n"


def as_html(results: Iterable[TaggedText], types: Sequence[str]) -> Iterator[str]:
    """One page with no scripts or links, in which the text keeps its own spacing."""
    return as_html_by_file([(None, results)], types)


def as_html_by_file(
    files: Iterable[tuple[str | None, Iterable[TaggedText]]], types: Sequence[str]
) -> Iterator[str]:
    """`as_html` for pairs of a file's name, which becomes a heading, and its results."""
    # The golden angle keeps any number of hues far apart.
    hues = {name: round(200 + 137.5 * n) % 360 for n, name in enumerate(types)}
    legend = " ".join(f'<mark style="--hue:{hues[name]}">{escape(name)}</mark>' for name in types)
    yield _PAGE_START
    yield f"<header>{legend} &nbsp; Dashed: confidence under {_UNSURE}.</header>\n<main>"
    for file, results in files:
        if file is not None:
            yield f"<h2>{escape(file)}</h2>"
        yield from _marked_up(results, hues)
    yield "</main></body></html>\n"


def _marked_up(results: Iterable[TaggedText], hues: Mapping[str, int]) -> Iterator[str]:
    for number, result in enumerate(results):
        parts = ["\n" if number and not result.offset else ""]
        for text, entity in result.segments():
            if entity is None:
                parts.append(escape(text))
            else:
                unsure = ' class="unsure"' if entity.confidence < _UNSURE else ""
                parts.append(
                    f'<mark{unsure} style="--hue:{hues[entity.type]}" '
                    f'data-type="{escape(entity.type)}" '
                    f'title="confidence {entity.confidence:.2f}">{escape(text)}</mark>'
                )
        yield "".join(parts)
