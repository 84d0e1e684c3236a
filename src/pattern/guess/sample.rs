//! Positions and their values, which are all that a guess knows of a game.

use std::collections::BTreeMap;

use crate::expr::{Expr, Kind, NoTables, Scope, Source};

/// A sample keeps the smallest positions: at least this many, and at most twice as many.
const KEPT: usize = 1 << 17;

/// A variable with a narrower range is too short to be split into a seen and an unseen part.
const NARROW_RANGE: i64 = 16;

/// Some positions of a table or a family.
#[derive(Clone, Debug, Default)]
pub(crate) struct Sample {
    /// The parameters, then the coordinates.
    names: Vec<String>,
    parameters: usize,
    /// For each position, its variables and then its value.
    cells: Vec<i64>,
    /// No position is kept that has a larger variable.
    limit: i64,
    /// Whether the values are 1 for true and 0 for false.
    pub(super) truths: bool,
    /// Formulas in the parameters that are the period of some members of a family.
    pub(super) periods: Vec<Expr>,
}

/// One position of a sample.
#[derive(Clone, Copy, Debug)]
pub(super) struct Point<'a> {
    pub(super) at: &'a [i64],
    pub(super) value: i64,
}

fn largest(variables: &[i64]) -> i64 {
    variables.iter().copied().max().unwrap_or(0)
}

impl Sample {
    pub(crate) fn new(parameters: &[String], coordinates: &[String]) -> Self {
        let (names, parameters) = ([parameters, coordinates].concat(), parameters.len());
        Self { names, parameters, limit: i64::MAX, ..Self::default() }
    }

    /// Adds a position, given as its parameters and then its coordinates.
    pub(crate) fn push(&mut self, at: &[i64], value: i64) {
        if largest(at) > self.limit {
            return;
        }
        self.add(Point { at, value });
        if self.len() > 2 * KEPT {
            let mut sizes: Vec<_> = self.points().map(|point| largest(point.at)).collect();
            let median = *sizes.select_nth_unstable(KEPT).1;
            *self = self.with(self.points().filter(|point| largest(point.at) <= median));
            self.cells.truncate(KEPT * 3 / 2 * (self.names.len() + 1));
            self.limit = median;
        }
    }

    pub(super) fn add(&mut self, point: Point<'_>) {
        self.cells.extend(point.at);
        self.cells.push(point.value);
    }

    pub(super) fn len(&self) -> usize {
        self.cells.len() / (self.names.len() + 1)
    }

