//! Fills the table of a rule file on one thread, where every option comes earlier in the table.
//!
//! That is so in most games. No slot then needs a mark to say that it has no value yet, so the
//! compiled moves read and write the packed table itself. Its width is a power of two while it is
//! filled, which at most doubles its size, and the moves are compiled again whenever that grows.

use super::compiled::{Exit, Known, RowCode, Seen, Slots};
use crate::error::Result;
use crate::fill::Wanted;
use crate::rules::file::RuleFile;
use crate::settings::Settings;
use crate::table::{Axis, Packed, Shape};

/// The bits that the values may have, in turn. No position has 2^28 options.
const VALUE_BITS: [u32; 8] = [1, 2, 4, 8, 16, 20, 24, 28];

/// The most positions in one call of the code, and the steps between two reports of progress.
const REPORT_EVERY: u64 = 1 << 18;

/// The values within `axes`, of which [`fills_in_order`](super::compiled::fills_in_order) holds.
/// `None` if the moves cannot be compiled, if they have a fault or if some option does not come
/// earlier, all of which the general path deals with.
pub(super) fn fill(
    rules: &RuleFile,
    axes: &[Axis],
    wanted: Wanted,
    settings: &Settings,
) -> Result<Option<Packed>> {
    let cuboid = rules.cuboid(axes.to_vec())?;
    let (len, last) = (cuboid.len(), axes.len() - 1);
    let (mut table, mut position) = (Packed::default(), vec![0i64; axes.len()]);
    let (mut done, mut work) = (0, 0);
    settings.progress.begin("positions", len);
    'widths: for value_bits in VALUE_BITS {
        let width = value_bits.next_power_of_two();
        let bytes = Packed::bytes_needed(len, width)
            + if wanted.lengths().is_some() { 0 } else { 8 << value_bits };
        settings.require_memory(bytes, format_args!("a table of {len} positions"))?;
        table.widen_start(done, len, width);
        let (slots, known) = (Slots::in_table_order(axes, width), Known::Earlier { value_bits });
        let Some(code) = RowCode::new(rules, slots, known, wanted) else { break };
        let mut seen = Seen::of(wanted, 1 << value_bits);
        while done < len {
            let start = position[last];
            let end = (axes[last].len as i64).min(start.saturating_add(REPORT_EVERY as i64));
            // SAFETY: each value was stored by code for these `value_bits` or fewer.
            let (exit, steps) =
                unsafe { code.fill_in_order((&mut table, done), (&mut position, end), &mut seen) };
            let count = (position[last] - start) as u64;
            (done, work) = (done + count, work + count + steps);
            match exit {
                Exit::TooLarge => continue 'widths,
                Exit::Done => {}
                _ => break 'widths,
            }
            if position[last] > axes[last].last() {
                for (coordinate, axis) in position.iter_mut().zip(axes).rev() {
                    *coordinate = if *coordinate < axis.last() { *coordinate + 1 } else { 0 };
                    if *coordinate > 0 {
                        break;
                    }
                }
            }
            if work >= REPORT_EVERY {
                work = 0;
                settings.advance(done)?;
            }
        }
        // Some value has needed each doubling up to 2 bits, so only a wider table can be narrowed.
        if width > 2 {
            table.narrow();
        }
        return Ok(Some(table));
    }
    Ok(None)
}
