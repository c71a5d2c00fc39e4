# Safe: a CuPy pipeline over three streams, ordered by events, on rows of shared arrays; uploads
# whose NumPy source CuPy stages by itself; and blocking streams ordered only by the null stream.
import cupy
import cupyx
import numpy

busy = cupy.RawKernel(
    'extern "C" __global__ void busy() { for (int i = 0; i < 50; ++i) __nanosleep(100000); }',
    "busy",
)
ROWS, SIZE = 6, 10_000
source, result = cupyx.zeros_pinned((ROWS, SIZE), "f"), cupyx.zeros_pinned((ROWS, SIZE), "f")
inputs, outputs = cupy.empty((ROWS, SIZE), "f"), cupy.empty((ROWS, SIZE), "f")
up, compute, down = (cupy.cuda.Stream(non_blocking=True) for _ in range(3))
arrived = []
for row in range(ROWS):
    source[row] = row
    inputs[row].set(source[row], stream=up)
    compute.wait_event(up.record())
    with compute:
        busy((1,), (1,), ())
        cupy.add(inputs[row] * 2, 1, out=outputs[row])
    down.wait_event(compute.record())
    outputs[row].get(stream=down, out=result[row], blocking=False)
    arrived.append(down.record())
right = True
for row, event in enumerate(arrived):
    event.synchronize()
    right &= bool((result[row] == 2 * row + 1).all())

pageable = numpy.zeros(SIZE, "f")
with compute:
    staged = []
    for step in range(8):
        busy((1,), (1,), ())
        pageable[:] = step
        staged.append(cupy.asarray(pageable))
    right &= all(bool((array == step).all()) for step, array in enumerate(staged))

one, two = cupy.cuda.Stream(), cupy.cuda.Stream()
with one:
    busy((1,), (1,), ())
    data = cupy.ones(SIZE, "f")
data += 1
with two:
    data *= 3
right &= bool((data.get() == 6).all())
print("result:", "right" if right else "WRONG")
