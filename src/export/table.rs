//! A table on its way out, and the choice of its format.

use std::io::Write;

use super::caption::{Period, Title};
use super::rows::Rows;
use super::{bfile, csv, json, latex, npy, text};
use crate::error::Result;
use crate::game::Game;
use crate::laws::picture::Pattern;
use crate::laws::{Effort, table_period};
use crate::load::built_in_shape;
use crate::settings::Settings;
use crate::store::table_file;
use crate::table::{Bounds, Table};

/// A file format for tables.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Format {
    /// For people: a sequence is wrapped at its period, and several coordinates make grids.
    Text,
    /// A header, then the coordinates and the value of each position.
    Csv,
    /// An array of the same rows as in CSV.
    Json,
    /// The b-file of the OEIS, for a table that is one sequence.
    Bfile,
    /// A `tabular`, or a `longtable` where that would not fit on a page.
    Latex,
    /// NumPy's array file: the values alone, in the narrowest unsigned type.
    Npy,
    /// Our own packed and checksummed file, which [`Game::parse`] reads back.
    Nimt,
}

/// A table on its way to a file or a plot.
///
/// ```
/// use nimbers::{Bounds, Export, Format, Game, Settings};
///
/// let (game, settings) = (Game::parse("kayles")?, Settings::default());
/// let table = nimbers::table(&game, &Bounds::up_to(2), &settings)?;
/// let mut csv = Vec::new();
/// Export::new(&table).with_game(&game).write(Format::Csv, &mut csv, &settings)?;
/// assert_eq!(csv, b"n,nimber\n0,0\n1,1\n2,2\n");
/// # Ok::<(), nimbers::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Export<'a> {
    pub(super) table: &'a Table,
    pub(super) game: Option<&'a Game>,
    title: Option<Title>,
    /// What is already known of the game, so that no plot searches for it again.
    pub(super) pattern: Option<&'a Pattern>,
}

impl<'a> Export<'a> {
    /// Exports `table` with no title and no period.
    pub fn new(table: &'a Table) -> Self {
        Self { table, game: None, title: None, pattern: None }
    }

    /// Names the game that the table came from, so that text, LaTeX and plots show its name and
    /// its period.
    #[must_use]
    pub fn with_game(self, game: &'a Game) -> Self {
        Self { game: Some(game), ..self }
    }

    /// Sets the title of text, LaTeX and plots.
    #[must_use]
    pub fn with_title(self, title: impl Into<String>) -> Self {
        self.titled(Title::Given(title.into()))
    }

    pub(crate) fn titled(self, title: Title) -> Self {
        Self { title: Some(title), ..self }
    }

    pub(crate) fn with_pattern(self, pattern: &'a Pattern) -> Self {
        Self { pattern: Some(pattern), ..self }
    }

    /// What a reader of the file must know and `format` does not show, for a table that was asked
    /// for within `bounds`: where the indexes of a NumPy array begin, or that they are no positions.
    pub fn warning(&self, format: Format, bounds: &Bounds) -> Option<String> {
        match format {
            Format::Npy => npy::warning(self.table, bounds),
            _ => None,
        }
    }

    /// Writes the table to `out`, which should be buffered.
    pub fn write(&self, format: Format, out: &mut dyn Write, settings: &Settings) -> Result<()> {
        let table = self.table;
        match format {
            Format::Text => {
                text::write(table, self.write_caption("", out, settings)?, out, settings)
            }
            Format::Csv => csv::write(&Rows::of(table, settings), out),
            Format::Json => json::write(&Rows::of(table, settings), out),
            Format::Bfile => bfile::write(table, out, settings),
            Format::Latex => {
                latex::write(table, self.write_caption("% ", out, settings)?, out, settings)
            }
            Format::Npy => npy::write(table, out, settings),
            Format::Nimt => table_file::write(table, built_in_shape, out, settings),
        }
    }

    /// Writes the title and the period, each after `prefix`.
    fn write_caption(
        &self,
        prefix: &str,
        out: &mut dyn Write,
        settings: &Settings,
    ) -> Result<Option<Period>> {
        let period = self.period(Effort::Glance, settings)?;
        for line in
            self.title().map(|it| it.to_string()).into_iter().chain(period.map(|it| it.to_string()))
        {
            writeln!(out, "{prefix}{line}")?;
        }
        Ok(period)
    }

    pub(super) fn title(&self) -> Option<Title> {
        self.title.clone().or_else(|| Some(Title::of_game(self.game?, self.table)))
    }

    /// `effort` goes into proving it.
    pub(super) fn period(&self, effort: Effort, settings: &Settings) -> Result<Option<Period>> {
        let Some(game) = self.game else { return Ok(None) };
        let found = match self.pattern {
            Some(pattern) => pattern.period,
            None => table_period(game, self.table, effort, settings)?,
        };
        Ok(found.map(|it| Period::new(it.periodicity, 0, it.is_proved)))
    }
}
