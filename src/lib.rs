//! Nimber tables, proved periods and pictures for impartial games.

mod analysis;
mod count;
mod error;
mod export;
mod expr;
mod fill;
mod game;
mod nimber;
mod output;
mod pattern;
mod progress;
mod settings;
mod store;
mod strategy;
mod table;
#[cfg(test)]
mod testing;

pub use analysis::{
    Checkpoint, ClaimStatus, Extent, Guess, GuessReport, PeriodReport, PeriodSearch, PeriodStatus,
    SequenceReport, Sweep, Verdict, family_table, guess, merge, period, stats, table, table_stats,
    verify,
};
pub use count::{parse_count, parse_size};
pub use error::{Error, ErrorKind, Result};
pub use export::{Export, Format, ImageFormat, Plot, PlotKind, Report, spreadsheet_text};
pub use game::position::{Move, Position};
pub use game::{CatalogueEntry, Family, Game, Member, catalogue};
pub use nimber::{Nimber, Outcome};
pub use output::OutputFile;
pub use pattern::{
    Claim, Counterexample, ObservedPeriod, Periodicity, ProvedPeriod, RareValues, Record, Stats,
    Value,
};
pub use progress::Progress;
pub use settings::Settings;
pub use strategy::{Opponent, Solution, solve};
pub use table::{Bounds, Table};
