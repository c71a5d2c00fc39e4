"""Trains with a pinned loader and a prefetch stream, and prints the median time of a step in ms.

Usage: loader_step.py resnet|transformer

The transformer is so small that launches set its pace.
"""

import sys
import time
from statistics import median

import torch

if sys.argv[1] == "resnet":
    from torchvision.models import resnet50

    model, shape = resnet50().cuda(), (64, 3, 224, 224)
else:
    layer = torch.nn.TransformerEncoderLayer(128, 4, 512, batch_first=True)
    model = torch.nn.TransformerEncoder(layer, 12, enable_nested_tensor=False).cuda()
    shape = (4, 1, 64, 128)
optimizer = torch.optim.AdamW(model.parameters())
data = torch.randn(shape).squeeze(1)
side = torch.cuda.Stream()


def upload() -> torch.Tensor:
    with torch.cuda.stream(side):
        return data.pin_memory().to("cuda", non_blocking=True)


times: list[float] = []
upcoming = upload()
deadline = time.perf_counter() + 20
while len(times) < 60 and (len(times) < 4 or time.perf_counter() < deadline):
    start = time.perf_counter()
    torch.cuda.current_stream().wait_stream(side)
    batch, upcoming = upcoming, upload()
    batch.record_stream(torch.cuda.current_stream())
    optimizer.zero_grad()
    loss = model(batch).square().mean()
    loss.backward()
    optimizer.step()
    loss.item()
    times.append(time.perf_counter() - start)
print(f"step {median(times[len(times) // 2 :]) * 1e3} ms")
