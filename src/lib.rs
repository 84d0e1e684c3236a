//! Nimber tables, proved periods and pictures for impartial games.
//!
//! A [`Game`] is read from a name such as `kayles`, a notation such as `0.77` or a rule file. Each
//! command of the `nimbers` program is a function here, which takes the game and the [`Settings`] of
//! the job: its memory, and where its [`Progress`] goes.
//!
//! ```
//! use nimbers::{Bounds, Game, Nimber, Outcome, Position, Settings};
//!
//! let (kayles, settings) = (Game::parse("kayles")?, Settings::default());
//!
//! // Tabulate the rows of up to 100 pins.
//! let table = nimbers::table(&kayles, &Bounds::up_to(100), &settings)?;
//! assert_eq!(table.nimber(&[70]), Some(Nimber(6)));
//!
//! // Prove a law, which answers for every row.
//! let law = nimbers::law(&kayles, &settings)?.expect("Kayles is periodic");
//! assert_eq!(law.nimber(&[10_i64.pow(18)]), Some(Nimber(1)));
//!
//! // Find who wins a position, and up to ten winning moves.
//! let solution = nimbers::solve(&[Position::parse(&kayles, "11")?], 10, &settings)?;
//! assert_eq!(solution.outcome, Outcome::N);
//! # Ok::<(), nimbers::Error>(())
//! ```
//!
//! # Where to find what
//!
//! | To | Start from | And get |
//! |---|---|---|
//! | name games | [`Game`], [`Family`], [`catalogue()`] | a [`Position`] and its [`Move`]s |
//! | give a game in Rust | [`Rules`], [`NumberedRules`] | a [`Solver`] or a [`Game`] |
//! | tabulate | [`table()`], [`family_table`], [`stats()`] | a [`Table`] within [`Bounds`], or its [`Stats`] |
//! | find a law | [`law()`], [`period()`], [`guess()`], [`learn()`] | a [`Law`], or a report on what was only observed |
//! | test a formula | [`verify()`], [`certify`] | the [`Verdict`] on a [`Claim`] |
//! | play | [`solve()`], [`Opponent`] | a [`Solution`] |
//! | study misère play | [`quotient()`], [`genus_table`] | a [`QuotientReport`] or a [`GenusTable`] |
//! | recognise nimbers | [`identify()`] | an [`Identification`] |
//! | run for days | [`Checkpoint`], [`Sweep`] | files from which a job resumes |
//! | show results | [`Export`], [`Report`] | a [`Format`], a [`Plot`], a [`Summary`] or a web page |
//!
//! Nothing here prints. A call that fails gives an [`Error`] that names the cause and the fix.
//!
//! The default feature `cli` builds the program. A library that depends on this crate can turn it off.

mod automata;
mod claim;
#[cfg(feature = "cli")]
#[doc(hidden)]
pub mod cli;
#[cfg(feature = "cli")]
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
    SequenceReport, Sweep, Verdict, certify, count, family_table, guess, period, stats,
    stats_with_sum, table, table_stats, verify,
};
pub use drivers::{
    GenusTable, Presentation, Pretending, QuotientLimit, QuotientReport, QuotientSearch,
    QuotientStatus, family_quotients, genus_table, quotient,
};
pub use drivers::{Rules, Solver};
pub use error::{Error, ErrorKind, Result};
pub use export::{
    Export, Format, ImageFormat, Plot, PlotKind, Report, Statement, Suggestion, Summary,
};
pub use fill::Genus;
pub use game::{Family, FirstMoves, Game, Member, Move, Position};
pub use games::{CatalogueEntry, NumberedRules, catalogue};
pub use identify::{
    Difference, Identification, Match, MatchGroup, NearestMiss, NimSequence, identify,
};
pub use laws::law;
pub use load::merge;
pub use nimber::{Convention, GeneralisedNimber, Measure, Nimber, Outcome};
pub use pattern::{
    Cone, Cones, Counts, ObservedPeriod, Periodicity, RareValues, Record, Stats, Sum,
};
pub use progress::Progress;
pub use proof::{Law, ProvedPeriod};
pub use settings::Settings;
pub use solve::{Compound, Opponent, Solution, remoteness, solve, solve_compound};
pub use table::{Bounds, Table};
#[doc(hidden)]
pub use tabulate::table as table_by_kernel;
