//! Games whose moves come from a caller's function, such as one written in Python.
//!
//! The caller numbers the positions as it meets them. In a state, the position with number k is
//! −1 − k followed by zeros, which leaves the coordinates from 0 up for the positions of a table.

use std::collections::HashSet;
use std::fmt;
use std::sync::{Mutex, MutexGuard, PoisonError};

use super::prelude::*;
use crate::error::ErrorKind;
use crate::fill::depth_first::{DepthFirst, ON_PATH, Positions, require_room};
use crate::fill::each_position;
use crate::game::coordinates::Coordinates;
use crate::game::notation::{find_move, read_number};

/// How far a table reaches by default, with one coordinate and with more.
const DEFAULT_SPANS: (u64, u64) = (100, 7);

/// An estimate of what a position takes, most of it in the caller's own numbering.
const POSITION_BYTES: usize = 256;

/// A line of play of more new positions than this is taken for one that never ends. The caller's
/// function takes some seconds to get so far.
const LONGEST_PLAY: usize = 1 << 22;

/// The moves of a game whose positions the caller numbers, from 0 on and without large gaps.
///
/// This makes a [`Game`] that every command takes; see [`Game::from_options`]. A method that gives
/// `None` ends the job with [`ErrorKind::Cancelled`].
pub trait NumberedRules: Send + Sync {
    /// What each move from `position` leaves: a sum of positions, which is empty if the game ends.
    fn options(&self, position: usize) -> Option<Vec<Vec<usize>>>;

    /// The number of the position that a table shows at these `coordinates`.
    fn at(&self, coordinates: &[i64]) -> Option<usize>;

    /// The position as people write it.
    fn write(&self, position: usize) -> String;
}

impl Game {
    /// The game with these `rules`, whose tables have these `coordinates`.
    ///
    /// It remembers every nimber that it finds, and nothing about it can be proved.
    /// [`Position::parse`](crate::Position::parse) reads a position by its number, as `#3`, and a
    /// sum as `#3+#5`.
    ///
    /// ```
    /// use nimbers::{Bounds, Game, Nimber, NumberedRules, Settings};
    ///
    /// struct Halving;
    /// impl NumberedRules for Halving {
    ///     fn options(&self, heap: usize) -> Option<Vec<Vec<usize>>> {
    ///         Some((heap.div_ceil(2)..heap).map(|left| vec![left]).collect())
    ///     }
    ///     fn at(&self, coordinates: &[i64]) -> Option<usize> {
    ///         coordinates[0].try_into().ok()
    ///     }
    ///     fn write(&self, heap: usize) -> String {
    ///         heap.to_string()
    ///     }
    /// }
    /// let game = Game::from_options("halving", &["n"], Halving)?;
    /// let table = nimbers::table(&game, &Bounds::up_to(10), &Settings::default())?;
    /// assert_eq!(table.nimber(&[10]), Some(Nimber(5)));
    /// # Ok::<(), nimbers::Error>(())
    /// ```
    pub fn from_options(
        name: &str,
        coordinates: &[impl AsRef<str>],
        rules: impl NumberedRules + 'static,
    ) -> Result<Self> {
        let columns: Vec<_> = coordinates.iter().map(|it| it.as_ref().to_owned()).collect();
        let is_taken = |name: &&String| ["g", "P", "G", "kind"].contains(&name.as_str());
        let usable: HashSet<_> = columns.iter().filter(|name| !is_taken(name)).collect();
        if columns.is_empty() || usable.len() < columns.len() {
            return Err(Error::input(
                "give the coordinates different names, at least one, and none of g, P, G and kind",
            ));
        }
        let (rules, nimbers) = (Box::new(rules), Mutex::default());
        let numbered = Numbered { name: name.to_owned(), columns, rules, nimbers };
        Ok(Self { name: name.into(), ..Self::new(numbered) })
    }
}

struct Numbered {
    name: String,
    columns: Vec<String>,
    rules: Box<dyn NumberedRules>,
    /// By number. The lock is never held while `rules` runs, since that may ask for a nimber too.
    nimbers: Mutex<Vec<Option<u64>>>,
}

fn stopped() -> Error {
    Error::new(ErrorKind::Cancelled, "the game's function stopped the job")
}

impl Numbered {
    fn nimbers(&self) -> MutexGuard<'_, Vec<Option<u64>>> {
        self.nimbers.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn number(&self, position: &[i64]) -> Result<usize> {
        match position[0] {
            ..0 => Ok(!position[0] as usize),
            _ => self.rules.at(position).ok_or_else(stopped),
        }
    }

