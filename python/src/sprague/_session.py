"""A session of sprague."""

from functools import partial
from typing import Any

from ._data import Error
from ._native import Engine
from ._objects import wrapped


class Session:
    """Definitions, and all that has been computed from them.

    `timeout` bounds each call, in seconds. `max_memory` bounds what the session holds: a number of bytes, or a size
    such as "2G". By default it has half of the available memory, and a thread for each core.
    """

    def __init__(
        self, timeout: float | None = None, max_memory: int | str | None = None, threads: int | None = None
    ) -> None:
        self._engine = Engine(timeout, None if max_memory is None else str(max_memory), threads)
        self._wrap = partial(wrapped, self._engine)

    def run(self, text: str) -> str:
        """Runs statements, and gives what they print. After an error the definitions are as they were before."""
        return self._engine.run(text)

    def eval(self, expression: str, /, **names: object) -> Any:
        """The value of an expression. The names stand for their values in this text alone."""
        return self._engine.eval(expression, names, self._wrap)

    def __setitem__(self, name: str, value: object) -> None:
        """As `let name = value`."""
        self._engine.set(name, value)

    def __getitem__(self, name: str) -> Any:
        if not isinstance(name, str):
            raise TypeError("a session is indexed by names, and is no collection")
        if not name.isidentifier():
            raise Error(f"{name!r} is not a name; `eval` takes an expression")
        return self.eval(name)
