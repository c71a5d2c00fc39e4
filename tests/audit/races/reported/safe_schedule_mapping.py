# Safe: each turn of the scheduler starts by waiting for the forward stream.
import torch

cache = torch.arange(8192, device="cuda")
mapping = torch.zeros(1 << 16, dtype=torch.int64, device="cuda")
slots = torch.arange(256, device="cuda") * 97 + 5000
pages = [torch.arange(256, device="cuda") + 256 * step for step in range(5)]
schedule, forward = torch.cuda.Stream(), torch.cuda.Stream()
torch.cuda.synchronize()

outputs = []
for fresh in pages:
    schedule.wait_stream(forward)
    with torch.cuda.stream(schedule):
        mapping[slots] = fresh
    forward.wait_stream(schedule)
    with torch.cuda.stream(forward):
        torch.cuda._sleep(40_000_000)  # Stands for earlier layers.
        outputs.append(cache[mapping[slots]])
torch.cuda.synchronize()
print("result:", "right" if all(map(torch.equal, outputs, pages)) else "WRONG")
