//! The running sets of every row. A set is some words of bits, and sets lie end to end in the
//! lexicographic order of the rows that they belong to.

use fearless_simd::Level;

use super::{MOST_WORK, choices, too_large};
use crate::error::Result;
use crate::fill::heap::vectors::with_vectors;
use crate::settings::Settings;
use crate::table::Shape;

/// A block of so many sets reports its progress.
const REPORTED: usize = 1 << 16;

/// The order of the choices of lengths.
struct Order {
    /// For each row and each length up to one beyond its last, the ways to choose this row shorter
    /// than that, and the rows below.
    ways: Vec<Vec<usize>>,
    words: usize,
}

impl Order {
    fn last(&self, row: usize) -> usize {
        self.ways[row].len() - 2
    }

    /// The words of the sets for the choices of the rows from `row` on, with none longer than
    /// `most`.
    #[inline(always)]
    fn words_within(&self, row: usize, most: usize) -> usize {
        self.ways.get(row).map_or(1, |ways| ways[(most + 1).min(ways.len() - 1)]) * self.words
    }

    /// `sets` belong to the choices of the rows from `row` on that are shorter than `len`. Adds
    /// those that reach `len`, each as a copy of the set of the choice that is cut to fit.
    #[inline(always)]
    fn extend(&self, sets: &mut [u64], row: usize, len: usize) {
        let mut start = 0;
        for ways in self.ways[row..].iter().take_while(|ways| len + 1 < ways.len()) {
            let [from, to] = [len - 1, len].map(|len| start + ways[len] * self.words);
            sets.copy_within(from..to, to);
            start = to;
        }
    }
}

pub(super) struct RunningSets {
    order: Order,
    pub(super) words: usize,
    /// For each row, a set for each choice of the rows below it.
    running: Vec<Vec<u64>>,
    /// The sets of the choices that share their first two rows.
    block: Vec<u64>,
    done: u64,
}

/// The least member of `set`.
#[inline(always)]
pub(super) fn least_member(set: &[u64]) -> Option<usize> {
    let word = set.iter().position(|&word| word != 0)?;
    Some(64 * word + set[word].trailing_zeros() as usize)
}

#[inline(always)]
fn add(sets: &mut [u64], more: &[u64]) {
    sets.iter_mut().zip(more).for_each(|(word, more)| *word |= more);
}

impl RunningSets {
    /// For two or more `rows`, and sets with room for the numbers up to `largest`.
    pub(super) fn new(rows: &[i64], largest: usize) -> Result<Self> {
        let all = choices(rows).map_err(|_| too_large())?;
        let words = largest / 64 + 1;
        let ways = all.rank_terms().expect("a sum of terms").iter();
        let ways = ways.map(|ways| ways.iter().map(|&it| it as usize).collect()).collect();
        if u128::from(all.len()) * (words * rows.len()) as u128 > MOST_WORK {
            return Err(too_large());
        }
        Ok(Self {
            order: Order { ways, words },
            words,
            running: Vec::new(),
            block: Vec::new(),
            done: 0,
        })
    }

    /// How many choices of the rows there are.
    pub(super) fn len(&self) -> u64 {
        self.before(self.order.last(0) + 1)
    }

    /// How many choices have a first row shorter than `len`.
    pub(super) fn before(&self, len: usize) -> u64 {
        self.order.ways[0][len] as u64
    }

    fn words_below(&self, row: usize) -> usize {
        self.order.words_within(row + 1, self.order.last(row))
    }

    pub(super) fn bytes(&self) -> u128 {
        let all = (0..self.order.ways.len()).chain([1]).map(|row| self.words_below(row) as u128);
        8 * all.sum::<u128>()
    }

    /// Takes the memory, and begins to report the choices as `what`.
    pub(super) fn begin(&mut self, what: &str, settings: &Settings) -> Result<()> {
        settings.require_memory(self.bytes(), format_args!("Chomp with {} {what}", self.len()))?;
        self.running =
            (0..self.order.ways.len()).map(|row| vec![0; self.words_below(row)]).collect();
        self.block = vec![0; self.words_below(1)];
        settings.progress.begin(what, self.len());
        Ok(())
    }

    /// The first row's sets for the choices in which it has the length `len`, which must be one
    /// more than in the call before.
    pub(super) fn next_layer(&mut self, len: usize) -> &mut [u64] {
        if len > 0 {
            self.order.extend(&mut self.running[0], 1, len);
        }
        self.done = self.before(len);
        &mut self.running[0][..self.order.words_within(1, len)]
    }

