//! Games that users state in a file. One that is a heap game gets that game's shortcuts.

use super::prelude::*;
use crate::expr::Binding;
use crate::rules::file::{Parameters, RuleFile, RuleText};

impl RuleText {
    /// The game, with `bindings` in the place of the defaults of the parameters that they name.
    pub(crate) fn game(&self, bindings: &[(String, Binding)]) -> Result<Game> {
        let game = match self.has_lists() {
            true => self.list_rules(&Parameters::all_bound(bindings)).map(Game::of_lists),
            false => self.compile(bindings).map(Game::of_file),
        }?;
        if self.is_loopy && game.rules.splits() {
            return Err(Error::input(format_args!(
                "{game} is loopy, so no move may leave a sum; hold the parts in one list, or remove the line `loopy`"
            )));
        }
        Ok(if self.is_loopy { game.loopy() } else { game })
    }
}

impl Shortcuts for RuleFile {
    fn notation<'a>(&'a self, game: &'a Game) -> Option<Box<dyn Notation + 'a>> {
        self.heap_rules()?.notation(game)
    }

    fn evaluator<'a>(&'a self, settings: &'a Settings) -> Option<Box<dyn Evaluator + 'a>> {
        self.heap_rules()?.evaluator(settings)
    }

    fn method<'a>(&'a self, games: &[&'a Game], settings: &'a Settings) -> OwnMethod<'a> {
        self.heap_rules().map_or(Ok(None), |rules| rules.method(games, settings))
    }
}
