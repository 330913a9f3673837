//! The one IR that every stage uses.

pub mod call_graph;
pub mod cfg;
pub mod classes;
mod function;
pub mod global;
mod heap;
mod location;
mod ops;
pub mod primitives;
pub mod ssa;
pub mod text;
mod types;
pub mod verify;

use cranelift_entity::{PrimaryMap, entity_impl};
use rustc_hash::FxHashMap;

pub use function::*;
pub use heap::*;
pub use location::*;
pub use ops::*;
pub use types::*;

/// Starts the name of every function of the core library.
pub const CORE_PREFIX: &str = "pydmrtl$";

#[derive(Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct FuncId(u32);
entity_impl!(FuncId, "func");

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Phase {
    #[default]
    Parsed,
    Linked,
    Optimized,
    Lowered,
}

/// A Python module in `parsed`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Unit {
    pub name: String,
    pub file: String,
    pub is_package: bool,
    /// Takes no arguments, and does nothing but `call` one such function for each top-level statement.
    pub body: FuncId,
}

/// A function that the host may call by name.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Entry {
    /// A global of the first unit or, in a module without units, an IR function. In a library, the name of an
    /// export and its Wasm signature.
    pub name: String,
    /// Each positional parameter's name, and its annotation as source text (empty if it has none).
    pub parameters: Vec<(String, String)>,
    /// How many of them have no default.
    pub required: u32,
}

/// The memory and table of a `lowered` module.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Image {
    /// The bytes from `abi::address::STATIC_DATA` on.
    pub data: Vec<u8>,
    /// The function at table index `i + 1`; index 0 is empty.
    pub table: Vec<FuncId>,
}

#[derive(Clone, Debug, Default)]
pub struct Module {
    pub phase: Phase,
    /// Names are unique.
    pub funcs: PrimaryMap<FuncId, Function>,
    pub heap: Heap,
    pub locations: Locations,
    /// In `parsed`: the user's modules, the main one first. PyDM's own dumps have none.
    pub units: Vec<Unit>,
    /// In `parsed`.
    pub entries: Vec<Entry>,
    /// From `linked` on: `_start` and the entry points. Each takes no arguments.
    pub exports: Vec<(String, FuncId)>,
    /// In `lowered`.
    pub image: Image,
    /// Locations of `box` ops at which inference is to name the types that it finds. Only `inspect` asks.
    pub probes: FxHashMap<Loc, Vec<String>>,
    names: FxHashMap<String, FuncId>,
}

impl Module {
    pub fn find(&self, name: &str) -> Option<FuncId> {
        self.names.get(name).copied()
    }

    /// The function of this name, declared now if there is none.
    pub fn declare(&mut self, name: &str) -> FuncId {
        self.find(name).unwrap_or_else(|| self.add(Function::new(name)))
    }

    /// Adds a function, with a number after its name if that is taken.
    pub fn add(&mut self, mut function: Function) -> FuncId {
        while self.names.contains_key(&function.name) {
            function.name = format!("{}${}", function.name, self.funcs.len());
        }
        self.names.insert(function.name.clone(), self.funcs.next_key());
        self.funcs.push(function)
    }

    pub fn rename(&mut self, func: FuncId, name: String) {
        self.names.remove(&self.funcs[func].name);
        self.names.insert(name.clone(), func);
        self.funcs[func].name = name;
    }

    /// Removes all functions, for a pass that builds them anew.
    pub fn take_funcs(&mut self) -> PrimaryMap<FuncId, Function> {
        self.names.clear();
        std::mem::take(&mut self.funcs)
    }

    /// Lets `change` work on one function while it reads the module, where that one is only declared.
    pub fn edit<T>(&mut self, func: FuncId, change: impl FnOnce(&mut Function, &mut Self) -> T) -> T {
        let original = &self.funcs[func];
        let stand_in = Function { effects: original.effects, results: original.results.clone(), ..Function::new("") };
        let mut function = std::mem::replace(&mut self.funcs[func], stand_in);
        let outcome = change(&mut function, self);
        self.funcs[func] = function;
        outcome
    }

    pub fn effects(&self, inst: &Inst) -> Effects {
        match (inst.op, &inst.attr) {
            (Op::Call, &Attr::Func(callee)) => self.funcs[callee].effects,
            (Op::Runtime, &Attr::Name(name)) if self.phase < Phase::Lowered => {
                primitives::find(&self.heap, name).map_or(Effects::ANYTHING, |primitive| primitive.effects)
            }
            _ => inst.op.effects(),
        }
    }
}
