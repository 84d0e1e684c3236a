//! The kernel for any take-and-break code, including those that leave three or more heaps.
//!
//! Such a heap has far too many moves to list, but they have few different values. So the kernel
//! keeps *sets of values*, as bits, and builds the sets for many heaps out of those for fewer.
//!
//! ```text
//! for each heap n:
//!     pairs[n] = the values of the splits of n tokens in two
//!     options  = the values of the moves that leave at most two heaps, or equal heaps
//!              + those that leave four or more, or three unequal ones, from `partitions`
//!              + as many of the splits in three as the mex needs, from `triples`
//!     G(n) = mex(options)
//! ```
//!
//! If the code has a tail of k repeating digits, the tail lets heap n leave all that it let heap
//! n − k leave. So the tail's options are kept for each remainder of n by k, and only added to.

mod partitions;
pub(crate) mod set;
mod triples;

use fearless_simd::Level;
use rayon::prelude::*;

use super::{Kernel, in_pool};
use crate::error::Result;
use crate::rules::code::{Code, Digit, Modifier};
use crate::settings::Settings;
use crate::table::Packed;
use partitions::Partitions;
use triples::{PairSets, Searched, Triples};

/// Heaps in one step, times the size of the table: without partitions, and with them.
const STEP_WORK: (u64, u64) = (1 << 22, 1 << 14);

/// From this heap on, threads share the splits in three, in blocks of so many heaps for each.
const FIRST_SHARED: usize = if cfg!(test) { 16 } else { 1024 };
const BLOCK_PER_THREAD: usize = 8;

/// How the splits of one digit are found.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Method {
    /// By listing them: they are into two heaps, or equal ones.
    Listing,
    /// From the values of the splits in two.
    Triples,
    Partitions,
}

fn method(digit: Digit, in_tail: bool) -> Method {
    match (digit.most_heaps(), digit.modifier) {
        (Some(..=2), _) | (_, Modifier::AllEqual) => Method::Listing,
        (Some(3), Modifier::None | Modifier::NotAllEqual) if !in_tail => Method::Triples,
        _ => Method::Partitions,
    }
}

/// What a thread has found of a heap's options before the heaps just below it had values.
struct HeadStart {
    options: Vec<u64>,
    searched: Searched,
}

pub(super) struct ValueSets {
    code: Code,
    /// The heaps that the sets below have taken in.
    values: Vec<u32>,
    /// The length of each set.
    words: usize,
    /// `partitions` serves the heaps below this.
    capacity: usize,
    /// Kept only for triples.
    pairs: Option<PairSets>,
    partitions: Vec<Partitions>,
    /// The tail's options of the latest heap in each residue class of its length.
    tail_options: Vec<Vec<u64>>,
}

impl ValueSets {
    pub(super) fn new(code: &Code) -> Self {
        Self {
            code: code.clone(),
            values: Vec::new(),
            words: 0,
            capacity: 0,
            pairs: None,
            partitions: Vec::new(),
            tail_options: Vec::new(),
        }
    }

