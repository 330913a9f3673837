//! Classes: the type table, instances, and cached lookups along the MRO.

use crate::abi::{boot::TYPE_TABLE, class, code, header, list};
use crate::dict::{Dict, name_get};
use crate::list::List;
use crate::memory::{self, Global, load, store};
use crate::tuple::Tuple;
use crate::value::Value;
use crate::{boot, heap};

const CACHE_BITS: u32 = 10;
const CACHE_ENTRY_BYTES: u32 = 16;
/// Set in a cache key, beside the name's aligned address, for a slot's index.
const SLOT_QUERY: u32 = 1;

/// Pairs of a key, which holds the addresses of a class and a name, and an answer.
static CACHE: Global<[[u64; 2]; 1 << CACHE_BITS]> = Global::new([[0; 2]; 1 << CACHE_BITS]);

#[repr(transparent)]
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Class(Value);

impl Class {
    #[inline(always)]
    fn mro(self) -> &'static [Value] {
        let mro = self.0.word(class::MRO);
        if mro.has_code(code::TUPLE) { Tuple(mro).items() } else { &[] }
    }

    /// Searches the MRO: all of it if `after` is unbound.
    #[inline(never)]
    fn search(self, after: Value, name: Value) -> Value {
        let mut searching = after == Value::UNBOUND;
        for &base in self.mro() {
            if searching && base.address() != 0 {
                let found = name_get(Dict(base.word(class::DICT)), name);
                if found != Value::UNBOUND {
                    return found;
                }
            }
            searching |= base == after;
        }
        Value::UNBOUND
    }

    #[inline(always)]
    fn cached(self, query: u32, answer: impl FnOnce() -> Value) -> Value {
        let key = u64::from(self.0.address()) << 32 | u64::from(query);
        let position = (key.wrapping_mul(0x9e37_79b9_7f4a_7c15) >> (64 - CACHE_BITS)) as u32;
        let entry = CACHE.address() + position * CACHE_ENTRY_BYTES;
        if load::<u64>(entry) != key {
            store(entry + 8, answer());
            store(entry, key);
        }
        load(entry + 8)
    }
}

/// The cache keeps nothing alive, so a collection empties it too.
#[inline(always)]
pub fn forget_lookups() {
    memory::fill(CACHE.address(), 0, CACHE_ENTRY_BYTES << CACHE_BITS);
}

#[unsafe(no_mangle)]
pub extern "C" fn type_changed() {
    forget_lookups();
}

#[unsafe(no_mangle)]
pub extern "C" fn type_code(value: Value) -> u32 {
    value.code()
}

#[unsafe(no_mangle)]
pub extern "C" fn type_of(value: Value) -> Class {
    load(load::<u32>(boot::field(TYPE_TABLE) + list::ITEMS) + value.code() * 8)
}

#[unsafe(no_mangle)]
pub extern "C" fn is_subtype(derived: Class, base: Class) -> bool {
    derived == base || derived.0.address() != 0 && derived.mro().contains(&base.0)
}

#[unsafe(no_mangle)]
pub extern "C" fn is_instance(value: Value, base: Class) -> bool {
    is_subtype(type_of(value), base)
}

#[unsafe(no_mangle)]
pub extern "C" fn type_lookup(owner: Class, name: Value) -> Value {
    owner.cached(name.address(), || owner.search(Value::UNBOUND, name))
}

#[unsafe(no_mangle)]
pub extern "C" fn type_lookup_after(owner: Class, after: Class, name: Value) -> Value {
    owner.search(after.0, name)
}

#[unsafe(no_mangle)]
pub extern "C" fn slot_index(owner: Class, name: Value) -> i64 {
    let index = owner.cached(name.address() | SLOT_QUERY, || name_get(Dict(owner.0.word(class::SLOTS)), name));
    index.as_small().unwrap_or(-1)
}

/// With no memory the class gets the code of `object`, and the next poll raises.
#[unsafe(no_mangle)]
pub extern "C" fn type_register(new: Class) -> i64 {
    let table = List(Value::coded(code::LIST, boot::field(TYPE_TABLE)));
    let code = table.len().max(code::FIRST_USER);
    if table.reserve(code + 1).is_none() {
        heap::note_exhausted();
        return code::OBJECT.into();
    }
    crate::list::list_resize(table, code + 1);
    table.set(code, new.0);
    code.into()
}

#[unsafe(no_mangle)]
pub extern "C" fn object_new(owner: Class) -> Value {
    let words = owner.0.word(class::SIZE).to_small() as u32;
    let object = heap::alloc_words(words, 0);
    for index in 0..words {
        store(object + header::SIZE + index * 8, Value::UNBOUND);
    }
    Value::coded(owner.0.word(class::CODE).to_small() as u32, object)
}
