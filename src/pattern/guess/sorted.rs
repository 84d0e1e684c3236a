//! Formulas for the sorted positions of a symmetric game, which a paper opens with "let a ≤ b ≤ c".

use std::collections::BTreeMap;
use std::ops::RangeInclusive;

use itertools::Itertools;

use super::sample::{Point, Sample};
use super::{FAIR, Guesser, claim_where};
use crate::expr::{Binary, Comparison, Expr, Kind};
use crate::pattern::formula::{complexity, fold};

/// Two coordinates are sorted well enough by `min` and `max`, and more than five make too long a proof.
const COORDINATES: RangeInclusive<usize> = 3..=5;

/// A formula for all positions, and perhaps a shorter one for the sorted ones that it comes from.
#[derive(Clone, Debug)]
pub(crate) struct Fitted {
    pub(crate) whole: Expr,
    /// With the condition that the coordinates ascend.
    sorted: Option<(Expr, Expr)>,
}

impl Fitted {
    /// The claim that `claim` makes of the shorter formula.
    pub(crate) fn claim(&self, claim: impl Fn(Expr) -> Expr) -> Expr {
        match self.sorted.clone() {
            Some((formula, ascend)) => claim_where(ascend, claim(formula)),
            None => claim(self.whole.clone()),
        }
    }

    /// The formula for the sorted positions.
    pub(crate) fn sorted(&self) -> &Expr {
        self.sorted.as_ref().map_or(&self.whole, |sorted| &sorted.0)
    }
}

impl Guesser<'_> {
    /// The formula that `whole` finds, unless `sample` is symmetric and `sorted` finds a simpler one for
    /// its sorted positions. Only the latter then makes the long search.
    pub(crate) fn or_sorted(
        self,
        sample: &Sample,
        whole: impl FnOnce(Self) -> Option<Expr>,
        sorted: impl FnOnce(&Sample) -> Option<Expr>,
    ) -> Option<Fitted> {
        let part = sorted_part(sample);
        let whole = whole(Self { is_thorough: self.is_thorough && part.is_none(), ..self });
        let cost = whole.as_ref().map_or(usize::MAX, complexity);
        let whole = whole.map(|whole| Fitted { whole, sorted: None });
        let formula = part.filter(|_| cost > FAIR).and_then(|part| sorted(&part));
        let Some(formula) = formula.filter(|formula| complexity(formula) < cost - cost / 3) else {
            return whole;
        };
        let (coordinates, mut whole) = (sample.coordinates(), formula.clone());
        whole.for_each_mut(&mut |part| {
            if let Some(rank) = coordinates.iter().position(|coordinate| coordinate == part) {
                *part = ranked(&coordinates, rank);
            }
        });
        let links = coordinates[1..].iter().map(|next| (Comparison::AtMost, next.clone()));
        let ascend = Kind::Compare(coordinates[0].clone().into(), links.collect()).into();
        Some(Fitted { whole, sorted: Some((formula, ascend)) })
    }
}

/// The coordinate that has so many before it once they are sorted.
fn ranked(coordinates: &[Expr], rank: usize) -> Expr {
    let choices = coordinates.iter().cloned().combinations(rank + 1);
    fold(Binary::Min, choices.map(|chosen| fold(Binary::Max, chosen)))
}

/// The positions of `sample` with their coordinates sorted, if that loses nothing and leaves far fewer.
fn sorted_part(sample: &Sample) -> Option<Sample> {
    let (parameters, mut values) = (sample.parameters().len(), BTreeMap::new());
    for point in sample.points().take_while(|it| COORDINATES.contains(&(it.at.len() - parameters)))
    {
        let mut sorted = point.at.to_vec();
        sorted[parameters..].sort_unstable();
        if *values.entry(sorted).or_insert(point.value) != point.value {
            return None;
        }
    }
    let points = values.iter().map(|(at, &value)| Point { at, value });
    (1..sample.len() / 2).contains(&values.len()).then(|| sample.with(points))
}
