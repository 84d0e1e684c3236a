//! Each finding as one sentence, with how sure it is.

use std::fmt;

use itertools::Itertools;
use serde::Serialize;

use crate::drivers::{
    ClaimStatus, Glimpse, Guess, LearnReport, PeriodReport, PeriodStatus, QuotientReport, Survey,
};
use crate::expr::{Comparison, Expr, Kind, Unary};
use crate::game::{Class, Game};
use crate::prose::{all_of, grouped, one_of};

/// A longer formula is not quoted in a sentence.
const LONGEST_FORMULA: usize = 130;

/// One finding of a [`Summary`](super::Summary). It displays as a sentence that says how sure it is.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Statement {
    /// In words, without a full stop.
    pub statement: String,
    /// As text that [`Claim::parse`](crate::Claim::parse) reads, if it was found as a formula.
    pub claim: Option<String>,
    /// What it covers, such as "all n".
    pub scope: String,
    /// The name of the theorem that proves it, if one does.
    pub theorem: Option<String>,
    #[serde(skip)]
    pub(super) topic: Topic,
}

/// What a statement is about, from what says most to what says least.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(super) enum Topic {
    Quotient,
    Formula,
    Period,
    /// A way to the nimbers, or to who wins, that is too long to quote.
    Law,
    WinnerLaw,
    Winner,
    Other,
    Rows,
}

impl Statement {
    fn new(topic: Topic, statement: String, scope: String, theorem: Option<&str>) -> Self {
        Self { statement, claim: None, scope, theorem: theorem.map(str::to_owned), topic }
    }

    /// The scope and the theorem, to end a sentence.
    pub(super) fn standing(&self) -> String {
        let theorem = self.theorem.as_ref().map(|theorem| format!(" ({theorem})"));
        format!("for {}{}", self.scope, theorem.unwrap_or_default())
    }
}

impl fmt::Display for Statement {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(out, "{}, {}.", self.statement, self.standing())
    }
}

/// All that the `survey` found, the strongest first.
pub(super) fn all(survey: &Survey) -> Vec<Statement> {
    let game = &survey.example.game;
    let mut all = Vec::from_iter(survey.quotient.iter().map(of_quotient));
    let periods = survey.periods.as_ref().filter(|_| survey.is_one_game);
    all.extend(periods.and_then(|report| of_periods(report, game)));
    let period = all.iter().find(|it| it.topic == Topic::Period).map(|it| it.theorem.is_some());
    all.extend(of_members(survey));
    let guesses = survey.guesses.iter().flat_map(|it| &it.guesses);
    let (of_kinds, others): (Vec<_>, Vec<_>) = guesses.partition(|it| is_of_a_kind(it, game));
    let guessed = others.into_iter().map(of_guess).chain(of_all_kinds(&of_kinds));
    // A period says in a line what a long formula or an automaton spells out.
    let is_news = |it: &Statement| {
        ![Topic::Law, Topic::WinnerLaw].contains(&it.topic)
            || period.is_none_or(|is_proved| !is_proved && it.theorem.is_some())
    };
    all.extend(automaton(survey).and_then(of_automaton).into_iter().chain(guessed).filter(is_news));
    let weakest = if game.holds_outcomes() { Topic::Winner } else { Topic::Law };
    let has_law = all.iter().any(|it| (Topic::Formula..=weakest).contains(&it.topic));
    if has_law && survey.is_one_game {
        all.retain(|it| it.topic != Topic::Other);
    } else if let Some(stats) = survey.stats.as_ref().filter(|it| !it.holds_outcomes)
        && survey.is_one_game
        && survey.start.is_none()
        && !matches!(game.class(), Class::Graph { .. } | Class::Grid)
        && all.iter().all(|it| it.topic != Topic::Other)
    {
        let statement = match survey.guesses {
            Some(_) => format!(
                "No law was found for the nimbers, and the largest is {}",
                grouped(stats.max.0)
            ),
            None => format!("The largest nimber is {}", grouped(stats.max.0)),
        };
        let scope = format!("the {} positions of the table", grouped(stats.positions));
        all.push(Statement::new(Topic::Other, statement, scope, None));
    }
    all.sort_by_key(|it| it.topic);
    all
}

/// The automaton that the survey learned, unless the game is so small that any table has one.
pub(super) fn automaton(survey: &Survey) -> Option<&LearnReport> {
    let learned = survey.guesses.as_ref()?.learned.as_ref()?;
    (learned.automaton.is_some() && !matches!(survey.example.game.class(), Class::Grid))
        .then_some(learned)
}

fn of_quotient(report: &QuotientReport) -> Statement {
    let statement = format!(
        "Who wins any sum of heaps follows from the misère quotient, which has {} elements, {} of them losing",
        report.order, report.p_size
    );
    let scope = match report.theorem {
        Some(_) => "all heaps".to_owned(),
        None => format!("heaps up to {}", report.heap),
    };
    Statement::new(Topic::Quotient, statement, scope, report.theorem.as_deref())
}

