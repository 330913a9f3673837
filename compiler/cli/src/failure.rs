//! The ways in which a command fails, each with its message and exit status.

use std::fmt::Display;
use std::io::{self, Write};
use std::path::Path;
use std::time::Duration;

use pydm_wasm_core::{Cause, Diagnostic};
use pydm_wasm_host::Error;

const BAD_INPUT: u8 = 2;
/// pytest's status for a command line that names no test that exists.
const BAD_SELECTION: u8 = 4;
/// `EX_SOFTWARE` and `EX_IOERR` of sysexits.h.
pub const INTERNAL: u8 = 70;
const CANNOT_WRITE: u8 = 74;
/// As `timeout(1)` has it.
const TIMED_OUT: u8 = 124;

pub struct Failure {
    status: u8,
    pub message: String,
}

impl Failure {
    fn new(status: u8, message: impl Display) -> Self {
        Self { status, message: format!("error: {message}") }
    }

    pub fn input(message: impl Display) -> Self {
        Self::new(BAD_INPUT, message)
    }

    pub fn usage(message: impl Display) -> Self {
        Self::new(BAD_SELECTION, message)
    }

    pub fn output(message: impl Display) -> Self {
        Self::new(CANNOT_WRITE, message)
    }

    pub fn internal(message: impl Display) -> Self {
        let help = "this is a fault in pydm-wasm, not in your program; please report it, with the program";
        Self::new(INTERNAL, format_args!("internal error: {message}\n  = help: {help}"))
    }

    pub fn timed_out(limit: Duration) -> Self {
        Self::new(TIMED_OUT, format_args!("timed out after {} s", limit.as_secs_f64()))
    }

    /// `compiled_here` says that the module is the compiler's work, so that its flaws are ours.
    pub fn running(file: &Path, error: &Error, compiled_here: bool) -> Self {
        let message = format!("{}: {error}", file.display());
        match error {
            Error::Module(_) | Error::Trap(_) if compiled_here => Self::internal(message),
            Error::Trap(_) | Error::Host(_) => Self::new(INTERNAL, message),
            Error::Module(_) | Error::NoEntry { .. } | Error::MemoryLimit { .. } | Error::Folder { .. } => {
                Self::input(message)
            }
        }
    }

    /// Prints the message, and gives the exit status.
    pub fn report(&self) -> u8 {
        // If stderr is closed, the status is all that can be told.
        let _ = writeln!(io::stderr(), "{}", self.message);
        self.status
    }
}

impl From<Vec<Diagnostic>> for Failure {
    fn from(diagnostics: Vec<Diagnostic>) -> Self {
        if diagnostics.is_empty() {
            return Self::internal("the compiler failed without saying why");
        }
        let ours = diagnostics.iter().any(|diagnostic| diagnostic.cause == Cause::Internal);
        let messages: Vec<_> = diagnostics.iter().map(Diagnostic::to_string).collect();
        Self { status: if ours { INTERNAL } else { BAD_INPUT }, message: messages.join("\n\n") }
    }
}
