//! The step of the induction, and the least position at which it fails.

use std::sync::Arc;

use super::law::{InductiveLaw, Proof};
use super::moves::{Move, Moves, Place, Rules};
use super::termination::Descent;
use super::{Attempt, Describe, Refutation};
use crate::automata::{Bitwise, Formula, Numeration, Predicate, Solver, Track};
use crate::nimber::Convention;
use crate::proof::sentence::{
    Arithmetic, Decided, KindValues, Term, Unproved, Values, at_point, upper_bound,
};

/// The step for one kind of position.
pub(super) struct Step {
    /// Each condition in words, with the positions that break it.
    pub(super) failures: Vec<(&'static str, Formula)>,
    /// Relates a position to the values that its options leave open. The least is its own.
    follows: Formula,
}

impl Proof {
    /// Writes out the induction for `candidate`. `descent` must be that of `rules`.
    pub(super) fn unchecked(
        rules: &Arc<Rules>,
        descent: &Descent,
        candidate: &dyn Describe,
        numeration: Numeration,
        mut solver: Solver,
    ) -> Decided<Self> {
        if candidate.numeration().is_some() {
            solver.prefer_high_digits();
        }
        let mut moves = Moves::new(rules, numeration)?;
        let (values, undefined) = described(rules, &mut moves, candidate, &mut solver)?;
        let mut steps = Vec::new();
        for (kind, undefined) in undefined.into_iter().enumerate() {
            let mut step = match values.has_nimbers {
                true => Step::for_nimbers(&mut moves, &values, kind)?,
                false => Step::for_outcomes(&moves, &values, kind, rules.convention),
            };
            step.failures.insert(0, ("The law gives every position a value.", undefined));
            steps.push(step);
        }
        let (automata, stated) = (values.automata(&mut solver)?, candidate.in_words());
        let (rules, descent) = (rules.clone(), descent.clone());
        Ok(Self { rules, moves, descent, values, automata, steps, stated, solver })
    }

