//! Puts a module together from the functions, primitives and data that its exports and table reach.

use std::convert::Infallible;

use cranelift_entity::{EntitySet, SecondaryMap};
use indexmap::IndexSet;
use pydm_wasm_runtime::abi;
use pydm_wasm_runtime::boundary::{name, status};
use rustc_hash::{FxBuildHasher, FxHashMap};
use wasm_encoder::reencode::{self, Reencode};
use wasm_encoder::{
    BranchHints, CodeSection, ConstExpr, CustomSection, DataSection, ElementSection, Elements, EntityType, ExportKind,
    ExportSection, FuncType, FunctionSection, GlobalSection, GlobalType, ImportSection, MemorySection, MemoryType,
    NameMap, NameSection, RefType, TableSection, TableType, TypeSection, ValType,
};
use wasmparser::{BinaryReader, FunctionBody};

use super::code::Body;
use super::primitives::{Origin, Primitives, Reached, demangle};
use super::select::{Selector, primitive_name};
use super::structure::{Graph, structure};
use super::{SourceMap, data, locals, prepare, reducible, schedule, wasm_type};
use crate::Diagnostic;
use crate::ir::{FuncId, Function, Module, Op, global};

/// The custom section by which a host knows the conventions that a module follows.
const VERSION_SECTION: &str = "pydm.version";
const VERSION: u8 = 1;
/// Limits that all engines share, from the WebAssembly JavaScript interface.
const MOST_LOCALS: u32 = 50_000;
const MOST_PARAMETERS: usize = 1000;
const MOST_BODY_BYTES: usize = 7_654_321;

/// The index spaces of the module being written.
pub struct Indices<'a> {
    primitives: &'a Primitives<'a>,
    pub funcs: SecondaryMap<FuncId, u32>,
    /// By their index among the primitives.
    primitive_funcs: FxHashMap<u32, u32>,
    /// The number of the IR's globals, which come before those of the primitives.
    own_globals: u32,
    primitive_globals: IndexSet<u32, FxBuildHasher>,
    types: IndexSet<FuncType, FxBuildHasher>,
}

impl Indices<'_> {
    pub fn ty(&mut self, params: Vec<ValType>, results: Vec<ValType>) -> u32 {
        self.types.insert_full(FuncType::new(params, results)).0 as u32
    }

    fn primitive_type(&mut self, ty: u32) -> u32 {
        self.types.insert_full(self.primitives.types[ty as usize].clone()).0 as u32
    }

    /// The index of a primitive that `caller` calls with these types.
    pub fn primitive(
        &self,
        name: &str,
        params: &[ValType],
        results: &[ValType],
        caller: &str,
    ) -> Result<u32, Diagnostic> {
        let func = self.primitives.exports.get(name);
        let func =
            func.ok_or_else(|| Diagnostic::invalid(format!("@{caller} calls `{name}`, which is not a primitive")))?;
        let ty = &self.primitives.types[self.primitives.funcs[*func as usize].ty as usize];
        if ty.params() != params || ty.results() != results {
            let show = |params, results| format!("{params:?} -> {results:?}").to_lowercase();
            let (used, actual) = (show(params, results), show(ty.params(), ty.results()));
            return Err(Diagnostic::invalid(format!("@{caller} calls `{name}` as {used}, but it is {actual}")));
        }
        Ok(self.primitive_funcs[func])
    }
}

impl Reencode for Indices<'_> {
    type Error = Infallible;

    fn function_index(&mut self, func: u32) -> Result<u32, reencode::Error> {
        Ok(self.primitive_funcs[&func])
    }

    fn global_index(&mut self, global: u32) -> Result<u32, reencode::Error> {
        Ok(self.own_globals + self.primitive_globals.insert_full(global).0 as u32)
    }

    fn type_index(&mut self, ty: u32) -> Result<u32, reencode::Error> {
        Ok(self.primitive_type(ty))
    }
}

/// The sections that have an entry for each function.
#[derive(Default)]
struct Functions {
    imports: ImportSection,
    types: FunctionSection,
    hints: BranchHints,
    code: CodeSection,
    names: NameMap,
    map: SourceMap,
}

