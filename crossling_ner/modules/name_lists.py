"""A model's gazetteer, which lives in its archive."""

import json
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from crossling_ner.corpus import Sentence
from crossling_ner.corpus.gazetteer import Gazetteer, Match, fold_of, read_names
from crossling_ner.corpus.source import Source
from crossling_ner.locations import MANIFEST
from crossling_ner.vectors.store import ARCHIVE_FOLDER

STORED_NAMES = f"{ARCHIVE_FOLDER}/gazetteer.json"


class NameLists:
    """
    `lists` gives each type a file of names, or several. With `training_names`, the training data's
    entities are added, and in training a sentence sees only those of the other nine tenths.
    """

    def __init__(
        self, lists: Mapping[str, Any], training_names: bool, serialization_dir: str | None
    ) -> None:
        self._training_names = training_names
        self._stored = Path(serialization_dir, STORED_NAMES) if serialization_dir else None
        self._fold_of: dict[tuple[str, ...], int] = {}
        if serialization_dir and self._stored and Path(serialization_dir, MANIFEST).exists():
            stored = json.loads(self._stored.read_bytes())
            self.listed, learned = stored["listed"], stored["learned"]
        else:
            self.listed = {name: read_lists(files) for name, files in lists.items()}
            learned = {}
        every_type = {*self.listed, *learned}
        self._gazetteer = Gazetteer(
            {name: self.listed.get(name, []) + learned.get(name, []) for name in every_type}
        )

    def study(self, sentences: Sequence[Sentence]) -> None:
        learned: dict[str, list[str]] = {}
        if self._training_names:
            self._gazetteer = Gazetteer(self.listed)
            self._gazetteer.add_tagged(sentences)
            self._fold_of = {s.tokens: fold_of(n, len(sentences)) for n, s in enumerate(sentences)}
            for entity_type, names in self._gazetteer.names.items():
                learned[entity_type] = sorted(set(names) - set(self.listed.get(entity_type, ())))
        if self._stored:
            self._stored.parent.mkdir(exist_ok=True)
            self._stored.write_text(json.dumps({"listed": self.listed, "learned": learned}))

    def matches(self, sentence: Sentence, training: bool) -> list[Match]:
        held_out = self._fold_of.get(sentence.tokens) if training else None
        return self._gazetteer.matches(sentence.tokens, held_out)


def read_lists(files: str | list[str]) -> list[str]:
    sources = map(Source.parse, files if isinstance(files, list) else [files])
    return [name for s in sources for name in read_names(s.resolve()[0], s.options.encoding)]


def write_lists(names: Mapping[str, Sequence[str]], folder: Path) -> dict[str, str]:
    """Files of these names, as the `lists` argument takes them."""
    paths = {name: folder / f"names{number}.txt" for number, name in enumerate(names, 1)}
    for name, path in paths.items():
        path.write_text("\n".join(names[name]), encoding="utf-8")
    return {name: str(path) for name, path in paths.items()}
