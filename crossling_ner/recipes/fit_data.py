"""The tagged sentences of a `fit`, read and checked."""

import copy
import logging

from crossling_ner.corpus import Corpus, Sentence
from crossling_ner.corpus.source import shuffled_positions
from crossling_ner.data.namespaces import check_language
from crossling_ner.data.reader import check_entity_lengths
from crossling_ner.errors import UserError, locate
from crossling_ner.recipes.fit_job import FitJob

logger = logging.getLogger(__name__)

_HELD_OUT_SHARE = 0.15
_MOST_HELD_OUT = 1000


class FitData:
    def __init__(self, job: FitJob) -> None:
        self._job = job
        named = [(job.language, source) for source in job.target] + list(job.sources)
        if not named:
            raise UserError("nothing to learn from; give a --target, a --source or both")
        self.corpora = [(check_language(language), source.read()) for language, source in named]
        self.languages = list(dict.fromkeys([job.language, *(name for name, _ in named)]))
        self.dev = job.dev.read() if job.dev else None
        self.scored = [s for _, c in self.corpora[: len(job.target) or 1] for s in c.sentences]
        """What can be held out: the target's sentences, or with no target the first source's."""
        self.scored_language = job.language if self.dev else named[0][0]
        self._check()

    def restricted_to(self, job: FitJob) -> "FitData":
        """The data of a job that has only some of this one's source languages."""
        part = copy.copy(self)
        part.languages = list(dict.fromkeys([job.language, *(name for name, _ in job.sources)]))
        part.corpora = [named for named in self.corpora if named[0] in part.languages]
        return part

    def split(self) -> tuple[frozenset[int], list[Sentence]]:
        """Which of `scored` to hold out of training, and the sentences to score on."""
        if self.dev:
            return frozenset(), self.dev.sentences
        count = min(_MOST_HELD_OUT, max(1, round(_HELD_OUT_SHARE * len(self.scored))))
        held_out = shuffled_positions(self.scored, self._job.seed)[:count]
        return frozenset(held_out), [self.scored[n] for n in sorted(held_out)]

    def describe(self) -> None:
        own = {span.type for sentence in self.scored for span in sentence.spans}
        for language, corpus in self.corpora:
            if not corpus.types & own:
                wanted = ", ".join(sorted(own))
                message = f"none of its types is one of {wanted}; `type_map` can rename them"
                logger.warning(locate(message, corpus.path))
            logger.info(
                "%s: %s sentences with %s from %s",
                language,
                f"{len(corpus.sentences):,}",
                ", ".join(sorted(corpus.types)),
                corpus.path,
            )

    def _check(self) -> None:
        job = self._job
        first: Corpus = self.corpora[0][1]
        if not any(sentence.spans for sentence in self.scored):
            raise UserError(
                "no entities to learn from; tag some, or check `tag_column`", first.path
            )
        if job.folds is not None and (job.dev or not 2 <= job.folds <= len(self.scored)):
            raise UserError(
                f"--folds must be from 2 to {len(self.scored)}, and takes the place of --dev"
            )
        if len(self.scored) < 2 and not job.dev:
            raise UserError(
                "one sentence is too few to hold some out; are empty lines missing?", first.path
            )
        if unknown := set(job.vectors) - set(self.languages):
            known = ", ".join(self.languages)
            raise UserError(f"--vectors names {min(unknown)}, but the languages are {known}")
        if job.vectors and not job.target:
            raise UserError("a new language has no word vectors; leave out --vectors")
        for _, corpus in self.corpora:
            check_entity_lengths(corpus)
