//! The summary of a list: a few natural numbers that give all that a claim and the rules read of
//! it.
//!
//! Its *fields* are the length, as far as that matters, the first and the last few entries, and a
//! running total for each fold. A total has the terms of those places only whose neighbours all lie
//! in the list. If the terms depend on the residue of their place, there is a total for each
//! residue of the number of entries that may come before the list, and after it.
//!
//! The summary of two lists side by side then follows from theirs: join the totals, and add the
//! terms whose neighbours lie in both. All of this is written here as expressions, which serve
//! automata and numbers alike.

use itertools::{Itertools, chain, iproduct};
use num_integer::lcm;

use super::context::no_value;
use super::places::{PlaceTerm, Side};
use crate::expr::{Binary, Comparison, Expr, Kind};
use crate::prose::all_of;

/// The lists whose fields the expressions for a join read, and the variable of those for one entry.
pub(super) const LEFT: &str = "#left";
pub(super) const RIGHT: &str = "#right";
pub(super) const ENTRY: &str = "#entry";

/// The variable for the field with this `index` in the summary of `list`.
pub(super) fn field_name(list: &str, index: usize) -> String {
    format!("{list}.{index}")
}

fn field(list: &str, index: usize) -> Expr {
    Expr::name(&field_name(list, index))
}

fn number(value: usize) -> Expr {
    Expr::number(value as i64)
}

fn is(left: Expr, comparison: Comparison, right: usize) -> Expr {
    Expr::compare(left, comparison, number(right))
}

/// How natural numbers are joined. In each way, 0 changes nothing.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Join {
    Xor,
    Sum,
    SumModulo(i64),
    /// A sum that stays at this value once it has reached it.
    SumUpTo(i64),
    Max,
    /// The least that is not 0.
    MinPositive,
}

impl Join {
    fn of(self, a: Expr, b: Expr) -> Expr {
        let sum = |a, b| Expr::binary(Binary::Add, a, b);
        match self {
            Self::Xor => Expr::binary(Binary::Xor, a, b),
            Self::Sum => sum(a, b),
            Self::SumModulo(modulus) => {
                Expr::binary(Binary::Modulo, sum(a, b), Expr::number(modulus))
            }
            Self::SumUpTo(most) => Expr::binary(Binary::Min, sum(a, b), Expr::number(most)),
            Self::Max => Expr::binary(Binary::Max, a, b),
            Self::MinPositive => {
                let has_both = Kind::And(vec![a.clone(), b.clone()]).into();
                Expr::conditional(
                    Expr::binary(Binary::Min, a.clone(), b.clone()),
                    has_both,
                    sum(a, b),
                )
            }
        }
    }

    fn all(self, values: impl IntoIterator<Item = Expr>) -> Expr {
        values.into_iter().reduce(|a, b| self.of(a, b)).unwrap_or(number(0))
    }

    fn largest(self) -> Option<i64> {
        match self {
            Self::SumModulo(modulus) => Some(modulus - 1),
            Self::SumUpTo(most) => Some(most),
            _ => None,
        }
    }
}

/// One fold.
#[derive(Clone, Debug)]
pub(super) struct Total {
    pub(super) join: Join,
    /// It must be a value that the join can give.
    pub(super) term: PlaceTerm,
    /// The greatest or the least entry, as another total, if only the entries equal to it count.
    pub(super) among: Option<usize>,
    pub(super) words: String,
}

/// What the summary must give.
#[derive(Clone, Debug)]
pub(super) struct Summary {
    /// Lengths from the `threshold` on are told apart only by their residue by the `period`.
    pub(super) threshold: usize,
    pub(super) period: usize,
    /// How many entries it keeps at each end.
    pub(super) ends: usize,
    pub(super) totals: Vec<Total>,
    /// What the domain demands of every so many entries in a row. Only lists that meet it have a
    /// summary.
    pub(super) demands: Vec<PlaceTerm>,
}

/// The summary of some list, in terms of something else.
pub(super) struct Recipe {
    /// Whether the list meets the demands. The fields mean nothing otherwise.
    pub(super) is_met: Expr,
    pub(super) fields: Vec<Expr>,
}

impl Default for Summary {
    fn default() -> Self {
        Self { threshold: 0, period: 1, ends: 0, totals: Vec::new(), demands: Vec::new() }
    }
}

impl Total {
    /// The residues of the numbers of entries before and after the list, for each of which it has a
    /// field.
    fn residues(&self) -> impl Iterator<Item = (usize, usize)> + use<> {
        iproduct!(0..self.term.before.period, 0..self.term.after.period)
    }
}

impl Summary {
    /// Keeps so many entries at each end.
    pub(super) fn keep_ends(&mut self, count: usize) {
        (self.ends, self.threshold) = (self.ends.max(count), self.threshold.max(count));
    }

    /// The index of `total`, which is added unless it is there.
    pub(super) fn add(&mut self, total: Total) -> usize {
        self.keep_ends(total.term.reach());
        self.period = [total.term.before, total.term.after]
            .iter()
            .fold(self.period, |all, it| lcm(all, it.period));
        let is_same = |own: &Total| {
            (own.join, &own.term, own.among) == (total.join, &total.term, total.among)
        };
        self.totals.iter().position(is_same).unwrap_or_else(|| {
            self.totals.push(total);
            self.totals.len() - 1
        })
    }

