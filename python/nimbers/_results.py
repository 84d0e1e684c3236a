"""What all results share, and how they show in a terminal and in a notebook."""

from __future__ import annotations

import csv
import functools
import inspect
import io
import json
import typing
from collections.abc import Iterator
from typing import TYPE_CHECKING, Any, Generic, TypeVar, overload

from . import _native

if TYPE_CHECKING:
    import pandas as pd

BINARY_FORMATS = {"npy", "nimt", "png"}

# These hold names even where they look like numbers, as the code 0.10 does.
TEXT_COLUMNS = ["game", "canonical", "position", "board", "kind", "genus", "move", "claim"]

# A longer text is cut short where it is shown unasked.
SHOWN_LINES = 120


class Fields:
    """A JSON object. Each attribute that a subclass declares reads the key of its name."""

    def __init_subclass__(cls) -> None:
        super().__init_subclass__()
        for name in inspect.get_annotations(cls):
            field = functools.cached_property(functools.partial(_field, name=name))
            field.__set_name__(cls, name)
            setattr(cls, name, field)

    def _json(self) -> dict[str, Any]:
        raise NotImplementedError

    # Hidden from type checkers, so that they catch a misspelt attribute.
    if not TYPE_CHECKING:

        def __getattr__(self, name: str) -> object:
            keys = {} if name.startswith("_") else self._json()
            if name not in keys:
                raise AttributeError(f"there is no {name!r}, only {', '.join(keys)}")
            return keys[name]


def _field(fields: Fields, name: str) -> object:
    """The value of a key, or None where the JSON leaves it out."""
    return _as_declared(fields._json().get(name), typing.get_type_hints(type(fields))[name])


def _as_declared(value: object, declared: object) -> object:
    """`value`, with its objects in the class of records that `declared` has in it."""
    while arguments := typing.get_args(declared):
        declared = arguments[0]
    if not (isinstance(declared, type) and issubclass(declared, Record)) or value is None:
        return value
    if isinstance(value, list):
        return [declared(item) for item in value]
    return declared(typing.cast(Record, value))


class Record(Fields, dict[str, Any]):
    """A JSON object, whose keys are attributes too."""

    __module__ = "nimbers"

    def _json(self) -> dict[str, Any]:
        return self


class OpenRecord(Record):
    """A record with further keys that depend on the game, such as its coordinates."""

    if TYPE_CHECKING:

        def __getattr__(self, name: str) -> Any: ...  # noqa: ANN401


class Rendered:
    """A result that can be had in each format of its command."""

    def __init__(self, output: _native.Output) -> None:
        self._output = output

    @property
    def formats(self) -> list[str]:
        """The names that `to_text` and `to_bytes` take."""
        return self._output.formats()

    def to_bytes(self, format: str) -> bytes:
        """What the command writes with this `--format`."""
        return self._output.render(format)

    def to_text(self, format: str | None = None) -> str:
        """The same as text, such as "csv" or "latex". By default it is the first of `formats`."""
        textual = (name for name in self.formats if name not in BINARY_FORMATS)
        return self.to_bytes(format or next(textual)).decode()

    def __str__(self) -> str:
        return self.to_text().rstrip("\n")

    def __repr__(self) -> str:
        lines = str(self).split("\n")
        if len(lines) > SHOWN_LINES:
            lines[SHOWN_LINES:] = [f"and {len(lines) - SHOWN_LINES} more lines; print() shows all"]
        return "\n".join(lines)


class Result(Rendered, Fields):
    """A command's answer. Its JSON keys are attributes, and a list of rows can be indexed."""

    __module__ = "nimbers"

    @functools.cached_property
    def data(self) -> Any:  # noqa: ANN401
        """The command's JSON, or the rows of a sweep, as dictionaries and lists."""
        if "json" in self.formats:
            return json.loads(self.to_bytes("json"), object_hook=Record)
        rows = csv.DictReader(io.StringIO(self.to_text("csv")))
        return [Record({key: _cell(key, text) for key, text in row.items()}) for row in rows]

    def to_pandas(self) -> pd.DataFrame:
        """The command's CSV as a data frame. This needs pandas."""
        import pandas as pd

        frame = pd.read_csv(
            io.BytesIO(self.to_bytes("csv")),
            dtype=dict.fromkeys(TEXT_COLUMNS, "str"),
            # Only an empty cell is missing: a position may be called NA or null.
            keep_default_na=False,
            na_values=[""],
        )
        for column in frame.columns.intersection(TEXT_COLUMNS):
            # The CSV puts an apostrophe before text that a spreadsheet would run as a formula.
            frame[column] = frame[column].str.removeprefix("'")
        return frame

    def _json(self) -> dict[str, Any]:
        if not isinstance(self.data, Record):
            raise AttributeError("this result is a list; each of its rows has attributes")
        return self.data

    def __getitem__(self, key: str | int | slice) -> Any:  # noqa: ANN401
        return self.data[key]

    def __iter__(self) -> Iterator[Any]:
        yield from self.data

    def __len__(self) -> int:
        return len(self.data)

    def _repr_svg_(self) -> str | None:
        """Only an automaton has a picture."""
        return None


Row = TypeVar("Row", bound=Record)


class Rows(Result, Generic[Row]):
    """An answer that is a list of rows."""

    __module__ = "nimbers"

    def __init__(self, output: _native.Output, row: type[Row]) -> None:
        super().__init__(output)
        self._row = row

    @overload
    def __getitem__(self, key: str | int) -> Row: ...
    @overload
    def __getitem__(self, key: slice) -> list[Row]: ...
    def __getitem__(self, key: str | int | slice) -> object:
        return _as_declared(self.data[key], self._row)

    def __iter__(self) -> Iterator[Row]:
        return map(self._row, self.data)


def _cell(column: str, text: str) -> int | str | None:
    is_number = column != "game" and text.removeprefix("-").isdigit()
    return int(text) if is_number else text or None


class Picture(Rendered):
    """A plot, which shows in a notebook."""

    __module__ = "nimbers"

    def __init__(self, output: _native.Output, is_saved: bool) -> None:
        super().__init__(output)
        # A plot that cannot be drawn is an error of the call, and not of showing it later.
        self._png = None if is_saved else self.to_bytes("png")

    def _repr_png_(self) -> bytes:
        return self._png or self.to_bytes("png")

    def __str__(self) -> str:
        return "<nimbers.Picture; to_bytes('png') or to_text('svg') gives its file>"
