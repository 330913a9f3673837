//! Writes progress and failures to stdout, as pytest does.

use std::io::{self, Write};
use std::time::Duration;

use super::records::{Outcome, Phase, Record, name_parts};

const WIDTH: usize = 80;
/// That of ` [100%]`.
const PERCENT_WIDTH: usize = 7;

pub struct Terminal {
    verbosity: i32,
    /// Tests write here too, so columns mean nothing.
    is_shared: bool,
    column: usize,
    /// The file whose line of progress is open.
    file: String,
    pub total: usize,
    started: usize,
}

fn plural(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

fn letter_and_word(outcome: Outcome) -> (&'static str, &'static str) {
    match outcome {
        Outcome::Passed => (".", "PASSED"),
        Outcome::Failed => ("F", "FAILED"),
        Outcome::Skipped => ("s", "SKIPPED"),
        Outcome::XFailed => ("x", "XFAIL"),
        Outcome::XPassed => ("X", "XPASS"),
        Outcome::Error(_) => ("E", "ERROR"),
    }
}

fn first_line(text: &str) -> &str {
    text.lines().next().unwrap_or_default()
}

impl Terminal {
    pub fn new(verbosity: i32, is_shared: bool) -> Self {
        Self { verbosity, is_shared, column: 0, file: String::new(), total: 0, started: 0 }
    }

    /// If stdout is closed, the exit status is all that can be told.
    pub fn write(&mut self, bytes: impl AsRef<[u8]>) {
        let (bytes, mut stdout) = (bytes.as_ref(), io::stdout().lock());
        let _ = stdout.write_all(bytes).and_then(|()| stdout.flush());
        let line = bytes.rsplit(|&byte| byte == b'\n').next().unwrap_or_default();
        self.column =
            String::from_utf8_lossy(line).chars().count() + if line.len() < bytes.len() { 0 } else { self.column };
    }

    fn end_line(&mut self) {
        if self.column > 0 {
            self.write("\n");
        }
    }

    pub fn line(&mut self, text: &str) {
        self.end_line();
        self.write(format!("{text}\n"));
    }

    fn rule(&mut self, fill: &str, title: &str) {
        let room = WIDTH.saturating_sub(title.chars().count() + 2).max(2);
        self.line(&format!("{} {title} {}", fill.repeat(room / 2), fill.repeat(room - room / 2)));
    }

    pub fn open(&mut self, root: &str) {
        if self.verbosity >= 0 {
            self.rule("=", "test session starts");
            self.line(&format!("pydm-wasm {}\nrootdir: {root}", env!("CARGO_PKG_VERSION")));
        }
    }

    pub fn collected(&mut self, deselected: usize, records: &[Record]) {
        let errors = records.iter().filter(|record| record.outcome.is_bad()).count();
        let mut parts = vec![format!("collected {}", plural(self.total + deselected, "item"))];
        parts.extend((errors > 0).then(|| plural(errors, "error")));
        parts.extend((records.len() > errors).then(|| format!("{} skipped", records.len() - errors)));
        parts.extend((deselected > 0).then(|| format!("{deselected} deselected / {} selected", self.total)));
        if self.verbosity >= 0 {
            self.line(&format!("{}\n", parts.join(" / ")));
        }
    }

    pub fn end_progress(&mut self) {
        if self.column > 0 && !self.is_shared {
            let (gap, percent) =
                (WIDTH.saturating_sub(self.column + PERCENT_WIDTH), self.started * 100 / self.total.max(1));
            self.write(format!("{:gap$} [{percent:3}%]", ""));
        }
        self.end_line();
    }

    pub fn starting(&mut self, file: &str, name: &str) {
        if self.verbosity > 0 {
            self.write(format!("{file}::{name} "));
        } else if self.verbosity == 0 && self.file != file {
            self.end_progress();
            self.write(format!("{file} "));
            self.file = file.into();
        } else if self.column + PERCENT_WIDTH >= WIDTH && !self.is_shared {
            self.end_progress();
        }
        self.started += 1;
    }

    pub fn finished(&mut self, record: &Record) {
        let (letter, word) = letter_and_word(record.outcome);
        if self.verbosity <= 0 {
            return self.write(letter);
        }
        if self.column == 0 && (!self.is_shared || record.outcome == Outcome::Error(Phase::Teardown)) {
            self.write(format!("{} ", record.id()));
        }
        let has_reason = !record.outcome.is_bad() && !record.summary.is_empty();
        self.write(if has_reason { format!("{word} ({})", first_line(&record.summary)) } else { word.into() });
        self.end_progress();
    }

    fn section(&mut self, title: &str, records: &[&Record]) {
        if !records.is_empty() {
            self.rule("=", title);
        }
        for record in records {
            let name = name_parts(&record.name).join(".");
            let heading = match record.outcome {
                Outcome::Error(Phase::Collection) => format!("ERROR collecting {}", record.file),
                Outcome::Error(Phase::Setup) => format!("ERROR at setup of {name}"),
                Outcome::Error(Phase::Teardown) => format!("ERROR at teardown of {name}"),
                _ => name,
            };
            self.rule("_", &heading);
            self.write(&record.details);
            for (stream, bytes) in [("stdout", &record.captured.stdout), ("stderr", &record.captured.stderr)] {
                if !bytes.is_empty() {
                    self.rule("-", &format!("Captured {stream}"));
                    self.write(bytes);
                }
            }
        }
    }

    pub fn close(&mut self, records: &[Record], deselected: usize, stop: Option<&str>, elapsed: Duration) {
        let having =
            |test: fn(Outcome) -> bool| records.iter().filter(|record| test(record.outcome)).collect::<Vec<_>>();
        let errors = having(|outcome| matches!(outcome, Outcome::Error(_)));
        let failures = having(|outcome| outcome == Outcome::Failed);
        self.section("ERRORS", &errors);
        self.section("FAILURES", &failures);
        if !errors.is_empty() || !failures.is_empty() {
            self.rule("=", "short test summary info");
        }
        for record in failures.iter().chain(&errors) {
            let dash = if record.summary.is_empty() { "" } else { " - " };
            let word = letter_and_word(record.outcome).1;
            self.line(&format!("{word} {}{dash}{}", record.id(), first_line(&record.summary)));
        }
        stop.into_iter().for_each(|reason| self.rule("!", first_line(reason)));
        let count = |wanted| records.iter().filter(|record| record.outcome == wanted).count();
        let counts = [
            (count(Outcome::Passed), "passed"),
            (failures.len(), "failed"),
            (count(Outcome::Skipped), "skipped"),
            (deselected, "deselected"),
            (count(Outcome::XFailed), "xfailed"),
            (count(Outcome::XPassed), "xpassed"),
            (errors.len(), if errors.len() == 1 { "error" } else { "errors" }),
        ];
        let parts: Vec<_> =
            counts.iter().filter(|part| part.0 > 0).map(|(count, word)| format!("{count} {word}")).collect();
        let verdict = match self.total - self.started {
            _ if !parts.is_empty() => parts.join(", "),
            0 => "no tests ran".into(),
            listed => format!("{} collected", plural(listed, "test")),
        };
        self.line(&format!("{verdict} in {:.1}s", elapsed.as_secs_f64()));
    }
}
