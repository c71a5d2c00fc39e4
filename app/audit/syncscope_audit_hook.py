"""Lets an audit see which lines of a script read the clock, and what becomes of the reads.

The audit puts this file on PYTHONPATH as sitecustomize.py, so Python runs it at start-up.
"""

import os
import sys
import time

# Importing typing would slow the start of every interpreter.
TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from importlib.machinery import ModuleSpec
    from types import ModuleType


def noted_clock(name: str, clock: int) -> "Callable[[], float]":
    """Give the audit library's form of a clock of `time`, which notes its caller."""
    import ctypes

    # The library is preloaded, so its symbols are among the process's own.
    wrap = ctypes.pythonapi.syncscope_audit_wrap_clock
    wrap.argtypes = [ctypes.py_object] * 2 + [ctypes.c_char_p] * 2 + [ctypes.c_int]
    wrap.restype = ctypes.py_object
    original = getattr(time, name)
    description = (original.__doc__ or "").encode()
    noted: Callable[[], float] = wrap(time, original, name.encode(), description, clock)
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
        setattr(time, stem + "_ns", noted_clock(stem + "_ns", clock))


def made_unstarted() -> bool:
    """Whether one of the newest objects is a coroutine or a generator that has not begun to run."""
    gc = __import__("gc")
    # With the collector off, the young objects may be all of them.
    if gc.get_count()[0] > 5000:
        return False
    prefixes = {"coroutine": "cr_", "generator": "gi_", "async_generator": "ag_"}
    for made in gc.get_objects(0)[-12:]:
        prefix = prefixes.get(type(made).__name__) if type(made).__module__ == "builtins" else None
        if prefix is None or getattr(made, prefix + "running"):
            continue
        frame = getattr(made, prefix + "frame")
        if frame is not None and not getattr(made, prefix + "suspended", frame.f_lasti >= 0):
            return True
    return False


def specialised_opcode() -> int:
    """BINARY_OP, if this interpreter specialises it in the way that the library knows; else 0."""
    import ctypes

    if not (3, 11) <= sys.version_info[:2] <= (3, 14) or "d" in sys.abiflags:
        return 0
    code = (lambda a, b: a - b).__code__
    running = getattr(code, "_co_code_adaptive", b"?")
    if ctypes.string_at(id(code) + type(code).__basicsize__, len(running)) != running:
        return 0
    return int(__import__("opcode").opmap["BINARY_OP"])


def follow_subtractions() -> None:
    """Note which reads are subtracted from which."""
    import ctypes

    # Now, since the first question would otherwise import it inside a timer.
    __import__("gc")
    follow = ctypes.pythonapi.syncscope_audit_follow_subtractions
    follow.argtypes = [ctypes.py_object] * 2 + [ctypes.c_int] * 2
    follow.restype = None
    offset = type(made_unstarted.__code__).__basicsize__
    follow(__import__("_datetime").datetime, made_unstarted, specialised_opcode(), offset)


def wrap_buffered_output() -> None:
    """Note when text is printed, where it is only written later."""
    import ctypes

    if sys.stdout is None or sys.stdout.line_buffering:
        return
    wrap = ctypes.pythonapi.syncscope_audit_wrap_write
    wrap.argtypes = [ctypes.py_object]
    wrap.restype = ctypes.py_object
    vars(sys.stdout)["write"] = wrap(sys.stdout.write)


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


def follow_pool(cupy: "ModuleType") -> None:
    """Tell the library of each block that CuPy's pool hands out to this thread."""
    import ctypes

    note = ctypes.pythonapi.syncscope_audit_pool_block
    note.argtypes = [ctypes.c_uint64] * 2
    note.restype = None

    def malloc_postprocess(self: object, **block: int) -> None:
        note(block["mem_ptr"], block["mem_size"])

    members = {"name": "SyncScope", "malloc_postprocess": malloc_postprocess}
    type("PoolHook", (cupy.cuda.MemoryHook,), members)().__enter__()


class CupyFinder:
    """Finds nothing itself, and has follow_pool called once CuPy is imported."""

    def find_spec(self, name: str, *_: object) -> "ModuleSpec | None":
        """Give CuPy's usual spec, with a loader that goes on to its pool."""
        if name != "cupy":
            return None
        from importlib.machinery import PathFinder

        spec = PathFinder.find_spec(name)
        if spec is None or spec.loader is None:
            return None
        execute = spec.loader.exec_module

        def exec_module(module: "ModuleType") -> None:
            execute(module)
            if hasattr(getattr(module, "cuda", None), "MemoryHook"):
                follow_pool(module)

        vars(spec.loader)["exec_module"] = exec_module
        return spec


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
        wrap_buffered_output()
        follow_subtractions()
        if "SYNCSCOPE_FIND_RACES" in os.environ:
            sys.meta_path.insert(0, CupyFinder())
except (ImportError, AttributeError, ValueError):
    # The script must run all the same. The report says that its clock reads were not seen.
    pass
run_hidden_sitecustomize()
