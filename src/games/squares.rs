//! The names and the drawing of the squares of a rectangular board: `a1` is at the top left.

use crate::game::notation::WIDEST_DRAWING;

/// `a` to `z`, then `aa`, `ab` and so on, from column 0.
fn column_name(column: u32) -> String {
    let letter = char::from(b'a' + (column % 26) as u8);
    (column / 26).checked_sub(1).map_or_else(String::new, column_name) + &letter.to_string()
}

/// Rows and columns count from 0.
pub(super) fn square_name(row: u32, column: u32) -> String {
    format!("{}{}", column_name(column), row + 1)
}

/// The names of the columns, and of the rows.
pub(super) fn names(rows: u32, columns: u32) -> [Vec<String>; 2] {
    [(0..columns).map(column_name).collect(), (1..=rows).map(|row| row.to_string()).collect()]
}

/// The row and the column of a name such as `c2`, in either letter case.
pub(super) fn read_square(text: &str) -> Option<(u32, u32)> {
    let (letters, digits) = text.split_at(text.find(|sign: char| !sign.is_ascii_alphabetic())?);
    let column = letters.bytes().try_fold(0u32, |column, letter| {
        column.checked_mul(26)?.checked_add(u32::from(letter.to_ascii_lowercase() - b'a') + 1)
    })?;
    let row: u32 = digits.parse().ok().filter(|_| !digits.starts_with('+'))?;
    Some((row.checked_sub(1)?, column.checked_sub(1)?))
}

/// The board under the names of its columns, unless it is too large.
pub(super) fn draw(rows: u32, columns: u32, sign: impl Fn(u32, u32) -> char) -> Option<String> {
    if i64::from(rows.max(columns)) > WIDEST_DRAWING {
        return None;
    }
    let width = column_name(columns - 1).len() + 1;
    let line = |label: String, cell: &dyn Fn(u32) -> String| {
        let cells: String =
            (0..columns).map(|column| format!("{:>width$}", cell(column))).collect();
        format!("{label:>2} {cells}\n")
    };
    let row = |row: u32| line((row + 1).to_string(), &|column| sign(row, column).to_string());
    Some(line(String::new(), &column_name) + &(0..rows).map(row).collect::<String>())
}
