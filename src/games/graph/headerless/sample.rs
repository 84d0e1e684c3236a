//! The first rows of a file, by which the whole file is judged.

use std::collections::HashSet;

use crate::error::Result;
use crate::io::sheet::{Row, Sheet};

const SAMPLED_CELLS: usize = 10_000;

pub(crate) struct Sample {
    pub(super) rows: Vec<Row>,
    /// The number of each row's line.
    pub(super) lines: Vec<usize>,
    /// How many rows of the whole sheet have more than one cell. Below a header, where no row is a
    /// count of those, only the sample is counted.
    pub(super) edges: u64,
    separator: char,
}

impl Sample {
    pub(crate) fn of(sheet: &Sheet, first_line: usize) -> Result<Self> {
        let needs_count = sheet.header().len() == 0;
        let (mut rows, mut lines, mut edges, mut cells) = (Vec::new(), Vec::new(), 0, 0);
        sheet.try_rows(|row, line| {
            if line >= first_line && cells < SAMPLED_CELLS {
                cells += row.len();
                rows.push(row.clone());
                lines.push(line);
            }
            edges += u64::from(line >= first_line && row.width() > 1);
            Ok(cells < SAMPLED_CELLS || needs_count)
        })?;
        Ok(Self { rows, lines, edges, separator: sheet.separator() })
    }

    /// How to say that every row is an edge, with a `third` column unless that is empty.
    pub(super) fn header_advice(&self, third: &str) -> String {
        let columns = ["from", "to", third].into_iter().filter(|name| !name.is_empty());
        let header = columns.collect::<Vec<_>>().join(&self.separator.to_string());
        format!("put the header `{header}` above the first row")
    }
}

pub(super) fn integers(row: &Row) -> Option<Vec<u64>> {
    row.cells().take(row.width()).map(|cell| cell.parse().ok()).collect()
}

/// The names in the first two columns.
pub(super) fn names(rows: &[Row]) -> HashSet<&str> {
    rows.iter().flat_map(|row| row.cells().take(2)).filter(|name| !name.is_empty()).collect()
}
