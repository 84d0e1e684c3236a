//! Numbers with no header that we know: b-files, pairs of columns, and lists.

use std::sync::Arc;

use super::cell;
use super::layout::Layout;
use super::rows::Rows;
use crate::error::{Error, Result};
use crate::io::allowance::Allowance;
use crate::io::sheet::is_spreadsheet_error;
use crate::prose::all_of;
use crate::table::{Cuboid, Packed, Table, width_of};

/// Commas come last, since they may be decimal points where another sign separates.
const SEPARATORS: [char; 4] = [';', '\t', '|', ','];

/// Rows of up to this many numbers are as likely to be a table's as to be a wrapped list's.
const WIDEST_TABLE: usize = 7;

/// What tables call their coordinates.
#[rustfmt::skip]
const COORDINATE_NAMES: [&str; 19] = [
    "n", "m", "k", "i", "j", "b", "c", "index", "heap", "heapsize", "pile", "pilesize", "size",
    "position", "row", "rows", "col", "cols", "to",
];

/// A line without its remark and its brackets. Its cells are cut on demand, because one line may
/// hold the whole file.
#[derive(Clone, Copy)]
struct Line<'a> {
    number: usize,
    /// Without the empty cells at the end.
    text: &'a str,
    /// `None` for runs of white space.
    separator: Option<char>,
    /// Whether a separator ends the line, as where a list goes on in the next.
    is_continued: bool,
}

fn unquoted(cell: &str) -> &str {
    cell.trim().trim_matches(['"', '“', '”']).trim()
}

impl<'a> Line<'a> {
    fn new(line: &'a str, number: usize) -> Self {
        let remark = line.find('#').filter(|&start| !is_spreadsheet_error(&line[start..]));
        let line = line[..remark.unwrap_or(line.len())].trim_end().trim_end_matches(['…', '.']);
        let whole =
            line.trim().trim_start_matches(['[', '{', '(']).trim_end_matches([']', '}', ')']);
        let separator = SEPARATORS.into_iter().find(|&separator| whole.contains(separator));
        let separates = |sign: char| separator.map_or(sign.is_whitespace(), |it| it == sign);
        let mut text = whole;
        while !text.is_empty() {
            let (before, last) = text.rsplit_once(separates).unwrap_or(("", text));
            if !["", "...", "…"].contains(&unquoted(last)) {
                break;
            }
            text = before;
        }
        Self { number, text, separator, is_continued: whole.ends_with(SEPARATORS) }
    }

    fn cells(self) -> impl Iterator<Item = &'a str> {
        let separates =
            move |sign: char| self.separator.map_or(sign.is_whitespace(), |it| it == sign);
        let is_cell = move |cell: &&str| self.separator.is_some() || !cell.is_empty();
        self.text.split(separates).filter(is_cell).map(unquoted)
    }

    fn width(self) -> usize {
        self.cells().count()
    }

    fn first(self) -> &'a str {
        self.cells().next().unwrap_or_default()
    }

    fn locate(self, error: Error) -> Error {
        error.within(format_args!("line {}", self.number))
    }
}

fn all_lines(text: &str) -> impl Iterator<Item = Line<'_>> + Clone {
    let lines = text.lines().zip(1..).map(|(line, number)| Line::new(line, number));
    lines.filter(|line| !line.text.is_empty())
}

/// The lines from the first one of numbers on. Those before it are titles.
fn lines(text: &str) -> impl Iterator<Item = Line<'_>> + Clone {
    // A first row with a slip in it must give an error, and not pass for a title.
    let width = all_lines(text).find(|line| line.cells().all(cell::looks_numeric)).map(Line::width);
    all_lines(text).skip_while(move |line| {
        let numbers = line.cells().filter(|cell| cell::looks_numeric(cell)).count();
        let is_like_the_rows = Some(line.width()) == width && cell::looks_numeric(line.first());
        2 * numbers <= line.width() && !is_like_the_rows
    })
}

