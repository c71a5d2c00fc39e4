"""Keeps the latest sweep, so that an exception does not lose its finished points."""

from __future__ import annotations

import atexit
import os
import sys
import tempfile

from syncscope._results import Run

_latest: Run | None = None


def last_run() -> Run | None:
    """The latest sweep. If Ctrl+C or another exception ended it, this has its finished points.

    It is None if that sweep ended before it had any.
    """
    atexit.unregister(_save_at_exit)
    return _latest


def keep(run: Run | None) -> None:
    global _latest
    _latest = run
    atexit.unregister(_save_at_exit)


def keep_unfinished(run: Run) -> None:
    # First, since a second Ctrl+C may come while the points are counted.
    keep(run)
    count = sum(row["status"] != "cancelled" for row in run.rows())
    if count == 0:
        return keep(None)
    atexit.register(_save_at_exit, run, os.getpid())
    points = "1 finished point" if count == 1 else f"{count} finished points"
    print(
        f"syncscope: The sweep ended early. syncscope.last_run() has its {points}.", file=sys.stderr
    )


def _save_at_exit(run: Run, owner: int) -> None:
    """Nobody asked for the points, as in a script that did not catch the exception."""
    if os.getpid() != owner:
        return
    path = os.path.join(tempfile.mkdtemp(prefix="syncscope-"), "unfinished.syncscope")
    run.save(path)
    print(f"syncscope: The sweep's finished points were saved in {path}", file=sys.stderr)
