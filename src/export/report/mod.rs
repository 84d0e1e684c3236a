//! One HTML page on a game, which needs no network and no other file.

mod sections;
#[cfg(test)]
mod tests;
mod viewer;

use std::io::{self, Write};

use maud::{DOCTYPE, Markup, PreEscaped, html};

use super::plot::{ImageFormat, PlotKind, Subject};
use super::table::{Export, Format};
use crate::drivers::{
    self, GuessReport, LearnReport, PeriodReport, PeriodSearch, PeriodStatus, QuotientReport,
    QuotientSearch,
};
use crate::error::{ErrorKind, Result};
use crate::game::Game;
use crate::laws::automata::learn_briefly;
use crate::laws::{Effort, table_period};
use crate::pattern::Stats;
use crate::settings::Settings;
use crate::table::{Bounds, Table};
use crate::tabulate::stats::game_stats;
use sections::{Finding, section};

/// The least and the most heaps that a default table takes to show a period.
const PERIODIC_SPAN: (u64, u64) = (200, 1 << 20);

/// The last heap of the default table, for a heap game that has no period.
const APERIODIC_SPAN: u64 = 10_000;

/// Formulas are guessed from the report's own table only if it has at most this many positions,
/// because checking each guess fills the table again.
const GUESSED_POSITIONS: u64 = 1 << 18;

/// The most bytes of the table's text.
const LISTING: usize = 60_000;

/// This makes the browser refuse anything from outside the file.
const POLICY: &str =
    "default-src 'none'; style-src 'unsafe-inline'; script-src 'unsafe-inline'; img-src data:";

/// What is known of a game, as one web page: its rules, table, period, guesses, statistics and
/// plots, and a view of the table whose width the reader changes.
///
/// ```
/// use nimbers::{Bounds, Report, Settings};
///
/// let (settings, mut html) = (Settings::default(), Vec::new());
/// Report::new(&"kayles".parse()?, &Bounds::default(), &settings)?.write(&mut html, &settings)?;
/// assert!(String::from_utf8_lossy(&html).contains("Guy–Smith"));
/// # Ok::<(), nimbers::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Report {
    game: Game,
    table: Table,
    period: Finding<PeriodReport>,
    guesses: Finding<GuessReport>,
    learned: Finding<LearnReport>,
    stats: Finding<Stats>,
    /// Under misère play, for a game that has one.
    quotient: Option<QuotientReport>,
    command: Option<String>,
}

impl Report {
    /// Does the mathematics. Where `bounds` give no end, a heap game's table is long enough to
    /// show its period.
    pub fn new(game: &Game, bounds: &Bounds, settings: &Settings) -> Result<Self> {
        let search = |search: PeriodSearch| finding(drivers::period(game, &search, settings));
        let mut period = search(PeriodSearch::default())?;
        let is_heap_game = game.rules.heap_rules().is_some();
        let table = match &period {
            Ok(found) if is_heap_game => {
                drivers::table(game, &bounds.with_default_span(span(found)), settings)?
            }
            _ => drivers::table(game, bounds, settings)?,
        };
        // A table that reaches beyond the search may know better. A second search costs as much
        // as the table did, so it is run only if either has a period to show.
        if let (Ok(found), Some([axis])) = (&period, table.shape.axes())
            && is_heap_game
            && !matches!(found.status, PeriodStatus::Proved(_))
            && axis.last() as u64 > found.computed
            && (found.periodicity().is_some()
                || table_period(game, &table, Effort::Glance, settings)?.is_some())
        {
            period = search(PeriodSearch::default().with_max(axis.last() as u64))?;
        }
        let stats = finding(game_stats(game, &table, settings))?;
        let sample =
            if table.positions() <= GUESSED_POSITIONS { bounds } else { &Bounds::default() };
        let guesses = finding(drivers::guess(&game.clone().into(), sample, settings))?;
        let quotient = || finding(drivers::quotient(game, &QuotientSearch::default(), settings));
        let quotient = game.is_misere().then(quotient).transpose()?.and_then(Finding::ok);
        let learned = learned(game, &period, &guesses, settings)?;
        let (game, command) = (game.clone(), None);
        Ok(Self { game, table, period, guesses, learned, stats, quotient, command })
    }

