//! One thread's share of the work: valuing a position, and searching for what that needs.

use std::collections::HashMap;
use std::sync::atomic::Ordering::Relaxed;
use std::time::Duration;

use super::job::Job;
use super::listing::Listing;
use super::memo::UNKNOWN;
use crate::error::{Error, Result};
use crate::expr::Column;
use crate::fill::depth_first::cycle;
use crate::fill::endless::LONGEST_PLAY;
use crate::nimber::Convention;
use crate::rules::file::options::Move;
use crate::rules::file::{Affine, LaneWalk, Scratch, Sink, Terms};
use crate::rules::{Halt, Visited};

/// A walk from a position of a row is broken off when it has set this many options aside.
const ASIDE_IN_ROW: usize = 1 << 16;

/// Likewise the first walk from a position in a search. Keeping all options would take memory
/// quadratic in the depth of the search.
const ASIDE_IN_SEARCH: usize = 8;

/// A walk is also broken off once the parts set aside hold this many integers, as long sums do.
const MOST_INTEGERS_ASIDE: usize = 1 << 18;

/// A search this far outside the table looks ahead, to see whether play ever ends.
const LOOKAHEAD_DEPTH: usize = 1 << 14;

/// A wait spins for about as long as a position takes, and then naps. Threads that only yield to
/// each other tend to be left on one core.
const SPINS: u32 = 1000;
const NAP: Duration = Duration::from_micros(50);

/// What a position in a search costs besides its coordinates, with room for the map to double.
const ENTRY_BYTES: u64 = 128;

/// The searched positions between two looks at the memory and at a request to stop.
const CHECK_EVERY: u64 = 1 << 8;

pub(super) struct Worker<'a> {
    scratch: Scratch,
    options: Options<'a>,
    lane_walk: LaneWalk,
    /// For each kind of position.
    listings: Vec<Listing>,
    /// The buffers of a position that waits while others are searched.
    waiting: Found,
    searched: u64,
    /// This thread's part of [`Job::search_bytes`].
    bytes: u64,
}

/// Takes in the options of one position.
struct Options<'a> {
    job: &'a Job<'a>,
    /// The values found outside the box. `None` for the positions on the path of a search.
    beyond: HashMap<Box<[i64]>, Option<u32>>,
    found: Found,
    most_aside: usize,
    ranks: Vec<u64>,
    sums: Vec<u32>,
    /// The ranks of the parts of a progression, and one of its options.
    strides: Vec<Affine>,
    term: Vec<i64>,
}

#[derive(Default)]
struct Found {
    /// A value has been seen if it holds the stamp.
    seen: Vec<u64>,
    stamp: u64,
    /// The parts without a value, and for each option set aside, the sum of its other parts and
    /// the end of its share of `parts`.
    parts: Vec<i64>,
    aside: Vec<(u32, usize)>,
}

impl Found {
    #[inline]
    fn insert(&mut self, value: u32) {
        if value as usize >= self.seen.len() {
            self.seen.resize(value as usize + 1, 0);
        }
        self.seen[value as usize] = self.stamp;
    }

    #[inline]
    fn has(&self, value: u32) -> bool {
        self.seen.get(value as usize) == Some(&self.stamp)
    }

    /// The mex. Under misère play, 0 only if there are moves and all reach N-positions.
    fn value(&self, convention: Convention) -> u32 {
        if convention.is_misere() {
            return u32::from(self.has(0) || !self.has(1));
        }
        self.seen.iter().take_while(|&&stamp| stamp == self.stamp).count() as u32
    }
}

impl Options<'_> {
    #[inline]
    fn known(&self, position: &[i64]) -> Option<u32> {
        match self.job.memo.slot(position) {
            Some(slot) => self.job.memo.get(slot),
            None => *self.beyond.get(position)?,
        }
    }
}

