//! The source of laws that learns an automaton from tables, and proves it by induction.

mod automaton;
mod base;
mod learner;
mod tables;
#[cfg(test)]
mod tests;

pub use automaton::Automaton;
pub(crate) use automaton::{Meaning, State};
pub use base::Base;

use super::budget::Learning;
use super::cones;
use super::formulas::descriptions;
use crate::automata::Numeration;
use crate::claim::Claim;
use crate::error::{Error, Result};
use crate::game::Game;
use crate::pattern::learn::{Fit, MOST_LETTERS, Machine};
use crate::proof::{Induction, Law, Refutation, Target, Unproved};
use crate::settings::Settings;
use crate::table::Table;
use learner::{Ending, Goal, Learner};
use tables::Tables;

/// An automaton with at most this many states shows in the first few tables.
const EASILY_LEARNED: usize = 12;

/// What [`learn`] tries, and how far.
///
/// By default it tries the usual numerations in turn, on tables that take a few seconds.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct LearnSearch {
    base: Option<Base>,
    max: Option<u64>,
}

impl LearnSearch {
    /// Tries only this numeration.
    #[must_use]
    pub fn with_base(self, base: Base) -> Self {
        Self { base: Some(base), ..self }
    }

    /// Gives up after the table in which each coordinate runs to `max`.
    #[must_use]
    pub fn with_max(self, max: u64) -> Self {
        Self { max: Some(max), ..self }
    }

    fn goal(&self, budget: Learning) -> Goal {
        let (numeration, last) = (self.base.map(|base| base.0), self.max);
        Goal {
            outcomes: false,
            numeration,
            last,
            budget,
            takes_unproved: true,
            uses_symmetry: false,
        }
    }
}

/// How a learned automaton stands.
#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum LearnStatus {
    /// It is right for all positions, by induction.
    Proved,
    /// It was learned from the numbers with one digit less, and predicted the rest of the table.
    Holds,
    /// No automaton was found.
    None,
}

/// What [`learn`] found.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct LearnReport {
    /// How the automaton stands.
    pub status: LearnStatus,
    /// Whether the search was for the P-positions, and not for the nimbers.
    pub is_of_outcomes: bool,
    /// The least automaton in its numeration, unless the status is [`LearnStatus::None`].
    pub automaton: Option<Automaton>,
    /// Short claims that say what the automaton does, and stand as it does. Empty if none was found.
    pub formulas: Vec<Claim>,
    /// How many positions the last table had.
    pub positions: u64,
    /// The proof, or why there is none, in whole sentences.
    pub argument: String,
    /// The proved law, which gives the value of any position.
    pub law: Option<Law>,
}

impl LearnReport {
    /// The proof as a program for MONA, if there is a proof and it has such a form.
    pub fn certificate(&self) -> Option<String> {
        self.law.as_ref()?.inductive()?.certificate()
    }

    /// A heading for the automaton of `game`, which says how it stands.
    pub fn title(&self, game: &Game) -> String {
        let values = match (game.is_misere(), self.is_of_outcomes) {
            (true, _) => "Misère P-positions",
            (false, true) => "P-positions",
            (false, false) => "Nimbers",
        };
        format!("{values} of {game}: {}", self.status_in_words())
    }

    /// The status for people, with the theorem behind a proof.
    pub fn status_in_words(&self) -> &'static str {
        match self.status {
            LearnStatus::Proved => "proved (induction)",
            LearnStatus::Holds => "holds as far as checked",
            LearnStatus::None => "none found",
        }
    }
}

/// Finds a finite automaton that reads a position's digits and gives its value, and tries to prove it
/// for all positions.
///
/// The value is the nimber, or who wins if the game's tables hold outcomes.
///
/// ```
/// use nimbers::{Game, LearnSearch, LearnStatus, Settings};
///
/// let game = Game::parse("nim:3")?.with_outcomes(true);
/// let report = nimbers::learn(&game, &LearnSearch::default(), &Settings::default())?;
/// assert_eq!(report.status, LearnStatus::Proved);
/// assert_eq!(report.automaton.unwrap().states(), 1);
/// # Ok::<(), nimbers::Error>(())
/// ```
pub fn learn(game: &Game, search: &LearnSearch, settings: &Settings) -> Result<LearnReport> {
    let prover = prover(game, settings)?;
    let takes_cones =
        search.max.is_none() && search.base.is_none_or(|it| it.0 == Numeration::BINARY);
    if let Ok(induction) = &prover
        && takes_cones
        && let Some(report) = of_cones(game, induction, settings)?
    {
        return Ok(report);
    }
    let goal = Goal { uses_symmetry: search.max.is_none(), ..search.goal(Learning::FULL) };
    let (mut report, table) = run(game, prover.as_ref(), goal, settings)?;
    if let Some(table) = table.filter(|_| report.automaton.is_some()) {
        let induction = prover.as_ref().ok().filter(|_| report.status == LearnStatus::Proved);
        let target = if report.is_of_outcomes { Target::Outcomes } else { Target::Nimbers };
        report.formulas = descriptions(game, &table, target, induction, settings)?;
    }
    Ok(report)
}

