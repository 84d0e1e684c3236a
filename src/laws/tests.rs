//! What one command can prove, every command knows.

use proptest::prelude::*;
use proptest::strategy::ValueTree;
use proptest::test_runner::TestRunner;

use super::{Effort, Found, Inquiry, Reason};
use crate::proof::Target;
use crate::{
    Bounds, ClaimStatus, Convention, Family, Game, Nimber, PeriodSearch, Position, Settings,
    Verdict,
};

const FAR: i64 = 1_000_000_000_000;

/// Subtraction in which a move may overshoot 0, which no theorem on periods covers.
const SINK: &str = "param m = 2\nparam d = 3\n\
                    (n) -> (max(n - s, 0)) if n > 0 for s in {m, m + d, 2*m + d}";

/// A partition with at most three parts loses its first row or its first column.
const PARTITIONS: &str = "domain (a, b, c) if a >= b >= c\n(a, b, c) -> (b, c, 0) if a > 0\n\
                          (a, b, c) -> (a - 1, max(b - 1, 0), max(c - 1, 0))";

fn game(text: &str) -> Game {
    let (text, convention) = match text.strip_prefix("misère ") {
        Some(text) => (text, Convention::Misere),
        None => (text, Convention::Normal),
    };
    let game = if text.contains("->") { Game::from_rules("test", text) } else { Game::parse(text) };
    game.unwrap().with_convention(convention)
}

fn verdict(family: &Family, claim: &str) -> Verdict {
    crate::verify(family, &claim.parse().unwrap(), &Bounds::default(), &Settings::default())
        .unwrap()
}

/// `position` as `solve` takes it.
fn position(game: &Game, position: &[i64]) -> Position {
    let text = match game.rules.kinds().get(position[0] as usize) {
        Some(kind) => format!("{kind}({})", position[1]),
        None => crate::prose::commas(position),
    };
    Position::parse(game, &text).unwrap()
}

#[test]
fn every_command_knows_the_law_of_a_game_of_each_class() {
    let settings = &Settings::default();
    for (text, far, is_solved) in [
        ("kayles", &[FAR][..], true),
        ("lasker", &[FAR + 3], true),
        ("{3,4}.0", &[FAR], true),
        ("0.3F", &[FAR], true),
        ("misère sub:1,3,4", &[FAR], true),
        ("misère kayles", &[FAR], true),
        (SINK, &[FAR], true),
        ("data/ring.game", &[1, FAR], true),
        ("marking", &[1, FAR], true),
        ("node-kayles:grid:2", &[FAR], true),
        ("place:1x1,2x2:2", &[FAR], true),
        // A row of so many coins cannot be typed, and a token stands on one grid only.
        ("turn:1-2C", &[FAR], false),
        ("grid:all:1,2", &[FAR, FAR, 5], false),
        ("nim:3", &[FAR, FAR + 1, FAR + 9], true),
        (PARTITIONS, &[FAR + 9, FAR + 2, FAR], true),
    ] {
        let game = game(text);
        let law = crate::law(&game, settings).unwrap().expect(text);
        let (nimber, outcome) = (law.nimber(far), law.outcome(far).expect(text));
        assert_eq!(nimber.is_some(), !game.is_misere(), "{text}");

        let near = crate::tabulate::table(&game, &Bounds::up_to(25), settings).unwrap();
        for position in near.iter_positions() {
            assert_eq!(law.nimber(&position), near.nimber(&position), "{text} at {position:?}");
            assert_eq!(law.outcome(&position), near.outcome(&position), "{text} at {position:?}");
        }

        let claim = if game.is_misere() { "P or not P" } else { "g >= 0" };
        assert_eq!(verdict(&game.clone().into(), claim).status, ClaimStatus::Proved, "{text}");

        let numbers =
            far[usize::from(!game.rules.kinds().is_empty())..].iter().map(|&it| it as u64);
        let window = Bounds::default().with_from(numbers.clone()).with_to(numbers);
        let table = crate::table(&game, &window, settings).expect(text);
        assert_eq!((table.nimber(far), table.outcome(far)), (nimber, Some(outcome)), "{text}");
        let stats = crate::stats(&game, &window, settings).expect(text);
        assert_eq!(stats, crate::tabulate::stats::game_stats(&game, &table, settings).unwrap());

        if is_solved {
            let solution = crate::solve(&[position(&game, far)], 0, settings).expect(text);
            assert_eq!((solution.nimber, solution.outcome), (nimber, outcome), "{text}");
        }
        if far.len() < 3 {
            let report = crate::period(&game, &PeriodSearch::default().with_max(300), settings);
            assert_eq!(report.unwrap().law().expect(text).outcome(far), Some(outcome), "{text}");
        }
        let bounds = if far.len() < 3 { Bounds::up_to(200) } else { Bounds::up_to(15) };
        let guessed = crate::guess(&game.into(), &bounds, settings).unwrap();
        assert_eq!(guessed.law.expect(text).outcome(far), Some(outcome), "{text}");
    }
}

