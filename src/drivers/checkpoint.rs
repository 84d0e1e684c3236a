//! Runs that can be stopped and taken up again.

use std::path::Path;
use std::sync::Arc;
use std::time::Duration;

use crate::error::{Error, Result};
use crate::game::{Game, Position};
use crate::laws::periods::{self, PeriodReport, PeriodSearch};
use crate::laws::{self, Effort};
use crate::pattern::Stats;
use crate::settings::Settings;
use crate::solve::{Solution, solve};
use crate::store::checkpoint::{CheckpointFile, SearchFile};
use crate::table::{Bounds, Table};
use crate::tabulate::{self, run::Run};

/// A heap game or a game on boards, together with a file that keeps the values found so far.
///
/// Its methods answer as the functions of the same names do, but start from the file and save to
/// it: now and then, when they are cancelled or hit a limit, and when they finish. The file is
/// locked until this is dropped.
///
/// ```
/// use std::time::Duration;
/// use nimbers::{Bounds, Checkpoint, Settings};
///
/// # let folder = tempfile::tempdir()?;
/// # let path = folder.path().join("officers.nimt");
/// let mut run = Checkpoint::open(path, &"officers".parse()?, Duration::from_secs(60))?;
/// run.stats(&Bounds::up_to(1000), &Settings::default())?;
/// let longer = run.stats(&Bounds::up_to(2000), &Settings::default())?; // from heap 1001
/// assert_eq!(longer.positions, 2001);
/// # Ok::<(), nimbers::Error>(())
/// ```
#[derive(Debug)]
pub struct Checkpoint {
    game: Game,
    file: Kept,
}

#[derive(Debug)]
enum Kept {
    Heaps(Arc<CheckpointFile>),
    Searches(Arc<SearchFile>),
}

impl Checkpoint {
    /// Locks `path`, which need not exist yet, for runs of `game` that save every `interval`.
    pub fn open(path: impl AsRef<Path>, game: &Game, interval: Duration) -> Result<Self> {
        let acquire = || CheckpointFile::acquire(path.as_ref(), game.canonical(), interval);
        let is_board = game.is_searched() || game.strip_heaps().is_some();
        let file = if is_board || game.rules.keeps_outcomes() {
            Kept::Searches(Arc::new(SearchFile::new(acquire()?)))
        } else if game.rules.heap_rules().is_some() && !game.holds_outcomes() {
            Kept::Heaps(Arc::new(acquire()?))
        } else {
            return Err(Error::input(format_args!(
                "a checkpoint keeps the nimbers of a heap game under normal play, or a search on a \
                 board, which this is not; leave out --checkpoint, and save the finished table of \
                 {game} with -o FILE.nimt"
            )));
        };
        Ok(Self { game: game.clone(), file })
    }

    /// As [`table`](crate::table()).
    pub fn table(&mut self, bounds: &Bounds, settings: &Settings) -> Result<Table> {
        self.require_values_kept()?;
        self.resume(
            settings,
            |run| {
                let fill = || tabulate::heap_table(run, bounds, settings);
                // A law would leave the file without the heaps that the user asked to keep.
                match bounds.start(0) {
                    0 => fill(),
                    _ => laws::table_by_law(&self.game, bounds, Effort::Brief, settings, fill),
                }
            },
            |settings| laws::table(&self.game, bounds, settings),
        )
    }

    /// As [`stats`](crate::stats()).
    pub fn stats(&mut self, bounds: &Bounds, settings: &Settings) -> Result<Stats> {
        self.require_values_kept()?;
        self.resume(
            settings,
            |run| tabulate::stats::heap_stats(run, bounds, settings),
            |settings| laws::stats(&self.game, bounds, settings),
        )
    }

    /// As [`period`](crate::period()).
    pub fn period(&mut self, search: &PeriodSearch, settings: &Settings) -> Result<PeriodReport> {
        self.require_values_kept()?;
        self.resume(
            settings,
            |run| {
                let report = periods::heaps::period(run, search, settings)?;
                laws::concluded(&self.game, report, search, settings)
            },
            |settings| laws::period(&self.game, search, settings),
        )
    }

    /// As [`solve`](crate::solve()), for the checkpoint of a board. It keeps every board of the sum.
    pub fn solve(
        &mut self,
        positions: &[Position],
        most_moves: usize,
        settings: &Settings,
    ) -> Result<Solution> {
        if positions.len() > 1 && positions.iter().any(|it| it.game().is_misere()) {
            return Err(Error::input(
                "a misère sum is searched as a whole, and a checkpoint keeps single boards; leave \
                 out --checkpoint, or write the parts as one position of a larger board",
            ));
        }
        self.resume(
            settings,
            |_| {
                Err(Error::input(
                    "solve keeps a checkpoint of boards only; put a board first, or use `table`",
                ))
            },
            |settings| solve(positions, most_moves, settings),
        )
    }

    fn require_values_kept(&self) -> Result<()> {
        if self.game.rules.keeps_outcomes() && !self.game.holds_outcomes() {
            return Err(Error::input(format_args!(
                "a checkpoint of {} keeps only who wins; add --outcomes, or leave out --checkpoint",
                self.game
            )));
        }
        Ok(())
    }

    /// Runs `of_heaps` or `of_boards`, whichever suits the game.
    fn resume<T>(
        &self,
        settings: &Settings,
        of_heaps: impl FnOnce(Run) -> Result<T>,
        of_boards: impl FnOnce(&Settings) -> Result<T>,
    ) -> Result<T> {
        match &self.file {
            Kept::Heaps(file) => of_heaps(Run { checkpoint: Some(file), ..Run::of(&self.game)? }),
            Kept::Searches(file) => {
                file.load()?;
                let mut settings = settings.clone();
                settings.facts = Some(file.clone());
                let result = of_boards(&settings);
                file.finish().and(result)
            }
        }
    }
}
