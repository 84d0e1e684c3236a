"""Proved laws, asked about single positions."""

from pathlib import Path

import pytest

import nimbers


def test_a_law_agrees_with_the_table_and_goes_beyond_it() -> None:
    law = nimbers.law("lasker")
    assert [law.nimber(heap) for heap in range(101)] == list(nimbers.table("lasker", to=100))
    assert (law.nimber(10**12 + 3), law.outcome(0), law.outcome(1e18)) == (10**12 + 4, "P", "N")
    assert law.theorem == "induction" and law.argument


def test_period_guess_and_learn_give_the_law_that_they_proved() -> None:
    assert nimbers.period("kayles").law.nimber(10**18) == 1
    assert nimbers.guess("nim:3").law.nimber((1, 2, 2**60)) == 2**60 + 3
    assert nimbers.learn("sub:1,2", base=2).law.nimber(10**18) == 10**18 % 3


def test_what_is_not_proved_has_no_law() -> None:
    game = nimbers.Game.from_options(lambda n: range(max(n - 2, 0), n))
    assert nimbers.period(game).law is None
    assert nimbers.law(game) is None


def test_a_law_refuses_what_it_cannot_answer() -> None:
    misere = nimbers.law("nim:2", misere=True)
    assert (misere.has_nimbers, misere.outcome((0, 1)), misere.outcome((1, 1))) == (False, "P", "N")
    with pytest.raises(nimbers.InputError, match="only who wins"):
        misere.nimber((1, 1))
    kayles = nimbers.law("kayles")
    for position in [-1, (1, 2), 2.5]:
        with pytest.raises(nimbers.InputError):
            kayles.nimber(position)
    with pytest.raises(nimbers.LimitError, match="too large"):
        kayles.nimber(2**63)


def test_a_game_of_lists_has_a_table_and_a_law_for_every_length() -> None:
    game = nimbers.Game.from_rules("[*l, x, *r] -> [*l, k, *r] for k in 0..x - 1")
    table = nimbers.table(game, to=2, length=4)
    assert (len(table), table["1,2,2,0"]) == (121, 1)
    assert nimbers.verify(game, "g == xor(heaps)", length=2).theorem == "induction on lists"
    assert [nimbers.solve(game, heaps).nimber for heaps in ([], [3, 5, 9])] == [0, 15]
    assert nimbers.law(game).nimber(range(10**4 + 1)) == 10**4


def test_a_law_counts_beyond_64_bits() -> None:
    counted = nimbers.stats("nim:3", to=2**40 - 1, where="P", sum="a")
    assert (counted.positions, counted.sum) == (2**80, 2**119 - 2**79)
    assert counted.theorem == "induction"


def test_a_guess_lists_its_cones() -> None:
    path = Path(__file__).parents[2] / "data" / "three-vectors.game"
    cones = nimbers.guess(path, outcomes=True).claims[0].cones
    assert cones is not None
    assert cones[0].periods == [[1, 0], [0, 8]]
