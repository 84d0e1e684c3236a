//! Estimates what the table of a rule file's nimbers would cost, before it is filled.

use super::unordered::walked_moves;
use crate::expr::Column;
use crate::rules::file::{Affine, RuleFile, Scratch, Sink, Terms};
use crate::rules::{Halt, Visited};
use crate::table::Axis;

/// The positions whose moves are counted.
const SAMPLES: u64 = 128;

/// What a position costs besides its loops, in steps of a loop.
const POSITION_STEPS: u64 = 50;

/// A position that hands over more options or groups of them is taken to cost [`TOO_MANY`] steps.
const MOST_CALLS: u64 = 1 << 12;
const TOO_MANY: u64 = 1 << 27;

/// Takes options without looking at them.
struct Calls(u64);

impl Sink for Calls {
    const TAKES_BATCHES: bool = true;

    fn option(&mut self, _: &[i64]) -> Visited {
        self.0 += 1;
        if self.0 > MOST_CALLS { Err(Halt::Enough) } else { Ok(()) }
    }

    fn batch(&mut self, _: &[Column<'_>], _: usize) -> Visited {
        self.option(&[])
    }

    fn progression(&mut self, _: &[Affine], _: Terms<'_>) -> Visited {
        self.option(&[])
    }
}

/// About how many steps the nimbers from 0 to the ends of `axes` take, where a step is one option
/// of a plain loop, or a nanosecond or two. It is the same on every machine.
pub(crate) fn table_steps(rules: &RuleFile, axes: &[Axis]) -> u128 {
    let (walked, mut scratch) = (walked_moves(rules, axes), Scratch::for_estimates());
    let sides: Vec<_> = axes.iter().map(|axis| axis.extended_to_zero().len).collect();
    // A linear congruential generator (Knuth's constants) spreads the samples over the box.
    let mut state = 0u64;
    let mut draw = |&side: &u64| {
        state =
            state.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1_442_695_040_888_963_407);
        ((u128::from(state) * u128::from(side)) >> 64) as i64
    };
    let mut steps = 0;
    for _ in 0..SAMPLES {
        let position: Vec<_> = sides.iter().map(&mut draw).collect();
        steps += 1;
        if rules.in_domain(&position).unwrap_or(false) {
            let moves = walked.clone().unwrap_or_else(|| rules.moves(&position).iter().collect());
            let counted = rules.walk_moves(&position, moves, &mut scratch, &mut Calls(0));
            steps += POSITION_STEPS + counted.unwrap_or(TOO_MANY);
        }
    }
    let positions = sides.iter().fold(1u128, |all, &side| all.saturating_mul(side.into()));
    positions.saturating_mul(steps.into()) / u128::from(SAMPLES)
}
