//! The `pydm-wasm` command.

#![forbid(unsafe_code)]

mod arguments;
mod cache;
mod check;
mod environment;
mod explain;
mod failure;
mod files;
mod grants;
mod portable;
mod roots;
mod testing;

use std::backtrace::{Backtrace, BacktraceStatus};
use std::path::Path;
use std::process::ExitCode;
use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::Duration;
use std::{env, iter, panic, thread};

use clap::Parser;
use pydm_wasm_core::{Options, Sources, Stage};
use pydm_wasm_host::Streams;

use arguments::{Build, Command, Run};
use failure::Failure;
use files::Program;

/// The parser and the front end recurse over nested source.
const COMPILER_STACK: usize = 256 << 20;

/// The compiler makes many small allocations: the system's allocator took a quarter of its time.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

fn main() -> ExitCode {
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
        return Failure::input(format_args!("PYDM_WASM_LIBRARY: {error}")).report().into();
    }
    ExitCode::from(match Command::parse() {
        Command::Build(command) => supervise(None, move || build(&command)),
        Command::Run(command) => supervise(command.timeout, move || run(&command)),
        Command::Test(command) => supervise(None, move || testing::test(&command)),
        Command::Check(command) => supervise(None, move || Ok(check::check(&command))),
        Command::Explain(command) => supervise(None, move || explain::explain(&command)),
        Command::Licenses => supervise(None, show_licenses),
    })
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
fn completed(program: &Program, mut options: Options) -> Result<Options, Failure> {
    if program.is_module() {
        let name = &program.main().name;
        return Err(Failure::input(format_args!("{name} is a Wasm module, which only `run` takes")));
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
    let program = Program::read(&command.file, &command.search)?;
    let built = portable::compile(&program, &completed(&program, options)?)?;
    match output {
        Some(path) if files::are_same(&path, &program.path) => {
            return Err(Failure::input(format_args!("the output would overwrite the input, {}", path.display())));
        }
        Some(path) => files::write_file(&path, &built)?,
        None => files::write_stdout(&built)?,
    }
    Ok(0)
}

fn run(command: &Run) -> Result<u8, Failure> {
    let program = Program::read(&command.file, &command.search)?;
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
    match pydm_wasm_host::run(compiled.as_ref().unwrap_or(&program.main().bytes), &options, Streams::inherit()) {
        // Only the low byte of a status reaches the parent, as on CPython.
        Ok(status) => Ok(status as u8),
        Err(error) => Err(Failure::running(&command.file, &error, compiled.is_some())),
    }
}
