"""A plugin for the distributed test, which its worker processes import."""

import json
from pathlib import Path

from allennlp.training import TrainerCallback


@TrainerCallback.register("worker_log")
class WorkerLog(TrainerCallback):
    def on_start(self, trainer, **options):
        self._seen = []

    def on_batch(self, trainer, inputs, outputs, metrics, epoch, number, is_training, **options):
        if is_training and epoch == 1:
            pairs = zip(inputs[0]["language"], inputs[0]["tokens"], strict=True)
            self._seen += [f"{language}:{sentence.lines[0]}" for language, sentence in pairs]

    def on_end(self, trainer, **options):
        weights = sum(weight.sum().item() for weight in trainer.model.parameters())
        log = Path(self.serialization_dir, f"worker{trainer._rank}.json")
        log.write_text(json.dumps({"seen": self._seen, "weights": weights}))
