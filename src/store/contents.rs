//! What a `.nimt` file holds. These types are the format: a change here needs a new version.

use serde::{Deserialize, Serialize};

use crate::pattern::stats::Tally;

#[derive(Serialize, Deserialize)]
#[serde(tag = "kind", rename_all = "lowercase")]
pub(super) enum Contents {
    /// One array: the values in table order.
    Table(TableHeader),
    /// Three arrays: the first heaps, the latest heaps, and the states between them.
    Window(WindowHeader),
}

#[derive(Serialize, Deserialize)]
pub(super) struct TableHeader {
    /// The canonical notation.
    pub(super) rules: String,
    pub(super) outcomes: bool,
    pub(super) columns: Vec<String>,
    /// The first coordinate and the number of coordinates of each column.
    pub(super) axes: Vec<(i64, u64)>,
}

#[derive(Serialize, Deserialize)]
pub(super) struct WindowHeader {
    pub(super) rules: String,
    pub(super) mask: u64,
    pub(super) parity: Option<bool>,
    pub(super) start: u64,
    pub(super) len: u64,
    pub(super) spacing: u64,
    pub(super) tally: Tally,
}
