"""Section 6 of the paper as a tool: what kinds of entity a tagger gets wrong, or another fixes."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

from crossling_ner.corpus import Sentence, Span
from crossling_ner.scoring.tables import Table

KINDS = ("type", "boundary", "missed", "spurious")

_CONTEXT_TOKENS = 4
_SUFFIX_LENGTH = 2

Predictions = Sequence[Sequence[Span]]


class Mistake(NamedTuple):
    kind: str
    gold: Span | None
    predicted: Span | None


def mistakes_in(gold: Sequence[Span], predicted: Sequence[Span]) -> Iterator[Mistake]:
    """One for each gold entity not found, and one for each prediction that touches none."""
    gold_at, predicted_at = (
        {position: span for span in spans for position in range(span.start, span.end)}
        for spans in (gold, predicted)
    )
    for span in gold:
        touching = next((predicted_at[n] for n in range(*span[:2]) if n in predicted_at), None)
        if touching is None:
            yield Mistake("missed", span, None)
        elif touching != span:
            yield Mistake("type" if touching[:2] == span[:2] else "boundary", span, touching)
    for span in predicted:
        if not any(position in gold_at for position in range(*span[:2])):
            yield Mistake("spurious", None, span)


def by_kind(
    gold: Sequence[Sentence], predicted: Predictions, name: str, limit: int
) -> Iterator[Table]:
    counts: dict[str, Counter[str]] = defaultdict(Counter)
    examples: dict[str, list[list[str | int]]] = {kind: [] for kind in KINDS}
    for sentence, spans in zip(gold, predicted, strict=True):
        for kind, wanted, found in mistakes_in(sentence.spans, spans):
            span = wanted or found
            assert span is not None
            counts[span.type][kind] += 1
            line = sentence.lines[span.start] if sentence.lines else ""
            instead = f"[{sentence.name(found)} {found.type}]" if wanted and found else ""
            examples[kind].append([kind, line, _in_context(sentence, span), instead])
    totals = [*sorted(counts.items()), ("all", sum(counts.values(), Counter[str]()))]
    rows = [[entity_type, *(count[kind] for kind in KINDS)] for entity_type, count in totals]
    yield Table(f"Errors of {name}", ["entity", *KINDS], rows)
    shown = [row for kind in KINDS for row in examples[kind][:limit]]
    yield Table(f"The first errors of {name}", ["kind", "line", "text", "found instead"], shown)


def by_novelty(
    gold: Sequence[Sentence], predicted: Predictions, name: str, training: Sequence[Sentence]
) -> Table:
    known = {sentence.name(span) for sentence in training for span in sentence.spans}
    total, found = Counter[str](), Counter[str]()
    for sentence, spans in zip(gold, map(set, predicted), strict=True):
        for span in sentence.spans:
            group = "seen" if sentence.name(span) in known else "unseen"
            total[group] += 1
            found[group] += span in spans
    rows = [[g, total[g], found[g], f"{100 * found[g] / total[g]:.1f}"] for g in sorted(total)]
    return Table(
        f"Names seen in training or not, for {name}", ["name", "gold", "found", "recall"], rows
    )


def changes(
    gold: Sequence[Sentence], first: Predictions, second: Predictions, limit: int
) -> Iterator[Table]:
    """The gold entities that the second tagger fixes and breaks, the most changed groups first."""
    groupings: dict[str, Callable[[Sentence, Span], str]] = {
        "type": lambda _, span: span.type,
        "context": lambda s, span: (
            f"{s.tokens[span.start - 1] if span.start else '<start>'} {span.type}"
        ),
        "suffix": lambda s, span: f"-{s.tokens[span.end - 1][-_SUFFIX_LENGTH:]} {span.type}",
    }
    for heading, group_of in groupings.items():
        total, fixed, broken = Counter[str](), Counter[str](), Counter[str]()
        for sentence, before, after in zip(gold, map(set, first), map(set, second), strict=True):
            for span in sentence.spans:
                group = group_of(sentence, span)
                total[group] += 1
                fixed[group] += span in after and span not in before
                broken[group] += span in before and span not in after
        changed = [group for group, _ in (fixed + broken).most_common(limit)]
        rows = [[g, total[g], fixed[g], broken[g], f"{fixed[g] - broken[g]:+}"] for g in changed]
        title = f"What the second fixes and breaks, by {heading}"
        yield Table(title, [heading, "gold", "fixed", "broken", "net"], rows)


def _in_context(sentence: Sentence, span: Span) -> str:
    before = sentence.tokens[max(0, span.start - _CONTEXT_TOKENS) : span.start]
    after = sentence.tokens[span.end : span.end + _CONTEXT_TOKENS]
    return " ".join([*before, f"[{sentence.name(span)} {span.type}]", *after])
