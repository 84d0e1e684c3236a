//! `report`: what a few seconds can tell about a game, as a summary or as a web page.

use std::io::Write;

use super::answer::write_json;
use super::prose::{fact, facts};
use super::{Command, Context, FormatName, Region, Render};
use crate::error::Result;
use crate::export::facts::TIE;
use crate::export::{Report, Summary};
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

    /// An output without an extension gets the page. The program asks for text if it is given no output.
    fn formats(&self) -> &'static [FormatName] {
        &[FormatName::Html, FormatName::Text, FormatName::Json]
    }

    fn run(self, context: &mut Context) -> Result<Report> {
        let family = self.region.games.family(context)?.with_outcomes(self.region.outcomes);
        let report = Report::of_family(&family, &self.region.bounds(), &context.settings)?;
        Ok(self.command.into_iter().fold(report, Report::with_command))
    }
}

impl Render for Report {
    fn write(&self, format: FormatName, out: &mut dyn Write, settings: &Settings) -> Result<()> {
        match format {
            FormatName::Text => Ok(write_text(self.summary(), out)?),
            FormatName::Json => Ok(write_json(self.summary(), out)?),
            _ => Report::write(self, out, settings),
        }
    }
}

fn write_text(summary: &Summary, out: &mut dyn Write) -> std::io::Result<()> {
    fact(out, "game", &summary.game)?;
    fact(out, "rules", summary.short_rules())?;
    facts(out, summary.results())?;
    for (index, next) in summary.next.iter().enumerate() {
        // On one line, so that it can be pasted.
        fact(out, if index == 0 { "next" } else { "" }, next.command.replace(' ', TIE))?;
        fact(out, "", format_args!("{TIE}{TIE}{}", next.purpose))?;
    }
    Ok(())
}
