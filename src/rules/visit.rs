//! How rules hand over the options of a position, and how the receiver stops them.

use crate::error::{Error, Result};

/// Receives one option, and may halt the visit.
pub(crate) type Visit<'a> = dyn FnMut(&[i64]) -> Visited + 'a;

/// Small enough to be returned in registers, once for every move.
pub(crate) type Visited = Result<(), Halt>;

/// Why a visit ended before the last option.
#[derive(Debug)]
pub(crate) enum Halt {
    /// The visitor has seen what it needs.
    Enough,
    Failed(Box<Error>),
}

impl Halt {
    /// Turns a halt into a result, for `Result::or_else`. A visitor that has seen enough has not
    /// failed.
    pub(crate) fn into_result(self) -> Result<()> {
        match self {
            Self::Enough => Ok(()),
            Self::Failed(error) => Err(*error),
        }
    }
}

impl From<Error> for Halt {
    fn from(error: Error) -> Self {
        Self::Failed(Box::new(error))
    }
}
