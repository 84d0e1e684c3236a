//! The board of `powers`: `20/2,9`. A state is n, then the numbers chosen so far.

use std::collections::BTreeMap;

use super::{Powers, base_and_exponent, chain_of, erased};
use crate::game::notation::read_number;
use crate::games::prelude::*;

const LARGEST_DRAWN: i64 = 200;

/// What is left of each chain that has been played in, by its base.
pub(crate) fn touched_chains(state: &[i64]) -> BTreeMap<u64, u64> {
    let mut chains = BTreeMap::new();
    for &number in &state[1..] {
        let (base, exponent) = base_and_exponent(number as u64);
        let chain = chains.entry(base).or_insert_with(|| chain_of(state[0] as u64, base));
        *chain = erased(*chain, exponent);
    }
    chains
}

pub(crate) fn choosing(state: &[i64], number: u64) -> State {
    [state, &[number as i64]].concat()
}

/// The chosen number that erased `number`.
fn eraser(state: &[i64], number: i64) -> Option<i64> {
    let erases = |&chosen: &i64| {
        chosen == number || chosen > 1 && number > 1 && chosen.pow(number.ilog(chosen)) == number
    };
    state[1..].iter().copied().find(erases)
}

fn choose(state: &[i64], number: i64) -> Result<State> {
    if !(1..=state[0]).contains(&number) {
        return Err(Error::input(format_args!("{number} is not among 1 to {}", state[0])));
    }
    match eraser(state, number) {
        None => Ok(choosing(state, number as u64)),
        Some(same) if same == number => {
            Err(Error::input(format_args!("{number} is already chosen")))
        }
        Some(base) => Err(Error::input(format_args!("{number} was erased when {base} was chosen"))),
    }
}

impl Notation for Powers {
    fn read(&self, text: &str) -> Result<State> {
        let (n, chosen) = text.split_once('/').unwrap_or((text, ""));
        let board = vec![read_number(n)?];
        if chosen.trim().is_empty() {
            return Ok(board);
        }
        let chosen = read_numbers(chosen.trim(), "choice")?;
        chosen.into_iter().try_fold(board, |state, number| choose(&state, number))
    }

    fn write(&self, state: &[i64]) -> String {
        match state {
            [n] => n.to_string(),
            _ => format!("{}/{}", state[0], commas(&state[1..])),
        }
    }

    fn draw(&self, state: &[i64]) -> Option<String> {
        let cell = |number: i64| {
            let sign = eraser(state, number).map_or(number.to_string(), |_| ".".to_owned());
            format!("{sign:>4}{}", if number % 10 == 0 || number == state[0] { "\n" } else { "" })
        };
        (state[0] <= LARGEST_DRAWN).then(|| (1..=state[0]).map(cell).collect())
    }

    fn moves(&self, state: &[i64], visit: &mut Visit) -> Visited {
        let mut numbers = (1..=state[0]).filter(|&number| eraser(state, number).is_none());
        numbers.try_for_each(|number| visit(&choosing(state, number as u64)))
    }

    fn words(&self, from: &[i64], to: &[i64]) -> String {
        let number = to[from.len()];
        let powers = (2..64).map_while(|exponent| number.checked_pow(exponent));
        let powers = powers.filter(|&power| number < power && power <= from[0]);
        match &powers.filter(|&power| eraser(from, power).is_none()).collect::<Vec<_>>()[..] {
            [] => format!("erase {number}"),
            few @ ([_] | [_, _] | [_, _, _]) => {
                format!("erase {number}, and with it {}", all_of(few))
            }
            _ => format!("erase {number} and its powers"),
        }
    }

    fn prompt(&self) -> &'static str {
        "the number to erase"
    }

    fn read_move(&self, from: &[i64], text: &str) -> Result<State> {
        if !text.contains('/') {
            return choose(from, read_number(text)?);
        }
        let to = self.read(text)?;
        if to[..to.len() - 1] == *from { Ok(to) } else { Err(no_move(self, from, &to)) }
    }
}
