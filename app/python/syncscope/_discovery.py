"""Finds the arrays that a callable refers to, without running any of its code."""

from __future__ import annotations

import array
import collections
import contextlib
import dis
import functools
import math
import os
import sys
import types
from collections.abc import Iterable, Iterator
from typing import Any, NamedTuple

from syncscope import _arrays
from syncscope._frameworks import is_of

_MOST_OBJECTS = 20_000
_MOST_ARRAYS = 1024
# Beside arrays on a GPU, anything longer on the host is a data set and not an input.
_LONGEST_ON_HOST = 1 << 22
_OPAQUE = (str, bytes, int, float, complex, type, types.ModuleType, type(None))

Named = Iterable[tuple[str, object]]


class Held(NamedTuple):
    name: str
    value: Any
    length: int | None  # Of a list.


def is_library(path: str) -> bool:
    installed = "site-packages" in path or "dist-packages" in path
    return installed or path.startswith((os.path.dirname(os.__file__), "<frozen"))


def _is_users(kind: type) -> bool:
    if kind.__module__ == "__main__" or kind.__module__ not in sys.modules:
        return True
    return not is_library(getattr(sys.modules[kind.__module__], "__file__", None) or "<frozen")


@functools.lru_cache(maxsize=256)
def _names_used(code: types.CodeType) -> list[str]:
    """Its free variables and its globals, in the order that its code has them."""
    names = []
    for instruction in dis.get_instructions(code):
        if isinstance(instruction.argval, types.CodeType):
            names += _names_used(instruction.argval)
        elif instruction.opname in ("LOAD_GLOBAL", "LOAD_DEREF"):
            names.append(instruction.argval)
    return list(dict.fromkeys(names))


def positional_names(function: object, count: int) -> list[str]:
    code = getattr(function, "__code__", None)
    known = (
        code.co_varnames[: code.co_argcount]
        if isinstance(function, types.FunctionType) and code
        else ()
    )
    return [known[i] if i < len(known) else f"argument {i + 1}" for i in range(count)]


def _parts_of_function(function: types.FunctionType) -> Named:
    code = function.__code__
    cells = {}
    for name, cell in zip(code.co_freevars, function.__closure__ or ()):
        with contextlib.suppress(ValueError):
            cells[name] = cell.cell_contents
    if not is_library(code.co_filename):
        for name in _names_used(code):
            yield name, cells.pop(name) if name in cells else function.__globals__.get(name)
    yield from cells.items()
    defaults = function.__defaults__ or ()
    yield from zip(code.co_varnames[code.co_argcount - len(defaults) :], defaults)
    yield from (function.__kwdefaults__ or {}).items()
    yield from vars(function).items()


def _parts_of_object(name: str, value: object) -> Named:
    """Of a library's object only what it wraps, since the rest is its own business."""
    kind = type(value)
    fields = dict(getattr(value, "__dict__", {}))
    if is_of(value, "torch.nn", "Module"):
        children = fields.get("_modules", {})
        fields = {key: one for key, one in fields.items() if not key.startswith("_")} | {
            key: one for key, one in fields.items() if _arrays.is_framework_array(one)
        }
        fields |= children
    elif not _is_users(kind) and kind is not types.SimpleNamespace:
        return [(name, fields.get("__wrapped__"))]
    for base in kind.__mro__ if _is_users(kind) else ():
        for key, member in vars(base).items():
            if isinstance(member, types.MemberDescriptorType):
                fields[key] = getattr(value, key, None)
            elif key in ("__call__", "forward"):
                fields.setdefault(key, member)
    return [(f"{name}.{key}".lstrip("."), one) for key, one in fields.items()]