/// The automaton in base 2 of a proved law with cones, if it is too large to learn. A smaller one is
/// left to the learner, which may find a better numeration and a shorter formula.
fn of_cones(
    game: &Game,
    induction: &Induction,
    settings: &Settings,
) -> Result<Option<LearnReport>> {
    let Some((law, positions)) = cones::proved(game, induction, Learning::FULL, settings)? else {
        return Ok(None);
    };
    let (inductive, cones) = law.inductive().zip(law.cones()).expect("a law with cones");
    let machine = inductive.tables(settings).ok().and_then(|tables| Machine::of_tables(&tables));
    settings.check_cancelled()?;
    let Some(machine) = machine.filter(|it| it.len() > EASILY_LEARNED) else { return Ok(None) };
    let is_of_outcomes = game.holds_outcomes();
    let automaton = Automaton::new(&[machine], &[], &Tables::of(game)?.coordinates, is_of_outcomes);
    Ok(Some(LearnReport {
        status: LearnStatus::Proved,
        is_of_outcomes,
        automaton: Some(automaton),
        formulas: vec![Claim::parse(&cones.claim().to_string())?],
        positions,
        argument: law.argument(),
        law: Some(law),
    }))
}

/// The induction for `game`, or in whole sentences why it can prove nothing.
pub(crate) fn prover(game: &Game, settings: &Settings) -> Result<Result<Induction, String>> {
    let Some(induction) = Induction::of(game) else {
        return Ok(Err(format!(
            "An induction needs moves that are formulas, and {game} has none."
        )));
    };
    Ok(induction.obstacle(settings)?.map_or(Ok(induction), |obstacle| Err(obstacle.to_string())))
}

/// The report of a search that wants only a proved automaton, without its formulas.
pub(crate) fn proved(
    game: &Game,
    induction: &Induction,
    budget: Learning,
    settings: &Settings,
) -> Result<LearnReport> {
    let goal = Goal { takes_unproved: false, ..LearnSearch::default().goal(budget) };
    Ok(run(game, Ok(induction), goal, settings)?.0)
}

/// The report of the search that `guess` falls back on, without its formulas, and the last table.
pub(crate) fn learned(
    game: &Game,
    prover: Result<&Induction, &String>,
    search: &LearnSearch,
    settings: &Settings,
) -> Result<(LearnReport, Option<Table>)> {
    run(game, prover, search.goal(Learning::FALLBACK), settings)
}

/// The `goal` is for whatever the tables of `game` hold.
fn run(
    game: &Game,
    prover: Result<&Induction, &String>,
    goal: Goal,
    settings: &Settings,
) -> Result<(LearnReport, Option<Table>)> {
    let outcomes = game.holds_outcomes();
    // Where a move leaves a sum, who wins follows only from the nimbers.
    let needs_nimbers = outcomes && prover.is_ok_and(Induction::has_sums);
    let studied = if needs_nimbers { game.clone().with_outcomes(false) } else { game.clone() };
    let tables = Tables::of(&studied)?;
    if let Some(numeration) = goal.numeration {
        require_few_letters(Base(numeration), tables.coordinates.len())?;
    }
    let takes_unproved = goal.takes_unproved;
    let goal = Goal {
        outcomes: outcomes && !needs_nimbers,
        takes_unproved: takes_unproved && !needs_nimbers,
        ..goal
    };
    let mut found = Learner::new(&tables, prover.ok(), goal, settings).run()?;
    match &mut found.ending {
        _ if !needs_nimbers => {}
        Ending::Proved(machines, _) => *machines = machines.iter().map(Machine::zeros).collect(),
        _ => {
            let goal = Goal { outcomes, takes_unproved, ..goal };
            found = Learner::new(&tables, None, goal, settings).run()?;
        }
    }

    let (status, machines, argument, law) = match found.ending {
        Ending::Proved(machines, law) => {
            (LearnStatus::Proved, Some(machines), law.argument(), Some(law.into()))
        }
        Ending::Holds(machines, reason) => {
            let usual = if needs_nimbers { Unproved::NeedsNimbers } else { Unproved::OutOfSteps };
            let reason = prover.err().cloned().unwrap_or(reason.unwrap_or(usual).to_string());
            (LearnStatus::Holds, Some(machines), reason, None)
        }
        Ending::Refuted(fit, refutation) => {
            (LearnStatus::None, None, refuted(&fit, &refutation, &tables), None)
        }
        Ending::Nothing => (LearnStatus::None, None, nothing(goal.numeration), None),
    };
    let automaton =
        |machines: Vec<_>| Automaton::new(&machines, &tables.kinds, &tables.coordinates, outcomes);
    let report = LearnReport {
        status,
        is_of_outcomes: outcomes,
        automaton: machines.map(automaton),
        formulas: Vec::new(),
        positions: found.positions,
        argument,
        law,
    };
    Ok((report, found.table))
}

fn require_few_letters(base: Base, coordinates: usize) -> Result<()> {
    let letters = base.0.radix().saturating_pow(coordinates as u32);
    if letters <= MOST_LETTERS {
        return Ok(());
    }
    Err(Error::limit(format_args!(
        "in {}, the digits of {coordinates} coordinates make {letters} combinations, and the limit \
         is {MOST_LETTERS}; choose a smaller --base",
        base.0.in_words()
    )))
}

fn refuted(fit: &Fit, refutation: &Refutation, tables: &Tables<'_>) -> String {
    let (kind, coordinates) = refutation.position.split_at(usize::from(!tables.kinds.is_empty()));
    let kind = kind.iter().map(|&kind| format!("kind={}", tables.kinds[kind as usize]));
    let each = tables.coordinates.iter().zip(coordinates).map(|(name, at)| format!("{name}={at}"));
    format!(
        "An automaton in {} fits the table, but the rules make it wrong at {}. A table that reaches \
         well beyond that position might show the law.",
        fit.machines[0].reading.numeration.in_words(),
        kind.chain(each).collect::<Vec<_>>().join(", ")
    )
}

fn nothing(chosen: Option<Numeration>) -> String {
    let tried = chosen.map_or("every numeration tried".to_owned(), Numeration::in_words);
    format!(
        "In {tried}, the states keep growing with the table. A larger --to gives more to go on."
    )
}
