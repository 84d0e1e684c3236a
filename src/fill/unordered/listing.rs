//! Where the options of the next positions of a row lie, found for all of them at once.

use super::memo::Memo;
use crate::rules::file::options::Move;
use crate::rules::file::{LaneWalk, RuleFile};

/// The most positions that are listed at once, and the fewest for which that pays.
const MOST_LANES: u64 = 256;
const FEWEST_LANES: u64 = 16;

/// In the place of a rank, for a lane that does not have the option. It is not [`u64::MAX`], which
/// is a part outside the box.
const NO_OPTION: u64 = u64::MAX - 1;

/// The options of some consecutive positions of one kind.
#[derive(Default)]
pub(super) struct Listing {
    /// The first of the positions, and how many there are.
    first: Vec<i64>,
    lanes: usize,
    /// Whether their options could be listed.
    is_listed: bool,
    /// How many parts each option has. The finished game has one, whose rank is not read.
    options: Vec<usize>,
    /// For each part of each option, its rank in the box in each lane.
    ranks: Vec<u64>,
}

impl Listing {
    /// The lane of `position`, if its options are listed. `left` positions of the row remain, with
    /// this one, and the `moves` are the same on every call.
    #[inline]
    pub(super) fn lane<'a>(
        &mut self,
        (rules, memo): (&RuleFile, &Memo),
        moves: impl IntoIterator<Item = &'a Move>,
        (position, left): (&[i64], u64),
        lane_walk: &mut LaneWalk,
    ) -> Option<usize> {
        let last = position.len() - 1;
        let lane = self.first.get(last).map(|first| (position[last] - first) as usize);
        let is_same_row = || self.first.iter().zip(&position[..last]).all(|(a, b)| a == b);
        if let Some(lane) = lane.filter(|&lane| lane < self.lanes && is_same_row()) {
            return self.is_listed.then_some(lane);
        }
        if left < FEWEST_LANES {
            return None;
        }
        position.clone_into(&mut self.first);
        self.lanes = left.min(MOST_LANES) as usize;
        self.options.clear();
        self.ranks.clear();
        let mut ranks = Vec::new();
        let listed = lane_walk.list(rules, moves, (position, self.lanes), &mut |parts, active| {
            let start = self.ranks.len();
            self.options.push(parts.len() / position.len());
            for part in parts.chunks(position.len()) {
                let base = memo.rank_lanes(part, active.len(), &mut ranks);
                self.ranks.extend(ranks.iter().map(|rank| rank.saturating_add(base)));
            }
            self.ranks.resize(self.ranks.len().max(start + active.len()), 0);
            for (rank, &active) in self.ranks[start..].iter_mut().zip(active) {
                *rank = if active { *rank } else { NO_OPTION };
            }
        });
        self.is_listed = listed.is_some();
        self.is_listed.then_some(0)
    }

    /// Passes the value of each option in `lane` to `note`, where the finished game has the value
    /// `finished`. Returns how many there may be, or `None` if some part has no value yet.
    #[inline]
    pub(super) fn values(
        &self,
        memo: &Memo,
        lane: usize,
        finished: u32,
        mut note: impl FnMut(u32),
    ) -> Option<u64> {
        let mut next = lane;
        'options: for &parts in &self.options {
            let first = next;
            next += parts.max(1) * self.lanes;
            if self.ranks[first] == NO_OPTION {
                continue;
            }
            let mut sum = if parts == 0 { finished } else { 0 };
            for part in 0..parts {
                let rank =
                    Some(self.ranks[first + part * self.lanes]).filter(|&it| it < NO_OPTION)?;
                let Some(slot) = memo.slot_at(rank) else { continue 'options };
                sum ^= memo.get(slot)?;
            }
            note(sum);
        }
        Some(self.options.len() as u64)
    }
}
