//! Which lines of a graph's file are moves, and which of their cells hold what.

use std::cell::LazyCell;
use std::collections::BTreeSet;

use super::builder::whole_number;
use super::headerless::edge::{
    SEPARATORS, check_edge, likeness, may_have_weight, too_many_cells, width,
};
use super::headerless::{self, Sample};
use crate::games::prelude::*;
use crate::io::sheet::{OPENING, Row, Sheet};

/// The columns, each with the other name that it goes by.
const COLUMNS: [[&str; 2]; 4] =
    [["from", "source"], ["to", "target"], ["player", "mover"], ["result", "winner"]];

/// A header of two other words is known by these beginnings.
const COLUMN_WORDS: [&str; 10] =
    ["src", "dst", "dest", "node", "vertex", "parent", "child", "position", "option", "next"];

/// Beside a number, as in `Graph 1` or `5 vertices`, these need not be names.
const TITLE_WORDS: [&str; 8] =
    ["graph", "game", "case", "example", "order", "n", "nodes", "vertices"];

/// A file without a header may have this many lines of titles.
const MOST_TITLES: usize = 10;

pub(super) struct Layout<'a> {
    sheet: Sheet<'a>,
    /// Where each of the [`COLUMNS`] is.
    columns: [Option<usize>; 4],
    /// The lines before this one are titles.
    first_line: usize,
    /// Whether a third cell, in a file without a header, is a weight.
    has_weights: bool,
    /// A warning about a line that could be read in another way.
    pub(super) line_warning: Option<String>,
}

fn headed_sheet(text: &str) -> Option<Sheet<'_>> {
    Sheet::with_header(text, |sheet| {
        // A title such as `Moves from left to right` has both words, and more than a row has.
        let is_title = || {
            sheet.is_separated_by_spaces()
                && sheet.header().cells().take(2).any(|cell| !is_column_word(cell))
                && sheet.first_row().is_some_and(|row| row.width() < sheet.header().width())
        };
        (0..2).all(|column| find(sheet.header(), column).next().is_some()) && !is_title()
    })
}

pub(super) fn has_header(text: &str) -> bool {
    headed_sheet(text).is_some()
}

impl<'a> Layout<'a> {
    pub(super) fn of(text: &'a str, is_directed: bool) -> Result<Self> {
        let (sheet, columns) = match headed_sheet(text) {
            Some(sheet) => columns(sheet.header()).map(|columns| (sheet, columns))?,
            None => (Sheet::without_header(text, likeness), [Some(0), Some(1), None, None]),
        };
        let mut layout =
            Self { sheet, columns, first_line: 0, has_weights: false, line_warning: None };
        if text.contains('#') {
            layout.decide_hash_names()?;
        }
        if !layout.has_header() {
            // The rows of a matrix may look like titles, so it is looked for first.
            let whole = Sample::of(&layout.sheet, 0)?;
            headerless::refuse_matrix(&whole)?;
            layout.skip_titles()?;
            let sample = match layout.first_line {
                0 => whole,
                first_line => Sample::of(&layout.sheet, first_line)?,
            };
            layout.has_weights = headerless::has_weights(&sample, is_directed)?;
            layout.line_warning = layout.line_warning.or_else(|| headerless::line_warning(&sample));
        } else if columns[..2] == [Some(0), Some(1)] {
            headerless::refuse_lists_in_cells(&Sample::of(&layout.sheet, 0)?)?;
        }
        Ok(layout)
    }

    /// The [`SEPARATORS`] that the names in moves hold, and so a lone name may hold too.
    fn signs_in_names(&self) -> BTreeSet<char> {
        let mut signs = BTreeSet::new();
        // A fault in a later row is reported when that row is read.
        let _ = self.sheet.try_rows(|row, line| {
            if line >= self.first_line && row.width() > 1 {
                let names = self.cells(row).into_iter().take(2);
                signs.extend(names.flat_map(str::chars).filter(|sign| SEPARATORS.contains(sign)));
            }
            Ok(true)
        });
        signs
    }

    pub(super) fn has_header(&self) -> bool {
        self.sheet.header().len() > 0
    }

