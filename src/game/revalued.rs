//! Games whose values are no nimbers: those that may not end, and those whose moves are counted.

use std::sync::Arc;

use super::Game;
use crate::error::Result;
use crate::nimber::{Lengths, Measure};
use crate::rules::{Ruleset, Visit, Visited};
use crate::table::{Bounds, Shape};

/// The positions and the moves of a `plain` game, and none of its structure. Every kernel for nimbers and every
/// prover starts from that structure, so none can be applied by mistake.
#[derive(Debug)]
pub(crate) struct Revalued {
    pub(crate) plain: Game,
    /// `None` for a loopy game.
    pub(crate) lengths: Option<Lengths>,
}

impl Ruleset for Revalued {
    fn canonical(&self) -> String {
        format!(
            "{}; {}",
            self.lengths.map_or("loopy", |it| it.measure.name()),
            self.plain.canonical()
        )
    }

    fn describe(&self) -> String {
        self.plain.describe() + if self.lengths.is_none() { " Endless play is a draw." } else { "" }
    }

    fn dimension(&self) -> usize {
        self.plain.rules.dimension()
    }

    fn options(&self, position: &[i64], visit: &mut Visit) -> Visited {
        self.plain.rules.options(position, visit)
    }

    fn shape(&self, bounds: &Bounds) -> Result<Arc<dyn Shape>> {
        self.plain.rules.shape(bounds)
    }

    fn kinds(&self) -> Vec<String> {
        self.plain.rules.kinds()
    }

    fn rule_text(&self) -> Option<String> {
        self.plain
            .rules
            .rule_text()
            .filter(|_| self.lengths.is_none())
            .map(|text| format!("loopy\n{text}"))
    }

    fn rule_text_is_exact(&self) -> bool {
        false
    }
}

impl Game {
    /// Asks for remoteness or suspense. The game's tables then hold those numbers in the place of nimbers, and
    /// so does `g` in a claim. No move may leave a sum.
    ///
    /// ```
    /// use nimbers::{Bounds, Game, Measure, Outcome, Settings};
    ///
    /// let game = Game::parse("sub:1,2")?.with_measure(Measure::Remoteness);
    /// let table = nimbers::table(&game, &Bounds::up_to(10), &Settings::default())?;
    /// assert_eq!((table.length(&[9]), table.outcome(&[9])), (Some(6), Some(Outcome::P)));
    /// # Ok::<(), nimbers::Error>(())
    /// ```
    #[must_use]
    pub fn with_measure(self, measure: Measure) -> Self {
        let plain = self.unmeasured().clone().with_outcomes(false);
        let lengths = Some(Lengths { measure, misere: plain.is_misere() });
        Self { name: self.name, ..Self::new(Revalued { plain, lengths }) }
    }

    /// This game, with endless play a draw.
    pub(crate) fn loopy(self) -> Self {
        Self { name: self.name.clone(), ..Self::new(Revalued { plain: self, lengths: None }) }
    }

    /// What the game's tables hold, if they count moves.
    pub(crate) fn lengths(&self) -> Option<Lengths> {
        self.rules.revalued().map_or_else(|| self.recorded()?.lengths, |it| it.lengths)
    }

    /// The game as it was before [`Self::with_measure`].
    pub(crate) fn unmeasured(&self) -> &Self {
        self.rules.revalued().filter(|it| it.lengths.is_some()).map_or(self, |it| &it.plain)
    }

    /// The game that has the structure of the rules, if this one has not.
    pub(crate) fn plain(&self) -> Option<&Self> {
        self.rules.revalued().map(|it| it.plain.plain().unwrap_or(&it.plain))
    }

    /// Whether play may go on for ever, with the same moves for both players.
    pub(crate) fn has_cycles(&self) -> bool {
        self.rules.revalued().is_some_and(|it| it.lengths.is_none())
            || self.rules.cyclic_graph().is_some()
    }

    /// Whether the positions are lists, whatever their values are.
    pub(crate) fn has_lists(&self) -> bool {
        self.plain().unwrap_or(self).list_rules().is_some()
    }
}
