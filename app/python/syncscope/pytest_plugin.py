"""The fixture gpu_benchmark, which times a callable and compares it with a saved baseline."""

from __future__ import annotations

import functools
import json
from collections.abc import Callable
from pathlib import Path
from typing import Any

import pytest

import syncscope
from syncscope._results import Run, Timing, save_recording


def pytest_addoption(parser: pytest.Parser) -> None:
    add = parser.getgroup("syncscope", "GPU timings").addoption
    add("--syncscope-save", metavar="FILE", type=Path, help="save the timings of gpu_benchmark")
    add(
        "--syncscope-compare",
        metavar="FILE",
        type=Path,
        help="fail tests that are slower than this",
    )
    add("--syncscope-threshold", metavar="PERCENT", type=float, default=5, help="default: 5")
    add("--syncscope-device", metavar="DEVICE", help="with cuda:0, a missing GPU is an error")


def _read_baseline(path: Path) -> dict[str, Run]:
    """A recording of its own for each timing, by its name."""
    try:
        recording = json.loads(path.read_bytes())
        runs = {
            run["workloads"][0]["name"]: Run(json.dumps({**recording, "runs": [run], "views": []}))
            for run in recording["runs"]
        }
        for run in runs.values():
            run.rows()  # So that damage shows now, and not in a test.
        return runs
    except OSError as error:
        raise pytest.UsageError(f"--syncscope-compare: {path}: {error.strerror}.") from None
    except (ValueError, LookupError, TypeError) as error:
        message = f"--syncscope-compare: {path} is not a file that --syncscope-save wrote: {error}"
        raise pytest.UsageError(message) from None


class _Session:
    def __init__(self, config: pytest.Config) -> None:
        self._options = config.option
        # A test may change the working directory.
        self._save, self._compare = (
            path and config.invocation_params.dir / path
            for path in (config.option.syncscope_save, config.option.syncscope_compare)
        )
        if (self._save or self._compare) and getattr(config.option, "numprocesses", None):
            raise pytest.UsageError(
                "Timings that share a GPU disturb each other. Run them without -n."
            )
        if self._save and not self._save.parent.is_dir():
            raise pytest.UsageError(f"--syncscope-save: there is no folder {self._save.parent}.")
        self._baseline = _read_baseline(self._compare) if self._compare else {}
        self._timings: dict[str, Timing] = {}
        self._verdicts: dict[str, str] = {}
        self._remarks: list[str] = []

    def measure(self, test: str, fn: Callable[[], object], **options: Any) -> Timing:  # noqa: ANN401
        __tracebackhide__ = True
        name = base = "::".join(filter(None, [test, options.pop("name", None)]))
        while name in self._timings:
            name = f"{base} #{sum(one.startswith(base) for one in self._timings) + 1}"
        options.setdefault("device", self._options.syncscope_device)
        # Another program's burst of work can slow one measurement, and seldom two.
        for _ in range(2):
            timing = self._timings[name] = syncscope.time(fn, name=name, **options)
            if timing.median_us is None:
                pytest.fail(f"{name} has no time.\n{timing}", pytrace=False)
            if name not in self._baseline:
                return timing
            threshold = self._options.syncscope_threshold
            result = syncscope.compare(self._baseline[name], timing, threshold=threshold)
            changes = [
                f"{one['verdict']}, {one.get('ratio', 0):.2f}× the time" for one in result.points
            ]
            self._verdicts[name] = "; ".join(changes or result.objections)
            if result.passed:
                return timing
        pytest.fail(str(result), pytrace=False)

    def pytest_sessionfinish(self, session: pytest.Session) -> None:
        if self._compare and not self._verdicts and not self._options.collectonly:
            self._remarks.append(
                f"Nothing was compared: no timing of these tests is in {self._compare}."
            )
            session.exitstatus = session.exitstatus or pytest.ExitCode.TESTS_FAILED
        elif missing := self._baseline.keys() - self._timings.keys():
            self._remarks.append(f"{len(missing)} of the baseline's timings did not run.")
        if self._save and not self._options.collectonly:
            self._write(self._save, session)

    def _write(self, path: Path, session: pytest.Session) -> None:
        if not self._timings or (session.exitstatus and path.exists()):
            cause = "the tests did not pass" if self._timings else "nothing was timed"
            self._remarks.append(f"{path} was not written, because {cause}.")
            return
        recordings = [json.loads(timing._recording) for timing in self._timings.values()]
        runs = [run for recording in recordings for run in recording["runs"]]
        try:
            save_recording(json.dumps({**recordings[0], "runs": runs}, ensure_ascii=False), path)
            self._remarks.append(f"Saved in {path}")
        except (ValueError, RuntimeError) as error:
            self._remarks.append(str(error))
            session.exitstatus = session.exitstatus or pytest.ExitCode.USAGE_ERROR

    def pytest_terminal_summary(self, terminalreporter: Any) -> None:  # noqa: ANN401
        if not self._timings and not self._remarks:
            return
        terminalreporter.section("syncscope")
        for name, timing in self._timings.items():
            time = "no time" if timing.median_us is None else f"{timing.median_us:,.2f} µs"
            verdict = self._verdicts.get(name, "not in the baseline" if self._compare else "")
            warnings = [one.id for one in timing.findings if one.severity == "warning"]
            parts = [f"{name}: {time} on {timing.device}", verdict, ", ".join(warnings)]
            terminalreporter.line("; ".join(filter(None, parts)))
        for remark in self._remarks:
            terminalreporter.line(remark)


def pytest_configure(config: pytest.Config) -> None:
    config.pluginmanager.register(_Session(config), "syncscope-session")


@pytest.fixture
def gpu_benchmark(request: pytest.FixtureRequest) -> Callable[..., Timing]:
    """As syncscope.time, but it fails the test if the callable is slower than its baseline."""
    session = request.config.pluginmanager.get_plugin("syncscope-session")
    assert isinstance(session, _Session)
    return functools.partial(session.measure, request.node.nodeid)
