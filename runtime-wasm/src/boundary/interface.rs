//! The signatures of a library, as its custom section holds them.

use serde::{Deserialize, Serialize};

fn is_default<T: Default + PartialEq>(value: &T) -> bool {
    *value == T::default()
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Interface {
    #[serde(skip_serializing_if = "is_default")]
    pub doc: String,
    #[serde(skip_serializing_if = "is_default")]
    pub functions: Vec<Function>,
    /// The `@host` functions. A request names one by its index.
    #[serde(skip_serializing_if = "is_default")]
    pub hosts: Vec<Function>,
    /// A handle names its class by an index here.
    #[serde(skip_serializing_if = "is_default")]
    pub types: Vec<Definition>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Function {
    pub name: String,
    /// Without a method's `self`.
    pub parameters: Vec<Parameter>,
    pub result: Type,
    #[serde(default, skip_serializing_if = "is_default")]
    pub role: Role,
    /// It is exported under its own name, with Wasm numbers for parameters.
    #[serde(default, skip_serializing_if = "is_default")]
    pub plain: bool,
    #[serde(default, skip_serializing_if = "is_default")]
    pub doc: String,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Role {
    /// In a class, a static method or a class method.
    #[default]
    Function,
    Constructor,
    Method,
    Getter,
    Setter,
}

/// A parameter, or a field of a record.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Parameter {
    pub name: String,
    /// For `*args` and `**kwargs`, that of each item.
    #[serde(rename = "type")]
    pub ty: Type,
    #[serde(default, skip_serializing_if = "is_default")]
    pub kind: Kind,
    /// Source text, for people to read. A parameter that has it may be left out.
    #[serde(default, skip_serializing_if = "is_default")]
    pub default: Option<String>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Kind {
    PositionalOnly,
    #[default]
    Ordinary,
    /// `*args`
    Rest,
    KeywordOnly,
    /// `**kwargs`
    Keywords,
    /// A key of a `TypedDict`. With a default it may be missing, whichever way it goes.
    Key,
    /// A field that a record computes: it is sent, and ignored when received.
    Computed,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Type {
    #[default]
    Any,
    None,
    Bool,
    Int,
    Float,
    Str,
    Bytes,
    ByteArray,
    Decimal,
    Date,
    DateTime,
    Time,
    TimeDelta,
    I8,
    I16,
    I32,
    I64,
    U8,
    U16,
    U32,
    U64,
    F32,
    F64,
    Literal(Vec<Constant>),
    Union(Vec<Type>),
    List(Box<Type>),
    Set(Box<Type>),
    FrozenSet(Box<Type>),
    Tuple(Vec<Type>),
    /// `tuple[T, ...]`
    TupleOf(Box<Type>),
    Dict(Box<Type>, Box<Type>),
    Callable(Vec<Type>, Box<Type>),
    /// One of the interface's `types`.
    Named(String),
}

#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(untagged)]
pub enum Constant {
    Bool(bool),
    Int(i64),
    Str(String),
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Definition {
    pub name: String,
    pub shape: Shape,
    #[serde(default, skip_serializing_if = "is_default")]
    pub doc: String,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Shape {
    Alias(Type),
    /// A dataclass, a `NamedTuple` or a `TypedDict`.
    Record(Vec<Parameter>),
    /// Each member's name, and the constant that stands for it.
    Enum(Vec<(String, Constant)>),
    /// An enum whose members combine, as ints.
    Flag(Vec<(String, Constant)>),
    /// Instances stay in the module. `ancestors` are the exported classes that it derives from, nearest first.
    Class {
        members: Vec<Function>,
        ancestors: Vec<String>,
    },
}

impl Interface {
    pub fn definition(&self, name: &str) -> Option<&Definition> {
        self.types.iter().find(|definition| definition.name == name)
    }

    /// Whether a dict with such keys leaves the module as a record, which is a plain object in JavaScript.
    pub fn has_text_keys(&self, key: &Type) -> bool {
        let is_text = |constant: &Constant| matches!(constant, Constant::Str(_));
        match key {
            Type::Literal(values) => values.iter().all(is_text),
            Type::Named(name) => self.definition(name).is_some_and(|definition| {
                matches!(&definition.shape, Shape::Enum(members) if members.iter().all(|member| is_text(&member.1)))
            }),
            _ => *key == Type::Str,
        }
    }

    /// Everything that a host can call, by path: `f`, `Class`, `Class.member`, and `Class.member=` for a setter.
    pub fn callables(&self) -> impl Iterator<Item = (String, &Function)> {
        let members = self.types.iter().flat_map(|class| class.members().iter().map(|it| (class.path(it), it)));
        self.functions.iter().map(|function| (function.name.clone(), function)).chain(members)
    }
}

impl Definition {
    pub fn members(&self) -> &[Function] {
        if let Shape::Class { members, .. } = &self.shape { members } else { &[] }
    }

    /// The path by which a host calls a member of this class.
    pub fn path(&self, member: &Function) -> String {
        match member.role {
            Role::Constructor => self.name.clone(),
            Role::Setter => format!("{}.{}=", self.name, member.name),
            Role::Function | Role::Method | Role::Getter => format!("{}.{}", self.name, member.name),
        }
    }
}

impl Function {
    /// Whether it has an export that takes a message. Plain parameters cannot be left out or named.
    pub fn takes_message(&self) -> bool {
        !self.plain || self.parameters.iter().any(|it| it.default.is_some() || it.kind == Kind::KeywordOnly)
    }

    /// Whether a handle comes before its parameters.
    pub fn has_receiver(&self) -> bool {
        matches!(self.role, Role::Method | Role::Getter | Role::Setter)
    }
}

impl Type {
    /// The least and greatest value of a fixed-width integer.
    pub fn range(&self) -> Option<(i128, i128)> {
        let (bits, is_signed) = match self {
            Self::I8 => (8, true),
            Self::I16 => (16, true),
            Self::I32 => (32, true),
            Self::I64 => (64, true),
            Self::U8 => (8, false),
            Self::U16 => (16, false),
            Self::U32 => (32, false),
            Self::U64 => (64, false),
            _ => return None,
        };
        Some(if is_signed { (-1 << (bits - 1), (1 << (bits - 1)) - 1) } else { (0, (1 << bits) - 1) })
    }

    /// The Wasm type that holds it in a plain export.
    pub fn plain(&self) -> Option<&'static str> {
        match self {
            Self::I64 | Self::U64 => Some("i64"),
            Self::F32 => Some("f32"),
            Self::F64 | Self::Float => Some("f64"),
            _ => (*self == Self::Bool || self.range().is_some()).then_some("i32"),
        }
    }

    /// The types that it is written with.
    pub fn parts(&self) -> Vec<&Self> {
        match self {
            Self::Union(parts) | Self::Tuple(parts) => parts.iter().collect(),
            Self::List(item) | Self::Set(item) | Self::FrozenSet(item) | Self::TupleOf(item) => vec![item],
            Self::Dict(key, value) => vec![key, value],
            Self::Callable(parameters, result) => parameters.iter().chain([&**result]).collect(),
            _ => Vec::new(),
        }
    }
}
