//! `playground-library FOLDER`: writes the library's importable modules there, and the licence of CPython's.

use std::env::args_os;
use std::error::Error;
use std::fs;
use std::path::PathBuf;

use pydm_wasm_runtime::{CPYTHON_LICENSE, module_files};

fn main() -> Result<(), Box<dyn Error>> {
    let folder = PathBuf::from(args_os().nth(1).ok_or("usage: playground-library FOLDER")?);
    for &(path, text) in module_files().iter().chain(&[("CPYTHON-LICENSE.txt", CPYTHON_LICENSE)]) {
        let file = folder.join(path);
        fs::create_dir_all(file.parent().unwrap_or(&folder))?;
        fs::write(file, text)?;
    }
    Ok(())
}