    /// Visits `from`, `to`, `player` and `result` of each row.
    pub(super) fn for_each_row(
        &self,
        mut visit: impl FnMut([&str; 4]) -> Result<()>,
    ) -> Result<()> {
        let signs_in_names = LazyCell::new(|| self.signs_in_names());
        let is_stray = |sign| SEPARATORS.contains(&sign) && !signs_in_names.contains(&sign);
        self.sheet.try_rows(|row, line| {
            if line < self.first_line {
                return Ok(true);
            }
            if !self.has_header() {
                check_edge(row, self.has_weights)?;
            } else if width(row) > self.sheet.header().len() {
                return Err(Error::input(format_args!(
                    "`{}` stands in a column that the header lacks; if it is a neighbour, give that \
                     edge a line of its own. Otherwise name the column, or quote text that holds \
                     the separator",
                    row.cell(row.width() - 1)
                )));
            }
            let name = row.cell(0);
            if row.len() > 1 || !name.contains(is_stray) {
                let cells = if row.len() > 1 { self.cells(row) } else { [name, "", "", ""] };
                return visit(cells).map(|()| true);
            }
            if name.starts_with(OPENING) {
                return Err(Error::input(format_args!(
                    "`{name}` stands in brackets, as one name; write each edge as in `a,b` or `a b`"
                )));
            }
            match name.split(SEPARATORS).filter(|part| !part.is_empty()).count() {
                cells @ 3.. if self.sheet.header().len() == 0 => Err(too_many_cells(cells)),
                _ => Err(Error::input(format_args!(
                    "`{name}` is one cell; a row has `from` and `to`, separated as in the other rows"
                ))),
            }
        })
    }

    /// Fails if a line above the header is a move, as after the file was sorted or joined.
    pub(super) fn check_titles(&self, is_position: impl Fn(&str) -> bool) -> Result<()> {
        self.sheet.above_header().for_each_row(|row| {
            let [from, to, ..] = self.cells(row);
            // A title such as `Game 1` ends with a number, which may well name a position.
            let is_known =
                is_position(from) || is_position(to) && !self.sheet.is_separated_by_spaces();
            if is_known && (2..=self.sheet.header().len()).contains(&row.width()) {
                return Err(Error::input(
                    "this looks like a move, but it stands above the header; put the header \
                     first, or begin the line with `#`",
                ));
            }
            Ok(())
        })
    }

    fn cells<'r>(&self, row: &'r Row) -> [&'r str; 4] {
        self.columns.map(|column| column.map_or("", |column| row.cell(column)))
    }

    /// A line such as `#..,##.` is a move if some move leads to a name that begins with `#`, as
    /// in a game whose boards are drawn with that sign. Otherwise it is a comment, and leaving it
    /// out cannot change who wins another position.
    fn decide_hash_names(&mut self) -> Result<()> {
        let (mut has_hash_names, mut ambiguous) = (false, None);
        self.sheet.clone().with_hash_names(true).try_rows(|row, line| {
            let [from, to, ..] = self.cells(row);
            let is_row = row.width() <= self.sheet.header().len().max(2);
            // A line of nothing but `#` and spaces is a decoration.
            let is_drawn = self.sheet.is_separated_by_spaces() && from.trim_matches('#').is_empty();
            has_hash_names |= is_row && !is_drawn && to.starts_with('#') && !to.starts_with("# ");
            let is_name =
                from.strip_prefix('#').is_some_and(|it| !it.contains(char::is_alphabetic));
            if is_row && is_name && !is_drawn && !to.is_empty() {
                ambiguous.get_or_insert(line);
            }
            Ok(!has_hash_names)
        })?;
        self.sheet = self.sheet.clone().with_hash_names(has_hash_names);
        self.line_warning = ambiguous.filter(|_| !has_hash_names).map(|line| {
            format!(
                "line {line} is read as a comment; if it is a move, put its first name in quotes"
            )
        });
        Ok(())
    }

    /// Passes over the first lines of a file with no `from,to`, while they are unlike the rest.
    fn skip_titles(&mut self) -> Result<()> {
        let opening = self.sheet.opening(MOST_TITLES);
        let is_weighted = opening.last().is_some_and(|(row, _)| may_have_weight(row));
        let width = |row: &Row| if is_weighted && may_have_weight(row) { 2 } else { width(row) };
        for (index, (title, line)) in opening.iter().enumerate() {
            let names: Vec<_> = title.cells().take(width(title)).collect();
            if names.len() <= 2 && names.iter().any(|name| is_number(name)) {
                let is_title_word = |name: &&str| TITLE_WORDS.contains(&&*name.to_lowercase());
                let mut later = opening[index + 1..].iter().map(|(row, _)| row.cell(0));
                if names.iter().any(is_title_word) && later.len() > 0 && later.all(is_number) {
                    return Err(Error::input(format_args!(
                        "line {line} could be a title, a count or an edge. Begin a title with `#`; \
                         replace a count by `p edge VERTICES EDGES`; above an edge, put the header \
                         `from{}to`",
                        self.sheet.separator()
                    )));
                }
                break;
            }
            // What the moves below are like. Lines with no number are allowed as further titles.
            let (mut recurs, mut has_moves, mut has_numbers) = (false, false, false);
            let (mut has_words, mut has_spaces) = (false, false);
            self.sheet.try_rows(|row, below| {
                if below > *line && width(row) == 2 {
                    let cells = [row.cell(0), row.cell(1)];
                    let numbers = cells.iter().filter(|cell| is_number(cell)).count();
                    recurs |= cells.iter().any(|cell| names.contains(cell) && !is_number(cell));
                    has_words |= numbers == 1 || numbers == 0 && has_numbers;
                    has_spaces |= cells.iter().any(|cell| cell.contains(' '));
                    (has_moves, has_numbers) = (true, has_numbers || numbers > 0);
                } else if below > *line {
                    // In a list of neighbours, the later names of a row begin rows of their own.
                    recurs |= names[1..].contains(&row.cell(0)) && !is_number(row.cell(0));
                }
                Ok(!recurs)
            })?;
            let is_numbered = has_numbers && !has_words;
            let is_title = has_moves
                && !recurs
                && match names[..] {
                    [name] => is_numbered || name.contains(' ') && !has_spaces,
                    [from, to] => {
                        check_spelling(from, to).map_err(|it| it.within(format!("line {line}")))?;
                        is_numbered || is_column_word(from) && is_column_word(to)
                    }
                    [first, second, ..] if is_number(first) && is_number(second) => false,
                    // A word with numbers after it is a vertex with its neighbours.
                    _ => {
                        !(names[0].starts_with(char::is_alphabetic)
                            && names[1..].iter().all(|name| is_number(name)))
                    }
                };
            if !is_title {
                if has_moves && !recurs && index == 0 {
                    self.line_warning = Some(format!(
                        "line {line} is read as a part of the graph, though no other line has its \
                         names; put the header `from,to` above the first move to settle it"
                    ));
                }
                break;
            }
            let unbracketed = names[0].trim_start_matches(|sign: char| !sign.is_alphanumeric());
            let has_figure = unbracketed.starts_with(char::is_numeric) || names[0].contains('=');
            let has_only_letters = !is_numbered && names.iter().all(|name| name.len() <= 2);
            if has_figure || has_only_letters || matches!(names[..], [name] if !name.contains(' '))
            {
                self.line_warning = Some(format!(
                    "line {line} is read as a title; put the header `from,to` above the first \
                     position to settle it"
                ));
            }
            self.first_line = line + 1;
        }
        Ok(())
    }
}

