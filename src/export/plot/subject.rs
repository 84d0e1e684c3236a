//! A table as plots see it: one sequence, or a plane of two coordinates.

use std::cell::OnceCell;
use std::ops::Range;

use itertools::Itertools;

use super::frame::{Heading, Side};
use crate::error::{Error, Result};
use crate::export::caption::{Period, Title};
use crate::export::rows::{Cell, for_each_block, value_name, value_range};
use crate::export::table::Export;
use crate::game::Game;
use crate::laws::Effort;
use crate::laws::picture::Pattern;
use crate::pattern::ObservedPeriod;
use crate::pattern::lags::Lags;
use crate::prose::grouped;
use crate::settings::Settings;
use crate::table::Table;

/// Positions visited between two checks for a stop.
const STEP: u64 = 1 << 16;

/// The legend's words for the value 0.
pub(super) fn zero_in_words(table: &Table) -> &'static str {
    if table.lengths.is_some() { "0 (the game is over)" } else { "0 (player to move loses)" }
}

/// What every kind of plot starts from.
pub(in crate::export) struct Subject<'a> {
    pub(super) table: &'a Table,
    pub(super) game: Option<&'a Game>,
    pub(super) settings: &'a Settings,
    pub(super) pattern: Option<&'a Pattern>,
    pub(super) title: Title,
    /// The period that the subtitle states. It may be that of a game whose table is filtered.
    stated_period: Option<Period>,
    /// Only of a sequence.
    pub(in crate::export) period: Option<Period>,
    /// The least to the largest of each coordinate.
    pub(super) extent: Vec<Range<i128>>,
    /// The columns with more than one value, or else the last.
    pub(super) varying: Vec<usize>,
    pub(super) lags: OnceCell<Lags>,
}

impl<'a> Subject<'a> {
    pub(in crate::export) fn new(export: &Export<'a>, settings: &'a Settings) -> Result<Self> {
        let table = export.table;
        if table.positions() == 0 {
            return Err(Error::input("there is no position to show; widen the bounds or --where"));
        }
        let period = export.period(Effort::Brief, settings)?;
        let extent = extent(table, table.positions(), settings)?;
        let mut varying: Vec<_> =
            (0..extent.len()).filter(|&column| length(&extent[column]) > 1).collect();
        if varying.is_empty() {
            varying.push(extent.len() - 1);
        }
        let mut subject = Self {
            table,
            game: export.game,
            settings,
            pattern: export.pattern,
            title: export.title().unwrap_or(Title::of("", false, table)),
            stated_period: period,
            period: None,
            extent,
            varying,
            lags: OnceCell::new(),
        };
        if subject.is_sequence() {
            subject.period = period.or_else(|| {
                let observed = ObservedPeriod::find(&table.values, !table.holds_outcomes())?;
                Some(Period::new(observed.periodicity(), subject.indices().start, false))
            });
            subject.stated_period = subject.period;
        }
        Ok(subject)
    }

    /// The only coordinate that varies, if it is a number.
    pub(super) fn line(&self) -> Option<usize> {
        self.varying.first().copied().filter(|&it| self.varying.len() == 1 && !self.is_named(it))
    }

    /// Whether one coordinate runs through consecutive numbers.
    pub(in crate::export) fn is_sequence(&self) -> bool {
        self.line().is_some_and(|it| length(&self.extent[it]) == self.table.positions().into())
    }

    /// The columns that run down and across, if two or more vary and these can be laid out.
    pub(super) fn plane(&self) -> Option<[usize; 2]> {
        let &[down, across] = self.varying.last_chunk()?;
        // The codes of boards lie far apart.
        let is_scattered = length(&self.extent[down]) > self.table.positions().into();
        (!(self.is_named(across) || self.is_named(down) && is_scattered)).then_some([down, across])
    }

    fn is_named(&self, column: usize) -> bool {
        self.table.label(column, self.extent[column].start as i64).is_some()
    }

    /// The index of each value in turn. Anything but a sequence is counted from 0 in table order.
    pub(in crate::export) fn indices(&self) -> Range<i128> {
        let first = if self.is_sequence() { self.extent[self.varying[0]].start } else { 0 };
        first..first + i128::from(self.table.positions())
    }

    /// The index in formulas.
    pub(in crate::export) fn index_name(&self) -> &str {
        if self.is_sequence() { &self.table.columns()[self.varying[0]] } else { "i" }
    }

