"""What is worth knowing about tagged files before training on them."""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Sequence
from difflib import SequenceMatcher
from itertools import combinations
from typing import NamedTuple

from crossling_ner.corpus.reading import Corpus
from crossling_ner.corpus.sentence import Sentence
from crossling_ner.errors import locate, shorten

ENOUGH_EXAMPLES = 20
"""A type with fewer names to learn from is said to have too few."""

_LONG_SENTENCE = 200
_SHORTEST_TELLING_SENTENCE = 4
_EXAMPLES_SHOWN = 5
_TYPES_COMPARED = 300
_GARBLED = re.compile("Ã[\x80-\xbf]|â€|á[º»][\x80-\xbf]")


def describe(corpus: Corpus, has_vector: Callable[[str], bool] | None = None) -> Iterator[str]:
    counts = corpus.type_counts()
    documents = {sentence.document for sentence in corpus.sentences} - {None}
    scheme = corpus.scheme.name.upper() if corpus.scheme else "spans"
    yield f"{corpus.path}: {corpus.layout}, {scheme}"
    yield (
        f"  {len(corpus.sentences):,} sentences, {corpus.token_count():,} tokens, "
        f"{counts.total():,} entities" + (f", {len(documents):,} documents" if documents else "")
    )
    yield "  types: " + (", ".join(f"{name} {n:,}" for name, n in counts.most_common()) or "none")
    if has_vector:
        tokens = [token for sentence in corpus.sentences for token in sentence.tokens]
        named = [
            t for s in corpus.sentences for span in s.spans for t in s.tokens[span.start : span.end]
        ]
        shares = [sum(map(has_vector, words)) / max(1, len(words)) for words in (tokens, named)]
        yield f"  vectors cover {shares[0]:.1%} of tokens and {shares[1]:.1%} of entity tokens"


def findings(corpora: Sequence[Corpus]) -> Iterator[str]:
    for corpus in corpora:
        for check in (
            _no_entities,
            _odd_tokens,
            _repairs,
            _long_sentences,
            _rare_types,
            _disagreements,
        ):
            yield from check(corpus)
    for first, second in combinations(corpora, 2):
        yield from _overlap(first, second)
    yield from _similar_types(corpora)


def _no_entities(corpus: Corpus) -> Iterator[str]:
    if not corpus.types:
        message = (
            "no entities, so a model can learn no name from it; if it should have some, check that "
            "it was exported with its annotations"
        )
        if corpus.layout.startswith("columns"):
            message += ", or name their column with `tag_column`"
        yield locate(message, corpus.path)


def _odd_tokens(corpus: Corpus) -> Iterator[str]:
    """Signs of the wrong column, or of text that was decoded wrongly on its way here."""
    counts = Counter(token for sentence in corpus.sentences for token in sentence.tokens)
    commonest, count = counts.most_common(1)[0]
    spaced = sum(count for token, count in counts.items() if " " in token)
    if corpus.layout.startswith("columns") and max(count, spaced) > counts.total() / 2 > 5:
        example = commonest if count > spaced else next(token for token in counts if " " in token)
        message = f"most tokens are like {shorten(example)}; `token_column` names the words' column"
        yield locate(message, corpus.path)
    if garbled := [token for token in counts if _GARBLED.search(token)]:
        message = (
            f"words that look like UTF-8 read as Latin-1: {len(garbled):,}, such as "
            f"{shorten(garbled[0])}; get the original file"
        )
        yield locate(message, corpus.path)


def _repairs(corpus: Corpus) -> Iterator[str]:
    if lines := corpus.repaired_lines:
        shown = ", ".join(map(str, lines[:_EXAMPLES_SHOWN]))
        message = (
            f"ill-formed entities repaired as conlleval does: {len(lines)} (from line {shown})"
        )
        yield locate(message, corpus.repaired_file or corpus.path, lines[0])


def _long_sentences(corpus: Corpus) -> Iterator[str]:
    if long := [s for s in corpus.sentences if len(s.tokens) > _LONG_SENTENCE]:
        longest = max(long, key=lambda sentence: len(sentence.tokens))
        message = (
            f"very long sentences, over {_LONG_SENTENCE} tokens: {len(long)}; this one has "
            f"{len(longest.tokens):,}"
        )
        if corpus.layout.startswith("columns"):
            message += "; are empty lines missing?"
        yield locate(message, longest.file or corpus.path, longest.lines[0])


