//! Deduces the rules of a heap game from its values.
//!
//! A code or a subtraction set is a set of *moves*, such as "remove 2 and leave two heaps". Once
//! the values are given, the options that one move offers are known, whatever the other moves are.
//! The mex rule then asks two things of the set:
//!
//! - No move may give heap n an option of the value G(n). That rules out moves one by one.
//! - For each v below G(n), some move must give heap n an option of the value v. That is a *need*.
//!
//! ```text
//! for each guess at the values of the heaps before the first given one:
//!     allowed = the moves that never lead from a heap to its own value
//!     needs   = for each heap n and each v < G(n), the allowed moves that lead from n to v
//!     for k = 1, 2, …: list the sets of allowed moves that remove at most k and meet every need
//! ```
//!
//! By induction on n, a set of moves has the given values exactly if it passes both tests.

use itertools::iproduct;

use super::cover::covers;
use crate::prose::commas;

/// Codes are deduced from this many values at most, since splits in three take cubic time.
pub(super) const CODE_VALUES: usize = 96;

/// Sets are deduced from this many values at most.
const SET_VALUES: usize = 768;

/// The most digits after the point of an octal and of a hexadecimal code.
const OCTAL_DIGITS: usize = 8;
const HEXADECIMAL_DIGITS: usize = 4;

/// However few the values are, rules that remove up to this many tokens are tried.
const LEAST_REACH: usize = 4;

/// None of these rules reaches a larger value within the heaps that are examined.
const LARGEST_VALUE: u64 = 1 << 12;

/// The search of one notation at one shift ends once it has found this many games.
const MOST_GAMES: usize = 256;

/// The steps of backtracking for one notation at one shift: some hundredths of a second.
const STEPS: usize = 10_000_000;

/// The notations that can be deduced.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Notation {
    Octal,
    /// A code that leaves three heaps in some move.
    Hexadecimal,
    Subtraction,
    AllBut,
}

/// Removing `removal` tokens and leaving `heaps` heaps. In a set, leaving one heap stands for
/// leaving none as well.
#[derive(Clone, Copy)]
struct Move {
    removal: usize,
    heaps: usize,
}

impl Notation {
    pub(super) const ALL: [Self; 4] =
        [Self::Octal, Self::Hexadecimal, Self::Subtraction, Self::AllBut];

    fn is_code(self) -> bool {
        matches!(self, Self::Octal | Self::Hexadecimal)
    }

    /// The largest removal that the notation may mention if the values end at heap `last`. A
    /// removal near `last` could patch up any one value, and would explain nothing.
    fn reach(self, last: usize) -> usize {
        match self {
            Self::Octal => (last / 2).clamp(LEAST_REACH, OCTAL_DIGITS),
            Self::Hexadecimal => HEXADECIMAL_DIGITS,
            Self::Subtraction | Self::AllBut => (2 * last / 3).max(LEAST_REACH),
        }
    }

    /// Every move that a game in this notation may have, in ascending order of removal.
    fn moves(self, last: usize) -> Vec<Move> {
        let (most, counts) = match self {
            Self::Octal => (self.reach(last), 0..=2),
            Self::Hexadecimal => (self.reach(last), 0..=3),
            Self::Subtraction => (self.reach(last), 1..=1),
            Self::AllBut => (last.max(LEAST_REACH), 1..=1),
        };
        let moves = iproduct!(0..=most, counts).map(|(removal, heaps)| Move { removal, heaps });
        moves.filter(|step| step.removal > 0 || step.heaps > 1).collect()
    }

    /// Whether `test` accepts the value of some option that `step` gives the heap after `before`.
    fn any_option(self, step: Move, before: &[u64], test: &mut impl FnMut(u64) -> bool) -> bool {
        let Some(left) = before.len().checked_sub(step.removal) else { return false };
        let mut any_pair = |tokens: usize, least: usize, beside: u64| {
            (least..=tokens / 2).any(|small| test(beside ^ before[small] ^ before[tokens - small]))
        };
        match step.heaps {
            2 => any_pair(left, 1, 0),
            3 => (1..=left / 3).any(|least| any_pair(left - least, least, before[least])),
            1 => (left > 0 || !self.is_code()) && test(before[left]),
            _ => left == 0 && test(0),
        }
    }

    /// The game that has the `chosen` ones of `moves`. All-but games are spelt by [`all_but`].
    fn spell(self, moves: &[Move], chosen: &[usize]) -> String {
        let chosen = chosen.iter().map(|&index| moves[index]);
        if !self.is_code() {
            return format!("sub:{}", commas(chosen.map(|step| step.removal)));
        }
        let mut digits = [0; OCTAL_DIGITS + 1];
        chosen.for_each(|step| digits[step.removal] |= 1 << step.heaps);
        let after_point: String = digits[1..].iter().map(|digit| format!("{digit:X}")).collect();
        format!("{:X}.{after_point}", digits[0])
    }
}

/// What the values of the heaps from 0 on ask of a set of moves. Moves are given by their index.
struct Constraints {
    allowed: Vec<usize>,
    needs: Vec<Vec<usize>>,
}

