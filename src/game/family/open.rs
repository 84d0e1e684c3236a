//! Families with a range that has no end, as the games in which such names are coordinates.

use std::sync::Arc;

use super::odometer::{Odometer, sampled};
use super::ranges::Range;
use super::{Family, Member, Recipe, Template};
use crate::error::{Error, ErrorKind, Result};
use crate::expr::{Binding, Comparison, Expr, Kind, Scope};
use crate::game::Game;
use crate::rules::file::Parameters;

/// Up to this many combinations of the names with finitely many values each get a proof of their
/// own. With more, those names that take numbers are left open too.
const MOST_SEPARATE: usize = 32;

/// The most members from which a law is guessed.
const MOST_SAMPLES: usize = 256;

/// Infinitely many members of a family: those in which some names have given values.
#[derive(Clone, Debug)]
pub(crate) struct Subfamily {
    pub(crate) parameters: Parameters,
    /// True of some natural numbers for the open names if any of them can be negative.
    pub(crate) has_negatives: Expr,
}

impl Family {
    /// Whether some range has no end. Only the first members are listed then.
    pub fn is_open(&self) -> bool {
        self.ranges.iter().any(|range| range.open_from().is_some())
    }

    /// Fails if the members cannot all be listed.
    pub(crate) fn require_an_end(&self) -> Result<()> {
        let open = self.ranges.iter().find(|range| range.open_from().is_some());
        open.map_or(Ok(()), |range| Err(range.needs_an_end()))
    }

    /// The first value of the name with this `index`, if its range has no end.
    pub(crate) fn open_from(&self, index: usize) -> Option<&Expr> {
        self.ranges[index].open_from()
    }

    /// The first and the last value of the name with this `index`, if it takes all between two constants.
    pub(crate) fn constant_range(&self, index: usize) -> Option<(i64, i64)> {
        let [(first, within)] = &self.ranges[index].stretches(&[])?[..] else { return None };
        let last = within.children().get(2).copied()?;
        Scope::default().constant(first).zip(Scope::default().constant(last))
    }

    /// How many values of each range without an end are listed.
    pub(crate) fn sampled(&self) -> usize {
        sampled(&self.ranges)
    }

    /// This family, with only those members that meet the `conditions` which speak of its names
    /// alone. If none of the first members does, all of them are still listed.
    pub(crate) fn restricted(&self, conditions: &[Expr]) -> Self {
        let mut family = self.clone();
        let is_foreign = |part: &Expr| match &part.kind {
            Kind::Name(name) | Kind::Set(name) => self.names().all(|own| own != name),
            kind => matches!(kind, Kind::Call(..) | Kind::Fold(_)),
        };
        for condition in conditions.iter().filter(|it| !it.contains(&is_foreign)) {
            let last = family.ranges.iter_mut().rfind(|range| condition.uses(&range.name));
            last.into_iter().for_each(|range| range.conditions.push(condition.clone()));
        }
        if family.members().next().is_none() {
            family.ranges = family.ranges.iter().map(Range::unfiltered).collect();
        }
        family
    }

    /// Parts of an open family that hold all its members.
    pub(crate) fn subfamilies(&self) -> Result<Vec<Subfamily>> {
        for opens_numbers in [false, true] {
            let (mut open, mut others) = (Vec::<&Range>::new(), Vec::new());
            for range in &self.ranges {
                let is_open = range.open_from().is_some()
                    || open.iter().any(|outer| range.uses(&outer.name))
                    || opens_numbers && range.stretches(&[]).is_some();
                match is_open {
                    true => open.push(range),
                    false => others.push(range.unfiltered()),
                }
            }
            let (mut odometer, mut settings) = (Odometer::default(), Vec::new());
            while settings.len() <= MOST_SEPARATE && odometer.turn(&others)? {
                settings.push(odometer.bindings.clone());
            }
            if settings.len() <= MOST_SEPARATE {
                return settings.into_iter().map(|bound| self.subfamily(bound, &open)).collect();
            }
        }
        Err(Error::limit(format_args!("more than {MOST_SEPARATE} sets would each need a proof")))
    }

    fn subfamily(&self, bound: Vec<(String, Binding)>, open: &[&Range]) -> Result<Subfamily> {
        let (mut scope, mut negatives) = (Vec::new(), Vec::new());
        for range in open {
            let Some(stretches) = range.stretches(&bound) else {
                let name = &range.name;
                return Err(Error::limit(format_args!("`{name}` takes infinitely many sets")));
            };
            let (firsts, conditions): (Vec<_>, Vec<_>) = stretches.into_iter().unzip();
            let is_negative = |first| Expr::compare(first, Comparison::Less, Expr::number(0));
            let is_negative = Expr::any(firsts.into_iter().map(is_negative).collect());
            negatives.push(Expr::all([&scope[..], &[is_negative]].concat()));
            scope.push(Expr::any(conditions));
        }
        let conditions = self.ranges.iter().flat_map(|range| &range.conditions);
        scope.extend(conditions.map(|condition| condition.substitute(&bound)));
        let open: Vec<_> = open.iter().map(|range| range.name.clone()).collect();
        let sample = |Member { bindings, .. }: Member| {
            bound.iter().all(|binding| bindings.contains(binding)).then_some(())?;
            let value = |name: &String| match bindings.iter().find(|it| it.0 == *name)?.1 {
                Binding::Number(value) => Some(value),
                Binding::Set(_) => None,
            };
            open.iter().map(value).collect()
        };
        let samples = self.members().map_while(Result::ok).filter_map(sample);
        let samples = samples.take(MOST_SAMPLES).collect();
        let parameters = Parameters { bound, open, scope, samples };
        Ok(Subfamily { parameters, has_negatives: Expr::any(negatives) })
    }

    /// Fails if the games of `template` have no rules that are formulas in the open names. Their tables
    /// mostly grow too fast for even the first members.
    pub(crate) fn require_formulas(&self, template: &dyn Template) -> Result<()> {
        let subfamily = self.is_open().then(|| self.subfamilies().ok()?.pop()).flatten();
        match subfamily.map(|it| template.general(&it.parameters)) {
            Some(Err(error)) if error.kind() == ErrorKind::Input => Err(error),
            _ => Ok(()),
        }
    }

    /// If the number of coordinates has no end: the name for it, its least value, and the same
    /// family as games of lists, without that name.
    pub(crate) fn as_lists(&self) -> Option<(String, i64, Self)> {
        let (name, game) = self.template.as_lists().filter(|_| self.measure.is_none())?;
        let index = self.names().position(|own| own == name)?;
        let least = Scope::default().constant(self.open_from(index)?)?;
        let mut family = Self { template: Arc::new(game), ..self.clone() };
        family.ranges.remove(index);
        family.spelling.remove(index);
        family.ranges.iter().all(|range| !range.uses(&name)).then_some((name, least, family))
    }

    /// One game for all the members with these `parameters`. If they have the same rules, it is that.
    pub(crate) fn general(&self, parameters: &Parameters) -> Result<Game> {
        let game = self.played(self.template.general(parameters)?);
        if game.plain().is_some() {
            return Err(Error::input("no such proof covers a loopy game, remoteness or suspense"));
        }
        Ok(game)
    }

    /// The member whose names have these values, which may be given in any order.
    pub(crate) fn member_at(&self, mut bindings: Vec<(String, Binding)>) -> Result<Option<Member>> {
        bindings.sort_by_key(|binding| self.names().position(|name| name == binding.0));
        self.make(Recipe { bindings, variant: 0 })
    }
}
