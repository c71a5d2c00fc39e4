"""Compiling inside a timer, and do_bench on work that it cannot see."""

import time

import torch
import triton
import triton.testing


@triton.jit
def nothing(pointer):
    pass


x = torch.ones(4096, 4096, device="cuda")
x @ x
torch.cuda.synchronize()

start = time.perf_counter()  # first-call-timed
nothing[(4_000_000,)](x)
torch.cuda.synchronize()
print(time.perf_counter() - start)

side = torch.cuda.Stream()


def product():
    with torch.cuda.stream(side):
        x @ x


print(triton.testing.do_bench(product))  # events-miss-work


@triton.autotune([triton.Config({}, num_warps=warps) for warps in (1, 2)], key=[])
@triton.jit
def tuned(pointer):
    pass


start = time.perf_counter()  # first-call-timed
tuned[(1,)](x)
torch.cuda.synchronize()
print(time.perf_counter() - start)
