//! The packages of the active virtual environment. Nothing in it is run: `.pth` files are read as data.

use std::path::{Path, PathBuf};
use std::{env, fs};

use crate::roots::{Roots, entries, extension_at};

#[derive(Default)]
pub struct Environment {
    /// `site-packages`, and the folders that its `.pth` files name.
    pub roots: Roots,
    /// The paths of modules that setuptools has installed as editable, and where each really is, without `.py`.
    editable: Vec<(String, PathBuf)>,
}

impl Environment {
    pub fn active() -> Self {
        let mut prefixes = ["VIRTUAL_ENV", "CONDA_PREFIX"].into_iter().filter_map(env::var_os);
        let prefix = prefixes.find(|prefix| !prefix.is_empty());
        let Some(site) = prefix.and_then(|prefix| site_packages(prefix.as_ref())) else { return Self::default() };
        let (mut folders, mut editable) = (vec![site.clone()], Vec::new());
        for file in entries(&site) {
            let name = file.file_name().unwrap_or_default().to_string_lossy();
            let text = || fs::read_to_string(&file).unwrap_or_default();
            if name.ends_with(".pth") && !name.starts_with('.') {
                let text = text();
                let lines = text.lines().map(str::trim_end).filter(|line| !line.is_empty() && !line.starts_with('#'));
                folders.extend(lines.map(|line| site.join(line)).filter(|folder| folder.is_dir()));
            } else if name.starts_with("__editable__") && name.ends_with("_finder.py") {
                editable.extend(mapping(&text()));
            }
        }
        Self { roots: Roots::new(folders), editable }
    }

    /// Where an editable install keeps what would be at this path.
    fn redirected(&self, path: &str) -> Option<PathBuf> {
        self.editable.iter().find_map(|(stem, place)| match path.strip_prefix(stem.as_str())? {
            ".py" => Some(place.with_added_extension("py")),
            rest => Some(place.join(rest.strip_prefix('/')?)),
        })
    }

    pub fn file(&self, path: &str) -> Option<PathBuf> {
        self.roots.file(path).or_else(|| self.redirected(path))
    }

    pub fn extension(&self, path: &str) -> Option<String> {
        self.roots.extension(path).or_else(|| extension_at(&self.redirected(path)?))
    }
}

/// That of the newest Python, if the environment has several.
fn site_packages(prefix: &Path) -> Option<PathBuf> {
    let mut versions = entries(&prefix.join("lib"));
    versions.sort_by_key(|folder| std::cmp::Reverse((folder.as_os_str().len(), folder.clone())));
    // Windows has no folder for the version.
    let folders = versions.into_iter().chain([prefix.join("Lib")]);
    folders.map(|folder| folder.join("site-packages")).find(|folder| folder.is_dir())
}

/// Reads the line `MAPPING: dict[str, str] = {'name': '/path', ...}` of one of setuptools' finders.
fn mapping(finder: &str) -> Vec<(String, PathBuf)> {
    let line = finder.lines().find(|line| line.starts_with("MAPPING")).unwrap_or_default();
    let strings: Vec<_> = line.split('\'').skip(1).step_by(2).collect();
    strings.chunks_exact(2).map(|pair| (pair[0].replace('.', "/"), pair[1].replace("\\\\", "\\").into())).collect()
}
