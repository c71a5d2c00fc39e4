"""Turns a call of time or sweep into a plan for the engine."""

from __future__ import annotations

import json
import os
from collections.abc import Callable, Mapping, Sequence
from typing import Literal, Union

from syncscope import _engine, _last_run
from syncscope._axes import Axes
from syncscope._frameworks import stream_handle
from syncscope._host import Found, Host
from syncscope._progress import ProgressLine
from syncscope._results import Run, Timing

_CALLERS_FILE = "<python>"

Function = Callable[..., object]
# A function, the name of a built-in workload, a .cu file, or an entry of a plan's kernels.
Implementation = Union[Function, str, "os.PathLike[str]", Mapping[str, object]]


def _run(host: Host, **plan: object) -> str:
    text = json.dumps(plan, ensure_ascii=False)
    host.request("run", _engine.encoded(text))
    return str(host.reply["recording"])


def _name_of(function: object) -> str:
    name = str(getattr(function, "__name__", type(function).__name__))
    return name if name.isidentifier() else "The callable"


def time(
    fn: Callable[[], object],
    *,
    cache: Literal["hot", "cold"] = "hot",
    timer: str = "calibrated",
    stream: object = None,
    device: str | None = None,
    samples: int | None = None,
    precision: float | None = None,
    time_limit: float | None = None,
    explain: bool = False,
    counters: bool = True,
    name: str | None = None,
) -> Timing:
    """Times a callable that takes no arguments, on the current CUDA stream.

    >>> print(syncscope.time(lambda: x @ x))

    The callable is called many times. Its first calls, which may compile or autotune, are not
    timed. If `timer` would give a wrong time for it, a timer that is right is used instead, and
    the result names it. An exception that the callable raises reaches the caller unchanged.

    Sampling stops when the median is known to within `precision` percent, after `time_limit`
    seconds, or after exactly `samples` samples. cache="cold" flushes the L2 cache before each one.
    `explain` adds findings that say what limits the callable. They come from hardware counters, or
    from timing experiments if `counters` is False or the counters cannot be read.

    timer="loop" gives the pace of calls that are made back to back, and timer="sustained" that pace
    after some seconds, with the SM clock and the energy of a call. `name` is for a saved timing.
    """
    if not callable(fn):
        raise TypeError(
            f"time needs a callable, and got a {type(fn).__name__}. Write time(lambda: ...)."
        )
    if str(cache) == "rotate":
        raise ValueError(
            "cache: rotate needs several sets of inputs, so only sweep has it. Use cold here."
        )
    host = Host(
        lambda file, name, root: Found(lambda: fn),
        ends_run=lambda error: True,
        convert=lambda name, value: value,
        stream=None if stream is None else stream_handle(stream),
        has_candidates=False,
    )
    recording = _run(
        host,
        kernels=[{"file": _CALLERS_FILE, "call": name or _name_of(fn)}],
        timers=["naive", timer],
        cache=cache,
        device=None if device is None else str(device),
        samples=samples,
        precision=precision,
        time_limit=time_limit,
        explain=explain,
        counters=counters,
    )
    return Timing.of_recording(recording)


def _by_name(implementations: object) -> dict[str, Implementation]:
    if isinstance(implementations, Mapping):
        named = [(str(name), one) for name, one in implementations.items()]
    else:
        listed = (
            implementations if isinstance(implementations, (list, tuple)) else [implementations]
        )
        is_text = (str, os.PathLike)
        named = [
            (os.fspath(one) if isinstance(one, is_text) else _name_of(one), one) for one in listed
        ]
    if len(dict(named)) < len(named):
        raise ValueError("Two implementations have the same name. Pass a dict that names each.")
    for name, one in named:
        if not isinstance(one, (str, os.PathLike, Mapping)) and not callable(one):
            raise TypeError(f"{name} is a {type(one).__name__}, and must be a function.")
    return dict(named)


def _entry_for(name: str, one: Implementation, inputs: str | None) -> dict[str, object] | None:
    """Its entry in the plan's kernels. None for a built-in workload."""
    if isinstance(one, Mapping):
        return {**one, "title": name}
    if callable(one):
        return {"file": _CALLERS_FILE, "call": name, "inputs": inputs}
    file, is_cuda, kernel = os.fspath(one).partition(".cu")
    if not is_cuda:
        return None
    return {
        "file": os.path.abspath(file + is_cuda),
        "name": kernel.lstrip(":") or None,
        "title": name,
    }