    pub(super) fn point(&self, index: usize) -> Point<'_> {
        let width = self.names.len();
        let row = &self.cells[index * (width + 1)..][..=width];
        Point { at: &row[..width], value: row[width] }
    }

    pub(super) fn points(&self) -> impl Iterator<Item = Point<'_>> + Clone {
        (0..self.len()).map(|index| self.point(index))
    }

    /// The parameters, then the coordinates.
    pub(super) fn variables(&self) -> Vec<Expr> {
        self.names.iter().map(|name| Expr::name(name)).collect()
    }

    pub(super) fn parameters(&self) -> Vec<Expr> {
        self.variables()[..self.parameters].to_vec()
    }

    pub(super) fn coordinates(&self) -> Vec<Expr> {
        self.variables().split_off(self.parameters)
    }

    /// A sample of the same variables.
    pub(super) fn with<'a>(&self, points: impl IntoIterator<Item = Point<'a>>) -> Self {
        let (names, periods) = (self.names.clone(), self.periods.clone());
        let mut sample = Self { names, periods, cells: Vec::new(), ..*self };
        points.into_iter().for_each(|point| sample.add(point));
        sample
    }

    /// Lets formulas build on each case of the `period` of a family's members.
    pub(crate) fn suggest_period(&mut self, period: &Expr) {
        match &period.kind {
            Kind::If { then, otherwise, .. } => {
                [then, otherwise].into_iter().for_each(|case| self.suggest_period(case))
            }
            _ => self.periods.push(period.clone()),
        }
    }

    /// Without the coordinates that never change and the parameters that repeat an earlier one.
    pub(crate) fn without_redundant_variables(&self) -> Self {
        let column = |index: usize| self.points().map(move |point| point.at[index]);
        let is_needed = |&index: &usize| match index < self.parameters {
            true => !(0..index).any(|earlier| column(earlier).eq(column(index))),
            false => column(index).min() != column(index).max(),
        };
        let kept: Vec<_> = (0..self.names.len()).filter(is_needed).collect();
        let row = |point: Point<'_>| {
            kept.iter().map(|&index| point.at[index]).chain([point.value]).collect::<Vec<_>>()
        };
        Self {
            names: kept.iter().map(|&index| self.names[index].clone()).collect(),
            parameters: kept.partition_point(|&index| index < self.parameters),
            cells: self.points().flat_map(row).collect(),
            periods: self.periods.clone(),
            ..*self
        }
    }

    /// Whether each position is a P-position.
    pub(super) fn zeros(&self) -> Self {
        let points = self.points().map(|point| Point { value: (point.value == 0).into(), ..point });
        Self { truths: true, ..self.with(points) }
    }

    /// The inner half, to fit on, and the outer half, to check on. Both run from small to large.
    pub(super) fn halves(&self) -> (Self, Self) {
        let range = |column: usize| {
            let values = self.points().map(|point| point.at[column]);
            let (least, most) = (values.clone().min().unwrap_or(0), values.max().unwrap_or(0));
            (least, most.saturating_sub(least).max(NARROW_RANGE) as f64)
        };
        let ranges: Vec<_> = (0..self.names.len()).map(range).collect();
        let reach = |point: &Point<'_>| {
            let each = point.at.iter().zip(&ranges);
            let each = each.map(|(value, (least, width))| value.abs_diff(*least) as f64 / width);
            each.fold(0.0, f64::max).to_bits()
        };
        let mut points: Vec<_> = self.points().collect();
        points.sort_by_cached_key(reach);
        let outer = points.split_off(self.len().div_ceil(2));
        (self.with(points), self.with(outer))
    }

    /// The bits that it takes to write the values down, knowing only how often each occurs.
    pub(super) fn information(&self) -> f64 {
        let mut counts = BTreeMap::<i64, f64>::new();
        self.points().for_each(|point| *counts.entry(point.value).or_default() += 1.0);
        // Values that never repeat are as hard to hit as they are large.
        if counts.len() == self.len() {
            return counts
                .keys()
                .map(|value| (value.unsigned_abs().max(self.len() as u64) as f64).log2())
                .sum();
        }
        counts.values().map(|count| count * (self.len() as f64 / count).log2()).sum()
    }

    /// `formula` as a function of a position, with `None` where it is undefined.
    pub(super) fn function(&self, formula: &Expr) -> impl Fn(Point<'_>) -> Option<i64> + use<> {
        let program = Scope::of(&self.names).compile(formula, &Source::default()).ok();
        move |point| program.as_ref()?.evaluate(point.at, &NoTables).ok()?
    }

    /// The positions at which `formula` is wrong or undefined.
    pub(super) fn misses(&self, formula: &Expr) -> impl Iterator<Item = Point<'_>> + use<'_> {
        let function = self.function(formula);
        self.points().filter(move |&point| function(point) != Some(point.value))
    }

    pub(super) fn obeys(&self, formula: &Expr) -> bool {
        self.misses(formula).next().is_none()
    }

    /// The positions at which `condition` is true.
    pub(super) fn satisfying(&self, condition: &Expr) -> Self {
        let function = self.function(condition);
        self.with(self.points().filter(|&point| function(point) == Some(1)))
    }

    /// Whether `condition` is true at every position.
    pub(super) fn always(&self, condition: &Expr) -> bool {
        let function = self.function(condition);
        self.points().all(|point| function(point) == Some(1))
    }

    /// The value for each value of `key`, if that decides it.
    pub(super) fn tabulate(&self, key: &Expr) -> Option<BTreeMap<i64, i64>> {
        self.tabulate_with(key, |point| Some(point.value))
    }

    /// The same for another `value` of each position.
    pub(super) fn tabulate_with(
        &self,
        key: &Expr,
        value: impl Fn(Point<'_>) -> Option<i64>,
    ) -> Option<BTreeMap<i64, i64>> {
        let (key, mut values) = (self.function(key), BTreeMap::new());
        for point in self.points() {
            let value = value(point)?;
            if *values.entry(key(point)?).or_insert(value) != value {
                return None;
            }
        }
        Some(values)
    }
}
