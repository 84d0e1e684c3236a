//! The exact sum of an expression over chosen positions.

use num_bigint::BigInt;

use super::family_table;
use crate::claim::{Claim, Statement, Tables};
use crate::error::{Error, Result};
use crate::game::{Family, Member};
use crate::pattern::{Stats, Sum};
use crate::settings::Settings;
use crate::table::{Bounds, Table};
use crate::tabulate::stats::{game_stats, table_stats};

/// The statistics of the [`family_table`], and the sum over its positions of `term`, which may use
/// what a claim may. The term and the sum may pass 64 bits.
///
/// ```
/// use nimbers::{Bounds, Family, Game, Settings};
///
/// let (wythoff, losing) = (Family::from(Game::parse("wythoff")?), "P and a <= b".parse()?);
/// let (bounds, settings) = (Bounds::up_to(5), Settings::default());
/// let (stats, sum) = nimbers::stats_with_sum(&wythoff, Some(&losing), "a + b", &bounds, &settings)?;
/// assert_eq!((stats.positions, sum.to_i128()), (3, Some(11)));
/// # Ok::<(), nimbers::Error>(())
/// ```
pub fn stats_with_sum(
    family: &Family,
    filter: Option<&Claim>,
    term: &str,
    bounds: &Bounds,
    settings: &Settings,
) -> Result<(Stats, Sum)> {
    let term = Claim::parse_term(term)?;
    if term.needs_period() {
        return Err(Error::input("--sum cannot use a period; `verify` and `period` can"));
    }
    // A mistake in the term is reported before any table is filled.
    let first = family.first()?;
    let shape = first.game.rules.shape(&first.game.bounds(bounds))?;
    Statement::new(&term, &first, &shape, first.game.holds_outcomes(), settings)?;

    let table = family_table(family, filter, bounds, settings)?;
    let sum_over = |member: &Member, chosen: &Table| {
        let term = Statement::new(&term, member, &chosen.shape, chosen.holds_outcomes(), settings)?;
        // A term such as G(n - 1) reads positions that the filter may have left out.
        let needs_all = filter.is_some() && term.has_lookups();
        let all = needs_all.then(|| super::table(&member.game, bounds, settings)).transpose()?;
        let tables = Tables { own: all.as_ref().unwrap_or(chosen), others: &[], periods: &[] };
        term.sum(chosen, tables, settings)
    };
    let is_one_game = family.is_one_game();
    let stats = match is_one_game && filter.is_none() {
        true => game_stats(&first.game, &table, settings)?,
        false => table_stats(&table, settings)?,
    };
    if is_one_game {
        return Ok((stats, Sum(sum_over(&first, &table)?)));
    }
    drop(table);
    let mut sum = BigInt::ZERO;
    for member in family.members() {
        // The term means something else for each member, so each gets its own table again.
        let member = member?;
        let filter = filter.map(|filter| filter.substitute(&member.bindings));
        let own = family_table(&member.game.clone().into(), filter.as_ref(), bounds, settings)?;
        sum += sum_over(&member, &own).map_err(|error| error.within(format!("for {member}")))?;
    }
    Ok((stats, Sum(sum)))
}
