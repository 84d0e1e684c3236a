//! The window theorem, and the search for the period that it proves.
//!
//! Past the last rare heap, each state of a sparse table determines the next. So the table has
//! period p from the first state that recurs p heaps later, for as long as it stays certified.

use std::collections::HashMap;
use std::sync::Arc;

use bitvec::prelude::*;

use super::{ProvedPeriod, Target, Theorem};
use crate::error::Result;
use crate::fill::{Replayer, Window};
use crate::pattern::Periodicity;
use crate::pattern::recurrence::BASE;
use crate::settings::Settings;

/// Values compared or hashed between two checks for a stop.
const BLOCK: usize = 1 << 16;

/// A state that occurs again `period` heaps later, and no sooner.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Repeat {
    /// The heap before which the state ends. Its index changes whenever the trail is thinned.
    end: u64,
    period: u64,
}

impl Repeat {
    /// Replays the heaps between the last two states, and looks each state up among the trail's.
    /// Whatever the period, one of them lies exactly a period after a state of the replayer.
    pub(crate) fn find(replayer: &Replayer, settings: &Settings) -> Result<Option<Self>> {
        let Some(last @ 1..) = replayer.state_count().checked_sub(1) else { return Ok(None) };
        let hash_of = |state: &[u16]| state.iter().fold(0, |hash, &value| roll(hash, value.into()));
        let mut known: HashMap<u64, Vec<u64>> = HashMap::new();
        // Nearly every hash is turned away here, far faster than the map could.
        let mut filter = bitarr![u64, Lsb0; 0; 1 << 16];
        for index in 1..=last {
            let hash = hash_of(&replayer.state(index));
            known.entry(hash).or_default().push(index);
            filter.set((hash >> 48) as usize, true);
        }
        let len = replayer.state_len as usize;
        let power = (0..=len).fold(1, |power, _| roll(power, 0));
        let mut values = replayer.state(last);
        let (mut hash, mut best) = (hash_of(&values), None::<Self>);
        replayer.for_each_block(
            last * replayer.spacing..(last + 1) * replayer.spacing,
            |first, block| {
                values.drain(..values.len() - len);
                values.extend(block);
                for (offset, (&new, &old)) in block.iter().zip(&values).enumerate() {
                    hash = roll(hash, new.into()).wrapping_sub(power.wrapping_mul(old.into()));
                    if !filter[(hash >> 48) as usize] {
                        continue;
                    }
                    for &state in known.get(&hash).into_iter().flatten().rev() {
                        let period = first + offset as u64 + 1 - state * replayer.spacing;
                        if best.is_some_and(|best| best.period <= period) {
                            break;
                        }
                        if replayer.state(state) == values[offset + 1..][..len] {
                            best = Some(Self { end: state * replayer.spacing, period });
                        }
                    }
                }
                settings.check_cancelled()
            },
        )?;
        Ok(best)
    }

    /// The pattern with its least preperiod.
    pub(crate) fn periodicity(
        self,
        replayer: &Replayer,
        settings: &Settings,
    ) -> Result<Periodicity> {
        let Self { end, period } = self;
        let start_of = |index: u64| (index * replayer.spacing).saturating_sub(replayer.state_len);
        // Once one state recurs all later ones do, so bisection finds the first.
        let (mut before, mut first) = (0, end.div_ceil(replayer.spacing));
        while first - before > 1 {
            let middle = before.midpoint(first);
            let mut later = vec![0; replayer.state_len as usize];
            replayer.replay(start_of(middle) + period).read(&mut later);
            *if later == replayer.state(middle) { &mut first } else { &mut before } = middle;
            settings.check_cancelled()?;
        }
        let (mut later, mut values) = (replayer.replay(start_of(before) + period), vec![0; BLOCK]);
        let mut preperiod = 0;
        replayer.for_each_block(start_of(before)..start_of(first), |heap, block| {
            values.resize(block.len(), 0);
            later.read(&mut values);
            if let Some(offset) = block.iter().zip(&values).rposition(|(early, late)| early != late)
            {
                preperiod = heap + offset as u64 + 1;
            }
            settings.check_cancelled()
        })?;
        Ok(Periodicity { preperiod, period, saltus: 0 })
    }

    /// Proves the period, if `window` has gone far enough.
    pub(crate) fn prove(
        self,
        window: &Window,
        settings: &Settings,
    ) -> Result<Option<ProvedPeriod>> {
        let (replayer, horizon, end) = (&window.replayer, window.horizon(), window.len());
        // From `window.start` on, every heap is common and was settled within the horizon.
        let first = end - self.period;
        if first < window.start || first <= 2 * horizon {
            return Ok(None);
        }
        let (mut latest, mut equal) = (window.latest(), true);
        replayer.for_each_block(first - horizon..first, |_, block| {
            equal &= block.iter().all(|&value| latest.next() == Some(value.into()));
            settings.check_cancelled()
        })?;
        if !equal {
            return Ok(None);
        }
        let argument = format!(
            "Under mask {} every rare heap lies below {horizon}. Each heap n with {first} ≤ n < \
             {end} has a common value, settled by moves that leave a heap of at least n − \
             {horizon}, so it follows from the {horizon} values before it. Those are the same \
             before heap {first} and before heap {end}, so the heaps between repeat for ever.",
            replayer.mask.bits
        );
        Ok(Some(ProvedPeriod {
            pattern: self.periodicity(replayer, settings)?,
            theorem: Theorem::SparseWindow,
            argument,
            target: Target::Nimbers,
            first: 0,
            values: Arc::new(replayer.prefix.clone()),
            replayer: Some(Arc::new(replayer.clone())),
        }))
    }
}

fn roll(hash: u64, value: u64) -> u64 {
    hash.wrapping_add(value).wrapping_mul(BASE)
}
