//! The questions that take several laws or tables to answer, a file or a folder for each.

mod checkpoint;
mod count;
mod custom;
mod family;
mod genus;
mod guess;
mod quotient;
mod sum;
mod survey;
mod sweep;
mod verify;

pub use crate::laws::automata::{Automaton, Base, LearnReport, LearnSearch, LearnStatus, learn};
pub use crate::laws::periods::{PeriodReport, PeriodSearch, PeriodStatus, SequenceReport};
pub use crate::laws::{period, stats, table};
pub use crate::tabulate::quotient::QuotientLimit;
pub use crate::tabulate::stats::table_stats;
pub use checkpoint::Checkpoint;
pub use count::count;
#[cfg(feature = "cli")]
pub(crate) use count::count_within;
pub use custom::{Rules, Solver};
pub use family::family_table;
pub use genus::{GenusTable, genus_table};
pub use guess::{Guess, GuessReport, GuessSearch, guess};
pub use quotient::{
    Presentation, Pretending, QuotientReport, QuotientSearch, QuotientStatus, family_quotients,
    quotient,
};
pub use sum::stats_with_sum;
pub(crate) use survey::{Glimpse, Start, Survey, first_moves_briefly};
pub use sweep::Sweep;
pub(crate) use sweep::merge_with;
pub use verify::{ClaimStatus, Extent, Verdict, certify, verify};
