//! The parts of the page that are words and numbers.

use std::io;

use itertools::Itertools;
use maud::{Markup, html};

use super::Summary;
use super::commands::Arguments;
use super::statements::{self, period_in_words};
use super::summary::{LONGEST_RULES, winner};
use crate::drivers::{
    Glimpse, GuessReport, LearnReport, PeriodReport, PeriodStatus, QuotientReport, SequenceReport,
    Start, Survey,
};
use crate::error::Result;
use crate::export::automaton;
use crate::export::facts::{Facts, tied_list};
use crate::export::table::{Export, Format};
use crate::game::{Game, Member};
use crate::pattern::Stats;
use crate::settings::Settings;
use crate::solve::Solution;

/// The most items of a list, and the most rows of a table of sequences.
const LISTED: usize = 40;
const ROWS: usize = 200;

/// The most characters of a claim or of the rules, and the most bytes of the table's text.
const LONGEST_TEXT: usize = 4000;
const LISTING: usize = 30_000;

pub(super) struct Section {
    pub(super) heading: &'static str,
    /// The command line that gives the same.
    pub(super) command: Option<String>,
    pub(super) body: Markup,
}

impl Section {
    pub(super) fn new(heading: &'static str, command: Option<String>, body: Markup) -> Self {
        Self { heading, command, body }
    }
}

/// The sections that have something to say, with what is proved before what is observed.
pub(super) fn all(survey: &Survey, summary: &Summary, settings: &Settings) -> Result<Vec<Section>> {
    let (game, mut all) = (&survey.example.game, Vec::new());
    let (family, example) = (Arguments::of_family(survey), Arguments::of_example(survey));
    let mut add =
        |heading, command: String, body| all.push(Section::new(heading, Some(command), body));
    if let Some(Start::Solved(solution)) = &survey.start {
        add("Who wins", example.line("solve", &["empty --explain"]), solved(solution));
    }
    if let Some(report) = &survey.quotient {
        add("Misère quotient", example.line("quotient", &[]), quotient(report));
    }
    let periods = survey
        .periods
        .as_ref()
        .filter(|it| it.periodicity().is_some() || it.sequences.iter().any(is_periodic));
    let periods = periods.map(|it| (it.is_proved(), period(it, game.holds_outcomes())));
    if let Some((true, body)) = &periods {
        add("Period", example.line("period", &[]), body.clone());
    }
    if let Some(report) = survey.guesses.as_ref().filter(|it| !it.guesses.is_empty()) {
        add("Formulas", family.line("guess", &[]), guesses(report));
    }
    if let Some(report) = statements::automaton(survey) {
        let line = example
            .clone()
            .with_outcomes(report.is_of_outcomes && !game.is_misere())
            .line("learn", &[]);
        add("Automaton", line, learned(report, game));
    }
    if let Some((false, body)) = periods {
        add("Period", example.line("period", &[]), body);
    }
    match &survey.members[..] {
        [] => {}
        [(_, Glimpse::Periods(_)), ..] if !survey.family.is_open() => {
            add("Members", family.line("sweep", &[]), members(&survey.members));
        }
        [(_, Glimpse::Periods(_)), ..] => {
            add("Members", example.line("period", &[]), members(&survey.members))
        }
        _ => add("Members", example.line("solve", &["empty"]), members(&survey.members)),
    }
    let bounds = survey.bounds.flags().join(" ");
    if let Some(table) = survey.table.as_ref().filter(|_| survey.start.is_none()) {
        add(
            "Table",
            example.line("table", &[&bounds]),
            listing(&Export::new(table).with_game(game), settings)?,
        );
    }
    if let Some(found) = &survey.stats {
        add("Statistics", example.line("stats", &[&bounds]), stats(found));
    }
    if summary.rules.chars().count() > LONGEST_RULES {
        let body = html! { pre.rules { (shortened(&summary.rules)) } };
        all.push(Section::new("Rules", None, body));
    }
    Ok(all)
}

fn shortened(text: &str) -> String {
    text.char_indices()
        .nth(LONGEST_TEXT)
        .map_or(text.to_owned(), |(end, _)| format!("{} …", &text[..end]))
}

fn is_periodic(sequence: &SequenceReport) -> bool {
    sequence.report.periodicity().is_some()
}

fn solved(solution: &Solution) -> Markup {
    let moves = solution.moves.iter().map(|it| it.words.clone()).collect_vec();
    html! {
        @if !moves.is_empty() {
            p { (if solution.truncated { "Some" } else { "The" }) " winning moves: " (moves.join("; ")) "." }
        }
        pre.rules { (solution.explanation) }
    }
}

