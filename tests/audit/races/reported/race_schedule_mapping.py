# Race: the scheduler's stream rewrites entries of a slot mapping that the previous forward pass, on
# its own stream, has yet to read. Only the other direction is ordered.
import torch

cache = torch.arange(8192, device="cuda")
mapping = torch.zeros(1 << 16, dtype=torch.int64, device="cuda")
slots = torch.arange(256, device="cuda") * 97 + 5000
pages = [torch.arange(256, device="cuda") + 256 * step for step in range(5)]
schedule, forward = torch.cuda.Stream(), torch.cuda.Stream()
torch.cuda.synchronize()

outputs = []
for fresh in pages:
    with torch.cuda.stream(schedule):
        mapping[slots] = fresh  # race: stream-race
    forward.wait_stream(schedule)
    with torch.cuda.stream(forward):
        torch.cuda._sleep(40_000_000)  # Stands for earlier layers.
        outputs.append(cache[mapping[slots]])
torch.cuda.synchronize()
print("result:", "right" if all(map(torch.equal, outputs, pages)) else "WRONG")
