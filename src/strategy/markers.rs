//! Markers, paired from the right: the free spots inside each pair are a Nim heap.

use super::nim_sum::{Evaluator, Term};
use crate::error::Result;
use crate::game::position::replaced;
use crate::game::{Visit, Visited};

pub(super) struct Pairs;

/// The index of each pair's right marker, from the left.
fn right_markers(state: &[i64]) -> impl Iterator<Item = usize> {
    (1 - state.len() % 2..state.len()).step_by(2)
}

/// The free spots just left of a marker.
fn room(state: &[i64], marker: usize) -> u64 {
    (state[marker] - state[..marker].last().map_or(0, |left| left + 1)) as u64
}

impl Evaluator for Pairs {
    fn terms(&mut self, state: &[i64]) -> Result<Vec<Term>> {
        let label = |right: usize| match right {
            0 => format!("spots left of {}", state[0]),
            _ => format!("spots between {} and {}", state[right - 1], state[right]),
        };
        let term = |right| Term { label: label(right), nimber: room(state, right) };
        Ok(right_markers(state).map(term).collect())
    }

    fn moves_changing(&mut self, state: &[i64], change: u64, visit: &mut Visit) -> Visited {
        for right in right_markers(state) {
            let (gap, wanted) = (room(state, right), room(state, right) ^ change);
            // The right marker narrows the gap, and the left one widens it.
            let Some(marker) = right.checked_sub(usize::from(wanted > gap)) else { continue };
            let distance = gap.abs_diff(wanted);
            if distance <= room(state, marker) {
                visit(&replaced(state, marker, 1, &[state[marker] - distance as i64]))?;
            }
        }
        Ok(())
    }

    fn source(&self) -> String {
        "Pair the markers from the right. The free spots inside a pair act as a Nim heap, since \
         a move that widens a pair can be answered by closing it up again."
            .to_owned()
    }
}
