"""One line that rewrites itself, in a terminal or a notebook."""

from __future__ import annotations

import shutil
import sys
import time


class ProgressLine:
    def __init__(self, wanted: bool | None) -> None:
        in_notebook = "ipykernel" in sys.modules
        self._stream = sys.stdout if in_notebook else sys.stderr
        self._shows = in_notebook or self._stream.isatty() if wanted is None else wanted
        self._width = 0
        self._due = 0.0

    def show(self, text: str) -> None:
        if self._shows and time.monotonic() >= self._due:
            self._due = time.monotonic() + 0.1
            self._write(text[: shutil.get_terminal_size().columns - 1])

    def clear(self) -> None:
        if self._width:
            self._write("")

    def _write(self, text: str) -> None:
        self._stream.write(f"\r{text.ljust(self._width)}\r")
        self._stream.flush()
        self._width = len(text)
