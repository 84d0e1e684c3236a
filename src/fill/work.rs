//! Estimates what the moves of a rule file would cost in a table, before it is filled.

use crate::rules::file::RuleFile;
use crate::rules::file::options::Move;
use crate::table::Axis;

/// The positions whose moves are counted.
const SAMPLES: u64 = 128;

/// A position with more innermost loops or single options is taken to cost [`TOO_MANY`] steps.
const MOST_LOOPS: u64 = 1 << 12;
const TOO_MANY: u64 = 1 << 27;

/// The mean steps of a position from 0 to the ends of `axes`, where one that exists takes
/// `overhead` besides the values of the loops of its moves, or of those that are `walked`. It is
/// the same on every machine.
pub(super) fn mean_steps(
    rules: &RuleFile,
    axes: &[Axis],
    walked: Option<Vec<&Move>>,
    overhead: u64,
) -> f64 {
    // A linear congruential generator (Knuth's constants) spreads the samples over the box.
    let mut state = 0u64;
    let mut draw = |axis: &Axis| {
        state =
            state.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1_442_695_040_888_963_407);
        ((u128::from(state) * u128::from(axis.extended_to_zero().len)) >> 64) as i64
    };
    let mut steps = 0;
    for _ in 0..SAMPLES {
        let position: Vec<_> = axes.iter().map(&mut draw).collect();
        if rules.in_domain(&position).unwrap_or(false) {
            let moves = walked.clone().unwrap_or_else(|| rules.moves(&position).iter().collect());
            steps +=
                overhead + rules.count_steps(&position, &moves, MOST_LOOPS).unwrap_or(TOO_MANY);
        }
    }
    steps as f64 / SAMPLES as f64
}
