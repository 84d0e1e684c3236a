//! Every method against the definitions, on every position that play can reach.

use std::collections::{BTreeSet, HashMap, HashSet};
use std::sync::LazyLock;

use itertools::iproduct;
use proptest::prelude::*;

use super::prelude::*;
use crate::game::strategy::outcome_of;
use crate::nimber::Convention::{Misere, Normal};
use crate::solve::choose_method;
use crate::{Nimber, Opponent, Position, Solution, solve, table};

const ALL: usize = usize::MAX;

/// The default settings, made once because their memory limit takes system calls to find.
pub(super) static SETTINGS: &LazyLock<Settings> = &super::DEFAULT_SETTINGS;

pub(super) fn game(notation: &str) -> Game {
    Game::parse(notation).unwrap()
}

pub(super) fn table_of(game: &Game, bounds: &Bounds) -> Table {
    table(game, bounds, SETTINGS).unwrap()
}

fn position(notation: &str, text: &str, convention: Convention) -> Position {
    Position::parse(&game(notation).with_convention(convention), text).unwrap()
}

fn solved(sum: &[Position]) -> Solution {
    solve(sum, ALL, SETTINGS).unwrap()
}

/// Each sum that one move leaves, with the move.
fn options(sum: &[Position]) -> Vec<(Vec<Position>, (usize, State))> {
    let mut options = Vec::new();
    for (part, position) in sum.iter().enumerate() {
        for next in position.moves(ALL).unwrap() {
            let mut after = sum.to_vec();
            after[part] = next.position.clone();
            options.push((after, (part, next.position.state)));
        }
    }
    options
}

/// The nimber, or 0 and 1 for misère P and N, from the moves alone. Checks `solve` on the way.
fn check(sum: &[Position], known: &mut HashMap<Vec<State>, u64>) -> u64 {
    let key: Vec<_> = sum.iter().map(|position| position.state.clone()).collect();
    if let Some(&value) = known.get(&key) {
        return value;
    }
    let valued: Vec<_> = options(sum).into_iter().map(|it| (check(&it.0, known), it.1)).collect();
    let mex = (0..).find(|&value| valued.iter().all(|option| option.0 != value)).unwrap();
    let convention = sum[0].game().convention;
    let value = if convention.is_misere() { u64::from(mex > 0 || valued.is_empty()) } else { mex };
    let name: Vec<_> = sum.iter().map(|part| format!("{} {part}", part.game())).collect();
    let (name, solution) = (format!("{name:?}, {convention} play"), solved(sum));
    assert_eq!(solution.outcome, outcome_of(value != 0), "{name}");
    assert_eq!(solution.nimber, (!convention.is_misere()).then_some(Nimber(value)), "{name}");
    let wanted: BTreeSet<_> = valued.into_iter().filter(|it| it.0 == 0).map(|it| it.1).collect();
    let listed = solution.moves.into_iter().map(|it| (it.part, it.position.state));
    assert_eq!((listed.collect(), solution.truncated), (wanted, false), "{name}");
    known.insert(key, value);
    value
}

const SMALL: &[(&str, &str)] = &[
    ("cram:3x3", "a1-b1"),
    ("place:1x1,L3:2x3", "empty"),
    ("node-kayles:wheel:6", "empty"),
    ("arc-kayles:petersen:5", "u1-v1"),
    ("chomp:3x4", "4,3,1"),
    ("nim", "1,3,4"),
    ("nim:2", "5,2"),
    ("kayles", "7,2"),
    ("grundy", "11"),
    ("lasker", "5"),
    ("0.F!3", "9"),
    ("0.{2+}", "8"),
    ("sub:2,5", "9,6"),
    ("sub:2,5", "200"),
    ("0.303", "150"),
    ("sub:squares", "30"),
    ("allbut:1,3", "90"),
    ("wythoff", "14,21"),
    ("grid:6x4:any", "5,0"),
    ("grid:5x1:any", "4,0"),
    ("grid:9x22:1,2", "8,0"),
    ("grid:7x40:2,5", "6,1"),
    ("markers", "2,5,7,9"),
    ("markers:3", "3,6,9"),
    ("marking:6", "empty"),
    ("marking", "open(4)+cross(2)"),
    ("coins", "HHTHHHH"),
    ("mock-turtles", "THHTTH"),
    ("ruler", "TTTTHTH"),
    ("turn:1+S", "TTTTTTH"),
    ("turn:2F,3E", "HTHTTHH"),
    ("powers", "5"),
    ("powers", "16/3,5,6,7,10,11,12,13,14"),
];

