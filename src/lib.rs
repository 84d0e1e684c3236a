//! Nimber tables, proved periods and pictures for impartial games.

mod error;
mod fill;
mod game;
mod nimber;
mod progress;
mod settings;
mod table;
#[cfg(test)]
mod testing;

pub use error::{Error, ErrorKind, Result};
pub use nimber::Nimber;
pub use progress::Progress;
pub use settings::Settings;
pub use table::Table;
