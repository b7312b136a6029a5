"""A user's untagged text as a pool of sentences, for `suggest` and `distill`."""

import logging
from collections.abc import Iterable, Sequence

from crossling_ner.corpus import Sentence
from crossling_ner.corpus.source import TextFile
from crossling_ner.errors import UserError
from crossling_ner.limits import MAX_POOL_SENTENCES
from crossling_ner.tagging.inputs import read_passages
from crossling_ner.tagging.passages import Passage
from crossling_ner.tagging.tagger import Tagger

logger = logging.getLogger(__name__)


def new_sentences(
    tagger: Tagger, files: Sequence[TextFile], language: str, tagged: Iterable[Sentence]
) -> list[Passage]:
    """A passage for each distinct sentence that is not among those `tagged` already."""
    seen = set(map(_letters, tagged))
    pool: list[Passage] = []
    total = 0
    for path, kind, options in files:
        for passage in read_passages(tagger, path, kind, language, options):
            for sentence, starts in zip(passage.sentences, passage.starts, strict=True):
                total += bool(sentence.tokens)
                if total > MAX_POOL_SENTENCES:
                    limit = f"{MAX_POOL_SENTENCES:,} sentences"
                    raise UserError(f"over the limit of {limit}; give a part of the text", path)
                if sentence.tokens and (letters := _letters(sentence)) not in seen:
                    seen.add(letters)
                    end = starts[-1] + len(sentence.tokens[-1])
                    text = passage.text[starts[0] - passage.offset : end - passage.offset]
                    pool.append(Passage.of_tokens(sentence, language, " ".join(text.split())))
    if not pool:
        raise UserError("the text has no sentence that is not tagged already", files[0].path)
    logger.info("The text has %s sentences, %s of them new", f"{total:,}", f"{len(pool):,}")
    return pool


def _letters(sentence: Sentence) -> str:
    """Equal for one sentence however it was split into tokens."""
    return "".join("".join(sentence.tokens).split())
