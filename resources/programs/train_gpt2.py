"""Trains GPT-2 on made-up text. The GPU waits for each batch, unless workers prepare them.

syncscope-cli profile -- python3 train_gpt2.py [--workers 4]
"""

import argparse
import random
import string
import zlib

import torch
from transformers import GPT2Config, GPT2LMHeadModel

BATCH, LENGTH, STEPS = 16, 1024, 24
VOCABULARY = 50304


class Documents:
    def __len__(self) -> int:
        return BATCH * STEPS

    def __getitem__(self, index: int) -> torch.Tensor:
        letters = random.Random(index)
        words = ["".join(letters.choices(string.ascii_lowercase, k=12)) for _ in range(LENGTH)]
        return torch.tensor([zlib.crc32(word.encode()) % VOCABULARY for word in words])


def train(workers: int) -> None:
    loader = torch.utils.data.DataLoader(Documents(), BATCH, num_workers=workers, pin_memory=True)
    with torch.device("cuda"):
        model = GPT2LMHeadModel(GPT2Config(vocab_size=VOCABULARY))
    optimizer = torch.optim.AdamW(model.parameters(), fused=True)
    for step, batch in enumerate(loader):
        tokens = batch.cuda(non_blocking=True)
        with torch.autocast("cuda", torch.bfloat16):
            loss = model(tokens, labels=tokens).loss
        loss.backward()
        optimizer.step()
        optimizer.zero_grad()
        print(f"step {step}: loss {loss.item():.3f}")


if __name__ == "__main__":
    parser = argparse.ArgumentParser()
    parser.add_argument("--workers", type=int, default=0)
    train(parser.parse_args().workers)
