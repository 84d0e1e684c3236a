//! Quotients as users meet them: in reports, checkpoints, tables, periods, claims and play.

use super::*;
use crate::fill::naive::Oracle;
use crate::nimber::Convention;
use crate::{Bounds, ClaimStatus, Opponent, Outcome, PeriodSearch, Position, QuotientLimit};

/// A game with two kinds of heap, whose quotient is proved.
const RING: &str = "ring(n) -> row(n - k) for k in 1..2 if n >= 3\n\
                    row(n) -> row(a) + row(n - a) for a in 1..n - 1\n\
                    row(n) -> row(n - 1) if n > 0";

fn game(notation: &str) -> Game {
    let parsed = if notation.contains("->") {
        Game::from_rules("test.game", notation)
    } else {
        Game::parse(notation)
    };
    parsed.unwrap().with_convention(Convention::Misere)
}

fn report(notation: &str, search: QuotientSearch) -> QuotientReport {
    quotient(&game(notation), &search, &Settings::default()).unwrap()
}

fn to(last: u64) -> QuotientSearch {
    QuotientSearch::default().with_to(last)
}

/// The figures are those of Siegel's MisereSolver.
#[test]
fn finds_the_published_quotients() {
    for (code, order, p_size, preperiod, period) in [
        ("0.123", 20, 5, 5, 5),
        ("0.77", 40, 9, 71, 12),
        ("0.115", 42, 12, 92, 14),
        ("0.33", 6, 2, 0, 3),
    ] {
        let found = report(code, QuotientSearch::default());
        let figures = (found.order, found.p_size, found.preperiod, found.period);
        assert_eq!(figures, (order, p_size, Some(preperiod), Some(period)), "{code}");
    }
    let dawson = report("0.07", to(27));
    assert_eq!((dawson.status, dawson.heap, dawson.limit), (QuotientStatus::Partial, 27, None));
    assert_eq!(
        dawson.growth,
        [(2, 2, 1), (4, 6, 2), (10, 12, 3), (14, 24, 5), (25, 144, 23), (27, 176, 28)]
    );
    assert_eq!(report("nim", to(3)).presentation.to_string(), "<a, b | a^2 = 1, b^3 = b>");
}

#[test]
fn a_limit_leaves_the_quotient_of_the_last_heap_that_was_done() {
    for notation in ["0.26", "marking", "nim", "mock-turtles"] {
        let spent = report(notation, to(1000).with_budget(2_000_000));
        assert_eq!(spent.limit, Some(QuotientLimit::Budget), "{notation}");
        let little = Settings::default().with_memory(100_000);
        let full = quotient(&game(notation), &to(1000), &little).unwrap();
        assert_eq!(full.limit, Some(QuotientLimit::Memory), "{notation}");
        for stopped in [spent, full] {
            let whole = report(notation, to(stopped.heap));
            assert_eq!((stopped.growth, stopped.pretending), (whole.growth, whole.pretending));
        }
    }
}

#[test]
fn moves_to_larger_heaps_are_followed_and_endless_play_is_not() {
    let collatz =
        "(n) -> (n // 2) if n > 0 and n % 2 == 0\n(n) -> (3 * n + 1) if n > 1 and n % 2 == 1";
    let found = report(collatz, to(7));
    let classes: Vec<_> = found.pretending[0].classes.iter().flatten().collect();
    assert_eq!(classes, ["1", "1", "a", "a", "1", "a", "1", "1"]);
    let error = |rules| {
        quotient(&game(rules), &to(9).with_budget(100_000), &Settings::default()).unwrap_err()
    };
    assert!(error("(n) -> (n + 1)").to_string().contains("--budget"));
    assert!(error("(n) -> (1 - n) if n < 2").to_string().contains("cycle"));
    assert!(error("wythoff").to_string().contains("one coordinate"));
}

