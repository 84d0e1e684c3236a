//! Proving a claim for lists of every length, by induction.
//!
//! The induction is the usual one: play ends, no option has the position's own value, and every
//! smaller value is that of some option. A list is read only through its *summary*, which is a
//! fixed number of natural numbers, and a move only names a fixed number of entries between its
//! runs. So the first two conditions are first-order sentences, which automata decide. The third
//! says that some entries have a move, and takes a *scan*.

mod argument;
mod closure;
mod context;
mod law;
mod moves;
mod needs;
mod places;
mod reading;
mod rules;
mod scan;
mod states;
mod summaries;
mod summary;
mod termination;

use std::sync::Arc;

use itertools::chain;

use super::sentence::{Decided, Term, Unproved};
use crate::automata::{Bitwise, Formula, Numeration, Solver};
use crate::claim::Statement;
use crate::error::Result;
use crate::expr::{Comparison, Expr};
use crate::nimber::Convention;
use crate::rules::file::lists::ListRules;
use crate::settings::Settings;
use argument::Argument;
use context::{Context, Function, terms};
pub(crate) use law::ListLaw;
use moves::{Board, Move, Spot, Way};
use reading::{Reader, with_parameters};
use rules::Rules;
use scan::Scan;
use states::Scanned;
use summaries::Summaries;

/// A position at which, or soon after which, a claim may be false. Nothing is known until it has
/// been replayed.
#[derive(Clone, Debug)]
pub(crate) struct Suspect {
    pub(crate) parameters: Vec<i64>,
    pub(crate) position: Vec<i64>,
    /// Its nimber, or else 0 for P and 1 for N, if a law gives that. It comes with whether it is
    /// the nimber.
    pub(crate) value: Option<(u64, bool)>,
}

/// Why a claim about lists is not proved.
#[derive(Debug)]
pub(crate) struct Doubt {
    pub(crate) reason: Unproved,
    pub(crate) suspect: Option<Suspect>,
}

impl From<Unproved> for Doubt {
    fn from(reason: Unproved) -> Self {
        Self { reason, suspect: None }
    }
}

/// What is to be proved of a game of lists.
#[derive(Clone, Copy)]
pub(crate) struct ListGoal<'a> {
    pub(crate) rules: &'a Arc<ListRules>,
    pub(crate) convention: Convention,
    /// A claim that is taken to describe every value, whatever its filter says.
    pub(crate) candidate: &'a Statement,
    /// A claim that is to follow from the candidate. It has the same open parameters.
    pub(crate) claim: &'a Statement,
}

impl ListGoal<'_> {
    /// The law, if the candidate is one and the claim follows, within `steps` steps of the
    /// automata.
    pub(crate) fn prove(self, steps: u64, settings: &Settings) -> Result<Result<ListLaw, Doubt>> {
        let context =
            Context::new(self.claim.open(), Solver::new(Numeration::BINARY, steps, settings));
        let proved = Prover::new(self, context).map_err(Doubt::from).and_then(Prover::prove);
        settings.check_cancelled().map(|()| proved)
    }
}

struct Prover<'a> {
    goal: ListGoal<'a>,
    context: Context,
    board: Board,
    /// The candidate, the claim and its filter, as they read summaries.
    texts: [Expr; 3],
}

/// What the candidate says of a position: its nimber, or else 0 for P and 1 for N.
struct Values {
    function: Function,
    has_nimbers: bool,
}

impl<'a> Prover<'a> {
    fn new(goal: ListGoal<'a>, mut context: Context) -> Decided<Self> {
        let ListGoal { rules, convention, candidate, claim } = goal;
        if convention.is_misere() && rules.splits {
            return Err(Unproved::MisereSums);
        }
        let open = &claim.parameters.open;
        let scope = with_parameters(&Expr::all(claim.parameters.scope.clone()), open);
        context.in_scope = context.test(&scope, &Vec::new())?.value;
        let mut reader = Reader::new(rules.is_ordered);
        let filter =
            claim.filter_text.as_ref().map_or(Expr::number(1), |filter| filter.expr.clone());
        let mut texts = [&candidate.text.expr, &claim.text.expr, &filter]
            .map(|text| with_parameters(text, open));
        texts
            .iter_mut()
            .try_for_each(|text| reader.read(text, true, &rules.numbers, &mut context))?;
        let mut read = Rules::read(rules, &mut reader, &mut context)?;
        read.resolve(&reader);
        texts.iter_mut().for_each(|text| reader.resolve(text));
        let board =
            Board::new(&read, &rules.numbers, Summaries::new(reader.summary), &mut context)?;
        Ok(Self { goal, context, board, texts })
    }

