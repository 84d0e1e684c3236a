//! The periods of every game of a family.

mod edits;
mod merge;
mod ordered;

use std::io::Write;
use std::path::Path;

use super::PeriodSearch;
use crate::error::{Error, ErrorKind, Result};
use crate::game::family::Recipe;
use crate::game::{Class, Family, Member};
use crate::io::sheet::csv_line;
use crate::laws::Effort;
use crate::proof::Target;
use crate::settings::Settings;
use crate::store::sequence;
use crate::store::sweep_file::{Job, Manifest, RARE_COLUMNS, SWEEP_COLUMNS, SweepFile};
use crate::table::Table;
pub(crate) use merge::merge_with;

/// All 512 three-digit codes take a few seconds to get this far.
const DEFAULT_MAX: u64 = 1 << 14;

/// A progress bar counts no further than this.
const COUNTED_GAMES: usize = 1 << 26;

/// A search for the period of each game of a family, written as CSV in the family's order.
///
/// ```
/// use nimbers::{Family, Settings, Sweep};
///
/// let sweep = Sweep::new(Family::parse("sub:1,a", ["a=2..3"])?);
/// let mut csv = Vec::new();
/// sweep.write(&mut csv, &Settings::default())?;
/// assert!(String::from_utf8_lossy(&csv).contains("3,\"sub:1,3\",proved,0,2,0,1,"));
/// # Ok::<(), nimbers::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Sweep {
    family: Family,
    max: Option<u64>,
    outcomes: bool,
    rare: bool,
    shard: (u64, u64),
}

impl Sweep {
    /// Every game of `family`, up to heap 2¹⁴, or for boards as far as their default table goes.
    pub fn new(family: Family) -> Self {
        Self { family, max: None, outcomes: false, rare: false, shard: (0, 1) }
    }

    /// Gives each game up after heap `max`.
    #[must_use]
    pub fn with_max(self, max: u64) -> Self {
        Self { max: Some(max), ..self }
    }

    /// As [`PeriodSearch::with_outcomes`].
    #[must_use]
    pub fn with_outcomes(self, outcomes: bool) -> Self {
        Self { outcomes, ..self }
    }

    /// Adds the columns `rare_heaps` and `last_rare_heap`, as in [`RareValues`](crate::RareValues),
    /// for games that have no proved period. Those with the fewest are the likeliest to get one.
    #[must_use]
    pub fn with_rare_heaps(self, rare: bool) -> Self {
        Self { rare, ..self }
    }

    /// Takes only every `count`th game, beginning with game `index`, counted from 0. Neighbouring
    /// games tend to cost alike, so that splits the work evenly.
    pub fn with_shard(self, index: u64, count: u64) -> Result<Self> {
        if index >= count {
            return Err(Error::input(format_args!(
                "there is no shard {index}/{count}; N shards are numbered 0/N to N−1/N"
            )));
        }
        Ok(Self { shard: (index, count), ..self })
    }

    /// Writes the header and the rows to `out`.
    pub fn write(&self, out: &mut (dyn Write + Send), settings: &Settings) -> Result<()> {
        self.family.require_an_end()?;
        out.write_all(&self.header())?;
        self.rows(0, settings, |row| Ok(out.write_all(row)?))
    }

    /// Writes the rows to `path` and a manifest beside it, resuming if both are there already.
    /// Any other file at `path` is refused and kept.
    pub fn save(&self, path: impl AsRef<Path>, settings: &Settings) -> Result<()> {
        self.family.require_an_end()?;
        let path = path.as_ref();
        let rows_fit = |manifest: &Manifest| self.fits(&manifest.lines(path)?, settings);
        let mut file = SweepFile::open(path, self.job()?, self.shard, &self.header(), rows_fit)?;
        // The family says whether rows are missing, whatever the manifest says.
        let result = self.rows(file.manifest().rows, settings, |row| file.append(row));
        // After a failed write, the last commit is all that can be vouched for.
        if !result.as_ref().is_err_and(|error| error.kind() == ErrorKind::Io) {
            file.commit(result.is_ok())?;
        }
        result
    }

    /// Reads the CSV of a sweep over two names as a table of its proved periods, with 0 where none
    /// is proved, for [`PlotKind::Periods`](crate::PlotKind).
    pub fn read_periods(path: impl AsRef<Path>, settings: &Settings) -> Result<Table> {
        let table = sequence::read_periods(path.as_ref(), settings);
        table.map_err(|error| error.within(path.as_ref().display()))
    }

