//! Calls into a library, and serves its calls of the host.

use std::collections::HashMap;
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Arc, Mutex, MutexGuard, OnceLock, PoisonError};

use num_bigint::BigInt;
use pydm_wasm_runtime::abi;
use pydm_wasm_runtime::boundary::{Function, Interface, Kind, Parameter, Type, name, reply, request, status, tag};
use wasmtime::{Func, Memory, StoreContextMut, Trap, Val};

use super::wire::{Reader, Writer};
use super::{CallError, Callback, Exception, Handle, Value};
use crate::{Error, wasi};

type Result<T> = std::result::Result<T, CallError>;

pub(super) struct Shared {
    interface: Arc<Interface>,
    signatures: HashMap<String, Function>,
    host: Vec<(String, Callback)>,
    owner: u64,
    pub exports: OnceLock<wasmtime::Instance>,
    changing: Mutex<Changing>,
}

#[derive(Default)]
struct Changing {
    callbacks: HashMap<u32, Callback>,
    last_callback: u32,
    /// The exception that last came out of the module.
    received: Option<Exception>,
    /// What unwound the module's frames, which leaves its state unknown.
    stopped: Option<CallError>,
}

impl Shared {
    pub fn new(interface: Arc<Interface>, host: Vec<(String, Callback)>) -> Self {
        static OWNERS: AtomicU64 = AtomicU64::new(0);
        let signatures = interface.callables().map(|(path, function)| (path, function.clone())).collect();
        let owner = OWNERS.fetch_add(1, Ordering::Relaxed);
        Self { interface, signatures, host, owner, exports: OnceLock::new(), changing: Mutex::default() }
    }

    fn changing(&self) -> MutexGuard<'_, Changing> {
        self.changing.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub fn stop(&self, error: CallError) -> CallError {
        self.changing().stopped.get_or_insert(error).clone()
    }

    fn keep(&self, callback: &Callback) -> u32 {
        let changing = &mut *self.changing();
        loop {
            changing.last_callback = changing.last_callback.wrapping_add(1);
            if !changing.callbacks.contains_key(&changing.last_callback) {
                changing.callbacks.insert(changing.last_callback, callback.clone());
                return changing.last_callback;
            }
        }
    }

    /// A message of these values, after `head`. `None` stands for an argument that is left out.
    fn message<'a>(&self, head: &[u8], values: impl IntoIterator<Item = Option<&'a Value>>) -> Vec<u8> {
        let keep = |callback: &Callback| self.keep(callback);
        let mut writer = Writer { bytes: head.into(), interface: &self.interface, owner: self.owner, keep: &keep };
        for value in values {
            match value {
                Some(value) => writer.value(value),
                None => writer.bytes.push(tag::ABSENT),
            }
        }
        writer.bytes
    }
}

/// An instance that is in the middle of calling its host. It can be called again through this.
pub struct Context<'a> {
    pub(super) store: StoreContextMut<'a, wasi::State>,
    pub(super) shared: &'a Shared,
}

fn raise<T>(class: &str, message: String) -> Result<T> {
    Err(Exception::new(class, message).into())
}

fn lacking(export: &str) -> Error {
    Error::Module(format!("its export `{export}` is missing, or is not what its interface says"))
}