#[test]
fn boards_of_one_size_are_heaps_too() {
    assert_eq!(report("cram:1", to(14)).growth, report("0.07", to(14)).growth);
    for notation in ["chomp:2", "node-kayles:cycle", "cram:3", "mock-turtles", "powers"] {
        let found = report(notation, to(4));
        let outcomes =
            crate::table(&game(notation), &Bounds::up_to(4), &Settings::default()).unwrap();
        for (size, class) in (0..).zip(&found.pretending.last().unwrap().classes) {
            let is_lost = class.as_ref().map(|class| found.p_portion.contains(class));
            let expected = outcomes.outcome(&[size]).map(|outcome| outcome == Outcome::P);
            assert!(expected.is_none() || is_lost == expected, "{notation}: {size}");
        }
    }
}

#[test]
fn a_checkpoint_changes_no_answer_and_saves_steps() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("q.nimt");
    let kept = |search: QuotientSearch| search.with_checkpoint(&path, Duration::from_secs(60));
    assert_eq!(report("0.07", kept(to(14))), report("0.07", to(14)));
    assert_eq!(report("0.07", kept(to(26))), report("0.07", to(26)));
    assert_eq!(report("0.07", kept(to(12))), report("0.07", to(12)));
    assert_eq!(report("0.07", kept(to(26).with_budget(1))).heap, 26);
    let other = quotient(&game("0.77"), &kept(to(9)), &Settings::default()).unwrap_err();
    assert!(other.to_string().contains("it belongs to 0.07"), "{other}");
    assert!(
        Game::parse(path.to_str().unwrap()).unwrap_err().to_string().contains("misère quotient")
    );
}

#[test]
fn solve_lists_the_winning_moves_that_brute_force_finds() {
    let settings = Settings::default();
    for (notation, sums) in [
        ("0.77", &["9,5,4", "12", "1,1", "0", "11,7"][..]),
        ("0.137", &["13,9", "6,6,3"]),
        ("0.3122", &["9,8,5", "5,5,5,7", "12"]),
        ("grundy", &["13,8,5"]),
        ("sub:1,3,4", &["7,9,12", "30"]),
        ("marking", &["open(5)+end(4)", "same(6)"]),
        (RING, &["ring(9)+row(5)", "ring(4)+ring(7)"]),
    ] {
        let game = game(notation);
        let mut naive = Oracle::new(&*game.rules);
        let mut outcome = |it: &Position| {
            naive.misere_outcome(
                it.state.chunks(game.rules.dimension()).map(<[i64]>::to_vec).collect(),
            )
        };
        for sum in sums {
            let position = Position::parse(&game, sum).unwrap();
            let solution = crate::solve(std::slice::from_ref(&position), 999, &settings).unwrap();
            assert_eq!(
                (solution.outcome, solution.truncated),
                (outcome(&position), false),
                "{notation} {sum}"
            );
            let mut winning = position.moves(999).unwrap();
            winning.retain(|it| outcome(&it.position) == Outcome::P);
            let left = |moves: &[crate::Move]| {
                Vec::from_iter(moves.iter().map(|it| it.position.to_string()))
            };
            assert_eq!(left(&solution.moves), left(&winning), "{notation} {sum}");
        }
    }
}

#[test]
fn a_move_among_huge_heaps_is_legal_and_leaves_a_lost_position() {
    let settings = Settings::default();
    for notation in ["0.77", "0.123", "0.115", "sub:1,3,4", "0.B", "4.3"] {
        let game = game(notation);
        let (mut opponent, mut wins) = (Opponent::new(&game, &settings).unwrap(), 0);
        for offset in 0..14 {
            let sum = format!("{},1000000000001,{offset}", 10i64.pow(18) + 2 * offset);
            let position = Position::parse(&game, &sum).unwrap();
            if opponent.outcome(&position).unwrap() == Outcome::N {
                let left = opponent.best_move(&position).unwrap().unwrap().position;
                position.read_move(&left.to_string()).unwrap();
                assert_eq!(opponent.outcome(&left).unwrap(), Outcome::P, "{notation} {sum}");
                wins += 1;
            }
        }
        assert!(wins > 0, "{notation}");
    }
    let ring = Position::parse(&game(RING), "ring(1e18)+row(1e12)").unwrap();
    for winning in crate::solve(&[ring], 5, &settings).unwrap().moves {
        let sizes: i64 = winning.position.state.iter().skip(1).step_by(2).sum();
        assert!((0..=2).contains(&(10i64.pow(18) + 10i64.pow(12) - sizes)));
        assert_eq!(crate::solve(&[winning.position], 0, &settings).unwrap().outcome, Outcome::P);
    }
}

