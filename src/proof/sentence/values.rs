//! The values of all positions of a game, as predicates.

use std::sync::Arc;

use super::{Arithmetic, Decided, Term, Unproved};
use crate::automata::{DigitTable, Formula, Numeration, Predicate, Relation, Solver, Stop, Track};
use crate::expr::Comparison;
use crate::pattern::Periodicity;
use crate::proof::ProvedPeriod;

/// The longest preperiod and period, together, that become an automaton.
const LONGEST_PATTERN: u64 = 1 << 14;

/// A description of a game's nimbers or outcomes.
#[derive(Clone, Debug)]
pub(crate) struct Values {
    pub(crate) has_kinds: bool,
    pub(crate) has_nimbers: bool,
    /// The number of coordinates, besides the kind. They are the first tracks of each predicate.
    pub(crate) width: usize,
    /// How many of those, from the first on, are open parameters.
    pub(crate) parameters: usize,
    /// If the last is a Nim heap beside the game, its largest size.
    pub(crate) heap: Option<i64>,
    pub(crate) kinds: Vec<KindValues>,
}

#[derive(Clone, Debug)]
pub(crate) struct KindValues {
    pub(crate) domain: Predicate,
    /// All positions, if the domain is only a region of them.
    pub(crate) whole: Option<Predicate>,
    /// The last track is the position's nimber, or 0 for P and 1 for N. False outside the domain.
    pub(crate) value: Predicate,
    pub(crate) losing: Predicate,
    pub(crate) largest: Option<i128>,
}

impl KindValues {
    /// `value` relates the tracks of `domain` to the next one.
    pub(crate) fn of_nimbers(
        domain: &Predicate,
        width: usize,
        value: &Formula,
        meaning: &str,
    ) -> Self {
        let tracks: Vec<_> = (0..=width as Track).collect();
        let body = domain.of(&tracks[..width]).and(value);
        let value = Predicate::new("nimber", meaning, width + 1, body);
        let is_zero = value.of(&tracks).and(&Formula::is(tracks[width], 0)).only(&tracks[..width]);
        let losing = Predicate::new("losing", "The nimber is 0.", width, is_zero);
        Self { domain: domain.clone(), whole: None, value, losing, largest: None }
    }

    pub(crate) fn of_outcomes(
        domain: &Predicate,
        width: usize,
        losing: &Formula,
        meaning: &str,
    ) -> Self {
        let tracks: Vec<_> = (0..width as Track).collect();
        let losing = Predicate::new("losing", meaning, width, domain.of(&tracks).and(losing));
        let (loses, is) = (losing.of(&tracks), |outcome| Formula::is(width as Track, outcome));
        let body = domain.of(&tracks).and(&loses.and(&is(0)).or(&is(1).and(&!&loses)));
        let value =
            Predicate::new("outcome", "The last number is 0 for P and 1 for N.", width + 1, body);
        Self { domain: domain.clone(), whole: None, value, losing, largest: Some(1) }
    }

    /// The heaps that follow a proved period.
    pub(crate) fn of_period(numeration: Numeration, proved: &ProvedPeriod) -> Decided<Self> {
        let Periodicity { preperiod, period, .. } = proved.periodicity();
        if preperiod + period > LONGEST_PATTERN {
            return Err(Unproved::TooComplex);
        }
        let early = (0..preperiod + period).map(|heap| Some(proved.nimber(heap)?.0));
        let early: Vec<_> = early.collect::<Option<_>>().ok_or(Unproved::TooLarge)?;
        Self::of_pattern(numeration, proved.first, proved.periodicity(), &early)
    }

