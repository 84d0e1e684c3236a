//! One thread's share of the work: valuing a position, and searching for what that needs.

use std::collections::HashMap;
use std::sync::atomic::Ordering::Relaxed;
use std::time::Duration;

use super::job::{Job, Moves};
use crate::error::{Error, Result};
use crate::fill::compiled::{Aside, POSITION_STEPS, Seen};
use crate::fill::depth_first::cycle;
use crate::fill::endless::LONGEST_PLAY;
use crate::rules::file::Scratch;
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

pub(super) struct Worker<'j, 'a> {
    scratch: Scratch,
    options: Options<'j, 'a>,
    /// The options that compiled moves leave to the interpreter.
    left_over: Aside,
    /// The steps that the interpreter has taken.
    interpreted: u64,
    /// The buffers of a position that waits while others are searched.
    waiting: Option<Found>,
    searched: u64,
    /// This thread's part of [`Job::search_bytes`].
    bytes: u64,
}

/// Takes in the options of one position.
struct Options<'j, 'a> {
    job: &'j Job<'a>,
    /// The values found outside the box. `None` for the positions on the path of a search.
    beyond: HashMap<Box<[i64]>, Option<u32>>,
    found: Found,
    most_aside: usize,
}

struct Found {
    seen: Seen,
    /// The parts without a value, and for each option set aside, the sum of its other parts and
    /// the end of its share of `parts`.
    parts: Vec<i64>,
    aside: Vec<(u32, usize)>,
}

impl Found {
    fn new(job: &Job<'_>) -> Self {
        Self { seen: Seen::of(job.wanted, 64), parts: Vec::new(), aside: Vec::new() }
    }
}

impl Options<'_, '_> {
    /// Forgets the options of the position before.
    #[inline]
    fn begin(&mut self, most_aside: usize) -> &mut Self {
        self.found.seen.clear();
        self.found.parts.clear();
        self.found.aside.clear();
        self.most_aside = most_aside;
        self
    }

    #[inline]
    fn known(&self, position: &[i64]) -> Option<u32> {
        match self.job.memo.slot(position) {
            Some(slot) => self.job.memo.get(slot),
            None => *self.beyond.get(position)?,
        }
    }

    #[inline]
    fn option(&mut self, parts: &[i64]) -> Visited {
        // Under misère play the finished game is won by the player to move.
        let mut sum = u32::from(self.job.wanted.is_outcomes() && parts.is_empty());
        let before = self.found.parts.len();
        for part in parts.chunks(self.job.axes.len()) {
            match self.known(part) {
                Some(value) => sum ^= value,
                None => self.found.parts.extend_from_slice(part),
            }
        }
        if self.found.parts.len() == before {
            self.found.seen.insert(sum);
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
}

impl<'j, 'a> Worker<'j, 'a> {
    pub(super) fn new(job: &'j Job<'a>) -> Self {
        Self {
            scratch: Scratch::for_nimbers(
                job.settings.memory / rayon::current_num_threads() as u64,
            ),
            options: Options { job, beyond: HashMap::new(), found: Found::new(job), most_aside: 0 },
            left_over: Aside::default(),
            interpreted: 0,
            waiting: None,
            searched: 0,
            bytes: 0,
        }
    }

    /// Whether so much has been interpreted that compiling the moves pays.
    pub(super) fn wants_code(&self) -> bool {
        self.interpreted >= self.options.job.compile_after
    }

    /// The values of the options of the last position that was gathered.
    #[inline]
    pub(super) fn seen(&mut self) -> &mut Seen {
        &mut self.options.found.seen
    }

    /// Goes through the options of `position`. Returns the steps, unless it broke off.
    fn attempt(
        &mut self,
        position: &[i64],
        moves: &Moves<'a>,
        most_aside: usize,
    ) -> Result<Option<u64>> {
        let walked = match self.attempt_compiled(position, moves, most_aside) {
            Ok(None) => {
                let (rules, options) = (self.options.job.rules, self.options.begin(most_aside));
                let (own, scratch) =
                    (moves.of_kind[rules.split(position).0].iter(), &mut self.scratch);
                let walked =
                    rules.walk_moves(position, own.copied(), scratch, &mut |it| options.option(it));
                self.interpreted += POSITION_STEPS + walked.as_ref().unwrap_or(&0);
                walked.map(Some)
            }
            walked => walked,
        };
        walked.or_else(|halt| halt.into_result().map(|()| None))
    }

    /// As [`Self::attempt`], but `None` if the position is left to the interpreter.
    #[inline]
    fn attempt_compiled(
        &mut self,
        position: &[i64],
        moves: &Moves<'a>,
        most_aside: usize,
    ) -> Result<Option<u64>, Halt> {
        let job = self.options.job;
        let has_code = self.wants_code() && job.memo.slot(position).is_some();
        let Some(code) = has_code.then(|| moves.code(job)).flatten() else { return Ok(None) };
        let options = self.options.begin(most_aside);
        let aside = (&mut self.left_over, most_aside.min(ASIDE_IN_ROW));
        let steps = code.gather(&job.memo.slots, position, &mut options.found.seen, aside);
        for option in self.left_over.options(&moves.of_kind[job.rules.split(position).0]) {
            job.rules
                .walk_option(position, option, &mut self.scratch, &mut |it| options.option(it))?;
        }
        Ok(steps)
    }

    /// Values the position of the box that has `slot`, unless another thread fails first. Returns
    /// the steps.
    #[inline]
    pub(super) fn settle(&mut self, position: &[i64], slot: usize) -> Result<u64> {
        let job = self.options.job;
        let Some(steps) = self.gather(position, &job.moves)? else { return Ok(0) };
        job.memo.set(slot, self.seen().value(job.wanted));
        Ok(steps)
    }

    /// Finds the values of the options that `moves` give from a position of the box. Returns the
    /// steps, unless another thread fails first.
    #[inline]
    pub(super) fn gather(&mut self, position: &[i64], moves: &Moves<'a>) -> Result<Option<u64>> {
        loop {
            let steps = self.attempt(position, moves, ASIDE_IN_ROW)?;
            if !self.options.found.aside.is_empty() {
                let spare = self.waiting.take().unwrap_or_else(|| Found::new(self.options.job));
                let mut found = std::mem::replace(&mut self.options.found, spare);
                let is_complete = self.complete(position, &mut found)?;
                self.waiting = Some(std::mem::replace(&mut self.options.found, found));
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
            found.seen.insert(sum);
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
            let steps = self.attempt(position, &job.moves, *most_aside)?;
            self.check(dimension, wanted.len(), steps)?;
            let Options { found, beyond, .. } = &mut self.options;
            if !found.aside.is_empty() {
                *most_aside = most_aside.saturating_mul(4);
                wanted.extend_from_slice(&found.parts);
                continue;
            }
            let value = found.seen.value(job.wanted);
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
            self.attempt(&position, &job.moves, ASIDE_IN_SEARCH)?;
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
