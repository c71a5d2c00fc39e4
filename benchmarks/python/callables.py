"""syncscope.time beside the profiler and its peers, on a GPU. It needs PyTorch and Triton.

CuPy and JAX join in where they are installed. The status is 1 if a target is missed.
"""

from __future__ import annotations

import contextlib
import functools
import importlib
import importlib.util
import statistics
import sys
import timeit
from collections.abc import Callable

import syncscope
import torch
import torch.utils.benchmark
import triton
import triton.language as tl
import triton.testing
from scorecard import Scorecard

Timed = Callable[[], object]
FALSE_FINDINGS = {"work-on-other-stream", "call-waits", "no-gpu-work"}


@triton.jit  # type: ignore[misc]
def negate(values: tl.tensor, count: int, BLOCK: tl.constexpr) -> None:
    at = tl.program_id(0) * BLOCK + tl.arange(0, BLOCK)
    tl.store(values + at, -tl.load(values + at, mask=at < count), mask=at < count)


def one_kernel_callables() -> dict[str, Timed]:
    short, long = torch.randn(4096, device="cuda"), torch.randn(1 << 24, device="cuda")
    square, side = torch.randn(2048, 2048, device="cuda"), torch.cuda.Stream()

    def aside() -> object:
        with torch.cuda.stream(side):
            return square @ square

    callables: dict[str, Timed] = {
        "torch, short": lambda: short + short,
        "torch, long": lambda: long + long,
        "torch, side stream": aside,
        "triton, short": lambda: negate[(4,)](short, 4096, 1024),
        "triton, long": lambda: negate[(1 << 14,)](long, 1 << 24, 1024),
    }
    if importlib.util.find_spec("cupy"):
        cupy = importlib.import_module("cupy")
        callables["cupy"] = functools.partial(cupy.negative, cupy.ones(4096, "float32"))
    if importlib.util.find_spec("jax"):
        jax = importlib.import_module("jax")
        callables["jax"] = functools.partial(jax.jit(jax.numpy.sin), jax.numpy.ones(1 << 20))
    return callables


def honest_callables() -> list[Timed]:
    x = torch.randn(1024, 1024, device="cuda")
    nn = torch.nn
    layers = [nn.Linear(1024, 1024), nn.LayerNorm(1024), nn.GELU(), nn.Dropout(), nn.Softmax(1)]
    layers += [nn.Conv1d(1024, 64, 3), nn.GRU(1024, 64), nn.TransformerEncoderLayer(1024, 8)]
    functions = [torch.sum, torch.exp, torch.clone, torch.sort, torch.argmax, torch.triu]
    functions += [torch.zeros_like, torch.randn_like, torch.fft.fft, torch.linalg.norm, torch.var]
    functions += [torch.compile(lambda y: y.sin() * y)]
    return [functools.partial(one, x) for one in [layer.cuda() for layer in layers] + functions]


def by_profiler(fn: Timed) -> float:
    with torch.profiler.profile(activities=[torch.profiler.ProfilerActivity.CUDA]) as profile:
        for _ in range(50):
            fn()
            torch.cuda.synchronize()
    kernels = [event for event in profile.events() if event.device_type.name == "CUDA"]
    return float(statistics.median(event.device_time for event in kernels))


def launch_us(fn: Timed) -> float:
    return min(timeit.repeat(fn, torch.cuda.synchronize, number=200, repeat=25)) / 200 * 1e6


def by_peers(fn: Timed) -> str:
    timer = torch.utils.benchmark.Timer("fn()", globals={"fn": fn})
    peers: dict[str, Callable[[], object]] = {
        "do_bench": lambda: triton.testing.do_bench(fn, return_mode="median") * 1e3,
        "torch.utils.benchmark": lambda: timer.blocked_autorange().median * 1e6,
    }
    if "cupy" in sys.modules:
        benchmark = importlib.import_module("cupyx.profiler").benchmark
        peers["cupy"] = lambda: (
            statistics.median(benchmark(fn, n_repeat=100, name="fn").gpu_times[0]) * 1e6
        )
    peers["do_bench_cudagraph"] = lambda: triton.testing.do_bench_cudagraph(fn) * 1e3
    times = dict.fromkeys(peers, "failed")
    for name, peer in peers.items():
        with contextlib.suppress(RuntimeError):
            times[name] = f"{peer():.2f}"
    return ", ".join(f"{name} {result}" for name, result in times.items())


def main() -> int:
    print(torch.cuda.get_device_name())
    score = Scorecard()
    callables = one_kernel_callables()
    # Ours come first, since a profiler that has run may go on slowing launches.
    syncscope.time(callables["torch, short"])  # It calibrates, and then shuts CUPTI down.
    before = launch_us(callables["torch, short"])
    syncscope.time(callables["torch, short"])
    after = launch_us(callables["torch, short"])
    score(after <= before * 1.1, f"a launch takes {before:.2f} µs before, and {after:.2f} after")
    timings = {name: syncscope.time(fn) for name, fn in callables.items()}
    answers = timeit.repeat(lambda: syncscope.time(callables["torch, short"]), number=1, repeat=11)
    answered = statistics.median(answers) * 1e3
    score(answered <= 10, f"a short callable is answered in {answered:.1f} ms; the target is 10")
    honest = [syncscope.time(fn) for fn in honest_callables()]
    false = [one.id for timing in honest for one in timing.findings if one.id in FALSE_FINDINGS]
    score(not false, f"false findings on {len(honest)} honest callables: {false}")
    truths = {name: by_profiler(fn) for name, fn in callables.items()}
    for name, timing in timings.items():
        ours, truth = timing.median_us or 0.0, truths[name]
        line = f"{name}: {ours:.2f} µs by {timing.timer}, the profiler {truth:.2f}"
        score(abs(ours - truth) <= max(0.3, 0.03 * truth), f"{line}; {by_peers(callables[name])}")
    return score.exit_status


if __name__ == "__main__":
    sys.exit(main())
