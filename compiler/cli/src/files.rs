//! Reads a program from disk, and writes what was built.

use std::fs;
use std::io::{self, ErrorKind, Write};
use std::path::{Path, PathBuf};

use pydm_wasm_core::{Source, Sources};

use crate::arguments::Search;
use crate::environment::Environment;
use crate::failure::Failure;
use crate::roots::Roots;

/// A main file, and the folders in which its imports are found.
pub struct Program {
    main: Source,
    pub path: PathBuf,
    /// Empty unless the main file was named as a module of a package.
    pub package: String,
    folders: Roots,
    environment: Environment,
}

impl Program {
    pub fn read(given: &Path, search: &Search) -> Result<Self, Failure> {
        if let Some(folder) = search.folders.iter().find(|folder| !folder.is_dir()) {
            return Err(Failure::input(format_args!("-I {}: there is no such folder", folder.display())));
        }
        let own = given.parent().filter(|_| !search.by_name).map(PathBuf::from).unwrap_or_default();
        let own = Some(own).filter(|_| !search.isolated);
        let folders = Roots::new(own.into_iter().chain(search.folders.iter().cloned()).collect());
        let environment = if search.isolated { Environment::default() } else { Environment::active() };
        let (path, package) = if search.by_name {
            find_module(&given.to_string_lossy(), &[folders.all(), environment.roots.all()].concat())?
        } else {
            (given.into(), String::new())
        };
        let main = read_source(&path)
            .map_err(|error| Failure::input(format_args!("cannot read {}: {error}", path.display())))?;
        Ok(Self { main, path, package, folders, environment })
    }

    /// Reads a file of a project as the module that it is: if its folder is a package, imports start above that.
    pub fn read_in_project(file: &Path, project: &Path, search: &Search) -> Result<Self, Failure> {
        let mut program = Self::read(file, search)?;
        let own = std::path::absolute(file).ok().and_then(|file| Some(file.parent()?.to_owned())).unwrap_or_default();
        let packages = own.ancestors().take_while(|folder| folder.join("__init__.py").is_file());
        let mut names: Vec<_> = packages.filter_map(|folder| folder.file_name()?.to_str()).collect();
        names.reverse();
        program.package = names.join(".");
        if !search.isolated {
            let above = |folder: PathBuf, _| match folder.file_name() {
                Some(_) => folder.parent().map(PathBuf::from).unwrap_or_default(),
                None => folder.join(".."),
            };
            let top = names.iter().fold(file.parent().map(PathBuf::from).unwrap_or_default(), above);
            let folders = [top, project.into(), project.join("src")];
            program.folders = Roots::new([&folders[..], &search.folders].concat());
        }
        Ok(program)
    }

    /// A main file that is not on disk.
    pub fn generated(main: Source, folders: Vec<PathBuf>) -> Self {
        let (path, folders) = (main.name.clone().into(), Roots::new(folders));
        Self { main, path, package: String::new(), folders, environment: Environment::active() }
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
        read_source(&self.folders.file(path)?).ok()
    }

    fn installed(&self, path: &str) -> Option<Source> {
        // The name does not say where the environment is, so that a module is the same wherever it is built.
        Some(Source { name: format!("site-packages/{path}"), bytes: fs::read(self.environment.file(path)?).ok()? })
    }

    fn has_folder(&self, path: &str) -> bool {
        self.folders.has_folder(path) || self.environment.roots.has_folder(path)
    }

    fn extension(&self, path: &str) -> Option<String> {
        self.folders.extension(path).or_else(|| self.environment.extension(path))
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
