"""Runs the user's code for the engine. The questions are those of foreign_interpreter.h."""

from __future__ import annotations

import contextlib
import ctypes
import functools
import itertools
import json
import signal
import threading
import traceback
from collections.abc import Callable, Iterator
from types import FrameType
from typing import Any, NamedTuple

from syncscope import _engine, _frameworks, _inputs, _lazy
from syncscope._double import without_compiling
from syncscope._instance import Instance, Message
from syncscope._settings import Changes, Settings

_SIGNALS = [int(number) for number in signal.Signals]
# They put the user's data back, so they are answered even after Ctrl+C.
_CLEANING_UP = {"release", "open", "commit", "drop_gradients"}
_RUNNING_ITS_CODE = {"run", "poison", "in_double"}

# The GPU's profiler serves one measurement at a time.
_measuring = threading.RLock()


class Found(NamedTuple):
    """`enter` puts the modules of the function's file in place, and `run` runs code with them."""

    function: Callable[..., Any]
    enter: Callable[[], None] = lambda: None
    run: Callable[[Callable[[], Any]], Any] = lambda code: code()


class _Implementation(NamedTuple):
    found: Found
    changes: Changes


class _Made(NamedTuple):
    instance: Instance
    owner: _Implementation
    may_compile: bool


class Refusal(Exception):
    """Its text is the whole message."""


def last_line(error: BaseException) -> str:
    """As a traceback ends, but of a long message only the start."""
    if isinstance(error, Refusal):
        return str(error)
    lines = traceback.format_exception_only(type(error), error)
    text = next(line for line in lines if not line.startswith(" ")).strip()
    # Triton's compiler says the cause after an excerpt of the source.
    ends = [text.splitlines()[0], text.splitlines()[-1]] if "CompilationError" in text else []
    return (" ".join(ends) or text.splitlines()[0])[:400].rstrip(".")


def _status_of(error: BaseException) -> str:
    lacks_memory = isinstance(error, MemoryError) or "OutOfMemory" in type(error).__name__
    signs = ("RESOURCE_EXHAUSTED", "out of memory", "can't allocate memory")
    return "out-of-memory" if lacks_memory or any(s in str(error) for s in signs) else "failed"


