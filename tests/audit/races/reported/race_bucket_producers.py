# Race: several streams fill slices of one gradient bucket, and the reduction waits only for the
# stream that happened to fill it last.
import torch

SIZE = 1 << 18
bucket = torch.zeros(3 * SIZE, dtype=torch.bfloat16, device="cuda")
producers = [torch.cuda.Stream() for _ in range(3)]
reduction = torch.cuda.Stream()


def average():
    reduction.wait_stream(torch.cuda.current_stream())
    with torch.cuda.stream(reduction):
        bucket.div_(2)  # race: stream-race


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
