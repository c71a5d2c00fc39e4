"""Overwrites old outputs and freed memory, so that a call cannot pass on what it finds there."""

from __future__ import annotations

import array
import contextlib
import sys
from typing import Any

from syncscope import _arrays
from syncscope._frameworks import is_of

# Huge as any floating-point type, like the engine's own. NaN would spoil a product by zero.
_BYTE = 0x7B
_VALUE = 61280.0
_SMALL_BLOCK = 1 << 20


def can_be_poisoned(output: Any) -> bool:  # noqa: ANN401
    if isinstance(output, (list, array.array, bytearray)):
        return type(output) in (list, array.array, bytearray) and len(output) > 0
    if not _arrays.is_framework_array(output) or is_of(output, "jax", "Array"):
        return False
    is_expanded = (
        is_of(output, "torch", "Tensor")
        and output.layout == sys.modules["torch"].strided
        and 0 in output.stride()
    )
    return _arrays.can_be_input(output, _arrays.place_of(output)) and not is_expanded


def memory_of(value: Any) -> int:  # noqa: ANN401
    """The same for two arrays if they are views of one allocation."""
    if is_of(value, "torch", "Tensor"):
        return int(value.untyped_storage().data_ptr())
    if is_of(value, "cupy", "ndarray"):
        return int(value.data.mem.ptr)
    while is_of(value, "numpy", "ndarray") and value.base is not None:
        value = value.base
    return id(value)


def copy_of(output: Any) -> Any:  # noqa: ANN401
    if is_of(output, "torch", "Tensor"):
        return output.detach().clone()
    return output.copy() if hasattr(output, "copy") else output[:]


def assign(output: Any, values: Any) -> None:  # noqa: ANN401
    with _arrays.writing(output):
        target = output.data if is_of(output, "torch", "Tensor") else output
        target[... if _arrays.is_framework_array(output) else slice(None)] = values


def poison(output: Any) -> None:  # noqa: ANN401
    """Integers become zeros, since a later call may read them as indices."""
    if _arrays.is_framework_array(output):
        is_real = any(word in str(output.dtype) for word in ("float", "complex"))
        assign(output, _VALUE if is_real and "float8" not in str(output.dtype) else 0)
    else:
        output[0] = _VALUE if isinstance(output[0], float) else 0
        output[:] = output[:1] * len(output)


def are_equal(a: Any, b: Any) -> bool:  # noqa: ANN401
    same = a == b
    return bool(same.all() if hasattr(same, "all") else same)


def poison_free_blocks(outputs: list[Any]) -> None:
    """By allocating them, so that no other thread can own one meanwhile."""
    held = []
    torch = sys.modules.get("torch")
    if torch and torch.cuda.is_initialized():
        with contextlib.suppress(RuntimeError):
            for size in sorted(_free_blocks(torch), reverse=True):
                held.append(torch.full((size,), _BYTE, dtype=torch.uint8, device="cuda"))
    # CuPy's pool does not list its blocks, but it has reused those of the outputs' sizes.
    for output in outputs:
        if is_of(output, "cupy", "ndarray"):
            cupy = sys.modules["cupy"]
            free = cupy.get_default_memory_pool().free_bytes() // max(output.nbytes, 1)
            with contextlib.suppress(MemoryError):
                held += [cupy.full(output.nbytes, _BYTE, "uint8") for _ in range(min(free, 4))]


def _free_blocks(torch: Any) -> list[int]:  # noqa: ANN401
    ours = (torch.cuda.current_device(), torch.cuda.current_stream().cuda_stream, (0, 0))
    sizes: list[int] = []
    for segment in torch.cuda.memory_snapshot():
        pool = tuple(segment.get("segment_pool_id", (0, 0)))
        if (segment["device"], segment["stream"], pool) != ours:
            continue
        for size in (one["size"] for one in segment["blocks"] if one["state"] == "inactive"):
            # A longer request would go to the pool of large blocks.
            is_split = segment["segment_type"] == "small" and size > _SMALL_BLOCK
            sizes += [_SMALL_BLOCK, size - _SMALL_BLOCK] if is_split else [size]
    return sizes
