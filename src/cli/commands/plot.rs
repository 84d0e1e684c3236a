use nimbers::{Bounds, Export, FirstMoves, ImageFormat, Plot, PlotKind, Sweep, parse_count};

use crate::cli::context::Context;
use crate::cli::destination::{Destination, FormatName, Formats};
use crate::cli::failure::{Failure, Result};
use crate::cli::selection::SelectionFlags;

const FORMATS: &Formats<ImageFormat> =
    &[(FormatName::Png, ImageFormat::Png), (FormatName::Svg, ImageFormat::Svg)];

/// A picture of the table, as PNG or SVG
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  nimbers plot kayles --to 200 -o kayles.svg
  nimbers plot kayles --kind wrap --width 12 -o stripes.png
  nimbers plot officers --to 1e6 --title Officers -o officers.png
  nimbers plot wythoff --kind outcomes -o wythoff.png
  nimbers plot nim:3 --from 0,0,5 --to 15,15,5 -o slice.png")]
pub struct Arguments {
    #[command(flatten)]
    selection: SelectionFlags,

    /// What to show [default: values for a sequence, heatmap for a grid, first moves for one board, outcomes without nimbers]
    #[arg(long, ignore_case = true)]
    kind: Option<Kind>,

    /// The length of a row of `wrap`, or the lag of `diff` [default: the period or best near-period]
    #[arg(long, value_name = "W", value_parser = width, allow_negative_numbers = true)]
    width: Option<u64>,

    /// The title [default: names the game]
    #[arg(long, value_name = "TEXT")]
    title: Option<String>,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Kind {
    /// The values against n, with the records, the preperiod and the period
    Values,
    /// Rows of --width values, in which a period shows as stripes
    Wrap,
    /// Where G(n + width) - G(n) departs from the saltus
    Diff,
    /// The share of matches at each lag, which shows near-periods
    Lags,
    /// How often each value occurs, rare and common values apart
    Histogram,
    /// The values of two coordinates, or of a slice of more, as colours
    Heatmap,
    /// The same for who wins
    Outcomes,
    /// The proved periods in the CSV of a sweep over two names
    Periods,
}

impl From<Kind> for Plot {
    fn from(kind: Kind) -> Self {
        Self::from(match kind {
            Kind::Values => PlotKind::Values,
            Kind::Wrap => PlotKind::Wrap,
            Kind::Diff => PlotKind::Diff,
            Kind::Lags => PlotKind::Lags,
            Kind::Histogram => PlotKind::Histogram,
            Kind::Heatmap => PlotKind::Heatmap,
            Kind::Outcomes => PlotKind::Outcomes,
            Kind::Periods => PlotKind::Periods,
        })
    }
}

fn width(text: &str) -> std::result::Result<u64, String> {
    match parse_count(text).map_err(|error| error.to_string())? {
        0 => Err("a width is at least 1".to_owned()),
        width => Ok(width),
    }
}

impl Arguments {
    pub fn run(self, context: &Context) -> Result {
        let is_sweep = matches!(self.kind, Some(Kind::Periods));
        let selection = (!is_sweep).then(|| self.selection.selection(context)).transpose()?;
        if context.lacks_output() {
            return Err(Failure::input("a plot needs a file; add -o FILE.png or -o FILE.svg"));
        }
        let destination = Destination::check(context, FORMATS)?;
        let is_default = self.kind.is_none() && self.width.is_none();
        let whole = selection.as_ref().filter(|it| is_default && it.bounds == Bounds::default());
        if let Some(game) = whole.and_then(|selection| selection.whole_game.as_ref())
            && let Some(moves) = game.first_moves(&context.settings)?
        {
            let moves = self.title.into_iter().fold(moves, FirstMoves::with_title);
            return destination.deliver(move |format, out, _| moves.plot(format, out));
        }
        let file = self.selection.notation();
        is_sweep.then(|| context.will_read(file)).transpose()?;
        let table = selection.as_ref().map_or_else(
            || Sweep::read_periods_with(file, &context.settings),
            |it| it.table(context),
        )?;
        let title = self.title.or_else(|| is_sweep.then(|| format!("Periods in {file}")));
        let plot = self.kind.map(Plot::from).unwrap_or_default();
        let plot = self.width.map_or(plot, |width| plot.with_width(width));
        destination.deliver(move |format, out, settings| {
            let export = selection.as_ref().map_or(Export::new(&table), |it| it.export(&table));
            title.iter().fold(export, Export::with_title).plot(plot, format, out, settings)
        })
    }
}
