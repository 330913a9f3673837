//! The types of IR values.

use std::ops::{BitAnd, BitOr, Sub};

/// The kinds of Python value that something may hold. Each names an exact class, never a subclass.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Kinds(u16);

impl Kinds {
    pub const EMPTY: Self = Self(0);
    pub const UNBOUND: Self = Self(1);
    pub const NONE: Self = Self(1 << 1);
    pub const BOOL: Self = Self(1 << 2);
    /// An int that fits 63 bits.
    pub const SMALL: Self = Self(1 << 3);
    pub const BIG: Self = Self(1 << 4);
    pub const REAL: Self = Self(1 << 5);
    pub const STR: Self = Self(1 << 6);
    pub const BYTES: Self = Self(1 << 7);
    pub const TUPLE: Self = Self(1 << 8);
    pub const LIST: Self = Self(1 << 9);
    pub const DICT: Self = Self(1 << 10);
    /// An instance of any other class.
    pub const OTHER: Self = Self(1 << 11);
    pub const INT: Self = Self(Self::SMALL.0 | Self::BIG.0);
    /// What has an identity.
    pub const OBJECTS: Self = Self(Self::TUPLE.0 | Self::LIST.0 | Self::DICT.0 | Self::OTHER.0);
    pub const ANY: Self = Self((1 << 12) - 1);

    pub fn intersects(self, other: Self) -> bool {
        self.0 & other.0 != 0
    }

    pub fn within(self, other: Self) -> bool {
        self.0 & !other.0 == 0
    }
}

impl BitOr for Kinds {
    type Output = Self;
    fn bitor(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }
}

impl BitAnd for Kinds {
    type Output = Self;
    fn bitand(self, other: Self) -> Self {
        Self(self.0 & other.0)
    }
}

impl Sub for Kinds {
    type Output = Self;
    fn sub(self, other: Self) -> Self {
        Self(self.0 & !other.0)
    }
}

/// A Python type is a proved fact about a value, and picks its representation: exactly `REAL` is a
/// raw f64, exactly `BOOL` an i32, exactly `SMALL` a raw i64, and anything else a variant.
///
/// Uses convert implicitly. An operand, block argument, call argument or returned value may have any
/// Python type, and whoever wrote the use vouches that the value fits when it runs.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Type {
    Py(Kinds),
    /// A mutable local variable, made by `alloc_free_var`.
    Var,
    I32,
    I64,
    F32,
    F64,
    /// A 64-bit word that may refer to the heap, so the collector must see it. It mixes freely with `I64`.
    Variant,
}

impl Type {
    pub const OBJECT: Self = Self::Py(Kinds::ANY);
    pub const NONE: Self = Self::Py(Kinds::NONE);
    pub const BOOL: Self = Self::Py(Kinds::BOOL);
    pub const SMALL: Self = Self::Py(Kinds::SMALL);
    pub const INT: Self = Self::Py(Kinds::INT);
    pub const REAL: Self = Self::Py(Kinds::REAL);
    pub const STR: Self = Self::Py(Kinds::STR);
    pub const BYTES: Self = Self::Py(Kinds::BYTES);
    pub const TUPLE: Self = Self::Py(Kinds::TUPLE);
    pub const LIST: Self = Self::Py(Kinds::LIST);
    pub const DICT: Self = Self::Py(Kinds::DICT);

    /// What a value of this type may be; anything, for a machine type.
    pub fn kinds(self) -> Kinds {
        match self {
            Self::Py(kinds) => kinds,
            _ => Kinds::ANY,
        }
    }

    pub fn is_python(self) -> bool {
        matches!(self, Self::Py(_))
    }
}

/// How a list holds its items.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum Storage {
    #[default]
    Variants,
    Floats,
    Bools,
}
