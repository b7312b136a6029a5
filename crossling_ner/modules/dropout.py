"""Dropout that is quick on a CPU."""

import torch


def drop(values: torch.Tensor, rate: float) -> torch.Tensor:
    """`values` with a random share of `rate` set to zero, and the rest scaled up to match."""
    if not rate:
        return values
    # Drawing random numbers is slow on a CPU, so each draw serves four values.
    draws = values.new_empty(values.numel() // 4 + 1, dtype=torch.int64).random_(-(2**63), None)
    chances = draws.view(torch.int16)[: values.numel()].view(values.shape).to(values.dtype)
    return values * chances.ge_((rate - 0.5) * 2**16).div_(1 - rate)
