"""A language and solver for combinatorial games.

>>> import sprague
>>> s = sprague.Session()
>>> s.eval("grundy(Subtraction[S](n))", S={1, 3, 4}, n=5)
3
"""

from typing import Any

from ._data import DataError, Error, LimitError, Outcome
from ._objects import Object, Table
from ._session import Session

__all__ = ["DataError", "Error", "LimitError", "Object", "Outcome", "Session", "Table"]

notebook: Session
"""The session of the cell magic. It exists after `%load_ext sprague`, and may be replaced by one with other limits."""


def load_ipython_extension(shell: Any) -> None:
    from ._magic import run_cell

    def magic(_line: str, cell: str) -> None:
        """Runs the cell as sprague, in the session `sprague.notebook`."""
        run_cell(notebook, cell)  # noqa: F821

    if "notebook" not in globals():
        globals()["notebook"] = Session()
    shell.register_magic_function(magic, "cell", "sprague")
