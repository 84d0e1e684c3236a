//! Rows of cells in a text, with any usual separator, below any title, among blank rows.

use std::borrow::Cow;
use std::cmp::Reverse;
use std::io::{self, Read};
use std::ops::Range;

use csv::StringRecord;

use crate::error::{Error, Result};

/// In the order in which they are tried. A space stands for any run of spaces.
const SEPARATORS: [u8; 5] = *b",;\t| ";

/// The brackets within which a separator is part of a cell.
pub(crate) const OPENING: [char; 3] = ['(', '[', '{'];
pub(crate) const CLOSING: [char; 3] = [')', ']', '}'];

/// The header is looked for in this many lines.
const TITLE_LINES: usize = 1000;

/// In bytes. The cells of a row take many times its length, which no memory limit counts.
const LONGEST_ROW: usize = 1 << 20;

/// The cells of one row, trimmed and unquoted.
#[derive(Clone, Debug, Default)]
pub(crate) struct Row {
    record: StringRecord,
    /// Whether its line has only [plain](is_plain) signs between the separators, as most lines of a
    /// large file do. No cell then needs cleaning.
    is_plain: bool,
}

/// Whether `sign` has no meaning of its own in a sheet.
fn is_plain(sign: u8) -> bool {
    sign.is_ascii_alphanumeric() || matches!(sign, b'_' | b'.' | b'-' | b'+' | b'/' | b'*')
}

impl Row {
    pub(crate) fn len(&self) -> usize {
        self.record.len()
    }

    pub(crate) fn is_plain(&self) -> bool {
        self.is_plain
    }

    /// Reads the first line of `text` if it is plain and has no empty cell, and returns its bytes.
    fn read_plain(&mut self, text: &str, separator: u8) -> Option<usize> {
        self.record.clear();
        self.is_plain = false;
        let mut start = 0;
        loop {
            let end = start + text.as_bytes()[start..].iter().position(|&sign| !is_plain(sign))?;
            (start < end && end < LONGEST_ROW)
                .then(|| self.record.push_field(&text[start..end]))?;
            start = end + 1;
            if text.as_bytes()[end] != separator {
                self.is_plain = text.as_bytes()[end] == b'\n';
                return self.is_plain.then_some(start);
            }
        }
    }

    /// Empty beyond the end of the row.
    #[inline]
    pub(crate) fn cell(&self, index: usize) -> &str {
        let cell = self.record.get(index).unwrap_or_default();
        if self.is_plain { cell } else { Self::cleaned(cell.trim()) }
    }

    fn cleaned(cell: &str) -> &str {
        // The csv crate keeps quotes that follow a space, and knows no curly ones.
        let quoted = cell.strip_prefix(['"', '“']).and_then(|cell| cell.strip_suffix(['"', '”']));
        let cell = quoted.map_or(cell, str::trim);
        // Spreadsheets, and our own CSV, shield text that looks like a formula.
        let shielded = cell.strip_prefix('\'');
        shielded.filter(|rest| rest.starts_with(['=', '+', '-', '@', '\''])).unwrap_or(cell)
    }

    pub(crate) fn cells(&self) -> impl Iterator<Item = &str> {
        (0..self.len()).map(|index| self.cell(index))
    }

    /// The number of cells, less the empty ones that a spreadsheet adds at the end.
    pub(crate) fn width(&self) -> usize {
        (0..self.len()).rfind(|&index| !self.cell(index).is_empty()).map_or(0, |last| last + 1)
    }

    /// Whether the row is blank, a Markdown fence, or a comment that a spreadsheet has quoted.
    fn is_skipped(&self) -> bool {
        let first = self.cell(0);
        let is_comment = first.starts_with('#') && !is_spreadsheet_error(first);
        let is_remark = self.len() == 1 && (is_comment || first.starts_with("```"));
        // Excel takes a first line such as `sep=;` to name the separator.
        let is_remark = is_remark || self.width() == 1 && first.starts_with("sep=");
        // A spreadsheet's blank row may have another separator than the rest.
        let is_blank = self.width() <= 1 && first.chars().all(|sign| ",;".contains(sign));
        is_remark || first.starts_with("# ") || is_blank
    }

    /// Between spaces, empty cells are only padding, and `#` alone begins a remark.
    fn drop_gaps_and_remark(&mut self) {
        if self.record.iter().any(|cell| ["", "#"].contains(&cell)) {
            let cells = self.record.iter().filter(|cell| !cell.is_empty());
            self.record = cells.take_while(|&cell| cell != "#").collect();
        }
    }

