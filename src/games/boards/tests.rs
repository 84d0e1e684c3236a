use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::time::Duration;

use itertools::{Itertools, iproduct};
use proptest::prelude::*;
use proptest::test_runner::TestRunner;

use super::design::{BoardGame, Moves};
use super::graph6::Graph6;
use super::graphs::{Graphs, Step};
use super::one_board::OneBoard;
use super::segments::Segments;
use crate::Convention::{self, Misere, Normal};
use crate::fill::boards::BoardSearch;
use crate::games::tests::{SETTINGS, game, table_of};
use crate::rules::cells::{Cells, Word};
use crate::rules::strip::{self, Stencil};
use crate::{
    Bounds, Checkpoint, ErrorKind, Game, Nimber, Outcome, PeriodSearch, PeriodStatus, Position,
    Progress, Settings, period, solve,
};

fn solved(game: &Game, position: &str) -> (Outcome, Option<Nimber>) {
    let solution = solve(&[Position::parse(game, position).unwrap()], 0, SETTINGS).unwrap();
    (solution.outcome, solution.nimber)
}

fn values(game: &Game, bounds: &Bounds) -> Vec<u64> {
    table_of(game, bounds).values.iter().collect()
}

/// From Beling, and the OEIS: A316632, A316533, A344227 and A286332.
#[test]
fn empty_boards_have_their_published_nimbers() {
    for (board, nimber) in [
        ("cram:4x5", 2),
        ("cram:10x10", 0),
        ("place:I2:6x3", 4),
        ("node-kayles:grid:3x12", 5),
        ("node-kayles:petersen:9", 1),
        ("node-kayles:petersen:11", 0),
        ("node-kayles:queen:7x7", 2),
        ("place:1x1,2x2:2x27", 8),
    ] {
        assert_eq!(solved(&game(board), "empty").1, Some(Nimber(nimber)), "{board}");
    }
}

#[test]
fn a_table_of_sizes_agrees_with_the_table_of_each_board() {
    let cases = iproduct!(["cram", "chomp"], [Normal, Misere]);
    for (name, convention) in cases.chain([("node-kayles:knight", Normal)]) {
        let played = |notation: &str| game(notation).with_convention(convention);
        let all = table_of(&played(name), &Bounds::default().with_to([4, 3]));
        assert_eq!(all.columns(), ["rows", "cols"]);
        for (size, value) in all.iter_positions().zip(all.values.iter()) {
            let board = format!("{name}:{}x{}", size[0], size[1]);
            let own = values(&played(&board), &Bounds::default());
            assert_eq!(value, own[if name == "chomp" { own.len() - 1 } else { 0 }], "{board}");
        }
    }
}

/// From the OEIS: A317367 and A286332.
#[test]
fn strips_have_their_published_periods_proved() {
    for (strip, published) in [
        ("node-kayles:distance:1,3", 62),
        ("place:1x1,2x2:2", 12),
        ("node-kayles:king:2", 34),
        ("cram:1", 34),
        ("node-kayles:cycle", 34),
        ("arc-kayles:cycle", 34),
        ("node-kayles:wheel", 34),
    ] {
        let report = period(&game(strip), &PeriodSearch::default(), SETTINGS).unwrap();
        let PeriodStatus::Proved(proved) = report.status else { panic!("{strip} is not proved") };
        assert_eq!(proved.periodicity().period, published);
        assert!(published != 62 || proved.periodicity().preperiod == 116);
    }
    assert_eq!(game("node-kayles:path").strip_heaps().unwrap().game.canonical(), "0.137");
    for uncut in [
        "cram:2",
        "node-kayles:grid:3",
        "node-kayles:distance:2",
        "node-kayles:queen:2",
        "arc-kayles:wheel",
    ] {
        assert!(game(uncut).to_rules().is_err(), "{uncut}");
    }
}

