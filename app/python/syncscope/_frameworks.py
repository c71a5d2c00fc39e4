"""What the frameworks say of streams and random numbers. None is imported here."""

from __future__ import annotations

import contextlib
import random
import sys
from collections.abc import Iterator, Mapping


def leaves(result: object) -> list[object]:
    """The things inside a result's tuples, lists and dicts, but for a list of numbers."""
    if isinstance(result, list) and set(map(type, result)) <= {int, float}:
        return []
    if isinstance(result, Mapping):
        result = [result[key] for key in sorted(result, key=str)]
    if isinstance(result, (tuple, list)):
        return [leaf for part in result for leaf in leaves(part)]
    return [result]


def is_of(value: object, framework: str, kind: str) -> bool:
    return isinstance(value, getattr(sys.modules.get(framework), kind, ()))


def stream_handle(stream: object) -> int:
    if hasattr(stream, "__cuda_stream__"):
        protocol = stream.__cuda_stream__
        return int((protocol() if callable(protocol) else protocol)[1])
    handle = getattr(stream, "cuda_stream", getattr(stream, "ptr", stream))
    if not isinstance(handle, int):
        raise TypeError(f"stream: expected a CUDA stream or its handle, and found {stream!r}.")
    return handle


def placement(result: object) -> tuple[int | None, int | None]:
    """The stream and the GPU of the call that gave this result.

    JAX shows no stream. The GPU is None unless the result lies on one.
    """
    torch, cupy = sys.modules.get("torch"), sys.modules.get("cupy")
    leaf: object
    for leaf in leaves(result):
        device = getattr(leaf, "device", None) if is_of(leaf, "torch", "Tensor") else None
        if torch and device is not None and device.type == "cuda":
            return torch.cuda.current_stream(device).cuda_stream, device.index
        if cupy and isinstance(leaf, cupy.ndarray):
            return cupy.cuda.get_current_stream().ptr, leaf.device.id
        if is_of(leaf, "jax", "Array"):
            devices = leaf.devices()  # type: ignore[attr-defined]
            return None, min(
                (d.local_hardware_id for d in devices if d.platform == "gpu"), default=None
            )
    if torch and torch.cuda.is_initialized():
        stream = torch.cuda.current_stream().cuda_stream
        if stream or not cupy:
            return stream, None
    return (cupy.cuda.get_current_stream().ptr if cupy and cupy.is_available() else 0), None


def settle(result: object) -> None:
    """JAX may queue a call's work after the call has returned."""
    if jax := sys.modules.get("jax"):
        jax.block_until_ready(result)


def custom_operators() -> dict[str, object]:
    """Those of torch.library.custom_op, by name. A second of one name replaces the first."""
    return dict(getattr(sys.modules.get("torch._library.custom_ops"), "OPDEFS", {}))


def forget_modules() -> None:
    """torch.compile remembers modules by name, and a name may now stand for another."""
    cached = getattr(sys.modules.get("torch._dynamo.symbolic_convert"), "_import_module", None)
    if clear := getattr(cached, "cache_clear", None):
        clear()


@contextlib.contextmanager
def seeded(seed: int | None) -> Iterator[None]:
    """Gives the global generators a seed for a while, and then their states back."""
    if seed is None:
        yield
        return
    with contextlib.ExitStack() as undo:
        undo.callback(random.setstate, random.getstate())
        random.seed(seed)
        if numpy := sys.modules.get("numpy"):
            undo.callback(numpy.random.set_state, numpy.random.get_state())
            numpy.random.seed(seed)
        if torch := sys.modules.get("torch"):
            # Until then it has no generators for the GPUs.
            if not torch.cuda.is_initialized() and torch.cuda.is_available():
                torch.cuda.init()
            for generator in (torch.default_generator, *torch.cuda.default_generators):
                undo.callback(generator.set_state, generator.get_state())
                generator.manual_seed(seed)
        if (cupy := sys.modules.get("cupy")) and cupy.is_available():
            undo.callback(cupy.random.set_random_state, cupy.random.get_random_state())
            cupy.random.set_random_state(cupy.random.RandomState(seed))
        yield


def is_profiled() -> bool:
    """Other profilers subscribe to CUPTI, where the engine sees them."""
    autograd = sys.modules.get("torch.autograd")
    return bool(autograd and autograd._profiler_enabled())


def imported() -> list[str]:
    return [name for name in ("numpy", "torch", "cupy") if name in sys.modules]


def bytes_on_gpu(result: object) -> int:
    total = 0
    for leaf in leaves(result):
        is_cuda = is_of(leaf, "torch", "Tensor") and getattr(leaf, "is_cuda", False)
        if is_cuda or is_of(leaf, "cupy", "ndarray") or is_of(leaf, "jax", "Array"):
            # A sparse tensor does not say.
            with contextlib.suppress(RuntimeError):
                total += getattr(leaf, "nbytes", 0)
    return total


def wait_for_gpu(result: object) -> None:
    for leaf in leaves(result):
        if is_of(leaf, "torch", "Tensor") and getattr(leaf, "is_cuda", False):
            sys.modules["torch"].cuda.synchronize(getattr(leaf, "device", None))
        elif is_of(leaf, "cupy", "ndarray"):
            sys.modules["cupy"].cuda.runtime.deviceSynchronize()
