//! Positions and moves as formulas in summaries.

use itertools::chain;

use super::closure::Levels;
use super::context::{Context, Function, Names, terms};
use super::rules::{Clause, Piece, Rule, Rules};
use super::summaries::{Fields, Summaries};
use crate::automata::{Formula, Track};
use crate::expr::{Expr, WHOLE_LIST, handle_of};
use crate::proof::sentence::{Decided, Term, Unproved};

/// The most ways into which the lists of values of one line are unrolled.
const MOST_WAYS: usize = 256;

/// The numbers of a position and the summary of its list.
#[derive(Clone)]
pub(super) struct Spot {
    pub(super) numbers: Vec<Term>,
    pub(super) list: Fields,
}

impl Spot {
    /// The arguments of a function of positions.
    pub(super) fn arguments(&self) -> impl Iterator<Item = &Term> {
        chain(&self.numbers, &self.list.terms)
    }

    /// The variables by which a claim or the domain reads it, given the names of its `numbers`.
    pub(super) fn named(&self, numbers: &[String]) -> Names {
        chain(
            numbers.iter().cloned().zip(self.numbers.clone()),
            self.list.named(&handle_of(WHOLE_LIST)),
        )
        .collect()
    }
}

/// A position that a move leaves.
pub(super) struct Left {
    pub(super) numbers: Vec<Track>,
    pub(super) pieces: Vec<Piece<Track>>,
    pub(super) spot: Spot,
}

/// One way through the clauses of a line.
pub(super) struct Way {
    /// True of the line's tracks and those of the `parts` exactly where this is a legal move.
    pub(super) guard: Formula,
    pub(super) parts: Vec<Left>,
}

/// The moves of one line. Its tracks are the first arguments: a value, the numbers, and then for
/// each slot its entry or the fields of its run.
pub(super) struct Move {
    pub(super) numbers: Vec<Track>,
    pub(super) slots: Vec<Vec<Track>>,
    pub(super) runs: Vec<bool>,
    /// The position that is moved from, and the formula that it is one.
    pub(super) from: Spot,
    pub(super) is_position: Formula,
    pub(super) ways: Vec<Way>,
    /// Where an expression of the line has no value.
    pub(super) fault: Formula,
}

impl Move {
    /// Whether each option is one list with the same runs in the same places.
    pub(super) fn keeps_length(&self) -> bool {
        let slots = self.runs.iter().enumerate().map(|(slot, &is_run)| is_run.then_some(slot));
        let run =
            |piece: &Piece<Track>| if let Piece::Run(slot) = *piece { Some(slot) } else { None };
        self.ways.iter().all(
            |way| matches!(&way.parts[..], [part] if part.pieces.iter().map(run).eq(slots.clone())),
        )
    }

    /// The numbers and the slots.
    pub(super) fn tracks(&self) -> Vec<Track> {
        [self.numbers.clone(), self.slots.concat()].concat()
    }
}

/// The game, as far as it does not depend on a candidate for its law.
pub(super) struct Board {
    pub(super) summaries: Summaries,
    pub(super) existing: Levels,
    /// A position on the first arguments, with the next left for a value, and the formula that it
    /// is one.
    pub(super) tracks: Vec<Track>,
    pub(super) value: Track,
    pub(super) here: Spot,
    pub(super) is_position: Formula,
    /// Where the domain has no value.
    pub(super) fault: Formula,
    /// True of the positions among the summaries that exist.
    domain: Function,
    pub(super) moves: Vec<Move>,
}

impl Board {
    pub(super) fn new(
        rules: &Rules,
        numbers: &[String],
        summaries: Summaries,
        context: &mut Context,
    ) -> Decided<Self> {
        let existing = summaries.existing(context)?;
        let mut tracks = context.arguments(numbers.len() + summaries.width() + 1)?;
        let value = tracks.pop().expect("one more track");
        let (own, fields) = tracks.split_at(numbers.len());
        let here = Spot { numbers: terms(own), list: summaries.on(fields) };
        let (exists, test) =
            (existing.has(fields, context)?, context.test(&rules.domain, &here.named(numbers))?);
        let domain = context.function(
            ("domain", "These numbers and this summary are in the domain."),
            tracks.len(),
            &test.value,
        );
        let (is_position, fault) =
            (exists.and(&context.holds(&domain, here.arguments())?), exists.and(&test.fault));
        let mut board = Self {
            summaries,
            existing,
            tracks,
            value,
            here,
            is_position,
            fault,
            domain,
            moves: Vec::new(),
        };
        board.moves =
            rules.moves.iter().map(|rule| board.of_rule(rule, context)).collect::<Decided<_>>()?;
        Ok(board)
    }

    pub(super) fn in_domain(&self, spot: &Spot, context: &mut Context) -> Decided<Formula> {
        Ok(spot.list.is_met.and(&context.holds(&self.domain, spot.arguments())?))
    }

