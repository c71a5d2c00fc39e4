# Safe: the wait for the previous step's uploads comes before every pinned input is rewritten.
import torch

host_temperature = torch.zeros(64, pin_memory=True)
host_tokens = torch.zeros(4096, dtype=torch.int32, pin_memory=True)
temperature_view, token_view = host_temperature.numpy(), host_tokens.numpy()
temperature = torch.zeros(64, device="cuda")
tokens = torch.zeros(4096, dtype=torch.int32, device="cuda")
uploaded = torch.cuda.Event()
uploaded.record()


def update_states(step):
    temperature_view[:16] = step + 1
    temperature[:16].copy_(host_temperature[:16], non_blocking=True)


def prepare_inputs(step):
    token_view[:] = step
    tokens.copy_(host_tokens, non_blocking=True)


outputs = []
for step in range(6):
    uploaded.synchronize()
    update_states(step)
    prepare_inputs(step)
    uploaded.record()
    torch.cuda._sleep(40_000_000)  # Stands for the model.
    outputs.append(tokens[:16] + 100 * temperature[:16])
right = all(bool((output == 101 * step + 100).all()) for step, output in enumerate(outputs))
print("result:", "right" if right else "WRONG")
