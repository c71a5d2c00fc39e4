"""Gives each of the user's files the modules that it would get if it ran alone.

Python has one sys.modules and one sys.path. Installed libraries stay there. The rest belongs to
a Scope, and is put in place whenever code of that scope's file is about to run.
"""

from __future__ import annotations

import dataclasses
import functools
import importlib
import importlib.abc
import importlib.util
import inspect
import os
import re
import sys
from collections.abc import Callable, Iterable, Sequence
from importlib.machinery import EXTENSION_SUFFIXES, ModuleSpec, PathFinder
from pathlib import Path
from types import ModuleType
from typing import TypeVar

from syncscope import _frameworks

Modules = dict[str, ModuleType]
_Result = TypeVar("_Result")


def _location(spec: ModuleSpec | None) -> str | None:
    """A module's file, or the first folder of a namespace package."""
    if spec is None:
        return None
    found = (
        spec.origin if spec.has_location else next(iter(spec.submodule_search_locations or []), "")
    )
    return os.path.realpath(found) if found else None


def _spec_of(name: str, module: object) -> ModuleSpec | None:
    # A lazy module would load itself if it were asked, and some modules replace themselves.
    spec = inspect.getattr_static(module, "__spec__", None)
    return spec if isinstance(spec, ModuleSpec) else PathFinder.find_spec(name)


def _spec_at(name: str, file: Path) -> ModuleSpec | None:
    """`file` may be the __init__.py that a namespace package lacks."""
    if file.exists():
        return importlib.util.spec_from_file_location(name, file)
    spec = ModuleSpec(name, None)
    spec.submodule_search_locations = [str(file.parent)]
    return spec


def _may_take(name: str, file: Path) -> bool:
    """A folder with no __init__.py hides no library."""
    if name in sys.modules:
        taken = _spec_of(name, sys.modules[name])
    else:
        taken = None if file.exists() or "." in name else importlib.util.find_spec(name)
    return taken is None or _location(taken) == _location(_spec_at(name, file))


def _top_names() -> set[str]:
    return {name for name in list(sys.modules) if "." not in name}


def _take_out(top: str) -> Modules:
    names = [name for name in list(sys.modules) if name.partition(".")[0] == top]
    return {name: sys.modules.pop(name) for name in names}


@dataclasses.dataclass
class _Package:
    """One of the user's top-level modules, with all those below it."""

    location: str | None
    modules: Modules = dataclasses.field(default_factory=dict)

    def files(self) -> list[str]:
        files = (inspect.getattr_static(one, "__file__", None) for one in self.modules.values())
        return [file for file in files if isinstance(file, str)]

    @property
    def is_native(self) -> bool:
        return any(file.endswith(tuple(EXTENSION_SUFFIXES)) for file in self.files())

    def words(self) -> set[str]:
        """Whichever way it imports a module, its text has that module's name."""
        sources = [Path(file) for file in self.files() if file.endswith(".py")]
        texts = (one.read_text(errors="replace") for one in sources if one.is_file())
        return {word for text in texts for word in re.findall(r"\w+", text)}


class Scope:
    """`root` holds the file, or its outermost package."""

    def __init__(self, imports: Imports, file: str, root: str) -> None:
        self.file = file
        self.root = root
        self.enter = functools.partial(imports.enter, self)
        self.packages: dict[str, _Package] = {}
        # As under python -m, a package's modules do not hide libraries of the same names.
        self.path = list(dict.fromkeys([root, *imports.library_path, os.path.dirname(file)]))
        self.parts = Path(file).relative_to(root).with_suffix("").parts


class _Reuse(importlib.abc.Loader):
    """Completes an import with modules that another scope has loaded."""

    def __init__(self, scope: Scope, packages: dict[str, _Package]) -> None:
        self._scope = scope
        self._packages = packages

    def exec_module(self, module: ModuleType) -> None:
        sys.modules.pop(module.__name__, None)
        for name, package in self._packages.items():
            if name not in sys.modules:
                self._scope.packages[name] = package
                sys.modules.update(package.modules)