impl Context<'_> {
    /// As [`Instance::call`](super::Instance::call).
    pub fn call(&mut self, path: &str, arguments: &[Value]) -> Result<Value> {
        self.call_with_keywords(path, arguments, &[])
    }

    pub fn call_with_keywords(&mut self, path: &str, arguments: &[Value], keywords: &[(&str, Value)]) -> Result<Value> {
        let shared = self.shared;
        let Some(function) = shared.signatures.get(path) else {
            let available = shared.interface.callables().map(|found| found.0).collect();
            return Err(Error::NoEntry { wanted: Some(path.into()), available }.into());
        };
        let (receiver, arguments) = arguments.split_at(usize::from(function.has_receiver()).min(arguments.len()));
        let (mut rest, mut others) = (Value::None, Value::None);
        let bound = bind(path, &function.parameters, arguments, keywords, [&mut rest, &mut others])?;
        if !function.takes_message() {
            return self.call_plain(function, &bound);
        }
        let receiver = function.has_receiver().then(|| receiver.first());
        if !self.deliver(&shared.message(&[], receiver.into_iter().chain(bound)))? {
            return raise("MemoryError", String::new());
        }
        match self.own_export(&format!("{}{path}", name::CALL_PREFIX), &[])? {
            0 => Err(self.status_error(None)?),
            address => self.read_reply(address),
        }
    }

    pub fn release(&mut self, handle: Handle) -> Result<()> {
        if handle.owner == self.shared.owner && self.deliver(&self.shared.message(&[], [Some(&handle.into())]))? {
            self.run(name::RELEASE, &[], &mut [], None)?;
        }
        Ok(())
    }

    pub fn memory_size(&mut self) -> usize {
        self.memory().map_or(0, |memory| memory.data_size(&self.store))
    }

    pub(super) fn start(&mut self) -> Result<()> {
        self.run(name::INITIALIZE, &[], &mut [], None)
    }

    fn memory(&mut self) -> Result<Memory> {
        let found = self.shared.exports.get().and_then(|exports| exports.get_memory(&mut self.store, "memory"));
        Ok(found.ok_or_else(|| lacking("memory"))?)
    }

    /// Reads a global, and clears it.
    fn take_global(&mut self, export: &str) -> Result<i32> {
        let global = self.shared.exports.get().and_then(|exports| exports.get_global(&mut self.store, export));
        let value = global.and_then(|global| {
            let value = global.get(&mut self.store).i32();
            global.set(&mut self.store, Val::I32(0)).ok().and(value)
        });
        Ok(value.ok_or_else(|| lacking(export))?)
    }

    fn run(&mut self, export: &str, arguments: &[Val], results: &mut [Val], plain: Option<&Function>) -> Result<()> {
        if let Some(error) = self.shared.changing().stopped.clone() {
            return Err(error);
        }
        let func: Option<Func> =
            self.shared.exports.get().and_then(|exports| exports.get_func(&mut self.store, export));
        let Err(error) = func.ok_or_else(|| lacking(export))?.call(&mut self.store, arguments, results) else {
            return Ok(());
        };
        let fault = match (error.downcast_ref::<CallError>(), error.downcast_ref::<wasi::Exit>()) {
            (Some(known), _) => known.clone(),
            (_, Some(exit)) => CallError::Exited(exit.status),
            _ => match error.downcast_ref::<Trap>() {
                Some(Trap::UnreachableCodeReached) => match self.take_global(name::STATUS)? {
                    0 => Error::trap(&error).into(),
                    // The heap's reserve is gone, and the module's frames were not unwound.
                    status::NO_RESERVE => Exception::new("MemoryError", "").into(),
                    status => return Err(self.status_error(Some((status, plain)))?),
                },
                Some(_) => Error::trap(&error).into(),
                None => lacking(export).into(),
            },
        };
        Err(self.shared.stop(fault))
    }

    /// Calls an export that gives an address, or 0.
    fn own_export(&mut self, export: &str, arguments: &[Val]) -> Result<u32> {
        let mut results = [Val::I32(0)];
        self.run(export, arguments, &mut results, None)?;
        Ok(results[0].i32().ok_or_else(|| lacking(export))? as u32)
    }

    /// False if the module has no room for the message.
    fn deliver(&mut self, message: &[u8]) -> Result<bool> {
        let Ok(size) = i32::try_from(message.len()) else { return Ok(false) };
        let address = self.own_export(name::BUFFER, &[Val::I32(size)])?;
        if address == 0 {
            return self.take_global(name::STATUS).map(|_| false);
        }
        self.memory()?.write(&mut self.store, address as usize, message).map_err(|_| lacking(name::BUFFER))?;
        Ok(true)
    }

    fn reader(&mut self, address: u32) -> Result<Reader<'_>> {
        let rest = self.memory()?.data(&self.store).get(address as usize..).unwrap_or_default();
        Ok(Reader { rest, interface: &self.shared.interface, owner: self.shared.owner })
    }

    fn read_reply(&mut self, address: u32) -> Result<Value> {
        let outcome = self.reader(address)?.reply()?;
        Ok(outcome.inspect_err(|exception| self.shared.changing().received = Some(exception.clone()))?)
    }

    fn status_error(&mut self, known: Option<(i32, Option<&Function>)>) -> Result<CallError> {
        let (status, plain) = known.map_or_else(|| self.take_global(name::STATUS).map(|it| (it, None)), Ok)?;
        let failure = match (self.take_global(name::REPLY)?, status, plain) {
            (0, status::BAD_RESULT, Some(Function { name, result, .. })) => {
                raise("OverflowError", format!("{name}() result does not fit {result}"))
            }
            (0, abi::status::TOO_DEEP, _) => raise("RecursionError", "maximum recursion depth exceeded".into()),
            (0, ..) => raise("MemoryError", String::new()),
            (address, ..) => self.read_reply(address as u32),
        };
        Ok(failure.err().unwrap_or_else(|| lacking(name::REPLY).into()))
    }

    fn call_plain(&mut self, function: &Function, arguments: &[Option<&Value>]) -> Result<Value> {
        let pairs = function.parameters.iter().zip(arguments);
        let arguments: Vec<Val> =
            pairs.map(|(it, value)| plain_argument(function, it, *value)).collect::<Result<_>>()?;
        let mut results = Vec::from_iter(function.result.plain().map(|_| Val::I32(0)));
        self.run(&function.name, &arguments, &mut results, Some(function))?;
        Ok(match (&function.result, results.first()) {
            (Type::Bool, Some(&Val::I32(word))) => Value::Bool(word != 0),
            (Type::U32, Some(&Val::I32(word))) => (word as u32).into(),
            (Type::U64, Some(&Val::I64(word))) => BigInt::from(word as u64).into(),
            (_, Some(&Val::I32(word))) => word.into(),
            (_, Some(&Val::I64(word))) => word.into(),
            (_, Some(&Val::F32(bits))) => f64::from(f32::from_bits(bits)).into(),
            (_, Some(&Val::F64(bits))) => f64::from_bits(bits).into(),
            _ => Value::None,
        })
    }

    /// Answers a request of the module's. Gives 0, or 1 if the module has no room for the answer.
    pub(super) fn serve(&mut self, address: u32) -> Result<u32> {
        let (shared, mut reader) = (self.shared, self.reader(address)?);
        let (kind, target, wants_result, values) = (reader.byte()?, reader.count()?, reader.byte()?, reader.items(0)?);
        let unknown = || Error::Module("it called a function that its host never gave it".into());
        let outcome = match kind {
            request::FORGET => {
                let numbers = values
                    .iter()
                    .filter_map(|it| if let Value::Int(number) = it { Some(*number as u32) } else { None });
                // Dropping a callback may run any code, so it waits until the lock is free.
                drop(numbers.map(|number| shared.changing().callbacks.remove(&number)).collect::<Vec<_>>());
                Ok(Value::None)
            }
            request::CALLBACK => {
                let callback = shared.changing().callbacks.get(&target).cloned();
                callback.ok_or_else(unknown)?.0(self, values)
            }
            _ => {
                let name = &shared.interface.hosts.get(target as usize).ok_or_else(unknown)?.name;
                match shared.host.iter().find(|given| given.0 == *name) {
                    Some((_, callback)) => callback.0(self, values),
                    None => raise("NotImplementedError", format!("the host has not supplied {name}()")),
                }
            }
        };
        let message = match outcome {
            Ok(result) => {
                shared.message(&[reply::RETURNED], [Some(if wants_result != 0 { &result } else { &Value::None })])
            }
            Err(CallError::Raised(exception)) => {
                let is_passed_on =
                    shared.changing().received.as_ref().is_some_and(|it| it.traceback == exception.traceback);
                let texts = [exception.class, exception.message, String::new()].map(Value::Str);
                shared.message(&[if is_passed_on { reply::PASSED_ON } else { reply::RAISED }], texts.iter().map(Some))
            }
            Err(other) => return Err(other),
        };
        Ok(u32::from(!self.deliver(&message)?))
    }
}

