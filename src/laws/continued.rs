//! The source of laws that continues the periods of a table for ever, and proves that by induction.

use super::periods::{PeriodReport, PeriodStatus};
use super::{Effort, Found, Inquiry, awaits_a_period, has_heap_theorem};
use crate::error::Result;
use crate::game::Game;
use crate::pattern::Periodicity;
use crate::proof::{Attempt, Periodic, Target};
use crate::settings::Settings;
use crate::table::Bounds;
use crate::tabulate;

/// The longest preperiod and period, together, that are tried as a law. Longer ones give automata
/// that no budget reaches.
pub(super) const LONGEST_PATTERN: u64 = 1 << 12;

/// A saltus in a shorter table of a code gets the least budget. Such patterns mostly break, and
/// moves that leave three heaps make the attempt slow.
const CONVINCING_HEAPS: u64 = 256;

/// Whether a sequence has an observed period that only induction can prove. Where a theorem waits
/// only for a longer table, that is much the cheaper proof.
pub(super) fn is_worth_induction(game: &Game, line: &PeriodReport) -> bool {
    let PeriodStatus::Observed(observed) = &line.status else { return false };
    !has_heap_theorem(game) || observed.periodicity().saltus > 0 && !awaits_a_period(game)
}

pub(super) fn law(inquiry: &mut Inquiry<'_>, target: Target, effort: Effort) -> Result<Found> {
    let (game, settings, none) = (inquiry.game, inquiry.settings, Ok(None.into()));
    if !game.has_heaps() || inquiry.induction().is_none_or(|it| it.has_sums() && game.is_misere()) {
        return none;
    }
    // A table is often cheaper than the proof that play ends, so the pattern is looked for first. A
    // long search is not, unless it has been made for a theorem.
    if effort > Effort::Member && !inquiry.has_theorem() && inquiry.prover(target)?.is_none() {
        return none;
    }
    let target = if game.rules.splits() { Target::Nimbers } else { target };
    let Some(report) = inquiry.periods(target, effort)? else { return none };
    let is_candidate = |line: &PeriodReport| line.is_proved() || is_worth_induction(game, line);
    let patterns: Vec<_> =
        report.lines().filter(|it| is_candidate(it)).filter_map(|it| it.periodicity()).collect();
    let is_doubtful =
        has_heap_theorem(game) && !report.is_proved() && report.computed < CONVINCING_HEAPS;
    if patterns.len() != game.rules.kinds().len().max(1)
        || patterns.iter().any(|it| it.preperiod + it.period > LONGEST_PATTERN)
    {
        return none;
    }
    let Some((induction, _)) = inquiry.prover(target)? else { return none };
    let steps = if is_doubtful { Effort::Member } else { effort }.budget().proof;
    let candidate = candidate(game, &patterns, target, settings)?;
    Ok(match induction.prove_described(&candidate, steps, settings)? {
        Attempt::Proved(law) => Ok(law).into(),
        Attempt::Open(reason) => Err(reason).into(),
        Attempt::Refuted(refutation) => {
            if let Some(report) = inquiry.periods(target, effort)? {
                report.note_failure(&refutation.position);
            }
            None.into()
        }
    })
}

/// The statement that each kind of heap goes on by its pattern.
fn candidate(
    game: &Game,
    patterns: &[Periodicity],
    target: Target,
    settings: &Settings,
) -> Result<Periodic> {
    let end = |pattern: &Periodicity| pattern.preperiod + pattern.period;
    let bounds = Bounds::up_to(patterns.iter().map(end).max().unwrap_or(0));
    let table = tabulate::table(&game.clone().with_outcomes(false), &bounds, settings)?;
    let with_values = |(kind, pattern): (i64, &Periodicity)| {
        let value = |heap: u64| {
            let position = &[kind, heap as i64][2 - game.rules.dimension()..];
            table.shape.rank(position).map_or(0, |rank| table.values.get(rank))
        };
        (*pattern, (0..end(pattern)).map(value).collect())
    };
    Ok(Periodic { lines: (0..).zip(patterns).map(with_values).collect(), across: None, target })
}
