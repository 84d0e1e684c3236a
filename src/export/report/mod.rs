//! One HTML page on a game, which needs no network and no other file.

mod facts;
mod page;
#[cfg(test)]
mod tests;
mod viewer;

use std::io::{self, Write};

use super::plot::{ImageFormat, Subject};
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
use page::{Finding, Page};

/// The least and the most heaps that a default table takes to show a period.
const PERIODIC_SPAN: (u64, u64) = (200, 1 << 20);

/// The last heap of the default table, for a heap game that has no period.
const APERIODIC_SPAN: u64 = 10_000;

/// Formulas are guessed from the report's own table only if it has at most this many positions,
/// because checking each guess fills the table again.
const GUESSED_POSITIONS: u64 = 1 << 18;

/// The most bytes of the table's text.
const LISTING: usize = 60_000;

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
        Ok(Self {
            quotient,
            game: game.clone(),
            table,
            period,
            guesses,
            learned,
            stats,
            command: None,
        })
    }

    /// Records the command that makes this report, for the foot of the page.
    #[must_use]
    pub fn with_command(self, command: impl Into<String>) -> Self {
        Self { command: Some(command.into()), ..self }
    }

    /// Draws the plots and writes the page. Its size is bounded, however long the table.
    pub fn write(&self, out: &mut dyn Write, settings: &Settings) -> Result<()> {
        let export = Export::new(&self.table).with_game(&self.game);
        let subject = Subject::new(&export, settings)?;

        let mut page = Page::begin(out, &subject.title)?;
        page.section("Rules")?;
        facts::rules(&mut page, &self.game)?;
        page.finding("Period", &self.period, |page, it| facts::period(page, it, &self.table))?;
        self.quotient.iter().try_for_each(|quotient| facts::quotient(&mut page, quotient))?;
        page.finding("Guesses", &self.guesses, facts::guesses)?;
        page.finding("Automaton", &self.learned, |page, it| facts::learned(page, it, &self.game))?;
        page.section("Wrap view")?;
        viewer::write(&mut page, &subject, &self.table)?;
        page.section("Table")?;
        write_listing(&mut page, &export, settings)?;
        page.finding("Statistics", &self.stats, facts::stats)?;
        page.section("Plots")?;
        for &kind in subject.suitable_kinds() {
            page.markup("<figure>")?;
            subject.write(kind.into(), ImageFormat::Svg, page.out)?;
            page.markup("</figure>")?;
        }
        page.section("Made by")?;
        page.element("p", concat!("nimbers ", env!("CARGO_PKG_VERSION")))?;
        self.command.iter().try_for_each(|command| page.element("pre", command))?;
        Ok(page.end()?)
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

/// The text format, as far as a page has room for it.
fn write_listing(page: &mut Page, export: &Export, settings: &Settings) -> Result<()> {
    let mut buffer = vec![0; LISTING];
    let mut cursor = io::Cursor::new(&mut buffer[..]);
    let written = export.write(Format::Text, &mut cursor, settings);
    let len = cursor.position() as usize;
    let text = String::from_utf8_lossy(&buffer[..len]);
    if len < LISTING {
        return written.and_then(|()| Ok(page.element("pre", text)?));
    }
    page.element("p", "These are its first lines; the table command writes them all.")?;
    Ok(page.element("pre", text.rsplit_once('\n').map_or(&*text, |(lines, _)| lines))?)
}
