//! Reads a program from disk, and writes what was built.

use std::io::{self, ErrorKind, Write};
use std::path::{Path, PathBuf};
use std::{env, fs};

use pydm_wasm_core::{Source, Sources};

use crate::failure::Failure;

/// A main file, and the folder in which its imports are found.
pub struct Program {
    main: Source,
    folder: PathBuf,
    /// `PYDM_WASM_LIBRARY`: a copy of `runtime-wasm/library`, to try changes without rebuilding the compiler.
    library: Option<PathBuf>,
}

impl Program {
    pub fn read(path: &Path) -> Result<Self, Failure> {
        let main = read_source(path)
            .map_err(|error| Failure::input(format_args!("cannot read {}: {error}", path.display())))?;
        let folder = path.parent().map(PathBuf::from).unwrap_or_default();
        let library = env::var_os("PYDM_WASM_LIBRARY").filter(|folder| !folder.is_empty()).map(PathBuf::from);
        Ok(Self { main, folder, library })
    }

    /// Whether the file is a built module rather than source.
    pub fn is_module(&self) -> bool {
        self.main.name.ends_with(".wasm") || self.main.bytes.starts_with(b"\0asm")
    }
}

impl Sources for Program {
    fn main(&self) -> &Source {
        &self.main
    }

    fn sibling(&self, path: &str) -> Option<Source> {
        read_source(&self.folder.join(path)).ok()
    }

    fn library(&self, path: &str) -> Option<String> {
        fs::read_to_string(self.library.as_ref()?.join(path)).ok()
    }
}

fn read_source(path: &Path) -> io::Result<Source> {
    Ok(Source { name: path.to_string_lossy().into_owned(), bytes: fs::read(path)? })
}

pub fn are_same(first: &Path, second: &Path) -> bool {
    matches!((first.canonicalize(), second.canonicalize()), (Ok(first), Ok(second)) if first == second)
}

pub fn write_stdout(bytes: &[u8]) -> Result<(), Failure> {
    let mut stdout = io::stdout().lock();
    match stdout.write_all(bytes).and_then(|()| stdout.flush()) {
        // A reader such as `head` has seen all that it wants.
        Err(error) if error.kind() == ErrorKind::BrokenPipe => Ok(()),
        result => result.map_err(|error| Failure::output(format_args!("cannot write to stdout: {error}"))),
    }
}

/// Leaves the file either as it was or complete.
pub fn write_file(path: &Path, bytes: &[u8]) -> Result<(), Failure> {
    replace(path, bytes).map_err(|error| Failure::output(format_args!("cannot write {}: {error}", path.display())))
}

fn replace(path: &Path, bytes: &[u8]) -> io::Result<()> {
    // Renaming over a device, a pipe or a symbolic link would destroy it.
    if path.metadata().is_ok_and(|metadata| !metadata.is_file()) {
        return fs::write(path, bytes);
    }
    let path = path.canonicalize().unwrap_or_else(|_| path.into());
    let folder = path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."));
    // Opening the file ourselves gives it ordinary permissions, where a temporary file's are private.
    let mut draft = tempfile::Builder::new().make_in(folder, |draft| fs::File::create_new(draft))?;
    draft.as_file_mut().write_all(bytes)?;
    draft.persist(&path)?;
    Ok(())
}
