use nimbers::{Export, ImageFormat, PlotKind};

use crate::cli::context::Context;
use crate::cli::destination::{Destination, FormatName, Formats};
use crate::cli::failure::{Failure, Result};
use crate::cli::flags::TableFlags;

const FORMATS: &Formats<ImageFormat> =
    &[(FormatName::Png, ImageFormat::Png), (FormatName::Svg, ImageFormat::Svg)];

/// A picture of the table, as PNG or SVG
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  nimbers plot kayles --to 200 -o kayles.svg
  nimbers plot officers --to 1e6 --title Officers -o officers.png")]
pub struct Arguments {
    #[command(flatten)]
    table: TableFlags,

    /// What to show
    #[arg(long, default_value = "values", ignore_case = true)]
    kind: Kind,

    /// The title [default: names the game]
    #[arg(long, value_name = "TEXT")]
    title: Option<String>,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Kind {
    /// The values against n, with the records, the preperiod and the period
    Values,
}

impl Arguments {
    pub fn run(self, context: &Context) -> Result {
        let game = self.table.game()?;
        if !context.output.is_given() {
            return Err(Failure::input("a plot needs a file; add -o FILE.png or -o FILE.svg"));
        }
        let destination = Destination::check(context, FORMATS)?;
        let table = nimbers::table(&game, &self.table.bounds(), &context.settings)?;
        let mut export = Export::new(&table).with_game(&game);
        if let Some(title) = self.title {
            export = export.with_title(title);
        }
        let kind = match self.kind {
            Kind::Values => PlotKind::Values,
        };
        let format = destination.format;
        destination.write(|out| export.plot(kind, format, out, &context.settings))
    }
}
