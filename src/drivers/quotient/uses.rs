//! What a misère quotient does for the other drivers: tables, periods and laws of single heaps.
//!
//! Each function gives `None` where a quotient has nothing to add, and its caller then goes on as
//! for any other game.

use super::{BRIEF_STEPS, DEFAULT_HEAPS, DEFAULT_STEPS, limit, within_default_bytes};
use crate::drivers::table::from_period;
use crate::drivers::{HeapValues, PeriodReport};
use crate::error::{Error, ErrorKind, Result};
use crate::fill::{MisereSums, PositionSearch, misere_span, part, reach};
use crate::game::Game;
use crate::pattern::Periodicity;
use crate::proof::{Law, ProvedPeriod, Quotient, QuotientProver};
use crate::rules::Ruleset;
use crate::settings::Settings;
use crate::table::{Bounds, Packed, Table};

/// A few milliseconds, which solve the classic games.
const GLANCE_STEPS: u64 = 2_000_000;

/// Some seconds, for heaps that no search over sums could reach.
const PATIENT_STEPS: u64 = 3_000_000_000;

/// What a search over sums takes for each sum that exists, in the steps of a quotient. It is so
/// little because a search meets few of them.
const STEPS_PER_SUM: u64 = 10;

/// Beyond this heap only a period can help: no budget takes a quotient so far.
const FARTHEST_HEAP: u64 = 1 << 22;

/// A sweep leaves a larger `--max` to the quotient alone, since a search would never get there.
const SEARCHED_IN_SWEEP: u64 = 255;

/// Outcomes read from a quotient between two progress reports.
const REPORT_EVERY: u64 = 1 << 16;

/// Whether the positions of `rules` are heaps, perhaps of several kinds, and moves leave such heaps.
pub(in crate::drivers) fn has_heaps(rules: &dyn Ruleset) -> bool {
    rules.heap_rules().is_some() || rules.heap_kinds().is_some()
}

/// Whether a table of single heaps needs the outcomes of sums.
fn needs_sums(game: &Game) -> bool {
    game.is_misere() && game.rules.splits() && has_heaps(&*game.rules)
}

/// The steps worth spending on a quotient before the sum of `heaps` is left to a search, which is
/// about as many as that search would take.
pub(in crate::drivers) fn worth(rules: &dyn Ruleset, heaps: impl Iterator<Item = u64>) -> u64 {
    let sums = if rules.splits() {
        // The number of partitions of n is about 2^√(14n) / 7n.
        let tokens = heaps.fold(1, u64::saturating_add).min(1 << 10);
        1 << (14 * tokens).isqrt().saturating_sub((7 * tokens).ilog2().into()).min(63)
    } else {
        heaps.fold(1u64, |sums, heap| sums.saturating_mul(heap + 1))
    };
    STEPS_PER_SUM.saturating_mul(sums).clamp(GLANCE_STEPS, PATIENT_STEPS)
}

