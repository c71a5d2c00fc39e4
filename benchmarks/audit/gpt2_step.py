"""Four AdamW steps of a randomly initialised GPT-2 small, in bf16, on 4 x 512 tokens."""

import torch
from transformers import GPT2Config, GPT2LMHeadModel

config = GPT2Config()
model = GPT2LMHeadModel(config).cuda().train()
optimizer = torch.optim.AdamW(model.parameters(), lr=3e-4)
tokens = torch.randint(config.vocab_size, (4, 512)).cuda()
for _ in range(4):
    with torch.autocast("cuda", dtype=torch.bfloat16):
        loss = model(input_ids=tokens, labels=tokens, use_cache=False).loss
    loss.backward()
    optimizer.step()
    optimizer.zero_grad(set_to_none=True)
torch.cuda.synchronize()
