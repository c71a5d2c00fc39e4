# Race: an array allocated on one stream is dropped while a second has yet to read it, and CuPy's
# pool hands the chunk to the first stream's next array.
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
    del data
    with owner:
        other = cupy.full(1 << 20, -1, cupy.float32)  # race: reused-while-in-use
    cupy.cuda.Device().synchronize()
    right &= bool((doubled.get() == 2 * step).all())
    del other
print("result:", "right" if right else "WRONG")