    fn digits_using(&self, wanted: Method) -> impl Iterator<Item = Digit> + '_ {
        let digits = self.code.all_digits().enumerate();
        let digits = digits.flat_map(|(index, digit)| digit.parts().map(move |part| (index, part)));
        let uses =
            move |&(index, digit): &_| method(digit, index >= self.code.digits.len()) == wanted;
        digits.filter(uses).map(|(_, digit)| digit)
    }

    /// Starts again from heap 0, with sets of `words` words and room for `len` heaps.
    fn reset(&mut self, words: usize, len: u64, settings: &Settings) -> Result<()> {
        let needs = [Modifier::None, Modifier::Distinct, Modifier::NotAllEqual].map(|modifier| {
            let digits =
                self.digits_using(Method::Partitions).filter(|digit| digit.modifier == modifier);
            Some((modifier, digits.map(Partitions::levels_for).max()?))
        });
        let needs = needs.into_iter().flatten();
        let has_triples = self.digits_using(Method::Triples).next().is_some();
        let copies = |modifier| if modifier == Modifier::NotAllEqual { 2 } else { 1 };
        let levels: usize = needs.clone().map(|(modifier, levels)| copies(modifier) * levels).sum();
        let per_heap = 72 + 8 * words * (levels + usize::from(has_triples));
        let what = format_args!("splitting {len} heaps in every way");
        settings.require_memory(u128::from(len) * per_heap as u128, what)?;

        (self.words, self.capacity) = (words, len as usize);
        self.values.clear();
        self.pairs = has_triples.then(|| PairSets::new(words));
        self.partitions.clear();
        self.partitions.extend(
            needs.map(|(modifier, levels)| Partitions::new(modifier, levels, words, len as usize)),
        );
        self.tail_options = vec![vec![0; words]; self.code.tail.len()];
        Ok(())
    }

    /// Brings the sets up to the next heap, and returns its options through the tail.
    fn prepare(&mut self) -> Vec<u64> {
        let heap = self.values.len();
        if let Some(pairs) = &mut self.pairs {
            pairs.complete(&self.values);
        }
        let Some(class) = heap.checked_rem(self.code.tail.len()) else {
            return vec![0; self.words];
        };
        let mut options = std::mem::take(&mut self.tail_options[class]);
        for (removed, &digit) in (self.code.digits.len()..=heap).zip(&self.code.tail) {
            for part in digit.parts() {
                self.add_options(part, heap - removed, method(part, true), &mut options);
            }
        }
        self.tail_options[class].clone_from(&options);
        options
    }

    fn record(&mut self, value: u64, level: Level) {
        let heap = self.values.len();
        self.values.push(u32::try_from(value).expect("a set of 2^32 values never fits in memory"));
        for partitions in self.partitions.iter_mut().filter(|_| heap > 0) {
            partitions.admit(level, heap, value, self.code.most_heaps().is_none());
        }
    }

    /// Each part of a digit that applies to `heap`, with the tokens that its removal leaves.
    fn moves_from(&self, heap: usize) -> impl Iterator<Item = (Digit, usize)> + '_ {
        let digits = (0..=heap).rev().zip(&self.code.digits);
        digits.flat_map(|(tokens, digit)| digit.parts().map(move |part| (part, tokens)))
    }

    fn triples_of(&self, heap: usize) -> Vec<Triples> {
        let moves = self.moves_from(heap).filter(|it| method(it.0, false) == Method::Triples);
        let triples = |(digit, tokens): (Digit, usize)| {
            // The heaps are not all equal exactly when one is below a third.
            let strict = usize::from(digit.modifier == Modifier::NotAllEqual);
            Triples { tokens, largest: tokens.saturating_sub(strict) / 3, resume: 1 }
        };
        moves.map(triples).collect()
    }

    /// The value of the next heap, given some of its options.
    fn mex(&self, mut options: Vec<u64>, head_start: Option<HeadStart>, level: Level) -> u64 {
        let heap = self.values.len();
        for (digit, tokens) in self.moves_from(heap) {
            self.add_options(digit, tokens, method(digit, false), &mut options);
        }
        let Some(pairs) = &self.pairs else { return set::mex(&options, 0) };
        let earlier = head_start.map(|head_start| {
            set::add_xored(&mut options, &head_start.options, 0);
            head_start.searched
        });
        pairs.mex(level, &self.values, &mut self.triples_of(heap), earlier, &mut options).mex
    }

    /// Begins the sets of pairs for the next `count` heaps, and gives each a head start if there are
    /// several.
    fn begin_block(&mut self, count: usize, level: Level) -> Vec<HeadStart> {
        let Some(pairs) = &mut self.pairs else { return Vec::new() };
        pairs.begin(&self.values, count);
        let (Some(pairs), 2..) = (&self.pairs, count) else { return Vec::new() };
        let known = self.values.len();
        let head_start = |heap: usize| {
            let mut options = vec![0; self.words];
            for (digit, tokens) in self.moves_from(heap) {
                if tokens < known {
                    self.add_options(digit, tokens, Method::Listing, &mut options);
                } else if digit.allows(2) && digit.modifier == Modifier::None {
                    set::add_xored(&mut options, pairs.of(tokens), 0);
                }
            }
            let searched =
                pairs.mex(level, &self.values, &mut self.triples_of(heap), None, &mut options);
            HeadStart { options, searched }
        };
        (known..known + count).into_par_iter().with_max_len(1).map(head_start).collect()
    }

    /// Adds the values of what `digit` may leave of `tokens`, apart from [`Method::Triples`].
    fn add_options(&self, digit: Digit, tokens: usize, method: Method, options: &mut [u64]) {
        if digit.allows(tokens.min(1) as u64) {
            set::insert(options, if tokens == 0 { 0 } else { self.values[tokens].into() });
        }
        if method == Method::Partitions {
            let matching = self.partitions.iter().filter(|it| it.modifier == digit.modifier);
            matching.for_each(|partitions| partitions.add_splits(digit, tokens, options));
        } else if digit.modifier == Modifier::AllEqual {
            let most = digit.most_heaps().map_or(tokens, |most| tokens.min(most as usize));
            let counts = (2..=most).filter(|&count| digit.allows(count as u64));
            for count in counts.filter(|&count| tokens.is_multiple_of(count)) {
                set::insert(options, u64::from(self.values[tokens / count]) * (count as u64 % 2));
            }
        } else if digit.allows(2) {
            match (&self.pairs, digit.modifier) {
                (Some(pairs), Modifier::None) => set::add_xored(options, pairs.of(tokens), 0),
                (_, modifier) => {
                    let largest =
                        tokens.saturating_sub(usize::from(modifier != Modifier::None)) / 2;
                    set::add_splits(options, &self.values, tokens, 1..=largest);
                }
            }
        }
    }

    /// Extends `table` up to `end` heaps, or until its values outgrow the sets.
    fn fill(&mut self, table: &mut Packed, end: u64, settings: &Settings) -> Result<()> {
        let (level, mut head_starts) = (settings.vectors, Vec::new().into_iter());
        let block = BLOCK_PER_THREAD * rayon::current_num_threads();
        while table.len() < end {
            let heap = self.values.len();
            if self.pairs.as_ref().is_some_and(|pairs| pairs.len() == heap) {
                let is_shared = heap as u64 == table.len() && is_shared(heap, block);
                let count = if is_shared { block.min(end as usize - heap) } else { 1 };
                head_starts = self.begin_block(count, level).into_iter();
            }
            let options = self.prepare();
            if (heap as u64) < table.len() {
                self.record(table.get(heap as u64), level);
                settings.check_cancelled()?;
                continue;
            }
            let value = self.mex(options, head_starts.next(), level);
            table.push(value);
            // A value too large for the sets widens the table, and so starts them again.
            if value >= 64 * self.words as u64 {
                break;
            }
            self.record(value, level);
        }
        Ok(())
    }
}

/// Whether threads should share the `block` of heaps from `heap` on. A third of each such heap must
/// have a value already.
fn is_shared(heap: usize, block: usize) -> bool {
    rayon::current_num_threads() > 1 && heap >= FIRST_SHARED.max(block)
}

impl Kernel for ValueSets {
    fn step(&mut self, table: &mut Packed, len: u64, settings: &Settings) -> Result<()> {
        let words = (1usize << table.width()).div_ceil(64);
        if table.len() >= self.capacity as u64 {
            self.reset(words, len.max(table.len() * 3 / 2), settings)?;
        } else if words != self.words {
            self.reset(words, self.capacity as u64, settings)?;
        }
        let work = if self.partitions.is_empty() { STEP_WORK.0 } else { STEP_WORK.1 };
        let end = len.min(self.capacity as u64).min(table.len() + work.div_ceil(table.len() + 1));
        let is_shared = self.pairs.is_some() && is_shared(end as usize, 0);
        in_pool(is_shared, || self.fill(table, end, settings))
    }
}