#[test]
fn a_table_through_a_quotient_is_the_table_by_search() {
    let settings = Settings::default();
    for (notation, last) in
        [("0.77", 26), ("0.07", 32), ("0.35", 20), ("0.64", 20), ("marking", 9), (RING, 14)]
    {
        let (game, bounds) = (game(notation), Bounds::up_to(last));
        let searched =
            crate::fill::table(&*game.rules, &bounds, Convention::Misere, &settings).unwrap();
        let table = crate::table(&game, &bounds, &settings).unwrap();
        assert!(table.values.iter().eq(searched.values.iter()), "{notation}");
    }
}

#[test]
fn a_table_of_distant_heaps_continues_the_early_ones() {
    for notation in ["sub:1,3,4", "0.115"] {
        let outcomes = |first: u64| {
            let bounds = Bounds::up_to(first + 20).with_from([first]);
            Vec::from_iter(
                crate::table(&game(notation), &bounds, &Settings::default()).unwrap().values.iter(),
            )
        };
        assert_eq!(outcomes(14 * 10u64.pow(17)), outcomes(140), "{notation}");
    }
}

#[test]
fn periods_and_claims_are_proved_through_a_quotient() {
    let (kayles, settings) = (game("kayles"), Settings::default());
    let found = crate::period(&kayles, &PeriodSearch::default(), &settings).unwrap();
    let pattern = found.periodicity().unwrap();
    assert_eq!((found.status.name(), pattern.preperiod, pattern.period), ("proved", 21, 1));
    let ring = crate::period(&game(RING), &PeriodSearch::default(), &settings).unwrap();
    assert!(ring.sequences.iter().map(|it| it.report.status.name()).eq(["proved"; 2]));
    let verdict = |claim: &str| {
        crate::verify(
            &kayles.clone().into(),
            &claim.parse().unwrap(),
            &Bounds::default(),
            &settings,
        )
        .unwrap()
    };
    let right = verdict("P == (n in {1, 4, 9, 12, 20})");
    assert_eq!(
        (right.status, right.theorem.as_deref()),
        (ClaimStatus::Proved, Some("misère periodicity"))
    );
    assert_eq!(verdict("n < 10**9 or P").counterexample.unwrap().to_string(), "n=1000000000");
}

/// The genera of Kayles are those of Winning Ways.
#[test]
fn genera_are_written_in_full_and_agree_with_convention_outcomes() {
    let settings = Settings::default();
    let genera = |notation, last| {
        crate::genus_table(&game(notation).into(), None, &Bounds::up_to(last), &settings).unwrap()
    };
    let words = |table: crate::GenusTable| {
        Vec::from_iter(table.iter().map(|(_, it)| format!("{it} {}", it.class())))
    };
    assert_eq!(
        words(genera("kayles", 5)),
        ["0^120 tame", "1^031 tame", "2^20 tame", "3^31 tame", "1^031 tame", "4^146 wild"]
    );
    assert_eq!(words(genera("nim", 8))[8], "8^(8,10) tame");
    for notation in [
        "mock-turtles",
        "ruler",
        "wythoff",
        "nim:2",
        "marking",
        "powers",
        "markers:2",
        "coins",
        "grid:3x4:1,2",
        RING,
    ] {
        let outcomes = crate::table(&game(notation), &Bounds::up_to(6), &settings);
        let outcomes = outcomes.unwrap_or_else(|error| panic!("{notation}: {error}"));
        let nimbers = crate::table(
            &game(notation).with_convention(Convention::Normal),
            &Bounds::up_to(6),
            &settings,
        )
        .unwrap();
        for (position, genus) in genera(notation, 6).iter() {
            let is_lost = outcomes.outcome(&position) == Some(Outcome::P);
            assert_eq!(genus.misere_value() == 0, is_lost, "{notation} {position:?}");
            assert_eq!(Some(genus.nimber()), nimbers.nimber(&position), "{notation} {position:?}");
        }
    }
}
