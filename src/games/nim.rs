//! Nim with a fixed number of heaps, and Bouton's strategies for normal and misère play.

use std::sync::Arc;

use super::catalogue::dimension;
use super::heaps::notation::{Heaps, after};
use super::heaps::strategy::heap_terms;
use crate::error::Result;
use crate::game::notation::{Notation, State};
use crate::game::strategy::{Evaluator, Method, Term, VisitMove, outcome_of};
use crate::game::{Game, Move, Pieces, Shortcuts};
use crate::games::catalogue::{Arguments, CatalogueEntry, family};
use crate::nimber::Outcome;
use crate::rules::heap::NIM;
use crate::rules::plan::{AxisLines, Plan, all_but};
use crate::rules::{Ruleset, Visit, Visited, coordinate_names, written};
use crate::settings::Settings;
use crate::solve::{columns, conclusion, piece_rules};
use crate::table::{Axis, Bounds, Cuboid, Shape};

#[rustfmt::skip]
pub(super) const ENTRIES: &[CatalogueEntry] = &[
    family("nim:HEAPS", "nim:3", "every position of Nim with that many heaps", Arguments::Expressions, nim_heaps),
];

fn nim_heaps(count: &str) -> Result<Game> {
    Ok(Game::new(Nim { heaps: dimension(count, "heaps")? }))
}

/// Take any positive number of tokens from one of `heaps` heaps.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Nim {
    pub(crate) heaps: usize,
}

impl Nim {
    pub(crate) fn cuboid(self, bounds: &Bounds) -> Result<Cuboid> {
        // The default table has a few hundred positions, if the number of heaps allows so few.
        let default_span = [15, 15, 7, 3, 2].get(self.heaps - 1).copied().unwrap_or(1);
        let columns = coordinate_names(self.heaps);
        let axes = bounds.axes(&columns, default_span)?;
        Cuboid::within_limit(columns, axes)
    }

    pub(crate) fn lines(axes: &[Axis]) -> Option<AxisLines<Cuboid>> {
        let most_options = axes.iter().try_fold(0u64, |sum, axis| sum.checked_add(axis.len))?;
        AxisLines::new(axes.len(), most_options, |heap| Cuboid::new(vec![], all_but(axes, heap)))
    }
}

impl Ruleset for Nim {
    fn canonical(&self) -> String {
        format!("nim:{}", self.heaps)
    }

    fn describe(&self) -> String {
        "From one heap, remove any positive number of tokens.".to_owned()
    }

    fn dimension(&self) -> usize {
        self.heaps
    }

    fn options(&self, position: &[i64], visit: &mut Visit) -> Visited {
        lower_one(position, |_| 0, visit)
    }

    fn rule_text(&self) -> Option<String> {
        Some(written::lowering_each(&coordinate_names(self.heaps), |_| "0".to_owned()))
    }

    fn shape(&self, bounds: &Bounds) -> Result<Arc<dyn Shape>> {
        Ok(Arc::new(self.cuboid(bounds)?))
    }

    fn plan(&self, bounds: &Bounds) -> Result<Option<Plan>> {
        let cuboid = self.cuboid(bounds)?.extended_to_zero()?;
        let lines = cuboid.axes().and_then(Self::lines).map(|lines| Box::new(lines) as _);
        Ok(Some(Plan::by_coordinate_sum(Arc::new(cuboid), lines)))
    }
}

/// Visits each way to lower one coordinate, the one at `index` as far as `floor(index)`.
pub(crate) fn lower_one(
    position: &[i64],
    floor: impl Fn(usize) -> i64,
    visit: &mut Visit,
) -> Visited {
    let mut option = position.to_vec();
    for (index, &coordinate) in position.iter().enumerate() {
        for lower in floor(index)..coordinate {
            option[index] = lower;
            visit(&option)?;
        }
        option[index] = coordinate;
    }
    Ok(())
}

impl Shortcuts for Nim {
    fn notation<'a>(&'a self, _game: &'a Game) -> Option<Box<dyn Notation + 'a>> {
        Some(Box::new(Heaps { rules: &NIM, count: Some(self.heaps) }))
    }

    fn evaluator<'a>(&'a self, _settings: &'a Settings) -> Option<Box<dyn Evaluator + 'a>> {
        Some(Box::new(Bouton))
    }

    fn method<'a>(
        &'a self,
        games: &[&'a Game],
        _settings: &'a Settings,
    ) -> Result<Option<Box<dyn Method + 'a>>> {
        Ok(misere_method(games))
    }

    fn pieces(&self) -> Option<&dyn Pieces> {
        Some(self)
    }
}

impl Pieces for Nim {
    fn rules(&self) -> &dyn Ruleset {
        &*NIM
    }

    fn of(&self, state: &[i64]) -> Result<Vec<State>> {
        Ok(state.iter().map(|&heap| vec![heap]).collect())
    }
}

/// Nim under normal play.
pub(crate) struct Bouton;

impl Evaluator for Bouton {
    fn terms(&mut self, state: &[i64]) -> Result<Vec<Term>> {
        Ok(heap_terms(state, |heap| heap))
    }

    fn moves_changing(&mut self, state: &[i64], change: u64, visit: &mut Visit) -> Visited {
        state.iter().enumerate().try_for_each(|(index, &heap)| match heap as u64 ^ change {
            left if left < heap as u64 => visit(&after(state, index, &[left as i64])),
            _ => Ok(()),
        })
    }

    fn source(&self) -> String {
        "The nimber of a Nim heap is its size (Bouton).".to_owned()
    }
}

/// Bouton's rule, if `games` are all Nim under misère play.
pub(super) fn misere_method(games: &[&Game]) -> Option<Box<dyn Method>> {
    let is_nim = |game: &&Game| game.is_misere() && piece_rules(game).heap_rules() == Some(&NIM);
    games.iter().all(is_nim).then(|| Box::new(MisereNim) as _)
}

/// Nim is played as usual, except that heaps of 1 alone are lost when their number is odd.
struct MisereNim;

/// The xor of the heaps, and how many of them exceed 1.
fn nim_summary(sum: &[State]) -> (i64, usize) {
    let heaps = sum.iter().flatten();
    (heaps.clone().fold(0, |xor, heap| xor ^ heap), heaps.filter(|&&heap| heap > 1).count())
}

impl Method for MisereNim {
    fn outcome(&mut self, sum: &[State]) -> Result<Outcome> {
        let (xor, large) = nim_summary(sum);
        Ok(outcome_of(xor != i64::from(large == 0)))
    }

    fn winning_moves(&mut self, sum: &[State], visit: &mut VisitMove) -> Visited {
        let (xor, large) = nim_summary(sum);
        for (part, state) in sum.iter().enumerate() {
            for (index, &heap) in state.iter().enumerate() {
                let others_are_small = large == usize::from(heap > 1);
                let left = xor ^ heap ^ i64::from(others_are_small);
                if left < heap {
                    visit(part, &after(state, index, &[left]))?;
                }
            }
        }
        Ok(())
    }

    fn explain(&mut self, sum: &[State], winning: Option<&Move>) -> Result<String> {
        Ok(format!(
            "In misère Nim the player to move loses when the nim-sum is 0 and some heap exceeds 1, \
             or when it is 1 and none does (Bouton).\n\n{}\n{}",
            columns(&heap_terms(&sum.concat(), |heap| heap), 0),
            conclusion(self.outcome(sum)?, winning)
        ))
    }
}
