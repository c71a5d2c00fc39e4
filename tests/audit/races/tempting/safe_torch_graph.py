# Safe: torch.cuda.graph after a warm-up on a side stream, with a fork and a join, temporaries in
# the graph's own pool, a second graph that shares it, and pinned input and output guarded by an
# event.
import torch

x = torch.zeros(256, 256, device="cuda")
weight = 2 * torch.eye(256, device="cuda")
source, result = torch.zeros(256, 256, pin_memory=True), torch.zeros(256, 256, pin_memory=True)
warm, branch = torch.cuda.Stream(), torch.cuda.Stream()


def model():
    stream = torch.cuda.current_stream()
    branch.wait_stream(stream)
    with torch.cuda.stream(branch):
        side = (x + 1) * 3
    product = (x @ weight).relu()
    stream.wait_stream(branch)
    return product + side


warm.wait_stream(torch.cuda.current_stream())
with torch.cuda.stream(warm):
    for _ in range(2):
        model() - 3
torch.cuda.current_stream().wait_stream(warm)
first, second = torch.cuda.CUDAGraph(), torch.cuda.CUDAGraph()
with torch.cuda.graph(first):
    hidden = model()
with torch.cuda.graph(second, pool=first.pool()):
    output = hidden - 3

right = True
for step in range(5):
    source.fill_(step)
    x.copy_(source, non_blocking=True)
    first.replay()
    second.replay()
    result.copy_(output, non_blocking=True)
    torch.cuda.current_stream().record_event().synchronize()
    right &= bool((result == 5 * step).all())
print("result:", "right" if right else "WRONG")
