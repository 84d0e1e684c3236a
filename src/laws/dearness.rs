//! How much more the table of a rule file costs than its number of options suggests.

use crate::expr::{Node, Program, Unary};
use crate::rules::Halt;
use crate::rules::file::options::{Move, Part};
use crate::rules::file::{RuleFile, Scratch};

/// What factoring a number or counting primes costs, in options.
const PRIME_STEPS: u64 = 64;

/// Play is followed for at most so many moves and options.
const FOLLOWED_MOVES: usize = 1 << 12;
const FOLLOWED_OPTIONS: u64 = 1 << 18;

/// Play may reach so many times the sum of a position's coordinates at no extra charge.
const FREE_GROWTH: u64 = 2;

/// A factor for the steps of the table whose largest position is `corner`. It is 1 for most games.
pub(super) fn dearness(file: &RuleFile, corner: &[i64]) -> u64 {
    let largest = corner.iter().map(|it| it.unsigned_abs()).max().unwrap_or(0);
    let moves = file.kinds.iter().flat_map(|kind| &kind.moves);
    let programs = moves.flat_map(programs).chain(file.kinds.iter().flat_map(|kind| &kind.domain));
    let each = programs.map(|program| extra_steps(&program.root, largest)).max().unwrap_or(0);
    // With loops in the rules, it could take long to follow the play.
    let growth = if each >= largest { 1 } else { growth(file, corner).div_ceil(FREE_GROWTH) };
    // Every coordinate may grow that much, and larger positions tend to have more options.
    each.saturating_add(1).saturating_mul(growth.saturating_pow(corner.len().max(2) as u32))
}

fn programs(rule: &Move) -> Vec<&Program> {
    let in_loops = rule.loops.iter().flat_map(|clause| &clause.conditions);
    let in_parts = rule.parts.iter().flat_map(|part| match part {
        Part::Position(place) => place.coordinates.iter().collect(),
        Part::Sum(sum) => programs(sum),
    });
    rule.conditions.iter().chain(in_loops).chain(in_parts).collect()
}

/// The steps of the loops and the primes in `node`, where numbers go up to `largest`.
fn extra_steps(node: &Node, largest: u64) -> u64 {
    let steps = std::cell::Cell::new(0);
    node.contains(&|part| {
        let own = match part {
            Node::Fold(fold) => largest.saturating_mul(1 + extra_steps(&fold.body, largest)),
            Node::Unary(
                Unary::Lpf | Unary::Bigomega | Unary::Primepi | Unary::DivisorCount,
                ..,
            ) => PRIME_STEPS,
            _ => 0,
        };
        steps.set(steps.get().max(own));
        false
    });
    steps.get()
}

/// How many times as large as `start` a position gets, if play always takes the largest option.
fn growth(file: &RuleFile, start: &[i64]) -> u64 {
    let size = |position: &[i64]| {
        position.iter().fold(1u64, |sum, it| sum.saturating_add(it.unsigned_abs()))
    };
    let (mut position, mut largest, mut options) = (start.to_vec(), size(start), 0);
    for _ in 0..FOLLOWED_MOVES {
        let mut next = Vec::new();
        // A fault in the rules is for the table to report.
        let _ = file.options_with(&position, &mut Scratch::for_estimates(), &mut |option| {
            for part in option.chunks(start.len()) {
                if size(part) > size(&next) {
                    next = part.to_vec();
                }
            }
            options += 1;
            if options < FOLLOWED_OPTIONS { Ok(()) } else { Err(Halt::Enough) }
        });
        if next.is_empty() || size(&next) <= size(start) {
            break;
        }
        (largest, position) = (largest.max(size(&next)), next);
    }
    largest / size(start)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::game::Game;

    #[test]
    fn loops_in_conditions_and_play_that_grows_are_dear() {
        let of = |text: &str| {
            dearness(Game::from_rules("test", text).unwrap().rules.rule_file().unwrap(), &[20, 20])
        };
        assert_eq!(of("(a, b) -> (a - k, b + k) for k in 1..a"), 1);
        assert!(
            of("(a, b) -> (a - k, b) for k in 1..a if sum(gcd(i, k) for i in 1..a) % 2 == 0") > 20
        );
        assert!(of("(a, b) -> (a - 1, 2*b)") > 1 << 20);
    }
}
