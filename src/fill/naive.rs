//! The definitions of values, run as they stand: the oracle for every kernel.

use std::collections::HashMap;

use crate::nimber::{Convention, Mex, Outcome};
use crate::rules::Ruleset;
use crate::rules::heap::HeapRules;

type Sum = Vec<Vec<i64>>;

/// The nimbers of heaps `0..len`.
pub(crate) fn table(rules: &HeapRules, len: u64) -> Vec<u64> {
    let mut values: Vec<u64> = Vec::new();
    let mut mex = Mex::default();
    for heap in 0..len as i64 {
        let visited = rules.options(&[heap], &mut |heaps| {
            mex.insert(heaps.iter().fold(0, |sum, &part| sum ^ values[part as usize]));
            Ok(())
        });
        visited.unwrap();
        values.push(mex.take());
    }
    values
}

/// Values the positions of any game by recursion.
pub(crate) struct Oracle<'a> {
    rules: &'a dyn Ruleset,
    nimbers: HashMap<Vec<i64>, u64>,
    misere_values: HashMap<(Sum, [usize; 2]), u64>,
}

impl<'a> Oracle<'a> {
    pub(crate) fn new(rules: &'a dyn Ruleset) -> Self {
        Self { rules, nimbers: HashMap::new(), misere_values: HashMap::new() }
    }

    pub(crate) fn nimber(&mut self, position: &[i64]) -> u64 {
        if let Some(&known) = self.nimbers.get(position) {
            return known;
        }
        let mut mex = Mex::default();
        for option in self.options(position) {
            mex.insert(option.iter().fold(0, |sum, part| sum ^ self.nimber(part)));
        }
        *self.nimbers.entry(position.to_vec()).or_insert(mex.take())
    }

    pub(crate) fn wins(&mut self, position: &[i64], convention: Convention) -> bool {
        match convention {
            Convention::Normal => self.nimber(position) != 0,
            Convention::Misere => self.misere_outcome(vec![position.to_vec()]) == Outcome::N,
        }
    }

    pub(crate) fn misere_outcome(&mut self, sum: Sum) -> Outcome {
        if self.misere_value(sum, [0, 0]) == 0 { Outcome::P } else { Outcome::N }
    }

    /// The misère value of `sum` beside so many Nim heaps of 1 and of 2.
    pub(crate) fn misere_value(&mut self, mut sum: Sum, [ones, twos]: [usize; 2]) -> u64 {
        sum.sort_unstable();
        if let Some(&known) = self.misere_values.get(&(sum.clone(), [ones, twos])) {
            return known;
        }
        let mut values = Vec::new();
        for (index, part) in sum.iter().enumerate() {
            for left in self.options(part) {
                let option = [&sum[..index], &left, &sum[index + 1..]].concat();
                values.push(self.misere_value(option, [ones, twos]));
            }
        }
        if ones > 0 {
            values.push(self.misere_value(sum.clone(), [ones - 1, twos]));
        }
        if twos > 0 {
            let left = [[ones, twos - 1], [ones + 1, twos - 1]];
            values.extend(left.map(|heaps| self.misere_value(sum.clone(), heaps)));
        }
        let mex = (0..).find(|value| !values.contains(value)).unwrap();
        let value = if values.is_empty() { 1 } else { mex };
        *self.misere_values.entry((sum, [ones, twos])).or_insert(value)
    }

    fn options(&self, position: &[i64]) -> Vec<Sum> {
        let mut options = Vec::new();
        let visited = self.rules.options(position, &mut |option| {
            options.push(option.chunks(position.len()).map(<[i64]>::to_vec).collect());
            Ok(())
        });
        visited.unwrap();
        options
    }
}

/// Who wins each position of a graph with these `moves`, and after how many moves: a win or a loss is one that
/// is forced within some number of them.
pub(crate) fn by_rounds(
    moves: &[Vec<usize>],
    convention: Convention,
) -> Vec<(Outcome, Option<u32>)> {
    let mut known = vec![(Outcome::D, None); moves.len()];
    for round in 0..=moves.len() as u32 {
        let judge = |(position, options): (usize, &Vec<usize>)| {
            let has = |outcome| options.iter().any(|&option| known[option].0 == outcome);
            match known[position] {
                (Outcome::D, _)
                    if has(Outcome::P) || options.is_empty() && convention.is_misere() =>
                {
                    (Outcome::N, Some(round))
                }
                (Outcome::D, _) if !has(Outcome::D) => (Outcome::P, Some(round)),
                same => same,
            }
        };
        let next: Vec<_> = moves.iter().enumerate().map(judge).collect();
        if std::mem::replace(&mut known, next) == known {
            break;
        }
    }
    known
}
