//! Built-in games for any number of heaps, markers or coins: their moves as list rules, and their
//! laws.
//!
//! Each has a quick formula of its own for `solve`. Its answer is checked against the law, which
//! the program proves when it is first needed.

use std::sync::OnceLock;

use crate::claim::Claim;
use crate::expr::Source;
use crate::games::prelude::*;
use crate::laws;
use crate::proof::{ListLaw, ProvedClaim};
use crate::rules::file::RuleText;

pub(crate) struct AnyNumber {
    pub(crate) name: &'static str,
    /// What the game has any number of.
    things: &'static str,
    rules: &'static str,
    /// For normal play, and perhaps for misère play.
    claims: &'static [&'static str],
    laws: [OnceLock<ListLaw>; 2],
}

pub(crate) static NIM: AnyNumber = AnyNumber::new(
    "nim",
    "heaps",
    "[*l, x, *r] -> [*l, y, *r]  for y in 0..x - 1",
    &["g == xor(heaps)", "P == (xor(heaps) == all(x <= 1 for x in heaps))"],
);

/// An entry is the spot of a marker, as in claims.
pub(crate) static MARKERS: AnyNumber = AnyNumber::new(
    "markers",
    "markers",
    "domain [*l, x, y, *r] if x < y\n[*l, x, *r] -> [*l, y, *r]  for y in 0..x - 1",
    &[],
);

/// The same game, in which an entry counts the free spots just left of a marker. Its law reads no
/// neighbours, and so is proved eight times as fast.
pub(crate) static GAPS: AnyNumber = AnyNumber::new(
    "gaps",
    "markers",
    "[*l, x] -> [*l, x - s]  for s in 1..x\n[*l, x, y, *r] -> [*l, x - s, y + s, *r]  for s in 1..x",
    &["g == xor(h(i) for i in 1..len(heaps) if (len(heaps) - i) % 2 == 0)"],
);

/// A head is 1, and a tail is 0.
pub(crate) static COINS: AnyNumber = AnyNumber::new(
    "coins",
    "coins",
    "domain {x, *rest} if x <= 1\n{1, *rest} -> {0, *rest}\n{1, 1, *rest} -> {0, 0, *rest}",
    &["g == sum(heaps) % 3"],
);

impl AnyNumber {
    const fn new(
        name: &'static str,
        things: &'static str,
        rules: &'static str,
        claims: &'static [&'static str],
    ) -> Self {
        Self { name, things, rules, claims, laws: [const { OnceLock::new() }; 2] }
    }

    pub(crate) fn game(&self) -> Game {
        let game =
            RuleText::parse(Source::new(self.name, self.rules)).and_then(|text| text.game(&[]));
        game.expect("the rules of a built-in game")
    }

    fn law(&self, convention: Convention) -> &ListLaw {
        let index = usize::from(convention.is_misere());
        self.laws[index].get_or_init(|| {
            // The proof is short, and no job's limits should decide whether it is there for the
            // next.
            let (game, settings) = (self.game().with_convention(convention), &Settings::default());
            let law = Claim::parse(self.claims[index])
                .and_then(|claim| laws::lists::proved(&game, &claim, settings));
            law.ok().flatten().expect("the law of a built-in game is proved")
        })
    }

    /// Panics unless the law gives `list` this `value`: its nimber, or under misère play 0 for P
    /// and 1 for N.
    pub(crate) fn confirm(&self, convention: Convention, list: &[i64], value: u64) -> Result<()> {
        assert_eq!(self.law(convention).value(list)?, value, "{} obeys its law", self.name);
        Ok(())
    }

    /// The sentence that ends an explanation.
    pub(crate) fn grounds(&self, convention: Convention) -> String {
        format!(
            "That holds for any number of {} (proved: {}).",
            self.things,
            ProvedClaim::of_lists(self.law(convention)).theorem()
        )
    }
}