fn theorem(report: &PeriodReport) -> Option<&str> {
    match &report.status {
        PeriodStatus::Proved(proved) => Some(proved.theorem()),
        _ => None,
    }
}

/// Such as "period 12 from n = 71 on".
pub(super) fn period_in_words(report: &PeriodReport) -> Option<String> {
    let pattern = report.periodicity()?;
    let saltus = (pattern.saltus > 0).then(|| format!(" and saltus {}", grouped(pattern.saltus)));
    let start = (pattern.preperiod > report.first)
        .then(|| format!(" from n = {} on", grouped(report.index(pattern.preperiod))));
    Some(format!(
        "period {}{}{}",
        grouped(pattern.period),
        saltus.unwrap_or_default(),
        start.unwrap_or_default()
    ))
}

fn of_periods(report: &PeriodReport, game: &Game) -> Option<Statement> {
    let values = match (game.holds_outcomes(), game.has_heaps()) {
        (true, true) => "outcomes of single heaps",
        (true, false) => "outcomes",
        (false, _) => "nimbers",
    };
    let up_to = format!("n up to {}", grouped(report.index(report.computed)));
    let scope = if report.is_proved() { "all n".to_owned() } else { up_to };
    if report.sequences.is_empty() {
        let Some(period) = period_in_words(report) else {
            let largest = (!game.holds_outcomes())
                .then(|| format!(", and the largest is {}", grouped(report.max.0)));
            let statement = format!("The {values} show no period{}", largest.unwrap_or_default());
            return Some(Statement::new(Topic::Other, statement, scope, None));
        };
        let exceptions = match report.exceptions.as_ref().map_or(0, Vec::len) {
            0 => String::new(),
            1 => ", with one exception before".to_owned(),
            count => format!(", with {count} exceptions before"),
        };
        let statement = match period.strip_prefix("period 1 from") {
            Some(start) => format!("The {values} stay the same from{start}"),
            None => format!("The {values} have {period}{exceptions}"),
        };
        return Some(Statement::new(Topic::Period, statement, scope, theorem(report)));
    }
    let periodic = || report.sequences.iter().filter(|it| it.report.periodicity().is_some());
    if game.has_heaps() && periodic().count() == report.sequences.len() {
        let periods =
            report.sequences.iter().filter_map(|it| Some(it.report.periodicity()?.period));
        let theorems =
            report.sequences.iter().filter_map(|it| theorem(&it.report)).unique().join(", ");
        let statement = format!(
            "The {values} of each kind end in a period, of length {}",
            one_of(&periods.sorted().dedup().map(grouped).collect_vec())
        );
        return Some(Statement::new(
            Topic::Period,
            statement,
            scope,
            report.is_proved().then_some(&*theorems),
        ));
    }
    let lines = if game.has_heaps() { "kinds" } else { "rows and columns" };
    let statement =
        format!("{} of the {} {lines} show a period", periodic().count(), report.sequences.len());
    let scope = format!("coordinates up to {}", grouped(report.computed));
    periodic().next().map(|_| Statement::new(Topic::Rows, statement, scope, None))
}

/// How many members of a family have a period, where no formula gives them all.
fn of_members(survey: &Survey) -> Vec<Statement> {
    let reports = survey.members.iter().filter_map(|(member, glimpse)| match glimpse {
        Glimpse::Periods(report) => Some((member, &**report)),
        Glimpse::Board(_) => None,
    });
    let (proved, open): (Vec<_>, Vec<_>) = reports.partition(|it| it.1.is_proved());
    let mut guesses = survey.guesses.iter().flat_map(|it| &it.guesses);
    if guesses.any(|it| {
        it.verdict.status == ClaimStatus::Proved
            && (it.claim.needs_period() || it.claim.mentions("g"))
    }) {
        return Vec::new();
    }
    let which = if survey.has_all_members { "the" } else { "the first" };
    let among = |count: usize| format!("{count} of {which} {} games", survey.members.len());
    let length = |report: &PeriodReport| report.periodicity().map(|it| it.period);
    let longest = proved.iter().rev().max_by_key(|it| length(it.1)).map(|(member, report)| {
        let theorems = proved.iter().filter_map(|it| theorem(it.1)).unique().join(", ");
        let statement = format!(
            "{} have a period; the longest is {}, in {member}",
            among(proved.len()),
            grouped(length(report).unwrap_or(0))
        );
        Statement::new(Topic::Period, statement, "all n".to_owned(), Some(&theorems))
    });
    let rest = open.iter().map(|it| it.1.computed).min().map(|last| {
        let statement =
            format!("{} have no proved period, such as {}", among(open.len()), open[0].0);
        Statement::new(Topic::Other, statement, format!("n up to {}", grouped(last)), None)
    });
    longest.into_iter().chain(rest).collect()
}

