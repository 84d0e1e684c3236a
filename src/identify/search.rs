//! The search for the games that fit, and for the nearest miss when none does.

use std::collections::HashSet;

use rayon::prelude::*;

use super::candidate::{Candidate, Tables};
use super::deduce::{self, CODE_VALUES, Notation};
use super::{Difference, NearestMiss, NimSequence, listed};
use crate::error::Result;
use crate::games;

/// The largest shift, in either direction.
const LARGEST_SHIFT: i64 = 4;

/// Deduction guesses the values of all the heaps before the first given one, so there must be few.
const LAST_DEDUCED_START: i64 = 6;

/// Unnamed turning games are tried only from early coins, since some take cubic time.
const LAST_TURNING_START: i64 = 64;

/// How many games may be computed further than is cheap, in search of a first match.
const COSTLY_TRIES: usize = 4;

/// The games that fit a sequence.
pub(super) struct Fits {
    /// The simplest, in order. Each has been compared with every given value.
    pub(super) simplest: Vec<Candidate>,
    /// How many are known to fit.
    pub(super) count: usize,
}

/// The start that needs no shift. Negative indices are no heaps, so they are counted from heap 0.
fn usual_start(sequence: &NimSequence) -> i64 {
    sequence.first.max(0)
}

/// The heaps that may lie beside the first value. One before heap 0 needs zeros up to there.
fn starts(sequence: &NimSequence) -> Vec<i64> {
    let zeros = sequence.values.iter().position(|&value| value != 0).unwrap_or(1) as i64 - 1;
    let usual = usual_start(sequence);
    ((usual - LARGEST_SHIFT).max(-zeros.max(0))..=usual + LARGEST_SHIFT).collect()
}

fn is_too_far_to_deduce(sequence: &NimSequence) -> bool {
    usual_start(sequence) + LARGEST_SHIFT > LAST_DEDUCED_START
}

/// Runs `job` for 0..`count` on all threads, and joins the results in order.
fn gather(
    count: usize,
    job: &(dyn Fn(usize) -> Result<Vec<Candidate>> + Sync),
) -> Result<Vec<Candidate>> {
    let results: Vec<_> = (0..count).into_par_iter().map(job).collect();
    Ok(results.into_iter().collect::<Result<Vec<_>>>()?.concat())
}

/// Each game once, at its simplest shift, and the simplest games first.
fn in_order(mut candidates: Vec<Candidate>, sequence: &NimSequence) -> Vec<Candidate> {
    candidates.sort_by_cached_key(|candidate| candidate.complexity(usual_start(sequence)));
    let mut seen = HashSet::new();
    candidates.retain(|candidate| seen.insert(candidate.game.canonical()));
    candidates
}

/// Those of the games with these `notations` that fit the first values of `sequence`.
fn tried(
    notations: &[String],
    starts: &[i64],
    sequence: &NimSequence,
    tables: &Tables,
) -> Result<Vec<Candidate>> {
    let given = sequence.beginning(CODE_VALUES).values;
    gather(notations.len(), &|index| {
        let game = games::read(&notations[index])?;
        if game.rules.dimension() != 1 {
            return Ok(Vec::new());
        }
        let starts = tables.fitting(&game, starts, &given)?;
        Ok(starts.into_iter().map(|start| Candidate { game: game.clone(), start }).collect())
    })
}

/// The codes and sets that fit the first values of `sequence`, and the other unnamed games.
fn unnamed(starts: &[i64], sequence: &NimSequence, tables: &Tables) -> Result<Vec<Candidate>> {
    let mut notations = listed::tails();
    if usual_start(sequence) <= LAST_TURNING_START {
        notations.extend(listed::turning());
    }
    if is_too_far_to_deduce(sequence) {
        notations.extend(listed::short(4));
        return tried(&notations, starts, sequence, tables);
    }
    let deduced = gather(starts.len() * Notation::ALL.len(), &|job| {
        let (start, notation) = (starts[job % starts.len()], Notation::ALL[job / starts.len()]);
        let given = &sequence.values[(-start).max(0) as usize..];
        let found = deduce::games(notation, given, start.max(0) as usize);
        found.iter().map(|text| Ok(Candidate { game: games::read(text)?, start })).collect()
    })?;
    Ok([deduced, tried(&notations, starts, sequence, tables)?].concat())
}

