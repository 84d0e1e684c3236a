//! Formulas in folds over a list, such as `xor(heaps)` and the count of largest entries.
//!
//! ```text
//! evaluate every fold of the vocabulary on every list
//! find the smallest sets of folds that, with the numbers beside the list, decide the value
//! take the folds of such a set for coordinates, and guess a formula in them as in any others
//! ```

use std::collections::HashMap;

use foldhash::fast::FixedState;
use itertools::{Itertools, chain};
use rayon::prelude::*;

use super::sample::Sample;
use super::{Guesser, complexity, preferred};
use crate::expr::{Expr, Kind, OneList, Scope, Source, Vocabulary, WHOLE_LIST, handle_of};
use crate::pattern::formula::equal;

/// The folds that do not depend on the order, the plainest first. `x` and `i` give way to other
/// names.
const SYMMETRIC: [&str; 13] = [
    "xor(heaps)",
    "sum(heaps)",
    "len(heaps)",
    "max(heaps)",
    "sum(x > 0 for x in heaps)",
    "sum(x > 1 for x in heaps)",
    "sum(x == 1 for x in heaps)",
    "sum(x == 0 for x in heaps)",
    "sum(x % 2 for x in heaps)",
    "sum(x == max(heaps) and x > 0 for x in heaps)",
    "all(x <= 1 for x in heaps)",
    "all(x % 2 == 0 for x in heaps)",
    "min(heaps) if len(heaps) > 0 else 0",
];

/// The entries at the ends.
const ENDS: [&str; 2] = ["h(1) if len(heaps) > 0 else 0", "h(len(heaps)) if len(heaps) > 0 else 0"];

/// Entries and gaps, of which every second may be a Nim heap.
const ALTERNATING: [&str; 6] = [
    "h(i)",
    "h(i) - (h(i - 1) if i > 1 else 0)",
    "h(i) - (h(i - 1) + 1 if i > 1 else 0)",
    "h(i) - (h(i - 1) + 1 if i > 1 else -1)",
    "h(i) - (h(i + 1) if i < len(heaps) else 0)",
    "h(i) - (h(i + 1) + 1 if i < len(heaps) else 0)",
];
const PLACES: [&str; 4] =
    ["i % 2 == 1", "i % 2 == 0", "(len(heaps) - i) % 2 == 0", "(len(heaps) - i) % 2 == 1"];

/// The most folds in one formula, and the most sets of them from which one is guessed.
const MOST_FOLDS: usize = 3;
const MOST_SETS: usize = 6;

/// A set of folds decides the value by more than chance only if so many lists share each of its
/// values.
const FEWEST_ALIKE: usize = 3;

/// Each copy of a point is evidence, but a search learns nothing from many.
const MOST_COPIES: usize = 8;

/// A formula in the coordinates that is no more complex than this needs no folds.
const READABLE: usize = 40;

/// What a fold adds to the complexity of a formula.
const FOLD_COST: usize = 6;

/// Some lists with their values.
pub(crate) struct ListSample {
    parameters: Vec<String>,
    numbers: Vec<String>,
    /// `None` if the lists are the coordinates of a game with a fixed number of them.
    is_ordered: Option<bool>,
    /// The parameters, the numbers and the entries of each position.
    rows: Vec<Vec<i64>>,
    values: Vec<i64>,
    /// The nimbers of lists of one entry, under normal play.
    singles: Sample,
}

impl Guesser<'_> {
    /// The `plain` formula in the coordinates, unless there are `lists` for which one `in_folds` is
    /// far better.
    pub(crate) fn or_folds(
        self,
        plain: impl FnOnce() -> Option<Expr>,
        lists: Option<&ListSample>,
        in_folds: impl FnOnce(&ListSample) -> Option<Expr>,
    ) -> Option<Expr> {
        let plain = lists.is_none_or(|lists| lists.is_ordered.is_none()).then(plain).flatten();
        let lists = lists.filter(|_| plain.as_ref().is_none_or(|it| complexity(it) > READABLE));
        preferred([plain, lists.and_then(in_folds)])
    }
}

impl ListSample {
    pub(crate) fn new(parameters: &[String], numbers: &[String], is_ordered: Option<bool>) -> Self {
        let singles = Sample::new(parameters, &["x#".to_owned()]);
        let (parameters, numbers) = (parameters.to_vec(), numbers.to_vec());
        Self { parameters, numbers, is_ordered, rows: Vec::new(), values: Vec::new(), singles }
    }

