//! Tables and statistics from a law, where one is quicker to find than the table is to fill.

use super::{
    Effort, Found, Inquiry, Reason, awaits_a_period, by_family, huge_constant, own_target,
};
use crate::error::{Error, ErrorKind, Result};
use crate::fill::{table_steps, work_per_heap};
use crate::game::{Class, Game};
use crate::pattern::Stats;
use crate::proof::Law;
use crate::settings::Settings;
use crate::table::{Bounds, Packed, Table};
use crate::tabulate::{self, stats::period_stats};

/// About how many nanoseconds an automaton takes to give one value.
const AUTOMATON_WORK: u128 = 2000;

/// No table of heaps that ends before this is slow enough to be worth an estimate.
const LEAST_ESTIMATED: u64 = 1 << 9;

/// The rare heaps that a sparse game is taken to have before any is known, and the work for a coin.
const USUAL_WORK: u64 = 1000;

/// A period this long takes about as long to prove as the law of a family does.
const LONG_PERIOD: i64 = 1 << 24;

/// Values read from a law between two progress reports.
const REPORT_EVERY: u64 = 1 << 14;

/// The value of every position within `bounds`.
///
/// A table that cannot fit in memory is refused at once. Positions that would take long to reach are
/// answered from the game's law, if one can be proved.
///
/// ```
/// use nimbers::{Bounds, Nimber, Settings};
///
/// let table = nimbers::table(&"kayles".parse()?, &Bounds::up_to(20), &Settings::default())?;
/// assert_eq!(table.nimber(&[11]), Some(Nimber(6)));
/// # Ok::<(), nimbers::Error>(())
/// ```
pub fn table(game: &Game, bounds: &Bounds, settings: &Settings) -> Result<Table> {
    table_by_law(game, bounds, Effort::Patient, settings, || {
        tabulate::table(game, bounds, settings)
    })
}

/// The table from a law that takes at `most` this effort, or else the one that `fill` gives.
pub(crate) fn table_by_law(
    game: &Game,
    bounds: &Bounds,
    most: Effort,
    settings: &Settings,
    fill: impl FnOnce() -> Result<Table>,
) -> Result<Table> {
    let Some(slow) = SlowTable::of(game, bounds, settings)? else { return fill() };
    let table = format_args!("a table of {} positions", slow.positions);
    if settings.require_memory(Packed::bytes_needed(slow.positions, 1), table).is_err() {
        return fill();
    }
    match slow.law(game, most, settings)? {
        Found::Proved(law) => from_law(game, &law, bounds, settings),
        Found::Open(reason) => fill().map_err(|error| slow.explain(error, &reason, game)),
    }
}

/// The largest value, records, losing positions, histogram and rare values within `bounds`.
///
/// A heap game whose table would not fit in memory is counted from its period if that is proved,
/// and in constant memory if it is sparse.
///
/// ```
/// use nimbers::{Bounds, Nimber, Settings};
///
/// let stats = nimbers::stats(&"kayles".parse()?, &Bounds::up_to(1000), &Settings::default())?;
/// assert_eq!((stats.max, stats.max_at, stats.zeros), (Nimber(8), vec![27], 1));
/// # Ok::<(), nimbers::Error>(())
/// ```
pub fn stats(game: &Game, bounds: &Bounds, settings: &Settings) -> Result<Stats> {
    let fill = || tabulate::stats::stats(game, bounds, settings);
    let Some(slow) = SlowTable::of(game, bounds, settings)? else { return fill() };
    let law = match slow.law(game, Effort::Patient, settings)? {
        Found::Proved(law) => law,
        Found::Open(reason) => return fill().map_err(|error| slow.explain(error, &reason, game)),
    };
    match law.periods() {
        [proved] if game.rules.dimension() == 1 && !game.holds_outcomes() => {
            period_stats(game, proved, &*game.rules.shape(bounds)?, settings)
        }
        _ => tabulate::stats::table_stats(&from_law(game, &law, bounds, settings)?, settings),
    }
}

/// A table that is slow to fill.
struct SlowTable {
    positions: u64,
    /// About how many nanoseconds the filling takes.
    work: u128,
    /// Whether the table is a window so far out that the positions before it do not fit in memory.
    is_distant: bool,
}