    /// Decides every condition of the step.
    pub(super) fn check(mut self) -> Decided<Attempt> {
        let Self { moves, descent, values, steps, solver, .. } = &mut self;
        for (_, failure) in steps.iter().flat_map(|step| &step.failures) {
            if solver.is_satisfiable(failure)? {
                return refute(moves, descent, values, steps, solver).map(Attempt::Refuted);
            }
        }
        Ok(Attempt::Proved(InductiveLaw(Arc::new(self), Vec::new())))
    }
}

/// What `candidate` says, and for each kind the positions of which it says nothing possible.
fn described(
    rules: &Rules,
    moves: &mut Moves,
    candidate: &dyn Describe,
    solver: &mut Solver,
) -> Decided<(Values, Vec<Formula>)> {
    let (position, width) = (moves.position.clone(), moves.position.len());
    let (value, other) = (width as Track, width as Track + 1);
    let with = |track| [&position[..], &[track]].concat();
    let mut allowed = Vec::new();
    for (kind, domain) in moves.domains.iter().enumerate() {
        let allows = candidate.allows(&mut moves.arithmetic, kind, width)?.only(&with(value));
        let meaning = format!(
            "{}({}) may have the value X{width}, according to {}.",
            rules.kinds[kind].name,
            rules.columns.join(", "),
            candidate.in_words()
        );
        allowed.push(KindValues::of_nimbers(domain, width, &allows, &meaning));
    }
    let mut allows_two = |lower: Formula| {
        let is_lower = lower.and(&Formula::linear([(other, 1), (value, -1)], -1, false));
        let both = |kind: &KindValues| {
            let higher = kind.value.of(&with(value)).and(&is_lower).exists([value]);
            higher.and(&kind.value.of(&with(other))).exists([other])
        };
        allowed.iter().try_fold(false, |found, kind| {
            Ok::<_, Unproved>(found || solver.is_satisfiable(&both(kind))?)
        })
    };
    let has_nimbers = !rules.convention.is_misere()
        && candidate
            .has_nimbers()
            .map_or_else(|| allows_two(Formula::constant(true)).map(|two| !two), Ok)?;
    if !has_nimbers && allows_two(Formula::is(other, 0))? {
        return Err(Unproved::NotWhole);
    }
    if !has_nimbers && rules.has_sums {
        return Err(Unproved::NeedsNimbers);
    }
    let (mut kinds, mut undefined) = (Vec::new(), Vec::new());
    for (mut kind, whole) in allowed.into_iter().zip(&moves.whole_domains) {
        let has_value = kind.value.of(&with(value));
        undefined.push(kind.domain.of(&position).and(&!has_value.exists([value])));
        if has_nimbers {
            let taken = has_value.only(&[value]);
            kind.largest = upper_bound(&mut moves.arithmetic, solver, &taken, &Term::track(value))?;
        } else {
            let meaning = "The law calls this a P-position.";
            kind =
                KindValues::of_outcomes(&kind.domain, width, &kind.losing.of(&position), meaning);
        }
        kind.whole = (!rules.restatement.region.is_empty()).then(|| whole.clone());
        kinds.push(kind);
    }
    let (has_kinds, parameters, heap) =
        (rules.has_kinds, rules.parameters(), rules.restatement.heap);
    Ok((Values { has_kinds, has_nimbers, width, parameters, heap, kinds }, undefined))
}

impl Move {
    /// Says that the nim-sum of the parts is on the track `value`. The tracks of the parts, and
    /// one for the nimber of each, stay free.
    pub(super) fn has_nimber(
        &self,
        arithmetic: &mut Arithmetic,
        values: &Values,
        value: Track,
    ) -> Decided<Formula> {
        let has = |part: &Place, own| {
            values.kinds[part.kind].value.of(&[&part.tracks[..], &[own]].concat())
        };
        if let [part] = &self.parts[..] {
            return Ok(has(part, value));
        }
        let (mut conditions, mut sum) = (Vec::new(), Term::constant(0));
        for part in &self.parts {
            let own = arithmetic.fresh();
            let nimber = Term::track(own).within(None, values.kinds[part.kind].largest);
            sum = arithmetic.bitwise(Bitwise::Xor, &sum, &nimber)?;
            conditions.push(has(part, own));
        }
        conditions.push(arithmetic.equal(&Term::track(value), &sum)?);
        Ok(Formula::all(conditions))
    }

    /// Says that the option, which has at most one part, is a P-position.
    pub(super) fn is_losing(&self, values: &Values, convention: Convention) -> Formula {
        match &self.parts[..] {
            [] => Formula::constant(!convention.is_misere()),
            [part] => values.kinds[part.kind].losing.of(&part.tracks),
            _ => unreachable!("outcomes are proved only of games without sums"),
        }
    }
}

impl Step {
    fn for_nimbers(moves: &mut Moves, values: &Values, kind: usize) -> Decided<Self> {
        let (position, value) = (&moves.position, values.width as Track);
        let with = |track| [&position[..], &[track]].concat();
        let mut reached = Vec::new();
        for rule in &moves.moves[kind] {
            let leaves = rule.guard.and(&rule.has_nimber(&mut moves.arithmetic, values, value)?);
            let meaning = format!("A move of one form leaves the value X{value}.");
            let option =
                Predicate::new("option", &meaning, values.width + 1, leaves.only(&with(value)));
            reached.push(option.of(&with(value)));
        }
        let own = &values.kinds[kind].value;
        let repeats =
            reached.iter().map(|reached| own.of(&with(value)).and(reached).exists([value]));
        let is_below = Formula::linear([(value, 1), (value + 1, -1)], -1, false);
        let is_below = own.of(&with(value + 1)).and(&is_below).exists([value + 1]);
        let missed = || reached.iter().map(|reached| !reached);
        let lacks = Formula::all([is_below].into_iter().chain(missed()));
        let failures = vec![
            ("No option has the position's own value.", Formula::any(repeats)),
            ("Every smaller value is that of some option.", lacks),
        ];
        Ok(Self { failures, follows: Formula::all(missed()) })
    }

