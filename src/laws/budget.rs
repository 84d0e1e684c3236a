//! How hard a search for a law tries. Every budget is counted and none is timed, so that an answer is
//! the same on every machine. The times in the comments are for a game in which nothing is found.

use crate::proof::{PROOF_STEPS, Reach};

/// What a law is worth to whoever asks for it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Effort {
    /// It would be good to know beside a table: some milliseconds, and a few tenths of a second for a
    /// pattern that shows.
    Glance,
    /// The game is one of many: some hundredths of a second.
    Member,
    /// It would save much work, and there may be none: about a second.
    Brief,
    /// The user has asked for it: a few seconds.
    #[default]
    Full,
    /// Nothing else can give the answer: under a minute.
    Patient,
}

/// What each source of laws may spend.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Budget {
    /// The table in which a period is sought.
    pub(crate) heaps: Reach,
    /// The steps of a misère quotient.
    pub(crate) quotient: u64,
    /// The steps of one proof by induction.
    pub(crate) proof: u64,
    /// `None` if neither formulas nor automata are sought.
    pub(crate) learning: Option<Learning>,
}

/// What the search for an automaton may spend.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Learning {
    /// The combinations of coordinates in its last table, and the steps to fill that.
    pub(crate) cells: u64,
    pub(crate) steps: u64,
    /// The steps of all its proofs together.
    pub(crate) proofs: u64,
}

impl Learning {
    pub(crate) const BRIEF: Self =
        Self { cells: 1 << 18, steps: 30_000_000, proofs: PROOF_STEPS / 3 };
    pub(crate) const FULL: Self =
        Self { cells: 1 << 21, steps: 300_000_000, proofs: PROOF_STEPS * 3 / 2 };
    /// After a long search for a formula.
    pub(crate) const FALLBACK: Self = Self { proofs: PROOF_STEPS * 2 / 3, ..Self::FULL };
}

impl Effort {
    /// The one table of efforts. The manual's table of budgets repeats it.
    #[rustfmt::skip]
    pub(crate) fn budget(self) -> Budget {
        let (last_heap, work, quotient, proof, learning) = match self {
            Self::Glance =>  (1 << 16,      2_000_000,     2_000_000, PROOF_STEPS / 8,  None),
            Self::Member =>  (1 << 18,     10_000_000,   100_000_000, PROOF_STEPS / 64, None),
            Self::Brief =>   (1 << 22,    500_000_000,   100_000_000, PROOF_STEPS,      Some(Learning::BRIEF)),
            Self::Full =>    (1 << 25,  4_000_000_000, 1_000_000_000, PROOF_STEPS,      Some(Learning::FULL)),
            Self::Patient => (1 << 29, 25_000_000_000, 3_000_000_000, PROOF_STEPS,      Some(Learning::FULL)),
        };
        Budget { heaps: Reach { len: last_heap + 1, work: Some(work) }, quotient, proof, learning }
    }

    /// The effort that takes at most about a tenth of the `nanoseconds` that a law would save.
    pub(crate) fn to_save(nanoseconds: u128) -> Option<Self> {
        match nanoseconds.checked_ilog2()? {
            ..27 => None,
            27..33 => Some(Self::Glance),
            33..36 => Some(Self::Brief),
            36.. => Some(Self::Full),
        }
    }
}
