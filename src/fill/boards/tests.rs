//! The search against the mex rule on whole sets of cells.

use std::collections::HashMap;

use itertools::Itertools;
use proptest::prelude::*;

use super::*;
use crate::rules::board::{BoardMove, Piece};
use crate::testing::every_level;

/// The definition, with no components, no symmetry and no pruning.
struct Plain {
    moves: Vec<BoardMove>,
    convention: Convention,
    known: HashMap<Cells, u64>,
}

impl Plain {
    fn new(board: &Board, free: Cells, convention: Convention) -> Self {
        let moves = board.moves().into_iter().filter(|it| free.includes(it.needed)).collect();
        Self { moves, convention, known: HashMap::new() }
    }

    fn options(&self, free: Cells) -> Vec<Cells> {
        let playable = self.moves.iter().filter(|it| free.includes(it.needed));
        playable.map(|it| free & !it.removed).collect()
    }

    fn value(&mut self, free: Cells) -> u64 {
        if let Some(&value) = self.known.get(&free) {
            return value;
        }
        let values: Vec<_> = self.options(free).into_iter().map(|left| self.value(left)).collect();
        let mex = (0..).find(|value| !values.contains(value)).unwrap();
        let value = mex + u64::from(self.convention.is_misere() && values.is_empty());
        *self.known.entry(free).or_insert(value)
    }
}

/// Asks a question that leaves refutations behind, then the value, and the same of each option.
fn check(board: &Board, free: Cells, convention: Convention, guess: u64) {
    let mut search = BoardSearch::new(board, convention, 1, &Settings::default()).unwrap();
    let mut plain = Plain::new(board, free, convention);
    for position in [free].into_iter().chain(plain.options(free)) {
        let value = plain.value(position);
        assert_eq!(search.has_value(position, guess).unwrap(), value == guess);
        assert_eq!(search.value(position).unwrap(), value);
    }
}

fn play(arcs: bool, edges: Vec<(u32, u32)>) -> Play {
    if arcs { Play::Edges(edges) } else { Play::Vertices(edges) }
}

fn pairs(cells: u32) -> impl Iterator<Item = (u32, u32)> {
    (0..cells).flat_map(|later| (0..later).map(move |earlier| (earlier, later)))
}

/// The board on which cells are joined if they lie one of `steps` apart, in any direction.
fn lattice(rows: u32, columns: u32, steps: &[(u32, u32)], arcs: bool) -> Board {
    let is_joined = |&(a, b): &(u32, u32)| {
        let (down, across) = (b / columns - a / columns, (a % columns).abs_diff(b % columns));
        steps.contains(&(down, across)) || steps.contains(&(across, down))
    };
    let play = play(arcs, pairs(rows * columns).filter(is_joined).collect());
    Board { cells: rows * columns, layout: Layout::Rectangle { rows, columns }, play }
}

fn rectangle(rows: u32, columns: u32, pieces: &[Piece]) -> Board {
    let play = Play::Pieces(pieces.iter().flat_map(Piece::orientations).collect());
    Board { cells: rows * columns, layout: Layout::Rectangle { rows, columns }, play }
}

/// Boards of each width of word, with most cells of a window of twelve free.
fn window() -> impl Strategy<Value = (u32, u32, Cells)> {
    let sizes = &[(3, 4), (6, 2), (1, 12), (8, 8), (7, 11), (16, 8), (15, 14), (13, 22)];
    let sizes = prop::sample::select(sizes);
    (sizes, 2..5u32, any::<[u32; 4]>()).prop_map(|((rows, columns), height, [top, left, a, b])| {
        let height = height.min(rows);
        let width = (12 / height).min(columns);
        let (top, left) = (top % (rows - height + 1), left % (columns - width + 1));
        let free = (0..height * width).filter(|cell| (a | b) >> cell & 1 == 1 || a % 3 == 0);
        (rows, columns, Cells::of(free.map(|at| (top + at / width) * columns + left + at % width)))
    })
}

/// Any rectangle of at most 64 cells with no more columns than rows, and free cells of any density.
/// Half of the positions are their own image under a half turn.
fn narrow_position() -> impl Strategy<Value = (u32, u32, u64)> {
    let sizes = (1..=8u32).prop_flat_map(|columns| (columns..=64 / columns, Just(columns)));
    (sizes, prop::collection::vec(any::<u64>(), 1..5), any::<bool>()).prop_map(
        |((rows, columns), coins, is_symmetric)| {
            let beyond = 64 - rows * columns;
            let free = coins.into_iter().fold(0, |free, coins| free | coins) >> beyond;
            let turned = if is_symmetric { free.reverse_bits() >> beyond } else { free };
            (rows, columns, free & turned)
        },
    )
}

/// Compares the options that each level of vectors lists with those of scalar code.
fn check_lanes(board: &Board, free: u64) {
    let listed = |arena: AnyArena<u64>, part: &u64| {
        let mut options = Options::default();
        arena.options(part, &mut options, &mut Question::none());
        let sums =
            options.iter().map(|(heap, parts)| (heap, parts.copied().sorted().collect_vec()));
        sums.sorted().collect_vec()
    };
    let (scalar, mut whole) =
        (|| arena(board, Convention::Normal, Level::baseline()), Options::default());
    scalar().split(&free, &mut whole);
    for part in whole.iter().flat_map(|(_, parts)| parts) {
        for Settings { vectors: level, .. } in every_level() {
            let in_lanes = listed(arena_in_lanes(board, level), part);
            assert_eq!(in_lanes, listed(scalar(), part), "{level:?}");
        }
    }
}

