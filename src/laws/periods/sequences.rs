//! Periods of the tables that are filled whole: kinds of heap, and the rows and columns of others.

use super::{PeriodReport, PeriodSearch, SequenceReport};
use crate::error::{Error, Result};
use crate::game::{Class, Game};
use crate::laws::budget::Effort;
use crate::laws::ladder::Ladder;
use crate::nimber::Nimber;
use crate::proof::{GridColumns, KindProver, Target};
use crate::settings::Settings;
use crate::table::{Bounds, Packed, Table};
use crate::tabulate;

/// How far each coordinate runs by default, at the least.
const DEFAULT_SPAN: u64 = 200;

/// The share of the work for a search of heaps that the last table of a rule file gets. Each table is
/// filled afresh, and its steps are slower.
const RULE_FILE_SHARE: u64 = 8;

/// The memory of one sequence's report, with its exceptions.
const REPORT_BYTES: u128 = 2048;

pub(super) fn of_table(
    game: &Game,
    search: &PeriodSearch,
    settings: &Settings,
) -> Result<PeriodReport> {
    let shape = game.rules.shape(&Bounds::default())?;
    let dimension = shape.columns().len();
    if dimension > 2 || shape.label(dimension - 1, 0).is_some() {
        return Err(Error::input(format_args!(
            "a period belongs to a sequence, or to the rows and columns of a table with two \
             coordinates, and {game} is neither; try `table` or `stats`"
        )));
    }
    let kinds = match game.is_misere() {
        true => None,
        false => KindProver::search(&*game.rules, search.max, settings)?,
    };
    let within = |bounds: &Bounds| within(game, bounds, kinds.as_ref(), search.target, settings);
    let has_sizes =
        matches!(game.class(), Class::Kinds) || game.plain().is_some_and(Game::has_heaps);
    match (search.max, game.class()) {
        (Some(max), _) => within(&Bounds::up_to(max)),
        _ if game.is_misere() && game.rules.splits() => within(&Bounds::default()),
        (None, _) if has_sizes && kinds.is_none() && game.saved.is_none() => {
            grown(game, search.effort, settings, |span| within(&Bounds::up_to(span)))
        }
        _ => within(&Bounds::default().with_default_span(DEFAULT_SPAN)),
    }
}

/// The report on ever longer tables of heaps, until each kind shows a period or `effort` is spent.
/// The first is as long as a glance allows, since a short table shows many patterns that do not last.
fn grown(
    game: &Game,
    effort: Effort,
    settings: &Settings,
    report_to: impl Fn(u64) -> Result<PeriodReport>,
) -> Result<PeriodReport> {
    let ladder = Ladder::of(game);
    let allows = |effort: Effort, span: u64, share: u64| {
        let reach = effort.budget().heaps;
        let work = reach.work.unwrap_or(0) / share;
        !ladder.is_finite()
            && ladder.cells(span) <= reach.len / share
            && ladder.is_within(span, work, settings).unwrap_or(false)
    };
    let mut span = DEFAULT_SPAN;
    while allows(Effort::Glance, 4 * span, 1) {
        span *= 4;
    }
    // The longer tables are our own choice, so a fault or a limit that lies only there is no error.
    let mut report = report_to(span).or_else(|_| report_to(DEFAULT_SPAN))?;
    while report.lines().any(|line| line.periodicity().is_none())
        && allows(effort, 4 * span, RULE_FILE_SHARE)
        && let Ok(longer) = report_to(4 * span)
    {
        (report, span) = (longer, 4 * span);
    }
    settings.check_cancelled()?;
    Ok(report)
}

/// The report on the table within `bounds`, or on that of the `kinds` if their theorem has filled one.
fn within(
    game: &Game,
    bounds: &Bounds,
    kinds: Option<&KindProver>,
    target: Target,
    settings: &Settings,
) -> Result<PeriodReport> {
    let (grid, outcomes) = (GridColumns::fill(game, bounds, settings)?, target == Target::Outcomes);
    let unproved;
    let table = match (kinds, &grid) {
        (Some(kinds), _) => kinds.table(),
        (_, Some(grid)) => grid.table(),
        _ => {
            unproved = tabulate::table(game, bounds, settings)?;
            &unproved
        }
    };
    let dimension = table.columns().len();
    let along = |position: &mut [i64], column| {
        let kind = if dimension == 1 { 0 } else { position[0] as usize };
        let grid = grid.as_ref().filter(|_| column == 0);
        let of_column = grid.and_then(|grid| grid.period(position[1], target));
        let of_kind = kinds.and_then(|kinds| kinds.period(kind));
        let of_kind = of_kind.map(|it| if outcomes { it.of_outcomes() } else { it.clone() });
        let seen = examine(table, position, column, outcomes);
        of_column.or(of_kind).map(|it| PeriodReport::proved(&it, seen.computed)).unwrap_or(seen)
    };
    let mut position = vec![0; dimension];
    if table.positions() == 0 {
        return Err(Error::input("no position lies within the bounds; raise --max"));
    }
    table.shape.unrank(0, &mut position);
    if dimension == 1 {
        return Ok(along(&mut position, 0));
    }
    let (corner, mut sequences) = (position.clone(), Vec::new());
    let mut add = |position: &mut [i64], fixed: usize| {
        let (column, coordinate) = (table.columns()[fixed].clone(), position[fixed]);
        let label = table.label(fixed, coordinate).map(String::from);
        let report = along(position, 1 - fixed);
        sequences.push(SequenceReport { column, coordinate, label, report });
        let what = format_args!("a report on {} sequences", sequences.len());
        settings.require_memory(sequences.len() as u128 * REPORT_BYTES, what)?;
        settings.check_cancelled()
    };
    let mut row = None;
    for rank in 0..table.positions() {
        table.shape.unrank(rank, &mut position);
        // Of a row that a domain cuts into pieces, the first is examined.
        if row.replace(position[0]) != Some(position[0]) {
            add(&mut position, 0)?;
        }
    }
    if let (Some([_, columns]), None) = (table.shape.axes(), table.label(0, corner[0])) {
        for column in columns.first..=columns.last() {
            add(&mut [corner[0], column], 1)?;
        }
    }
    Ok(PeriodReport::of_sequences(sequences, Nimber(table.values.max())))
}

impl PeriodReport {
    /// The unproved report on a `table` that is one sequence, and not empty.
    pub(super) fn of_sequence(table: &Table) -> Self {
        let mut position = [0];
        table.shape.unrank(0, &mut position);
        examine(table, &mut position, 0, false)
    }
}

/// The sequence that starts at `position` and runs along `column` to the edge of the table.
fn examine(table: &Table, position: &mut [i64], column: usize, outcomes: bool) -> PeriodReport {
    let first = position[column];
    let mut values = Packed::default();
    while let Some(rank) = table.shape.rank(position) {
        let value = table.values.get(rank);
        values.push(if outcomes && !table.holds_outcomes() {
            table.outcome_of(value) as u64
        } else {
            value
        });
        let Some(next) = position[column].checked_add(1) else { break };
        position[column] = next;
    }
    PeriodReport::unproved(&values, !outcomes && !table.holds_outcomes()).starting_at(first)
}
