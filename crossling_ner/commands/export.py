from argparse import ArgumentParser, Namespace
from pathlib import Path

from crossling_ner.errors import UserError
from crossling_ner.runtime.bases import ready_to_tag
from crossling_ner.runtime.model_file import write_model_file
from crossling_ner.runtime.opening import open_model
from crossling_ner.stack import import_allennlp


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("model", metavar="MODEL", help="a model's file or folder")
    parser.add_argument(
        "--out",
        required=True,
        type=Path,
        metavar="FILE",
        help="model.xner, or model.tar.gz for AllenNLP's commands",
    )
    parser.add_argument("--force", action="store_true", help="replace an existing file")


def run(arguments: Namespace) -> None:
    if arguments.out.exists() and not arguments.force:
        raise UserError("already exists; choose another --out, or add --force", arguments.out)
    model = open_model(arguments.model)
    if arguments.out.name.lower().endswith((".tar.gz", ".tgz")):
        import_allennlp("writing AllenNLP's archive")
        from crossling_ner.models.exporting import export_archive

        export_archive(ready_to_tag(model), arguments.out)
    else:
        write_model_file(model, arguments.out)
    print(f"Model: {arguments.out}")
