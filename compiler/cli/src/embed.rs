//! Compiles source text that the caller holds, as a library or as a program that is not trusted.

use std::collections::BTreeMap;
use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::Duration;
use std::{fmt, thread};

use pydm_wasm_core::{Cause, Diagnostic, Options, Source, Sources, Stage};
use pydm_wasm_host::library::{self, Ending, Exception, Finished, Library, Limit, Limits};

use crate::COMPILER_STACK;

/// Source text. It can import the standard library and the modules that are added here, and nothing else.
#[derive(Clone, Debug)]
pub struct Program {
    main: Source,
    files: BTreeMap<String, Vec<u8>>,
}

/// Why a program was not compiled. It prints as the command line's diagnostics do.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Refusal(pub Vec<Diagnostic>);

/// How a program ended.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Outcome {
    /// It ran to its end, or called `sys.exit`, with this status.
    Finished(i32),
    /// It raised an exception that it did not catch.
    Raised(Exception),
    /// It is not valid Python, or uses something that the compiler refuses.
    Refused(Refusal),
    TimedOut,
    OverLimit(Limit),
}

/// What came of running a program. Output past the limit is left out.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Run {
    pub outcome: Outcome,
    pub stdout: Vec<u8>,
    pub stderr: Vec<u8>,
}

impl fmt::Display for Refusal {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_str(&self.0.iter().map(Diagnostic::to_string).collect::<Vec<_>>().join("\n\n"))
    }
}

impl std::error::Error for Refusal {}

fn internal(reason: impl fmt::Display) -> Refusal {
    let title = format!("internal compiler error: {reason}");
    Refusal(vec![Diagnostic { cause: Cause::Internal, title, excerpt: None, help: None }])
}

/// Does a job on a thread with the stack that the compiler needs. `None` if the limit passes first; the thread
/// cannot be stopped, so it runs to the end of the job.
fn compiling<T: Send + 'static>(
    limit: Duration,
    job: impl FnOnce() -> Result<T, Refusal> + Send + 'static,
) -> Option<Result<T, Refusal>> {
    let (sender, receiver) = mpsc::channel();
    if let Err(error) = thread::Builder::new().stack_size(COMPILER_STACK).spawn(move || drop(sender.send(job()))) {
        return Some(Err(internal(format_args!("cannot start a thread: {error}"))));
    }
    match receiver.recv_timeout(limit) {
        Ok(outcome) => Some(outcome),
        Err(RecvTimeoutError::Timeout) => None,
        Err(RecvTimeoutError::Disconnected) => Some(Err(internal("the compiler panicked"))),
    }
}

impl Program {
    /// `name` is what diagnostics and tracebacks call the file, such as `main.py`.
    pub fn new(name: &str, source: impl Into<Vec<u8>>) -> Self {
        Self { main: Source { name: name.into(), bytes: source.into() }, files: BTreeMap::new() }
    }

    /// Adds a file that can be imported, such as `util.py` or `shapes/__init__.py`.
    #[must_use]
    pub fn with_module(mut self, path: &str, source: impl Into<Vec<u8>>) -> Self {
        self.files.insert(path.into(), source.into());
        self
    }

    /// Compiles it as `build --lib` does.
    pub fn compile(&self) -> Result<Library, Refusal> {
        Library::new(self.compile_to(Stage::Wasm)?).map_err(internal)
    }

    #[doc(hidden)]
    pub fn compile_to(&self, stage: Stage) -> Result<Vec<u8>, Refusal> {
        let (program, mut options) = (self.clone(), Options::default());
        options.stage = stage;
        let job = move || pydm_wasm_core::compile_library(&program, &options).map(|built| built.bytes).map_err(Refusal);
        compiling(Duration::MAX, job).unwrap_or_else(|| Err(internal("the compiler did not finish")))
    }

    /// Compiles and runs it as a script. It sees `stdin`, a clock and entropy, but no file, variable or network.
    ///
    /// An error is a failure of this machine or of pydm-wasm, never of the program.
    pub fn run(&self, stdin: &[u8], limits: &Limits) -> Result<Run, crate::Error> {
        let program = self.clone();
        let compiled = compiling(limits.compile_time, move || {
            let wasm = pydm_wasm_core::compile_script(&program, &Options::default()).map_err(Refusal)?;
            Ok(Library::new(wasm).and_then(|script| library::prepare_script(&script).map(|()| script)))
        });
        let unstarted = |outcome| Ok(Run { outcome, stdout: Vec::new(), stderr: Vec::new() });
        let script = match compiled {
            None => return unstarted(Outcome::TimedOut),
            Some(Err(refusal)) => return unstarted(Outcome::Refused(refusal)),
            Some(Ok(script)) => script?,
        };
        let Finished { ending, stdout, stderr } = library::run_script(&script, stdin.into(), limits)?;
        let outcome = match ending {
            Ending::Exited(status) => Outcome::Finished(status),
            Ending::Raised(exception) => Outcome::Raised(exception),
            Ending::TimedOut => Outcome::TimedOut,
            Ending::OverLimit(limit) => Outcome::OverLimit(limit),
        };
        Ok(Run { outcome, stdout, stderr })
    }
}

impl Sources for Program {
    fn main(&self) -> &Source {
        &self.main
    }

    fn sibling(&self, path: &str) -> Option<Source> {
        Some(Source { name: path.into(), bytes: self.files.get(path)?.clone() })
    }

    fn has_folder(&self, path: &str) -> bool {
        self.files.keys().any(|file| file.strip_prefix(path).is_some_and(|rest| rest.starts_with('/')))
    }
}
