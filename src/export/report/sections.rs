//! The parts of the page that are words and numbers.

use maud::{Markup, html};

use crate::drivers::{
    GuessReport, LearnReport, PeriodReport, PeriodStatus, QuotientReport, SequenceReport,
};
use crate::export::automaton;
use crate::export::facts::{Facts, tied_list};
use crate::game::Game;
use crate::pattern::Stats;

/// The most items of a list, and the most rows of a table of sequences.
const LISTED: usize = 40;
const SEQUENCES: usize = 500;

/// The most arrows of an automaton that can be read at the width of the page.
const ARROWS: usize = 100;

/// What an analysis found, or in words why it does not suit the game.
pub(super) type Finding<T> = Result<T, String>;

/// A section that `show` fills, or that says why there is nothing to fill it with.
pub(super) fn section<T>(
    heading: &str,
    finding: &Finding<T>,
    show: impl Fn(&T) -> Markup,
) -> Markup {
    html! {
        h2 { (heading) }
        @match finding {
            Ok(found) => (show(found)),
            Err(reason) => p { "Not available: " (reason) "." },
        }
    }
}

fn definitions(facts: Facts) -> Markup {
    html! { dl { @for (label, value) in facts { dt { (label) } dd { (value) } } } }
}

fn table<const N: usize>(header: [&str; N], rows: impl Iterator<Item = [String; N]>) -> Markup {
    html! {
        div.scroll { table {
            tr { @for name in header { th { (name) } } }
            @for row in rows { tr { @for cell in row { td { (cell) } } } }
        } }
    }
}

pub(super) fn period(report: &PeriodReport, of_outcomes: bool) -> Markup {
    if report.sequences.is_empty() {
        return definitions(report.facts(of_outcomes, "--to"));
    }
    let periodic: Vec<_> =
        report.sequences.iter().filter(|it| it.report.periodicity().is_some()).collect();
    let listed = || periodic.iter().copied().take(SEQUENCES);
    let row = |sequence: &SequenceReport| {
        let (report, pattern) = (&sequence.report, sequence.report.periodicity()?);
        let status = match &report.status {
            PeriodStatus::Proved(proved) => format!("proved ({})", proved.theorem()),
            _ => "observed, not proved".to_owned(),
        };
        let [start, end] =
            [pattern.preperiod, report.computed].map(|n| report.index(n).to_string());
        Some([
            sequence.place(),
            status,
            start,
            pattern.period.to_string(),
            pattern.saltus.to_string(),
            end,
        ])
    };
    let header = ["Where", "Status", "Preperiod", "Period", "Saltus", "Examined to"];
    html! {
        p { (periodic.len()) " of the " (report.sequences.len()) " sequences examined show a period." }
        @if periodic.len() > SEQUENCES { p { "The first " (SEQUENCES) " are listed." } }
        @if !periodic.is_empty() { (table(header, listed().filter_map(row))) }
        @for sequence in listed() {
            @if let PeriodStatus::Proved(proved) = &sequence.report.status {
                p { "Proof for " (sequence.place()) ". " (proved.argument()) }
            }
        }
    }
}

pub(super) fn quotient(report: &QuotientReport) -> Markup {
    let mut facts = report.facts(LISTED);
    for pretending in &report.pretending {
        let kind = pretending.kind.as_ref().map(|kind| format!("{kind} ")).unwrap_or_default();
        let shown = (0..report.heaps_to_show()).zip(&pretending.classes);
        let shown =
            shown.filter_map(|(heap, it)| Some(format!("Φ({kind}{heap})={}", it.as_ref()?)));
        facts.push(("pretending function", tied_list(&Vec::from_iter(shown), LISTED)));
    }
    definitions(facts)
}

pub(super) fn guesses(report: &GuessReport) -> Markup {
    if report.guesses.is_empty() {
        return html! { p { "No formula was found for " (report.positions) " positions." } };
    }
    let rows = report.guesses.iter().map(|guess| {
        [guess.claim.to_string(), guess.verdict.status_in_words(), guess.verdict.scope_in_words()]
    });
    table(["Claim", "Status", "Scope"], rows)
}

pub(super) fn learned(report: &LearnReport, game: &Game) -> Markup {
    let Some(automaton) = &report.automaton else {
        return html! { p { "None was found. " (report.argument) } };
    };
    let facts = vec![
        ("gives", if report.is_of_outcomes { "who wins" } else { "the nimbers" }.to_owned()),
        ("status", report.status_in_words().to_owned()),
        ("base", automaton.base().to_string()),
        ("states", automaton.states().to_string()),
        ("argument", report.argument.clone()),
    ];
    html! {
        (definitions(facts))
        @if automaton.arrows() > ARROWS {
            p { "It is too large to draw here; the learn command saves it." }
        } @else {
            figure { (automaton::draw(automaton, &report.title(game))) }
        }
    }
}

pub(super) fn stats(stats: &Stats) -> Markup {
    let counts = vec![
        ("positions", stats.positions.to_string()),
        ("distinct values", stats.histogram.len().to_string()),
        ("losing positions", stats.zeros.to_string()),
    ];
    definitions([counts, stats.facts()].concat())
}
