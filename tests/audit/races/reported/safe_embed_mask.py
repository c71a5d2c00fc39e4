# Safe: two pinned masks alternate, and the step that last used one has been waited for.
import torch

TOKENS = 2048
masks = [torch.zeros(TOKENS, dtype=torch.bool, pin_memory=True) for _ in range(2)]
device_mask = torch.zeros(TOKENS, dtype=torch.bool, device="cuda")
positions = torch.arange(TOKENS)
in_flight, counts = [], []


def collect():
    count, done = in_flight.pop(0)
    done.synchronize()
    counts.append(int(count))


for step in range(6):
    mask = masks[step % len(masks)]
    mask[:] = positions < 100 * step
    torch.cuda._sleep(40_000_000)  # Stands for the vision encoder.
    device_mask.copy_(mask, non_blocking=True)
    count = device_mask.sum().to("cpu", non_blocking=True)
    in_flight.append((count, torch.cuda.current_stream().record_event()))
    if len(in_flight) == 2:
        collect()
collect()
print("result:", "right" if counts == [100 * step for step in range(6)] else "WRONG")
