//! One change of coordinates, carried through the quantifiers and predicates of a formula.
//!
//! A number that is divided, or is an exponent, must be coded, and so must each number that shares a
//! comparison with a coded one, unless it is small. That choice only has to be good: each atom is
//! rewritten exactly for the sorts that its tracks have been given, or else is refused.

use std::collections::{BTreeMap, BTreeSet};

use super::bounds::{Bound, BoundFinder, Bounds};
use super::quotients::{Atoms, is_within};
use super::{equations, powers, quotients, terms};
use crate::automata::budget::Stop;
use crate::automata::diagram::Map;
use crate::automata::formula::Form;
use crate::automata::layout::{Change, Code};
use crate::automata::{Formula, Predicate, Track};

/// How a track holds its number. A track without a sort holds any number, as it is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum Sort {
    /// As it is, and within this bound.
    Small(Bound),
    Coded,
}

pub(super) type Sorts = BTreeMap<Track, Sort>;

/// Disjoint sets of tracks, in each of which all are coded or none is.
#[derive(Clone, Default)]
struct Classes(Vec<BTreeSet<Track>>);

/// Where the modulus has one value, a larger constant is split by it too.
const LARGEST_PLAIN: u128 = 16;

/// Stands in the class that must be coded.
const CODED: Track = Track::MAX;

impl Classes {
    fn join(&mut self, tracks: impl IntoIterator<Item = Track>) {
        let mut class: BTreeSet<_> = tracks.into_iter().collect();
        let (meeting, others) =
            self.0.drain(..).partition::<Vec<_>, _>(|it| !it.is_disjoint(&class));
        class.extend(meeting.into_iter().flatten());
        self.0 = others;
        self.0.push(class);
    }
}

/// What is known where a part of a formula is rewritten.
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
struct Place {
    /// Whether the tracks of the modulus mean what they do in the whole formula.
    has_parameters: bool,
    /// The value of the modulus, if the whole formula fixes it.
    fixed: Option<i128>,
}

#[derive(Clone)]
pub(super) struct Rewriter {
    change: Change,
    pub(super) has_succeeded: bool,
    place: Place,
    /// Says what the track of the modulus holds, if there is one.
    definition: Formula,
    /// Only a modulus makes numbers small.
    finder: Option<BoundFinder>,
    /// These three are by identity. The formula is kept so that no other can take its address.
    classes: Map<(usize, Bounds), (Formula, Classes)>,
    rewritten: Map<(usize, Sorts, Place), (Formula, Formula)>,
    predicates: Map<usize, Predicate>,
}

impl Rewriter {
    pub(super) fn new(change: Change) -> Self {
        let (finder, definition) = match &change.code {
            Code::Quotients(modulus) => {
                (Some(BoundFinder::new(modulus)), modulus.is_on(change.stage.modulus()))
            }
            Code::Powers => (None, Formula::constant(true)),
        };
        let (classes, rewritten, predicates) = Default::default();
        Self {
            change,
            has_succeeded: false,
            place: Place::default(),
            definition,
            finder,
            classes,
            rewritten,
            predicates,
        }
    }

    /// `formula` in the new coordinates, and those of its free tracks that are coded. If the code has
    /// a modulus, that gets a free track too.
    pub(super) fn whole(&mut self, formula: &Formula) -> Result<(Formula, Vec<Track>), Stop> {
        let mut sorts = Sorts::new();
        if let Code::Quotients(modulus) = &self.change.code {
            self.place =
                Place { has_parameters: true, fixed: quotients::fixed_value(modulus, formula) };
            sorts.insert(self.change.stage.modulus(), Sort::Small(Bound::MODULUS));
        }
        let body = self.definition.and(formula);
        let (whole, coded) = self.with_sorts_for(formula.free(), &body, sorts)?;
        self.has_succeeded = true;
        Ok((whole, coded))
    }

    /// Gives a sort to each of `tracks`, beside the `sorts` of the other tracks of `body`. Returns
    /// `body` in the new coordinates, restricted to what the sorts allow, and the coded ones of `tracks`.
    fn with_sorts_for(
        &mut self,
        tracks: &[Track],
        body: &Formula,
        mut sorts: Sorts,
    ) -> Result<(Formula, Vec<Track>), Stop> {
        let bounds = self.with_bounds_for(tracks, body, small(&sorts));
        let is_coded = |track: &Track| *track == CODED || sorts.get(track) == Some(&Sort::Coded);
        let classes = self.classes(body, &bounds).0.into_iter();
        let classes = classes.filter(|class| class.iter().any(is_coded));
        let coded: Vec<_> = classes.flatten().filter(|track| tracks.contains(track)).collect();
        sorts.extend(coded.iter().map(|&track| (track, Sort::Coded)));
        sorts.extend(tracks.iter().filter_map(|&it| Some((it, Sort::Small(*bounds.get(&it)?)))));
        let rewritten = self.rewrite(body, &sorts)?;
        // The other tracks are within their sorts wherever the result matters. To say so here keeps the
        // automata from working out what follows elsewhere.
        let mut ranges = Vec::new();
        let is_read = |track: &Track| rewritten.free().contains(track);
        if let Code::Quotients(modulus) = &self.change.code
            && self.place.has_parameters
            && modulus.tracks().chain([self.change.stage.modulus()]).all(|it| is_read(&it))
        {
            ranges.push(self.rewrite(&self.definition.clone(), &sorts)?);
        }
        let own = sorts.iter().filter(|(track, _)| tracks.contains(track) || is_read(track));
        ranges.extend(own.map(|(&track, &sort)| self.range(track, sort)));
        Ok((Formula::all(ranges).and(&rewritten), coded))
    }

