//! Fills the nimbers of a rule file some of whose moves slide, without listing those options.
//!
//! The options of a slide with one direction are those that it has from the position one step
//! back, and the few at its offsets. So each line keeps the set of their nimbers so far. With more
//! directions, each line of a later one gathers the sets of the lines of the one before.
//!
//! ```text
//! cut the box into blocks; for each diagonal wave of them, in parallel, and each position:
//!     add the nimbers at each slide's offsets to its lines through the position
//!     walk the moves that do not slide
//!     take the mex of all those sets
//! ```
//!
//! No slide joins two blocks of a wave, provided that none raises a coordinate. Otherwise the whole
//! region is one block.

mod row;
mod store;
#[cfg(test)]
mod tests;

use std::ops::Range;
use std::sync::atomic::AtomicU64;

use parking_lot::Mutex;
use rayon::prelude::*;

use super::job::{Job, Moves};
use super::memo::{Layout, Memo};
use crate::error::{ErrorKind, Result};
use crate::fill::Wanted;
use crate::fill::line_sets::LineSets;
use crate::rules::file::RuleFile;
use crate::rules::file::options::Move;
use crate::rules::file::slides::{LineNumbers, Region, Slide, Vector};
use crate::settings::Settings;
use crate::table::{Axis, Packed};
use row::RowFiller;
use store::{Pending, Store};

/// The positions in a block: enough to hide the wait at the end of a wave, few enough that its
/// lines stay in cache.
const BLOCK: i64 = 1 << 16;

/// Each of the first two coordinates is cut into at least this many parts, for the threads.
const FEWEST_CUTS: i64 = 8;

/// The lines of one direction of one slide.
struct Parallels {
    numbers: LineNumbers,
    /// Where its lines begin among all.
    first: usize,
    /// The step of the direction, if it lies along the rows.
    along: Option<i64>,
}

/// A slide that is not just a line.
struct OffsetSlide {
    offsets: Vec<Vector>,
    /// One for each direction. The last holds the nimbers of the options.
    parallels: Vec<usize>,
}

/// How the slides are followed.
struct LinePlan {
    /// First those of the plain lines, then the last of each other slide, then the rest.
    all: Vec<Parallels>,
    plain: usize,
    /// How many of them hold the nimbers of options.
    read: usize,
    others: Vec<OffsetSlide>,
    lines: u64,
}

impl LinePlan {
    fn new(region: &Region) -> Option<Self> {
        let (lines, slides): (Vec<_>, Vec<_>) = region.slides.iter().partition(|it| it.is_line());
        let mut directions: Vec<_> = lines.iter().map(|line| &line.directions[0]).collect();
        let start =
            |it: &&Slide| OffsetSlide { offsets: it.offsets.clone(), parallels: Vec::new() };
        let mut others: Vec<_> = slides.iter().map(start).collect();
        let read = lines.len() + slides.iter().filter(|it| !it.directions.is_empty()).count();
        for depth in 0..slides.iter().map(|slide| slide.directions.len()).max().unwrap_or(0) {
            for (other, slide) in others.iter_mut().zip(&slides) {
                if let Some(direction) = slide.directions.get(depth) {
                    other.parallels.insert(0, directions.len());
                    directions.push(direction);
                }
            }
        }
        let (mut all, mut count) = (Vec::new(), 0u64);
        for direction in directions {
            let (numbers, (&step, outer)) = (region.lines(direction)?, direction.split_last()?);
            let first = usize::try_from(count).ok()?;
            count = count.checked_add(numbers.count())?;
            all.push(Parallels {
                numbers,
                first,
                along: outer.iter().all(|&it| it == 0).then_some(step),
            });
        }
        Some(Self { all, plain: lines.len(), read, others, lines: count })
    }
}

/// What the threads share.
struct Engine<'j, 'a> {
    job: &'j Job<'a>,
    region: &'j Region,
    plan: &'j LinePlan,
    sets: LineSets<2>,
    /// The moves that do not slide, if there are any.
    rest: Option<Moves<'a>>,
    /// Takes the values in the place of the job's memo, if none is ever read.
    store: Option<Store<'a>>,
    /// The positions that the blocks have passed.
    done: AtomicU64,
}

