//! Python objects as `Value`s, and back. The session's `hooks` serve whatever is not a built-in type.

use std::sync::Arc;

use pydm_wasm::Value;
use pyo3::IntoPyObjectExt;
use pyo3::exceptions::PyRecursionError;
use pyo3::prelude::*;
use pyo3::types::{PyBool, PyBytes, PyDict, PyFloat, PyFrozenSet, PyInt, PyList, PySet, PyString, PyTuple};

use crate::session::Session;

const MOST_DEPTH: usize = 1000;

pub fn value_of(session: &Arc<Session>, object: &Bound<PyAny>, depth: usize) -> PyResult<Value> {
    if depth > MOST_DEPTH {
        return Err(PyRecursionError::new_err("the value holds itself, or is nested too deeply to cross"));
    }
    let inner = |item: &Bound<PyAny>| value_of(session, item, depth + 1);
    let items = || object.try_iter()?.map(|item| inner(&item?)).collect::<PyResult<Vec<_>>>();
    Ok(if object.is_none() {
        Value::None
    } else if object.is_exact_instance_of::<PyBool>() {
        Value::Bool(object.extract()?)
    } else if object.is_exact_instance_of::<PyInt>() {
        object.extract().map(Value::Int).or_else(|_| object.extract().map(Value::BigInt))?
    } else if object.is_exact_instance_of::<PyFloat>() {
        Value::Float(object.extract()?)
    } else if object.is_exact_instance_of::<PyString>() {
        match object.extract() {
            Ok(text) => Value::Str(text),
            Err(_) => Value::from_text(object.call_method1("encode", ("utf-8", "surrogatepass"))?.extract()?),
        }
    } else if object.is_exact_instance_of::<PyBytes>() {
        Value::Bytes(object.extract()?)
    } else if object.is_exact_instance_of::<PyList>() {
        Value::List(items()?)
    } else if object.is_exact_instance_of::<PyTuple>() {
        Value::Tuple(items()?)
    } else if object.is_exact_instance_of::<PySet>() || object.is_exact_instance_of::<PyFrozenSet>() {
        Value::Set(items()?)
    } else if let Ok(table) = object.cast_exact::<PyDict>() {
        // A hook may change the dict, so this walks a copy.
        Value::Dict(table.copy()?.iter().map(|(key, item)| Ok((inner(&key)?, inner(&item)?))).collect::<PyResult<_>>()?)
    } else {
        let (kind, held): (String, Bound<PyAny>) = session.hook(object.py(), "outward", (object,))?.extract()?;
        match &*kind {
            "same" => inner(&held)?,
            "decimal" => Value::Decimal(held.extract()?),
            "date" => Value::Date(held.extract()?),
            "datetime" => Value::DateTime(held.extract()?),
            "time" => Value::Time(held.extract()?),
            "timedelta" => Value::TimeDelta(held.extract()?),
            "handle" => session.handle(held.extract()?),
            "callback" => Value::Callback(session.callback(held.unbind())),
            _ => Value::Opaque(held.extract()?),
        }
    })
}

pub fn object_of<'py>(session: &Session, py: Python<'py>, value: Value) -> PyResult<Bound<'py, PyAny>> {
    let all =
        |items: Vec<Value>| items.into_iter().map(|item| object_of(session, py, item)).collect::<PyResult<Vec<_>>>();
    let hook = |kind: &str, held: PyResult<Bound<'py, PyAny>>| session.hook(py, "inward", (kind, held?));
    match value {
        Value::Bool(truth) => truth.into_bound_py_any(py),
        Value::Int(int) => int.into_bound_py_any(py),
        Value::BigInt(int) => int.into_bound_py_any(py),
        Value::Float(real) => real.into_bound_py_any(py),
        Value::Str(text) => text.into_bound_py_any(py),
        Value::Surrogates(bytes) => PyBytes::new(py, &bytes).call_method1("decode", ("utf-8", "surrogatepass")),
        Value::Bytes(bytes) => bytes.into_bound_py_any(py),
        Value::List(items) => PyList::new(py, all(items)?).map(Bound::into_any),
        Value::Tuple(items) => PyTuple::new(py, all(items)?).map(Bound::into_any),
        Value::Set(items) => {
            let keys = items.into_iter().map(|item| key_of(session, py, item)).collect::<PyResult<Vec<_>>>()?;
            PySet::new(py, keys).map(Bound::into_any)
        }
        Value::Dict(entries) => {
            let table = PyDict::new(py);
            for (key, item) in entries {
                table.set_item(key_of(session, py, key)?, object_of(session, py, item)?)?;
            }
            Ok(table.into_any())
        }
        Value::Decimal(text) => hook("decimal", text.into_bound_py_any(py)),
        Value::Date(text) => hook("date", text.into_bound_py_any(py)),
        Value::DateTime(text) => hook("datetime", text.into_bound_py_any(py)),
        Value::Time(text) => hook("time", text.into_bound_py_any(py)),
        Value::TimeDelta(microseconds) => hook("timedelta", microseconds.into_bound_py_any(py)),
        Value::Handle(handle) => {
            hook("handle", (handle.class().to_string(), session.keep(handle)).into_bound_py_any(py))
        }
        _ => Ok(py.None().into_bound(py)),
    }
}

/// A set that was a key in the module was a frozenset.
fn key_of<'py>(session: &Session, py: Python<'py>, value: Value) -> PyResult<Bound<'py, PyAny>> {
    let all = |items: Vec<Value>| items.into_iter().map(|item| key_of(session, py, item)).collect::<PyResult<Vec<_>>>();
    match value {
        Value::Set(items) => PyFrozenSet::new(py, all(items)?).map(Bound::into_any),
        Value::Tuple(items) => PyTuple::new(py, all(items)?).map(Bound::into_any),
        other => object_of(session, py, other),
    }
}
