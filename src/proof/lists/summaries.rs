//! Summaries as terms: that of one entry, that of lists side by side, and which summaries exist.

use itertools::chain;

use super::closure::{Levels, Step};
use super::context::{Context, Names, fixed};
use super::summary::{ENTRY, LEFT, RIGHT, Recipe, Summary, field_name};
use crate::automata::{Formula, Track};
use crate::proof::sentence::{Decided, Term, Unproved};

/// The summary of some list.
#[derive(Clone)]
pub(super) struct Fields {
    pub(super) terms: Vec<Term>,
    /// Whether the list meets the demands of the domain. The terms mean nothing otherwise.
    pub(super) is_met: Formula,
    /// Whether the list is plainly empty.
    is_empty: bool,
}

impl Fields {
    /// The variables by which expressions read the summary of `list`.
    pub(super) fn named(&self, list: &str) -> Names {
        self.terms
            .iter()
            .enumerate()
            .map(|(index, term)| (field_name(list, index), term.clone()))
            .collect()
    }
}

pub(super) struct Summaries {
    pub(super) summary: Summary,
    pub(super) of_entry: Recipe,
    pub(super) of_join: Recipe,
    bounds: Vec<Option<i64>>,
}

/// The summary that `recipe` gives, and where it has no value.
fn follow(
    recipe: &Recipe,
    names: &Names,
    bounds: &[Option<i64>],
    context: &mut Context,
) -> Decided<(Fields, Formula)> {
    let is_met = context.test(&recipe.is_met, names)?;
    let (mut terms, mut faults) = (Vec::new(), Vec::new());
    for (field, bound) in recipe.fields.iter().zip(bounds) {
        let field = context.evaluate(field, names)?;
        terms.push(field.value.within(Some(0), bound.map(i128::from)));
        faults.push(field.fault);
    }
    let fault = is_met.fault.or(&is_met.value.and(&Formula::any(faults)));
    Ok((Fields { terms, is_met: is_met.value, is_empty: false }, fault))
}

impl Summaries {
    pub(super) fn new(summary: Summary) -> Self {
        Self {
            of_entry: summary.of_entry(),
            of_join: summary.of_join(),
            bounds: summary.bounds(),
            summary,
        }
    }

    /// The number of fields.
    pub(super) fn width(&self) -> usize {
        self.bounds.len()
    }

    pub(super) fn empty(&self) -> Fields {
        Fields {
            terms: vec![Term::constant(0); self.width()],
            is_met: Formula::constant(true),
            is_empty: true,
        }
    }

    /// The summary on these `tracks`. A formula in it means something only where that summary
    /// exists.
    pub(super) fn on(&self, tracks: &[Track]) -> Fields {
        let term = |(&track, bound): (&Track, &Option<i64>)| {
            Term::track(track).within(None, bound.map(i128::from))
        };
        Fields {
            terms: tracks.iter().zip(&self.bounds).map(term).collect(),
            is_met: Formula::constant(true),
            is_empty: false,
        }
    }

    fn single(&self, entry: &Term, context: &mut Context) -> Decided<(Fields, Formula)> {
        follow(&self.of_entry, &vec![(ENTRY.to_owned(), entry.clone())], &self.bounds, context)
    }

    fn pair(
        &self,
        left: &Fields,
        right: &Fields,
        context: &mut Context,
    ) -> Decided<(Fields, Formula)> {
        follow(
            &self.of_join,
            &[left.named(LEFT), right.named(RIGHT)].concat(),
            &self.bounds,
            context,
        )
    }

    pub(super) fn of_entry(&self, entry: Track, context: &mut Context) -> Decided<Fields> {
        Ok(self.single(&Term::track(entry), context)?.0)
    }

    /// The summary of some `lists` side by side.
    pub(super) fn joined<'a>(
        &self,
        lists: impl IntoIterator<Item = &'a Fields>,
        context: &mut Context,
    ) -> Decided<Fields> {
        let mut lists = lists.into_iter().filter(|list| !list.is_empty);
        let first = lists.next().cloned().unwrap_or_else(|| self.empty());
        lists.try_fold(first, |left, right| {
            let whole = self.pair(&left, right, context)?.0;
            Ok(Fields {
                is_met: Formula::all([left.is_met, right.is_met.clone(), whole.is_met]),
                ..whole
            })
        })
    }

    /// For each field of `list`, the formula that it is on its one of `tracks`.
    pub(super) fn each_on(
        &self,
        list: &Fields,
        tracks: &[Track],
        context: &mut Context,
    ) -> Decided<Vec<Formula>> {
        tracks
            .iter()
            .zip(&list.terms)
            .map(|(&track, term)| context.arithmetic.equal(&Term::track(track), term))
            .collect()
    }

    /// Says that `list` meets the demands, and has its summary on `tracks`.
    pub(super) fn is_on(
        &self,
        list: &Fields,
        tracks: &[Track],
        context: &mut Context,
    ) -> Decided<Formula> {
        Ok(Formula::all(chain([list.is_met.clone()], self.each_on(list, tracks, context)?)))
    }

    /// Says that `list` has the summary of the empty list.
    pub(super) fn is_empty(&self, list: &Fields, context: &mut Context) -> Decided<Formula> {
        Ok(Formula::all(
            list.terms
                .iter()
                .map(|it| context.arithmetic.is_zero(it))
                .collect::<Decided<Vec<_>>>()?,
        ))
    }

    /// A set with the summary of every list that meets the demands. Every field of those has a
    /// value.
    pub(super) fn existing(&self, context: &mut Context) -> Decided<Levels> {
        let (state, old, entry) = (
            context.arguments(self.width())?,
            context.fresh(self.width()),
            context.arithmetic.fresh(),
        );
        let (single, entry_fault) = self.single(&Term::track(entry), context)?;
        let longer = self.joined([&self.on(&old), &single], context)?;
        let step = Step { formula: self.is_on(&longer, &state, context)?, old, entry };
        let counters: Vec<_> =
            self.summary.counters().into_iter().map(|field| state[field]).collect();
        let name = ("summaries", "Some summaries, with that of the empty list.");
        let mut levels =
            Levels::new(name, state.clone(), &fixed(&state, &vec![0; state.len()]), context);
        if !context.excludes("The summary of each entry has a value.", &entry_fault)? {
            return Err(Unproved::NoSummary);
        }
        while levels.grow(&step, &counters, context)? {}
        let [left, right] = [(); 2].map(|()| context.fresh(self.width()));
        let fault = self.pair(&self.on(&left), &self.on(&right), context)?.1;
        let fault =
            Formula::all([fault, levels.has(&left, context)?, levels.has(&right, context)?]);
        context
            .excludes("The summary of two lists side by side has a value.", &fault)?
            .then_some(levels)
            .ok_or(Unproved::NoSummary)
    }
}