    pub(crate) fn push(&mut self, parameters: &[i64], position: &[i64], value: i64) {
        self.rows.push([parameters, position].concat());
        self.values.push(value);
    }

    pub(crate) fn push_single(&mut self, parameters: &[i64], entry: i64, nimber: i64) {
        self.singles.push(&[parameters, &[entry]].concat(), nimber);
    }

    /// A formula for the values.
    pub(crate) fn values(&self, guesser: Guesser<'_>) -> Option<Expr> {
        self.guess(&self.values, guesser, |sample, guesser| guesser.values(sample))
    }

    /// A condition for the value 0, given what was found for the `values`.
    pub(crate) fn zeros(&self, values: Option<&Expr>, guesser: Guesser<'_>) -> Option<Expr> {
        let wins: Vec<_> = self.values.iter().map(|&value| i64::from(value != 0)).collect();
        let own = self.guess(&wins, guesser, |sample, guesser| {
            // A count in a few coordinates has too few values to be fitted on half of them.
            let parities = sample
                .coordinates()
                .into_iter()
                .flat_map(|it| [0, 1].map(|bit| equal(it.clone() % 2, bit)));
            parities
                .into_iter()
                .find(|it| sample.zeros().obeys(it))
                .or_else(|| guesser.zeros(sample, None, false))
        });
        preferred([values.filter(|_| wins.contains(&0)).map(|it| equal(it.clone(), 0)), own])
    }

    fn names(&self) -> Vec<String> {
        [&self.parameters[..], &self.numbers].concat()
    }

    fn vocabulary(&self, guesser: Guesser<'_>) -> Vec<Expr> {
        let mut texts = SYMMETRIC.map(String::from).to_vec();
        // Lists side by side are often a sum of games, in which each entry acts as a Nim heap of
        // some size.
        let single = (self.singles.len() > 0)
            .then(|| Guesser::linear(guesser.settings).values(&self.singles))
            .flatten();
        if let Some(mut single) = single.filter(|it| it.mentions("x#") && *it != Expr::name("x#")) {
            single.replace("x#", &Expr::name(&self.unused("x")));
            let of_singles = ["xor", "max", "sum"]
                .map(|fold| format!("{fold}({single} for {} in heaps)", self.unused("x")));
            texts.extend(of_singles.map(|it| format!("={it}")));
        }
        if self.is_ordered != Some(false) {
            let alternating = ALTERNATING.iter().cartesian_product(PLACES);
            texts.extend(
                alternating.map(|(term, places)| {
                    format!("xor({term} for i in 1..len(heaps) if {places})")
                }),
            );
            texts.extend(ENDS.map(String::from));
        }
        // A row of coordinates is never empty.
        if self.is_ordered.is_none() {
            texts.iter_mut().for_each(|text| *text = text.replace(" if len(heaps) > 0 else 0", ""));
        }
        let parse = |text: &String| {
            let mut fold = Expr::parse(&Source::new("", text.trim_start_matches('='))).ok()?;
            fold.for_each_mut(&mut |part| match &mut part.kind {
                _ if text.starts_with('=') => {}
                Kind::Name(name) if name.len() == 1 => *name = self.unused(name),
                Kind::Fold(inner) => inner.name = self.unused(&inner.name),
                _ => {}
            });
            Some(fold)
        };
        texts.iter().filter_map(parse).collect()
    }

    fn unused(&self, name: &str) -> String {
        crate::rules::written::unused_name(name, &self.names())
    }

    /// The value of `fold` for each list, unless it lacks one or is negative somewhere.
    fn column(&self, fold: &Expr) -> Option<Vec<i64>> {
        let (names, mut fold) = (self.names(), fold.clone());
        let scope = Scope::of(chain(names.clone(), [handle_of(WHOLE_LIST)])).with_lists();
        let vocabulary = Vocabulary { lists: &[WHOLE_LIST.to_owned()], ..Vocabulary::default() };
        scope.expand(&mut fold, vocabulary, &Source::default()).ok()?;
        let (program, mut variables) =
            (scope.compile(&fold, &Source::default()).ok()?, vec![0; names.len() + 1]);
        let value = |row: &Vec<i64>| {
            variables[..names.len()].copy_from_slice(&row[..names.len()]);
            program.evaluate(&variables, &OneList(&row[names.len()..])).ok()?.filter(|&it| it >= 0)
        };
        self.rows.iter().map(value).collect()
    }

