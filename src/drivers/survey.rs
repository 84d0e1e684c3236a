//! All that a few seconds can find out about a game or a family. Every budget is counted, so the
//! findings are the same on every machine.

use super::{GuessReport, GuessSearch, PeriodReport, PeriodSearch, QuotientReport, QuotientSearch};
use crate::error::{Error, ErrorKind, Result};
use crate::game::{Class, Family, FirstMoves, Game, Member, Position};
use crate::laws::picture::Pattern;
use crate::laws::{self, Effort, awaits_a_period, has_heap_theorem, own_target, table_period};
use crate::pattern::Stats;
use crate::settings::Settings;
use crate::solve::{Solution, solve};
use crate::table::{Bounds, Table};
use crate::tabulate::stats::game_stats;
use crate::tabulate::unless_too_large;

/// No formula is sought beside a proved period that ends later than this. None would be short, and deciding
/// each takes a pass through the period.
const LONGEST_WITH_FORMULAS: u64 = 1 << 16;

/// The steps of a misère quotient, and of a search on one board: a second or so for each.
const QUOTIENT_STEPS: u64 = 300_000_000;
const BOARD_STEPS: u64 = 1 << 27;

/// The most winning moves of a board that are sought.
const MOST_MOVES: usize = 200;

/// All the positions of a board are tabulated only if they are at most so many, and fit in so many bytes.
const BOARD_TABLE: (u64, u64) = (1 << 17, 8 << 20);

/// The members of a family that are looked at one by one, and how many of its boards share the steps of one.
const MEMBERS: usize = 64;
const BOARDS_SHARING: u64 = 8;

/// The member that stands for a family. The first two are often trivial.
const EXAMPLE: usize = 2;

/// The findings. Each is missing where it does not suit the game, or would take too long.
#[derive(Clone, Debug)]
pub(crate) struct Survey {
    pub(crate) family: Family,
    /// The only game, or else the example that all findings but `guesses` and `members` are about.
    pub(crate) example: Member,
    pub(crate) is_one_game: bool,
    /// The first members of a family, and whether those are all.
    pub(crate) members: Vec<(Member, Glimpse)>,
    pub(crate) has_all_members: bool,
    pub(crate) guesses: Option<GuessReport>,
    pub(crate) periods: Option<PeriodReport>,
    pub(crate) quotient: Option<QuotientReport>,
    pub(crate) start: Option<Start>,
    pub(crate) pattern: Pattern,
    /// Those of the table, and those that the caller gave.
    pub(crate) bounds: Bounds,
    pub(crate) given: Bounds,
    /// A slip or a fault in the rules.
    pub(crate) warning: Option<String>,
    pub(crate) table: Option<Table>,
    pub(crate) stats: Option<Stats>,
}

/// The untouched board of a game that is played on one.
#[derive(Clone, Debug)]
pub(crate) enum Start {
    Solved(Solution),
    TooLarge,
}

/// What a moment shows of one member of a family.
#[derive(Clone, Debug)]
pub(crate) enum Glimpse {
    Periods(Box<PeriodReport>),
    Board(Solution),
}

