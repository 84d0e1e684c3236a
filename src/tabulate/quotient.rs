//! Misère tables of heaps that split: from a quotient as far as one is worth finding, and beyond
//! that by a search that knows it.

use serde::Serialize;

use crate::error::{Error, ErrorKind, Result};
use crate::fill::quotient::Stop;
use crate::fill::{MisereSums, PositionSearch, misere_span, reach};
use crate::proof::{Quotient, QuotientProver};
use crate::rules::Ruleset;
use crate::settings::Settings;
use crate::table::{Bounds, Packed, Table};

/// What a search may hold unless it is given a heap to reach or a budget. A table of gigabytes takes
/// few steps to fill, and a monoid that grows so large seldom settles its heap.
const DEFAULT_BYTES: u64 = 1 << 27;

/// The least and the most that a quotient is worth: a few milliseconds, which solve the classic games,
/// and some seconds, for heaps that no search over sums could reach.
const WORTH: (u64, u64) = (2_000_000, 3_000_000_000);

/// What a search over sums takes for each sum that exists, in the steps of a quotient. It is so
/// little because a search meets few of them.
const STEPS_PER_SUM: u64 = 10;

/// Beyond this heap only a period can help: no budget takes a quotient so far.
const FARTHEST_HEAP: u64 = 1 << 22;

/// Outcomes read from a quotient between two progress reports.
const REPORT_EVERY: u64 = 1 << 16;

/// What stopped a search before its last heap. None of these shows that a quotient is infinite.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum QuotientLimit {
    /// The steps were spent.
    Budget,
    /// The next heap needs more memory.
    Memory,
    /// A monoid would have over 65,535 elements, or the game has a limit of its own.
    Size,
}

/// Runs a `search` within [`DEFAULT_BYTES`], which count as a part of its budget.
pub(crate) fn within_default_bytes(
    settings: &Settings,
    search: impl FnOnce(&Settings) -> Result<(), Stop>,
) -> Result<(), Stop> {
    match search(&settings.clone().with_memory(settings.memory.min(DEFAULT_BYTES))) {
        Err(Stop::Memory) if settings.memory >= DEFAULT_BYTES => Err(Stop::Steps),
        ended => ended,
    }
}

/// The limit that ended a search, which leaves a partial quotient and is no failure.
pub(crate) fn limit(ended: Result<(), Stop>) -> Result<Option<QuotientLimit>> {
    Ok(match ended {
        Ok(()) => None,
        Err(Stop::Steps) => Some(QuotientLimit::Budget),
        Err(Stop::Memory) => Some(QuotientLimit::Memory),
        Err(Stop::Endless(error)) => return Err(error),
        Err(Stop::Failed(error)) if error.kind() != ErrorKind::Limit => return Err(error),
        Err(Stop::Order | Stop::Failed(_)) => Some(QuotientLimit::Size),
    })
}

/// The steps worth spending on a quotient before the sum of `heaps` is left to a search, which is
/// about as many as that search would take.
pub(crate) fn worth(rules: &dyn Ruleset, heaps: impl Iterator<Item = u64>) -> u64 {
    let sums = if rules.splits() {
        // The number of partitions of n is about 2^√(14n) / 7n.
        let tokens = heaps.fold(1, u64::saturating_add).min(1 << 10);
        1 << (14 * tokens).isqrt().saturating_sub((7 * tokens).ilog2().into()).min(63)
    } else {
        heaps.fold(1u64, |sums, heap| sums.saturating_mul(heap + 1))
    };
    STEPS_PER_SUM.saturating_mul(sums).clamp(WORTH.0, WORTH.1)
}

