//! Makes a program of a test file: a main module that imports it and its `conftest.py` files, then runs its tests.

use std::path::{Path, PathBuf};
use std::{env, fs};

use pydm_wasm_core::{Options, Source, Sources};

use super::Test;
use super::discovery::{Project, Target};
use crate::failure::Failure;
use crate::files::Program;

/// The main module's file, which reports leave out of tracebacks.
pub const DRIVER: &str = "<pydm-wasm test>";
/// The name under which the compiler is asked for a file of examples.
const TEXT_FILE: &str = "examples.txt";
const KEYWORDS: &str = "False None True and as assert async await break class continue def del elif else except \
    finally for from global if import in is lambda nonlocal not or pass raise return try while with yield";

struct Driver {
    program: Program,
    /// The files that are imported under a name of our choosing, by the path that the compiler asks for.
    placed: Vec<(String, PathBuf)>,
}

impl Sources for Driver {
    fn main(&self) -> &Source {
        self.program.main()
    }

    fn sibling(&self, path: &str) -> Option<Source> {
        // A package of the same name must not come before a placed file.
        let as_module = path.strip_suffix("/__init__.py").map(|stem| format!("{stem}.py"));
        match self.placed.iter().find(|placed| placed.0 == path || Some(&placed.0) == as_module.as_ref()) {
            Some((name, _)) if name != path => None,
            Some((_, file)) => Some(Source { name: file.to_string_lossy().into(), bytes: fs::read(file).ok()? }),
            None => self.program.sibling(path),
        }
    }

    fn installed(&self, path: &str) -> Option<Source> {
        self.program.installed(path)
    }

    fn has_folder(&self, path: &str) -> bool {
        self.program.has_folder(path)
    }

    fn extension(&self, path: &str) -> Option<String> {
        self.program.extension(path)
    }
}

fn is_identifier(name: &str) -> bool {
    name.chars().all(|c| c.is_ascii_alphanumeric() || c == '_')
        && name.starts_with(|c: char| !c.is_ascii_digit())
        && !KEYWORDS.split(' ').any(|keyword| keyword == name)
}

/// Names files as modules, and gathers the folders from which those are imported.
#[derive(Default)]
struct Modules {
    folders: Vec<PathBuf>,
    placed: Vec<(String, PathBuf)>,
}

impl Modules {
    fn name(&mut self, file: &Path) -> String {
        let text = |name: Option<&std::ffi::OsStr>| name.unwrap_or_default().to_string_lossy().into_owned();
        let is_package =
            |folder: &Path| folder.join("__init__.py").is_file() && is_identifier(&text(folder.file_name()));
        let mut parts = Vec::new();
        for folder in file.ancestors().skip(1) {
            if !is_package(folder) {
                self.folders.push(folder.into());
                break;
            }
            parts.insert(0, text(folder.file_name()));
        }
        if file.ends_with("__init__.py") && !parts.is_empty() {
            return parts.join(".");
        }
        let mut stem = text(file.file_stem()).replace(|c: char| !c.is_ascii_alphanumeric(), "_");
        let path = |stem: &str| format!("{}{stem}.py", parts.iter().map(|part| format!("{part}/")).collect::<String>());
        let is_taken = |stem: &str| self.placed.iter().any(|placed| placed.0 == path(stem) && placed.1 != file);
        while !is_identifier(&stem) || is_taken(&stem) || ["__main__", "__init__", "sys", "builtins"].contains(&&*stem)
        {
            stem.insert(0, '_');
        }
        self.placed.push((path(&stem), file.into()));
        parts.push(stem);
        parts.join(".")
    }
}

fn literal(text: &str) -> String {
    let escape = |c: char| match c {
        ' '..='~' if c != '"' && c != '\\' => c.to_string(),
        _ => format!("\\U{:08x}", u32::from(c)),
    };
    format!("\"{}\"", text.chars().map(escape).collect::<String>())
}

pub fn compile(target: &Target, project: &Project, command: &Test) -> Result<Vec<u8>, Failure> {
    let (settings, mut modules) = (&project.settings, Modules::default());
    let module = (!target.is_text).then(|| modules.name(&target.path));
    let folders = target.path.ancestors().skip(1).take_while(|folder| folder.starts_with(&settings.root));
    let files = folders.map(|folder| folder.join("conftest.py")).filter(|file| file.is_file());
    let mut conftests: Vec<String> = files.map(|file| modules.name(&file)).collect();
    conftests.reverse();

    // The optimiser runs top-level imports at build time, so an error in one is left to end the program.
    let mut lines =
        vec!["from sys import modules as _modules".to_string(), "from _testing import session as _session".into()];
    if target.has_docstrings || target.is_text {
        lines.push("from _testing import doctests as _doctests".into());
    }
    lines.extend(conftests.iter().chain(&module).map(|name| format!("import {name}")));
    lines.extend(conftests.iter().map(|name| format!("_session.conftests.append(_modules[\"{name}\"])")));
    let is_strict = if settings.is_on("xfail_strict") || settings.is_on("strict_xfail") { "True" } else { "False" };
    lines.push(format!("_session.open_file({}, {is_strict})", literal(&target.name)));
    let flags: String = settings.list("doctest_optionflags").iter().map(|flag| literal(flag) + ", ").collect();
    let mut options = Options::default();
    options.tests.is_running = true;
    options.tests.explained = conftests;
    match module {
        None => {
            modules.placed.push((TEXT_FILE.into(), target.path.clone()));
            lines.push(format!("_doctests.testfile(\"{TEXT_FILE}\", ({flags}))"));
        }
        Some(name) => {
            if target.has_docstrings {
                lines.push(format!("_doctests.collect(_modules[\"{name}\"], ({flags}))"));
                options.tests.documented.push(name.clone());
            }
            if target.has_functions {
                lines.push(format!("_session.collect(_modules[\"{name}\"])"));
                options.tests.explained.push(name.clone());
                options.tests.file = Some(name);
            }
        }
    }
    lines.push("_session.run()\n".into());

    let Modules { mut folders, placed } = modules;
    folders.extend(settings.list("pythonpath").iter().map(|folder| settings.root.join(folder)));
    folders.extend(command.folders.iter().map(|folder| project.current.join(folder)));
    folders.extend([project.current.clone(), settings.root.clone(), settings.root.join("src")]);
    let main = Source { name: DRIVER.into(), bytes: lines.join("\n").into() };
    options.unoptimized = command.optimization.is_off();
    options.disabled_passes.clone_from(&command.optimization.disabled_passes);
    options.verify = env::var_os("PYDM_WASM_VERIFY").is_some_and(|value| value == "1");
    Ok(pydm_wasm_core::compile(&Driver { program: Program::generated(main, folders), placed }, &options)?)
}
