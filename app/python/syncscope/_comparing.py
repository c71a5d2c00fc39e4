"""Says whether anything got slower, as syncscope-cli compare does."""

from __future__ import annotations

import dataclasses
import json
import os
from collections.abc import Mapping
from typing import Any, Union

from syncscope import _engine
from syncscope._results import Run, Timing

Measured = Union[Run, Timing, str, "os.PathLike[str]"]


@dataclasses.dataclass(frozen=True)
class Comparison:
    """`objections` say why it has not passed. Each of `points` has its times, ratio and verdict."""

    passed: bool
    objections: list[str]
    points: list[dict[str, Any]]
    text: str

    def __bool__(self) -> bool:
        return self.passed

    def __repr__(self) -> str:
        return self.text.rstrip()


def _side(name: str, measured: Measured) -> dict[str, str]:
    if isinstance(measured, (Run, Timing)):
        return {"recording": measured._recording}
    if not isinstance(measured, (str, os.PathLike)):
        kind = type(measured).__name__
        raise TypeError(f"{name} is a {kind}, and must be a run, a timing or a file's path.")
    return {"path": os.fspath(measured)}


def compare(
    old: Measured,
    new: Measured,
    *,
    threshold: float = 5,
    strict: bool = False,
    allow_missing: bool = False,
    pair: Mapping[str, str] | None = None,
) -> Comparison:
    """Compares runs, timings or files. It passes unless `new` is slower, failed or lacks points.

    >>> result = syncscope.compare("baseline.syncscope", syncscope.time(lambda: x @ x))
    >>> assert result.passed, result

    A change counts if it is over `threshold` percent and noise does not explain it. With `strict`,
    one that noise may explain fails too. `pair` maps old names to new ones; two timings are paired
    whatever their names. Raises ValueError if the two have no point in common.
    """
    request = {
        "old": _side("old", old),
        "new": _side("new", new),
        "threshold": threshold,
        "strict": strict,
        "allow_missing": allow_missing,
        "pairs": [f"{before}={after}" for before, after in (pair or {}).items()],
    }
    reply = _engine.request("compare", _engine.encoded(json.dumps(request, ensure_ascii=False)))
    return Comparison(**{field.name: reply[field.name] for field in dataclasses.fields(Comparison)})