impl Sink for Options<'_> {
    const TAKES_BATCHES: bool = true;

    #[inline]
    fn option(&mut self, parts: &[i64]) -> Visited {
        // Under misère play the finished game is won by the player to move.
        let mut sum = u32::from(self.job.convention.is_misere() && parts.is_empty());
        let before = self.found.parts.len();
        for part in parts.chunks(self.job.axes.len()) {
            match self.known(part) {
                Some(value) => sum ^= value,
                None => self.found.parts.extend_from_slice(part),
            }
        }
        if self.found.parts.len() == before {
            self.found.insert(sum);
            return Ok(());
        }
        self.found.aside.push((sum, self.found.parts.len()));
        let has_room = self.found.parts.len() < MOST_INTEGERS_ASIDE;
        if has_room && self.found.aside.len() < self.most_aside {
            Ok(())
        } else {
            Err(Halt::Enough)
        }
    }

    fn batch(&mut self, parts: &[Column<'_>], lanes: usize) -> Visited {
        self.sums.clear();
        self.sums.resize(lanes, u32::from(self.job.convention.is_misere() && parts.is_empty()));
        for part in parts.chunks(self.job.axes.len()) {
            self.job.memo.add(part, &mut self.ranks, &mut self.sums);
        }
        let (mut lane, mut option) = (0, Vec::new());
        loop {
            let (seen, stamp) = (&mut self.found.seen[..], self.found.stamp);
            let noted = |&&sum: &&u32| seen.get_mut(sum as usize).map(|it| *it = stamp).is_some();
            lane += self.sums[lane..].iter().take_while(noted).count();
            match self.sums.get(lane) {
                None => return Ok(()),
                Some(&UNKNOWN) => {
                    option.clear();
                    option.extend(parts.iter().map(|column| column.get(lane)));
                    self.option(&option)?;
                }
                Some(&sum) => self.found.insert(sum),
            }
            lane += 1;
        }
    }

    #[inline]
    fn progression(&mut self, parts: &[Affine], mut terms: Terms<'_>) -> Visited {
        if parts.is_empty() {
            return self.option(&[]);
        }
        let memo = self.job.memo;
        let is_inside = memo.locate(parts, terms, &mut self.strides);
        loop {
            if is_inside {
                let Found { seen, stamp, .. } = &mut self.found;
                terms = terms.skip(memo.stamp(&self.strides, terms, seen, *stamp));
            }
            if terms.len() == 0 {
                return Ok(());
            }
            let mut term = std::mem::take(&mut self.term);
            term.clear();
            term.extend(parts.iter().map(|part| part.at(terms.index(0))));
            let visited = self.option(&term);
            (self.term, terms) = (term, terms.skip(1));
            visited?;
        }
    }
}

impl<'a> Worker<'a> {
    pub(super) fn new(job: &'a Job<'a>) -> Self {
        let options = Options {
            job,
            beyond: HashMap::new(),
            found: Found::default(),
            most_aside: 0,
            ranks: Vec::new(),
            sums: Vec::new(),
            strides: Vec::new(),
            term: Vec::new(),
        };
        Self {
            scratch: Scratch::within(job.settings.memory / rayon::current_num_threads() as u64),
            options,
            lane_walk: LaneWalk::default(),
            listings: job.rules.kinds.iter().map(|_| Listing::default()).collect(),
            waiting: Found::default(),
            searched: 0,
            bytes: 0,
        }
    }

