//! Tables from elsewhere: CSV, the OEIS, pasted lists, a program's output, NumPy's arrays, and our
//! own JSON.
//!
//! A header that names the values settles the layout. Without one, two numbers a line are an
//! index and a value, and anything else is a list from index 0.

mod cell;
mod json;
mod layout;
pub(crate) mod npy;
mod oeis;
mod plain;
mod printed;
mod rows;
#[cfg(test)]
mod tests;

use std::path::Path;

use super::sweep_file::{RARE_COLUMNS, SWEEP_COLUMNS};
use crate::error::{Error, Result};
use crate::io::allowance::Allowance;
use crate::io::sheet::{Row, Sheet};
use crate::io::text;
use crate::settings::Settings;
use crate::table::Table;
use layout::Layout;
use rows::Rows;

pub(crate) fn read(path: &Path, settings: &Settings) -> Result<Table> {
    let mut allowance = Allowance::new(settings);
    let text = text::read_within(path, &mut allowance)?;
    parse(&text, allowance)
}

pub(crate) fn parse(text: &str, allowance: Allowance) -> Result<Table> {
    if let Some(array) = json::array_of_rows(text) {
        return json::parse(array, allowance);
    }
    if oeis::has_terms(text) {
        return oeis::parse(text, allowance);
    }
    if printed::has_equations(text) {
        return printed::parse(text, allowance);
    }
    if Sheet::with_header(text, |sheet| SweepColumns::of(sheet.header()).is_some()).is_some() {
        return Err(Error::input(
            "this is a sweep, with a row for each game; `plot --kind periods` draws it",
        ));
    }
    let Some(sheet) = Sheet::with_header(text, is_headed) else {
        return plain::parse(text, allowance);
    };
    refuse_rows_above(&sheet)?;
    let layout = Layout::of(sheet.header().cells()).expect("the header was chosen for it")?;
    let sheet = sheet.with_hash_names(layout.begins_with_names());
    Rows::read(layout, allowance, |visit| {
        sheet.for_each_row(|row| visit(&|column| row.cell(column)))
    })
}

/// Whether the header names the values and suits the row below it. A title such as
/// `Grundy values of Kayles` or `Table of n, a(n)` does only the first.
fn is_headed(sheet: &Sheet) -> bool {
    let Some(layout) = Layout::of(sheet.header().cells()) else { return false };
    sheet.first_row().is_none_or(|row| {
        let least = layout.map_or(sheet.header().width(), |layout| layout.width());
        match sheet.is_separated_by_spaces() {
            true => {
                (least..=sheet.header().len()).contains(&row.len()) && !row.cell(0).ends_with(',')
            }
            false => row.len() > 1,
        }
    })
}

/// Fails if numbers stand above the header, where they would be lost as titles.
fn refuse_rows_above(sheet: &Sheet) -> Result<()> {
    let mut lone_numbers = 0;
    sheet.above_header().for_each_row(|row| {
        let words = row.cells().flat_map(|cell| cell.split([' ', '\t', ',', ';', '|']));
        let words: Vec<_> = words.filter(|word| !word.is_empty()).collect();
        let is_row = row.width() == sheet.header().width()
            && row.cells().filter(|cell| !cell.is_empty()).last().is_some_and(|last| {
                cell::outcome(last).is_ok() || row.width() > 2 && cell::integer(last).is_some()
            });
        let is_numbers = words.iter().all(|word| cell::integer(word).is_some());
        // One number alone may be a year or a count of the rows.
        lone_numbers += usize::from(is_numbers);
        if is_row || is_numbers && (words.len() > 1 || lone_numbers > 1) {
            return Err(Error::input(format_args!(
                "this row stands above the header `{}`; put the header first, or begin it with \
                 `#` if it is a remark",
                sheet.header().cells().collect::<Vec<_>>().join(",")
            )));
        }
        Ok(())
    })
}

/// The places of the columns of a sweep's results, which a spreadsheet may have moved.
struct SweepColumns {
    /// Those of the `--for` names.
    names: Vec<usize>,
    status: usize,
    period: usize,
}

impl SweepColumns {
    fn of(header: &Row) -> Option<Self> {
        let place =
            |name: &str| (0..header.len()).rfind(|&it| header.cell(it).eq_ignore_ascii_case(name));
        let fixed: Vec<_> = SWEEP_COLUMNS.into_iter().map(place).collect::<Option<_>>()?;
        let rare = RARE_COLUMNS.map(place);
        let is_name = |place: &usize| {
            !header.cell(*place).is_empty()
                && !fixed.contains(place)
                && !rare.contains(&Some(*place))
        };
        let mut names: Vec<_> = (0..header.len()).filter(is_name).collect();
        // The names come before `game`, so that later columns are remarks.
        if names.first().is_some_and(|&first| first < fixed[0]) {
            names.retain(|&name| name < fixed[0]);
        }
        Some(Self { names, status: place("status")?, period: place("period")? })
    }
}

/// A sweep over two names, as a table of its proved periods with 0 for the other games.
pub(crate) fn read_periods(path: &Path, settings: &Settings) -> Result<Table> {
    let mut allowance = Allowance::new(settings);
    let text = &text::read_within(path, &mut allowance)?;
    let columns = |sheet: &Sheet| SweepColumns::of(sheet.header()).filter(|it| it.names.len() == 2);
    let sheet = Sheet::with_header(text, |sheet| columns(sheet).is_some()).ok_or_else(|| {
        Error::input(format_args!(
            "a map of periods needs the CSV of a sweep with two --for names, and then the columns {}",
            SWEEP_COLUMNS.join(", ")
        ))
    })?;
    let SweepColumns { names, status, period } =
        columns(&sheet).expect("the header was chosen for it");
    let header = names.iter().map(|&place| sheet.header().cell(place)).chain(["nimber"]);
    let layout = Layout::of(header)
        .unwrap_or_else(|| Err(Error::input("the first two columns need names")))?;
    Rows::read(layout, allowance, |visit| {
        sheet.for_each_row(|row| {
            let period = match row.cell(status).to_lowercase().as_str() {
                "proved" => row.cell(period),
                "observed" | "none" => "0",
                other => {
                    return Err(Error::input(format_args!(
                        "the status is `{other}`; a sweep writes proved, observed or none"
                    )));
                }
            };
            visit(&|place| names.get(place).map_or(period, |&name| row.cell(name)))
        })
    })
}
