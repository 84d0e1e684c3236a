//! What an algorithm may ask of a game: its options, its heap rules, or an order to fill it in.

pub(crate) mod board;
pub(crate) mod cells;
pub(crate) mod code;
mod code_notation;
pub(crate) mod file;
mod file_ruleset;
pub(crate) mod heap;
pub(crate) mod heap_kinds;
pub(crate) mod heap_moves;
pub(crate) mod heap_options;
mod heap_ruleset;
pub(crate) mod heap_text;
pub(crate) mod plan;
pub(crate) mod removals;
mod ruleset;
pub(crate) mod strip;
mod visit;
pub(crate) mod written;

pub(crate) use ruleset::Ruleset;
pub(crate) use visit::{Halt, Visit, Visited};

/// `a`, `b`, `c`, …, or `h1`, `h2`, … for more than six.
pub(crate) fn coordinate_names(count: usize) -> Vec<String> {
    match count {
        ..=6 => ('a'..).take(count).map(String::from).collect(),
        _ => (1..=count).map(|index| format!("h{index}")).collect(),
    }
}
