//! `playground-bindgen FOLDER MODULE...`: what `wasm-bindgen --target web` does, without the
//! test runner and HTTP server that make that tool slow to install.
//!
//! With `KEEP_NAMES` set, the modules keep their function names, for a profiler.

use std::env::{args, var_os};
use std::error::Error;

use wasm_bindgen_cli_support::Bindgen;

fn main() -> Result<(), Box<dyn Error>> {
    let folder = args().nth(1).ok_or("usage: playground-bindgen FOLDER MODULE...")?;
    for module in args().skip(2) {
        let mut bindgen = Bindgen::new();
        bindgen.input_path(module).web(true)?.typescript(true);
        bindgen.remove_name_section(var_os("KEEP_NAMES").is_none()).generate(&folder)?;
    }
    Ok(())
}
