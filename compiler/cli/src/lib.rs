//! Compiles Python to WebAssembly, and calls it.
//!
//! [`Program::compile`] gives a [`Library`], whose [`Instance`]s are called with [`Value`]s:
//!
//! ```no_run
#![doc = include_str!("../examples/call.rs")]
//! ```
//!
//! [`Program::run`] runs a script that is not trusted, within [`Limits`]:
//!
//! ```no_run
#![doc = include_str!("../examples/untrusted.rs")]
//! ```

#![forbid(unsafe_code)]

mod arguments;
mod cache;
mod check;
mod embed;
mod environment;
mod explain;
mod failure;
mod files;
mod grants;
mod inspect;
mod invoke;
mod portable;
mod roots;
mod testing;

use std::backtrace::{Backtrace, BacktraceStatus};
use std::ffi::OsString;
use std::io::{self, Write};
use std::path::Path;
use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::Duration;
use std::{env, fs, iter, panic, thread};

use clap::Parser;
use pydm_wasm_core::{Options, Sources, Stage};
use pydm_wasm_host::library::read_interface;

use arguments::{Build, Command};
use failure::Failure;

pub use embed::{Outcome, Program, Refusal, Run};
pub use pydm_wasm_core::{Cause, Diagnostic, Excerpt};
pub use pydm_wasm_host::library::{
    CallError, Callback, Context, Exception, Handle, Instance, Library, Limit, Limits, Settings, Value,
};
pub use pydm_wasm_host::{Error, Streams};

/// The parser and the front end recurse over nested source.
const COMPILER_STACK: usize = 256 << 20;

/// Runs the `pydm-wasm` command with this argv, and gives its exit status. The process must then end.
#[doc(hidden)]
pub fn command(arguments: impl IntoIterator<Item = OsString>) -> u8 {
    panic::set_hook(Box::new(|panic| {
        let backtrace = Backtrace::capture();
        match backtrace.status() {
            BacktraceStatus::Captured => Failure::internal(format_args!("{panic}\n{backtrace}")).report(),
            _ => Failure::internal(panic).report(),
        };
    }));
    if let Some(folder) = env::var_os("PYDM_WASM_LIBRARY").filter(|folder| !folder.is_empty())
        && let Err(error) = pydm_wasm_core::use_checkout(folder.as_ref())
    {
        return Failure::input(format_args!("PYDM_WASM_LIBRARY: {error}")).report();
    }
    match Command::parse_from(arguments) {
        Command::Build(command) => supervise(None, move || build(&command)),
        Command::Run(command) => supervise(command.timeout, move || run(&command)),
        Command::Test(command) => supervise(None, move || testing::test(&command)),
        Command::Check(command) => supervise(None, move || Ok(check::check(&command))),
        Command::Explain(command) => supervise(None, move || explain::explain(&command)),
        Command::Licenses => supervise(None, show_licenses),
        Command::Inspect(command) => supervise(None, move || inspect::inspect(&command)),
    }
}

/// Does a job on a thread of its own, and gives its exit status.
///
/// A time limit costs the job nothing: this thread stops waiting, and the end of the process ends the job.
fn supervise(limit: Option<Duration>, job: impl FnOnce() -> Result<u8, Failure> + Send + 'static) -> u8 {
    let (sender, receiver) = mpsc::channel();
    if let Err(error) = thread::Builder::new().stack_size(COMPILER_STACK).spawn(move || sender.send(job())) {
        return Failure::internal(format_args!("cannot start a thread: {error}")).report();
    }
    let limit = limit.unwrap_or(Duration::MAX);
    match receiver.recv_timeout(limit) {
        Ok(result) => result.unwrap_or_else(|failure| failure.report()),
        Err(RecvTimeoutError::Timeout) => Failure::timed_out(limit).report(),
        // The job panicked, and the hook has reported it.
        Err(RecvTimeoutError::Disconnected) => failure::INTERNAL,
    }
}

/// The options with what the program and the environment add.
fn completed(program: &files::Program, mut options: Options) -> Result<Options, Failure> {
    if program.is_module() {
        let name = &program.main().name;
        return Err(Failure::input(format_args!("{name} is a Wasm module, which only `run` and `inspect` take")));
    }
    options.package.clone_from(&program.package);
    options.bounds_inference = env::var_os("PYDM_WASM_BOUNDED").is_some_and(|value| value == "1");
    options.verify = env::var_os("PYDM_WASM_VERIFY").is_some_and(|value| value == "1");
    Ok(options)
}