impl Survey {
    pub(crate) fn new(family: &Family, bounds: &Bounds, settings: &Settings) -> Result<Self> {
        let is_one_game = family.only_game()?.is_some();
        let example = family.members().take(EXAMPLE + 1).last().expect("a family has a member")?;
        let game = &example.game;
        // A table that is past a limit is refused before any other work.
        let asked = bounds.end().map(|_| Pattern::default().bounds(game, bounds));
        let asked = asked.map(|bounds| laws::table(game, &bounds, settings)).transpose()?;
        let is_board = game.rules.is_one_board();
        let start = is_board.then(|| start(game, BOARD_STEPS, settings)).transpose()?;

        let (mut periods, mut warning) = (None, game.warning());
        if game.is_numbered_by_size() || game.recorded().is_some() {
            match sequence_periods(game, is_one_game, asked.as_ref(), settings) {
                // Any such game has a sequence, so this is a fault of its rules, which may lie beyond the table.
                Err(fault) if fault.kind() == ErrorKind::Input && game.is_numbered_by_size() => {
                    warning = Some(format!("The search for a period ended, because {fault}"));
                }
                found => periods = if_suitable(found)?,
            }
        }
        // No formula is known for a code that has no period, and a search for one takes seconds.
        let is_open_code = is_one_game
            && has_heap_theorem(game)
            && !game.holds_outcomes()
            && periods.as_ref().is_some_and(|it| it.periodicity().is_none());
        let mut guesses = None;
        // Nor does one end soon for misère sums of lists.
        let is_slow = game.has_lists() && game.is_misere() && game.rules.splits();
        let pattern =
            periods.as_ref().filter(|it| it.is_proved()).and_then(PeriodReport::periodicity);
        let is_settled = is_one_game
            && pattern.is_some_and(|it| it.preperiod + it.period > LONGEST_WITH_FORMULAS);
        if !is_board && !is_open_code && !is_slow && !is_settled {
            // The bounds only choose the table that is shown, and a law is about the whole game.
            let law = periods
                .as_ref()
                .filter(|it| is_one_game && it.is_proved())
                .and_then(PeriodReport::law);
            let search = GuessSearch::from(&Bounds::default()).briefly(law.cloned());
            guesses = if_suitable(super::guess(family, search, settings))?;
        }
        let has_nimbers =
            guesses.as_ref().and_then(|it| it.law.as_ref()).is_some_and(|it| it.has_nimbers());
        // A period that outlasts the search and fails later would mislead beside the true law.
        periods.take_if(|it| has_nimbers && !it.is_proved());
        if periods.is_none() && is_one_game && !has_nimbers && has_rows(game) {
            let search = PeriodSearch::of(own_target(game), Effort::Glance);
            periods = if_suitable(laws::period(game, &search, settings))?;
        }
        let mut quotient = None;
        if game.is_misere() && is_one_game && game.is_numbered_by_size() {
            let search = QuotientSearch::default().with_budget(QUOTIENT_STEPS);
            quotient = if_suitable(super::quotient(game, &search, settings))?;
        }

        let found = guesses.iter().filter(|_| is_one_game).flat_map(|it| &it.cones);
        let pattern = Pattern::new(game, periods.as_ref(), found.cloned().collect());
        let (given, bounds) = (bounds.clone(), pattern.bounds(game, bounds));
        let table = match asked {
            None if is_board => board_table(game, &bounds, settings)?,
            None => Some(laws::table(game, &bounds, settings)?),
            table => table,
        };
        if table.as_ref().is_some_and(|table| table.positions() == 0) {
            return Err(Error::input("no position lies within the bounds; widen them"));
        }
        let stats = table.as_ref().map(|table| if_suitable(game_stats(game, table, settings)));
        let stats = stats.transpose()?.flatten();
        let members = if is_one_game { Vec::new() } else { members(family, settings)? };
        let has_all_members = !family.is_open() && family.members().nth(members.len()).is_none();
        Ok(Self {
            family: family.clone(),
            example,
            is_one_game,
            members,
            has_all_members,
            guesses,
            periods,
            quotient,
            start,
            pattern,
            bounds,
            given,
            warning,
            table,
            stats,
        })
    }
}

/// `None` if the question does not suit the game or is past a limit. The other findings still stand.
fn if_suitable<T>(result: Result<T>) -> Result<Option<T>> {
    match result {
        Err(error) if matches!(error.kind(), ErrorKind::Input | ErrorKind::Limit) => Ok(None),
        other => other.map(Some),
    }
}

/// Whether the table has rows and columns that go on, or are many.
fn has_rows(game: &Game) -> bool {
    matches!(game.class(), Class::Coordinates | Class::Grid)
        && !game.rules.is_one_board()
        && game.rules.dimension() <= 2
}