    fn job(&self) -> Result<Job> {
        let first = self.family.first()?.game;
        Ok(Job {
            family: self.family.to_string().replace(char::is_whitespace, ""),
            ranges: self.family.spelling().to_vec(),
            first_game: first.canonical(),
            file_crc32: edits::file_crc32(&self.family, &first),
            misere: first.is_misere(),
            outcomes: self.outcomes,
            max: self.max.unwrap_or(DEFAULT_MAX),
            rare: self.rare,
        })
    }

    fn header(&self) -> Vec<u8> {
        let rare = RARE_COLUMNS.into_iter().filter(|_| self.rare);
        csv_line(self.family.names().chain(SWEEP_COLUMNS).chain(rare))
    }

    /// The members of this shard.
    fn members(&self) -> impl Iterator<Item = Result<Member>> + Send + '_ {
        let (index, count) = self.shard;
        let places = (0..).zip(self.family.members());
        let ours = places.filter(move |(place, member)| place % count == index || member.is_err());
        ours.map(|(_, member)| member)
    }

    /// The recipes of this shard's members, less the first `skipped`.
    fn recipes(&self, skipped: u64) -> impl Iterator<Item = Result<Recipe>> + Send + '_ {
        let ((index, count), mut games) = (self.shard, 0);
        self.family.recipes().filter(move |recipe| {
            // Only the making of a game shows whether a recipe has a place in the order. Where the
            // places do not matter, that work is left to the threads.
            let Some(recipe) = recipe.as_ref().ok().filter(|_| count > 1 || games < skipped) else {
                return true;
            };
            self.family.make(recipe.clone()).map_or(true, |member| {
                let place = games;
                games += u64::from(member.is_some());
                member.is_some() && place % count == index && place / count >= skipped
            })
        })
    }

    /// Passes this shard's rows to `emit` in order, leaving out the first `skipped`.
    fn rows(
        &self,
        skipped: u64,
        settings: &Settings,
        mut emit: impl FnMut(&[u8]) -> Result<()> + Send,
    ) -> Result<()> {
        let (index, count) = self.shard;
        let each = settings.shared_by(rayon::current_num_threads());
        let begin = || {
            // A member that is no game is reported when its turn comes.
            let games = self.family.recipes_up_to(COUNTED_GAMES).unwrap_or(0) as u64;
            settings.progress.begin("games", games.saturating_sub(index).div_ceil(count));
        };
        let mut done = skipped;
        ordered::map(
            self.recipes(skipped),
            begin,
            |recipe| self.family.make(recipe?)?.map(|member| self.row(&member, &each)).transpose(),
            |row| {
                row.map_or(Ok(()), |row| emit(&row))?;
                done += 1;
                settings.advance(done)
            },
        )
    }

    fn row(&self, member: &Member, settings: &Settings) -> Result<Vec<u8>> {
        let game = member.game();
        let is_board = matches!(game.class(), Class::Sizes { .. });
        let search = PeriodSearch::of(Target::Nimbers, Effort::Member).with_outcomes(self.outcomes);
        let max = self.max.or((!is_board).then_some(DEFAULT_MAX));
        let search = max.into_iter().fold(search, PeriodSearch::with_max).counting_rare(self.rare);
        let report = super::period(game, &search, settings).map_err(|error| error.within(game))?;
        if !report.sequences.is_empty() {
            return Err(Error::input(format_args!(
                "a sweep needs games whose table is one sequence, and {game} has several; try `period` on it"
            )));
        }
        let pattern = report
            .periodicity()
            .map(|it| [it.preperiod, it.period, it.saltus].map(|number| number.to_string()));
        let bindings = member.bindings.iter().map(|(_, value)| value.to_string());
        let cells = bindings
            .chain([game.to_string(), report.status.name().to_owned()])
            .chain(pattern.unwrap_or_default());
        let rare = report.rare.map(|rare| [Some(rare.heaps), rare.last_heap]).unwrap_or_default();
        let rare = rare.map(|count| count.map(|count| count.to_string()).unwrap_or_default());
        let cells = cells.chain([report.max.to_string(), report.computed.to_string()]);
        Ok(csv_line(cells.chain(rare.into_iter().filter(|_| self.rare))))
    }
}
