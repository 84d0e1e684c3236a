//! The squares of grids of several widths.

use crate::games::prelude::*;
use crate::table::too_many_positions;

pub(super) const COLUMNS: [&str; 3] = ["cols", "row", "col"];

/// Bounds the memory kept for ranking.
const MOST_WIDTHS: u64 = 1 << 22;

/// Every width, row and column within three ranges for which the column lies inside the width.
#[derive(Debug)]
pub(super) struct Widths {
    columns: Vec<String>,
    widths: Axis,
    rows: Axis,
    cols: Axis,
    /// The first rank of each width, and then the number of positions.
    starts: Vec<u64>,
}

impl Widths {
    pub(super) fn new([widths, rows, cols]: [Axis; 3]) -> Result<Self> {
        if widths.len > MOST_WIDTHS {
            return Err(Error::limit("the table has far too many widths; lower --to"));
        }
        let columns = COLUMNS.map(String::from).into();
        let mut shape = Self { columns, widths, rows, cols, starts: vec![0] };
        for width in widths.first..=widths.last() {
            let squares = shape.row_at(width).len.checked_mul(rows.len);
            let end = squares.and_then(|squares| squares.checked_add(shape.len()));
            shape.starts.push(end.ok_or_else(too_many_positions)?);
        }
        Ok(shape)
    }

    /// The columns that a grid of this width has in the table.
    #[inline]
    fn row_at(&self, width: i64) -> Axis {
        Axis { len: self.cols.len.min((width - self.cols.first).max(0) as u64), ..self.cols }
    }
}

impl Shape for Widths {
    fn columns(&self) -> &[String] {
        &self.columns
    }

    fn len(&self) -> u64 {
        self.starts[self.starts.len() - 1]
    }

    #[inline]
    fn rank(&self, position: &[i64]) -> Option<u64> {
        let start = self.starts[self.widths.offset(position[0])? as usize];
        let row = self.row_at(position[0]);
        Some(start + self.rows.offset(position[1])? * row.len + row.offset(position[2])?)
    }

    fn unrank(&self, rank: u64, position: &mut [i64]) {
        let index = self.starts.partition_point(|&start| start <= rank) - 1;
        let (width, offset) = (self.widths.first + index as i64, rank - self.starts[index]);
        let row = self.row_at(width);
        position[0] = width;
        position[1] = self.rows.first + (offset / row.len) as i64;
        position[2] = row.first + (offset % row.len) as i64;
    }
}
