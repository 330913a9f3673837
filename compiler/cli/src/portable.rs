//! Keeps the folder that a program is in out of its module, so that equal input gives equal bytes.

use std::cell::RefCell;
use std::collections::BTreeMap;

use pydm_wasm_core::{Diagnostic, Source, Sources};

use crate::files::Program;

/// A program whose files are named as they are imported: `main.py`, `pkg/util.py`.
struct Portable<'a> {
    program: &'a Program,
    main: Source,
    /// Where each of those files is.
    places: RefCell<BTreeMap<String, String>>,
}

/// Diagnostics still give each file's real place.
pub fn compile<T>(
    program: &Program,
    job: impl FnOnce(&dyn Sources) -> Result<T, Vec<Diagnostic>>,
) -> Result<T, Vec<Diagnostic>> {
    let file = program.path.file_name().unwrap_or_default().to_string_lossy();
    let parts: Vec<&str> = program.package.split('.').filter(|part| !part.is_empty()).chain([&*file]).collect();
    let main = Source { name: parts.join("/"), bytes: program.main().bytes.clone() };
    let places = RefCell::new(BTreeMap::from([(main.name.clone(), program.main().name.clone())]));
    let portable = Portable { program, main, places };
    job(&portable).map_err(|mut diagnostics| {
        for excerpt in diagnostics.iter_mut().filter_map(|diagnostic| diagnostic.excerpt.as_mut()) {
            if let Some(place) = portable.places.borrow().get(&excerpt.file) {
                excerpt.file.clone_from(place);
            }
        }
        diagnostics
    })
}

impl Sources for Portable<'_> {
    fn main(&self) -> &Source {
        &self.main
    }

    fn sibling(&self, path: &str) -> Option<Source> {
        let Source { name, bytes } = self.program.sibling(path)?;
        self.places.borrow_mut().entry(path.into()).or_insert(name);
        Some(Source { name: path.into(), bytes })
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
