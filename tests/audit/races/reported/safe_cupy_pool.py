# Safe: the allocating stream waits for the reader before the array is dropped.
import cupy

busy = cupy.RawKernel(
    'extern "C" __global__ void busy() { for (int i = 0; i < 200; ++i) __nanosleep(100000); }',
    "busy",
)
owner, reader = cupy.cuda.Stream(non_blocking=True), cupy.cuda.Stream(non_blocking=True)
right = True
for step in range(1, 4):
    with owner:
        data = cupy.full(1 << 20, step, cupy.float32)
    reader.wait_event(owner.record())
    with reader:
        busy((1,), (1,), ())
        doubled = data * 2
    owner.wait_event(reader.record())
    del data
    with owner:
        other = cupy.full(1 << 20, -1, cupy.float32)
    cupy.cuda.Device().synchronize()
    right &= bool((doubled.get() == 2 * step).all())
    del other
print("result:", "right" if right else "WRONG")