#[test]
fn no_command_has_a_law_for_a_game_without_one() {
    let (game, settings) = (game("sub:squares"), &Settings::default());
    assert!(crate::law(&game, settings).unwrap().is_none());
    assert_eq!(verdict(&game.clone().into(), "g >= 0").status, ClaimStatus::Holds);
    let report = crate::period(&game, &PeriodSearch::default().with_max(5000), settings).unwrap();
    assert!(report.law().is_none());
    let far = Bounds::up_to(FAR as u64).with_from([FAR as u64]);
    let error = crate::table(&game, &far, settings).unwrap_err().to_string();
    assert!(error.contains("none was found for sub:squares"), "{error}");
}

#[test]
fn a_law_gives_no_value_where_there_is_no_position() {
    for (text, positions) in [
        ("kayles", &[&[-1][..], &[], &[1, 2]][..]),
        ("turn:1-2C", &[&[0]]),
        ("marking", &[&[9, 1], &[-1, 1], &[3]]),
        ("grid:all:1,2", &[&[3, 0, 3], &[3, -1, 0], &[0, 0, 0]]),
        (PARTITIONS, &[&[1, 2, 3], &[3, 2, -1], &[3, 2]]),
    ] {
        let law = crate::law(&game(text), &Settings::default()).unwrap().unwrap();
        for position in positions {
            assert_eq!(law.outcome(position), None, "{text} at {position:?}");
        }
    }
}