    fn for_outcomes(moves: &Moves, values: &Values, kind: usize, convention: Convention) -> Self {
        let (position, rules) = (&moves.position, &moves.moves[kind]);
        let wins = rules.iter().map(|rule| rule.guard.and(&rule.is_losing(values, convention)));
        let mut wins: Vec<_> = wins.map(|wins| wins.only(position)).collect();
        if convention.is_misere() {
            wins.push(!Formula::any(rules.iter().map(|rule| rule.guard.only(position))));
        }
        let (loses, exists) =
            (values.kinds[kind].losing.of(position), moves.domains[kind].of(position));
        let cannot_win = || wins.iter().map(|wins| !wins);
        let failures = vec![
            (
                "The player to move cannot win at once, or reach a P-position, from a P-position.",
                Formula::any(wins.iter().map(|wins| loses.and(wins))),
            ),
            (
                "From every other position, the player to move can.",
                Formula::all([exists, !&loses].into_iter().chain(cannot_win())),
            ),
        ];
        let is_positive = !Formula::is(values.width as Track, 0);
        Self { failures, follows: Formula::all(cannot_win()).or(&is_positive) }
    }
}

/// The failure that is least in an order which every move descends. The candidate is right on all
/// that play can reach from there, so the position's true value follows from its options.
fn refute(
    moves: &mut Moves,
    descent: &Descent,
    values: &Values,
    steps: &[Step],
    solver: &mut Solver,
) -> Decided<Refutation> {
    let table_order = Descent::table_order(steps.len(), values.width);
    let is_first = !solver.is_satisfiable(&table_order.violation(moves)?)?;
    let of_kind =
        |step: &Step| Formula::any(step.failures.iter().map(|it| it.1.only(&moves.position)));
    let failures: Vec<_> = steps.iter().map(of_kind).collect();
    // Play keeps the parameters, so it is enough to look at one member.
    let member = match &moves.position[..values.parameters] {
        [] => Vec::new(),
        parameters => {
            solver.least(&Formula::any(failures.clone()), parameters)?.expect("a failure")
        }
    };
    let mut least = None;
    for (kind, fails) in failures.iter().enumerate() {
        let place = Place { kind, tracks: moves.position.clone(), copies: 1 };
        let mut fails = at_point(&member).and(fails);
        if !solver.is_satisfiable(&fails)? {
            continue;
        }
        let mut key = Vec::new();
        for rank in
            if is_first { Vec::new() } else { descent.ranks(&mut moves.arithmetic, &place)? }
        {
            let track = moves.arithmetic.fresh();
            let ranked = fails.and(&moves.arithmetic.equal(&Term::track(track), &rank)?);
            let lowest = solver.least(&ranked, &[track])?.expect("a failure has a rank")[0];
            fails = fails.and(&moves.arithmetic.equal(&rank, &Term::constant(lowest))?);
            key.push(lowest);
        }
        let found = (key, kind, solver.least(&fails, &place.tracks)?.expect("a failure"));
        least = least.into_iter().chain([found]).min();
    }
    let (_, kind, coordinates) = least.expect("some kind fails");
    let open = at_point(&coordinates).and(&steps[kind].follows).only(&[values.width as Track]);
    let value = solver.least(&open, &[values.width as Track])?.ok_or(Unproved::TooLarge)?[0];
    let position =
        values.has_kinds.then_some(kind as i128).into_iter().chain(coordinates).collect();
    let is_first = is_first && member.is_empty();
    Ok(Refutation { position, value: value as u128, has_nimbers: values.has_nimbers, is_first })
}