    /// Values the choices of the [next layer](Self::next_layer), in order and a block at a time.
    /// Each becomes the set of just its value, or the empty set if all are ruled out. `take` gets
    /// those, and the first row's sets, which have them too.
    pub(super) fn fill_layer(
        &mut self,
        len: usize,
        settings: &Settings,
        mut take: impl FnMut(&[u64], &mut [u64]),
    ) -> Result<()> {
        self.next_layer(len);
        let Self { order, running, block, done, words } = self;
        let [first, second, others @ ..] = &mut running[..] else {
            unreachable!("two rows at least")
        };
        second[..*words].fill(0);
        let mut rest = &mut first[..];
        for len in 0..=len.min(order.last(1)) {
            let count = order.words_within(2, len);
            let (own, block) = (rest.split_off_mut(..count).expect("a block"), &mut block[..count]);
            block.copy_from_slice(own);
            let mut filler = Filler { order, vectors: settings.vectors, settings, done: *done };
            filler.step((1, len), block, second, others)?;
            add(own, block);
            take(block, own);
            *done += (count / *words) as u64;
        }
        settings.advance(*done)
    }
}

struct Filler<'a> {
    order: &'a Order,
    vectors: Level,
    settings: &'a Settings,
    /// The choices before the block of the first two rows.
    done: u64,
}

impl Filler<'_> {
    /// Values a `block` in which `row` has the length `len`, given that row's `running` sets and
    /// those of the rows `below`.
    #[inline(always)]
    fn step(
        &mut self,
        (row, len): (usize, usize),
        block: &mut [u64],
        running: &mut [u64],
        below: &mut [Vec<u64>],
    ) -> Result<()> {
        if len > 0 {
            self.order.extend(running, row + 1, len);
        }
        add(block, running);
        match (below, self.order.words) {
            ([], words) => last_row(block, &mut vec![0; words]),
            ([last], words) => {
                last[..words].fill(0);
                last_row(block, &mut last[..words]);
            }
            (below, _) => self.fill((row + 1, len), block, below)?,
        }
        add(running, block);
        Ok(())
    }

    /// Values the `sets` of the choices of two or more rows from `row` on, with none longer than
    /// `most`.
    fn fill(
        &mut self,
        (row, most): (usize, usize),
        mut sets: &mut [u64],
        running: &mut [Vec<u64>],
    ) -> Result<()> {
        if sets.len() >= REPORTED {
            self.settings.advance(self.done)?;
        }
        let (order, (own, below)) = (self.order, running.split_first_mut().expect("a row"));
        let lens = [row, row + 1].map(|row| most.min(order.last(row)));
        with_vectors!(self.vectors, _ => {
            // With the size of a set known, the last two rows need no calls.
            match (below.len(), order.words) {
                (1, 1) => last_two_rows::<1>(sets, lens, own),
                (1, 2) => last_two_rows::<2>(sets, lens, own),
                (1, 3) => last_two_rows::<3>(sets, lens, own),
                (1, 4) => last_two_rows::<4>(sets, lens, own),
                _ => {
                    own[..order.words].fill(0);
                    for len in 0..=lens[0] {
                        let block = sets.split_off_mut(..order.words_within(row + 1, len));
                        self.step((row, len), block.expect("a block"), own, below)?;
                    }
                }
            }
            Ok(())
        })
    }
}

/// Makes `set` the set of the least number that is neither in it nor in `running`, and adds that to
/// `running`.
#[inline(always)]
fn settle(set: &mut [u64], running: &mut [u64]) {
    // Adding 1 carries through the numbers that are ruled out, to the first that is not.
    let mut carry = true;
    for (word, running) in set.iter_mut().zip(running) {
        let (ruled_out, sum) = (*word | *running, (*word | *running).wrapping_add(carry.into()));
        (*word, carry) = (sum & !ruled_out, carry && sum == 0);
        *running |= *word;
    }
}

#[inline(always)]
fn last_row(sets: &mut [u64], running: &mut [u64]) {
    sets.chunks_exact_mut(running.len()).for_each(|set| settle(set, running));
}

/// For all choices of two rows with lengths up to `lens`, given room for the upper one's `running`
/// sets.
#[inline(always)]
fn last_two_rows<const WORDS: usize>(sets: &mut [u64], lens: [usize; 2], running: &mut [u64]) {
    let (mut sets, upper) = (sets.as_chunks_mut::<WORDS>().0, running.as_chunks_mut::<WORDS>().0);
    for len in 0..=lens[0] {
        if len <= lens[1] {
            upper[len] = if len == 0 { [0; WORDS] } else { upper[len - 1] };
        }
        let mut lower = [0; WORDS];
        for (set, upper) in
            sets.split_off_mut(..=len.min(lens[1])).expect("a row").iter_mut().zip(&mut *upper)
        {
            add(set, upper);
            settle(set, &mut lower);
            add(upper, set);
        }
    }
}
