"""Turns a call of time or sweep into a plan for the engine."""

from __future__ import annotations

import json
from collections.abc import Callable, Mapping, Sequence
from typing import Literal

from syncscope import _engine, _last_run
from syncscope._axes import Axes
from syncscope._frameworks import stream_handle
from syncscope._host import Found, Host, Maker
from syncscope._progress import ProgressLine
from syncscope._results import Run, Timing

_CALLERS_FILE = "<python>"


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
) -> Timing:
    """Times a callable that takes no arguments, on the stream that is current.

    It is called many times. Its first calls, which may compile or tune, are not timed. Where
    `timer` cannot be right for it, another stands in. `precision` is in percent of the median,
    and `time_limit` in seconds. An exception of its own reaches the caller as it is. `explain`
    adds findings that say what limits it: from hardware `counters`, or else from experiments.
    """
    if not callable(fn):
        raise TypeError(
            f"time needs a callable, and got a {type(fn).__name__}. Write time(lambda: ...)."
        )
    if str(cache) == "rotate":
        raise ValueError("cache: one callable has one set of inputs. Use cold, or rotate in sweep.")
    host = Host(
        lambda file, name, root: Found(lambda: fn),
        ends_run=lambda error: True,
        convert=lambda name, value: value,
        stream=None if stream is None else stream_handle(stream),
    )
    recording = _run(
        host,
        kernels=[{"file": _CALLERS_FILE, "call": _name_of(fn)}],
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


def _by_name(implementations: object) -> dict[str, Maker | str]:
    if isinstance(implementations, Mapping):
        named = [(str(name), one) for name, one in implementations.items()]
    else:
        listed = (
            implementations if isinstance(implementations, (list, tuple)) else [implementations]
        )
        named = [(one if isinstance(one, str) else _name_of(one), one) for one in listed]
    if len(dict(named)) < len(named):
        raise ValueError("Two implementations have one name. Pass a dict that names each.")
    for name, one in named:
        if not isinstance(one, str) and not callable(one):
            raise TypeError(f"{name} is a {type(one).__name__}, and must be a function.")
    return dict(named)


def sweep(
    implementations: Mapping[str, Maker | str] | Sequence[Maker | str] | Maker,
    *,
    axes: Mapping[str, object] | None = None,
    where: str | None = None,
    reference: str | None = None,
    tolerance: float | None = None,
    against: str | None = None,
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

    An implementation is a function that takes axes by name, makes the inputs and returns the
    callable to time; or the name of a built-in workload, such as "cublas-sgemm". An axis is a
    keyword with a list of any values, or a text such as "1K:16M:x4". `axes` takes those whose
    names are taken here, and those that move together: {"M,N": [(64, 32), (8, 4)]}.

    What each callable returns is checked against what that of `reference` does. `bytes`, `flops`
    and `where` are expressions in the axes. An exception fails one point, and the rest go on.
    Ctrl+C reaches the caller, and `last_run()` then has the finished points. `explain` and
    `counters` are as in `time`.
    """
    named = _by_name(implementations)
    makers = {name: one for name, one in named.items() if not isinstance(one, str)}
    if reference is not None and reference not in makers:
        raise ValueError(f"reference: {reference!r} is none of the functions: {', '.join(makers)}.")
    space = Axes()
    for names, values in {**(axes or {}), **more_axes}.items():
        space.add(names, values)
    built_in = {name: one for name, one in named.items() if isinstance(one, str)}
    against = against or reference or next(iter(named), None)
    shared: dict[str, object] = {
        "file": _CALLERS_FILE,
        "bytes": bytes,
        "flops": flops,
        "tolerance": tolerance,
    }
    line = ProgressLine(progress)
    host = Host(
        lambda file, name, root: Found(makers[name]),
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
                dict(shared, call=name, reference=reference if name != reference else None)
                for name in makers
            ],
            sizes=space.texts.pop("n", None),
            axes=space.texts,
            where=where,
            against=built_in.get(against or "", against),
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
