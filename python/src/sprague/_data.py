"""The plain types that cross between sprague and Python."""

import enum


class Outcome(enum.Enum):
    """Who wins: the previous player, the next, Left, Right, or nobody."""

    P = "P"
    N = "N"
    L = "L"
    R = "R"
    D = "D"

    def __str__(self) -> str:
        return self.name


class Error(Exception):
    """An error, whose text is the command's report. `status` is the command's exit status, and `line` counts from 1."""

    def __init__(self, report: str, status: int = 2, line: int | None = None) -> None:
        super().__init__(report)
        self.status = status
        self.line = line


class LimitError(Error):
    """A limit on time, memory or size was reached, or a claim is undecided."""


class DataError(Error, TypeError):
    """A value cannot cross exactly."""


class FrozenList(list[object]):
    """A list that is a member of a set, or a key."""

    def __hash__(self) -> int:  # type: ignore[override]
        return hash(tuple(self))


class FrozenDict(dict[object, object]):
    """A dict that is a member of a set, or a key."""

    def __hash__(self) -> int:  # type: ignore[override]
        return hash(frozenset(self.items()))
