"""Nimber tables, proved periods and pictures for impartial games.

Each command of the `nimbers` program is a function here, and each flag is a keyword argument:

    >>> import nimbers
    >>> nimbers.period("kayles").period
    12
    >>> nimbers.table("kayles", to=5).values.tolist()
    [0, 1, 2, 3, 1, 4]
"""

from . import results
from ._commands import (
    games,
    guess,
    identify,
    law,
    learn,
    merge,
    period,
    plot,
    quotient,
    report,
    solve,
    stats,
    sweep,
    table,
    verify,
)
from ._errors import InputError, LimitError
from ._game import Game, Sum
from ._law import Law
from ._native import VERSION
from ._results import Picture, Record, Result, Rows
from ._table import Table
from .results import Page

__version__: str = VERSION

__all__ = [
    "Game",
    "InputError",
    "Law",
    "LimitError",
    "Page",
    "Picture",
    "Record",
    "Result",
    "Rows",
    "Sum",
    "Table",
    "games",
    "guess",
    "identify",
    "law",
    "learn",
    "merge",
    "period",
    "plot",
    "quotient",
    "report",
    "results",
    "solve",
    "stats",
    "sweep",
    "table",
    "verify",
]
