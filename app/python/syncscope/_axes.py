"""Spells Python's values as a plan's axes, and turns the engine's values back into them."""

from __future__ import annotations

import numbers
import re
from collections.abc import Iterable


class Axes:
    def __init__(self) -> None:
        self.texts: dict[str, str] = {}
        self._objects: dict[str, dict[object, object]] = {}

    def add(self, names: str, values: object) -> None:
        """`names` with commas between them move together, and each value is then a tuple."""
        if isinstance(values, str):
            self.texts[names] = values
            return
        each = [name.strip() for name in names.split(",")]
        steps = []
        for step in values if isinstance(values, Iterable) else [values]:
            parts = list(step) if len(each) > 1 and isinstance(step, Iterable) else [step]
            if len(parts) != len(each):
                raise ValueError(f"axis {names}: {step!r} does not have {len(each)} values.")
            steps.append("×".join(self._spell(name, part) for name, part in zip(each, parts)))
        self.texts[names] = ",".join(steps)

    def restore(self, name: str, value: object) -> object:
        return self._objects.get(name, {}).get(value, value)

    def _spell(self, name: str, value: object) -> str:
        known = self._objects.setdefault(name, {})
        if isinstance(value, numbers.Real) and not isinstance(value, bool):
            number = float(value)
            known[number] = value
            return str(int(number)) if number.is_integer() else repr(number)
        word = str(getattr(value, "__name__", value)).removeprefix("torch.")
        word = re.sub(r"[^\w.]+", "_", word, flags=re.ASCII).strip("_")[:60]
        word = word if word[:1].isalpha() else f"_{word}"
        while word in known and known[word] is not value and repr(known[word]) != repr(value):
            word += "_"
        known[word] = value
        return word
