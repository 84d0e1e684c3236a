//! The command lines that a report quotes, and those that it suggests.

use itertools::Itertools;
use serde::Serialize;

use crate::drivers::{ClaimStatus, Glimpse, QuotientStatus, Start, Survey};
use crate::game::{Class, Game, Player, Position};
use crate::prose::quoted;

/// The longest claim that is worth typing.
const LONGEST_CLAIM: usize = 60;

/// How many times further a suggested search goes, in one coordinate and in several.
const FURTHER: (u64, u64) = (16, 2);

/// A command that would go further than a [`Summary`](super::Summary) does.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Suggestion {
    /// As a POSIX shell takes it.
    pub command: String,
    /// What it does, such as "looks further for a period".
    pub purpose: &'static str,
}

/// The words that name some games on a command line.
#[derive(Clone, Debug)]
pub(super) struct Arguments {
    games: String,
    only_outcomes: bool,
}

impl Arguments {
    fn new(notation: &str, ranges: impl Iterator<Item = String>, game: &Game) -> Self {
        let flags = [("--misere", game.is_misere()), ("--to-move 2", game.to_move == Player::Two)];
        let flags = flags.into_iter().filter(|flag| flag.1).map(|flag| flag.0.to_owned());
        let ranges = ranges.map(|range| format!("--for {}", quoted(&range)));
        let games = [quoted(notation)].into_iter().chain(ranges).chain(flags).join(" ");
        Self { games, only_outcomes: game.only_outcomes }
    }

    pub(super) fn of_family(survey: &Survey) -> Self {
        let family = &survey.family;
        let range = |(index, name)| format!("{name}={}", family.written_values(index));
        Self::new(&family.to_string(), family.names().enumerate().map(range), &survey.example.game)
    }

    pub(super) fn of_example(survey: &Survey) -> Self {
        let (game, name) = (&survey.example.game, survey.example.game.to_string());
        // The name of a rule file does not say what its parameters are.
        let bindings = survey.example.bindings.iter().filter(|_| name == survey.family.to_string());
        Self::new(
            &name,
            bindings.map(|(name, value)| format!("{name}={value}").replace(' ', "")),
            game,
        )
    }

    pub(super) fn with_outcomes(self, only_outcomes: bool) -> Self {
        Self { only_outcomes, ..self }
    }

    /// The `command` on these games, with the `rest` of its words.
    pub(super) fn line(&self, command: &str, rest: &[&str]) -> String {
        let takes_outcomes = !["solve", "play", "quotient", "sweep"].contains(&command);
        let outcomes = (self.only_outcomes && takes_outcomes).then_some(&"--outcomes");
        let words = ["nimbers", command, &self.games];
        words.iter().chain(rest).chain(outcomes).filter(|word| !word.is_empty()).join(" ")
    }
}

