//! The `check` command: everything that stops some files, or a whole project, from being built.

use std::path::{Path, PathBuf};

use pydm_wasm_core::{Diagnostic, Options, Sources, Stage};

use crate::arguments::Check;
use crate::failure::Failure;
use crate::files::Program;
use crate::roots::entries;

/// Reports each fault once, however many files lead to it, and gives the gravest status.
pub fn check(command: &Check) -> u8 {
    let (mut status, mut faults) = (0, Vec::<Diagnostic>::new());
    let mut examine = |program: Result<Program, Failure>| match program.and_then(|program| faults_of(&program)) {
        Ok(found) => {
            for fault in found {
                if !faults.iter().any(|known| is_same(known, &fault)) {
                    faults.push(fault);
                }
            }
        }
        Err(failure) => status = failure.report().max(status),
    };
    for given in &command.files {
        let files = if command.search.by_name { Vec::new() } else { python_files(given) };
        if files.is_empty() {
            examine(Program::read(given, &command.search));
        }
        files.iter().for_each(|file| examine(Program::read_in_project(file, given, &command.search)));
    }
    if faults.is_empty() { status } else { Failure::from(faults).report().max(status) }
}

fn faults_of(program: &Program) -> Result<Vec<Diagnostic>, Failure> {
    let name = &program.main().name;
    if program.is_module() {
        return Err(Failure::input(format_args!("{name} is a Wasm module, which only `run` and `inspect` take")));
    }
    let mut options = Options::default();
    // Nothing in Python source is refused after the front end.
    options.stage = if name.ends_with(".mlir") { Stage::Linked } else { Stage::Parsed };
    options.checks_packages = true;
    options.package.clone_from(&program.package);
    Ok(pydm_wasm_core::compile(program, &options).err().unwrap_or_default())
}

/// One file may be reached by several paths, and a C extension by several chains of imports.
fn is_same(first: &Diagnostic, second: &Diagnostic) -> bool {
    first.title == second.title
        && match (&first.excerpt, &second.excerpt) {
            (Some(a), Some(b)) => {
                a.bytes == b.bytes && crate::files::are_same(a.file.as_ref(), b.file.as_ref()) || a == b
            }
            (a, b) => a == b,
        }
}

/// Those of a project, without what is hidden, generated or installed in it. None if this is not a folder.
fn python_files(project: &Path) -> Vec<PathBuf> {
    let (mut files, mut pending) = (Vec::new(), vec![project.to_owned()]);
    while let Some(folder) = pending.pop() {
        for entry in entries(&folder) {
            let name = entry.file_name().unwrap_or_default().to_string_lossy();
            let is_foreign = ["pyvenv.cfg", "conda-meta", "CACHEDIR.TAG"].iter().any(|mark| entry.join(mark).exists());
            if name.starts_with('.') || matches!(&*name, "node_modules" | "site-packages") || is_foreign {
                continue;
            }
            if entry.is_dir() && !entry.is_symlink() {
                pending.push(entry);
            } else if name.ends_with(".py") {
                files.push(entry);
            }
        }
    }
    files.sort();
    files
}
