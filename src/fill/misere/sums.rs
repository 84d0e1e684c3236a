//! Misère outcomes of sums, by search. In misère play the outcome of a sum does not follow from
//! the outcomes or the nimbers of its parts.
//!
//! ```text
//! wins(sum):
//!     drop the parts that have no move, and pairs of ∗; sort the rest
//!     if no part is left, the player to move wins
//!     otherwise that player wins if some move in some part leaves a sum that is not won
//! ```
//!
//! Every result is remembered. Two things keep the sums few. Positions with the same game tree count
//! as the same part, whatever game they come from. And ∗, the Nim heap of size 1, cancels in pairs,
//! because adding ∗ + ∗ never changes a misère outcome.

use std::collections::HashMap;
use std::sync::Arc;

use crate::error::{Error, Result};
use crate::fill::depth_first::Positions;
use crate::fill::quotient::{Candidate, Element, ONE};
use crate::fill::search::PositionSearch;
use crate::fill::valuation::Valuation;
use crate::nimber::Outcome;
use crate::settings::{Settings, size_in_words};

/// A game tree, as an index into the trees met so far.
pub(crate) type Tree = u32;

/// The tree with no move.
const ZERO: Tree = 0;

/// The tree with one move, which ends it.
const STAR: Tree = 1;

/// What a stored sum costs besides its parts, with room for the map to double.
const SUM_BYTES: usize = 112;

/// What the search holds for a position, at the least.
const POSITION_BYTES: u128 = 200;

/// What a tree costs besides its options, with room for its list and its map to double.
const TREE_BYTES: usize = 144;

/// Steps between two looks at the memory and at a request to stop.
pub(super) const CHECK_EVERY: u64 = 1 << 12;

/// Parts in ascending order.
pub(super) type Sum = Box<[Tree]>;

/// Finds who wins sums of positions under misère play, and remembers all that it meets.
pub(crate) struct MisereSums<'a> {
    settings: &'a Settings,
    /// The options of each tree.
    trees: Vec<Arc<[Sum]>>,
    tree_with: HashMap<Arc<[Sum]>, Tree>,
    wins: HashMap<Sum, bool>,
    /// A verified quotient, and the class of each tree that is within its reach.
    quotient: Option<(Arc<Candidate>, Vec<Option<Element>>)>,
    /// Includes the positions that the searches for trees remember.
    bytes: usize,
    /// Since the last look at the memory.
    steps: u64,
}

/// A sum being searched, and the move to try next.
pub(super) struct SumMoves {
    pub(super) sum: Sum,
    part: usize,
    option: usize,
}

impl SumMoves {
    pub(super) fn of(sum: &[Tree]) -> Self {
        Self { sum: sum.into(), part: 0, option: 0 }
    }

    /// Sets `next` to what the move leaves, with each new part replaced by its `stand_in`. Returns
    /// the steps that it takes to build that sum and look it up, or `None` after the last move.
    #[inline]
    pub(super) fn peek(
        &mut self,
        trees: &MisereSums,
        stand_in: impl Fn(Tree) -> Tree,
        next: &mut Vec<Tree>,
    ) -> Option<u64> {
        loop {
            let &tree = self.sum.get(self.part)?;
            let Some(option) = trees.trees[tree as usize].get(self.option) else {
                // Equal parts have the same moves.
                (self.part, self.option) = (self.sum.partition_point(|&part| part <= tree), 0);
                continue;
            };
            next.clear();
            next.extend_from_slice(&self.sum);
            next.remove(self.part);
            next.extend(option.iter().map(|&part| stand_in(part)));
            reduce(next);
            return Some(1 + next.len() as u64 / 8);
        }
    }

    pub(super) fn advance(&mut self) {
        self.option += 1;
    }
}

impl<'a> MisereSums<'a> {
    pub(crate) fn new(settings: &'a Settings) -> Self {
        let trees: Vec<Arc<[Sum]>> = vec![Arc::new([]), Arc::new([Sum::default()])];
        let tree_with = trees.iter().cloned().zip([ZERO, STAR]).collect();
        // With no part left there is no move, and the player who has none wins.
        let wins = HashMap::from([(Sum::default(), true)]);
        Self { settings, trees, tree_with, wins, quotient: None, bytes: 0, steps: 0 }
    }

    /// Refuses at once a search down from a heap that is far too large for memory.
    pub(crate) fn require_room(largest: i64, settings: &Settings) -> Result<()> {
        let what = format_args!("misère values do not add, and a search down from {largest}");
        settings.require_memory(POSITION_BYTES * largest.max(0) as u128, what)
    }

