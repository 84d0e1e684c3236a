//! What a game may offer beyond its moves. Every command also works without any of it.

use super::notation::{Notation, State};
use super::strategy::{Evaluator, Method};
use super::{Class, FirstMoves, Game, Revalued};
use crate::error::Result;
use crate::fill::retrograde::Adjacency;
use crate::rules::Ruleset;
use crate::settings::Settings;
use crate::table::{Bounds, Table};

/// A table from a game's own kernel, or `None` to leave it to the general ones.
pub(crate) type OwnTable = Result<Option<Table>>;

/// A game's own way to decide a sum, or `None` to leave it to the general ones.
pub(crate) type OwnMethod<'a> = Result<Option<Box<dyn Method + 'a>>>;

/// A game's own notation, kernel and formulas. Where a method takes a `game`, that is the [`Game`]
/// that holds these rules.
pub(crate) trait Shortcuts: Ruleset {
    fn class(&self) -> Class<'_> {
        Class::of(self)
    }

    fn revalued(&self) -> Option<&Revalued> {
        None
    }

    /// The moves by the number of their position, if the game is a graph with a cycle and the same moves for
    /// both players. A term of its notation begins with that number.
    fn cyclic_graph(&self) -> Option<&Adjacency> {
        None
    }

    /// How positions are written, drawn and moved between, if not as coordinates.
    fn notation<'a>(&'a self, _game: &'a Game) -> Option<Box<dyn Notation + 'a>> {
        None
    }

    /// The table within `bounds`, if the game has a kernel of its own for it.
    fn own_table(&self, _game: &Game, _bounds: &Bounds, _settings: &Settings) -> OwnTable {
        Ok(None)
    }

    /// The nimbers of positions in normal play, from formulas or kernels of the game's own.
    fn evaluator<'a>(&'a self, _settings: &'a Settings) -> Option<Box<dyn Evaluator + 'a>> {
        None
    }

    /// A way to decide the whole sum of `games`, of which this game is a part. It fails if this
    /// game cannot be a part of that sum.
    fn method<'a>(&'a self, _games: &[&'a Game], _settings: &'a Settings) -> OwnMethod<'a> {
        Ok(None)
    }

    /// How a position in the game's notation falls into pieces that a search can take, unless it
    /// is already a list of this ruleset's positions.
    fn pieces(&self) -> Option<Pieces<'_>> {
        None
    }

    /// The game and the state that a position stands for, if it only names the start of another
    /// game, as a size names an empty board. The moves are then that game's.
    fn stands_for(&self, _position: &[i64]) -> Result<Option<(Game, State)>> {
        Ok(None)
    }

    /// `bounds`, with a default end that suits the cost of misère play.
    fn misere_bounds(&self, bounds: &Bounds) -> Result<Bounds> {
        Ok(bounds.clone())
    }

    /// Whether a checkpoint can keep the work of finding who wins, though not that of the nimbers.
    fn keeps_outcomes(&self) -> bool {
        false
    }

    /// Whether play begins from one board, which the notation calls `empty`.
    fn is_one_board(&self) -> bool {
        matches!(self.class(), Class::Board | Class::Strips { has_every_length: false, .. })
    }

    /// The value of each first move, if the game is played on one board.
    fn first_moves(&self, _game: &Game, _settings: &Settings) -> Result<Option<FirstMoves>> {
        Ok(None)
    }

    /// The figures of the game that a claim may name, such as `rows`.
    fn constants(&self) -> Vec<(String, i64)> {
        Vec::new()
    }

    /// Something in the game's file that is valid but may be a slip.
    fn warning(&self) -> Option<String> {
        None
    }
}

/// A heap game, and one of its kinds if it has any.
#[derive(Debug)]
pub(crate) struct Heaps {
    pub(crate) game: Game,
    pub(crate) kind: Option<usize>,
}

impl Heaps {
    /// The heaps of `game` that are of the `kind` with this name.
    pub(crate) fn new(game: Game, kind: &str) -> Self {
        Self { kind: game.rules.kinds().iter().position(|name| name == kind), game }
    }

    pub(crate) fn position(&self, size: i64) -> State {
        self.kind.map(|kind| kind as i64).into_iter().chain([size]).collect()
    }
}

/// Cuts a position as people write it into positions that, side by side, have exactly its moves.
pub(crate) struct Pieces<'a> {
    rules: &'a dyn Ruleset,
    cut: Box<Cut<'a>>,
}

type Cut<'a> = dyn Fn(&[i64]) -> Result<Vec<State>> + 'a;

impl<'a> Pieces<'a> {
    pub(crate) fn new(
        rules: &'a dyn Ruleset,
        cut: impl Fn(&[i64]) -> Result<Vec<State>> + 'a,
    ) -> Self {
        Self { rules, cut: Box::new(cut) }
    }

    /// The rules of the pieces.
    pub(crate) fn rules(&self) -> &'a dyn Ruleset {
        self.rules
    }

    /// The pieces of `state`, each a position of [`Self::rules`].
    pub(crate) fn of(&self, state: &[i64]) -> Result<Vec<State>> {
        (self.cut)(state)
    }
}
