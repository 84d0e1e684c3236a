"""A function for each command that gives a result, with a keyword for each of its flags."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from typing import TYPE_CHECKING, Literal, SupportsIndex, TypedDict, overload

from ._call import documented, find_law, run
from ._errors import InputError
from ._game import Game
from ._law import Law
from ._results import Picture, Rows
from ._table import Table
from ._types import Bound, Compound, Count, PlotKind, Ranges, StrPath
from .results import (
    GameRow,
    GenusRow,
    GuessResult,
    IdentifyResult,
    LearnResult,
    Page,
    PeriodResult,
    QuotientResult,
    RulesResult,
    SolveResult,
    StatsResult,
    SweepRow,
    VerifyResult,
)

if TYPE_CHECKING:
    from typing_extensions import Unpack

GameLike = StrPath | Game


class _Common(TypedDict, total=False):
    output: StrPath | None
    format: str | None
    threads: Count | None
    memory: Count | None
    quiet: bool


class _TableKeywords(_Common, total=False):
    for_: Ranges | None
    misere: bool
    to_move: int
    from_: Bound | None
    to: Bound | None
    length: Count | None
    outcomes: bool
    where: str | None
    checkpoint: StrPath | None
    checkpoint_every: float


@overload
def table(
    game: GameLike, *, genus: Literal[False] = False, **keywords: Unpack[_TableKeywords]
) -> Table: ...
@overload
def table(
    game: GameLike, *, genus: Literal[True], **keywords: Unpack[_TableKeywords]
) -> Rows[GenusRow]: ...
@overload
def table(
    game: GameLike, *, genus: bool, **keywords: Unpack[_TableKeywords]
) -> Table | Rows[GenusRow]: ...
@documented
def table(
    game: GameLike,
    *,
    for_: Ranges | None = None,
    misere: bool = False,
    to_move: int = 1,
    from_: Bound | None = None,
    to: Bound | None = None,
    length: Count | None = None,
    outcomes: bool = False,
    remoteness: bool = False,
    suspense: bool = False,
    where: str | None = None,
    genus: bool = False,
    checkpoint: StrPath | None = None,
    checkpoint_every: float = 60,
    output: StrPath | None = None,
    format: str | None = None,
    threads: Count | None = None,
    memory: Count | None = None,
    quiet: bool = False,
) -> Table | Rows[GenusRow]:
    """The value of every position.

    genus: give each position's genus, as rows, in place of its value
    """
    answer = run("table", locals())
    return Rows(answer, GenusRow) if genus else Table(answer, from_zero=from_ is None)


@documented
def period(
    game: GameLike,
    *,
    for_: Ranges | None = None,
    misere: bool = False,
    to_move: int = 1,
    max: Count | None = None,
    outcomes: bool = False,
    remoteness: bool = False,
    suspense: bool = False,
    checkpoint: StrPath | None = None,
    checkpoint_every: float = 60,
    output: StrPath | None = None,
    format: str | None = None,
    threads: Count | None = None,
    memory: Count | None = None,
    quiet: bool = False,
) -> PeriodResult:
    """Whether the nimbers have a period, and whether it is proved.

    max: give up after this heap; by default, as far as a few seconds reach
    """
    return PeriodResult(run("period", locals()))


@documented
def stats(
    game: GameLike,
    *,
    for_: Ranges | None = None,
    misere: bool = False,
    to_move: int = 1,
    from_: Bound | None = None,
    to: Bound | None = None,
    length: Count | None = None,
    outcomes: bool = False,
    remoteness: bool = False,
    suspense: bool = False,
    where: str | None = None,
    sum: str | None = None,
    checkpoint: StrPath | None = None,
    checkpoint_every: float = 60,
    output: StrPath | None = None,
    format: str | None = None,
    threads: Count | None = None,
    memory: Count | None = None,
    quiet: bool = False,
) -> StatsResult:
    """The largest value, records, losing positions, histogram and rare values.

    sum: also add up this over the positions, exactly, such as "a + b"

    Positions that are too many to list are counted by a proved law, if one is found.
    """
    return StatsResult(run("stats", locals()))


@documented
def solve(
    game: GameLike,
    position: object,
    *more: object,
    for_: Ranges | None = None,
    misere: bool = False,
    to_move: int = 1,
    compound: Compound = "disjunctive",
    explain: bool = False,
    max_moves: Count = 100,
    checkpoint: StrPath | None = None,
    checkpoint_every: float = 60,
    output: StrPath | None = None,
    format: str | None = None,
    threads: Count | None = None,
    memory: Count | None = None,
    quiet: bool = False,
) -> SolveResult:
    """Who wins a position, and with which moves.

    Further games and positions, in turn, make a sum: `solve("kayles", 10, "nim", (3, 4))`.

    compound: how the heaps and the parts are played together, such as "conjunctive"
    explain: give the working as `explanation`
    max_moves: list at most this many winning moves
    """
    return SolveResult(run("solve", locals()))


@documented
def verify(
    game: GameLike,
    claim: str,
    *,
    for_: Ranges | None = None,
    misere: bool = False,
    to_move: int = 1,
    from_: Bound | None = None,
    to: Bound | None = None,
    length: Count | None = None,
    outcomes: bool = False,
    remoteness: bool = False,
    suspense: bool = False,
    with_: Mapping[str, GameLike] | Iterable[str] | None = None,
    where: str | None = None,
    budget: Count | None = None,
    certificate: StrPath | None = None,
    output: StrPath | None = None,
    format: str | None = None,
    threads: Count | None = None,
    memory: Count | None = None,
    quiet: bool = False,
) -> VerifyResult:
    """Whether a formula is right: a proof, a check or the first counterexample.

    A false claim is no exception: its `status` is "false".

    with_: other games whose nimbers the claim reads, such as {"H": "0.36"}
    budget: give up a proof by induction after so many steps; 3e7 take about 2 s
    """
    return VerifyResult(run("verify", locals()))


@documented
def guess(
    game: GameLike,
    *,
    for_: Ranges | None = None,
    misere: bool = False,
    to_move: int = 1,
    from_: Bound | None = None,
    to: Bound | None = None,
    length: Count | None = None,
    outcomes: bool = False,
    remoteness: bool = False,
    suspense: bool = False,
    where: str | None = None,
    output: StrPath | None = None,
    format: str | None = None,
    threads: Count | None = None,
    memory: Count | None = None,
    quiet: bool = False,
) -> GuessResult:
    """Formulas that fit the nimbers and the losing positions, simplest first."""
    return GuessResult(run("guess", locals()))


@documented
def learn(
    game: GameLike,
    *,
    for_: Ranges | None = None,
    misere: bool = False,
    to_move: int = 1,
    outcomes: bool = False,
    base: int | str | None = None,
    to: Count | None = None,
    certificate: StrPath | None = None,
    output: StrPath | None = None,
    format: str | None = None,
    threads: Count | None = None,
    memory: Count | None = None,
    quiet: bool = False,
) -> LearnResult:
    """A finite automaton that reads a position's digits and gives its value, with a proof.

    base: 2, 3, ..., "fibonacci", "pell", "tribonacci", "metallic:A" or "recurrence:A,B";
        by default each in turn
    to: the last value of each coordinate in the largest table
    """
    return LearnResult(run("learn", locals()))


@documented
def identify(
    values: Iterable[SupportsIndex] | GameLike,
    *,
    to: Count | None = None,
    max_matches: int = 100,
    output: StrPath | None = None,
    format: str | None = None,
    threads: Count | None = None,
    memory: Count | None = None,
    quiet: bool = False,
) -> IdentifyResult:
    """Which games have these nimbers, simplest first.

    `values` is a list or array of nimbers, a file of them, or a game.

    to: the last index to use
    max_matches: list at most this many games
    """
    return IdentifyResult(run("identify", locals()))


@documented
def quotient(
    game: GameLike,
    *,
    for_: Ranges | None = None,
    misere: bool = False,
    to_move: int = 1,
    to: Count | None = None,
    budget: Count | None = None,
    checkpoint: StrPath | None = None,
    checkpoint_every: float = 60,
    output: StrPath | None = None,
    format: str | None = None,
    threads: Count | None = None,
    memory: Count | None = None,
    quiet: bool = False,
) -> QuotientResult:
    """The misère quotient, heap by heap, and whether it is proved for all heaps.

    For a family, the result lists a quotient for each game.

    to: stop after this heap
    budget: give up after so many steps; 1e9 take about 2 s
    """
    return QuotientResult(run("quotient", locals()))


@documented
def plot(
    game: GameLike,
    *,
    for_: Ranges | None = None,
    misere: bool = False,
    to_move: int = 1,
    from_: Bound | None = None,
    to: Bound | None = None,
    length: Count | None = None,
    outcomes: bool = False,
    remoteness: bool = False,
    suspense: bool = False,
    where: str | None = None,
    kind: PlotKind | None = None,
    width: Count | None = None,
    title: str | None = None,
    output: StrPath | None = None,
    format: str | None = None,
    threads: Count | None = None,
    memory: Count | None = None,
    quiet: bool = False,
) -> Picture:
    """A picture of the table, as PNG or SVG.

    kind: what to show; by default what suits the table
    width: the length of a row of "wrap", or the lag of "diff"
    title: by default it names the game
    """
    return Picture(run("plot", locals()), is_saved=output is not None)


@documented
def report(
    game: GameLike,
    *,
    for_: Ranges | None = None,
    misere: bool = False,
    to_move: int = 1,
    from_: Bound | None = None,
    to: Bound | None = None,
    length: Count | None = None,
    outcomes: bool = False,
    output: StrPath | None = None,
    format: str | None = None,
    threads: Count | None = None,
    memory: Count | None = None,
    quiet: bool = False,
) -> Page:
    """Who wins, what is proved and what to run next, and a web page to explore."""
    return Page(run("report", locals()))


@documented
def sweep(
    game: GameLike,
    *,
    for_: Ranges | None = None,
    misere: bool = False,
    to_move: int = 1,
    max: Count | None = None,
    outcomes: bool = False,
    rare: bool = False,
    shard: str | None = None,
    output: StrPath | None = None,
    format: str | None = None,
    threads: Count | None = None,
    memory: Count | None = None,
    quiet: bool = False,
) -> Rows[SweepRow]:
    """The period of every game of a family, with a row for each game.

    max: give each game up after this heap; by default 2^14
    rare: add the number of rare heaps, and the last, where no period is proved
    shard: take only part I of N, as in "0/8"; `merge` joins the parts
    """
    return Rows(run("sweep", locals()), SweepRow)


@documented
def merge(
    *shards: StrPath,
    output: StrPath,
    format: str | None = None,
    threads: Count | None = None,
    memory: Count | None = None,
    quiet: bool = False,
) -> Rows[SweepRow]:
    """Joins the shards of a sweep into the file `output`."""
    return Rows(run("merge", locals()), SweepRow)


@overload
def games(**keywords: Unpack[_Common]) -> Rows[GameRow]: ...
@overload
def games(
    *, rules: GameLike, for_: Ranges | None = None, **keywords: Unpack[_Common]
) -> RulesResult: ...
@documented
def games(
    *,
    rules: GameLike | None = None,
    for_: Ranges | None = None,
    output: StrPath | None = None,
    format: str | None = None,
    threads: Count | None = None,
    memory: Count | None = None,
    quiet: bool = False,
) -> Rows[GameRow] | RulesResult:
    """Every named game and notation, each with an example.

    rules: give this game as a rule file instead
    """
    if for_ and rules is None:
        raise InputError("for_ gives values to the names of a game; name one with rules=")
    answer = run("games", locals())
    return Rows(answer, GameRow) if rules is None else RulesResult(answer)


@documented
def law(
    game: GameLike,
    *,
    for_: Ranges | None = None,
    misere: bool = False,
    to_move: int = 1,
    outcomes: bool = False,
    threads: Count | None = None,
    memory: Count | None = None,
    quiet: bool = False,
) -> Law | None:
    """A proved law of the nimbers, or else of who wins. None if a few seconds find none."""
    found = find_law(locals())
    return None if found is None else Law(found)
