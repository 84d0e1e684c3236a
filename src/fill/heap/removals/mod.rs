//! Subtraction games with an infinite set of removals, such as the squares or the primes.

mod bitmaps;
mod gather;
mod losing;
#[cfg(test)]
mod tests;

use super::Kernel;
use crate::error::Result;
use crate::nimber::Convention;
use crate::rules::removals::Sequence;
use crate::settings::Settings;
use crate::table::Packed;
use bitmaps::Bitmaps;
use gather::Gather;
pub(crate) use losing::subtraction_outcomes;

/// One bit of a scan over bitmaps costs about a hundredth of one look-up. So a set is *thick* if it
/// has more than one in so many numbers.
const THICK: u64 = 100;

/// The widest nimbers for which there are few enough bitmaps.
const BITMAP_WIDTH: u32 = 8;

/// The removals that are known so far, ascending.
struct Removals {
    listed: Vec<u64>,
    /// The set, and how far it is listed, unless the list is all that will be needed.
    source: Option<(Sequence, u64)>,
}

impl Removals {
    fn up_to(&mut self, last: u64) -> &[u64] {
        if let Some((sequence, reached)) = self.source.as_mut().filter(|it| it.1 < last) {
            *reached = 2 * last;
            self.listed = sequence.up_to(*reached);
        }
        &self.listed[..self.listed.partition_point(|&removal| removal <= last)]
    }
}

/// Chooses a kernel at each step, by the thickness of the set and the size of the nimbers.
pub(super) struct Subtractions {
    removals: Removals,
    is_thick: bool,
    bitmaps: Bitmaps,
    bytes: Gather<u8>,
    narrow: Gather<u16>,
    wide: Gather<u32>,
}

impl Subtractions {
    pub(super) fn of(sequence: Sequence) -> Self {
        Self::new(Removals { listed: Vec::new(), source: Some((sequence, 0)) }, 1 << 16)
    }

    /// The thickness is judged by the removals up to `sample`.
    fn new(mut removals: Removals, sample: u64) -> Self {
        let is_thick = THICK * removals.up_to(sample).len() as u64 > sample;
        let (bitmaps, bytes, narrow, wide) = Default::default();
        Self { removals, is_thick, bitmaps, bytes, narrow, wide }
    }
}

impl Kernel for Subtractions {
    fn step(&mut self, table: &mut Packed, len: u64, settings: &Settings) -> Result<()> {
        if self.is_thick && table.width() <= BITMAP_WIDTH {
            return self.bitmaps.step(&mut self.removals, table, len, settings);
        }
        self.bitmaps = Bitmaps::default();
        if table.width() <= u8::BITS {
            return self.bytes.step(&mut self.removals, table, len, settings);
        }
        self.bytes = Gather::default();
        if table.width() <= u16::BITS {
            return self.narrow.step(&mut self.removals, table, len, settings);
        }
        self.narrow = Gather::default();
        self.wide.step(&mut self.removals, table, len, settings)
    }
}

/// The nimbers of the heaps below `len`, given the ascending `removals` up to there.
pub(crate) fn subtraction_nimbers(
    removals: Vec<u64>,
    len: u64,
    settings: &Settings,
) -> Result<Packed> {
    let mut kernel = Subtractions::new(Removals { listed: removals, source: None }, len);
    let mut table = Packed::default();
    settings.progress.begin("heaps", len);
    while table.len() < len {
        super::step(&mut kernel, &mut table, len, settings)?;
    }
    Ok(table)
}

/// The outcomes of the heaps below `len`, where the removals are the members of `sequence`.
pub(crate) fn sequence_outcomes(
    sequence: Sequence,
    len: u64,
    convention: Convention,
    settings: &Settings,
) -> Result<Packed> {
    // A table that is far too large is refused before the members are listed.
    let bytes = Packed::bytes_needed(len, 2) + 8 * u128::from(sequence.most_up_to(len));
    settings.require_memory(bytes, format_args!("a table of {len} heaps"))?;
    subtraction_outcomes(&sequence.up_to(len), len, convention, settings)
}
