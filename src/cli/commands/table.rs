use nimbers::{Export, Format};

use crate::cli::checkpoint::CheckpointFlags;
use crate::cli::context::Context;
use crate::cli::destination::{Destination, FormatName, Formats};
use crate::cli::failure::Result;
use crate::cli::flags::TableFlags;

const FORMATS: &Formats<Format> = &[
    (FormatName::Text, Format::Text),
    (FormatName::Csv, Format::Csv),
    (FormatName::Json, Format::Json),
    (FormatName::Bfile, Format::Bfile),
    (FormatName::Latex, Format::Latex),
    (FormatName::Npy, Format::Npy),
];

/// The value of every position
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  nimbers table kayles                             wrapped at the period
  nimbers table officers --to 1e6 -o officers.csv  also .json, .tex, .npy and .txt (a b-file)
  nimbers table 0.16 --from 1e18 --to 1e18         from the proved period
  nimbers table nim:3 --to 15,15,2                 a bound for each coordinate
  nimbers table dawson-kayles --misere             who wins: P or N")]
pub struct Arguments {
    #[command(flatten)]
    table: TableFlags,

    #[command(flatten)]
    checkpoint: CheckpointFlags,
}

impl Arguments {
    pub fn run(self, context: &Context) -> Result {
        let game = self.table.game()?;
        if let Some(warning) = game.warning() {
            eprintln!("warning: {warning}");
        }
        let destination = Destination::check(context, FORMATS)?;
        let (bounds, settings) = (self.table.bounds(), &context.settings);
        let plain = || nimbers::table(&game, &bounds, settings);
        let table =
            self.checkpoint.run(context, &game, plain, |run| run.table(&bounds, settings))?;
        let (export, format) = (Export::new(&table).with_game(&game), destination.format);
        destination.write(|out| export.write(format, out, &context.settings))
    }
}
