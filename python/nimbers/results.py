"""The class of each command's result, with an attribute for each key of its JSON.

Where the JSON leaves a key out, the attribute is None.
"""

from __future__ import annotations

import html
from typing import Any, Literal

from ._errors import LimitError
from ._law import Law
from ._results import Fields, OpenRecord, Record, Result

PeriodStatus = Literal["proved", "observed", "none"]
ClaimStatus = Literal["proved", "holds", "false", "undecided"]
LearnStatus = Literal["proved", "holds", "none"]

# A number or a name where there is one coordinate, and otherwise a list of them.
Position = Any


class _Proving(Result):
    @property
    def law(self) -> Law | None:
        """The law that was proved, if one was, which gives the value of any position."""
        found = self._output.law()
        return None if found is None else Law(found)


class _Period(Fields):
    game: str
    status: PeriodStatus
    preperiod: int | None
    period: int | None
    saltus: int | None
    theorem: str | None
    computed: int
    exceptions: list[list[int]] | None
    no_proof: str | None


class SequencePeriod(_Period, Record):
    """The period of one row, column or kind."""

    where: OpenRecord


class PeriodResult(_Period, _Proving):
    """What `period` found."""

    sequences: list[SequencePeriod] | None


class RareValues(Record):
    """The mask that leaves the fewest rare heaps, and those heaps."""

    mask: int
    parity: int | None
    values: list[int]  # type: ignore[assignment]
    heaps: int
    last_heap: int | None


class StatsResult(Result):
    """What `stats` found. A table of outcomes has no largest value and no records."""

    game: str
    positions: int
    max: int | None
    max_at: Position
    zeros: int
    first_zeros: list[Position]
    record_count: int | None
    records: list[list[Any]] | None
    rare: RareValues | None
    sum: int | None
    histogram: list[list[Any]] | None
    theorem: str | None


class Move(Record):
    """A winning move in the `part` of a sum, counted from 0, and the position that it leaves."""

    part: int
    move: str
    position: str


class SolveResult(Result):
    """What `solve` found."""

    winner: Literal["first", "second", "draw"]
    nimber: int | str | None
    truncated: bool
    moves: list[Move]
    explanation: str | None


class Side(Record):
    """One side of the comparison that fails. A value beyond 64 bits is a string."""

    expression: str
    value: int | str


class VerifyResult(Result):
    """What `verify` found."""

    game: str
    claim: str
    status: ClaimStatus
    scope: OpenRecord
    checked: int
    skipped: int
    counterexample: OpenRecord | None
    theorem: str | None
    listed: OpenRecord
    sides: list[Side] | None
    first: bool | None
    argument: str


class Cone(Record):
    """A convex region, the vectors along which its values repeat, and their formula."""

    region: str
    is_seam: bool
    periods: list[list[int]]
    formula: str


class Guess(Record):
    """A formula that fits the table, and how it stands."""

    claim: str
    status: ClaimStatus
    scope: str
    checked: int
    theorem: str | None
    cones: list[Cone] | None
    exceptions: list[list[Any]] | None


class _Learned(Fields):
    status: LearnStatus
    target: Literal["g", "P"]
    base: str | None
    states: int | None


class Learned(_Learned, Record):
    """What `learn` found when `guess` tried it."""


class GuessResult(_Proving):
    """What `guess` found."""

    game: str
    positions: int
    claims: list[Guess]
    learned: Learned | None


class Automaton(Record):
    """The states of an automaton, and what it reads."""

    base: str
    tracks: list[str]
    gives: Literal["P", "g", "relation"]
    starts: list[OpenRecord]
    states: list[OpenRecord]


class LearnResult(_Learned, _Proving):
    """What `learn` found."""

    game: str
    misere: bool
    positions: int
    formulas: list[str]
    argument: str
    automaton: Automaton | None

    def _repr_svg_(self) -> str | None:
        """The picture of the automaton, if there is one and it is small enough to draw."""
        try:
            return self.to_text("svg") if "svg" in self.formats else None
        except LimitError:
            return None


class Match(Record):
    """A game whose G(n + shift) is the value at index n."""

    game: str
    shift: int
    canonical: str
    group: int


class Difference(Record):
    """The first index at which a game departs from the values that it is compared with."""

    n: int
    expected: int
    value: int


class MatchGroup(Record):
    """Matches that go on alike."""

    agree_to: int
    differs: Difference | None


class NearestMiss(Record):
    """A game that has most of the values."""

    game: str
    shift: int
    first: Difference
    differences: int
    compared: int


class IdentifyResult(Result):
    """What `identify` found."""

    matches: list[Match]
    groups: list[MatchGroup]
    fitting: int
    warning: str | None
    nearest_miss: NearestMiss | None


class Presentation(Record):
    """A commutative monoid by generators and relations."""

    generators: list[str]
    relations: list[str]


class QuotientResult(Result):
    """What `quotient` found. For a family it is a list, whose rows have these attributes."""

    game: str
    status: Literal["proved", "partial"]
    heap: int
    order: int
    p_size: int
    preperiod: int | None
    period: int | None
    limit: Literal["budget", "memory", "size"] | None
    presentation: Presentation
    p_portion: list[str]
    pretending: list[str | None] | dict[str, list[str | None]]
    growth: list[list[int]]
    theorem: str | None
    argument: str


class RulesResult(Result):
    """A game as a rule file."""

    game: str
    rules: str


class GameRow(Record):
    """A name or a notation."""

    notation: str
    example: str
    summary: str


class GenusRow(OpenRecord):
    """A position's coordinates, its genus and its `["class"]`."""

    genus: str


class SweepRow(OpenRecord):
    """A game of a sweep, with the values of the family's names."""

    game: str
    status: str
    preperiod: int | None
    period: int | None
    saltus: int | None
    max: int | None
    computed: int | None


class Statement(Record):
    """One finding of a report."""

    statement: str
    claim: str | None
    scope: str
    theorem: str | None


class Suggestion(Record):
    """A command that would go further than a report does."""

    command: str
    purpose: str


class Page(Result):
    """A report on a game. It prints as its summary, and shows as its web page in a notebook."""

    game: str
    misere: bool
    example: str | None
    rules: str
    who_wins: str
    outcome: Literal["P", "N"] | None
    nimber: int | None
    proved: list[Statement]
    observed: list[Statement]
    warning: str | None
    next: list[Suggestion]

    def _repr_html_(self) -> str:
        page = html.escape(self.to_text("html"))
        return f'<iframe srcdoc="{page}" style="width: 100%; height: 40em; border: 0"></iframe>'

    def __str__(self) -> str:
        return self.to_text("text").rstrip("\n")
