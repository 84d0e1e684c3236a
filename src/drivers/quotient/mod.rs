//! The misère quotient of a game.

mod report;
#[cfg(test)]
mod tests;
mod unfolded;

use std::path::{Path, PathBuf};
use std::time::Duration;

use super::family::for_each_member;
use crate::error::{Error, Result};
use crate::game::{Family, Game, Member};
use crate::laws::Effort;
use crate::proof::QuotientProver;
use crate::rules::Ruleset;
use crate::settings::Settings;
use crate::store::checkpoint::CheckpointFile;
use crate::tabulate::quotient::{limit, within_default_bytes};
pub use report::{Presentation, Pretending, QuotientReport, QuotientStatus};
use unfolded::Unfolded;

/// The default budget to reach a heap that was asked for, as a multiple of the usual one.
const ASKED_FOR_SHARE: u64 = 10;

/// The last heap by default, with a theorem to hope for and without.
const DEFAULT_HEAPS: (u64, u64) = (1 << 16, 1 << 8);

/// The most games whose reports are held at once.
const MOST_GAMES: usize = 1 << 16;

/// How far [`quotient`] goes. By default it ends within a few seconds.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct QuotientSearch {
    to: Option<u64>,
    budget: Option<u64>,
    checkpoint: Option<(PathBuf, Duration)>,
}

impl QuotientSearch {
    /// Stops after heap `to`, unless the quotient is proved for all heaps before that.
    #[must_use]
    pub fn with_to(self, to: u64) -> Self {
        Self { to: Some(to), ..self }
    }

    /// Gives up after so many `steps`. They are counted, so every machine stops at the same heap.
    /// The default is 10⁹ and at most 128 MiB of monoids, or 10¹⁰ [`with_to`](Self::with_to).
    #[must_use]
    pub fn with_budget(self, steps: u64) -> Self {
        Self { budget: Some(steps), ..self }
    }

    /// Starts from the file at `path` if there is one, and saves to it: between heaps once
    /// `interval` has passed, and however the search ends.
    #[must_use]
    pub fn with_checkpoint(self, path: impl AsRef<Path>, interval: Duration) -> Self {
        Self { checkpoint: Some((path.as_ref().to_owned(), interval)), ..self }
    }
}

/// The misère quotient of a game with one coordinate, heap by heap, until it is proved for all
/// heaps or the search ends. The game is taken under misère play, whatever its convention.
///
/// ```
/// use nimbers::{QuotientSearch, QuotientStatus, Settings};
///
/// let report = nimbers::quotient(&"kayles".parse()?, &QuotientSearch::default(), &Settings::default())?;
/// assert_eq!(report.status, QuotientStatus::Proved);
/// assert_eq!((report.order, report.p_size, report.period), (40, 9, Some(12)));
/// # Ok::<(), nimbers::Error>(())
/// ```
pub fn quotient(
    game: &Game,
    search: &QuotientSearch,
    settings: &Settings,
) -> Result<QuotientReport> {
    let steps =
        Effort::Full.budget().quotient * if search.to.is_some() { ASKED_FOR_SHARE } else { 1 };
    of_game(game, search, steps, settings)
}

fn of_game(
    game: &Game,
    search: &QuotientSearch,
    default_steps: u64,
    settings: &Settings,
) -> Result<QuotientReport> {
    if game.has_cycles() {
        return Err(Error::input(format_args!(
            "a misère quotient needs play to end, and {game} is loopy; `table --misere` says who wins"
        )));
    }
    // A strip that every move cuts is a heap game, whose quotient can be proved for all lengths.
    let played = game.strip_heaps().map_or(game, |heaps| &heaps.game);
    let unfolded = Unfolded::of(played)?;
    let rules = unfolded.as_ref().map_or::<&dyn Ruleset, _>(&*played.rules, |it| it);
    let prover = QuotientProver::new(rules)?.filter(|_| !game.has_players());
    let mut prover = prover.ok_or_else(|| {
        Error::input(format_args!(
            "a misère quotient is built heap by heap, so it needs a game with one coordinate, such \
             as kayles; for {game}, try `table --misere` or `table --genus`"
        ))
    })?;
    let default_last = if prover.has_theorem() { DEFAULT_HEAPS.0 } else { DEFAULT_HEAPS.1 };
    let (last, steps) = (search.to.unwrap_or(default_last), search.budget.unwrap_or(default_steps));
    let mut checkpoint = None;
    if let Some((path, interval)) = &search.checkpoint {
        let file = checkpoint.insert(CheckpointFile::acquire(path, game.canonical(), *interval)?);
        file.load_quotient(&mut prover, last, settings)?;
    }
    let keep = |prover: &QuotientProver, urgent| {
        checkpoint.iter().try_for_each(|file| file.keep_quotient(prover, urgent, settings))
    };
    let mut run = |settings: &Settings| prover.search(last, steps, settings, |it| keep(it, false));
    let ended = match (search.to, search.budget) {
        (None, None) => within_default_bytes(settings, run),
        _ => run(settings),
    };
    keep(&prover, true)?;
    let limit = limit(ended)?;
    let found = prover.quotient(settings)?.ok_or_else(|| {
        Error::limit("not even the first heap was done; raise --budget or --memory")
    })?;
    Ok(QuotientReport::new(game, rules.kinds(), &found, limit, &prover))
}

/// The [`quotient`] of each game of a family, in the family's order. The games share the threads
/// and the memory, and the default budget is 10⁸ steps for each.
pub fn family_quotients(
    family: &Family,
    search: &QuotientSearch,
    settings: &Settings,
) -> Result<Vec<QuotientReport>> {
    if search.checkpoint.is_some() {
        return Err(Error::input("a checkpoint holds one game; drop it, or name one game"));
    }
    family.require_an_end()?;
    if family.count_up_to(MOST_GAMES + 1)? > MOST_GAMES {
        return Err(Error::limit("one run takes at most 2^16 games; narrow the family"));
    }
    let (steps, mut reports) = (Effort::Member.budget().quotient, Vec::new());
    let work = |member: &Member, each: &Settings| of_game(&member.game, search, steps, each);
    for_each_member(family, MOST_GAMES, settings, work, |_, report| {
        reports.push(report);
        Ok(())
    })?;
    Ok(reports)
}