/// A value for each parameter. `extras` take `*args` and `**kwargs`.
fn bind<'a>(
    path: &str,
    parameters: &[Parameter],
    arguments: &'a [Value],
    keywords: &'a [(&str, Value)],
    [rest, others]: [&'a mut Value; 2],
) -> Result<Vec<Option<&'a Value>>> {
    let find = |kind| parameters.iter().position(|parameter| parameter.kind == kind);
    let most = parameters.iter().take_while(|it| matches!(it.kind, Kind::PositionalOnly | Kind::Ordinary)).count();
    let mut bound: Vec<Option<&Value>> = arguments.iter().take(most).map(Some).collect();
    bound.resize(parameters.len(), None);
    if let Some(index) = find(Kind::Rest) {
        *rest = Value::List(arguments.iter().skip(most).cloned().collect());
        bound[index] = Some(rest);
    } else if arguments.len() > most {
        let (plural, given) = (if most == 1 { "" } else { "s" }, arguments.len());
        let verb = if given == 1 { "was" } else { "were" };
        return raise(
            "TypeError",
            format!("{path}() takes {most} positional argument{plural} but {given} {verb} given"),
        );
    }
    let mut extra = Vec::new();
    for (name, value) in keywords {
        match parameters.iter().position(|it| it.name == *name && matches!(it.kind, Kind::Ordinary | Kind::KeywordOnly))
        {
            Some(index) if bound[index].replace(value).is_some() => {
                return raise("TypeError", format!("{path}() got multiple values for argument '{name}'"));
            }
            Some(_) => {}
            None if find(Kind::Keywords).is_some() => extra.push((Value::from(*name), value.clone())),
            None => return raise("TypeError", format!("{path}() got an unexpected keyword argument '{name}'")),
        }
    }
    if let Some(index) = find(Kind::Keywords) {
        *others = Value::Dict(extra);
        bound[index] = Some(others);
    }
    match parameters.iter().zip(&bound).find(|(parameter, value)| value.is_none() && parameter.default.is_none()) {
        Some((parameter, _)) => raise("TypeError", format!("{path}() argument '{}' is missing", parameter.name)),
        None => Ok(bound),
    }
}