    fn prove(mut self) -> Result<ListLaw, Doubt> {
        let Self { board, context, goal, .. } = &mut self;
        let faults = board
            .moves
            .iter()
            .map(|rule| rule.fault.and(&rule.is_position).only(&context.parameters));
        let fault = Formula::any(chain([board.fault.only(&context.parameters)], faults));
        if !context.excludes(
            "Every expression in the rules has a value wherever it is evaluated.",
            &fault,
        )? {
            return Err(Unproved::RuleFault("some list".to_owned()).into());
        }
        let descent = termination::descent(board, goal.rules.is_ordered, context)?;
        let values = self.values()?;
        let offers = self.offers(&values)?;
        self.require_other_values(&values, &offers)?;
        let steps = match self.scan_as_a_sum(&values, &offers)? {
            Some(steps) => steps,
            None => self.require_smaller_values(&values, &offers)?,
        };
        self.require_claim(&values)?;
        let argument = Argument::new(&self, &descent, values.has_nimbers, steps);
        Ok(ListLaw::new(self, values, offers, argument)?)
    }

    /// Where `text` is true of the position on the first arguments with this `value`, and where it
    /// has a fault.
    fn truth(&mut self, text: usize, value: &Term) -> Decided<(Formula, Formula)> {
        let mut names = self.board.here.named(&self.goal.rules.numbers);
        let loses = Term::truth(&self.context.arithmetic.is_zero(value)?);
        names.extend([("g".to_owned(), value.clone()), ("P".to_owned(), loses)]);
        let test = self.context.test(&self.texts[text], &names)?;
        Ok((test.value.and(&!&test.fault), test.fault))
    }

    /// The one value that the candidate allows each position.
    fn values(&mut self) -> Result<Values, Doubt> {
        let (value, other) = (self.board.value, self.context.arithmetic.fresh());
        let (allows, also) =
            (self.truth(0, &Term::track(value))?.0, self.truth(0, &Term::track(other))?.0);
        let allows_less = also.and(&Formula::linear([(other, 1), (value, -1)], -1, false));
        let is_vague = Formula::all([self.board.is_position.clone(), allows.clone(), allows_less]);
        let has_nimbers = self.texts[0].mentions("g")
            && self.context.excludes("The law allows no position two values.", &is_vague)?;
        let mut body = allows.clone();
        if !has_nimbers {
            if self.context.is_possible(&is_vague.and(&Formula::is(other, 0)))? {
                return Err(Unproved::NotWhole.into());
            }
            if self.goal.rules.splits {
                return Err(Unproved::NeedsNimbers.into());
            }
            let loses = self.truth(0, &Term::constant(0))?.0;
            body = loses.and(&Formula::is(value, 0)).or(&Formula::is(value, 1).and(&!loses));
        }
        let meaning = if has_nimbers {
            "The last number is the nimber."
        } else {
            "The last number is 0 for P and 1 for N."
        };
        let function =
            self.context.function(("value", meaning), self.board.tracks.len() + 1, &body);
        let has_none = self.board.is_position.and(&!allows.exists([value]));
        match self.context.excludes("The law gives every position a value.", &has_none)? {
            true => Ok(Values { function, has_nimbers }),
            false => Err(Doubt {
                reason: Unproved::NotWhole,
                suspect: self.position_in(&has_none).map(|it| it.0),
            }),
        }
    }

    /// For each line, the function that it has a move to some value.
    fn offers(&mut self, values: &Values) -> Decided<Vec<Function>> {
        let Self { board, context, goal, .. } = self;
        let offer = |rule: &Move| {
            let count = 1 + rule.tracks().len();
            let kept = [&context.parameters[..], &context.arguments(count)?].concat();
            let ways = rule
                .ways
                .iter()
                .map(|way| Ok(leaves(way, values, goal.convention, context)?.only(&kept)));
            let body = Formula::any(ways.collect::<Decided<Vec<_>>>()?);
            let meaning =
                "A move of one line leaves the value on the first argument after any parameters.";
            Ok(context.function(("option", meaning), count, &body))
        };
        board.moves.iter().map(offer).collect()
    }

    fn require_other_values(&mut self, values: &Values, offers: &[Function]) -> Result<(), Doubt> {
        let Self { board, context, .. } = self;
        let value = context.arguments(1)?[0];
        let (meaning, matters) = match values.has_nimbers {
            true => ("No option has the position's own value.", Formula::constant(true)),
            false => ("No option of a P-position is a P-position.", Formula::is(value, 0)),
        };
        for (rule, offer) in board.moves.iter().zip(offers) {
            let own = context
                .holds(&values.function, chain(rule.from.arguments(), [&Term::track(value)]))?;
            let offered = context.holds(offer, &terms(&[&[value], &rule.tracks()[..]].concat()))?;
            let repeats = Formula::all([matters.clone(), rule.is_position.clone(), own, offered]);
            if !context.excludes(meaning, &repeats)? {
                let suspect =
                    placed(board, rule, &repeats, context).and_then(|it| self.suspect(it));
                return Err(Doubt {
                    reason: Unproved::StepFails("some option may have the position's own value"),
                    suspect,
                });
            }
        }
        Ok(())
    }