def sweep(
    implementations: Mapping[str, Implementation] | Sequence[Implementation] | Function,
    *,
    inputs: Function | None = None,
    axes: Mapping[str, object] | None = None,
    where: str | None = None,
    reference: str | None = None,
    tolerance: float | None = None,
    against: str | None = None,
    rank_by: str | None = None,
    bytes: str | float | None = None,
    flops: str | float | None = None,
    cache: Literal["hot", "cold", "rotate"] = "hot",
    timers: Sequence[str] | None = None,
    device: str | None = None,
    samples: int | None = None,
    precision: float | None = None,
    time_limit: float | None = None,
    explain: bool = False,
    counters: bool = True,
    progress: bool | None = None,
    **more_axes: object,
) -> Run:
    """Times implementations over every combination of the axes, and ranks them.

    >>> syncscope.sweep({"mine": f, "torch": g}, inputs=make, n="1K:16M:x4", reference="torch")

    `inputs` takes axes by name and returns a tuple of arguments, and each implementation is a plain
    function of them. Without `inputs`, an implementation is a factory function, which takes the
    axes, creates the inputs and returns the callable to time. It can also be a built-in workload
    such as "cublas-sgemm", or a kernel such as "add.cu:add".

    An axis is a keyword argument with a list of values, or with a range such as "1K:16M:x4". Use
    `axes` for an axis whose name is a parameter of this function, and for axes that change
    together: {"M,N": [(64, 32), (8, 4)]}.

    Each is checked against `reference`, within `tolerance`. A winner must win both on the GPU and
    in a loop of calls, unless `rank_by` names the timer that decides. Speed-ups are measured
    against `against`. `bytes` and `flops` give the work of one call, and `where` keeps only some
    combinations; all three are expressions in the axes. The other parameters are as in `time`.

    An exception fails one point, and the sweep goes on. Ctrl+C reaches the caller, and
    `last_run()` then returns the finished points.
    """
    named = _by_name(implementations)
    if inputs is not None and not callable(inputs):
        raise TypeError("inputs must be a function that takes the axes and returns the arguments.")
    maker = None if inputs is None else f"inputs={_name_of(inputs)}"
    functions = {name: one for name, one in named.items() if callable(one)}
    functions |= {maker: inputs} if maker and inputs else {}
    entries = {
        name: entry for name, one in named.items() if (entry := _entry_for(name, one, maker))
    }
    if reference is not None and reference not in entries:
        raise ValueError(f"reference: {reference!r} is not one of: {', '.join(entries)}.")
    space = Axes()
    for names, values in {**(axes or {}), **more_axes}.items():
        space.add(names, values)
    built_in = {name: str(one) for name, one in named.items() if name not in entries}
    against = against or reference or next(iter(named), None)
    shared: dict[str, object] = {"bytes": bytes, "flops": flops, "tolerance": tolerance}
    line = ProgressLine(progress)
    host = Host(
        lambda file, name, root: Found(functions[name]),
        ends_run=lambda error: not isinstance(error, Exception),
        convert=space.restore,
        progress=line.show,
    )
    _last_run.keep(None)
    try:
        recording = _run(
            host,
            workloads=list(built_in.values()),
            kernels=[
                shared | {"reference": reference if name != reference else None} | entry
                for name, entry in entries.items()
            ],
            sizes=space.texts.pop("n", None),
            axes=space.texts,
            where=where,
            against=built_in.get(against or "", against),
            rank_by=rank_by,
            cache=cache,
            timers=timers,
            device=None if device is None else str(device),
            samples=samples,
            precision=precision,
            time_limit=time_limit,
            explain=explain,
            counters=counters,
        )
    except BaseException:
        line.clear()
        if "recording" in host.reply:
            _last_run.keep_unfinished(Run(host.reply["recording"]))
        raise
    run = Run(recording)
    _last_run.keep(run)
    line.clear()
    return run
