"""A tuner and a profiler inside timers, and then the same work timed rightly."""

import time

import torch

torch.backends.cudnn.benchmark = True
torch.set_grad_enabled(False)
model = torch.nn.Conv2d(64, 64, 3, padding=1, device="cuda")
old, new = (torch.randn(4, 64, side, 512, device="cuda") for side in (512, 520))
model(old)
torch.cuda.synchronize()

start = time.perf_counter()  # first-call-timed
model(new)
torch.cuda.synchronize()
print(f"new shape: {(time.perf_counter() - start) * 1e3:.3f} ms")

start = time.perf_counter()  # profiler-timed
with torch.profiler.profile():
    model(new)
torch.cuda.synchronize()
print(f"watched: {(time.perf_counter() - start) * 1e3:.3f} ms")

start = time.perf_counter()
model(new)
torch.cuda.synchronize()
print(f"known shape: {(time.perf_counter() - start) * 1e3:.3f} ms")