    /// Lets a verified quotient decide each sum whose parts all have one of these `classes`.
    pub(crate) fn use_quotient(&mut self, monoid: Arc<Candidate>, classes: Vec<(Tree, Element)>) {
        let mut by_tree = vec![None; self.trees.len()];
        classes.into_iter().for_each(|(tree, class)| by_tree[tree as usize] = Some(class));
        self.bytes += monoid.bytes();
        self.quotient = Some((monoid, by_tree));
    }

    /// The memory that it holds.
    pub(crate) fn bytes(&self) -> usize {
        self.bytes
    }

    /// Whether `sum` is won, if the quotient or an earlier search tells.
    fn known(&self, sum: &[Tree]) -> Option<bool> {
        let by_class = self.quotient.as_ref().and_then(|(quotient, classes)| {
            let times = |product, &tree: &Tree| {
                Some(quotient.monoid.times((*classes.get(tree as usize)?)?, product))
            };
            Some(!quotient.in_p[usize::from(sum.iter().rev().try_fold(ONE, times)?)])
        });
        by_class.or_else(|| self.wins.get(sum).copied())
    }

    /// The tree of a position. `search` is over its game, and must serve nothing but this call.
    pub(crate) fn tree(&mut self, search: &mut PositionSearch, position: &[i64]) -> Result<Tree> {
        // While it runs, the search counts its own memory.
        self.bytes -= search.positions.bytes();
        let tree = search.value(position, self);
        self.bytes += search.positions.bytes();
        Ok(tree? as Tree)
    }

    /// Who wins the sum of `parts`.
    pub(crate) fn outcome(&mut self, parts: &[Tree]) -> Result<Outcome> {
        let mut next = parts.to_vec();
        reduce(&mut next);
        let root: Sum = next.as_slice().into();
        let mut stack = Vec::new();
        if !self.wins.contains_key(&root) {
            stack.push(SumMoves::of(&root));
        }
        while let Some(frame) = stack.last_mut() {
            if self.steps >= CHECK_EVERY {
                self.check()?;
            }
            let Some(wins) = self.decide(frame, &mut next) else {
                self.bytes += SUM_BYTES + size_of_val(&*next);
                stack.push(SumMoves::of(&next));
                continue;
            };
            self.wins.insert(std::mem::take(&mut frame.sum), wins);
            stack.pop();
        }
        Ok(if self.wins[&root] { Outcome::N } else { Outcome::P })
    }

    /// Whether the sum of `moves` is won, or `None` if that waits on the sum left in `next`.
    fn decide(&mut self, moves: &mut SumMoves, next: &mut Vec<Tree>) -> Option<bool> {
        while let Some(steps) = moves.peek(self, |part| part, next) {
            self.steps += steps;
            if !self.known(next)? {
                return Some(true);
            }
            moves.advance();
        }
        Some(false)
    }

    fn check(&mut self) -> Result<()> {
        if self.bytes as u64 > self.settings.memory {
            return Err(Error::limit(format_args!(
                "misère values do not add, so every sum must be searched, and {} sums have filled \
                 the memory limit of {}; ask for smaller positions or raise --memory",
                self.wins.len(),
                size_in_words(self.settings.memory.into())
            )));
        }
        self.settings.spend(std::mem::take(&mut self.steps))
    }
}

impl Valuation for MisereSums<'_> {
    type Partial = Vec<Sum>;

    fn option(&mut self, options: &mut Vec<Sum>, parts: &[u64]) -> bool {
        let mut sum = parts.iter().map(|&tree| tree as Tree).collect();
        reduce(&mut sum);
        self.bytes += SUM_BYTES / 2 + size_of_val(&*sum);
        options.push(sum.into());
        false
    }

    fn finish(&mut self, mut options: Vec<Sum>) -> u64 {
        options.sort_unstable();
        options.dedup();
        let tree = self.tree_with.entry(options.into()).or_insert_with_key(|options| {
            self.bytes += TREE_BYTES;
            self.trees.push(options.clone());
            self.trees.len() as Tree - 1
        });
        (*tree).into()
    }

    fn bytes(&self) -> usize {
        self.bytes
    }
}

pub(super) fn reduce(sum: &mut Vec<Tree>) {
    sum.sort_unstable();
    let zeros = sum.partition_point(|&tree| tree == ZERO);
    let stars = sum.partition_point(|&tree| tree <= STAR) - zeros;
    sum.drain(..zeros + stars / 2 * 2);
}
