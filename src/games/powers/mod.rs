//! Erasing a number and its powers from 1..n.
//!
//! The board is a sum of *chains*: the number 1, and b, b², … for each b that is no perfect power.
//! A chain is a set of exponents, held as bits.

mod chains;
mod kernel;
mod notation;
mod strategy;

use std::collections::BTreeMap;
use std::ops::RangeInclusive;

use num_integer::Roots;

use crate::games::prelude::*;
use crate::rules::cells::Word;

const DEFAULT_BOARDS: u64 = 100;

/// The largest board whose chains are spelled out one by one.
const LARGEST_LISTED: u64 = 10_000;

/// Position n is the untouched board 1..n. A move leaves chains, each as its bits negated.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Powers;

impl Ruleset for Powers {
    fn canonical(&self) -> String {
        "powers".to_owned()
    }

    fn describe(&self) -> String {
        "The numbers 1 to n are written down. Erase one, and all its powers with it.".to_owned()
    }

    fn dimension(&self) -> usize {
        1
    }

    fn options(&self, position: &[i64], visit: &mut Visit) -> Visited {
        let size = position[0].unsigned_abs();
        let mut chains =
            if position[0] < 0 { vec![size] } else { listed_chains(size)?.into_values().collect() };
        chains.sort_unstable();
        for (index, &chain) in chains.iter().enumerate() {
            if chains.get(index + 1) == Some(&chain) {
                continue;
            }
            for exponent in chain.cells() {
                let mut left = chains.clone();
                left[index] = erased(chain, exponent);
                let left = left.into_iter().filter(|&chain| chain != 0);
                visit(&left.map(|chain| -(chain as i64)).collect::<Vec<_>>())?;
            }
        }
        Ok(())
    }

    fn splits(&self) -> bool {
        true
    }

    fn shape(&self, bounds: &Bounds) -> Result<Arc<dyn Shape>> {
        let Axis { first, len } = bounds.axes(&["n"], DEFAULT_BOARDS)?[0];
        Ok(Arc::new(Cuboid::line(first, len)))
    }
}

impl Shortcuts for Powers {
    fn notation<'a>(&'a self, _game: &'a Game) -> Option<Box<dyn Notation + 'a>> {
        Some(Box::new(Self))
    }

    fn evaluator<'a>(&'a self, settings: &'a Settings) -> Option<Box<dyn Evaluator + 'a>> {
        Some(Box::new(strategy::ChainSum { chains: chains::Chains::new(), settings }))
    }

    fn pieces(&self) -> Option<Pieces<'_>> {
        Some(Pieces::new(self, |state| {
            let mut chains = listed_chains(state[0] as u64)?;
            chains.extend(notation::touched_chains(state));
            Ok(chains.into_values().map(|chain| vec![-(chain as i64)]).collect())
        }))
    }

    fn own_table(&self, game: &Game, bounds: &Bounds, settings: &Settings) -> OwnTable {
        if game.is_misere() {
            return Ok(None);
        }
        let shape = self.shape(bounds)?;
        let axis = shape.axes().expect("boards lie on one axis")[0];
        let boards = axis.first as u64..axis.first as u64 + axis.len;
        Ok(Some(Table::new(shape, kernel::table(boards, settings)?)))
    }
}

/// Every chain of the board 1..n, by its base.
pub(crate) fn listed_chains(n: u64) -> Result<BTreeMap<u64, u64>> {
    if n > LARGEST_LISTED {
        return Err(Error::limit(format_args!(
            "misère powers is searched move by move, for boards up to {LARGEST_LISTED}"
        )));
    }
    Ok((1..=n).filter(|&base| is_base(base)).map(|base| (base, chain_of(n, base))).collect())
}

/// The exponents 1 to `length`, which is at most 63.
pub(crate) fn whole_chain(length: u32) -> u64 {
    ((1 << length) - 1) << 1
}

/// The untouched chain of `base` on the board 1..n.
pub(crate) fn chain_of(n: u64, base: u64) -> u64 {
    whole_chain(if base == 1 { 1 } else { n.ilog(base) })
}

/// `chain` without `exponent` and its multiples.
pub(crate) fn erased(chain: u64, exponent: u32) -> u64 {
    (exponent..64).step_by(exponent as usize).fold(chain, |chain, bit| chain & !(1 << bit))
}

/// The base of the chain that holds the positive `number`, and its exponent there.
pub(crate) fn base_and_exponent(number: u64) -> (u64, u32) {
    let roots = (2..=number.ilog2()).rev().map(|exponent| (number.nth_root(exponent), exponent));
    roots.into_iter().find(|&(base, exponent)| base.pow(exponent) == number).unwrap_or((number, 1))
}

pub(crate) fn is_base(number: u64) -> bool {
    base_and_exponent(number).1 == 1
}

/// The numbers among which the bases have chains of this `length` on the board 1..n, but for 1.
pub(crate) fn bases_of_length(n: u64, length: u32) -> RangeInclusive<u64> {
    n.nth_root(length + 1).max(1) + 1..=n.nth_root(length)
}

/// How many chains of the board 1..n have this `length`.
pub(crate) fn chain_count(n: u64, length: u32) -> u64 {
    u64::from(length == 1 && n > 0) + bases_up_to(n.nth_root(length))
        - bases_up_to(n.nth_root(length + 1))
}

/// Each number from 2 to `last` is a power of exactly one base.
fn bases_up_to(last: u64) -> u64 {
    let Some(longest) = last.checked_ilog2() else { return 0 };
    last - 1 - (2..=longest).map(|exponent| bases_up_to(last.nth_root(exponent))).sum::<u64>()
}
