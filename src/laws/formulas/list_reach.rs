//! How large a table of lists to guess from, or to check a claim on, when the bounds do not say.

use crate::fill::lists::ListSearch;
use crate::game::Game;
use crate::nimber::Convention;
use crate::rules::Halt;
use crate::rules::file::lists::{ListRules, parts_of};
use crate::settings::Settings;
use crate::table::{Bounds, Lists, Shape};

/// The lists of a whole table, and of the least share of one.
const LISTS: u64 = 1 << 15;
const FEWEST: u64 = 600;

/// Where moves leave the table, the options that a search may visit for each list that the table
/// may have.
const STEPS_PER_LIST: u64 = 64;

/// The positions whose options show whether moves leave a table.
const SAMPLED: u64 = 32;

const LONGEST: u64 = 24;

/// The spans of the entries: the usual one and those below it, and those for tables with room to
/// spare.
const NARROWER: [u64; 5] = [7, 5, 4, 3, 2];
const WIDER: [u64; 4] = [9, 11, 13, 15];

/// `bounds`, with what they leave open chosen to give one of so many `shares` of a whole table.
/// Long lists go before large entries.
pub(crate) fn bounds(game: &Game, bounds: &Bounds, shares: u64, settings: &Settings) -> Bounds {
    let is_open = bounds.end().is_none() || bounds.length().is_none();
    // Misère sums cost far more than their options suggest, and so may all that a loopy game reaches.
    let game = game.unmeasured();
    let Some(rules) =
        game.list_rules().filter(|rules| is_open && !(rules.splits && game.is_misere()))
    else {
        return bounds.clone();
    };
    let lists = (LISTS / shares).max(FEWEST);
    let fits = |span: u64, length: u64| {
        let region = rules.region(&bounds.with_default_span(span).with_length(length));
        region.is_ok_and(|region| {
            region.len() <= lists
                && is_quick((rules, game.convention), &region, lists * STEPS_PER_LIST, settings)
        })
    };
    let least = bounds.length().unwrap_or(2);
    let (span, length) = match NARROWER.into_iter().find(|&span| fits(span, least)) {
        None => (NARROWER[NARROWER.len() - 1], bounds.length().unwrap_or(1)),
        Some(span) => {
            let longer = (least + 1..=bounds.length().unwrap_or(LONGEST))
                .take_while(|&length| fits(span, length));
            let length = longer.last().unwrap_or(least);
            (
                WIDER
                    .into_iter()
                    .take_while(|&wider| span == NARROWER[0] && fits(wider, length))
                    .last()
                    .unwrap_or(span),
                length,
            )
        }
    };
    bounds.with_default_span(span).with_length(length)
}

/// Whether moves stay in `region`, or else a search values its last positions in so many `steps`.
/// An error is left for the table to report.
fn is_quick(
    (rules, convention): (&ListRules, Convention),
    region: &Lists,
    steps: u64,
    settings: &Settings,
) -> bool {
    let ranks = (0..region.len()).rev().step_by(region.len().div_ceil(SAMPLED) as usize);
    let sample = ranks.map(|rank| region.spelt_out(&region.position(rank)));
    let sample: Vec<_> = sample.filter(|it| rules.has(it).unwrap_or(false)).collect();
    let mut stays = |sum: &[i64]| {
        parts_of(sum).all(|part| region.rank_of(part).is_some()).then_some(()).ok_or(Halt::Enough)
    };
    if sample.iter().all(|position| rules.options(position, &mut stays).is_ok()) {
        return true;
    }
    let mut search = ListSearch::new(rules, convention, settings);
    sample
        .iter()
        .take(2)
        .all(|position| !matches!(search.value_within(position, steps / 2), Ok(None)))
}
