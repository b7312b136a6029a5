"""A child process for heavy work, so that the server stays quick and outlives any crash."""

import contextlib
import logging
import multiprocessing
import os
import signal
import threading
from collections.abc import Callable
from multiprocessing.connection import Connection
from multiprocessing.process import BaseProcess
from typing import Any, TypeVar

from threadpoolctl import threadpool_limits
from tqdm import tqdm

from crossling_ner.errors import UserError
from crossling_ner.stack import collect_garbage_seldom

logger = logging.getLogger(__name__)

Result = TypeVar("Result")
Report = Callable[[float], None]
"""Is told the share of a job that is done, from 0 to 1."""


class WorkFailed(Exception):
    """A job raised an error, or its process died."""


class Worker:
    """The process is kept between jobs, with the model that it has open."""

    def __init__(self) -> None:
        self._child: tuple[BaseProcess, Connection] | None = None
        self._closed = False
        self._starting = threading.Lock()

    def call(
        self, job: Callable[..., Result], *arguments: Any, report: Report | None = None
    ) -> Result:
        """
        Run `job(*arguments)` in the child and wait for it. One thread calls at a time.

        :param job: a function at the top of a module.
        :param report: if given, the job gets a `report` argument whose calls arrive here.
        """
        process, pipe = self._started()
        try:
            pipe.send((job, arguments, report is not None))
            while (message := pipe.recv())[0] == "share":
                assert report
                report(message[1])
        except (EOFError, OSError):
            message = ("error", "its process was stopped, perhaps for lack of memory")
        if message[0] == "error":
            _end(process)  # the next job starts afresh
            raise WorkFailed(message[1])
        return message[1]

    def close(self) -> None:
        """End the process, and with it any job. Any thread may call this."""
        self._closed = True
        self.rest()

    def rest(self) -> None:
        """Give the process's memory back until the next job."""
        with self._starting:
            if self._child:
                _end(self._child[0])

    def _started(self) -> tuple[BaseProcess, Connection]:
        with self._starting:
            if self._closed:
                raise WorkFailed("the server is stopping")
            if not (self._child and self._child[0].is_alive()):
                context = multiprocessing.get_context("spawn")
                ours, theirs = context.Pipe()
                process = context.Process(target=_serve, args=(theirs,))
                process.start()
                theirs.close()
                self._child = process, ours
            return self._child


def _end(process: BaseProcess) -> None:
    process.kill()
    process.join()


def _serve(pipe: Connection) -> None:
    _settle_in()
    with contextlib.suppress(EOFError, BrokenPipeError):
        while True:
            job, arguments, reports = pipe.recv()
            options = {"report": lambda share: pipe.send(("share", share))} if reports else {}
            try:
                message = ("result", job(*arguments, **options))
            except UserError as error:
                message = ("error", str(error))
            except Exception as error:
                logger.exception("%s failed", job.__name__)
                message = ("error", f"{type(error).__name__}: {error}")
            pipe.send(message)


def _settle_in() -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is the server's to handle
    threading.Thread(target=_exit_with_parent, daemon=True).start()
    collect_garbage_seldom()
    # `fit` would advise on its options in every round. The page gives its own advice.
    logging.getLogger("crossling_ner.fitting").setLevel(logging.ERROR)
    # The server and the browser come first.
    if hasattr(os, "nice"):
        os.nice(5)
    # Two workers train at once, and the networks are too small to gain from threads. The limit
    # reaches only the libraries that are loaded.
    import numpy  # noqa: F401

    threadpool_limits(1)
    # Its own lock is a semaphore, which Python would warn of when this process is ended.
    tqdm.set_lock(threading.RLock())


def _exit_with_parent() -> None:
    """A server that is killed must not leave a training run behind, writing in its folder."""
    parent = multiprocessing.parent_process()
    assert parent
    parent.join()
    os._exit(1)
