//! Solving lists: a short search, then a law that is guessed and proved, and failing that the whole
//! search.

use super::notation::{after, label};
use crate::fill::lists::ListSearch;
use crate::game::strategy::{Chooser, MoveBudget};
use crate::games::prelude::*;
use crate::laws;
use crate::proof::{ListLaw, Target, Theorem};
use crate::rules::file::lists::{ListRules, parts_of};
use crate::solve::{Judged, NimSum, SEARCHED, Searched};
use crate::tabulate::unless_too_large;

/// The entries of the options that the short search may visit, in about a tenth of a second.
const SHORT_SEARCH: u64 = 1 << 23;

/// Even the first option of a longer list may take long to find.
const LONGEST_TRIED: usize = 1 << 10;

/// The values of positions: nimbers, or under misère play or a law of outcomes 0 for P and 1 for N.
pub(super) struct Values<'a> {
    rules: &'a Arc<ListRules>,
    convention: Convention,
    settings: &'a Settings,
    search: ListSearch<'a>,
    /// What a law has to give.
    target: Target,
    law: Option<ListLaw>,
    has_sought: bool,
}

impl<'a> Values<'a> {
    pub(super) fn new(
        rules: &'a Arc<ListRules>,
        convention: Convention,
        settings: &'a Settings,
    ) -> Self {
        let search = ListSearch::new(rules, convention, settings);
        Self {
            rules,
            convention,
            settings,
            search,
            target: Target::Nimbers,
            law: None,
            has_sought: false,
        }
    }

    /// Looks for a law, once, unless `position` is soon searched.
    fn prepare(&mut self, position: &[i64]) -> Result<()> {
        let steps = SHORT_SEARCH / (position.len() as u64 + 4);
        if self.has_sought {
            return Ok(());
        }
        if position.len() <= LONGEST_TRIED {
            match unless_too_large(self.search.value_within(position, steps))? {
                Some(Some(_)) => return Ok(()),
                Some(None) => {}
                // A law may show that play ends after all.
                None => self.search = ListSearch::new(self.rules, self.convention, self.settings),
            }
        }
        let game = Game::of_lists(self.rules.member(&[])?).with_convention(self.convention);
        (self.law, self.has_sought) = (laws::lists::law(&game, self.target, self.settings)?, true);
        Ok(())
    }

    fn value(&mut self, position: &[i64]) -> Result<u64> {
        self.prepare(position)?;
        self.law.as_ref().map_or_else(|| self.search.value(position), |law| law.value(position))
    }

    /// Visits the options of `position` that have the `wanted` value.
    fn options(&mut self, position: &[i64], wanted: u64, visit: &mut Visit) -> Visited {
        if let Some(law) = &self.law {
            return law.options(position, wanted, self.settings, visit);
        }
        let mut budget = MoveBudget::new(self.settings);
        self.rules.options(position, &mut |sum| {
            budget.spend()?;
            let finished = u64::from(sum.is_empty() && self.convention.is_misere());
            let value = parts_of(sum)
                .try_fold(finished, |xor, part| self.search.value(part).map(|it| xor ^ it))?;
            if value == wanted { visit(sum) } else { Ok(()) }
        })
    }

    fn grounds(&self, what: &str, otherwise: &str) -> String {
        let grounds = |law: &ListLaw| {
            format!("{what} from a law (proved: {}). {}", Theorem::ListInduction, law.argument())
        };
        self.law.as_ref().map_or(otherwise.to_owned(), grounds)
    }
}

impl Evaluator for Values<'_> {
    fn terms(&mut self, state: &[i64]) -> Result<Vec<Term>> {
        parts_of(state)
            .map(|part| Ok(Term { label: label(self.rules, part), nimber: self.value(part)? }))
            .collect()
    }

    fn moves_changing(&mut self, state: &[i64], change: u64, visit: &mut Visit) -> Visited {
        let parts: Vec<_> = parts_of(state).collect();
        (0..parts.len()).try_for_each(|index| {
            let wanted = self.value(parts[index])? ^ change;
            self.options(parts[index], wanted, &mut |left| visit(&after(&parts, index, left)))
        })
    }

    fn source(&self) -> String {
        self.grounds(
            "The nimbers come",
            "The nimbers are computed from the rules, for every position that play can reach.",
        )
    }
}

/// A state is one position, or the finished game.
impl Judge for Values<'_> {
    fn wins(&mut self, state: &[i64]) -> Result<bool> {
        parts_of(state)
            .next()
            .map_or(Ok(self.convention.is_misere()), |only| Ok(self.value(only)? != 0))
    }

    fn winning_moves(&mut self, state: &[i64], visit: &mut Visit) -> Option<Visited> {
        parts_of(state).next().map(|only| self.options(only, 0, visit))
    }

    fn source(&self) -> String {
        self.grounds("The winner comes", SEARCHED)
    }
}

/// A game that never splits, for one position of which it is enough to know who wins.
struct Alone<'a> {
    game: &'a Game,
    settings: &'a Settings,
    /// The methods for one position and for a sum of several, once each has been needed.
    methods: [Option<Box<dyn Method + 'a>>; 2],
}

/// The method for `games`, if that is one game of lists that never splits.
pub(super) fn method<'a>(
    games: &[&'a Game],
    settings: &'a Settings,
) -> Option<Box<dyn Method + 'a>> {
    let &[game] = games else { return None };
    (!game.rules.splits()).then(|| Box::new(Alone { game, settings, methods: [None, None] }) as _)
}

impl Chooser for Alone<'_> {
    fn method(&mut self, sum: &[State]) -> Result<&mut dyn Method> {
        let is_sum = parts_of(&sum[0]).nth(1).is_some();
        let chosen = self.methods[usize::from(is_sum)]
            .take()
            .map_or_else(|| self.choose(&sum[0], is_sum), Ok)?;
        Ok(&mut **self.methods[usize::from(is_sum)].insert(chosen))
    }
}

impl<'a> Alone<'a> {
    fn choose(&self, state: &[i64], is_sum: bool) -> Result<Box<dyn Method + 'a>> {
        let Self { game, settings, .. } = *self;
        if is_sum {
            return Ok(if game.is_misere() {
                Box::new(Searched::new(&[game], settings))
            } else {
                Box::new(NimSum::new(&[game], settings))
            });
        }
        let mut values =
            Values::new(game.list_rules().expect("a game of lists"), game.convention, settings);
        values.target = Target::Outcomes;
        parts_of(state).try_for_each(|only| values.prepare(only))?;
        // A later position may call for a law, which must then give what the method needs.
        if game.is_misere() || values.law.as_ref().is_some_and(|law| !law.has_nimbers()) {
            return Ok(Judged::method(game, values, settings));
        }
        Ok(Box::new(NimSum::alone(game, Values { target: Target::Nimbers, ..values })))
    }
}
