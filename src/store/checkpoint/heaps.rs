//! The checkpoint of a heap game: its certified values.

use super::file::CheckpointFile;
use crate::error::{Error, Result};
use crate::fill::{TableSaver, Window, WindowParts};
use crate::pattern::stats::Tally;
use crate::rules::heap::HeapRules;
use crate::settings::Settings;
use crate::store::archive::{self, damaged};
use crate::store::contents::{Contents, Positions, TableHeader, WindowHeader};
use crate::table::{Packed, RareMask};

pub(crate) enum Saved {
    /// The values from heap 0 on.
    Table(Packed),
    /// A window, with the statistics of all the heaps so far.
    Window(Box<Window>, Tally),
}

impl CheckpointFile {
    /// What the file holds: an empty table if there is no file yet.
    pub(crate) fn load(&self, rules: &HeapRules, settings: &Settings) -> Result<Saved> {
        let saved = self.resume(|file| match self.read(file, settings)? {
            (Contents::Table(header), arrays) => table(&header, arrays),
            (Contents::Window(header), arrays) => {
                window(rules, header, arrays).ok_or_else(|| damaged("its parts disagree"))
            }
            (other, _) => Err(other.is_no("table")),
        })?;
        let saved = saved.unwrap_or(Saved::Table(Packed::default()));
        self.set_heaps(match &saved {
            Saved::Table(values) => values.len(),
            Saved::Window(window, _) => window.len(),
        });
        Ok(saved)
    }

    /// Saves if `urgent` or due.
    pub(crate) fn keep_window(&self, window: &Window, tally: &Tally, urgent: bool) -> Result<()> {
        self.save_heaps(window.len(), urgent, |out| {
            let WindowParts { mask, start, len, spacing, prefix, recent, states } =
                window.to_parts();
            let RareMask { bits: mask, parity } = mask;
            let (rules, tally) = (self.rules.clone(), tally.clone());
            let header = WindowHeader { rules, mask, parity, start, len, spacing, tally };
            archive::write(out, &Contents::Window(header), &[&prefix, &recent, &states])
        })
    }
}

fn table(header: &TableHeader, arrays: Vec<Packed>) -> Result<Saved> {
    match <[Packed; 1]>::try_from(arrays) {
        Ok([values]) if !header.outcomes && header.positions == heaps_from_zero(&values) => {
            Ok(Saved::Table(values))
        }
        _ => Err(Error::input("it does not hold the nimbers from heap 0 on; name another file")),
    }
}

fn heaps_from_zero(values: &Packed) -> Positions {
    Positions::Axes(vec![(0, values.len())])
}

fn window(rules: &HeapRules, header: WindowHeader, arrays: Vec<Packed>) -> Option<Saved> {
    let HeapRules::Code(code) = rules else { return None };
    let WindowHeader { mask, parity, start, len, spacing, tally, .. } = header;
    if tally.len() != len {
        return None;
    }
    let [prefix, recent, states] = arrays.try_into().ok()?;
    let mask = RareMask { bits: mask, parity };
    let parts = WindowParts { mask, start, len, spacing, prefix, recent, states };
    Some(Saved::Window(Box::new(Window::from_parts(code, parts)?), tally))
}

impl TableSaver for CheckpointFile {
    fn save_table(&self, values: &Packed, urgent: bool) -> Result<()> {
        self.save_heaps(values.len(), urgent, |out| {
            let header = TableHeader {
                rules: Some(self.rules.clone()),
                outcomes: false,
                shows_outcomes: false,
                lengths: None,
                generalised: None,
                columns: vec!["n".to_owned()],
                positions: heaps_from_zero(values),
            };
            archive::write(out, &Contents::Table(header), &[values])
        })
    }
}
