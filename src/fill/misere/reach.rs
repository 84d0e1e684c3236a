//! How far a search over sums can go. Its cost grows like the number of partitions, or faster, at a
//! rate that differs so much from game to game that only a trial can tell.

use super::MisereSums;
use crate::error::{Error, ErrorKind, Result};
use crate::fill::search::PositionSearch;
use crate::rules::Ruleset;
use crate::settings::{Settings, size_in_words};
use crate::table::{Bounds, Shape};

/// The steps for each game of a table that names no end: a second or two. Where those are too few,
/// the smaller tables that are tried in its place get a quarter as many.
const DEFAULT_STEPS: u64 = 1 << 25;

/// The steps of the trials that come before a search, of which there are two.
const TRIAL_STEPS: u64 = 1 << 22;

/// Smaller positions leave too few sizes below them to try.
const LEAST_TRIED: i64 = 8;

/// The sizes of the smaller positions that are tried.
const TRIAL_SIZES: (i64, i64) = (2, 1 << 16);

/// A trial with less memory than this says too little about how the cost grows.
const TELLING_BYTES: usize = 1 << 19;

/// The growth is measured from the last trial that took at most this share of the largest.
const MEASURED_SHARE: usize = 8;

/// A search is refused only if it is expected to need this many times the memory.
const MARGIN: f64 = 4.0;

/// What `fill` gives within `bounds`, for so many `games` like `rules`. Unless the user has given an
/// end, it gets a smaller table where the whole would take more than [`DEFAULT_STEPS`].
pub(crate) fn within_default_steps<T>(
    rules: &dyn Ruleset,
    games: u64,
    (bounds, has_end): (&Bounds, bool),
    settings: &Settings,
    fill: impl Fn(&Bounds, &Settings) -> Result<T>,
) -> Result<T> {
    let ends = (!has_end && !settings.counts_steps()).then(|| default_ends(rules, bounds));
    let Some(ends) = ends.flatten() else { return fill(bounds, settings) };
    let steps = DEFAULT_STEPS.saturating_mul(games);
    if let Some(whole) = settings.within_steps(steps, |settings| fill(bounds, settings))? {
        return Ok(whole);
    }
    let spanning = |span: u64| {
        let end = |(column, &end): (usize, &u64)| end.min(bounds.start(column) + span);
        bounds.clone().with_to(ends.iter().enumerate().map(end))
    };
    let mut largest = None;
    settings.within_steps(steps / 4, |settings| {
        let spans = std::iter::successors(Some(0), |span| Some(span + span / 4 + 1));
        for smaller in spans.map(spanning).take_while(|it| *it != spanning(u64::MAX / 2)) {
            // The domain may begin later.
            if rules.shape(&smaller).is_ok_and(|shape| shape.len() > 0) {
                largest = Some(fill(&smaller, settings)?);
            }
        }
        Ok(())
    })?;
    largest.map_or_else(|| fill(bounds, settings), Ok)
}

/// Where the table within `bounds` ends, unless that is the end of a game of fixed size.
fn default_ends(rules: &dyn Ruleset, bounds: &Bounds) -> Option<Vec<u64>> {
    let shape = rules.shape(bounds).ok()?;
    let (_, ends) = shape.extent()?;
    let larger = bounds.clone().with_to(ends.iter().map(|end| end + end / 2 + 1));
    (rules.shape(&larger).ok()?.len() > shape.len()).then_some(ends)
}

