"""Span scores by language and type, as an AllenNLP metric."""

from collections import defaultdict
from collections.abc import Iterable, Sequence

from allennlp.training.metrics import Metric

from crossling_ner.corpus import Span
from crossling_ner.scoring.spans import SpanScores


@Metric.register("language_span_f1")
class LanguageSpanF1(Metric):
    """
    Gives `precision`, `recall` and `f1` for the target language and `pooled_f1` for all together;
    at the end of an epoch also `f1_de`, `f1_de_PER` and so on for all three rates.
    """

    def __init__(self, target: str) -> None:
        self._target = target
        self._scores: dict[str, SpanScores] = defaultdict(SpanScores)

    def __call__(
        self,
        predicted: Iterable[Sequence[Span]],
        gold: Iterable[Sequence[Span]],
        languages: Iterable[str],
    ) -> None:
        for found, wanted, language in zip(predicted, gold, languages, strict=True):
            self._scores[language].add(wanted, found)

    def get_metric(self, reset: bool = False) -> dict[str, float]:
        if not self._scores:
            return {}
        metrics = self._scores.get(self._target, SpanScores()).overall().rates()
        metrics["pooled_f1"] = sum(self._scores.values(), SpanScores()).overall().f1
        if reset:
            for language, scores in self._scores.items():
                parts = {f"{language}_{name}": counts for name, counts in scores.by_type().items()}
                for part, counts in {language: scores.overall(), **parts}.items():
                    metrics |= {f"{name}_{part}": rate for name, rate in counts.rates().items()}
            self.reset()
        return metrics

    def reset(self) -> None:
        self._scores.clear()
