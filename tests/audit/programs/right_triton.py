"""A first call that is timed on purpose, do_bench, and an autotuner's own timers."""

import time

import torch
import triton
import triton.testing


@triton.jit
def nothing(pointer):
    pass


def timed():
    start = time.perf_counter()
    nothing[(4_000_000,)](x)
    torch.cuda.synchronize()
    return time.perf_counter() - start


x = torch.ones(4096, 4096, device="cuda")
torch.cuda.synchronize()
first = timed()
print(first, timed())

print(triton.testing.do_bench(lambda: x @ x))


@triton.autotune([triton.Config({}, num_warps=warps) for warps in (1, 2)], key=[])
@triton.jit
def tuned(pointer):
    pass


tuned[(1,)](x)
