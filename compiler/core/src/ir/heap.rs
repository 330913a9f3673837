//! Constants, and the objects that exist before the program starts.

use std::rc::Rc;

use cranelift_entity::{PrimaryMap, entity_impl};
use indexmap::{IndexMap, IndexSet};
use num_bigint::BigInt;
use num_traits::ToPrimitive;
use pydm_wasm_runtime::abi;
use rustc_hash::FxBuildHasher;

use super::{FuncId, Kinds, Storage};

/// Interned code points (or bytes). Lone surrogates are valid, so this is not a Rust string.
#[derive(Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Text(u32);
entity_impl!(Text, "text");

#[derive(Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Big(u32);
entity_impl!(Big, "big");

#[derive(Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct ObjId(u32);
entity_impl!(ObjId, "obj");

/// A value known at build time. Equal constants are the same Python value of the same type.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Const {
    Unbound,
    None,
    Bool(bool),
    /// Fits 63 bits, unless it has a machine type.
    Int(i64),
    Big(Big),
    /// The bits of an f64, also when its type is `F32`.
    Float(u64),
    Str(Text),
    Bytes(Text),
    Obj(ObjId),
    /// A function that is called indirectly; at run time, its table index as a small int.
    Func(FuncId),
}

impl Const {
    pub fn float(value: f64) -> Self {
        Self::Float(value.to_bits())
    }

    pub fn as_int(self) -> Option<i64> {
        if let Self::Int(value) = self { Some(value) } else { None }
    }

    pub fn as_str(self) -> Option<Text> {
        if let Self::Str(text) = self { Some(text) } else { None }
    }

    pub fn as_obj(self) -> Option<ObjId> {
        if let Self::Obj(object) = self { Some(object) } else { None }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct DictEntry {
    pub hash: i64,
    /// `Unbound` once the entry is removed.
    pub key: Const,
    pub value: Const,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Object {
    /// Classes, functions, cells and modules are instances too; `abi` gives their words.
    Instance {
        class: ObjId,
        words: Vec<Const>,
    },
    Tuple(Vec<Const>),
    List(Vec<Const>, Storage),
    Dict(Vec<DictEntry>),
}

impl Object {
    /// The values that it holds, apart from an instance's class.
    pub fn contents(&self) -> impl Iterator<Item = Const> {
        let (words, entries): (&[Const], &[DictEntry]) = match self {
            Self::Instance { words, .. } | Self::Tuple(words) | Self::List(words, _) => (words, &[]),
            Self::Dict(entries) => (&[], entries),
        };
        words.iter().copied().chain(entries.iter().flat_map(|entry| [entry.key, entry.value]))
    }
}

#[derive(Clone, Debug, Default)]
pub struct Heap {
    texts: IndexSet<Rc<[u32]>, FxBuildHasher>,
    bigs: IndexSet<BigInt, FxBuildHasher>,
    pub objects: PrimaryMap<ObjId, Object>,
    /// Names for the objects that passes look for, such as `class.int`. An object has at most one.
    pub labels: IndexMap<String, ObjId, FxBuildHasher>,
    /// The classes that the program can find from a type code.
    pub classes: Vec<ObjId>,
}

impl Heap {
    pub fn intern_units(&mut self, units: &[u32]) -> Text {
        let index = self.texts.get_index_of(units).unwrap_or_else(|| self.texts.insert_full(units.into()).0);
        Text(index as u32)
    }

    pub fn intern(&mut self, text: &str) -> Text {
        self.intern_units(&text.chars().map(u32::from).collect::<smallvec::SmallVec<[u32; 32]>>())
    }

    pub fn str(&mut self, text: &str) -> Const {
        Const::Str(self.intern(text))
    }

    pub fn units(&self, text: Text) -> &[u32] {
        &self.texts[text.0 as usize]
    }

    /// For names and messages: a lone surrogate becomes U+FFFD.
    pub fn string(&self, text: Text) -> String {
        self.units(text).iter().map(|&unit| char::from_u32(unit).unwrap_or(char::REPLACEMENT_CHARACTER)).collect()
    }

    pub fn int(&mut self, value: BigInt) -> Const {
        match value.to_i64() {
            Some(small @ abi::variant::SMALL_MIN..=abi::variant::SMALL_MAX) => Const::Int(small),
            _ => Const::Big(Big(self.bigs.insert_full(value).0 as u32)),
        }
    }

    pub fn big(&self, big: Big) -> &BigInt {
        &self.bigs[big.0 as usize]
    }

    pub fn add(&mut self, object: Object) -> Const {
        Const::Obj(self.objects.push(object))
    }

    /// A word of an instance or item of a tuple; `Unbound` if there is none.
    pub fn word(&self, object: ObjId, index: u32) -> Const {
        match &self.objects[object] {
            Object::Instance { words, .. } | Object::Tuple(words) => words.get(index as usize).copied(),
            Object::List(..) | Object::Dict(_) => None,
        }
        .unwrap_or(Const::Unbound)
    }

    pub fn set_word(&mut self, object: ObjId, index: u32, value: Const) {
        if let Object::Instance { words, .. } = &mut self.objects[object]
            && let Some(word) = words.get_mut(index as usize)
        {
            *word = value;
        }
    }

    pub fn named_entry(&self, name: Text, value: Const) -> DictEntry {
        DictEntry { hash: abi::text::hash(self.units(name).iter().copied()).into(), key: Const::Str(name), value }
    }

    /// The items of a tuple or list; none for any other value.
    pub fn items(&self, value: Const) -> &[Const] {
        match value.as_obj().map(|object| &self.objects[object]) {
            Some(Object::Tuple(items) | Object::List(items, _)) => items,
            _ => &[],
        }
    }

    /// The entries of a dict, removed ones included; none for any other value.
    pub fn entries(&self, value: Const) -> &[DictEntry] {
        match value.as_obj().map(|object| &self.objects[object]) {
            Some(Object::Dict(entries)) => entries,
            _ => &[],
        }
    }

    pub fn type_code(&self, class: ObjId) -> u32 {
        self.word(class, abi::class::CODE).as_int().unwrap_or(0) as u32
    }

    pub fn kinds(&self, value: Const) -> Kinds {
        match value {
            Const::Unbound => Kinds::UNBOUND,
            Const::None => Kinds::NONE,
            Const::Bool(_) => Kinds::BOOL,
            Const::Int(_) | Const::Func(_) => Kinds::SMALL,
            Const::Big(_) => Kinds::BIG,
            Const::Float(_) => Kinds::REAL,
            Const::Str(_) => Kinds::STR,
            Const::Bytes(_) => Kinds::BYTES,
            Const::Obj(object) => match self.objects[object] {
                Object::Instance { .. } => Kinds::OTHER,
                Object::Tuple(_) => Kinds::TUPLE,
                Object::List(..) => Kinds::LIST,
                Object::Dict(_) => Kinds::DICT,
            },
        }
    }
}
