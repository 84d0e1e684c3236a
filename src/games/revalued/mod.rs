//! The tables of loopy games, and those of remoteness and suspense.

#[cfg(test)]
mod tests;

use super::prelude::*;
use crate::fill::retrograde::{Adjacency, Followers, Retrograde};
use crate::fill::{self, Wanted};
use crate::game::{Position, Revalued};
use crate::nimber::{GeneralisedNimber, Lengths, Measure, Nimber};
use crate::solve::{StateGraph, moves_of};
use crate::table::Generalised;

/// The values that are packed at a time.
const CHUNK: usize = 1 << 12;

/// The steps of listing the moves on one board of a table of sizes: a few seconds.
const BOARD_STEPS: u64 = 1 << 24;

impl Shortcuts for Revalued {
    fn revalued(&self) -> Option<&Revalued> {
        Some(self)
    }

    fn notation<'a>(&'a self, _game: &'a Game) -> Option<Box<dyn Notation + 'a>> {
        Some(self.plain.notation())
    }

    fn own_table(&self, game: &Game, bounds: &Bounds, settings: &Settings) -> OwnTable {
        let shape = self.shape(bounds)?;
        let Some(lengths) = self.lengths else {
            let followers = Followers::of_table(moves_of(game), &*shape, settings)?;
            return retrograde_table(game, shape, &followers.moves, settings).map(Some);
        };
        let values = lengths_of(&self.plain, (&*shape, bounds), lengths, settings)?;
        let mut table = Table::new(shape, values);
        table.lengths = Some(lengths);
        Ok(Some(table))
    }

    fn constants(&self) -> Vec<(String, i64)> {
        self.plain.rules.constants()
    }

    fn warning(&self) -> Option<String> {
        self.plain.warning()
    }
}

/// The outcomes of `shape`, whose positions are the first that have these `moves`. Under normal play they come
/// with their generalised nimbers, unless only outcomes were asked for.
pub(super) fn retrograde_table(
    game: &Game,
    shape: Arc<dyn Shape>,
    moves: &Adjacency,
    settings: &Settings,
) -> Result<Table> {
    let has_nimbers = !game.is_misere() && !game.only_outcomes;
    let solved = match has_nimbers {
        true => Retrograde::nimbers(moves, settings)?,
        false => Retrograde::under(game.convention, moves, settings)?,
    };
    let len = shape.len() as usize;
    let mut table =
        Table::of_outcomes(shape, packed(len, |position| solved.outcome(moves, position) as u32));
    if has_nimbers {
        // A finite value is its own index.
        let largest =
            (0..len).filter_map(|position| Some(solved.finite(position)?.0)).max().unwrap_or(0);
        let mut all = Generalised::default();
        all.values
            .extend((0..=largest).map(|value| GeneralisedNimber::Finite(Nimber(value.into()))));
        all.indexes = packed(len, |position| match solved.finite(position) {
            Some((value, _)) => value,
            None => all.values.insert_full(solved.nimber(moves, position)).0 as u32,
        });
        table.generalised = Some(all);
    }
    Ok(table)
}

fn packed(len: usize, mut value: impl FnMut(usize) -> u32) -> Packed {
    let (mut all, mut chunk) = (Packed::default(), Vec::new());
    for start in (0..len).step_by(CHUNK) {
        chunk.clear();
        chunk.extend((start..len.min(start + CHUNK)).map(&mut value));
        all.extend_from_slice(&chunk);
    }
    all
}

/// The remoteness or the suspense of the positions of `shape`, from the kernel that suits the `game`.
fn lengths_of(
    game: &Game,
    (shape, bounds): (&dyn Shape, &Bounds),
    lengths: Lengths,
    settings: &Settings,
) -> Result<Packed> {
    let (rules, name) = (&*game.rules, lengths.measure.name());
    if rules.splits() {
        return Err(Error::input(format_args!(
            "{name} does not add, and a move in {game} can leave a sum; for one position, `solve --explain` says how long it lasts"
        )));
    }
    if game.has_players() && !game.has_cycles() {
        return Err(Error::input(format_args!(
            "{name} needs the same moves for both players and no stated results, which {game} lacks; `table` says who wins"
        )));
    }
    if let Class::Sizes { .. } | Class::Strips { .. } = game.class() {
        let of_board = |size: &[i64]| {
            let board = [Position::parse(game, &commas(size))?];
            let (graph, start) = settings
                .within_steps(BOARD_STEPS, |it| StateGraph::of(&board, it))?
                .ok_or_else(|| {
                    Error::limit(format_args!(
                        "{name} needs every position of a board, and {} has too many; lower --to",
                        board[0].game()
                    ))
                })?;
            Ok(graph.moves().lengths(lengths).expect("play on a board ends")[start].into())
        };
        // The largest board goes first, so that a table past the limit is soon refused.
        let last = shape.position(shape.len() - 1);
        let largest = of_board(&last)?;
        return fill::each_position(shape, 1, settings, |size| {
            if size == last { Ok(largest) } else { of_board(size) }
        });
    }
    if let Some(lists) = game.list_rules() {
        return fill::lists::fill(lists, shape, Wanted::Lengths(lengths), settings);
    }
    if !game.has_cycles()
        && let Some(values) =
            fill::lengths((rules, game.rule_file().as_deref()), bounds, lengths, settings)?
    {
        return Ok(values);
    }
    let (moves, len) =
        (Followers::of_table(moves_of(game), shape, settings)?.moves, shape.len() as usize);
    if let Ok(values) = moves.lengths(lengths) {
        return Ok(packed(len, |position| values[position]));
    }
    if lengths.measure == Measure::Suspense {
        return Err(Error::input(format_args!(
            "play in {game} can go round in a cycle, so a winner could delay for ever; take --remoteness"
        )));
    }
    let solved = Retrograde::under(game.convention, &moves, settings)?;
    match (0..len).filter(|&position| solved.outcome(&moves, position) == Outcome::D).count() {
        0 => Ok(packed(len, |position| solved.remoteness(&moves, position).expect("no draw"))),
        draws => Err(Error::input(format_args!(
            "a draw has no remoteness, and {draws} of these positions of {game} are drawn; choose others, or ask \
             `solve --explain` about one"
        ))),
    }
}