/// The nimbers or the lengths of the positions within `axes`. `None` if too little slides, if the lines do not fit
/// in memory or if the rules have a fault, all of which the general path deals with.
pub(super) fn fill(
    rules: &RuleFile,
    axes: &[Axis],
    wanted: Wanted,
    settings: &Settings,
) -> Result<Option<Packed>> {
    let Some((region, rest)) = region_and_rest(rules, axes) else { return Ok(None) };
    let Some(plan) = LinePlan::new(&region) else { return Ok(None) };
    let mut whole = axes.to_vec();
    for (&column, &size) in region.columns.iter().zip(&region.sizes) {
        whole[column] = Axis { first: 0, len: size as u64 };
    }
    let layout = match (rest.is_empty(), plan.others.is_empty() && region.columns.is_sorted()) {
        (true, true) if region.only_lowers() => Layout::Numbered,
        (true, _) => Layout::Compact,
        (false, _) => Layout::Strided,
    };
    let Ok(memo) = Memo::new(rules, &whole, layout, settings) else { return Ok(None) };
    let store = (layout == Layout::Numbered).then(|| Store::new(memo.len(), settings));
    // The nimbers on a line differ, so the longest is a fair guess at how large they grow.
    let longest = region.longest_line();
    let packed = store.as_ref().map_or(Ok(0), |store| store.require_room(longest - 1))?;
    let copy = if whole == axes { 0 } else { packed };
    let room = u128::from(settings.memory).saturating_sub(memo.held_bytes() + packed + copy);
    let sets = match wanted.lengths() {
        Some(lengths) => {
            (4 * u128::from(plan.lines) <= room).then(|| LineSets::of_lengths(plan.lines, lengths))
        }
        None => LineSets::within(room, plan.lines, longest, memo.len()),
    };
    let Some(sets) = sets else { return Ok(None) };
    let mut job = Job::new(rules, &memo, whole, wanted, settings);
    job.takes_turns = false;
    let (rest, done) = ((!rest.is_empty()).then(|| Moves::new(vec![rest])), AtomicU64::new(0));
    let engine = Engine { job: &job, region: &region, plan: &plan, sets, rest, store, done };
    // From inside the pool, handing out a wave wakes no thread that is then only waited for.
    match rayon::scope(|_| engine.fill_waves()) {
        Err(error) if error.kind() == ErrorKind::Input => return Ok(None),
        filled => filled?,
    }
    drop(engine.sets);
    Ok(Some(match engine.store.map(Store::into_values) {
        Some(values) if job.axes == axes => values,
        Some(values) => memo.part(axes, |slot| values.get(slot as u64) as u32),
        None => memo.packed(axes),
    }))
}

/// The moves that a table of nimbers within `axes` walks, if the others slide.
pub(super) fn walked_moves<'a>(rules: &'a RuleFile, axes: &[Axis]) -> Option<Vec<&'a Move>> {
    region_and_rest(rules, axes).map(|(_, rest)| rest)
}

/// The region to fill and the moves to walk, if the slides are worth following.
fn region_and_rest<'a>(rules: &'a RuleFile, axes: &[Axis]) -> Option<(Region, Vec<&'a Move>)> {
    let slides = rules.slides()?;
    let has_direction = slides.whole.iter().any(|slide| !slide.directions.is_empty());
    if !has_direction && !slides.rest.is_empty() {
        return None;
    }
    let region = Region::new(&slides.whole, axes, (0..axes.len()).collect())?;
    // Compiled moves take fixed steps faster, if those stay inside the box.
    (has_direction || !region.only_lowers()).then_some((region, slides.rest))
}

impl Engine<'_, '_> {
    fn fill_waves(&self) -> Result<()> {
        let sizes = &self.region.sizes;
        self.job.settings.progress.begin("positions", sizes.iter().product::<i64>() as u64);
        let mut sides = sizes.clone();
        if sizes.len() > 1 && self.region.only_lowers() {
            let side = (BLOCK / sizes[2..].iter().product::<i64>()).isqrt().max(1);
            sides[0] = side.min(sizes[0] / FEWEST_CUTS + 1);
            sides[1] = (side * side / sides[0]).min(sizes[1] / FEWEST_CUTS + 1);
        }
        let cuts = |at: usize| sizes.get(at).map_or(1, |size| (size - 1) / sides[at] + 1);
        let block = |cut: [i64; 2]| -> Vec<Range<i64>> {
            let range = |(at, (&side, &size)): (usize, (&i64, &i64))| {
                let start = cut.get(at).unwrap_or(&0) * side;
                start..size.min(start + side)
            };
            sides.iter().zip(sizes).enumerate().map(range).collect()
        };
        let threads = 0..rayon::current_num_threads();
        let fillers: Vec<_> = threads.map(|_| Mutex::new(RowFiller::new(self))).collect();
        for wave in 0..cuts(0) + cuts(1) - 1 {
            let firsts = Vec::from_iter((wave - cuts(1) + 1).max(0)..cuts(0).min(wave + 1));
            firsts.into_par_iter().with_max_len(1).try_for_each(|first| {
                let filler = &fillers[rayon::current_thread_index().unwrap_or(0)];
                filler.lock().fill_block(&block([first, wave - first]))
            })?;
        }
        Ok(())
    }

    #[inline(always)]
    fn keep(&self, pending: &mut Pending, slot: usize, value: u32) {
        match self.store {
            Some(_) => pending.push(slot, value),
            None => self.job.memo.set(slot, value),
        }
    }
}
