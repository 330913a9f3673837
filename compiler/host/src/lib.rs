//! Runs pydm-wasm modules on wasmtime.

#![deny(unsafe_code)]

#[doc(hidden)]
pub mod cache;
mod error;
pub mod library;
mod wasi;

use std::ffi::OsString;
use std::path::PathBuf;
use std::{panic, thread};

use pydm_wasm_runtime::abi;
use wasmtime::{Config, Engine, Linker, Module, Store, StoreLimits, StoreLimitsBuilder, Strategy, Trap};

pub use error::Error;
pub use wasi::Streams;

/// The stack that a module is told it has.
const STACK_BUDGET: u32 = 32 << 20;
/// A module can only estimate its native frames, so the real stack is this many times the budget.
/// Pages that are never touched cost nothing.
const STACK_MARGIN: usize = 16;
const WASM_STACK: usize = STACK_BUDGET as usize * STACK_MARGIN;
/// For wasmtime itself and the WASI calls, below and above the module's frames.
const HOST_STACK: usize = 8 << 20;
const PAGE_BYTES: u64 = 1 << 16;

/// How to run a module.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Options {
    /// The module's argv, starting with the program's name.
    pub arguments: Vec<Vec<u8>>,
    /// The folders in which the module may read and write. It sees no other file.
    pub folders: Vec<PathBuf>,
    /// The module's whole environment, as names and values.
    pub environment: Vec<(OsString, OsString)>,
    /// The streams are [`Streams::inherit`], so the module may ask whether each is a terminal or a file.
    pub inherits_streams: bool,
    /// Call this entry point, which reads its arguments from argv, instead of running the program.
    pub invoke: Option<String>,
    /// The most bytes that linear memory may grow to.
    pub max_memory: Option<usize>,
    /// Collect at every poll.
    pub gc_stress: bool,
    /// Make native code quickly rather than well, for large unoptimised modules.
    pub quick_start: bool,
    /// Write `/tmp/perf-PID.map`, so that Linux's `perf` shows function names.
    pub perf_map: bool,
    /// Where machine code is kept between runs.
    #[doc(hidden)]
    pub cache: Option<cache::Cache>,
    /// Check in every loop and call whether [`Native::interrupt`] has been called.
    pub interruptible: bool,
}

impl Options {
    fn stack_budget(&self) -> u32 {
        // The shadow stack takes `budget / SHADOW_RATIO` of linear memory: at most a sixteenth of the limit.
        let affordable = self.max_memory.map_or(usize::MAX, |bytes| bytes / 16 * abi::SHADOW_RATIO as usize);
        affordable.clamp(abi::DEFAULT_STACK_BUDGET as usize, STACK_BUDGET as usize) as u32
    }

    fn limits(&self, module: &Module) -> Result<StoreLimits, Error> {
        let Some(limit) = self.max_memory else { return Ok(StoreLimits::default()) };
        let needed = module.resources_required().max_initial_memory_size.unwrap_or(0).saturating_mul(PAGE_BYTES);
        if needed > limit as u64 {
            return Err(Error::MemoryLimit { needed });
        }
        Ok(StoreLimitsBuilder::new().memory_size(limit).build())
    }
}

/// Runs a module to its end, and gives its exit status.
///
/// Nothing interrupts it, since checks for that would slow every loop. A caller with a time limit
/// stops waiting instead.
pub fn run(wasm: &[u8], options: &Options, streams: Streams) -> Result<i32, Error> {
    Native::new(wasm, options)?.run(options, streams)
}

/// A module as machine code, which can be run many times.
#[derive(Clone)]
pub struct Native(Module);

impl Native {
    pub fn new(wasm: &[u8], options: &Options) -> Result<Self, Error> {
        let engine = engine(options, WASM_STACK).map_err(Error::host)?;
        let module = match &options.cache {
            Some(cache) => cache.module(&engine, wasm),
            None => Module::from_binary(&engine, wasm),
        };
        module.map(Self).map_err(Error::module)
    }

    /// Runs a new instance to its end, and gives its exit status.
    pub fn run(&self, options: &Options, streams: Streams) -> Result<i32, Error> {
        thread::scope(|scope| {
            thread::Builder::new()
                .stack_size(WASM_STACK + HOST_STACK)
                .spawn_scoped(scope, || run_on_this_stack(&self.0, options, streams))
                .map_err(|error| Error::Host(format!("cannot reserve a stack: {error}")))?
                .join()
                .unwrap_or_else(|payload| panic::resume_unwind(payload))
        })
    }

    /// Makes the instances that are running now trap, if the module was made [`Options::interruptible`].
    pub fn interrupt(&self) {
        self.0.engine().increment_epoch();
    }
}

fn run_on_this_stack(module: &Module, options: &Options, streams: Streams) -> Result<i32, Error> {
    let (engine, entry) = (module.engine(), entry_export(module, options)?);

    let mut store = Store::new(engine, wasi::State::new(options, streams, options.limits(module)?)?);
    store.limiter(|state| &mut state.limits);
    store.set_epoch_deadline(1);

    let mut linker = Linker::new(engine);
    wasi::define(&mut linker).map_err(Error::host)?;
    let linked = linker.instantiate_pre(module).map_err(Error::module)?;

    let outcome = linked.instantiate(&mut store).and_then(|instance| {
        if let Some(configure) = instance.get_func(&mut store, abi::CONFIGURE_EXPORT) {
            let settings = (options.stack_budget(), u32::from(options.gc_stress));
            configure.typed::<(u32, u32), ()>(&store)?.call(&mut store, settings)?;
        }
        instance.get_typed_func::<(), ()>(&mut store, &entry)?.call(&mut store, ())
    });
    match outcome {
        Ok(()) => Ok(0),
        Err(error) => match error.downcast_ref::<wasi::Exit>() {
            Some(exit) => Ok(exit.status),
            None if error.is::<Trap>() => Err(Error::trap(&error)),
            None => Err(Error::module(error)),
        },
    }
}

fn engine(options: &Options, wasm_stack: usize) -> wasmtime::Result<Engine> {
    let mut config = Config::new();
    config
        .max_wasm_stack(wasm_stack)
        // No fiber is ever made, but wasmtime requires this to be the larger of the two.
        .async_stack_size(wasm_stack + HOST_STACK)
        .wasm_branch_hinting(true)
        .epoch_interruption(options.interruptible)
        .parallel_compilation(true)
        // A memory image pays off only for a module that is instantiated many times.
        .memory_init_cow(false);
    if options.quick_start {
        config.strategy(Strategy::Winch);
    }
    if options.perf_map {
        config.profiler(wasmtime::ProfilingStrategy::PerfMap);
    }
    Engine::new(&config)
}

/// The name of the export to call.
fn entry_export(module: &Module, options: &Options) -> Result<String, Error> {
    let export = options.invoke.as_ref().map_or("_start".into(), |name| format!("{}{name}", abi::INVOKE_PREFIX));
    if module.get_export(&export).is_some() {
        return Ok(export);
    }
    let names = module.exports().filter_map(|export| export.name().strip_prefix(abi::INVOKE_PREFIX));
    Err(Error::NoEntry { wanted: options.invoke.clone(), available: names.map(String::from).collect() })
}
