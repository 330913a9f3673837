//! Calls the modules that `build --lib` makes. `docs/abi.md` gives the contract.

mod calls;
mod clock;
mod instance;
mod script;
mod value;
mod wire;

use std::fmt;
use std::sync::{Arc, Mutex, PoisonError};

use pydm_wasm_runtime::boundary::{Interface, SECTION};
use wasmparser::{Parser, Payload};
use wasmtime::{Config, Engine, Module};

pub use calls::Context;
pub(crate) use clock::TICK;
pub use instance::{Instance, Settings};
pub use script::{Ending, Finished, Limit, Limits, prepare_script, run_script};
pub use value::{Callback, Exception, Handle, Value};

use crate::Error;

/// Why a call gave no result.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum CallError {
    /// Python raised an exception. The instance can be called again.
    Raised(Exception),
    /// The time limit passed. After this and the errors below, the instance refuses every call.
    TimedOut,
    /// The module ended its process with this status, as `os._exit` does.
    Exited(i32),
    Failed(Error),
}

impl From<Exception> for CallError {
    fn from(exception: Exception) -> Self {
        Self::Raised(exception)
    }
}

impl From<Error> for CallError {
    fn from(error: Error) -> Self {
        Self::Failed(error)
    }
}

impl fmt::Display for CallError {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Raised(exception) => exception.fmt(out),
            Self::TimedOut => out.write_str("the time limit passed"),
            Self::Exited(status) => write!(out, "the module exited with status {status}"),
            Self::Failed(error) => error.fmt(out),
        }
    }
}

impl std::error::Error for CallError {}

/// What native code depends on: the stack that it may use, and whether it can be interrupted.
type Flavor = (usize, bool);

/// A library module. It is turned into native code once, however many instances are made.
pub struct Library {
    wasm: Vec<u8>,
    interface: Arc<Interface>,
    native: Mutex<Vec<(Flavor, Module)>>,
}

/// The interface of a library module, or `None` for any other module.
pub fn read_interface(wasm: &[u8]) -> Result<Option<Interface>, Error> {
    let (mut found, mut is_library) = (None, false);
    for payload in Parser::new(0).parse_all(wasm) {
        match payload.map_err(|error| Error::Module(error.to_string()))? {
            Payload::CustomSection(section) if section.name() == SECTION => {
                if found.is_some() {
                    return Err(Error::Module(format!("it has two `{SECTION}` sections")));
                }
                found = Some(Interface::decode(section.data()).map_err(Error::Module)?);
            }
            Payload::ExportSection(exports) => {
                let mut names = exports.into_iter().map_while(Result::ok).map(|export| export.name);
                is_library = names.any(|name| name == pydm_wasm_runtime::boundary::name::STATUS);
            }
            _ => {}
        }
    }
    if is_library && found.is_none() {
        return Err(Error::Module(format!("its `{SECTION}` section is missing")));
    }
    Ok(found)
}

impl Library {
    /// Takes the bytes of a module that `build --lib` made.
    pub fn new(wasm: impl Into<Vec<u8>>) -> Result<Self, Error> {
        let wasm = wasm.into();
        let interface = read_interface(&wasm)?.ok_or_else(|| Error::Module("it was not built with `--lib`".into()))?;
        Ok(Self { wasm, interface: Arc::new(interface), native: Mutex::default() })
    }

    pub fn wasm(&self) -> &[u8] {
        &self.wasm
    }

    /// Its signatures, in the syntax of a Python stub.
    pub fn signatures(&self) -> String {
        self.interface.to_string()
    }

    #[doc(hidden)]
    pub fn interface(&self) -> &Interface {
        &self.interface
    }

    /// Makes an instance with memory of its own, and runs its top level.
    pub fn instantiate(&self, settings: Settings) -> Result<Instance, CallError> {
        let mut instance = Instance::new(self, settings, None)?;
        instance.start()?;
        Ok(instance)
    }

    fn native(&self, flavor @ (stack, is_interruptible): Flavor) -> Result<Module, Error> {
        let mut made = self.native.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some((_, module)) = made.iter().find(|known| known.0 == flavor) {
            return Ok(module.clone());
        }
        let mut config = Config::new();
        // No fiber is ever made, but wasmtime requires its stack to be the larger of the two.
        config.max_wasm_stack(stack).async_stack_size(stack.saturating_mul(2)).wasm_branch_hinting(true);
        let engine = Engine::new(config.epoch_interruption(is_interruptible)).map_err(Error::host)?;
        let module = Module::from_binary(&engine, &self.wasm).map_err(Error::module)?;
        made.push((flavor, module.clone()));
        Ok(module)
    }
}

impl fmt::Debug for Library {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        write!(out, "Library({} bytes)", self.wasm.len())
    }
}