/// The two sides of `left == right`.
fn sides(claim: &Expr) -> Option<(&Expr, &Expr)> {
    match &claim.kind {
        Kind::Compare(left, links) => match &links[..] {
            [(Comparison::Equal, right)] => Some((left, right)),
            _ => None,
        },
        _ => None,
    }
}

/// Whether the claim gives the nimbers of one kind, as `end(n) == n` does.
fn is_of_a_kind(guess: &Guess, game: &Game) -> bool {
    let is_kind = |left: &Expr| matches!(&left.kind, Kind::Call(name, _) if game.rules.kinds().contains(name));
    sides(guess.claim.as_written()).is_some_and(|(left, _)| is_kind(left))
}

/// One statement for the proved claims about single kinds, and one for the others.
fn of_all_kinds(guesses: &[&Guess]) -> Vec<Statement> {
    let groups = guesses.iter().map(|it| of_guess(it)).into_group_map_by(|it| it.theorem.clone());
    let joined = |group: Vec<Statement>| {
        let claims = group.iter().filter_map(|it| it.claim.clone()).collect_vec();
        let (topic, statement) = match all_of(&claims) {
            words if words.len() <= LONGEST_FORMULA => {
                (Topic::Formula, format!("The nimbers are {words}"))
            }
            _ => (
                Topic::Law,
                format!("Long formulas give the nimbers of {} of the kinds", claims.len()),
            ),
        };
        // A scope with more to say leaves more out.
        let narrowest = group.iter().max_by_key(|it| it.scope.len()).expect("a group has a claim");
        Statement { statement, topic, claim: Some(claims.join(" and ")), ..narrowest.clone() }
    };
    groups.into_iter().sorted_by(|a, b| a.0.cmp(&b.0)).map(|group| joined(group.1)).collect()
}

/// The topic of a law that is too long to quote, and what it gives.
fn law_of(is_of_outcomes: bool) -> (Topic, &'static str) {
    if is_of_outcomes { (Topic::WinnerLaw, "who wins") } else { (Topic::Law, "the nimbers") }
}

fn of_guess(Guess { claim, verdict, cones, .. }: &Guess) -> Statement {
    let (text, written) = (claim.to_string(), claim.as_written());
    let is_name = |part: &Expr, name: &str| matches!(&part.kind, Kind::Name(it) if it == name);
    let (law, values) = law_of(claim.mentions("P"));
    let (topic, statement) = match (sides(written), &written.kind) {
        _ if text.len() > LONGEST_FORMULA
            || cones.as_ref().is_some_and(|it| it.regions().len() > 1) =>
        {
            match cones {
                Some(cones) => {
                    let regions = cones.regions();
                    let cones = regions.iter().filter(|it| !it.is_seam).count();
                    (law, format!("A pattern that repeats in each of {cones} cones gives {values}"))
                }
                None => (law, format!("A formula of {} characters gives {values}", text.len())),
            }
        }
        (Some((left, right)), _) if is_name(left, "P") => {
            (Topic::Winner, format!("The player to move loses exactly where {right}"))
        }
        (_, Kind::Unary(Unary::Not, part)) if is_name(part, "P") => {
            (Topic::Winner, "The player to move always wins".to_owned())
        }
        _ if is_name(written, "P") => (Topic::Winner, "The player to move always loses".to_owned()),
        (Some((left, right)), _) if is_name(left, "g") => {
            (Topic::Formula, format!("The nimber is {right}"))
        }
        (Some((left, right)), _) if is_name(left, "period") => {
            (Topic::Period, format!("The period is {right}"))
        }
        _ => (
            law,
            format!(
                "The {} satisfy {text}",
                if law == Topic::Law { "nimbers" } else { "outcomes" }
            ),
        ),
    };
    let theorem = verdict.theorem.clone().filter(|_| verdict.status == ClaimStatus::Proved);
    Statement { statement, claim: Some(text), scope: verdict.scope_in_words(), theorem, topic }
}

fn of_automaton(report: &LearnReport) -> Option<Statement> {
    let (automaton, (law, values)) = (report.automaton.as_ref()?, law_of(report.is_of_outcomes));
    let statement = format!(
        "An automaton with {} state{} gives {} from the digits in {}",
        automaton.states(),
        if automaton.states() == 1 { "" } else { "s" },
        values,
        automaton.reading.numeration.in_words()
    );
    let theorem = report.law.as_ref().map(|law| law.theorem());
    let scope = theorem
        .map_or(format!("{} positions", grouped(report.positions)), |_| "all positions".to_owned());
    Some(Statement::new(law, statement, scope, theorem))
}