    /// Where the entries act as a sum of games, the move that is sure to exist lowers the nimber of
    /// its own entries. A scan for just those moves closes at once, whereas one that also stops at
    /// moves which raise it may never close.
    fn scan_as_a_sum(&mut self, values: &Values, offers: &[Function]) -> Decided<Option<usize>> {
        let Self { board, context, .. } = self;
        if !values.has_nimbers || !board.summaries.summary.is_one_xor() {
            return Ok(None);
        }
        let lowering = |(rule, offer): (&Move, &Function)| {
            let tracks = terms(&[context.arguments(1)?, rule.tracks()].concat());
            let entries = rule.slots.iter().zip(&rule.runs).filter(|it| !it.1);
            let entries = entries
                .map(|it| board.summaries.of_entry(it.0[0], context))
                .collect::<Decided<Vec<_>>>()?;
            let alone =
                Spot { list: board.summaries.joined(&entries, context)?, ..rule.from.clone() };
            let [whole, own] = &terms(&context.fresh(2))[..] else { unreachable!("two tracks") };
            let change = context.arithmetic.bitwise(Bitwise::Xor, whole, &tracks[0])?;
            let left = context.arithmetic.bitwise(Bitwise::Xor, own, &change)?;
            let lowers = Formula::all([
                context.holds(&values.function, chain(rule.from.arguments(), [whole]))?,
                context.holds(&values.function, chain(alone.arguments(), [own]))?,
                context.arithmetic.compare(&left, Comparison::Less, own)?,
                context.holds(offer, &tracks)?,
            ]);
            Ok(context.function(
                ("lowering", "Such a move lowers the nimber of the entries that it names."),
                tracks.len(),
                &lowers,
            ))
        };
        let lowering = board.moves.iter().zip(offers).map(lowering).collect::<Decided<Vec<_>>>()?;
        let recorded = context.sentences.len();
        let steps = self.require_smaller_values(values, &lowering).ok();
        if steps.is_none() {
            self.context.sentences.truncate(recorded);
        }
        Ok(steps)
    }

    /// Returns after how many steps the scan closed.
    fn require_smaller_values(
        &mut self,
        values: &Values,
        offers: &[Function],
    ) -> Result<usize, Doubt> {
        let Self { board, context, goal, .. } = self;
        let own = context.arithmetic.fresh();
        let has_own = board.in_domain(&board.here, context)?.and(
            &context.holds(&values.function, chain(board.here.arguments(), [&Term::track(own)]))?,
        );
        let mut start = |meaning, comparison| {
            let compares = context.arithmetic.compare(
                &Term::track(board.value),
                comparison,
                &Term::track(own),
            )?;
            let is_zero = if comparison == Comparison::Equal {
                Formula::is(own, 0)
            } else {
                Formula::constant(true)
            };
            let body = Formula::all([has_own.clone(), compares, is_zero]);
            Ok::<_, Unproved>(context.function(("start", meaning), board.tracks.len() + 1, &body))
        };
        let (is_above, is_lost) = (
            start("The position's value exceeds the last number.", Comparison::Less)?,
            start("The position is lost.", Comparison::Equal)?,
        );
        let has_move = |rule: &Move| {
            let (count, name) = (1 + rule.tracks().len(), ("move", "One line has a move."));
            let kept = [context.parameters.clone(), rule.tracks()].concat();
            context.function(
                name,
                count,
                &Formula::any(rule.ways.iter().map(|way| way.guard.only(&kept))),
            )
        };
        let (is_ordered, is_misere) = (goal.rules.is_ordered, goal.convention.is_misere());
        let moves: Vec<_> = board.moves.iter().map(has_move).collect();
        let meaning = match (values.has_nimbers, is_misere) {
            (true, _) => "Every smaller value is that of some option.",
            (_, false) => "Every other position has a move to a P-position.",
            (_, true) => "Every other position has a move to a P-position, or no move at all.",
        };
        let mut scans = vec![Scan {
            board,
            is_ordered,
            start: is_above,
            offers,
            moves: is_misere.then_some(&moves),
            meaning,
            skips: false,
        }];
        let meaning = "Every P-position has a move.";
        scans.extend(is_misere.then_some(Scan {
            board,
            is_ordered,
            start: is_lost,
            offers: &moves,
            moves: None,
            meaning,
            skips: false,
        }));
        let mut most = 0;
        for scan in scans {
            match scan.run(context)? {
                Scanned::Closed(steps) => most = most.max(steps),
                Scanned::Passed(found) => {
                    let reason =
                        Unproved::StepFails("the scan does not find a move to every smaller value");
                    return Err(Doubt { reason, suspect: found.and_then(|it| self.suspect(it)) });
                }
            }
        }
        Ok(most)
    }

