//! A law that induction has proved, and what it says of single positions.

use std::sync::Arc;

use itertools::chain;

use super::PROOF_STEPS;
use super::moves::{Move, Moves, Place, Rules};
use super::step::Step;
use super::termination::Descent;
use crate::automata::{DigitTable, Formula, Numeration, Predicate, Relation, Solver, Track};
use crate::error::{Error, Result};
use crate::expr::{Expr, Scope, Source};
use crate::proof::sentence::{Decided, Unproved, Values, at_point};
use crate::rules::file::options::MOST_WRITTEN;
use crate::settings::Settings;

/// The nimbers or the outcomes of all positions of a game. Positions have their kind first, if
/// they have one.
///
/// The law of one member of a family is the proof for all members, and that member's parameters. Its
/// positions leave those out.
#[derive(Clone)]
pub(crate) struct InductiveLaw(pub(super) Arc<Proof>, pub(super) Vec<i64>);

pub(super) struct Proof {
    pub(super) rules: Arc<Rules>,
    pub(super) moves: Moves,
    pub(super) descent: Descent,
    pub(super) values: Values,
    /// By kind.
    pub(super) automata: Vec<Relation>,
    pub(super) steps: Vec<Step>,
    /// The candidate in words.
    pub(super) stated: String,
    /// It has the automata of the law and of the moves.
    pub(super) solver: Solver,
}

impl std::fmt::Debug for InductiveLaw {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        formatter.debug_tuple("InductiveLaw").field(&self.0.stated).finish()
    }
}

impl InductiveLaw {
    pub(crate) fn has_nimbers(&self) -> bool {
        self.0.values.has_nimbers
    }

    /// The law of the member in which the open parameters have these `values`, if it is in their scope.
    pub(crate) fn of_member(&self, values: &[i64]) -> Option<Self> {
        let parameters = &self.0.rules.restatement.parameters;
        assert_eq!(values.len(), parameters.open.len());
        let scope = Expr::all(parameters.scope.clone());
        let is_within =
            Scope::value(&scope, &parameters.bindings(values), &Source::default()).ok()?;
        (is_within != 0).then(|| Self(self.0.clone(), values.to_vec()))
    }

    pub(crate) fn is_of_a_member(&self) -> bool {
        !self.1.is_empty()
    }

    /// `position` as the proof has it, with the member's parameters after its kind.
    fn in_general(&self, position: &[i64]) -> Vec<i128> {
        let (code, coordinates) =
            position.split_at(position.len().min(self.0.values.has_kinds.into()));
        chain!(code, &self.1, coordinates).map(|&it| it.into()).collect()
    }

    pub(crate) fn numeration(&self) -> Numeration {
        self.0.moves.arithmetic.numeration
    }

    pub(crate) fn values(&self) -> &Values {
        &self.0.values
    }

    /// A solver that already has the law's automata.
    pub(crate) fn solver(&self, settings: &Settings) -> Solver {
        self.0.solver.renewed(PROOF_STEPS, settings)
    }

    /// The nimber, or else 0 for P and 1 for N. `None` if this is no position.
    pub(crate) fn value(&self, position: &[i64]) -> Option<u128> {
        self.0.values.read(&self.0.automata, &self.in_general(position)).map(|value| value as u128)
    }

    /// For each kind, a table that gives 1 where the coordinates are no position. `None` for a kind
    /// that has all coordinates.
    pub(crate) fn outside(&self, settings: &Settings) -> Decided<Vec<Option<DigitTable>>> {
        let mut solver = Solver::new(self.numeration(), PROOF_STEPS, settings);
        let Proof { moves, .. } = &*self.0;
        let of_kind = |domain: &Predicate| {
            let outside = !domain.of(&moves.position);
            let is_partial = solver.is_satisfiable(&outside)?;
            Ok(is_partial.then(|| solver.table(&outside, moves.position.len())).transpose()?)
        };
        moves.domains.iter().map(of_kind).collect()
    }

    /// For each nimber, or for P alone, a table that gives 1 at the positions that have it. The game
    /// must have no kinds, and bounded values.
    pub(crate) fn tables(&self, settings: &Settings) -> Decided<Vec<DigitTable>> {
        let (Proof { moves, values, .. }, mut solver) = (&*self.0, self.solver(settings));
        let (kind, track) = (&values.kinds[0], values.width as Track);
        let largest = if values.has_nimbers { kind.largest.ok_or(Unproved::TooLarge)? } else { 0 };
        let has_value = kind.value.of(&[&moves.position[..], &[track]].concat());
        let has = |value| has_value.and(&Formula::is(track, value)).exists([track]);
        (0..=largest).map(|value| Ok(solver.table(&has(value), values.width)?)).collect()
    }

    /// Up to `limit` options of `position` with the `wanted` value, or with any. Each is its parts
    /// laid end to end. They are found as solutions of the moves' formulas, not by listing.
    pub(crate) fn options(
        &self,
        position: &[i64],
        wanted: Option<u64>,
        limit: usize,
        settings: &Settings,
    ) -> Result<Options> {
        let found = self.solve(position, wanted, limit, &mut self.solver(settings));
        let mut options = answer(found, settings)?;
        options.found.truncate(limit);
        Ok(options)
    }

