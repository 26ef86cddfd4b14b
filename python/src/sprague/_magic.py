"""The cell magic `%%sprague`."""

import sys

from IPython.display import display

from ._data import Error
from ._native import Handle
from ._objects import Object
from ._session import Session


def show(text: str, is_note: bool, drawn: Object | None) -> None:
    picture = drawn._repr_svg_() if drawn is not None else None
    table = drawn._handle.html() if drawn is not None else None
    if picture or table:
        display({"text/plain": text, **({"text/html": table} if table else {"image/svg+xml": picture})}, raw=True)
    # A plot's text only draws it again, where a summary's says who wins.
    if not (picture or table) or (drawn is not None and not (drawn._handle.is_drawing() and text == f"{drawn}\n")):
        print(text, end="", file=sys.stderr if is_note else sys.stdout, flush=True)


def run_cell(session: Session, cell: str) -> None:
    # Drawing needs the session, which is busy until the cell ends. What follows a picture waits with it.
    waiting: list[tuple[str, bool, Object | None]] = []

    def take(text: str, is_note: bool, handle: Handle | None) -> None:
        if waiting or handle is not None:
            waiting.append((text, is_note, handle and session._wrap(handle)))
        else:
            show(text, is_note, None)

    try:
        session._engine.run_each(cell, take)
    except Error as error:
        # IPython shows this in place of a traceback through Python's code.
        report = str(error).splitlines()
        vars(error)["_render_traceback_"] = lambda: report
        raise
    finally:
        for output in waiting:
            show(*output)
