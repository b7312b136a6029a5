"""Tags as files spell them: `b-per`, `B_PER`, a bare `PER`, `0` for `O`."""

import re
from collections import Counter
from collections.abc import Mapping
from functools import lru_cache

from crossling_ner.corpus.schemes import OUTSIDE, Tag
from crossling_ner.errors import shorten

OUTSIDE_LABELS = frozenset({"O", "o", "0"})
UNNAMED_TYPE = "ENTITY"

NO_TAG_CURE = 'write O outside entities, or let empty mean O with `type_map` {"": null}'

_PADDING = re.compile(r"^[\s\u200b]+|(?<![\s\u200b])[\s\u200b]+$")
_TYPE = r"[^\s#|](?:[^#|]*[^\s#|])?"
_PREFIXED = re.compile(rf"([BIESLUM])[-_]({_TYPE})", re.IGNORECASE | re.ASCII)
_SUFFIXED = re.compile(rf"({_TYPE})[-_]([BIESLUM])")
_BARE = re.compile(rf"(?![BIESLUMbieslum][-_]$)(?=[^\W\d_]){_TYPE}")


@lru_cache(maxsize=4096)
def is_plain_tag(label: str) -> bool:
    """Whether a value is surely a tag, which a bare type name alone is not."""
    return label in OUTSIDE_LABELS or _PREFIXED.fullmatch(label) is not None


def is_bare_type(label: str) -> bool:
    return not is_plain_tag(label) and _BARE.fullmatch(label) is not None


def type_of(label: str) -> str:
    prefixed = _PREFIXED.fullmatch(label)
    return prefixed[2] if prefixed else "" if label in OUTSIDE_LABELS else label


def interpret(
    counts: Counter[str], type_map: Mapping[str, str | None]
) -> tuple[dict[str, Tag], dict[str, str]]:
    """Read a file's distinct labels. Returns the good ones' tags and the bad ones' faults."""
    spelled = {
        label: (type_map[label] or "O") if label in type_map else _PADDING.sub("", label)
        for label in counts
    }
    named = {text for text in spelled.values() if text not in OUTSIDE_LABELS}
    if "B" in named and named <= set("BIESLUM"):
        spelled |= {
            label: f"{text}-{UNNAMED_TYPE}" for label, text in spelled.items() if text in named
        }
    elif all(map(_SUFFIXED.fullmatch, named)) and not all(map(is_plain_tag, named)):
        spelled = {label: _SUFFIXED.sub(r"\2-\1", text) for label, text in spelled.items()}

    bare = sum(counts[label] for label, text in spelled.items() if is_bare_type(text))
    prefixed = sum(counts[label] for label, text in spelled.items() if _PREFIXED.fullmatch(text))
    tags: dict[str, Tag] = {}
    faults: dict[str, str] = {}
    for label, text in spelled.items():
        match = _PREFIXED.fullmatch(text)
        if text in OUTSIDE_LABELS:
            tags[label] = OUTSIDE
        elif match:
            # A label that was mapped whole already has its new name.
            new_type = match[2] if label in type_map else type_map.get(match[2], match[2])
            tags[label] = Tag(match[1].upper(), new_type) if new_type else OUTSIDE
        elif is_bare_type(text) and not prefixed:
            tags[label] = Tag("I", text)
        else:
            faults[label] = _describe_fault(label, mostly_bare=bare > prefixed)
    return tags, faults


def usual_spellings(counts: Counter[str]) -> dict[str, str]:
    """For types that differ from a commoner one only in letter case, that commoner one."""
    usual: dict[str, str] = {}
    for name in sorted(counts, key=lambda name: (-counts[name], name)):
        usual.setdefault(name.casefold(), name)
    return {name: usual[name.casefold()] for name in counts if usual[name.casefold()] != name}


def _describe_fault(label: str, mostly_bare: bool) -> str:
    if not label:
        return f"this token has no tag; {NO_TAG_CURE}"
    if re.fullmatch(r"-?\d+(\.0)?", label):
        return (
            f"tag {label} is a class number, whose name cannot be known; name each with "
            '`type_map`, as in {"1": "B-PER", "2": "I-PER"}'
        )
    if is_bare_type(label):
        cure = "write all tags one way" if mostly_bare else "add one"
        return (
            f"tag {shorten(label)} has no prefix such as B- or I-, unlike others in the file; "
            f'{cure}, or if it means "no entity" map it to null with `type_map`'
        )
    return (
        f"{shorten(label)} is not a tag such as O or B-PER; correct it, "
        "or say what it means with `type_map`"
    )
