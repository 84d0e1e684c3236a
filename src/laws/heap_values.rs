//! The values of all heaps up to a size that may be far beyond any table.

use super::Effort;
use crate::error::{Error, Result};
use crate::fill::misere_heaps;
use crate::proof::{
    FIRST_LENGTH, Finding, PeriodProver, ProvedPeriod, Reach, doubling, grow_until_proved,
};
use crate::rules::heap::HeapRules;
use crate::settings::Settings;
use crate::table::Packed;

/// Nimbers, or outcomes as 0 for P and 1 for N.
pub(crate) enum HeapValues {
    Table(Packed),
    Period(ProvedPeriod),
}

impl From<Finding> for HeapValues {
    fn from(finding: Finding) -> Self {
        match finding {
            Finding::Proved(proved) => Self::Period(proved),
            Finding::Open(values) => Self::Table(values),
        }
    }
}

impl HeapValues {
    /// The nimbers of the heaps up to `largest`, from a period if one is proved on the way.
    pub(crate) fn nimbers(rules: &HeapRules, largest: u64, settings: &Settings) -> Result<Self> {
        let (mut prover, len) = (PeriodProver::heaps(rules), largest + 1);
        let table = format_args!("without a proved period, a table of {len} heaps");
        let patient = Effort::Patient.budget().heaps;
        let reach = match settings.require_memory(Packed::bytes_needed(len, 4), table) {
            Ok(()) => Reach { len, work: None },
            Err(_) if prover.has_theorem() => Reach { len: len.min(patient.len), ..patient },
            Err(error) => return Err(error),
        };
        prover.search(reach, settings, |_| false)?;
        match prover.finish()? {
            Finding::Proved(proved) => {
                proved.nimber(largest).and(proved.bound_before(len)).ok_or_else(|| {
                    Error::limit(format_args!("the values near heap {largest} exceed 64 bits"))
                })?;
                Ok(Self::Period(proved))
            }
            Finding::Open(values) if values.len() == len => Ok(Self::Table(values)),
            Finding::Open(values) => Err(Error::limit(format_args!(
                "the heaps before {largest} do not fit in memory, and the first {} prove no \
                 period; take a smaller heap",
                values.len()
            ))),
        }
    }

    /// The misère outcomes of the heaps up to `largest`, in a game that never splits.
    pub(crate) fn misere(rules: &HeapRules, largest: u64, settings: &Settings) -> Result<Self> {
        let mut prover = PeriodProver::misere_heaps(rules);
        let most = if prover.has_theorem() { Effort::Patient.budget().heaps.len } else { 0 };
        let end = largest.min(most);
        let lengths = doubling(FIRST_LENGTH, u64::MAX).take_while(|&len| len <= end);
        if grow_until_proved(&mut prover, lengths, settings, |_| Ok(false))? {
            return prover.finish().map(Self::from);
        }
        drop(prover);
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
