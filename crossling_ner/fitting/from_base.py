"""Following a recipe that starts from a base, in memory."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import asdict, replace

from crossling_ner import __version__
from crossling_ner.corpus.datasets import Dataset
from crossling_ner.corpus.pieces import split_long
from crossling_ner.errors import UserError
from crossling_ner.fitting.progress import Progress, ProgressCallback
from crossling_ner.fitting.request import FitJob
from crossling_ner.fitting.resources import Resources
from crossling_ner.fitting.trained import Inputs, Trained
from crossling_ner.learning.examples import Example
from crossling_ner.learning.fine_tuning import Lesson, fine_tune
from crossling_ner.learning.starting import Outfit, fitted_out
from crossling_ner.limits import MAX_MODEL_TYPES
from crossling_ner.runtime.manifest import ARCHIVE_FORMAT
from crossling_ner.runtime.recipe import Recipe
from crossling_ner.runtime.stored import StoredModel
from crossling_ner.scoring.spans import SpanScores
from crossling_ner.tagging.tagger import Tagger
from crossling_ner.text.normalising import normalise
from crossling_ner.vectors.table import read_entries
from crossling_ner.vectors.usage import UsageCounts, count_usage, number_text

_LONGEST_SENTENCE = 256
_SETTINGS = {"output_dropout": 0.3, "caseless_rate": 0.1, "loss_per": "sentence"}


def examples_of(datasets: Iterable[Dataset]) -> Iterator[Example]:
    """The sentences of `datasets`, as training takes them."""
    for dataset in datasets:
        for sentence in dataset.sentences:
            for piece in split_long(sentence, _LONGEST_SENTENCE):
                tokens = tuple(map(normalise, piece.tokens))
                yield Example(dataset.language, tokens, piece.spans, dataset.types)


def types_by_language(datasets: Iterable[Dataset]) -> dict[str, set[str]]:
    """What any of each language's `datasets` was annotated for."""
    types: dict[str, set[str]] = {}
    for dataset in datasets:
        types.setdefault(dataset.language, set()).update(dataset.types)
    if (count := len(set().union(*types.values()))) > MAX_MODEL_TYPES:
        raise UserError(
            f"{count} entity types is over the limit of {MAX_MODEL_TYPES}; "
            "check `tag_column`, or join types with `type_map`"
        )
    return types


def train_from_base(
    job: FitJob,
    resources: Resources,
    inputs: Inputs,
    recipe: Recipe,
    stage: str,
    progress: ProgressCallback,
) -> Trained:
    """Train on `inputs` as `recipe` says, and tell `progress` of it under the name `stage`."""
    examples = list(examples_of(inputs.of_an_epoch(recipe, job.language)))
    start = _start(job, resources, inputs, recipe, examples)
    lesson = Lesson(examples, _usage_in_training(start, inputs), inputs.text.sample)
    shown = Progress(stage, 0, 1, epochs=recipe.epochs)

    def on_batch(done: int, total: int) -> None:
        nonlocal shown
        progress(shown := replace(shown, done=done, total=total))

    losses, scores = [], []
    kept, kept_epoch = start, 0
    for number, (model, loss) in enumerate(fine_tune(start, lesson, recipe, job.seed, on_batch), 1):
        losses.append(round(loss, 4))
        if inputs.dev:
            scores.append(round(_f1_on_tokens(model, inputs.dev), 4))
        if number <= recipe.keep_from_epoch or scores[-1] >= scores[kept_epoch - 1]:
            kept, kept_epoch = model, number
        progress(shown := replace(shown, epoch=number, dev_f1=scores[-1] if scores else None))
    return Trained(kept, {"loss": losses, "dev_f1": scores, "kept_epoch": kept_epoch})


def _start(
    job: FitJob, resources: Resources, inputs: Inputs, recipe: Recipe, examples: list[Example]
) -> StoredModel:
    old, earlier = resources.start, resources.earlier
    assert old
    languages = job.languages
    types = types_by_language(inputs.of_an_epoch(recipe, job.language))
    rules = dict(inputs.rules)
    if earlier:
        languages = list(dict.fromkeys([*languages, *old.languages]))
        for language in old.languages:
            types.setdefault(language, set()).update(earlier.types(language))
        rules = {name: own.concealed() for name, own in old.manifest.splitting.items()} | rules
        if again := sorted(set(resources.word_tables) & set(old.languages)):
            raise UserError(
                f"a continued model keeps its own vectors; leave out --vectors for {again[0]}",
                old.path,
            )
    outfit = Outfit(
        languages=languages,
        types=types,
        tag_scheme=recipe.tag_scheme,
        settings=_SETTINGS | {"dropout": recipe.dropout},
        usage={job.language: inputs.text.usage},
        # A new language could learn no marker of its own.
        marks_languages=bool(job.target) and len(languages) > 1,
        word_tables={name: read_entries(folder) for name, folder in resources.word_tables.items()},
        names=resources.names,
    )
    return fitted_out(old, outfit, examples, job.seed).changed(
        format=ARCHIVE_FORMAT,
        version=__version__,
        splitting={language: own.to_json() for language, own in rules.items()},
        mentions_agree=recipe.mentions_agree,
        recipe=asdict(recipe),
        card=None,
        calibration=None,
    )


def _usage_in_training(model: StoredModel, inputs: Inputs) -> Mapping[str, UsageCounts]:
    """A language that `model` keeps no counts of is trained with those of its sentences."""
    tables = model.config["embedders"]["usage"]["tables"]
    usage = {name: UsageCounts.from_table(model.table(table)) for name, table in tables.items()}
    for language in {dataset.language for dataset in inputs.train} - set(usage):
        own = (s.tokens for d in inputs.train if d.language == language for s in d.sentences)
        usage[language] = count_usage(number_text(own))
    return usage


def _f1_on_tokens(model: StoredModel, dev: Dataset) -> float:
    results = Tagger(model).tag(dev.sentences, dev.language)
    found = [result.sentences[0].spans for result in results]
    return SpanScores.of([sentence.spans for sentence in dev.sentences], found).overall().f1
