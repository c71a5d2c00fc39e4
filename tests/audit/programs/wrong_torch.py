"""PyTorch timed wrongly, marked on the lines that the audit names."""

import time
import timeit

import torch

weights = torch.randn(4096, 4096, device="cuda", requires_grad=True)
(weights @ weights).sum().backward()
torch.ones(1 << 20).cuda()  # pageable-copy
loss = (weights @ weights).sum()
loss.item()

start = time.time()  # timer-stopped-early
loss.backward()
print("backward", time.time() - start)

start = time.time()  # copy-billed-for-kernel
loss.item()
print("copy", time.time() - start)

print(timeit.timeit(lambda: weights @ weights, number=2))  # timer-stopped-early
