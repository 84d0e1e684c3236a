//! How a command ends badly: a message and an exit code.

use std::fmt::Display;
use std::io::Write;

use nimbers::ErrorKind;

pub type Result<T = ()> = std::result::Result<T, Failure>;

const BAD_INPUT: u8 = 2;
pub const LIMIT_OR_IO: u8 = 3;

pub struct Failure {
    code: u8,
    /// The signal that stopped the command, if one did.
    pub signal: Option<i32>,
    #[allow(dead_code, reason = "only a host reads this, and the program has none")]
    pub cause: Cause,
    pub message: Option<String>,
}

/// Finer than the exit code, so that Python can raise a different exception for each.
#[derive(Clone, Copy)]
pub enum Cause {
    Input,
    Io,
    Limit,
}

/// The code by which a shell reports a death by `signal`.
pub fn exit_code(signal: i32) -> u8 {
    128 + signal as u8
}

impl Failure {
    pub fn input(message: impl Display) -> Self {
        Self { cause: Cause::Input, message: Some(message.to_string()), ..Self::silent(BAD_INPUT) }
    }

    pub fn limit(message: impl Display) -> Self {
        Self { message: Some(message.to_string()), ..Self::silent(LIMIT_OR_IO) }
    }

    /// Ends with `code` and says nothing.
    pub fn silent(code: u8) -> Self {
        Self { code, signal: None, cause: Cause::Limit, message: None }
    }

    /// Ends by `signal`, after the `message` about anything that went wrong meanwhile.
    pub fn stopped(signal: i32, message: Option<String>) -> Self {
        Self { signal: Some(signal), message, ..Self::silent(exit_code(signal)) }
    }

    /// Whether the program merely has to stop, as after a closed pipe.
    pub fn is_success(&self) -> bool {
        self.code == 0
    }

    pub fn report(self) -> u8 {
        if let Some(message) = self.message {
            // With standard error gone too, the code is all that is left to say.
            let _ = writeln!(std::io::stderr(), "error: {message}");
        }
        self.code
    }
}

impl From<nimbers::Error> for Failure {
    fn from(error: nimbers::Error) -> Self {
        match error.kind() {
            ErrorKind::Input => Self::input(error),
            ErrorKind::ClosedPipe => Self::silent(0),
            // Only a signal cancels, and `Signals::deferred` says which.
            ErrorKind::Cancelled => Self::silent(LIMIT_OR_IO),
            ErrorKind::Io => Self { cause: Cause::Io, ..Self::limit(error) },
            _ => Self::limit(error),
        }
    }
}
