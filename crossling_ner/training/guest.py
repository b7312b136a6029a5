"""AllenNLP expects a process of its own. This makes it leave the caller's as it found it."""

import logging
import random
import threading
import warnings
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import partial
from pathlib import Path

import numpy as np
import torch
from allennlp.common import Tqdm

from crossling_ner.errors import FatalUserError, UserError

_one_at_a_time = threading.RLock()  # a process has only one set of random numbers


@contextmanager
def as_guest() -> Iterator[None]:
    """Inside this, AllenNLP prints nothing, seeds nothing for good, and cannot end the process."""
    with (
        _one_at_a_time,
        _own_random_numbers(),
        logging_to(None),
        _no_bars(),
        warnings.catch_warnings(),
    ):
        warnings.simplefilter("ignore")  # AllenNLP uses old PyTorch names
        try:
            yield
        except FatalUserError as error:
            raise UserError(str(error)) from None


@contextmanager
def _own_random_numbers() -> Iterator[None]:
    python_state, numpy_state = random.getstate(), np.random.get_state()
    try:
        with torch.random.fork_rng(range(torch.cuda.device_count())):
            yield
    finally:
        random.setstate(python_state)
        np.random.set_state(numpy_state)


class _LogFile(logging.FileHandler):
    def handleError(self, record: logging.LogRecord) -> None:
        """On a full disk, the next checkpoint says so once; this would for every line."""


@contextmanager
def logging_to(path: Path | None) -> Iterator[None]:
    """Send AllenNLP's log to `path`, or nowhere, and not to the caller's handlers."""
    logger = logging.getLogger("allennlp")
    level, propagate = logger.level, logger.propagate
    handler = _LogFile(path, encoding="utf-8") if path else logging.NullHandler()
    handler.setFormatter(logging.Formatter("%(asctime)s - %(levelname)s - %(name)s - %(message)s"))
    logger.addHandler(handler)
    logger.setLevel(logging.INFO)
    logger.propagate = False
    try:
        yield
    finally:
        logger.removeHandler(handler)
        logger.setLevel(level)
        logger.propagate = propagate
        with suppress(OSError):
            handler.close()


@contextmanager
def _no_bars() -> Iterator[None]:
    """
    AllenNLP has no setting for this, but `Tqdm.tqdm` holds the defaults of all its bars.
    Redirecting standard error would swallow the caller's output, and miss a notebook's widgets.
    """
    make_bar = Tqdm.tqdm
    Tqdm.tqdm = staticmethod(partial(make_bar, disable=True))
    try:
        yield
    finally:
        Tqdm.tqdm = staticmethod(make_bar)
