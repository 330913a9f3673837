//! What happened to a test, put together from an instance's events.

use std::time::Duration;

use super::diff;
use super::driver::DRIVER;

/// Of each stream of a test, only this much is kept.
const MAX_CAPTURED: usize = 1 << 20;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Outcome {
    Passed,
    Failed,
    Skipped,
    XFailed,
    XPassed,
    /// A failure in this phase, which is not the test itself.
    Error(Phase),
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Phase {
    Collection,
    Setup,
    Teardown,
}

impl Outcome {
    pub fn of_report(phase: &str, kind: &str) -> Self {
        match (kind, phase) {
            ("passed", _) => Self::Passed,
            ("skipped", _) => Self::Skipped,
            ("xfailed", _) => Self::XFailed,
            ("xpassed", _) => Self::XPassed,
            (_, "setup") => Self::Error(Phase::Setup),
            (_, "teardown") => Self::Error(Phase::Teardown),
            _ => Self::Failed,
        }
    }

    pub fn is_bad(self) -> bool {
        matches!(self, Self::Failed | Self::Error(_))
    }
}

#[derive(Clone, Default)]
pub struct Captured {
    pub stdout: Vec<u8>,
    pub stderr: Vec<u8>,
}

pub fn capture(kept: &mut Vec<u8>, bytes: &[u8]) {
    if kept.len() < MAX_CAPTURED {
        kept.extend(bytes);
        if kept.len() >= MAX_CAPTURED {
            kept.truncate(MAX_CAPTURED);
            kept.extend(b"\n[the rest is left out]\n");
        }
    }
}

/// A test has one record, and a second if its tear-down fails. A file that has no tests may have one too.
pub struct Record {
    pub file: String,
    /// Such as `TestStack::test_push[3]`. Empty for a whole file.
    pub name: String,
    pub outcome: Outcome,
    /// The exception, or the reason for a skip.
    pub summary: String,
    pub details: String,
    pub captured: Captured,
    pub duration: Duration,
}

impl Record {
    pub fn new(file: &str, name: &str, outcome: Outcome, summary: String, details: String) -> Self {
        let (captured, duration) = Default::default();
        Self { file: file.into(), name: name.into(), outcome, summary, details, captured, duration }
    }

    pub fn id(&self) -> String {
        if self.name.is_empty() { self.file.clone() } else { format!("{}::{}", self.file, self.name) }
    }
}

/// The classes that a test is in, and its own name. Parameters may hold `::` too.
pub fn name_parts(name: &str) -> Vec<&str> {
    let classes = name[..name.find('[').unwrap_or(name.len())].matches("::").count();
    name.splitn(classes + 1, "::").collect()
}

/// Writes the story of a failure in pytest's short style.
pub struct Details<'a> {
    pub text: String,
    /// What to take from the start of a file's path.
    pub prefix: &'a str,
}

impl Details<'_> {
    pub fn add(&mut self, [kind, first, second, third]: &[String; 4]) {
        match kind.as_str() {
            "text" => self.paragraph(first),
            "exception" => {
                if !first.is_empty() {
                    self.paragraph(&format!("{first}\n"));
                }
                self.frames(second);
                self.marked("", bare_assertion(third));
            }
            "texts" => self.marked("  ", &diff::of_texts(first, second)),
            "reprs" => self.marked("  ", &diff::of_reprs(first, second)),
            _ => {}
        }
    }

    fn paragraph(&mut self, text: &str) {
        self.text.extend([if self.text.is_empty() { "" } else { "\n" }, text, "\n"]);
    }

    pub fn marked(&mut self, indent: &str, text: &str) {
        text.lines().for_each(|line| self.text.extend(["E   ", indent, line, "\n"]));
    }

    /// Takes the lines of a traceback as CPython prints them.
    pub fn frames(&mut self, traceback: &str) {
        let mut is_hidden = false;
        for line in traceback.lines() {
            let heading = line.strip_prefix("  File \"").and_then(|rest| rest.rsplit_once("\", line "));
            is_hidden = heading.map_or(is_hidden && line.starts_with("    "), |(file, _)| file == DRIVER);
            match heading {
                _ if is_hidden => {}
                Some((file, place)) => {
                    let file = file.strip_prefix(self.prefix).unwrap_or(file);
                    self.text.extend([file, ":", &place.replacen(", in ", ": in ", 1), "\n"]);
                }
                None => self.text.extend([line, "\n"]),
            }
        }
    }
}

/// An explained `assert` needs no class in front of it.
pub fn bare_assertion(headline: &str) -> &str {
    headline.strip_prefix("AssertionError: ").filter(|rest| rest.starts_with("assert ")).unwrap_or(headline)
}
