//! The law of a game with huge constants in its rules, such as `sub:1,2,333333333`.
//!
//! No table reaches far enough to show its pattern. So each constant becomes a parameter, and a law is
//! guessed from the small members of that family and proved for all.

use itertools::{Itertools, chain, iproduct};

use super::{Inquiry, formulas};
use crate::error::{ErrorKind, Result};
use crate::expr::{Expr, Source, Span, numbers_in};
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

/// Members are not told apart by a greater ratio between two parameters.
const MOST_TIMES: i64 = 2;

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

/// The largest number in the rules of `game`, if it is huge.
pub(crate) fn huge_constant(game: &Game) -> Option<i64> {
    literals(game)?.1.into_iter().map(|number| number.0).max().filter(|&largest| largest >= HUGE)
}

/// A law that gives at least the `target` of a game that [has a huge constant](huge_constant).
pub(crate) fn by_family(
    game: &Game,
    target: Target,
    settings: &Settings,
) -> Result<Option<InductiveLaw>> {
    // The search may fail, and a table is then still to be filled.
    let settings = &settings.clone().with_proof_budget(settings.proof_steps / 2);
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
    let (source, numbers) = huge_constant(game).and(literals(game))?;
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
    let period = early_period(game, &values, settings);
    let least = 2 * small.iter().map(|number| number.0).max().unwrap_or(0) + NEAR + period;
    let parameters = alike(open, &values, least, period);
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

/// The parameters from `least` on that are like these `values`: in their residues by `period`, and in how
/// many times each holds the one before it, up to a few.
fn alike(open: Vec<String>, values: &[i64], least: i64, period: i64) -> Parameters {
    let (mut scope, mut samples, count) = (Vec::new(), vec![Vec::new()], SAMPLED[open.len() - 1]);
    for (index, value) in values.iter().enumerate() {
        let ratio = index.checked_sub(1).map(|it| (value / values[it]).min(MOST_TIMES));
        let (name, before) = (&open[index], &open[index.saturating_sub(1)]);
        scope.push(match ratio {
            None => format!("{least} <= {name}"),
            Some(MOST_TIMES) => format!("{MOST_TIMES}*{before} < {name}"),
            Some(ratio) => format!("{ratio}*{before} < {name} < {}*{before}", ratio + 1),
        });
        scope.extend((period > 1).then(|| format!("{name} % {period} == {}", value % period)));
        let longer = |(sample, step): (Vec<i64>, i64)| {
            let first = match ratio.zip(sample.last()) {
                None => least + step * period,
                Some((MOST_TIMES, last)) => MOST_TIMES * last + 1 + step * (2 * last / 3 + period),
                Some((ratio, last)) => ratio * last + 1 + step * (last - period) / count,
            };
            let next = first + (value - first).rem_euclid(period);
            // A multiple of the parameter before it often has a shorter period than all its neighbours.
            let is_multiple = sample.last().is_some_and(|last| next % last == 0);
            [sample, vec![if is_multiple { next + period } else { next }]].concat()
        };
        samples = iproduct!(samples, 0..count).map(longer).dedup().collect();
    }
    let condition = |text: &String| Expr::parse(&Source::new("scope", text)).expect("a condition");
    Parameters { bound: Vec::new(), open, scope: scope.iter().map(condition).collect(), samples }
}
