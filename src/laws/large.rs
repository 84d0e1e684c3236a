//! The law of a game with huge constants in its rules, such as `sub:1,2,333333333`.
//!
//! No table reaches far enough to show its pattern. So each constant becomes a parameter, and a law is
//! guessed from the small members of that family and proved for all.

use itertools::{Itertools, chain, iproduct};

use super::{Inquiry, formulas};
use crate::error::{ErrorKind, Result};
use crate::expr::{Binary, Comparison, Expr, Source, Span, numbers_in};
use crate::game::Game;
use crate::pattern::Periodicity;
use crate::proof::{InductiveLaw, Target};
use crate::rules::Ruleset;
use crate::rules::file::{Parameters, Restatement, RuleText};
use crate::rules::written::unused_name;
use crate::settings::Settings;
use crate::table::Bounds;
use crate::tabulate;

/// A game is worth this search if it has a constant this large. All that are `LARGE` then become parameters.
const HUGE: i64 = 1 << 16;
const LARGE: i64 = 256;

const NAMES: [&str; 3] = ["p", "q", "r"];

/// How many values each parameter takes in the small members, by the number of parameters.
const SAMPLED: [i64; 3] = [16, 7, 4];

/// A constant that is at most this far from a small combination of smaller ones is written as that.
const NEAR: i64 = 8;

/// The longest period of the early heaps by which the members are told apart.
const LONGEST_PERIOD: u64 = 24;

/// The rules as text, and the numbers in it.
fn literals(game: &Game) -> Option<(Source, Vec<(i64, Span)>)> {
    game.rules.rule_text_is_exact().then_some(())?;
    let text =
        game.rules.heap_rules().map_or_else(|| game.rules.rule_text(), Ruleset::rule_text)?;
    let source = Source::new(&game.name, &text);
    let numbers = numbers_in(&source).ok()?;
    Some((source, numbers))
}

pub(crate) fn has_huge_constant(game: &Game) -> bool {
    literals(game).is_some_and(|(_, numbers)| numbers.iter().any(|number| number.0 >= HUGE))
}

/// A law that gives at least the `target` of a game that [has a huge constant](has_huge_constant).
pub(crate) fn by_family(
    game: &Game,
    target: Target,
    settings: &Settings,
) -> Result<Option<InductiveLaw>> {
    let Some((general, values)) = generalised(game, settings) else { return Ok(None) };
    let Some((induction, target)) = Inquiry::new(&general, settings).prover(target)? else {
        return Ok(None);
    };
    match formulas::law(&general.with_outcomes(target == Target::Outcomes), &induction, settings) {
        // A small member may have a fault or a cycle that the game itself has not.
        Err(error) if matches!(error.kind(), ErrorKind::Input | ErrorKind::Limit) => Ok(None),
        law => Ok(law?.ok().and_then(|law| law.of_member(&values))),
    }
}

/// A family that has `game` as a member, as one game, and the values of its parameters in that member.
fn generalised(game: &Game, settings: &Settings) -> Option<(Game, Vec<i64>)> {
    let (source, numbers) = literals(game).filter(|_| has_huge_constant(game))?;
    let words = source.text().split(|sign: char| !sign.is_alphanumeric() && sign != '_');
    let words: Vec<_> = words.map(String::from).collect();
    let (mut open, mut values, mut text) = (Vec::new(), Vec::new(), source.text().to_owned());
    let (large, small): (Vec<_>, Vec<_>) =
        numbers.into_iter().partition(|number| number.0 >= LARGE);
    for constant in large.iter().map(|number| number.0).sorted().dedup() {
        if combination(constant, &open, &values).is_none() {
            open.push(unused_name(NAMES.get(open.len())?, &words));
            values.push(constant);
        }
    }
    for (constant, span) in large.into_iter().rev() {
        text.replace_range(span.start..span.end, &combination(constant, &open, &values)?);
    }
    let text = open.iter().map(|name| format!("param {name}\n")).join("") + &text;
    let least = 2 * small.iter().map(|number| number.0).max().unwrap_or(0) + NEAR + 1;
    let parameters = alike(open, &values, least, early_period(game, &values, settings));
    let text = RuleText::parse(Source::new(&game.name, &text)).ok()?.within(settings);
    let file = text.restate(Restatement { parameters, ..Restatement::default() }).ok()?;
    Some((game.played_alike(&Game::of_file(file)), values))
}

/// `constant` as text in the `names`, if it is near a small combination of their `values`.
fn combination(constant: i64, names: &[String], values: &[i64]) -> Option<String> {
    let factors = values.iter().map(|_| 0..=3i64).multi_cartesian_product();
    let rest = |factors: &[i64]| {
        let terms =
            factors.iter().zip(values).map(|(&factor, &it)| i128::from(factor) * i128::from(it));
        i128::from(constant) - terms.sum::<i128>()
    };
    let factors =
        factors.filter(|it| rest(it).abs() <= NEAR.into()).min_by_key(|it| rest(it).abs())?;
    let term = |(factor, name): (&i64, &String)| match factor {
        0 => None,
        1 => Some(name.clone()),
        _ => Some(format!("{factor}*{name}")),
    };
    let constant = Some(rest(&factors)).filter(|&rest| rest != 0).map(|rest| rest.to_string());
    let sum = chain(factors.iter().zip(names).filter_map(term), constant).join(" + ");
    Some(if names.contains(&sum) { sum } else { format!("({})", sum.replace("+ -", "- ")) })
}

/// The period of a game of one heap before any parameter counts, or else 1. What follows mostly depends on
/// where in that period the parameters fall.
fn early_period(game: &Game, values: &[i64], settings: &Settings) -> i64 {
    let bounds = Bounds::up_to(values[0].min(4 * LARGE) as u64 - NEAR as u64 - 1);
    let table =
        (game.rules.dimension() == 1).then(|| tabulate::table(game, &bounds, settings).ok());
    let pattern = table.flatten().and_then(|table| Periodicity::suggested(&table.values, true));
    pattern.map(|it| it.period).filter(|&period| period <= LONGEST_PERIOD).unwrap_or(1) as i64
}

/// The parameters from `least` on that ascend, and have the residues of `values` by this `period`.
fn alike(open: Vec<String>, values: &[i64], least: i64, period: i64) -> Parameters {
    let (mut scope, mut samples, mut before) =
        (Vec::new(), vec![Vec::new()], Expr::number(least - 1));
    for (name, value) in open.iter().zip(values) {
        let name = Expr::name(name);
        scope.push(Expr::compare(
            std::mem::replace(&mut before, name.clone()),
            Comparison::Less,
            name.clone(),
        ));
        if period > 1 {
            let residue = Expr::binary(Binary::Modulo, name, Expr::number(period));
            scope.push(Expr::compare(residue, Comparison::Equal, Expr::number(value % period)));
        }
        let longer = |(sample, index): (Vec<i64>, i64)| {
            // The gaps grow, so that a parameter is seen at several multiples of the one before it.
            let first =
                sample.last().map_or(least, |last| last + 1 + index * last / 2) + index * period;
            [sample, vec![first + (value - first).rem_euclid(period)]].concat()
        };
        samples = iproduct!(samples, 0..SAMPLED[open.len() - 1]).map(longer).collect();
    }
    Parameters { bound: Vec::new(), open, scope, samples }
}
