//! Why a module did not run to its end.

use std::fmt;
use std::path::PathBuf;

use wasmtime::WasmBacktrace;

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Error {
    /// The bytes are not valid Wasm, or the module's imports and exports are not ours.
    Module(String),
    /// The module lacks the entry point, or has no program to run if none was wanted.
    NoEntry { wanted: Option<String>, available: Vec<String> },
    /// The module starts with this many bytes of memory, which the limit does not allow.
    MemoryLimit { needed: u64 },
    /// A folder that was to be granted cannot be opened.
    Folder { path: PathBuf, reason: String },
    /// The module trapped, which no compiled Python program should.
    Trap(String),
    /// This machine could not provide what wasmtime needs.
    Host(String),
}

impl Error {
    pub(crate) fn module(error: wasmtime::Error) -> Self {
        Self::Module(format!("{error:#}"))
    }

    pub(crate) fn host(error: wasmtime::Error) -> Self {
        Self::Host(format!("{error:#}"))
    }

    pub(crate) fn trap(error: &wasmtime::Error) -> Self {
        let cause = error.root_cause();
        Self::Trap(match error.downcast_ref::<WasmBacktrace>() {
            Some(backtrace) => format!("{cause}\n{backtrace}"),
            None => cause.to_string(),
        })
    }
}

impl fmt::Display for Error {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Module(reason) => write!(out, "not a valid pydm-wasm module: {reason}"),
            Self::NoEntry { wanted, available } => {
                match wanted {
                    Some(name) => write!(out, "there is no entry point named `{name}`")?,
                    None => write!(out, "the module has no `_start` export to run")?,
                }
                match available.as_slice() {
                    [] => write!(out, "; it has no entry points"),
                    names => write!(out, "; its entry points are: {}", names.join(", ")),
                }
            }
            Self::MemoryLimit { needed } => {
                write!(out, "the module needs {} MiB to start, more than the memory limit", needed.div_ceil(1 << 20))
            }
            Self::Folder { path, reason } => write!(out, "cannot grant the folder {}: {reason}", path.display()),
            Self::Trap(reason) | Self::Host(reason) => out.write_str(reason),
        }
    }
}

impl std::error::Error for Error {}
