"""Lets an audit see which line of a script reads the clock.

The audit puts this file on PYTHONPATH as sitecustomize.py, so Python runs it at start-up.
"""

import os
import sys
import time


def wrap_clocks() -> None:
    """Replace the clocks of `time` with the audit library's, which note their caller."""
    import ctypes

    # The library is preloaded, so its symbols are among the process's own.
    wrap = ctypes.pythonapi.syncscope_audit_wrap_clock
    wrap.argtypes = [ctypes.py_object] * 2 + [ctypes.c_char_p] * 2 + [ctypes.c_int] * 2
    wrap.restype = ctypes.py_object
    clocks = {
        "time": time.CLOCK_REALTIME,
        "perf_counter": time.CLOCK_MONOTONIC,
        "monotonic": time.CLOCK_MONOTONIC,
        "process_time": time.CLOCK_PROCESS_CPUTIME_ID,
        "thread_time": time.CLOCK_THREAD_CPUTIME_ID,
    }
    for stem, clock in clocks.items():
        for name, nanoseconds in ((stem, 10**9), (stem + "_ns", 1)):
            original = getattr(time, name)
            description = (original.__doc__ or "").encode()
            setattr(
                time, name, wrap(time, original, name.encode(), description, clock, nanoseconds)
            )


def can_wrap_clocks() -> bool:
    """The library relies on CPython's object layout and on its global lock."""
    return sys.implementation.name == "cpython" and "t" not in sys.abiflags


def run_hidden_sitecustomize() -> None:
    """Leave sys.path as it would have been, and run the module that this one hides."""
    here = os.path.dirname(__file__)
    sys.path[:] = [folder for folder in sys.path if folder != here]
    this = sys.modules.pop("sitecustomize")
    try:
        __import__("sitecustomize")
    except ImportError as error:
        if error.name != "sitecustomize":
            raise
    finally:
        sys.modules.setdefault("sitecustomize", this)


try:
    if can_wrap_clocks():
        wrap_clocks()
except (ImportError, AttributeError, ValueError):
    # The script must run all the same. The report says that its clock reads were not seen.
    pass
run_hidden_sitecustomize()
