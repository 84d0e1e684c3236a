//! Periods of the tables that are filled whole: misère heaps, and the rows and columns of others.

use super::kinds::{self, KindProofs};
use super::search::FIRST_LENGTH;
use super::{PeriodReport, PeriodStatus};
use crate::error::{Error, Result};
use crate::fill::misere_heaps;
use crate::game::heap::HeapRules;
use crate::game::{Form, Game};
use crate::pattern::proof::{RowCycle, Theorem};
use crate::settings::Settings;
use crate::table::{Bounds, Packed, Table};

/// How far each coordinate runs by default.
const DEFAULT_SPAN: u64 = 200;

/// The misère heaps examined by default, with a theorem to hope for and without. Without, the
/// work may be quadratic.
const MISERE_HEAPS: (u64, u64) = (1 << 22, 1 << 16);

/// The memory of one sequence's report, with its exceptions.
const REPORT_BYTES: u128 = 2048;

/// One row, column or kind of a table with two coordinates.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct SequenceReport {
    /// The name of the coordinate that is held fixed.
    pub column: String,
    /// Its value.
    pub coordinate: i64,
    /// The name that the value stands for, if it is a kind.
    pub label: Option<String>,
    /// The period along the other coordinate.
    pub report: PeriodReport,
}

/// For rules that never split. Past the largest removal every heap has the same moves, so the
/// theorems that cover outcomes hold under misère play as they stand.
pub(super) fn of_misere_heaps(
    rules: &HeapRules,
    max: Option<u64>,
    settings: &Settings,
) -> Result<PeriodReport> {
    let theorem = Theorem::covering(rules).filter(|theorem| theorem.covers_outcomes());
    let default = if theorem.is_some() { MISERE_HEAPS.0 } else { MISERE_HEAPS.1 };
    let reach = max.unwrap_or(default).saturating_add(1);
    let mut len = if theorem.is_some() { FIRST_LENGTH.min(reach) } else { reach };
    loop {
        let outcomes = misere_heaps(rules, len, settings)?;
        if let Some(proof) = theorem.and_then(|theorem| theorem.prove(&outcomes, "outcome")) {
            return Ok(PeriodReport::proved(proof.with_values(outcomes), len - 1));
        }
        if len == reach {
            return Ok(PeriodReport::unproved(&outcomes, false));
        }
        len = reach.min(2 * len);
    }
}

pub(super) fn of_table(
    game: &Game,
    max: Option<u64>,
    outcomes: bool,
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
    let bounds = match max {
        Some(max) => Bounds::up_to(max),
        None if game.is_misere() && game.rules.splits() => Bounds::default(),
        None => Bounds::default().with_default_span(DEFAULT_SPAN),
    };
    let KindProofs { table, periods } =
        match KindProofs::search(game, |last| max.unwrap_or(last), settings)? {
            Some(proofs) => proofs,
            None => {
                KindProofs { table: super::table(game, &bounds, settings)?, periods: Vec::new() }
            }
        };
    let is_grid = matches!(game.rules.form(), Form::Grid(_));
    let along = |position: &mut [i64], column| {
        if is_grid
            && column == 0
            && let Some(proved) = grid_column(&table, position[1], outcomes)
        {
            return proved;
        }
        let kind = if dimension == 1 { 0 } else { position[0] as usize };
        let seen = examine(&table, position, column, outcomes);
        match periods.get(kind) {
            Some(Some(period)) => kinds::report(period, outcomes, seen.computed),
            _ => seen,
        }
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
    let computed = sequences.iter().map(|it| it.report.computed).max().unwrap_or(0);
    let max = crate::Nimber(table.values.max());
    Ok(PeriodReport {
        status: PeriodStatus::None,
        first: 0,
        origin: 0,
        max,
        computed,
        exceptions: None,
        sequences,
        rare: None,
    })
}

/// The period of a grid's column for every height, if the table shows the rows repeat.
fn grid_column(table: &Table, col: i64, outcomes: bool) -> Option<PeriodReport> {
    let &[rows, cols] = table.shape.axes()? else { return None };
    let at = |row: u64, col: i64| table.values.get(row * cols.len + col as u64);
    let cycle = RowCycle::find((0..rows.len).map(|row| at(row, 0)))?;
    let proved = cycle.prove(|row| if outcomes { at(row, col).min(1) } else { at(row, col) });
    Some(PeriodReport::proved(proved, rows.len - 1))
}

/// The sequence that starts at `position` and runs along `column` to the edge of the table.
fn examine(table: &Table, position: &mut [i64], column: usize, outcomes: bool) -> PeriodReport {
    let first = position[column];
    let mut values = Packed::default();
    while let Some(rank) = table.shape.rank(position) {
        let value = table.values.get(rank);
        values.push(if outcomes { value.min(1) } else { value });
        let Some(next) = position[column].checked_add(1) else { break };
        position[column] = next;
    }
    PeriodReport::unproved(&values, !outcomes && !table.holds_outcomes()).starting_at(first)
}
