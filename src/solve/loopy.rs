//! Normal play of a sum in which some part may not end, by generalised nimbers.
//!
//! A move to a lost position keeps the win, and such moves may still go round for ever. So each position with a
//! finite value has a *height*: that value, and then the step at which retrograde analysis found it. Whatever
//! the opponent does in a lost sum, some winning answer lowers the total height or shortens a part that ends.
//! The lowest of the winning moves therefore makes progress.

use itertools::Itertools;

use super::conclusion;
use super::nim_sum::{evaluator, xor_of};
use super::terms::TermGraph;
use crate::error::Result;
use crate::fill::retrograde::Retrograde;
use crate::game::notation::State;
use crate::game::strategy::{Evaluator, Method, VisitMove};
use crate::game::{Game, Move};
use crate::nimber::{GeneralisedNimber, Nimber, Outcome};
use crate::rules::{Halt, Visited};
use crate::settings::Settings;

/// An explanation lists no more parts than this.
const MOST_EXPLAINED: usize = 60;

const NOTHING: GeneralisedNimber = GeneralisedNimber::Finite(Nimber(0));

enum Part<'a> {
    Ending(Box<dyn Evaluator + 'a>),
    /// Its values, once it has seen a state.
    Loopy(Option<Box<(TermGraph<'a>, Retrograde)>>),
}

/// The value of a state, and the sums of the two numbers of its terms' heights.
type Valued = (GeneralisedNimber, [i64; 2]);

pub(super) struct LoopySum<'a> {
    parts: Vec<(&'a Game, Part<'a>)>,
    settings: &'a Settings,
}

impl<'a> LoopySum<'a> {
    pub(super) fn new(games: &[&'a Game], settings: &'a Settings) -> Self {
        let part = |&game: &&'a Game| match game.has_cycles() {
            true => (game, Part::Loopy(None)),
            false => (game, Part::Ending(evaluator(game, settings))),
        };
        Self { parts: games.iter().map(part).collect(), settings }
    }

    fn value(&mut self, part: usize, state: &[i64]) -> Result<Valued> {
        let (game, known) = match &mut self.parts[part] {
            (_, Part::Ending(values)) => {
                return Ok((
                    GeneralisedNimber::Finite(Nimber(xor_of(&values.terms(state)?))),
                    [0; 2],
                ));
            }
            (game, Part::Loopy(known)) => (*game, known),
        };
        if known.as_ref().is_none_or(|known| known.0.numbers(state).is_none()) {
            let graph = TermGraph::new(game, state, self.settings)?;
            let solved = Retrograde::nimbers(graph.moves(), self.settings)?;
            *known = Some(Box::new((graph, solved)));
        }
        let (graph, solved) = &**known.as_ref().expect("just solved");
        let add = |(value, [values, steps]): Valued, term: usize| {
            let (own, step) = solved.finite(term).unwrap_or_default();
            (
                value ^ solved.nimber(graph.moves(), term),
                [values + i64::from(own), steps + i64::from(step)],
            )
        };
        Ok(graph.numbers(state).expect("just solved").into_iter().fold((NOTHING, [0; 2]), add))
    }

    fn values(&mut self, sum: &[State]) -> Result<Vec<Valued>> {
        sum.iter().enumerate().map(|(part, state)| self.value(part, state)).collect()
    }

    fn total(&mut self, sum: &[State]) -> Result<GeneralisedNimber> {
        Ok(self.values(sum)?.into_iter().fold(NOTHING, |total, part| total ^ part.0))
    }

    /// The moves in the loopy parts that leave this `outcome`, each with what it adds to the height, the
    /// lowest first.
    fn loopy_moves(
        &mut self,
        sum: &[State],
        outcome: Outcome,
    ) -> Result<Vec<([i64; 2], usize, State)>> {
        let (values, mut moves) = (self.values(sum)?, Vec::new());
        for part in 0..sum.len() {
            let (game, Part::Loopy(_)) = self.parts[part] else { continue };
            let others = values.iter().enumerate().filter(|it| it.0 != part);
            let others = others.fold(NOTHING, |total, (_, it)| total ^ it.0.clone());
            let visited = game.notation().moves(&sum[part], &mut |state| {
                let (value, height) = self.value(part, state)?;
                if (value ^ others.clone()).outcome() == outcome {
                    moves.push((
                        [0, 1].map(|it| height[it] - values[part].1[it]),
                        part,
                        state.to_vec(),
                    ));
                }
                Ok(())
            });
            visited.or_else(Halt::into_result)?;
        }
        Ok(moves.into_iter().sorted_by_key(|it| it.0).collect())
    }
}

impl Method for LoopySum<'_> {
    fn outcome(&mut self, sum: &[State]) -> Result<Outcome> {
        Ok(self.total(sum)?.outcome())
    }

    fn nimber(&mut self, sum: &[State]) -> Result<Option<u64>> {
        Ok(if let GeneralisedNimber::Finite(nimber) = self.total(sum)? {
            Some(nimber.0)
        } else {
            None
        })
    }

    fn generalised_nimber(&mut self, sum: &[State]) -> Result<Option<GeneralisedNimber>> {
        self.total(sum).map(Some)
    }

    fn winning_moves(&mut self, sum: &[State], visit: &mut VisitMove) -> Visited {
        let moves = self.loopy_moves(sum, Outcome::P)?;
        let (lower, higher) = moves.split_at(moves.partition_point(|it| it.0 < [0; 2]));
        lower.iter().try_for_each(|(_, part, state)| visit(*part, state))?;
        // A move in a part that ends leaves the height as it is.
        let change = self.nimber(sum)?;
        for (part, (_, own)) in self.parts.iter_mut().enumerate() {
            if let (Part::Ending(values), Some(change)) = (own, change) {
                values.moves_changing(&sum[part], change, &mut |state| visit(part, state))?;
            }
        }
        higher.iter().try_for_each(|(_, part, state)| visit(*part, state))
    }

    fn best_defence(&mut self, state: &[i64]) -> Option<State> {
        self.loopy_moves(&[state.to_vec()], Outcome::D).ok()?.into_iter().next().map(|it| it.2)
    }

    fn explain(&mut self, sum: &[State], winning: Option<&Move>) -> Result<String> {
        let mut text = "Play may not end, so the values are generalised nimbers, found backwards from the ends. \
             An infinite one lists the finite values of its options.\n\n"
            .to_owned();
        for (part, (value, _)) in self.values(sum)?.into_iter().enumerate().take(MOST_EXPLAINED) {
            let game = self.parts[part].0;
            text += &format!("  {game} {}: {value}\n", game.notation().write(&sum[part]));
        }
        let total = self.total(sum)?;
        text += &format!("\nThe whole is worth {total}. {}", conclusion(total.outcome(), winning));
        if winning.is_some() {
            text += "Always playing the first winning move ends the game. The others keep the win, and may put it off.\n";
        }
        let drawing = (total.outcome() == Outcome::D)
            .then(|| self.loopy_moves(sum, Outcome::D))
            .transpose()?;
        if let Some((_, part, state)) = drawing.iter().flatten().next() {
            let words = self.parts[*part].0.notation().words(&sum[*part], state);
            text += &format!("One move keeps the draw: {words}.\n");
        }
        Ok(text)
    }
}
