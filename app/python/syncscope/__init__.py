"""Times PyTorch, Triton, CuPy and JAX callables with SyncScope's engine.

>>> print(syncscope.time(lambda: x @ x))
>>> syncscope.sweep({"mine": f, "torch": g}, inputs=make_inputs, n="1K:16M:x4", reference="torch")
"""

from syncscope._comparing import Comparison, compare
from syncscope._last_run import last_run
from syncscope._measuring import sweep, time
from syncscope._results import Finding, Run, Standing, Timing

__all__ = [
    "Comparison",
    "Finding",
    "Run",
    "Standing",
    "Timing",
    "compare",
    "last_run",
    "sweep",
    "time",
]