impl Constraints {
    /// `None` if no set of `moves` has these values.
    fn of(notation: Notation, moves: &[Move], values: &[u64]) -> Option<Self> {
        let mut allowed: Vec<usize> = (0..moves.len()).collect();
        let mut needs = Vec::new();
        for (heap, &value) in values.iter().enumerate() {
            let before = &values[..heap];
            let mut ways = vec![Vec::new(); value as usize];
            allowed.retain(|&index| {
                !notation.any_option(moves[index], before, &mut |option| {
                    if let Some(ways) = ways.get_mut(option as usize)
                        && ways.last() != Some(&index)
                    {
                        ways.push(index);
                    }
                    option == value
                })
            });
            if ways.iter().any(Vec::is_empty) {
                return None;
            }
            needs.append(&mut ways);
        }
        // A move that a later heap ruled out may still be listed in the needs of an earlier one.
        let (mut is_allowed, mut is_forced) = (vec![false; moves.len()], vec![false; moves.len()]);
        allowed.iter().for_each(|&index| is_allowed[index] = true);
        needs.retain_mut(|need| {
            need.retain(|&index| is_allowed[index]);
            let is_met = need.iter().any(|&index| is_forced[index]);
            if let [only] = need[..] {
                is_forced[only] = true;
            }
            !is_met
        });
        needs.iter().all(|need| !need.is_empty()).then_some(Self { allowed, needs })
    }
}

/// The games in `notation` whose heaps from `start` on have the `given` values, as far as those
/// are examined. If there are very many, the ones that remove fewest tokens are returned.
pub(super) fn games(notation: Notation, given: &[u64], start: usize) -> Vec<String> {
    let given =
        &given[..given.len().min(if notation.is_code() { CODE_VALUES } else { SET_VALUES })];
    if given.iter().any(|&value| value > LARGEST_VALUE) {
        return Vec::new();
    }
    let last = start + given.len() - 1;
    let (moves, reach) = (notation.moves(last), notation.reach(last));
    let guesses = beginnings(notation, &moves, start);
    let constraints =
        guesses.iter().map(|guess| Constraints::of(notation, &moves, &[guess, given].concat()));
    let constraints: Vec<Constraints> = constraints.flatten().collect();
    let (mut games, mut steps) = (Vec::new(), STEPS);
    if notation == Notation::AllBut {
        return constraints
            .iter()
            .flat_map(|constraints| all_but(constraints, moves.len(), reach))
            .collect();
    }
    for largest in 0..=reach {
        for Constraints { allowed, needs } in &constraints {
            let usable = &allowed[..allowed.partition_point(|&at| moves[at].removal <= largest)];
            let those = |test: &dyn Fn(Move) -> bool| -> Vec<usize> {
                usable.iter().copied().filter(|&index| test(moves[index])).collect()
            };
            // These two needs keep out the games that a smaller `largest` or octal codes cover.
            let longest = those(&|step| step.removal == largest);
            let triples = those(&|step| step.heaps == 3);
            let mut all = Vec::new();
            if largest > 0 || notation != Notation::Octal {
                all.push(&longest[..]);
            }
            if notation == Notation::Hexadecimal {
                all.push(&triples[..]);
            }
            all.extend(needs.iter().map(Vec::as_slice));
            let found = covers(&all, usable, MOST_GAMES, &mut steps);
            games.extend(found.iter().map(|chosen| notation.spell(&moves, chosen)));
        }
        if games.len() >= MOST_GAMES {
            break;
        }
    }
    games
}

/// Every list of values that the heaps before `start` have under some set of `moves`.
fn beginnings(notation: Notation, moves: &[Move], start: usize) -> Vec<Vec<u64>> {
    let mut guesses = vec![Vec::new()];
    for _ in 0..start {
        let mut longer = Vec::new();
        for guess in &guesses {
            // An option is an xor of earlier values, so a mex is at most the next power of two.
            let bound = guess.iter().max().map_or(0, |&most: &u64| (most + 1).next_power_of_two());
            let extended = (0..=bound).map(|value| [&guess[..], &[value]].concat());
            longer.extend(
                extended.filter(|values| Constraints::of(notation, moves, values).is_some()),
            );
        }
        guesses = longer;
    }
    guesses
}

/// The all-but games that meet `constraints`, where move i of `moves` removes i + 1 tokens.
///
/// Such a game has every move but a few. It must leave out those that are not allowed, and may
/// leave out others as long as each need keeps a move.
fn all_but(constraints: &Constraints, moves: usize, reach: usize) -> Vec<String> {
    let is_allowed = |index: &usize| constraints.allowed.binary_search(index).is_ok();
    let required: Vec<usize> = (0..moves).filter(|index| !is_allowed(index)).collect();
    if required.last().is_some_and(|&index| index >= reach) {
        return Vec::new();
    }
    // Each set of moves left out, with the least move that may still join it.
    let (mut sets, mut done) = (vec![(required, 0)], 0);
    while let Some((set, next)) = sets.get(done).cloned() {
        done += 1;
        for index in (next..reach).filter(is_allowed) {
            if sets.len() >= MOST_GAMES {
                break;
            }
            let is_kept = |other: &usize| *other != index && !set.contains(other);
            if constraints.needs.iter().all(|need| need.iter().any(is_kept)) {
                sets.push(([&set[..], &[index]].concat(), index + 1));
            }
        }
    }
    let spell = |set: &[usize]| match set {
        [] => "nim".to_owned(),
        _ => format!("allbut:{}", commas(set.iter().map(|index| index + 1))),
    };
    sets.iter().map(|(set, _)| spell(set)).collect()
}
