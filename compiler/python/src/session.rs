//! An instance of a library, as Python drives it.

use std::collections::HashMap;
use std::io::{self, Read, Write};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::thread::{self, ThreadId};

use pydm_wasm::{CallError, Callback, Context, Exception, Handle, Instance, Library, Settings, Streams, Value};
use pyo3::IntoPyObjectExt;
use pyo3::call::PyCallArgs;
use pyo3::exceptions::{PyRuntimeError, PySystemExit, PyTimeoutError};
use pyo3::prelude::*;

use crate::values::{object_of, value_of};
use crate::{Arguments, Object, function, seconds};

type Named<T> = Vec<(String, T)>;

pub struct Session {
    /// `None` while a call has it.
    instance: Mutex<Option<Instance>>,
    /// The address of the `Context` of a callback that is running Python, and its thread.
    lent: Mutex<Option<(usize, ThreadId)>>,
    handles: Mutex<(u64, HashMap<u64, Handle>)>,
    hooks: Py<PyAny>,
}

fn locked<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Puts a loan back as it was, even in a panic, so that no address outlives its `Context`.
struct Loan<'a>(&'a Session, Option<(usize, ThreadId)>);

impl Drop for Loan<'_> {
    fn drop(&mut self) {
        *locked(&self.0.lent) = self.1;
    }
}

enum Action {
    Call(String, Vec<Value>, Vec<(String, Value)>),
    Release(Handle),
}

impl Session {
    pub fn hook<'py>(&self, py: Python<'py>, name: &str, given: impl PyCallArgs<'py>) -> PyResult<Bound<'py, PyAny>> {
        self.hooks.bind(py).call_method1(name, given)
    }

    pub fn keep(&self, handle: Handle) -> u64 {
        let (last, handles) = &mut *locked(&self.handles);
        *last += 1;
        handles.insert(*last, handle);
        *last
    }

    pub fn handle(&self, number: u64) -> Value {
        let handle = locked(&self.handles).1.get(&number).cloned();
        handle.map_or_else(|| Value::Opaque("an instance that has been freed".into()), Value::Handle)
    }

    pub fn callback(self: &Arc<Self>, callable: Py<PyAny>) -> Callback {
        let session = Arc::downgrade(self);
        Callback::new(move |context, arguments| {
            let session = session.upgrade().ok_or_else(|| Exception::new("RuntimeError", "the instance is gone"))?;
            let lent = (std::ptr::from_mut(context).expose_provenance(), thread::current().id());
            let _loan = Loan(&session, locked(&session.lent).replace(lent));
            Python::attach(|py| {
                let called = || {
                    let given = object_of(&session, py, Value::Tuple(arguments))?;
                    value_of(&session, &callable.bind(py).call1((given,))?, 0)
                };
                called().map_err(|error| {
                    let described = session.hook(py, "describe", (error.into_value(py),)).and_then(|it| it.extract());
                    let (class, message, traceback): (String, String, _) = described.unwrap_or_default();
                    let mut exception = Exception::new(class, message);
                    exception.traceback = traceback;
                    exception.into()
                })
            })
        })
    }

    /// `None` if the instance is busy with something that is not a callback of this thread's.
    fn perform(&self, action: Action) -> Option<Result<Value, CallError>> {
        macro_rules! on {
            ($target:expr) => {
                match action {
                    Action::Call(path, arguments, keywords) => {
                        let (names, values): (Vec<_>, Vec<_>) = keywords.into_iter().unzip();
                        let keywords: Vec<_> = names.iter().map(String::as_str).zip(values).collect();
                        $target.call_with_keywords(&path, &arguments, &keywords)
                    }
                    Action::Release(handle) => $target.release(handle).map(|()| Value::None),
                }
            };
        }
        let lent = locked(&self.lent).take_if(|lent| lent.1 == thread::current().id());
        if let Some((address, _)) = lent {
            let _loan = Loan(self, lent);
            // SAFETY: the callback that lent the context is waiting below this call, on this thread, and does not use
            // it until then. It is out of `lent` for as long as this reference lives.
            let context = unsafe { &mut *std::ptr::with_exposed_provenance_mut::<Context>(address) };
            return Some(on!(context));
        }
        let mut instance = locked(&self.instance).take()?;
        let outcome = on!(instance);
        *locked(&self.instance) = Some(instance);
        Some(outcome)
    }

