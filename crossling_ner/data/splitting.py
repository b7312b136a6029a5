"""The rules by which the dataset reader splits raw text."""

import json
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

from filelock import FileLock

from crossling_ner.corpus.datasets import Dataset
from crossling_ner.corpus.retokenising import rules_for
from crossling_ner.locations import MANIFEST
from crossling_ner.safe_writing import written_whole
from crossling_ner.text.rules import SplittingRules

_LEARNED_FILE = "splitting.json"


class RawTextRules:
    """
    Only training data may teach rules, and AllenNLP does not tell a reader which data it has. But
    it reads the training data first. So the first data of a run teaches them, and later readers
    find them in the run's `folder`, as a trained model's reader finds them in its manifest.
    """

    def __init__(self, folder: str | None) -> None:
        self._folder = Path(folder) if folder else None
        self._is_settled = False
        self.known: dict[str, SplittingRules] = {}
        # AllenNLP deletes an unpacked archive as soon as it has built the reader.
        if self._folder and (self._folder / MANIFEST).exists():
            with suppress(ValueError):  # a killed run may leave it cut, and will write it anew
                self._settle(json.loads((self._folder / MANIFEST).read_bytes())["splitting"])

    def of(self, datasets: Sequence[Dataset]) -> dict[str, SplittingRules]:
        """The rules of each language that has raw text among `datasets`."""
        if not self._is_settled:
            self._settle(self._learn_once(datasets))
        languages = {dataset.language for dataset in datasets if dataset.has_raw_text}
        return {language: self.known.get(language, SplittingRules()) for language in languages}

    def _settle(self, stored: dict[str, dict]) -> None:
        self.known = {name: SplittingRules.from_json(rules) for name, rules in stored.items()}
        self._is_settled = True

    def _learn_once(self, datasets: Sequence[Dataset]) -> dict[str, dict]:
        if self._folder is None or not self._folder.is_dir():
            return _learn(datasets)
        path = self._folder / _LEARNED_FILE
        with FileLock(path.with_suffix(".lock")):  # against distributed workers
            if not path.exists():
                with written_whole(path) as file:
                    json.dump(_learn(datasets), file)
            return json.loads(path.read_bytes())


def _learn(datasets: Sequence[Dataset]) -> dict[str, dict]:
    return {
        language: rules_for(
            [s for dataset in datasets if dataset.language == language for s in dataset.sentences]
        ).to_json()
        for language in dict.fromkeys(dataset.language for dataset in datasets)
    }
