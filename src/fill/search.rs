//! Depth-first search that remembers its results, for positions that come in no known order.
//!
//! ```text
//! value(position):
//!     if it is remembered, return that
//!     if it is on the path from the root, the moves have a cycle: fail
//!     find the value of every part of every option
//!     remember and return the mex of the options, each the xor of its parts
//! ```
//!
//! This is the definition of a nimber, so it works for any game. A [`Valuation`] can replace the mex
//! by another function of the options. The recursion runs on a stack of our own, on the heap.

use std::collections::HashMap;

use super::endless::Lookahead;
use crate::error::{Error, ErrorKind, Result};
use crate::nimber::Mex;
use crate::rules::file::Scratch;
use crate::rules::{Halt, Ruleset};
use crate::settings::Settings;

/// What a remembered position costs besides its coordinates, with room for the map to double.
const ENTRY_BYTES: usize = 112;

/// Options and their parts visited between two looks at the memory and at a request to stop.
const CHECK_EVERY: usize = 1 << 14;

/// A way to value a position from the values of its options' parts.
pub(super) trait Valuation {
    /// Notes one option of the position in hand.
    fn option(&mut self, parts: &[u64]);

    /// The value of the position in hand, whose options are then forgotten.
    fn finish(&mut self) -> u64;

    /// The memory that the valuation holds.
    fn bytes(&self) -> usize {
        0
    }
}

impl Valuation for Mex {
    fn option(&mut self, parts: &[u64]) {
        self.insert(parts.iter().fold(0, |sum, part| sum ^ part));
    }

    fn finish(&mut self) -> u64 {
        self.take()
    }
}

/// Values any position of one game, and remembers all that it meets. The stack is its own, so
/// a long game cannot overflow the thread's.
pub(crate) struct Search<'a> {
    rules: &'a dyn Ruleset,
    settings: &'a Settings,
    /// `None` for the positions on the path to the one in hand.
    known: HashMap<Box<[i64]>, Option<u64>>,
    until_check: usize,
    /// How many more looks at the memory the search may take before it gives up.
    checks_left: u64,
    /// The options visited, up to the last look at the memory.
    visits: u64,
    lookahead: Lookahead,
}

impl<'a> Search<'a> {
    pub(crate) fn new(rules: &'a dyn Ruleset, settings: &'a Settings) -> Self {
        Self {
            rules,
            settings,
            known: HashMap::new(),
            until_check: CHECK_EVERY,
            checks_left: u64::MAX,
            visits: 0,
            lookahead: Lookahead::default(),
        }
    }

    pub(crate) fn nimber(&mut self, position: &[i64]) -> Result<u64> {
        self.value(position, &mut Mex::default())
    }

    /// As [`Self::nimber`], but `None` if it takes more than about `visits` options and parts, or
    /// meets a limit other than endless play. What it has found by then is kept.
    pub(crate) fn nimber_within(&mut self, position: &[i64], visits: u64) -> Result<Option<u64>> {
        self.checks_left = visits / CHECK_EVERY as u64;
        let nimber = self.nimber(position);
        self.checks_left = u64::MAX;
        match nimber {
            Err(error) if error.kind() == ErrorKind::Limit && !self.lookahead.has_refused() => {
                Ok(None)
            }
            nimber => nimber.map(Some),
        }
    }

    /// The memory of the positions that it remembers.
    pub(super) fn bytes(&self) -> usize {
        self.known.len() * (ENTRY_BYTES + 8 * self.rules.dimension())
    }

    /// Every call on one search must use the same valuation.
    pub(super) fn value(
        &mut self,
        position: &[i64],
        valuation: &mut impl Valuation,
    ) -> Result<u64> {
        let value = self.descend(position, valuation);
        if value.is_err() {
            self.known.retain(|_, value| value.is_some());
        }
        value
    }

    fn descend(&mut self, root: &[i64], valuation: &mut impl Valuation) -> Result<u64> {
        let dimension = root.len().max(1);
        // A position is opened to push its unknown parts, and valued when it is on top again.
        let mut stack: Vec<(Box<[i64]>, bool)> = vec![(root.into(), false)];
        let (mut parts, mut scratch) = (Vec::new(), Scratch::within(self.settings.memory));
        while let Some((position, is_open)) = stack.pop() {
            if !is_open {
                if self.known.contains_key(&position) {
                    continue;
                }
                self.lookahead.check(self.rules, &position, self.visits, self.settings)?;
                self.known.insert(position.clone(), None);
                stack.push((position.clone(), true));
            }
            let rules = self.rules;
            let mut visit = |option: &[i64]| {
                self.check(option.len(), stack.len(), dimension, valuation.bytes())?;
                parts.clear();
                for part in option.chunks(dimension) {
                    match self.known.get(part) {
                        Some(&Some(value)) => parts.push(value),
                        Some(None) => {
                            let path = stack.iter().filter(|entry| entry.1).map(|entry| &*entry.0);
                            return Err(cycle(rules, path, part).into());
                        }
                        None => stack.push((part.into(), false)),
                    }
                }
                if is_open {
                    valuation.option(&parts);
                }
                Ok(())
            };
            let visited = match rules.rule_file() {
                Some(file) => file.options_with(&position, &mut scratch, &mut visit),
                None => rules.options(&position, &mut visit),
            };
            visited.or_else(Halt::into_result)?;
            if is_open {
                self.known.insert(position, Some(valuation.finish()));
            }
        }
        Ok(self.known[root].expect("the root is valued last"))
    }

    fn check(
        &mut self,
        integers: usize,
        stacked: usize,
        dimension: usize,
        other_bytes: usize,
    ) -> Result<()> {
        self.until_check = self.until_check.saturating_sub(1 + integers / dimension);
        if self.until_check > 0 {
            return Ok(());
        }
        self.until_check = CHECK_EVERY;
        self.visits += CHECK_EVERY as u64;
        self.checks_left = self
            .checks_left
            .checked_sub(1)
            .ok_or_else(|| Error::limit("the search is over its budget"))?;
        let positions = self.known.len() + stacked;
        let bytes = positions * (ENTRY_BYTES + 8 * dimension) + other_bytes;
        let what = format_args!("a search that has met {positions} positions");
        self.settings.require_memory(bytes as u128, what)?;
        self.settings.spend(CHECK_EVERY as u64)
    }
}

/// The error for a move back to `again`, which is on the `path` of play.
pub(super) fn cycle<'a>(
    rules: &dyn Ruleset,
    path: impl Iterator<Item = &'a [i64]>,
    again: &[i64],
) -> Error {
    const SHOWN: usize = 12;
    let spell = |position: &[i64]| match rules.rule_file() {
        Some(file) => file.spell(position),
        None => format!("{position:?}"),
    };
    let mut path: Vec<_> = path.skip_while(|&it| it != again).take(SHOWN + 1).map(spell).collect();
    if let Some(beyond) = path.get_mut(SHOWN) {
        *beyond = "…".to_owned();
    }
    Error::input(format_args!(
        "the moves go round in a cycle, so play need not end: {} -> {}",
        path.join(" -> "),
        spell(again)
    ))
}
