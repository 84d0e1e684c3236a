//! Canonical forms under misère play, and the genus of each.
//!
//! A sum gets its form from the forms of its options, from the leaves up:
//!
//! ```text
//! G simplifies to H if H's options are among G's, all G's other options have H as an option,
//! and, if H is 0, some option of G is P
//! ```
//!
//! Games with one form can replace each other in any sum, so a part gives way to the first game
//! tree that has its form. That keeps the number of sums down.

use std::collections::HashMap;
use std::sync::Arc;

use super::Genus;
use super::sums::{CHECK_EVERY, MisereSums, Sum, SumMoves, Tree, reduce};
use crate::error::Result;
use crate::fill::search::PositionSearch;
use crate::nimber::{Mex, Nimber};
use crate::rules::Ruleset;
use crate::settings::Settings;

/// A canonical form, as an index into those met so far. A form comes after its options.
type Form = u32;

/// The form with no option.
const ZERO: Form = 0;

/// What a stored sum or form costs besides its lists, with room for its map to double.
const ENTRY_BYTES: usize = 160;

/// Finds the canonical form of any position of one game, and remembers all that it meets.
pub(crate) struct Forms<'a> {
    search: PositionSearch<'a>,
    trees: MisereSums<'a>,
    settings: &'a Settings,
    /// The options of each form, ascending, and its genus.
    forms: Vec<(Arc<[Form]>, Genus)>,
    form_with: HashMap<Arc<[Form]>, Form>,
    form_of: HashMap<Sum, Form>,
    /// The first tree that is known to have each form.
    first_tree: HashMap<Form, Tree>,
    /// For each tree, itself or an earlier one with the same form.
    stand_ins: Vec<Tree>,
    bytes: usize,
    /// Since the last look at the memory.
    steps: u64,
}

impl<'a> Forms<'a> {
    pub(crate) fn new(rules: &'a dyn Ruleset, settings: &'a Settings) -> Self {
        let mut new = Self {
            search: PositionSearch::new(rules, settings),
            trees: MisereSums::new(settings),
            settings,
            forms: Vec::new(),
            form_with: HashMap::new(),
            form_of: HashMap::new(),
            first_tree: HashMap::new(),
            stand_ins: Vec::new(),
            bytes: 0,
            steps: 0,
        };
        new.simplified(Vec::new());
        new
    }

    /// The memory that it holds.
    pub(crate) fn bytes(&self) -> usize {
        self.bytes + self.trees.bytes()
    }

    pub(crate) fn genus_of_sum(&mut self, positions: &[impl AsRef<[i64]>]) -> Result<&Genus> {
        let mut next = Vec::new();
        for position in positions {
            let tree = self.trees.tree(&mut self.search, position.as_ref())?;
            self.stand_ins.extend(self.stand_ins.len() as Tree..=tree);
            next.push(self.stand_ins[tree as usize]);
        }
        reduce(&mut next);
        // Each sum being simplified, with the forms of the moves that it has tried.
        let mut stack = vec![(SumMoves::of(&next), Vec::new())];
        let mut form = ZERO;
        while let Some((moves, options)) = stack.last_mut() {
            if !self.gather(moves, options, &mut next) {
                stack.push((SumMoves::of(&next), Vec::new()));
                continue;
            }
            let (SumMoves { sum, .. }, options) = stack.pop().expect("the top frame");
            form = self.simplified(options);
            if let [tree] = *sum {
                let first = self.first_tree.entry(form).or_insert(tree);
                *first = tree.min(*first);
                self.stand_ins[tree as usize] = *first;
            }
            self.bytes += ENTRY_BYTES + size_of_val(&*sum);
            self.form_of.insert(sum, form);
            if self.steps >= CHECK_EVERY {
                let what =
                    format_args!("finding the canonical forms of {} sums", self.form_of.len());
                self.settings.require_memory(self.bytes() as u128, what)?;
                self.settings.spend(std::mem::take(&mut self.steps))?;
            }
        }
        Ok(&self.forms[form as usize].1)
    }

    /// Adds the forms of the `moves` to `options`. Says `false` if that waits on the sum in `next`.
    fn gather(
        &mut self,
        moves: &mut SumMoves,
        options: &mut Vec<Form>,
        next: &mut Vec<Tree>,
    ) -> bool {
        while let Some(steps) = moves.peek(&self.trees, |part| self.stand_ins[part as usize], next)
        {
            self.steps += steps;
            let Some(&form) = self.form_of.get(next.as_slice()) else { return false };
            options.push(form);
            moves.advance();
        }
        true
    }

