//! One thread's depth-first search.

use std::mem::needs_drop;
use std::ops::Range;
use std::sync::atomic::Ordering::Relaxed;

use parking_lot::RwLockReadGuard;

use super::UNIT;
use super::memo::{Fact, Key, Memo, REFUTABLE};
use super::options::{Options, Part, Sum};
use super::question::Question;
use super::shared::{BATCH, Shared};
use crate::error::Error;
use crate::nimber::Mex;

/// The effort of a unit of size outside an option's largest part, where it adds little to the work.
const SMALL_PART_UNIT: i64 = UNIT * 3 / 10;

/// Why a search ended without an answer.
pub(super) enum Stop {
    /// Another thread has answered the question at this depth of the path.
    Answered(usize),
    /// The search has ended for all threads.
    Over,
    /// The search has outgrown what is tried before threads are started.
    Outgrown,
    Failed(Box<Error>),
}

type Searched<T> = Result<T, Stop>;

/// The value that stands for the question "what is the nimber?".
const ANY: u64 = u64::MAX;

/// How far a worker may go.
#[derive(Clone, Copy)]
pub(super) struct Reach {
    pub(super) depth: usize,
    pub(super) positions: u64,
    pub(super) has_company: bool,
}

pub(super) struct Worker<'a, K> {
    shared: &'a Shared<'a, K>,
    memo: RwLockReadGuard<'a, Memo<K>>,
    options: Options<K>,
    /// The open questions: the index of a part, and the value that is asked about.
    path: Vec<(usize, u64)>,
    reach: Reach,
    positions: u64,
    reported: u64,
    /// The slots that this thread has filled since it last reported, and what their keys hold.
    filled: (usize, u64),
}

impl<'a, K: Key> Worker<'a, K> {
    pub(super) fn new(shared: &'a Shared<'a, K>, reach: Reach) -> Self {
        let (memo, options) = (shared.memo(), Options::default());
        Self {
            shared,
            memo,
            options,
            path: Vec::new(),
            reach,
            positions: 0,
            reported: 0,
            filled: (0, 0),
        }
    }

    /// The nimber of `position`. If `value` is given, any other number may stand for "not that".
    pub(super) fn run(mut self, position: &K, value: Option<u64>) -> Searched<u64> {
        self.shared.arena.split(position, &mut self.options);
        self.options.look_up((0, 0), &self.memo);
        let sum = self.options.sums[0];
        let answer = match value {
            Some(value) => self.sum_is(sum, value).map(|is| value ^ u64::from(!is)),
            None => self.nimber_of(sum.heap, sum.parts()),
        };
        self.shared.count(self.positions - self.reported, self.filled);
        answer
    }

    #[inline(always)]
    fn fact(&self, part: usize) -> Fact {
        let Part { key, hash, .. } = &self.options.parts[part];
        self.memo.get(key, *hash)
    }

    fn nimber_of(&mut self, heap: u64, mut parts: Range<usize>) -> Searched<u64> {
        parts.try_fold(heap, |sum, part| {
            Ok(sum ^ self.ask(part, ANY)?.nimber().expect("the answer to this question"))
        })
    }

    /// Solves the small parts exactly, and puts the question to the largest.
    fn sum_is(&mut self, sum: Sum, value: u64) -> Searched<bool> {
        let mut small = sum.parts();
        let Some(largest) = small.next_back() else { return Ok(sum.heap == value) };
        let value = value ^ self.nimber_of(sum.heap, small)?;
        Ok(self.ask(largest, value)?.answer(value) == Some(true))
    }

    /// A fact that says whether the nimber of `part` is `value`, or for [`ANY`] what it is.
    fn ask(&mut self, part: usize, value: u64) -> Searched<Fact> {
        loop {
            let known = self.fact(part);
            if known.answer(value).is_some() {
                return Ok(known);
            }
            let (depth, began) = (self.path.len(), self.positions);
            if depth == self.reach.depth {
                return Err(self.too_deep());
            }
            let Part { key, hash, .. } = self.options.parts[part].clone();
            self.path.push((part, value));
            let mark = self.reach.has_company.then(|| self.shared.mark(hash, depth)).flatten();
            let found = self.search(&key, known, value);
            self.path.pop();
            drop(mark);
            match found {
                Ok(fact) => {
                    let fact = fact.costing(self.positions - began);
                    let bytes =
                        if needs_drop::<K>() { self.shared.arena.bytes_of(&key) } else { 0 };
                    if self.memo.add(key, hash, fact) {
                        self.filled = (self.filled.0 + 1, self.filled.1 + bytes);
                    }
                    if self.positions - self.reported >= BATCH {
                        self.report()?;
                    }
                    return Ok(fact);
                }
                Err(Stop::Answered(at)) if at == depth => {}
                Err(stop) => return Err(stop),
            }
        }
    }

    /// As [`Self::ask`], where the memo has only what is `known`.
    #[inline(always)]
    fn search(&mut self, key: &K, known: Fact, value: u64) -> Searched<Fact> {
        if let Some(fact) = self.ask_game(key, known, value) {
            return Ok(fact);
        }
        let height = self.options.height();
        let refuted = known.refuted() | self.list_options(key, value);
        let _held = if needs_drop::<K>() { Some(self.hold_options(height.1)?) } else { None };
        let found = self.decide(height.0..self.options.sums.len(), refuted, value);
        self.options.truncate(height);
        self.positions += 1;
        found
    }

