# Safe, with faulthandler on: record_stream; a wait back in its place; pinned temporaries dropped
# with their uploads queued; slices of one tensor on two streams; and .item() as the only wait.
import faulthandler

import torch

faulthandler.enable()
main, side = torch.cuda.current_stream(), torch.cuda.Stream()
SIZE = 1 << 18
right = True

for use_record_stream in True, False:
    outputs = []
    for step in range(6):
        data = torch.full((SIZE,), float(step), device="cuda")
        side.wait_stream(main)
        with torch.cuda.stream(side):
            torch.cuda._sleep(10_000_000)
            outputs.append(data * 2)
        if use_record_stream:
            data.record_stream(side)
            del data
        else:
            del data
            main.wait_stream(side)
        torch.full((SIZE,), -1.0, device="cuda")
    main.wait_stream(side)
    right &= all(bool((output == 2 * step).all()) for step, output in enumerate(outputs))

uploads = []
for step in range(20):
    torch.cuda._sleep(2_000_000)
    uploads.append(torch.full((100,), step).pin_memory().to("cuda", non_blocking=True))
right &= all(bool((upload == step).all()) for step, upload in enumerate(uploads))

matrix = torch.zeros(512, 512, device="cuda")
for mine, theirs in (matrix[:256], matrix[256:]), (matrix[:, :256], matrix[:, 256:]):
    side.wait_stream(main)
    with torch.cuda.stream(side):
        torch.cuda._sleep(10_000_000)
        theirs.add_(1)
    mine.add_(1)
    main.wait_stream(side)
host = matrix.to("cpu", non_blocking=True)
right &= matrix.max().item() == 2
right &= bool((host == 2).all())
print("result:", "right" if right else "WRONG")
