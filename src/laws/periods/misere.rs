//! The periods of the misère outcomes of single heaps.

use super::{PeriodReport, PeriodSearch};
use crate::error::Result;
use crate::fill::misere_span;
use crate::game::Game;
use crate::laws::budget::Effort;
use crate::proof::{FIRST_LENGTH, PeriodProver, Quotient, Target, doubling, grow_until_proved};
use crate::rules::heap::HeapRules;
use crate::settings::Settings;
use crate::table::Bounds;
use crate::tabulate::quotient::{table_from, within, worth};

/// The last heap of a quotient by default. A proof or the budget mostly ends the search far sooner.
pub(crate) const LAST_HEAP: u64 = 1 << 16;

/// The most heaps of a game that never splits that are examined by default, with a theorem to hope for
/// and without. Without, the work may be quadratic.
const PLAIN_HEAPS: (u64, u64) = (1 << 22, 1 << 16);

/// A sweep leaves a larger `--max` to the quotient alone, since a search would never get there.
const SEARCHED_IN_SWEEP: u64 = 255;

/// A quotient gets up to this many times its budget to keep up with a table that the caller has.
const LONG_TABLE_SHARE: u64 = 50;

/// Whether `game` is a heap game that never splits, whose outcomes need no quotient.
pub(crate) fn is_plain(game: &Game) -> bool {
    game.rules.heap_rules().is_some() && !game.rules.splits()
}

pub(super) fn of_plain_heaps(
    rules: &HeapRules,
    search: &PeriodSearch,
    settings: &Settings,
) -> Result<PeriodReport> {
    let mut prover = PeriodProver::misere_heaps(rules);
    let reach = search.effort.budget().heaps.len - 1;
    let default = match (prover.has_theorem(), search.effort) {
        (true, Effort::Patient) => reach,
        (true, _) => reach.min(PLAIN_HEAPS.0),
        (false, _) => (reach / 64).min(PLAIN_HEAPS.1),
    };
    let end = search.max.unwrap_or(default).saturating_add(1);
    let first = if prover.has_theorem() { FIRST_LENGTH } else { end };
    grow_until_proved(&mut prover, doubling(first, end), settings, |_| Ok(false))?;
    PeriodReport::of_search(prover, Target::Outcomes)
}

/// The report from the quotient of a game whose heaps split or come in kinds. `None` leaves the game
/// to a table.
pub(super) fn by_quotient(
    game: &Game,
    search: &PeriodSearch,
    settings: &Settings,
) -> Result<Option<PeriodReport>> {
    let rules = &*game.rules;
    let is_beyond_search =
        search.effort == Effort::Member && search.max.is_some_and(|max| max > SEARCHED_IN_SWEEP);
    let gives_table = is_beyond_search && rules.splits() && rules.kinds().is_empty();
    let (last, steps) = (search.max.unwrap_or(LAST_HEAP), search.effort.budget().quotient);
    let Some(quotient) = within(rules, last, steps, !gives_table, settings)? else {
        return Ok(None);
    };
    let proved = report(game, &quotient);
    if proved.is_some() || !gives_table {
        return Ok(proved);
    }
    let bounds = Bounds::up_to(quotient.last_heap().max(misere_span(rules)));
    Ok(Some(PeriodReport::of_sequence(&table_from(&quotient, rules, &bounds, settings)?)))
}

/// As [`by_quotient`], for a caller that wants only a proof, and may have a table up to `last`.
pub(crate) fn proved(
    game: &Game,
    effort: Effort,
    last: Option<i64>,
    settings: &Settings,
) -> Result<Option<PeriodReport>> {
    let (rules, steps) = (&*game.rules, effort.budget().quotient);
    let of_table = worth(rules, last.into_iter().map(i64::unsigned_abs));
    let steps = of_table.clamp(steps, LONG_TABLE_SHARE * steps);
    Ok(within(rules, LAST_HEAP, steps, true, settings)?.and_then(|it| report(game, &it)))
}

fn report(game: &Game, quotient: &Quotient) -> Option<PeriodReport> {
    let periods = quotient.outcome_periods()?;
    Some(PeriodReport::of_kinds(&game.rules.kinds(), periods, quotient.last_heap()))
}
