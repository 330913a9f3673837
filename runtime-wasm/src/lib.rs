//! Everything that runs inside a pydm-wasm module, as data for the compiler.

pub mod abi;
pub mod boundary;
mod gather;

use std::path::Path;
use std::sync::OnceLock;
use std::{fs, io};

/// Python files as `(path, source)`, sorted by path.
pub type Files = &'static [(&'static str, &'static str)];

/// The licence of the files under `cpython/`.
pub const CPYTHON_LICENSE: &str = include_str!(concat!(env!("CPYTHON_LIBRARY"), "/PSF-LICENSE"));

struct Checkout {
    primitives: Vec<u8>,
    core: Files,
    modules: Files,
}

static CHECKOUT: OnceLock<Checkout> = OnceLock::new();

/// The Rust primitives, compiled to Wasm with their relocations.
pub fn primitives() -> &'static [u8] {
    CHECKOUT.get().map_or(include_bytes!("../primitives.wasm"), |checkout| &checkout.primitives)
}

/// The core library, under `pydmrtl/`.
pub fn core_files() -> Files {
    CHECKOUT.get().map_or(include!(concat!(env!("OUT_DIR"), "/core.rs")), |checkout| checkout.core)
}

/// The importable modules: ours under `modules/`, and CPython's under `cpython/`.
pub fn module_files() -> Files {
    CHECKOUT.get().map_or(include!(concat!(env!("OUT_DIR"), "/modules.rs")), |checkout| checkout.modules)
}

/// Serves everything from a copy of `runtime-wasm/library` and the `primitives.wasm` beside it, so that
/// a change can be tried without rebuilding the compiler. Only a call before any compiling has an effect.
#[doc(hidden)]
pub fn use_checkout(library: &Path) -> io::Result<()> {
    let mut files = Vec::new();
    for (name, place) in gather::gather(library, Path::new(env!("CPYTHON_LIBRARY")))? {
        files.push((&*name.leak(), &*fs::read_to_string(place)?.leak()));
    }
    let (core, modules): (Vec<_>, Vec<_>) = files.into_iter().partition(|file| file.0.starts_with("pydmrtl/"));
    let primitives = fs::read(library.join("../primitives.wasm"))?;
    CHECKOUT.get_or_init(|| Checkout { primitives, core: core.leak(), modules: modules.leak() });
    Ok(())
}
