"""AllenNLP and the extras are imported late: they take seconds, and may need installing."""

import gc
import importlib
import importlib.util
import sys
import warnings
from types import ModuleType

from crossling_ner.errors import UserError


def import_extra(module: str, extra: str) -> ModuleType:
    if importlib.util.find_spec(module.partition(".")[0]) is None:
        raise UserError(
            f"this needs the `{extra}` extra; install it with "
            f"`{sys.executable} -m pip install {module.partition('.')[0]}`"
        )
    return importlib.import_module(module)


def import_allennlp() -> None:
    if importlib.util.find_spec("allennlp") is None:
        raise UserError(
            "AllenNLP is missing; install it with "
            f"`{sys.executable} -m pip install --no-deps allennlp==2.10.1`"
        )
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")  # its dependencies use old PyTorch names
        importlib.import_module("allennlp.models")


def collect_garbage_seldom() -> None:
    """For our own processes: at Python's default, it walks all of PyTorch's objects too often."""
    gc.set_threshold(100_000)
