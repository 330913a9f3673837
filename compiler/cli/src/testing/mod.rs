//! `pydm-wasm test`: builds each test file as a module of its own, runs them, and reports as pytest does.

mod arguments;
mod diff;
mod discovery;
mod driver;
mod events;
mod junit;
mod records;
mod selection;
mod settings;
mod suite;
mod terminal;

use std::io::{self, Write};
use std::num::NonZeroUsize;
use std::panic::{self, AssertUnwindSafe};
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Mutex, mpsc};
use std::time::Instant;
use std::{fs, thread};

pub use arguments::Test;

use crate::failure::Failure;
use crate::{COMPILER_STACK, files};
use discovery::{Project, Target};
use records::{Outcome, Phase, Record, name_parts};
use selection::{Expression, selects};
use suite::{Item, Suite, Update};
use terminal::Terminal;

const SOME_FAILED: u8 = 1;
const INTERRUPTED: u8 = 2;
const NO_TESTS: u8 = 5;
/// The files after these are imported once to list their tests, and again to run them.
const MAX_WAITING_INSTANCES: usize = 64;

/// A file, and the numbers of the tests to run.
type Job<'a> = (Suite<'a>, Vec<usize>);

pub fn test(command: &Test) -> Result<u8, Failure> {
    let started = Instant::now();
    if let Some(folder) = command.folders.iter().find(|folder| !folder.is_dir()) {
        return Err(Failure::usage(format_args!("-I {}: there is no such folder", folder.display())));
    }
    let project = Project::find(command)?;
    let marks = command.marks.as_deref().or(project.settings.added("-m").pop());
    let filter = Filter {
        keywords: Expression::parse("-k", command.keywords.as_deref().unwrap_or_default())?,
        marks: Expression::parse("-m", marks.unwrap_or_default())?,
    };
    let mut terminal = Terminal::new(command.verbosity(), command.no_capture);
    terminal.open(&project.settings.root.to_string_lossy());

    let cores = command.jobs.or(thread::available_parallelism().ok()).map_or(1, NonZeroUsize::get);
    let (mut jobs, mut records, mut deselected) = (Vec::new(), Vec::new(), 0);
    for collected in collect(&project, command, cores)? {
        match collected {
            Err(record) => records.push(*record),
            Ok(suite) => {
                let mut chosen = named_tests(&suite)?;
                deselected += chosen.len();
                chosen.retain(|&index| filter.accepts(suite.target, &suite.items[index]));
                deselected -= chosen.len();
                terminal.total += chosen.len();
                jobs.push((suite, chosen));
            }
        }
    }
    for (suite, _) in jobs.iter().filter(|_| command.no_capture) {
        terminal.write(&suite.preamble.stdout);
        let _ = io::stderr().write_all(&suite.preamble.stderr);
    }
    terminal.collected(deselected, &records);
    let is_refused = records.iter().any(|record| record.outcome.is_bad());

    let mut stop = None;
    if command.collect_only {
        for (suite, chosen) in jobs {
            chosen
                .iter()
                .for_each(|&index| terminal.line(&format!("{}::{}", suite.target.name, suite.items[index].name)));
        }
    } else {
        // These two promise an order of events.
        let cores = if command.exitfirst || command.no_capture { 1 } else { cores };
        stop = run(jobs, command, cores, &mut terminal, &mut records)?;
        terminal.end_progress();
    }
    let is_failed = records.iter().any(|record| record.outcome.is_bad());
    let halted = (command.exitfirst && is_failed).then_some("stopping after 1 failures");
    terminal.close(&records, deselected, stop.as_deref().or(halted), started.elapsed());
    if let Some(path) = &command.junitxml {
        // If this fails, so does the write, which says why.
        let _ = path.parent().map(fs::create_dir_all);
        files::write_file(path, junit::report(&records, started.elapsed()).as_bytes())?;
    }
    Ok(match terminal.total {
        _ if is_refused || stop.is_some() => INTERRUPTED,
        _ if is_failed => SOME_FAILED,
        0 => NO_TESTS,
        _ => 0,
    })
}

struct Filter {
    keywords: Expression,
    marks: Expression,
}

impl Filter {
    fn accepts(&self, target: &Target, item: &Item) -> bool {
        let names = target.name.split('/').chain(name_parts(&item.name)).chain(item.marks.iter().map(String::as_str));
        let names: Vec<_> = names.map(str::to_lowercase).collect();
        self.keywords.holds(&|word| names.iter().any(|name| name.contains(&word.to_lowercase())))
            && self.marks.holds(&|word| item.marks.iter().any(|mark| mark == word))
    }
}