fn members(members: &[(Member, Glimpse)]) -> Markup {
    let row = |(member, glimpse): &(Member, Glimpse)| {
        let finding = match glimpse {
            Glimpse::Board(solution) => {
                let nimber = solution.nimber.map(|nimber| format!(", nimber {nimber}"));
                format!("the {} player wins{}", winner(solution), nimber.unwrap_or_default())
            }
            Glimpse::Periods(report) => match period_in_words(report) {
                Some(period) => format!("{period}: {}", status(report)),
                None => format!("no period up to n = {}", report.computed),
            },
        };
        [member.to_string(), finding]
    };
    table(["Game", "Finding"], members.iter().map(row))
}

fn status(report: &PeriodReport) -> String {
    match &report.status {
        PeriodStatus::Proved(proved) => format!("proved ({})", proved.theorem()),
        _ => "observed, not proved".to_owned(),
    }
}

/// The text format, as far as a page has room for it.
fn listing(export: &Export, settings: &Settings) -> Result<Markup> {
    let mut buffer = vec![0; LISTING];
    let mut cursor = io::Cursor::new(&mut buffer[..]);
    let written = export.write(Format::Text, &mut cursor, settings);
    let len = cursor.position() as usize;
    let text = String::from_utf8_lossy(&buffer[..len]);
    if len < LISTING {
        return written.map(|()| html! { pre { (text) } });
    }
    Ok(html! {
        p { "These are its first lines; the command writes them all." }
        pre { (text.rsplit_once('\n').map_or(&*text, |(lines, _)| lines)) }
    })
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

fn period(report: &PeriodReport, of_outcomes: bool) -> Markup {
    if report.sequences.is_empty() {
        return definitions(report.facts(of_outcomes, "--to"));
    }
    let periodic: Vec<_> = report.sequences.iter().filter(|it| is_periodic(it)).collect();
    let listed = || periodic.iter().copied().take(ROWS);
    let row = |sequence: &SequenceReport| {
        let (report, pattern) = (&sequence.report, sequence.report.periodicity()?);
        let [start, end] =
            [pattern.preperiod, report.computed].map(|n| report.index(n).to_string());
        Some([
            sequence.place(),
            status(report),
            start,
            pattern.period.to_string(),
            pattern.saltus.to_string(),
            end,
        ])
    };
    let header = ["Where", "Status", "Preperiod", "Period", "Saltus", "Examined to"];
    html! {
        p { (periodic.len()) " of the " (report.sequences.len()) " sequences examined show a period." }
        @if periodic.len() > ROWS { p { "The first " (ROWS) " are listed." } }
        @if !periodic.is_empty() { (table(header, listed().filter_map(row))) }
        @for sequence in listed().take(LISTED) {
            @if let PeriodStatus::Proved(proved) = &sequence.report.status {
                details { summary { "Proof for " (sequence.place()) } p { (proved.argument()) } }
            }
        }
    }
}

fn quotient(report: &QuotientReport) -> Markup {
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

fn guesses(report: &GuessReport) -> Markup {
    html! {
        @for guess in &report.guesses {
            pre.rules { (shortened(&guess.claim.to_string())) }
            @let facts = [("status", guess.verdict.status_in_words()), ("scope", guess.verdict.scope_in_words())];
            (definitions(facts.into_iter().chain(guess.cones.iter().flat_map(|it| it.facts())).collect()))
        }
        @for argument in report.guesses.iter().map(|it| &it.verdict).filter(|it| it.theorem.is_some()).map(|it| &it.argument).unique() {
            details { summary { "Proof" } p { (shortened(argument)) } }
        }
    }
}

fn learned(report: &LearnReport, game: &Game) -> Markup {
    let facts = vec![
        ("gives", if report.is_of_outcomes { "who wins" } else { "the nimbers" }.to_owned()),
        ("status", report.status_in_words().to_owned()),
        ("argument", report.argument.clone()),
    ];
    html! {
        (definitions(facts))
        @for automaton in report.automaton.iter() {
            @if automaton.suits_a_diagram() {
                figure { (automaton::diagram(automaton, &report.title(game))) }
            } @else {
                p { (automaton.legend()) }
                @let rows = automaton.rows();
                @let mut bytes = 0;
                @let shown = rows.iter().take_while(|row| { bytes += row[1].len(); bytes < LISTING }).count();
                @if shown < rows.len() { p { "These are the first " (shown) " of its " (rows.len()) " states." } }
                (table(["State", "Transitions"], rows.into_iter().take(shown)))
            }
        }
    }
}

fn stats(stats: &Stats) -> Markup {
    let counts = vec![
        ("positions", stats.positions.to_string()),
        ("distinct values", stats.histogram.len().to_string()),
        ("losing positions", stats.zeros.to_string()),
    ];
    definitions([counts, stats.facts()].concat())
}
