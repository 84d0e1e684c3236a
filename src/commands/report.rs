//! `report`: one web page on a game.

use std::io::Write;

use super::{Command, Context, FormatName, Region, Render};
use crate::error::Result;
use crate::export::Report;
use crate::settings::Settings;

#[derive(clap::Args)]
pub struct Request {
    #[command(flatten)]
    pub region: Region,
    /// The command line, for the foot of the page.
    #[arg(skip)]
    pub command: Option<String>,
}

impl Command for Request {
    type Report = Report;

    fn formats(&self) -> &'static [FormatName] {
        &[FormatName::Html]
    }

    fn run(self, context: &mut Context) -> Result<Report> {
        let game = self.region.games.game(context)?.with_outcomes(self.region.outcomes);
        let report = Report::new(&game, &self.region.bounds(), &context.settings)?;
        Ok(self.command.into_iter().fold(report, Report::with_command))
    }
}

impl Render for Report {
    fn write(&self, _: FormatName, out: &mut dyn Write, settings: &Settings) -> Result<()> {
        Report::write(self, out, settings)
    }
}
