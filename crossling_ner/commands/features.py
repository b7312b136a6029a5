from argparse import ArgumentParser, Namespace

import crossling_ner
from crossling_ner.commands.arguments import positive
from crossling_ner.errors import UserError


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument(
        "model", metavar="MODEL", help="a model trained from lecture/maxent.jsonnet"
    )
    parser.add_argument("--count", type=positive, default=10, help="for each tag; default: 10")


def run(arguments: Namespace) -> None:
    model = crossling_ner.load(arguments.model).model
    from crossling_ner.models.maxent_tagger import MaxentTagger

    if not isinstance(model, MaxentTagger):
        fault = "only a maximum-entropy model has features; train lecture/maxent.jsonnet"
        raise UserError(fault, arguments.model)
    for tag, features in model.strongest_features(arguments.count).items():
        print(tag)
        for name, weight in features:
            print(f"  {weight:6.2f}  {name if name.isprintable() else repr(name)}")