#[test]
fn solve_agrees_with_the_definition() {
    for ((game, text), convention) in iproduct!(SMALL, [Normal, Misere]) {
        check(&[position(game, text, convention)], &mut HashMap::new());
    }
}

#[test]
fn sums_across_games_agree_with_the_definition() {
    let parts = [
        ("kayles", "4"),
        ("nim:2", "1,5"),
        ("wythoff", "2,3"),
        ("grid:3x4:any", "2,0"),
        ("markers", "2,4"),
        ("marking:4", "empty"),
        ("coins", "HHH"),
        ("turn:1-2", "THH"),
        ("powers", "4/3"),
        ("marking", "end(3)"),
        ("cram:2x3", "empty"),
        ("chomp", "2,2"),
        ("node-kayles:cycle:5", "empty"),
    ];
    for (pair, convention) in iproduct!(parts.windows(2), [Normal, Misere]) {
        let sum: Vec<_> =
            pair.iter().map(|(game, text)| position(game, text, convention)).collect();
        check(&sum, &mut HashMap::new());
    }
}

#[test]
fn moves_and_positions_read_back_and_nothing_else_is_a_move() {
    for (game, text) in SMALL {
        let start = position(game, text, Normal);
        let moves = start.moves(ALL).unwrap();
        assert!(start.read_move(text).is_err() || *game == "powers", "{game}: passing is no move");
        for next in moves.iter().map(|next| &next.position) {
            let written = next.to_string();
            assert_eq!(Position::parse(start.game(), &written).unwrap().state, next.state);
            let read = start.read_move(&written).unwrap().position;
            assert_eq!(read.state, next.state, "{game} {text} to {written}");
            for later in next.moves(ALL).unwrap() {
                let Ok(read) = start.read_move(&later.position.to_string()) else { continue };
                assert!(moves.iter().any(|it| it.position.state == read.position.state), "{game}");
            }
        }
    }
}

#[test]
fn the_opponent_never_loses_a_won_position() {
    fn wins(opponent: &mut Opponent, position: &Position, seen: &mut HashSet<State>) -> bool {
        let convention = position.game().convention;
        let Some(best) = opponent.best_move(position).unwrap() else {
            return convention.is_misere();
        };
        let replies = best.position.moves(ALL).unwrap();
        assert!(position.read_move(&best.position.to_string()).is_ok());
        let mut fresh = replies.iter().map(|reply| &reply.position);
        !(convention.is_misere() && replies.is_empty())
            && fresh.all(|next| !seen.insert(next.state.clone()) || wins(opponent, next, seen))
    }
    for ((game, text), convention) in iproduct!(SMALL, [Normal, Misere]) {
        let start = position(game, text, convention);
        let mut opponent = Opponent::new(start.game(), SETTINGS).unwrap();
        let starts = match opponent.outcome(&start).unwrap() {
            Outcome::N => vec![start.clone()],
            _ => start.moves(ALL).unwrap().into_iter().map(|next| next.position).collect(),
        };
        let mut seen = HashSet::new();
        assert!(starts.iter().all(|start| wins(&mut opponent, start, &mut seen)), "{game} {text}");
    }
}

#[test]
fn formulas_agree_with_exhaustive_tables() {
    let (normal, both) = (&[Normal][..], &[Normal, Misere][..]);
    let boards = (1..=12).map(|rows| format!("marking:{rows}")).collect_vec();
    let cases = boards.iter().map(|name| (name.as_str(), None, normal)).chain([
        ("nim:3", Some(9), both),
        ("markers:4", Some(16), normal),
        ("markers:5", Some(11), normal),
        ("marking", Some(200), normal),
        ("wythoff", Some(60), both),
        ("grid:12x70:1,2", None, both),
        ("grid:12x90:1,4,6", None, both),
        ("grid:9x30:any", None, both),
    ]);
    for (name, to, &convention) in cases.flat_map(|(name, to, all)| iproduct!([name], [to], all)) {
        let game = game(name).with_convention(convention);
        let table = table_of(&game, &Bounds::default().with_to(to));
        let mut method = choose_method(&[&game], SETTINGS).unwrap();
        for state in table.iter_positions() {
            let sum = match name.starts_with("marking:") {
                true => [game.notation().read(&table.label(0, state[0]).unwrap()).unwrap()],
                false => [state.clone()],
            };
            assert_eq!(method.outcome(&sum).ok(), table.outcome(&state), "{name} {state:?}");
            assert_eq!(method.nimber(&sum).unwrap().map(Nimber), table.nimber(&state), "{name}");
        }
    }
}

