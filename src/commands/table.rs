//! `table`: the value of every position.

use std::io::Write;

use super::selection::Selection;
use super::{Command, Context, FormatName, Positions, Render, Saves};
use crate::drivers::{GenusTable, genus_table, table};
use crate::error::{Error, Result};
use crate::export::Format;
use crate::settings::Settings;
use crate::table::Table;

#[derive(clap::Args)]
pub struct Request {
    #[command(flatten)]
    pub positions: Positions,
    /// Give each position's genus, and whether it is tame or wild, in place of its value
    #[arg(long)]
    pub genus: bool,
    #[command(flatten)]
    pub checkpoint: Option<Saves>,
}

pub struct Report {
    selection: Selection,
    pub values: Values,
}

pub enum Values {
    Table(Table),
    Genera(GenusTable),
}

impl Command for Request {
    type Report = Report;

    fn formats(&self) -> &'static [FormatName] {
        use FormatName::{Bfile, Csv, Json, Latex, Nimt, Npy, Text};
        match self.genus {
            true => &[Text, Csv, Json, Latex],
            false => &[Text, Csv, Json, Bfile, Latex, Npy, Nimt],
        }
    }

    fn run(self, context: &mut Context) -> Result<Report> {
        let selection = self.positions.select(context)?;
        let Selection { family, filter, bounds, whole_game } = &selection;
        let settings = &context.settings;
        if self.genus && self.positions.counting.measure(false)?.is_some() {
            return Err(Error::input(
                "--genus cannot be used with --remoteness or --suspense; drop one",
            ));
        }
        let values = match (&self.checkpoint, whole_game) {
            (Some(_), _) if self.genus => {
                return Err(Error::input("--genus cannot be used with --checkpoint; drop one"));
            }
            (Some(saves), _) => {
                let game = selection.game_to_resume()?;
                Values::Table(context.resume(saves, game, |run| run.table(bounds, settings))?)
            }
            _ if self.genus => {
                Values::Genera(genus_table(family, filter.as_ref(), bounds, settings)?)
            }
            (None, Some(game)) => Values::Table(table(game, bounds, settings)?),
            (None, None) => Values::Table(selection.table(settings)?),
        };
        Ok(Report { selection, values })
    }
}

impl Render for Report {
    fn write(&self, name: FormatName, out: &mut dyn Write, settings: &Settings) -> Result<()> {
        match &self.values {
            Values::Table(table) => self.selection.export(table).write(format(name), out, settings),
            Values::Genera(genera) => genera.write(format(name), out, settings),
        }
    }

    fn warning(&self, name: FormatName) -> Option<String> {
        let Values::Table(table) = &self.values else { return None };
        self.selection.export(table).warning(format(name), &self.selection.bounds)
    }
}

fn format(name: FormatName) -> Format {
    match name {
        FormatName::Csv => Format::Csv,
        FormatName::Json => Format::Json,
        FormatName::Bfile => Format::Bfile,
        FormatName::Latex => Format::Latex,
        FormatName::Npy => Format::Npy,
        FormatName::Nimt => Format::Nimt,
        _ => Format::Text,
    }
}
