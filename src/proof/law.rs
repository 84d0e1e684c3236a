//! Proved descriptions of all the values of a game.

use std::sync::Arc;

use super::sentence::{Decided, KindValues, Unproved, Values};
use super::{GridRows, InductiveLaw, ListLaw, ProvedPeriod, Target, Theorem};
use crate::automata::Numeration;
use crate::nimber::{Nimber, Outcome};
use crate::pattern::{Cones, Periodicity};

/// A proved rule that gives the nimber of every position of a game, or else who wins it.
///
/// A position is written as in a [`Table`](crate::Table), with the number of its kind first if it
/// has one. In a game of lists it is the numbers beside the list, if any, and then the entries.
#[derive(Clone, Debug)]
pub struct Law {
    /// A law has one or both of these. Periods give values and decide claims more quickly, and an
    /// induction also gives moves and a certificate.
    pub(super) repeats: Option<Repeats>,
    inductive: Option<InductiveLaw>,
    /// A game of lists has this alone.
    lists: Option<Arc<ListLaw>>,
    /// The formula of the induction, if it has this shape.
    cones: Option<Arc<Cones>>,
}

/// Values that repeat.
#[derive(Clone, Debug)]
pub(super) enum Repeats {
    Heaps(ProvedPeriod),
    /// In the order of the kinds' codes.
    Kinds(Vec<ProvedPeriod>),
    Grids(Arc<GridRows>),
}

impl Repeats {
    pub(super) fn periods(&self) -> &[ProvedPeriod] {
        match self {
            Self::Heaps(proved) => std::slice::from_ref(proved),
            Self::Kinds(kinds) => kinds,
            Self::Grids(_) => &[],
        }
    }

    fn value(&self, position: &[i64]) -> Option<u64> {
        let of_heap = |proved: &ProvedPeriod, heap: i64| {
            let heap = u64::try_from(heap).ok().filter(|&heap| heap >= proved.first)?;
            Some(proved.nimber(heap)?.0)
        };
        match (self, position) {
            (Self::Heaps(proved), &[heap]) => of_heap(proved, heap),
            (Self::Kinds(kinds), &[kind, heap]) => {
                of_heap(kinds.get(usize::try_from(kind).ok()?)?, heap)
            }
            (Self::Grids(rows), &[cols, row, col]) if row >= 0 && (0..cols).contains(&col) => {
                rows.nimber(cols as u64, row as u64, col as u64)
            }
            _ => None,
        }
    }
}

impl From<InductiveLaw> for Law {
    fn from(law: InductiveLaw) -> Self {
        Self { repeats: None, inductive: Some(law), lists: None, cones: None }
    }
}

impl From<ListLaw> for Law {
    fn from(law: ListLaw) -> Self {
        Self { repeats: None, inductive: None, lists: Some(Arc::new(law)), cones: None }
    }
}

impl From<GridRows> for Law {
    fn from(rows: GridRows) -> Self {
        Self {
            repeats: Some(Repeats::Grids(Arc::new(rows))),
            inductive: None,
            lists: None,
            cones: None,
        }
    }
}

impl Law {
    /// The nimber of `position`. `None` if that is no position, if its nimber exceeds 64 bits, or if
    /// the law says only who wins.
    pub fn nimber(&self, position: &[i64]) -> Option<Nimber> {
        self.value(position).filter(|_| self.has_nimbers()).map(Nimber)
    }

    /// Who wins `position`. `None` if that is no position, or if its nimber exceeds 64 bits.
    pub fn outcome(&self, position: &[i64]) -> Option<Outcome> {
        self.value(position).map(|value| if value == 0 { Outcome::P } else { Outcome::N })
    }

    /// Whether it gives the nimbers, and not only who wins.
    pub fn has_nimbers(&self) -> bool {
        match (&self.repeats, &self.inductive) {
            _ if self.lists.as_ref().is_some_and(|law| !law.has_nimbers()) => false,
            (None, Some(law)) => law.has_nimbers(),
            _ => self.periods().iter().all(|proved| proved.target == Target::Nimbers),
        }
    }

