//! The tables of turning games and of `powers`, and the periods of turning games.

use super::period::{PeriodReport, PeriodSearch};
use crate::error::Result;
use crate::fill::{powers, turning};
use crate::game::turning::Turning;
use crate::game::{Form, Game};
use crate::pattern::proof::Theorem;
use crate::settings::Settings;
use crate::table::{Bounds, Packed, Table};

/// How far a search for a period goes by default: where a theorem may end it, and elsewhere.
const DEFAULT_COINS: (u64, u64) = (1 << 18, 1 << 10);

/// A default search stops at a larger nimber, since such values cost much and seldom repeat.
const LARGEST_NIMBER: u64 = 1 << 10;

/// The table of a game that has a kernel here.
pub(super) fn table(game: &Game, bounds: &Bounds, settings: &Settings) -> Result<Option<Table>> {
    let form = game.rules.form();
    if !matches!((form, game.is_misere()), (Form::Turning(_), _) | (Form::Powers, false)) {
        return Ok(None);
    }
    let shape = game.rules.shape(bounds)?;
    let axis = shape.axes().expect("one coordinate")[0];
    let (first, last) = (axis.first as u64, axis.first as u64 + axis.len - 1);
    Ok(Some(match form {
        Form::Turning(rules) if game.is_misere() => {
            let wins = turning::misere_wins(rules, last, settings)?;
            let outcomes = (first..=last).map(|coin| u64::from(wins[1 << (coin - 1)]));
            Table::of_outcomes(shape, outcomes.collect())
        }
        Form::Turning(rules) => {
            let values = turning::nimbers(rules, last, settings)?;
            Table::new(shape, values[first as usize..].iter().copied().collect())
        }
        _ => Table::new(shape, powers::table(first..last + 1, settings)?),
    }))
}

fn shown(search: &PeriodSearch, value: u64) -> u64 {
    if search.outcomes { value.min(1) } else { value }
}

pub(super) fn turning_period(
    rules: &Turning,
    search: &PeriodSearch,
    settings: &Settings,
) -> Result<PeriodReport> {
    let theorem = rules.span().map(|span| Theorem::of_turning(span as u64));
    let default = if theorem.is_some() { DEFAULT_COINS.0 } else { DEFAULT_COINS.1 };
    let max = search.max.unwrap_or(default).max(1);
    let mut last = if theorem.is_none() && search.max.is_some() { max } else { max.min(12) };
    let mut report = loop {
        let mut values = turning::nimbers(rules, last, settings)?;
        let largest = values.iter().copied().max().unwrap_or(0);
        // There is no coin 0. A value above all others keeps every pattern from reaching it.
        values[0] = largest + 2;
        if let Some(proof) = theorem.and_then(|it| it.prove(&values.iter().copied().collect(), "G"))
        {
            values[0] = 0;
            let proved = proof.with_values(values.into_iter().collect());
            let proved =
                if search.outcomes { proved.of_outcomes().counted_from_one() } else { proved };
            break PeriodReport::proved(proved, last);
        }
        if last == max || search.max.is_none() && largest > LARGEST_NIMBER {
            let rest = values[1..].iter().map(|&value| shown(search, value));
            let values: Packed = values[..1].iter().copied().chain(rest).collect();
            break PeriodReport::unproved(&values, !search.outcomes);
        }
        last = max.min(last + last / 3);
    };
    report.exceptions.iter_mut().for_each(|list| list.retain(|&(coin, _)| coin > 0));
    Ok(PeriodReport { first: 1, ..report })
}
