//! The nimbers of long components of a strip that every move cuts. They come from the strip's heap
//! game, where a search would have to meet every shorter segment in every place.

use std::collections::HashMap;
use std::collections::hash_map::Entry;

use super::one_board::OneBoard;
use crate::expr::Source;
use crate::game::Heaps;
use crate::games::prelude::*;
use crate::rules::cells::{Cells, Word};
use crate::rules::file::RuleText;
use crate::rules::strip::{self, End, Stencil, WIDEST_STRIP};
use crate::tabulate;

/// A component counts as a segment if it has at least this many whole columns in a row, and at most as
/// many other columns on either side of them. A shorter one is searched at once.
const WHOLE_COLUMNS: usize = 14;

pub(super) struct Segments {
    /// The short and the long side of the board, and whether its rows are the long side.
    width: u32,
    length: u32,
    is_upright: bool,
    stencils: Vec<Stencil>,
    /// For each pair of ends met so far, their heaps and a table of those. `None` if the ends lead
    /// to too many kinds.
    tables: HashMap<[End; 2], Option<(Heaps, Table)>>,
}

impl Segments {
    /// `None` unless the `board` is a long strip that every move cuts.
    pub(super) fn of(board: &OneBoard) -> Option<Self> {
        let (rows, columns) = board.board.rows_and_columns();
        let (width, length) = (rows.min(columns), rows.max(columns));
        if width > WIDEST_STRIP || (length as usize) < WHOLE_COLUMNS {
            return None;
        }
        let stencils = board.design.stencils(width)?;
        strip::derive(width, &stencils)?;
        Some(Self { width, length, is_upright: rows > columns, stencils, tables: HashMap::new() })
    }

    /// The nimber of the component with these `cells`, if it is a segment.
    pub(super) fn nimber(&mut self, cells: Cells, settings: &Settings) -> Result<Option<u64>> {
        let Some((ends, columns)) = self.segment(cells) else { return Ok(None) };
        let known = match self.tables.entry(ends) {
            Entry::Occupied(known) => known.into_mut(),
            Entry::Vacant(slot) => {
                let tabulated = |(rules, kind): (String, String)| -> Result<_> {
                    let game = RuleText::parse(Source::new("a strip", &rules))?.game(&[])?;
                    let bounds = Bounds::up_to(self.length.into());
                    let table = tabulate::table(&game, &bounds, &settings.shared_by(1))?;
                    Ok((Heaps::new(game, &kind), table))
                };
                let rules = strip::derive_from(self.width, &self.stencils, slot.key());
                slot.insert(rules.map(tabulated).transpose()?)
            }
        };
        let nimber = |(heaps, table): &(Heaps, Table)| table.nimber(&heaps.position(columns));
        Ok(known.as_ref().and_then(nimber).map(|nimber| nimber.0))
    }

    /// The two ends of `cells`, and the columns that they span.
    fn segment(&self, cells: Cells) -> Option<([End; 2], i64)> {
        let empty = u32::MAX >> (u32::BITS - self.width);
        let mut missing = vec![empty; self.length as usize];
        for cell in cells.cells() {
            let (row, column) = match self.is_upright {
                true => (cell % self.width, cell / self.width),
                false => (cell / self.length, cell % self.length),
            };
            missing[column as usize] &= !(1 << row);
        }
        let first = missing.iter().position(|&column| column != empty)?;
        let missing = &missing[first..=missing.iter().rposition(|&column| column != empty)?];
        let start = missing.windows(WHOLE_COLUMNS).position(|run| run.iter().all(|&it| it == 0))?;
        let end = start + missing[start..].iter().take_while(|&&column| column == 0).count();
        let ends = [missing[..start].to_vec(), missing[end..].iter().rev().copied().collect()];
        ends.iter().all(|end| end.len() <= WHOLE_COLUMNS).then_some((ends, missing.len() as i64))
    }
}
