"""CuPy, timed by a context manager and by CuPy's own benchmark."""

import contextlib
import time
from collections.abc import Iterator

import cupy
from cupyx.profiler import benchmark


@contextlib.contextmanager
def timed(name: str) -> Iterator[None]:
    cupy.cuda.Device().synchronize()
    start = time.monotonic_ns()
    yield
    cupy.cuda.Device().synchronize()
    print(name, time.monotonic_ns() - start, "ns")


matrix = cupy.ones((4096, 4096), dtype=cupy.float32)
matrix.dot(matrix)
for _ in range(3):
    with timed("product"):
        matrix.dot(matrix)
print(benchmark(matrix.dot, (matrix,), n_repeat=3, n_warmup=1))
