//! Lists the library's Python files for `LIBRARY`.

use std::fmt::Write;
use std::path::{Path, PathBuf};
use std::{env, fs, io};

fn python_files(folder: &Path, found: &mut Vec<PathBuf>) -> io::Result<()> {
    for entry in fs::read_dir(folder)? {
        let path = entry?.path();
        if path.is_dir() {
            python_files(&path, found)?;
        } else if path.extension().is_some_and(|extension| extension == "py") {
            found.push(path);
        }
    }
    Ok(())
}

fn main() -> Result<(), Box<dyn std::error::Error>> {
    println!("cargo::rerun-if-changed=library");
    let root = Path::new(&env::var("CARGO_MANIFEST_DIR")?).join("library");
    let mut files = Vec::new();
    python_files(&root, &mut files)?;
    files.sort();
    let mut table = String::from("&[\n");
    for file in files {
        let name = file.strip_prefix(&root)?.to_string_lossy().replace('\\', "/");
        writeln!(table, "({name:?}, include_str!({file:?})),")?;
    }
    Ok(fs::write(Path::new(&env::var("OUT_DIR")?).join("library.rs"), table + "]")?)
}
