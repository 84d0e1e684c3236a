//! The built-in games. Each owns its rules, its notation, any kernel of its own and its formulas.

mod boards;
mod by_size;
mod catalogue;
mod chomp;
mod coins;
mod general;
mod graph;
mod grid;
mod heaps;
mod lists;
mod markers;
mod marking;
mod nim;
mod numbered;
mod powers;
mod prelude;
mod recorded;
mod revalued;
mod rule_file;
mod squares;
#[cfg(test)]
mod tests;
#[cfg(test)]
mod text_tests;
mod turning;
mod wythoff;

pub(crate) use catalogue::{
    Arguments, DEFAULT_SETTINGS, arguments_of, file_in, looks_like_code, may_name_a_file, read,
    read_with,
};
pub use catalogue::{CatalogueEntry, catalogue};
pub(crate) use general::{PLACE, any_number, general_rules};
pub use numbered::NumberedRules;
pub(crate) use recorded::Recorded;
