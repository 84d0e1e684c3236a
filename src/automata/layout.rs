//! Which tracks hold a number after changes of coordinates, and the way there and back.

use std::collections::BTreeMap;

use itertools::Itertools;

use super::{Modulus, Track};

/// The most changes that are made to one formula.
pub(super) const MOST_STAGES: u32 = 4;

/// The tracks of a formula as it is given lie below this one, since its size is limited.
const FIRST_MODULUS: Track = 1 << 24;

/// What the tracks hold in the place of a number.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(super) enum Code {
    /// Its quotient and its remainder.
    Quotients(Modulus),
    /// 2 to its power.
    Powers,
}

/// One of the changes that are made to a formula in turn.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(super) struct Change {
    pub(super) code: Code,
    pub(super) stage: Stage,
}

/// How many changes went before this one. A remainder stays on the track of its number, and the new
/// tracks have numbers that no earlier stage uses.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) struct Stage(pub(super) u32);

impl Stage {
    /// The track that holds the modulus.
    pub(super) fn modulus(self) -> Track {
        FIRST_MODULUS + self.0
    }

    /// The track that holds the quotient of the number on `track`.
    pub(super) fn quotient(self, track: Track) -> Track {
        track | self.mark()
    }

    /// The track whose quotient `track` holds, if it holds one of this stage.
    pub(super) fn dividend(self, track: Track) -> Option<Track> {
        (track & self.mark() != 0).then(|| track ^ self.mark())
    }

    fn mark(self) -> Track {
        FIRST_MODULUS << (1 + self.0)
    }
}

/// X5 for the track 5, M0 for the first modulus, and X5q0 for the quotient of the one by the other.
pub(super) fn track_name(track: Track) -> String {
    let stages = (0..MOST_STAGES).filter(|&stage| Stage(stage).dividend(track).is_some());
    let letter = if track & FIRST_MODULUS == 0 { 'X' } else { 'M' };
    format!("{letter}{}{}", track % FIRST_MODULUS, stages.map(|it| format!("q{it}")).join(""))
}

/// The changes in the order in which they were made, each with the tracks that it changed.
#[derive(Clone, Debug, Default)]
pub(super) struct Layout(Vec<(Change, Vec<Track>)>);

type Numbers = BTreeMap<Track, i128>;

impl Layout {
    /// These changes, after one that changed the `coded` tracks.
    pub(super) fn after(mut self, change: Change, coded: Vec<Track>) -> Self {
        self.0.insert(0, (change, coded));
        self
    }

    pub(super) fn changes_made(&self) -> usize {
        self.0.len()
    }

    pub(super) fn changes(&self, track: Track) -> bool {
        self.0.iter().any(|(_, coded)| coded.contains(&track))
    }

    /// The tracks that hold the moduli and then `tracks`, each number's most significant part first.
    pub(super) fn holding(&self, tracks: &[Track]) -> Vec<Track> {
        self.0.iter().fold(tracks.to_vec(), |tracks, (Change { code, stage, .. }, coded)| {
            if *code == Code::Powers {
                return tracks;
            }
            let parts = |track: Track| {
                coded.contains(&track).then(|| stage.quotient(track)).into_iter().chain([track])
            };
            [stage.modulus()].into_iter().chain(tracks.into_iter().flat_map(parts)).collect()
        })
    }

    /// What the tracks hold where each track t stood for `given[t]`. `None` if that is too large.
    pub(super) fn encoded(&self, given: &[i128]) -> Option<Numbers> {
        let mut numbers: Numbers = (0..).zip(given.iter().copied()).collect();
        given.iter().all(|&number| number >= 0).then_some(())?;
        for (Change { code, stage, .. }, coded) in &self.0 {
            let coded = coded.iter().filter_map(|&track| Some((track, *numbers.get(&track)?)));
            let coded: Vec<_> = coded.collect();
            match code {
                Code::Powers => {
                    for (track, number) in coded {
                        numbers.insert(track, (number < 120).then(|| 1 << number)?);
                    }
                }
                Code::Quotients(modulus) => {
                    let modulus = modulus.at(|track| numbers.get(&track).copied())?;
                    numbers.insert(stage.modulus(), modulus);
                    for (track, number) in coded {
                        numbers.insert(stage.quotient(track), number / modulus);
                        numbers.insert(track, number % modulus);
                    }
                }
            }
        }
        Some(numbers)
    }

    /// The values of `tracks`, from the `numbers` that hold them. A track that has none may hold any,
    /// and is taken to hold the least.
    pub(super) fn decoded(&self, mut numbers: Numbers, tracks: &[Track]) -> Option<Vec<i128>> {
        let get = |numbers: &Numbers, track: Track| numbers.get(&track).copied().unwrap_or(0);
        for (Change { code, stage, .. }, coded) in self.0.iter().rev() {
            for &track in coded {
                let own = get(&numbers, track);
                let number = match code {
                    Code::Powers => own.max(1).ilog2().into(),
                    Code::Quotients(_) => get(&numbers, stage.quotient(track))
                        .checked_mul(get(&numbers, stage.modulus()))?
                        .checked_add(own)?,
                };
                numbers.insert(track, number);
            }
        }
        tracks.iter().map(|&track| Some(get(&numbers, track)).filter(|it| it >> 120 == 0)).collect()
    }

    /// The tracks that hold `track`, each with its weight, given the `encoded` parameters.
    /// [`Self::decoded_sum`] gives the number from their weighted sum.
    pub(super) fn weights(&self, track: Track, encoded: &Numbers) -> Option<Vec<(Track, i128)>> {
        let mut weights = vec![(track, 1i128)];
        for (index, (Change { code, stage, .. }, coded)) in self.0.iter().enumerate() {
            for (part, weight) in weights.clone().into_iter().filter(|it| coded.contains(&it.0)) {
                if *code == Code::Powers {
                    // The power of a mere part of the number would have no weight.
                    (weights.len() == 1).then_some(())?;
                    continue;
                }
                let later = Self(self.0[index + 1..].to_vec());
                let modulus = later.decoded(encoded.clone(), &[stage.modulus()])?[0];
                weights.push((stage.quotient(part), weight.checked_mul(modulus)?));
            }
        }
        Some(weights)
    }

    pub(super) fn decoded_sum(&self, track: Track, sum: i128) -> i128 {
        let is_power = self.0.iter().any(|it| it.0.code == Code::Powers && it.1.contains(&track));
        if is_power { sum.max(1).ilog2().into() } else { sum }
    }
}
