//! The findings about a game in a few sentences.

use itertools::Itertools;
use serde::Serialize;

use super::commands::{Arguments, Suggestion, further};
use super::names;
use super::statements::{self, Statement, Topic};
use crate::drivers::{Glimpse, Start, Survey};
use crate::export::caption::one_line;
use crate::export::facts::{Facts, list};
use crate::nimber::{Nimber, Outcome};
use crate::pattern::Stats;
use crate::prose::{all_of, grouped};
use crate::solve::Solution;

/// The most losing positions, winning moves and members that a sentence names.
const NAMED: usize = 6;

/// The most statements of each standing that are shown, and the most characters of the rules.
const SHOWN: usize = 2;
pub(super) const LONGEST_RULES: usize = 330;

/// What a [`Report`](super::Report) found, in short. It serialises to the JSON of the `report` command.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Summary {
    /// The name of the game or the family.
    pub game: String,
    /// Whether the player who cannot move wins.
    pub misere: bool,
    /// The member of a family that stands for it in the rules, the tables and the pictures.
    pub example: Option<String>,
    /// The rules in words.
    pub rules: String,
    /// Who wins, in whole sentences.
    pub who_wins: String,
    /// Who wins the untouched board, if the game is played on one and a brief search solves it.
    pub outcome: Option<Outcome>,
    /// Its nimber, if that was found too.
    pub nimber: Option<Nimber>,
    /// What a theorem proves, the strongest first.
    pub proved: Vec<Statement>,
    /// What is true as far as it was computed.
    pub observed: Vec<Statement>,
    /// A slip or a fault in the rules, if one was met.
    pub warning: Option<String>,
    /// What to run to learn more.
    pub next: Vec<Suggestion>,
}

impl Summary {
    pub(super) fn new(survey: &Survey) -> Self {
        let game = &survey.example.game;
        let (proved, observed): (Vec<_>, Vec<_>) =
            statements::all(survey).into_iter().partition(|it| it.theorem.is_some());
        let solved = match &survey.start {
            Some(Start::Solved(solution)) if survey.is_one_game => Some(solution),
            _ => None,
        };
        let file = format!("-o {}", super::commands::page_file(&survey.family.to_string()));
        let page = Suggestion {
            command: Arguments::of_family(survey)
                .line("report", &[&survey.given.flags().join(" "), &file]),
            purpose: "writes a page with pictures, proofs and positions to explore",
        };
        let has_page = !matches!(survey.start, Some(Start::TooLarge));
        Self {
            game: survey.family.to_string(),
            misere: game.is_misere(),
            example: (!survey.is_one_game).then(|| survey.example.to_string()),
            rules: game.describe(),
            who_wins: who_wins(
                survey,
                proved.iter().chain(&observed).find(|it| it.topic == Topic::Winner),
            ),
            outcome: solved.map(|it| it.outcome),
            nimber: solved.and_then(|it| it.nimber),
            proved,
            observed,
            warning: survey.warning.clone(),
            next: further(survey).into_iter().chain(has_page.then_some(page)).collect(),
        }
    }

    /// The rules, cut short if they would fill the screen.
    pub(crate) fn short_rules(&self) -> String {
        let mut rules = one_line(&self.rules);
        if let Some((end, _)) = rules.char_indices().nth(LONGEST_RULES) {
            rules.replace_range(rules[..end].rfind(' ').unwrap_or(end).., " …");
        }
        let example = self.example.iter().map(|example| format!("For {example}:"));
        let misere = self.misere.then(|| "The player who cannot move wins.".to_owned());
        example.chain([rules]).chain(misere).join(" ")
    }

    /// Who wins, the strongest that is proved, and what is only observed.
    pub(crate) fn results(&self) -> Facts {
        // The first statement on who wins already stands in `who_wins`, and others only repeat it.
        let shown = |all: &[Statement]| {
            let topic =
                |it: &&Statement| if it.topic == Topic::WinnerLaw { Topic::Law } else { it.topic };
            let others = all.iter().filter(|it| it.topic != Topic::Winner).unique_by(topic);
            Vec::from_iter(others.take(SHOWN).map(Statement::to_string))
        };
        let (mut proved, observed) = (shown(&self.proved), shown(&self.observed));
        if let Some(winner) = self.proved.iter().find(|it| it.topic == Topic::Winner)
            && proved.is_empty()
        {
            proved.push(format!("Who wins, as above, {}.", winner.standing()));
        }
        if proved.is_empty() && !observed.is_empty() {
            proved.push("Nothing beyond the positions that were computed.".to_owned());
        }
        let facts = [
            ("who wins", vec![self.who_wins.clone()]),
            ("proved", proved),
            ("observed", observed),
            ("warning", Vec::from_iter(self.warning.clone())),
        ];
        let given = facts.into_iter().filter(|(_, sentences)| !sentences.is_empty());
        given.map(|(label, sentences)| (label, one_line(&sentences.join(" ")))).collect()
    }
}

