"""Octal codes, and the standard form that shows two of them to be one game."""

from collections.abc import Hashable

# More than any standard form of a four-digit code removes.
FIRST_HEAPS = 16


def brevity(code: str) -> tuple[int, str]:
    """Sorts shorter codes first."""
    return len(code), code


def standard_form(code: str) -> tuple[str, int]:
    """A code and a number s such that its heap n has the value of heap n + s of `code`.

    Where the first digit is even, a heap of one token has no move and may as well be no heap.
    Counting every heap one token smaller gives another octal game, and so on until the digit is
    odd. This is the standard form of Berlekamp, Conway and Guy's Winning Ways.
    """
    digits = [int(digit) for digit in code.replace(".", "")]
    steps = 0
    while any(digits) and digits[1] % 2 == 0:
        smaller = [0] * (len(digits) + 1)
        for removal, digit in enumerate(digits):
            if digit & 1:
                smaller[removal - 1] |= 1
            if digit & 2:
                smaller[removal] |= 3
            if digit & 4:
                smaller[removal + 1] |= 7
        digits = smaller
        steps += 1
    text = "".join(map(str, digits))
    return f"{text[0]}.{text[1:].rstrip('0') or '0'}", steps


def essence(code: str, table: list[int]) -> Hashable:
    """Equal for two codes only if they have the same values, but for a shift.

    It holds the first values of the standard form, and the moves that matter for later heaps.
    Those are never taken whole, and a plain removal adds nothing where a split can leave the same
    heap beside one of value 0.
    """
    form, steps = standard_form(code)
    digits = [int(digit) for digit in form.replace(".", "")]
    assert len(digits) <= FIRST_HEAPS <= len(table) - steps
    first = tuple(table[steps:][:FIRST_HEAPS])
    splits = tuple(removal for removal, digit in enumerate(digits) if digit & 4)
    singles = tuple(
        removal
        for removal, digit in enumerate(digits)
        if digit & 2
        and not any(split < removal and first[removal - split] == 0 for split in splits)
    )
    return first, splits, singles
