"""Calls of nimbers. Long ones keep their files in a work folder, so a second run resumes."""

import csv
import json
import os
import subprocess
from dataclasses import dataclass
from pathlib import Path
from typing import Any

NIMBERS = os.environ.get("NIMBERS", "target/release/nimbers")
WORK = Path(os.environ.get("WORK", "target/results")) / "atlas"

# The exit code of a run that has hit a limit.
LIMIT = 3


@dataclass(frozen=True)
class Result:
    """What is known of one game. The rare heaps are counted only while it is open."""

    status: str
    preperiod: int | None
    period: int | None
    max: int
    computed: int
    rare_heaps: int | None = None
    last_rare_heap: int | None = None
    theorem: str | None = "Guy–Smith"

    def proved(self) -> tuple[int, int] | None:
        """The preperiod and the period, if they are proved."""
        if self.status != "proved" or self.preperiod is None or self.period is None:
            return None
        return self.preperiod, self.period


def nimbers(*arguments: object) -> str:
    command = [NIMBERS, *map(str, arguments)]
    return subprocess.run(command, check=True, stdout=subprocess.PIPE, text=True).stdout


def report(*arguments: object) -> dict[str, Any]:
    answer: dict[str, Any] = json.loads(nimbers(*arguments, "--json"))
    return answer


def sweep(family: str, last: int, *flags: object) -> dict[str, Result]:
    path = WORK / str(last) / f"{family}.csv"
    path.parent.mkdir(parents=True, exist_ok=True)
    nimbers("sweep", family, "--max", last, "--rare", "-o", path, *flags)
    with path.open(newline="") as file:
        return {row["game"]: _result_of(row) for row in csv.DictReader(file)}


def _result_of(row: dict[str, str]) -> Result:
    def number(column: str) -> int | None:
        return int(row[column]) if row[column] else None

    return Result(
        row["status"],
        number("preperiod"),
        number("period"),
        int(row["max"]),
        int(row["computed"]),
        number("rare_heaps"),
        number("last_rare_heap"),
    )


def saved_report(name: str, *arguments: object) -> dict[str, Any]:
    """A report that is computed once, and then read from the work folder."""
    path = WORK / f"{name}.json"
    if not path.exists():
        path.write_text(json.dumps(report(*arguments)))
    answer: dict[str, Any] = json.loads(path.read_text())
    return answer


def long_run(code: str, last: int, *flags: object) -> Result:
    """Searches in constant memory, with a checkpoint."""
    flags = (*flags, "--memory", "128M", "--checkpoint", WORK / f"{code}.nimt")
    found = saved_report(f"{code}-{last}", "period", code, "--max", last, *flags)
    computed = found["computed"]
    stats = saved_report(f"{code}-{last}-stats", "stats", code, "--to", computed, *flags)
    rare = stats["rare"] if found["status"] != "proved" else {}
    return Result(
        found["status"],
        found["preperiod"],
        found["period"],
        stats["max"],
        computed,
        rare.get("heaps"),
        rare.get("last_heap"),
        found["theorem"],
    )


def values(family: str, last: int) -> dict[str, list[int]]:
    """The values of heaps 0 to `last` of each game."""
    tables: dict[str, list[int]] = {}
    lines = nimbers("table", family, "--to", last, "--format", "csv", "--quiet").splitlines()
    for *game, _, value in csv.reader(lines[1:]):
        tables.setdefault(game[0] if game else family, []).append(int(value))
    return tables
