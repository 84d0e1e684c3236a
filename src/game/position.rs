//! A position of a game, and the moves from it.

use std::fmt;
use std::path::Path;

use super::Game;
use super::notation::{State, items};
use crate::error::{Error, Result};
use crate::io::allowance::Allowance;
use crate::io::text;
use crate::rules::{Halt, Visit, Visited};
use crate::settings::Settings;

/// An error quotes this many characters of a position, which may have megabytes.
const LONGEST_QUOTE: usize = 200;

/// A position of a game. It displays in the notation that [`Position::parse`] reads.
///
/// ```
/// use nimbers::Position;
///
/// let position = Position::parse(&"nim".parse()?, "1, 3, 5")?;
/// assert_eq!(position.to_string(), "1,3,5");
/// assert_eq!(position.read_move("1,3,2")?.words, "take 3 from heap 3, leaving 2");
/// # Ok::<(), nimbers::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Position {
    game: Game,
    pub(crate) state: State,
}

/// A legal move.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Move {
    /// The index of the part of a sum that it is made in, from 0.
    pub part: usize,
    /// The move in words, such as "take 2 from heap 1, leaving 3".
    pub words: String,
    /// What it leaves of that part.
    pub position: Position,
}

impl Position {
    /// Reads a position such as `1,3,5,7`, `HTHH`, `20/2,9` or `2L,5R`, whichever suits `game`.
    ///
    /// The size `3,7` of `cram` gives the empty board of `cram:3x7`, which is then [`Self::game`].
    pub fn parse(game: &Game, text: &str) -> Result<Self> {
        let (game, text) = (game.unmeasured(), text.trim_start_matches('\u{feff}').trim());
        let state = game.notation().read(text);
        let state = state.map_err(|error| {
            let shown: String = text.chars().take(LONGEST_QUOTE).collect();
            let more = if shown.len() < text.len() { "…" } else { "" };
            let shown = shown.replace('\n', " ");
            error.within(format_args!("`{shown}{more}` is not a position of {game}"))
        })?;
        Ok(match game.rules.stands_for(&state)? {
            Some((board, state)) => Self { game: board.with_convention(game.convention), state },
            None => Self { game: game.clone(), state },
        })
    }

    /// As [`Self::parse`], for a position that is too long to type: the text of the file `path`,
    /// or of standard input if that is `-`. A line that begins with `# ` is a comment.
    pub fn read(game: &Game, path: impl AsRef<Path>, settings: &Settings) -> Result<Self> {
        let text = text::read_within(path.as_ref(), &mut Allowance::new(settings))
            .map_err(|error| error.within(path.as_ref().display()))?;
        let is_used = |line: &&str| !line.is_empty() && !line.starts_with("# ");
        let lines: Vec<_> = text.lines().map(str::trim).filter(is_used).collect();
        match lines[..] {
            [] => Err(Error::input("the input is empty; it should hold a position")),
            // Programming contests put the number of heaps on a line of its own.
            [first, rest]
                if items(rest).is_ok_and(|it| it.len() > 1 && first.parse() == Ok(it.len())) =>
            {
                Err(Error::input(format_args!(
                    "the first line, `{first}`, may count the numbers on the second; remove it if \
                     it does, and otherwise put all the numbers on one line"
                )))
            }
            _ => Self::parse(game, &lines.join("\n")),
        }
    }

    /// The game that it belongs to.
    pub fn game(&self) -> &Game {
        &self.game
    }

    /// A picture in lines of text, unless the position is too large or has no shape.
    pub fn drawing(&self) -> Option<String> {
        self.game.notation().draw(&self.state)
    }

    /// Whether the words of a move name cells, which only [`Self::drawing`] shows.
    pub fn has_named_cells(&self) -> bool {
        self.game.notation().has_named_cells()
    }

    /// The first `most` legal moves. There are none when the game is over.
    pub fn moves(&self, most: usize) -> Result<Vec<Move>> {
        self.first_moves(most, |visit| self.game.notation().moves(&self.state, visit))
    }

    /// The first `most` different moves to the states that `list` visits.
    pub(crate) fn first_moves(
        &self,
        most: usize,
        list: impl FnOnce(&mut Visit) -> Visited,
    ) -> Result<Vec<Move>> {
        let (mut moves, mut seen) = (Vec::new(), std::collections::HashSet::new());
        let visited = list(&mut |option| {
            if moves.len() < most && seen.insert(option.to_vec()) {
                moves.push(self.move_to(0, option.to_vec()));
            }
            if moves.len() == most { Err(Halt::Enough) } else { Ok(()) }
        });
        visited.or_else(Halt::into_result).map(|()| moves)
    }

    /// Reads a move, given as the position that it leaves or as [`Self::move_prompt`] says.
    /// An illegal move is an error.
    pub fn read_move(&self, text: &str) -> Result<Move> {
        Ok(self.move_to(0, self.game.notation().read_move(&self.state, text.trim())?))
    }

    /// What to ask a player for, such as "the number to erase".
    pub fn move_prompt(&self) -> &'static str {
        self.game.notation().prompt()
    }

    pub(crate) fn move_to(&self, part: usize, state: State) -> Move {
        let words = self.game.notation().words(&self.state, &state);
        Move { part, words, position: self.with_state(state) }
    }

    pub(crate) fn with_state(&self, state: State) -> Self {
        Self { game: self.game.clone(), state }
    }
}

impl fmt::Display for Position {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.pad(&self.game.notation().write(&self.state))
    }
}
