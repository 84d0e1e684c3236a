//! What a search on boards hands to its checkpoint: statements about positions, which stay true
//! however the search changes. `docs/formats.md` states how they are saved.

use std::sync::Arc;
use std::time::{Duration, Instant};

use parking_lot::Mutex;
use serde::{Deserialize, Serialize};

use crate::error::Result;

/// What a list of facts is about. This type is part of the format.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Subject {
    /// The positions of one board.
    Board { cells: u32, moves: BoardMoves, misere: bool },
    /// The empty boards of a game whose notation leaves out the size.
    Series { game: String, misere: bool },
    /// The losing positions of Chomp within these rows.
    Chomp { rows: Vec<u64>, misere: bool },
    /// A board from a file of version 1, which named it only by this number.
    Fingerprint(u64),
}

/// The moves of a board. Every list is sorted. This type is part of the format.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum BoardMoves {
    Vertices(Vec<(u32, u32)>),
    Edges(Vec<(u32, u32)>),
    Pieces { columns: u32, shapes: Vec<Vec<(u32, u32)>> },
}

/// What is known of a position's value.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Known {
    Value(u64),
    /// Values that it does not have, a bit for each.
    NoneOf(u64),
}

#[derive(Clone, Copy)]
pub(crate) struct SavedFact<'a> {
    pub(crate) position: &'a [u64],
    pub(crate) known: Known,
    /// The logarithm of the positions that were searched to find it.
    pub(crate) work: u16,
}

pub(crate) type VisitFact<'a> = dyn FnMut(SavedFact<'_>) -> Result<()> + 'a;

/// Visits the same facts each time that it is called, so that they need never be copied.
pub(crate) type Facts<'a> = dyn Fn(&mut VisitFact<'_>) -> Result<()> + 'a;

/// A file of lists of facts. A run adds lists of its own, and changes no other.
pub(crate) trait FactStore: Send + Sync {
    /// Says which `board` a fingerprint stands for.
    fn identify(&self, fingerprint: u64, board: &Subject);

    /// Visits the facts of every list about `subject`.
    fn read(&self, subject: &Subject, visit: &mut VisitFact<'_>) -> Result<()>;

    /// A number for a new list.
    fn new_list(&self) -> u64;

    /// Saves the file, with these `facts` in place of those that the `list` had.
    fn save(&self, list: u64, subject: &Subject, facts: &Facts<'_>) -> Result<()>;

    /// Leaves the `list` out of later saves, if it is the latest about `subject`.
    fn discard(&self, list: u64, subject: &Subject);

    /// The time between two saves.
    fn interval(&self) -> Duration;
}

/// The list in which one search or table keeps what it adds to a checkpoint.
pub(crate) struct FactList {
    store: Arc<dyn FactStore>,
    subject: Subject,
    number: u64,
    last_save: Mutex<Instant>,
}

impl FactList {
    pub(crate) fn new(store: Arc<dyn FactStore>, subject: Subject) -> Self {
        Self { number: store.new_list(), store, subject, last_save: Mutex::new(Instant::now()) }
    }

    /// Visits what the checkpoint holds about the subject.
    pub(crate) fn read(&self, visit: &mut VisitFact<'_>) -> Result<()> {
        self.store.read(&self.subject, visit)
    }

    pub(crate) fn save(&self, facts: &Facts<'_>) -> Result<()> {
        self.store.save(self.number, &self.subject, facts)?;
        *self.last_save.lock() = Instant::now();
        Ok(())
    }

    pub(crate) fn save_if_due(&self, facts: &Facts<'_>) -> Result<()> {
        let waited = self.last_save.lock().elapsed();
        if waited >= self.store.interval() { self.save(facts) } else { Ok(()) }
    }

    pub(crate) fn discard(self) {
        self.store.discard(self.number, &self.subject);
    }
}
