//! Numbers the positions of a graph, and collects its moves and results, as its rows are read.

use std::borrow::Cow;

use foldhash::HashMap;
use rayon::prelude::*;

use super::{Ending, Graph};
use crate::fill::retrograde::Adjacency;
use crate::game::Player;
use crate::games::prelude::*;
use crate::io::allowance::Allowance;
use crate::table::Names;

/// Twice this many still fit in 32 bits, one for each player to move.
const MOST_POSITIONS: usize = 1 << 31;

/// What a position takes beside two copies of its name, in the maps that number the names and
/// compare them, and then in the solver.
const BYTES_PER_POSITION: u64 = 256;

/// What one player's move takes in the graph and in the solver.
const BYTES_PER_MOVE: u64 = 20;

pub(super) struct Builder {
    /// In the order of first mention.
    names: Vec<String>,
    /// The index of each name. A [short](packed) one is its own key, which saves a trip to memory.
    short: HashMap<u64, u32>,
    long: HashMap<String, u32>,
    /// The moves of both players, and then those of each alone.
    moves: [Vec<(u32, u32)>; 3],
    endings: Vec<[Option<Ending>; 2]>,
    allowance: Allowance,
}

impl Builder {
    pub(super) fn new(allowance: Allowance) -> Self {
        let (names, short, long, moves, endings) = Default::default();
        Self { names, short, long, moves, endings, allowance }
    }

    /// Fails at once if so many positions would not fit in memory.
    pub(super) fn require_room(&self, positions: u64) -> Result<()> {
        self.allowance.require(positions.saturating_mul(BYTES_PER_POSITION))
    }

    /// Whether every name is a whole number, and one is written both as `2` and as `2.0`.
    pub(super) fn has_respelt_numbers(&self) -> bool {
        let mut names = self.names.iter();
        names.clone().all(|name| whole_number(name).is_some())
            && names.any(|name| plain_name(name) != **name && self.has_position(&plain_name(name)))
    }

    pub(super) fn has_position(&self, name: &str) -> bool {
        self.find(name).is_some()
    }

    #[inline]
    fn find(&self, name: &str) -> Option<u32> {
        packed(name).map_or_else(|| self.long.get(name), |key| self.short.get(&key)).copied()
    }

    pub(super) fn add(&mut self, [from, to, player, result]: [&str; 4]) -> Result<()> {
        if from.is_empty() {
            return Err(Error::input("`from` is empty; name the position on every row"));
        }
        let (position, players, ending) = (self.index(from)?, players(player)?, ending(result)?);
        match (to, ending) {
            ("", None) => {}
            ("", Some(ending)) => {
                for &player in players {
                    let slot = &mut self.endings[position as usize][player as usize];
                    if slot.replace(ending).is_some_and(|earlier| earlier != ending) {
                        return Err(Error::input(format_args!(
                            "an earlier row gives `{from}` another result; keep one"
                        )));
                    }
                }
            }
            (_, None) => {
                let next = self.index(to)?;
                self.allowance.spend(BYTES_PER_MOVE * players.len() as u64)?;
                let list = if let &[player] = players { 1 + player as usize } else { 0 };
                self.moves[list].push((position, next));
            }
            (_, Some(_)) => {
                return Err(Error::input(format_args!(
                    "a move has no result; to end the game at `{to}`, add a row from it with an \
                     empty `to`"
                )));
            }
        }
        Ok(())
    }

    fn index(&mut self, name: &str) -> Result<u32> {
        if let Some(index) = self.find(name) {
            return Ok(index);
        }
        if name.contains(char::is_control) {
            return Err(Error::input(
                "a name holds a line break, a tab or another control character; is a quote left \
                 open, or a separator wrong?",
            ));
        }
        let index = self.names.len();
        if index == MOST_POSITIONS {
            return Err(Error::limit("a graph has at most 2^31 positions"));
        }
        self.allowance.spend(BYTES_PER_POSITION + 2 * name.len() as u64)?;
        match packed(name) {
            Some(key) => self.short.insert(key, index as u32),
            None => self.long.insert(name.to_owned(), index as u32),
        };
        self.names.push(name.to_owned());
        self.endings.push([None; 2]);
        Ok(index as u32)
    }

