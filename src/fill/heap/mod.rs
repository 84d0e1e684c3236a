//! Fills the table of a heap game with the fastest kernel that its rules allow.

mod cost;
mod pairs;
mod sequence;
mod sliding;
#[cfg(test)]
mod tests;
mod value_sets;

pub(crate) use cost::work_per_heap;

use crate::error::Result;
use crate::game::heap::HeapRules;
use crate::settings::Settings;
use crate::table::Packed;
use pairs::Pairs;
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
        HeapRules::Sequence(sequence) => sequence::kernel(*sequence),
        HeapRules::Code(code) => match Sliding::code(code) {
            Some(kernel) => Box::new(kernel),
            None => Pairs::or(code, Box::new(ValueSets::new(code))),
        },
    }
}

/// A table of heaps 0, 1, 2, … that grows on demand.
pub(crate) struct HeapFill {
    table: Packed,
    kernel: Box<dyn Kernel>,
}

impl HeapFill {
    pub(crate) fn new(rules: &HeapRules) -> Self {
        Self { table: Packed::default(), kernel: choose_kernel(rules) }
    }

    /// Grows the table to `len` heaps, reporting the heaps done to a stage that the caller began.
    pub(crate) fn grow(&mut self, len: u64, settings: &Settings) -> Result<()> {
        while self.table.len() < len {
            let bytes = Packed::bytes_needed(len, self.table.width());
            settings.require_memory(bytes, format_args!("a table of {len} heaps"))?;
            self.kernel.step(&mut self.table, len, settings)?;
            settings.advance(self.table.len())?;
        }
        Ok(())
    }

    pub(crate) fn values(&self) -> &Packed {
        &self.table
    }

    pub(crate) fn into_values(self) -> Packed {
        self.table
    }
}
