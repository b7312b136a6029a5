"""One training of the recipe: its input files, its config and its run."""

import json
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, NamedTuple

from allennlp.common import Params

from crossling_ner.corpus import Sentence
from crossling_ner.corpus.raw_texts import TextWithSpans, has_raw_text, raw_texts
from crossling_ner.corpus.retokenising import retokenise, rules_for
from crossling_ner.data.datasets import Dataset
from crossling_ner.fitting.config_file import as_jsonnet
from crossling_ner.fitting.data import FitData
from crossling_ner.fitting.earlier_model import EarlierModel
from crossling_ner.fitting.plan import Inputs, plan
from crossling_ner.fitting.progress import ProgressCallback
from crossling_ner.fitting.quiet_training import train
from crossling_ner.fitting.request import FitJob
from crossling_ner.fitting.resources import Resources
from crossling_ner.fitting.untagged import FromText, write_from_text
from crossling_ner.fitting.workspace import Workspace
from crossling_ner.runtime.manifest import update_manifest
from crossling_ner.text.rules import SplittingRules, learn_rules


class Trained(NamedTuple):
    folder: Path
    """AllenNLP's serialization directory, which `load` opens."""
    datasets: Sequence[Dataset]
    """What it was trained on, in the order of `FitData.datasets`."""
    dev_chose_epoch: bool


@dataclass(frozen=True)
class Training:
    """What all the trainings of one job have in common."""

    job: FitJob
    data: FitData
    resources: Resources
    workspace: Workspace
    progress: ProgressCallback
    earlier: EarlierModel | None = None
    model_labelled: Dataset | None = None

    def run(self, stage: str, held_out: Collection[int], dev: Sequence[Sentence] | None) -> Trained:
        """
        stage: the training's name, in progress reports and on disk.
        held_out: the positions in `data.scorable` to leave out.
        dev: sentences to follow the score on, which may choose the epoch.
        """
        datasets = self.data.without(frozenset(held_out))
        unseen = [*(self.data.scorable[n] for n in held_out), *(dev or ())]
        inputs = self._write_inputs(datasets, dev, unseen)
        config = self.workspace.aside / "fit.jsonnet"
        arguments = plan(self.job, inputs, self.resources)
        config.write_text(as_jsonnet(arguments, config.parent, self.job.changes), encoding="utf-8")
        folder = self.workspace.runs / stage.lower().replace(" ", "-")[:100]
        train(Params.from_file(config), folder, stage, self.progress)
        update_manifest(folder, mentions_agree=self.resources.mentions_agree)
        return Trained(folder, datasets, inputs.dev_chooses_epoch)

    def _write_inputs(
        self, datasets: list[Dataset], dev: Sequence[Sentence] | None, unseen: Sequence[Sentence]
    ) -> Inputs:
        language = self.data.scored_language
        scored = Dataset(language, "dev", dev, self._dev_types(dev)) if dev else None
        raw = {d.language for d in [*datasets, scored] if d and d.has_raw_text}
        rules = {name: self._rules(name, datasets) for name in sorted(raw)}

        def written(name: str, dataset: Dataset) -> Dataset:
            sentences = dataset.sentences
            if dataset.language in rules:
                sentences = retokenise(sentences, rules[dataset.language])
            return replace(dataset, path=self.workspace.keep(name, sentences), sentences=sentences)

        splitting = self.workspace.inputs / "splitting.json"
        if rules:
            splitting.write_text(json.dumps({name: own.to_json() for name, own in rules.items()}))
        dev_name = "dev"
        if dev and has_raw_text(dev):
            self.workspace.keep("dev", map(_as_row, raw_texts(dev)))  # for `evaluate`
            dev_name = "dev-tokens"
        numbered = {
            f"train{n}.{dataset.language}": dataset for n, dataset in enumerate(datasets, 1)
        }
        return Inputs(
            [written(name, dataset) for name, dataset in numbered.items() if dataset.sentences],
            written("model-labelled", self.model_labelled) if self.model_labelled else None,
            written(dev_name, scored) if scored else None,
            str(splitting) if rules else None,
            self._from_text(datasets, unseen, rules),
        )

    def _from_text(
        self,
        datasets: Sequence[Dataset],
        scored: Sequence[Sentence],
        raw_rules: Mapping[str, SplittingRules],
    ) -> FromText | None:
        """`raw_rules` are those of the languages that have raw text."""
        language, text = self.job.language, self.job.text
        if not (text or self.resources.base):
            return None
        tagged = [s for d in datasets if d.language == language for s in d.sentences]
        if language in raw_rules:
            rules = raw_rules[language]
            tagged = retokenise(tagged, rules)
        else:  # as the archive's own will be learned
            rules = learn_rules(s.tokens for s in tagged) if text and tagged else SplittingRules()
        return write_from_text(tagged, scored, text, rules, self.workspace.inputs, language)

    def _dev_types(self, dev: Sequence[Sentence]) -> frozenset[str]:
        return self.data.scored_types | {span.type for sentence in dev for span in sentence.spans}

    def _rules(self, language: str, datasets: Sequence[Dataset]) -> SplittingRules:
        """How to split `language`, as its training sentences alone teach it."""
        sentences = [s for d in datasets if d.language == language for s in d.sentences]
        if self.earlier and (kept := self.earlier.rules_to_keep(language, sentences)):
            return kept
        return rules_for(sentences, self.resources.pieces())


def _as_row(marked: TextWithSpans) -> dict[str, Any]:
    """Each name is quoted, so that no reader has to guess what the offsets count."""
    entities = [
        {"text": marked.text[start:end], "type": name, "start": start, "end": end}
        for start, end, name in marked.spans
    ]
    named = {} if marked.document is None else {"document": marked.document}
    return {**named, "text": marked.text, "entities": entities}