/// The periods of a game whose values are one sequence, or one for each kind.
fn sequence_periods(
    game: &Game,
    is_alone: bool,
    table: Option<&Table>,
    settings: &Settings,
) -> Result<PeriodReport> {
    // The period is all that there is to prove about a code, so it gets all the time.
    let is_code = is_alone && awaits_a_period(game) && !game.is_misere();
    let search =
        PeriodSearch::of(own_target(game), if is_code { Effort::Full } else { Effort::Brief });
    let found = laws::period(game, &search, settings)?;
    // A table that reaches beyond the search may know better. A second search costs as much as the
    // table did, so it is run only if either has a period to show.
    if let Some(table) = table
        && let (Class::Heaps(_), Some([axis])) = (game.class(), table.shape.axes())
        && !found.is_proved()
        && axis.last() as u64 > found.computed
        && (found.periodicity().is_some()
            || table_period(game, table, Effort::Glance, settings)?.is_some())
    {
        return laws::period(game, &search.with_max(axis.last() as u64), settings);
    }
    Ok(found)
}

/// The result of a `search` on a board, unless it takes more than so many `steps`.
fn briefly<T: Send>(
    steps: u64,
    settings: &Settings,
    search: impl FnOnce(&Settings) -> Result<T> + Send,
) -> Result<Option<T>> {
    // With several threads the number of positions that a search visits would vary from run to run.
    let pool = rayon::ThreadPoolBuilder::new().num_threads(1).build();
    let pool =
        pool.map_err(|error| Error::limit(format_args!("cannot start a thread: {error}")))?;
    Ok(unless_too_large(pool.install(|| settings.within_steps(steps, search)))?.flatten())
}

fn start(game: &Game, steps: u64, settings: &Settings) -> Result<Start> {
    let board = [Position::parse(game, "empty")?];
    let solution = briefly(steps, settings, |settings| solve(&board, MOST_MOVES, settings))?;
    Ok(solution.map_or(Start::TooLarge, Start::Solved))
}

/// The value of each first move on a board, or else who wins after it, if either is quick to find.
pub(crate) fn first_moves_briefly(
    game: &Game,
    settings: &Settings,
) -> Result<Option<(Game, FirstMoves)>> {
    let of_outcomes = (!game.holds_outcomes()).then(|| game.clone().with_outcomes(true));
    for game in [game.clone()].into_iter().chain(of_outcomes) {
        if let Some(moves) = briefly(BOARD_STEPS, settings, |it| game.first_moves(it))? {
            return Ok(moves.map(|moves| (game, moves)));
        }
    }
    Ok(None)
}

fn board_table(game: &Game, bounds: &Bounds, settings: &Settings) -> Result<Option<Table>> {
    let (positions, bytes) = BOARD_TABLE;
    // To count the positions of a searched board is to list them, so there the memory is the limit.
    let is_small = || game.rules.shape(bounds).is_ok_and(|shape| shape.len() <= positions);
    if !matches!(game.class(), Class::Board) && !is_small() {
        return Ok(None);
    }
    let settings = settings.clone().with_memory(settings.memory.min(bytes));
    briefly(BOARD_STEPS, &settings, |settings| laws::table(game, bounds, settings))
}

/// The first members, as long as each has a period to seek or is a board that is quick to solve.
fn members(family: &Family, settings: &Settings) -> Result<Vec<(Member, Glimpse)>> {
    let (mut glimpses, each) = (Vec::new(), settings.shared_by(1));
    for member in family.members().take(MEMBERS) {
        let member = member?;
        let game = &member.game;
        let glimpse = if game.rules.is_one_board() {
            match start(game, BOARD_STEPS / BOARDS_SHARING, &each)? {
                Start::Solved(solution) => Some(Glimpse::Board(solution)),
                Start::TooLarge => None,
            }
        } else if matches!(game.class(), Class::Heaps(_))
            && !(game.is_misere() && game.rules.splits())
        {
            let search = PeriodSearch::of(own_target(game), Effort::Member);
            if_suitable(laws::period(game, &search, &each))?.map(|it| Glimpse::Periods(it.into()))
        } else {
            None
        };
        let Some(glimpse) = glimpse else { break };
        glimpses.push((member, glimpse));
    }
    Ok(glimpses)
}