    /// For each field its largest value, if it has one.
    pub(super) fn bounds(&self) -> Vec<Option<i64>> {
        let totals =
            self.totals.iter().flat_map(|total| total.residues().map(|_| total.join.largest()));
        chain!([Some((self.threshold + self.period - 1) as i64)], vec![None; 2 * self.ends], totals)
            .collect()
    }

    /// The fields that may take a new value with every entry, however small the entries are.
    pub(super) fn counters(&self) -> Vec<usize> {
        let sums = self.totals.iter().positions(|total| total.join == Join::Sum);
        sums.flat_map(|total| self.start(total)..self.start(total + 1)).collect()
    }

    /// Whether its only fold is a xor of terms that each depend on one entry alone.
    pub(super) fn is_one_xor(&self) -> bool {
        matches!(&self.totals[..], [Total { join: Join::Xor, term, .. }] if term.is_symmetric())
    }

    /// The first field of the total with this index.
    fn start(&self, total: usize) -> usize {
        1 + 2 * self.ends
            + self.totals[..total].iter().map(|it| it.residues().count()).sum::<usize>()
    }

    /// A number that is like the length of `list` in all that matters.
    pub(super) fn length(&self, list: &str) -> Expr {
        field(list, 0)
    }

    /// The entry of `list` that has so many others between it and the start, or else the end. 0 if
    /// there is none.
    pub(super) fn entry(&self, list: &str, from_start: bool, others: usize) -> Expr {
        field(list, 1 + others + if from_start { 0 } else { self.ends })
    }

    /// The total with this `index` for `list`, with so many entries `before` and `after` it.
    fn running(&self, list: &str, index: usize, before: usize, after: usize) -> Expr {
        let term = &self.totals[index].term;
        field(
            list,
            self.start(index)
                + before % term.before.period * term.after.period
                + after % term.after.period,
        )
    }

    /// `value` of the residue of the length of `list` by `period`.
    fn by_residue(&self, list: &str, period: usize, value: impl Fn(usize) -> Expr) -> Expr {
        let lengths =
            |residue| (residue..self.threshold + self.period).step_by(period).map(number).collect();
        let has = |residue| Kind::In(self.length(list).into(), lengths(residue)).into();
        (1..period).fold(value(0), |others, residue| {
            Expr::conditional(value(residue), has(residue), others)
        })
    }

    /// Whether the `field` of a list has a part in a fold over that list, some `entries` and then
    /// `later`.
    pub(super) fn is_read(&self, field: usize, later: &str, entries: usize) -> Expr {
        let Some(total) = (0..self.totals.len()).rfind(|&it| self.start(it) <= field) else {
            return number(1);
        };
        let (period, own) = (self.totals[total].term.after.period, field - self.start(total));
        self.by_residue(later, period, |residue| {
            number(usize::from((residue + entries) % period == own % period))
        })
    }

    /// The fold with this `index` over the whole of `list`: its total, and the terms near the ends.
    pub(super) fn total(&self, list: &str, index: usize) -> Expr {
        let Total { join, term, .. } = &self.totals[index];
        let of_length = |length: usize| {
            let near_an_end =
                |&place: &usize| place < term.before.reach || length - place <= term.after.reach;
            let edge = |place: usize| {
                let entry = |offset: i64| match (
                    place < term.before.reach,
                    (place as i64 + offset) as usize,
                ) {
                    (true, at) => self.entry(list, true, at),
                    (false, at) => self.entry(list, false, length - 1 - at),
                };
                term.at(place, length - 1 - place, entry)
            };
            join.all((0..length).filter(near_an_end).map(edge))
        };
        let mut edges = (0..self.threshold + self.period).map(of_length).enumerate();
        let (_, of_none) = edges.next().expect("a list may be empty");
        let choose = |others, (length, edge)| {
            Expr::conditional(edge, is(self.length(list), Comparison::Equal, length), others)
        };
        let edges = (term.reach() > 0).then(|| edges.fold(of_none, choose));
        join.all(chain([self.running(list, index, 0, 0)], edges))
    }

    /// The summary of the list whose one entry is [`ENTRY`].
    pub(super) fn of_entry(&self) -> Recipe {
        let alone =
            |term: &PlaceTerm, (before, after)| term.at(before, after, |_| Expr::name(ENTRY));
        let end =
            (0..self.ends).map(|others| if others == 0 { Expr::name(ENTRY) } else { number(0) });
        let totals = self.totals.iter().flat_map(|total @ Total { term, .. }| {
            total
                .residues()
                .map(move |it| if term.reach() == 0 { alone(term, it) } else { number(0) })
        });
        let demands = self.demands.iter().filter(|term| term.reach() == 0);
        let length = number(usize::from(self.threshold + self.period > 1));
        Recipe {
            is_met: Expr::all(demands.map(|term| alone(term, (0, 0))).collect()),
            fields: chain!([length], end.clone(), end, totals).collect(),
        }
    }

