//! Reads a program from disk, and writes what was built.

use std::fs;
use std::io::{self, ErrorKind, Write};
use std::path::{Path, PathBuf};

use pydm_wasm_core::{Source, Sources};

use crate::arguments::Search;
use crate::failure::Failure;

/// A main file, and the folders in which its imports are found.
pub struct Program {
    main: Source,
    pub path: PathBuf,
    /// Empty unless the main file was named as a module of a package.
    pub package: String,
    folders: Vec<PathBuf>,
}

impl Program {
    pub fn read(given: &Path, search: &Search) -> Result<Self, Failure> {
        if let Some(folder) = search.folders.iter().find(|folder| !folder.is_dir()) {
            return Err(Failure::input(format_args!("-I {}: there is no such folder", folder.display())));
        }
        let own = given.parent().filter(|_| !search.by_name).map(PathBuf::from).unwrap_or_default();
        let folders: Vec<_> = std::iter::once(own).chain(search.folders.iter().cloned()).collect();
        let (path, package) = if search.by_name {
            find_module(&given.to_string_lossy(), &folders)?
        } else {
            (given.into(), String::new())
        };
        let main = read_source(&path)
            .map_err(|error| Failure::input(format_args!("cannot read {}: {error}", path.display())))?;
        Ok(Self { main, path, package, folders })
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
        // The first folder that has a top-level module or package supplies all of it.
        let top = path.split(['/', '.']).next()?;
        let has_top = |folder: &&PathBuf| {
            [format!("{top}/__init__.py"), format!("{top}.py")].iter().any(|file| folder.join(file).is_file())
        };
        match self.folders.iter().find(has_top) {
            Some(folder) => read_source(&folder.join(path)).ok(),
            None => self.folders.iter().find_map(|folder| read_source(&folder.join(path)).ok()),
        }
    }
}

/// The file that `python -m` would run, and its package.
fn find_module(name: &str, folders: &[PathBuf]) -> Result<(PathBuf, String), Failure> {
    if name.ends_with(".py") || name.contains('/') || name.split('.').any(str::is_empty) {
        return Err(Failure::input(format_args!("-m takes a module's name, such as `package.module`, not `{name}`")));
    }
    let (stem, parent) = (name.replace('.', "/"), name.rsplit_once('.').map_or("", |parts| parts.0));
    let choices = [(format!("{stem}/__main__.py"), name), (format!("{stem}.py"), parent)];
    let mut places = folders
        .iter()
        .flat_map(|folder| choices.iter().map(|(file, package)| (folder.join(file), package.to_string())));
    places.find(|(path, _)| path.is_file()).ok_or_else(|| {
        if folders.iter().any(|folder| folder.join(&stem).is_dir()) {
            Failure::input(format_args!(
                "No module named {name}.__main__; '{name}' is a package and cannot be directly executed"
            ))
        } else {
            Failure::input(format_args!("No module named {name}"))
        }
    })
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