    /// The law region by region, if it was found in that form.
    pub fn cones(&self) -> Option<&Cones> {
        self.cones.as_deref()
    }

    /// This law, which induction has proved of the formula of `cones`.
    pub(crate) fn with_cones(self, cones: Cones) -> Self {
        Self { cones: Some(Arc::new(cones)), ..self }
    }

    /// The name of the theorem that proves it, such as "Guy–Smith".
    pub fn theorem(&self) -> &'static str {
        self.named_theorem().into()
    }

    /// What was checked and why that suffices, in whole sentences.
    pub fn argument(&self) -> String {
        if let Some(law) = &self.lists {
            return law.argument().to_owned();
        }
        match (&self.repeats, &self.inductive) {
            (Some(Repeats::Grids(rows)), _) => rows.argument(),
            (_, Some(law)) => law.argument(),
            _ => {
                let mut arguments: Vec<_> = self.periods().iter().map(|it| it.argument()).collect();
                arguments.dedup();
                arguments.join(" ")
            }
        }
    }

    pub(crate) fn named_theorem(&self) -> Theorem {
        match (&self.repeats, &self.inductive) {
            (Some(Repeats::Grids(_)), _) => Theorem::TokenGrid,
            (_, Some(_)) => Theorem::Induction,
            _ if self.lists.is_some() => Theorem::ListInduction,
            _ => self.periods()[0].theorem,
        }
    }

    /// The law of a heap game with one period, or of one that `has_kinds` with a period for each.
    /// `inductive` is the same game's law by induction, if it has one.
    pub(crate) fn of_periods(
        mut periods: Vec<ProvedPeriod>,
        has_kinds: bool,
        inductive: Option<InductiveLaw>,
    ) -> Self {
        let repeats =
            if has_kinds { Repeats::Kinds(periods) } else { Repeats::Heaps(periods.remove(0)) };
        Self { repeats: Some(repeats), inductive, lists: None, cones: None }
    }

    /// The nimber, or else 0 for P and 1 for N.
    pub(crate) fn value(&self, position: &[i64]) -> Option<u64> {
        if let Some(law) = &self.lists {
            return law.rules().has(position).ok()?.then(|| law.value(position).ok())?;
        }
        match &self.repeats {
            Some(repeats) => repeats.value(position),
            None if position.iter().any(|&coordinate| coordinate < 0) => None,
            None => self.inductive()?.value(position)?.try_into().ok(),
        }
    }

    /// One for a heap game and one for each of several kinds, if the law is periodic.
    pub(crate) fn periods(&self) -> &[ProvedPeriod] {
        self.repeats.as_ref().map_or(&[], Repeats::periods)
    }

    pub(crate) fn periodicities(&self) -> Vec<Periodicity> {
        self.periods().iter().map(ProvedPeriod::periodicity).collect()
    }

    pub(crate) fn inductive(&self) -> Option<&InductiveLaw> {
        self.inductive.as_ref()
    }

    /// The law as predicates for automata in `numeration`.
    pub(super) fn values(&self, numeration: Numeration) -> Decided<Values> {
        match (&self.inductive, self.periods()) {
            (Some(law), _) if law.is_of_a_member() => {
                Err(Unproved::NotDefinable("the law of one member of a family".to_owned()))
            }
            (Some(law), _) if law.numeration() == numeration => Ok(law.values().clone()),
            (Some(law), []) => {
                Err(Unproved::OtherNumeration("the other game's law", law.numeration()))
            }
            (None, []) => Err(Unproved::NotDefinable("the law of a grid".to_owned())),
            (_, periods) => {
                let of_kind = |proved| KindValues::of_period(numeration, proved);
                let kinds = periods.iter().map(of_kind).collect::<Decided<_>>()?;
                let has_kinds = matches!(self.repeats, Some(Repeats::Kinds(_)));
                Ok(Values {
                    has_kinds,
                    has_nimbers: true,
                    width: 1,
                    parameters: 0,
                    heap: None,
                    kinds,
                })
            }
        }
    }
}
