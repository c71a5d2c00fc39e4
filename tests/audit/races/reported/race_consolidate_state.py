# Race: optimizer state is gathered to the CPU with non-blocking copies and saved at once, so the
# checkpoint holds stale moments.
import tempfile

import torch


def to_host(value):
    if isinstance(value, dict):
        return {key: to_host(item) for key, item in value.items()}
    return value.to("cpu", non_blocking=True)


model = torch.nn.Linear(512, 512).cuda()
optimizer = torch.optim.Adam(model.parameters())
right = True
for _ in range(3):
    optimizer.zero_grad()
    model(torch.randn(64, 512, device="cuda")).square().sum().backward()
    optimizer.step()
    torch.cuda._sleep(100_000_000)  # Stands for the rest of a large step.
    state = to_host(optimizer.state_dict()["state"])
    with tempfile.TemporaryFile() as file:
        torch.save(state, file)  # race: host-read-early
        file.seek(0)
        saved = torch.load(file)
    right &= torch.equal(saved[0]["exp_avg"], optimizer.state[model.weight]["exp_avg"].cpu())
    del state
print("result:", "right" if right else "WRONG")