fn plain_argument(function: &Function, Parameter { name, ty, .. }: &Parameter, value: Option<&Value>) -> Result<Val> {
    let refuse = |complaint: String| raise("TypeError", format!("{}() argument '{name}' {complaint}", function.name));
    let real = |real: f64| Ok(if *ty == Type::F32 { Val::from(real as f32) } else { real.into() });
    let whole = match (value.unwrap_or(&Value::None), ty.range()) {
        (&Value::Bool(truth), _) if *ty == Type::Bool => return Ok(Val::I32(truth.into())),
        (&Value::Float(given), None) if *ty != Type::Bool => return real(given),
        (&Value::Int(given), None) if *ty != Type::Bool => return real(given as f64),
        (Value::BigInt(given), None) if *ty != Type::Bool => {
            return real(given.to_string().parse().unwrap_or(f64::NAN));
        }
        (&Value::Int(given), Some((least, most))) => Some(i128::from(given)).filter(|it| (least..=most).contains(it)),
        (Value::BigInt(given), Some((least, most))) => {
            i128::try_from(given).ok().filter(|it| (least..=most).contains(it))
        }
        (other, _) => return refuse(format!("must be {ty}, not {}", other.class())),
    };
    match whole {
        Some(whole) => Ok(if ty.plain() == Some("i64") { Val::I64(whole as i64) } else { Val::I32(whole as i32) }),
        None => refuse(format!("is outside the range of {ty}")),
    }
}
