"""Shows the engine an array of any framework as plain memory, in row-major order."""

from __future__ import annotations

import array
import contextlib
import ctypes
import math
import numbers
import sys
from collections.abc import Callable, Mapping
from typing import Any, NamedTuple

from syncscope._frameworks import is_of

_SIZES = {"bool": 1, "bfloat16": 2, "number": 8, "float8": 2} | {
    f"{kind}{bits}": bits // 8
    for kind, widths in {
        "int": (8, 16, 32, 64),
        "uint": (8, 16, 32, 64),
        "float": (16, 32, 64),
    }.items()
    for bits in widths
}


class Opened(NamedTuple):
    """If `write_back` is set, the memory is a copy, and that makes it the array's."""

    type: str
    shape: list[int]
    address: int
    on_gpu: bool
    owner: object
    write_back: Callable[[], object] | None = None
    is_converted: bool = False

    def frozen(self) -> Opened:
        """A copy of host memory, made without letting another thread run."""
        if self.on_gpu or self.type not in _SIZES:
            return self
        length = _SIZES[self.type] * math.prod(self.shape)
        held = array.array("B", (ctypes.c_char * length).from_address(self.address).raw)
        return self._replace(address=held.buffer_info()[0], owner=held)


def is_framework_array(value: object) -> bool:
    kinds = (("torch", "Tensor"), ("cupy", "ndarray"), ("numpy", "ndarray"), ("jax", "Array"))
    return any(is_of(value, *kind) for kind in kinds)


def is_list_of_numbers(value: object) -> bool:
    if not isinstance(value, (list, tuple)) or not value or not isinstance(value[0], (int, float)):
        return False
    return all(issubclass(kind, (int, float)) for kind in set(map(type, value)))


def place_of(value: Any) -> str:  # noqa: ANN401
    """As the engine names devices. Empty for what lies on several, or on another kind."""
    if is_of(value, "torch", "Tensor"):
        return str(value.device) if value.device.type in ("cpu", "cuda") else ""
    if is_of(value, "cupy", "ndarray"):
        return f"cuda:{value.device.id}"
    if not is_of(value, "jax", "Array"):
        return "cpu"
    places = [
        {"cpu": "cpu", "gpu": f"cuda:{one.local_hardware_id}"}.get(one.platform, "")
        for one in value.devices()
    ]
    return places[0] if len(places) == 1 else ""


def writing(value: object) -> contextlib.AbstractContextManager[object]:
    """PyTorch lets only its inference mode write a tensor that was made in it."""
    if is_of(value, "torch", "Tensor"):
        return sys.modules["torch"].inference_mode()  # type: ignore[no-any-return]
    return contextlib.nullcontext()


def _described(dtype: object, shape: list[int]) -> tuple[str, list[int]]:
    """A complex number is two real ones. Of an 8-bit float only the bits can be read."""
    name = str(getattr(dtype, "name", dtype)).removeprefix("torch.")
    if name.startswith("complex"):
        return f"float{int(name[7:]) // 2}", [*shape, 2]
    return "uint8" if name.startswith("float8") else name, shape


def _of_tensor(tensor: Any) -> Opened:  # noqa: ANN401
    # Its data has a version of its own, so autograd does not object to our writes.
    data = sys.modules["torch"].Tensor.detach(tensor).data
    dense = data.resolve_conj().resolve_neg().contiguous()

    def write_back() -> None:
        with writing(data):
            data.copy_(dense)

    is_copy = dense.data_ptr() != data.data_ptr()
    kind, shape = _described(dense.dtype, list(dense.shape))
    return Opened(
        kind, shape, dense.data_ptr(), dense.is_cuda, dense, write_back if is_copy else None
    )


def _of_ndarray(values: Any) -> Opened:  # noqa: ANN401
    on_gpu = is_of(values, "cupy", "ndarray")
    dense = values if values.flags.c_contiguous else values.copy(order="C")
    address = dense.data.ptr if on_gpu else dense.ctypes.data
    write_back = None if dense is values else lambda: values.__setitem__(..., dense)
    return Opened(*_described(dense.dtype, list(dense.shape)), address, on_gpu, dense, write_back)