def _parts_of(name: str, value: Any) -> Named:  # noqa: ANN401
    if isinstance(value, (dict, collections.UserDict)):
        return [(f"{name}[{key!r:.40}]", one) for key, one in list(value.items())[:_MOST_ARRAYS]]
    if isinstance(value, (list, tuple, collections.deque)):
        return [(f"{name}[{i}]", one) for i, one in zip(range(_MOST_ARRAYS), value)]
    if isinstance(value, functools.partial):
        named = zip(positional_names(value.func, len(value.args)), value.args)
        return [*named, *value.keywords.items(), (name, value.func)]
    if isinstance(value, (types.MethodType, types.BuiltinMethodType, types.MethodWrapperType)):
        return [(name or "self", value.__self__), (name, getattr(value, "__func__", None))]
    if isinstance(value, types.FunctionType):
        return list(_parts_of_function(value))
    return _parts_of_object(name, value)


def _without_repeats(tensor: Any) -> object:  # noqa: ANN401
    """What holds its values once each: an expanded tensor cannot be written."""
    torch = sys.modules["torch"]
    if tensor.layout != torch.strided and not tensor.is_mkldnn and not tensor.is_nested:
        return tensor._values() if tensor.is_sparse else tensor.values()
    for side, stride in enumerate(() if tensor.is_nested else tensor.stride()):
        tensor = tensor.narrow(side, 0, 1) if stride == 0 and tensor.shape[side] > 1 else tensor
    return tensor


def _is_data_set(value: Any) -> bool:  # noqa: ANN401
    count = math.prod(value.shape) if hasattr(value, "shape") else len(value)
    return _arrays.place_of(value) == "cpu" and bool(count > _LONGEST_ON_HOST)


class Discovery:
    """`arrays` are the inputs. `weights` are those of its modules, if it has no inputs."""

    def __init__(self, roots: Named, device: str, are_arguments: bool) -> None:
        self._are_arguments = are_arguments
        self._seen: dict[int, object] = {}
        self._modules: list[tuple[str, Any]] = []
        found = list(self._walk(roots, 0))
        weights = [
            (f"{name}.{key}".lstrip("."), one)
            for name, module in self._modules
            for key, one in (module._parameters | module._buffers).items()
            if one is not None
        ]
        tensors = [one for _, one in found + weights if is_of(one, "torch", "Tensor")]
        self.without_gradient = [
            one for one in tensors if one.requires_grad and one.is_leaf and one.grad is None
        ]
        if any(one.grad_fn is not None for one in tensors):
            # A graph that was built from them holds values of its own, which would go stale.
            found = [
                (name, one)
                for name, one in found
                if not is_of(one, "torch", "Tensor")
                or (one.is_floating_point() and not one.requires_grad)
            ]
        self.arrays = self._usable(found, device)
        self.weights = [] if self.arrays else self._usable(weights, device)

    def _walk(self, parts: Named, depth: int) -> Iterator[tuple[str, Any]]:
        for name, value in parts:
            if isinstance(value, _OPAQUE) or id(value) in self._seen:
                continue
            if len(self._seen) >= _MOST_OBJECTS:
                return
            self._seen[id(value)] = value
            if _arrays.is_framework_array(value) or isinstance(value, (array.array, bytearray)):
                yield name, value
            elif _arrays.is_list_of_numbers(value):
                if self._is_data(value):
                    yield name, value
            elif depth < 16:
                if is_of(value, "torch.nn", "Module"):
                    self._modules.append((name, value))
                yield from self._walk(_parts_of(name, value), depth + 1)

    def _is_data(self, numbers: Any) -> bool:  # noqa: ANN401
        """A short list is a counter, and one of mixed types could not be written back."""
        is_long = len(numbers) > 2 or self._are_arguments
        return type(numbers) is list and is_long and set(map(type, numbers)) in ({int}, {float})

    @staticmethod
    def _usable(found: list[tuple[str, Any]], device: str) -> list[Held]:
        usable = []
        for name, value in found:
            value = _without_repeats(value) if is_of(value, "torch", "Tensor") else value
            if _arrays.can_be_input(value, device):
                usable.append(
                    Held(name or "self", value, len(value) if isinstance(value, list) else None)
                )
        if any(_arrays.place_of(one.value) != "cpu" for one in usable):
            usable = [one for one in usable if not _is_data_set(one.value)]
        return usable[:_MOST_ARRAYS]