/// Whether `cell` is a whole number, or a tuple of them.
fn is_number(cell: &str) -> bool {
    match cell.strip_prefix('(').and_then(|it| it.strip_suffix(')')) {
        Some(inside) => inside.split(',').all(|it| whole_number(it.trim()).is_some()),
        None => whole_number(cell).is_some(),
    }
}

/// Whether `cell` is a word such as `src`, `node1` or `Vertex B`.
fn is_column_word(cell: &str) -> bool {
    let cell = cell.to_lowercase();
    let mut words = COLUMN_WORDS.iter().chain(COLUMNS[..2].as_flattened());
    words.any(|word| cell.strip_prefix(word).is_some_and(|rest| rest.len() <= 2))
}

/// Fails if just one of the two cells is a column's name, as in `form,to`.
fn check_spelling(from: &str, to: &str) -> Result<()> {
    let is_name = |cell: &str| COLUMNS[..2].iter().any(|it| it[0].eq_ignore_ascii_case(cell));
    if (is_name(from) || is_name(to)) && !(is_column_word(from) && is_column_word(to)) {
        return Err(Error::input(format_args!(
            "the header has `{from}` and `{to}`; did you mean `from,to`?"
        )));
    }
    Ok(())
}

fn find(header: &Row, column: usize) -> impl Iterator<Item = usize> {
    let is_name = move |cell: &str| COLUMNS[column].iter().any(|it| it.eq_ignore_ascii_case(cell));
    (0..header.len()).filter(move |&index| is_name(header.cell(index)))
}

/// Where each of the [`COLUMNS`] is. Others, such as notes, are passed over.
fn columns(header: &Row) -> Result<[Option<usize>; 4]> {
    let mut places = [None; 4];
    for (column, place) in places.iter_mut().enumerate() {
        let name = COLUMNS[column][0];
        let is_twice = |_| Error::input(format_args!("the header has two `{name}` columns"));
        *place = find(header, column).at_most_one().map_err(is_twice)?;
        let is_near = |cell: &&str| strsim::jaro_winkler(&cell.to_lowercase(), name) > 0.85;
        if let (None, Some(near)) = (*place, header.cells().find(is_near)) {
            return Err(Error::input(format_args!(
                "the header has `{near}`; did you mean `{name}`?"
            )));
        }
    }
    Ok(places)
}
