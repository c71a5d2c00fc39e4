"""What time and sweep return. Every figure and sentence in them is the engine's."""

from __future__ import annotations

import dataclasses
import functools
import os
import tempfile
from typing import Any, Literal, TypeVar

from syncscope import _engine, _programs

_Record = TypeVar("_Record", "Finding", "Standing", "Timing")


def _render(recording: str, form: str) -> Any:  # noqa: ANN401
    return _engine.request("render", _engine.encoded(recording), form.encode())["value"]


def _made_from(kind: type[_Record], values: dict[str, Any], missing: object = None) -> _Record:
    known: dict[str, Any] = {f.name: values.get(f.name, missing) for f in dataclasses.fields(kind)}
    return kind(**known)


@dataclasses.dataclass(frozen=True)
class Finding:
    id: str
    severity: Literal["note", "warning"]
    title: str
    observation: str
    cause: str
    remedy: str


@dataclasses.dataclass(frozen=True)
class Timing:
    """`median_us` is the true time, with its 95% interval; None if the GPU was given no work.

    `host_us` is how long the call takes to return.
    """

    median_us: float | None
    ci_low_us: float | None
    ci_high_us: float | None
    host_us: float | None
    limit: Literal["gpu", "host", "both", "unknown"]
    timer: str | None
    samples: int | None
    device: str
    kernels: list[str]
    findings: list[Finding]
    text: str

    @staticmethod
    def of_recording(recording: str) -> Timing:
        values = _render(recording, "timing")
        values["findings"] = [_made_from(Finding, one, "") for one in values["findings"]]
        return _made_from(Timing, values)

    def __repr__(self) -> str:
        return self.text.rstrip()


@dataclasses.dataclass(frozen=True)
class Standing:
    """One place in a ranking. `parameters` are its configuration, where there are tuning axes."""

    workload: str
    parameters: dict[str, object] | None
    median_us: float | None
    speedup: float | None
    status: str


class Run:
    """A sweep's results. It prints as a report, and draws itself in a notebook."""

    def __init__(self, recording: str) -> None:
        self._recording = recording

    @functools.cached_property
    def _report(self) -> dict[str, Any]:
        return dict(_render(self._recording, "json"))

    @property
    def _contest(self) -> dict[str, Any]:
        ranking = self._report["runs"][0].get("ranking")
        return dict(ranking["contests"][ranking["featured"]]) if ranking else {}

    @property
    def findings(self) -> list[Finding]:
        return [_made_from(Finding, one, "") for one in self._report["findings"]]

    @property
    def ranking(self) -> list[Standing]:
        """At the largest problem, the fastest first. It is empty where nothing has a rival."""
        return [_made_from(Standing, one) for one in self._contest.get("standings", [])]

    @property
    def winner(self) -> str | None:
        """At the largest problem. None unless one beats the rest by more than the noise."""
        return self._contest.get("winner")

    def rows(self) -> list[dict[str, Any]]:
        """One for each case and timer, as pandas.DataFrame takes them."""
        return list(_render(self._recording, "rows"))

    def report(self, full: bool = False) -> str:
        return str(_render(self._recording, "full" if full else "text")).rstrip()

    def save(self, path: str | os.PathLike[str]) -> None:
        """Writes a recording, which the window and syncscope-cli open."""
        _engine.request("save", _engine.encoded(self._recording), os.fsencode(path))

    def show(self) -> None:
        """Opens the window on this run, and returns at once."""
        window = _programs.find_window()
        path = os.path.join(tempfile.mkdtemp(prefix="syncscope-"), "sweep.syncscope")
        self.save(path)
        _programs.open_window(window, path)

    def __repr__(self) -> str:
        return self.report()

    def _repr_html_(self) -> str:
        return str(_render(self._recording, "html"))
