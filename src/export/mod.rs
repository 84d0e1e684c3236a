//! Tables as files and pictures: one module per format. Every format streams.

mod automaton;
mod bfile;
mod caption;
mod csv;
pub(crate) mod facts;
mod genus;
mod grids;
mod json;
mod latex;
mod npy;
mod plot;
mod quotient;
mod report;
mod rows;
mod table;
#[cfg(test)]
mod tests;
mod text;
mod wrap;

#[cfg(feature = "cli")]
pub(crate) use caption::Title;
pub use plot::{ImageFormat, Plot, PlotKind};
pub use report::{Report, Statement, Suggestion, Summary};
pub use table::{Export, Format};
