//! Builds one file, and runs its tests. When a test ends its instance, a new one starts at the next test.

use std::time::{Duration, Instant};

use pydm_wasm_host::{Error, Native, Options};
use tempfile::TempDir;

use super::discovery::{Project, Target};
use super::events::{Event, Instance};
use super::records::{Captured, Details, Outcome, Phase, Record, bare_assertion, capture};
use super::{Test, driver};
use crate::failure::Failure;

const TRACEBACK: &str = "Traceback (most recent call last):\n";
/// How the exceptions that skip a whole file start.
const SKIPS: [&str; 2] = ["Skipped", "unittest.case.SkipTest"];

pub struct Item {
    pub name: String,
    pub marks: Vec<String>,
}

/// What a running file tells the report.
pub enum Update {
    /// A test is about to run, and its output will be shown.
    Starting(String),
    Stdout(Vec<u8>),
    Stderr(Vec<u8>),
    Finished(Box<Record>),
    /// A test has asked for the whole run to stop.
    Interrupted(String),
}

pub struct Suite<'a> {
    command: &'a Test,
    pub target: &'a Target,
    /// The current folder, which paths in reports leave out.
    prefix: String,
    native: Native,
    options: Options,
    /// One that has collected the tests, and waits to be told which to run.
    instance: Option<Instance>,
    pub items: Vec<Item>,
    /// What importing the file wrote.
    pub preamble: Captured,
    _temporary: TempDir,
}

/// Why an instance stopped, as the summary and the details of a failure.
fn ending(event: &Event, limit: Option<Duration>) -> String {
    match event {
        Event::Ended(Ok(status)) => format!("Failed: the program exited with status {status}"),
        Event::Ended(Err(error @ (Error::Trap(_) | Error::Module(_)))) => Failure::internal(error).message,
        Event::Ended(Err(error)) => format!("Failed: {error}"),
        _ => format!("Failed: Timeout (>{}s)", limit.unwrap_or_default().as_secs_f64()),
    }
}

impl<'a> Suite<'a> {
    /// Fails with the one record that the file will have.
    pub fn collect(target: &'a Target, project: &Project, command: &'a Test) -> Result<Self, Box<Record>> {
        let prefix = project.current.join("").to_string_lossy().into_owned();
        let refusal = |message: String| {
            let message = message.replace(&format!("--> {prefix}"), "--> ");
            let summary = message.lines().next().unwrap_or_default().trim_start_matches("error: ").into();
            Box::new(Record::new(&target.name, "", Outcome::Error(Phase::Collection), summary, message + "\n"))
        };
        let wasm = driver::compile(target, project, command).map_err(|failure| refusal(failure.message))?;
        let temporary = TempDir::with_prefix("pydm-wasm-test-");
        let temporary = temporary.map_err(|error| refusal(format!("cannot make a temporary folder: {error}")))?;
        let mut options = Options::default();
        options.arguments = vec![b"pytest".into()];
        command.grants.apply(&mut options);
        options.folders.extend([project.settings.root.clone(), temporary.path().into()]);
        if options.environment.iter().all(|variable| variable.0 != "TMPDIR") {
            options.environment.push(("TMPDIR".into(), temporary.path().into()));
        }
        (options.max_memory, options.interruptible) = (command.max_memory, command.timeout.is_some());
        options.quick_start = true;
        let native = Native::new(&wasm, &options).map_err(|error| refusal(Failure::internal(error).message))?;
        let (instance, items, preamble) = Default::default();
        let mut suite =
            Self { command, target, prefix, native, options, instance, items, preamble, _temporary: temporary };
        let instance;
        (instance, suite.items, suite.preamble) = suite.start()?;
        suite.instance = Some(instance);
        Ok(suite)
    }

    /// Gives up the waiting instance, with its memory and open folders. The file is then imported again.
    pub fn release(&mut self) {
        self.instance = None;
    }

    fn deadline(&self) -> Option<Instant> {
        Instant::now().checked_add(self.command.timeout?)
    }