/// `solve` has formulas built in for these games. Each is proved here as a claim, and `solve` must
/// agree with the proved law on positions of every size.
#[test]
fn the_formulas_that_solve_has_built_in_are_proved() {
    const PAIRS: &str = "min(a, b) == (abs(a - b) + isqrt(5*(a - b)**2)) // 2";
    let (settings, mut runner) = (&Settings::default(), TestRunner::new(crate::testing::seeded(1)));
    let misere_pairs = format!("P == (a + b == 1 or a == b == 2 or max(a, b) > 2 and {PAIRS})");
    let gaps = "open(n) == n % 2 and same(n) == n % 2 and cross(n) == (n + 1) % 2 and end(n) == n";
    for (text, claim) in [
        ("nim", "g == n"),
        ("nim:4", "g == a xor b xor c xor d"),
        ("misère nim:3", "P == (a xor b xor c == (max(a, b, c) <= 1))"),
        ("markers:3", "g == a xor (c - b - 1)"),
        ("markers:4", "g == (b - a - 1) xor (d - c - 1)"),
        ("wythoff", &format!("P == ({PAIRS})")),
        ("misère wythoff", &misere_pairs),
        ("marking", gaps),
    ] {
        let game = game(text);
        assert_eq!(verdict(&game.clone().into(), claim).status, ClaimStatus::Proved, "{text}");
        let target = if claim.starts_with('P') { Target::Outcomes } else { Target::Nimbers };
        let law =
            Inquiry::new(&game, settings).law(target, Effort::Full).unwrap().law().expect(text);
        let number = (1..60u32).prop_flat_map(|bits| 0..1i64 << bits);
        let numbers = prop::collection::vec(number, game.rules.dimension());
        let mut compared = 0;
        for _ in 0..200 {
            let mut at = numbers.new_tree(&mut runner).unwrap().current();
            at.sort_unstable();
            if let kinds @ 1.. = game.rules.kinds().len() {
                at[0] %= kinds as i64;
            }
            let Some(outcome) = law.outcome(&at) else { continue };
            // The nimber of a small position of Wythoff's game would take a table.
            if target == Target::Outcomes && (1 << 8..1 << 24).contains(&at[at.len() - 1]) {
                continue;
            }
            let solution = crate::solve(&[position(&game, &at)], 3, settings).unwrap();
            assert_eq!(solution.outcome, outcome, "{text} at {at:?}");
            assert!(
                law.nimber(&at).is_none_or(|it| solution.nimber == Some(it)),
                "{text} at {at:?}"
            );
            // Few random positions are lost, and every winning move leads to one.
            for winning in solution.moves.iter().filter(|it| it.position.state.len() == at.len()) {
                let left = law.outcome(&winning.position.state);
                assert_eq!(left, Some(crate::Outcome::P), "{text} from {at:?}");
            }
            compared += 1;
        }
        assert!(compared > 100, "only {compared} positions of {text}");
    }
    let law = crate::law(&game("coins"), settings).unwrap().unwrap();
    for heads in 1..40 {
        let row = Position::parse(&game("coins"), &"HT".repeat(heads)).unwrap();
        assert_eq!(crate::solve(&[row], 0, settings).unwrap().nimber, law.nimber(&[heads as i64]));
    }
    assert_eq!(verdict(&game("coins").into(), "g == n % 3").status, ClaimStatus::Proved);
}

#[test]
fn a_family_of_any_size_is_proved_if_its_members_are() {
    for last in [4, 5, 8] {
        let ranges = ["m=1..6".to_owned(), format!("d=1..{last}")];
        let found = verdict(&Family::from_rules("sink", SINK, ranges).unwrap(), "period >= 2");
        assert_eq!(found.status, ClaimStatus::Proved, "{}", found.argument);
        assert_eq!(
            found.scope_in_words(),
            format!("m from 1 to 6 only; d from 1 to {last} only; all n")
        );
    }
    let found = verdict(&Family::parse("0.00x", [""; 0]).unwrap(), "g < 1000");
    assert_eq!(found.status, ClaimStatus::Holds);
}

#[test]
fn the_default_search_goes_on_until_a_rule_file_shows_its_period() {
    let late = game(&SINK.replace("m = 2", "m = 13").replace("d = 3", "d = 20"));
    let report = crate::period(&late, &PeriodSearch::default(), &Settings::default()).unwrap();
    assert!(report.is_proved() && report.periodicity().unwrap().period > 200, "{report:?}");
}

#[test]
fn out_of_steps_is_not_out_of_memory() {
    let reason = |memory| {
        let (game, settings) = (game("officers"), Settings::default().with_memory(memory));
        match Inquiry::new(&game, &settings).law(Target::Nimbers, Effort::Brief).unwrap() {
            Found::Open(reason) => reason,
            Found::Proved(_) => panic!("Officers is unsolved"),
        }
    };
    assert_eq!(reason(1 << 30), Reason::OutOfSteps);
    assert!(matches!(reason(20_000), Reason::OutOfMemory(words) if words.contains("--memory")));
}

#[test]
fn a_saved_table_with_false_values_proves_nothing() {
    let (game, settings) = (game("officers"), &Settings::default());
    let mut forged = crate::table(&game, &Bounds::up_to(500), settings).unwrap();
    forged.values = (0..=500).map(|heap| heap % 2).collect();
    let shown = super::table_period(&game, &forged, Effort::Glance, settings).unwrap().unwrap();
    assert_eq!((shown.periodicity.period, shown.is_proved), (2, false));
    assert_eq!(forged.nimber(&[3]), Some(Nimber(1)));
}
