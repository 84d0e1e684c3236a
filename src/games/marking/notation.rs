//! A board of the marking game: `2L,5R` or `..L..R.`.
//!
//! A state lists its marks from the top, each as its row and then 0 for left or 1 for right.

use super::{GapKind, MarkingBoard};
use crate::game::notation::{items, read_number};
use crate::games::prelude::*;

/// Unmarked rows between two ends, each the edge of the board or a mark, `true` on the right.
#[derive(Clone, Copy)]
pub(crate) struct Gap {
    pub(crate) above: Option<bool>,
    pub(crate) below: Option<bool>,
    pub(crate) first: i64,
    pub(crate) rows: i64,
}

impl Gap {
    pub(crate) fn kind(self) -> GapKind {
        GapKind::between(self.above, self.below)
    }

    /// This gap as a position of the game of gaps.
    pub(crate) fn position(self) -> [i64; 2] {
        [self.kind() as i64, self.rows]
    }

    /// The rows that can take a mark on this side, counted from the gap's first.
    pub(crate) fn free_rows(self, side: bool) -> std::ops::Range<i64> {
        let blocked = |end: Option<bool>| i64::from(end == Some(!side));
        blocked(self.above)..self.rows - blocked(self.below)
    }

    /// The two gaps that a mark leaves.
    pub(crate) fn cut(self, row: i64, side: bool) -> [Self; 2] {
        let (first, rows) = (self.first + row + 1, self.rows - 1 - row);
        [
            Self { below: Some(side), rows: row, ..self },
            Self { above: Some(side), first, rows, ..self },
        ]
    }
}

fn name(mark: &[i64]) -> String {
    format!("{}{}", mark[0], if mark[1] == 1 { 'R' } else { 'L' })
}

pub(crate) fn marking(state: &[i64], row: i64, side: bool) -> State {
    let above = 2 * state.chunks(2).take_while(|mark| mark[0] < row).count();
    [&state[..above], &[row, side.into()], &state[above..]].concat()
}

impl MarkingBoard {
    /// The gaps between the marks, from the top. There is one more gap than there are marks.
    pub(crate) fn gaps(&self, state: &[i64]) -> Vec<Gap> {
        let mut rest = Gap { above: None, below: None, first: 0, rows: self.rows };
        let mut gaps = Vec::new();
        for mark in state.chunks(2) {
            let [upper, lower] = rest.cut(mark[0] - rest.first, mark[1] == 1);
            gaps.push(upper);
            rest = lower;
        }
        gaps.push(rest);
        gaps
    }

    fn mark(&self, state: &[i64], row: i64, side: bool) -> Result<State> {
        let new = name(&[row, side.into()]);
        if row >= self.rows {
            let last = self.rows - 1;
            return Err(Error::input(format_args!(
                "{new} is off the board, whose rows run from 0 to {last}"
            )));
        }
        let clashes =
            |mark: &&[i64]| (mark[0] - row).abs() <= i64::from(mark[1] != i64::from(side));
        match state.chunks(2).find(clashes).map(name) {
            None => Ok(marking(state, row, side)),
            Some(old) if old == new => Err(Error::input(format_args!("{new} is already marked"))),
            Some(old) => Err(Error::input(format_args!("{old} and {new} block each other"))),
        }
    }

    fn read_marks(&self, text: &str) -> Result<Vec<(i64, bool)>> {
        let text = text.to_uppercase();
        if text == "EMPTY" {
            return Ok(Vec::new());
        }
        if !text.contains(|sign: char| sign.is_ascii_digit()) {
            if let Some((row, sign)) = text.chars().enumerate().find(|it| !".LR".contains(it.1)) {
                return Err(Error::input(format_args!(
                    "row {row} is `{sign}`; write `empty`, marks as in 2L,5R, or one of . L R a row"
                )));
            }
            if text.len() as i64 != self.rows {
                let (given, rows) = (text.len(), self.rows);
                return Err(Error::input(format_args!("it spells {given} rows, not {rows}")));
            }
            let marks = (0..).zip(text.chars()).filter(|&(_, sign)| sign != '.');
            return Ok(marks.map(|(row, sign)| (row, sign == 'R')).collect());
        }
        let read = |item: &str| match item.strip_suffix(['L', 'R']) {
            Some(row) if !row.is_empty() => Ok((read_number(row)?, item.ends_with('R'))),
            _ => {
                Err(Error::input(format_args!("`{item}` is not a row and a side, as in 2L or 5R")))
            }
        };
        items(&text)?.into_iter().map(read).collect()
    }
}

impl Notation for MarkingBoard {
    fn read(&self, text: &str) -> Result<State> {
        let marks = self.read_marks(text)?;
        marks.into_iter().try_fold(Vec::new(), |state, (row, side)| self.mark(&state, row, side))
    }

    fn write(&self, state: &[i64]) -> String {
        if state.is_empty() { "empty".to_owned() } else { commas(state.chunks(2).map(name)) }
    }

    /// `X` is a mark, `-` a blocked square and `.` a free one.
    fn draw(&self, state: &[i64]) -> Option<String> {
        let sign = |row: i64, side: bool| match self.mark(state, row, side) {
            Ok(_) => '.',
            Err(_) if state.chunks(2).any(|mark| mark == [row, side.into()]) => 'X',
            Err(_) => '-',
        };
        let line = |row| format!("{row:>2}  {} {}\n", sign(row, false), sign(row, true));
        (self.rows <= WIDEST_DRAWING)
            .then(|| format!("    L R\n{}", (0..self.rows).map(line).collect::<String>()))
    }

    fn moves(&self, state: &[i64], visit: &mut Visit) -> Visited {
        for gap in self.gaps(state) {
            for side in [false, true] {
                let mut rows = gap.free_rows(side);
                rows.try_for_each(|row| visit(&marking(state, gap.first + row, side)))?;
            }
        }
        Ok(())
    }

    fn words(&self, from: &[i64], to: &[i64]) -> String {
        let same = from.chunks(2).zip(to.chunks(2)).take_while(|(old, new)| old == new).count();
        format!("mark {}", name(&to[2 * same..]))
    }

    fn prompt(&self) -> &'static str {
        "the square to mark, such as 2L"
    }

    fn read_move(&self, from: &[i64], text: &str) -> Result<State> {
        let marks = self.read_marks(text)?;
        if let [(row, side)] = marks[..] {
            return self.mark(from, row, side);
        }
        let to = self.read(text)?;
        let keeps = from.chunks(2).all(|old| to.chunks(2).any(|new| new == old));
        if keeps && to.len() == from.len() + 2 { Ok(to) } else { Err(no_move(self, from, &to)) }
    }
}
