//! The sets of numbers that subtraction and all-but games are stated with.

use std::fmt;
use std::iter::successors;
use std::ops::RangeInclusive;

use crate::count::parse_count;
use crate::error::{Error, Result};

/// Keeps sums and doubles of removals far from overflow.
const LARGEST_MEMBER: u64 = 1_000_000_000_000_000_000;

/// A finite set of positive numbers.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct NumberSet {
    /// Ascending, with a gap between each two.
    runs: Vec<RangeInclusive<u64>>,
}

impl NumberSet {
    /// Reads `1,3,4`, `{1, 3, 4}` or `1..5,9`.
    pub(crate) fn parse(text: &str) -> Result<Self> {
        let inside = |(open, close)| text.strip_prefix(open)?.strip_suffix(close);
        let list =
            [('{', '}'), ('(', ')'), ('[', ']')].into_iter().find_map(inside).unwrap_or(text);
        let list = list.replace("..=", "..").replace(['-', '–'], "..");
        let list = list.split("..").map(str::trim).collect::<Vec<_>>().join("..");
        let items = list.split(|sign: char| sign == ',' || sign == ';' || sign.is_whitespace());
        let runs =
            items.filter(|item| !item.is_empty()).map(parse_run).collect::<Result<Vec<_>>>()?;
        if runs.is_empty() {
            return Err(Error::input("the set is empty; list numbers, as in 1,3,4 or 1..5"));
        }
        Ok(Self::from_runs(runs))
    }

    pub(crate) fn from_runs(mut runs: Vec<RangeInclusive<u64>>) -> Self {
        runs.sort_by_cached_key(|run| *run.start());
        runs.dedup_by(|next, run| {
            let touches = *next.start() <= run.end() + 1;
            if touches {
                *run = *run.start()..=*run.end().max(next.end());
            }
            touches
        });
        Self { runs }
    }

    pub(crate) fn runs(&self) -> &[RangeInclusive<u64>] {
        &self.runs
    }

    /// The positive numbers that are no members, as far as `last` or the largest member.
    pub(crate) fn complement(&self, last: u64) -> Self {
        let starts = [1].into_iter().chain(self.runs.iter().map(|run| run.end() + 1));
        let ends = self.runs.iter().map(|run| run.start() - 1).chain([last]);
        let gaps = starts.zip(ends).map(|(start, end)| start..=end);
        Self { runs: gaps.filter(|gap| !gap.is_empty()).collect() }
    }

    /// The largest member, or 0 if there is none.
    pub(crate) fn largest(&self) -> u64 {
        self.runs.last().map_or(0, |run| *run.end())
    }

    pub(crate) fn contains(&self, number: u64) -> bool {
        self.runs.iter().any(|run| run.contains(&number))
    }

    /// Visits the members up to `last`, ascending, until `visit` fails.
    #[inline]
    pub(crate) fn try_each_up_to<E>(
        &self,
        last: u64,
        mut visit: impl FnMut(u64) -> Result<(), E>,
    ) -> Result<(), E> {
        for run in self.runs.iter().take_while(|run| *run.start() <= last) {
            (*run.start()..last.min(*run.end()) + 1).try_for_each(&mut visit)?;
        }
        Ok(())
    }

    /// The members, with `through` between the ends of each run of three or more.
    pub(crate) fn listed(&self, through: &str) -> Vec<String> {
        let spell = |run: &RangeInclusive<u64>| match run.end() - run.start() {
            0 | 1 => run.clone().map(|member| member.to_string()).collect(),
            _ => vec![format!("{}{through}{}", run.start(), run.end())],
        };
        self.runs.iter().flat_map(spell).collect()
    }
}

fn parse_run(item: &str) -> Result<RangeInclusive<u64>> {
    let (first, last) = item.split_once("..").unwrap_or((item, item));
    let (first, last) = (parse_member(first)?, parse_member(last)?);
    if first > last {
        return Err(Error::input(format_args!("{item} runs backwards; write {last}..{first}")));
    }
    Ok(first..=last)
}

fn parse_member(text: &str) -> Result<u64> {
    match parse_count(text) {
        Ok(0) => Err(Error::input("removing 0 tokens is no move; the numbers start at 1")),
        Ok(member @ ..=LARGEST_MEMBER) => Ok(member),
        _ => Err(Error::input(
            "each member must be a positive whole number up to 10^18 or a range, as in 1,3,5..9",
        )),
    }
}

impl fmt::Display for NumberSet {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(&self.listed("..").join(","))
    }
}

/// An infinite set of positive numbers that has a name.
#[derive(Clone, Copy, Debug, PartialEq, Eq, strum::IntoStaticStr)]
#[strum(serialize_all = "lowercase")]
pub(crate) enum Sequence {
    Squares,
    Primes,
    Fibonacci,
    Factorials,
}

impl Sequence {
    pub(crate) const ALL: [Self; 4] =
        [Self::Squares, Self::Primes, Self::Fibonacci, Self::Factorials];

    pub(crate) fn named(name: &str) -> Option<Self> {
        Self::ALL.into_iter().find(|sequence| sequence.name().eq_ignore_ascii_case(name))
    }

    pub(crate) fn name(self) -> &'static str {
        self.into()
    }

    /// A bound on the number of members up to `last`, found without listing many.
    pub(crate) fn most_up_to(self, last: u64) -> u64 {
        match self {
            // Rosser and Schoenfeld: there are fewer than 1.26 n / ln n primes up to n.
            Self::Primes => (1.26 * last as f64 / (last.max(2) as f64).ln()) as u64,
            Self::Squares => last.isqrt(),
            Self::Fibonacci | Self::Factorials => self.up_to(last).len() as u64,
        }
    }

    /// The members up to `last`, ascending.
    pub(crate) fn up_to(self, last: u64) -> Vec<u64> {
        let in_range = |&member: &u64| member <= last;
        match self {
            Self::Squares => (1..=last.isqrt()).map(|root| root * root).collect(),
            Self::Primes => num_prime::nt_funcs::primes(last),
            Self::Fibonacci => {
                let pairs = successors(Some((1u64, 2u64)), |&(a, b)| Some((b, a.checked_add(b)?)));
                pairs.map(|(member, _)| member).take_while(in_range).collect()
            }
            Self::Factorials => {
                let pairs = successors(Some((1u64, 2)), |&(a, b)| Some((a.checked_mul(b)?, b + 1)));
                pairs.map(|(member, _)| member).take_while(in_range).collect()
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn sequences_include_their_bound() {
        assert_eq!(Sequence::Squares.up_to(16), [1, 4, 9, 16]);
        assert_eq!(Sequence::Primes.up_to(13), [2, 3, 5, 7, 11, 13]);
        assert_eq!(Sequence::Fibonacci.up_to(13), [1, 2, 3, 5, 8, 13]);
        assert_eq!(Sequence::Factorials.up_to(24), [1, 2, 6, 24]);
        for (sequence, last) in itertools::iproduct!(Sequence::ALL, 0..200) {
            assert!(sequence.up_to(last).len() as u64 <= sequence.most_up_to(last));
        }
    }
}
