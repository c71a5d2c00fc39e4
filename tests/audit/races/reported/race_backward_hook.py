# Race: a gradient hook makes the reduction stream wait for the default stream, but autograd wrote
# the gradient on the stream that ran the forward pass.
import torch

weight = torch.ones(1024, 1024, dtype=torch.bfloat16, device="cuda", requires_grad=True)
bucket = torch.zeros(1024, 1024, dtype=torch.bfloat16, device="cuda")
compute, reduction = torch.cuda.Stream(), torch.cuda.Stream()


def add_to_bucket(parameter):
    reduction.wait_stream(torch.cuda.default_stream())
    with torch.cuda.stream(reduction):
        bucket.copy_(parameter.grad)  # race: stream-race
        parameter.grad.record_stream(reduction)


weight.register_post_accumulate_grad_hook(add_to_bucket)
right = True
for step in range(1, 4):
    compute.wait_stream(torch.cuda.current_stream())
    with torch.cuda.stream(compute):
        output = torch.full((256, 1024), step, dtype=torch.bfloat16, device="cuda") @ weight
        output.register_hook(lambda _: torch.cuda._sleep(40_000_000))  # Stands for later layers.
        output.sum().backward()
    torch.cuda.synchronize()
    right &= bool((bucket == 256 * step).all())
    weight.grad = None
print("result:", "right" if right else "WRONG")
