import logging
import sys
from argparse import ArgumentParser, Namespace

import crossling_ner
from crossling_ner.commands.arguments import add_reader_options, positive, source_of
from crossling_ner.commands.text_files import add_text_kind, text_files
from crossling_ner.corpus.writing import FORMATS, write_corpus

logger = logging.getLogger(__name__)


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument(
        "model", metavar="MODEL", help="a model.tar.gz, or the folder that holds it"
    )
    parser.add_argument("files", nargs="+", metavar="FILE", help="untagged text")
    parser.add_argument("--count", type=positive, default=50, metavar="N", help="default: 50")
    parser.add_argument(
        "--tagged",
        default=[],
        action="append",
        metavar="FILE",
        help="tagged sentences, which are not suggested again",
    )
    parser.add_argument(
        "--to",
        choices=("label-studio", "doccano", *FORMATS),
        default="label-studio",
        help="default: %(default)s",
    )
    parser.add_argument("--language", metavar="LANG", help="default: the model's target language")
    add_text_kind(parser)
    parser.add_argument("--device", default="cpu", help="cpu, cuda, cuda:1, ...")
    add_reader_options(parser)


def run(arguments: Namespace) -> None:
    files = text_files(arguments.files, arguments)
    tagged = [s for spec in arguments.tagged for s in source_of(spec, arguments).read().sentences]
    tagger = crossling_ner.load(arguments.model, device=arguments.device)
    language = tagger.choose_language(arguments.language)
    from crossling_ner.recipes.plain_sentences import new_sentences
    from crossling_ner.recipes.suggest import suggest
    from crossling_ner.tagging import annotation_tasks

    pool = new_sentences(tagger, files, language, tagged)
    sentences = [passage.sentences[0] for passage in pool]
    chosen = suggest(tagger.model, sentences, language, arguments.count)
    results = tagger.stream(pool[n] for n in chosen)
    if arguments.to == "label-studio":
        sys.stdout.writelines(annotation_tasks.for_label_studio(results))
        interface = annotation_tasks.label_studio_interface(tagger.types(language))
        logger.info("In Label Studio, use this labelling interface:\n%s", interface)
    elif arguments.to == "doccano":
        sys.stdout.writelines(annotation_tasks.for_doccano(results))
    else:
        sys.stdout.writelines(write_corpus((r.sentences[0] for r in results), arguments.to))