    /// The heaps from `least` on, which follow `pattern` after the `early` values. Those reach from
    /// heap 0 to the end of the first period.
    pub(crate) fn of_pattern(
        numeration: Numeration,
        least: u64,
        pattern: Periodicity,
        early: &[u64],
    ) -> Decided<Self> {
        let Periodicity { preperiod, period, saltus } = pattern;
        let mut arithmetic = Arithmetic::new(numeration, 2);
        let past = Term::track(0).affine(1, -i128::from(preperiod))?;
        let [turns, offset] = arithmetic.divided(&past, period.into())?;
        let is_early = arithmetic.is_negative(&past)?;
        let index = Term::choice(&is_early, &Term::track(0), &offset.affine(1, preperiod.into())?);
        let rise = Term::choice(&is_early, &Term::constant(0), &turns.affine(saltus.into(), 0)?);
        let (index, table) =
            (arithmetic.magnitude(&index)?, Arc::new(DigitTable::listing(numeration, early)));
        let listed =
            arithmetic.define(|_, listed| Ok(Formula::output(&table, &[index], listed)))?;
        let nimber = arithmetic.plus(&Term::track(listed), 1, &rise)?;
        let domain = Formula::linear([(0, -1)], -i128::from(least), false);
        let domain = Predicate::new("position", "X0 is a heap.", 1, domain);
        let value = arithmetic.equal(&Term::track(1), &nimber)?;
        let largest = early.iter().max().filter(|_| saltus == 0).map(|&largest| largest.into());
        Ok(Self { largest, ..Self::of_nimbers(&domain, 1, &value, "X1 is the nimber of heap X0.") })
    }
}

impl Values {
    /// The nimber of `position`, and where it is no position. Its kind comes first if it has one, and it
    /// has neither the parameters, which are the first tracks, nor a heap beside it. What is not known
    /// of the nimber is a track that stays free.
    pub(crate) fn at(
        &self,
        arithmetic: &mut Arithmetic,
        position: &[Term],
    ) -> Decided<(Term, Formula)> {
        let (code, coordinates) = position.split_at(self.has_kinds.into());
        let (mut tracks, mut natural) = (Vec::from_iter(0..self.parameters as Track), Vec::new());
        for coordinate in coordinates {
            natural.push(!arithmetic.is_negative(coordinate)?);
            tracks.push(arithmetic.magnitude(coordinate)?);
        }
        // The nimber is v exactly where the position is lost beside a Nim heap of v.
        let mut beside = Vec::new();
        for size in 0..=self.heap.unwrap_or(0) {
            let heap = self.heap.map(|_| arithmetic.magnitude(&Term::constant(size.into())));
            beside.push(Vec::from_iter(tracks.iter().copied().chain(heap.transpose()?)));
        }
        let (mut nimber, mut exists) = (Term::constant(0), Vec::new());
        for (index, kind) in (0..).zip(&self.kinds) {
            let is_kind = match code {
                [code] => arithmetic.equal(code, &Term::constant(index))?,
                _ => Formula::constant(true),
            };
            if is_kind.truth() == Some(false) {
                continue;
            }
            let mut own = if self.has_nimbers {
                let track = arithmetic
                    .define(|_, value| Ok(kind.value.of(&[&tracks[..], &[value]].concat())))?;
                Term::track(track).within(None, kind.largest)
            } else {
                let levels = beside.iter().map(|it| arithmetic.closed(kind.losing.of(it)));
                let levels = levels.collect::<Decided<Vec<_>>>()?;
                arithmetic.first_true(&levels)?
            };
            let mut domain = arithmetic.closed(kind.domain.of(&beside[0]))?;
            if let Some(whole) = &kind.whole {
                own = Term::choice(&domain, &own, &Term::track(arithmetic.fresh()));
                domain = arithmetic.closed(whole.of(&beside[0]))?;
            }
            nimber = if exists.is_empty() { own } else { Term::choice(&is_kind, &own, &nimber) };
            exists.push(is_kind.and(&domain));
        }
        Ok((nimber, !Formula::all(natural).and(&Formula::any(exists))))
    }

