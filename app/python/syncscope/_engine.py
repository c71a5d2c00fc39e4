"""The engine's C interface, as syncscope.h declares it."""

from __future__ import annotations

import ctypes
import functools
import json
from pathlib import Path
from typing import Any

Ask = ctypes.CFUNCTYPE(ctypes.c_void_p, ctypes.c_char_p)
Call = ctypes.CFUNCTYPE(ctypes.c_int, ctypes.c_int)


class Callbacks(ctypes.Structure):
    _fields_ = [("ask", Ask), ("call", Call), ("settle", Call)]


@functools.cache
def _library() -> ctypes.CDLL:
    return ctypes.CDLL(str(Path(__file__).with_name("libsyncscope-python.so")))


def encoded(text: str) -> bytes:
    return text.encode(errors="replace")


def request(function: str, *arguments: object) -> Any:  # noqa: ANN401
    """Gives the reply. Raises ValueError for wrong input, and RuntimeError for any other error."""
    entry = getattr(_library(), f"syncscope_{function}")
    entry.restype = ctypes.c_void_p
    address = entry(*arguments)
    try:
        reply = json.loads(ctypes.string_at(address))
    finally:
        _library().syncscope_free(ctypes.c_void_p(address))
    if "error" in reply:
        raise (ValueError if reply.get("is_input") else RuntimeError)(reply["error"])
    return reply