    fn state(&self, sum: &[usize]) -> State {
        let zeros = || std::iter::repeat_n(0, self.columns.len() - 1);
        sum.iter().flat_map(|&number| [!(number as i64)].into_iter().chain(zeros())).collect()
    }

    fn options_of(&self, position: usize) -> Result<Vec<Vec<usize>>> {
        self.rules.options(position).ok_or_else(stopped)
    }

    fn nimber(&self, position: usize, settings: &Settings) -> Result<u64> {
        let positions = NumberedPositions { game: self, settings, on_path: HashSet::new() };
        DepthFirst::over(positions, settings).nimber(&[position as i64])
    }
}

/// The game as one search sees it, where a position is its number. The nimbers are shared with all
/// other searches, and the path is its own.
struct NumberedPositions<'a> {
    game: &'a Numbered,
    settings: &'a Settings,
    on_path: HashSet<i64>,
}

impl Positions for NumberedPositions<'_> {
    fn options(&self, position: &[i64], visit: &mut Visit) -> Visited {
        let mut parts = Vec::new();
        // In reverse, so that they are searched in the order that the caller chose.
        self.game.options_of(position[0] as usize)?.iter().rev().try_for_each(|sum| {
            parts.clear();
            parts.extend(sum.iter().rev().map(|&part| part as i64));
            visit(&parts)
        })
    }

    fn get(&self, position: &[i64]) -> Option<u64> {
        let nimber = self.game.nimbers().get(position[0] as usize).copied().flatten();
        nimber.or_else(|| self.on_path.contains(&position[0]).then_some(ON_PATH))
    }

    fn open(&mut self, position: &[i64], path: &[i64], _steps: u64) -> Result<()> {
        if path.len() == LONGEST_PLAY {
            return Err(Error::limit(format_args!(
                "play from {} runs for more than {LONGEST_PLAY} moves, to {}, and may never end; \
                 if it does end, ask about a position nearer to the end first",
                self.spell(path),
                self.spell(position)
            )));
        }
        // The caller's function may be slow, so every position is a chance to stop.
        self.settings.check_cancelled()?;
        let mut nimbers = self.game.nimbers();
        let met = nimbers.len().max((position[0] as usize).saturating_add(1));
        require_room(met, met as u128 * POSITION_BYTES as u128, self.settings)?;
        nimbers.resize(met, None);
        self.on_path.insert(position[0]);
        Ok(())
    }

    fn close(&mut self, position: &[i64], value: Option<u64>) {
        self.on_path.remove(&position[0]);
        if value.is_some() {
            self.game.nimbers()[position[0] as usize] = value;
        }
    }

    fn len(&self) -> usize {
        self.game.nimbers().len()
    }

    fn bytes(&self) -> usize {
        self.len() * POSITION_BYTES
    }

    fn spell(&self, position: &[i64]) -> String {
        self.game.rules.write(position[0] as usize)
    }
}

impl fmt::Debug for Numbered {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(&self.canonical())
    }
}

impl Ruleset for Numbered {
    /// No notation reads this, so a saved table is never taken for that of a built-in game.
    fn canonical(&self) -> String {
        format!("the function {}", self.name)
    }

    fn describe(&self) -> String {
        format!("The function {} gives the options of each position.", self.name)
    }

    fn dimension(&self) -> usize {
        self.columns.len()
    }

    fn options(&self, position: &[i64], visit: &mut Visit) -> Visited {
        let options = self.options_of(self.number(position)?)?;
        options.iter().try_for_each(|sum| visit(&self.state(sum)))
    }

    fn splits(&self) -> bool {
        true
    }

    fn shape(&self, bounds: &Bounds) -> Result<Arc<dyn Shape>> {
        let span = if self.columns.len() == 1 { DEFAULT_SPANS.0 } else { DEFAULT_SPANS.1 };
        Ok(Arc::new(Cuboid::within_limit(self.columns.clone(), bounds.axes(&self.columns, span)?)?))
    }
}

impl Shortcuts for Numbered {
    fn notation<'a>(&'a self, _game: &'a Game) -> Option<Box<dyn Notation + 'a>> {
        Some(Box::new(self))
    }

    fn own_table(&self, game: &Game, bounds: &Bounds, settings: &Settings) -> OwnTable {
        if game.is_misere() {
            return Ok(None);
        }
        let shape = self.shape(bounds)?;
        let len = shape.len();
        let bytes = u128::from(len) * POSITION_BYTES as u128;
        settings.require_memory(bytes, format_args!("a table of {len} positions"))?;
        let nimber = |position: &[i64]| self.nimber(self.number(position)?, settings);
        let values = each_position(&*shape, 1, settings, nimber)?;
        Ok(Some(Table::new(shape, values)))
    }

