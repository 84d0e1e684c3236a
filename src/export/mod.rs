//! Tables as files and pictures: one module per format. Every format streams.

mod automaton;
mod bfile;
mod caption;
mod csv;
mod genus;
mod grids;
mod json;
mod latex;
mod markup;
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

pub use crate::io::sheet::spreadsheet_text;
pub use plot::{ImageFormat, Plot, PlotKind};
pub use report::Report;
pub use table::{Export, Format};
