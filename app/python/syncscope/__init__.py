"""Times PyTorch, Triton, CuPy and JAX callables with SyncScope's engine.

>>> print(syncscope.time(lambda: x @ x))
>>> syncscope.sweep({"mine": make_mine, "torch": make_torch}, n="1K:16M:x4", reference="torch")
"""

from syncscope._last_run import last_run
from syncscope._measuring import sweep, time
from syncscope._results import Finding, Run, Standing, Timing

__all__ = ["Finding", "Run", "Standing", "Timing", "last_run", "sweep", "time"]