    /// Walks through the options of `position`. Returns the steps, unless it broke off.
    fn attempt<'m>(
        &mut self,
        position: &[i64],
        moves: impl IntoIterator<Item = &'m Move>,
        most_aside: usize,
    ) -> Result<Option<u64>> {
        let Options { job, found, .. } = &mut self.options;
        let rules = job.rules;
        found.stamp += 1;
        found.parts.clear();
        found.aside.clear();
        self.options.most_aside = most_aside;
        let walked = rules.walk_moves(position, moves, &mut self.scratch, &mut self.options);
        walked.map(Some).or_else(|halt| halt.into_result().map(|()| None))
    }

    /// Values the position of the box that has `slot`, unless another thread fails first. Returns
    /// the steps.
    #[inline]
    pub(super) fn settle(&mut self, position: &[i64], slot: usize) -> Result<u64> {
        let (job, last) = (self.options.job, position.len() - 1);
        let left = (job.axes[last].last() - position[last]) as u64 + 1;
        let Some(steps) = self.gather(position, left, job.rules.moves(position).iter())? else {
            return Ok(0);
        };
        job.memo.set(slot, self.options.found.value(job.convention));
        Ok(steps)
    }

    /// Whether the last position that was gathered has an option with this value.
    #[inline]
    pub(super) fn has_found(&self, value: u32) -> bool {
        self.options.found.has(value)
    }

    /// Finds the values of the options that `moves` give from a position of the box, which is the
    /// first of `left` that follow each other in the last coordinate. Returns the steps, unless
    /// another thread fails first.
    #[inline]
    pub(super) fn gather<'m>(
        &mut self,
        position: &[i64],
        left: u64,
        moves: impl Iterator<Item = &'m Move> + Clone,
    ) -> Result<Option<u64>> {
        let Options { job: Job { rules, memo, convention, .. }, found, .. } = &mut self.options;
        let listing = &mut self.listings[rules.split(position).0];
        if let Some(lane) =
            listing.lane((rules, memo), moves.clone(), (position, left), &mut self.lane_walk)
        {
            found.stamp += 1;
            let finished = convention.is_misere().into();
            let steps = listing.values(memo, lane, finished, |value| found.insert(value));
            if steps.is_some() {
                return Ok(steps);
            }
        }
        self.walk(position, moves)
    }

    /// As [`Self::gather`], for one position on its own.
    fn walk<'m>(
        &mut self,
        position: &[i64],
        moves: impl Iterator<Item = &'m Move> + Clone,
    ) -> Result<Option<u64>> {
        loop {
            let steps = self.attempt(position, moves.clone(), ASIDE_IN_ROW)?;
            if !self.options.found.aside.is_empty() {
                let spare = std::mem::take(&mut self.waiting);
                let mut found = std::mem::replace(&mut self.options.found, spare);
                let is_complete = self.complete(position, &mut found)?;
                self.waiting = std::mem::replace(&mut self.options.found, found);
                if !is_complete {
                    return Ok(None);
                }
            }
            if steps.is_some() {
                return Ok(steps);
            }
        }
    }

    /// Adds the options that were set aside. `false` if another thread fails first.
    fn complete(&mut self, position: &[i64], found: &mut Found) -> Result<bool> {
        let (job, mut start) = (self.options.job, 0);
        for index in 0..found.aside.len() {
            let (mut sum, end) = found.aside[index];
            for part in found.parts[start..end].chunks(position.len()) {
                let mut spins = 0;
                sum ^= loop {
                    match self.options.known(part) {
                        Some(value) => break value,
                        None if job.failed.load(Relaxed) => return Ok(false),
                        None if !job.comes_before(part, position) => self.search(part)?,
                        None if spins < SPINS => {
                            spins += 1;
                            std::hint::spin_loop();
                        }
                        None => std::thread::sleep(NAP),
                    }
                };
            }
            found.insert(sum);
            start = end;
        }
        Ok(true)
    }

    /// Values `root` and all that it needs, unless another thread fails first. The stack is its
    /// own, so a long game cannot overflow the thread's.
    fn search(&mut self, root: &[i64]) -> Result<()> {
        let (job, dimension) = (self.options.job, root.len());
        // For each position on the path: where its wanted parts begin, and how many options it may set aside.
        let (mut path, mut frames) = (Vec::new(), Vec::<(usize, usize)>::new());
        let (mut wanted, mut outside, mut has_looked) = (root.to_vec(), 0, false);
        while !job.failed.load(Relaxed) {
            if wanted.len() > frames.last().map_or(0, |frame| frame.0) {
                let start = wanted.len() - dimension;
                let part = &wanted[start..];
                if self.options.known(part).is_none() {
                    if self.options.beyond.insert(part.into(), None).is_some() {
                        return Err(cycle(path.chunks(dimension), part, |it| job.rules.spell(it)));
                    }
                    outside += usize::from(job.memo.slot(part).is_none());
                    path.extend_from_slice(part);
                    frames.push((start, ASIDE_IN_SEARCH));
                }
                wanted.truncate(start);
                continue;
            }
            let Some((_, most_aside)) = frames.last_mut() else { break };
            let position = &path[path.len() - dimension..];
            if outside > LONGEST_PLAY {
                return Err(endless(job, root, position));
            }
            if outside >= LOOKAHEAD_DEPTH && !std::mem::replace(&mut has_looked, true) {
                self.look_ahead(root, position, outside)?;
            }
            let steps = self.attempt(position, job.rules.moves(position), *most_aside)?;
            self.check(dimension, wanted.len(), steps)?;
            let Options { found, beyond, .. } = &mut self.options;
            if !found.aside.is_empty() {
                *most_aside = most_aside.saturating_mul(4);
                wanted.extend_from_slice(&found.parts);
                continue;
            }
            let value = found.value(job.convention);
            if let Some(slot) = job.memo.slot(position) {
                job.memo.set(slot, value);
                beyond.remove(position);
            } else {
                *beyond.get_mut(position).expect("a position on the path") = Some(value);
                outside -= 1;
            }
            frames.pop();
            path.truncate(path.len() - dimension);
        }
        Ok(())
    }

    /// Follows the line of play that the search would take from `start`, which is already `outside`
    /// moves outside the table, and fails if it runs too far. It remembers nothing, so an endless
    /// game is refused in a fraction of the time and none of the memory. A cycle is left for the
    /// search to report, and is noticed by comparing with the position after 1, 2, 4, … moves.
    fn look_ahead(&mut self, root: &[i64], start: &[i64], mut outside: usize) -> Result<()> {
        let job = self.options.job;
        let (mut position, mut landmark) = (start.to_vec(), Vec::new());
        for moves in 1u64.. {
            self.attempt(&position, job.rules.moves(&position), ASIDE_IN_SEARCH)?;
            let unknown = self.options.found.parts.rchunks(start.len()).next();
            let Some(next) = unknown.filter(|&next| next != landmark) else { break };
            position.copy_from_slice(next);
            if moves.is_power_of_two() {
                landmark.clone_from(&position);
            }
            outside += usize::from(job.memo.slot(&position).is_none());
            if outside > LONGEST_PLAY {
                return Err(endless(job, root, &position));
            }
            if moves.is_multiple_of(CHECK_EVERY) {
                job.settings.check_cancelled()?;
            }
        }
        Ok(())
    }

    fn check(&mut self, dimension: usize, wanted: usize, steps: Option<u64>) -> Result<()> {
        self.searched += 1;
        if !self.searched.is_multiple_of(CHECK_EVERY) && steps.is_some_and(|steps| steps < 1 << 16)
        {
            return Ok(());
        }
        let (job, positions) = (self.options.job, self.options.beyond.len() as u64);
        let bytes = positions * (ENTRY_BYTES + 16 * dimension as u64) + 16 * wanted as u64;
        let grown = bytes.saturating_sub(self.bytes);
        self.bytes += grown;
        let all = job.search_bytes.fetch_add(grown, Relaxed) + grown;
        let what = format_args!("following the moves to {positions} further positions");
        job.settings.require_memory(job.memo.held_bytes() + u128::from(all), what)?;
        job.settings.check_cancelled()
    }
}

fn endless(job: &Job<'_>, root: &[i64], reached: &[i64]) -> Error {
    let [root, reached] = [root, reached].map(|position| job.rules.spell(position));
    Error::limit(format_args!(
        "play from {root} runs for more than {LONGEST_PLAY} moves outside the table, to \
         {reached}, and may never end; bound the moves with `if` or `domain`, or widen the table"
    ))
}