    /// Says that `track` holds what its `sort` allows.
    fn range(&self, track: Track, sort: Sort) -> Formula {
        match (sort, &self.change.code) {
            (Sort::Small(bound), _) => is_within(self.change.stage, track, bound),
            (_, Code::Quotients(_)) => is_within(self.change.stage, track, Bound::REMAINDER),
            (_, Code::Powers) => powers::is_power(track),
        }
    }

    /// `bounds`, and those on `tracks` that `body` implies.
    fn with_bounds_for(&mut self, tracks: &[Track], body: &Formula, mut bounds: Bounds) -> Bounds {
        let implied = self.finder.as_mut().map(|finder| finder.implied(body, &bounds));
        bounds.extend(implied.into_iter().flatten().filter(|it| tracks.contains(&it.0)));
        bounds
    }

    /// The classes of the free tracks of `formula` that have no `bounds`.
    fn classes(&mut self, formula: &Formula, bounds: &Bounds) -> Classes {
        let key = (formula.identity(), of_free(formula, bounds));
        if let Some((_, classes)) = self.classes.get(&key) {
            return classes.clone();
        }
        let (bounds, mut classes) = (&key.1, Classes::default());
        let is_large = |track: &Track| !bounds.contains_key(track);
        match (formula.form(), &self.change.code) {
            (Form::Linear(_), _) => classes.join(formula.free().iter().copied().filter(is_large)),
            (Form::Division(modulus, [dividend, ..]), Code::Quotients(own)) if modulus == own => {
                classes.join([*dividend, CODED].into_iter().filter(is_large));
            }
            (Form::Power([exponent, _]), Code::Powers) => classes.join([*exponent, CODED]),
            (Form::Exists(hidden, body), _) => {
                let bounds = self.with_bounds_for(hidden, body, bounds.clone());
                classes = self.classes(body, &bounds);
                classes.0.iter_mut().for_each(|class| class.retain(|it| !hidden.contains(it)));
            }
            (Form::Call(predicate, arguments), _) => {
                let outer = |it| if it == CODED { it } else { predicate.argument(arguments, it) };
                for class in self.classes(&predicate.body, &passed(predicate, arguments, bounds)).0
                {
                    classes.join(class.into_iter().map(outer));
                }
            }
            (form, _) => {
                for part in form.parts() {
                    self.classes(part, bounds).0.into_iter().for_each(|class| classes.join(class));
                }
            }
        }
        classes.0.retain(|class| class.len() > 1);
        self.classes.insert(key, (formula.clone(), classes.clone()));
        classes
    }

    /// A formula that agrees with `formula` wherever the tracks hold what their `sorts` allow.
    fn rewrite(&mut self, formula: &Formula, sorts: &Sorts) -> Result<Formula, Stop> {
        // A part without large constants is the same for every modulus, and so is its automaton.
        let fixed = self.place.fixed.filter(|_| formula.largest_bound() > LARGEST_PLAIN);
        let key = (formula.identity(), of_free(formula, sorts), Place { fixed, ..self.place });
        if formula.is_automatic() && !key.1.values().any(|&sort| sort == Sort::Coded) {
            return Ok(formula.clone());
        }
        if let Some((_, rewritten)) = self.rewritten.get(&key) {
            return Ok(rewritten.clone());
        }
        let sorts = &key.1;
        let rewritten = match formula.form() {
            Form::Exists(hidden, body) => {
                let body = &match self.change.code {
                    Code::Quotients(_) => hidden.iter().fold(body.clone(), |body, &track| {
                        equations::without(track, &body).unwrap_or(body)
                    }),
                    Code::Powers => body.clone(),
                };
                let hidden =
                    &Vec::from_iter(hidden.iter().copied().filter(|it| body.free().contains(it)));
                let is_same = |track| !hidden.contains(&track);
                let (body, coded) = self
                    .inside(body, is_same, |it| it.with_sorts_for(hidden, body, sorts.clone()))?;
                let quotients = coded.into_iter().map(|track| self.change.stage.quotient(track));
                body.exists(hidden.iter().copied().chain(quotients))
            }
            Form::Call(predicate, arguments) => self.call(predicate, arguments, sorts)?,
            _ => match formula.with_parts(|part| self.rewrite(part, sorts)) {
                Some(joined) => joined?,
                None => self.atom(formula, sorts, fixed)?,
            },
        };
        self.rewritten.insert(key, (formula.clone(), rewritten.clone()));
        Ok(rewritten)
    }

