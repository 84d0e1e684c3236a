//! What a `.nimt` file holds. These types are the format: a change here needs a new version.

use serde::{Deserialize, Serialize};

use crate::nimber::Lengths;

use crate::error::Error;
use crate::pattern::stats::Tally;
use crate::settings::facts::Subject;

#[derive(Serialize, Deserialize)]
#[serde(tag = "kind", rename_all = "lowercase")]
pub(super) enum Contents {
    /// The first array is the values in table order.
    Table(TableHeader),
    /// Three arrays: the first heaps, the latest heaps, and the states between them.
    Window(WindowHeader),
    /// Three arrays: a monoid's products row by row, its P-portion, and the class of each heap.
    Quotient(QuotientHeader),
    /// An array of facts for each subject.
    Search(SearchHeader),
}

impl Contents {
    /// The canonical notation of the game.
    pub(super) fn rules(&self) -> &str {
        match self {
            Self::Table(header) => header.rules.as_deref().unwrap_or("a game without rules"),
            Self::Window(header) => &header.rules,
            Self::Quotient(header) => &header.rules,
            Self::Search(header) => &header.rules,
        }
    }

    /// The error for a command that was given this file in the place of a `wanted` one.
    pub(super) fn is_no(&self, wanted: &str) -> Error {
        let resume = "to take it up, give that game, and the file to --checkpoint";
        let (held, advice) = match self {
            Self::Table(_) => ("a table", "name another file"),
            Self::Window(_) => ("a constant-memory run", resume),
            Self::Quotient(_) => ("a misère quotient", "only `quotient --checkpoint` reads it"),
            Self::Search(_) => ("a search", resume),
        };
        Error::input(format_args!("it holds {held} of {}, not a {wanted}; {advice}", self.rules()))
    }
}

#[derive(Serialize, Deserialize)]
pub(super) struct SearchHeader {
    /// The game of the last run.
    pub(super) rules: String,
    #[serde(flatten)]
    pub(super) subjects: Subjects,
}

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(super) enum Subjects {
    /// Version 1: the fingerprint of each board.
    Boards(Vec<u64>),
    Lists(Vec<Subject>),
}

#[derive(Serialize, Deserialize)]
pub(super) struct QuotientHeader {
    pub(super) rules: String,
    /// The last heap that the quotient covers.
    pub(super) heap: u64,
}

#[derive(Serialize, Deserialize)]
pub(super) struct TableHeader {
    /// The canonical notation of the game, if it has one.
    pub(super) rules: Option<String>,
    pub(super) outcomes: bool,
    /// As in `Table`.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub(super) shows_outcomes: bool,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(super) lengths: Option<Lengths>,
    /// The values that the last array indexes, if the table has generalised nimbers.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(super) generalised: Option<Vec<StoredValue>>,
    pub(super) columns: Vec<String>,
    #[serde(flatten)]
    pub(super) positions: Positions,
}

/// A finite value, or the finite values of an infinite one's options.
#[derive(Serialize, Deserialize)]
#[serde(untagged)]
pub(super) enum StoredValue {
    Finite(u64),
    Infinite(Vec<u64>),
}

#[derive(PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(super) enum Positions {
    /// The first coordinate and the number of coordinates of each column.
    Axes(Vec<(i64, u64)>),
    /// The positions of the game within these bounds, which are empty for a game of fixed size.
    Bounds { from: Vec<u64>, to: Vec<u64> },
    /// One more array for each column.
    Listed(Vec<ColumnHeader>),
}

#[derive(PartialEq, Eq, Serialize, Deserialize)]
pub(super) struct ColumnHeader {
    pub(super) origin: i64,
    pub(super) labels: Vec<(i64, String)>,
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