pub fn assemble(module: &Module, primitives: &Primitives, strip: bool) -> Result<(Vec<u8>, SourceMap), Diagnostic> {
    let program = reached_functions(module)?;
    let is_library = module.exports.iter().any(|export| export.0 == name::INITIALIZE);
    // Every byte counts in a library that does not even use its memory.
    let is_bare = is_library && module.image.data.is_empty();
    let configure = primitives.exports.get("configure").copied().filter(|_| !is_bare);
    // A library traps where a program would print and exit, so that having a heap brings it no import.
    let cut = primitives.exports.get("heap_abort").copied().filter(|_| is_library);
    let uses = program.iter().flat_map(|(_, function)| function.insts());
    let uses = uses.filter(|inst| matches!(inst.op, Op::GlobalGet | Op::GlobalSet)).filter_map(|inst| inst.index());
    let least = if is_library { global::FIRST_REGISTER } else { global::ALWAYS };
    let called = program.iter().flat_map(|(_, function)| function.insts()).filter_map(|it| primitive_name(module, it));
    let roots = called.filter_map(|name| primitives.exports.get(name.as_str()).copied()).chain(configure);
    let reached = primitives.reach(roots, module.image.table.len() + 1, cut);
    let mut indices = Indices {
        primitives,
        funcs: SecondaryMap::new(),
        primitive_funcs: reached.funcs.iter().copied().zip(0..).collect(),
        own_globals: uses.fold(least, |count, index| count.max(index + 1)),
        primitive_globals: IndexSet::default(),
        types: IndexSet::default(),
    };
    for ((func, _), index) in program.iter().zip(reached.funcs.len() as u32..) {
        indices.funcs[*func] = index;
    }
    let mut functions = Functions::default();
    functions.add_primitives(&reached, cut, &mut indices)?;
    for (func, function) in program {
        functions.add(module, func, function, &mut indices)?;
    }

    let mut exports = ExportSection::new();
    exports.export("memory", ExportKind::Memory, 0);
    for (name, func) in &module.exports {
        exports.export(name, ExportKind::Func, indices.funcs[*func]);
    }
    if is_library {
        exports.export(name::STATUS, ExportKind::Global, global::STATUS);
        exports.export(name::REPLY, ExportKind::Global, global::REPLY);
    }
    if let Some(configure) = configure {
        exports.export(abi::CONFIGURE_EXPORT, ExportKind::Func, indices.primitive_funcs[&configure]);
    }
    let slots = module.image.table.iter().map(|&func| indices.funcs[func]);
    let slots: Vec<u32> = slots.chain(reached.table.iter().map(|func| indices.primitive_funcs[func])).collect();
    let mut data = DataSection::new();
    data::add_region(&mut data, 0, &reached.memory);
    data::add_region(&mut data, abi::address::STATIC_DATA, &module.image.data);

    let mut wasm = wasm_encoder::Module::new();
    wasm.section(&types(&indices));
    if is_bare {
        wasm.section(&functions.types).section(&memory(module)).section(&globals(&indices)).section(&exports);
        wasm.section(&functions.code);
    } else {
        wasm.section(&functions.imports).section(&functions.types);
        wasm.section(&table(slots.len())).section(&memory(module)).section(&globals(&indices)).section(&exports);
        wasm.section(ElementSection::new().active(None, &ConstExpr::i32_const(1), Elements::Functions(slots.into())));
        if !functions.hints.is_empty() {
            wasm.section(&functions.hints);
        }
        wasm.section(&functions.code).section(&data);
    }
    if !strip {
        let mut names = NameSection::new();
        names.functions(&functions.names);
        wasm.section(&names);
    }
    // A library's version is in its interface.
    if !is_library {
        wasm.section(&CustomSection { name: VERSION_SECTION.into(), data: [VERSION][..].into() });
    }
    Ok((wasm.finish(), functions.map))
}

/// The functions that can run, prepared, in the module's order.
fn reached_functions(module: &Module) -> Result<Vec<(FuncId, Function)>, Diagnostic> {
    let mut pending: Vec<FuncId> = module.exports.iter().map(|export| export.1).collect();
    pending.extend(&module.image.table);
    let (mut seen, mut reached) = (EntitySet::new(), Vec::new());
    while let Some(func) = pending.pop() {
        if !seen.insert(func) {
            continue;
        }
        if module.funcs[func].is_declaration() {
            return Err(Diagnostic::invalid(format!("@{} is called, but has no body", module.funcs[func].name)));
        }
        let function = prepare::prepare(&module.funcs[func]);
        pending.extend(function.insts().filter_map(|inst| inst.func()));
        reached.push((func, function));
    }
    reached.sort_unstable_by_key(|entry| entry.0);
    Ok(reached)
}

