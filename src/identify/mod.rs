//! Which games have a given sequence of nimbers.
//!
//! `deduce` works out codes and sets from the values, and `listed` has the games that are simply
//! tried. `search` joins the two at each shift, and `groups` looks at how the games go on.

mod candidate;
mod cover;
mod deduce;
mod groups;
mod listed;
mod search;
mod sequence;
#[cfg(test)]
mod tests;

use serde::{Serialize, Serializer};

use crate::error::{Error, Result};
use crate::game::Game;
use crate::settings::Settings;
use candidate::Tables;
pub use sequence::NimSequence;

/// Every game is computed from heap 0, so values from far heaps would take too long.
const LAST_FIRST_INDEX: u64 = 1000;

/// The values are too few if games that fit differ within as many values again, or within this many.
const LEAST_MARGIN: usize = 16;

/// What [`identify`] found. Indices are those of the given values, and not the games' own heaps.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Identification {
    /// The games that have all the given values, simplest first.
    pub matches: Vec<Match>,
    /// The groups of the matches, in the order of their simplest members.
    pub groups: Vec<MatchGroup>,
    /// How many games were found to fit, listed or not. The search is bounded, so more may fit.
    pub fitting: u64,
    /// Says that the values are too few to single out a game, and how many games fit.
    pub warning: Option<String>,
    /// The closest game, if none fits.
    pub nearest_miss: Option<NearestMiss>,
}

/// A game that has all the given values. That is no proof that the later values agree too.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Match {
    /// The game, by its name if it has one.
    pub game: Game,
    /// The value at index i is the game's G(i + shift). Before the game's first heap it is 0.
    pub shift: i64,
    /// Its index in [`Identification::groups`].
    pub group: usize,
}

/// Matches that, after their shifts, have the same values as far as they were compared.
#[derive(Clone, Copy, Debug, Serialize)]
#[non_exhaustive]
pub struct MatchGroup {
    /// The last index up to which all the members are known to agree.
    pub agree_to: i64,
    /// Where the group first differs from the first group, which itself has `None`.
    pub differs: Option<Difference>,
}

/// The first place at which a game departs from the values that it is compared with.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Difference {
    /// The index of the place.
    #[serde(rename = "n")]
    pub index: i64,
    /// The value of the first group there or, for a miss, the given value.
    pub expected: u64,
    /// The game's value there.
    pub value: u64,
}

impl Difference {
    /// The first difference of two lists that both begin at the index `first`.
    fn between(first: i64, expected: &[u64], values: &[u64]) -> Option<Self> {
        let place = expected.iter().zip(values).position(|(a, b)| a != b)?;
        Some(Self { index: first + place as i64, expected: expected[place], value: values[place] })
    }
}

/// A game that has most of the given values.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct NearestMiss {
    /// The game, by its name if it has one.
    #[serde(serialize_with = "by_name")]
    pub game: Game,
    /// As in [`Match`].
    pub shift: i64,
    /// The first value that the game does not have.
    pub first: Difference,
    /// How many of the compared values differ.
    pub differences: u64,
    /// How many values were compared, from the first on.
    pub compared: u64,
}

fn by_name<S: Serializer>(game: &Game, serializer: S) -> Result<S::Ok, S::Error> {
    serializer.collect_str(game)
}

impl Identification {
    /// How many matches the program lists unless it is told otherwise.
    pub const DEFAULT_MATCHES: usize = 100;
}

/// Finds the games whose nimbers are `sequence`, perhaps shifted by a few heaps, and lists up to
/// `max_matches` of them.
///
/// It searches the named games, octal and hexadecimal codes, subtraction and all-but sets, and
/// turning games.
///
/// ```
/// use nimbers::{NimSequence, Settings};
///
/// let values = NimSequence::new([0, 1, 2, 3, 1, 4, 3, 2, 1, 4, 2, 6]);
/// let found = nimbers::identify(&values, 10, &Settings::default())?;
/// assert_eq!(found.matches[0].game.to_string(), "kayles");
/// # Ok::<(), nimbers::Error>(())
/// ```
pub fn identify(
    sequence: &NimSequence,
    max_matches: usize,
    settings: &Settings,
) -> Result<Identification> {
    let (first, len) = (sequence.first, sequence.values.len());
    if len == 0 {
        return Err(Error::input("there are no values; give them as in 0,1,2,3,1,4"));
    }
    if max_matches == 0 {
        return Err(Error::input("--max-matches must be 1 or more"));
    }
    if first.unsigned_abs() > LAST_FIRST_INDEX {
        return Err(Error::input(format_args!(
            "the values begin at index {first}; identify needs values that begin within \
             {LAST_FIRST_INDEX} of heap 0"
        )));
    }
    let tables = Tables::new(sequence, settings);
    // The warning rests on the usual number of matches, however few are to be listed.
    let fits = search::fits(sequence, max_matches.max(Identification::DEFAULT_MATCHES), &tables)?;
    let bytes = 16 * (fits.simplest.len() as u128 + 1) * len as u128;
    settings.require_memory(bytes, format_args!("comparing the games that fit {len} values"))?;
    let (mut matches, mut groups) = groups::grouped(fits.simplest, sequence, &tables)?;
    let soon = first + (len + len.max(LEAST_MARGIN)) as i64;
    let soonest = groups.iter().filter_map(|group| Some(group.differs?.index)).min();
    let warning = soonest.filter(|&index| index < soon).map(|index| {
        let values = if len == 1 { "1 value is".to_owned() } else { format!("{len} values are") };
        format!(
            "{values} too few to single out a game: at least {} games fit, and some of them \
             differ at n = {index}",
            fits.count
        )
    });
    matches.truncate(max_matches);
    groups.truncate(matches.iter().map(|found| found.group + 1).max().unwrap_or(0));
    let nearest_miss =
        if matches.is_empty() { search::nearest_miss(sequence, &tables)? } else { None };
    Ok(Identification { matches, groups, fitting: fits.count as u64, warning, nearest_miss })
}
