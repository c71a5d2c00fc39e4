"""Trains a small model for 24 steps. The argument names a slowdown, or is "graph"."""

import sys
import time

import torch

mode = sys.argv[1]


class Block(torch.nn.Module):
    def __init__(self):
        super().__init__()
        self.up = torch.nn.Linear(1024, 4096, bias=False)
        self.down = torch.nn.Linear(4096, 1024, bias=False)

    def forward(self, x):
        hidden = self.up(x).relu()  # up
        return self.down(hidden)  # down


class Batches(torch.utils.data.Dataset):
    def __len__(self):
        return 24

    def __getitem__(self, index):
        time.sleep(0.03 if mode == "loader" else 0)
        return index


model = torch.nn.Sequential(Block(), Block()).cuda()
optimizer = torch.optim.SGD(model.parameters(), 0.01)
x = torch.randn(2048, 1024, device="cuda")
if mode == "graph":
    model = torch.cuda.make_graphed_callables(model, (x,))
for index in torch.utils.data.DataLoader(Batches(), num_workers=1):  # loader
    if mode == "stall" and index == 15:
        time.sleep(0.1)  # stall
    with torch.profiler.record_function("forward"):
        loss = model(x).square().mean()
    optimizer.zero_grad()
    loss.backward()
    optimizer.step()
    torch.cuda.synchronize()

    if mode == "python":
        sum(number * number for number in range(200_000))  # python
