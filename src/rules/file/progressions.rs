//! Gives the options of an innermost loop as arithmetic progressions, where its coordinates are
//! affine. A sink then reads their values at a fixed stride, as a loop written by hand would.
//!
//! Conditions that are affine too cut the loop into stretches. The others pick among its values.

use std::ops::Range;

use super::RuleFile;
use super::affine::{Affine, LONGEST_STRETCH, Stretch};
use super::curve::Curve;
use super::options::{Loop, Move, Part};
use super::walk::{Sink, retain, run, with_lanes};
use crate::expr::{BATCH, Evaluator, Program};
use crate::rules::Visited;

/// The most values of a loop for which the result of an expression is remembered.
pub(super) const MOST_REMEMBERED: i64 = 1 << 22;

/// Which terms of some progressions are options.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Terms<'a> {
    /// Those from the first index up to the second, which is excluded.
    Between(i64, i64),
    /// Those whose index is one of the ascending `values`, less `origin`.
    Picked { values: &'a [i64], origin: i64 },
}

impl Terms<'_> {
    #[inline]
    pub(crate) fn len(self) -> usize {
        match self {
            Self::Between(first, end) => (end - first) as usize,
            Self::Picked { values, .. } => values.len(),
        }
    }

    /// The index of the term that has `before` others before it.
    #[inline]
    pub(crate) fn index(self, before: usize) -> i64 {
        match self {
            Self::Between(first, _) => first + before as i64,
            Self::Picked { values, origin } => values[before] - origin,
        }
    }

    #[inline]
    pub(crate) fn skip(self, count: usize) -> Self {
        match self {
            Self::Between(first, end) => Self::Between(first + count as i64, end),
            Self::Picked { values, origin } => Self::Picked { values: &values[count..], origin },
        }
    }

    /// How many terms `accepts` takes, by index, before it refuses one.
    #[inline(always)]
    pub(crate) fn count_while(self, mut accepts: impl FnMut(i64) -> bool) -> usize {
        let refused = match self {
            Self::Between(first, end) => (first..end).position(|index| !accepts(index)),
            Self::Picked { values, origin } => values.iter().position(|it| !accepts(it - origin)),
        };
        refused.unwrap_or(self.len())
    }
}

/// The buffers of one thread, for one rule file.
#[derive(Default)]
pub(super) struct Progressions {
    variables: Vec<Affine>,
    parts: Vec<Affine>,
    /// The conditions that are not affine, by their place in the loop.
    filters: Vec<usize>,
    picked: Vec<i64>,
    evaluator: Evaluator,
    remembered: Vec<Remembered>,
    /// For each move that has been no progression, by its address: its curve, if it has one.
    curves: Vec<(usize, Option<Curve>)>,
}

/// The values at which a condition holds, if it reads nothing but its loop's variable.
struct Remembered {
    /// The address of the condition, which tells it from the others of the file.
    condition: usize,
    /// The values tried so far. `None` if the condition reads more, or has a fault.
    tried: Option<Range<i64>>,
    passed: Vec<i64>,
}

impl Progressions {
    /// Gives `sink` the options for the values of `clause` from `first` on, up to `last` at most,
    /// and returns how many values that took. `None` if the options there are no progression, or
    /// may have a fault.
    #[inline]
    pub(super) fn give(
        &mut self,
        within: (&RuleFile, &Move, &Loop),
        outer: &[i64],
        values: (i64, i64),
        sink: &mut impl Sink,
    ) -> Option<(i64, Visited)> {
        let straight = self.give_straight(within, outer, values, sink);
        straight.or_else(|| self.give_curved(within, outer, values, sink))
    }

    /// As [`Self::give`], where the options are affine in the loop's variable.
    #[inline]
    fn give_straight(
        &mut self,
        (rules, rule, clause): (&RuleFile, &Move, &Loop),
        outer: &[i64],
        (first, last): (i64, i64),
        sink: &mut impl Sink,
    ) -> Option<(i64, Visited)> {
        let mut stretch = Stretch { len: (last - first + 1).min(LONGEST_STRETCH) };
        self.variables.clear();
        self.variables.extend(outer.iter().copied().map(Affine::constant));
        self.variables.push(Affine { start: first, step: 1 });
        self.filters.clear();
        let mut is_move = true;
        for (place, condition) in clause.conditions.iter().enumerate() {
            match stretch.truth(&condition.root, &self.variables) {
                Some(true) => {}
                Some(false) => {
                    is_move = false;
                    break;
                }
                None => self.filters.push(place),
            }
        }
        is_move =
            is_move && find_parts(rules, rule, &self.variables, &mut stretch, &mut self.parts)?;
        // The filters run even where there is no move, so that their faults are never missed.
        let terms = match self.filters[..] {
            [] => Terms::Between(0, stretch.len),
            _ => {
                let values = match self.recall(clause, outer.len(), first..first + stretch.len) {
                    Some((index, found)) => &self.remembered[index].passed[found],
                    None => {
                        stretch.len = stretch.len.min(BATCH as i64);
                        self.pick(clause, outer, first..first + stretch.len)?;
                        &self.picked
                    }
                };
                Terms::Picked { values, origin: first }
            }
        };
        let is_any = is_move && terms.len() > 0;
        Some((stretch.len, if is_any { sink.progression(&self.parts, terms) } else { Ok(()) }))
    }