    /// The index on an axis.
    pub(super) fn index_label(&self) -> &str {
        if self.is_sequence() { self.index_name() } else { "i, the place in table order" }
    }

    /// Visits the values with their [`Self::indices`].
    pub(super) fn for_each(&self, mut visit: impl FnMut(i128, u64)) -> Result<()> {
        let first = self.indices().start;
        for_each_block::<u64>(self.table, self.settings, |start, values| {
            (first + i128::from(start)..).zip(values).for_each(|(n, &value)| visit(n, value));
            Ok(())
        })
    }

    /// The period of a sequence, if the table reaches the end of the first one.
    pub(super) fn whole_period(&self) -> Option<Period> {
        self.period.filter(|it| it.preperiod + i128::from(it.period) <= self.indices().end)
    }

    /// Gives the value with an index, if the table has it.
    pub(super) fn values_by_index(&self) -> impl Fn(i128) -> Option<u64> {
        let indices = self.indices();
        move |index| {
            indices.contains(&index).then(|| self.table.values.get((index - indices.start) as u64))
        }
    }

    /// The values that an axis shows. It begins at 0 unless that would leave half of it empty.
    pub(super) fn shown_values(&self) -> Result<Range<i128>> {
        let (least, largest) = value_range(self.table, self.settings)?.into_inner();
        let lowest = if least > largest / 2 { least } else { 0 };
        Ok(lowest.into()..i128::from(largest) + 1)
    }

    /// An axis for the values.
    pub(super) fn value_side(&self, values: Range<i128>) -> Side<'_> {
        let side = Side::new(value_name(self.table), values);
        if !self.table.holds_outcomes() {
            return side;
        }
        side.with_ticks(1, |value| Cell::of_value(self.table, value as u64).to_string())
    }

    /// A coordinate as people know it.
    pub(super) fn coordinate(&self, column: usize, coordinate: i128) -> String {
        self.table.label(column, coordinate as i64).map_or_else(|| grouped(coordinate), Into::into)
    }

    /// The `title`, then the coordinates that stand still, `detail` and the period.
    pub(super) fn heading(&self, title: String, detail: Option<String>) -> Heading {
        self.heading_of(&self.extent, &self.varying, title, detail)
    }

    /// The heading for a part of the table, of which the columns `shown` are drawn.
    pub(super) fn heading_of(
        &self,
        extent: &[Range<i128>],
        shown: &[usize],
        title: String,
        detail: Option<String>,
    ) -> Heading {
        let fixed = (0..extent.len()).filter(|column| !shown.contains(column)).map(|column| {
            let value = self.coordinate(column, extent[column].start);
            format!("{} = {value}", self.table.columns()[column])
        });
        let slice = Some(fixed.format(", ").to_string()).filter(|fixed| !fixed.is_empty());
        let period = self.stated_period.map(|period| period.to_string());
        let parts = [slice.map(|fixed| format!("Slice {fixed}")), detail, period];
        Heading { title, subtitle: parts.iter().flatten().join(". ") }
    }
}

pub(super) fn length(range: &Range<i128>) -> i128 {
    range.end - range.start
}

/// Visits the first `count` positions with their values.
pub(super) fn for_each_position(
    table: &Table,
    count: u64,
    settings: &Settings,
    mut visit: impl FnMut(&[i64], u64),
) -> Result<()> {
    let mut position = vec![0; table.columns().len()];
    settings.progress.begin("values", count);
    for start in (0..count).step_by(STEP as usize) {
        table.shape.unrank(start, &mut position);
        visit(&position, table.values.get(start));
        for rank in start + 1..count.min(start + STEP) {
            table.shape.step(rank, true, &mut position);
            visit(&position, table.values.get(rank));
        }
        settings.advance(start)?;
    }
    Ok(())
}

/// The range of each coordinate among the first `count` positions.
pub(super) fn extent(table: &Table, count: u64, settings: &Settings) -> Result<Vec<Range<i128>>> {
    let mut ends = vec![(i64::MAX, i64::MIN); table.columns().len()];
    match table.shape.axes().filter(|_| count == table.positions()) {
        Some(axes) => ends = axes.iter().map(|axis| (axis.first, axis.last())).collect(),
        None => for_each_position(table, count, settings, |position, _| {
            for ((least, largest), &coordinate) in ends.iter_mut().zip(position) {
                (*least, *largest) = (coordinate.min(*least), coordinate.max(*largest));
            }
        })?,
    }
    Ok(ends.into_iter().map(|(least, largest)| least.into()..i128::from(largest) + 1).collect())
}
