//! A game that may have the given values, and the comparison of its table with them.

use std::sync::Arc;

use super::NimSequence;
use crate::error::Result;
use crate::game::Game;
use crate::laws::table;
use crate::progress::Quiet;
use crate::rules::heap::HeapRules;
use crate::settings::Settings;
use crate::table::Bounds;
use crate::tabulate::unless_too_large;

/// What each step of a shift adds to the complexity: as much as one more digit of a code.
const SHIFT_COST: u64 = 2;

/// What values before heap 0 add to the complexity, so that a game which needs none comes first.
const PADDING_COST: u64 = 5;

/// The most memory for a game that is not a heap game. Filling it takes about a second.
const MOST_CAPPED_MEMORY: u64 = 1 << 28;

/// A game, laid beside the given values.
#[derive(Clone)]
pub(super) struct Candidate {
    pub(super) game: Game,
    /// The heap that lies beside the first value. Before its first heap, a game has the value 0.
    pub(super) start: i64,
}

impl Candidate {
    /// How many of the game's values take no more than some hundredths of a second.
    pub(super) fn cheap_len(&self) -> usize {
        match self.game.rules.heap_rules() {
            Some(HeapRules::Code(code)) => match code.most_heaps() {
                Some(0 | 1) => 1 << 17,
                Some(2) if code.tail.is_empty() => 1 << 14,
                Some(2) => 1 << 11,
                _ => 1 << 8,
            },
            Some(_) => 1 << 17,
            None => 1 << 11,
        }
    }

    /// Orders candidates from the simplest on. `usual_start` is the start that needs no shift.
    pub(super) fn complexity(&self, usual_start: i64) -> (u64, usize, String) {
        let name = self.game.to_string();
        let numbers = || name.split([',', '.']).filter(|part| !part.is_empty()).count() as u64;
        let mut moves = 0;
        let rules = match self.game.rules.heap_rules() {
            _ if !name.contains([':', '.']) => 0,
            Some(HeapRules::Sequence(_)) => 1,
            Some(HeapRules::Subtraction(set)) => 2 * numbers() - u64::from(set.largest() < 10),
            Some(HeapRules::AllBut(set)) => 2 * numbers() + u64::from(set.largest() >= 10),
            Some(HeapRules::Code(code)) => {
                moves = code.all_digits().map(|digit| digit.counts.count_ones() as usize).sum();
                let digits = code.all_digits().count().max(2) as u64 - 1;
                let splits_without_removing = u64::from(!name.starts_with('0'));
                let repeats = u64::from(!code.tail.is_empty());
                let is_hexadecimal = u64::from(code.most_heaps() > Some(2));
                2 * digits + splits_without_removing + repeats + 3 * is_hexadecimal
            }
            None => 2 + name.split_once(':').map_or(0, |(_, code)| code.len() as u64),
        };
        let padding = if self.start < 0 { PADDING_COST } else { 0 };
        (rules + SHIFT_COST * self.start.abs_diff(usual_start) + padding, moves, name)
    }
}

/// Computes the tables of candidates.
pub(super) struct Tables {
    settings: Settings,
    /// The settings for games that are not heap games, whose values may double at every step.
    capped: Settings,
}

impl Tables {
    /// Tables that will be compared with `sequence`.
    pub(super) fn new(sequence: &NimSequence, settings: &Settings) -> Self {
        // A turning game keeps a few sets with a bit for each value. If it needs more memory than
        // this, its values have left the given ones far behind.
        let largest = sequence.values.iter().copied().max().unwrap_or(0);
        let bytes = largest.saturating_mul(16).saturating_add(64 * sequence.values.len() as u64);
        let memory = bytes.saturating_add(1 << 18).min(MOST_CAPPED_MEMORY).min(settings.memory);
        let settings = settings.clone().with_progress(Arc::new(Quiet(settings.progress.clone())));
        Self { capped: settings.clone().with_memory(memory), settings }
    }

    /// The values of `len` heaps from `start` on, or `None` if they are out of reach.
    pub(super) fn values(&self, game: &Game, start: i64, len: usize) -> Result<Option<Vec<u64>>> {
        self.settings.check_cancelled()?;
        let is_heap_game = game.rules.heap_rules().is_some();
        let bounds = Bounds::up_to((start + len as i64 - 1).max(1) as u64);
        let table = match is_heap_game {
            true => Some(table(game, &bounds, &self.settings)?),
            false => unless_too_large(table(game, &bounds, &self.capped))?,
        };
        let Some(Ok(known)) = table.as_ref().map(NimSequence::from_table) else { return Ok(None) };
        let value = |heap: i64| match usize::try_from(heap - known.first) {
            Ok(index) => known.values.get(index).copied(),
            Err(_) => Some(0),
        };
        Ok((start..start + len as i64).map(value).collect())
    }

    /// Those of the ascending `starts` at which `game` has the `given` values.
    ///
    /// The table grows in steps, so that a game that differs early costs little.
    pub(super) fn fitting(&self, game: &Game, starts: &[i64], given: &[u64]) -> Result<Vec<i64>> {
        let (mut starts, mut len) = (starts.to_vec(), 0);
        while len < given.len()
            && let (Some(&first), Some(&last)) = (starts.first(), starts.last())
        {
            len = given.len().min(if len < 64 { len + len / 2 + 6 } else { 8 * len });
            let values = self.values(game, first, (last - first) as usize + len)?;
            starts.retain(|start| {
                let from_start = values.as_ref().map(|values| &values[(start - first) as usize..]);
                from_start.is_some_and(|values| values.starts_with(&given[..len]))
            });
        }
        Ok(starts)
    }
}