    /// The canonical form of the game with these canonical `options`.
    fn simplified(&mut self, mut options: Vec<Form>) -> Form {
        options.sort_unstable();
        options.dedup();
        let options_of = |form: Form| &*self.forms[form as usize].0;
        let is_p = |&form: &Form| self.forms[form as usize].1.misere_value() == 0;
        // H comes after its own options and before those that reverse to it, such as the last.
        let simplifies_to = |&&simpler: &&Form| {
            let (own, others) = options.split_at(options.partition_point(|&it| it < simpler));
            own == options_of(simpler)
                && others.iter().all(|&other| options_of(other).binary_search(&simpler).is_ok())
                && (simpler != ZERO || options.iter().any(is_p))
        };
        let simpler = options.last().and_then(|&last| options_of(last).iter().find(simplifies_to));
        if let Some(&form) = simpler.or_else(|| self.form_with.get(options.as_slice())) {
            return form;
        }
        let genera: Vec<_> = options.iter().map(|&form| &self.forms[form as usize].1).collect();
        let (genus, options): (_, Arc<[Form]>) = (genus_with(&genera), options.into());
        self.bytes += 2 * ENTRY_BYTES + size_of_val(&*options) + size_of_val(genus.exponents());
        self.form_with.insert(options.clone(), self.forms.len() as Form);
        self.forms.push((options, genus));
        self.forms.len() as Form - 1
    }
}

/// The genus of a canonical form whose options have these genera.
fn genus_with(options: &[&Genus]) -> Genus {
    let (mut mex, mut exponents) = (Mex::default(), Vec::<u64>::new());
    options.iter().for_each(|option| mex.insert(option.nimber().0));
    let nimber = mex.take();
    let alternates = |terms: &[u64]| matches!(terms, [.., a, _, c] if a == c);
    // Once the options alternate, a term that repeats the last but one does so for ever.
    let longest = options.iter().map(|option| option.exponents().len()).max().unwrap_or(0);
    while exponents.len() <= longest || !alternates(&exponents) {
        options.iter().for_each(|option| mex.insert(option.exponent(exponents.len())));
        match exponents.last() {
            // A move in a copy of ∗2 leaves nothing or ∗ of it.
            Some(&before) => [before, before ^ 1].into_iter().for_each(|it| mex.insert(it)),
            None if options.is_empty() => mex.insert(0),
            None => {}
        }
        exponents.push(mex.take());
    }
    while alternates(&exponents) {
        exponents.pop();
    }
    let is_nim_pair = nimber == exponents[0] || nimber + exponents[0] == 1;
    let is_tame = is_nim_pair && options.iter().all(|option| option.is_tame());
    Genus::new(Nimber(nimber), exponents, is_tame)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::fill::naive::Oracle;
    use crate::game::Game;

    /// The counts are Conway's, from On Numbers and Games.
    #[test]
    fn there_are_1_2_3_5_and_22_forms_by_days_0_to_4() {
        let (game, settings) = (Game::parse("nim").unwrap(), Settings::default());
        let mut forms = Forms::new(&*game.rules, &settings);
        for expected in [2, 3, 5, 22] {
            let born = forms.forms.len() as Form;
            for set in 0..1 << born {
                forms.simplified((0..born).filter(|form| set >> form & 1 == 1).collect());
            }
            assert_eq!(forms.forms.len(), expected);
        }
    }

    #[test]
    fn the_exponents_are_the_misere_values_beside_copies_of_star_two() {
        let settings = Settings::default();
        for code in (0..0o1000).step_by(7).map(|digits| format!("{}.{digits:03o}", digits % 2 * 4))
        {
            let game = Game::parse(&code).unwrap();
            let mut forms = Forms::new(&*game.rules, &settings);
            let mut naive = Oracle::new(&*game.rules);
            for heap in [9, 3, 10, 6, 8] {
                let genus = forms.genus_of_sum(&[[heap]]).unwrap();
                assert_eq!(genus.nimber().0, naive.nimber(&[heap]), "{code}: {heap}");
                for twos in 0..genus.exponents().len() + 2 {
                    let expected = naive.misere_value(vec![vec![heap]], [0, twos]);
                    assert_eq!(genus.exponent(twos), expected, "{code}: {heap}");
                }
            }
        }
    }
}
