//! The coordinates of many positions at once, as expressions take them.

use std::ops::Range;

use super::Shape;

/// Sets `coordinates` to one list per column, for the positions of `ranks`, which is not empty.
///
/// In a box, the last coordinate counts up along whole runs while the others stand still.
pub(crate) fn load_coordinates(
    shape: &dyn Shape,
    ranks: Range<u64>,
    coordinates: &mut Vec<Vec<i64>>,
) {
    let mut position = shape.position(ranks.start);
    coordinates.resize(position.len(), Vec::new());
    coordinates.iter_mut().for_each(Vec::clear);
    let (last_axis, mut rank) = (shape.axes().and_then(<[_]>::last), ranks.start);
    while let Some((last, others)) = position.split_last_mut() {
        let room = last_axis.map_or(1, |axis| (axis.last() - *last) as u64 + 1);
        let run = room.min(ranks.end - rank) as usize;
        for (lanes, &coordinate) in coordinates.iter_mut().zip(&*others) {
            lanes.resize(lanes.len() + run, coordinate);
        }
        let first = *last;
        coordinates[others.len()].extend((0..run).map(|offset| first + offset as i64));
        *last += run as i64 - 1;
        rank += run as u64;
        if rank == ranks.end {
            return;
        }
        shape.step(rank, true, &mut position);
    }
}