/// The quotient of the heaps up to `last`, or of as many as `steps` reach. If only a proof is of
/// use, there is none for rules that the periodicity theorem does not cover.
pub(in crate::drivers) fn within(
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
pub(in crate::drivers) fn inform(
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
pub(in crate::drivers) fn beyond(quotient: &Quotient, error: Error) -> Error {
    match error.kind() {
        ErrorKind::Limit => error.within(format_args!(
            "the misère quotient was found only up to heap {}",
            quotient.last_heap()
        )),
        _ => error,
    }
}

/// The misère table of a game whose heaps split: from its quotient, and beyond that by search.
pub(in crate::drivers) fn table(
    game: &Game,
    bounds: &Bounds,
    settings: &Settings,
) -> Result<Option<Table>> {
    if !needs_sums(game) {
        return distant_table(game, bounds, settings);
    }
    let has_end = bounds.end().is_some();
    let (rules, bounds) = (&*game.rules, bounds.with_default_span(misere_span(&*game.rules)));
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

/// Far heaps of a game that never splits, whose outcomes have a period without any quotient.
fn distant_table(game: &Game, bounds: &Bounds, settings: &Settings) -> Result<Option<Table>> {
    let is_distant = game.is_misere() && bounds.start(0) > FARTHEST_HEAP;
    let Some(rules) = game.rules.heap_rules().filter(|_| is_distant) else { return Ok(None) };
    let shape = game.rules.shape(bounds)?;
    let (first, end) = (bounds.start(0), bounds.start(0) + shape.len());
    let outcomes = match HeapValues::misere(rules, end - 1, settings)? {
        HeapValues::Period(proved) => from_period(&proved, first..end, settings)?,
        HeapValues::Table(all) => {
            part(&*shape, all, |position| Some(position[0] as u64), settings)?
        }
    };
    Ok(Some(Table::of_outcomes(shape, outcomes)))
}

fn table_from(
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

/// The period of the misère outcomes of a game whose heaps split or come in kinds. It is one of
/// many in a sweep.
pub(in crate::drivers) fn period(
    game: &Game,
    max: Option<u64>,
    in_sweep: bool,
    settings: &Settings,
) -> Result<Option<PeriodReport>> {
    let rules = &*game.rules;
    if !game.is_misere() || !has_heaps(rules) {
        return Ok(None);
    }
    let steps = if in_sweep { BRIEF_STEPS } else { DEFAULT_STEPS.0 };
    let is_searched = max.is_some_and(|max| !in_sweep || max <= SEARCHED_IN_SWEEP);
    let gives_table = rules.splits() && rules.kinds().is_empty() && !is_searched && max.is_some();
    let last = max.unwrap_or(DEFAULT_HEAPS.0);
    let Some(quotient) = within(rules, last, steps, !gives_table, settings)? else {
        return Ok(None);
    };
    if let Some(periods) = quotient.outcome_periods() {
        return Ok(Some(PeriodReport::of_kinds(&rules.kinds(), &periods, quotient.last_heap())));
    }
    if !gives_table {
        return Ok(None);
    }
    let bounds = Bounds::up_to(quotient.last_heap().max(misere_span(rules)));
    Ok(Some(PeriodReport::of_sequence(&table_from(&quotient, rules, &bounds, settings)?)))
}

/// The law of the misère outcomes of a game whose heaps split or come in kinds.
pub(in crate::drivers) fn law(
    game: &Game,
    bounds: &Bounds,
    settings: &Settings,
) -> Result<Option<Law>> {
    // The outcomes of a heap game that never splits have a theorem of their own, which needs less.
    let is_plain = game.rules.heap_rules().is_some() && !game.rules.splits();
    if !game.is_misere() || !has_heaps(&*game.rules) || is_plain {
        return Ok(None);
    }
    let steps = bounds.end().map_or(0, |last| worth(&*game.rules, [last].into_iter()));
    let periods = proved_periods(game, steps.max(BRIEF_STEPS), settings)?;
    Ok(periods.and_then(|mut periods| match game.rules.dimension() {
        1 => periods.pop().map(|(least, proved)| Law::Heaps(least, proved)),
        _ => Some(Law::Kinds(periods)),
    }))
}

/// The proved period to show beside a misère `table` of a heap game that splits.
pub(in crate::drivers) fn table_period(
    game: &Game,
    last: u64,
    settings: &Settings,
) -> Result<Option<Periodicity>> {
    if !needs_sums(game) {
        return Ok(None);
    }
    let steps = worth(&*game.rules, [last].into_iter()).min(BRIEF_STEPS);
    Ok(proved_periods(game, steps, settings)?.map(|periods| periods[0].1.periodicity()))
}

fn proved_periods(
    game: &Game,
    steps: u64,
    settings: &Settings,
) -> Result<Option<Vec<(u64, ProvedPeriod)>>> {
    let quotient = within(&*game.rules, DEFAULT_HEAPS.0, steps, true, settings)?;
    Ok(quotient.and_then(|quotient| quotient.outcome_periods()))
}
