//! Finds the library's importable modules.

use std::borrow::Cow;

use crate::Sources;

pub struct ModuleFile {
    /// Starts with `modules/` for one of ours, and with `cpython/` for one of CPython's.
    pub path: String,
    pub text: Cow<'static, str>,
}

pub fn module_file(sources: &dyn Sources, name: &str) -> Option<ModuleFile> {
    let stem = name.replace('.', "/");
    let paths = ["modules", "cpython"].map(|root| [format!("{root}/{stem}/__init__.py"), format!("{root}/{stem}.py")]);
    paths.into_iter().flatten().find_map(|path| Some(ModuleFile { text: sources.library(&path)?, path }))
}
