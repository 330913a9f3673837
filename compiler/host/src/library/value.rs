//! The values that cross a library's boundary.

use std::fmt;
use std::sync::Arc;

use num_bigint::BigInt;

use super::{CallError, Context};

/// A Python value, as a copy. A dataclass or `TypedDict` is a `Dict` with `Str` keys, and an enum is its value.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Value {
    None,
    Bool(bool),
    Int(i64),
    /// A result is this only if it does not fit `Int`.
    BigInt(BigInt),
    Float(f64),
    Str(String),
    /// A `str` with lone surrogates, which a `String` cannot hold: UTF-8, in which they are encoded too.
    Surrogates(Vec<u8>),
    Bytes(Vec<u8>),
    List(Vec<Value>),
    Tuple(Vec<Value>),
    Set(Vec<Value>),
    Dict(Vec<(Value, Value)>),
    Decimal(String),
    /// ISO 8601 text, as for the next two.
    Date(String),
    DateTime(String),
    Time(String),
    /// Microseconds.
    TimeDelta(i64),
    Handle(Handle),
    Callback(Callback),
    /// Stands for a value of the class so named, which cannot cross. The module reports it as a wrong argument.
    #[doc(hidden)]
    Opaque(String),
}

/// An instance of an exported class. It lives in the module until it is released.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Handle {
    pub(super) class: String,
    pub(super) number: u32,
    /// Tells the module's instances apart.
    pub(super) owner: u64,
}

type Function = dyn Fn(&mut Context, Vec<Value>) -> Result<Value, CallError> + Send + Sync;

/// A function that the module may call. It can call back into the module through the [`Context`].
#[derive(Clone)]
pub struct Callback(pub(super) Arc<Function>);

/// A Python exception.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Exception {
    /// The name of its class, such as `ValueError`.
    pub class: String,
    pub message: String,
    /// What Python would print.
    pub traceback: String,
    /// It is the error that a host function or callback last gave, and Python did not catch it.
    pub is_from_host: bool,
}

impl Handle {
    pub fn class(&self) -> &str {
        &self.class
    }
}

impl Callback {
    pub fn new(
        function: impl Fn(&mut Context, Vec<Value>) -> Result<Value, CallError> + Send + Sync + 'static,
    ) -> Self {
        Self(Arc::new(function))
    }
}

impl fmt::Debug for Callback {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_str("Callback")
    }
}

impl PartialEq for Callback {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.0, &other.0)
    }
}

impl Exception {
    pub fn new(class: impl Into<String>, message: impl Into<String>) -> Self {
        let mut made =
            Self { class: class.into(), message: message.into(), traceback: String::new(), is_from_host: false };
        made.traceback = format!("{made}\n");
        made
    }
}

impl fmt::Display for Exception {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        write!(out, "{}{}{}", self.class, if self.message.is_empty() { "" } else { ": " }, self.message)
    }
}

impl std::error::Error for Exception {}

impl Value {
    /// A `str` from UTF-8 that may encode lone surrogates.
    pub fn from_text(bytes: Vec<u8>) -> Self {
        String::from_utf8(bytes).map_or_else(|error| Self::Surrogates(error.into_bytes()), Self::Str)
    }

    /// The name of its Python class.
    pub(super) fn class(&self) -> &str {
        match self {
            Self::None => "None",
            Self::Bool(_) => "bool",
            Self::Int(_) | Self::BigInt(_) => "int",
            Self::Float(_) => "float",
            Self::Str(_) | Self::Surrogates(_) => "str",
            Self::Bytes(_) => "bytes",
            Self::List(_) => "list",
            Self::Tuple(_) => "tuple",
            Self::Set(_) => "set",
            Self::Dict(_) => "dict",
            Self::Decimal(_) => "Decimal",
            Self::Date(_) => "date",
            Self::DateTime(_) => "datetime",
            Self::Time(_) => "time",
            Self::TimeDelta(_) => "timedelta",
            Self::Callback(_) => "function",
            Self::Handle(Handle { class, .. }) | Self::Opaque(class) => class,
        }
    }
}

macro_rules! conversions {
    ($($from:ty => $variant:ident,)*) => {$(
        impl From<$from> for Value {
            fn from(value: $from) -> Self {
                Self::$variant(value.into())
            }
        }
    )*};
}

conversions! {
    bool => Bool,
    i32 => Int,
    u32 => Int,
    i64 => Int,
    f64 => Float,
    &str => Str,
    String => Str,
    &[u8] => Bytes,
    Handle => Handle,
    Callback => Callback,
}

impl From<BigInt> for Value {
    fn from(value: BigInt) -> Self {
        i64::try_from(&value).map_or(Self::BigInt(value), Self::Int)
    }
}

impl<T: Into<Self>> From<Vec<T>> for Value {
    fn from(items: Vec<T>) -> Self {
        Self::List(items.into_iter().map(Into::into).collect())
    }
}

impl<T: Into<Self>> From<Option<T>> for Value {
    fn from(value: Option<T>) -> Self {
        value.map_or(Self::None, Into::into)
    }
}
