//! A list of folders in which modules are looked for, as in `sys.path`.

use std::fs;
use std::path::{Path, PathBuf};

/// How far below a namespace package its nearest Python file may lie.
const NAMESPACE_DEPTH: u32 = 4;

#[derive(Default)]
pub struct Roots(Vec<PathBuf>);

impl Roots {
    pub fn new(folders: Vec<PathBuf>) -> Self {
        Self(folders)
    }

    pub fn all(&self) -> &[PathBuf] {
        &self.0
    }

    /// The first folder that has a module or package supplies all of it. Only a namespace package spans several.
    fn suppliers(&self, path: &str) -> &[PathBuf] {
        let stem = path.trim_end_matches(".py").trim_end_matches("/__init__");
        let mut prefixes = stem.match_indices('/').map(|(end, _)| &stem[..end]).chain([stem]);
        let owner = prefixes.find_map(|prefix| {
            let files = [format!("{prefix}/__init__.py"), format!("{prefix}.py")];
            self.0.iter().find(|folder| files.iter().any(|file| folder.join(file).is_file()))
        });
        owner.map_or(&self.0, std::slice::from_ref)
    }

    pub fn file(&self, path: &str) -> Option<PathBuf> {
        self.suppliers(path).iter().map(|folder| folder.join(path)).find(|file| file.is_file())
    }

    pub fn has_folder(&self, path: &str) -> bool {
        self.suppliers(path).iter().any(|folder| holds_modules(&folder.join(path), NAMESPACE_DEPTH))
    }

    pub fn extension(&self, path: &str) -> Option<String> {
        self.suppliers(path).iter().find_map(|folder| extension_at(&folder.join(path)))
    }
}

/// What a folder holds, sorted. One that cannot be read holds nothing.
pub fn entries(folder: &Path) -> Vec<PathBuf> {
    let listing = fs::read_dir(if folder.as_os_str().is_empty() { Path::new(".") } else { folder });
    let mut entries: Vec<_> =
        listing.into_iter().flatten().flatten().map(|entry| folder.join(entry.file_name())).collect();
    entries.sort();
    entries
}

fn is_native(file: &Path) -> bool {
    file.extension().is_some_and(|extension| extension == "so" || extension == "pyd")
}

/// The name of a file such as `_speedups.cpython-314-x86_64-linux-gnu.so`, given its path up to the first dot.
pub fn extension_at(stem: &Path) -> Option<String> {
    let named = |folder: &Path, name: &str| {
        let files = entries(folder).into_iter().filter(|file| is_native(file));
        let mut names = files.filter_map(|file| Some(file.file_name()?.to_str()?.to_owned()));
        names.find(|file| file.split('.').next() == Some(name))
    };
    named(stem.parent()?, stem.file_name()?.to_str()?).or_else(|| named(stem, "__init__"))
}

fn holds_modules(folder: &Path, depth: u32) -> bool {
    entries(folder).iter().any(|entry| {
        entry.extension().is_some_and(|extension| extension == "py")
            || is_native(entry)
            || depth > 0 && holds_modules(entry, depth - 1)
    })
}