    /// Renumbers the positions in table order: as numbers if every name is one, and else as text.
    pub(super) fn finish(mut self, path: &str, line_warning: Option<String>) -> Graph {
        // Most names are told apart by a number, which is quicker to compare than their text.
        let numbers: Option<Vec<i64>> = self.names.iter().map(|name| name.parse().ok()).collect();
        let start = |name: &String| (first_bytes(name) ^ 1 << 63) as i64;
        let keys = numbers.unwrap_or_else(|| self.names.iter().map(start).collect());
        let mut order: Vec<_> = keys.into_iter().zip(0..self.names.len()).collect();
        order.par_sort_unstable_by(|a, b| {
            a.0.cmp(&b.0).then_with(|| self.names[a.1].cmp(&self.names[b.1]))
        });
        let mut renumbered = vec![0; order.len()];
        (0..).zip(&order).for_each(|(new, &(_, old))| renumbered[old] = new);
        for (from, to) in self.moves.iter_mut().flatten() {
            (*from, *to) = (renumbered[*from as usize], renumbered[*to as usize]);
        }
        let [both, first, second] = &self.moves;
        let with = |own: &[(u32, u32)]| {
            Arc::new(Adjacency::new(
                order.len(),
                both.iter().chain(own).map(|&(from, to)| (from as usize, to)),
            ))
        };
        let of_first = with(first);
        let of_second = if first == second { of_first.clone() } else { with(second) };
        let names = order.iter().map(|&(_, old)| std::mem::take(&mut self.names[old])).collect();
        Graph {
            path: path.to_owned(),
            endings: order.iter().map(|&(_, old)| self.endings[old]).collect(),
            names: Arc::new(Names::new(names)),
            moves: [of_first, of_second],
            line_warning,
            nimbers: Default::default(),
        }
    }
}

/// The first eight bytes of `name` as a number that sorts as they do.
#[inline]
fn first_bytes(name: &str) -> u64 {
    name.bytes()
        .zip((0..8).rev())
        .fold(0, |word, (byte, place)| word | u64::from(byte) << (8 * place))
}

/// A name of at most eight bytes as one number. No text that is read has a zero byte.
#[inline]
fn packed(name: &str) -> Option<u64> {
    (name.len() <= 8).then(|| first_bytes(name))
}

/// Reads `2`, and `2.0` or `2E+00` as pandas and spreadsheets write it.
pub(super) fn whole_number(name: &str) -> Option<i64> {
    name.parse().ok().or_else(|| {
        let number: f64 = name.parse().ok().filter(|_| name.contains(['.', '+']))?;
        let is_exact = number.abs() < (1u64 << f64::MANTISSA_DIGITS) as f64;
        (is_exact && number.fract() == 0.0).then_some(number as i64)
    })
}

/// `name` without the decimals of a whole number. Leading zeros stay, since `01` may be a board.
pub(super) fn plain_name(name: &str) -> Cow<'_, str> {
    match whole_number(name) {
        Some(number) if name.contains(['.', '+']) => number.to_string().into(),
        _ => name.into(),
    }
}

/// A code in lower case, without the decimals and the dashes that spreadsheets give it.
#[inline]
fn plain(cell: &str) -> String {
    if cell.is_empty() {
        return String::new();
    }
    match cell.replace(',', ".").parse::<f64>() {
        Ok(number) => number.to_string(),
        Err(_) => cell.to_lowercase().replace(['−', '–'], "-"),
    }
}

fn players(cell: &str) -> Result<&'static [Player]> {
    match plain(cell).as_str() {
        "" | "both" => Ok(&Player::BOTH),
        "1" => Ok(&[Player::One]),
        "2" => Ok(&[Player::Two]),
        _ => Err(Error::input(format_args!(
            "the player is `{cell}`; write 1 or 2, or leave it empty for both"
        ))),
    }
}

fn ending(cell: &str) -> Result<Option<Ending>> {
    match plain(cell).as_str() {
        "" => Ok(None),
        "1" | "+-" => Ok(Some(Ending::Win(Player::One))),
        "2" | "-+" => Ok(Some(Ending::Win(Player::Two))),
        "draw" | "00" | "0" => Ok(Some(Ending::Draw)),
        _ => Err(Error::input(format_args!(
            "the result is `{cell}`; write the winner, 1 or 2, or `draw`"
        ))),
    }
}
