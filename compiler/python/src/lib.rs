//! `pydm_wasm._native`: the embedding API for Python. `pydm_wasm/_native.pyi` gives its signatures.

mod session;
mod values;

use std::ffi::{CStr, OsString};
use std::ptr::null_mut;
use std::sync::Arc;
use std::time::Duration;

use pydm_wasm::{Library, Limit, Limits, Outcome, Program};
use pydm_wasm_core::Stage;
use pyo3::exceptions::{PyRuntimeError, PyValueError};
use pyo3::prelude::*;
use pyo3::types::{PyCFunction, PyDict, PyTuple};
use pyo3::{IntoPyObjectExt, ffi};

type Arguments<'py> = Bound<'py, PyTuple>;
type Object = PyResult<Py<PyAny>>;

static mut DEFINITION: ffi::PyModuleDef = ffi::PyModuleDef {
    m_base: ffi::PyModuleDef_HEAD_INIT,
    m_name: c"pydm_wasm._native".as_ptr(),
    m_doc: null_mut(),
    m_size: -1,
    m_methods: null_mut(),
    m_slots: null_mut(),
    m_traverse: None,
    m_clear: None,
    m_free: None,
};

/// # Safety
///
/// Only CPython's import machinery may call this.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn PyInit__native() -> *mut ffi::PyObject {
    Python::attach(|py| {
        // SAFETY: the definition is static, and only CPython touches it, under its import lock.
        let module = unsafe { Bound::from_owned_ptr_or_err(py, ffi::PyModule_Create(&raw mut DEFINITION)) };
        let filled = module.and_then(|module| {
            module.setattr("VERSION", env!("CARGO_PKG_VERSION"))?;
            module.setattr("command", function(py, c"command", command)?)?;
            module.setattr("compile", function(py, c"compile", compile)?)?;
            module.setattr("load", function(py, c"load", load)?)?;
            module.setattr("run", function(py, c"run", run)?)?;
            Ok(module.into_ptr())
        });
        filled.unwrap_or_else(|error| {
            error.restore(py);
            null_mut()
        })
    })
}

fn function(py: Python, name: &'static CStr, body: impl Fn(&Arguments) -> Object + Send + Sync + 'static) -> Object {
    let call = move |arguments: &Arguments, _: Option<&Bound<PyDict>>| body(arguments);
    Ok(PyCFunction::new_closure(py, Some(name), None, call)?.into_any().unbind())
}

fn seconds(count: f64) -> PyResult<Duration> {
    Duration::try_from_secs_f64(count).map_err(|_| PyValueError::new_err("a time limit must be a number of seconds"))
}

fn program(name: &str, source: String, modules: Vec<(String, String)>) -> Program {
    modules.into_iter().fold(Program::new(name, source), |program, (path, text)| program.with_module(&path, text))
}

fn command(arguments: &Arguments) -> Object {
    let (argv,): (Vec<OsString>,) = arguments.extract()?;
    arguments.py().detach(|| pydm_wasm::command(argv)).into_py_any(arguments.py())
}

fn compile(arguments: &Arguments) -> Object {
    let (name, source, modules, stage): (String, _, _, String) = arguments.extract()?;
    let stages = [Stage::Parsed, Stage::Linked, Stage::Optimized, Stage::Lowered, Stage::Wat];
    let stage = stages.into_iter().find(|known| format!("{known:?}").to_lowercase() == stage).unwrap_or(Stage::Wasm);
    match arguments.py().detach(|| program(&name, source, modules).compile_to(stage)) {
        Ok(bytes) => bytes.into_py_any(arguments.py()),
        Err(refusal) => refusal.to_string().into_py_any(arguments.py()),
    }
}

fn load(arguments: &Arguments) -> Object {
    let ((wasm,), py): ((Vec<u8>,), _) = (arguments.extract()?, arguments.py());
    let library = Arc::new(Library::new(wasm).map_err(|error| PyValueError::new_err(error.to_string()))?);
    let (json, signatures) = (library.interface().to_json(), library.signatures());
    (json, signatures, function(py, c"instantiate", move |given| session::open(&library, given))?).into_py_any(py)
}

fn run(arguments: &Arguments) -> Object {
    let (py, mut limits) = (arguments.py(), Limits::default());
    let (name, source, modules, stdin, time, compile_time, memory, output): (String, _, _, Vec<u8>, _, _, _, _) =
        arguments.extract()?;
    (limits.time, limits.compile_time) = (seconds(time)?, seconds(compile_time)?);
    (limits.memory, limits.output) = (memory, output);
    let ran = py.detach(|| program(&name, source, modules).run(&stdin, &limits));
    let ran = ran.map_err(|error| PyRuntimeError::new_err(error.to_string()))?;
    let outcome = match ran.outcome {
        Outcome::Finished(status) => ("finished", status).into_py_any(py),
        Outcome::Raised(error) => ("raised", error.class, error.message, error.traceback).into_py_any(py),
        Outcome::Refused(refusal) => ("refused", refusal.to_string()).into_py_any(py),
        Outcome::OverLimit(Limit::Output) => ("over a limit", "output").into_py_any(py),
        Outcome::OverLimit(_) => ("over a limit", "memory").into_py_any(py),
        _ => ("timed out",).into_py_any(py),
    };
    (outcome?, ran.stdout, ran.stderr).into_py_any(py)
}
