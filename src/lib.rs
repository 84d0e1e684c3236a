//! Nimber tables, proved periods and pictures for impartial games.

mod automata;
mod claim;
#[cfg(feature = "cli")]
#[doc(hidden)]
pub mod cli;
#[doc(hidden)]
pub mod commands;
mod count;
mod drivers;
mod error;
mod export;
mod expr;
mod fill;
mod game;
mod games;
mod identify;
mod io;
mod laws;
mod load;
mod nimber;
mod pattern;
mod progress;
mod proof;
mod prose;
mod rules;
mod settings;
mod solve;
mod store;
mod table;
mod tabulate;
#[cfg(test)]
mod testing;

pub use claim::{Claim, Counterexample, Value};
pub use count::{parse_count, parse_size};
pub use drivers::{Automaton, Base, GuessSearch, LearnReport, LearnSearch, LearnStatus, learn};
pub use drivers::{
    Checkpoint, ClaimStatus, Extent, Guess, GuessReport, PeriodReport, PeriodSearch, PeriodStatus,
    SequenceReport, Sum, Sweep, Verdict, certify, family_table, guess, period, stats,
    stats_with_sum, table, table_stats, verify,
};
pub use drivers::{
    GenusTable, Presentation, Pretending, QuotientLimit, QuotientReport, QuotientSearch,
    QuotientStatus, family_quotients, genus_table, quotient,
};
pub use drivers::{Rules, Solver};
pub use error::{Error, ErrorKind, Result};
pub use export::{Export, Format, ImageFormat, Plot, PlotKind, Report, spreadsheet_text};
pub use fill::Genus;
pub use game::{Family, FirstMoves, Game, Member, Move, Position};
pub use games::{CatalogueEntry, NumberedRules, catalogue};
pub use identify::{
    Difference, Identification, Match, MatchGroup, NearestMiss, NimSequence, identify,
};
pub use io::output::OutputFile;
pub use laws::law;
pub use load::merge;
pub use nimber::{Convention, Nimber, Outcome};
pub use pattern::{ObservedPeriod, Periodicity, RareValues, Record, Stats};
pub use progress::Progress;
pub use proof::{Law, ProvedPeriod};
pub use settings::Settings;
pub use solve::{Opponent, Solution, solve};
pub use table::{Bounds, Table};
