//! Finds a project's root, and reads the settings of pytest that decide which tests it has and what they import.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};

use toml::de::{DeTable, DeValue};

use crate::failure::Failure;

/// Each file that can hold the settings, with its section. The first three count even if they lack it.
const FILES: [(&str, &str); 6] = [
    ("pytest.toml", "pytest"),
    ("pytest.ini", "pytest"),
    (".pytest.ini", "pytest"),
    ("pyproject.toml", "tool.pytest"),
    ("tox.ini", "pytest"),
    ("setup.cfg", "tool:pytest"),
];
const DEFAULTS: [(&str, &str); 3] = [
    ("doctest_optionflags", "ELLIPSIS"),
    ("norecursedirs", "*.egg .* _darcs build CVS dist node_modules venv {arch}"),
    ("python_files", "test_*.py *_test.py"),
];

type Values = BTreeMap<String, Vec<String>>;

pub struct Settings {
    pub root: PathBuf,
    values: Values,
}

impl Settings {
    /// `start` is the innermost folder that holds every path on the command line.
    pub fn find(start: &Path, current: &Path) -> Result<Self, Failure> {
        for folder in start.ancestors() {
            for (name, section) in FILES {
                let Ok(text) = fs::read_to_string(folder.join(name)) else { continue };
                let values = if name.ends_with(".toml") {
                    let complaint = |error| Failure::usage(format_args!("{}: {error}", folder.join(name).display()));
                    from_toml(&text, section).map_err(complaint)?
                } else {
                    from_ini(&text, section)
                };
                if values.is_some() || name.contains("pytest") {
                    return Ok(Self { root: folder.into(), values: values.unwrap_or_default() });
                }
            }
        }
        let is_project = |folder: &&Path| ["pyproject.toml", "setup.py"].iter().any(|name| folder.join(name).is_file());
        let root =
            start.ancestors().find(is_project).unwrap_or(if start.starts_with(current) { current } else { start });
        Ok(Self { root: root.into(), values: Values::new() })
    }

    pub fn list(&self, name: &str) -> Vec<&str> {
        match self.values.get(name) {
            Some(words) => words.iter().map(String::as_str).collect(),
            None => {
                DEFAULTS.iter().filter(|default| default.0 == name).flat_map(|default| default.1.split(' ')).collect()
            }
        }
    }

    pub fn is_on(&self, name: &str) -> bool {
        self.list(name).first().is_some_and(|word| ["true", "yes", "on", "1"].contains(&&*word.to_lowercase()))
    }

    /// The values that `addopts` gives a flag.
    pub fn added(&self, flag: &str) -> Vec<&str> {
        let words = self.list("addopts");
        let joined = words.iter().filter_map(|word| word.strip_prefix(flag)?.strip_prefix('='));
        let apart = words.windows(2).filter(|pair| pair[0] == flag).map(|pair| pair[1]);
        joined.chain(apart).collect()
    }
}

/// Splits at white space that is not quoted.
fn words(text: &str) -> Vec<String> {
    let (mut words, mut quote) = (vec![String::new()], None);
    for c in text.chars() {
        match c {
            '"' | '\'' if quote.is_none_or(|open| open == c) => quote = quote.xor(Some(c)),
            _ if c.is_whitespace() && quote.is_none() => words.push(String::new()),
            _ => words.last_mut().into_iter().for_each(|word| word.push(c)),
        }
    }
    words.retain(|word| !word.is_empty());
    words
}

fn from_ini(text: &str, section: &str) -> Option<Values> {
    let lines = text.lines().filter(|line| !line.trim_start().starts_with(['#', ';']));
    let mut lines = lines.skip_while(|line| line.trim() != format!("[{section}]"));
    lines.next()?;
    let (mut values, mut key) = (Values::new(), "");
    for line in lines.take_while(|line| !line.starts_with('[')) {
        let entry = line.split_once(['=', ':']).filter(|_| !line.starts_with(char::is_whitespace));
        let value;
        (key, value) = entry.unwrap_or((key, line));
        values.entry(key.trim().into()).or_default().extend(words(value));
    }
    Some(values)
}

fn from_toml(text: &str, section: &str) -> Result<Option<Values>, toml::de::Error> {
    fn inner<'a>(table: &'a DeTable<'a>, name: &str) -> Option<&'a DeTable<'a>> {
        table.iter().find(|entry| entry.0.get_ref() == name)?.1.get_ref().as_table()
    }
    let document = DeTable::parse(text)?;
    let Some(table) = section.split('.').try_fold(document.get_ref(), inner) else { return Ok(None) };
    let entries = inner(table, "ini_options").unwrap_or(table).iter().map(|(key, value)| {
        let listed = match value.get_ref() {
            DeValue::String(text) => words(text),
            DeValue::Boolean(is_on) => vec![is_on.to_string()],
            DeValue::Array(items) => {
                items.iter().filter_map(|item| item.get_ref().as_str()).map(String::from).collect()
            }
            _ => Vec::new(),
        };
        (key.get_ref().to_string(), listed)
    });
    Ok(Some(entries.collect()))
}