fn who_wins(survey: &Survey, rule: Option<&Statement>) -> String {
    let example = match survey.is_one_game {
        true => String::new(),
        false => format!("For {}: ", survey.example),
    };
    if let [(_, Glimpse::Board(_)), ..] = survey.members[..] {
        return of_boards(survey);
    }
    match (&survey.start, rule) {
        (Some(Start::Solved(solution)), _) => example + &of_board(solution),
        (Some(Start::TooLarge), _) => example + "The board is too large for a brief search.",
        (None, None) => example + &of_table(survey),
        (None, Some(rule)) => {
            let is_unlimited =
                |part: &str| part.strip_prefix("all ").is_some_and(|name| !name.contains(' '));
            let scope = (!rule.scope.split("; ").all(is_unlimited))
                .then(|| format!("For {}: ", rule.scope));
            let standing = if rule.theorem.is_some() { "proved" } else { "observed, not proved" };
            let first = survey.stats.as_ref().filter(|it| {
                survey.is_one_game && survey.given.start(0) == 0 && it.zeros > NAMED as u64
            });
            let first =
                first.map(|it| format!(" The first are {}.", all_of(first_losing(survey, it))));
            format!(
                "{}{} ({standing}).{}",
                scope.unwrap_or_default(),
                rule.statement,
                first.unwrap_or_default()
            )
        }
    }
}

fn first_losing(survey: &Survey, stats: &Stats) -> Vec<String> {
    let table = survey.table.as_ref().expect("statistics are those of the table");
    let name = |position: &Vec<i64>| match names::of_position(
        &survey.example.game,
        &*table.shape,
        position,
    ) {
        name if name.contains(',') && !name.ends_with(')') && !name.starts_with('[') => {
            format!("({name})")
        }
        name => name,
    };
    stats.first_zeros.iter().take(NAMED).map(name).collect()
}

pub(super) fn winner(solution: &Solution) -> &'static str {
    if solution.outcome == Outcome::N { "first" } else { "second" }
}

fn of_board(solution: &Solution) -> String {
    let nimber = solution.nimber.map(|nimber| format!(": the board has nimber {nimber}"));
    let moves = list(solution.moves.iter().take(NAMED).map(|it| &it.words), solution.moves.len());
    let moves = match (solution.moves.len(), solution.truncated) {
        (0, _) => String::new(),
        (1, false) => format!(" The only winning move: {moves}."),
        (_, false) => format!(" The winning moves: {moves}."),
        (_, true) => format!(" Some winning moves: {moves}."),
    };
    format!("The {} player wins{}.{moves}", winner(solution), nimber.unwrap_or_default())
}

fn of_boards(survey: &Survey) -> String {
    let is_lost =
        |glimpse: &Glimpse| matches!(glimpse, Glimpse::Board(it) if it.outcome == Outcome::P);
    let lost: Vec<_> =
        survey.members.iter().filter(|it| is_lost(&it.1)).map(|it| &it.0.game).collect();
    let which = if survey.has_all_members { "the" } else { "the first" };
    format!(
        "Of {which} {} boards, the second player wins on {}. The first player wins on the others.",
        survey.members.len(),
        list(lost.iter().take(NAMED), lost.len())
    )
}

fn of_table(survey: &Survey) -> String {
    let Some(stats) = &survey.stats else {
        return "The table has too many different values to count.".to_owned();
    };
    let (all, first) = (grouped(stats.positions), first_losing(survey, stats));
    let losing = match stats.zeros {
        0 => format!("at none of the {all} positions in the table"),
        zeros => {
            let named = list(first, zeros);
            format!("at {} of the {all} positions in the table: {named}", grouped(zeros))
        }
    };
    let is_draw =
        |value: Nimber| stats.holds_outcomes && Outcome::from_stored(value.0) == Outcome::D;
    let draws = stats.histogram.iter().find(|it| is_draw(it.0));
    let draws = draws.map(|it| format!(" Of the others, {} are drawn.", grouped(it.1)));
    let game = &survey.example.game;
    let player = match game.has_players() {
        true => format!("Player {}, if to move,", game.to_move as u8 + 1),
        false => "The player to move".to_owned(),
    };
    format!("{player} loses {losing}.{}", draws.unwrap_or_default())
}