#[test]
fn the_kinds_of_the_marking_game_are_derived() {
    let mark = |side: u32| Stencil {
        needed: vec![(side, 0)],
        removed: vec![(side, 0), (1 - side, -1), (1 - side, 0), (1 - side, 1)],
    };
    let derived =
        Game::from_rules("derived", &strip::derive(2, &[mark(0), mark(1)]).unwrap()).unwrap();
    let sequences = |game: &Game| {
        let values = values(game, &Bounds::up_to(30).with_from([1]));
        values.chunks(30).map(<[u64]>::to_vec).sorted().collect_vec()
    };
    assert_eq!(sequences(&derived), sequences(&game("marking")));
}

proptest! {
    #![proptest_config(crate::testing::seeded(60))]

    #[test]
    fn a_derived_strip_has_the_values_that_the_search_finds(
        strip in r"(node|arc)-kayles:(distance:1(,[2-4]){0,2}|(grid|king|knight):[12])|place:(1x1,)?(2x2|1x3|L3|T4|S4|2x3|U5|1x2)(,(2x2|L4|X5))?:[123]",
        convention: Convention,
    ) {
        let all = game(&strip).with_convention(convention);
        if all.strip_heaps().is_some() {
            for (n, value) in (1..).zip(values(&all, &Bounds::up_to(if convention.is_misere() { 6 } else { 11 }))) {
                let (outcome, nimber) = solved(&all, &n.to_string());
                prop_assert_eq!(value, nimber.map_or(outcome as u64, |it| it.0), "n = {}", n);
            }
        }
    }
}

#[test]
fn a_strip_too_long_for_a_board_is_played_as_heaps() {
    let dawson = solved(&game("0.07"), "1000");
    assert_eq!(solved(&game("cram:1000x1"), "empty"), dawson);
    assert_eq!(solved(&game("cram:1"), "1000"), dawson);
}

#[test]
fn positions_are_moves_or_pictures() {
    let same = |board: &str, one: &str, other: &str| {
        let [one, other] = [one, other].map(|text| Position::parse(&game(board), text).unwrap());
        assert_eq!(one.to_string(), other.to_string());
    };
    same("cram:2x3", "A1-a2, c2-b2", "x../xxx");
    same("node-kayles:king:3x3", "a1", "##. ##. ...");
    same("node-kayles:path:5", "1 5", "xx.xx");
    same("place:1x1,L3:2x2", "a1,b1-a2-b2", "xxxx");
    for (text, cause) in [
        ("a1-b2", "not a move"),
        ("a1-b1,b1-c1", "b1 is not free"),
        ("d1-d2", "`d1` is no cell"),
        ("../..", ".../..."),
    ] {
        let message = Position::parse(&game("cram:2x3"), text).unwrap_err().to_string();
        assert!(message.contains(cause), "{message}");
    }
}

#[test]
fn mistakes_name_their_cause() {
    let folder = tempfile::tempdir().unwrap();
    let file = |name: &str, text: &str| {
        std::fs::write(folder.path().join(name), text).unwrap();
        format!("node-kayles:{}", folder.path().join(name).display())
    };
    for (notation, cause) in [
        ("place:Q7:3x3", "`Q7` is no polyomino"),
        ("place:0x2", "no polyomino"),
        ("cram:0x3", "at least one row"),
        ("cram:3xx", "not a size"),
        ("cram:30x30", "at most 512 cells"),
        ("node-kayles:peterson:5", "did you mean `petersen`"),
        ("node-kayles:cycle:2", "least size is 3"),
        ("node-kayles:distance:0", "from 1"),
        (&file("loop.csv", "a,b\nb,b"), "`b` has a loop"),
        (&file("short.g6", "Bw\n\nD?"), "line 3: this is not graph6"),
        (&file("signs.g6", "B1"), "line 1"),
    ] {
        let message = Game::parse(notation).unwrap_err().to_string();
        assert!(message.contains(cause), "{message}");
    }
}

/// The example of McKay's description of the format.
#[test]
fn graph6_lists_the_pairs_column_by_column() {
    let file = Graph6::parse("", ">>graph6<<DQc\n".to_owned()).unwrap();
    assert_eq!(file.graph(0), (5, vec![(0, 2), (1, 3), (0, 4), (3, 4)]));
}

