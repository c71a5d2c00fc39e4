# Safe: the compute stream is looked up before the transfer stream's block, and recorded.
import torch

layers = [torch.nn.Linear(1024, 1024, bias=False).requires_grad_(False) for _ in range(4)]
pinned = [(torch.eye(1024) * (index + 2)).pin_memory() for index in range(4)]
transfer = torch.cuda.Stream()


def onload(layer, weight):
    compute = torch.cuda.current_stream()
    with torch.cuda.stream(transfer):
        layer.weight.data = weight.to("cuda", non_blocking=True)
        layer.weight.data.record_stream(compute)
    transfer.synchronize()


right = True
for _ in range(2):
    x = torch.ones(256, 1024, device="cuda")
    for layer, weight in zip(layers, pinned):
        onload(layer, weight)
        torch.cuda._sleep(40_000_000)  # Stands for attention.
        x = layer(x)
        layer.weight.data = weight
    right &= bool((x == 2 * 3 * 4 * 5).all())
print("result:", "right" if right else "WRONG")
