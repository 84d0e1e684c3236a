//! The game of powers, as a sum of chains that are counted by length.

use std::collections::BTreeMap;

use super::chains::Chains;
use super::notation::{choosing, touched_chains};
use super::{bases_of_length, chain_count, chain_of, erased, is_base, whole_chain};
use crate::games::prelude::*;
use crate::rules::cells::Word;

pub(crate) struct ChainSum<'a> {
    pub(super) chains: Chains,
    pub(super) settings: &'a Settings,
}

impl ChainSum<'_> {
    fn nimber(&mut self, chain: u64) -> Result<u64> {
        self.chains.nimber(chain, self.settings)
    }
}

/// The lengths of the chains that nobody has played in, each with their number.
fn untouched(n: u64, touched: &BTreeMap<u64, u64>) -> impl Iterator<Item = (u32, u64)> {
    let counts = (1..64).map(move |length| {
        let played = touched.keys().filter(|&&base| chain_of(n, base) == whole_chain(length));
        (length, chain_count(n, length) - played.count() as u64)
    });
    counts.filter(|&(_, count)| count > 0)
}

impl Evaluator for ChainSum<'_> {
    fn terms(&mut self, state: &[i64]) -> Result<Vec<Term>> {
        let (touched, mut terms) = (touched_chains(state), Vec::new());
        for (length, count) in untouched(state[0] as u64, &touched) {
            let nimber = if count % 2 == 1 { self.nimber(whole_chain(length))? } else { 0 };
            let noun = if count == 1 { "chain" } else { "chains" };
            terms.push(Term { label: format!("{count} {noun} of length {length}"), nimber });
        }
        for (base, chain) in touched.into_iter().filter(|&(_, chain)| chain != 0) {
            let label = format!("what is left of the powers of {base}");
            terms.push(Term { label, nimber: self.nimber(chain)? });
        }
        Ok(terms)
    }

    /// Short chains come first, since they cost the least and are the most numerous.
    fn moves_changing(&mut self, state: &[i64], change: u64, visit: &mut Visit) -> Visited {
        let (n, touched) = (state[0] as u64, touched_chains(state));
        let whole = untouched(n, &touched).map(|(length, _)| (whole_chain(length), None));
        let mut chains: Vec<_> =
            whole.chain(touched.iter().map(|(&base, &chain)| (chain, Some(base)))).collect();
        chains.sort_by_cached_key(|&(chain, _)| u64::from(chain.count_ones()));
        for (chain, base) in chains {
            let (target, length) = (self.nimber(chain)? ^ change, chain.count_ones());
            // No chain is worth more than its number of members.
            let may_hit = |&exponent: &u32| target <= erased(chain, exponent).count_ones().into();
            for exponent in chain.cells().filter(may_hit) {
                if self.nimber(erased(chain, exponent))? != target {
                    continue;
                }
                let mut choose = |base: u64| visit(&choosing(state, base.pow(exponent)));
                let is_untouched = |base: &u64| is_base(*base) && !touched.contains_key(base);
                let bases =
                    (length == 1).then_some(1).into_iter().chain(bases_of_length(n, length));
                match base {
                    Some(base) => choose(base)?,
                    None => bases.filter(is_untouched).try_for_each(choose)?,
                }
            }
        }
        Ok(())
    }

    fn source(&self) -> String {
        "The board is a sum of chains b, b², b³, …, one for each b that is no power of a smaller \
         number. Equal chains cancel in pairs, and the others are searched."
            .to_owned()
    }
}
