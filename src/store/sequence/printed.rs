//! Values as a program prints them: `sg[7] = 2`, `G(7): 2` or `7 -> 2`, one or more to a line.

use super::cell;
use super::layout::Layout;
use super::rows::Rows;
use crate::error::{Error, Result};
use crate::io::allowance::Allowance;
use crate::io::sheet::{CLOSING, OPENING};
use crate::io::text::for_each_line;
use crate::table::Table;

/// What may stand between an index and its value. None is the beginning of a later one.
const SIGNS: [&str; 6] = ["->", "=>", "→", "==", "=", ":"];

/// The name of the function, which may be empty, the index and the value.
fn equation(text: &str) -> Option<[&str; 3]> {
    let (left, value) = SIGNS.into_iter().find_map(|sign| text.split_once(sign))?;
    let (name, index) = match left.trim().strip_suffix(CLOSING) {
        Some(call) => call.split_once(OPENING)?,
        None => ("", left),
    };
    let is_word = name.trim().chars().all(|sign| sign.is_alphanumeric() || sign == '_');
    let parts = [name, index, value].map(str::trim);
    (is_word && cell::integer(parts[1]).is_some()).then_some(parts)
}

/// The parts of a line between commas, without its remark.
fn parts(line: &str) -> impl Iterator<Item = &str> {
    let line = line.split('#').next().filter(|it| !it.starts_with("```")).unwrap_or_default();
    // A dictionary of Python stands in braces.
    let line = line.trim().trim_start_matches('{').trim_end_matches('}');
    line.split([',', ';']).map(|it| it.trim().trim_matches('"')).filter(|it| !it.is_empty())
}

/// Whether the first line that begins with a number or an equation is made of equations, and so
/// is the last. Above a list, `a(0) = 0` is only a title.
pub(super) fn has_equations(text: &str) -> bool {
    let kind = |line: &str| {
        let first = parts(line).next()?;
        let is_equation = equation(first).is_some();
        (is_equation || first.starts_with(|it: char| it.is_ascii_digit())).then_some(is_equation)
    };
    let mut kinds = text.lines().filter_map(kind);
    kinds.next() == Some(true) && kinds.next_back() != Some(false)
}

pub(super) fn parse(text: &str, allowance: Allowance) -> Result<Table> {
    let is_title = |line: &str| parts(line).next().and_then(equation).is_none();
    Rows::read(Layout::pairs(), allowance, |visit| {
        let mut function = None;
        for_each_line(text, |line| {
            if function.is_none() && is_title(line) {
                return Ok(());
            }
            parts(line).try_for_each(|part| match equation(part) {
                Some([name, index, value]) if *function.get_or_insert(name) == name => {
                    visit(&|place| [index, value][place])
                }
                _ => Err(Error::input(format_args!(
                    "`{part}` is not written as the values before it are; remove it, or begin its \
                     line with `#`"
                ))),
            })
        })
    })
}
