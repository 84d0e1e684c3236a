//! A law that holds for lists of every length, and what it says of single positions.

use std::fmt;
use std::ops::Range;
use std::sync::Arc;

use itertools::chain;
use parking_lot::Mutex;

use super::argument::Argument;
use super::context::{Context, Function, compiled, fixed, terms};
use super::moves::{Board, Move};
use super::rules::Piece;
use super::summaries::Summaries;
use super::summary::{ENTRY, LEFT, RIGHT, Recipe, field_name};
use super::{Prover, Values, leaves};
use crate::automata::{Formula, Numeration, Relation, Track, certificate};
use crate::error::{Error, Result};
use crate::expr::Program;
use crate::game::strategy::MoveBudget;
use crate::nimber::Convention;
use crate::proof::PROOF_STEPS;
use crate::proof::sentence::Decided;
use crate::rules::file::lists::{ListRules, Placement, sum_of};
use crate::rules::file::syntax::Body;
use crate::rules::{Halt, Visit, Visited};
use crate::settings::Settings;

/// The most options that one way gives at one place.
const MOST_OPTIONS: usize = 1 << 10;

/// Testing one place for a move costs about as much as trying so many moves.
const TRIES_PER_PLACE: usize = 100;

/// The nimbers or the outcomes of all positions of a game of lists. Only a law without open
/// parameters gives values and moves.
pub(crate) struct ListLaw {
    rules: Arc<ListRules>,
    convention: Convention,
    board: Board,
    values: Values,
    /// The automaton of the values, with what gives its arguments.
    automaton: Option<(Summariser, Relation)>,
    offers: Vec<Function>,
    argument: Argument,
    context: Mutex<Context>,
}

/// Summaries as numbers.
struct Summariser {
    of_entry: Vec<Program>,
    of_join: Vec<Program>,
}

fn too_large() -> Error {
    Error::limit("a number in the law of this position exceeds 64 bits; try a smaller one")
}

/// Appends the value of each of `programs`.
fn evaluate(programs: &[Program], variables: &[i64], out: &mut Vec<i64>) -> Result<()> {
    programs
        .iter()
        .try_for_each(|it| it.root.value_at(variables).map(|field| out.push(field)))
        .ok_or_else(too_large)
}

impl Summariser {
    fn new(summaries: &Summaries) -> Decided<Self> {
        let programs = |recipe: &Recipe, variables: &[String]| {
            recipe.fields.iter().map(|it| compiled(it, variables)).collect::<Decided<_>>()
        };
        let fields = [LEFT, RIGHT]
            .map(|list| Vec::from_iter((0..summaries.width()).map(|it| field_name(list, it))));
        Ok(Self {
            of_entry: programs(&summaries.of_entry, &[ENTRY.to_owned()])?,
            of_join: programs(&summaries.of_join, &fields.concat())?,
        })
    }

    /// The summary of `left` followed by `right`.
    fn joined(&self, left: &[i64], right: &[i64]) -> Result<Vec<i64>> {
        let mut fields = Vec::new();
        evaluate(&self.of_join, &[left, right].concat(), &mut fields).map(|()| fields)
    }

    /// The summary of all `entries`, after a `visit` to that of each start of them. They are put on
    /// the left if they come `backwards`.
    fn read(
        &self,
        entries: impl Iterator<Item = i64>,
        backwards: bool,
        mut visit: impl FnMut(&[i64]),
    ) -> Result<Vec<i64>> {
        let (mut summary, mut pair) = (vec![0; self.of_join.len()], Vec::new());
        for entry in entries {
            visit(&summary);
            pair.clear();
            pair.append(&mut summary);
            evaluate(&self.of_entry, &[entry], &mut pair)?;
            pair.rotate_left(if backwards { self.of_join.len() } else { 0 });
            evaluate(&self.of_join, &pair, &mut summary)?;
        }
        Ok(summary)
    }

    /// The summaries of the first 0, 1, 2, … `entries`, end to end.
    fn running(&self, entries: impl Iterator<Item = i64>, backwards: bool) -> Result<Vec<i64>> {
        let mut all = Vec::new();
        let last = self.read(entries, backwards, |summary| all.extend(summary))?;
        Ok([all, last].concat())
    }

