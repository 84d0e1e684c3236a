//! What a few seconds can tell about a game: as a summary, and as one web page that needs no network and no
//! other file.

mod commands;
mod explorer;
mod names;
mod page;
mod pictures;
mod sections;
mod statements;
mod summary;
#[cfg(test)]
mod tests;

use std::io::Write;

use crate::drivers::Survey;
use crate::error::Result;
use crate::game::{Family, Game};
use crate::settings::Settings;
use crate::table::Bounds;
pub use commands::Suggestion;
pub use statements::Statement;
pub use summary::Summary;

/// What is known of a game: who wins, what is proved and what is only observed. Its web page adds pictures,
/// the proofs, and a table in which the reader zooms and plays.
///
/// ```
/// use nimbers::{Bounds, Report, Settings};
///
/// let (settings, mut html) = (Settings::default(), Vec::new());
/// let report = Report::new(&"kayles".parse()?, &Bounds::default(), &settings)?;
/// assert_eq!(report.summary().proved[0].theorem.as_deref(), Some("Guy–Smith"));
/// report.write(&mut html, &settings)?;
/// assert!(String::from_utf8_lossy(&html).contains("period 12 from n = 71 on"));
/// # Ok::<(), nimbers::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Report {
    survey: Survey,
    summary: Summary,
    command: Option<String>,
}

impl Report {
    /// Does the mathematics. Where `bounds` give no end, the table reaches far enough to show its pattern.
    pub fn new(game: &Game, bounds: &Bounds, settings: &Settings) -> Result<Self> {
        Self::of_family(&game.clone().into(), bounds, settings)
    }

    /// The same for a family. Its formulas are about all members, and its table and pictures about one.
    pub fn of_family(family: &Family, bounds: &Bounds, settings: &Settings) -> Result<Self> {
        let survey = Survey::new(family, bounds, settings)?;
        Ok(Self { summary: Summary::new(&survey), survey, command: None })
    }

    /// The findings in short.
    pub fn summary(&self) -> &Summary {
        &self.summary
    }

    /// Records the command that makes this report, for the foot of the page.
    #[must_use]
    pub fn with_command(self, command: impl Into<String>) -> Self {
        Self { command: Some(command.into()), ..self }
    }

    /// Draws the plots and writes the page. It is under 1 MB unless the bounds gave an end.
    pub fn write(&self, out: &mut dyn Write, settings: &Settings) -> Result<()> {
        Ok(writeln!(out, "{}", page::page(self, settings)?.0)?)
    }
}