    fn evaluator<'a>(&'a self, settings: &'a Settings) -> Option<Box<dyn Evaluator + 'a>> {
        Some(Box::new(Remembered(self, settings)))
    }
}

struct Remembered<'a>(&'a Numbered, &'a Settings);

impl Evaluator for Remembered<'_> {
    fn terms(&mut self, state: &[i64]) -> Result<Vec<Term>> {
        let Self(game, settings) = *self;
        let term = |position: &[i64]| {
            let number = game.number(position)?;
            Ok(Term { label: game.rules.write(number), nimber: game.nimber(number, settings)? })
        };
        state.chunks(game.dimension()).map(term).collect()
    }

    fn moves_changing(&mut self, state: &[i64], change: u64, visit: &mut Visit) -> Visited {
        let Self(game, settings) = *self;
        for (index, position) in state.chunks(game.dimension()).enumerate() {
            let number = game.number(position)?;
            let target = game.nimber(number, settings)? ^ change;
            for sum in game.options_of(number)? {
                let xor = |all: u64, &part| game.nimber(part, settings).map(|nimber| all ^ nimber);
                if sum.iter().try_fold(0, xor)? == target {
                    visit(&replaced(state, index, game.dimension(), &game.state(&sum)))?;
                }
            }
        }
        Ok(())
    }

    fn source(&self) -> String {
        "The nimbers are computed from the options, for every position that play can reach."
            .to_owned()
    }
}

const FINISHED: &str = "empty";

impl Notation for &Numbered {
    fn read(&self, text: &str) -> Result<State> {
        let number = |term: &str| match term.trim().strip_prefix('#') {
            Some(number) => Ok(read_number(number)? as usize),
            None => Err(Error::input("write a position by its number, as in #3")),
        };
        let terms = text.split('+').filter(|_| text != FINISHED);
        Ok(self.state(&terms.map(number).collect::<Result<Vec<_>>>()?))
    }

    fn write(&self, state: &[i64]) -> String {
        let numbers = state.chunks(self.dimension()).flat_map(|it| self.number(it));
        let terms: Vec<_> = numbers.map(|number| self.rules.write(number)).collect();
        if terms.is_empty() { FINISHED.to_owned() } else { terms.join(" + ") }
    }

    fn moves(&self, state: &[i64], visit: &mut Visit) -> Visited {
        Coordinates(*self).moves(state, visit)
    }

    fn words(&self, from: &[i64], to: &[i64]) -> String {
        format!("move from {} to {}", self.write(from), self.write(to))
    }

    fn read_move(&self, from: &[i64], text: &str) -> Result<State> {
        let to = self.read(text)?;
        find_move(self, from, |option| option == to)?.ok_or_else(|| no_move(self, from, &to))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// A game on heaps, whose options a function gives.
    struct Heaps<F>(F);

    impl<F: Fn(usize) -> Vec<Vec<usize>> + Send + Sync> NumberedRules for Heaps<F> {
        fn options(&self, heap: usize) -> Option<Vec<Vec<usize>>> {
            Some(self.0(heap))
        }

        fn at(&self, coordinates: &[i64]) -> Option<usize> {
            coordinates[0].try_into().ok()
        }

        fn write(&self, heap: usize) -> String {
            heap.to_string()
        }
    }

    fn table(rules: impl NumberedRules + 'static, heap: u64) -> Result<Table> {
        let game = Game::from_options("heaps", &["n"], rules).unwrap();
        let bounds = Bounds::up_to(heap).with_from([heap]);
        crate::table(&game, &bounds, &Settings::default().with_memory(2 << 30))
    }

    #[test]
    fn play_that_does_not_end_is_named_as_the_cause() {
        let error = table(Heaps(|heap| vec![vec![heap + 1]]), 0).unwrap_err();
        assert!(error.to_string().contains("may never end"), "{error}");
        let error = table(Heaps(|heap| vec![vec![(heap + 1) % 3]]), 0).unwrap_err();
        assert!(error.to_string().ends_with("0 -> 1 -> 2 -> 0"), "{error}");
    }

    #[test]
    fn the_options_of_a_position_are_asked_for_once() {
        let asked = Mutex::new(HashSet::new());
        let kayles = move |pins: usize| {
            assert!(asked.lock().unwrap().insert(pins));
            let splits = |rest| (0..=rest).map(move |left| vec![left, rest - left]);
            (pins.saturating_sub(2)..pins).flat_map(splits).collect()
        };
        assert_eq!(table(Heaps(kayles), 27).unwrap().values.get(0), 8);
    }
}