    fn of_rule(&self, rule: &Rule, context: &mut Context) -> Decided<Move> {
        let runs: Vec<_> = rule.slots.iter().map(|slot| slot.is_run).collect();
        let widths = runs.iter().map(|&is_run| if is_run { self.summaries.width() } else { 1 });
        let mut tracks = context
            .arguments(1 + rule.numbers.len() + widths.clone().sum::<usize>())?
            .into_iter()
            .skip(1);
        let numbers: Vec<_> = tracks.by_ref().take(rule.numbers.len()).collect();
        let slots: Vec<Vec<_>> =
            widths.map(|width| tracks.by_ref().take(width).collect()).collect();
        let (mut names, mut lists, mut exist) = (Names::new(), Vec::new(), Vec::new());
        for (slot, tracks) in rule.slots.iter().zip(&slots) {
            if slot.is_run {
                lists.push(self.summaries.on(tracks));
                names.extend(lists[lists.len() - 1].named(&slot.variable()));
                exist.push(self.existing.has(tracks, context)?);
            } else {
                lists.push(self.summaries.of_entry(tracks[0], context)?);
                names.push((slot.variable(), Term::track(tracks[0])));
            }
        }
        let from = Spot { numbers: terms(&numbers), list: self.summaries.joined(&lists, context)? };
        names.extend(from.named(&rule.numbers));
        exist.push(self.in_domain(&from, context)?);
        let mut walk = Walk {
            board: self,
            rule,
            lists: &lists,
            context,
            ways: Vec::new(),
            faults: Vec::new(),
        };
        walk.clauses(&rule.clauses, Formula::constant(true), &mut names)?;
        let (ways, fault) = (walk.ways, Formula::any(walk.faults));
        Ok(Move { numbers, slots, runs, from, is_position: Formula::all(exist), ways, fault })
    }
}

/// Follows the clauses of a line as the listing of its options does.
struct Walk<'a> {
    board: &'a Board,
    rule: &'a Rule,
    /// The summary of each slot.
    lists: &'a [Fields],
    context: &'a mut Context,
    ways: Vec<Way>,
    faults: Vec<Formula>,
}

impl Walk<'_> {
    fn value(&mut self, expr: &Expr, reached: &Formula, names: &Names) -> Decided<Term> {
        let evaluation = self.context.evaluate(expr, names)?;
        self.faults.push(reached.and(&evaluation.fault));
        Ok(evaluation.value)
    }

    fn clauses(&mut self, clauses: &[Clause], reached: Formula, names: &mut Names) -> Decided<()> {
        match clauses.split_first() {
            _ if reached.truth() == Some(false) => Ok(()),
            None => self.option(reached, names),
            Some((Clause::If(condition), later)) => {
                let test = self.context.test(condition, names)?;
                self.faults.push(reached.and(&test.fault));
                self.clauses(later, reached.and(&test.value), names)
            }
            Some((Clause::For(name, members), later)) => {
                members.iter().try_for_each(|(first, last)| {
                    let (mut variable, mut in_range) =
                        (self.value(first, &reached, names)?, Formula::constant(true));
                    if let Some(last) = last {
                        let (last, track) =
                            (self.value(last, &reached, names)?, self.context.arithmetic.fresh());
                        (variable, in_range) =
                            self.context.arithmetic.loop_variable(track, &variable, &last)?;
                    }
                    names.push((name.clone(), variable));
                    self.clauses(later, reached.and(&in_range), names)?;
                    names.pop();
                    Ok(())
                })
            }
        }
    }

    /// A track for the value of `expr`, which `guard` then ties to it. So no negative value has a
    /// solution.
    fn number(&mut self, expr: &Expr, guard: &mut Formula, names: &Names) -> Decided<Track> {
        let term = self.value(expr, guard, names)?;
        let arithmetic = &mut self.context.arithmetic;
        let plain = term.as_track().filter(|&track| !arithmetic.is_defined(track));
        let track = plain.unwrap_or_else(|| arithmetic.fresh());
        *guard = guard.and(&arithmetic.equal(&Term::track(track), &term)?);
        Ok(track)
    }

    fn option(&mut self, mut guard: Formula, names: &Names) -> Decided<()> {
        let (summaries, mut parts) = (&self.board.summaries, Vec::new());
        for part in &self.rule.parts {
            let numbers = part
                .numbers
                .iter()
                .map(|it| self.number(it, &mut guard, names))
                .collect::<Decided<Vec<_>>>()?;
            let (mut pieces, mut lists) = (Vec::new(), Vec::new());
            for piece in &part.pieces {
                let (piece, list) = match piece {
                    &Piece::Run(slot) => (Piece::Run(slot), self.lists[slot].clone()),
                    Piece::Entry(entry) => {
                        let track = self.number(entry, &mut guard, names)?;
                        (Piece::Entry(track), summaries.of_entry(track, self.context)?)
                    }
                };
                pieces.push(piece);
                lists.push(list);
            }
            let spot =
                Spot { numbers: terms(&numbers), list: summaries.joined(&lists, self.context)? };
            parts.push(Left { numbers, pieces, spot });
        }
        for part in &parts {
            guard = guard.and(&self.board.in_domain(&part.spot, self.context)?);
        }
        self.ways.push(Way { guard, parts });
        if self.ways.len() > MOST_WAYS { Err(Unproved::TooComplex) } else { Ok(()) }
    }
}