    /// Joins again the cells of a bracket that the separator has cut, as in `(0, 1)`.
    fn join_brackets(&mut self, separator: char) {
        let opens = |cell: &str| cell.trim_start().starts_with(OPENING);
        let depth = |cell: &str| {
            cell.matches(OPENING).count() as isize - cell.matches(CLOSING).count() as isize
        };
        if !self.record.iter().any(|cell| opens(cell) && depth(cell) > 0) {
            return;
        }
        let (mut cells, mut open) = (Vec::<String>::new(), 0);
        for cell in &self.record {
            match cells.last_mut() {
                Some(last) if open > 0 => {
                    last.extend([separator].into_iter().chain(cell.chars()));
                    open += depth(cell);
                }
                _ => {
                    cells.push(cell.to_owned());
                    open = if opens(cell) { depth(cell) } else { 0 };
                }
            }
        }
        // A name may be a word of brackets, such as `(()`.
        if open <= 0 && self.record.as_slice().contains(char::is_alphanumeric) {
            self.record = cells.into();
        }
    }

    /// Whether the row is drawn with dashes, as below the header of a Markdown table.
    fn is_rule(&self) -> bool {
        let mut cells = self.cells().filter(|cell| !cell.is_empty());
        cells.all(|cell| cell.len() >= 3 && cell.trim_matches(['-', ':']).is_empty())
    }
}

/// Hands out a text no more than a line at a time.
struct Lines<'a> {
    rest: &'a [u8],
    /// How many lines have been handed out whole.
    read: usize,
    /// How many more bytes the present row may have.
    room: usize,
}

impl Read for Lines<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let most = &self.rest[..self.rest.len().min(buffer.len())];
        let end = most.iter().position(|&byte| byte == b'\n');
        let len = end.map_or(most.len(), |end| end + 1);
        self.room = self.room.checked_sub(len).ok_or(io::ErrorKind::InvalidData)?;
        self.read += usize::from(end.is_some());
        self.rest.read(&mut buffer[..len])
    }
}

/// The rows of a text, with or without a header.
#[derive(Clone)]
pub(crate) struct Sheet<'a> {
    text: &'a str,
    /// Where the header's line begins and ends.
    head: Range<usize>,
    separator: u8,
    /// Empty if there is none.
    header: Row,
    /// Whether a line such as `#1,#2` is a row, and not a comment.
    hash_names: bool,
}

impl<'a> Sheet<'a> {
    /// Finds the first line and separator that make a sheet which passes `is_right`. A comment is
    /// never the header.
    pub(crate) fn with_header(text: &'a str, is_right: impl Fn(&Self) -> bool) -> Option<Self> {
        // A title may well have the header's words in it, so spaces are the last resort.
        let (signs, space) = SEPARATORS.split_at(SEPARATORS.len() - 1);
        [signs, space].into_iter().find_map(|separators| {
            let mut end = 0;
            text.split_inclusive('\n').take(TITLE_LINES).find_map(|line| {
                end += line.len();
                if line.len() > LONGEST_ROW {
                    return None;
                }
                let mut present = separators.iter().filter(|&sign| line.as_bytes().contains(sign));
                present.find_map(|&separator| {
                    let header = Self::bare(line, separator).first_row()?;
                    let head = end - line.len()..end;
                    Some(Self { head, header, ..Self::bare(text, separator) }).filter(&is_right)
                })
            })
        })
    }

    /// A sheet with no header, and the separator under which its first rows have the most `fit`.
    pub(crate) fn without_header(text: &'a str, fit: impl Fn(&Row) -> usize) -> Self {
        let sheets = SEPARATORS.into_iter().map(|separator| Self::bare(text, separator));
        let total_fit = |sheet: &Self| {
            let (sample, mut total, mut seen) = (sheet.clone().with_hash_names(true), 0, 0);
            let _ = sample.try_rows(|row, _| {
                (total, seen) = (total + fit(row), seen + 1);
                Ok(seen < TITLE_LINES)
            });
            total
        };
        sheets.min_by_key(|sheet| Reverse(total_fit(sheet))).expect("there are separators")
    }

    fn bare(text: &'a str, separator: u8) -> Self {
        Self { text, head: 0..0, separator, header: Row::default(), hash_names: false }
    }

    /// Chooses whether a name in the first column may begin with `#`. A line that begins with `#`
    /// and a space, or has one cell, is a comment either way.
    pub(crate) fn with_hash_names(self, hash_names: bool) -> Self {
        Self { hash_names, ..self }
    }

    pub(crate) fn header(&self) -> &Row {
        &self.header
    }

    pub(crate) fn separator(&self) -> char {
        self.separator.into()
    }

    pub(crate) fn is_separated_by_spaces(&self) -> bool {
        self.separator == b' '
    }

    /// The lines above the header, as a sheet without one.
    pub(crate) fn above_header(&self) -> Self {
        Self::bare(&self.text[..self.head.start], self.separator)
    }

    /// The first rows, up to `most` of them and up to any fault, each with the number of its line.
    pub(crate) fn opening(&self, most: usize) -> Vec<(Row, usize)> {
        let mut rows = Vec::new();
        let _ = self.try_rows(|row, line| {
            rows.push((row.clone(), line));
            Ok(rows.len() < most)
        });
        rows
    }

