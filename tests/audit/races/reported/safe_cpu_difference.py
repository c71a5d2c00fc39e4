# Safe: the device is waited for before CPU arithmetic uses the downloaded tensor.
import torch

right = True
for _ in range(3):
    original = torch.rand(256, 256, 256)
    back = original.to("cuda").to("cpu", non_blocking=True)
    torch.cuda.synchronize()
    distance = torch.norm(original - back)
    right &= distance.item() == 0
print("result:", "right" if right else "WRONG")
