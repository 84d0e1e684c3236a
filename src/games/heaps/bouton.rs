//! Bouton's strategies for Nim, under normal and misère play.

use super::notation::after;
use super::strategy::heap_terms;
use crate::game::strategy::outcome_of;
use crate::games::lists;
use crate::games::prelude::*;
use crate::rules::heap::NIM;
use crate::solve::{columns, conclusion, piece_rules};

/// Nim under normal play.
pub(crate) struct Bouton;

impl Evaluator for Bouton {
    fn terms(&mut self, state: &[i64]) -> Result<Vec<Term>> {
        Ok(heap_terms(state, |heap| heap))
    }

    fn confirm(&self, state: &[i64], nimber: u64) -> Result<()> {
        lists::NIM.confirm(Convention::Normal, state, nimber)
    }

    fn moves_changing(&mut self, state: &[i64], change: u64, visit: &mut Visit) -> Visited {
        state.iter().enumerate().try_for_each(|(index, &heap)| match heap as u64 ^ change {
            left if left < heap as u64 => visit(&after(state, index, &[left as i64])),
            _ => Ok(()),
        })
    }

    fn source(&self) -> String {
        format!(
            "The nimber of a Nim heap is its size (Bouton). {}",
            lists::NIM.grounds(Convention::Normal)
        )
    }
}

/// Bouton's rule, if `games` are all Nim under misère play.
pub(crate) fn misere_method(games: &[&Game]) -> Option<Box<dyn Method>> {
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
        let outcome = self.outcome(sum)?;
        lists::NIM.confirm(Convention::Misere, &sum.concat(), (outcome == Outcome::N).into())?;
        Ok(format!(
            "In misère Nim the player to move loses when the nim-sum is 0 and some heap exceeds 1, \
             or when it is 1 and none does (Bouton). {}\n\n{}\n{}",
            lists::NIM.grounds(Convention::Misere),
            columns(&heap_terms(&sum.concat(), |heap| heap), 0),
            conclusion(outcome, winning)
        ))
    }
}
