//! The answer about a claim.

use super::scope::{Extent, LESS_SKIPPED};
use crate::claim::{Counterexample, Value};
use crate::proof::{ProvedClaim, Theorem};

/// How a claim stands.
#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize)]
#[serde(rename_all = "lowercase")]
pub enum ClaimStatus {
    /// True for all positions of each game in the scope, by a theorem whose hypotheses were checked.
    Proved,
    /// True wherever it was checked.
    Holds,
    /// It has a counterexample.
    False,
    /// It speaks of a period, and none was proved.
    Undecided,
}

/// What [`verify`](crate::verify) found.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Verdict {
    /// How the claim stands.
    pub status: ClaimStatus,
    /// What was covered of each of a family's names, and then of each coordinate. Empty if the
    /// claim is undecided.
    pub scope: Vec<(String, Extent)>,
    /// The positions of the table at which the claim was evaluated, up to any counterexample.
    pub checked: u64,
    /// The positions of the table at which it asks for a position outside the table.
    pub skipped: u64,
    /// The first position in table order at which the claim is false.
    pub counterexample: Option<Counterexample>,
    /// The name of the theorem behind a proof, or behind a counterexample beyond the table. A family
    /// may need several.
    pub theorem: Option<String>,
    /// The proof, or why there is none, in whole sentences.
    pub argument: String,
    /// The proof as a program for MONA. Only [`certify`](crate::certify) gives it, and only for a
    /// proof by induction.
    pub certificate: Option<String>,
    /// What [`Self::listing`] gives for each name.
    pub(super) listings: Vec<(String, String)>,
}

impl Verdict {
    /// The verdict on a claim that has not been checked anywhere, and has no proof for this `reason`.
    pub(super) fn unproved(reason: String) -> Self {
        Self {
            status: ClaimStatus::Holds,
            scope: Vec::new(),
            checked: 0,
            skipped: 0,
            counterexample: None,
            theorem: None,
            argument: reason,
            certificate: None,
            listings: Vec::new(),
        }
    }

    /// Makes this the verdict of a `proof` for all positions `from` these coordinates on. Nothing else
    /// gives the status [`ClaimStatus::Proved`].
    pub(super) fn prove(&mut self, proof: &ProvedClaim, from: &[i64]) {
        for ((_, extent), &from) in self.scope.iter_mut().zip(from) {
            *extent = match (proof.skips_positions(), from) {
                (true, _) => Extent::Unskipped(from),
                (false, 0) => Extent::All,
                (false, _) => Extent::From(from),
            };
        }
        (self.status, self.theorem) = (ClaimStatus::Proved, Some(proof.theorem().to_string()));
        proof.argument().clone_into(&mut self.argument);
    }

    /// Makes this the verdict of a `counterexample` whose values come from a theorem and its argument.
    pub(super) fn refute(&mut self, counterexample: Counterexample, grounds: (Theorem, String)) {
        (self.status, self.counterexample) = (ClaimStatus::False, Some(counterexample));
        (self.theorem, self.argument) = (Some(grounds.0.to_string()), grounds.1);
    }

    /// This verdict about lists of at `least` some length, where that length goes by a `name`.
    pub(super) fn with_length_as(mut self, name: String, least: i64) -> Self {
        if self.status == ClaimStatus::Proved {
            self.scope.insert(0, (name.clone(), Extent::From(least)));
        }
        if let Some(Counterexample { position, .. }) = &mut self.counterexample {
            let length = position.last().map_or(0, |list| list.1.to_string().split(',').count());
            position.insert(0, (name, Value::Number(length as i128)));
        }
        self
    }

    /// The values that were covered of a `name` whose extent is [`Extent::Listed`], [`Extent::Onward`] or
    /// [`Extent::Unskipped`], such as `{3, 5, 99}` or `a+1..20`.
    pub fn listing(&self, name: &str) -> Option<&str> {
        self.listings.iter().find(|listing| listing.0 == name).map(|listing| listing.1.as_str())
    }

    /// The first value of a `name` whose extent is [`Extent::Onward`], as it was written.
    pub(crate) fn first_of(&self, name: &str) -> &str {
        self.listing(name).unwrap_or_default().trim_end_matches(['.', ' '])
    }

    /// The largest value that was checked of the last name, if its range had an end.
    pub(crate) fn last_checked(&self) -> Option<u64> {
        match self.scope.last()? {
            (_, Extent::Range(_, last)) => u64::try_from(*last).ok(),
            _ => None,
        }
    }

    /// The scope for people, such as "all n from 71 on".
    pub fn scope_in_words(&self) -> String {
        let extent = |(name, extent): &(String, Extent)| match extent {
            Extent::All | Extent::Unskipped(0) => format!("all {name}"),
            Extent::From(first) | Extent::Unskipped(first) => format!("all {name} from {first} on"),
            Extent::Range(first, last) if first == last => format!("{name}={first} only"),
            Extent::Range(first, last) => format!("{name} from {first} to {last} only"),
            Extent::Onward => format!("all {name} from {} on", self.first_of(name)),
            Extent::Listed => match self.listing(name) {
                Some(values) => format!("{name} in {values} only"),
                None => format!("{name} as listed"),
            },
        };
        let words = self.scope.iter().map(extent).collect::<Vec<_>>().join("; ");
        // A proof covers the positions that the check of the table had to skip, if it can.
        let has_gaps = match self.theorem {
            Some(_) => self.scope.iter().any(|it| matches!(it.1, Extent::Unskipped(_))),
            None => self.status == ClaimStatus::Holds && self.skipped > 0,
        };
        if has_gaps { words + LESS_SKIPPED } else { words }
    }

    /// The status for people, with the theorem behind a proof.
    pub fn status_in_words(&self) -> String {
        match (self.status, &self.theorem) {
            (ClaimStatus::Proved, Some(theorem)) => format!("proved ({theorem})"),
            (ClaimStatus::Holds, _) => "holds as far as checked".to_owned(),
            (ClaimStatus::Proved, None) => "proved".to_owned(),
            (ClaimStatus::False, _) => "false".to_owned(),
            (ClaimStatus::Undecided, _) => "undecided".to_owned(),
        }
    }
}
