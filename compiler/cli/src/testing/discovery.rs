//! Finds the files that may hold tests, as pytest does.

use std::path::{Component, Path, PathBuf};
use std::{env, fs};

use super::Test;
use super::settings::Settings;
use crate::failure::Failure;
use crate::roots::entries;

/// A file of tests.
pub struct Target {
    pub path: PathBuf,
    /// Its path as reports give it.
    pub name: String,
    pub has_functions: bool,
    pub has_docstrings: bool,
    /// It is not Python, but text with examples.
    pub is_text: bool,
    /// What followed `::` each time that it was named. Empty text stands for the whole file.
    pub selectors: Vec<String>,
}

pub struct Project {
    pub settings: Settings,
    pub current: PathBuf,
    pub targets: Vec<Target>,
}

/// Whether a name fits a pattern with `*` and `?`.
fn fits(pattern: &str, name: &str) -> bool {
    let (pattern, name): (Vec<_>, Vec<_>) = (pattern.chars().collect(), name.chars().collect());
    let (mut place, mut at, mut retry) = (0, 0, None);
    while at < name.len() {
        match (pattern.get(place), retry) {
            (Some('*'), _) => (retry, place) = (Some((place + 1, at + 1)), place + 1),
            (Some(&c), _) if c == '?' || c == name[at] => (place, at) = (place + 1, at + 1),
            (_, Some((after, next))) => (place, at, retry) = (after, next, Some((after, next + 1))),
            _ => return false,
        }
    }
    pattern[place..].iter().all(|&c| c == '*')
}

/// A pattern with a slash is about the end of the path, and any other about the file's name.
fn fits_any(patterns: &[&str], path: &Path) -> bool {
    let (whole, name) = (path.to_string_lossy(), path.file_name().unwrap_or_default().to_string_lossy());
    let fits = |pattern: &&str| {
        if pattern.contains('/') { fits(&format!("*/{pattern}"), &whole) } else { fits(pattern, &name) }
    };
    patterns.iter().any(fits)
}

/// An absolute path without `.` or `..`. Links stay, since a linked file has the name and place of its link.
fn normal(base: &Path, path: impl AsRef<Path>) -> PathBuf {
    let mut normal = PathBuf::new();
    for part in base.join(path).components() {
        match part {
            Component::ParentDir => _ = normal.pop(),
            _ => normal.push(part),
        }
    }
    normal
}

struct Search<'a> {
    settings: &'a Settings,
    current: &'a Path,
    ignored: Vec<PathBuf>,
    wants_docstrings: bool,
    text_patterns: Vec<&'a str>,
    /// The real paths of the folders being searched, so that a link to one of them is not followed.
    open: Vec<PathBuf>,
    targets: Vec<Target>,
}

impl Project {
    pub fn find(command: &Test) -> Result<Self, Failure> {
        let current = env::current_dir().map_err(|error| Failure::usage(format_args!("no current folder: {error}")))?;
        let mut given = Vec::new();
        for argument in &command.paths {
            let (path, selector) = argument.split_once("::").unwrap_or((argument, ""));
            let path = normal(&current, path);
            if !path.exists() {
                return Err(Failure::usage(format_args!("file or directory not found: {argument}")));
            }
            if path.is_dir() && !selector.is_empty() {
                return Err(Failure::usage(format_args!(
                    "directory argument cannot contain :: selection parts: {argument}"
                )));
            }
            given.push((path, selector));
        }
        let holds_all = |folder: &&Path| folder.is_dir() && given.iter().all(|(path, _)| path.starts_with(folder));
        let start = given.first().and_then(|(path, _)| path.ancestors().find(holds_all)).unwrap_or(&current);
        let settings = Settings::find(start, &current)?;
        if given.is_empty() && settings.root == current {
            let listed = settings.list("testpaths").into_iter().map(|path| (normal(&current, path), ""));
            given.extend(listed.filter(|(path, _)| path.exists()));
        }
        if given.is_empty() {
            given.push((current.clone(), ""));
        }

        let ignored = command.ignore.iter().map(|path| normal(&current, path));
        let text_patterns = Some(settings.added("--doctest-glob")).filter(|patterns| !patterns.is_empty());
        let mut search = Search {
            settings: &settings,
            current: &current,
            ignored: ignored.chain(settings.added("--ignore").iter().map(|path| normal(&current, path))).collect(),
            wants_docstrings: command.doctest_modules || settings.list("addopts").contains(&"--doctest-modules"),
            text_patterns: text_patterns.unwrap_or(vec!["test*.txt"]),
            open: Vec::new(),
            targets: Vec::new(),
        };
        for (path, selector) in given {
            if path.is_dir() { search.folder(&path) } else { search.file(&path, Some(selector)) }
        }
        let targets = search.targets;
        Ok(Self { settings, current, targets })
    }
}

impl Search<'_> {
    fn folder(&mut self, folder: &Path) {
        let Some(real) = folder.canonicalize().ok().filter(|real| !self.open.contains(real)) else { return };
        self.open.push(real);
        let skipped = [self.settings.list("norecursedirs"), vec!["__pycache__"]].concat();
        let is_environment = |path: &Path| ["pyvenv.cfg", "conda-meta"].iter().any(|name| path.join(name).exists());
        let mut paths = entries(folder);
        paths.retain(|path| !self.ignored.contains(path));
        paths.sort_by_key(|path| !path.ends_with("__init__.py"));
        for path in paths {
            if path.is_file() {
                self.file(&path, None);
            } else if path.is_dir() && !fits_any(&skipped, &path) && !is_environment(&path) {
                self.folder(&path);
            }
        }
        self.open.pop();
    }

    /// A file has a selector only if the command line names it.
    fn file(&mut self, path: &Path, selector: Option<&str>) {
        let has_ending =
            |endings: &[&str]| path.extension().is_some_and(|found| endings.iter().any(|&one| found == one));
        let is_named = selector.is_some();
        let fits_glob = fits_any(&self.text_patterns, path) && !has_ending(&["py"]);
        let is_text = fits_glob || (is_named && has_ending(&["txt", "rst", "md"]));
        let is_python = !is_text && (is_named || has_ending(&["py"]));
        let has_functions = is_python && (is_named || fits_any(&self.settings.list("python_files"), path));
        let has_examples = || fs::read(path).is_ok_and(|bytes| bytes.windows(3).any(|window| window == b">>>"));
        // Importing these two would run them.
        let is_script = path.ends_with("__main__.py") || path.ends_with("setup.py");
        let has_docstrings = is_python && self.wants_docstrings && !is_script && has_examples();
        let selector = selector.unwrap_or_default().to_string();
        if let Some(known) = self.targets.iter_mut().find(|known| known.path == path) {
            known.has_functions |= has_functions;
            known.selectors.push(selector);
        } else if has_functions || has_docstrings || (is_text && has_examples()) {
            let relative = path.strip_prefix(self.current).or(path.strip_prefix(&self.settings.root)).unwrap_or(path);
            let name = relative.to_string_lossy().replace(std::path::MAIN_SEPARATOR, "/");
            let selectors = vec![selector];
            self.targets.push(Target { path: path.into(), name, has_functions, has_docstrings, is_text, selectors });
        }
    }
}
