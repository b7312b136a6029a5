from argparse import ArgumentParser, Namespace

from crossling_ner.commands.arguments import add_reader_options, source_of
from crossling_ner.corpus.checking import describe, findings
from crossling_ner.errors import NotInstalled, UserError


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("files", nargs="+", metavar="FILE", help="give all splits together")
    parser.add_argument("--vectors", metavar="TABLE", help="also report this table's coverage")
    add_reader_options(parser)


def run(arguments: Namespace) -> None:
    has_vector = None
    if arguments.vectors:
        from crossling_ner.vectors.store import open_table

        has_vector = open_table(arguments.vectors).__contains__
    corpora, faults = [], []
    for spec in arguments.files:
        try:
            corpora.append(source_of(spec, arguments).read())
        except NotInstalled:
            raise
        except UserError as error:
            faults.append(str(error))
        else:
            print(*describe(corpora[-1], has_vector), sep="\n")
    if corpora:
        print("", *list(findings(corpora)) or ["Nothing looks wrong."], sep="\n")
    if faults:
        raise UserError("\n".join(faults))
