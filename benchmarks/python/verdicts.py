"""What a sweep's verdict costs, and how near `sustained` is to a long loop. It needs PyTorch.

The status is 1 if a target is missed.
"""

from __future__ import annotations

import functools
import statistics
import sys
import time
from collections.abc import Callable

import syncscope
import torch
from scorecard import Scorecard

Candidate = Callable[..., torch.Tensor]
Inputs = Callable[[int], tuple[torch.Tensor, ...]]


def vectors(n: int) -> tuple[torch.Tensor, ...]:
    return tuple(torch.randn(n, device="cuda") for _ in range(2))


def matrices(n: int, dtype: torch.dtype = torch.bfloat16) -> tuple[torch.Tensor, ...]:
    return tuple(torch.randn(n, n, device="cuda", dtype=dtype) for _ in range(2))


def by_long_loop(fn: Callable[[], object], about_us: float) -> float:
    """The mean time of a call in a loop of 10 s."""
    count = round(10e6 / about_us)
    torch.cuda.synchronize()
    start = time.perf_counter()
    for _ in range(count):
        fn()
    torch.cuda.synchronize()
    return (time.perf_counter() - start) / count * 1e6


def measure_sustained(score: Scorecard) -> None:
    loads = {
        "bf16 product of 8192": functools.partial(torch.mm, *matrices(8192)),
        "bf16 product of 4096": functools.partial(torch.mm, *matrices(4096)),
        "sum of 64 Mi floats": functools.partial(torch.add, *vectors(1 << 26)),
    }
    for name, fn in loads.items():
        time.sleep(1)
        default = syncscope.time(fn)
        time.sleep(1)
        start = time.perf_counter()
        timing = syncscope.time(fn, timer="sustained")
        seconds = time.perf_counter() - start
        ours = timing.median_us or 0.0
        truth = by_long_loop(fn, ours)
        score(
            abs(ours / truth - 1) <= 0.03,
            f"{name}: {ours:.1f} µs sustained, in {seconds:.1f} s, at {timing.sm_mhz or 0:.0f} "
            f"MHz and {timing.joules or 0:.3f} J; a 10 s loop {truth:.1f}; by default a burst of "
            f"{default.median_us or 0:.1f} and a soak of {default.sustained_us or 0:.1f}",
        )


def seconds_per_case(
    fn: Candidate, inputs: Inputs, sizes: list[int], reference: str | None
) -> float:
    # Two that tie would be timed again in rounds, beside which the checks would look cheap.
    candidates: dict[str, Candidate] = {"a": fn, "b": lambda *arguments: fn(*arguments).clone()}
    seconds = []
    for _ in range(3):
        start = time.perf_counter()
        syncscope.sweep(candidates, inputs=inputs, n=sizes, reference=reference)
        seconds.append(time.perf_counter() - start)
    return statistics.median(seconds) / len(sizes)


def measure_checks(score: Scorecard) -> None:
    sweeps: dict[str, tuple[Candidate, Inputs, list[int]]] = {
        "a sum of 4 Ki floats": (torch.add, vectors, [1 << 12]),
        "a sum of 64 Mi floats": (torch.add, vectors, [1 << 26]),
        "sums of 4 Ki to 16 Mi floats": (torch.add, vectors, [1 << k for k in range(12, 25, 4)]),
        "an fp32 product of 512": (torch.mm, lambda n: matrices(n, torch.float32), [512]),
    }
    for name, (fn, inputs, sizes) in sweeps.items():
        plain, checked = (seconds_per_case(fn, inputs, sizes, one) for one in (None, "a"))
        score(
            checked - plain <= max(0.1, plain / 2),
            f"{name}: a case takes {plain:.3f} s, and {checked:.3f} s with a reference",
        )


def main() -> int:
    print(torch.cuda.get_device_name())
    score = Scorecard()
    measure_checks(score)
    measure_sustained(score)
    return score.exit_status


if __name__ == "__main__":
    sys.exit(main())
