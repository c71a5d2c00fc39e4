"""One callable with its data. Its questions are those of foreign_interpreter.h."""

from __future__ import annotations

import contextlib
import functools
import threading
import time
from collections.abc import Callable
from typing import Any

from syncscope import _arrays, _frameworks, _lazy, _poison
from syncscope._discovery import Discovery, Named, positional_names
from syncscope._double import InDouble

Message = dict[str, Any]

# The inputs were drawn with the first seeds, and a dropout mask must not repeat them.
_FIRST_CALL_SEED = 1000
_NO_THREADS, _OTHER_THREADS, _THREAD_FINISHES_WORK = range(3)


def _arguments_of(call: functools.partial[object]) -> Named:
    return [*zip(positional_names(call.func, len(call.args)), call.args), *call.keywords.items()]


def _have_ended(threads: list[threading.Thread]) -> bool:
    """One that a call has left at its work soon ends, and a new one of a pool does not."""
    deadline = time.monotonic() + 0.05
    while all(one.is_alive() for one in threads) and time.monotonic() < deadline:
        time.sleep(0.001)
    return not all(one.is_alive() for one in threads)


class Instance:
    def __init__(
        self, call: Callable[[], object], device: str, has_arguments: bool, is_compared: bool
    ) -> None:
        self.call = call
        self.result: object = None
        self.at_return: list[_arrays.Opened] | None = None
        self.placement: tuple[int | None, int | None] | None = None
        self._device = device
        given: Any = call
        self._bound = given if has_arguments and isinstance(call, functools.partial) else None
        roots = _arguments_of(given) if self._bound else [("", call)]
        found = Discovery(roots, device, has_arguments)
        self.arrays = found.arrays or (found.weights if is_compared else [])
        self._without_gradient = found.without_gradient
        if self._bound:
            self._without_gradient += Discovery(
                [("", self._bound.func)], device, False
            ).without_gradient
        self._opened: dict[object, Any] = {}
        self._unwritten: set[int] | None = None

    def _described(self, array: _arrays.Opened, name: str = "") -> Message:
        fields = ("type", "shape", "address", "on_gpu", "is_converted")
        described = {field: getattr(array, field) for field in fields}
        return described | {"name": name, "is_argument": self._bound is not None}

    def _call_plainly(self) -> object:
        self.result = self.at_return = None
        self.result = self.call()
        return self.result

    def on_run(self, seed: int | None) -> Message:
        self._opened.clear()
        is_first = self.placement is None
        before = threading.enumerate()
        with _frameworks.seeded(None if seed is None else _FIRST_CALL_SEED + seed):
            result = self._call_plainly()
            threads = threading.enumerate()
            if seed is not None and len(threads) > 1:
                # Before any other thread can finish them.
                self.at_return = [one.frozen() for one in self._open_results(result)]
        _lazy.require_finished(result)
        _frameworks.settle(result)
        self.placement = self.placement or _frameworks.placement(result)
        started = [] if is_first else [one for one in threads if one not in before]
        state = _OTHER_THREADS if len(threads) > 1 else _NO_THREADS
        return {
            "threads": _THREAD_FINISHES_WORK if started and _have_ended(started) else state,
            "bytes": _frameworks.bytes_on_gpu(result),
        }

    def on_open(self, index: int) -> Message:
        name, value, length = self.arrays[index]
        self._opened[index] = _arrays.opened(value, length)
        return self._described(self._opened[index], name)

    def on_commit(self, index: int) -> None:
        if write_back := self._opened.pop(index).write_back:
            write_back()

    def on_drop_gradients(self) -> Message:
        had = [one for one in self._without_gradient if one.grad is not None]
        for tensor in had:
            tensor.grad = None
        return {"dropped": bool(had)}

    def _open_results(self, result: object) -> list[_arrays.Opened]:
        return [_arrays.opened_output(one, self._device) for one in _arrays.outputs_in(result)]

    def on_results(self) -> Message:
        # Its work may be on another stream than the one that makes a dense copy.
        _frameworks.settle(self.result)
        _frameworks.wait_for_gpu(self.result)
        opened = self._open_results(self.result)
        if self.at_return is not None and len(self.at_return) == len(opened):
            opened = [now if now.on_gpu else then for now, then in zip(opened, self.at_return)]
        self._opened["results"] = opened
        names = {id(one.value): one.name for one in self.arrays}
        return {
            "arrays": [
                self._described(array, names.get(id(output), ""))
                for array, output in zip(opened, _arrays.outputs_in(self.result))
            ]
        }

    def _own_outputs(self) -> dict[int, object]:
        """Those that are no views of its arrays, which the engine restores or poisons."""
        _frameworks.wait_for_gpu(self.result)
        known = {_poison.memory_of(one.value) for one in self.arrays}
        return {
            index: output
            for index, output in enumerate(_arrays.outputs_in(self.result))
            if _poison.can_be_poisoned(output) and _poison.memory_of(output) not in known
        }

    def _find_unwritten(self) -> set[int]:
        """A call may return a constant of the user's, which must get its values back."""
        first = self._own_outputs()
        self._call_plainly()
        again = {_poison.memory_of(one) for one in self._own_outputs().values()}
        kept = {i: one for i, one in first.items() if _poison.memory_of(one) in again}
        saved = {i: _poison.copy_of(one) for i, one in kept.items()}
        unwritten = set(kept)
        try:
            for output in kept.values():
                _poison.poison(output)
            poisoned = {i: _poison.copy_of(one) for i, one in kept.items()}
            if kept:
                _frameworks.wait_for_gpu(list(kept.values()))
                self._call_plainly()
                _frameworks.wait_for_gpu(list(kept.values()))
            unwritten = {
                i
                for i, one in kept.items()
                if _poison.are_equal(one, poisoned[i]) and not _poison.are_equal(one, saved[i])
            }
        finally:
            for index in unwritten:
                _poison.assign(kept[index], saved[index])
        return unwritten

    def on_poison(self, free: bool) -> Message:
        self._opened.clear()
        if self._unwritten is None:
            self._unwritten = self._find_unwritten()
        outputs = self._own_outputs()
        for index in outputs.keys() - self._unwritten:
            _poison.poison(outputs[index])
        if free:
            _poison.poison_free_blocks(list(outputs.values()))
        return {"unwritten": sorted(self._unwritten)}

    def on_in_double(self, seed: int) -> Message:
        wide = InDouble()
        # Most references that cannot run so say that with an exception.
        with contextlib.suppress(Exception):
            call = self.call
            if self._bound:
                arguments, keywords = wide.widened((self._bound.args, self._bound.keywords))
                call = functools.partial(self._bound.func, *arguments, **keywords)
            with _frameworks.seeded(_FIRST_CALL_SEED + seed), wide.operators():
                result = call()
            if not wide.has_copies():
                return {"asserts": wide.asserts}
            _frameworks.wait_for_gpu(result)
            outputs = [wide.copy_for(one) for one in _arrays.outputs_in(result)]
            results = [_arrays.opened_output(one, self._device) for one in outputs]
            arrays = [_arrays.opened(wide.copy_for(one.value)) for one in self.arrays]
            self._opened["double"] = results, arrays
            return {
                "asserts": wide.asserts,
                "results": [self._described(one) for one in results],
                "arrays": [self._described(one) for one in arrays],
            }
        return {"asserts": wide.asserts}