    fn details(&self) -> Details<'_> {
        Details { text: String::new(), prefix: &self.prefix }
    }

    /// Imports the file in a new instance.
    fn start(&self) -> Result<(Instance, Vec<Item>, Captured), Box<Record>> {
        let instance = Instance::start(&self.native, &self.options, self.command.no_capture);
        let (mut items, mut captured, deadline) = (Vec::new(), Captured::default(), self.deadline());
        loop {
            match instance.next(deadline) {
                Event::Stdout(bytes) => capture(&mut captured.stdout, &bytes),
                Event::Stderr(bytes) => capture(&mut captured.stderr, &bytes),
                Event::Message([kind, ..]) if kind == "collected" => return Ok((instance, items, captured)),
                Event::Message([_, name, marks, _]) => {
                    items.push(Item { name, marks: marks.split_whitespace().map(String::from).collect() });
                }
                last => {
                    self.native.interrupt();
                    return Err(self.failed_import(&last, captured).into());
                }
            }
        }
    }

    /// An exception in a file's top level ends the program, which prints its traceback.
    fn failed_import(&self, last: &Event, mut captured: Captured) -> Record {
        let (stderr, mut details) = (String::from_utf8_lossy(&captured.stderr).into_owned(), self.details());
        let mut summary = ending(last, self.command.timeout);
        match stderr.find(TRACEBACK).filter(|_| matches!(last, Event::Ended(Ok(1)))) {
            None => details.marked("", &summary),
            Some(start) => {
                captured.stderr = stderr[..start].into();
                for part in stderr[start..].split(TRACEBACK).skip(1) {
                    let frames =
                        part.split_inclusive('\n').take_while(|line| line.starts_with("  ")).map(str::len).sum();
                    details.frames(&part[..frames]);
                    summary = part[frames..].trim_end().into();
                    details.marked("", &summary);
                }
            }
        }
        let (class, reason) = summary.split_once(": ").unwrap_or((&summary, ""));
        let (outcome, summary) = match SKIPS.contains(&class) {
            true => (Outcome::Skipped, reason.into()),
            false => (Outcome::Error(Phase::Collection), summary),
        };
        Record { captured, ..Record::new(&self.target.name, "", outcome, summary, details.text) }
    }

    /// Runs the tests of these numbers, until `tell` gives false.
    pub fn run(mut self, chosen: &[usize], tell: &mut dyn FnMut(Update) -> bool) {
        let mut rest = chosen;
        while let Some(&first) = rest.first() {
            let instance = match self.instance.take().map_or_else(|| self.restart(), Ok) {
                Ok(instance) => instance,
                Err(reason) => {
                    let fail = |&index: &usize| {
                        let (name, outcome) = (&self.items[index].name, Outcome::Error(Phase::Setup));
                        let record =
                            Record::new(&self.target.name, name, outcome, reason.clone(), format!("{reason}\n"));
                        tell(Update::Finished(record.into()))
                    };
                    let _ = rest.iter().all(fail);
                    return;
                }
            };
            instance.choose(rest);
            let mut is_alive = true;
            while is_alive && let Some((&index, later)) = rest.split_first() {
                // An instance may leave between two tests, and then the second has not failed.
                if index != first && !self.starts_next(&instance, tell) {
                    break;
                }
                let Some(survived) = self.run_one(&instance, &self.items[index].name, tell) else { return };
                (is_alive, rest) = (survived, later);
            }
            if is_alive && rest.is_empty() {
                // What the program does at its exit may need the temporary folder.
                self.starts_next(&instance, tell);
            }
            self.native.interrupt();
        }
    }

    fn restart(&self) -> Result<Instance, String> {
        match self.start() {
            Ok((instance, items, _)) if items.len() == self.items.len() => Ok(instance),
            Ok(_) => Err("the file had other tests when it was imported again".into()),
            Err(record) => Err(format!("the file could not be imported again: {}", record.summary)),
        }
    }

    /// Waits until the instance starts another test, or ends.
    fn starts_next(&self, instance: &Instance, tell: &mut dyn FnMut(Update) -> bool) -> bool {
        let deadline = self.deadline();
        loop {
            let update = match instance.next(deadline) {
                Event::Stdout(bytes) => Update::Stdout(bytes),
                Event::Stderr(bytes) => Update::Stderr(bytes),
                other => return matches!(other, Event::Message(_)),
            };
            if self.command.no_capture && !tell(update) {
                return false;
            }
        }
    }

    /// Whether the instance outlived the test. `None` if the run is over.
    fn run_one(&self, instance: &Instance, name: &str, tell: &mut dyn FnMut(Update) -> bool) -> Option<bool> {
        let (started, deadline, shows) = (Instant::now(), self.deadline(), self.command.no_capture);
        let (mut records, mut captured, mut details) = (Vec::new(), Captured::default(), self.details());
        let mut report = |outcome, summary: &str, details: &mut Details| {
            let (summary, text) = (bare_assertion(summary).into(), std::mem::take(&mut details.text));
            merge(&mut records, Record::new(&self.target.name, name, outcome, summary, text));
        };
        tell(Update::Starting(name.into())).then_some(())?;
        let survived = loop {
            match instance.next(deadline) {
                Event::Stdout(bytes) if shows => tell(Update::Stdout(bytes)).then_some(())?,
                Event::Stderr(bytes) if shows => tell(Update::Stderr(bytes)).then_some(())?,
                Event::Stdout(bytes) => capture(&mut captured.stdout, &bytes),
                Event::Stderr(bytes) => capture(&mut captured.stderr, &bytes),
                Event::Message(message) => match message.each_ref().map(String::as_str) {
                    ["end", ..] => break true,
                    ["interrupt", reason, ..] => {
                        tell(Update::Interrupted(reason.into()));
                        return None;
                    }
                    ["report", "teardown", kind, _] if kind != "failed" => {}
                    ["report", phase, kind, summary] => report(Outcome::of_report(phase, kind), summary, &mut details),
                    _ => details.add(&message),
                },
                last => {
                    let reason = ending(&last, self.command.timeout);
                    details.marked("", &reason);
                    report(Outcome::Failed, &reason, &mut details);
                    break false;
                }
            }
        };
        records.iter_mut().take(1).for_each(|record| record.duration = started.elapsed());
        for mut record in records {
            if record.outcome.is_bad() {
                record.captured = captured.clone();
            }
            tell(Update::Finished(record.into())).then_some(())?;
        }
        Some(survived)
    }
}

/// Subtests report on their own, and a test fails if any of them does.
fn merge(records: &mut Vec<Record>, new: Record) {
    let is_teardown = |record: &Record| record.outcome == Outcome::Error(Phase::Teardown);
    match records.iter_mut().find(|old| is_teardown(old) == is_teardown(&new)) {
        None => records.push(new),
        Some(old) if !old.outcome.is_bad() => *old = new,
        Some(old) if new.outcome.is_bad() => old.details.extend(["\n", &new.details]),
        Some(_) => {}
    }
}
