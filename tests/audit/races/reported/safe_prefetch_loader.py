# Safe: the prefetch stream waits for the consumer's stream before each batch.
import torch


def prefetch(batches):
    stream = torch.cuda.Stream()
    ready = None
    for batch in batches:
        stream.wait_stream(torch.cuda.current_stream())
        with torch.cuda.stream(stream):
            ahead = batch.to("cuda", non_blocking=True).float().sub_(1)
        if ready is not None:
            yield ready
        torch.cuda.current_stream().wait_stream(stream)
        ready = ahead
    yield ready


batches = [
    torch.full((16, 3, 128, 128), index + 1, dtype=torch.uint8).pin_memory() for index in range(10)
]
peaks = []
for images in prefetch(batches):
    torch.cuda._sleep(40_000_000)  # Stands for the previous backward pass.
    peaks.append(images.max())
print("result:", "right" if torch.stack(peaks).tolist() == list(range(10)) else "WRONG")
