//! The nimbers of single heads in a turning game, and the misère outcomes of whole rows.
//!
//! The nimber of a row is the xor of the nimbers of its heads. So a move from a lone head at coin n
//! has as its value the xor of G over the other coins that it turns. There may be exponentially many
//! moves, so the kernel builds the set of their values without listing them:
//!
//! ```text
//! for each coin n, and each item of the code:
//!     any coins:      sets[c] has the xors of c earlier coins;
//!                     coin n − 1 joins by sets[c + 1] += { v xor G(n − 1) for v in sets[c] }
//!     consecutive:    the xor of a run of coins is the xor of two prefix xors,
//!                     so count the prefix xors at which an allowed run can begin
//!     equally spaced: try each spacing
//!     otherwise:      build such sets afresh for each choice of the coins that must turn
//!     G(n) = the least value that no item reaches
//! ```
//!
//! Misère play has no such rule for rows, so [`misere_wins`] goes through all 2^n rows in ascending
//! order, and each lost row marks the rows that can move to it as won.

use bitvec::prelude::*;

use crate::fill::value_set as set;
use crate::games::prelude::*;
use crate::games::turning::rules::{Choice, Spacing, Turn, Turning, bits_of, coins_of};

/// The nimber of a lone head at each coin up to `last`, after a 0 for the absent coin 0.
pub(crate) fn nimbers(rules: &Turning, last: u64, settings: &Settings) -> Result<Vec<u64>> {
    settings.require_memory(16 * u128::from(last), format_args!("a table of {last} coins"))?;
    settings.progress.begin("coins", last);
    let mut kernels: Vec<_> =
        rules.turns.iter().map(|&turn| Kernel { turn, ..Kernel::default() }).collect();
    // `prefixes[n]` is the xor of the values up to coin n.
    let (mut values, mut prefixes, mut seen) = (vec![0], vec![0], vec![0]);
    // Runs are counted apart, and clearing the set would take longer than all else that they need.
    let uses_seen =
        rules.turns.iter().any(|turn| turn.spacing != Spacing::Consecutive || turn.first);
    for coin in 1..=last as usize {
        if uses_seen {
            seen.fill(0);
        }
        for kernel in &mut kernels {
            kernel.advance(&values, &prefixes, &mut seen)?;
        }
        let in_run = |value: u64| {
            let prefix = (value ^ prefixes[coin - 1]) as usize;
            kernels.iter().any(|kernel| kernel.runs.get(prefix).is_some_and(|&runs| runs > 0))
        };
        let mut value = set::mex(&seen, 0);
        while set::contains(&seen, value) || in_run(value) {
            value += 1;
        }
        values.push(value);
        prefixes.push(prefixes[coin - 1] ^ value);
        if value >= 64 * seen.len() as u64 {
            let words = (value as usize / 64 + 1).next_power_of_two();
            let sets: usize = kernels.iter().map(|kernel| kernel.sets_needed(coin)).sum();
            let what = format_args!("coin {coin}, with a nimber of {value},");
            settings.require_memory(8 * (sets + 1) as u128 * words as u128, what)?;
            seen.resize(words, 0);
        }
        if coin % 64 == 0 || (uses_seen && seen.len() > 64) {
            settings.advance(coin as u64)?;
        }
    }
    Ok(values)
}

/// The moves of one item of the code.
#[derive(Default)]
struct Kernel {
    turn: Turn,
    /// Where any earlier coins may turn: the xors of each number of them.
    subsets: Subsets,
    /// Where the coins are consecutive: how many allowed runs follow a prefix of each xor.
    runs: Vec<u32>,
}

impl Kernel {
    /// The memory that it holds, in sets of values.
    fn sets_needed(&self, coin: usize) -> usize {
        match self.turn.spacing {
            Spacing::Consecutive => 32,
            Spacing::Equal => 0,
            _ => 2 + self.turn.most.unwrap_or(self.turn.fewest).min(2 * coin),
        }
    }

    /// Moves on to the coin after `values`, and adds its options to `seen` or to the runs.
    fn advance(&mut self, values: &[u64], prefixes: &[u64], seen: &mut [u64]) -> Result<()> {
        let (turn, coin) = (self.turn, values.len());
        match turn.spacing {
            Spacing::Consecutive if !turn.first => {
                self.runs.resize(64 * seen.len(), 0);
                let longest = turn.span().unwrap_or(usize::MAX - 1);
                if turn.fewest <= longest.min(coin) {
                    self.runs[prefixes[coin - turn.fewest] as usize] += 1;
                    if coin > longest {
                        self.runs[prefixes[coin - longest - 1] as usize] -= 1;
                    }
                }
            }
            Spacing::Equal if !turn.first => {
                let reach = turn.reach(coin);
                if turn.fewest == 1 {
                    set::insert(seen, 0);
                }
                let most = turn.most.unwrap_or(usize::MAX);
                for step in 1..=(coin - reach) / (turn.fewest - 1).max(1) {
                    let (mut left, mut count, mut sum) = (coin, 1, 0);
                    while left >= reach + step && count < most {
                        (left, count) = (left - step, count + 1);
                        sum ^= values[left];
                        if count >= turn.fewest {
                            set::insert(seen, sum);
                        }
                    }
                }
            }
            Spacing::Any if !turn.first && turn.span().is_none() => {
                match coin {
                    1 => self.subsets.start(turn, 1, 0, seen.len()),
                    _ => self.subsets.offer(turn, 1, values[coin - 1], seen.len()),
                }
                self.subsets.collect(turn, seen);
            }
            _ => {
                let xor = |coins: &[usize]| {
                    coins.iter().fold(0, |sum, &coin| sum ^ values.get(coin).unwrap_or(&0))
                };
                let mut add = |Choice { fixed, groups, .. }: &Choice| {
                    self.subsets.start(turn, fixed.len(), xor(fixed), seen.len());
                    for coins in groups.iter().map(coins_of) {
                        self.subsets.offer(turn, coins.len(), xor(coins), seen.len());
                    }
                    self.subsets.collect(turn, seen);
                    Ok(())
                };
                turn.choices(coin, &mut add).or_else(Halt::into_result)?;
            }
        }
        Ok(())
    }
}

