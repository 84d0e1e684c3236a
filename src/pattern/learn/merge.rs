//! Learning by merging prefixes, after Trakhtenbrot and Barzdin.
//!
//! ```text
//! the empty prefix is the first state
//! for each state, breadth first, and each letter:
//!     compare the longer prefix with the prefix of each state, on all continuations in the grid
//!     go to the first state that agrees, or else make it a new state
//! ```
//!
//! The continuations of a prefix are evenly spaced in each coordinate, so a comparison reads two
//! blocks of the grid row by row, and most end at one of the first cells.

use super::grid::Grid;
use super::machine::{Machine, NOTHING, Reading};
use super::places::Places;
use crate::automata::{DigitTable, Order};

/// The cells that one attempt may read, for each cell of the grid and besides. An automaton that
/// fits takes a few readings of the grid.
const READS_PER_CELL: u64 = 24;
const SPARE_READS: u64 = 4_000_000;

/// What a comparison costs besides its cells, as a number of cells.
const COMPARISON_READS: u64 = 12;

/// An automaton, and whether every prefix had enough continuations to agree with one state only.
pub(super) struct Merged {
    pub(super) machine: Machine,
    pub(super) is_forced: bool,
}

/// The digits read so far on each track, in the order of reading.
type Prefix = Vec<Vec<u8>>;

/// The numbers `first`, `first + step` and so on, `count` of them.
#[derive(Clone, Copy)]
struct Run {
    first: u64,
    step: u64,
    count: u64,
}

impl Run {
    /// How many of the numbers are below `end`.
    fn count_below(self, end: u64) -> u64 {
        end.saturating_sub(self.first).div_ceil(self.step).min(self.count)
    }

    /// Which of the numbers `nimber` is, if it is one.
    #[inline]
    fn place_of(self, nimber: u32) -> u32 {
        match u64::from(nimber).checked_sub(self.first) {
            _ if nimber == NOTHING => NOTHING,
            Some(offset) if self.step == 1 && offset < self.count => offset as u32,
            Some(offset) if self.step > 1 && offset % self.step == 0 => (offset / self.step) as u32,
            _ => NOTHING,
        }
    }
}

/// The continuations of a prefix by one number of digits: a run for each track.
type Block = Vec<Run>;

struct State {
    prefix: Prefix,
    /// By the number of digits to come. Where the lowest digit comes first, one block has them all.
    blocks: Vec<Block>,
    /// For each track, the state of [`Merger::greedy`], which says what digits may follow.
    contexts: Vec<usize>,
}

struct Merger<'a> {
    grid: &'a Grid,
    reading: Reading,
    places: Places,
    /// It has an output for the digits of each number.
    greedy: Machine,
    /// The columns by falling stride.
    columns: Vec<usize>,
    /// No number in the grid has more digits.
    longest: usize,
    reads_left: u64,
}

/// The automaton that `grid` suggests. `None` if it needs more than `most` states, or prefixes that
/// lie beyond the grid. A track beyond the grid's columns holds the nimber.
pub(super) fn merge(grid: &Grid, reading: Reading, most: usize) -> Option<Merged> {
    let places = Places::of(reading.numeration);
    let is_relation = reading.tracks > grid.sides.len();
    let largest = grid.sides.iter().map(|side| side.len).max()?;
    let longest =
        places.length(largest.max(if is_relation { grid.largest_value() } else { 0 }.into()));
    let mut columns: Vec<_> = (0..grid.sides.len()).collect();
    columns.sort_by_key(|&column| std::cmp::Reverse(grid.strides[column]));
    let reads_left = READS_PER_CELL * grid.cells.len() as u64 + SPARE_READS;
    let greedy = Machine::of_tables(&[DigitTable::greedy(reading.numeration)])?;
    let mut merger = Merger { grid, reading, places, greedy, columns, longest, reads_left };

    let mut states = vec![merger.state(vec![Vec::new(); reading.tracks])];
    // `None` is the dead state.
    let (mut next, mut is_forced) = (Vec::<Option<usize>>::new(), true);
    let letters = reading.letters();
    while next.len() < states.len() * letters {
        if states.len() > most || merger.reads_left == 0 {
            return None;
        }
        let (from, letter) = (next.len() / letters, next.len() % letters);
        let Some(prefix) = merger.extended(&states[from].prefix, letter) else {
            next.push(None);
            continue;
        };
        if next.is_empty() && reading.order == Order::HighFirst {
            // A leading zero changes no number.
            next.push(Some(0));
            continue;
        }
        let new = merger.state(prefix);
        if new.blocks.is_empty() {
            return None;
        }
        let known = [None].into_iter().chain((0..states.len()).map(Some));
        let mut alike = known.filter(|old| merger.agree(&new, old.map(|old| &states[old])));
        match alike.next() {
            Some(old) => {
                is_forced = is_forced && alike.next().is_none();
                next.push(old);
            }
            None => {
                next.push(Some(states.len()));
                states.push(new);
            }
        }
    }
    let step = |state: &Option<usize>, letter| next[(*state)? * letters + letter];
    let output = |state: &Option<usize>| state.map_or(NOTHING, |it| merger.output(&states[it]));
    let machine = Machine::explore((reading, is_relation), Some(0), most + 1, step, output)?;
    (merger.reads_left > 0).then_some(Merged { machine, is_forced })
}

