//! Misère sums of heaps of one game, decided by multiplying their classes in its quotient.

use std::fmt::Write;

use super::misere::{Searched, piece_rules};
use crate::error::Result;
use crate::fill::quotient::{Element, Names, ONE};
use crate::game::notation::{State, replaced};
use crate::game::strategy::{Method, MoveBudget, VisitMove};
use crate::game::{Game, Move};
use crate::nimber::Outcome;
use crate::pattern::Periodicity;
use crate::proof::{Quotient, Theorem};
use crate::rules::{Halt, Ruleset, Visited};
use crate::settings::Settings;
use crate::tabulate::quotient::{beyond, within, worth};

/// A heap with more options than this is replaced by a smaller one, to find its winning moves.
const LISTED_OPTIONS: u64 = 1 << 16;

/// The most heaps whose classes an explanation lists.
const LISTED_HEAPS: usize = 40;

/// Uses the quotient for the sums within its reach, and a search that knows it for the others.
pub(crate) struct ByQuotient<'a> {
    games: Vec<&'a Game>,
    rules: &'a dyn Ruleset,
    settings: &'a Settings,
    /// For one heap that never splits, which needs no quotient.
    plain: Box<dyn Method + 'a>,
    quotient: Option<Quotient>,
    /// The last heap and the steps that the quotient was sought with.
    sought: Option<(u64, u64)>,
    searched: Option<Searched<'a>>,
}

impl<'a> ByQuotient<'a> {
    /// Improves on the `plain` method for a misère sum, if all its `games` have the same heaps.
    pub(crate) fn or(
        plain: Box<dyn Method + 'a>,
        games: &[&'a Game],
        settings: &'a Settings,
    ) -> Box<dyn Method + 'a> {
        let rules = piece_rules(games[0]);
        let is_alike = |game: &&Game| {
            let own = piece_rules(game);
            match (own.heap_rules(), rules.heap_rules()) {
                (None, None) => {
                    own.canonical() == rules.canonical() && own.kinds() == rules.kinds()
                }
                (own, first) => own == first,
            }
        };
        let has_heaps = rules.heap_rules().is_some() || rules.heap_kinds().is_some();
        if !has_heaps || !games.iter().all(is_alike) {
            return plain;
        }
        let (games, quotient, sought, searched) = (games.to_vec(), None, None, None);
        Box::new(Self { games, rules, settings, plain, quotient, sought, searched })
    }

    /// The heaps of one part, laid end to end.
    fn heaps(&self, part: usize, state: &[i64]) -> Result<State> {
        let pieces = self.games[part].rules.pieces();
        pieces.map_or_else(|| Ok(state.to_vec()), |pieces| Ok(pieces.of(state)?.concat()))
    }

    fn all_heaps(&self, sum: &[State]) -> Result<State> {
        let heaps = sum.iter().enumerate().map(|(part, state)| self.heaps(part, state));
        Ok(heaps.collect::<Result<Vec<_>>>()?.concat())
    }

    /// The class of `sum`, if it is within the reach of a quotient that is worth finding.
    fn class(&mut self, sum: &[State]) -> Result<Option<Element>> {
        let (heaps, width) = (self.all_heaps(sum)?, self.rules.dimension());
        let product = |it: &Option<Quotient>| it.as_ref()?.product(heaps.chunks(width));
        if let Some(class) = product(&self.quotient) {
            return Ok(Some(class));
        }
        let sizes = heaps.chunks(width).map(|heap| heap[width - 1].unsigned_abs());
        let (last, steps) = (sizes.clone().max().unwrap_or(0), worth(self.rules, sizes));
        let was_sought = self.sought.is_some_and(|it| last <= it.0 && steps <= it.1);
        if !was_sought && (self.rules.splits() || heaps.len() > width) {
            (self.quotient, self.searched) = (None, None);
            self.quotient = within(self.rules, last, steps, false, self.settings)?;
            self.sought = Some((last, steps));
        }
        Ok(product(&self.quotient))
    }

    /// The method for a `sum` beyond the quotient's reach.
    fn rest(&mut self, sum: &[State]) -> Result<&mut (dyn Method + 'a)> {
        let is_one_heap =
            !self.rules.splits() && self.all_heaps(sum)?.len() <= self.rules.dimension();
        let Some(quotient) = self.quotient.as_ref().filter(|_| !is_one_heap) else {
            return Ok(&mut *self.plain);
        };
        Ok(match &mut self.searched {
            Some(searched) => searched,
            none => none.insert(Searched::knowing(quotient, &self.games, self.settings)?),
        })
    }

    /// Visits the moves in one `part` that lead into P beside the class `others`. Says whether
    /// those were all.
    fn winning_moves_in(
        &self,
        part: usize,
        state: &[i64],
        others: Element,
        visit: &mut VisitMove,
    ) -> Result<bool, Halt> {
        let quotient = self.quotient.as_ref().expect("the sum has a class");
        let (notation, width) = (self.games[part].notation(), self.rules.dimension());
        let mut budget = MoveBudget::new(self.settings);
        let wins = |heaps: &[i64], others: Element| {
            let class = quotient.product(heaps.chunks(width)).expect("the quotient is closed");
            quotient.outcome(quotient.monoid().monoid.times(class, others)) == Outcome::P
        };
        let Some(repeat) = quotient.repeat().filter(|_| self.games[part].rules.pieces().is_none())
        else {
            notation.moves(state, &mut |after| {
                budget.spend()?;
                if wins(&self.heaps(part, after)?, others) { visit(part, after) } else { Ok(()) }
            })?;
            return Ok(true);
        };
        let mut are_all = true;
        for (index, heap) in state.chunks(width).enumerate() {
            let rest = replaced(state, index, width, &[]);
            let rest = quotient.product(rest.chunks(width)).expect("the sum has a class");
            let (others, mut smaller) =
                (quotient.monoid().monoid.times(rest, others), heap.to_vec());
            smaller[width - 1] = repeat.stand_in(heap[width - 1] as u64, LISTED_OPTIONS) as i64;
            let removed = heap[width - 1] - smaller[width - 1];
            notation.moves(&smaller, &mut |left| {
                budget.spend()?;
                if !wins(left, others) {
                    return Ok(());
                }
                // The periods that were taken off go back on the largest heap that the move leaves.
                let mut left = left.to_vec();
                are_all &= removed == 0 || left.len() <= width;
                let largest = left.iter_mut().skip(width - 1).step_by(width).max();
                if let Some(size) = largest.filter(|size| **size as u64 >= repeat.growing_from()) {
                    *size += removed;
                }
                visit(part, &replaced(state, index, width, &left))
            })?;
        }
        Ok(are_all)
    }

