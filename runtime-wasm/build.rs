//! Embeds the library's Python files.

#[path = "src/gather.rs"]
mod gather;

use std::fmt::Write;
use std::path::Path;
use std::{env, fs};

fn main() -> Result<(), Box<dyn std::error::Error>> {
    println!("cargo::rerun-if-changed=library");
    println!("cargo::rustc-env=CPYTHON_LIBRARY={}", rustpython_pylib::LIB_PATH);
    let ours = Path::new(&env::var("CARGO_MANIFEST_DIR")?).join("library");
    let files = gather::gather(&ours, Path::new(rustpython_pylib::LIB_PATH))?;
    for (output, is_core) in [("core.rs", true), ("modules.rs", false)] {
        let mut table = String::from("&[\n");
        for (name, file) in files.iter().filter(|(name, _)| name.starts_with("pydmrtl/") == is_core) {
            writeln!(table, "({name:?}, include_str!({file:?})),")?;
        }
        fs::write(Path::new(&env::var("OUT_DIR")?).join(output), table + "]")?;
    }
    Ok(())
}
