"""Makes results/atlas, the periods of all four-digit octal codes, for `scripts/make-results`."""

import csv
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import replace
from pathlib import Path

import shifts
from codes import brevity
from confirm import Pattern, confirm, published
from deepen import deepen
from runs import Result, sweep, values
from shifts import MOST_ZEROS, PREFIX, Shift, origin

FAMILIES = ["0.xxxx", "4.xxxx"]
FIRST_BOUND = 2**16

# A preperiod or period above this is listed apart, and confirmed.
DEEP = 10**5

# The published preperiod of these holds, but is not the least. results/README.md has the evidence.
PUBLISHED_LATE = {"4.404"}

FOLDER = Path("results/atlas")
RESULT_COLUMNS = [
    "status",
    "preperiod",
    "period",
    "max",
    "computed",
    "rare_heaps",
    "last_rare_heap",
]


def write(name: str, header: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    FOLDER.mkdir(parents=True, exist_ok=True)
    with (FOLDER / name).open("w", newline="") as file:
        csv.writer(file, lineterminator="\n").writerows([header, *rows])


def shifted(own: Result, other: Result, by: int) -> Result:
    """What is known of a game whose heap n has the value of heap n + `by` of `other`."""
    if own.proved() or other.computed <= own.computed:
        return own
    if other.preperiod is not None and other.preperiod <= 2 * MOST_ZEROS:
        raise SystemExit("error: a shift cannot carry so short a preperiod over")
    # The first heaps, which the two do not share, may be rare, so the count is not carried over.
    preperiod = None if other.preperiod is None else other.preperiod - by
    moved = replace(other, preperiod=preperiod, computed=other.computed - by)
    return replace(moved, rare_heaps=None, last_rare_heap=None) if by else moved


def compare(code: str, result: Result, figures: Pattern) -> None:
    ours = result.proved()
    is_beyond = ours is None and 2 * sum(figures) > result.computed
    is_late = code in PUBLISHED_LATE and ours and ours[0] < figures[0] and ours[1] == figures[1]
    if ours != figures and not is_beyond and not is_late:
        raise SystemExit(f"error: {code} has {result}, but {figures} is published")


def write_codes(results: dict[str, Result], found: dict[str, Shift]) -> None:
    def row(code: str) -> list[object]:
        shift = origin(code, found)
        marks = [shift.of, shift.by, shift.status] if code in found else [None] * 3
        return [code, *(getattr(results[code], column) for column in RESULT_COLUMNS), *marks]

    header = ["game", *RESULT_COLUMNS, "shift_of", "shift", "shift_status"]
    write("codes.csv", header, map(row, results))


def write_deepest(results: dict[str, Result], found: dict[str, Shift]) -> None:
    classes = defaultdict(list)
    for code in sorted(results, key=brevity):
        if max(results[code].proved() or [0]) > DEEP:
            classes[origin(code, found, proved_only=True).of].append(code)
    listed = published()

    def row(code: str) -> list[object]:
        result, others = results[code], classes[code][1:]
        agree = [results[it].proved() == listed[it] for it in classes[code] if it in listed]
        comparison = "agrees" if all(agree) else "the published preperiod is later"
        comparison = comparison if agree else "not in the tables we compared with"
        way = confirm(code, result)
        if way is None and comparison != "agrees":
            raise SystemExit(f"error: nothing confirms the period of {code}")
        figures = [result.preperiod, result.period, result.max, result.theorem]
        return [code, *figures, way or "published figures", comparison, " ".join(others)]

    header = [
        "game",
        "preperiod",
        "period",
        "max",
        "theorem",
        "confirmed_by",
        "comparison",
        "shifts",
    ]
    codes = sorted(classes, key=lambda code: -sum(results[code].proved() or []))
    write("deepest.csv", header, map(row, codes))


def main() -> None:
    swept: dict[str, Result] = {}
    prefixes: dict[str, list[int]] = {}
    for family in FAMILIES:
        swept |= sweep(family, FIRST_BOUND)
        prefixes |= values(family, PREFIX + 2 * MOST_ZEROS)
    found = shifts.find(swept, prefixes, FIRST_BOUND)
    furthest = deepen(swept, found)
    results = {}
    for code, own in swept.items():
        shift = origin(code, found, proved_only=True)
        results[code] = shifted(own, furthest[shift.of], shift.by)
    for code, figures in published().items():
        compare(code, results[code], figures)
    write_codes(results, found)
    write_deepest(results, found)


if __name__ == "__main__":
    main()
