//! The kernels for finite codes that leave at most two heaps, which include every octal game.
//!
//! Heap n has about n/2 splits for each splitting move, so the plain mex rule takes quadratic time.
//! Each folder here is one way to do better:
//!
//! - `dense` looks at the splits with vector instructions, and suits any such code.
//! - `sparse` looks only at the few splits that matter in a game with few rare heaps.
//! - `constant_memory` runs the sparse kernel on a table whose middle has been thrown away.
//!
//! This file chooses between the first two, from the values so far and the memory limit.
//!
//! ```text
//! start with the dense kernel
//! whenever a dense table has grown by a quarter, or a sparse one has gained many rare heaps:
//!     find the mask that leaves the fewest rare heaps
//!     go on with the kernel that the cost model in `tuning` expects to be fastest
//! ```
//!
//! Both kernels compute exact values from any correct table, so the choice affects only the speed.

mod constant_memory;
mod dense;
mod moves;
mod sparse;
#[cfg(test)]
mod tests;
mod tuning;

use super::Kernel;
use super::value_sets::ValueSets;
use super::vectors::has_wide_vectors;
use crate::error::Result;
use crate::rules::code::Code;
use crate::settings::Settings;
use crate::table::Packed;
use dense::Dense;
use moves::Moves;
use sparse::certify::Certifier;
use sparse::space::Space;
use sparse::{Sparse, WHOLE};
use tuning::{FIRST_REVIEW, SPARSE_WIDTH, Tuning, census_cycles, dense_cycles};

pub(crate) use constant_memory::{Replayer, Window, WindowParts};

pub(super) struct Pairs {
    moves: Moves,
    dense: Dense,
    sparse: Option<Sparse>,
    /// The table length at which a dense table is next searched for a sparse space.
    review: u64,
    /// Takes over when the values outgrow 16 bits.
    general: ValueSets,
}

impl Pairs {
    /// `None` unless these kernels suit `code`.
    pub(super) fn of(code: &Code) -> Option<Self> {
        let (moves, general) = (Moves::of(code)?, ValueSets::new(code));
        // The sparse kernel ignores moves that remove a whole heap, so it must start after the last.
        let review = FIRST_REVIEW.max(moves.largest_removal as u64 + 1);
        Some(Self { moves, dense: Dense::default(), sparse: None, review, general })
    }

    /// Returns the sparse kernel if it promises to be faster than the dense one. Otherwise decides
    /// whether the dense kernel should keep a census. `kept` is a certifier that can be reused.
    fn review(
        &mut self,
        table: &Packed,
        kept: Option<Certifier>,
        tuning: Tuning,
        settings: &Settings,
    ) -> Option<Sparse> {
        let (moves, len) = (&self.moves, table.len());
        if len < self.review {
            return None;
        }
        let next = len + len / 4;
        let (mut cycles, mut census) = (tuning.dense_share * dense_cycles(moves, len), None);
        if let Some(space) = Space::survey(moves, table, len / 4) {
            // The sparse kernel takes over from a census that would soon be short of memory.
            let has_room = next * dense::BYTES_PER_HEAP <= settings.memory / 2;
            let counted = census_cycles(moves, len, space.rare.len(), space.rare_rate(len));
            if has_room && counted < cycles {
                (cycles, census) = (counted, Some((space.mask, counted)));
            }
            if table.width() <= SPARSE_WIDTH && space.cycles(len) < cycles {
                self.dense = Dense::default();
                return Some(Sparse::new(space, table, kept, WHOLE, settings));
            }
        }
        (self.review, self.dense.census) = (next, census);
        None
    }

    fn step_with(
        &mut self,
        table: &mut Packed,
        len: u64,
        tuning: Tuning,
        settings: &Settings,
    ) -> Result<()> {
        if table.width() > dense::MAX_WIDTH {
            return self.general.step(table, len, settings);
        }
        if !self.sparse.as_mut().is_some_and(|sparse| sparse.resume(table, len, settings)) {
            let kept = self.sparse.take().and_then(|sparse| sparse.into_certifier(table));
            self.sparse = self.review(table, kept, tuning, settings);
        }
        if let Some(sparse) = &mut self.sparse {
            sparse.step(table, len, settings, &mut |_| {});
            return Ok(());
        }
        let what = format_args!("going past heap {} of a game that is not sparse", table.len());
        settings.require_memory((table.len() * dense::BYTES_PER_HEAP).into(), what)?;
        let end = if table.len() < self.review { len.min(self.review) } else { len };
        self.dense.step(&self.moves, table, end, settings.vectors, tuning.sieve);
        Ok(())
    }
}

impl Kernel for Pairs {
    fn step(&mut self, table: &mut Packed, len: u64, settings: &Settings) -> Result<()> {
        let tuning = Tuning::for_vectors(has_wide_vectors(settings.vectors));
        self.step_with(table, len, tuning, settings)
    }
}
