//! What a report says, as the labelled facts that a command's text and the web page both show.

use std::fmt::Display;

use itertools::Itertools;
use num_bigint::BigInt;

use crate::drivers::{PeriodReport, PeriodStatus, QuotientReport, SequenceReport};
use crate::nimber::Nimber;
use crate::pattern::{Cone, Cones, RareValues, Record, Stats};

/// Each is a label and a value.
pub(crate) type Facts = Vec<(&'static str, String)>;

/// Stands for a space at which no line should break.
pub(crate) const TIE: &str = "\u{a0}";

/// The most records and rare values that are listed.
const LISTED: usize = 24;

/// A longer formula of cones is left to the JSON, and so are more exceptions.
pub(crate) const LONGEST_FORMULA: usize = 600;
const EXCEPTIONS_SHOWN: usize = 12;

/// Joins `items`, which are some of `total`, and says how many are left out.
pub(crate) fn list(
    items: impl IntoIterator<Item = impl Display>,
    total: impl Into<BigInt>,
) -> String {
    let items: Vec<_> = items.into_iter().collect();
    let more = total.into() - items.len();
    match (items.is_empty(), more == BigInt::ZERO) {
        (true, true) => "none".to_owned(),
        (_, true) => items.iter().join(", "),
        (_, false) => format!("{} and {more} more", items.iter().format(", ")),
    }
}

/// The `most` first of `items`, with lines breaking only between them.
pub(crate) fn tied_list(items: &[String], most: usize) -> String {
    list(items.iter().take(most).map(|item| item.replace(' ', TIE)), items.len() as u64)
}

impl PeriodReport {
    /// An index of this report as the sequence numbers it.
    pub(crate) fn index(&self, index: u64) -> i64 {
        self.origin.saturating_add_unsigned(index)
    }

    /// `flag` is the one that makes the search go further.
    pub(crate) fn facts(&self, of_outcomes: bool, flag: &str) -> Facts {
        let status = match &self.status {
            PeriodStatus::Proved(proved) => format!("proved ({})", proved.theorem()),
            PeriodStatus::Observed(_) => "observed, not proved: it may break later".to_owned(),
            PeriodStatus::None => format!("none found; a larger {flag} looks further"),
        };
        let mut facts = vec![("status", status)];
        if let Some(pattern) = self.periodicity() {
            facts.push(("preperiod", self.index(pattern.preperiod).to_string()));
            facts.push(("period", pattern.period.to_string()));
            facts.push(("saltus", pattern.saltus.to_string()));
        }
        let [first, last] = [self.first, self.computed].map(|heap| self.index(heap));
        let indices = if first == 0 { "heaps" } else { "n =" };
        facts.push(("computed", format!("{indices} {first} to {last}")));
        let exception = |&(heap, value): &(u64, Nimber)| match (of_outcomes, value) {
            (false, _) => format!("G({})={value}", self.index(heap)),
            (true, Nimber(0)) => format!("{}:P", self.index(heap)),
            (true, _) => format!("{}:N", self.index(heap)),
        };
        if let Some(all) = &self.exceptions {
            facts.push(("exceptions", list(all.iter().map(exception), all.len() as u64)));
        }
        if let PeriodStatus::Proved(proved) = &self.status {
            facts.push(("proof", proved.argument().to_owned()));
        }
        facts.extend(self.no_proof.clone().map(|reason| ("no proof", reason)));
        facts
    }
}

impl SequenceReport {
    pub(crate) fn place(&self) -> String {
        format!("{} = {}", self.column, self.label.clone().unwrap_or(self.coordinate.to_string()))
    }
}

impl QuotientReport {
    /// Each list has at `most` so many items.
    pub(crate) fn facts(&self, most: usize) -> Facts {
        let mut facts = vec![
            ("status", self.status_in_words()),
            ("order", self.order.to_string()),
            ("generators", tied_list(&self.presentation.generators, most)),
            ("relations", tied_list(&self.presentation.relations, most)),
            ("P-portion", tied_list(&self.p_portion, most)),
        ];
        facts.extend(self.preperiod.map(|preperiod| ("preperiod", preperiod.to_string())));
        facts.extend(self.period.map(|period| ("period", period.to_string())));
        let stage = |&(heap, order, p_size)| format!("{order} ({p_size} in P) at heap {heap}");
        facts.push(("growth", tied_list(&Vec::from_iter(self.growth.iter().map(stage)), most)));
        facts.push((if self.theorem.is_some() { "proof" } else { "note" }, self.argument.clone()));
        facts
    }
}

impl Cones {
    /// Each region, with the facts about it indented, and then the exceptions.
    pub(crate) fn facts(&self) -> Facts {
        let tuple = |entries: &[i64]| format!("({})", entries.iter().format(","));
        let (regions, mut facts) = (self.regions(), Vec::new());
        for Cone { region, is_seam, periods, formula, .. } in &regions {
            let region = if regions.len() == 1 { "everywhere" } else { region };
            facts.push((if *is_seam { "seam" } else { "cone" }, region.to_owned()));
            facts.push(("  periods", periods.iter().map(|period| tuple(period)).join(", ")));
            let formula = match (self.has_nimbers(), formula.as_str()) {
                _ if formula.len() > LONGEST_FORMULA => "too long to show here",
                (false, "0") => "never",
                (false, "1") => "always",
                _ => formula,
            };
            facts.push((if self.has_nimbers() { "  g" } else { "  P" }, formula.to_owned()));
        }
        let exception = |(position, value): (&[i64], u64)| match self.has_nimbers() {
            true => format!("g{}={value}", tuple(position)),
            false => format!("{}={}", tuple(position), if value == 0 { 'P' } else { 'N' }),
        };
        if let all @ 1.. = self.exceptions().len() {
            facts.push((
                "except",
                list(self.exceptions().take(EXCEPTIONS_SHOWN).map(exception), all),
            ));
        }
        facts
    }
}

impl Stats {
    /// All but the number of positions and the histogram.
    pub(crate) fn facts(&self) -> Facts {
        let names = Names { columns: &self.columns, label: &|column, it| self.label(column, it) };
        let mut facts = Vec::new();
        if !self.holds_outcomes {
            facts.push(names.largest(self.max, &self.max_at));
            facts.push(names.records(&self.records, self.record_count));
        }
        facts.push(names.losing(&self.first_zeros, self.zeros.into()));
        if let Some(RareValues { mask, parity, values, heaps, last_heap }) = &self.rare {
            let last = last_heap.map_or(String::new(), |heap| format!(", the last at n = {heap}"));
            let parity = parity.map_or("", |parity| [" + n", " + n + 1"][parity as usize % 2]);
            let rule = format!("popcount(G(n) & {mask:#b}){parity} is even");
            facts.push(("rare heaps", format!("{heaps}{last}: those where {rule}")));
            facts.push(("rare values", list(values.iter().take(LISTED), values.len() as u64)));
        }
        facts
    }
}

#[cfg(feature = "cli")]
impl crate::pattern::Counts {
    /// The name that a coordinate stands for.
    pub(crate) fn label(&self, column: usize, coordinate: i64) -> Option<&str> {
        self.kinds.get(coordinate as usize).filter(|_| column == 0).map(String::as_str)
    }

    /// As [`Stats::facts`].
    pub(crate) fn facts(&self) -> Facts {
        let names = Names { columns: &self.columns, label: &|column, it| self.label(column, it) };
        let largest = self.max.iter().map(|max| names.largest(max.nimber, &max.position));
        let records = self.records.iter().map(|all| names.records(all, all.len() as u64));
        let losing = names.losing(&self.first_zeros, self.zeros.0.clone());
        let source = ("counted", format!("by a proved law ({})", self.theorem));
        largest.chain(records).chain([losing, source]).collect()
    }
}

/// How statistics write their positions.
struct Names<'a> {
    columns: &'a [String],
    label: &'a dyn Fn(usize, i64) -> Option<&'a str>,
}

impl Names<'_> {
    fn place(&self, position: &[i64]) -> String {
        let name = |(column, &it): (_, &i64)| {
            (self.label)(column, it).map_or(it.to_string(), String::from)
        };
        position.iter().enumerate().map(name).join(",")
    }

    fn largest(&self, max: Nimber, at: &[i64]) -> (&'static str, String) {
        ("largest", format!("{max}, first at {} = {}", self.columns.join(","), self.place(at)))
    }

    fn records(&self, first: &[Record], count: u64) -> (&'static str, String) {
        let record = |it: &Record| format!("G({})={}", self.place(&it.position), it.nimber);
        ("records", list(first.iter().take(LISTED).map(record), count))
    }

    fn losing(&self, first: &[Vec<i64>], count: BigInt) -> (&'static str, String) {
        let losing = first.iter().map(|position| match self.place(position) {
            place if place.contains(',') => format!("({place})"),
            place => place,
        });
        ("losing", list(losing, count))
    }
}
