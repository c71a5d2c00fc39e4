"""Timers that only their subtractions show. right_subtractions.py has the twins."""

import asyncio
import time

import torch

x = torch.ones(4096, 4096, device="cuda")
(x @ x).sum().item()
totals = {}


def since(start):
    return time.perf_counter_ns() - start


def timed(function):
    def wrapper():
        start = time.time()  # timer-before-launch
        result = function()
        totals[function.__name__] = time.time() - start
        return result

    return wrapper


@timed
async def predict():
    x @ x
    torch.cuda.synchronize()


async def serve():
    for _ in range(4):
        await predict()


# Enough turns for the interpreter to specialise each subtraction. None of these times is printed.
stamps = []
for _ in range(30):
    first = time.time()
    (x @ x).sum().item()
    second = time.time()  # timer-stopped-early
    x @ x @ x
    stamps.append((first, second, time.time()))
    torch.cuda.synchronize()
totals["stages"] = [(b - a, c - b) for a, b, c in stamps]

end = time.perf_counter_ns()
for _ in range(20):
    x.sum().item()
    totals["data"] = since(end)
    x @ x
    end = time.perf_counter_ns()  # earlier-work-billed
torch.cuda.synchronize()
print(f"data {totals['data'] / 1e6:.3f} ms")

asyncio.run(serve())
print(f"predict {totals['predict']:.6f} s")

# A time limit is no timer.
began = time.time()
for _ in range(10):
    x @ x
    if time.time() - began > 100:
        break
torch.cuda.synchronize()