fn show_licenses() -> Result<u8, Failure> {
    let notice = "It embeds unchanged files of CPython's standard library, whose licence follows.";
    let (ours, cpythons) = (env!("CARGO_PKG_LICENSE"), pydm_wasm_core::CPYTHON_LICENSE);
    files::write_stdout(format!("pydm-wasm is licensed under {ours}.\n{notice}\n\n{cpythons}").as_bytes()).map(|()| 0)
}

fn build(command: &Build) -> Result<u8, Failure> {
    let mut options = Options::default();
    options.stage = command.emit.into();
    options.unoptimized = command.optimization.is_off();
    options.disabled_passes = command.optimization.disabled_passes.clone();
    options.strip = command.strip;
    let program = files::Program::read(&command.file, &command.search)?;
    if command.lib && options.stage == Stage::Wasm {
        return build_package(command, &program, &completed(&program, options)?);
    }
    let output = match &command.output {
        Some(path) => (path != Path::new("-")).then(|| path.clone()),
        None => (options.stage == Stage::Wasm).then(|| {
            if command.search.by_name {
                command.file.with_added_extension("wasm")
            } else {
                command.file.with_extension("wasm")
            }
        }),
    };
    let options = completed(&program, options)?;
    let built = portable::compile(&program, |sources| {
        if command.lib {
            return pydm_wasm_core::compile_library(sources, &options).map(|built| built.bytes);
        }
        pydm_wasm_core::compile(sources, &options)
    })?;
    match output {
        Some(path) if files::are_same(&path, &program.path) => {
            return Err(Failure::input(format_args!("the output would overwrite the input, {}", path.display())));
        }
        Some(path) => files::write_file(&path, &built)?,
        None => files::write_stdout(&built)?,
    }
    Ok(0)
}

fn build_package(command: &Build, program: &files::Program, options: &Options) -> Result<u8, Failure> {
    let beside = || program.path.with_file_name(pydm_wasm_core::library_name(program));
    let folder = command.output.clone().unwrap_or_else(beside);
    if folder == Path::new("-") {
        return Err(Failure::input("a library is several files, so -o must name a folder"));
    }
    let mut package = portable::compile(program, |sources| pydm_wasm_core::compile_package(sources, options))?;
    // One of ours has the second entry point. Any other belongs to a project, which replacing it would wreck.
    let manifest = folder.join("package.json");
    if fs::read(&manifest).is_ok_and(|text| !String::from_utf8_lossy(&text).contains(".sync.d.ts")) {
        let _ = writeln!(io::stderr(), "note: {} is not a library's, so it is left as it was", manifest.display());
        package.retain(|file| file.name != "package.json");
    }
    fs::create_dir_all(&folder)
        .map_err(|error| Failure::output(format_args!("cannot write {}: {error}", folder.display())))?;
    package.iter().try_for_each(|file| files::write_file(&folder.join(&file.name), &file.bytes)).map(|()| 0)
}

fn run(command: &arguments::Run) -> Result<u8, Failure> {
    let program = files::Program::read(&command.file, &command.search)?;
    let (cache, mut compiled) = (cache::of_user(), None);
    if !program.is_module() {
        let mut options = Options::default();
        options.unoptimized = command.optimization.is_off();
        options.disabled_passes = command.optimization.disabled_passes.clone();
        options.invoke = command.invoke.clone();
        compiled = Some(cache::compile(cache.as_ref(), &program, &completed(&program, options)?)?);
    }

    let argv = iter::once(program.path.as_os_str()).chain(command.args.iter().map(AsRef::as_ref));
    let mut options = pydm_wasm_host::Options::default();
    options.arguments = argv.map(|argument| argument.as_encoded_bytes().to_vec()).collect();
    options.invoke = command.invoke.clone();
    options.inherits_streams = true;
    command.grants.apply(&mut options);
    options.max_memory = command.max_memory;
    options.gc_stress = command.gc_stress;
    options.quick_start = command.optimization.is_off();
    options.cache = cache;
    options.perf_map = env::var_os("PYDM_WASM_PERF_MAP").is_some();
    let interface = program.is_module().then(|| read_interface(&program.main().bytes)).transpose();
    if interface.map_err(|error| Failure::running(&command.file, &error, false))?.flatten().is_some() {
        return invoke::invoke(command, &program.main().bytes, &options);
    }
    match pydm_wasm_host::run(compiled.as_ref().unwrap_or(&program.main().bytes), &options, Streams::inherit()) {
        // Only the low byte of a status reaches the parent, as on CPython.
        Ok(status) => Ok(status as u8),
        Err(error) => Err(Failure::running(&command.file, &error, compiled.is_some())),
    }
}