    /// Records the command that makes this report, for the foot of the page.
    #[must_use]
    pub fn with_command(self, command: impl Into<String>) -> Self {
        Self { command: Some(command.into()), ..self }
    }

    /// Draws the plots and writes the page. Its size is bounded, however long the table.
    pub fn write(&self, out: &mut dyn Write, settings: &Settings) -> Result<()> {
        let export = Export::new(&self.table).with_game(&self.game);
        export.as_plotted(settings, |plotted| self.write_page(&export, plotted, out, settings))
    }

    fn write_page(
        &self,
        export: &Export<'_>,
        plotted: &Export<'_>,
        out: &mut dyn Write,
        settings: &Settings,
    ) -> Result<()> {
        let Self { game, table, .. } = self;
        let subject = Subject::new(plotted, settings)?;
        let title = export.title().unwrap_or_default();
        let page = html! {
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
                    h2 { "Rules" }
                    p { (game.describe()) }
                    @if game.is_misere() {
                        p { "This page is about misère play: the player who cannot move wins." }
                    }
                    @if let Some(warning) = game.warning() { p { "Warning: " (warning) } }
                    (section("Period", &self.period, |it| sections::period(it, table.holds_outcomes())))
                    @if let Some(quotient) = &self.quotient {
                        h2 { "Misère quotient" }
                        (sections::quotient(quotient))
                    }
                    (section("Guesses", &self.guesses, sections::guesses))
                    (section("Automaton", &self.learned, |it| sections::learned(it, game)))
                    h2 { "Wrap view" }
                    (viewer::view(&subject, plotted.table)?)
                    h2 { "Table" }
                    (listing(export, settings)?)
                    (section("Statistics", &self.stats, sections::stats))
                    h2 { "Plots" }
                    @for &kind in subject.suitable_kinds() { figure { (plot(&subject, kind)?) } }
                    h2 { "Made by" }
                    p { "nimbers " (env!("CARGO_PKG_VERSION")) }
                    @if let Some(command) = &self.command { pre { (command) } }
                }
            }
        };
        Ok(writeln!(out, "{}", page.0)?)
    }
}

/// One part that cannot be had does not cost the whole page.
fn finding<T>(result: Result<T>) -> Result<Finding<T>> {
    match result {
        Err(error) if matches!(error.kind(), ErrorKind::Input | ErrorKind::Limit) => {
            Ok(Err(error.to_string()))
        }
        other => other.map(Ok),
    }
}

/// The automaton that the `guesses` fell back on, or else one from a brief search.
fn learned(
    game: &Game,
    period: &Finding<PeriodReport>,
    guesses: &Finding<GuessReport>,
    settings: &Settings,
) -> Result<Finding<LearnReport>> {
    if let Ok(GuessReport { learned: Some(learned), .. }) = guesses {
        return Ok(Ok(learned.clone()));
    }
    if period.as_ref().is_ok_and(|period| matches!(period.status, PeriodStatus::Proved(_))) {
        return Ok(Err("none was sought, since the period gives every value".to_owned()));
    }
    let none = || "a brief search proved none; the learn command looks further".to_owned();
    Ok(finding(learn_briefly(game, settings))?.and_then(|found| found.ok_or_else(none)))
}

fn span(found: &PeriodReport) -> u64 {
    let Some(pattern) = found.periodicity() else { return found.computed.min(APERIODIC_SPAN) };
    let span = (2 * pattern.preperiod + 4 * pattern.period).clamp(PERIODIC_SPAN.0, PERIODIC_SPAN.1);
    if matches!(found.status, PeriodStatus::Proved(_)) { span } else { span.min(found.computed) }
}

fn plot(subject: &Subject, kind: PlotKind) -> Result<Markup> {
    let mut svg = Vec::new();
    subject.write(kind.into(), ImageFormat::Svg, &mut svg)?;
    Ok(PreEscaped(String::from_utf8_lossy(&svg).into_owned()))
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
        p { "These are its first lines; the table command writes them all." }
        pre { (text.rsplit_once('\n').map_or(&*text, |(lines, _)| lines)) }
    })
}