impl Functions {
    /// Encoding the bodies anew shrinks the LEBs that were padded for the linker.
    fn add_primitives(&mut self, reached: &Reached, cut: Option<u32>, indices: &mut Indices) -> Result<(), Diagnostic> {
        for (&func, index) in reached.funcs.iter().zip(0..) {
            let (is_cut, func) = (Some(func) == cut, &indices.primitives.funcs[func as usize]);
            let ty = indices.primitive_type(func.ty);
            self.names.append(index, &demangle(func.name));
            match &func.origin {
                Origin::Import { module, name } => drop(self.imports.import(module, name, EntityType::Function(ty))),
                Origin::Body(_) if is_cut => {
                    let mut body = wasm_encoder::Function::new([]);
                    body.instructions().i32_const(status::NO_RESERVE).global_set(global::STATUS).unreachable().end();
                    self.types.function(ty);
                    self.code.function(&body);
                }
                Origin::Body(bytes) => {
                    let body = FunctionBody::new(BinaryReader::new(&reached.file[bytes.clone()], 0));
                    self.types.function(ty);
                    indices.parse_function_body(&mut self.code, body).map_err(Diagnostic::internal)?;
                }
            }
        }
        Ok(())
    }

    fn add(
        &mut self,
        module: &Module,
        func: FuncId,
        function: Function,
        indices: &mut Indices,
    ) -> Result<(), Diagnostic> {
        let params = function.params().iter().map(|&param| wasm_type(function.values[param])).collect();
        self.types.function(indices.ty(params, function.results.iter().copied().map(wasm_type).collect()));
        self.names.append(indices.funcs[func], &function.name);
        let body = compile(module, func, function, indices)?;
        self.code.function(&body.function);
        self.map.insert(indices.funcs[func], body.locs);
        if !body.hints.is_empty() {
            self.hints.function_hints(indices.funcs[func], body.hints);
        }
        Ok(())
    }
}

fn compile(module: &Module, func: FuncId, function: Function, indices: &mut Indices) -> Result<Body, Diagnostic> {
    let schedule = schedule::schedule(&function);
    let mut locals = locals::allocate(&function, &schedule);
    let mut selector = Selector { module, function: &function, schedule: &schedule, locals: &locals, indices };
    let mut code = SecondaryMap::with_capacity(function.blocks.len());
    let mut locs = SecondaryMap::with_capacity(function.blocks.len());
    for block in function.blocks.keys() {
        code[block] = selector.block(block, &mut locs[block])?;
    }
    let is_recursive = function.insts().any(|inst| inst.func() == Some(func));
    let (param_count, result_count) = (function.params().len(), function.results.len());
    let mut graph = Graph { function, code, locs };
    graph.skip_empty_blocks();
    reducible::make_reducible(&mut graph, &mut locals);
    let body = structure(graph, is_recursive).encode(locals.declared, result_count > 0);
    let has_too_many_values = locals.count > MOST_LOCALS || param_count.max(result_count) > MOST_PARAMETERS;
    if has_too_many_values || body.function.byte_len() > MOST_BODY_BYTES {
        let title = format!("`{}` is too large for a WebAssembly function", module.funcs[func].name);
        return Err(Diagnostic::unsupported(title).help("split it into smaller functions, with fewer parameters"));
    }
    Ok(body)
}

fn types(indices: &Indices) -> TypeSection {
    let mut section = TypeSection::new();
    for ty in &indices.types {
        section.ty().func_type(ty);
    }
    section
}

/// A table that cannot grow lets engines check indirect calls against a constant.
fn table(slots: usize) -> TableSection {
    let size = slots as u64 + 1;
    let ty =
        TableType { element_type: RefType::FUNCREF, table64: false, minimum: size, maximum: Some(size), shared: false };
    let mut section = TableSection::new();
    section.table(ty);
    section
}

fn memory(module: &Module) -> MemorySection {
    let minimum = (u64::from(abi::address::STATIC_DATA) + module.image.data.len() as u64).div_ceil(1 << 16);
    let mut section = MemorySection::new();
    section.memory(MemoryType { minimum, maximum: None, memory64: false, shared: false, page_size_log2: None });
    section
}

fn globals(indices: &Indices) -> GlobalSection {
    let mut section = GlobalSection::new();
    for index in 0..indices.own_globals {
        let val_type = if global::is_wide(index) { ValType::I64 } else { ValType::I32 };
        let zero = if val_type == ValType::I32 { ConstExpr::i32_const(0) } else { ConstExpr::i64_const(0) };
        section.global(GlobalType { val_type, mutable: true, shared: false }, &zero);
    }
    for &global in &indices.primitive_globals {
        let (ty, value) = &indices.primitives.globals[global as usize];
        section.global(*ty, value);
    }
    section
}
