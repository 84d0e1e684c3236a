"""Proved laws, which answer any position at once."""

from __future__ import annotations

import operator
from collections.abc import Iterable
from typing import Literal, SupportsIndex

from . import _native
from ._errors import InputError, LimitError

Coordinate = SupportsIndex | float


class Law:
    """A proved rule for the nimber of every position of a game, or else for who wins it.

    A position is a number or a tuple of coordinates, as in a table: a kind is its number there.
    """

    __module__ = "nimbers"

    def __init__(self, law: _native.Law) -> None:
        self._law = law

    @property
    def has_nimbers(self) -> bool:
        """Whether it gives the nimbers, and not only who wins."""
        return self._law.has_nimbers()

    @property
    def theorem(self) -> str:
        """The name of the theorem that proves it."""
        return self._law.theorem()

    @property
    def argument(self) -> str:
        """What was checked, and why that suffices."""
        return self._law.argument()

    def nimber(self, position: Coordinate | Iterable[Coordinate]) -> int:
        """The nimber of `position`."""
        if not self.has_nimbers:
            raise InputError("this law says only who wins; ask for the `outcome`")
        nimber = self._law.nimber(_coordinates(position))
        if nimber is None:
            raise _unanswered(position)
        return nimber

    def outcome(self, position: Coordinate | Iterable[Coordinate]) -> Literal["P", "N"]:
        """P if the player to move loses `position`, and otherwise N."""
        outcome = self._law.outcome(_coordinates(position))
        if outcome is None:
            raise _unanswered(position)
        return outcome

    def __repr__(self) -> str:
        subject = "the nimbers" if self.has_nimbers else "who wins"
        return f"<nimbers.Law of {subject}, proved ({self.theorem})>"


def _coordinates(position: Coordinate | Iterable[Coordinate]) -> list[int]:
    return [_integer(it) for it in (position if isinstance(position, Iterable) else [position])]


def _integer(coordinate: Coordinate) -> int:
    if isinstance(coordinate, float):
        if not coordinate.is_integer():
            raise InputError(f"{coordinate} is not a whole number")
        coordinate = int(coordinate)
    integer = operator.index(coordinate)
    if abs(integer) >= 2**63:
        raise LimitError(f"{integer} is too large; coordinates stay below 2^63")
    return integer


def _unanswered(position: object) -> InputError:
    return InputError(
        f"{position!r} is no position of this game, or its nimber exceeds 64 bits; give a number "
        "for each column of the game's table"
    )
