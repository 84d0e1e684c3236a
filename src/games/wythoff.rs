//! Wythoff's game: Nim on two heaps, with a diagonal move.
//!
//! Its P-positions are the pairs (⌊kφ⌋, ⌊kφ⌋ + k), but its other nimbers follow no known formula.

use super::heaps::notation::Heaps;
use super::nim::Nim;
use super::prelude::*;
use crate::fill;
use crate::game::strategy::outcome_of;
use crate::rules::heap::NIM;
use crate::solve::Tabulated;
use crate::tabulate::unless_too_large;

const TWO_HEAPS: Nim = Nim { heaps: 2 };

#[derive(Clone, Copy, Debug)]
pub(crate) struct Wythoff;

impl Ruleset for Wythoff {
    fn canonical(&self) -> String {
        "wythoff".to_owned()
    }

    fn describe(&self) -> String {
        "Remove any positive number of tokens from one of two heaps, or the same number from both."
            .to_owned()
    }

    fn dimension(&self) -> usize {
        2
    }

    fn options(&self, position: &[i64], visit: &mut Visit) -> Visited {
        let (a, b) = (position[0], position[1]);
        TWO_HEAPS.options(position, visit)?;
        (1..=a.min(b)).try_for_each(|removed| visit(&[a - removed, b - removed]))
    }

    fn rule_text(&self) -> Option<String> {
        Some(TWO_HEAPS.rule_text()? + "(a, b) -> (a - k, b - k)  for k in 1..min(a, b)\n")
    }

    fn shape(&self, bounds: &Bounds) -> Result<Arc<dyn Shape>> {
        TWO_HEAPS.shape(bounds)
    }

    fn plan(&self, bounds: &Bounds) -> Result<Option<Plan>> {
        let cuboid = TWO_HEAPS.cuboid(bounds)?.extended_to_zero()?;
        Ok(Some(Plan::by_coordinate_sum(Arc::new(cuboid), None)))
    }
}

impl Shortcuts for Wythoff {
    /// The moves slide, which the kernel for rule files makes the most of.
    fn own_table(&self, game: &Game, bounds: &Bounds, settings: &Settings) -> OwnTable {
        let Some(file) = game.rule_file() else { return Ok(None) };
        fill::table(&*file, bounds, game.convention, settings).map(Some)
    }

    fn notation<'a>(&'a self, _game: &'a Game) -> Option<Box<dyn Notation + 'a>> {
        Some(Box::new(TwoHeaps(Heaps { rules: &NIM, count: Some(2) })))
    }

    fn method<'a>(&'a self, games: &[&'a Game], settings: &'a Settings) -> OwnMethod<'a> {
        let &[game] = games else { return Ok(None) };
        let nimbers = Tabulated::new(game, settings);
        Ok(Some(Box::new(GoldenPairs { convention: game.convention, nimbers })))
    }
}

/// The heaps of Nim, with the further move.
struct TwoHeaps(Heaps<'static>);

impl Notation for TwoHeaps {
    fn read(&self, text: &str) -> Result<State> {
        self.0.read(text)
    }

    fn draw(&self, state: &[i64]) -> Option<String> {
        self.0.draw(state)
    }

    fn moves(&self, state: &[i64], visit: &mut Visit) -> Visited {
        Wythoff.options(state, visit)
    }

    fn words(&self, from: &[i64], to: &[i64]) -> String {
        match changes(from, to).len() {
            1 => self.0.words(from, to),
            _ => format!("take {} from both heaps", from[0] - to[0]),
        }
    }

    fn read_move(&self, from: &[i64], text: &str) -> Result<State> {
        read_if(self, from, text, |to| {
            let (a, b) = (from[0] - to[0], from[1] - to[1]);
            a.max(b) > 0 && (a == b || a.min(b) == 0)
        })
    }
}

/// The most options, over all the positions of a table, that are worth a nimber nobody needs to
/// name the winner: about a second.
const MOST_OPTIONS: u128 = 30_000_000_000;

struct GoldenPairs<'a> {
    convention: Convention,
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

impl GoldenPairs<'_> {
    /// The smaller heap of the P-position whose heaps differ by `difference`.
    fn smaller(&self, difference: u64) -> u64 {
        match (self.convention, difference) {
            (Convention::Misere, 0) => 2,
            (Convention::Misere, 1) => 0,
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
        if self.convention.is_misere() {
            return Ok(None);
        }
        if self.is_lost(a, b) {
            return Ok(Some(0));
        }
        let is_cheap = positions.saturating_mul((a + b).into()) <= MOST_OPTIONS;
        if is_cheap { unless_too_large(self.nimbers.root_value(&sum[0])) } else { Ok(None) }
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
        let exceptions = match self.convention {
            Convention::Misere => {
                " Under misère play (0, 1) and (2, 2) take the place of (0, 0) and (1, 2)."
            }
            Convention::Normal => "",
        };
        Ok(format!(
            "The player to move loses exactly at the pairs (⌊kφ⌋, ⌊kφ⌋ + k), in either order, where \
             φ is the golden ratio (Wythoff).{exceptions}\n\
             These heaps differ by k = {difference}, for which the smaller must be {}. It is {least}.\n",
            self.smaller(difference)
        ))
    }
}