    /// As [`Self::give`], where the options are affine in a [`Curve`]. The variables of the outer
    /// loops must be in place.
    fn give_curved(
        &mut self,
        (rules, rule, _): (&RuleFile, &Move, &Loop),
        outer: &[i64],
        (first, last): (i64, i64),
        sink: &mut impl Sink,
    ) -> Option<(i64, Visited)> {
        let address = std::ptr::from_ref(rule).addr();
        let index = self.curves.iter().position(|it| it.0 == address).unwrap_or_else(|| {
            self.curves.push((address, Curve::of(rule, outer.len(), first)));
            self.curves.len() - 1
        });
        let curve = self.curves[index].1.as_mut()?;
        let known = curve.reach(outer.len(), first..last.checked_add(1)?)?;
        let (rule, values) = (&curve.rule, &curve.values()[known]);
        let (origin, span) = (values[0], values[values.len() - 1].saturating_sub(values[0]));
        let mut stretch = Stretch { len: span.min(LONGEST_STRETCH - 1) + 1 };
        self.variables[outer.len()].start = origin;
        let is_move = stretch.passes(&rule.loops.last()?.conditions, &self.variables)?
            && find_parts(rules, rule, &self.variables, &mut stretch, &mut self.parts)?;
        let len = match stretch.len > span {
            true => values.len(),
            false => values.partition_point(|value| value.saturating_sub(origin) < stretch.len),
        };
        let terms = Terms::Picked { values: &values[..len], origin };
        let visited = if is_move { sink.progression(&self.parts, terms) } else { Ok(()) };
        Some((len as i64, visited))
    }

    /// Leaves in `picked` those `values` that pass the filters.
    fn pick(&mut self, clause: &Loop, outer: &[i64], values: Range<i64>) -> Option<()> {
        self.picked.clear();
        self.picked.extend(values);
        self.filters.iter().try_for_each(|&place| {
            keep_passing(&mut self.evaluator, &clause.conditions[place], outer, &mut self.picked)
        })
    }

    /// Where the `values` that pass the only filter are remembered, if they can be.
    fn recall(
        &mut self,
        clause: &Loop,
        variable: usize,
        values: Range<i64>,
    ) -> Option<(usize, Range<usize>)> {
        let &[place] = &self.filters[..] else { return None };
        let program = &clause.conditions[place];
        let condition = std::ptr::from_ref(program).addr();
        let known = self.remembered.iter().position(|it| it.condition == condition);
        let index = known.unwrap_or_else(|| {
            let is_fixed = program.root.reads_only(&|index| index == variable);
            let tried = is_fixed.then_some(values.start..values.start);
            self.remembered.push(Remembered { condition, tried, passed: Vec::new() });
            self.remembered.len() - 1
        });
        let Remembered { tried: state, passed, .. } = &mut self.remembered[index];
        let tried = state.as_mut()?;
        let is_near = values.end.saturating_sub(tried.start) <= MOST_REMEMBERED;
        if values.start < tried.start || !is_near {
            return None;
        }
        while tried.end < values.end {
            let end = values.end.min(tried.end + BATCH as i64);
            self.picked.clear();
            self.picked.extend(tried.end..end);
            let unread = vec![0; variable];
            if keep_passing(&mut self.evaluator, program, &unread, &mut self.picked).is_none() {
                *state = None;
                return None;
            }
            passed.extend_from_slice(&self.picked);
            tried.end = end;
        }
        let before = |value: i64| passed.partition_point(|&it| it < value);
        let start = if values.start == tried.start { 0 } else { before(values.start) };
        Some((index, start..before(values.end)))
    }
}

/// Lays the option's integers out in `parts`, and tells whether all its positions exist.
#[inline]
fn find_parts(
    rules: &RuleFile,
    rule: &Move,
    variables: &[Affine],
    stretch: &mut Stretch,
    parts: &mut Vec<Affine>,
) -> Option<bool> {
    parts.clear();
    for part in &rule.parts {
        let Part::Position(place) = part else { return None };
        if rules.has_kinds() {
            parts.push(Affine::constant(place.kind as i64));
        }
        let own = parts.len();
        for coordinate in &place.coordinates {
            let value = stretch.value(&coordinate.program.root, variables)?;
            if !stretch.is_natural(value) {
                return Some(false);
            }
            parts.push(value);
        }
        if !stretch.passes(&rules.kinds[place.kind].domain, &parts[own..])? {
            return Some(false);
        }
    }
    Some(true)
}

/// Keeps the `values` of the innermost loop at which `condition` holds. `None` if it has a fault.
fn keep_passing(
    evaluator: &mut Evaluator,
    condition: &Program,
    outer: &[i64],
    values: &mut Vec<i64>,
) -> Option<()> {
    if values.is_empty() {
        return Some(());
    }
    let truths = run(evaluator, condition, &with_lanes(outer, values), values.len())?;
    retain(values, truths);
    Some(())
}
