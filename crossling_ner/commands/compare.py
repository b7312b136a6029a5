import json
from argparse import ArgumentParser, Namespace

from crossling_ner.commands.arguments import add_reader_options, source_of
from crossling_ner.commands.predictions import read_system
from crossling_ner.errors import UserError
from crossling_ner.experiments.configs import differences, evaluate
from crossling_ner.scoring.bootstrap import difference_interval
from crossling_ner.scoring.spans import SpanScores


def add_arguments(parser: ArgumentParser) -> None:
    parser.usage = "%(prog)s GOLD FIRST SECOND [options]\n       %(prog)s CONFIG CONFIG"
    parser.add_argument(
        "files", nargs="+", metavar="FILE", help="FIRST and SECOND are models or prediction files"
    )
    parser.add_argument("--language", metavar="LANG", help="default: each model's target language")
    parser.add_argument("--json", action="store_true", help="print JSON, with rates from 0 to 1")
    add_reader_options(parser)


def run(arguments: Namespace) -> None:
    files = arguments.files
    if len(files) == 2 and all(name.endswith((".jsonnet", ".json")) for name in files):
        changed = {key: values for key, *values in differences(*map(evaluate, files))}
        lines = [f"{key}: {first} -> {second}" for key, (first, second) in changed.items()]
        print(
            json.dumps(changed, indent=2)
            if arguments.json
            else "\n".join(lines) or "No difference."
        )
    elif len(files) == 3:
        _compare_systems(arguments)
    else:
        raise UserError(
            "give a gold file and two models or prediction files, or two .jsonnet configs"
        )


def _compare_systems(arguments: Namespace) -> None:
    gold = source_of(arguments.files[0], arguments).read()
    first, second = (read_system(spec, gold, arguments) for spec in arguments.files[1:])
    wanted = [sentence.spans for sentence in gold.sentences]
    before, after = (SpanScores.of(wanted, system.spans).overall().f1 for system in (first, second))
    low, high = difference_interval(wanted, first.spans, second.spans)
    if arguments.json:
        print(
            json.dumps(
                {"f1": [before, after], "difference": after - before, "interval": [low, high]}
            )
        )
        return
    verdict = (
        "The second is better on this data."
        if low > 0
        else "The first is better on this data."
        if high < 0
        else "This data cannot tell them apart."
    )
    print(
        f"F1 {100 * before:6.2f}  {first.name}\nF1 {100 * after:6.2f}  {second.name}\n"
        f"Difference {100 * (after - before):+.2f} (95% paired bootstrap interval "
        f"{100 * low:+.2f} to {100 * high:+.2f}). {verdict}"
    )
