"""Makes a callable of a plain function and the function that gives its arguments."""

from __future__ import annotations

import functools
import inspect
from collections.abc import Callable, Mapping
from typing import Any

from syncscope._arrays import is_list_of_numbers
from syncscope._frameworks import is_of

Function = Callable[..., object]


def _parameters(function: Function) -> list[inspect.Parameter]:
    if is_of(function, "torch.nn", "Module"):
        function = function.forward  # type: ignore[attr-defined]
    try:
        return list(inspect.signature(function).parameters.values())
    except (TypeError, ValueError):
        return []  # A built-in function may not say.


def axes_of(function: Function, inputs: Function | None) -> dict[str, bool]:
    """Whether each parameter has a default. "**" stands for any keyword.

    With `inputs`, those of the function itself are optional, since most are its arguments.
    """
    named = {}
    for one in _parameters(inputs or function):
        if one.kind != one.VAR_POSITIONAL:
            named["**" if one.kind == one.VAR_KEYWORD else one.name] = one.default is not one.empty
    for one in _parameters(function) if inputs else []:
        if one.kind in (one.POSITIONAL_OR_KEYWORD, one.KEYWORD_ONLY) and one.name != "n":
            named.setdefault(one.name, True)
    return named


def axes_for(inputs: Function, axes: dict[str, object]) -> dict[str, object]:
    taken = axes_of(inputs, None)
    return {name: value for name, value in axes.items() if name in taken or "**" in taken}


def bound(function: Function, made: object, axes: dict[str, object]) -> functools.partial[object]:
    """`made` is a tuple or a list of arguments, a dict of keywords, or the only argument."""
    is_several = isinstance(made, tuple) or (
        isinstance(made, list) and not is_list_of_numbers(made)
    )
    keywords = dict(made) if isinstance(made, Mapping) else {}
    arguments = () if isinstance(made, Mapping) else tuple(made) if is_several else (made,)  # type: ignore[arg-type]
    for position, one in enumerate(_parameters(function)):
        is_free = one.kind == one.KEYWORD_ONLY or position >= len(arguments)
        if (
            is_free
            and one.name in axes
            and one.kind in (one.POSITIONAL_OR_KEYWORD, one.KEYWORD_ONLY)
        ):
            keywords.setdefault(one.name, axes[one.name])
    # A partial of a partial would take in that one's arguments, which are not inputs.
    given: Any = function
    inner = given.__call__ if isinstance(function, functools.partial) else given
    return functools.partial(inner, *arguments, **keywords)
