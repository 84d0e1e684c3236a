//! The period of a turning game's lone heads.

use std::iter::successors;

use super::{PeriodReport, PeriodSearch};
use crate::error::Result;
use crate::game::LoneHeads;
use crate::nimber::Nimber;
use crate::proof::{PeriodProver, Target, grow_until_proved};
use crate::settings::Settings;

/// The last coin that a search for a period tries by default: in a game that a theorem covers, and
/// in any other game.
const DEFAULT_COINS: (u64, u64) = (1 << 18, 1 << 10);

/// The coins of the first table. They are few, because under some codes the values double with
/// each coin.
const FIRST_COINS: u64 = 12;

/// A default search stops at a larger nimber, since such values cost much and seldom repeat.
const LARGEST_NIMBER: u64 = 1 << 10;

pub(super) fn period(
    game: &dyn LoneHeads,
    search: &PeriodSearch,
    settings: &Settings,
) -> Result<PeriodReport> {
    let mut prover = PeriodProver::coins(game, search.target);
    let default = if prover.has_theorem() { DEFAULT_COINS.0 } else { DEFAULT_COINS.1 };
    let max = search.max.unwrap_or(default.min(search.effort.budget().heaps.len)).max(1);
    let may_end_early = prover.has_theorem() || search.max.is_none();
    let first = if may_end_early { max.min(FIRST_COINS) } else { max };
    let lengths = successors(Some(first), |&last| (last < max).then(|| max.min(last + last / 3)));
    grow_until_proved(&mut prover, lengths, settings, |prover| {
        Ok(search.max.is_none() && prover.values().iter().skip(1).any(|it| it > LARGEST_NIMBER))
    })?;
    // The prover's value for the missing coin 0 is none of the game's.
    let largest = prover.values().iter().skip(1).max().unwrap_or(0);
    let max = Nimber(if search.target == Target::Outcomes { largest.min(1) } else { largest });
    let mut report = PeriodReport::of_search(prover, search.target)?;
    report.exceptions.iter_mut().for_each(|list| list.retain(|&(coin, _)| coin > 0));
    Ok(PeriodReport { first: 1, max, ..report })
}
