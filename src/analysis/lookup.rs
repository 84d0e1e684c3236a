//! The values of all heaps up to a size that may be far beyond any table.

use super::search::{FIRST_LENGTH, Reach, grow_until};
use crate::error::{Error, Result};
use crate::fill::{HeapFill, misere_heaps};
use crate::game::heap::HeapRules;
use crate::pattern::ProvedPeriod;
use crate::pattern::proof::Theorem;
use crate::settings::Settings;
use crate::table::Packed;

/// Nimbers, or outcomes as 0 for P and 1 for N.
pub(crate) enum HeapValues {
    Table(Packed),
    Period(ProvedPeriod),
}

impl HeapValues {
    /// The nimbers of the heaps up to `largest`, from a period if one is proved on the way.
    pub(crate) fn nimbers(rules: &HeapRules, largest: u64, settings: &Settings) -> Result<Self> {
        let (theorem, len) = (Theorem::covering(rules), largest + 1);
        let table = format_args!("without a proved period, a table of {len} heaps");
        let reach = match settings.require_memory(Packed::bytes_needed(len, 4), table) {
            Ok(()) => Reach { len, work: None },
            Err(_) if theorem.is_some() => {
                Reach { len: len.min(Reach::PATIENT.len), ..Reach::PATIENT }
            }
            Err(error) => return Err(error),
        };
        let mut fill = HeapFill::new(rules);
        let prove = |values: &Packed| theorem?.prove(values, "G");
        match (grow_until(&mut fill, rules, reach, settings, prove)?, fill.into_values()) {
            (Some(proof), values) => {
                let proved = proof.with_values(values);
                proved.nimber(largest).and(proved.bound_before(len)).ok_or_else(|| {
                    Error::limit(format_args!("the values near heap {largest} exceed 64 bits"))
                })?;
                Ok(Self::Period(proved))
            }
            (None, values) if values.len() == len => Ok(Self::Table(values)),
            (None, values) => Err(Error::limit(format_args!(
                "the heaps before {largest} do not fit in memory, and the first {} prove no \
                 period; take a smaller heap",
                values.len()
            ))),
        }
    }

    /// The misère outcomes of the heaps up to `largest`, in a game that never splits.
    pub(crate) fn misere(rules: &HeapRules, largest: u64, settings: &Settings) -> Result<Self> {
        let theorem = Theorem::covering(rules).filter(|theorem| theorem.covers_outcomes());
        let mut len = FIRST_LENGTH;
        while let Some(theorem) = theorem.filter(|_| len <= largest.min(Reach::PATIENT.len)) {
            let outcomes = misere_heaps(rules, len, settings)?;
            if let Some(proof) = theorem.prove(&outcomes, "outcome") {
                return Ok(Self::Period(proof.with_values(outcomes)));
            }
            len *= 2;
        }
        misere_heaps(rules, largest + 1, settings).map(Self::Table)
    }

    /// The value of a heap no larger than the one asked for.
    #[inline]
    pub(crate) fn get(&self, heap: u64) -> u64 {
        match self {
            Self::Table(values) => values.get(heap),
            Self::Period(proved) => proved.nimber(heap).expect("checked when it was made").0,
        }
    }

    pub(crate) fn period(&self) -> Option<&ProvedPeriod> {
        match self {
            Self::Table(_) => None,
            Self::Period(proved) => Some(proved),
        }
    }
}
