//! The values in rows of one width, so that a period shows as stripes.

use super::diff::saltus;
use super::drawing::Drawing;
use super::frame::Side;
use super::raster::{Entry, Raster};
use super::shading::Meaning;
use super::subject::Subject;
use crate::error::Result;
use crate::export::rows::value_name;
use crate::prose::grouped;

/// If there is no period, the values that differ from the rest of their column are marked, provided
/// that at most one value in this many does.
const LONE: u64 = 50;

/// With `of_outcomes`, shows only who wins.
pub(super) fn draw(subject: &Subject, width: u64, of_outcomes: bool) -> Result<Drawing> {
    let (table, indices, n) = (subject.table, subject.indices(), subject.index_name());
    let span = i128::from(width);
    let rows = indices.start.div_euclid(span)..(indices.end - 1).div_euclid(span) + 1;
    let (mut x, mut y) = (indices.start.rem_euclid(span), rows.start);
    // One short row need not be drawn to its full width.
    let columns = if rows.end - y == 1 { x..x + i128::from(table.positions()) } else { 0..span };
    let across = Side::new(format!("{n} mod {}", grouped(width)), columns);
    let down = Side::new(format!("{n} at the start of the row"), rows);
    let mut raster = Raster::new(across, down.with_ticks(1, |row| grouped(row * span)));

    let is_outcome = of_outcomes || table.holds_outcomes();
    let rise = if is_outcome { 0 } else { saltus(subject, width)? };
    let shown = |value: u64| {
        if of_outcomes && !table.holds_outcomes() { table.outcome_of(value) as u64 } else { value }
    };
    let value_at = subject.values_by_index();
    let at = |n: i128| value_at(n).map(|value| i128::from(shown(value)));
    let period = subject.whole_period().filter(|it| it.saltus == 0 || !is_outcome);
    let (first_row, mut exceptions) = (y, 0u64);
    subject.for_each(|n, value| {
        let value = shown(value);
        let is_exception = match period {
            Some(period) => period.has_exception(n, at),
            None => {
                let [above, below] = [-1, 1].map(|step| Some(at(n + step * span)? - step * rise));
                let differs = |other| other != Some(value.into());
                above.or(below).is_some() && differs(above) && differs(below)
            }
        };
        exceptions += u64::from(is_exception);
        let level = i128::from(value) - rise * (y - first_row);
        raster.add(x, y, Entry { value, level, is_exception });
        (x, y) = if x + 1 == span { (0, y + 1) } else { (x + 1, y) };
    })?;
    let plural = if exceptions == 1 { "" } else { "s" };
    raster.exceptions = match (exceptions, period) {
        (0, _) => None,
        (_, Some(_)) => Some(exceptions_in_words(exceptions)),
        (_, None) => (exceptions * LONE <= table.positions())
            .then(|| format!("{} value{plural} unlike those above and below", grouped(exceptions))),
    };
    let meaning = match rise {
        _ if is_outcome => Meaning::Outcomes,
        0 => Meaning::numbers(table, value_name(table)),
        _ => {
            Meaning::numbers(table, format!("{}, less {} a row", value_name(table), grouped(rise)))
        }
    };
    let order = if subject.is_sequence() { "" } else { ", by place i in table order" };
    let title =
        if is_outcome { subject.title.clone().of_outcomes() } else { subject.title.clone() };
    let rows = format!("Rows of {}{order}", grouped(width));
    let mut heading = subject.heading(title.between("", ", wrapped in rows"), Some(rows));
    if of_outcomes && !table.holds_outcomes() {
        // The subtitle gives the period of the nimbers, and the outcomes may well have a shorter
        // period.
        heading.subtitle = heading.subtitle.replace(". Period", ". The values have period");
    }
    Ok(raster.draw(heading, &meaning))
}

/// The legend's words for so many exceptions.
pub(super) fn exceptions_in_words(count: u64) -> String {
    format!("{} exception{} to the period", grouped(count), if count == 1 { "" } else { "s" })
}
