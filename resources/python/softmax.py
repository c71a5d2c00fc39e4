"""Softmax in three steps, against PyTorch's own.

syncscope-cli sweep softmax.py --call by_steps --reference fused --bytes '8*rows*n' --axis rows=4K
"""

from collections.abc import Callable

import torch

DEVICE = "cuda" if torch.cuda.is_available() else "cpu"


def by_steps(n: int, rows: int = 1024) -> Callable[[], object]:
    x = torch.randn(rows, n, device=DEVICE)

    def softmax() -> object:
        powers = (x - x.amax(dim=1, keepdim=True)).exp()
        return powers / powers.sum(dim=1, keepdim=True)

    return softmax


def fused(n: int, rows: int = 1024) -> Callable[[], object]:
    x = torch.randn(rows, n, device=DEVICE)
    return lambda: torch.softmax(x, dim=1)
