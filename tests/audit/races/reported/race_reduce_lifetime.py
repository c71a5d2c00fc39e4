# Race: a flattened bucket is used on the reduction stream and goes out of scope, so the allocator
# gives its block to the backward pass while the reduction is queued.
import torch

SIZE = 1 << 21
partition = torch.zeros(SIZE, device="cuda")
reduction = torch.cuda.Stream()


def reduce_and_copy(gradients):
    flat = torch.cat(gradients)
    reduction.wait_stream(torch.cuda.current_stream())
    with torch.cuda.stream(reduction):
        torch.cuda._sleep(40_000_000)  # Stands for the other ranks.
        flat.div_(2)
        partition.copy_(flat[SIZE:])


right = True
for step in range(1, 4):
    gradients = [torch.full((SIZE,), 2.0 * step, device="cuda") for _ in range(2)]
    reduce_and_copy(gradients)
    scratch = torch.full((2 * SIZE,), float("nan"), device="cuda")  # race: reused-while-in-use
    torch.cuda.current_stream().wait_stream(reduction)
    right &= bool((partition == step).all())
    del scratch, gradients
print("result:", "right" if right else "WRONG")
