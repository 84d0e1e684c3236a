//! `plot`: a picture of a table, of a board's first moves, or of the periods of a sweep.

use std::io::Write;

use super::selection::Selection;
use super::{Command, Context, FormatName, Positions, Render, Source, parse};
use crate::drivers::Sweep;
use crate::error::{Error, Result};
use crate::export::{Export, ImageFormat, Plot, PlotKind};
use crate::game::FirstMoves;
use crate::laws::picture::{self, Pattern};
use crate::settings::Settings;
use crate::table::{Bounds, Table};

#[derive(clap::Args)]
pub struct Request {
    #[command(flatten)]
    pub positions: Positions,
    /// What to show [default: values for a sequence, heatmap for a grid, first moves for one board, outcomes without nimbers]
    #[arg(long, ignore_case = true)]
    pub kind: Option<PlotKind>,
    /// The length of a row of `wrap`, or the lag of `diff` [default: the period or best near-period]
    #[arg(long, value_name = "W", value_parser = parse::width)]
    pub width: Option<u64>,
    /// The title [default: names the game]
    #[arg(long, value_name = "TEXT")]
    pub title: Option<String>,
}

pub struct Report {
    subject: Subject,
    plot: Plot,
    title: Option<String>,
}

enum Subject {
    Board(FirstMoves),
    Games(Box<Selection>, Table, Option<Pattern>),
    Periods(String, Table),
}

impl Command for Request {
    type Report = Report;

    fn formats(&self) -> &'static [FormatName] {
        &[FormatName::Png, FormatName::Svg]
    }

    fn run(self, context: &mut Context) -> Result<Report> {
        let plot = self.kind.map(Plot::from).unwrap_or_default();
        let plot = self.width.into_iter().fold(plot, Plot::with_width);
        let report = |subject| Ok(Report { subject, plot, title: self.title });
        if self.kind == Some(PlotKind::Periods) {
            let Source::Notation(path) = self.positions.region.games.source else {
                return Err(Error::input("a plot of periods takes the CSV file of a sweep"));
            };
            context.will_read(path.as_ref())?;
            let table = Sweep::read_periods(&path, &context.settings)?;
            return report(Subject::Periods(path, table));
        }
        let mut selection = self.positions.select(context)?;
        if plot == Plot::default()
            && selection.bounds == Bounds::default()
            && let Some(game) = &selection.whole_game
            && let Some(moves) = game.first_moves(&context.settings)?
        {
            return report(Subject::Board(moves));
        }
        let (mut pattern, first) = (None, selection.family.first()?.game);
        if first.has_lists() {
            selection.bounds = picture::of_lists(&first, &selection.bounds);
        } else if let Some(game) = &selection.whole_game
            && selection.bounds.end().is_none()
        {
            let found = pattern.insert(Pattern::briefly(game, &context.settings)?);
            selection.bounds = found.bounds(game, &selection.bounds);
        }
        let table = selection.table(&context.settings)?;
        report(Subject::Games(selection.into(), table, pattern))
    }
}

impl Render for Report {
    fn write(&self, format: FormatName, out: &mut dyn Write, settings: &Settings) -> Result<()> {
        let format = if format == FormatName::Svg { ImageFormat::Svg } else { ImageFormat::Png };
        let export = match &self.subject {
            Subject::Board(moves) => {
                let moves = self.title.iter().fold(moves.clone(), FirstMoves::with_title);
                return moves.plot(format, out);
            }
            Subject::Games(selection, table, pattern) => {
                pattern.iter().fold(selection.export(table), Export::with_pattern)
            }
            Subject::Periods(path, table) => {
                Export::new(table).with_title(format!("Periods in {path}"))
            }
        };
        self.title.iter().fold(export, Export::with_title).plot(self.plot, format, out, settings)
    }
}
