"""The paper's closing proposal: bilingual vectors that are learned together with the tagger."""

from collections.abc import Iterable
from functools import lru_cache
from typing import Any

import torch
from allennlp.common.checks import ConfigurationError
from allennlp.common.util import is_distributed
from allennlp.data import Instance, Vocabulary
from allennlp.training import GradientDescentTrainer, TrainerCallback

from crossling_ner.data import namespaces
from crossling_ner.errors import without_traceback
from crossling_ner.modules.embedders.word_vectors import WordVectors
from crossling_ner.vectors import bilbowa
from crossling_ner.vectors.plain_text import MAX_WORDS, MIN_COUNT, EncodedText, default_text


@lru_cache(maxsize=1)  # the vocabulary and the callback read the same text
def _read_texts(
    languages: tuple[str, ...], min_count: int
) -> tuple[dict[str, EncodedText], list[tuple[bilbowa.Side, bilbowa.Side]]]:
    with without_traceback():
        plain = {language: [default_text(language)] for language in languages}
        parallel = bilbowa.default_parallel(languages)
        return bilbowa.read_texts(plain, parallel, min_count=min_count, max_words=MAX_WORDS)


@Vocabulary.register("with_plain_text", constructor="with_plain_text")
class PlainTextVocabulary(Vocabulary):
    @classmethod
    def with_plain_text(
        cls, instances: Iterable[Instance], languages: list[str], min_count: int = MIN_COUNT
    ) -> Vocabulary:
        """
        The vocabulary of `instances`, and the words that the plain and parallel text of
        `languages` has `min_count` times. The text is the default of `vectors bilbowa`.
        """
        texts, _ = _read_texts(tuple(languages), min_count)
        words = {
            namespaces.words_of(language): list(map(namespaces.escape, text.words))
            for language, text in texts.items()
        }
        return Vocabulary.from_instances(instances, tokens_to_add=words)


@TrainerCallback.register("joint_bilbowa")
class JointBilbowa(TrainerCallback):
    """
    Takes BilBOWA's steps on the tagger's own word vectors, between the tagger's batches, so both
    losses shape one table from the start. It needs the vocabulary `with_plain_text`, and a
    `word_vectors` embedder with `lowercase` and no tables.

    Args:
        embedder: That embedder's name.
        epochs: BilBOWA's passes over the text, which are spread over the whole training.
        min_count: The vocabulary's.
        every: How many of the tagger's batches lie between BilBOWA's turns.
    """

    def __init__(
        self,
        serialization_dir: str,
        embedder: str = "words",
        epochs: int = bilbowa.Settings.epochs,
        min_count: int = MIN_COUNT,
        every: int = 20,
    ) -> None:
        super().__init__(serialization_dir)
        if is_distributed():
            raise ConfigurationError("expected one worker for `joint_bilbowa`, got `distributed`")
        self._embedder, self._epochs = embedder, epochs
        self._min_count, self._every = min_count, every
        self._jobs_done = 0
        self._recovered: dict[str, torch.Tensor] = {}
        self._tables: dict[str, tuple[torch.Tensor, torch.Tensor]] = {}
        """For each language, the tagger's table and the rows that BilBOWA's words have in it."""

    def on_start(self, trainer: GradientDescentTrainer, **kwargs: Any) -> None:
        model = trainer.model
        texts, aligned = _read_texts(tuple(model.languages), self._min_count)
        embedders = model.embedders.parts[self._embedder]
        for language, text in texts.items():
            embedder = embedders[language]
            if not isinstance(embedder, WordVectors) or embedder.vectors[language].table:
                raise ConfigurationError(f"expected {self._embedder} to be words with no table")
            rows = torch.tensor(embedder.vectors[language].rows_of(text.words))
            if not rows.all():
                raise ConfigurationError("expected the vocabulary `with_plain_text`, of that count")
            self._tables[language] = (embedder.vectors[language].corrections.weight.data, rows)
        settings = bilbowa.Settings(
            width=embedders.get_output_dim(), epochs=self._epochs, seed=torch.initial_seed()
        )
        self._learner = bilbowa.Learner(texts, aligned, settings)
        for language, contexts in self._recovered.items():
            self._learner.contexts[language][:] = contexts.numpy()
        if not self._recovered:
            self._give_vectors()

    def on_batch(
        self,
        trainer: GradientDescentTrainer,
        batch_inputs: Any,
        batch_outputs: Any,
        batch_metrics: Any,
        epoch: int,
        batch_number: int,
        is_training: bool,
        **kwargs: Any,
    ) -> None:
        batches = len(trainer.data_loader)
        if not is_training or (batch_number % self._every and batch_number < batches):
            return
        progress = (epoch + batch_number / batches) / trainer._num_epochs
        due = round(progress * len(self._learner.jobs))
        for language, (table, rows) in self._tables.items():
            self._learner.vectors[language][:] = table[rows].cpu().numpy()
        for job in self._learner.jobs[self._jobs_done : due]:
            self._learner.work(job)
        self._jobs_done = due
        self._give_vectors()

    def _give_vectors(self) -> None:
        for language, (table, rows) in self._tables.items():
            table[rows] = torch.from_numpy(self._learner.vectors[language]).to(table.device)

    def state_dict(self) -> dict[str, Any]:
        contexts = {name: torch.from_numpy(own) for name, own in self._learner.contexts.items()}
        return {"jobs_done": self._jobs_done, "contexts": contexts}

    def load_state_dict(self, state_dict: dict[str, Any]) -> None:
        self._jobs_done, self._recovered = state_dict["jobs_done"], state_dict["contexts"]