    pub(crate) fn first_row(&self) -> Option<Row> {
        self.opening(1).pop().map(|(row, _)| row)
    }

    /// Visits each row that is not blank, a comment or the header again. An error gets the
    /// number of its line. A row may have no more cells than the header, where there is one.
    pub(crate) fn for_each_row(&self, mut visit: impl FnMut(&Row) -> Result<()>) -> Result<()> {
        self.try_rows(|row, _| {
            match row.cells().skip(self.header.len()).find(|it| !it.is_empty()) {
                Some(cell) if self.header.len() > 0 => Err(Error::input(format_args!(
                    "`{cell}` stands in a column that the header lacks; name the column, or quote \
                 text that holds the separator"
                ))),
                _ => visit(row).map(|()| true),
            }
        })
    }

    /// As [`Self::for_each_row`], for rows of any width, with the number of each row's line, and
    /// only for as long as `visit` returns true.
    pub(crate) fn try_rows(
        &self,
        mut visit: impl FnMut(&Row, usize) -> Result<bool>,
    ) -> Result<()> {
        let mut builder = csv::ReaderBuilder::new();
        builder.has_headers(false).flexible(true).delimiter(self.separator);
        // The reader takes a line at a time, so that it never sees the comments between rows,
        // in which a quote could stay open.
        let body = &self.text[self.head.end..];
        let read = self.text[..self.head.end].matches('\n').count();
        let mut reader = builder.from_reader(Lines { rest: body.as_bytes(), read, room: 0 });
        let (mut row, mut is_first) = (Row::default(), self.header.len() > 0);
        loop {
            let lines = reader.get_mut();
            let rest = &self.text[self.text.len() - lines.rest.len()..];
            let number = lines.read + 1;
            let locate = |error: Error| error.within(format_args!("line {number}"));
            if let Some(len) = row.read_plain(rest, self.separator) {
                (lines.rest, lines.read) = (&lines.rest[len..], number);
            } else {
                let Some(line) = rest.split_inclusive('\n').next() else { break };
                if line.trim().is_empty() || self.is_comment(line) {
                    (lines.rest, lines.read) = (&lines.rest[line.len()..], number);
                    continue;
                }
                lines.room = LONGEST_ROW;
                let Ok(true) = reader.read_record(&mut row.record) else {
                    return Err(locate(Error::input(
                        "the row is longer than 1 MiB; is a quote left open, or are line ends missing?",
                    )));
                };
                if self.is_separated_by_spaces() {
                    row.drop_gaps_and_remark();
                }
                row.join_brackets(self.separator());
                if row.is_skipped() {
                    continue;
                }
            }
            if row.len() == self.header.len() && row.cells().eq(self.header.cells()) {
                continue;
            }
            let is_rule = std::mem::take(&mut is_first) && row.is_rule();
            if !is_rule && !visit(&row, number).map_err(locate)? {
                break;
            }
        }
        Ok(())
    }

    fn is_comment(&self, line: &str) -> bool {
        let line = Some(line.trim()).filter(|line| !is_spreadsheet_error(line));
        line.and_then(|line| line.strip_prefix('#')).is_some_and(|rest| {
            !self.hash_names
                || rest.starts_with(char::is_whitespace)
                || !rest.contains(char::from(self.separator))
        })
    }
}

/// Whether `text` begins with what a spreadsheet leaves in the place of a number that it could not
/// work out. That is a faulty cell, and no comment.
pub(crate) fn is_spreadsheet_error(text: &str) -> bool {
    const ERRORS: [&str; 7] = ["#N/A", "#DIV/0!", "#VALUE!", "#REF!", "#NAME?", "#NUM!", "#NULL!"];
    text.starts_with('#') && ERRORS.iter().any(|error| text.starts_with(error))
}

/// `text` as a CSV cell that no spreadsheet runs as a formula: `=1+1` becomes `'=1+1`.
///
/// Text that begins with an apostrophe gets another, so that a reader can always drop the first.
pub fn spreadsheet_text(text: &str) -> Cow<'_, str> {
    let is_formula = text.trim_start().starts_with(['=', '+', '-', '@', '\'']);
    if is_formula && text.parse::<i64>().is_err() { format!("'{text}").into() } else { text.into() }
}

/// One line of CSV, whatever the cells hold.
pub(crate) fn csv_line(cells: impl Iterator<Item: AsRef<str>>) -> Vec<u8> {
    let mut writer = csv::WriterBuilder::new().buffer_capacity(256).from_writer(Vec::new());
    let cells = cells.map(|cell| spreadsheet_text(cell.as_ref()).replace(char::is_control, " "));
    writer.write_record(cells).expect("writing to memory");
    writer.into_inner().expect("writing to memory")
}