    /// The answer of the game's own search, if it has one for `key`.
    #[inline(always)]
    fn ask_game(&mut self, key: &K, mut known: Fact, value: u64) -> Option<Fact> {
        while known.answer(value).is_none() {
            // The nimber is the first value that is not refuted.
            let asked = if value == ANY { known.refuted().trailing_ones().into() } else { value };
            let (fact, positions) =
                (asked < REFUTABLE).then(|| self.shared.arena.answer(key, asked))??;
            (known, self.positions) = (known.and(fact), self.positions + positions);
        }
        Some(known)
    }

    /// Counts the memory of the parts from this `height` on. Only a key that must be dropped has any.
    fn hold_options(&self, height: usize) -> Searched<impl Sized + use<'a, K>> {
        let parts = self.options.parts[height..].iter();
        let bytes = parts.map(|part| self.shared.arena.bytes_of(&part.key)).sum();
        self.shared.hold(bytes).map_err(|error| Stop::Failed(Box::new(error)))
    }

    /// Answers a question about the component that has these `options`, and none of the `refuted`
    /// values.
    fn decide(&mut self, options: Range<usize>, mut refuted: u64, value: u64) -> Searched<Fact> {
        if value < REFUTABLE && refuted >> value & 1 == 1 {
            return Ok(Fact::none_of(refuted));
        }
        self.put_in_order(options.clone());
        let is_refutable = value < REFUTABLE;
        if is_refutable && self.some_option_is(options.clone(), value)? {
            return Ok(Fact::none_of(refuted | 1 << value));
        }
        loop {
            let least = u64::from(refuted.trailing_ones());
            if least >= REFUTABLE {
                return self.mex(options).map(Fact::exactly);
            }
            if least == value || !self.some_option_is(options.clone(), least)? {
                return Ok(Fact::exactly(least));
            }
            refuted |= 1 << least;
        }
    }

    /// Pushes the options of `key`, or enough of them to refute `value`. Returns the nimbers below
    /// 64 that the memo shows them to have.
    fn list_options(&mut self, key: &K, value: u64) -> u64 {
        let mut question = Question::new(&self.memo, value, &self.options);
        self.shared.arena.options(key, &mut self.options, &mut question);
        question.look_up(&mut self.options)
    }

    /// Sorts the options from the quickest to search. Each value already refuted of an option shows
    /// that some of its own options are known, and counts as one unit of size less.
    fn put_in_order(&mut self, options: Range<usize>) {
        let Options { sums, parts, .. } = &mut self.options;
        for sum in &mut sums[options.clone()] {
            if let [small @ .., largest] = &parts[sum.parts()] {
                let small: i64 = small.iter().map(|part| i64::from(part.size)).sum();
                let known = i64::from(sum.fact.refuted().count_ones());
                sum.cost = self.shared.arena.effort(&largest.key, largest.size)
                    + SMALL_PART_UNIT * small
                    - UNIT * known;
            }
        }
        sums[options].sort_unstable_by_key(|sum| sum.cost);
    }

    fn some_option_is(&mut self, options: Range<usize>, value: u64) -> Searched<bool> {
        let (mut postponed, mut is_first) = (Vec::new(), true);
        for index in options {
            let sum = self.options.sums[index];
            if sum.fact.answer(value ^ sum.heap) == Some(false) {
                continue;
            }
            // The first option often settles the question, so all threads work on it together.
            if self.reach.has_company && !is_first && self.is_taken(sum) {
                postponed.push(sum);
                continue;
            }
            is_first &= sum.parts().is_empty();
            if self.sum_is(sum, value)? {
                return Ok(true);
            }
        }
        for sum in postponed {
            if self.sum_is(sum, value)? {
                return Ok(true);
            }
        }
        Ok(false)
    }

    /// Whether another thread is searching the largest part of `sum`.
    fn is_taken(&self, sum: Sum) -> bool {
        let largest = sum.parts().next_back();
        largest.is_some_and(|part| {
            self.shared.is_marked(self.options.parts[part].hash, self.path.len())
        })
    }

    /// The plain rule, for nimbers too large for a set of refuted values.
    #[cold]
    fn mex(&mut self, options: Range<usize>) -> Searched<u64> {
        let mut mex = Mex::default();
        for index in options {
            let sum = self.options.sums[index];
            mex.insert(self.nimber_of(sum.heap, sum.parts())?);
        }
        Ok(mex.take())
    }

    #[cold]
    fn too_deep(&self) -> Stop {
        if self.reach.positions < u64::MAX {
            return Stop::Outgrown;
        }
        Stop::Failed(Box::new(Error::limit(format_args!(
            "a line of play goes on for more than {} moves; check that the game always ends",
            self.reach.depth
        ))))
    }

    /// Lets the memo be tended, and gives up whatever no longer needs an answer.
    #[cold]
    fn report(&mut self) -> Searched<()> {
        let positions = self.positions - std::mem::replace(&mut self.reported, self.positions);
        self.shared.count(positions, std::mem::take(&mut self.filled));
        if self.shared.needs_tending() {
            let tended = RwLockReadGuard::unlocked(&mut self.memo, || self.shared.tend());
            tended.map_err(|error| Stop::Failed(Box::new(error)))?;
        }
        if self.shared.is_over.load(Relaxed) {
            return Err(Stop::Over);
        }
        if self.positions >= self.reach.positions {
            return Err(Stop::Outgrown);
        }
        let shared_path = if self.reach.has_company { &self.path[..] } else { &[] };
        let is_answered = |&(part, value): &(usize, u64)| self.fact(part).answer(value).is_some();
        let answered = shared_path.iter().take(64).position(is_answered);
        answered.map_or(Ok(()), |depth| Err(Stop::Answered(depth)))
    }
}
