//! Built-in games for any number of heaps, markers or coins: their moves as list rules, and their laws.
//!
//! Each has a quick formula of its own for `solve`. Its answer is checked against the law, which the program
//! proves when it is first needed.

use std::sync::OnceLock;

use crate::claim::Claim;
use crate::expr::Source;
use crate::games::prelude::*;
use crate::laws;
use crate::proof::ListLaw;
use crate::rules::file::RuleText;

pub(crate) struct AnyNumber {
    pub(crate) name: &'static str,
    rules: &'static str,
    /// For normal play, and perhaps for misère play.
    claims: &'static [&'static str],
    laws: [OnceLock<ListLaw>; 2],
}

pub(crate) static NIM: AnyNumber = AnyNumber::new(
    "nim",
    "[*l, x, *r] -> [*l, y, *r]  for y in 0..x - 1",
    &["g == xor(heaps)", "P == (xor(heaps) == all(x <= 1 for x in heaps))"],
);

pub(crate) static MARKERS: AnyNumber = AnyNumber::new(
    "markers",
    "domain [*l, x, y, *r] if x < y\n[*l, x, *r] -> [*l, y, *r]  for y in 0..x - 1",
    &[
        "g == xor(h(i) - (h(i - 1) + 1 if i > 1 else 0) for i in 1..len(heaps) if (len(heaps) - i) % 2 == 0)",
    ],
);

/// A head is 1, and a tail is 0.
pub(crate) static COINS: AnyNumber = AnyNumber::new(
    "coins",
    "domain {x, *rest} if x <= 1\n{1, *rest} -> {0, *rest}\n{1, 1, *rest} -> {0, 0, *rest}",
    &["g == sum(heaps) % 3"],
);

impl AnyNumber {
    const fn new(name: &'static str, rules: &'static str, claims: &'static [&'static str]) -> Self {
        Self { name, rules, claims, laws: [const { OnceLock::new() }; 2] }
    }

    pub(crate) fn game(&self) -> Game {
        let game =
            RuleText::parse(Source::new(self.name, self.rules)).and_then(|text| text.game(&[]));
        game.expect("the rules of a built-in game")
    }

    fn law(&self, convention: Convention) -> &ListLaw {
        let index = usize::from(convention.is_misere());
        self.laws[index].get_or_init(|| {
            // The proof is short, and no job's limits should decide whether it is there for the next.
            let (game, settings) =
                (self.game().with_convention(convention), &crate::games::DEFAULT_SETTINGS);
            let law = Claim::parse(self.claims[index])
                .and_then(|claim| laws::lists::proved(&game, &claim, settings));
            law.ok().flatten().expect("the law of a built-in game is proved")
        })
    }

    /// Panics unless the law gives `list` this `value`: its nimber, or under misère play 0 for P and 1 for N.
    pub(crate) fn confirm(&self, convention: Convention, list: &[i64], value: u64) -> Result<()> {
        assert_eq!(self.law(convention).value(list)?, value, "{} obeys its law", self.name);
        Ok(())
    }

    /// The sentence that ends an explanation.
    pub(crate) fn grounds(&self, convention: Convention) -> String {
        let (claim, proof) =
            (self.claims[usize::from(convention.is_misere())], self.law(convention).proof());
        format!(
            "The law `{claim}` gives the same, for any number of entries (proved: {}).",
            proof.theorem()
        )
    }
}
