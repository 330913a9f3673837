//! The Rust primitives that the library calls, as `pydmrtl/primitives/` declares them.

use std::sync::LazyLock;

use rustc_hash::FxHashMap;

use super::{Effects, Heap, Text, Type};

/// The class of container in an annotation.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Container {
    List,
    Tuple,
    Dict,
    /// A set or a frozenset as a parameter; a set as a result.
    Set,
    FrozenSet,
}

/// A parameter's or result's annotation. Type variables say how items flow: from each parameter that
/// names a variable, into the first parameter (if the primitive writes) and into the result.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Annotation {
    /// `Small`, `int`, `float`, `bool`, `str`, `bytes`, `None` or `object`.
    Plain(Type),
    /// `T`, `K` or `V`.
    Variable(char),
    /// `list[T]`, `tuple[T, ...]`, `set[T]`, `frozenset[T]` or `dict[K, V]`; items may be `Plain` too.
    Holds(Container, Vec<Annotation>),
}

impl Annotation {
    pub fn ty(&self) -> Type {
        match self {
            Self::Plain(ty) => *ty,
            Self::Holds(Container::List, _) => Type::LIST,
            Self::Holds(Container::Tuple, _) => Type::TUPLE,
            Self::Holds(Container::Dict, _) => Type::DICT,
            Self::Variable(_) | Self::Holds(..) => Type::OBJECT,
        }
    }
}

#[derive(Clone, Debug)]
pub struct Primitive {
    pub name: String,
    pub parameters: Vec<Annotation>,
    /// With `Plain(Type::NONE)`, a `runtime` op has no result.
    pub result: Annotation,
    /// The result is `X | Missing`: it may be unbound. Such a primitive is never fallible.
    pub may_be_unbound: bool,
    pub effects: Effects,
    pub allocates: bool,
    /// It may find no memory, and then returns `UNBOUND` (or 0, for an `i32` that otherwise says 1, if it
    /// has no result) before any effect. Lowering collects, tries again and then raises `MemoryError`.
    pub fallible: bool,
    pub never_returns: bool,
}

static TABLE: LazyLock<FxHashMap<Vec<u32>, Primitive>> = LazyLock::new(|| {
    let declared = crate::front::declared_primitives().into_iter();
    declared.map(|primitive| (primitive.name.chars().map(u32::from).collect(), primitive)).collect()
});

pub fn find(heap: &Heap, name: Text) -> Option<&'static Primitive> {
    TABLE.get(heap.units(name))
}
