"""One training of a job: its sentences, its recipe, and the trainer that follows it."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace

from crossling_ner.corpus import Sentence
from crossling_ner.corpus.datasets import Dataset, tokens_by_language, with_names_only
from crossling_ner.corpus.retokenising import retokenise, rules_for
from crossling_ner.fitting.careful import train_carefully
from crossling_ner.fitting.data import FitData
from crossling_ner.fitting.from_base import train_from_base
from crossling_ner.fitting.plan import plan
from crossling_ner.fitting.progress import ProgressCallback
from crossling_ner.fitting.request import FitJob
from crossling_ner.fitting.resources import Resources
from crossling_ner.fitting.trained import Inputs, Trained
from crossling_ner.fitting.untagged import learn_from_text
from crossling_ner.fitting.workspace import Workspace
from crossling_ner.text.rules import SplittingRules


@dataclass(frozen=True)
class Training:
    """What all the trainings of one job have in common."""

    job: FitJob
    data: FitData
    resources: Resources
    workspace: Workspace
    progress: ProgressCallback
    model_labelled: Dataset | None = None

    def run(
        self, stage: str, held_out: Collection[int] = (), dev: Sequence[Sentence] | None = None
    ) -> Trained:
        """
        stage: the training's name, in progress reports and on disk.
        held_out: the positions in `data.scorable` to leave out.
        dev: sentences to follow the score on, which may choose the epoch.
        """
        inputs = self._inputs(held_out, dev)
        types = frozenset().union(*(dataset.types for dataset in inputs.train))
        dev_spans = [span for sentence in dev or () for span in sentence.spans]
        amounts = replace(
            self.resources.amounts,
            tokens=tokens_by_language(inputs.train),
            untagged_tokens=sum(map(len, inputs.text.sample)),
            model_labelled_tokens=inputs.model_labelled.token_count()
            if inputs.model_labelled
            else 0,
            dev_entities=sum(span.type in types for span in dev_spans),
        )
        recipe = plan(self.job, amounts)
        if recipe.from_base:
            train = train_carefully if self.resources.careful_start else train_from_base
            return train(self.job, self.resources, inputs, recipe, stage, self.progress)
        from crossling_ner.training.recipe_run import train_in_allennlp

        return train_in_allennlp(self, inputs, recipe, stage)

    def _inputs(self, held_out: Collection[int], dev: Sequence[Sentence] | None) -> Inputs:
        datasets = self.data.without(frozenset(held_out))
        languages = dict.fromkeys(dataset.language for dataset in datasets)
        rules = {language: self._rules(language, datasets) for language in languages}

        def split(dataset: Dataset) -> Dataset:
            own = rules.get(dataset.language, SplittingRules())
            return replace(dataset, sentences=retokenise(dataset.sentences, own))

        train, target = list(map(split, datasets)), self.job.language
        scorable = self.data.scorable
        text = learn_from_text(
            [s for dataset in train if dataset.language == target for s in dataset.sentences],
            [*(scorable[n] for n in held_out), *(dev or ())],
            self.resources.texts,
            rules.get(target, SplittingRules()),
        )
        scored = None
        if dev:
            types = self.data.scored_types | {span.type for s in dev for span in s.spans}
            scored = split(Dataset(self.data.scored_language, "dev", dev, types))
        labelled = split(self.model_labelled) if self.model_labelled else None
        return Inputs(train, labelled, scored, rules, text)

    def _rules(self, language: str, datasets: Sequence[Dataset]) -> SplittingRules:
        """How to split `language`, as its training sentences alone teach it."""
        sentences = [
            with_names_only(s) for d in datasets if d.language == language for s in d.sentences
        ]
        earlier = self.resources.earlier
        if earlier and (kept := earlier.rules_to_keep(language, sentences)):
            return kept.concealed()
        rules = rules_for(sentences, self.resources.pieces())
        return rules.concealed(token for sentence in sentences for token in sentence.tokens)
