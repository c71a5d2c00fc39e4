"""Runs a reference in double precision, on copies of its arrays."""

from __future__ import annotations

import contextlib
import sys
from collections.abc import Callable, Iterator
from typing import Any

from syncscope._arrays import is_list_of_numbers
from syncscope._frameworks import is_of

# Their kernels assert on their inputs' range, and a failed assertion corrupts the context.
_ASSERTING = {
    "binary_cross_entropy",
    "multinomial",
    "bernoulli",
    "poisson",
    "normal",
    "_assert_async",
}
_CASTS = {"to", "type", "type_as", "long", "int"}
_RAW_ACCESS = {"data_ptr", "__dlpack__"}


def _mapped(function: Callable[[Any], Any], value: Any) -> Any:  # noqa: ANN401
    if type(value) in (list, tuple) and not is_list_of_numbers(value):
        return type(value)(_mapped(function, part) for part in value)
    if type(value) is dict:
        return {key: _mapped(function, part) for key, part in value.items()}
    return function(value)


class InDouble:
    """PyTorch's operators widen whatever they are given. Other arrays must be passed widened."""

    def __init__(self) -> None:
        self._copies: dict[int, tuple[object, object]] = {}
        self.asserts = False

    def has_copies(self) -> bool:
        return bool(self._copies)

    def copy_for(self, value: Any) -> Any:  # noqa: ANN401
        """What stood in for an array, or else the array itself."""
        return self._copies.get(id(value), (value, value))[1]

    def widened(self, value: Any) -> Any:  # noqa: ANN401
        return _mapped(self._widened_array, value)

    def _widened_array(self, value: Any) -> Any:  # noqa: ANN401
        if id(value) not in self._copies:
            if is_of(value, "torch", "Tensor"):
                if not (value.is_floating_point() or value.is_complex()):
                    return value
                if (wide := self._wide_tensor(value.detach())).dtype == value.dtype:
                    return value
                self._copies[id(value)] = value, wide.requires_grad_(value.requires_grad)
            elif is_of(value, "numpy", "ndarray") or is_of(value, "cupy", "ndarray"):
                kind = {"f": "float64", "c": "complex128"}.get(value.dtype.kind, value.dtype)
                self._copies[id(value)] = value, value.astype(kind)
        return self.copy_for(value)

    @staticmethod
    def _wide_tensor(value: Any) -> Any:  # noqa: ANN401
        if not is_of(value, "torch", "Tensor"):
            return value
        if value.is_complex():
            return value.cdouble()
        return value.double() if value.is_floating_point() else value

    def _run_operator(self, function: Callable[..., object], args: Any, kwargs: Any) -> object:  # noqa: ANN401
        name = getattr(function, "__name__", "")
        if name in _RAW_ACCESS:
            raise TypeError("its own kernels take only their own type")
        self.asserts = self.asserts or name in _ASSERTING
        result = function(*self.widened(args), **self.widened(kwargs))
        # An integer that is computed from the inputs may be an index.
        is_index = str(getattr(result, "dtype", "")) in ("torch.int32", "torch.int64")
        if name in _CASTS and is_index and args[0].is_floating_point():
            self.asserts = True
        return _mapped(self._wide_tensor, result)

    @contextlib.contextmanager
    def operators(self) -> Iterator[None]:
        torch = sys.modules.get("torch")
        if not torch:
            yield
            return
        run_operator = self._run_operator

        class Mode(torch.overrides.TorchFunctionMode):  # type: ignore[misc, name-defined]
            def __torch_function__(
                self,
                func: Callable[..., object],
                types: object,
                args: object = (),
                kwargs: object = None,
            ) -> object:
                return run_operator(func, args, kwargs or {})

        with without_compiling("force_eager"), Mode():
            yield


def without_compiling(stance: str) -> contextlib.AbstractContextManager[object]:
    """A check must not make torch.compile compile again, which could change later times."""
    compiler = sys.modules.get("torch.compiler")
    if "torch._dynamo" in sys.modules and compiler and hasattr(compiler, "set_stance"):
        return compiler.set_stance(stance)  # type: ignore[no-any-return]
    return contextlib.nullcontext()
