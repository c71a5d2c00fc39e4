"""Imports the user's files, in the child process that serves a plan."""

from __future__ import annotations

import difflib
import os
import pkgutil
import sys
import traceback
from collections.abc import Callable
from types import ModuleType

from syncscope._frameworks import custom_operators
from syncscope._host import Found, Host, Refusal, last_line
from syncscope._imports import Imports, Scope

_CONSTANTS: dict[object, object] = {"True": True, "False": False, "None": None}


def _suggestion(name: str, known: list[str], cutoff: float = 0.6) -> str:
    near = difflib.get_close_matches(name, known, 1, cutoff)
    return f" Did you mean {near[0]}?" if near else ""


def _advice(error: BaseException, scope: Scope) -> str:
    if isinstance(error, SystemExit):
        return '\nMove its script code under if __name__ == "__main__".'
    missing = error.name if isinstance(error, ModuleNotFoundError) else None
    if not missing or "." in missing:
        return ""
    folder = os.path.dirname(scope.file)
    own = [module.name for module in pkgutil.iter_modules([scope.root, folder])]
    return f"\n{missing} is not in {scope.root}." + (
        _suggestion(missing, own, 0.8)
        or f" If it is a library, install it for {sys.executable} or name another --python."
    )


def _diagnostic(error: BaseException, scope: Scope, is_installed: Callable[[str], bool]) -> str:
    """In a compiler's form, which the window marks in the source."""
    locations = [
        f"{frame.filename}:{frame.lineno}"
        for frame in traceback.extract_tb(error.__traceback__)
        if frame.filename == scope.file
        or (
            frame.filename.startswith(os.path.join(scope.root, ""))
            and not frame.filename.startswith(os.path.join(os.path.dirname(__file__), ""))
            and not is_installed(frame.filename)
        )
    ]
    if isinstance(error, SyntaxError):
        locations.append(f"{error.filename}:{error.lineno}")
    location = (locations or [scope.file])[-1]
    advice = _advice(error, scope)
    return f"{scope.file} cannot be imported:\n{location}: error: {last_line(error)}{advice}"


class _Files:
    def __init__(self) -> None:
        self._imports = Imports()
        sys.meta_path.insert(0, self._imports)
        self._loaded: dict[str, tuple[Scope, ModuleType]] = {}

    def find(self, file: str, name: str, root: str) -> Found:
        if file not in self._loaded:
            self._load(Scope(self._imports, file, root))
        scope, module = self._loaded[file]
        known = vars(module)
        if not callable(known.get(name)):
            hint = _suggestion(name, [key for key in known if callable(known[key])])
            raise Refusal(f"{file} has no function {name}.{hint}")
        return Found(known[name], scope.enter, lambda code: self._imports.run(scope, code))

    def _load(self, scope: Scope) -> None:
        before = custom_operators()
        try:
            self._loaded[scope.file] = scope, self._imports.load(scope)
        except (Exception, SystemExit) as error:
            raise Refusal(_diagnostic(error, scope, self._imports.is_installed)) from None
        for name, operator in custom_operators().items():
            if before.get(name, operator) is not operator:
                raise Refusal(
                    f"{scope.file} defines the operator {name}, as another file of this run does. "
                    "PyTorch would run the later one for both, so rename one."
                )


def serve() -> None:
    Host(
        _Files().find,
        ends_run=lambda error: isinstance(error, KeyboardInterrupt),
        convert=lambda name, value: _CONSTANTS.get(value, value),
    ).request("serve")
