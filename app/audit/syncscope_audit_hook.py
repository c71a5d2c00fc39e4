"""Lets an audit see which line of a script reads the clock.

The audit puts this file on PYTHONPATH as sitecustomize.py, so Python runs it at start-up.
"""

import os
import sys
import time

# Importing typing would slow the start of every interpreter.
TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable


def noted_clock(name: str, clock: int, nanoseconds: int = 10**9) -> "Callable[[], float]":
    """Give the audit library's form of a clock of `time`, which notes its caller."""
    import ctypes

    # The library is preloaded, so its symbols are among the process's own.
    wrap = ctypes.pythonapi.syncscope_audit_wrap_clock
    wrap.argtypes = [ctypes.py_object] * 2 + [ctypes.c_char_p] * 2 + [ctypes.c_int] * 2
    wrap.restype = ctypes.py_object
    original = getattr(time, name)
    description = (original.__doc__ or "").encode()
    noted: Callable[[], float] = wrap(
        time, original, name.encode(), description, clock, nanoseconds
    )
    return noted


def wrap_clocks() -> None:
    """Replace the clocks of `time`."""
    clocks = {
        "time": time.CLOCK_REALTIME,
        "perf_counter": time.CLOCK_MONOTONIC,
        "monotonic": time.CLOCK_MONOTONIC,
        "process_time": time.CLOCK_PROCESS_CPUTIME_ID,
        "thread_time": time.CLOCK_THREAD_CPUTIME_ID,
    }
    for stem, clock in clocks.items():
        setattr(time, stem, noted_clock(stem, clock))
        setattr(time, stem + "_ns", noted_clock(stem + "_ns", clock, 1))


def wrap_profiler() -> None:
    """Note where cProfile starts and stops, since it reads its clock from C."""
    module = __import__("_lsprof")
    original = module.Profiler
    note_start = noted_clock("perf_counter", -1)
    note_stop = noted_clock("perf_counter", -2)

    def enable(self: object, *arguments: bool, **named: bool) -> None:
        note_start()
        original.enable(self, *arguments, **named)

    def disable(self: object) -> None:
        original.disable(self)
        note_stop()

    vars(module)["Profiler"] = type("Profiler", (original,), {"enable": enable, "disable": disable})


def stop_sampler_at_exit() -> None:
    """The library's own thread must not ask for the lock of an interpreter that is ending."""
    import atexit
    import ctypes

    atexit.register(ctypes.CDLL(None).syncscope_audit_stop_sampler)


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
        stop_sampler_at_exit()
        wrap_clocks()
        wrap_profiler()
except (ImportError, AttributeError, ValueError):
    # The script must run all the same. The report says that its clock reads were not seen.
    pass
run_hidden_sitecustomize()