impl Merger<'_> {
    /// `prefix` and then `letter`, unless no position is written so.
    fn extended(&self, prefix: &Prefix, letter: usize) -> Option<Prefix> {
        let tracks = prefix.iter().zip(self.reading.digits(letter)).enumerate();
        let extend = |(track, (digits, digit)): (usize, (&Vec<u8>, usize))| {
            let longer = [digits, &[digit as u8][..]].concat();
            let side = self.grid.sides.get(track).filter(|side| side.is_whole);
            let is_beyond = side.is_some_and(|side| self.run(&longer, 0).first >= side.len);
            (!is_beyond && Some(self.context(&longer)) != self.greedy.dead_state())
                .then_some(longer)
        };
        tracks.map(extend).collect()
    }

    fn context(&self, digits: &[u8]) -> usize {
        digits.iter().fold(0, |state, &digit| self.greedy.step(state, digit.into()))
    }

    fn run(&self, digits: &[u8], more: usize) -> Run {
        if self.reading.order == Order::HighFirst {
            let numbers = self.places.continuations(digits, more);
            return Run { first: numbers.start, step: 1, count: numbers.end - numbers.start };
        }
        let highest_first: Vec<_> = digits.iter().rev().copied().collect();
        let first = self.places.continuations(&highest_first, 0).start;
        Run { first, step: self.places.weight(digits.len()), count: u64::MAX }
    }

    fn state(&self, prefix: Prefix) -> State {
        let most = if self.reading.order == Order::HighFirst { self.longest } else { 0 };
        let block = |more| prefix.iter().map(|digits| self.run(digits, more)).collect();
        let is_known = |block: &Block| {
            block
                .iter()
                .zip(&self.grid.sides)
                .all(|(run, side)| side.is_whole || run.first < side.len)
        };
        let contexts = prefix.iter().map(|digits| self.context(digits)).collect();
        State { blocks: (0..=most).map(block).take_while(is_known).collect(), contexts, prefix }
    }

    fn output(&self, state: &State) -> u32 {
        let (block, columns) = (&state.blocks[0], self.grid.sides.len());
        let value = self.grid.get(&Vec::from_iter(block[..columns].iter().map(|run| run.first)));
        match block.get(columns) {
            _ if block.iter().any(|run| run.count == 0) => NOTHING,
            Some(nimbers) if nimbers.place_of(value) != 0 => NOTHING,
            Some(_) => 0,
            None => value,
        }
    }

    /// Whether the grid fails to tell `new` from `old`, which is `None` for the dead state.
    fn agree(&mut self, new: &State, old: Option<&State>) -> bool {
        self.reads_left = self.reads_left.saturating_sub(COMPARISON_READS);
        let Some(old) = old else {
            return new.blocks.iter().all(|block| self.same([block, block], 0, [Some(0), None]));
        };
        new.contexts == old.contexts
            && new
                .blocks
                .iter()
                .zip(&old.blocks)
                .all(|(one, other)| self.same([one, other], 0, [Some(0); 2]))
    }

    /// Whether two blocks agree in the columns from the `level`-th on. `corners` are the cells at which
    /// they begin, and `None` is beyond a whole side, where there is no position.
    fn same(&mut self, blocks: [&Block; 2], level: usize, corners: [Option<u64>; 2]) -> bool {
        let column = self.columns[level];
        let (side, stride) = (self.grid.sides[column], self.grid.strides[column]);
        let runs = blocks.map(|block| block[column]);
        let inside = runs.map(|run| run.count_below(side.len));
        let count = if side.is_whole { inside[0].max(inside[1]) } else { inside[0].min(inside[1]) };
        let cell = |which: usize, index: u64| {
            let corner = corners[which].filter(|_| index < inside[which])?;
            Some(corner + (runs[which].first + index * runs[which].step) * stride)
        };
        if level + 1 < self.columns.len() {
            return (0..count)
                .all(|index| self.same(blocks, level + 1, [cell(0, index), cell(1, index)]));
        }
        let nimbers = blocks.map(|block| block.get(self.columns.len()).copied());
        let value = |which: usize, index: u64| {
            let value = cell(which, index).map_or(NOTHING, |cell| self.grid.cells[cell as usize]);
            nimbers[which].map_or(value, |nimbers| nimbers.place_of(value))
        };
        let difference = (0..count).find(|&index| value(0, index) != value(1, index));
        self.reads_left = self.reads_left.saturating_sub(difference.unwrap_or(count) + 1);
        difference.is_none()
    }
}
