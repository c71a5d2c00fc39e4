"""Lays a callable's result out in host memory, where the engine compares it."""

from __future__ import annotations

import array
import numbers
from collections.abc import Mapping
from typing import Any, NamedTuple

from syncscope._frameworks import is_of


class HostArray(NamedTuple):
    type: str
    shape: list[int]
    address: int
    owner: object


def _of_tensor(tensor: Any) -> HostArray:  # noqa: ANN401
    tensor = tensor.detach()
    if tensor.is_floating_point() and tensor.element_size() == 1:
        tensor = tensor.bfloat16()
    tensor = tensor.to_dense().cpu().resolve_conj().contiguous().clone()
    if tensor.is_complex():
        tensor = tensor.reshape(-1).view(tensor.real.dtype)
    kind = str(tensor.dtype).removeprefix("torch.")
    return HostArray(kind, list(tensor.shape), tensor.data_ptr(), tensor)


def _of_array(values: Any) -> HostArray:  # noqa: ANN401
    values = (values.get() if is_of(values, "cupy", "ndarray") else values.__array__()).copy()
    if values.dtype.kind == "c":
        values = values.reshape(-1).view(values.real.dtype)
    return HostArray(values.dtype.name, list(values.shape), values.ctypes.data, values)


def _of_numbers(values: list[Any]) -> HostArray:
    are_whole = all(isinstance(value, int) and abs(value) < 2**63 for value in values)
    held = array.array("q", values) if are_whole else array.array("d", values)
    return HostArray("int64" if are_whole else "number", [len(held)], held.buffer_info()[0], held)


def host_arrays(result: object) -> list[HostArray]:
    """Copies of the arrays and numbers in a result. Whatever else it holds is left out."""
    if is_of(result, "torch", "Tensor"):
        return [_of_tensor(result)]
    if is_of(result, "cupy", "ndarray") or hasattr(result, "__array__"):
        return [_of_array(result)]
    if isinstance(result, numbers.Real):
        return [_of_numbers([result])]
    if isinstance(result, Mapping):
        return [one for key in sorted(result, key=str) for one in host_arrays(result[key])]
    if not isinstance(result, (tuple, list, array.array, bytes, bytearray)):
        return []
    if result and all(isinstance(value, (int, float)) for value in result):
        return [_of_numbers(list(result))]
    return [one for part in result for one in host_arrays(part)]
