"""What time and sweep return. Every number and sentence in them is the engine's."""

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


def save_recording(recording: str, path: str | os.PathLike[str]) -> None:
    _engine.request("save", _engine.encoded(recording), os.fsencode(path))


def _made_from(kind: type[_Record], values: dict[str, Any], missing: object = None) -> _Record:
    known: dict[str, Any] = {f.name: values.get(f.name, missing) for f in dataclasses.fields(kind)}
    return kind(**known)


@dataclasses.dataclass(frozen=True)
class Finding:
    """Something that SyncScope noticed: what it saw, why that happens, and what to do about it.

    Check `id` and `facts` in code, since the sentences may change. `facts` has the numbers and
    names that the sentences use. Times are in microseconds, sizes in bytes, rates per second and
    shares from 0 to 1, and a fact that only says that something holds is True.
    """

    id: str
    severity: Literal["note", "warning"]
    title: str
    observation: str
    cause: str
    remedy: str
    facts: dict[str, float | str] = dataclasses.field(default_factory=dict, hash=False)


def _finding_from(values: dict[str, Any]) -> Finding:
    facts = {
        fact["name"]: fact["value"] if fact.get("value") is not None else fact.get("text") or True
        for fact in values.get("facts", [])
    }
    return _made_from(Finding, {**values, "facts": facts}, "")


@dataclasses.dataclass(frozen=True)
class Timing:
    """The time of one callable, in microseconds. Print it for a report.

    `median_us` is the true time, and `ci_low_us` and `ci_high_us` bound its 95% confidence
    interval. They are None if the callable gave the GPU no work. `host_us` is how long the call
    takes to return, which is what a host timer without a synchronisation would measure.

    `sustained_us`, `sm_mhz` and `joules` are those of a call under a lasting load. They are None
    unless the sustained timer ran, or the work reached the power cap.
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
    sustained_us: float | None = None
    sm_mhz: float | None = None
    joules: float | None = None
    _recording: str = dataclasses.field(default="", compare=False)

    @staticmethod
    def of_recording(recording: str) -> Timing:
        values = _render(recording, "timing")
        values["findings"] = [_finding_from(one) for one in values["findings"]]
        return _made_from(Timing, {**values, "_recording": recording})

    def save(self, path: str | os.PathLike[str]) -> None:
        """Writes a recording, which compare, the window and syncscope-cli open."""
        save_recording(self._recording, path)

    def __repr__(self) -> str:
        return self.text.rstrip()


@dataclasses.dataclass(frozen=True)
class Standing:
    """One candidate in a ranking. `parameters` has its values of the tuning axes, if any.

    `cannot_win` says why one that has a time is out of the running, as "changes-inputs" does.
    """

    workload: str
    parameters: dict[str, object] | None
    median_us: float | None
    speedup: float | None
    status: str
    cannot_win: str | None = None


class Run:
    """A sweep's results. It prints as a report, and draws itself in a notebook."""

    def __init__(self, recording: str) -> None:
        self._recording = recording

    @functools.cached_property
    def _report(self) -> dict[str, Any]:
        return dict(_render(self._recording, "json"))

    @property
    def _comparison_group(self) -> dict[str, Any]:
        ranking = self._report["runs"][0].get("ranking")
        return dict(ranking["contests"][ranking["featured"]]) if ranking else {}

    @property
    def findings(self) -> list[Finding]:
        return [_finding_from(one) for one in self._report["findings"]]

    @property
    def ranking(self) -> list[Standing]:
        """The candidates at the largest problem size, fastest first. Empty if there is only one."""
        return [_made_from(Standing, one) for one in self._comparison_group.get("standings", [])]

    @property
    def winner(self) -> str | None:
        """The fastest at the largest problem size. None if its lead is within the noise, or if
        another is faster in a loop or under a sustained load.
        """
        return self._comparison_group.get("winner")

    @property
    def checks(self) -> list[dict[str, Any]]:
        """For each case that matched its reference: its error, and each step of its check."""
        return list(self._report["runs"][0]["checks"])

    def rows(self) -> list[dict[str, Any]]:
        """One dict for each case and timer. pandas.DataFrame(run.rows()) makes a table."""
        return list(_render(self._recording, "rows"))

    def report(self, full: bool = False) -> str:
        """The report as text. `full` adds every table, and the cause of every finding."""
        return str(_render(self._recording, "full" if full else "text")).rstrip()

    def save(self, path: str | os.PathLike[str]) -> None:
        """Writes a recording, which the window and syncscope-cli open."""
        save_recording(self._recording, path)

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
