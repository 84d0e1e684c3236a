//! The rules around one position, whose coordinates are any terms.

use super::Induction;
use super::argument::grounds;
use super::moves::{Moves, Rules};
use super::termination::Descent;
use crate::automata::{Formula, Numeration, Track};
use crate::error::Result;
use crate::expr::{Comparison, Program};
use crate::proof::sentence::{Arithmetic, Decided, Term, Unproved};
use crate::rules::file::options::{Loop, Move, Part};
use crate::settings::Settings;

/// The most options that one position may have.
const MOST_OPTIONS: usize = 12;

/// A position without its parameters, which are the first tracks.
#[derive(Clone)]
pub(crate) struct Spot {
    pub(crate) kind: usize,
    pub(crate) coordinates: Vec<Term>,
}

/// Where a move is legal, and the position that it leaves unless it finishes the game.
type Step = (Formula, Option<Spot>);

/// A game under normal play and without sums, in which play ends and the rules have no fault.
pub(crate) struct Local<'a> {
    rules: &'a Rules,
    descent: &'a Descent,
}

impl Induction {
    pub(crate) fn local(&self, settings: &Settings) -> Result<Option<Local<'_>>> {
        let rules = &*self.rules;
        let is_whole = rules.restatement.region.is_empty() && rules.restatement.heap.is_none();
        if rules.has_sums || rules.convention.is_misere() || !is_whole {
            return Ok(None);
        }
        Ok(self.descent(settings)?.as_ref().ok().map(|descent| Local { rules, descent }))
    }
}

impl Local<'_> {
    pub(crate) fn has_kinds(&self) -> bool {
        self.rules.has_kinds
    }

    pub(crate) fn kinds(&self) -> usize {
        self.rules.kinds.len()
    }

    /// Why play ends, as a sentence.
    pub(crate) fn ending(&self) -> String {
        self.descent.in_words(self.rules)
    }

    /// The rules in words, and the sentences that give every position a nimber.
    pub(crate) fn grounds(&self) -> Option<(String, Vec<(String, Formula)>)> {
        let moves = Moves::new(self.rules, Numeration::BINARY).ok()?;
        Some((self.rules.listing(), grounds(self.rules, &moves, self.descent)?))
    }

    fn variables(&self, spot: &Spot) -> Vec<Term> {
        let parameters = (0..self.rules.parameters() as Track).map(Term::track);
        parameters.chain(spot.coordinates.iter().cloned()).collect()
    }

    pub(crate) fn exists(&self, arithmetic: &mut Arithmetic, spot: &Spot) -> Decided<Formula> {
        let natural = spot.coordinates.iter().map(|it| Ok(!arithmetic.is_negative(it)?));
        let natural = Formula::all(natural.collect::<Decided<Vec<_>>>()?);
        let domain = &self.rules.kinds[spot.kind].domain;
        Ok(natural.and(&passes(arithmetic, domain, &self.variables(spot))?))
    }

    /// Says that `low` is before `high` in an order without infinite descent.
    pub(crate) fn precedes(
        &self,
        arithmetic: &mut Arithmetic,
        low: &Spot,
        high: &Spot,
    ) -> Decided<Formula> {
        let [low, high] = [low, high].map(|it| Spot { coordinates: self.variables(it), ..*it });
        Ok(!self.descent.fails(arithmetic, &high, &low)?)
    }

    /// A bound on the number of options of any position.
    pub(crate) fn most_options(&self) -> Decided<usize> {
        let (own, width) = (self.rules.own_columns(), self.rules.columns.len());
        let arithmetic = Arithmetic::new(Numeration::BINARY, width);
        let arithmetic = &mut arithmetic.with_parameters(self.rules.parameters());
        (0..self.kinds()).try_fold(0, |most, kind| {
            let coordinates = own.clone().map(|track| Term::track(track as Track)).collect();
            Ok(self.moves(arithmetic, &Spot { kind, coordinates })?.len().max(most))
        })
    }

    /// The moves from `spot`, which mean something only where it exists.
    pub(crate) fn moves(&self, arithmetic: &mut Arithmetic, spot: &Spot) -> Decided<Vec<Step>> {
        let (variables, mut found) = (self.variables(spot), Vec::new());
        for rule in &self.rules.kinds[spot.kind].moves {
            let guard = passes(arithmetic, &rule.conditions, &variables)?;
            self.unroll(arithmetic, (rule, &rule.loops), &variables, guard, &mut found)?;
        }
        Ok(found)
    }

    fn unroll(
        &self,
        arithmetic: &mut Arithmetic,
        (rule, loops): (&Move, &[Loop]),
        variables: &[Term],
        guard: Formula,
        found: &mut Vec<Step>,
    ) -> Decided<()> {
        let too_many = || Unproved::NotDefinable("a relation between many options".to_owned());
        let value = |arithmetic: &mut Arithmetic, program| {
            Ok::<_, Unproved>(arithmetic.evaluate(program, &variables.to_vec())?.value)
        };
        arithmetic.spend(1)?;
        if guard.truth() == Some(false) {
            return Ok(());
        }
        let Some((outer, inner)) = loops.split_first() else {
            found.push(match &rule.parts[..] {
                [Part::Position(place)] => {
                    let own = place.coordinates[self.rules.parameters()..].iter();
                    let own = own.map(|it| value(arithmetic, it));
                    let spot = Spot { kind: place.kind, coordinates: own.collect::<Decided<_>>()? };
                    (guard.and(&self.exists(arithmetic, &spot)?), Some(spot))
                }
                _ => (guard, None),
            });
            return if found.len() > MOST_OPTIONS { Err(too_many()) } else { Ok(()) };
        };
        for (first, last) in &outer.ranges {
            let first = value(arithmetic, first)?;
            let last = last.as_ref().map_or(Ok(first.clone()), |last| value(arithmetic, last))?;
            let further = arithmetic.plus(&last, -1, &first)?;
            for offset in 0..=further.bounds().1.ok_or_else(too_many)? {
                let variables = [variables, &[first.affine(1, offset)?]].concat();
                let goes_on =
                    arithmetic.compare(&further, Comparison::AtLeast, &Term::constant(offset))?;
                let passes = passes(arithmetic, &outer.conditions, &variables)?;
                let guard = Formula::all([guard.clone(), goes_on, passes]);
                self.unroll(arithmetic, (rule, inner), &variables, guard, found)?;
            }
        }
        Ok(())
    }
}

fn passes(
    arithmetic: &mut Arithmetic,
    conditions: &[Program],
    variables: &[Term],
) -> Decided<Formula> {
    let each = conditions.iter().map(|it| Ok(arithmetic.test(it, &variables.to_vec())?.value));
    each.collect::<Decided<Vec<_>>>().map(Formula::all)
}
