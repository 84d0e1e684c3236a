"""Takes the open games further, those with the fewest rare heaps furthest."""

import os
import sys
from concurrent.futures import ThreadPoolExecutor
from subprocess import CalledProcessError

from runs import LIMIT, Result, long_run, sweep
from shifts import Shift, origin

# Each level is a last heap, and the most rare heaps that a game may have had at the level before.
# A heap costs time in proportion to the rare heaps, so no level takes far longer than another.
LEVELS = [(2**18, 6000), (2**20, 3000), (2**23, 1000), (2**26, 200), (2**29, 130), (2**32, 35)]

# Beyond this heap, a game is followed in constant memory if it can be.
LAST_WHOLE = 2**26

# These are known to fall, so their bounds lie just past the published preperiod and period.
KNOWN_TO_FALL = {"4.404": 7_050_000_000, "0.106": 804_000_000_000}


def search(code: str, last: int) -> Result:
    if last > LAST_WHOLE:
        try:
            return long_run(code, last, "--threads", 1)
        except CalledProcessError as error:
            # A late rare heap can be confirmed only from the whole table.
            if error.returncode != LIMIT:
                raise
            print(f"{code} starts again with its whole table", file=sys.stderr)
    return sweep(code, last, "--threads", 1)[code]


def search_all(codes: list[str], last: int) -> dict[str, Result]:
    print(f"{len(codes)} games to heap {last}", file=sys.stderr)
    with ThreadPoolExecutor(len(os.sched_getaffinity(0))) as pool:
        return dict(zip(codes, pool.map(lambda code: search(code, last), codes), strict=True))


def is_promising(result: Result, most_rare: int) -> bool:
    few_rare = result.rare_heaps is not None and result.rare_heaps <= most_rare
    return result.status != "proved" and (few_rare or result.status == "observed")


def deepen(swept: dict[str, Result], shifts: dict[str, Shift]) -> dict[str, Result]:
    """The furthest result of each code that is not a proved shift of another."""
    results = {
        code: result
        for code, result in swept.items()
        if origin(code, shifts, proved_only=True).of == code
    }
    known = {
        origin(code, shifts, proved_only=True).of: last for code, last in KNOWN_TO_FALL.items()
    }
    leaders = [code for code in results if code not in shifts and code not in known]
    for last, most_rare in LEVELS:
        leaders = [code for code in leaders if is_promising(results[code], most_rare)]
        results |= search_all(leaders, last)
        # A game that only looks like one that has just fallen needs a proof of its own.
        fallen = {code for code in leaders if results[code].proved()}
        alike = [code for code in results if code in shifts and shifts[code].of in fallen]
        results |= search_all(alike, last)
    return results | {code: long_run(code, last) for code, last in known.items()}