    fn solve(
        &self,
        position: &[i64],
        wanted: Option<u64>,
        limit: usize,
        solver: &mut Solver,
    ) -> Decided<Options> {
        let Proof { rules, moves, values, .. } = &*self.0;
        let (here, forms) = self.moves_from(position);
        let (mut arithmetic, mut found) = (moves.arithmetic.clone(), Vec::new());
        let mut has_skipped = false;
        for rule in forms {
            let suits = match wanted {
                None => Formula::constant(true),
                Some(wanted) if values.has_nimbers => {
                    let value = values.width as Track;
                    Formula::is(value, wanted.into()).and(&rule.has_nimber(
                        &mut arithmetic,
                        values,
                        value,
                    )?)
                }
                Some(0) => rule.is_losing(values, rules.convention),
                Some(_) => !rule.is_losing(values, rules.convention),
            };
            let tracks: Vec<_> = rule.parts.iter().flat_map(|part| part.tracks.clone()).collect();
            let options = solver
                .relation(&Formula::all([here.clone(), rule.guard.clone(), suits]).only(&tracks))?;
            if rule.len() > MOST_WRITTEN {
                has_skipped |= !options.is_empty();
                continue;
            }
            let solutions = options.solutions(&tracks, limit);
            if solutions.is_empty() && limit > 0 && !options.is_empty() {
                return Err(Unproved::TooLarge);
            }
            for solution in solutions {
                let mut option = Vec::new();
                for (part, coordinates) in rule.parts.iter().zip(solution.chunks(values.width)) {
                    let start = option.len();
                    option.extend(values.has_kinds.then_some(part.kind as i64));
                    for &coordinate in &coordinates[self.1.len()..] {
                        option.push(coordinate.try_into().map_err(|_| Unproved::TooLarge)?);
                    }
                    let written = start..option.len();
                    (1..part.copies).for_each(|_| option.extend_from_within(written.clone()));
                }
                found.push(option);
            }
            found.sort_unstable();
            found.dedup();
            if found.len() >= limit {
                break;
            }
        }
        Ok(Options { found, has_skipped })
    }

    /// Whether one move leads from `position` to the sum `option`, whose parts may be in any order.
    pub(crate) fn has_option(
        &self,
        position: &[i64],
        option: &[i64],
        settings: &Settings,
    ) -> Result<bool> {
        let values = &self.0.values;
        let typed: Vec<_> =
            option.chunks(position.len()).map(|part| self.in_general(part)).collect();
        let (here, forms) = self.moves_from(position);
        let leaves = |rule: &Move| {
            // Two lists are equal up to order if each entry of one is as often in the other.
            let is = |index: usize, part: &[i128]| {
                let (own, (code, coordinates)) =
                    (&rule.parts[index], part.split_at(values.has_kinds.into()));
                let same =
                    own.tracks.iter().zip(coordinates).map(|(&track, &at)| Formula::is(track, at));
                Formula::constant(code.iter().all(|&code| code == own.kind as i128))
                    .and(&Formula::all(same))
            };
            let is_there = |part: &Vec<i128>| {
                // The entry at n says that at least n of the parts so far are this one.
                let mut at_least = vec![
                    Formula::constant(false);
                    1 + typed.iter().filter(|it| *it == part).count()
                ];
                at_least[0] = Formula::constant(true);
                let copies = |(index, part): (usize, &Place)| {
                    std::iter::repeat_n(index, part.copies as usize)
                };
                for index in rule.parts.iter().enumerate().flat_map(copies) {
                    for count in (1..at_least.len()).rev() {
                        at_least[count] =
                            at_least[count].or(&at_least[count - 1].and(&is(index, part)));
                    }
                }
                at_least.swap_remove(at_least.len() - 1)
            };
            Formula::all(
                [here.clone(), rule.guard.clone()].into_iter().chain(typed.iter().map(is_there)),
            )
        };
        let fitting = forms.iter().filter(|rule| rule.len() == typed.len() as u64);
        let legal = Formula::any(fitting.map(|rule| leaves(rule).for_some_values()));
        answer(self.solver(settings).is_satisfiable(&legal).map_err(Into::into), settings)
    }

    /// The formula that fixes the coordinates of `position`, and the moves of its kind.
    fn moves_from(&self, position: &[i64]) -> (Formula, &[Move]) {
        let position = self.in_general(position);
        let (code, coordinates) = position.split_at(self.0.values.has_kinds.into());
        let moves = self.0.moves.moves.get(code.first().map_or(0, |&code| code as usize));
        (at_point(coordinates), moves.map_or(&[], Vec::as_slice))
    }
}

fn answer<T>(found: Decided<T>, settings: &Settings) -> Result<T> {
    settings.check_cancelled()?;
    found.map_err(|reason| {
        Error::limit(match reason {
            Unproved::TooLarge => "a move leads to a coordinate of 2^63 or more; try a smaller position",
            Unproved::OutOfMemory => "the automata for the moves of this position need more memory than the limit; raise --memory",
            _ => "the automata for the moves of this position outgrew their budget; try a smaller one",
        })
    })
}

/// Some options of a position, each a sum of positions laid end to end.
pub(crate) struct Options {
    pub(crate) found: Vec<Vec<i64>>,
    /// Whether there are others, with too many parts to write out.
    pub(crate) has_skipped: bool,
}