/// Counts the reports of a job, and stops it at the first if asked to.
struct Reports {
    count: AtomicU64,
    stops: bool,
}

impl Progress for Reports {
    fn advance(&self, _done: u64) {
        self.count.fetch_add(1, Relaxed);
    }

    fn is_cancelled(&self) -> bool {
        self.stops && self.count.load(Relaxed) > 0
    }
}

#[test]
fn a_search_goes_on_from_its_checkpoint() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("cram.nimt");
    let run = |stops: bool| {
        let reports = Arc::new(Reports { count: AtomicU64::new(0), stops });
        let mut file = Checkpoint::open(&path, &game("cram:5"), Duration::MAX).unwrap();
        let settings = Settings::default().with_progress(reports.clone());
        let table = file.table(&Bounds::up_to(6).with_from([6]), &settings);
        (table.map(|table| table.nimber(&[6])), reports.count.load(Relaxed))
    };
    assert_eq!(run(true).0.unwrap_err().kind(), ErrorKind::Cancelled);
    assert_eq!(run(false).0.unwrap(), Some(Nimber(2)));
    let (again, reports) = run(true);
    assert_eq!((again.unwrap(), reports), (Some(Nimber(2)), 0));
}

#[test]
fn long_segments_of_a_strip_have_the_values_that_the_search_finds() {
    let squares = |moves, step| BoardGame { moves, graphs: Graphs::Squares(step) };
    let pieces = |names| squares(Moves::Pieces(super::pieces::read(names).unwrap()), Step::Side);
    let strips = [
        (pieces("1x1,2x2"), 2),
        (pieces("L3"), 2),
        (pieces("2x2"), 3),
        (squares(Moves::Vertices, Step::Side), 2),
        (squares(Moves::Vertices, Step::King), 2),
        (squares(Moves::Dominoes, Step::Side), 1),
    ];
    // The holes lie within four columns of either end.
    let holes = prop::collection::vec((0..3i64, -4..4i64), 0..4);
    let segments = std::cell::Cell::new(0);
    let test = |(strip, length, is_upright, holes): (usize, i64, bool, Vec<(i64, i64)>)| {
        let (design, width) = strips[strip].clone();
        let size = if is_upright { [length, width] } else { [width, length] };
        let board = OneBoard::new(design, &size).unwrap();
        let cell = |&(row, column): &(i64, i64)| {
            let (row, column) = (row % width, column.rem_euclid(length));
            (if is_upright { column * width + row } else { row * length + column }) as u32
        };
        let free = board.board.all_cells() & !Cells::of(holes.iter().map(cell));
        if let Some(nimber) = Segments::of(&board).unwrap().nimber(free, SETTINGS).unwrap() {
            let mut search = BoardSearch::new(&board.board, Normal, 1, SETTINGS).unwrap();
            prop_assert_eq!(nimber, search.value(free).unwrap());
            segments.set(segments.get() + 1);
        }
        Ok(())
    };
    let cases = (0..strips.len(), 20..30i64, any::<bool>(), holes);
    TestRunner::new(crate::testing::seeded(150)).run(&cases, test).unwrap();
    assert!(segments.get() > 100, "only {} positions were segments", segments.get());
}

#[test]
fn a_strip_is_solved_alike_on_either_side_of_the_largest_board() {
    let strip = game("place:1x1,2x2:2");
    for length in [255, 256, 257] {
        let position = Position::parse(&strip, &length.to_string()).unwrap();
        let solution = solve(&[position], 5, SETTINGS).unwrap();
        let expected = values(&strip, &Bounds::up_to(length).with_from([length]));
        assert_eq!(solution.nimber, Some(Nimber(expected[0])));
        for winning in solution.moves {
            assert_eq!(solve(&[winning.position], 0, SETTINGS).unwrap().outcome, Outcome::P);
        }
    }
}
