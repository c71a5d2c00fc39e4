# Race: under a stream of its own, an array is fetched without blocking, as get() once did by
# default, and NumPy uses the result at once.
import cupy
import cupyx

busy = cupy.RawKernel(
    'extern "C" __global__ void busy() { for (int i = 0; i < 200; ++i) __nanosleep(100000); }',
    "busy",
)
host = cupyx.zeros_pinned(1 << 16, cupy.float64)
totals = []
with cupy.cuda.Stream() as stream:
    for step in range(1, 4):
        values = cupy.full(1 << 16, step, cupy.float64)
        busy((1,), (1,), ())
        result = cupy.asnumpy(values, out=host, blocking=False)
        totals.append(result.sum())  # race: host-read-early
    stream.synchronize()
print("result:", "right" if totals == [step << 16 for step in range(1, 4)] else "WRONG")
