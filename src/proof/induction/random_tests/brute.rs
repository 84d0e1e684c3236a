//! Values by the mex rule alone.

use std::collections::HashMap;

use crate::game::Game;
use crate::table::{Bounds, Table};

/// No game of these tests that ends has so long a line of play.
const LONGEST_PLAY: usize = 400;

pub(super) struct Brute<'a> {
    game: &'a Game,
    known: HashMap<Vec<i64>, u64>,
}

impl<'a> Brute<'a> {
    pub(super) fn new(game: &'a Game) -> Self {
        Self { game, known: HashMap::new() }
    }

    /// `None` if a move has a fault, or play does not end.
    pub(super) fn table(&mut self, last: i64) -> Option<Table> {
        let shape = self.game.rules.shape(&Bounds::up_to(last as u64)).ok()?;
        let value = |rank| {
            let mut position = vec![0; self.game.rules.dimension()];
            shape.unrank(rank, &mut position);
            self.value(&position, 0)
        };
        let values = (0..shape.len()).map(value).collect::<Option<_>>()?;
        Some(Table::holding(shape, values, self.game.is_misere()))
    }

    /// Each option with its value. Under misère play that is 0 for P and 1 for N.
    pub(super) fn options(
        &mut self,
        position: &[i64],
        depth: usize,
    ) -> Option<Vec<(Vec<i64>, u64)>> {
        let mut options = Vec::new();
        let listed = self.game.rules.options(position, &mut |option| {
            options.push(option.to_vec());
            Ok(())
        });
        listed.ok()?;
        let valued = |option: Vec<i64>| {
            let start = u64::from(self.game.is_misere() && option.is_empty());
            let mut parts = option.chunks(position.len());
            let value =
                parts.try_fold(start, |sum, part| Some(sum ^ self.value(part, depth + 1)?))?;
            Some((option, value))
        };
        options.into_iter().map(valued).collect()
    }

    fn value(&mut self, position: &[i64], depth: usize) -> Option<u64> {
        if let Some(&value) = self.known.get(position) {
            return Some(value);
        }
        let options = (depth < LONGEST_PLAY).then(|| self.options(position, depth))??;
        let mex = (0..).find(|&value| options.iter().all(|option| option.1 != value))?;
        let value =
            if self.game.is_misere() { (options.is_empty() || mex > 0).into() } else { mex };
        self.known.insert(position.to_vec(), value);
        Some(value)
    }
}
