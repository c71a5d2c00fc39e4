# Safe: one wait follows all the copies of the optimizer state, before it is saved.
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
    torch.cuda.synchronize()
    with tempfile.TemporaryFile() as file:
        torch.save(state, file)
        file.seek(0)
        saved = torch.load(file)
    right &= torch.equal(saved[0]["exp_avg"], optimizer.state[model.weight]["exp_avg"].cpu())
    del state
print("result:", "right" if right else "WRONG")