/// Refuses a search of the `sum` of some positions that would fill the memory long before its end.
/// `search` searches such a sum afresh, and notes the memory that it took, even if it was stopped.
///
/// A sum that is not solved at once is scaled down, and the trials show a power of the size by which
/// the memory grows. That errs on the low side, since the true growth is faster than any power.
pub(crate) fn require_reach(
    sum: &[(&dyn Ruleset, &[i64])],
    settings: &Settings,
    search: impl Fn(&[Vec<i64>], &Settings, &mut usize) -> Result<()>,
) -> Result<()> {
    let sizes = sum.iter().flat_map(|(rules, position)| &position[first_size(*rules)..]);
    let largest = sizes.copied().max().unwrap_or(0);
    if settings.counts_steps() || largest < LEAST_TRIED {
        return Ok(());
    }
    let whole: Vec<_> = sum.iter().map(|(_, position)| position.to_vec()).collect();
    if settings.within_steps(TRIAL_STEPS, |settings| search(&whole, settings, &mut 0))?.is_some() {
        return Ok(());
    }
    let mut trials = Vec::new();
    let tried = settings.within_steps(TRIAL_STEPS, |settings| {
        let sizes = std::iter::successors(Some(TRIAL_SIZES.0), |size| Some(size + size / 4 + 1));
        for size in sizes.take_while(|&size| size <= TRIAL_SIZES.1.min(largest / 3 * 2)) {
            let smaller = sum.iter().map(|&(rules, it)| scaled(rules, it, size, largest));
            if let Some(smaller) = smaller.collect::<Option<Vec<_>>>() {
                let mut bytes = 0;
                let ended = search(&smaller, settings, &mut bytes);
                // A trial that was stopped would have taken more, so it counts only if it is the largest.
                if ended.is_ok() || trials.iter().all(|&(_, earlier)| earlier < bytes) {
                    trials.push((size, bytes));
                }
                ended?;
            }
        }
        Ok(())
    });
    // Any other trouble may lie in a position that play never reaches.
    if let Some(error) = tried.err().filter(|error| error.kind() == ErrorKind::Cancelled) {
        return Err(error);
    }
    match trials.last().zip(expected_bytes(&trials, largest)) {
        Some((&(size, bytes), expected)) if expected > MARGIN * settings.memory as f64 => {
            Err(Error::limit(format_args!(
                "misère values do not add, so every sum that play can reach must be searched. That \
                 takes at least {} at size {size}, and grows so fast that size {largest} is far beyond the \
                 memory limit of {}; ask for smaller positions or raise --memory",
                size_in_words(bytes as u128),
                size_in_words(settings.memory.into())
            )))
        }
        _ => Ok(()),
    }
}

/// The memory at the `largest` size, if it goes on growing as in the last `trials`.
fn expected_bytes(trials: &[(i64, usize)], largest: i64) -> Option<f64> {
    let &(size, bytes) = trials.last().filter(|trial| trial.1 >= TELLING_BYTES)?;
    let is_measured = |trial: &&(i64, usize)| (1..=bytes / MEASURED_SHARE).contains(&trial.1);
    let &(earlier_size, earlier_bytes) = trials.iter().rfind(is_measured)?;
    let power = (bytes as f64 / earlier_bytes as f64).log(size as f64 / earlier_size as f64);
    Some(bytes as f64 * (largest as f64 / size as f64).powf(power))
}

/// The first coordinate that is not a kind.
fn first_size(rules: &dyn Ruleset) -> usize {
    usize::from(!rules.kinds().is_empty())
}

/// `position` with its coordinates multiplied by `size / largest`, if the game has that position.
fn scaled(rules: &dyn Ruleset, position: &[i64], size: i64, largest: i64) -> Option<Vec<i64>> {
    let mut smaller = position.to_vec();
    for coordinate in smaller[first_size(rules)..].iter_mut().filter(|it| **it > 0) {
        *coordinate = (*coordinate as u128 * size as u128).div_ceil(largest as u128) as i64;
    }
    let exists = match rules.rule_file() {
        _ if smaller == position => true,
        Some(file) => file.in_domain(&smaller).ok()?,
        None => {
            let shape = rules.shape(&Bounds::up_to(size as u64)).ok()?;
            shape.columns().len() == smaller.len() && shape.rank(&smaller).is_some()
        }
    };
    exists.then_some(smaller)
}

/// The last position of a table, which is about its hardest.
pub(crate) fn last_position(shape: &dyn Shape) -> Option<Vec<i64>> {
    Some(shape.position(shape.len().checked_sub(1)?))
}

/// As [`require_reach`], for the outcomes of a table. `prepare` may tell each search what is known.
pub(crate) fn require_table_reach(
    rules: &dyn Ruleset,
    shape: &dyn Shape,
    settings: &Settings,
    prepare: impl Fn(&mut MisereSums, &mut PositionSearch) -> Result<()>,
) -> Result<()> {
    let Some(last) = last_position(shape) else { return Ok(()) };
    require_reach(&[(rules, &last)], settings, |sum, settings, bytes| {
        let (mut search, mut sums) =
            (PositionSearch::new(rules, settings), MisereSums::new(settings));
        prepare(&mut sums, &mut search)?;
        let before = sums.bytes();
        let outcome = sums.tree(&mut search, &sum[0]).and_then(|tree| sums.outcome(&[tree]));
        *bytes = sums.bytes() - before;
        outcome.map(drop)
    })
}