/// The games that fit `sequence`, of which the `most` simplest are kept.
pub(super) fn fits(sequence: &NimSequence, most: usize, tables: &Tables) -> Result<Fits> {
    let starts = starts(sequence);
    let (padded, plain) = starts.split_at(starts.partition_point(|&start| start < 0));
    let mut candidates = tried(&listed::named(), &starts, sequence, tables)?;
    candidates.extend(unnamed(plain, sequence, tables)?);
    if candidates.is_empty() && !padded.is_empty() {
        candidates = unnamed(padded, sequence, tables)?;
    }
    let candidates = in_order(candidates, sequence);
    // The ordinary kernels confirm each game that is reported, on all the values.
    let (mut simplest, mut left, mut costly_tries) = (Vec::new(), &candidates[..], COSTLY_TRIES);
    let given = &sequence.values[..];
    let has = |candidate: &Candidate, values: &[u64]| -> Result<bool> {
        Ok(!tables.fitting(&candidate.game, &[candidate.start], values)?.is_empty())
    };
    while simplest.len() < most && !left.is_empty() {
        let batch;
        (batch, left) = left.split_at(left.len().min(most - simplest.len()));
        let fitting_so_far = gather(batch.len(), &|index| {
            let candidate = &batch[index];
            let cheap = &given[..given.len().min(candidate.cheap_len())];
            Ok(if has(candidate, cheap)? { vec![candidate.clone()] } else { Vec::new() })
        })?;
        for candidate in fitting_so_far {
            if given.len() <= candidate.cheap_len() {
                simplest.push(candidate);
            } else if simplest.is_empty() && costly_tries > 0 {
                costly_tries -= 1;
                if has(&candidate, given)? {
                    simplest.push(candidate);
                }
            }
        }
    }
    let unconfirmed = if sequence.values.len() <= CODE_VALUES { left.len() } else { 0 };
    Ok(Fits { count: simplest.len() + unconfirmed, simplest })
}

/// The game that differs from `sequence` in the fewest of its first values.
///
/// Two sorts of game compete. The one that fits the longest beginning of the sequence finds a game
/// that goes wrong late, and the named and short games find a slip among the first values.
pub(super) fn nearest_miss(sequence: &NimSequence, tables: &Tables) -> Result<Option<NearestMiss>> {
    let (mut fitted, mut failed, mut rivals) = (0, sequence.values.len(), Vec::new());
    while fitted + 1 < failed && !is_too_far_to_deduce(sequence) {
        // Short beginnings are the cheapest to try, so the search doubles before it halves.
        let len = (2 * fitted + 16).min(fitted.midpoint(failed));
        match fits(&sequence.beginning(len), 8, tables)?.simplest {
            found if found.is_empty() => failed = len,
            found => (fitted, rivals) = (len, found),
        }
    }
    let given = sequence.beginning(CODE_VALUES.max(fitted + 32)).values;
    let wrong = |values: &[u64]| given.iter().zip(values).filter(|(a, b)| a != b).count();
    if fitted < CODE_VALUES {
        let (notations, starts) = ([listed::named(), listed::short(3)].concat(), starts(sequence));
        rivals.extend(gather(notations.len(), &|index| {
            let game = games::read(&notations[index])?;
            let values = match game.rules.dimension() {
                1 => tables.values(&game, starts[0], starts.len() - 1 + given.len())?,
                _ => None,
            };
            let windows = values.iter().flat_map(|values| values.windows(given.len()));
            let closeness = |&(start, values): &(&i64, &[u64])| {
                (wrong(values), start.abs_diff(usual_start(sequence)))
            };
            let best = starts.iter().zip(windows).min_by_key(closeness);
            Ok(Vec::from_iter(best.map(|(&start, _)| Candidate { game, start })))
        })?);
    }
    rivals.sort_by_cached_key(|candidate| candidate.complexity(usual_start(sequence)));
    let mut best: Option<NearestMiss> = None;
    for Candidate { game, start } in rivals {
        let Some(values) = tables.values(&game, start, given.len())? else { continue };
        let differences = wrong(&values) as u64;
        if best.as_ref().is_none_or(|best| differences < best.differences)
            && let Some(first) = Difference::between(sequence.first, &given, &values)
        {
            let (shift, compared) = (start - sequence.first, given.len() as u64);
            best = Some(NearestMiss { game, shift, first, differences, compared });
        }
    }
    Ok(best)
}
