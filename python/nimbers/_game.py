"""Games that are stated in Python: as the text of a rule file, or as a function."""

from __future__ import annotations

import re
import threading
from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from typing import Any

from . import _native
from ._errors import InputError
from ._types import Count, Ranges, StrPath


class Sum:
    """Positions that are played side by side. `Sum()` is the finished game."""

    __module__ = "nimbers"
    __slots__ = ("parts",)
    parts: tuple[Hashable, ...]

    def __init__(self, *parts: Hashable) -> None:
        self.parts = ()
        for part in parts:
            self.parts += part.parts if isinstance(part, Sum) else (part,)

    def __iter__(self) -> Iterator[Hashable]:
        return iter(self.parts)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Sum) and self.parts == other.parts

    def __hash__(self) -> int:
        return hash(self.parts)

    def __repr__(self) -> str:
        return f"Sum({', '.join(map(repr, self.parts))})"


class Numbering:
    """Numbers the positions of a function as they are met, since the library holds no objects."""

    def __init__(self, function: Callable[[Any], Iterable[Hashable]]) -> None:
        self._function = function
        self._numbers: dict[Hashable, int] = {}
        self._positions: list[Hashable] = []
        self._lock = threading.RLock()

    def _number(self, position: Hashable) -> int:
        number = self._numbers.get(position)
        if number is None:
            with self._lock:
                self._positions.append(position)
                number = self._numbers.setdefault(position, len(self._positions) - 1)
        return number

    def numbers(self, position: Hashable) -> list[int]:
        if isinstance(position, Sum):
            return [self._number(part) for part in position.parts]
        return [self._number(position)]

    def options(self, number: int) -> list[list[int]]:
        position = self._positions[number]
        options = self._function(position)
        if options is None:
            raise TypeError(f"the options of {position!r} are None; return [] where there are none")
        return [self.numbers(option) for option in options]

    def at(self, coordinates: list[int]) -> int:
        return self._number(coordinates[0] if len(coordinates) == 1 else tuple(coordinates))

    def write(self, number: int) -> str:
        return repr(self._positions[number])


class Game:
    """A game that every function takes in the place of a name.

    `Game("kayles")` is the same as the string. `from_rules` and `from_options` make your own.
    """

    __module__ = "nimbers"

    def __init__(self, name: str) -> None:
        self.name = name
        self._source: _native.Source | None = None
        self._numbering: Numbering | None = None

    @classmethod
    def from_rules(cls, text: str, name: str = "rules") -> Game:
        """The game of a rule file with this text. `for_` can give its parameters values."""
        game = cls(name)
        awaits_values = re.search(r"^\s*param\s+\w+\s*(#.*)?$", text, re.MULTILINE)
        game._source = _native.Source.from_rules(name, text, check=not awaits_values)
        return game

    @classmethod
    def from_options(
        cls,
        function: Callable[[Any], Iterable[Hashable]],
        name: str | None = None,
        coordinates: Sequence[str] = ("n",),
    ) -> Game:
        """The game in which `function(position)` gives the positions that one move can leave.

        A position is any hashable value, and a `Sum` is several side by side. The game remembers
        every nimber that it finds. A table is of the positions 0, 1, 2, ..., or of tuples of
        such numbers if there are several `coordinates`.
        """
        if not callable(function):
            raise InputError("from_options takes a function from a position to its options")
        game = cls(name or str(getattr(function, "__name__", "options")))
        game._numbering = Numbering(function)
        game._source = _native.Source.from_options(game.name, coordinates, game._numbering)
        return game

    def nimber(
        self,
        position: object,
        *,
        for_: Ranges | None = None,
        to_move: int = 1,
        checkpoint: StrPath | None = None,
        checkpoint_every: float = 60,
        threads: Count | None = None,
        memory: Count | None = None,
        quiet: bool = False,
    ) -> int:
        """The nimber of `position`. The keywords are those of `solve`."""
        keywords = {name: value for name, value in locals().items() if name != "self"}
        from ._commands import solve

        nimber = solve(self, max_moves=0, **keywords).nimber
        if nimber is None:
            raise InputError(f"this position of {self} has no nimber; `solve` says who wins it")
        if isinstance(nimber, str):
            raise InputError(f"play from there may not end, and its value is {nimber}")
        return nimber

    def __str__(self) -> str:
        return self.name

    def __repr__(self) -> str:
        return f"<nimbers.Game {self.name}>"