#[test]
fn huge_positions_are_won_by_moves_to_lost_ones() {
    for (game, text) in [
        ("kayles", "1e18"),
        ("dawson-chess", "1e18,77"),
        ("nim", "9223372036854775807,1e18"),
        ("allbut:2,3,7", "1e18,5"),
        ("wythoff", "9223372036854775807,7e18"),
        ("wythoff", "3,9223372036854775807"),
        ("grid:1e18x1e18:1,2", "1e17,4"),
        ("grid:1e18x1e18:any", "1e17,4"),
        ("markers", "5,1e17,1e18"),
        ("marking:9223372036854775807", "empty"),
        ("marking:1e18", "5L,1e17R"),
        ("powers", "1e9"),
    ] {
        let start = position(game, text, Normal);
        let solution = solve(std::slice::from_ref(&start), 5, SETTINGS).unwrap();
        assert!(!solution.moves.is_empty(), "{game}");
        for winning in solution.moves {
            assert!(start.read_move(&winning.position.to_string()).is_ok(), "{game}");
            assert_eq!(solved(&[winning.position]).outcome, Outcome::P, "{game}");
        }
    }
}

#[test]
fn golden_pairs_are_exact_at_large_fibonacci_numbers() {
    // (F(2n), F(2n + 1)) is a pair, and misses the next whole number by less than 10^-18.
    let (mut a, mut b) = (1u64, 2);
    while b < 1 << 63 {
        let outcome = solved(&[position("wythoff", &format!("{a},{b}"), Normal)]).outcome;
        assert_eq!(outcome, Outcome::P, "{a},{b}");
        (a, b) = (a + b, a + 2 * b);
    }
}

#[test]
fn any_ruleset_is_solved_unaided() {
    /// The rules of another game, without its form or its plan.
    #[derive(Debug)]
    struct Plain(Game);
    impl Ruleset for Plain {
        fn canonical(&self) -> String {
            self.0.canonical()
        }
        fn describe(&self) -> String {
            self.0.describe()
        }
        fn dimension(&self) -> usize {
            self.0.rules.dimension()
        }
        fn options(&self, position: &[i64], visit: &mut Visit) -> Visited {
            self.0.rules.options(position, visit)
        }
        fn splits(&self) -> bool {
            self.0.rules.splits()
        }
        fn shape(&self, bounds: &Bounds) -> Result<Arc<dyn Shape>> {
            self.0.rules.shape(bounds)
        }
    }
    impl Shortcuts for Plain {}
    for (name, text) in [("wythoff", "3,4"), ("wythoff", "1,2+2,2"), ("kayles", "5,3")] {
        for convention in [Normal, Misere] {
            let mut game = Game::parse(name).unwrap().with_convention(convention);
            game.rules = Arc::new(Plain(game.clone()));
            check(&[Position::parse(&game, text).unwrap()], &mut HashMap::new());
        }
    }
}

proptest! {
    #![proptest_config(crate::testing::seeded(60))]

    #[test]
    fn a_period_skips_no_winning_split(
        game in prop::sample::select(vec!["0.77", "0.07", "0.156", "4.7", "0.9", "0.3F", "0.0A"]),
        heap in 100..400u64,
        other in 0..9u64,
    ) {
        let pins = position(game, &heap.to_string(), Normal);
        let values = table_of(pins.game(), &Bounds::up_to(heap));
        let mut wanted = BTreeSet::new();
        let mut note = |left: &[i64]| {
            if left.iter().fold(other, |sum, &heap| sum ^ values.values.get(heap as u64)) == 0 {
                wanted.insert(left.to_vec());
            }
            Ok(())
        };
        pins.game().notation().moves(&pins.state, &mut note).unwrap();
        let moves = solved(&[pins, position("nim", &other.to_string(), Normal)]).moves;
        let listed = moves.into_iter().filter(|it| it.part == 0).map(|it| it.position.state);
        prop_assert_eq!(listed.collect::<BTreeSet<_>>(), wanted);
    }
}
