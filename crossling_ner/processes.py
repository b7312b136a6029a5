"""
Sharing a stream of work among processes, with the results in order.

The helpers are new interpreters, alike on every system. Unlike those of `multiprocessing`, they do
not run the caller's main script again, and they end when the caller does, however that ends.
"""

import logging
import os
import pickle
import subprocess
import sys
import threading
from collections import deque
from collections.abc import Callable, Generator, Iterable
from contextlib import suppress
from multiprocessing.reduction import ForkingPickler
from queue import Empty, SimpleQueue
from typing import IO, Any, Generic, TypeVar

logger = logging.getLogger(__name__)

Item = TypeVar("Item")
Result = TypeVar("Result")

_ITEMS_A_PROCESS = 3  # read ahead, so that a helper finds work while this process is busy
_HELPER = f"import sys; sys.path[:] = sys.argv[1:]; from {__name__} import _serve; _serve()"


def usable_cores() -> int:
    if hasattr(os, "sched_getaffinity"):
        return len(os.sched_getaffinity(0))
    return os.cpu_count() or 1


def map_in_processes(
    function: Callable[[Item], Result], items: Iterable[Item], processes: int
) -> Generator[Result, None, None]:
    """
    `map`, in flat memory. This process works too, and never waits for a helper to start. It does
    again whatever fails in a helper, so errors are raised here as `map` would raise them.

    Args:
        function: It, the items and the results must be such as can be pickled.
        items: Each should be a good part of a second's work. One alone starts no helper.
        processes: How many may work at once, with this one.
    """
    if processes == 1:
        yield from map(function, items)
        return
    team, most_ahead = _Team(function), _ITEMS_A_PROCESS * processes
    ahead: deque[_Task[Item, Result]] = deque()
    items, fault = iter(items), None
    try:
        while True:
            try:
                ahead.append(team.take_on(next(items)))
            except StopIteration:
                break
            except Exception as error:
                fault = error  # the earlier items' results come first
                break
            if team.size < min(processes, len(ahead)):
                team.add_helper()
            while ahead and (len(ahead) > most_ahead or ahead[0].is_over.is_set()):
                yield team.result_of(ahead.popleft())
        while ahead:
            yield team.result_of(ahead.popleft())
    finally:
        team.dismiss()
    if fault:
        raise fault


class _Task(Generic[Item, Result]):
    def __init__(self, item: Item) -> None:
        self.item = item
        self.results: list[Result] = []
        """Stays empty if the work fails."""
        self.is_over = threading.Event()


class _Team(Generic[Item, Result]):
    """This process and its helpers, which all take tasks from one queue."""

    def __init__(self, function: Callable[[Item], Result]) -> None:
        self.size = 1
        self._function = function
        self._waiting: SimpleQueue[_Task[Item, Result] | None] = SimpleQueue()
        self._helpers: list[subprocess.Popen[bytes]] = []

    def take_on(self, item: Item) -> _Task[Item, Result]:
        task: _Task[Item, Result] = _Task(item)
        self._waiting.put(task)
        return task

    def result_of(self, task: _Task[Item, Result]) -> Result:
        while not task.is_over.is_set():
            try:
                other = self._waiting.get_nowait()
            except Empty:
                task.is_over.wait(0.1)  # Windows notices Ctrl-C only between waits
                continue
            assert other is not None
            if other is task:
                return self._function(task.item)
            with suppress(Exception):  # raised when its turn comes
                other.results.append(self._function(other.item))
            other.is_over.set()
        return task.results[0] if task.results else self._function(task.item)

    def add_helper(self) -> None:
        self.size += 1
        try:
            helper = subprocess.Popen(
                [sys.executable, "-c", _HELPER, *map(str, sys.path)],
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                stderr=subprocess.DEVNULL,
            )
        except OSError as error:
            logger.warning("No helper process could be started (%s); going on without it", error)
            return
        self._helpers.append(helper)
        threading.Thread(target=self._feed, args=[helper], daemon=True).start()

    def dismiss(self) -> None:
        for helper in self._helpers:
            self._waiting.put(None)
            helper.kill()
        for helper in self._helpers:
            helper.wait()

    def _feed(self, helper: "subprocess.Popen[bytes]") -> None:
        """A helper that fails, as for lack of memory, gets no more work."""
        with suppress(OSError, EOFError, pickle.UnpicklingError), helper:
            assert helper.stdin and helper.stdout
            _send(self._function, helper.stdin)
            pickle.load(helper.stdout)  # it is ready
            while task := self._waiting.get():
                try:
                    _send(task.item, helper.stdin)
                    task.results.append(pickle.load(helper.stdout))
                finally:
                    task.is_over.set()


def _send(message: Any, pipe: IO[bytes]) -> None:
    pipe.write(ForkingPickler.dumps(message))  # by which a tagger is only its file's name
    pipe.flush()


def _serve() -> None:
    """A helper's whole life. It ends with an error when its input closes."""
    answers = os.fdopen(os.dup(sys.stdout.fileno()), "wb")
    os.dup2(sys.stderr.fileno(), sys.stdout.fileno())  # or a stray `print` would spoil them
    function = pickle.load(sys.stdin.buffer)
    _send(None, answers)
    while True:
        _send(function(pickle.load(sys.stdin.buffer)), answers)
