//! The web page: the summary beside the best picture, and then each section that has something to say.

use maud::{DOCTYPE, Markup, PreEscaped, html};

use super::commands::Arguments;
use super::explorer::explorer;
use super::sections::{self, Section};
use super::{Report, Summary, pictures};
use crate::error::Result;
use crate::export::caption::one_line;
use crate::export::plot::Subject;
use crate::export::table::Export;
use crate::settings::Settings;

/// The bytes of a page with default bounds, less those of its style, its scripts and its frame.
const MOST_BYTES: usize = 940_000;

/// This makes the browser refuse anything from outside the file.
const POLICY: &str =
    "default-src 'none'; style-src 'unsafe-inline'; script-src 'unsafe-inline'; img-src data:";

pub(super) fn page(
    Report { survey, summary, command }: &Report,
    settings: &Settings,
) -> Result<Markup> {
    let mut figures = pictures::all(survey, settings)?.into_iter();
    let head =
        html! { header { (summarised(summary)) @if let Some(best) = figures.next() { (best) } } };
    let mut sections = sections::all(survey, summary, settings)?;
    if figures.len() > 0 {
        sections.push(Section::new(
            "More pictures",
            None,
            html! { @for figure in figures { (figure) } },
        ));
    }
    if let Some(table) = survey.table.as_ref() {
        let game = &survey.example.game;
        let export = Export::new(table).with_game(game).with_pattern(&survey.pattern);
        let sequence = Some(Subject::new(&export, settings)?).filter(Subject::is_sequence);
        let used = head.0.len() + sections.iter().map(|it| it.body.0.len()).sum::<usize>();
        let room = survey.given.end().is_none().then(|| MOST_BYTES.saturating_sub(used));
        if let Some(body) = explorer((game, table), sequence.as_ref(), room, settings)? {
            let line =
                Arguments::of_example(survey).line("table", &[&survey.bounds.flags().join(" ")]);
            sections.insert(0, Section::new("Explore", Some(line), body));
        }
    }
    let title = one_line(&summary.game) + if summary.misere { ", misère" } else { "" };
    let anchor = |section: &Section| section.heading.to_lowercase().replace(' ', "-") + "-section";
    Ok(html! {
        (DOCTYPE)
        html lang="en" {
            head {
                meta charset="utf-8";
                meta name="viewport" content="width=device-width, initial-scale=1";
                meta http-equiv="Content-Security-Policy" content=(POLICY);
                link rel="icon" href="data:,";
                title { (title) }
                style { (PreEscaped(include_str!("page.css"))) }
            }
            body {
                h1 { (title) }
                (head)
                nav { @for section in &sections { a href={ "#" (anchor(section)) } { (section.heading) } " " } }
                @for section in &sections {
                    section id=(anchor(section)) {
                        h2 { (section.heading) }
                        @if let Some(line) = &section.command { p.command { code { (line) } } }
                        (section.body)
                    }
                }
                footer { p.command {
                    "Made by nimbers " (env!("CARGO_PKG_VERSION"))
                    @if let Some(command) = command { ": " code { (command) } }
                } }
            }
        }
    })
}

/// The results come before the rules, so that a phone shows them in its first screen.
fn summarised(summary: &Summary) -> Markup {
    html! {
        dl #summary {
            @for (label, words) in summary.results() { dt { (label) } dd { (words) } }
            dt { "rules" }
            dd { (summary.short_rules()) }
            @if let Some(next) = summary.next.first() {
                dt { "next" }
                dd { code { (next.command) } " " (next.purpose) "." }
            }
        }
    }
}