    /// The claim must be true for every nimber that the law leaves possible.
    fn require_claim(&mut self, values: &Values) -> Result<(), Doubt> {
        let (value, nimber) = (self.board.value, Term::track(self.context.arithmetic.fresh()));
        let ((holds, _), (is_made, fault)) = (self.truth(1, &nimber)?, self.truth(2, &nimber)?);
        let Self { board, context, .. } = self;
        let agrees = match values.has_nimbers {
            true => context.arithmetic.equal(&nimber, &Term::track(value))?,
            false => !context.arithmetic.is_zero(&nimber)?.differs_from(&Formula::is(value, 0)),
        };
        let own = context
            .holds(&values.function, chain(board.here.arguments(), [&Term::track(value)]))?;
        let fails =
            Formula::all([board.is_position.clone(), own, agrees, fault.or(&is_made.and(&!holds))]);
        if context.excludes("No position refutes the claim.", &fails)? {
            return Ok(());
        }
        let found = self.position_in(&fails);
        let suspect = found.and_then(|(it, value)| {
            Some(Suspect { value: Some((value.try_into().ok()?, values.has_nimbers)), ..it })
        });
        let reason = if values.has_nimbers {
            Unproved::StepFails("the claim may not follow from the law")
        } else {
            Unproved::NeedsNimbers
        };
        Err(Doubt { reason, suspect })
    }

    /// A list and its value for a solution of `formula`, which speaks of the position on the first
    /// arguments.
    fn position_in(&mut self, formula: &Formula) -> Option<(Suspect, i128)> {
        let Self { board, context, .. } = self;
        let (parameters, mut position) =
            context.example(formula, &[&board.tracks[..], &[board.value]].concat())?;
        let (value, fields) = (position.pop()?, position.split_off(board.here.numbers.len()));
        position.extend(board.existing.trace(&parameters, fields, context)?.1);
        Some((self.suspect((parameters, position))?, value))
    }

    fn suspect(&self, (parameters, position): (Vec<i128>, Vec<i128>)) -> Option<Suspect> {
        let small = |numbers: Vec<i128>| {
            numbers.into_iter().map(|it| it.try_into().ok()).collect::<Option<Vec<i64>>>()
        };
        Some(Suspect {
            parameters: small(parameters)?,
            position: self.goal.rules.sorted(small(position)?),
            value: None,
        })
    }
}

/// Says that `way` is a move, and that its option has the value on the first argument.
fn leaves(
    way: &Way,
    values: &Values,
    convention: Convention,
    context: &mut Context,
) -> Decided<Formula> {
    let value = Term::track(context.arguments(1)?[0]);
    if let [part] = &way.parts[..] {
        return Ok(way
            .guard
            .and(&context.holds(&values.function, chain(part.spot.arguments(), [&value]))?));
    }
    // The finished game has nimber 0, and is an N-position under misère play.
    let (mut conditions, mut sum) =
        (vec![way.guard.clone()], Term::constant(convention.is_misere().into()));
    for part in &way.parts {
        let own = Term::track(context.arithmetic.fresh());
        conditions.push(context.holds(&values.function, chain(part.spot.arguments(), [&own]))?);
        sum = context.arithmetic.bitwise(Bitwise::Xor, &sum, &own)?;
    }
    conditions.push(context.arithmetic.equal(&value, &sum)?);
    Ok(Formula::all(conditions))
}

/// The parameters and a position for a solution of `formula`, which speaks of the tracks of `rule`.
fn placed(
    board: &Board,
    rule: &Move,
    formula: &Formula,
    context: &mut Context,
) -> Option<(Vec<i128>, Vec<i128>)> {
    let (parameters, values) = context.example(formula, &rule.tracks())?;
    let mut values = values.into_iter();
    let mut position: Vec<_> = values.by_ref().take(rule.numbers.len()).collect();
    for (slot, &is_run) in rule.slots.iter().zip(&rule.runs) {
        let own: Vec<_> = values.by_ref().take(slot.len()).collect();
        position.extend(if is_run {
            board.existing.trace(&parameters, own, context)?.1
        } else {
            own
        });
    }
    Some((parameters, position))
}
