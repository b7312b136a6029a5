"""The user's untagged text, and what `fit` makes of it."""

import logging
import os
import random
import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from itertools import chain
from typing import Any, NamedTuple

import numpy as np

from crossling_ner.corpus import Sentence
from crossling_ner.corpus.documents import read_documents
from crossling_ner.corpus.documents.contents import as_text_source
from crossling_ner.corpus.source import split_settings
from crossling_ner.errors import UserError
from crossling_ner.files import STANDARD_INPUT
from crossling_ner.text.normalising import normalise
from crossling_ner.text.rules import SplittingRules
from crossling_ner.text.splitter import Splitter
from crossling_ner.vectors.usage import (
    BOUNDARY,
    MAX_WORDS,
    NumberedText,
    UsageCounts,
    count_usage,
    number_text,
)

logger = logging.getLogger(__name__)

_FILE_NAME = re.compile(r"\S+\.[a-z0-9]{2,5}")
_LONGEST_PATH = 1000
_MOST_CHARACTERS = 10 * MAX_WORDS
_FEWEST_TOKENS_TO_LABEL = 10_000
_SAMPLE_TOKENS = 60_000
_SAMPLED_LENGTHS = range(4, 120)  # not headings, nor text whose sentence ends were lost


class FromText(NamedTuple):
    """What training gets of the target's text."""

    usage: UsageCounts
    sample: Sequence[Sequence[str]] = ()
    """Sentences for the model to label."""


@dataclass(frozen=True)
class UntaggedText:
    paths: Sequence[str] = ()
    """Files and folders of anything that `tag` reads."""
    strings: Sequence[str] = field(default=(), repr=False)
    encoding: str | None = None

    def __bool__(self) -> bool:
        return bool(self.paths or self.strings)

    def check(self) -> None:
        """Refuse what cannot be read, before anything slow begins."""
        for path in (as_text_source(spec).path for spec in self.paths):
            if path == STANDARD_INPUT or not (os.path.isfile(path) or os.path.isdir(path)):
                raise UserError("no such file or folder; --text takes one, and no pipe", path)

    def read(self) -> list[str]:
        """The texts, up to as many as training could use."""
        documents = read_documents(self.paths, encoding=self.encoding)
        texts, characters = [], 0
        for text in chain(self.strings, (document.text for document in documents)):
            texts.append(text)
            characters += len(text)
            if characters > _MOST_CHARACTERS:
                break
        if self and not any(map(str.strip, texts)):
            raise UserError("--text has no words; check the path", next(iter(self.paths), None))
        if self:
            logger.info("%s characters of untagged text", f"{characters:,}")
        return texts


def untagged_text(given: Any, encoding: str | None = None) -> UntaggedText:
    """
    given: a path, or an iterable of paths and texts. A string among many is a path if there is
        such a file or folder, or if it looks like a file's name.
    encoding: of the files.
    """
    if given is None or isinstance(given, str | os.PathLike):
        if isinstance(given, str) and "\n" in given:
            raise UserError("`text` as one string is a path; give a text in a list, as [text]")
        return UntaggedText([os.path.expanduser(given)] if given else [], encoding=encoding)
    if (
        isinstance(given, bytes | dict)
        or hasattr(given, "columns")
        or not isinstance(given, Iterable)
    ):
        raise UserError(f"expected paths or strings as `text`, got {type(given).__name__}")
    paths, strings, characters = [], [], 0
    for position, item in enumerate(given):
        if not isinstance(item, str | os.PathLike):
            raise UserError(f"text[{position}] is a {type(item).__name__}; give paths or strings")
        if isinstance(item, str) and not _is_path(item):
            strings.append(item)
            characters += len(item)
            if characters > _MOST_CHARACTERS:
                logger.warning("Only the first %s texts are used", f"{len(strings):,}")
                break
        else:
            paths.append(os.path.expanduser(item))
    return UntaggedText(paths, strings, encoding)


def _is_path(item: str) -> bool:
    if len(item) > _LONGEST_PATH or not any(map(str.isalnum, item)):  # "." may well be a text
        return False
    is_file_name = bool(_FILE_NAME.fullmatch(item)) and not item.startswith(("http", "www."))
    return is_file_name or os.path.exists(split_settings(os.path.expanduser(item))[0])


def learn_from_text(
    tagged: Sequence[Sentence],
    scored: Sequence[Sentence],
    texts: Sequence[str],
    rules: SplittingRules,
) -> FromText:
    """
    The words' usage, and if there is enough text, a sample of its sentences.

    tagged: the target's training sentences, which count as text too.
    scored: the sentences that the model will be scored on, which are never in the sample.
    texts: the untagged ones.
    rules: how the target's text is split.
    """
    splitter = Splitter(rules)
    untagged = (sentence.tokens for text in texts for sentence in splitter.sentences([text]))
    numbered = number_text(chain((sentence.tokens for sentence in tagged), untagged))
    if not numbered.is_whole:
        logger.warning("Only the first %s tokens of the text are used", f"{MAX_WORDS:,}")
    if not (tagged and texts) or numbered.size < _FEWEST_TOKENS_TO_LABEL:
        return FromText(count_usage(numbered))
    return FromText(count_usage(numbered), _sample(numbered, [*tagged, *scored]))


def _sample(text: NumberedText, left_out: Sequence[Sentence]) -> list[list[str]]:
    """Distinct sentences from all over the `text`."""
    # Joined, since a corpus may divide a sentence into other tokens than the splitter does.
    seen = {"".join(map(normalise, sentence.tokens)) for sentence in left_out}
    edges = np.flatnonzero(text.tokens == BOUNDARY)
    sample, size = [], 0
    for place in random.Random(0).sample(
        range(len(edges) - 1), min(len(edges) - 1, _SAMPLE_TOKENS)
    ):
        words = [text.spellings[n] for n in text.tokens[edges[place] + 1 : edges[place + 1]]]
        if len(words) in _SAMPLED_LENGTHS and "".join(words) not in seen:
            seen.add("".join(words))
            sample.append(words)
            size += len(words)
        if size >= _SAMPLE_TOKENS:
            break
    return sample
