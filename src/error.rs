//! The one error type.

use std::fmt::Display;

/// The result of a call that can fail.
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// What went wrong, in a message that names the cause and the fix.
#[derive(Debug, thiserror::Error)]
#[error("{message}")]
pub struct Error {
    kind: ErrorKind,
    message: String,
}

/// The sorts of [`Error`] that a caller may want to treat differently.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum ErrorKind {
    /// A game, position, claim, bound or file is wrong.
    Input,
    /// The job is well formed but exceeds a limit, such as memory.
    Limit,
    /// Reading or writing failed.
    Io,
    /// The reader of the output went away.
    ClosedPipe,
    /// [`Progress::is_cancelled`](crate::Progress::is_cancelled) asked for a stop.
    Cancelled,
}

impl Error {
    /// Which sort of error this is.
    pub fn kind(&self) -> ErrorKind {
        self.kind
    }

    pub(crate) fn new(kind: ErrorKind, message: impl Display) -> Self {
        let message = message.to_string();
        Self { kind, message }
    }

    pub(crate) fn input(message: impl Display) -> Self {
        Self::new(ErrorKind::Input, message)
    }

    pub(crate) fn limit(message: impl Display) -> Self {
        Self::new(ErrorKind::Limit, message)
    }

    /// Puts `context`, such as "cannot write x.csv", before the message.
    pub(crate) fn within(self, context: impl Display) -> Self {
        Self::new(self.kind, format_args!("{context}: {}", self.message))
    }
}

impl From<std::io::Error> for Error {
    fn from(error: std::io::Error) -> Self {
        match error.kind() {
            std::io::ErrorKind::BrokenPipe => Self::new(ErrorKind::ClosedPipe, error),
            _ => Self::new(ErrorKind::Io, error),
        }
    }
}
