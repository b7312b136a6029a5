"""Refusals that an answer from the user would lift."""

from collections.abc import Sequence
from os import PathLike

from crossling_ner.errors import UserError


def question(
    message: str, path: str | PathLike[str], cause: str, choices: Sequence[str]
) -> UserError:
    """A refusal that the option `cause`, set to one of `choices`, would lift."""
    error = UserError(message, path)
    vars(error).update(cause=cause, choices=tuple(choices))
    return error