pub(super) fn parse(text: &str, allowance: Allowance) -> Result<Table> {
    let opening: Vec<Line> = lines(text).take(3).collect();
    let Some(&first) = opening.first() else {
        let cause = match all_lines(text).filter(|it| it.text.contains(char::is_numeric)).last() {
            Some(line) => format!("the numbers stand among other text, as in line {}", line.number),
            None => "the file has no numbers".to_owned(),
        };
        return Err(Error::input(format_args!(
            "{cause}; it should hold a list of values, or an index and a value on each line"
        )));
    };
    let has_width = |width: usize| opening.iter().filter(|line| line.width() == width).count();
    let (width, is_alone) = (first.width(), opening.len() == 1);
    let header = all_lines(text).take_while(|line| line.number < first.number).last();
    let header = header.filter(|it| it.width() == width && it.separator == first.separator);
    if let Some(header) = header
        && width <= 2
    {
        refuse_coordinates(header)?;
    }
    if has_width(2) > 1
        || width == 2 && (!is_alone || header.is_some() || first.separator != Some(','))
    {
        return pairs(text, allowance);
    }
    if has_width(1) == opening.len() {
        return list(text, true, allowance);
    }
    // A title in words may have as many as a list on one line has numbers.
    if let Some(header) = header.filter(|it| width > 2 && (it.separator.is_some() || !is_alone)) {
        return Err(header.locate(Error::input(format_args!(
            "the columns are {}, and none is known to hold the values; name that one `nimber`, \
             with the coordinates before it",
            all_of(header.cells().map(|name| format!("`{name}`")))
        ))));
    }
    if !is_alone && may_be_table(text, width) {
        return Err(first.locate(Error::input(format_args!(
            "these rows have {width} columns with no names, and may be a table or one list; add a \
             header such as `a,b,nimber` or `n,nimber,note`, with no `#` before it, or put the \
             list on one line"
        ))));
    }
    list(text, false, allowance)
}

/// Fails if the last column of `header`, which would be taken for the values, is named as a
/// coordinate is.
fn refuse_coordinates(header: Line) -> Result<()> {
    let name = header.cells().last().unwrap_or_default();
    let word = name.to_lowercase().replace([' ', '_', '-'], "");
    // Beside an index, `a` is the OEIS's a(n).
    if COORDINATE_NAMES.contains(&word.as_str()) || word == "a" && header.width() == 1 {
        return Err(header.locate(Error::input(format_args!(
            "the column `{name}` is named as a coordinate, and no column of values follows it; \
             add a column `nimber`, or give this one that name if it holds the values"
        ))));
    }
    Ok(())
}

/// Whether several lines, of which the first has `width` numbers, could be the rows of a table.
fn may_be_table(text: &str, width: usize) -> bool {
    let (mut is_even, mut ascends, mut is_continued) = (true, true, true);
    let (mut last, mut steps) = (None, 0);
    for (line, next) in lines(text).zip(lines(text).skip(1)) {
        is_even &= next.width() == width;
        ascends &= cell::integer(line.first()) <= cell::integer(next.first());
        is_continued &= line.is_continued;
        (last, steps) = (Some(next), steps + 1);
    }
    // A spreadsheet may end every row with a separator, but a list's last line has none.
    if is_continued && last.is_some_and(|line| !line.is_continued) {
        return false;
    }
    let is_narrow = width <= WIDEST_TABLE;
    // A table with a cell missing or added still has its first coordinate in order.
    is_even && (is_narrow || ascends) || is_narrow && ascends && steps > 1
}

fn pairs(text: &str, allowance: Allowance) -> Result<Table> {
    Rows::read(Layout::pairs(), allowance, |visit| {
        lines(text).try_for_each(|line| {
            let mut cells = line.cells();
            let pair = [(); 2].map(|()| cells.next().unwrap_or_default());
            let result = match cells.next() {
                None => visit(&|place| pair[place]),
                Some(extra) => Err(Error::input(format_args!(
                    "`{extra}` follows an index and a value; remove it, or add a header such as \
                     `n,nimber,note`"
                ))),
            };
            result.map_err(|error| line.locate(error))
        })
    })
}

/// Values alone.
fn list(text: &str, one_a_line: bool, mut allowance: Allowance) -> Result<Table> {
    let for_each_value = |visit: &mut dyn FnMut(u64)| {
        lines(text).try_for_each(|line| {
            if one_a_line && line.width() > 1 {
                return Err(line.locate(Error::input(
                    "this line has several numbers, and those before it have one; keep to one layout",
                )));
            }
            let values = line.cells().try_for_each(|cell| cell::value(cell).map(&mut *visit));
            values.map_err(|error| line.locate(error))
        })
    };
    let (mut len, mut largest) = (0, 0);
    for_each_value(&mut |value| (len, largest) = (len + 1, value.max(largest)))?;
    allowance.spend(Packed::bytes_needed(len, width_of(largest)) as u64)?;
    let mut values = Packed::zeros(0, width_of(largest));
    for_each_value(&mut |value| values.push(value))?;
    Ok(Table::new(Arc::new(Cuboid::line(0, len)), values))
}