impl SlowTable {
    /// `None` if no search for a law would pay.
    fn of(game: &Game, bounds: &Bounds, settings: &Settings) -> Result<Option<Self>> {
        if game.saved.is_some() || game.is_misere() && game.rules.splits() || !bounds.is_given() {
            return Ok(None);
        }
        let last = bounds.end().unwrap_or(0).max(bounds.start(0));
        let is_window = (0..game.rules.dimension()).any(|column| bounds.start(column) > last / 2);
        let work = match game.class() {
            _ if last < LEAST_ESTIMATED && !is_window => None,
            Class::Strips { heaps, .. } => fill_work(&heaps.game, bounds, last),
            Class::Heaps(_) | Class::Kinds | Class::Turning(_) => fill_work(game, bounds, last),
            // With several coordinates, a law gives values no faster than a kernel does.
            _ => is_window.then(|| fill_work(game, bounds, last)).flatten(),
        };
        let is_distant =
            is_window && Packed::bytes_needed(last, u16::BITS) > u128::from(settings.memory);
        let Some(work) = work.filter(|&work| is_distant || Effort::to_save(work).is_some()) else {
            return Ok(None);
        };
        Ok(Some(Self { positions: game.rules.shape(bounds)?.len(), work, is_distant }))
    }

    fn law(&self, game: &Game, most: Effort, settings: &Settings) -> Result<Found> {
        let effort = match Effort::to_save(self.work) {
            _ if self.is_distant => Effort::Patient,
            // The filling proves a later period on its way.
            Some(effort) if !awaits_a_period(game) => effort,
            _ => Effort::Glance,
        };
        let (mut inquiry, effort) = (Inquiry::new(game, settings), effort.min(most));
        if u128::from(self.positions) * AUTOMATON_WORK < self.work {
            // Where a theorem applies, a constant that is not too large soon shows its period.
            let is_far = |constant: i64| !awaits_a_period(game) || constant >= LONG_PERIOD;
            let is_worth_a_family =
                most >= Effort::Brief && huge_constant(game).is_some_and(is_far);
            if is_worth_a_family && let Some(law) = by_family(game, own_target(game), settings)? {
                return Ok(Found::Proved(law.into()));
            }
            return inquiry.law(own_target(game), effort);
        }
        inquiry.by_periods(effort)
    }

    /// The `error` of a table that had to be filled, with the `reason` for that if it is distant.
    fn explain(&self, error: Error, reason: &Reason, game: &Game) -> Error {
        if !self.is_distant || error.kind() != ErrorKind::Limit {
            return error;
        }
        let cause = match reason {
            Reason::OutOfSteps => format!("none was found for {game}"),
            Reason::OutOfMemory(_) => "the search for one ran out of memory".to_owned(),
        };
        Error::limit(format_args!(
            "the positions before these do not fit in memory, so they need a proved period or \
             formula, and {cause}; lower --from or raise --memory"
        ))
    }
}

/// About how many nanoseconds the table from 0 to the end of `bounds`, which is `last`, takes.
fn fill_work(game: &Game, bounds: &Bounds, last: u64) -> Option<u128> {
    let per_heap = match game.class() {
        Class::Heaps(rules) => work_per_heap(rules, last, u8::BITS, |_| USUAL_WORK),
        Class::Turning(_) => USUAL_WORK,
        _ => {
            let file = game.rule_file()?;
            return Some(table_steps(&file, &file.axes(bounds).ok()?));
        }
    };
    Some(u128::from(last) * u128::from(per_heap))
}

fn from_law(game: &Game, law: &Law, bounds: &Bounds, settings: &Settings) -> Result<Table> {
    let shape = game.rules.shape(bounds)?;
    let values = match (law.periods(), shape.axes()) {
        ([proved], Some([heaps])) => {
            let first = heaps.first as u64;
            tabulate::from_period(proved, first..first + heaps.len, settings)?
        }
        _ => {
            let (mut values, mut position) = (Packed::default(), vec![0; shape.columns().len()]);
            settings.progress.begin("positions", shape.len());
            for rank in 0..shape.len() {
                shape.unrank(rank, &mut position);
                let too_large = || Error::limit("the nimbers exceed 64 bits; lower --to");
                values.push(law.value(&position).ok_or_else(too_large)?);
                if rank.is_multiple_of(REPORT_EVERY) {
                    let bytes = Packed::bytes_needed(shape.len(), values.width());
                    let what = format_args!("a table of {} positions", shape.len());
                    settings.require_memory(bytes, what)?;
                    settings.advance(rank)?;
                }
            }
            values
        }
    };
    let table = Table::new(shape, values).of_rules(Some(game.canonical()));
    Ok(if game.holds_outcomes() { table.into_outcomes() } else { table })
}