class Imports(importlib.abc.MetaPathFinder):
    """It must be first in sys.meta_path."""

    def __init__(self) -> None:
        self.library_path = list(sys.path)
        self._installed = tuple(
            os.path.join(os.path.realpath(folder), "")
            for folder in sys.path
            if os.path.basename(folder) in ("site-packages", "dist-packages")
        )
        self._ours = _top_names() | set(sys.builtin_module_names)
        self._libraries: dict[str, str | None] = {}
        self._hidden: Modules = {}
        self._scopes: list[Scope] = []
        self._entries: dict[str, ModuleSpec | None] = {}
        self._active: Scope | None = None

    def is_installed(self, path: str) -> bool:
        return os.path.realpath(path).startswith(self._installed)

    def load(self, scope: Scope) -> ModuleType:
        self._scopes.append(scope)
        return self.run(scope, lambda: self._import(scope))

    def run(self, scope: Scope, code: Callable[[], _Result]) -> _Result:
        """Code may add a folder to sys.path, to replace a library that another file has imported.
        It then got the library, so it is run again without it.
        """
        scope.enter()
        while True:
            path = list(sys.path)
            try:
                result = code()
            except Exception:
                if sys.path == path or not self._start_again(scope):
                    raise
            else:
                if sys.path == path or not self._start_again(scope):
                    return result

    def enter(self, scope: Scope) -> None:
        if scope is self._active:
            return
        if self._active:
            self._leave(self._active)
        self._active = scope
        sys.path[:] = dict.fromkeys([*scope.path, *self.library_path])
        sys.argv = [scope.file]
        self._hide([*self._shadowed(scope), *scope.packages])
        for package in scope.packages.values():
            sys.modules.update(package.modules)
        _frameworks.forget_modules()

    def find_spec(
        self, name: str, path: Sequence[str] | None, target: ModuleType | None = None
    ) -> ModuleSpec | None:
        if self._active is None or target is not None:
            return None
        spec = self._entries.get(name)
        for other in self._scopes:
            if other is self._active or name not in other.packages:
                continue
            found = spec or PathFinder.find_spec(name)
            if found and (packages := self._reusable(other, name, _location(found))):
                found.loader = _Reuse(self._active, packages)
                return found
        return spec

    def _import(self, scope: Scope) -> ModuleType:
        """By its path, since a name may be taken, or may hold a dot."""
        name, place = "", Path(scope.root)
        for depth, part in enumerate(scope.parts, 1):
            place /= part
            is_last = depth == len(scope.parts)
            if is_last and part == "__init__" and name:
                break
            name = f"{name}.{part.replace('.', '_')}".lstrip(".")
            file = Path(scope.file) if is_last else place / "__init__.py"
            while name in self._ours or not _may_take(name, file):
                name += "_"
            self._entries = {name: _spec_at(name, file)}
            try:
                module = importlib.import_module(name)
            finally:
                self._entries = {}
        return module

    def _start_again(self, scope: Scope) -> bool:
        shadowed = self._shadowed(scope)
        if shadowed:
            for name in _top_names() - self._ours - self._libraries.keys():
                if not self._is_library(name):
                    _take_out(name)
            scope.packages.clear()
            self._hide(shadowed)
        return bool(shadowed)

    def _shadowed(self, scope: Scope) -> list[str]:
        """The libraries in sys.modules for which the scope's own folders have another module."""
        own = [scope.root, *(folder for folder in sys.path if folder not in self.library_path)]
        names = []
        for name, location in self._libraries.items():
            if name in self._hidden or name not in sys.modules:
                continue
            spec = PathFinder.find_spec(name, own)
            if spec and spec.has_location:
                if _location(PathFinder.find_spec(name)) == _location(spec) != location:
                    names.append(name)
        return names

    def _hide(self, names: Iterable[str]) -> None:
        for name in names:
            self._hidden.update(_take_out(name))

    def _leave(self, scope: Scope) -> None:
        for name in _top_names() - self._ours:
            if name in self._libraries and name not in self._hidden:
                continue
            location = _location(_spec_of(name, sys.modules[name]))
            if name not in scope.packages and name not in self._hidden and self._is_library(name):
                self._libraries[name] = location
            else:
                scope.packages.setdefault(name, _Package(location)).modules = _take_out(name)
        sys.modules.update(self._hidden)
        self._hidden = {}
        scope.path = list(sys.path)
        # A library may add a folder of its own, once.
        self.library_path += [
            folder
            for folder in sys.path
            if folder not in self.library_path and self.is_installed(folder)
        ]

    def _is_library(self, name: str) -> bool:
        """Whether Python finds this very module with none of the user's folders."""
        location = _location(_spec_of(name, sys.modules[name]))
        if location is None or self.is_installed(location):
            return True
        specs = (
            finder.find_spec(name, self.library_path if finder is PathFinder else None)
            for finder in sys.meta_path
            if finder is not self and hasattr(finder, "find_spec")
        )
        return _location(next(filter(None, specs), None)) == location

    def _reusable(self, other: Scope, name: str, location: str | None) -> dict[str, _Package]:
        """Another scope's package with those that it uses, if importing it again would run the
        same files. Native code cannot be loaded twice.
        """
        package = other.packages[name]
        if package.location != location:
            return {}
        if package.is_native:
            return {name: package}
        needed, waiting = {name: package}, [package]
        while waiting:
            for word in (waiting.pop().words() & other.packages.keys()) - needed.keys():
                loaded = sys.modules.get(word)
                spec = _spec_of(word, loaded) if loaded else PathFinder.find_spec(word)
                if _location(spec) != other.packages[word].location:
                    return {}
                needed[word] = other.packages[word]
                waiting.append(needed[word])
        return needed