    /// Does some `work` on `inner`, given which of its tracks mean the same as around it.
    fn inside<T>(
        &mut self,
        inner: &Formula,
        is_same: impl Fn(Track) -> bool,
        work: impl FnOnce(&mut Self) -> T,
    ) -> T {
        let outer = self.place.has_parameters;
        if let Code::Quotients(modulus) = &self.change.code {
            self.place.has_parameters &=
                modulus.tracks().filter(|it| inner.free().contains(it)).all(is_same);
        }
        let result = work(self);
        self.place.has_parameters = outer;
        result
    }

    fn call(
        &mut self,
        predicate: &Predicate,
        arguments: &[Track],
        sorts: &Sorts,
    ) -> Result<Formula, Stop> {
        let Predicate { name, meaning, body, .. } = predicate;
        let outer = |formal| predicate.argument(arguments, formal);

        let inner = of_free(body, &passed(predicate, arguments, sorts));
        let rewritten = self.inside(body, |it| outer(it) == it, |it| it.rewrite(body, &inner))?;
        // A certificate tells predicates apart by the address of their meaning.
        let made = || Predicate {
            name,
            meaning: (**meaning).into(),
            formals: rewritten.free().into(),
            body: rewritten.clone(),
        };
        let changed = self.predicates.entry(rewritten.identity()).or_insert_with(made);
        let stage = self.change.stage;
        let argument = |&formal: &Track| match stage.dividend(formal) {
            Some(dividend) => stage.quotient(outer(dividend)),
            None if formal == stage.modulus() => formal,
            None => outer(formal),
        };
        Ok(changed.of(&Vec::from_iter(changed.formals.iter().map(argument))))
    }

    fn atom(&self, formula: &Formula, sorts: &Sorts, fixed: Option<i128>) -> Result<Formula, Stop> {
        let Change { code, stage } = &self.change;
        let is_coded = |track: &Track| sorts.get(track) == Some(&Sort::Coded);
        let atoms = Atoms { stage: *stage, fixed, sorts };
        match (formula.form(), code) {
            (Form::Linear(constraint), Code::Quotients(_)) => {
                let terms = terms(formula, &constraint.coefficients);
                atoms.linear(Vec::new(), terms, constraint.bound, constraint.is_equality)
            }
            (Form::Linear(constraint), Code::Powers) if formula.free().iter().all(is_coded) => {
                powers::linear(constraint, formula.free())
            }
            (Form::Division(modulus, tracks), Code::Quotients(own)) if modulus == own => {
                if self.place.has_parameters {
                    atoms.division(*tracks)
                } else {
                    Err(quotients::OUT_OF_REACH)
                }
            }
            (Form::Power([exponent, power]), Code::Powers) => {
                let is_apt = is_coded(exponent) && !is_coded(power);
                let same = Formula::linear([(*exponent, 1), (*power, -1)], 0, true);
                is_apt.then_some(same).ok_or(powers::OUT_OF_REACH)
            }
            _ if !formula.free().iter().any(is_coded) => Ok(formula.clone()),
            (_, Code::Quotients(_)) => Err(quotients::OUT_OF_REACH),
            (_, Code::Powers) => Err(powers::OUT_OF_REACH),
        }
    }
}

fn small(sorts: &Sorts) -> Bounds {
    let bound = |(&track, sort): (&Track, &Sort)| match *sort {
        Sort::Small(bound) => Some((track, bound)),
        Sort::Coded => None,
    };
    sorts.iter().filter_map(bound).collect()
}

/// What is `known` of the free tracks of `formula`.
fn of_free<T: Copy>(formula: &Formula, known: &BTreeMap<Track, T>) -> BTreeMap<Track, T> {
    formula.free().iter().filter_map(|track| Some((*track, *known.get(track)?))).collect()
}

/// What is `known` of the `arguments`, by the tracks that they have inside `predicate`.
fn passed<T: Copy>(
    predicate: &Predicate,
    arguments: &[Track],
    known: &BTreeMap<Track, T>,
) -> BTreeMap<Track, T> {
    let pairs = predicate.formals.iter().zip(arguments);
    pairs.filter_map(|(&formal, argument)| Some((formal, *known.get(argument)?))).collect()
}
