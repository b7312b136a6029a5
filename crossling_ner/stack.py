"""AllenNLP is imported late and on purpose: it takes seconds, and may need installing by hand."""

import importlib
import importlib.util
import sys
import warnings

from crossling_ner.errors import UserError


def import_allennlp() -> None:
    if importlib.util.find_spec("allennlp") is None:
        raise UserError(
            "AllenNLP is missing; install it with "
            f"`{sys.executable} -m pip install --no-deps allennlp==2.10.1`"
        )
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")  # its dependencies use old PyTorch names
        importlib.import_module("allennlp.models")
