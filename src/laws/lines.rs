//! The source of laws for a part of a game in which one of two coordinates is bounded, such as the first
//! rows of Wythoff's game. It continues the period of each line for ever, and proves that by induction.

use super::continued::LONGEST_PATTERN;
use super::ladder::Ladder;
use super::periods::PeriodReport;
use super::{Effort, Found, Inquiry, own_target};
use crate::error::Result;
use crate::expr::{Comparison, Expr};
use crate::game::Game;
use crate::pattern::Periodicity;
use crate::proof::{Attempt, Periodic, Target};
use crate::settings::Settings;
use crate::table::Packed;
use crate::tabulate;

/// The most lines, and how far they are tabulated in turn.
const MOST_LINES: u64 = 32;
const SPANS: [u64; 3] = [255, 1023, 4095];

pub(super) fn law(inquiry: &mut Inquiry<'_>, target: Target, effort: Effort) -> Result<Found> {
    let (game, settings, none) = (inquiry.game, inquiry.settings, Ok(None.into()));
    let is_part = game.restatement().is_some_and(|it| it.parameters.open.is_empty());
    if !is_part || game.rules.dimension() != 2 || !game.rules.kinds().is_empty() {
        return none;
    }
    let Some((induction, target)) = inquiry.prover(target)? else { return none };
    let game = &game.clone().with_outcomes(target == Target::Outcomes);
    let Some(candidate) = candidate(game, effort, settings)? else { return none };
    Ok(match induction.prove_described(&candidate, effort.budget().proof, settings)? {
        Attempt::Proved(law) => Ok(law).into(),
        Attempt::Open(reason) => Err(reason).into(),
        Attempt::Refuted(_) => None.into(),
    })
}

fn candidate(game: &Game, effort: Effort, settings: &Settings) -> Result<Option<Periodic>> {
    let (ladder, target) = (Ladder::of(game), own_target(game));
    let (across, last) = match ladder.ends[..] {
        [Some(last @ ..MOST_LINES), None] => (0, last),
        [None, Some(last @ ..MOST_LINES)] => (1, last),
        _ => return Ok(None),
    };
    for span in SPANS {
        if !ladder.is_within(span, effort.budget().heaps.work.unwrap_or(0), settings)? {
            break;
        }
        let table = tabulate::table(game, &ladder.bounds(span), settings)?;
        let line = |at: u64| {
            let value = |along: u64| {
                let mut position = [along as i64; 2];
                position[across] = at as i64;
                table.shape.rank(&position).map_or(0, |rank| table.values.get(rank))
            };
            let values: Packed = (0..=span).map(value).collect();
            let pattern = Periodicity::suggested(&values, target == Target::Nimbers)?;
            let end =
                Some(pattern.preperiod + pattern.period).filter(|&it| it <= LONGEST_PATTERN)?;
            Some((pattern, (0..end).map(value).collect()))
        };
        if let Some(lines) = (0..=last).map(line).collect() {
            return Ok(Some(Periodic { lines, across: Some(across), target }));
        }
    }
    Ok(None)
}

/// Proves the observed periods of the first rows of `game`, and of its first columns, as far as no move
/// leaves those and each further line is still cheap.
pub(super) fn prove_first(
    game: &Game,
    report: &mut PeriodReport,
    settings: &Settings,
) -> Result<()> {
    let mut columns: Vec<_> = report.sequences.iter().map(|it| it.column.clone()).collect();
    columns.dedup();
    for column in columns.iter().filter(|_| game.rules.kinds().is_empty()) {
        let lines = report.sequences.iter().filter(|sequence| sequence.column == *column);
        let periodic = lines.take_while(|sequence| sequence.report.periodicity().is_some());
        let lasts: Vec<_> = periodic.map(|it| it.coordinate).take(MOST_LINES as usize).collect();
        let mut widest = None;
        // A wider region has all the lines of a narrower one, so most can be passed over.
        let (mut proved, mut failed) = (0, lasts.len() + 1);
        while proved + 1 < failed {
            let count = if failed > lasts.len() {
                (2 * proved).clamp(1, lasts.len())
            } else {
                proved.midpoint(failed)
            };
            let within = Expr::compare(
                Expr::name(column),
                Comparison::AtMost,
                Expr::number(lasts[count - 1]),
            );
            let Some(part) = game.restated(|it| it.region = vec![within]) else { return Ok(()) };
            match law(&mut Inquiry::new(&part, settings), own_target(game), Effort::Glance)?.law() {
                Some(law) => (widest, proved) = (Some(law), count),
                None => failed = count,
            }
        }
        if let Some(law) = widest.as_ref().and_then(|law| law.inductive()) {
            report.prove_by(law, own_target(game), settings)?;
        }
    }
    Ok(())
}
