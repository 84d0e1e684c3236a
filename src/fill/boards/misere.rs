//! Misère play on a board. Values do not add, so the search takes a whole sum as one position.

use super::Parts;
use crate::fill::couples::{Arena, Options, Question};
use crate::rules::cells::{Cells, Word};

/// What the allocator takes for a key, apart from its limbs.
const ALLOCATION_BYTES: u64 = 16;

/// The components that a sum in the memo has, about.
const USUAL_PARTS: u64 = 4;

/// A key is the components of a sum, sorted and laid end to end.
pub(super) struct WholeSums {
    parts: Parts,
    width: usize,
}

impl WholeSums {
    pub(super) fn new(parts: Parts) -> Self {
        Self { width: parts.width(), parts }
    }

    /// Gives the sum of `parts` as one option.
    fn add(&self, parts: &mut [&[u64]], options: &mut Options<Box<[u64]>>) {
        parts.sort_unstable();
        let stars = parts.partition_point(|part| part.iter().all(|&limb| limb == 0));
        let parts = &parts[stars / 2 * 2..];
        if parts.is_empty() {
            // The player who has no move wins, as if a heap of 1 were left in normal play.
            options.add_heap(1);
        } else {
            let cells = |part: &&[u64]| part.iter().map(|limb| limb.count_ones()).sum::<u32>();
            let size = parts.iter().map(|part| cells(part).pow(2) + 1).sum();
            options.add_part(parts.concat().into(), size);
        }
        options.end_option();
    }
}

impl Arena<Box<[u64]>> for WholeSums {
    /// A position that is asked about is not yet a key. It is a number of Nim heaps of 1, and then
    /// the limbs of some sets of free cells.
    fn split(&self, position: &Box<[u64]>, options: &mut Options<Box<[u64]>>) {
        let mut sum = vec![0; position[0] as usize * self.width];
        sum.extend(
            position[1..].chunks(Cells::LIMBS).flat_map(|set| self.parts.of(Cells::of_limbs(set))),
        );
        self.add(&mut Vec::from_iter(sum.chunks(self.width)), options);
    }

    fn options(
        &self,
        sum: &Box<[u64]>,
        options: &mut Options<Box<[u64]>>,
        _: &mut Question<Box<[u64]>>,
    ) {
        let parts: Vec<_> = sum.chunks(self.width).collect();
        for (index, part) in parts.iter().enumerate() {
            if parts[..index].last() == Some(part) {
                continue;
            }
            self.parts.options(part, &mut |left| {
                let others = parts[..index].iter().chain(&parts[index + 1..]).copied();
                self.add(&mut Vec::from_iter(others.chain(left.chunks(self.width))), options);
            });
        }
    }

    fn key_bytes(&self) -> u64 {
        ALLOCATION_BYTES + USUAL_PARTS * 8 * self.width as u64
    }

    fn bytes_of(&self, sum: &Box<[u64]>) -> u64 {
        ALLOCATION_BYTES + size_of_val(&**sum).next_multiple_of(16) as u64
    }
}
