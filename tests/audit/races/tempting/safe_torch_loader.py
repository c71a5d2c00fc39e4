# Safe, with faulthandler on: a DataLoader with forked workers and a pinning thread feeds a prefetch
# stream for three epochs, and losses come back through pinned memory one step late.
import faulthandler

import torch

faulthandler.enable()
torch.manual_seed(0)
data = torch.utils.data.TensorDataset(torch.randn(512, 3, 32, 32), torch.arange(512))
loader = torch.utils.data.DataLoader(
    data, batch_size=32, shuffle=True, num_workers=2, pin_memory=True
)
model = torch.nn.Sequential(
    torch.nn.Conv2d(3, 16, 3),
    torch.nn.BatchNorm2d(16),
    torch.nn.ReLU(),
    torch.nn.Flatten(),
    torch.nn.Linear(16 * 900, 8),
).cuda()
optimizer = torch.optim.AdamW(model.parameters())
main, side = torch.cuda.current_stream(), torch.cuda.Stream()


def prefetch():
    ready = None
    for batch in loader:
        with torch.cuda.stream(side):
            upcoming = [tensor.to("cuda", non_blocking=True) for tensor in batch]
        if ready:
            yield ready
        main.wait_stream(side)
        for tensor in upcoming:
            tensor.record_stream(main)
        ready = upcoming
    yield ready


total = torch.zeros((), dtype=torch.int64, device="cuda")
late, right = None, True
for _ in range(3):  # The later epochs fork with a download queued.
    for images, indices in prefetch():
        loss = torch.nn.functional.cross_entropy(model(images), indices % 8)
        optimizer.zero_grad()
        loss.backward()
        optimizer.step()
        total += indices.sum()
        previous, late = late, (loss.detach().to("cpu", non_blocking=True), main.record_event())
        if previous:
            previous[1].synchronize()
            right &= 0 <= float(previous[0]) < 1e4
print("result:", "right" if right and total.item() == 3 * sum(range(512)) else "WRONG")
