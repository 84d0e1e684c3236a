//! Fills the table of a rule file whose moves raise one coordinate and lower another, as a knight's
//! do.
//!
//! No order of the columns puts all such options earlier, and many lie outside the table. But each
//! move mostly lowers a weighted sum of the coordinates. With that sum as its first coordinate, the
//! game is filled [in order](super::in_order). The weights are only guessed, from a sample of the
//! moves: that kernel gives up at any option that does not come earlier.

use itertools::Itertools;

use super::in_order;
use crate::error::Result;
use crate::fill::Wanted;
use crate::rules::file::{RuleFile, Weights};
use crate::rules::{Halt, Ruleset};
use crate::settings::Settings;
use crate::table::{Axis, Packed, Shape};

const LARGEST_WEIGHT: i64 = 4;

/// The box of the new coordinates may be so many times as large as the table. That allows three
/// coordinates of equal weight, and is still far quicker than a search.
const MOST_GROWTH: u64 = 40;

/// The options that are sampled from each position.
const SAMPLED_OPTIONS: usize = 256;

/// The values that are packed at a time.
const CHUNK: usize = 1 << 12;

/// What some moves add to the coordinates. `None` if each leads to an earlier position within
/// `axes`.
fn sampled_steps(rules: &RuleFile, axes: &[Axis]) -> Option<Vec<Vec<i64>>> {
    let spots = |axis: &Axis| [axis.last() / 3, axis.last() / 2 + 1, axis.last()];
    let (mut steps, mut has_stray) = (Vec::new(), false);
    for position in axes.iter().map(spots).multi_cartesian_product() {
        let mut count = 0;
        let visited = rules.options(&position, &mut |option| {
            for part in option.chunks(axes.len()) {
                has_stray |=
                    *part > *position || axes.iter().zip(part).any(|it| *it.1 > it.0.last());
                steps.push(part.iter().zip(&position).map(|(to, from)| to - from).collect());
            }
            count += 1;
            if count < SAMPLED_OPTIONS { Ok(()) } else { Err(Halt::Enough) }
        });
        visited.or_else(Halt::into_result).ok()?;
    }
    has_stray.then_some(steps)
}

/// The box of new coordinates that holds every position whose sum is no larger than one within
/// `axes`.
fn box_for(weights: &Weights, axes: &[Axis]) -> Vec<Axis> {
    let corner = Vec::from_iter(axes.iter().map(|axis| axis.last()));
    let sum = weights.apply(&corner).next().expect("the sum");
    let lasts = [sum].into_iter().chain(weights.others().map(|column| sum / weights.each[column]));
    lasts.map(|last| Axis { first: 0, len: last as u64 + 1 }).collect()
}

fn volume(axes: &[Axis]) -> u64 {
    axes.iter().fold(1, |volume, axis| volume.saturating_mul(axis.len))
}

/// The weights with the smallest box under which all `steps` lead to earlier positions.
fn best_weights(steps: &[Vec<i64>], axes: &[Axis]) -> Option<Weights> {
    let choices = axes.iter().map(|_| 1..=LARGEST_WEIGHT).multi_cartesian_product();
    let candidates = choices.cartesian_product(0..axes.len()).filter(|(each, it)| each[*it] == 1);
    let goes_back = |weights: &Weights, step| weights.apply(step).find(|&it| it != 0) < Some(0);
    candidates
        .map(|(each, replaced)| Weights { each, replaced })
        .filter(|weights| volume(&box_for(weights, axes)) / MOST_GROWTH <= volume(axes))
        .filter(|weights| steps.iter().all(|step| goes_back(weights, step)))
        .min_by_key(|weights| volume(&box_for(weights, axes)))
}

