"""Keeps each candidate's changes to global settings from the others, and from the caller."""

from __future__ import annotations

import contextlib
import functools
import operator
import os
import sys
import warnings
from collections.abc import Callable
from typing import Any

from syncscope._discovery import is_library

Changes = dict[str, object]

# They are set in this order, which has PyTorch's older flags before those that they also set.
_SWITCHES = {
    "torch.float32_matmul_precision": "torch.{}_float32_matmul_precision",
    "torch.default_dtype": "torch.{}_default_dtype",
}
_FLAGS = [
    f"torch.backends.{name}"
    for name in (
        "cuda.matmul.allow_tf32",
        "cudnn.allow_tf32",
        "fp32_precision",
        "cuda.matmul.fp32_precision",
        "mkldnn.matmul.fp32_precision",
        "cudnn.fp32_precision",
        "cudnn.conv.fp32_precision",
        "cudnn.rnn.fp32_precision",
        "cuda.matmul.allow_fp16_reduced_precision_reduction",
        "cuda.matmul.allow_bf16_reduced_precision_reduction",
        "cuda.matmul.allow_fp16_accumulation",
        "cudnn.enabled",
        "cudnn.benchmark",
        "cudnn.deterministic",
    )
]
_MODES = {
    "torch.is_grad_enabled": "torch.set_grad_enabled",
    "torch.is_autocast_enabled": "torch.set_autocast_enabled",
    "torch.are_deterministic_algorithms_enabled": "torch.use_deterministic_algorithms",
    **{
        f"torch.backends.cuda.{kind}_sdp_enabled": f"torch.backends.cuda.enable_{kind}_sdp"
        for kind in ("flash", "mem_efficient", "math", "cudnn")
    },
}
_JAX_OPTIONS = ("jax_default_matmul_precision", "jax_enable_x64")
_VARIABLES = ("NVIDIA_TF32_OVERRIDE", "TRITON_F32_DEFAULT", "CUPY_TF32")
# A function that is replaced in one of these changes what the reference computes.
_NAMESPACES = (
    "torch",
    "torch.nn.functional",
    "torch.Tensor",
    "torch.cuda",
    "numpy",
    "cupy",
    "math",
    "time",
)
_ABSENT = object()


def _find(path: str) -> Any:  # noqa: ANN401
    module, *names = path.split(".")
    return functools.reduce(getattr, names, sys.modules[module])


def _set_attribute(path: str, value: object) -> None:
    owner, name = path.rsplit(".", 1)
    delattr(_find(owner), name) if value is _ABSENT else setattr(_find(owner), name, value)


def _set_variable(name: str, value: object) -> None:
    os.environ.pop(name, None) if value is None else os.environ.update({name: str(value)})


def _call(path: str, *arguments: object) -> object:
    return _find(path)(*arguments)


def _accessors() -> dict[str, tuple[Callable[[], object], Callable[[object], object]]]:
    bind = functools.partial
    functions = {
        name: (path.format("get"), path.format("set")) for name, path in _SWITCHES.items()
    } | {get: (get, put) for get, put in _MODES.items()}
    return {
        **{name: (bind(_call, get), bind(_call, put)) for name, (get, put) in functions.items()},
        **{path: (bind(_find, path), bind(_set_attribute, path)) for path in _FLAGS},
        **{
            name: (bind(_find, f"jax.config.{name}"), bind(_call, "jax.config.update", name))
            for name in _JAX_OPTIONS
        },
        **{name: (bind(os.environ.get, name), bind(_set_variable, name)) for name in _VARIABLES},
    }


def _member(namespace: str, name: str) -> object:
    with contextlib.suppress(KeyError, AttributeError):
        return _find(f"{namespace}.{name}")
    return _ABSENT


def _is_users_function(value: object, namespace: str, key: str) -> bool:
    """Libraries wrap their own functions, as torch.compile does, but do not swap them."""
    value = value.func if isinstance(value, functools.partial) else value
    name = getattr(value, "__name__", key) if callable(value) else key
    if name != key and any(value is _member(one, name) for one in _NAMESPACES):
        return True
    path = getattr(getattr(value, "__code__", None), "co_filename", None)
    package = getattr(sys.modules[namespace.split(".")[0]], "__path__", ["\0"])[0]
    return isinstance(path, str) and not is_library(path) and not path.startswith(package)


class Settings:
    """A setting's usual value is the first that is seen, which is once its library is imported."""

    def __init__(self) -> None:
        self._accessors = _accessors()
        self._usual: Changes = {}
        self._members: dict[str, dict[str, object]] = {}
        self._current: Changes = {}

    def note(self) -> None:
        """Records in the current changes what differs from the usual now."""
        changes = {}
        for name, (get, _) in self._accessors.items():
            # Its library may be missing, or too old. PyTorch raises where its flags disagree.
            with contextlib.suppress(KeyError, AttributeError, RuntimeError):
                if (value := get()) != self._usual.setdefault(name, value):
                    changes[name] = value
        for namespace in _NAMESPACES:
            with contextlib.suppress(KeyError, AttributeError):
                changes |= self._replaced_in(namespace)
        self._current.clear()
        self._current.update(changes)

    def _replaced_in(self, namespace: str) -> Changes:
        owner = _find(namespace)
        members = self._members.setdefault(namespace, {})
        now = vars(owner)
        if not members:
            members.update(now)
        # Nearly always nothing has changed, and this finds that ten times as fast.
        if len(now) == len(members) and all(map(operator.is_, now.values(), members.values())):
            return {}
        replaced = {}
        for key, value in list(now.items()):
            if members.get(key, _ABSENT) is value:
                continue
            is_inherited = any(hasattr(base, key) for base in getattr(owner, "__bases__", ()))
            if (key in members or is_inherited) and _is_users_function(value, namespace, key):
                self._usual[f"{namespace}.{key}"] = members.get(key, _ABSENT)
                replaced[f"{namespace}.{key}"] = value
            else:
                members[key] = value
        return replaced

    def switch(self, changes: Changes) -> None:
        """Undoes the current changes, and makes these. They then record what happens next."""
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")
            self.note()
            if self._current != changes:
                self._apply(changes)
        self._current = changes

    def _apply(self, changes: Changes) -> None:
        for name, usual in sorted(self._usual.items(), key=lambda one: self._rank(one[0])):
            get, put = self._accessors.get(name, (None, functools.partial(_set_attribute, name)))
            wanted = changes.get(name, usual)
            with contextlib.suppress(AttributeError, RuntimeError):
                if not get or not self._holds(get, wanted):
                    put(wanted)

    def _rank(self, name: str) -> int:
        return [*self._accessors, name].index(name)

    @staticmethod
    def _holds(get: Callable[[], object], wanted: object) -> bool:
        try:
            return get() == wanted
        except RuntimeError:
            return False
