//! How claims and automata stand, in the JSON of the several reports that have them.

use serde::Serialize;

use crate::drivers::{Automaton, ClaimStatus, LearnReport, LearnStatus, Verdict};

pub(super) fn status_name(verdict: &Verdict) -> &'static str {
    match verdict.status {
        ClaimStatus::Proved => "proved",
        ClaimStatus::Holds => "holds",
        ClaimStatus::False => "false",
        ClaimStatus::Undecided => "undecided",
    }
}

#[derive(Serialize)]
pub(super) struct Learned {
    status: &'static str,
    pub target: &'static str,
    base: Option<String>,
    states: Option<usize>,
}

impl From<&LearnReport> for Learned {
    fn from(report: &LearnReport) -> Self {
        Self {
            status: match report.status {
                LearnStatus::Proved => "proved",
                LearnStatus::Holds => "holds",
                LearnStatus::None => "none",
            },
            target: if report.is_of_outcomes { "P" } else { "g" },
            base: report.automaton.as_ref().map(|automaton| automaton.base().to_string()),
            states: report.automaton.as_ref().map(Automaton::states),
        }
    }
}
