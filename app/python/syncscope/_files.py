"""Imports the user's files, in the child process that serves a plan."""

from __future__ import annotations

import difflib
import functools
import importlib.util
import os
import sys
import traceback
from pathlib import Path
from types import ModuleType

from syncscope._host import Host, Maker, Refusal, last_line

_CONSTANTS: dict[object, object] = {"True": True, "False": False, "None": None}


def _diagnostic(error: BaseException, file: str) -> str:
    """In a compiler's form, which the window marks in the source."""
    frames = traceback.extract_tb(error.__traceback__)
    places = [f"{file}:{frame.lineno}" for frame in frames if frame.filename == file]
    if isinstance(error, SyntaxError):
        places.append(f"{error.filename}:{error.lineno}")
    text = f"{file} cannot be imported:\n{(places or [file])[-1]}: error: {last_line(error)}"
    if isinstance(error, ImportError):
        text += f"\nIt was run by {sys.executable}. Choose the Python that has your packages."
    if isinstance(error, SystemExit):
        text += '\nPut what it does as a script under if __name__ == "__main__".'
    return text


@functools.cache
def _imported(file: str) -> ModuleType:
    path = Path(file)
    name = path.stem
    while name in sys.modules:
        if getattr(sys.modules[name], "__file__", None) == file:
            return sys.modules[name]
        name += "_"
    spec = importlib.util.spec_from_file_location(name, path)
    assert spec and spec.loader
    module = sys.modules[name] = importlib.util.module_from_spec(spec)
    sys.path.insert(0, str(path.parent))
    sys.argv = [file]
    try:
        spec.loader.exec_module(module)
    except (Exception, SystemExit) as error:
        raise Refusal(_diagnostic(error, file)) from None
    return module


def _find(file: str, name: str) -> Maker:
    known = vars(_imported(file))
    if callable(known.get(name)):
        maker: Maker = known[name]
        return maker
    near = difflib.get_close_matches(name, [key for key in known if callable(known[key])], 1)
    hint = f" Did you mean {near[0]}?" if near else ""
    raise Refusal(f"call: {file} has no function {name}.{hint}")


def serve() -> None:
    # The real one carries the order.
    sys.stdin = open(os.devnull)
    Host(
        _find,
        ends_run=lambda error: isinstance(error, KeyboardInterrupt),
        convert=lambda name, value: _CONSTANTS.get(value, value),
    ).request("serve")
