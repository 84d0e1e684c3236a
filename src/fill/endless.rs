//! Notices play that does not end, before a search has filled the memory with it.
//!
//! Play that neither ends nor comes back to a position must reach ever larger ones. So a search
//! now and then follows one line of play for as long as it grows. That needs no memory, and in most
//! games it is over after a few moves.

use crate::error::{Error, Result};
use crate::rules::file::{RuleFile, Scratch};
use crate::rules::{Halt, Ruleset};
use crate::settings::Settings;

/// A line of play that strays for more moves than this is taken for one that never ends.
pub(super) const LONGEST_PLAY: usize = 1 << 24;

/// The options that a search visits before it first looks ahead.
const FIRST_LOOK: u64 = 1 << 14;

/// The options of a position among which the largest is chosen.
const COMPARED_OPTIONS: usize = 8;

/// A line has stopped growing when it has gone this many moves without a larger position, and as
/// many again as it took to reach the largest.
const LONGEST_PAUSE: usize = 64;

/// Moves between two looks at a request to stop.
const CHECK_EVERY: usize = 1 << 8;

/// Looks ahead of a search, each time that its work has grown fourfold.
pub(super) struct Lookahead {
    next: u64,
    has_refused: bool,
}

impl Default for Lookahead {
    fn default() -> Self {
        Self { next: FIRST_LOOK, has_refused: false }
    }
}

impl Lookahead {
    /// Fails if it is time to look, after so many `visits`, and play from `position` does not end.
    /// Only a rule file can have such a fault.
    #[inline]
    pub(super) fn check(
        &mut self,
        rules: &dyn Ruleset,
        position: &[i64],
        visits: u64,
        settings: &Settings,
    ) -> Result<()> {
        if visits < self.next {
            return Ok(());
        }
        self.next = visits.saturating_mul(4);
        let Some(file) = rules.rule_file() else { return Ok(()) };
        let Some(reached) = follow(file, position, settings)? else { return Ok(()) };
        self.has_refused = true;
        Err(Error::limit(format_args!(
            "play from {} runs for more than {LONGEST_PLAY} moves through ever larger positions, \
             to {}, and may never end; bound the moves with `if` or `domain`",
            file.spell(position),
            file.spell(&reached)
        )))
    }

    /// Whether a check has failed because play does not end.
    pub(super) fn has_refused(&self) -> bool {
        self.has_refused
    }
}

/// Where play from `start` is after [`LONGEST_PLAY`] moves, if it has kept growing.
#[cold]
fn follow(rules: &RuleFile, start: &[i64], settings: &Settings) -> Result<Option<Vec<i64>>> {
    let size = |position: &[i64]| -> u128 {
        rules.split(position).1.iter().map(|it| u128::from(it.unsigned_abs())).sum()
    };
    let (mut position, mut next) = (start.to_vec(), Vec::new());
    let (mut largest, mut largest_at, mut scratch) = (size(start), 0, Scratch::for_estimates());
    for moves in 0..=LONGEST_PLAY {
        let (mut next_size, mut compared) = (None, 0);
        let visited = rules.options_with(&position, &mut scratch, &mut |option| {
            for part in option.chunks(start.len()) {
                if Some(size(part)) > next_size {
                    next_size = Some(size(part));
                    part.clone_into(&mut next);
                }
            }
            compared += 1;
            if compared < COMPARED_OPTIONS { Ok(()) } else { Err(Halt::Enough) }
        });
        // A fault in the rules is for the search to report, if it ever gets there.
        let Some(next_size) = next_size.filter(|_| !matches!(visited, Err(Halt::Failed(_)))) else {
            return Ok(None);
        };
        if next_size > largest {
            (largest, largest_at) = (next_size, moves);
        } else if moves > 2 * largest_at + LONGEST_PAUSE {
            return Ok(None);
        }
        std::mem::swap(&mut position, &mut next);
        if moves.is_multiple_of(CHECK_EVERY) {
            settings.check_cancelled()?;
        }
    }
    Ok((largest_at > LONGEST_PLAY / 2).then_some(position))
}
