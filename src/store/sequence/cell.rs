//! Whole numbers as people and spreadsheets write them.

use crate::error::{Error, Result};
use crate::io::sheet::is_spreadsheet_error;
use crate::nimber::{GeneralisedNimber, Nimber, Outcome};

/// Reads `12`, `+12`, `−12`, `12.0`, `1.2E+01` and `1 200`. `1,200` and `1.200` mean two things, and fail.
pub(super) fn integer(cell: &str) -> Option<i128> {
    if let Ok(number) = cell.parse() {
        return Some(number);
    }
    if cell.contains(['e', 'E']) {
        return crate::count::parse_count(&cell.replace('+', "")).ok().map(i128::from);
    }
    let whole = [".0", ".00", ",0", ",00"].iter().find_map(|zeros| cell.strip_suffix(zeros));
    let whole = whole.unwrap_or(cell).replace('−', "-");
    let groups: Vec<_> = whole.split([' ', '\u{a0}', '\u{202f}', '_', '\'', '’']).collect();
    let is_grouped_well = groups[1..].iter().all(|group| group.len() == 3);
    groups.concat().parse().ok().filter(|_| is_grouped_well)
}

/// Whether a cell was meant as a number, rightly written or not.
pub(super) fn looks_numeric(cell: &str) -> bool {
    let digits = cell.trim_start_matches(['+', '-', '−']);
    digits.starts_with(|sign: char| sign.is_ascii_digit())
        && !digits.contains(|sign: char| sign.is_alphabetic() && !"eE".contains(sign))
        || is_spreadsheet_error(cell)
}

fn number<T: TryFrom<i128>>(cell: &str, what: &str, range: &str) -> Result<T> {
    let digits = cell.strip_prefix('-').unwrap_or(cell);
    let is_digits = || !digits.is_empty() && digits.bytes().all(|byte| byte.is_ascii_digit());
    Err(Error::input(match integer(cell).map(T::try_from) {
        Some(Ok(number)) => return Ok(number),
        None if cell.is_empty() => format!("{what} is missing"),
        None if !is_digits() => format!("`{cell}` is not an integer; write {what} in digits alone"),
        _ => format!("`{cell}` is out of range: {what} lies {range}"),
    }))
}

pub(super) fn coordinate(cell: &str) -> Result<i64> {
    number(cell, "an index", "between −2^63 and 2^63")
}

pub(super) fn value(cell: &str) -> Result<u64> {
    number(cell, "a value", "between 0 and 2^64 − 1")
}

pub(super) fn outcome(cell: &str) -> Result<u64> {
    let named = |&stored: &u64| Outcome::from_stored(stored).letter().eq_ignore_ascii_case(cell);
    (0..3)
        .find(named)
        .ok_or_else(|| Error::input(format_args!("`{cell}` is not an outcome; write P, N or D")))
}

/// The outcome as a table stores it, if `cell` is an infinite value such as `inf(0,2)`.
pub(super) fn infinite_outcome(cell: &str) -> Option<u64> {
    let options = cell.strip_prefix("inf(")?.strip_suffix(')')?.split_terminator(',');
    let options =
        options.map(|option| option.trim().parse().ok().map(Nimber)).collect::<Option<_>>()?;
    Some(GeneralisedNimber::Infinite(options).outcome() as u64)
}
