"""The errors that blame the input, not the program."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from os import PathLike


class UserError(Exception):
    """
    A mistake that the user can mend, shown as `FILE:LINE: what is wrong; what to do`.

    Args:
        cause: The option that would settle it, for a caller that asks in its own way.
        choices: That option's possible values, if they are known.
    """

    def __init__(
        self,
        message: str,
        path: str | PathLike[str] | None = None,
        line: int | None = None,
        *,
        cause: str | None = None,
        choices: Sequence[str] = (),
    ) -> None:
        self.path = path
        self.line = line
        self.cause = cause
        self.choices = tuple(choices)
        super().__init__(locate(message, path, line))


class NotInstalled(UserError):
    """A library is missing. `need` names the extra that has it, for `./run` to add."""

    need: str


class NeedsFullInstall(NotInstalled):
    """The lite install lacks PyTorch for this."""

    need = "full"


class InputTypeError(UserError, TypeError):
    """A value of a kind that cannot be tagged."""


class FatalUserError(UserError, SystemExit):
    """A `UserError` that, left uncaught, ends the process with its message and no traceback."""


def locate(message: str, path: str | PathLike[str] | None, line: int | None = None) -> str:
    if path is None:
        return message
    return f"{path}: {message}" if line is None else f"{path}:{line}: {message}"


def shorten(text: str, width: int = 60) -> str:
    """Quote a piece of input for a message."""
    return repr(text if len(text) <= width else text[: width - 1] + "…")


@contextmanager
def without_traceback() -> Iterator[None]:
    """For code that runs under the `allennlp` command, which has no handler of ours above it."""
    try:
        yield
    except UserError as error:
        fatal = FatalUserError(str(error))
        fatal.code = str(error)
        raise fatal from None