    /// How many different values the numbers and the `columns` have together, if they decide the
    /// `target`.
    fn classes(&self, columns: &[&Vec<i64>], target: &[i64]) -> Option<usize> {
        let (count, mut seen, mut key) = (
            self.parameters.len() + self.numbers.len(),
            HashMap::<Vec<i64>, i64, FixedState>::default(),
            Vec::new(),
        );
        for (index, (row, &value)) in self.rows.iter().zip(target).enumerate() {
            key.clear();
            key.extend(chain(
                row[..count].iter().copied(),
                columns.iter().map(|column| column[index]),
            ));
            match seen.get(&key) {
                Some(&known) => (known == value).then_some(())?,
                None => drop(seen.insert(key.clone(), value)),
            }
        }
        Some(seen.len()).filter(|classes| classes * FEWEST_ALIKE <= target.len())
    }

    fn guess(
        &self,
        target: &[i64],
        guesser: Guesser<'_>,
        fit: impl Fn(&Sample, Guesser<'_>) -> Option<Expr>,
    ) -> Option<Expr> {
        let folds = self
            .vocabulary(guesser)
            .into_par_iter()
            .filter_map(|fold| Some((self.column(&fold)?, fold)));
        let mut folds: Vec<_> = folds.collect();
        folds.retain(|(column, _)| !column.iter().all_equal());
        let folds: Vec<_> = folds.iter().unique_by(|it| &it.0).collect();
        let (mut sets, mut best) = (Vec::<Vec<usize>>::new(), None);
        for size in 0..=MOST_FOLDS {
            let is_least = |set: &Vec<usize>| {
                !sets.iter().any(|known| known.iter().all(|it| set.contains(it)))
            };
            let candidates: Vec<_> = (0..folds.len()).combinations(size).filter(is_least).collect();
            let classes = |set: Vec<usize>| {
                Some((
                    self.classes(&set.iter().map(|&it| &folds[it].0).collect_vec(), target)?,
                    set,
                ))
            };
            let deciding: Vec<_> = candidates.into_par_iter().filter_map(classes).collect();
            // Folds that take few values need no formula to say which of them are alike.
            let deciding = deciding
                .into_iter()
                .sorted()
                .map(|it| it.1)
                .take(MOST_SETS - sets.len())
                .collect_vec();
            best = best.or_else(|| {
                let formulas = deciding.iter().filter_map(|set| {
                    let set: Vec<_> = set.iter().map(|&it| folds[it]).collect();
                    self.in_folds(&set, target, |sample| {
                        fit(sample, Guesser::linear(guesser.settings))
                    })
                });
                formulas.min_by_key(|it| it.0)
            });
            sets.extend(deciding);
        }
        let thoroughly = |set: &Vec<usize>| {
            self.in_folds(&set.iter().map(|&it| folds[it]).collect_vec(), target, |sample| {
                fit(sample, guesser)
            })
        };
        best.or_else(|| sets.first().filter(|_| guesser.is_thorough).and_then(thoroughly))
            .map(|it| it.1)
    }

    /// The formula that `fit` gives for the `target` in a `set` of folds, after its complexity.
    fn in_folds(
        &self,
        set: &[&(Vec<i64>, Expr)],
        target: &[i64],
        fit: impl Fn(&Sample) -> Option<Expr>,
    ) -> Option<(usize, Expr)> {
        let names: Vec<_> = (0..set.len()).map(|index| format!("fold#{index}")).collect();
        let mut sample = Sample::new(&self.parameters, &[&self.numbers[..], &names].concat());
        let (count, mut copies) = (
            self.parameters.len() + self.numbers.len(),
            HashMap::<_, usize, FixedState>::default(),
        );
        for (index, row) in self.rows.iter().enumerate() {
            let at: Vec<_> =
                chain(row[..count].iter().copied(), set.iter().map(|fold| fold.0[index])).collect();
            let copies = copies.entry(at.clone()).or_default();
            *copies += 1;
            if *copies <= MOST_COPIES {
                sample.push(&at, target[index]);
            }
        }
        let mut formula = fit(&sample.without_redundant_variables())?;
        let mut cost = complexity(&formula);
        for (name, (_, fold)) in names.iter().zip(set.iter().copied()) {
            cost += if formula.mentions(name) { FOLD_COST + complexity(fold) / 4 } else { 0 };
            formula.replace(name, fold);
        }
        Some((cost, formula))
    }
}
