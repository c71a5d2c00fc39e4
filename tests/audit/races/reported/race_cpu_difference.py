# Race: a large tensor comes back with non_blocking=True and CPU arithmetic, on several threads,
# starts on it while the copy runs.
import torch

right = True
for _ in range(3):
    original = torch.rand(256, 256, 256)
    back = original.to("cuda").to("cpu", non_blocking=True)
    distance = torch.norm(original - back)  # race: host-read-early
    right &= distance.item() == 0
print("result:", "right" if right else "WRONG")
