"""Python's ways to time, each used wrongly. right_python_timers.py has the twins."""

import cProfile
import time
from concurrent.futures import ThreadPoolExecutor
from datetime import datetime

import torch
from tqdm import tqdm

x = torch.ones(4096, 4096, device="cuda")
times = []
for _ in range(10):
    torch.cuda.synchronize()
    start = time.perf_counter()  # first-call-timed
    x @ x
    torch.cuda.synchronize()
    times.append(time.perf_counter() - start)
print(sum(times) / len(times))
x.sum().item()


def model():
    return x @ x


def report(result):
    return result.sum().item()


began = datetime.now()  # timer-stopped-early
model()
print(datetime.now() - began)
torch.cuda.synchronize()

for _ in tqdm(range(50)):  # timer-stopped-early
    model()
torch.cuda.synchronize()

with cProfile.Profile():  # timer-stopped-early
    report(model())

with ThreadPoolExecutor(1) as pool:
    pool.submit(model).result()
    for _ in range(5):
        torch.cuda.synchronize()
        start = time.perf_counter()  # timer-stopped-early
        pool.submit(model).result()
        print(time.perf_counter() - start)
torch.cuda.synchronize()

for _ in range(5):
    result = model()
    start = time.perf_counter()  # earlier-work-billed
    report(result)
    print(time.perf_counter() - start)
