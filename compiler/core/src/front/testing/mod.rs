//! What the front end does for tests: it explains failed `assert`s, compiles doctests, and links the parts of
//! `pytest`, `unittest` and `doctest` that a file names.

mod docstrings;
mod examples;
mod explanation;

use super::finder::{Home, Parsed};
use super::syntax::File;
use crate::Tests;

pub use docstrings::Docstring;
pub use examples::{EXAMPLES_MARK, Examples, example_units};
pub use explanation::Explanation;

/// The parts of the testing modules that bring in much of the library: the module that a file uses, the words
/// with which it asks for a part, and the part.
///
/// An import inside a function would be linked for any caller of that function, and at `-O0` for any program
/// that computes the name of an attribute.
const PARTS: [(&str, &[&str], &str); 14] = [
    ("doctest", &["REPORT_UDIFF", "REPORT_CDIFF", "REPORT_NDIFF"], "doctest._diffs"),
    ("doctest", &["DocTestSuite", "DocFileSuite", "DocTestCase"], "doctest._suites"),
    ("pytest", &["capsys", "capfd", "capsysbinary", "capfdbinary", "CaptureFixture"], "_testing.capturing"),
    ("pytest", &["doctest_namespace"], "_testing.example_globals"),
    ("pytest", &HOOK_WORDS, "_testing.hooks"),
    ("pytest", &["tmpdir", "tmpdir_factory"], "_testing.legacy_paths"),
    ("pytest", &["caplog", "LogCaptureFixture"], "_testing.logs"),
    ("pytest", &["monkeypatch", "MonkeyPatch"], "_testing.patching"),
    ("pytest", &["subtests", "Subtests"], "_testing.subtests"),
    ("pytest", &["tmp_path", "tmp_path_factory", "TempPathFactory"], "_testing.temporary"),
    ("pytest", &["warnings", "warns", "recwarn", "deprecated_call", "WarningsRecorder"], "_testing.warned"),
    ("pytest", &["filterwarnings"], "_testing.warning_filters"),
    ("unittest", &["IsolatedAsyncioTestCase"], "unittest.async_case"),
    ("self", &["assertLogs", "assertNoLogs"], "unittest._log"),
];
const HOOK_WORDS: [&str; 9] = [
    "getoption",
    "getini",
    "Config",
    "pytestconfig",
    "pytest_addoption",
    "pytest_configure",
    "pytest_collection_modifyitems",
    "pytest_generate_tests",
    "pytest_runtest_setup",
];
/// A file that takes only `mock` from `unittest` has none of these.
const CASE_WORDS: [&str; 6] = ["TestCase", "IsolatedAsyncioTestCase", "SkipTest", "skip", "skipIf", "skipUnless"];

fn words(file: &File) -> impl Iterator<Item = &str> {
    file.text.split(|c: char| !c.is_alphanumeric() && c != '_')
}

pub fn mentions(file: &File, wanted: &[&str]) -> bool {
    wanted.iter().any(|word| file.text.contains(word)) && words(file).any(|word| wanted.contains(&word))
}

/// Whether the file may give pytest something to match that is not plain text, and so needs `re`.
fn may_match_pattern(text: &str) -> bool {
    let is_plain = |argument: &str| {
        let literal = argument.trim_start().trim_start_matches('r');
        let Some(quote) = literal.chars().next().filter(|c| "\"'".contains(*c)) else { return false };
        literal[1..].split_once(quote).is_some_and(|(pattern, after)| {
            !pattern.contains(|c| r"\.^$*+?{}[]|()".contains(c)) && after.trim_start().starts_with([')', ','])
        })
    };
    text.split("match").skip(1).any(|after| match after.trim_start().strip_prefix(['=', '(']) {
        Some(argument) => !is_plain(argument),
        None => after.starts_with(['"', '\'']),
    })
}

/// Whether the file gives a mark its condition as a string.
fn has_text_condition(text: &str) -> bool {
    let is_text = |arguments: &str| arguments.trim_start().starts_with(['"', '\'']);
    ["skipif(", "mark.xfail("].iter().any(|mark| text.split(*mark).skip(1).any(is_text))
}

/// Whose doctests a program can run.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Doctests {
    #[default]
    None,
    Main,
    All,
}

impl Doctests {
    pub fn asked_by(file: &File) -> Self {
        if !mentions(file, &["doctest"]) {
            return Self::None;
        }
        let names_module = |arguments: &str| {
            let first = arguments.split([',', ')']).next().unwrap_or_default().trim();
            !first.is_empty() && first.split_once('=').is_none_or(|(keyword, _)| keyword.trim() == "m")
        };
        let finders = ["DocTestSuite", "DocTestFinder", "run_docstring_examples"];
        if mentions(file, &finders) || file.text.split("testmod(").skip(1).any(names_module) {
            Self::All
        } else if mentions(file, &["testmod"]) {
            Self::Main
        } else {
            Self::None
        }
    }
}

/// How the statements of a module are lowered.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub enum Style {
    #[default]
    Plain,
    /// A failed `assert` shows its operands.
    Explained,
    /// An expression statement prints its value.
    Interactive,
}

/// What one of the user's modules needs for testing.
#[derive(Default)]
pub struct Needs {
    pub style: Style,
    /// Modules to import before its first statement.
    pub imports: Vec<String>,
    /// Something may search its globals, so the linker must keep them all.
    pub is_searched: bool,
    pub has_doctests: bool,
    /// It is the code under test, so a refused feature in it fails only the tests that reach it.
    pub is_subject: bool,
}

impl Needs {
    pub fn of(parsed: &Parsed, tests: &Tests, doctests: Doctests) -> Self {
        let is_main = parsed.name == "__main__";
        let is_explained = tests.explained.contains(&parsed.name);
        let has_doctests = tests.documented.contains(&parsed.name)
            || (doctests == Doctests::All && parsed.home != Home::Installed)
            || (doctests == Doctests::Main && is_main);
        let uses_pytest = is_explained || mentions(&parsed.file, &["pytest"]);
        let uses_unittest = mentions(&parsed.file, &["unittest"]);
        let uses = |module: &str| match module {
            "pytest" => uses_pytest,
            _ => mentions(&parsed.file, &[module]),
        };
        let parts = PARTS.iter().filter(|(module, words, _)| uses(module) && mentions(&parsed.file, words));
        let mut imports: Vec<String> = parts.map(|part| part.2.into()).collect();
        if uses_pytest && may_match_pattern(&parsed.file.text) {
            imports.push("_testing.matching".into());
        }
        if uses_pytest && has_text_condition(&parsed.file.text) {
            imports.push("_testing.conditions".into());
        }
        if !tests.explained.is_empty() && uses_unittest && mentions(&parsed.file, &CASE_WORDS) {
            imports.push("_testing.cases".into());
        }
        Self {
            style: if is_explained { Style::Explained } else { Style::Plain },
            imports,
            is_searched: uses_pytest || uses_unittest || has_doctests,
            has_doctests,
            is_subject: tests.is_running && tests.file.as_ref() != Some(&parsed.name),
        }
    }
}