fn polyomino() -> impl Strategy<Value = Piece> {
    prop::collection::vec(0..4usize, 0..4).prop_map(|walk| {
        let mut cells = vec![(4u32, 4u32)];
        for way in walk {
            let ((row, column), (down, across)) =
                (cells[cells.len() - 1], [(0, 1), (1, 0), (2, 1), (1, 2)][way]);
            cells.push((row + down - 1, column + across - 1));
        }
        Piece::new(cells.into_iter().unique())
    })
}

proptest! {
    #![proptest_config(crate::testing::seeded(80))]

    #[test]
    fn graphs_have_the_values_of_the_definition(
        cells in 0..11u32, density in 1..8u8, coins: [u8; 32], arcs: bool, convention: Convention, guess in 0..5u64,
    ) {
        let coin = |index: usize| (coins[index / 2] >> (index % 2 * 4)) % 8 < density;
        let edges = pairs(cells).enumerate().filter(|it| coin(it.0)).map(|it| it.1).collect();
        let board = Board { cells, layout: Layout::Loose, play: play(arcs, edges) };
        check(&board, board.all_cells(), convention, guess);
    }

    #[test]
    fn dense_graphs_have_the_values_of_the_definition(
        cells in 7..27u32, density in 2..7u8, coins in prop::collection::vec(0..8u8, 351), guess in 0..6u64,
    ) {
        let edges = pairs(cells).zip(coins).filter(|it| it.1 < density).map(|it| it.0).collect();
        let board = Board { cells, layout: Layout::Loose, play: Play::Vertices(edges) };
        check(&board, board.all_cells(), Convention::Normal, guess);
    }

    #[test]
    fn lattices_have_the_values_of_the_definition(
        (rows, columns, free) in window(),
        steps in prop_oneof![Just(vec![(0, 1)]), Just(vec![(0, 1), (1, 1)]), prop::collection::vec((0..3u32, 1..4u32), 1..4)],
        arcs: bool, convention: Convention, guess in 0..5u64,
    ) {
        check(&lattice(rows, columns, &steps, arcs), free, convention, guess);
    }

    #[test]
    fn pieces_have_the_values_of_the_definition(
        (rows, columns, free) in window(),
        pieces in prop::collection::vec(polyomino(), 1..3),
        convention: Convention, guess in 0..5u64,
    ) {
        check(&rectangle(rows, columns, &pieces), free, convention, guess);
    }

    #[test]
    fn lanes_list_the_options_of_a_lattice(
        (rows, columns, free) in narrow_position(),
        steps in prop_oneof![Just(vec![(0, 1)]), prop::collection::vec((0..2u32, 1..3u32), 1..3)],
        arcs: bool,
    ) {
        check_lanes(&lattice(rows, columns, &steps, arcs), free);
    }

    #[test]
    fn lanes_list_the_options_of_pieces(
        (rows, columns, free) in narrow_position(),
        pieces in prop::collection::vec(polyomino(), 1..3),
    ) {
        check_lanes(&rectangle(rows, columns, &pieces), free);
    }

    #[test]
    fn rings_have_the_values_of_the_definition(
        sectors in 3..7u32, width in 1..3u32, step in 1..3u32, has_hub: bool, arcs: bool, convention: Convention,
    ) {
        let rim = sectors * width;
        let is_joined = |&(a, b): &(u32, u32)| {
            let apart = b / width - a / width;
            let is_along = a % width == b % width && apart.min(sectors - apart) == step.pow(a % width);
            if b == rim { a % width == 0 } else { apart == 0 || is_along }
        };
        let cells = rim + u32::from(has_hub);
        let play = play(arcs, pairs(cells).filter(is_joined).collect());
        let board = Board { cells, layout: Layout::Ring { sectors, width }, play };
        check(&board, board.all_cells(), convention, 1);
    }
}

/// Beling gives 3 for Cram 4×7. Its search stores several times what the smaller limit holds.
#[test]
fn neither_threads_nor_memory_nor_instructions_change_a_value() {
    let board = lattice(4, 7, &[(0, 1)], true);
    for (threads, memory) in [(1, 100_000), (3, 1 << 30), (3, 100_000)] {
        let mut settings = Settings::default().with_memory(memory);
        if threads == 1 {
            settings.vectors = Level::baseline();
        }
        let mut search = BoardSearch::new(&board, Convention::Normal, threads, &settings).unwrap();
        assert_eq!(search.value(board.all_cells()).unwrap(), 3);
    }
}

/// A wide board is searched in scalar code, with its own table of recent nimbers.
#[test]
fn a_part_of_a_wide_board_has_the_value_that_it_has_on_a_narrow_one() {
    for (steps, arcs) in [(&[(0, 1)][..], true), (&[(0, 1)], false), (&[(0, 1), (1, 1)], false)] {
        let values = [(7, 5), (11, 9), (30, 5), (19, 18)].map(|(rows, columns)| {
            let (board, settings) = (lattice(rows, columns, steps, arcs), Settings::default());
            let mut search = BoardSearch::new(&board, Convention::Normal, 2, &settings).unwrap();
            let cells =
                (1..if arcs { 28 } else { 35 }).map(|at| (rows - 1 - at / 5) * columns + at % 5);
            search.value(Cells::of(cells)).unwrap()
        });
        assert!(values.iter().all_equal(), "{steps:?}: {values:?}");
    }
}

/// The sums of a long path have large keys, which fill the smaller limit before the slots do.
#[test]
fn forgetting_large_keys_changes_no_misere_value() {
    let board = lattice(1, 300, &[(0, 1)], false);
    let value = |threads, memory| {
        let settings = Settings::default().with_memory(memory);
        let mut search = BoardSearch::new(&board, Convention::Misere, threads, &settings).unwrap();
        search.value(Cells::of(0..42)).unwrap()
    };
    assert_eq!([value(1, 400_000), value(3, 1_000_000)], [value(1, 1 << 30); 2]);
}
