//! The legal markings of a board of two columns.

use std::array::from_fn;
use std::borrow::Cow;
use std::iter::successors;
use std::ops::Range;

use crate::games::prelude::*;
use crate::rules::cells::Word;

/// Two columns of this many rows fit in one coordinate.
const MOST_ROWS: u32 = 31;

/// The marked rows of each column, as bits. The last row is bit 0.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Board {
    pub(crate) left: u32,
    pub(crate) right: u32,
}

impl Board {
    #[inline]
    pub(crate) fn from_code(code: i64) -> Self {
        Self { left: code as u32, right: (code >> 32) as u32 }
    }

    /// The board as a coordinate.
    #[inline]
    pub(crate) fn code(self) -> i64 {
        i64::from(self.right) << 32 | i64::from(self.left)
    }
}

/// Every board on which no marks of different columns touch, ordered as the words in `.`, `L`
/// and `R` that spell them.
///
/// A mark with k rows below it is preceded by the `free[k]` boards that leave its row empty. A
/// right mark is also preceded by the `tied[k]` that mark the left, unless the row above forbids
/// those. So a rank is two weighted sums of bits, which are looked up a byte at a time.
#[derive(Debug)]
pub(crate) struct Boards {
    columns: [String; 1],
    rows: u32,
    /// The ways to fill k rows below an empty row.
    free: [u64; 32],
    /// The ways to fill k rows below a mark.
    tied: [u64; 32],
    /// Look-up tables for the two weighted sums, of `free` and of `tied`: for each byte of a board
    /// and each value of that byte, the weights of its set bits added up.
    sums: Box<[[[u64; 256]; 4]; 2]>,
}

impl Boards {
    #[inline]
    pub(crate) fn checked_rows(rows: u64) -> Result<u32> {
        u32::try_from(rows).ok().filter(|&rows| rows <= MOST_ROWS).ok_or_else(|| {
            Error::limit(format_args!(
                "there are over 2×10^12 boards of {rows} rows, and at most {MOST_ROWS} rows can \
                 be listed; `marking --to {rows}` gives the gaps that they are sums of"
            ))
        })
    }

    pub(crate) fn new(rows: u64) -> Result<Self> {
        let (mut free, mut tied) = ([1; 32], [1; 32]);
        for k in 1..32 {
            (free[k], tied[k]) = (free[k - 1] + 2 * tied[k - 1], free[k - 1] + tied[k - 1]);
        }
        let sum = |weights: &[u64], bits: usize| {
            (bits as u64).cells().map(|bit| weights[bit as usize]).sum()
        };
        let of_byte = |weights: &[u64]| from_fn(|bits| sum(weights, bits));
        let sums =
            Box::new([free, tied].map(|weights| from_fn(|byte| of_byte(&weights[8 * byte..]))));
        let rows = Self::checked_rows(rows)?;
        Ok(Self { columns: ["board".to_owned()], rows, free, tied, sums })
    }

    /// The groups of boards that differ only in their last `rows` rows: each one's first board,
    /// and its ranks.
    pub(crate) fn blocks(&self, rows: u32) -> impl Iterator<Item = (Board, Range<u64>)> {
        let rows = rows.min(self.rows) as usize;
        let block = move |start: u64| {
            (start < self.len()).then(|| {
                let first = self.board(start);
                let below_a_mark = (first.left | first.right) >> rows & 1 == 1;
                (first, start..start + if below_a_mark { self.tied[rows] } else { self.free[rows] })
            })
        };
        successors(block(0), move |(_, ranks)| block(ranks.end))
    }

    fn board(&self, mut rank: u64) -> Board {
        let mut board = Board::default();
        for row in (0..self.rows as usize).rev() {
            if rank >= self.free[row] {
                rank -= self.free[row];
                let lefts = if board.right >> (row + 1) & 1 == 1 { 0 } else { self.tied[row] };
                if rank < lefts {
                    board.left |= 1 << row;
                } else {
                    rank -= lefts;
                    board.right |= 1 << row;
                }
            }
        }
        board
    }
}

impl Shape for Boards {
    fn columns(&self) -> &[String] {
        &self.columns
    }

    fn len(&self) -> u64 {
        self.free[self.rows as usize]
    }

    #[inline]
    fn rank(&self, position: &[i64]) -> Option<u64> {
        let Board { left, right } = Board::from_code(position[0]);
        if (left | right) >> self.rows != 0 || left & (right | right << 1 | right >> 1) != 0 {
            return None;
        }
        let sum = |sums: &[[u64; 256]; 4], bits: u32| -> u64 {
            (0..4).map(|byte| sums[byte][(bits >> (8 * byte)) as usize & 255]).sum()
        };
        Some(sum(&self.sums[0], left | right) + sum(&self.sums[1], right & !(right >> 1)))
    }

    fn unrank(&self, rank: u64, position: &mut [i64]) {
        position[0] = self.board(rank).code();
    }

    /// Going back, the last mark gives way to the next lower sign, and the rows below it take the
    /// highest signs that they can.
    #[inline]
    fn step(&self, rank: u64, forward: bool, position: &mut [i64]) {
        if forward {
            return self.unrank(rank, position);
        }
        let Board { left, right } = Board::from_code(position[0]);
        let row = 1 << (left | right).trailing_zeros();
        let becomes_left = right & row != 0 && right & row << 1 == 0;
        let board = if becomes_left {
            Board { left: left | row | (row - 1), right: right & !row }
        } else {
            Board { left: left & !row, right: right & !row | (row - 1) }
        };
        position[0] = board.code();
    }

    fn label(&self, _column: usize, code: i64) -> Option<Cow<'_, str>> {
        let Board { left, right } = Board::from_code(code);
        let sign =
            |row| ['.', 'L', 'R', 'R'][((left >> row & 1) + 2 * (right >> row & 1)) as usize];
        Some((0..self.rows).rev().map(sign).collect::<String>().into())
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::table::tests::positions;

    #[test]
    fn boards_are_the_legal_words_in_order() {
        let mut words = vec![String::new()];
        for rows in 1..=10 {
            let longer = |word: &String| ['.', 'L', 'R'].map(|sign| format!("{word}{sign}"));
            words = words.iter().flat_map(longer).collect();
            words.retain(|word| !word.contains("LR") && !word.contains("RL"));
            let boards = Boards::new(rows).unwrap();
            let label = |position: Vec<i64>| boards.label(0, position[0]).unwrap().into_owned();
            assert_eq!(positions(&boards).into_iter().map(label).collect::<Vec<_>>(), words);
        }
        let (longest, mut last) = (Boards::new(31).unwrap(), [0]);
        longest.unrank(longest.len() - 1, &mut last);
        assert_eq!(longest.label(0, last[0]).unwrap(), "R".repeat(31));
        assert_eq!(longest.rank(&last), Some(longest.len() - 1));
    }
}