    fn of(&self, list: &[i64]) -> Result<Vec<i64>> {
        self.read(list.iter().copied(), false, |_| {})
    }
}

impl fmt::Debug for ListLaw {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.pad(self.argument())
    }
}

impl ListLaw {
    pub(super) fn new(
        prover: Prover,
        values: Values,
        offers: Vec<Function>,
        argument: Argument,
    ) -> Decided<Self> {
        let Prover { goal, mut context, board, .. } = prover;
        let mut automaton = None;
        if context.parameters.is_empty() {
            let formula = context
                .holds(&values.function, &terms(&[&board.tracks[..], &[board.value]].concat()))?;
            automaton =
                Some((Summariser::new(&board.summaries)?, context.solver.relation(&formula)?));
        }
        let (rules, convention, context) = (goal.rules.clone(), goal.convention, context.into());
        Ok(Self { rules, convention, board, values, automaton, offers, argument, context })
    }

    pub(crate) fn rules(&self) -> &ListRules {
        &self.rules
    }

    pub(crate) fn has_nimbers(&self) -> bool {
        self.values.has_nimbers
    }

    /// The proof in whole sentences.
    pub(crate) fn argument(&self) -> &str {
        &self.argument.words
    }

    /// The proof as a program for MONA.
    pub(crate) fn certificate(&self) -> Option<String> {
        certificate(Numeration::BINARY, &self.argument.heading, &self.context.lock().sentences)
    }

    fn automaton(&self) -> &(Summariser, Relation) {
        self.automaton.as_ref().expect("a law without open parameters")
    }

    /// The automaton of the formula that `make` gives, with steps of its own.
    fn relation(
        &self,
        settings: &Settings,
        make: impl FnOnce(&mut Context) -> Decided<Formula>,
    ) -> Result<Relation> {
        let mut context = self.context.lock();
        let (arithmetic, mut solver) =
            (context.arithmetic.clone(), context.solver.renewed(PROOF_STEPS, settings));
        let relation = make(&mut context).and_then(|formula| Ok(solver.relation(&formula)?));
        context.arithmetic = arithmetic;
        settings.check_cancelled()?;
        relation
            .map_err(|reason| Error::limit(format_args!("the law gives no answer here. {reason}")))
    }

    /// The nimber of `position`, or else 0 for P and 1 for N.
    pub(crate) fn value(&self, position: &[i64]) -> Result<u64> {
        let ((numbers, list), (summariser, values)) =
            (position.split_at(self.rules.numbers.len()), self.automaton());
        let given: Vec<_> = chain(numbers, &summariser.of(list)?).map(|&it| it.into()).collect();
        values
            .least(self.board.value, &given)
            .and_then(|value| value.try_into().ok())
            .ok_or_else(too_large)
    }

