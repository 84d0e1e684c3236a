//! Takes a candidate for the law from the claim itself, and has induction prove it.
//!
//! The candidate is only a guess, so nothing here has to be right for a proof to be. The claim is still
//! to be decided against the law that comes of it.

use super::evaluate::Evaluated;
use super::sentence::Nimbers;
use crate::automata::{Formula, Numeration, Predicate, Track};
use crate::claim::{Counterexample, Statement, Variable, in_words};
use crate::error::Result;
use crate::proof::sentence::{Arithmetic, Decided, Term};
use crate::proof::{Attempt, Describe, Induction, InductiveLaw, Law, Refutation, Unproved};
use crate::settings::Settings;

/// What came of a claim as the law of its game.
#[derive(Debug)]
pub(crate) enum Inducted {
    Law(InductiveLaw),
    /// With the argument in whole sentences.
    False(Counterexample, String),
    Open(Unproved),
}

/// A claim as a description of every value. It allows a position each with which it would be true there.
#[derive(Clone, Copy)]
pub(crate) struct Proposal<'a> {
    pub(crate) statement: &'a Statement,
    /// The claim is made only where the coordinates are at least these.
    pub(crate) from: &'a [i64],
    /// Without any, the claim is taken to be true wherever it is not made, too. Otherwise it is taken to
    /// be true in each of these orders of the coordinates, as far as it is made in that order.
    pub(crate) symmetries: &'a [Vec<usize>],
    /// A law of who wins, to which the claim adds.
    pub(crate) known: Option<&'a Law>,
    /// The laws of the other games that the claim reads.
    pub(crate) others: &'a [&'a Law],
}

impl Proposal<'_> {
    /// Tries it on the game of `induction`, which may be a region of the claim's game, or have a Nim heap
    /// beside it.
    pub(crate) fn induct(
        self,
        induction: &Induction,
        steps: u64,
        settings: &Settings,
    ) -> Result<Inducted> {
        // A law of one game says nothing of parameters that only the claim has.
        let has_period = |it: &Option<Variable>| matches!(it, Some(Variable::Period(_)));
        if induction.has_parameters() != (self.statement.open() > 0)
            || self.statement.variables.iter().any(has_period)
        {
            return Ok(Inducted::Open(Unproved::NotWhole));
        }
        Ok(match induction.prove_described(&self.candidate(induction), steps, settings)? {
            Attempt::Proved(law) => Inducted::Law(law),
            Attempt::Refuted(refutation) => self.refuted(refutation, induction.heap())?,
            Attempt::Open(reason) => Inducted::Open(reason),
        })
    }

    pub(in crate::proof) fn candidate(self, induction: &Induction) -> impl Describe {
        Proposed { proposal: self, has_heap: induction.heap().is_some() }
    }

    /// A position that refutes the candidate is a counterexample if the claim is made there, and is false
    /// for every nimber that the position may have.
    fn refuted(self, refutation: Refutation, largest_heap: Option<i64>) -> Result<Inducted> {
        let Self { statement, from, .. } = self;
        let Refutation { position: mut point, value, has_nimbers, is_first } = refutation;
        // The candidate is right about who wins beside each smaller heap, and it allows one nimber.
        let heap = largest_heap.and_then(|_| point.pop()).unwrap_or(0);
        let (least, is_exact) = (heap + value as i128, has_nimbers || value == 0);
        // In a point, the parameters go before the kind.
        point[..statement.open() + usize::from(statement.has_kinds)]
            .rotate_left(statement.has_kinds.into());
        let position = &point[statement.open()..];
        let elsewhere = Ok(Inducted::Open(Unproved::Elsewhere(in_words(&statement.named(&point)))));
        let is_admitted = position.iter().zip(from).all(|(at, &from)| *at >= from.into());
        let level = statement.level(0);
        let Some(last) =
            (if is_exact { Some(least) } else { level.map(|it| least.max(i128::from(it) + 1)) })
        else {
            return elsewhere;
        };
        let mut found = None;
        for nimber in (least..=last).rev().filter(|_| is_admitted) {
            let read =
                |game, at: &[i128]| (game == 0 && at == position).then_some((nimber, is_exact));
            match statement.evaluate(&point, &read, &[])? {
                Evaluated::False(counterexample) => found = Some(counterexample),
                _ => return elsewhere,
            }
        }
        let Some(found) = found else { return elsewhere };
        let argument = format!(
            "Induction on the rules proves that the claim gives the right {} at every position \
             that play can reach from this one, and this one's value follows from its options.",
            if has_nimbers || largest_heap.is_some() { "nimber" } else { "winner" }
        );
        // At an earlier position the claim can still be false in what it says of a nimber that the
        // candidate does not fix, and in how it compares kinds or games.
        let says_more = !has_nimbers && level != Some(0)
            || (statement.has_kinds || !self.others.is_empty()) && statement.has_lookups();
        Ok(Inducted::False(Counterexample { is_first: is_first && !says_more, ..found }, argument))
    }
}