    fn finish(&self, py: Python, action: Action) -> Object {
        match py.detach(|| self.perform(action)).ok_or_else(|| PyRuntimeError::new_err("the instance is busy"))? {
            Ok(value) => object_of(self, py, value).map(Bound::unbind),
            Err(error) => Err(self.error(py, error)),
        }
    }

    fn error(&self, py: Python, error: CallError) -> PyErr {
        match error {
            CallError::Raised(Exception { class, message, traceback, is_from_host, .. }) => self
                .hook(py, "error", (class, message, traceback, is_from_host))
                .map_or_else(|it| it, PyErr::from_value),
            CallError::TimedOut => PyTimeoutError::new_err(error.to_string()),
            CallError::Exited(status) => PySystemExit::new_err(status),
            other => PyRuntimeError::new_err(other.to_string()),
        }
    }
}

/// A stream that is a method of the hooks.
struct Stream(Py<PyAny>, &'static str);

impl Write for Stream {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        Python::attach(|py| self.0.call_method1(py, self.1, (bytes,)).map(|_| bytes.len()).map_err(io::Error::other))
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

impl Read for Stream {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let read = |py: Python| self.0.bind(py).call_method1(self.1, (buffer.len(),))?.extract::<Vec<u8>>();
        let bytes = Python::attach(read).map_err(io::Error::other)?;
        (&bytes[..]).read(buffer)
    }
}

/// Makes an instance, and gives the functions that call it and that release a handle.
pub fn open(library: &Library, arguments: &Arguments) -> Object {
    let (py, mut settings) = (arguments.py(), Settings::default());
    let (hooks, host, max_memory, time_limit, stack): (Py<PyAny>, Named<Py<PyAny>>, _, Option<f64>, _) =
        arguments.extract()?;
    let stream = |name| Box::new(Stream(hooks.clone_ref(py), name));
    settings.streams = Streams { stdin: stream("read"), stdout: stream("write_out"), stderr: stream("write_error") };
    (settings.max_memory, settings.time_limit, settings.stack) =
        (max_memory, time_limit.map(seconds).transpose()?, stack);
    let session =
        Arc::new(Session { instance: Mutex::default(), lent: Mutex::default(), handles: Mutex::default(), hooks });
    settings.host = host.into_iter().map(|(name, callable)| (name, session.callback(callable))).collect();
    let instance = py.detach(|| library.instantiate(settings)).map_err(|error| session.error(py, error))?;
    *locked(&session.instance) = Some(instance);

    let [caller, releaser] = [session.clone(), session.clone()];
    let call = function(py, c"call", move |given| {
        let (path, arguments, keywords): (String, Vec<Bound<PyAny>>, Named<Bound<PyAny>>) = given.extract()?;
        let arguments = arguments.iter().map(|it| value_of(&caller, it, 0)).collect::<PyResult<_>>()?;
        let keywords = keywords.into_iter().map(|(name, it)| Ok((name, value_of(&caller, &it, 0)?)));
        caller.finish(given.py(), Action::Call(path, arguments, keywords.collect::<PyResult<_>>()?))
    });
    let release = function(py, c"release", move |given| {
        let (number,) = given.extract()?;
        let handle = locked(&releaser.handles).1.remove(&number);
        handle.map_or_else(|| Ok(given.py().None()), |handle| releaser.finish(given.py(), Action::Release(handle)))
    });
    (call?, release?).into_py_any(py)
}
