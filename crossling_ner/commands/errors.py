from argparse import ArgumentParser, Namespace

from crossling_ner.commands.arguments import add_reader_options, positive, source_of
from crossling_ner.commands.predictions import read_system
from crossling_ner.errors import UserError
from crossling_ner.scoring.mistakes import by_kind, by_novelty, changes
from crossling_ner.scoring.tables import Table, as_html, as_text
from crossling_ner.stack import import_allennlp


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("gold", metavar="GOLD")
    parser.add_argument("first", metavar="FIRST", help="a model, or a file of predictions")
    parser.add_argument("second", nargs="?", metavar="SECOND", help="another, to set against it")
    parser.add_argument("--train", metavar="FILE", help="tell names seen in this file from others")
    parser.add_argument(
        "--filters", action="store_true", help="show what excites a model's filters"
    )
    parser.add_argument("--language", metavar="LANG", help="default: each model's target language")
    parser.add_argument("--rows", type=positive, default=10, help="for each list; default: 10")
    parser.add_argument("--to", choices=("text", "html"), default="text")
    add_reader_options(parser)


def run(arguments: Namespace) -> None:
    if arguments.filters:
        import_allennlp("`--filters`")
    gold = source_of(arguments.gold, arguments).read()
    training = source_of(arguments.train, arguments).read() if arguments.train else None
    specs = filter(None, (arguments.first, arguments.second))
    systems = [read_system(spec, gold, arguments) for spec in specs]
    tables: list[Table] = []
    for name, spans, _ in systems:
        tables += by_kind(gold.sentences, spans, name, arguments.rows)
        if training:
            tables.append(by_novelty(gold.sentences, spans, name, training.sentences))
    if arguments.second:
        tables += changes(gold.sentences, systems[0].spans, systems[1].spans, arguments.rows)
    if arguments.filters:
        from crossling_ner.experiments.filters import filter_tables

        words = [token for sentence in gold.sentences for token in sentence.tokens]
        found = [
            table
            for name, _, tagger in systems
            if tagger
            for table in filter_tables(
                tagger.model, tagger.choose_language(arguments.language), words, name
            )
        ]
        if not found:
            raise UserError("--filters needs a model with the paper's character CNN; leave it out")
        tables += found
    print(as_html(tables) if arguments.to == "html" else as_text(tables), end="")
