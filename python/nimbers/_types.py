"""What the keywords of the functions take."""

import os
from collections.abc import Iterable, Mapping
from typing import Literal, SupportsIndex

StrPath = str | os.PathLike[str]

# A whole number, also as 1e6 or "2^20".
Count = SupportsIndex | float | str

# One count, or one for each coordinate.
Bound = Count | Iterable[Count]

# The values of a game's names, outermost first: {"a": range(1, 4)}, "a=1..3" or a list of those.
Ranges = Mapping[str, object] | str | Iterable[str]

Compound = Literal[
    "disjunctive", "diminished", "conjunctive", "continued", "selective", "shortened"
]

PlotKind = Literal["values", "wrap", "diff", "lags", "histogram", "heatmap", "outcomes", "periods"]
