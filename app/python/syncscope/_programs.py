"""Starts SyncScope's two programs."""

from __future__ import annotations

import os
import re
import shutil
import subprocess
import sys
import threading
from pathlib import Path

_PACKAGE = Path(__file__).resolve().parent


def run_command_line() -> None:
    """A wheel's syncscope-cli, for which .py files run in the wheel's own environment."""
    os.environ.setdefault("SYNCSCOPE_PYTHON", sys.executable)
    program = _PACKAGE / "bin" / "syncscope-cli"
    os.execv(program, [str(program), *sys.argv[1:]])


def _folders_near_package() -> list[Path]:
    """Where the window lies in a build folder, in an archive or a prefix, and in an environment."""
    layout = r"(.*?)(/lib[^/]*(/[^/]*-linux-[^/]*)?/syncscope)?/python/syncscope"
    own = re.fullmatch(layout, str(_PACKAGE))
    return [Path(prefix or "/", "bin") for prefix in ([own[1]] if own else []) + [sys.prefix]]


def find_window() -> str:
    found = (shutil.which("syncscope", path=path) for path in (*_folders_near_package(), None))
    window = next(filter(None, found), None)
    advice = "Or use save(), and open that file in the window elsewhere."
    if window is None:
        raise RuntimeError(
            "The window, syncscope, is neither beside this package nor on PATH, and pip does not "
            "install it. Unpack syncscope-*-desktop.tar.xz, which scripts/make-archive builds, and "
            f"add its bin folder to PATH. {advice}"
        )
    if not any(map(os.environ.get, ("DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM"))):
        raise RuntimeError(
            f"There is no display to open the window on. Connect with ssh -X. {advice}"
        )
    return window


def open_window(window: str, recording: str) -> None:
    process = subprocess.Popen(
        [window, recording], stdin=subprocess.DEVNULL, start_new_session=True
    )
    threading.Thread(target=process.wait, daemon=True).start()
