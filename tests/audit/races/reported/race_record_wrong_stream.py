# Race: offloaded weights are recorded on current_stream() inside the transfer stream's block, so on
# the wrong stream, and the next layer is uploaded into a block that the forward pass has yet to
# read.
import torch

layers = [torch.nn.Linear(1024, 1024, bias=False).requires_grad_(False) for _ in range(4)]
pinned = [(torch.eye(1024) * (index + 2)).pin_memory() for index in range(4)]
transfer = torch.cuda.Stream()


def onload(layer, weight):
    with torch.cuda.stream(transfer):
        layer.weight.data = weight.to("cuda", non_blocking=True)  # race: reused-while-in-use
        layer.weight.data.record_stream(torch.cuda.current_stream())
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