    /// The terms whose neighbours lie in both [`LEFT`] and [`RIGHT`], where so many entries come
    /// `before` and `after` the two. Each is `absent` if a list is too short for it.
    fn seam(&self, term: &PlaceTerm, (before, after): (usize, usize), absent: usize) -> Vec<Expr> {
        let across = |on_left: usize| {
            let on_right = term.reach() + 1 - on_left;
            let entry = |offset: i64| match (term.before.reach as i64 + offset) as usize {
                at if at < on_left => self.entry(LEFT, false, on_left - 1 - at),
                at => self.entry(RIGHT, true, at - on_left),
            };
            // A number of entries on one side of the place that has the true residue, and is large
            // enough.
            let like = |side: Side, outside: usize, taken: usize| {
                side.reach + (outside + taken * (side.period - 1)) % side.period
            };
            let value = self.by_residue(LEFT, term.before.period, |left| {
                self.by_residue(RIGHT, term.after.period, |right| {
                    term.at(
                        like(term.before, before + left, on_left),
                        like(term.after, after + right, on_right),
                        entry,
                    )
                })
            });
            let has = |list, count| is(self.length(list), Comparison::AtLeast, count);
            Expr::conditional(
                value,
                Expr::all(vec![has(LEFT, on_left), has(RIGHT, on_right)]),
                number(absent),
            )
        };
        (1..=term.reach()).map(across).collect()
    }

    /// The summary of the list [`LEFT`] followed by the list [`RIGHT`].
    pub(super) fn of_join(&self) -> Recipe {
        let sum = Expr::binary(Binary::Add, self.length(LEFT), self.length(RIGHT));
        let beyond = Expr::binary(Binary::Subtract, sum.clone(), number(self.threshold));
        let wrapped = Expr::binary(
            Binary::Add,
            number(self.threshold),
            Expr::binary(Binary::Modulo, beyond, number(self.period)),
        );
        let length =
            Expr::conditional(sum.clone(), is(sum, Comparison::Less, self.threshold), wrapped);
        let end = |(from_start, others): (bool, usize)| {
            let (near, far) = if from_start { (LEFT, RIGHT) } else { (RIGHT, LEFT) };
            (0..=others).fold(self.entry(near, from_start, others), |longer, length| {
                let is_so_short = is(self.length(near), Comparison::Equal, length);
                Expr::conditional(self.entry(far, from_start, others - length), is_so_short, longer)
            })
        };
        let totals = self.totals.iter().enumerate().flat_map(|(index, total)| {
            total.residues().map(move |residues| self.joined_total(index, residues))
        });
        Recipe {
            is_met: Expr::all(
                self.demands.iter().flat_map(|term| self.seam(term, (0, 0), 1)).collect(),
            ),
            fields: chain!([length], iproduct!([true, false], 0..self.ends).map(end), totals)
                .collect(),
        }
    }

    fn joined_total(&self, index: usize, (before, after): (usize, usize)) -> Expr {
        let Total { join, term, among, .. } = &self.totals[index];
        let mut left = self.by_residue(RIGHT, term.after.period, |it| {
            self.running(LEFT, index, before, after + it)
        });
        let mut right = self.by_residue(LEFT, term.before.period, |it| {
            self.running(RIGHT, index, before + it, after)
        });
        if let Some(key) = *among {
            let counted = |total, list| {
                let has_key = Expr::compare(
                    self.running(list, key, 0, 0),
                    Comparison::Equal,
                    self.joined_total(key, (0, 0)),
                );
                Expr::conditional(total, has_key, number(0))
            };
            (left, right) = (counted(left, LEFT), counted(right, RIGHT));
        }
        join.all(chain([left, right], self.seam(term, (before, after), 0)))
    }

    /// What it holds, as the object of a sentence.
    pub(super) fn in_words(&self) -> String {
        let length = match (self.threshold, self.period) {
            (0, 1) => None,
            (threshold, 1) => Some(format!("its length up to {threshold}")),
            (0, period) => Some(format!("its length modulo {period}")),
            (threshold, period) => {
                Some(format!("its length up to {threshold} and modulo {period}"))
            }
        };
        let ends = (self.ends > 0).then(|| match self.ends {
            1 => "its first and last entries".to_owned(),
            count => format!("{count} entries at each end"),
        });
        let parts: Vec<_> =
            chain!(self.totals.iter().map(|total| total.words.clone()), length, ends)
                .unique()
                .collect();
        if parts.is_empty() { "nothing".to_owned() } else { all_of(parts) }
    }
}

/// `value` where it is a natural number. Elsewhere this has no value, so a proof must show that it
/// is one.
pub(super) fn natural(value: Expr) -> Expr {
    match &value.kind {
        Kind::Number(0..) | Kind::Compare(..) | Kind::And(_) | Kind::Or(_) => value,
        _ if value.as_entry().is_some() => value,
        _ => Expr::conditional(value.clone(), is(value, Comparison::AtLeast, 0), no_value()),
    }
}