/// The xors that some fixed coins make with any of the groups offered so far.
#[derive(Default)]
struct Subsets {
    fixed_count: usize,
    fixed_xor: u64,
    /// The set of xors for each number of coins added. If the code has no largest count, all the
    /// counts that are large enough share the last set. An empty list stands for the empty set.
    sets: Vec<Vec<u64>>,
}

impl Subsets {
    fn start(&mut self, turn: Turn, count: usize, xor: u64, words: usize) {
        (self.fixed_count, self.fixed_xor) = (count, xor);
        self.sets.iter_mut().for_each(Vec::clear);
        self.sets.resize(turn.most.unwrap_or(turn.fewest).saturating_sub(count) + 1, Vec::new());
        self.sets[0].resize(words, 0);
        set::insert(&mut self.sets[0], xor);
    }

    fn offer(&mut self, turn: Turn, count: usize, xor: u64, words: usize) {
        let last = self.sets.len() - 1;
        for from in (0..=last).rev() {
            if self.sets[from].is_empty() || from + count > last && turn.most.is_some() {
                continue;
            }
            let to = last.min(from + count);
            let source = match to == from {
                true => self.sets[from].clone(),
                false => std::mem::take(&mut self.sets[from]),
            };
            self.sets[to].resize(words, 0);
            if from == 0 && to != from {
                set::insert(&mut self.sets[to], self.fixed_xor ^ xor);
            } else {
                set::add_xored(&mut self.sets[to], &source, xor);
            }
            if to != from {
                self.sets[from] = source;
            }
        }
    }

    fn collect(&self, turn: Turn, seen: &mut [u64]) {
        for (added, set) in self.sets.iter().enumerate() {
            if turn.allows_count(self.fixed_count + added) {
                seen.iter_mut().zip(set).for_each(|(seen, word)| *seen |= word);
            }
        }
    }
}

/// Whether the player to move wins under misère play, for every row of `coins` coins. Coin n is
/// bit n - 1 of a row, so that a move lowers it.
pub(crate) fn misere_wins(rules: &Turning, coins: u64, settings: &Settings) -> Result<BitVec> {
    let what = format!("misère play on {coins} coins, which visits all 2^{coins} rows,");
    if coins > 56 {
        return Err(Error::limit(format_args!("{what} is out of reach; use fewer coins")));
    }
    let rows = 1usize << coins;
    settings.require_memory(rows as u128 / 8, &what)?;
    // Each move as the coins that it turns, by its rightmost coin.
    let mut moves = vec![Vec::new(); coins as usize];
    let mut bytes = rows as u128 / 8;
    for (bit, moves) in moves.iter_mut().enumerate() {
        let mut note = |coins: &[usize]| {
            moves.push(bits_of(coins) as usize);
            bytes += 16;
            Ok(settings.require_memory(bytes, &what)?)
        };
        rules.moves(bit + 1, &mut note).or_else(Halt::into_result)?;
    }
    let movable =
        moves.iter().enumerate().map(|(bit, moves)| usize::from(!moves.is_empty()) << bit);
    let movable: usize = movable.sum();
    settings.progress.begin("rows", rows as u64);
    let mut wins = bitvec![0; rows];
    for row in 0..rows {
        if row & movable == 0 {
            wins.set(row, true);
        } else if !wins[row] {
            // The rows that can move here have a head where this one has a tail.
            for (_, moves) in moves.iter().enumerate().filter(|(bit, _)| row >> bit & 1 == 0) {
                moves.iter().for_each(|turned| wins.set(row ^ turned, true));
            }
        }
        if row % (1 << 16) == 0 {
            settings.advance(row as u64)?;
        }
    }
    Ok(wins)
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::fill::PositionSearch;
    use crate::game::LoneHeads;
    use crate::games::turning::rules::tests::CODES;

    proptest! {
        #![proptest_config(crate::testing::seeded(300))]

        #[test]
        fn agrees_with_the_mex_of_every_move(code in CODES) {
            let (rules, settings) = (&Turning::parse(&code).unwrap(), Settings::default());
            let last = if rules.span().is_some() { 40 } else { 13 };
            let mut search = PositionSearch::new(rules, &settings);
            let wanted: Vec<_> = (1..=last).map(|coin| search.nimber(&[coin]).unwrap()).collect();
            prop_assert_eq!(&nimbers(rules, last as u64, &settings).unwrap()[1..], wanted);
        }
    }
}
