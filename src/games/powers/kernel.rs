//! The table of the game of powers.
//!
//! The numbers 1 to n fall into *chains* b, b², b³, …, one for each b that is not itself a power. A
//! move stays within one chain, so the board is the sum of its chains, and the nimber of a chain
//! depends only on its length. From one board to the next, only one chain changes.
//!
//! ```text
//! G(first board) = the xor of chain(length), over the lengths that occur an odd number of times
//! for each later n:
//!     if n = b^k with k ≥ 2 as large as possible:  G(n) = G(n − 1) xor chain(k − 1) xor chain(k)
//!     otherwise n starts a new chain:              G(n) = G(n − 1) xor 1
//! ```

use std::collections::BTreeMap;
use std::ops::Range;

use num_integer::Roots;

use super::chains::Chains;
use crate::games::powers::{chain_count, whole_chain};
use crate::games::prelude::*;

/// Boards filled between two progress reports.
const STEP: u64 = 1 << 20;

/// The nimber of the untouched board 1..n, for each n in `boards`.
pub(crate) fn table(boards: Range<u64>, settings: &Settings) -> Result<Packed> {
    let len = boards.end - boards.start;
    settings
        .require_memory(Packed::bytes_needed(len, 8), format_args!("a table of {len} boards"))?;
    let mut chains = Chains::new();
    let mut chain = |length| chains.nimber(whole_chain(length), settings);
    let mut nimber = 0;
    for length in (1..64).filter(|&length| chain_count(boards.start, length) % 2 == 1) {
        nimber ^= chain(length)?;
    }
    // The greatest exponent of each perfect power, which is the length of the chain that it ends.
    let mut powers = BTreeMap::new();
    for exponent in 2..64 {
        let bases =
            boards.start.nth_root(exponent).max(1) + 1..=(boards.end - 1).nth_root(exponent);
        powers.extend(bases.map(|base| (base.pow(exponent), exponent)));
    }
    settings.progress.begin("boards", len);
    let mut powers = powers.into_iter().peekable();
    let mut values = Packed::default();
    values.push(nimber);
    for n in boards.start + 1..boards.end {
        nimber ^= match powers.next_if(|&(power, _)| power == n) {
            Some((_, length)) => chain(length - 1)? ^ chain(length)?,
            None => 1,
        };
        values.push(nimber);
        if n % STEP == 0 {
            settings.advance(values.len())?;
        }
    }
    Ok(values)
}

#[cfg(test)]
mod tests {
    use std::collections::HashMap;

    use super::*;
    use crate::games::powers::erased;
    use crate::rules::cells::Word;

    /// The mex rule on sets of numbers below 64, where a move leaves `leave(set, number)`.
    fn by_definition(set: u64, leave: fn(u64, u32) -> u64, known: &mut HashMap<u64, u64>) -> u64 {
        if let Some(&nimber) = known.get(&set) {
            return nimber;
        }
        let options = set.cells().map(|number| by_definition(leave(set, number), leave, known));
        let nimber = options.fold(0u64, |seen, value| seen | 1 << value).trailing_ones().into();
        known.insert(set, nimber);
        nimber
    }

    #[test]
    fn the_search_agrees_with_the_definition() {
        let (mut chains, mut known) = (Chains::new(), HashMap::new());
        // Branches of every length, and a lone prime.
        let branches =
            [1, 2, 3, 4, 5, 6, 11, 22, 33, 44, 55, 13, 26, 39, 52, 17, 34, 51, 19, 38, 57];
        let branches = branches.into_iter().chain([31, 62, 37]).map(|bit| 1u64 << bit).sum();
        by_definition(whole_chain(22), erased, &mut known);
        by_definition(branches, erased, &mut known);
        for (chain, nimber) in known {
            assert_eq!(chains.nimber(chain, &Settings::default()).unwrap(), nimber, "{chain:b}");
        }
    }

    #[test]
    fn boards_agree_with_the_definition() {
        let erase = |set: u64, base: u32| {
            let powers = (1..6).map(|exponent| base.pow(exponent)).filter(|&power| power < 64);
            powers.fold(set, |set, power| set & !(1 << power))
        };
        let mut known = HashMap::new();
        let wanted: Vec<_> =
            (0..17).map(|n| by_definition(whole_chain(n), erase, &mut known)).collect();
        assert_eq!(table(0..17, &Settings::default()).unwrap().iter().collect::<Vec<_>>(), wanted);
    }

    #[test]
    fn counting_chains_agrees_with_adding_numbers() {
        let settings = Settings::default();
        let all = table(0..5000, &settings).unwrap();
        for n in 0..5000 {
            assert_eq!(table(n..n + 1, &settings).unwrap().get(0), all.get(n), "{n}");
        }
    }
}
