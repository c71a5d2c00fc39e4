# Race: a layer's weights are uploaded on a transfer stream, and the default stream multiplies by
# them with no wait.
import torch

transfer = torch.cuda.Stream()
x = torch.ones(512, 2048, dtype=torch.bfloat16, device="cuda")
bias = torch.zeros(2048, dtype=torch.bfloat16, device="cuda")
pinned = [(torch.eye(2048, dtype=torch.bfloat16) * scale).pin_memory() for scale in (1, 2, 3)]


def onload(host):
    compute = torch.cuda.current_stream()
    with torch.cuda.stream(transfer):
        torch.cuda._sleep(40_000_000)  # Stands for the group's other weights.
        weight = host.to("cuda", non_blocking=True)
    weight.record_stream(compute)
    return weight


right = True
for scale, host in enumerate(pinned, 1):
    weight = onload(host)
    output = torch.nn.functional.linear(x, weight, bias)  # race: stream-race
    torch.cuda.synchronize()
    right &= bool((output == scale).all())
print("result:", "right" if right else "WRONG")
