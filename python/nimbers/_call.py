"""A function's arguments in the plain forms from which the extension makes a request."""

from __future__ import annotations

import inspect
import os
import warnings
from collections.abc import Callable, Iterable, Mapping
from typing import Any, TypeVar

from . import _native
from ._errors import InputError
from ._game import Game, Sum

Function = TypeVar("Function", bound=Callable[..., Any])
Found = TypeVar("Found")

SHARED_KEYWORDS = {
    "for_": 'values for the names in the game, such as {"a": range(1, 31)} or "S=subsets(1..9)"',
    "misere": "the player who cannot move wins",
    "to_move": "who is to move in a game graph, 1 or 2",
    "from_": "the first value of every coordinate, or one for each",
    "to": "the last value, included; one or one for each",
    "length": "the most entries of a list, in a game of lists; `to` then bounds each entry",
    "outcomes": "find only who wins, which is often far quicker than the nimbers",
    "remoteness": "count the moves that a game lasts if the winner hurries and the loser delays",
    "suspense": "count them if the winner delays and the loser hurries",
    "where": 'keep only the positions where this is true, such as "P" or "c == 2"',
    "checkpoint": "keep the values in this .nimt file, and resume from it if it exists",
    "checkpoint_every": "seconds between saves",
    "certificate": "also write the proof to this file, as a program for MONA",
    "output": "also save the result in this file, in the format of its extension",
    "format": "the format of that file, whatever its extension",
    "threads": "threads to use; by default one per core",
    "memory": 'refuse a job that needs more, such as "512M" or "2G"',
    "quiet": "show no progress",
}


def documented(function: Function) -> Function:
    """Adds to the help of `function` the keywords that it shares with others."""
    own = inspect.cleandoc(function.__doc__ or "")
    names = inspect.signature(function).parameters
    shared = [name for name in names if name in SHARED_KEYWORDS and f"\n{name}: " not in own]
    function.__doc__ = "\n".join([own, "", *(f"{it}: {SHARED_KEYWORDS[it]}" for it in shared)])
    function.__module__ = "nimbers"
    return function


def run(command: str, keywords: Mapping[str, object]) -> _native.Output:
    """Runs `command` for the function that calls this, which passes all its arguments by name."""
    return _warned(*_native.run(command, _all_plain(keywords)))


def find_law(keywords: Mapping[str, object]) -> _native.Law | None:
    """The same for `law`, which is no command and writes no file."""
    return _warned(*_native.Law.find(_all_plain({**keywords, "output": None, "format": None})))


def _warned(found: Found, messages: list[str]) -> Found:
    for message in messages:
        warnings.warn(message, stacklevel=4)
    return found


def _all_plain(keywords: Mapping[str, Any]) -> dict[str, object]:
    return {name: _plain(name, keywords) for name in keywords}


def _plain(name: str, keywords: Mapping[str, Any]) -> object:
    value = keywords[name]
    match name:
        case "misere" | "outcomes" | "genus" | "explain" | "rare" | "quiet":
            return bool(value)
        case "remoteness" | "suspense":
            return bool(value)
        case "for_" if isinstance(value, Mapping):
            return [f"{name}={_range(values)}" for name, values in value.items()]
        case "for_" | "shards":
            return _texts(value)
        case "with_" if isinstance(value, Mapping):
            return [(name, _source(game)) for name, game in value.items()]
        case "with_":
            return [_named_game(text) for text in _texts(value)]
        case "position":
            return _position(keywords["game"], value)
        case "more":
            if len(value) % 2:
                raise InputError("each further game needs a position after it")
            parts = zip(value[::2], value[1::2], strict=True)
            return [(_source(game), _position(game, position)) for game, position in parts]
        case "values":
            source = _source(value)
            if isinstance(source, str) and not source.strip():
                raise InputError("give the values, as in [0, 1, 2, 3, 1, 4], or name a file")
            return source
        case "game":
            return _source(value)
        case "rules" if value is not None:
            return _source(value)
        case _:
            return None if value is None else _text(value)


def _text(value: object) -> str:
    """A value as the command line writes it."""
    if isinstance(value, str | bytes | os.PathLike):
        return os.fsdecode(value)
    if isinstance(value, float) and value.is_integer():
        return str(int(value))
    if isinstance(value, Iterable):
        return ",".join(map(_text, value))
    return str(value)


def _texts(value: str | Iterable[object] | None) -> list[str]:
    """The values of a flag that may be repeated."""
    return [value] if isinstance(value, str) else [_text(item) for item in value or ()]


def _range(values: object) -> str:
    """What follows the name in `--for`."""
    if isinstance(values, range) and values.step == 1:
        return f"{values.start}..{values.stop - 1}"
    if isinstance(values, Iterable) and not isinstance(values, str):
        return "{" + ",".join(map(_range, values)) + "}"
    return _text(values)


def _source(game: object) -> _native.Source | str:
    return game._source if isinstance(game, Game) and game._source is not None else _text(game)


def _named_game(text: str) -> tuple[str, str]:
    name, equals, game = text.partition("=")
    if not equals:
        raise InputError(f"with_ needs a name and a game, as in {{'H': {text!r}}}")
    return name, game


def _position(game: object, position: object) -> str:
    if isinstance(game, Game) and game._numbering is not None:
        return "+".join(f"#{it}" for it in game._numbering.numbers(position)) or "empty"
    if isinstance(position, Sum):
        are_heaps = not any(isinstance(part, Iterable) for part in position)
        return ("," if are_heaps else "+").join(map(_text, position)) or "empty"
    return _text(position) or "[]"