class Host:
    """`ends_run` are the exceptions that reach the caller. Any other fails one point.

    With `has_candidates`, each function's changes to global settings hold only while it runs.
    """

    def __init__(
        self,
        find: Callable[[str, str, str], Found],
        ends_run: Callable[[BaseException], bool],
        convert: Callable[[str, object], object],
        progress: Callable[[str], None] | None = None,
        stream: int | None = None,
        has_candidates: bool = True,
    ) -> None:
        self._find = find
        self._ends_run = ends_run
        self._convert = convert
        self._show_progress = progress
        self._stream = stream
        self._ids = itertools.count(1)
        self._settings = Settings() if has_candidates else None
        self._changes_by_import: dict[str, Changes] = {}
        self._implementations: dict[tuple[str, str], _Implementation] = {}
        self._entered: _Implementation | None = None
        self._made: dict[int, _Made] = {}
        self._failed: Message = {}
        self._answer = ctypes.create_string_buffer(0)
        self._may_raise = False
        self._escaping: BaseException | None = None
        self.reply: Message = {}

    def request(self, function: str, *arguments: object) -> None:
        """Sets `reply`, even where an exception of the user's code then reaches the caller."""
        callbacks = _engine.Callbacks(
            _engine.Ask(self._ask), _engine.Call(self._call), _engine.Call(self._settle)
        )
        try:
            with _measuring, self._catching_interrupts():
                self.reply = _engine.request(function, *arguments, ctypes.byref(callbacks))
        except Exception:
            if self._escaping is None:
                raise
        finally:
            self._switch({})
        if self._escaping is not None:
            raise self._escaping

    @contextlib.contextmanager
    def _catching_interrupts(self) -> Iterator[None]:
        """ctypes would swallow what a signal's handler raises as a callback begins, so it is kept
        for later.
        """
        is_main = threading.current_thread() is threading.main_thread()
        usual = {number: signal.getsignal(number) for number in _SIGNALS if is_main}
        handlers = {number: handler for number, handler in usual.items() if callable(handler)}

        def handle(number: int, frame: FrameType | None) -> None:
            try:
                handlers[number](number, frame)
            except BaseException as error:
                # The user's code may itself catch what its own alarm raises.
                if number == signal.SIGINT or not self._may_raise:
                    self._escaping = error
                if self._may_raise:
                    self._may_raise = False
                    raise

        for number in handlers:
            signal.signal(number, handle)
        try:
            yield
        finally:
            for number, handler in handlers.items():
                if signal.getsignal(number) is handle:
                    signal.signal(number, handler)

    def _fail(self, error: BaseException) -> None:
        self._may_raise = False
        if self._escaping is None and self._ends_run(error):
            self._escaping = error
        self._failed = {"error": last_line(error), "status": _status_of(error)}

    def _call(self, which: int) -> int:
        """The host's time includes this, so it does little."""
        if self._escaping is not None:
            return 0
        try:
            self._may_raise = True
            instance, owner, _ = self._made[which]
            if owner is not self._entered:
                self._enter(owner)
            # The old result is freed first, so that the call can reuse its memory.
            instance.result = instance.at_return = None
            instance.result = instance.call()
            if type(instance.result) in _lazy.COMMON_TYPES:
                _lazy.require_finished(instance.result)
            self._may_raise = False
        except BaseException as error:
            self._fail(error)
            return 0
        return 1

    def _enter(self, owner: _Implementation) -> None:
        """An untimed call comes before any timed ones, so this is never timed."""
        if owner is not self._entered:
            self._switch(owner.changes)
            owner.found.enter()
            self._entered = owner

    def _switch(self, changes: Changes) -> None:
        self._entered = None
        if self._settings:
            self._settings.switch(changes)

    def _settle(self, which: int) -> int:
        try:
            _frameworks.settle(self._made[which].instance.result)
        except BaseException as error:
            self._fail(error)
            return 0
        return 1

    def _ask(self, text: bytes) -> int:
        question = json.loads(text)
        topic = question.pop("ask")
        answer = None
        try:
            self._may_raise = topic not in _CLEANING_UP
            if self._escaping is None or topic in _CLEANING_UP:
                answer = self._answer_to(topic, question)
            self._may_raise = False
        except BaseException as error:
            self._fail(error)
            answer = self._failed
        if self._escaping is not None and topic not in _CLEANING_UP:
            answer = {"error": "stopped before it finished", "status": "cancelled"}
        reply = json.dumps(answer or {}, ensure_ascii=False)
        self._answer = ctypes.create_string_buffer(_engine.encoded(reply))
        return ctypes.addressof(self._answer)

    def _answer_to(self, topic: str, question: Message) -> Any:  # noqa: ANN401
        if own := getattr(self, f"_on_{topic}", None):
            return own(**question)
        instance, owner, may_compile = self._made[question.pop("callable")]
        answer = getattr(instance, f"on_{topic}")
        if topic not in _RUNNING_ITS_CODE:
            return answer(**question)
        self._enter(owner)
        with contextlib.nullcontext() if may_compile else without_compiling("eager_on_recompile"):
            return answer(**question)

    def _look_up(self, file: str, name: str, root: str) -> _Implementation:
        if (file, name) not in self._implementations:
            by_import = self._changes_by_import.setdefault(file, {})
            self._switch(by_import)
            found = self._find(file, name, root)
            self._switch({})
            self._implementations[file, name] = _Implementation(found, dict(by_import))
        return self._implementations[file, name]

    def _on_parameters(self, function: Message, inputs: Message | None) -> Message:
        maker = self._look_up(**inputs).found.function if inputs else None
        axes = _inputs.axes_of(self._look_up(**function).found.function, maker)
        return {"parameters": [{"name": key, "default": "…" * axes[key]} for key in axes]}

    def _build(self, owner: _Implementation, maker: Found | None, axes: Message) -> object:
        self._enter(owner)
        found = owner.found
        if not maker:
            return found.run(lambda: found.function(**axes))
        made = maker.run(
            functools.partial(maker.function, **_inputs.axes_for(maker.function, axes))
        )
        found.enter()
        return _inputs.bound(found.function, made, axes)

    def _on_make(
        self,
        function: Message,
        inputs: Message | None,
        arguments: Message,
        seed: int | None,
        device: str,
        may_compile: bool,
    ) -> Message:
        axes = {key: self._convert(key, value) for key, value in arguments.items()}
        maker = self._look_up(**inputs).found if inputs else None
        owner = self._look_up(**function)
        while True:
            frameworks = _frameworks.imported()
            with _frameworks.seeded(seed):
                call = self._build(owner, maker, axes)
            # One that it has only just imported got no seed.
            if seed is None or _frameworks.imported() == frameworks:
                break
        if not callable(call):
            _lazy.discard(call)
            raise Refusal(
                f"{function['name']} returned a {type(call).__name__}, and must return the "
                "callable to time, such as lambda: x @ x"
            )
        instance = Instance(call, device, maker is not None, is_compared=seed is not None)
        which = next(self._ids)
        self._made[which] = _Made(instance, owner, may_compile)
        return {"callable": which, "arrays": len(instance.arrays)}

    def _on_placement(self, callable: int) -> Message:
        stream, gpu = self._made[callable].instance.placement or (0, None)
        # JAX keeps to a stream of its own, whichever the caller names.
        is_named = stream is not None and self._stream is not None
        stream = self._stream if is_named else stream
        return {"stream": stream, "gpu": gpu, "is_profiled": _frameworks.is_profiled()}

    def _on_settings(self, callable: int) -> Message:
        self._switch({})
        changes = self._made[callable].owner.changes
        # Two functions that replace the same one are alike in that.
        shown = {key: "" if hasattr(one, "__code__") else repr(one) for key, one in changes.items()}
        return {"changed": shown}

    def _on_release(self, callable: int) -> None:
        self._made.pop(callable, None)

    def _on_progress(self, text: str) -> None:
        if self._show_progress:
            self._show_progress(text)

    def _on_failure(self) -> Message:
        return self._failed
