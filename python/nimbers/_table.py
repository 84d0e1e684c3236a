"""Tables as NumPy arrays and data frames.

NumPy is imported where it is first needed, so that the `nimbers` command starts without it.
"""

from __future__ import annotations

import functools
import html
import io
import json
import math
import operator
from collections.abc import Iterator
from typing import TYPE_CHECKING, Any, SupportsIndex

from . import _native
from ._results import Rendered

if TYPE_CHECKING:
    import numpy as np
    import pandas as pd
    from numpy.typing import DTypeLike, NDArray

# A larger table is summed up in a line where it is shown unasked.
SHOWN_POSITIONS = 20_000

OUTCOMES = ["P", "N", "D"]


class Table(Rendered):
    """The value of each position: a nimber, a count of moves, or 0 for P, 1 for N and 2 for a draw.

    `table[3, 5]` is the value at those coordinates, and `table.values` is the array of them all.
    """

    __module__ = "nimbers"

    def __init__(self, output: _native.Output, from_zero: bool) -> None:
        super().__init__(output)
        self._from_zero = from_zero

    @property
    def columns(self) -> list[str]:
        """The names of the coordinates."""
        return self._output.columns()

    @property
    def holds_outcomes(self) -> bool:
        """Whether the values say only who wins."""
        return self._output.holds_outcomes()

    @functools.cached_property
    def origin(self) -> tuple[int, ...]:
        """The coordinates of the first entry of `values`: zeros, unless `from_` was given or a
        coordinate is negative."""
        return tuple(min(first, 0) if self._from_zero else first for first, _ in self._ranges)

    @functools.cached_property
    def values(self) -> NDArray[Any]:
        """An array with an axis for each coordinate, indexed by the coordinates less `origin`.

        Its type is int64, so that differences are right; from 2^63 on it holds Python's integers.
        Where some indexes are no position, it is a masked array.
        """
        return self._arranged(self._signed())

    @functools.cached_property
    def narrow_values(self) -> NDArray[Any]:
        """`values` in the narrowest unsigned type, for a large table. Arithmetic may wrap round."""
        return self._arranged(self._listed)

    def _signed(self) -> NDArray[Any]:
        """The values in table order, in a type in which a difference cannot wrap round."""
        self._output.require_memory(8 * len(self))
        is_huge = self._listed.itemsize == 8 and int(self._listed.max()) >= 2**63
        return self._listed.astype(object if is_huge else "int64")

    def _arranged(self, listed: NDArray[Any]) -> NDArray[Any]:
        import numpy as np

        sides = zip(self.origin, self._ranges, strict=True)
        shape = [last - start + 1 for start, (_, last) in sides]
        if math.prod(shape) == len(self):
            return listed.reshape(shape)
        self._output.require_memory(math.prod(shape) * (listed.itemsize + 1))
        values = np.ma.MaskedArray(np.zeros(shape, listed.dtype), mask=True)
        values[tuple((self.coordinates - self.origin).T)] = listed
        return values

    @functools.cached_property
    def coordinates(self) -> NDArray[np.int64]:
        """A row for each position, in table order. A name has the code that `labels` gives."""
        import numpy as np

        self._output.require_memory(8 * len(self) * len(self.columns))
        if self._output.ranges() is None:
            return self._output.coordinates().reshape(-1, len(self.columns))
        rows = np.indices([last - first + 1 for first, last in self._ranges], dtype=np.int64)
        rows = rows.reshape(len(self.columns), -1).T
        rows += [first for first, _ in self._ranges]
        return rows

    @functools.cached_property
    def labels(self) -> dict[str, dict[int, str]]:
        """For each column of kinds, boards or sets, the name that each code stands for."""
        import numpy as np

        labels = {}
        for index, (column, (first, _)) in enumerate(zip(self.columns, self._ranges, strict=True)):
            if len(self) and self._output.label(index, first) is not None:
                codes = np.unique(self.coordinates[:, index]).tolist()
                labels[column] = {code: self._output.label(index, code) or "" for code in codes}
        return labels

    def to_pandas(self) -> pd.DataFrame:
        """A data frame with the rows and columns of the table's CSV. This needs pandas."""
        import pandas as pd

        frame = pd.DataFrame(self.coordinates, columns=self.columns, copy=True)
        for column, names in self.labels.items():
            frame[column] = frame[column].map(names)
        if self.holds_outcomes:
            frame["outcome"] = pd.Series(self._listed).map(dict(enumerate(OUTCOMES)))
        else:
            frame[self._output.measure() or "nimber"] = self._signed()
        if self._output.has_generalised_nimbers():
            rows = json.loads(self.to_bytes("json"))
            frame["nimber"] = pd.Series([row["nimber"] for row in rows], dtype=object)
        return frame

    @functools.cached_property
    def _listed(self) -> NDArray[Any]:
        """The values in table order."""
        from numpy.lib import format

        npy = self._output.render_array("npy")
        header = io.BytesIO(npy[: 1 << 16].tobytes())
        format.read_magic(header)
        _, _, dtype = format.read_array_header_1_0(header)
        return npy[header.tell() :].view(dtype)

    @functools.cached_property
    def _ranges(self) -> list[tuple[int, int]]:
        """The least and the greatest value of each coordinate."""
        if not len(self):
            return [(0, -1)] * len(self.columns)
        return self._output.ranges() or [
            (int(it.min()), int(it.max())) for it in self.coordinates.T
        ]

    def __len__(self) -> int:
        return self._output.positions()

    def __iter__(self) -> Iterator[int]:
        return map(int, self._listed)

    def __array__(self, dtype: DTypeLike | None = None, copy: bool | None = None) -> NDArray[Any]:
        import numpy as np

        if np.ma.is_masked(self.values):
            raise TypeError("some indexes are no position; use .values, which masks them")
        return self.values.astype(dtype or self.values.dtype, copy=bool(copy))

    def __getitem__(self, position: SupportsIndex | str | tuple[SupportsIndex | str, ...]) -> int:
        def code(column: str, coordinate: SupportsIndex | str) -> int:
            if not isinstance(coordinate, str):
                return operator.index(coordinate)
            return {name: code for code, name in self.labels.get(column, {}).items()}[coordinate]

        given = position if isinstance(position, tuple) else (position,)
        is_whole = len(given) == len(self.columns)
        value = self._output.value(list(map(code, self.columns, given))) if is_whole else None
        if value is None:
            raise KeyError(position)
        return value

    def __repr__(self) -> str:
        if len(self) <= SHOWN_POSITIONS:
            return super().__repr__()
        return f"<nimbers.Table of {len(self):,} positions by {', '.join(self.columns)}>"

    def _repr_html_(self) -> str:
        return f"<pre>{html.escape(repr(self))}</pre>"