    /// Whether every option of the heaps within reach is within reach too.
    fn is_closed(&self) -> bool {
        self.quotient.as_ref().is_some_and(Quotient::is_closed)
    }

    /// The class of each heap of `sum`, and their product.
    fn working(&self, sum: &[State], names: &Names) -> Result<String> {
        let (quotient, kinds) =
            (self.quotient.as_ref().expect("the sum has a class"), self.rules.kinds());
        let (heaps, width) = (self.all_heaps(sum)?, self.rules.dimension());
        let name = |class: Option<Element>| names.name(class.expect("the sum has a class"));
        let row = |heap: &[i64]| match heap {
            [kind, size] => {
                (format!("{}({size})", kinds[*kind as usize]), name(quotient.class(heap)))
            }
            _ => (format!("heap of {}", heap[0]), name(quotient.class(heap))),
        };
        let mut rows: Vec<_> = heaps.chunks(width).take(LISTED_HEAPS).map(row).collect();
        rows.extend((heaps.len() > LISTED_HEAPS * width).then(|| ("…".to_owned(), "…".to_owned())));
        rows.push(("product".to_owned(), name(quotient.product(heaps.chunks(width)))));
        let margin = rows.iter().map(|row| row.0.chars().count()).max().unwrap_or(0);
        Ok(rows.iter().fold(String::new(), |mut text, (label, class)| {
            writeln!(text, "  {label:margin$}  {class}").expect("a string takes any text");
            text
        }))
    }
}

impl Method for ByQuotient<'_> {
    fn outcome(&mut self, sum: &[State]) -> Result<Outcome> {
        let class = self.class(sum)?;
        if let Some((class, quotient)) = class.zip(self.quotient.as_ref()) {
            return Ok(quotient.outcome(class));
        }
        let outcome = self.rest(sum)?.outcome(sum);
        match &self.quotient {
            Some(quotient) => outcome.map_err(|error| beyond(quotient, error)),
            None => outcome,
        }
    }

    fn winning_moves(&mut self, sum: &[State], visit: &mut VisitMove) -> Visited {
        if self.class(sum)?.is_none() || !self.is_closed() {
            return self.rest(sum)?.winning_moves(sum, visit);
        }
        let (quotient, mut are_all) = (self.quotient.as_ref().expect("the sum has a class"), true);
        let mut classes = Vec::new();
        for (part, state) in sum.iter().enumerate() {
            classes
                .extend(quotient.product(self.heaps(part, state)?.chunks(self.rules.dimension())));
        }
        for (part, state) in sum.iter().enumerate() {
            let others = classes[..part].iter().chain(&classes[part + 1..]);
            let others =
                others.fold(ONE, |product, &it| quotient.monoid().monoid.times(it, product));
            are_all &= self.winning_moves_in(part, state, others, visit)?;
        }
        if are_all { Ok(()) } else { Err(Halt::Enough) }
    }

    fn explain(&mut self, sum: &[State], winning: Option<&Move>) -> Result<String> {
        let class = self.class(sum)?;
        let Some((class, quotient)) = class.zip(self.quotient.as_ref()) else {
            return self.rest(sum)?.explain(sum, winning);
        };
        let (names, order) = (Names::new(quotient.monoid()), quotient.monoid().monoid.order);
        let reach = match quotient.repeat().map(|repeat| repeat.pattern) {
            Some(Periodicity { preperiod, period, .. }) => format!(
                "From heap {preperiod} on, the classes have period {period} (proved: {}).",
                Theorem::MiserePeriodicity
            ),
            None => format!("It is verified for all sums of heaps up to {}.", quotient.last_heap()),
        };
        let conclusion = match (quotient.outcome(class), winning) {
            (Outcome::P, _) => {
                "The product is in the P-portion, so every move leaves the opponent a won position."
                    .to_owned()
            }
            (_, None) => {
                "The product is outside the P-portion, so the player to move wins.".to_owned()
            }
            (_, Some(winning)) => {
                let mut after = sum.to_vec();
                after[winning.part].clone_from(&winning.position.state);
                let left = quotient.product(self.all_heaps(&after)?.chunks(self.rules.dimension()));
                let left = left.map_or("a lost position".to_owned(), |it| {
                    format!("{}, which is in it", names.name(it))
                });
                format!(
                    "The product is outside the P-portion. One move leaves {left}: {}.",
                    winning.words
                )
            }
        };
        Ok(format!(
            "The class of a sum is the product of its heaps' classes in the misère quotient, which \
             has order {order}. {reach}\n{}{conclusion}\n",
            self.working(sum, &names)?
        ))
    }
}