def _rare_types(corpus: Corpus) -> Iterator[str]:
    rare = [
        f"{name} ({n})" for name, n in sorted(corpus.type_counts().items()) if n < ENOUGH_EXAMPLES
    ]
    if rare:
        message = (
            f"few examples, under {ENOUGH_EXAMPLES}, of {', '.join(rare)}; expect weak scores there"
        )
        yield locate(message, corpus.path)


class _Line(NamedTuple):
    file: str | None
    number: int


def _line(sentence: Sentence, position: int) -> _Line:
    return _Line(sentence.file, sentence.lines[position])


def _shown(line: _Line, beside: _Line) -> str:
    return f"line {line.number}" if line.file == beside.file else f"{line.file}:{line.number}"


def _disagreements(corpus: Corpus) -> Iterator[str]:
    """Names that have several types, or that are mostly tagged but sometimes left as O."""
    lines: dict[tuple[str, ...], dict[str, list[_Line]]] = defaultdict(lambda: defaultdict(list))
    for sentence in corpus.sentences:
        for start, end, entity_type in sentence.spans:
            lines[sentence.tokens[start:end]][entity_type].append(_line(sentence, start))
    lengths = defaultdict(set)
    for name in lines:
        lengths[name[0]].add(len(name))
    for sentence in corpus.sentences:
        tagged = {position for start, end, _ in sentence.spans for position in range(start, end)}
        for start, token in enumerate(sentence.tokens):
            for length in lengths.get(token, ()):
                name = sentence.tokens[start : start + length]
                if (
                    len(name) == length
                    and name in lines
                    and tagged.isdisjoint(range(start, start + length))
                ):
                    lines[name]["O"].append(_line(sentence, start))

    def is_mixed(uses: dict[str, list[_Line]]) -> bool:
        untagged = len(uses.get("O", ()))
        return len(uses) - bool(untagged) > 1 or 0 < 2 * untagged <= sum(map(len, uses.values()))

    mixed = [(name, uses) for name, uses in lines.items() if is_mixed(uses)]
    mixed.sort(key=lambda item: -sum(map(len, item[1].values())))
    for name, uses in mixed[:_EXAMPLES_SHOWN]:
        ways = sorted(uses.items(), key=lambda item: -len(item[1]))
        rarest = ways[-1][1][0]
        listed = ", ".join(f"{tag} {len(at)}× ({_shown(at[0], rarest)})" for tag, at in ways)
        message = f"{shorten(' '.join(name))} is tagged in different ways: {listed}"
        yield locate(message, rarest.file or corpus.path, rarest.number)
    if len(mixed) > _EXAMPLES_SHOWN:
        yield locate(
            f"{len(mixed) - _EXAMPLES_SHOWN} more names are tagged in different ways", corpus.path
        )


def _overlap(first: Corpus, second: Corpus) -> Iterator[str]:
    seen = {
        s.tokens for s in first.sentences if len(s.tokens) >= _SHORTEST_TELLING_SENTENCE or s.spans
    }
    if shared := [sentence for sentence in second.sentences if sentence.tokens in seen]:
        message = (
            f"overlap: {len(shared):,} of {len(second.sentences):,} sentences, from this one on, "
            f"are also in {first.path}; scores on them flatter a model trained on the other"
        )
        yield locate(message, shared[0].file or second.path, shared[0].lines[0])


def _similar_types(corpora: Sequence[Corpus]) -> Iterator[str]:
    counts = sum((corpus.type_counts() for corpus in corpora), Counter[str]())
    names = [name for name, _ in counts.most_common(_TYPES_COMPARED)]
    home = {name: corpus.path for corpus in reversed(corpora) for name in corpus.types}
    for common, rarer in combinations(names, 2):
        if _look_alike(common, rarer):
            message = (
                f"type {rarer} looks like {common} in {home[common]}; if they are one, "
                f'join them with `type_map` {{"{rarer}": "{common}"}}'
            )
            yield locate(message, home[rarer])


def _look_alike(first: str, second: str) -> bool:
    short, long = sorted(
        (re.sub(r"[\W_]", "", name.casefold()) for name in (first, second)), key=len
    )
    if short == long or (len(short) >= 3 and long.startswith(short)):
        return True
    return sorted(short) == sorted(long) or SequenceMatcher(None, short, long).ratio() >= 0.85
