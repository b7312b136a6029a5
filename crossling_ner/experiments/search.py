"""The paper's hyperparameter search (section 4.4), through Optuna. It never reads test data."""

import copy
import json
import logging
import random
import tempfile
import warnings
from collections import defaultdict
from contextvars import ContextVar
from itertools import chain, product
from pathlib import Path
from typing import Any

from allennlp.common import Params
from allennlp.training import GradientDescentTrainer, TrainerCallback

from crossling_ner.errors import UserError
from crossling_ner.stack import import_extra
from crossling_ner.training.quiet_training import train_quietly

logger = logging.getLogger(__name__)

Space = dict[str, list[Any]]

_SIZES: Space = {
    "model.encoder.hidden_size": [100, 150, 200, 250, 300],
    "model.embedders.filters.max_width": [4, 5, 6, 7, 8, 9],
    "model.embedders.filters.filters": [10, 15, 20, 25, 30],
}
_SGD_RATES = [step / 20 for step in range(1, 11)]
_ADAM_RATES = [0.0005, 0.001, 0.002, 0.003, 0.005, 0.01]

_trial: ContextVar[Any] = ContextVar("trial")


@TrainerCallback.register("report_to_optuna")
class ReportToOptuna(TrainerCallback):
    def on_epoch(
        self, trainer: GradientDescentTrainer, metrics: dict[str, Any], epoch: int, **kwargs: Any
    ) -> None:
        _trial.get().report(metrics["validation_f1"], epoch)
        if _trial.get().should_prune():
            raise import_extra("optuna", "experiments").TrialPruned


def paper_space(config: dict[str, Any]) -> Space:
    """The paper's rates are for SGD, so a config that uses Adam gets others."""
    is_sgd = "sgd" in config.get("trainer", {}).get("optimizer", {}).get("type", "")
    return {**_SIZES, "trainer.optimizer.lr": _SGD_RATES if is_sgd else _ADAM_RATES}


def with_values(config: dict[str, Any], values: dict[str, Any]) -> dict[str, Any]:
    changed = copy.deepcopy(config)
    for key, value in values.items():
        *parents, name = key.split(".")
        part = changed
        for parent in parents:
            part = part.get(parent, {}) if isinstance(part, dict) else {}
        if not isinstance(part, dict) or name not in part:
            raise UserError(f"the config has no {key}; name its own keys with --space")
        part[name] = value
    return changed


def search(
    config: dict[str, Any], space: Space, *, storage: str, name: str, trials: int | None, seed: int
) -> tuple[dict[str, Any], float]:
    """
    The best values and their dev F1. With `trials`, a pruned search runs until the study has that
    many; without, the whole grid. Processes that share a storage and a name share the work.
    """
    optuna = import_extra("optuna", "experiments")
    optuna.logging.set_verbosity(optuna.logging.WARNING)
    with_values(config, dict.fromkeys(space))
    if "validation_data_path" not in config or "callbacks" not in config.get("trainer", {}):
        raise UserError("a search needs a neural model's config with a `validation_data_path`")
    blind = {key: value for key, value in config.items() if key != "test_data_path"}
    study = optuna.create_study(
        storage=storage, study_name=name, direction="maximize", load_if_exists=True
    )
    if study.user_attrs.get("search", [blind, space]) != [blind, space]:
        raise UserError(f"study {name} has another config or space; choose another --out or --name")
    study.set_user_attr("search", [blind, space])
    states = optuna.trial.TrialState

    def run_a_trial() -> None:
        study.optimize(lambda trial: _dev_f1(trial, blind, space), n_trials=1)

    if trials is None:
        study.pruner = optuna.pruners.NopPruner()
        while values := _next_combination(study, space, seed):
            with warnings.catch_warnings():
                warnings.simplefilter("ignore", optuna.exceptions.ExperimentalWarning)
                study.sampler = optuna.samplers.PartialFixedSampler(
                    values, optuna.samplers.RandomSampler()
                )
            run_a_trial()
    else:
        # Counting past trials keeps a restarted or second process from drawing the same values.
        study.sampler = optuna.samplers.TPESampler(seed=seed + len(study.trials))
        study.pruner = optuna.pruners.MedianPruner(n_startup_trials=3, n_warmup_steps=2)
        while len(study.get_trials(states=(states.COMPLETE, states.PRUNED))) < trials:
            run_a_trial()
    return study.best_params, study.best_value


def _next_combination(study: Any, space: Space, seed: int) -> dict[str, Any] | None:
    """
    One that has no score yet. Optuna's own grid would take an interrupted trial for done. A killed
    trial looks like another process's, so those that seem to be running come last.
    """
    grid = [dict(zip(space, values, strict=True)) for values in product(*space.values())]
    random.Random(seed).shuffle(grid)
    tried: dict[str, list[dict[str, Any]]] = defaultdict(list)
    for trial in study.get_trials(deepcopy=False):
        tried[trial.state.name].append(trial.params)
    left = [values for values in grid if values not in tried["COMPLETE"]]
    free = (values for values in left if values not in tried["RUNNING"])
    return next(chain(free, left), None)


def _dev_f1(trial: Any, config: dict[str, Any], space: Space) -> float:
    values = {key: trial.suggest_categorical(key, choices) for key, choices in space.items()}
    settings = with_values(config, values)
    settings["trainer"]["callbacks"].append({"type": "report_to_optuna"})
    logger.info("Trial %d: %s", trial.number + 1, json.dumps(values))
    _trial.set(trial)
    with tempfile.TemporaryDirectory() as folder:
        train_quietly(Params(settings), Path(folder), f"Trial {trial.number + 1}")
        return json.loads(Path(folder, "metrics.json").read_bytes())["best_validation_f1"]