/// The command that would add most to the `survey`.
pub(super) fn further(survey: &Survey) -> Option<Suggestion> {
    let (family, example) = (Arguments::of_family(survey), Arguments::of_example(survey));
    let suggest = |command, purpose| Some(Suggestion { command, purpose });
    let game = &survey.example.game;
    if survey.periods.is_none() && game.is_numbered_by_size() && survey.warning.is_some() {
        return None;
    }
    let is_left = |glimpse: &Glimpse| matches!(glimpse, Glimpse::Periods(found) if !found.is_proved() || !survey.has_all_members);
    if !survey.family.is_open() && survey.members.iter().any(|member| is_left(&member.1)) {
        return suggest(family.line("sweep", &["--max 2^20"]), "seeks the period of every game");
    }
    match survey.start {
        Some(Start::TooLarge) => {
            return suggest(
                example.line("solve", &["empty"]),
                "searches the board for as long as it takes",
            );
        }
        Some(Start::Solved(_)) => {
            return suggest(example.line("play", &["empty"]), "plays against you");
        }
        None => {}
    }
    if let Some(quotient) =
        survey.quotient.as_ref().filter(|it| it.status == QuotientStatus::Partial)
    {
        let to = format!("--to {}", 2 * quotient.heap + 2);
        return suggest(example.line("quotient", &[&to]), "takes the quotient to larger heaps");
    }
    let guesses = || survey.guesses.iter().flat_map(|it| &it.guesses);
    let learned = survey.guesses.as_ref().and_then(|it| it.learned.as_ref());
    let has_law = survey.periods.as_ref().is_some_and(|it| it.is_proved())
        || learned.is_some_and(|it| it.law.is_some())
        || guesses().any(|it| it.verdict.status == ClaimStatus::Proved);
    if has_law && matches!(game.class(), Class::Heaps(_)) {
        return suggest(
            example.line("solve", &["10^18"]),
            "finds the winning moves of any position",
        );
    }
    let is_endless =
        !matches!(game.class(), Class::Graph { .. } | Class::Recorded(_) | Class::Grid);
    if !has_law && is_endless {
        let factor =
            if game.is_numbered_by_size() && !game.is_misere() { FURTHER.0 } else { FURTHER.1 };
        if let Some(guess) = guesses().find(|it| it.claim.to_string().len() <= LONGEST_CLAIM)
            && let Some(last) = guess.verdict.last_checked()
        {
            let last = if is_steep(game) { last + 2 } else { factor * (last + 1) };
            let rest = [&quoted(&guess.claim.to_string()), &*format!("--to {last}")];
            return suggest(family.line("verify", &rest), "tests the formula on more positions");
        }
        if let Some(found) =
            survey.periods.as_ref().filter(|_| game.is_numbered_by_size() && !is_steep(game))
        {
            let max = format!("--max 2^{}", (factor * found.computed).max(2).ilog2());
            return suggest(example.line("period", &[&max]), "looks further for a period");
        }
        if let Some(learned) = learned.filter(|_| !is_steep(game)) {
            let command = example
                .with_outcomes(learned.is_of_outcomes && !game.is_misere())
                .line("learn", &[]);
            return suggest(command, "looks longer for an automaton that gives the values");
        }
    }
    if let (Class::Sizes { .. }, Some(table)) = (game.class(), &survey.table) {
        let to = format!("--to {}", table.shape.extent()?.1.into_iter().max()? + 1);
        return suggest(example.line("table", &[&to]), "goes on to the next size");
    }
    match opening(survey) {
        Some(position) => suggest(example.line("play", &[&quoted(&position)]), "plays against you"),
        None => {
            suggest(example.line("table", &[&survey.given.flags().join(" ")]), "lists the values")
        }
    }
}

/// Whether the cost of a position grows exponentially with its size.
fn is_steep(game: &Game) -> bool {
    matches!(game.class(), Class::Sizes { .. } | Class::Lists(_))
        || game.is_misere() && game.rules.splits()
}

/// A position of the table that is worth playing from, as the game writes it.
fn opening(survey: &Survey) -> Option<String> {
    let (game, table) = (&survey.example.game, survey.table.as_ref()?);
    match game.class() {
        Class::Turning(_) => return Some("THTTHTH".to_owned()),
        Class::Recorded(_) => return None,

        _ => {}
    }
    let rank = super::names::opening(game, table, table.positions());
    let name = super::names::of_position(game, &*table.shape, &table.shape.position(rank));
    (Position::parse(game, &name).is_ok() && !name.starts_with('-')).then_some(name)
}

/// A name for the page's file, from the letters and digits of the `notation`.
pub(super) fn page_file(notation: &str) -> String {
    let name = notation.rsplit(['/', '\\']).next().unwrap_or_default();
    let name =
        [".game", ".csv", ".txt", ".nimt"].iter().fold(name, |name, it| name.trim_end_matches(it));
    let words = name.split(|sign: char| !sign.is_alphanumeric()).filter(|word| !word.is_empty());
    match words.take(4).join("-") {
        stem if stem.is_empty() => "report.html".to_owned(),
        stem => stem + ".html",
    }
}
