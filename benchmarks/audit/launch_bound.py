"""Trains a transformer so small that launches set its pace.

Usage: launch_bound.py [profiled] SOCKET

For each line from the socket, it runs some steps and answers with their mean time in µs. So
several copies can take turns. With `profiled`, it runs under torch.profiler.
"""

import os
import socket
import sys
import time

import torch

layer = torch.nn.TransformerEncoderLayer(128, 4, 512, batch_first=True)
model = torch.nn.TransformerEncoder(layer, 12, enable_nested_tensor=False).cuda()
optimizer = torch.optim.AdamW(model.parameters())
batch = torch.randn(4, 64, 128, device="cuda")


def time_steps(count: int) -> float:
    start = time.perf_counter()
    for _ in range(count):
        optimizer.zero_grad()
        model(batch).square().mean().backward()
        optimizer.step()
        torch.cuda.synchronize()
    return (time.perf_counter() - start) / count * 1e6


profiler = torch.profiler.profile() if len(sys.argv) > 2 else None
if profiler:
    profiler.start()
time_steps(10)
turns = socket.socket(socket.AF_UNIX)
turns.connect(sys.argv[-1])
for _ in turns.makefile():
    time_steps(1)
    turns.sendall(f"{time_steps(4)}\n".encode())
if profiler:
    # It would take minutes to gather its events.
    os._exit(0)
