//! `playground-bindgen FOLDER MODULE...`: what `wasm-bindgen --target web` does, without the
//! test runner and HTTP server that make that tool slow to install.

use std::env::args;
use std::error::Error;

use wasm_bindgen_cli_support::Bindgen;

fn main() -> Result<(), Box<dyn Error>> {
    let folder = args().nth(1).ok_or("usage: playground-bindgen FOLDER MODULE...")?;
    for module in args().skip(2) {
        Bindgen::new().input_path(module).web(true)?.typescript(true).remove_name_section(true).generate(&folder)?;
    }
    Ok(())
}