struct Proposed<'a> {
    proposal: Proposal<'a>,
    /// Whether the last coordinate is a Nim heap beside the claim's game.
    has_heap: bool,
}

impl Describe for Proposed<'_> {
    fn allows(&self, arithmetic: &mut Arithmetic, kind: usize, width: usize) -> Decided<Formula> {
        let Proposal { statement, from, symmetries, known, others } = self.proposal;
        let (mut tracks, position) = (statement.tracks(), statement.position(kind));
        let next = tracks.len() as Track;
        let supposed = Supposed { statement, position: &position, nimber: next, others };
        let at = statement.at(arithmetic, &supposed, &position)?;
        let is_true = if symmetries.is_empty() {
            let claim = arithmetic.test(&statement.claim, &at)?;
            claim.outside.or(&claim.value.and(&!claim.fault))
        } else {
            !at.sentence(arithmetic, from)?.fails
        };
        tracks.push(next);
        let meaning = format!("The claim is true of a position whose nimber is X{next}.");
        let is_true = Predicate::new("claim", &meaning, tracks.len(), is_true.only(&tracks));
        let nimber = if self.has_heap { arithmetic.fresh() } else { next };
        tracks[next as usize] = nimber;
        let in_order = |order: &Vec<usize>| {
            let (mut tracks, first) = (tracks.clone(), statement.open());
            order
                .iter()
                .enumerate()
                .for_each(|(to, from)| tracks[first + to] = (first + from) as Track);
            is_true.of(&tracks)
        };
        let mut allows = vec![is_true.of(&tracks)];
        allows.extend(symmetries.iter().skip(1).map(in_order));
        if let Some(known) = known {
            let (known, _) = known.values(arithmetic.numeration)?.at(arithmetic, &position)?;
            allows.push(arithmetic.equal(&Term::track(nimber), &known)?);
        }
        if self.has_heap {
            let is_heap = arithmetic.equal(&Term::track(nimber), &Term::track(next))?;
            allows.push(!is_heap.differs_from(&Formula::is(width as Track, 0)));
        }
        Ok(Formula::all(allows))
    }

    fn has_nimbers(&self) -> Option<bool> {
        let statement = self.proposal.statement;
        let reads_nimbers =
            statement.variables.contains(&Some(Variable::Nimber)) || statement.has_lookups();
        (self.has_heap || !reads_nimbers).then_some(false)
    }

    fn numeration(&self) -> Option<Numeration> {
        let mut laws = self.proposal.known.iter().chain(self.proposal.others);
        laws.find_map(|law| Some(law.inductive()?.numeration()))
    }

    fn in_words(&self) -> String {
        let Proposal { statement, symmetries, known, .. } = self.proposal;
        let (claim, filter) = statement.as_written();
        let mut words = format!("`{claim}`");
        if let Some(filter) = filter.filter(|_| !symmetries.is_empty()) {
            words += &format!(" where `{filter}`");
        }
        if symmetries.len() > 1 {
            words += &format!(", in {} orders of the coordinates", symmetries.len());
        }
        if known.is_some() {
            words += ", together with a law of who wins";
        }
        words
    }
}

/// The nimbers of a claim that is about one position of its own game.
struct Supposed<'a> {
    statement: &'a Statement,
    position: &'a [Term],
    nimber: Track,
    others: &'a [&'a Law],
}

impl Nimbers for Supposed<'_> {
    fn at(
        &self,
        arithmetic: &mut Arithmetic,
        game: usize,
        position: &[Term],
    ) -> Decided<(Term, Formula)> {
        if let Some(other) = game.checked_sub(1) {
            let law = self.others.get(other).ok_or(Unproved::NotWhole)?;
            return law.values(arithmetic.numeration)?.at(arithmetic, position);
        }
        let mut are_same =
            position.iter().zip(self.position).map(|(given, own)| given.is_same(own));
        let is_own_kind = !self.statement.has_kinds || are_same.next() == Some(true);
        if !are_same.all(|is_same| is_same) {
            return Err(Unproved::NotWhole);
        }
        // Another kind with the same coordinates is taken to have a nimber that suits the claim.
        let nimber = if is_own_kind { self.nimber } else { arithmetic.fresh() };
        Ok((Term::track(nimber), Formula::constant(false)))
    }
}