    /// Visits the options of `position` that have the `wanted` value. They are found as solutions
    /// of the moves' formulas, not by listing. Halts with [`Halt::Enough`] where the rest would
    /// take too long to find.
    pub(crate) fn options(
        &self,
        position: &[i64],
        wanted: u64,
        settings: &Settings,
        visit: &mut Visit,
    ) -> Visited {
        let (numbers, list) = position.split_at(self.rules.numbers.len());
        let (summariser, width) = (&self.automaton().0, self.board.summaries.width());
        let (starts, ends) = (
            summariser.running(list.iter().copied(), false)?,
            summariser.running(list.iter().rev().copied(), true)?,
        );
        let (mut budget, mut is_whole) = (MoveBudget::new(settings), true);
        let lines = self.rules.lines.iter().filter(|line| matches!(line.body, Body::Move(_)));
        for ((line, rule), offer) in lines.zip(&self.board.moves).zip(&self.offers) {
            let tracks = Vec::from_iter(0..=rule.tracks().len() as Track);
            let offers =
                self.relation(settings, |context| context.holds(offer, &terms(&tracks)))?;
            let slots = &line.head.list.as_ref().expect("a pattern").slots;
            self.rules.placements(slots, position, &mut Vec::new(), |places| {
                let mut given: Vec<i128> =
                    chain([wanted.into()], numbers.iter().map(|&it| it.into())).collect();
                for slot in 0..slots.len() {
                    let mut fields = vec![list.get(places[slot].start).copied().unwrap_or(0)];
                    if rule.runs[slot] {
                        fields = vec![0; width];
                        for stretch in self.stretches(slot, places, list.len()) {
                            let own = match (stretch.start, list.len() - stretch.end) {
                                (0, _) => starts[stretch.len() * width..][..width].to_vec(),
                                (_, 0) => ends[stretch.len() * width..][..width].to_vec(),
                                _ => {
                                    stretch.clone().try_for_each(|_| budget.spend())?;
                                    summariser.of(&list[stretch])?
                                }
                            };
                            fields = summariser.joined(&fields, &own)?;
                        }
                    }
                    given.extend(fields.into_iter().map(i128::from));
                }
                (0..TRIES_PER_PLACE).try_for_each(|_| budget.spend())?;
                if offers.accepts(&given) {
                    is_whole &= self.options_at(
                        rule,
                        (list, places),
                        &fixed(&tracks, &given),
                        settings,
                        visit,
                    )?;
                }
                Ok(())
            })?;
        }
        if is_whole { Ok(()) } else { Err(Halt::Enough) }
    }

    /// The entries of the run in this `slot`, in a list of `len` entries.
    fn stretches(&self, slot: usize, places: &Placement, len: usize) -> Vec<Range<usize>> {
        if self.rules.is_ordered {
            return vec![places[slot].clone()];
        }
        let mut taken: Vec<_> =
            places.iter().filter(|place| !place.is_empty()).map(|place| place.start).collect();
        taken.sort_unstable();
        chain([0], taken.iter().map(|at| at + 1))
            .zip(chain(taken.clone(), [len]))
            .map(|(start, end)| start..end)
            .collect()
    }

    /// Visits the options of `rule` at these `places` of `list`, where its tracks are as `given`.
    /// Tells whether those were all.
    fn options_at(
        &self,
        rule: &Move,
        (list, places): (&[i64], &Placement),
        given: &Formula,
        settings: &Settings,
        visit: &mut Visit,
    ) -> Result<bool, Halt> {
        let mut is_whole = true;
        for way in &rule.ways {
            let entries = |pieces: &[Piece<Track>]| {
                Vec::from_iter(pieces.iter().filter_map(|it| {
                    if let Piece::Entry(track) = *it { Some(track) } else { None }
                }))
            };
            let tracks: Vec<_> = way
                .parts
                .iter()
                .flat_map(|part| chain(part.numbers.clone(), entries(&part.pieces)))
                .collect();
            let options = self.relation(settings, |context| {
                Ok(given.and(&leaves(way, &self.values, self.convention, context)?).only(&tracks))
            })?;
            let mut solutions = options.solutions(&tracks, MOST_OPTIONS);
            is_whole &=
                solutions.len() < MOST_OPTIONS && solutions.is_empty() == options.is_empty();
            solutions.sort_unstable();
            for solution in solutions {
                let values =
                    solution.into_iter().map(|it| i64::try_from(it).map_err(|_| too_large()));
                let (mut values, mut parts) =
                    (values.collect::<Result<Vec<_>>>()?.into_iter(), Vec::new());
                for part in &way.parts {
                    let mut own: Vec<_> = values.by_ref().take(part.numbers.len()).collect();
                    for piece in &part.pieces {
                        match *piece {
                            Piece::Entry(_) => own.extend(values.next()),
                            Piece::Run(slot) => self
                                .stretches(slot, places, list.len())
                                .into_iter()
                                .for_each(|it| own.extend(&list[it])),
                        }
                    }
                    parts.push(self.rules.sorted(own));
                }
                visit(&sum_of(parts.iter().map(Vec::as_slice)))?;
            }
        }
        Ok(is_whole)
    }
}
