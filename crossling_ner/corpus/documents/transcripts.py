"""The transcripts of field linguists: ELAN, FLEx and Praat's TextGrid."""

import re
from collections.abc import Iterator, Mapping
from typing import Any
from xml.etree.ElementTree import Element

from crossling_ner.corpus.documents.answers import named_in
from crossling_ner.corpus.documents.contents import Prose, TextSource
from crossling_ner.corpus.documents.utterances import (
    MAX_TIERS,
    MAX_TRANSCRIPT_BYTES,
    MAX_UTTERANCES,
    Tier,
    Utterance,
    prose_of_tiers,
    prose_of_utterances,
)
from crossling_ner.corpus.documents.whole_files import check_limit, read_whole
from crossling_ner.corpus.documents.xml_parts import parts_of_file
from crossling_ner.errors import UserError

_DEEPEST_TIER = 20
# Praat reads only the strings and the numbers that stand free, so its long and short forms are one.
_PRAAT_VALUE = re.compile(r'"([^"]*(?:""[^"]*)*)"|![^\n]*|(?<![^\s=])(-?\d[\d.eE+-]*)(?!\S)')
_OPENS = re.compile(r"[(\[“‘«¿¡„]+")

Times = tuple[float | None, float | None]


def read_elan(source: TextSource) -> Prose:
    slots: dict[str | None, float | None] = {}
    elements: dict[str, Element] = {}
    times: dict[str | None, Times] = {}
    parents: dict[str | None, str | None] = {}
    latest, count = None, 0
    for part in parts_of_file(source.path, ("TIME_SLOT", "TIER")):
        if part.tag == "TIME_SLOT":
            # A slot with no time of its own lies after the one before it.
            value = _seconds(part.get("TIME_VALUE"))
            latest = slots[part.get("TIME_SLOT_ID")] = latest if value is None else value
        else:
            elements[part.get("TIER_ID", "")] = part
            check_limit(len(elements), MAX_TIERS, "tiers", source.path)
        count += max(1, len(part))
        check_limit(count, MAX_UTTERANCES, "annotations and times", source.path)
    for tier in elements.values():
        for each in tier.iterfind("ANNOTATION/*"):
            if each.tag == "REF_ANNOTATION":
                parents[each.get("ANNOTATION_ID")] = each.get("ANNOTATION_REF")
            else:
                edges = slots.get(each.get("TIME_SLOT_REF1")), slots.get(each.get("TIME_SLOT_REF2"))
                times[each.get("ANNOTATION_ID")] = edges

    def utterance(annotation: Element) -> Utterance:
        own = annotation.get("ANNOTATION_ID")
        timed = (times[name] for name in (own, *_ancestors(own, parents)) if name in times)
        return Utterance(annotation.findtext("ANNOTATION_VALUE", ""), *next(timed, (None, None)))

    above = {name: tier.get("PARENT_REF") for name, tier in elements.items()}
    tiers = []
    for name, tier in elements.items():
        ancestors = tuple(_ancestors(name, above))
        lineage = (elements[each] for each in (name, *ancestors) if each in elements)
        speaker = next(filter(None, (each.get("PARTICIPANT") for each in lineage)), None)
        utterances = list(map(utterance, tier.iterfind("ANNOTATION/*")))
        tiers.append(
            Tier(name, utterances, tier.get("LINGUISTIC_TYPE_REF", ""), speaker, ancestors)
        )
    return prose_of_tiers(tiers, source)


def _ancestors(name: str | None, parents: Mapping[Any, str | None]) -> Iterator[str]:
    for _ in range(_DEEPEST_TIER):
        if (name := parents.get(name)) is None:
            return
        yield name


def _seconds(milliseconds: str | None) -> float | None:
    is_time = milliseconds and milliseconds.isdecimal() and len(milliseconds) < 15
    return int(milliseconds or 0) / 1000 if is_time else None


def read_flex(source: TextSource) -> Prose:
    """The baseline of each phrase. Its other lines are tiers with names such as `gls-en`."""
    utterances: list[Utterance] = []
    known: dict[str, None] = {}
    for phrases in parts_of_file(source.path, ["phrases"]):
        for phrase in phrases:
            lines = _flex_lines(phrase)
            known |= dict.fromkeys(lines)
            wanted = [name for name in lines if name.startswith("txt")][:1]
            if source.tier:
                names = named_in(source.tier, ())
                wanted = [name for name in lines if name in names or name.split("-")[0] in names]
            start, speaker = _seconds(phrase.get("begin-time-offset")), phrase.get("speaker")
            utterances += [Utterance(lines[name], start, None, speaker or None) for name in wanted]
        check_limit(len(utterances), MAX_UTTERANCES, "utterances", source.path)
    if not known:
        raise UserError("has no phrases; export the text again as FLExText", source.path)
    if not utterances:
        fault = f"has no line {source.tier or 'txt'!r}; give --tier with one of {', '.join(known)}"
        raise UserError(fault, source.path, cause="tier", choices=list(known))
    return prose_of_utterances(utterances, source.path)


def _flex_lines(phrase: Element) -> dict[str, str]:
    """A phrase's own items, and its words put together if it has no text of its own."""
    lines: dict[str, str] = {}
    for item in phrase.iterfind("item"):
        if text := " ".join("".join(item.itertext()).split()):
            lines.setdefault(f"{item.get('type')}-{item.get('lang')}", text)
    words = [
        [item for item in word.iterfind("item") if item.get("type") in ("txt", "punct")]
        for word in phrase.iterfind("words//word")
    ]
    texts = (item for items in words for item in items if item.get("type") == "txt")
    for language in list(dict.fromkeys(item.get("lang") for item in texts))[:MAX_TIERS]:
        parts: list[str] = []
        for items in filter(None, words):
            item = next((each for each in items if each.get("lang") == language), items[0])
            text = (item.text or "").strip()
            is_closing = item.get("type") == "punct" and not _OPENS.fullmatch(text)
            is_attached = is_closing or not parts or _OPENS.fullmatch(parts[-1].strip())
            parts.append(text if is_attached else " " + text)
        lines.setdefault(f"txt-{language}", "".join(parts))
    return lines


def read_text_grid(source: TextSource) -> Prose:
    text = read_whole(source.path, source.options.encoding, MAX_TRANSCRIPT_BYTES)
    matches = (match for match in _PRAAT_VALUE.finditer(text) if match.lastindex)
    values = (match[match.lastindex or 0].replace('""', '"') for match in matches)
    tiers, total = [], 0
    try:
        _, kind, _, _, count = (next(values, "") for _ in range(5))
        if kind != "TextGrid":
            raise ValueError(kind)
        for _ in range(int(count)):
            kind, name, _, _, size = (next(values, "") for _ in range(5))
            total += int(size) + 1
            check_limit(total, MAX_UTTERANCES, "intervals", source.path)
            utterances = []
            for _ in range(int(size)):
                start = float(next(values))
                end = float(next(values)) if kind == "IntervalTier" else start
                utterances.append(Utterance(next(values), min(start, 1e9), end))
            tiers.append(Tier(name, utterances))
    except (ValueError, StopIteration):
        fault = 'is cut short or not a TextGrid; in Praat, choose "Save as text file"'
        raise UserError(fault, source.path) from None
    return prose_of_tiers(tiers, source)
