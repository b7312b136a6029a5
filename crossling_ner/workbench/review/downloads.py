"""Everything that the page offers for download."""

import json
import tempfile
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from crossling_ner.errors import UserError
from crossling_ner.locations import MODEL_FILE
from crossling_ner.runtime.model_file import parse_model_file
from crossling_ner.tagging.names.exports import EXPORTS
from crossling_ner.workbench.answers import confirmed_sentences
from crossling_ner.workbench.project import Conflict, NotFound, Project
from crossling_ner.workbench.results import Results
from crossling_ner.workbench.rounds import latest_round

_SENTENCES = "sentences.jsonl"
_TABLES = {f"names{suffix}": f"names{suffix}" for suffix in (".xlsx", ".csv", *EXPORTS)}
_TABLES["names.mentions.csv"] = "names.csv"
"""Each file of the table, and the `--out` that makes it."""


class Download(NamedTuple):
    name: str
    content: bytes


def make_download(project: Project, results: Results, file: str) -> Download:
    """A table that is not yet whole says so in its name and inside."""
    if file == MODEL_FILE:
        return Download(file, checked_model(project))
    if file == _SENTENCES:
        return Download(file, _tagged_sentences(project).encode())
    if file not in _TABLES:
        raise NotFound(f"choose from {', '.join(_TABLES)}, {_SENTENCES} and {MODEL_FILE}")
    with tempfile.TemporaryDirectory() as folder:
        is_whole = results.write(Path(folder, _TABLES[file]))
        content = Path(folder, file).read_bytes()
    return Download(file if is_whole else f"UNFINISHED-{file}", content)


def checked_model(project: Project) -> bytes:
    """The latest model's file. One that is damaged is put aside, and so is learned again."""
    latest = latest_round(project)
    try:
        if not (latest and latest.trained_on):
            raise NotFound("there is no model yet; mark some more sentences")
        content = (path := project.models / latest.model).read_bytes()
    except FileNotFoundError:
        raise NotFound("the model is being learned again; try once more when it has") from None
    try:
        parse_model_file(content)
    except UserError:
        with suppress(OSError):  # Windows, while a process has it open
            path.replace(project.models / "damaged-model")
        raise Conflict("the model's file was damaged; it is being learned again") from None
    return content


def _tagged_sentences(project: Project) -> str:
    """The confirmed sentences as JSON Lines, which `fit`, `evaluate` and doccano read."""
    rows = (
        {"text": sentence.text, "label": sentence.marks, "held_out": sentence.held_out}
        for sentence in confirmed_sentences(project)
    )
    return "".join(json.dumps(row, ensure_ascii=False) + "\n" for row in rows)