/// The quotient of the heaps up to `last`, or of as many as `steps` reach. If only a proof is of
/// use, there is none for rules that the periodicity theorem does not cover.
pub(crate) fn within(
    rules: &dyn Ruleset,
    last: u64,
    steps: u64,
    needs_proof: bool,
    settings: &Settings,
) -> Result<Option<Quotient>> {
    let may_help = |it: &QuotientProver| it.has_theorem() || !needs_proof && last <= FARTHEST_HEAP;
    let Some(mut prover) = QuotientProver::new(rules)?.filter(may_help) else { return Ok(None) };
    limit(within_default_bytes(settings, |settings| {
        prover.search(last.min(FARTHEST_HEAP), steps, settings, |_| Ok(()))
    }))?;
    prover.quotient(settings)
}

/// Tells the search over `sums` who wins those within the reach of a partial `quotient`.
pub(crate) fn inform(
    sums: &mut MisereSums,
    search: &mut PositionSearch,
    rules: &dyn Ruleset,
    quotient: &Quotient,
) -> Result<()> {
    let mut classes = Vec::new();
    for heap in 0..=quotient.last_heap() as i64 {
        for kind in 0..rules.kinds().len().max(1) as i64 {
            let position = &[kind, heap][2 - rules.dimension()..];
            if let Some(class) = quotient.class(position) {
                classes.push((sums.tree(search, position)?, class));
            }
        }
    }
    sums.use_quotient(quotient.monoid().clone(), classes);
    Ok(())
}

/// Says how far the quotient got, before the error of the search that had to do the rest.
pub(crate) fn beyond(quotient: &Quotient, error: Error) -> Error {
    match error.kind() {
        ErrorKind::Limit => error.within(format_args!(
            "the misère quotient was found only up to heap {}",
            quotient.last_heap()
        )),
        _ => error,
    }
}

/// The misère table of a game whose heaps split: from its quotient, and beyond that by search.
pub(super) fn table(
    rules: &dyn Ruleset,
    bounds: &Bounds,
    settings: &Settings,
) -> Result<Option<Table>> {
    let (has_end, bounds) = (bounds.end().is_some(), bounds.with_default_span(misere_span(rules)));
    let last = bounds.axes(&["n"], 0)?[0].last() as u64;
    let len = rules.shape(&bounds)?.len();
    settings
        .require_memory(Packed::bytes_needed(len, 1), format_args!("a table of {len} heaps"))?;
    let quotient = within(rules, last, worth(rules, [last].into_iter()), false, settings)?;
    let Some(quotient) = quotient else { return Ok(None) };
    let fill =
        |bounds: &Bounds, settings: &Settings| table_from(&quotient, rules, bounds, settings);
    reach::within_default_steps(rules, 1, (&bounds, has_end), settings, fill).map(Some)
}

pub(crate) fn table_from(
    quotient: &Quotient,
    rules: &dyn Ruleset,
    bounds: &Bounds,
    settings: &Settings,
) -> Result<Table> {
    let (shape, mut outcomes) = (rules.shape(bounds)?, Packed::default());
    let (mut search, mut sums) = (PositionSearch::new(rules, settings), MisereSums::new(settings));
    let (mut position, mut is_informed) = (vec![0; rules.dimension()], false);
    settings.progress.begin("positions", shape.len());
    for rank in 0..shape.len() {
        shape.unrank(rank, &mut position);
        let class = quotient.class(&position);
        let mut searched = || {
            MisereSums::require_room(position[position.len() - 1], settings)?;
            if !std::mem::replace(&mut is_informed, true) {
                reach::require_table_reach(rules, &*shape, settings, |sums, search| {
                    inform(sums, search, rules, quotient)
                })?;
                inform(&mut sums, &mut search, rules, quotient)?;
            }
            let tree = sums.tree(&mut search, &position)?;
            sums.outcome(&[tree])
        };
        let outcome = match class {
            Some(class) => quotient.outcome(class),
            None => searched().map_err(|error| beyond(quotient, error))?,
        };
        outcomes.push(outcome as u64);
        if class.is_none() || outcomes.len().is_multiple_of(REPORT_EVERY) {
            settings.advance(outcomes.len())?;
        }
    }
    Ok(Table::of_outcomes(shape, outcomes))
}
