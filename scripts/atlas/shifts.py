"""Finds the codes whose values are those of another, shifted by a few heaps."""

from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable
from dataclasses import dataclass

from codes import brevity, essence, standard_form
from runs import Result, values

# No code has more leading zeros than this, unless it has nothing else.
MOST_ZEROS = 8

# Tables are compared this far before any longer one is filled.
PREFIX = 256


@dataclass(frozen=True)
class Shift:
    """Heap n of a game has the value of heap n + `by` of the game `of`."""

    of: str
    by: int
    status: str


def groups(codes: Iterable[str], key: Callable[[str], Hashable]) -> list[list[str]]:
    """The codes that share a key with another, shortest first."""
    by_key = defaultdict(list)
    for code in sorted(codes, key=brevity):
        by_key[key(code)].append(code)
    return [group for group in by_key.values() if len(group) > 1]


def by_rules(prefixes: dict[str, list[int]]) -> dict[str, Shift]:
    """The shifts that follow from the rules and the first few values."""
    return {
        code: Shift(first, standard_form(first)[1] - standard_form(code)[1], "proved")
        for first, *others in groups(prefixes, lambda code: essence(code, prefixes[code]))
        for code in others
    }


def zeros(table: list[int]) -> int:
    return next((heap for heap, value in enumerate(table) if value), 0)


def trimmed(table: list[int], count: int) -> tuple[int, ...]:
    """`count` values from the first that is not 0."""
    assert zeros(table) <= MOST_ZEROS and len(table) >= MOST_ZEROS + count
    return tuple(table[zeros(table) :][:count])


def by_values(
    results: dict[str, Result], prefixes: dict[str, list[int]], last: int
) -> dict[str, Shift]:
    """The shifts that tables show: proved by periods, or else observed up to heap `last`."""

    def outline(code: str) -> Hashable:
        proved = results[code].proved()
        return proved and proved[1], trimmed(prefixes[code], PREFIX)

    def split(group: list[str], count: int) -> list[list[str]]:
        if count <= PREFIX:
            return [group]
        return groups(group, lambda code: trimmed(values(code, MOST_ZEROS + count)[code], count))

    shifts = {}
    for group in groups(results, outline):
        periods = [proved for code in group if (proved := results[code].proved())]
        # Tables of one period that agree past both preperiods for a period agree for ever.
        count = max(map(sum, periods)) if periods else last - MOST_ZEROS
        for likely in split(group, min(count, 16 * PREFIX)):
            for first, *others in split(likely, count) if count > 16 * PREFIX else [likely]:
                for code in others:
                    by = zeros(prefixes[first]) - zeros(prefixes[code])
                    shifts[code] = Shift(first, by, "proved" if periods else "observed")
    return shifts


def check(shifts: dict[str, Shift], prefixes: dict[str, list[int]]) -> None:
    """Fails unless every shift holds for the first heaps."""
    for code, shift in shifts.items():
        heaps = range(max(0, -shift.by), PREFIX)
        if any(prefixes[code][heap] != prefixes[shift.of][heap + shift.by] for heap in heaps):
            raise SystemExit(f"error: {code} is not {shift.of} shifted by {shift.by}")


def find(results: dict[str, Result], prefixes: dict[str, list[int]], last: int) -> dict[str, Shift]:
    """Each code's shift to a shorter or earlier one. That may in turn be shifted to a third."""
    ruled = by_rules(prefixes)
    leaders = {code: result for code, result in results.items() if code not in ruled}
    shifts = ruled | by_values(leaders, prefixes, last)
    check(shifts, prefixes)
    return shifts


def origin(code: str, shifts: dict[str, Shift], proved_only: bool = False) -> Shift:
    """The shift from `code` to the end of its chain, which may be `code` itself."""
    shift = shifts.get(code)
    if shift is None or (proved_only and shift.status != "proved"):
        return Shift(code, 0, "proved")
    rest = origin(shift.of, shifts, proved_only)
    return Shift(
        rest.of, shift.by + rest.by, rest.status if shift.status == "proved" else shift.status
    )
