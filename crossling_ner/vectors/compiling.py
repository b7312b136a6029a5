"""How inner loops are compiled."""

from collections.abc import Callable

from numba import njit

_OPTIONS = {"nogil": True, "fastmath": True, "error_model": "numpy"}


def compiled(function: Callable) -> Callable:
    """`function` as machine code, which is made at its first call and kept on disk."""
    try:
        return njit(cache=True, **_OPTIONS)(function)
    except RuntimeError:  # Numba has nowhere to write, so each process compiles anew
        return njit(**_OPTIONS)(function)
