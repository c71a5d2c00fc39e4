# Safe: the reduction waits for every stream that copied into the bucket.
import torch

SIZE = 1 << 18
bucket = torch.zeros(3 * SIZE, dtype=torch.bfloat16, device="cuda")
producers = [torch.cuda.Stream() for _ in range(3)]
reduction = torch.cuda.Stream()


def average():
    for producer in producers:
        reduction.wait_stream(producer)
    with torch.cuda.stream(reduction):
        bucket.div_(2)


right = True
for step in range(1, 4):
    gradients = [
        torch.full((SIZE,), 2.0 * step, dtype=torch.bfloat16, device="cuda") for _ in producers
    ]
    for index, stream in enumerate(producers):
        stream.wait_stream(torch.cuda.default_stream())
        with torch.cuda.stream(stream):
            if index == 1:
                torch.cuda._sleep(40_000_000)  # Stands for a slow part of the backward pass.
            bucket.narrow(0, index * SIZE, SIZE).copy_(gradients[index])
            if index == 2:
                average()
    torch.cuda.synchronize()
    right &= bool((bucket == step).all())
print("result:", "right" if right else "WRONG")