/// The values within `axes`, of which [`fills_in_order`](super::compiled::fills_in_order) holds.
/// `None` if the game needs no other coordinates, or none serve, or their box does not fit in
/// memory.
pub(super) fn fill(
    rules: &RuleFile,
    axes: &[Axis],
    wanted: Wanted,
    settings: &Settings,
) -> Result<Option<Packed>> {
    let steps = matches!(axes.len(), 2 | 3).then(|| sampled_steps(rules, axes)).flatten();
    let Some(weights) = steps.and_then(|steps| best_weights(&steps, axes)) else { return Ok(None) };
    let wide = box_for(&weights, axes);
    // There is room for both tables at 32 bits a value, so that the kernel refuses none.
    let has_room = volume(&wide) < settings.memory / 8;
    let Some(weighted) = has_room.then(|| rules.weighted(&weights)).flatten() else {
        return Ok(None);
    };
    let Some(all) = in_order::fill(&weighted, &wide, wanted, settings)? else {
        return Ok(None);
    };
    let (mut table, mut chunk) = (Packed::default(), Vec::with_capacity(CHUNK));
    let asked: &dyn Shape = &rules.cuboid(axes.to_vec())?;
    asked.for_each(&mut |position| {
        let coordinates = wide.iter().zip(weights.apply(position));
        chunk.push(all.get(coordinates.fold(0, |rank, (axis, it)| rank * axis.len + it as u64)));
        if chunk.len() == CHUNK {
            table.extend_from_slice(&chunk);
            chunk.clear();
        }
    });
    table.extend_from_slice(&chunk);
    Ok(Some(table))
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::fill::naive::Oracle;
    use crate::nimber::Convention;
    use crate::rules::file::slides::tests::compiled;
    use crate::table::Bounds;

    /// Each lowers x + y.
    const RAISING: [&str; 3] = [
        "(x - 2, y + 1)\n(x, y) -> (x + 1, y - 2)",
        "(x + k, y - 2 * k) for k in 1..3 if (x + k) % 3 != 1",
        "(x + 1, y - 3) + (x - 5, y + 2) if any(x == i * y for i in 0..y) or x > y",
    ];
    const OTHERS: [&str; 3] =
        ["(x - 1, y - 2)", "0 if x == y", "(x - a, y - b) for a in 1..2 for b in {0, x % 4}"];

    /// Whether the kernel took the game, whose values it then has right.
    fn check(rules: &str, lasts: &[u64], convention: Convention) -> bool {
        let (rules, bounds) = (compiled(rules), Bounds::default().with_to(lasts.iter().copied()));
        let table =
            fill(&rules, &rules.axes(&bounds).unwrap(), convention.into(), &Settings::default());
        let Some(table) = table.unwrap() else { return false };
        let (mut oracle, mut expected) = (Oracle::new(&rules), Vec::new());
        rules.shape(&bounds).unwrap().for_each(&mut |it| match convention {
            Convention::Normal => expected.push(oracle.nimber(it)),
            Convention::Misere => expected.push(oracle.wins(it, convention).into()),
        });
        assert_eq!(Vec::from_iter(table.iter()), expected);
        true
    }

    /// Whether moves are compiled on this processor, without which the kernel takes no game.
    const COMPILES: bool = cfg!(any(target_arch = "x86_64", target_arch = "aarch64"));

    #[test]
    fn the_weights_may_differ_and_the_sum_may_replace_any_coordinate() {
        for (rules, lasts) in [
            ("(x, y) -> (x - 1, y + 2)\n(x, y) -> (x + 1, y - 4) if x % 2 == 0", &[14, 20][..]),
            ("(x, y) -> (x + 2, y - 1)\n(x, y) -> (x - 3, y + 1)", &[20, 11]),
            ("(a, b, c) -> (a + 1, b - 1, c - 1)\n(a, b, c) -> (a - 2, b, c + 1)", &[7, 8, 6]),
        ] {
            for convention in [Convention::Normal, Convention::Misere] {
                assert_eq!(check(rules, lasts, convention), COMPILES, "{rules}");
            }
        }
    }

    #[test]
    fn a_move_that_the_sample_misses_is_noticed() {
        let rules = "(x, y) -> (x + 1, y - 2)\n(x, y) -> (x + 90, 0) if x == 2 and y == 1";
        assert!(!check(rules, &[20, 20], Convention::Normal));
    }

    proptest! {
        #![proptest_config(crate::testing::seeded(20))]

        #[test]
        fn tables_by_weight_follow_the_definition(
            raising in prop::sample::subsequence(&RAISING, 1..3),
            others in prop::sample::subsequence(&OTHERS, 0..3),
            lasts in [12..20u64, 8..12u64],
        ) {
            let rules = [raising, others].concat().iter().map(|it| format!("(x, y) -> {it}")).join("\n");
            prop_assert_eq!(check(&rules, &lasts, Convention::Normal), COMPILES, "{}", rules);
        }
    }
}
