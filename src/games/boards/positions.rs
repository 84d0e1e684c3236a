//! Every position that play can reach on one board, as the shape of a table.

use std::borrow::Cow;
use std::collections::HashSet;

use super::notation::Picture;
use crate::rules::board::BoardMove;
use crate::rules::cells::{Cells, Word};
use crate::table::Shape;

/// So many are listed in about a second and 200 MB, which is what a refusal then costs.
const MOST_POSITIONS: usize = 7 << 19;

/// What a position takes while they are listed, in a list and a hash set that both double.
const LISTING_BYTES: u64 = 80;

/// A position is an index. The first is the empty board, and every move leads to a later one.
#[derive(Debug)]
pub(super) struct Positions {
    columns: [String; 1],
    picture: Picture,
    /// The cells that are gone in each position, in ascending order.
    removed: Vec<u128>,
}

impl Positions {
    pub(super) const LIMITS: &str = "at most 3,670,016 positions of at most 128 cells";

    /// Whether `memory` ends the listing before the [`Self::LIMITS`] do.
    pub(super) fn is_tight(memory: u64) -> bool {
        memory / LISTING_BYTES < MOST_POSITIONS as u64
    }

    /// `None` if they exceed the [`Self::LIMITS`], or cannot be listed within `memory`.
    pub(super) fn of(picture: Picture, moves: &[BoardMove], memory: u64) -> Option<Self> {
        let most = (memory / LISTING_BYTES).min(MOST_POSITIONS as u64) as usize;
        if picture.cells > u128::BITS {
            return None;
        }
        let moves: Vec<_> =
            moves.iter().map(|it| (narrow(it.needed), narrow(it.removed))).collect();
        let mut seen = HashSet::with_hasher(foldhash::fast::FixedState::default());
        let (mut removed, mut done) = (vec![0], 0);
        while let Some(&gone) = removed.get(done) {
            let options = moves.iter().filter(|it| it.0 & gone == 0).map(|it| gone | it.1);
            removed.extend(options.filter(|&option| seen.insert(option)));
            if removed.len() > most {
                return None;
            }
            done += 1;
        }
        removed.sort_unstable();
        Some(Self { columns: ["board".to_owned()], picture, removed })
    }

    pub(super) fn removed(&self, index: i64) -> Cells {
        let cells = self.removed[index as usize];
        Cells::from_limbs(|limb| if limb < u128::LIMBS { cells.limb(limb) } else { 0 })
    }

    pub(super) fn index(&self, removed: Cells) -> i64 {
        self.removed.binary_search(&narrow(removed)).expect("a position that play reaches") as i64
    }

    pub(super) fn bytes(&self) -> u128 {
        size_of_val(&self.removed[..]) as u128
    }
}

fn narrow(cells: Cells) -> u128 {
    u128::from_limbs(|limb| cells.limb(limb))
}

impl Shape for Positions {
    fn columns(&self) -> &[String] {
        &self.columns
    }

    fn len(&self) -> u64 {
        self.removed.len() as u64
    }

    fn rank(&self, position: &[i64]) -> Option<u64> {
        u64::try_from(position[0]).ok().filter(|&rank| rank < self.len())
    }

    fn unrank(&self, rank: u64, position: &mut [i64]) {
        position[0] = rank as i64;
    }

    fn label(&self, _column: usize, index: i64) -> Option<Cow<'_, str>> {
        self.rank(&[index]).map(|_| self.picture.write(self.removed(index)).into())
    }
}
