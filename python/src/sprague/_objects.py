"""The values that have no counterpart in Python. The session does all that is asked of them."""

from __future__ import annotations

import html
import re
from collections.abc import Iterator
from fractions import Fraction
from functools import partial
from numbers import Rational
from typing import TYPE_CHECKING, Any

from ._data import DataError
from ._native import Engine, Handle

if TYPE_CHECKING:
    from numpy.typing import DTypeLike, NDArray


class Object:
    """A game, ruleset, function, record, plot, grid or number with a root. A record's fields are attributes."""

    def __init__(self, engine: Engine, handle: Handle) -> None:
        self._engine = engine
        self._handle = handle

    def _eval(self, text: str, **names: object) -> Any:
        return self._engine.eval(text, {"own": self, **names}, partial(wrapped, self._engine))

    def __repr__(self) -> str:
        return self._handle.text()

    def _repr_svg_(self) -> str | None:
        return self._engine.svg(self._handle)

    def _repr_html_(self) -> str | None:
        """A position's picture does not say what it is called."""
        picture = None if self._handle.is_drawing() else self._repr_svg_()
        return picture and f"{picture}<pre>{html.escape(str(self))}</pre>"

    def __getattr__(self, name: str) -> Any:
        if name.startswith("_") or name not in self._handle.fields():
            raise AttributeError(f"this sprague object has no field {name!r}")
        return self._eval(f"own.{name}")

    def __dir__(self) -> list[str]:
        return [*super().__dir__(), *self._handle.fields()]

    def __call__(self, *arguments: object) -> Any:
        return self._applied("own({})", arguments)

    def __getitem__(self, index: object) -> Any:
        return self._applied("own[{}]", index if isinstance(index, tuple) else (index,))

    def _applied(self, form: str, arguments: tuple[object, ...]) -> Any:
        names = {f"argument{number}": argument for number, argument in enumerate(arguments)}
        return self._eval(form.format(", ".join(names)), **names)

    def __iter__(self) -> Iterator[Any]:
        yield from self._eval("list(own)")

    def _operation(self, text: str, other: object) -> Any:
        try:
            return self._eval(text, other=other)
        except DataError:
            return NotImplemented

    def __neg__(self) -> Any:
        return self._eval("-own")

    def __add__(self, other: object) -> Any:
        return self._operation("own + other", other)

    def __radd__(self, other: object) -> Any:
        return self._operation("other + own", other)

    def __sub__(self, other: object) -> Any:
        return self._operation("own - other", other)

    def __rsub__(self, other: object) -> Any:
        return self._operation("other - own", other)

    def __mul__(self, other: object) -> Any:
        return self._operation("own * other", other)

    def __rmul__(self, other: object) -> Any:
        return self._operation("other * own", other)

    def __eq__(self, other: object) -> Any:
        if isinstance(other, Object | Rational) or (isinstance(self, Table) and isinstance(other, list)):
            return self._operation("own == other", other)
        return NotImplemented

    def __lt__(self, other: object) -> Any:
        return self._operation("own < other", other)

    def __le__(self, other: object) -> Any:
        return self._operation("own <= other", other)

    def __gt__(self, other: object) -> Any:
        return self._operation("own > other", other)

    def __ge__(self, other: object) -> Any:
        return self._operation("own >= other", other)

    def __hash__(self) -> int:
        """As in the language, a set tells positions apart by how they are written. A number is known by its value."""
        text = str(self)
        return hash(Fraction(text) if re.fullmatch(r"-?\d+(/\d+)?", text) else text)


class Table(Object):
    """A table. It reads as nested lists, and `numpy.asarray` takes it."""

    @property
    def shape(self) -> tuple[int, ...]:
        """The length of each axis that ranges."""
        return tuple(self._handle.shape() or ())

    def __len__(self) -> int:
        return int(self._eval("len(own)"))

    def __getitem__(self, index: object) -> Any:
        steps = index if isinstance(index, tuple) else (index,)
        names = {f"step{number}": step for number, step in enumerate(steps)}
        return self._eval("own" + "".join(f"[{name}]" for name in names), **names)

    def tolist(self) -> list[Any]:
        return list(self)

    def __array__(self, dtype: DTypeLike | None = None, copy: bool | None = None) -> NDArray[Any]:
        """Integers of 64 bits, with -1 where there is no position; or else booleans, or the values as objects."""
        import numpy

        integers = self._handle.integers()
        if integers is not None:
            return numpy.asarray(numpy.frombuffer(integers, numpy.int64).reshape(self.shape), dtype)
        cells: list[Any] = self.tolist()
        for _ in self.shape[1:]:
            cells = [cell for row in cells for cell in row]
        kind = bool if all(isinstance(cell, bool) for cell in cells) else object
        return numpy.asarray(numpy.fromiter(cells, kind, len(cells)).reshape(self.shape), dtype)

    def _repr_html_(self) -> str | None:
        return self._handle.html()

    def _repr_svg_(self) -> str | None:
        """A table that is too large to list is a heat map."""
        return None if self._handle.html() else super()._repr_svg_()


def wrapped(engine: Engine, handle: Handle) -> Object:
    return (Object if handle.shape() is None else Table)(engine, handle)