/// The tests of a file that the command line names, in its order.
fn named_tests(suite: &Suite) -> Result<Vec<usize>, Failure> {
    let (mut chosen, mut is_chosen) = (Vec::new(), vec![false; suite.items.len()]);
    for selector in &suite.target.selectors {
        let named: Vec<_> =
            (0..suite.items.len()).filter(|&index| selects(selector, &suite.items[index].name)).collect();
        if named.is_empty() && !selector.is_empty() {
            return Err(Failure::usage(format_args!("not found: {}::{selector}", suite.target.name)));
        }
        chosen.extend(named.into_iter().filter(|&index| !std::mem::replace(&mut is_chosen[index], true)));
    }
    Ok(chosen)
}

/// Hands out tasks in order to some threads, while this one does `meanwhile`.
fn in_parallel<T: Send, R>(
    tasks: Vec<T>,
    threads: usize,
    work: impl Fn(T) + Sync,
    meanwhile: impl FnOnce() -> R,
) -> Result<R, Failure> {
    let (threads, queue) = (threads.min(tasks.len()), Mutex::new(tasks.into_iter()));
    let next = || queue.lock().ok()?.next();
    thread::scope(|scope| {
        for _ in 0..threads {
            let worker = thread::Builder::new().stack_size(COMPILER_STACK);
            let worker = worker.spawn_scoped(scope, || std::iter::from_fn(next).for_each(&work));
            worker.map_err(|error| Failure::internal(format_args!("cannot start a thread: {error}")))?;
        }
        Ok(meanwhile())
    })
}

type Collected<'a> = Result<Suite<'a>, Box<Record>>;

fn collect<'a>(project: &'a Project, command: &'a Test, cores: usize) -> Result<Vec<Collected<'a>>, Failure> {
    let (senders, receivers): (Vec<_>, Vec<_>) = project.targets.iter().map(|_| mpsc::channel()).unzip();
    let work = |(index, sender): (usize, mpsc::Sender<Collected<'a>>)| {
        let target = &project.targets[index];
        let mut collected = panic::catch_unwind(AssertUnwindSafe(|| Suite::collect(target, project, command)))
            .unwrap_or_else(|_| {
                let reason = "the compiler failed; its message is on stderr";
                let outcome = Outcome::Error(Phase::Collection);
                Err(Record::new(&target.name, "", outcome, reason.into(), format!("{reason}\n")).into())
            });
        collected.iter_mut().filter(|_| index >= MAX_WAITING_INSTANCES).for_each(Suite::release);
        let _ = sender.send(collected);
    };
    let gather = || receivers.iter().filter_map(|receiver| receiver.recv().ok()).collect();
    in_parallel(senders.into_iter().enumerate().collect(), cores, work, gather)
}

/// Reports on the files in order, whichever ends first. Gives the reason if a test stopped the run.
fn run(
    jobs: Vec<Job>,
    command: &Test,
    cores: usize,
    terminal: &mut Terminal,
    records: &mut Vec<Record>,
) -> Result<Option<String>, Failure> {
    let (senders, receivers): (Vec<_>, Vec<_>) = jobs.iter().map(|_| mpsc::channel()).unzip();
    let files: Vec<_> = jobs.iter().map(|job| job.0.target.name.as_str()).collect();
    let is_halted = AtomicBool::new(false);
    let work = |((suite, chosen), sender): (Job, mpsc::Sender<Update>)| {
        if !is_halted.load(Relaxed) {
            suite.run(&chosen, &mut |update| {
                let is_last =
                    matches!(&update, Update::Finished(record) if command.exitfirst && record.outcome.is_bad());
                is_halted.fetch_or(is_last, Relaxed);
                sender.send(update).is_ok() && !is_last
            });
        }
    };
    let report = move || {
        for (file, updates) in files.into_iter().zip(receivers) {
            for update in updates {
                match update {
                    Update::Starting(name) => terminal.starting(file, &name),
                    Update::Stdout(bytes) => terminal.write(bytes),
                    Update::Stderr(bytes) => _ = io::stderr().write_all(&bytes),
                    Update::Interrupted(reason) => return Some(reason),
                    Update::Finished(record) => {
                        terminal.finished(&record);
                        records.push(*record);
                    }
                }
            }
        }
        None
    };
    in_parallel(jobs.into_iter().zip(senders).collect(), cores, work, report)
}
