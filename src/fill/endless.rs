//! Notices play that does not end, before a search has filled the memory with it.
//!
//! Play that neither ends nor comes back to a position must reach ever larger ones. So a search
//! now and then follows one line of play for as long as it grows. That needs no memory, and in most
//! games it is over after a few moves.

use crate::error::{Error, ErrorKind, Result};
use crate::rules::file::lists::ListRules;
use crate::rules::file::{RuleFile, Scratch};
use crate::rules::{Halt, Ruleset, Visit, Visited};
use crate::settings::Settings;

/// A line of play that strays for more moves than this is taken for one that never ends.
pub(super) const LONGEST_PLAY: usize = 1 << 24;

/// The same for lists, each move of which takes longer the longer they grow.
const LONGEST_LIST_PLAY: usize = 1 << 12;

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
        let checked =
            rules.rule_file().map_or(Ok(()), |file| refuse_growth(file, position, settings));
        self.has_refused |= checked.as_ref().is_err_and(|error| error.kind() == ErrorKind::Limit);
        checked
    }

    /// Whether a check has failed because play does not end.
    pub(super) fn has_refused(&self) -> bool {
        self.has_refused
    }
}

/// Fails if play from `position` keeps growing for [`LONGEST_PLAY`] moves.
pub(super) fn refuse_growth(file: &RuleFile, position: &[i64], settings: &Settings) -> Result<()> {
    let mut scratch = Scratch::for_estimates();
    let parts = |from: &[i64], visit: &mut Visit| {
        file.options_with(from, &mut scratch, &mut |option| {
            visit(
                option.chunks(from.len()).max_by_key(|it| size(file.split(it).1)).unwrap_or(option),
            )
        })
    };
    let Some(reached) = follow(parts, (position, LONGEST_PLAY), settings)? else { return Ok(()) };
    Err(may_never_end(&file.spell(position), LONGEST_PLAY, &file.spell(&reached)))
}

/// The same for a game of lists that never splits. The `list` begins with its length.
pub(super) fn refuse_growing_list(
    rules: &ListRules,
    list: &[i64],
    settings: &Settings,
) -> Result<()> {
    let options = |from: &[i64], visit: &mut Visit| rules.options(&from[1..], visit);
    let Some(reached) = follow(options, (list, LONGEST_LIST_PLAY), settings)? else {
        return Ok(());
    };
    Err(may_never_end(
        &rules.in_words(&list[1..]),
        LONGEST_LIST_PLAY,
        &rules.in_words(&reached[1..]),
    ))
}

fn may_never_end(from: &str, moves: usize, to: &str) -> Error {
    Error::limit(format_args!(
        "play from {from} runs for more than {moves} moves through ever larger positions, to {to}, and may \
         never end; bound the moves with `if` or `domain`"
    ))
}

fn size(position: &[i64]) -> u128 {
    position.iter().map(|it| u128::from(it.unsigned_abs())).sum()
}

/// Where play from `start` is after the `longest` number of moves, if it has kept growing.
#[cold]
fn follow(
    mut options: impl FnMut(&[i64], &mut Visit) -> Visited,
    (start, longest): (&[i64], usize),
    settings: &Settings,
) -> Result<Option<Vec<i64>>> {
    let (mut position, mut next) = (start.to_vec(), Vec::new());
    let (mut largest, mut largest_at) = (size(start), 0);
    for moves in 0..=longest {
        let (mut next_size, mut compared) = (None, 0);
        let visited = options(&position, &mut |option| {
            if !option.is_empty() && Some(size(option)) > next_size {
                next_size = Some(size(option));
                option.clone_into(&mut next);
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
    Ok((largest_at > longest / 2).then_some(position))
}
