//! The terms of an OEIS entry: its line of the file `stripped`, as in `A002186 ,0,1,2,`, or the
//! lines `%S`, `%T` and `%U` of its internal format, with the first index in `%O`.

use super::cell;
use super::layout::Layout;
use super::rows::Rows;
use crate::error::{Error, Result};
use crate::io::allowance::Allowance;
use crate::io::text::for_each_line;
use crate::table::Table;

/// A line that names an entry.
struct Field<'a> {
    /// The letter after `%`, which says what the line holds.
    letter: Option<char>,
    entry: &'a str,
    items: &'a str,
}

impl<'a> Field<'a> {
    fn of(line: &'a str) -> Option<Self> {
        let mut signs = line.trim_start().chars();
        let letter = if signs.as_str().starts_with('%') { signs.nth(1) } else { None };
        let is_padding = |sign: char| sign.is_whitespace() || ",;:\".…".contains(sign);
        let rest = signs.as_str().trim_start_matches(is_padding);
        let is_entry = |word: &str| {
            word.strip_prefix(['A', 'a']).is_some_and(|it| it.bytes().all(|it| it.is_ascii_digit()))
        };
        // The OEIS's web page leaves the entry's number out of its internal format.
        let (entry, items) = match rest.split_at_checked(7).filter(|it| is_entry(it.0)) {
            None => letter.map(|_| ("", rest))?,
            Some(parts) => parts,
        };
        Some(Self { letter, entry, items: items.trim_matches(is_padding) })
    }

    fn items(&self) -> impl Iterator<Item = &'a str> + use<'a> {
        let separator = [',', ';', '\t'].into_iter().find(|&sign| self.items.contains(sign));
        self.items.split(separator.unwrap_or(' ')).map(|it| it.trim().trim_matches('"'))
    }

    /// A title may begin with the entry's number too.
    fn holds_terms(&self) -> bool {
        match self.letter {
            Some(letter) => "STU".contains(letter) && self.items().take(1).all(cell::looks_numeric),
            None => self.items().take(3).filter(|item| cell::looks_numeric(item)).count() == 3,
        }
    }
}

pub(super) fn has_terms(text: &str) -> bool {
    text.lines().filter_map(Field::of).any(|field| field.holds_terms())
}

pub(super) fn parse(text: &str, allowance: Allowance) -> Result<Table> {
    let offset = text.lines().filter_map(Field::of).find(|field| field.letter == Some('O'));
    let first = offset.and_then(|it| it.items().next()).map_or(Ok(0), cell::coordinate)?;
    Rows::read(Layout::pairs(), allowance, |visit| {
        let (mut index, mut entry) = (i128::from(first), None);
        for_each_line(text, |line| {
            let Some(field) = Field::of(line) else { return refuse_numbers(line) };
            let continues = matches!(field.letter, Some('T' | 'U'));
            if !continues && !field.holds_terms() {
                return Ok(());
            }
            match entry.replace(field.entry) {
                Some(earlier) if !continues || earlier != field.entry => {
                    return Err(Error::input("a second sequence begins here; keep one"));
                }
                None if continues => return Err(Error::input("the line `%S` must come first")),
                _ => {}
            }
            field.items().try_for_each(|term| {
                let pair = [&index.to_string(), term];
                index += 1;
                visit(&|place| pair[place])
            })
        })
    })
}

/// Fails if a `line` that names no entry begins with a number, which would be lost.
fn refuse_numbers(line: &str) -> Result<()> {
    let first = line.split([',', ';', ' ', '\t']).find(|word| !word.is_empty());
    if first.is_some_and(cell::looks_numeric) {
        return Err(Error::input(
            "these numbers stand apart from the entry's terms; join the lines, or remove the \
             A-number",
        ));
    }
    Ok(())
}
