//! Wythoff's game alone. Its P-positions are the pairs (⌊kφ⌋, ⌊kφ⌋ + k), but its other nimbers
//! follow no known formula.

use super::tabulated::Tabulated;
use super::{Method, VisitMove, outcome_of};
use crate::error::{ErrorKind, Result};
use crate::game::position::{Move, State};
use crate::game::{Game, Visited};
use crate::nimber::Outcome;
use crate::settings::Settings;

/// The most options, over all the positions of a table, that are worth a nimber nobody needs to
/// name the winner: about a second.
const MOST_OPTIONS: u128 = 30_000_000_000;

pub(super) struct GoldenPairs<'a> {
    misere: bool,
    nimbers: Tabulated<'a>,
}

/// ⌊kφ⌋ for k ≤ 2^63, as (k + ⌊k√5⌋) / 2.
fn golden(k: u64) -> u64 {
    // k√5 = 2k + d, where d² + 4kd = k². That keeps every product within 128 bits.
    let k = u128::from(k);
    let fits = |d: &u128| d * d + 4 * k * d <= k * k;
    let d = (0..62).rev().fold(0, |d, bit| Some(d | 1 << bit).filter(fits).unwrap_or(d));
    ((3 * k + d) / 2) as u64
}

impl<'a> GoldenPairs<'a> {
    pub(super) fn new(game: &'a Game, settings: &'a Settings) -> Self {
        Self { misere: game.is_misere(), nimbers: Tabulated::new(game, settings) }
    }

    /// The smaller heap of the P-position whose heaps differ by `difference`.
    fn smaller(&self, difference: u64) -> u64 {
        match (self.misere, difference) {
            (true, 0) => 2,
            (true, 1) => 0,
            _ => golden(difference),
        }
    }

    fn is_lost(&self, a: u64, b: u64) -> bool {
        a.min(b) == self.smaller(a.abs_diff(b))
    }

    /// The one heap that makes a P-position with `heap`, unless it exceeds 64 bits.
    fn partner(&self, heap: u64) -> Option<u64> {
        // A pair is about (x, xφ), and x/φ = xφ - x.
        let (up, down) = (golden(heap), golden(heap) - heap);
        let near = [down, down + 1, up, up + 1, 0, 1, 2];
        near.into_iter().find(|&other| other <= 1 << 63 && self.is_lost(heap, other))
    }
}

fn heaps(sum: &[State]) -> (u64, u64) {
    (sum[0][0] as u64, sum[0][1] as u64)
}

impl Method for GoldenPairs<'_> {
    fn outcome(&mut self, sum: &[State]) -> Result<Outcome> {
        let (a, b) = heaps(sum);
        Ok(outcome_of(!self.is_lost(a, b)))
    }

    fn nimber(&mut self, sum: &[State]) -> Result<Option<u64>> {
        let (a, b) = heaps(sum);
        let positions = u128::from(a + 1) * u128::from(b + 1);
        match () {
            () if self.misere => Ok(None),
            () if self.is_lost(a, b) => Ok(Some(0)),
            () if positions.saturating_mul((a + b).into()) > MOST_OPTIONS => Ok(None),
            () => match self.nimbers.root_value(&sum[0]) {
                Err(error) if error.kind() == ErrorKind::Limit => Ok(None),
                nimber => nimber.map(Some),
            },
        }
    }

    fn winning_moves(&mut self, sum: &[State], visit: &mut VisitMove) -> Visited {
        let (a, b) = heaps(sum);
        let both = a.min(b).checked_sub(self.smaller(a.abs_diff(b)));
        let moves = [
            self.partner(b).filter(|&left| left < a).map(|left| [left, b]),
            self.partner(a).filter(|&left| left < b).map(|left| [a, left]),
            both.map(|taken| [a - taken, b - taken]),
        ];
        moves.into_iter().flatten().try_for_each(|left| visit(0, &left.map(|heap| heap as i64)))
    }

    fn explain(&mut self, sum: &[State], _winning: Option<&Move>) -> Result<String> {
        let (a, b) = heaps(sum);
        let (difference, least) = (a.abs_diff(b), a.min(b));
        let exceptions = match self.misere {
            true => " Under misère play (0, 1) and (2, 2) take the place of (0, 0) and (1, 2).",
            false => "",
        };
        Ok(format!(
            "The player to move loses exactly at the pairs (⌊kφ⌋, ⌊kφ⌋ + k), in either order, where \
             φ is the golden ratio (Wythoff).{exceptions}\n\
             These heaps differ by k = {difference}, for which the smaller must be {}. It is {least}.\n",
            self.smaller(difference)
        ))
    }
}
