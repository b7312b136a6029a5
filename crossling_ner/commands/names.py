import logging
from argparse import ArgumentParser, Namespace
from pathlib import Path

import crossling_ner
from crossling_ner.commands import text_files
from crossling_ner.commands.arguments import add_reader_options
from crossling_ner.tagging.documents import tag_files
from crossling_ner.tagging.names import REJECTED, NameTable, read_known_names
from crossling_ner.tagging.names.earlier_table import earlier_ids
from crossling_ner.tagging.names.exports import EXPORTS
from crossling_ner.tagging.names.exports.contents import credit_for
from crossling_ner.tagging.names.linking import link_names, open_registers
from crossling_ner.tagging.names.linking.geonames import GEONAMES
from crossling_ner.tagging.names.writing import files_for, write_names

logger = logging.getLogger(__name__)


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("model", metavar="MODEL", help="a model's file or folder")
    parser.add_argument("files", nargs="+", metavar="PATH", help=text_files.PATHS_HELP)
    parser.add_argument(
        "--out",
        type=Path,
        required=True,
        metavar="FILE",
        help="names.xlsx; names.csv, which comes with names.mentions.csv; or an index (.html), "
        "TEI (.xml), a map (.geojson) or a network (.graphml)",
    )
    parser.add_argument(
        "--link",
        default=[],
        action="append",
        metavar="FILE|geonames",
        help="link the names to your own table of id, name and other names, or places to GeoNames",
    )
    text_files.add_tagging_options(parser)
    add_reader_options(parser)


def outputs(arguments: Namespace) -> list[Path]:
    return files_for(arguments.out)


def run(arguments: Namespace) -> None:
    lists = text_files.name_list_files(arguments.names)
    sources = text_files.text_files(arguments.files, arguments)
    links = [Path(link).expanduser() for link in arguments.link]
    own_files = [path for path, _ in lists] + [path for path in links if str(path) != GEONAMES]
    files = text_files.walk_over(sources, [*outputs(arguments), *own_files])
    registers = open_registers(links, arguments.encoding)
    known = read_known_names(lists, arguments.encoding)
    table = NameTable(
        decisions=known.decisions,
        earlier_ids=earlier_ids(arguments.out, known.decisions),
        keep_texts=arguments.out.suffix.lower() == ".xml",
    )
    tagger = crossling_ner.load(arguments.model, device=arguments.device)
    tagged = tag_files(
        tagger,
        files,
        arguments.language,
        min_confidence=arguments.min_confidence,
        names=known.for_a_table(tagger.types(arguments.language)),
        skip_bad_rows=arguments.skip_bad_rows,
        jobs=arguments.jobs,
    )
    for origin, result in tagged:
        is_a_row = origin.kind in ("jsonl", "table")
        table.add(origin.file, result, origin.line, own_document=is_a_row, details=origin.details)
    link_names(table, registers)
    written = write_names(table, arguments.out)
    names = [name for name in table.names() if name.status != REJECTED]
    logger.info(
        "Wrote %s names with %s mentions to %s",
        f"{len(names):,}",
        f"{sum(name.count for name in names):,}",
        " and ".join(map(str, written)),
    )
    if arguments.out.suffix.lower() not in EXPORTS and (credit := credit_for(table.names())):
        logger.info("If you share the table, say with it: %s", credit)
    text_files.check_all_were_read(files)
