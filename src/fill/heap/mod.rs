//! Fills the table of a heap game with the fastest kernel that its rules allow.

mod cost;
mod pairs;
mod removals;
mod sliding;
#[cfg(test)]
mod tests;
mod value_sets;
pub(super) mod vectors;

pub(crate) use cost::work_per_heap;
pub(crate) use pairs::{Replayer, Window, WindowParts};
pub(crate) use removals::{sequence_outcomes, subtraction_nimbers, subtraction_outcomes};
pub(crate) use value_sets::set as value_set;

use std::sync::Arc;

use crate::error::Result;
use crate::rules::heap::HeapRules;
use crate::settings::Settings;
use crate::table::Packed;
use pairs::Pairs;
use removals::Subtractions;
use sliding::Sliding;
use value_sets::ValueSets;

/// One way to extend a table of heaps.
///
/// A kernel can start from any correct prefix and rebuilds its state from it, so that a saved
/// table is all that resuming needs.
trait Kernel: Send {
    /// Appends at least one final value to `table`, without passing `len` values. Returns within
    /// a few hundredths of a second where it can, so that the caller may report or stop.
    fn step(&mut self, table: &mut Packed, len: u64, settings: &Settings) -> Result<()>;
}

fn choose_kernel(rules: &HeapRules) -> Box<dyn Kernel> {
    match rules {
        HeapRules::Subtraction(set) => Box::new(Sliding::subtraction(set)),
        HeapRules::AllBut(set) => Box::new(Sliding::all_but(set)),
        HeapRules::Sequence(sequence) => Box::new(Subtractions::of(*sequence)),
        HeapRules::Code(code) => match (Sliding::code(code), Pairs::of(code)) {
            (Some(sliding), _) => Box::new(sliding),
            (_, Some(pairs)) => Box::new(pairs),
            _ => Box::new(ValueSets::new(code)),
        },
    }
}

/// One step of `kernel` towards `len` heaps, within the memory limit and with a report of progress.
fn step(kernel: &mut dyn Kernel, table: &mut Packed, len: u64, settings: &Settings) -> Result<()> {
    let bytes = Packed::bytes_needed(len, table.width());
    settings.require_memory(bytes, format_args!("a table of {len} heaps"))?;
    kernel.step(table, len, settings)?;
    settings.advance(table.len())
}

/// Runs `work` inside the thread pool if it `is_shared`, so that no thread has to be woken to start
/// each of its blocks.
fn in_pool<T: Send>(is_shared: bool, work: impl FnOnce() -> T + Send) -> T {
    if is_shared { rayon::scope(|_| work()) } else { work() }
}

/// Saves a growing table.
pub(crate) trait TableSaver: Send + Sync {
    /// Saves `values` if that is due, or if it is `urgent` because the run is ending.
    fn save_table(&self, values: &Packed, urgent: bool) -> Result<()>;
}

/// A table of heaps 0, 1, 2, … that grows on demand.
pub(crate) struct HeapFill {
    rules: HeapRules,
    table: Packed,
    kernel: Box<dyn Kernel>,
    saver: Option<Arc<dyn TableSaver>>,
}

impl HeapFill {
    pub(crate) fn new(rules: &HeapRules) -> Self {
        Self::resume(rules, Packed::default(), None)
    }

    /// Continues `table`, the game's values from heap 0 on.
    pub(crate) fn resume(
        rules: &HeapRules,
        table: Packed,
        saver: Option<Arc<dyn TableSaver>>,
    ) -> Self {
        Self { rules: rules.clone(), table, kernel: choose_kernel(rules), saver }
    }

    /// Grows the table to `len` heaps, reporting the heaps done to a stage that the caller began.
    pub(crate) fn grow(&mut self, len: u64, settings: &Settings) -> Result<()> {
        while self.table.len() < len {
            let stepped = step(&mut *self.kernel, &mut self.table, len, settings);
            self.save(stepped.is_err())?;
            stepped?;
        }
        Ok(())
    }

    fn save(&self, urgent: bool) -> Result<()> {
        self.saver.as_ref().map_or(Ok(()), |saver| saver.save_table(&self.table, urgent))
    }

    /// Saves the table, if it has a saver, and gives it up.
    pub(crate) fn finish(self) -> Result<Packed> {
        self.save(true)?;
        Ok(self.into_values())
    }

    pub(crate) fn rules(&self) -> &HeapRules {
        &self.rules
    }

    pub(crate) fn values(&self) -> &Packed {
        &self.table
    }

    pub(crate) fn into_values(self) -> Packed {
        self.table
    }
}
