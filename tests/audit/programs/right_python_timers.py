"""The twins of wrong_python_timers.py, and then dates and a bar that are no timers."""

import cProfile
import statistics
import time
from concurrent.futures import ThreadPoolExecutor
from datetime import datetime

import torch
from tqdm import tqdm

x = torch.ones(4096, 4096, device="cuda")
times = []
for _ in range(10):
    torch.cuda.synchronize()
    start = time.perf_counter()
    x @ x
    torch.cuda.synchronize()
    times.append(time.perf_counter() - start)
print(statistics.median(times), sum(times))
x.sum().item()


def model():
    result = x @ x
    torch.cuda.synchronize()
    return result


def report(result):
    return result.sum().item()


began = datetime.now()
model()
print(datetime.now() - began)

for _ in tqdm(range(50)):
    model()

with cProfile.Profile():
    report(model())

with ThreadPoolExecutor(1) as pool:
    pool.submit(model).result()
    for _ in range(5):
        start = time.perf_counter()
        pool.submit(model).result()
        print(time.perf_counter() - start)

for _ in range(5):
    result = model()
    start = time.perf_counter()
    report(result)
    print(time.perf_counter() - start)

stamp = datetime.now()
x @ x
print(stamp, datetime.now())
torch.cuda.synchronize()

start = time.perf_counter()
for _ in tqdm(range(50)):
    x @ x
torch.cuda.synchronize()
print(time.perf_counter() - start)
