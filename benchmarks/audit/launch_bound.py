"""Trains a transformer so small that launches set its pace, and prints a step's time in µs.

With an argument, it runs under torch.profiler.
"""

import contextlib
import statistics
import sys
import time

import torch

layer = torch.nn.TransformerEncoderLayer(128, 4, 512, batch_first=True)
model = torch.nn.TransformerEncoder(layer, 12, enable_nested_tensor=False).cuda()
optimizer = torch.optim.AdamW(model.parameters())
batch = torch.randn(4, 64, 128, device="cuda")
times = []
with torch.profiler.profile() if len(sys.argv) > 1 else contextlib.nullcontext():
    for _ in range(60):
        start = time.perf_counter()
        optimizer.zero_grad()
        model(batch).square().mean().backward()
        optimizer.step()
        torch.cuda.synchronize()
        times.append(time.perf_counter() - start)
print(statistics.median(times[10:]) * 1e6)