    /// The least period of a `kind` of heap, as a term in the parameters, and where it has one. That is the
    /// period of who wins if it is `of_outcomes`, and otherwise it may have a saltus.
    pub(crate) fn period(
        &self,
        arithmetic: &mut Arithmetic,
        kind: usize,
        of_outcomes: bool,
    ) -> Decided<(Term, Formula)> {
        let is_whole = self.heap.is_none() && self.kinds[kind].whole.is_none();
        if self.width != self.parameters + 1 || !is_whole || !self.has_nimbers && !of_outcomes {
            return Err(Unproved::NotWhole);
        }
        let [period, start, saltus, heap] = [0, 1, 2, 3].map(|it| (self.parameters + it) as Track);
        let own = Arithmetic::new(arithmetic.numeration, self.parameters + 4);
        let own = &mut own.with_parameters(self.parameters);
        let code = self.has_kinds.then(|| Term::constant(kind as i128));
        let later = own.plus(&Term::track(heap), 1, &Term::track(period))?;
        let [here, there] =
            [Term::track(heap), later].map(|it| Vec::from_iter(code.iter().cloned().chain([it])));
        let ((here, is_outside), (there, _)) = (self.at(own, &here)?, self.at(own, &there)?);
        let differs = if of_outcomes {
            own.is_zero(&here)?.differs_from(&own.is_zero(&there)?)
        } else {
            let raised = own.plus(&here, 1, &Term::track(saltus))?;
            !own.equal(&there, &raised)?
        };
        let is_late = Formula::linear([(start, 1), (heap, -1)], 0, false);
        let lasts = !is_late.and(&is_outside.or(&differs)).exists([heap]);
        let is_period = lasts.exists([start, saltus]).and(&!Formula::is(period, 0));
        let meaning = format!("From some heap on, the values repeat with the period X{period}.");
        let is_period = Predicate::new("period", &meaning, self.parameters + 1, is_period);
        let is_period = |track| is_period.of(&Vec::from_iter((0..period).chain([track])));
        let other = arithmetic.fresh();
        let least = arithmetic.define(|_, least| {
            let is_less = Formula::linear([(other, 1), (least, -1)], -1, false);
            Ok(is_period(least).and(&!is_less.and(&is_period(other)).exists([other])))
        })?;
        Ok((Term::track(least), is_period(other).exists([other])))
    }

    /// The nimber of a `position` as [`Self::at`] takes it, if that is known and `true` comes with it.
    /// With `false`, it is the least that the nimber may be.
    pub(crate) fn nimber(
        &self,
        automata: &[Relation],
        parameters: &[i128],
        position: &[i128],
    ) -> Option<(i128, bool)> {
        let (code, coordinates) = position.split_at_checked(self.has_kinds.into())?;
        let own = [code, &parameters[..self.parameters], coordinates].concat();
        let Some(largest) = self.heap.map(i128::from) else {
            return self.read(automata, &own).map(|it| (it, self.has_nimbers || it == 0));
        };
        for size in 0..=largest {
            if self.read(automata, &[&own[..], &[size]].concat())? == 0 {
                return Some((size, true));
            }
        }
        Some((largest + 1, false))
    }

    /// The automaton of each kind's values, for [`Self::read`].
    pub(crate) fn automata(&self, solver: &mut Solver) -> Decided<Vec<Relation>> {
        let tracks: Vec<_> = (0..=self.width as Track).collect();
        self.kinds.iter().map(|kind| Ok(solver.relation(&kind.value.of(&tracks))?)).collect()
    }

    /// The value of one position with all its coordinates, if it is one.
    pub(crate) fn read(&self, automata: &[Relation], position: &[i128]) -> Option<i128> {
        let (code, coordinates) = position.split_at_checked(self.has_kinds.into())?;
        let kind = usize::try_from(code.first().copied().unwrap_or(0)).ok()?;
        let automaton = automata.get(kind).filter(|_| coordinates.len() == self.width)?;
        automaton.least(self.width as Track, coordinates)
    }
}

impl Arithmetic {
    /// The index of the first of `conditions` that holds. Where none does, it is their number plus a
    /// track that stays free.
    pub(crate) fn first_true(&mut self, conditions: &[Formula]) -> Decided<Term> {
        let beyond = Term::track(self.fresh()).affine(1, conditions.len() as i128)?;
        let choose = |later, (index, condition): (usize, _)| {
            Term::choice(condition, &Term::constant(index as i128), &later)
        };
        Ok(conditions.iter().enumerate().rfold(beyond, choose))
    }
}

/// Says that each track t is `values[t]`.
pub(crate) fn at_point(values: &[i128]) -> Formula {
    Formula::all((0..).zip(values).map(|(track, &value)| Formula::is(track, value)))
}

/// The least natural number that `term` never exceeds where `formula` holds, if automata can find one.
pub(crate) fn upper_bound(
    arithmetic: &mut Arithmetic,
    solver: &mut Solver,
    formula: &Formula,
    term: &Term,
) -> Decided<Option<i128>> {
    let bound = arithmetic.fresh();
    let exceeds =
        formula.and(&arithmetic.compare(term, Comparison::Greater, &Term::track(bound))?);
    match solver.least(&!exceeds.only(&[bound]), &[bound]) {
        Err(Stop::Inexpressible(_)) => Ok(None),
        least => Ok(least?.map(|least| least[0])),
    }
}
