import json
from argparse import ArgumentParser, Namespace
from pathlib import Path

from crossling_ner.commands.arguments import positive
from crossling_ner.errors import UserError
from crossling_ner.experiments.configs import evaluate
from crossling_ner.stack import import_allennlp


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("config", type=Path, metavar="CONFIG")
    parser.add_argument("--out", required=True, type=Path, metavar="DIR", help="gets best.json")
    budget = parser.add_mutually_exclusive_group()
    budget.add_argument(
        "--trials", type=positive, default=20, metavar="N", help="in all; default: 20"
    )
    budget.add_argument("--grid", action="store_true", help="try every combination, unpruned")
    parser.add_argument(
        "--space",
        type=Path,
        metavar="FILE",
        help="dotted keys with their values; default: the paper's",
    )
    parser.add_argument("--storage", metavar="URL", help="Optuna's; default: DIR/study.db")
    parser.add_argument("--name", help="the study's; default: the config's")
    parser.add_argument("--seed", type=int, default=0)


def run(arguments: Namespace) -> None:
    config = evaluate(arguments.config)
    space = evaluate(arguments.space) if arguments.space else None
    lists = space.values() if isinstance(space, dict) and space else [None]
    if arguments.space and not all(isinstance(values, list) and values for values in lists):
        raise UserError(
            "expected lists by key, as in {'model.dropout': [0.3, 0.5]}", arguments.space
        )
    import_allennlp()
    from crossling_ner.experiments.search import paper_space, search, with_values

    arguments.out.mkdir(parents=True, exist_ok=True)
    values, f1 = search(
        config,
        space or paper_space(config),
        storage=arguments.storage or f"sqlite:///{arguments.out.resolve() / 'study.db'}",
        name=arguments.name or arguments.config.stem,
        trials=None if arguments.grid else arguments.trials,
        seed=arguments.seed,
    )
    best = arguments.out / "best.json"
    best.write_text(json.dumps(with_values(config, values), indent=2) + "\n")
    print(
        f"Best dev F1 {100 * f1:.2f}, with", *(f"  {k}: {v}" for k, v in values.items()), sep="\n"
    )
    print(f"Config: {best}")