def _of_numbers(values: Any, length: int) -> Opened:  # noqa: ANN401
    """A list that has grown or shrunk is seen at the length that it had."""
    first = list(values[:length]) + [0] * (length - len(values))
    try:
        held = array.array("q", first)
    except (TypeError, OverflowError):
        held = array.array("d", first)

    def write_back() -> None:
        values[:] = held.tolist()

    kind = "int64" if held.typecode == "q" else "number"
    return Opened(kind, [length], held.buffer_info()[0], False, held, write_back)


def _of_buffer(values: Any) -> Opened:  # noqa: ANN401
    with memoryview(values) as view:
        kind = "float" if view.format in "fd" else "int" if view.format.islower() else "uint"
        kind += str(8 * view.itemsize)
    address = ctypes.addressof(ctypes.c_char.from_buffer(values)) if len(values) else 0
    return Opened(kind, [len(values)], address, False, values)


def opened(value: Any, length: int | None = None) -> Opened:  # noqa: ANN401
    """Of an array or a list of numbers, in place where its layout allows."""
    if is_of(value, "torch", "Tensor"):
        return _of_tensor(value)
    if is_of(value, "jax", "Array"):
        address = value.block_until_ready().unsafe_buffer_pointer()
        return Opened(
            *_described(value.dtype, list(value.shape)), address, place_of(value) != "cpu", value
        )
    if is_framework_array(value):
        return _of_ndarray(value)
    if isinstance(value, (array.array, bytearray)):
        return _of_buffer(value)
    return _of_numbers(value, len(value) if length is None else length)


def can_be_input(value: Any, device: str) -> bool:  # noqa: ANN401
    """Whether the engine can read and write it, on the host or on its own GPU."""
    if not is_framework_array(value):
        return len(value) > 0 and getattr(value, "typecode", "") not in ("u", "w")
    if is_of(value, "torch", "Tensor"):
        torch = sys.modules["torch"]
        is_plain = type(value) in (torch.Tensor, torch.nn.Parameter) and not value.is_nested
        if not is_plain or value.layout != torch.strided:
            return False
    elif is_of(value, "numpy", "ndarray"):
        if type(value) is not sys.modules["numpy"].ndarray:
            return False
        if not (value.flags.writeable and value.dtype.isnative):
            return False
    elif is_of(value, "jax", "Array") and value.is_deleted():
        return False
    kind, shape = _described(value.dtype, list(value.shape))
    return kind in _SIZES and all(shape) and place_of(value) in ("cpu", device)


def outputs_in(result: Any) -> list[object]:  # noqa: ANN401
    """The arrays and numbers in a result. Whatever else it holds is left out."""
    is_array = is_framework_array(result) or hasattr(type(result), "__array__")
    if is_array or isinstance(result, (numbers.Number, array.array, bytes, bytearray)):
        return [result]
    if isinstance(result, Mapping):
        result = [result[key] for key in sorted(result, key=str)]
        return [one for part in result for one in outputs_in(part)]
    if is_list_of_numbers(result):
        return [result]
    parts = result if isinstance(result, (tuple, list)) else []
    return [one for part in parts for one in outputs_in(part)]


def opened_output(value: Any, device: str) -> Opened:  # noqa: ANN401
    """Reading a subclass or any other object runs its code, and so it counts as converted."""
    is_converted = False
    if is_of(value, "torch", "Tensor"):
        torch = sys.modules["torch"]
        is_converted = type(value) not in (torch.Tensor, torch.nn.Parameter)
        value = torch.Tensor.detach(value).to_dense()
        value = value if place_of(value) == device else value.cpu()
        if value.is_floating_point() and value.element_size() == 1:
            return opened(value.bfloat16())._replace(type="float8")
    elif is_framework_array(value):
        if str(value.dtype).startswith("float8"):
            return opened_output(value.astype("bfloat16"), device)._replace(type="float8")
        if place_of(value) not in ("cpu", device):
            value = value.get() if is_of(value, "cupy", "ndarray") else value.__array__()
    elif hasattr(value, "__array__"):
        is_converted = not isinstance(value, numbers.Number) and not is_of(
            value, "numpy", "generic"
        )
        value = value.__array__()
    elif isinstance(value, numbers.Number):
        value = [value.real, value.imag] if isinstance(value, complex) else [value]
    elif isinstance(value, bytes):
        value = bytearray(value)
    else:
        is_converted = isinstance(value, list) and type(value) is not list
    return opened(value)._replace(is_converted=is_converted)
