//! Misère play, in which values do not add: a table for a position that stays in one piece, and
//! otherwise a search over sums.

use super::tabulated::{look_up, table_to};
use super::{ByQuotient, Judged, conclusion};
use crate::error::Result;
use crate::fill::{MisereSums, PositionSearch, reach};
use crate::game::notation::State;
use crate::game::strategy::{Judge, Method, MoveBudget, VisitMove};
use crate::game::{Game, Move};
use crate::nimber::Outcome;
use crate::proof::Quotient;
use crate::rules::{Ruleset, Visited};
use crate::settings::Settings;
use crate::table::Table;
use crate::tabulate::quotient::inform;

pub(crate) fn method<'a>(games: &[&'a Game], settings: &'a Settings) -> Box<dyn Method + 'a> {
    let plain = match *games {
        [game] if !game.rules.splits() && game.rules.pieces().is_none() => {
            Judged::method(game, Planned::new(game, settings), settings)
        }
        _ => Box::new(Searched::new(games, settings)),
    };
    ByQuotient::or(plain, games, settings)
}

/// The search over sums of game trees, which works for any games.
pub(crate) struct Searched<'a> {
    parts: Vec<(&'a Game, PositionSearch<'a>)>,
    sums: MisereSums<'a>,
    pub(crate) settings: &'a Settings,
    quotient: Option<Quotient>,
    /// Whether a sum has been found to be within reach. Those that follow are its options.
    is_in_reach: bool,
}

pub(crate) const SEARCHED: &str =
    "Misère values do not add, so the whole position is searched move by move.";

/// The rules whose positions [`pieces`] gives.
pub(crate) fn piece_rules(game: &Game) -> &dyn Ruleset {
    game.rules.pieces().map_or(&*game.rules, |pieces| pieces.rules())
}

/// Positions that, side by side, have exactly the moves of `state`.
pub(crate) fn pieces(game: &Game, state: &[i64], settings: &Settings) -> Result<Vec<State>> {
    let pieces = match game.rules.pieces() {
        Some(pieces) => pieces.of(state)?,
        None => state.chunks(game.rules.dimension()).map(<[i64]>::to_vec).collect(),
    };
    let largest = pieces.iter().flatten().copied().fold(0, i64::max);
    MisereSums::require_room(largest, settings)?;
    Ok(pieces)
}

impl<'a> Searched<'a> {
    pub(crate) fn new(games: &[&'a Game], settings: &'a Settings) -> Self {
        let parts =
            games.iter().map(|&game| (game, PositionSearch::new(piece_rules(game), settings)));
        let sums = MisereSums::new(settings);
        Self { parts: parts.collect(), sums, settings, quotient: None, is_in_reach: false }
    }

    /// A search that stops at the sums within the reach of `quotient`, which all `games` share.
    pub(super) fn knowing(
        quotient: &Quotient,
        games: &[&'a Game],
        settings: &'a Settings,
    ) -> Result<Self> {
        let mut new = Self::new(games, settings);
        inform(&mut new.sums, &mut new.parts[0].1, piece_rules(games[0]), quotient)?;
        Ok(Self { quotient: Some(quotient.clone()), ..new })
    }

    /// Who wins the sum of `pieces`, each of which belongs to the part with that index in `parts`.
    fn outcome_of_pieces(&mut self, parts: &[usize], pieces: &[State]) -> Result<Outcome> {
        let mut trees = Vec::new();
        for (&part, piece) in parts.iter().zip(pieces) {
            trees.push(self.sums.tree(&mut self.parts[part].1, piece)?);
        }
        self.sums.outcome(&trees)
    }

    fn require_reach(&self, parts: &[usize], pieces: &[State]) -> Result<()> {
        let games: Vec<_> = self.parts.iter().map(|part| part.0).collect();
        let rules = parts.iter().map(|&part| piece_rules(games[part]));
        let sum: Vec<_> = rules.zip(pieces.iter().map(Vec::as_slice)).collect();
        reach::require_reach(&sum, self.settings, |pieces, settings, bytes| {
            let mut trial = match &self.quotient {
                Some(quotient) => Searched::knowing(quotient, &games, settings)?,
                None => Searched::new(&games, settings),
            };
            let before = trial.sums.bytes();
            let outcome = trial.outcome_of_pieces(parts, pieces);
            *bytes = trial.sums.bytes() - before;
            outcome.map(drop)
        })
    }

    pub(crate) fn wins(&mut self, state: &[i64]) -> Result<bool> {
        Ok(self.outcome(&[state.to_vec()])? == Outcome::N)
    }
}

impl Method for Searched<'_> {
    fn outcome(&mut self, sum: &[State]) -> Result<Outcome> {
        let (mut parts, mut all) = (Vec::new(), Vec::new());
        for (part, ((game, _), state)) in self.parts.iter().zip(sum).enumerate() {
            all.extend(pieces(game, state, self.settings)?);
            parts.resize(all.len(), part);
        }
        if !self.is_in_reach {
            self.require_reach(&parts, &all)?;
            self.is_in_reach = true;
        }
        self.outcome_of_pieces(&parts, &all)
    }

    fn winning_moves(&mut self, sum: &[State], visit: &mut VisitMove) -> Visited {
        let mut budget = MoveBudget::new(self.settings);
        (0..sum.len()).try_for_each(|part| {
            let (game, mut after) = (self.parts[part].0, sum.to_vec());
            game.notation().moves(&sum[part], &mut |state| {
                budget.spend()?;
                after[part] = state.to_vec();
                if self.outcome(&after)? == Outcome::P { visit(part, state) } else { Ok(()) }
            })
        })
    }

    fn explain(&mut self, sum: &[State], winning: Option<&Move>) -> Result<String> {
        Ok(format!("{SEARCHED}\n{}", conclusion(self.outcome(sum)?, winning)))
    }
}

/// A game that never splits, from a table where it has an order to fill one in.
pub(crate) struct Planned<'a> {
    table: Option<Table>,
    searched: Searched<'a>,
}

impl<'a> Planned<'a> {
    pub(crate) fn new(game: &'a Game, settings: &'a Settings) -> Self {
        Self { table: None, searched: Searched::new(&[game], settings) }
    }
}

impl Judge for Planned<'_> {
    fn wins(&mut self, state: &[i64]) -> Result<bool> {
        let game = self.searched.parts[0].0;
        if state.len() != game.rules.dimension() {
            return self.searched.wins(state);
        }
        if self.table.is_none() {
            self.table = table_to(game, state, self.searched.settings)?;
        }
        let value = look_up(self.table.as_ref(), state);
        value.map_or_else(|| self.searched.wins(state), |value| Ok(value != 0))
    }

    fn source(&self) -> String {
        SEARCHED.to_owned()
    }
}
