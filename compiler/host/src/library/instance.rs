//! An instance of a library, and how one is set up.

use std::io;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};

use pydm_wasm_runtime::abi;
use pydm_wasm_runtime::boundary::name;
use wasmtime::{AsContextMut, Caller, Linker, Store, UpdateDeadline};

use super::calls::{Context, Shared};
use super::clock::Clock;
use super::{CallError, Callback, Handle, Library, Value};
use crate::{Error, Options, Streams, wasi};

/// A module can only estimate its native frames, so it is told of this fraction of the stack.
const STACK_MARGIN: usize = 4;

/// What an instance is given. It never has files or environment variables.
#[non_exhaustive]
pub struct Settings {
    /// The `@host` functions, by name. Calling one that is missing raises `NotImplementedError`.
    pub host: Vec<(String, Callback)>,
    /// By default there is no input, and output goes to this process's own.
    pub streams: Streams,
    /// The bytes past which Python raises `MemoryError`.
    pub max_memory: Option<usize>,
    /// For the top level, and for each call. Having one makes loops a little slower.
    pub time_limit: Option<Duration>,
    /// The bytes of the calling thread's stack that a call may use. The default suits a thread of 2 MiB.
    pub stack: usize,
    /// Collect garbage at every chance, to find faults in the compiler.
    #[doc(hidden)]
    pub gc_stress: bool,
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            host: Vec::new(),
            streams: Streams { stdin: Box::new(io::empty()), ..Streams::inherit() },
            max_memory: None,
            time_limit: None,
            stack: abi::DEFAULT_STACK_BUDGET as usize * STACK_MARGIN,
            gc_stress: false,
        }
    }
}

/// A library with its own memory and state.
pub struct Instance {
    store: Store<wasi::State>,
    shared: Arc<Shared>,
    limit: Option<(Duration, Clock)>,
}

impl Instance {
    /// The time limit also ends a call once `stop` is set.
    pub(super) fn new(library: &Library, settings: Settings, stop: Option<Arc<AtomicBool>>) -> Result<Self, Error> {
        let options = Options { arguments: vec![Vec::new()], max_memory: settings.max_memory, ..Options::default() };
        Self::with_options(library, settings, &options, stop)
    }

    fn with_options(
        library: &Library,
        settings: Settings,
        options: &Options,
        stop: Option<Arc<AtomicBool>>,
    ) -> Result<Self, Error> {
        let Settings { host, streams, time_limit, stack, gc_stress, .. } = settings;
        if let Some((name, _)) = host.iter().find(|given| library.interface.hosts.iter().all(|it| it.name != given.0)) {
            return Err(Error::Host(format!("the library declares no host function named `{name}`")));
        }
        let module = library.native((stack, time_limit.is_some()))?;
        let mut store = Store::new(module.engine(), wasi::State::new(options, streams, options.limits(&module)?)?);
        store.limiter(|state| &mut state.limits);
        store.epoch_deadline_callback(move |store| {
            let is_late = store.data().deadline.is_some_and(|deadline| Instant::now() >= deadline);
            if is_late || stop.as_ref().is_some_and(|stop| stop.load(Ordering::Relaxed)) {
                return Err(CallError::TimedOut.into());
            }
            Ok(UpdateDeadline::Continue(1))
        });
        store.set_epoch_deadline(1);

        let shared = Arc::new(Shared::new(library.interface.clone(), host));
        let (mut linker, served) = (Linker::new(module.engine()), shared.clone());
        wasi::define(&mut linker).map_err(Error::host)?;
        let serve = move |mut caller: Caller<wasi::State>, request: u32| -> wasmtime::Result<u32> {
            Ok(Context { store: caller.as_context_mut(), shared: &served }.serve(request)?)
        };
        linker.func_wrap(name::HOST_MODULE, name::CALL_HOST, serve).map_err(Error::host)?;
        let limit =
            time_limit.map(|limit| Ok::<_, Error>((limit, Clock::new(module.engine().clone())?))).transpose()?;
        let mut instance = Self { store, shared, limit };
        let budget = u32::try_from(stack / STACK_MARGIN).unwrap_or(u32::MAX).min(options.stack_budget());
        // Even these can run code, in a module that is not ours.
        let made = instance.limited(|context| {
            let made = linker.instantiate(&mut context.store, &module).map_err(Error::module)?;
            context.shared.exports.get_or_init(|| made);
            if let Ok(configure) = made.get_typed_func::<(u32, u32), ()>(&mut context.store, abi::CONFIGURE_EXPORT) {
                configure.call(&mut context.store, (budget, gc_stress.into())).map_err(Error::module)?;
            }
            Ok(())
        });
        match made {
            Err(CallError::Failed(error)) => Err(error),
            _ => Ok(instance),
        }
    }

    /// As `Library::instantiate`, with the folders and environment variables that `options` grants.
    #[doc(hidden)]
    pub fn granted(library: &Library, settings: Settings, options: &Options) -> Result<Self, CallError> {
        let mut instance = Self::with_options(library, settings, options, None)?;
        instance.start()?;
        Ok(instance)
    }

    pub(super) fn start(&mut self) -> Result<(), CallError> {
        self.limited(|context| context.start())
    }

    fn limited<T>(&mut self, action: impl FnOnce(&mut Context) -> Result<T, CallError>) -> Result<T, CallError> {
        let deadline = self.limit.as_ref().and_then(|(limit, _)| Instant::now().checked_add(*limit));
        self.store.data_mut().deadline = deadline;
        self.limit.iter().for_each(|(_, clock)| clock.set_running(true));
        let outcome = action(&mut Context { store: self.store.as_context_mut(), shared: &self.shared });
        self.limit.iter().for_each(|(_, clock)| clock.set_running(false));
        // A sleep is cut short at the deadline, and the call may end before the next check.
        if deadline.is_some_and(|deadline| Instant::now() >= deadline) {
            return Err(self.shared.stop(CallError::TimedOut));
        }
        outcome
    }

    /// Calls `function`, `Class`, or `Class.member` with a handle first. `Class.attribute=` sets an attribute.
    pub fn call(&mut self, path: &str, arguments: &[Value]) -> Result<Value, CallError> {
        self.call_with_keywords(path, arguments, &[])
    }

    pub fn call_with_keywords(
        &mut self,
        path: &str,
        arguments: &[Value],
        keywords: &[(&str, Value)],
    ) -> Result<Value, CallError> {
        self.limited(|context| context.call_with_keywords(path, arguments, keywords))
    }

    /// Lets the module free an instance of an exported class.
    pub fn release(&mut self, handle: Handle) -> Result<(), CallError> {
        self.limited(|context| context.release(handle))
    }

    /// The size of the instance's memory, in bytes.
    pub fn memory_size(&mut self) -> usize {
        Context { store: self.store.as_context_mut(), shared: &self.shared }.memory_size()
    }
}

impl std::fmt::Debug for Instance {
    fn fmt(&self, out: &mut std::fmt::Formatter) -> std::fmt::Result {
        out.write_str("Instance")
    }
}
