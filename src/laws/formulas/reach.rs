//! How large a table to guess from when the bounds do not say. The choice depends on the rules and
//! never on the clock, so every run sees the same positions.

use super::list_reach;
use crate::error::Result;
use crate::game::{Family, Game};
use crate::laws::budget::Effort;
use crate::laws::ladder::{Ladder, STRIP_LENGTH, is_light};
use crate::proof::{PeriodProver, Reach};
use crate::rules::heap::HeapRules;
use crate::settings::Settings;
use crate::table::Bounds;
use crate::tabulate::unless_too_large;

/// The positions, and the coordinates of their options, that all members of a family share.
const POSITIONS: u64 = 1 << 18;
const WORK: u64 = 30_000_000;

/// How many times dearer the options of a game that splits are, since no kernel follows them.
const SPLIT_COST: u64 = 4;

/// However many members there are, each gets this share.
const LEAST_SHARE: u64 = 512;

/// The heaps tabulated for a game with a short period, and for one with none.
const FEWEST_HEAPS: u64 = 1 << 12;
const MOST_HEAPS: u64 = 1 << 16;

/// The table of a brief search gets the share of one of this many members, and no longer side than this.
const BRIEF_SHARE: u64 = 2;
const BRIEF_SIDE: u64 = 1 << 12;

/// `bounds`, with a default end that suits `family`.
pub(crate) fn bounds(family: &Family, bounds: &Bounds, settings: &Settings) -> Result<Bounds> {
    let (mut members, mut last) = (0, None);
    for member in family.members().take(LEAST_SHARE as usize) {
        (members, last) = (members + 1, Some(member?.game));
    }
    let game = last.expect("a family has a member");
    if game.has_lists() {
        return Ok(list_reach::bounds(&game, bounds, members, settings));
    }
    // Misère sums cost far more than their options suggest, and have a default of their own.
    if bounds.end().is_some() || (game.is_misere() && game.rules.splits()) {
        return Ok(bounds.clone());
    }
    if members == 1 && game.strip_heaps().is_some() && !game.is_misere() {
        return Ok(bounds.clone().with_to([bounds.start(0).saturating_add(STRIP_LENGTH)]));
    }
    Ok(match game.rules.heap_rules().filter(|_| members == 1 && !game.is_misere()) {
        Some(rules) => bounds.with_default_span(heaps(rules, settings)? - 1),
        None => affordable(&game, bounds, members == 1, members, MOST_HEAPS),
    })
}

/// The last heap of a default table that is `wanted` this long, unless heaps are too slow to fill.
pub(crate) fn last_heap(rules: &HeapRules, wanted: u64, settings: &Settings) -> Result<u64> {
    let (mut prover, brief) = (PeriodProver::heaps(rules), Effort::Brief.budget().heaps);
    let searched = prover.search(Reach { len: wanted + 1, ..brief }, settings, |_| false);
    Ok(match unless_too_large(searched)? {
        Some(true) => wanted,
        _ => prover.values().len().saturating_sub(1),
    })
}

/// The bounds of a smaller table, for a search that has to be quick.
pub(super) fn brief(game: &Game, settings: &Settings) -> Bounds {
    if game.has_lists() {
        return of_members(game, 1, settings);
    }
    affordable(game, &Bounds::default(), true, BRIEF_SHARE, BRIEF_SIDE)
}

/// `bounds` with a span of at least `wanted`, or else the largest whose table is quick to fill.
pub(crate) fn of_picture(game: &Game, bounds: &Bounds, wanted: u64) -> Bounds {
    affordable(game, bounds, true, BRIEF_SHARE, (wanted + 1).next_power_of_two())
}

/// The same as [`brief`] for each of so many `members` of a family, of which `last` is the largest.
pub(super) fn of_members(last: &Game, members: u64, settings: &Settings) -> Bounds {
    if last.has_lists() {
        return list_reach::bounds(
            last,
            &Bounds::default(),
            BRIEF_SHARE * BRIEF_SHARE * members,
            settings,
        );
    }
    affordable(last, &Bounds::default(), false, BRIEF_SHARE * members, BRIEF_SIDE)
}

/// Enough heaps for half of them to show the period, if one can be proved.
fn heaps(rules: &HeapRules, settings: &Settings) -> Result<u64> {
    let mut prover = PeriodProver::heaps(rules);
    let brief = Effort::Brief.budget().heaps;
    let len = if prover.has_theorem() { brief.len } else { MOST_HEAPS };
    unless_too_large(prover.search(Reach { len, ..brief }, settings, |_| false))?;
    let filled = prover.values().len();
    Ok(match prover.into_period()?.map(|proved| proved.periodicity()) {
        Some(it) => (4 * it.preperiod + 8 * it.period).next_power_of_two().max(FEWEST_HEAPS),
        None => 1 << filled.clamp(1, MOST_HEAPS).ilog2(),
    })
}

/// `bounds` with the largest span of 1, 2, 3, 5, 7, 11, 15, … below `longest` whose table is within
/// one of so many `shares`.
fn affordable(game: &Game, bounds: &Bounds, is_alone: bool, shares: u64, longest: u64) -> Bounds {
    // A domain is tried on every combination of coordinates, so a bounded one must not grow with the
    // others. The members of a family may differ in their domains.
    let ladder = (is_alone && game.rules.rule_file().is_some()).then(|| Ladder::of(game));
    let ladder = ladder.filter(|ladder| ladder.ends.iter().any(Option::is_some));
    let spanning = |bounds: &Bounds, span: u64| match &ladder {
        Some(ladder) => bounds.clone().with_to(ladder.lasts(bounds, span)),
        None => bounds.with_default_span(span),
    };
    let spans = (0..longest.ilog2()).flat_map(|power| [(2 << power) - 1, (3 << power) - 1]);
    let work = WORK / shares / if game.rules.splits() { SPLIT_COST } else { 1 };
    let is_affordable = |&span: &u64| {
        let shape = game.rules.shape(&spanning(&Bounds::default(), span));
        shape.is_ok_and(|shape| shape.len() <= POSITIONS / shares && is_light(game, &*shape, work))
    };
    spanning(
        bounds,
        spans.filter(|&span| span < longest).take_while(is_affordable).last().unwrap_or(1),
    )
}
