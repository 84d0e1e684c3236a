//! A row of coins: `HTHH`. A state has a 1 for each head and a 0 for each tail.

use super::rules::Turning;
use crate::game::notation::numbered_line;
use crate::games::prelude::*;

/// With no turning code, a move turns one or two heads to tails.
pub(crate) struct Row<'a>(pub(crate) Option<&'a Turning>);

/// The numbers of the coins that show heads, from 1.
pub(crate) fn heads(state: &[i64]) -> impl Iterator<Item = usize> + Clone + '_ {
    (1..=state.len()).filter(|coin| state[coin - 1] == 1)
}

pub(crate) fn turned(state: &[i64], coins: &[usize]) -> State {
    let mut row = state.to_vec();
    coins.iter().for_each(|coin| row[coin - 1] ^= 1);
    row
}

/// Visits each way to turn `count` heads to tails.
pub(crate) fn turn_heads(state: &[i64], count: u64, visit: &mut Visit) -> Visited {
    heads(state).combinations(count as usize).try_for_each(|coins| visit(&turned(state, &coins)))
}

fn sign(&coin: &i64) -> char {
    if coin == 1 { 'H' } else { 'T' }
}

impl Notation for Row<'_> {
    fn read(&self, text: &str) -> Result<State> {
        let signs = text.chars().filter(|&sign| !sign.is_whitespace() && sign != ',');
        let coins = signs.zip(1..).map(|(sign, coin)| match sign {
            'H' | 'h' => Ok(1),
            'T' | 't' => Ok(0),
            _ => Err(Error::input(format_args!(
                "coin {coin} is `{sign}`; write H for heads and T for tails, as in HTHH"
            ))),
        });
        match coins.collect::<Result<State>>()? {
            row if row.is_empty() => Err(Error::input("give a row of coins, as in HTHH")),
            row => Ok(row),
        }
    }

    fn write(&self, state: &[i64]) -> String {
        state.iter().map(sign).collect()
    }

    fn draw(&self, state: &[i64]) -> Option<String> {
        (state.len() as i64 <= WIDEST_DRAWING).then(|| numbered_line(1, state.iter().map(sign)))
    }

    fn moves(&self, state: &[i64], visit: &mut Visit) -> Visited {
        match self.0 {
            None => (1..=2).try_for_each(|count| turn_heads(state, count, visit)),
            Some(rules) => heads(state)
                .try_for_each(|head| rules.moves(head, &mut |coins| visit(&turned(state, coins)))),
        }
    }

    fn words(&self, from: &[i64], to: &[i64]) -> String {
        let coins = changes(from, to);
        let noun = if coins.len() == 1 { "coin" } else { "coins" };
        format!("turn {noun} {}", all_of(coins.iter().map(|index| index + 1)))
    }

    fn prompt(&self) -> &'static str {
        "the numbers of the coins to turn"
    }

    fn read_move(&self, from: &[i64], text: &str) -> Result<State> {
        let to = if text.starts_with(|first: char| first.is_ascii_digit()) {
            let mut to = from.to_vec();
            for coin in read_numbers(text, "number")? {
                match usize::try_from(coin - 1).ok().filter(|&index| index < from.len()) {
                    Some(index) => to[index] = 1 - from[index],
                    None => return Err(Error::input(format_args!("there is no coin {coin}"))),
                }
            }
            to
        } else {
            self.read(text)?
        };
        let coins: Vec<_> = changes(from, &to).into_iter().map(|index| index + 1).collect();
        let must_be_heads = if self.0.is_some() { coins.len().saturating_sub(1) } else { 0 };
        if let Some(tail) = coins[must_be_heads..].iter().find(|&&coin| from[coin - 1] == 0) {
            return Err(Error::input(format_args!("coin {tail} must go from heads to tails")));
        }
        let allowed = match self.0 {
            None => matches!(coins.len(), 1 | 2),
            Some(rules) => rules.turns.iter().any(|turn| turn.allows(&coins)),
        };
        if allowed && to.len() == from.len() { Ok(to) } else { Err(no_move(self, from, &to)) }
    }
}
