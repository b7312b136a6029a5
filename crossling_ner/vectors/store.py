"""Finding tables by name, and keeping them with the models that use them."""

import os
import shutil
from pathlib import Path, PureWindowsPath

from crossling_ner.errors import UserError
from crossling_ner.locations import BUNDLED_SUBWORDS, TABLES, VECTORS_VARIABLE, vectors_root
from crossling_ner.vectors.table import VectorTable


def table_folder(name: str) -> Path:
    """A name such as `de.imported` lies under the vectors root; one with a slash is a path."""
    is_path = "/" in name or os.sep in name
    return Path(name).expanduser() if is_path else vectors_root() / name


def open_table(name: str) -> VectorTable:
    """The table called `name`. The subword table is the package's, unless one was built here."""
    folder = table_folder(name)
    if not folder.exists():
        if name == BUNDLED_SUBWORDS.name:
            return VectorTable(BUNDLED_SUBWORDS)
        raise UserError(
            f"vector table {folder.name} is missing; make it with `{_command_for(folder.name)}`, "
            f"or set {VECTORS_VARIABLE} to the folder that has it",
            folder,
        )
    return VectorTable(folder)


def stored_table_folder(name: str, model_folder: Path) -> str:
    """Where the model in `model_folder` keeps the table that its config calls `name`."""
    return str(model_folder.resolve() / TABLES / PureWindowsPath(name).name)


def copy_table(table: VectorTable, model_folder: Path) -> None:
    """Give the model that is being trained in `model_folder` its own copy of `table`."""
    from filelock import FileLock  # which tagging does without

    copy = model_folder / TABLES / table.folder.name
    with FileLock(model_folder / "tables.lock"):  # against distributed workers
        if not copy.exists():
            # Built aside, so that a killed run leaves no half of it.
            partial = model_folder / "table.partial"
            shutil.rmtree(partial, ignore_errors=True)
            shutil.copytree(table.folder, partial, copy_function=_link_or_copy)
            copy.parent.mkdir(exist_ok=True)
            partial.rename(copy)
        elif not _same_files(table.folder, copy):
            raise UserError(
                f"two different tables are named {copy.name}; rename one, or if it has changed "
                "since this run began, start the run again",
                table.folder,
            )


def _same_files(source: Path, copy: Path) -> bool:
    return (source / "scales.npy").read_bytes() == (copy / "scales.npy").read_bytes()


def _link_or_copy(source: str, destination: str) -> None:
    try:
        os.link(os.path.realpath(source), destination)
    except OSError:  # on another file system
        shutil.copyfile(source, destination)


def _command_for(name: str) -> str:
    language, _, kind = name.partition(".")
    method, *languages = kind.split("-")
    arguments = {
        "spectral": f"spectral --language {language}",
        "bilbowa": f"bilbowa --languages {' '.join(languages)}",
        "aligned": f"align --languages {' '.join(languages)}",
        "joined": f"join TABLE TABLE --language {language}",
        "imported": f"import SOURCE --language {language}",
    }
    return "crossling-ner vectors " + arguments.get(
        method, f"import SOURCE --language {language} --kind {kind or 'KIND'}"
    )
