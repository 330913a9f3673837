//! Reads the compiled Rust primitives, and finds the part of them that a program reaches.
//!
//! They are linked with `--emit-relocs`, so their relocations say which functions and data symbols each
//! function and datum refers to. Addresses stay as they are.

use std::collections::BTreeSet;
use std::error::Error;
use std::ops::Range;
use std::sync::LazyLock;

use indexmap::IndexSet;
use pydm_wasm_runtime::abi;
use rustc_hash::FxHashMap;
use wasm_encoder::{ConstExpr, FuncType, GlobalType};
use wasmparser::{
    DataKind, ExternalKind, KnownCustom, Linking, Operator, Parser, Payload, RelocationType, SymbolInfo, TypeRef,
};

use crate::Diagnostic;

type Outcome<T> = Result<T, Box<dyn Error>>;

pub enum Origin<'a> {
    Import {
        module: &'a str,
        name: &'a str,
    },
    /// Where the body lies in the file.
    Body(Range<usize>),
}

pub struct Func<'a> {
    pub ty: u32,
    pub origin: Origin<'a>,
    /// An export's name, or else a mangled one.
    pub name: &'a str,
}

#[derive(Clone)]
enum Symbol {
    Func(u32),
    /// Where its bytes lie in the file, and their address.
    Data(Range<usize>, usize),
    Other,
}

struct Relocation {
    /// In the file.
    offset: usize,
    kind: RelocationType,
    symbol: usize,
}

#[derive(Default)]
pub struct Primitives<'a> {
    file: &'a [u8],
    pub types: Vec<FuncType>,
    pub funcs: Vec<Func<'a>>,
    pub globals: Vec<(GlobalType, ConstExpr)>,
    pub exports: FxHashMap<&'a str, u32>,
    symbols: Vec<Symbol>,
    /// Sorted by offset.
    relocations: Vec<Relocation>,
    /// The offset in the file and the address of each data segment.
    segments: Vec<(usize, usize)>,
}

/// What a program needs of the primitives.
pub struct Reached {
    /// In order, so imports come first.
    pub funcs: BTreeSet<u32>,
    /// The functions whose address is taken, in the order of their table slots.
    pub table: IndexSet<u32>,
    /// Memory from address 0, with only the reached data.
    pub memory: Vec<u8>,
    /// The file, in which function pointers name the new table slots.
    pub file: Vec<u8>,
}

impl Primitives<'static> {
    pub fn built_in() -> Result<&'static Self, Diagnostic> {
        static BUILT_IN: LazyLock<Result<Primitives, Diagnostic>> =
            LazyLock::new(|| Primitives::read(pydm_wasm_runtime::primitives()));
        BUILT_IN.as_ref().map_err(Diagnostic::clone)
    }
}

impl<'a> Primitives<'a> {
    pub fn read(file: &'a [u8]) -> Result<Self, Diagnostic> {
        let mut primitives = Self { file, ..Self::default() };
        let outcome = primitives.read_sections();
        outcome.map_err(|error| Diagnostic::internal(format!("cannot read the primitives: {error}")))?;
        Ok(primitives)
    }

    fn read_sections(&mut self) -> Outcome<()> {
        let (mut section_starts, mut body_types) = (Vec::new(), Vec::new().into_iter());
        let mut export_names = FxHashMap::default();
        for payload in Parser::new(0).parse_all(self.file) {
            let payload = payload?;
            section_starts.extend(payload.as_section().map(|(_, range)| range.start as usize));
            match payload {
                Payload::TypeSection(types) => {
                    for ty in types.into_iter_err_on_gc_types() {
                        self.types.push(ty?.try_into()?);
                    }
                }
                Payload::ImportSection(imports) => {
                    for import in imports.into_imports() {
                        let wasmparser::Import { module, name, ty } = import?;
                        let TypeRef::Func(ty) = ty else { return Err("only functions may be imported".into()) };
                        self.funcs.push(Func { ty, origin: Origin::Import { module, name }, name });
                    }
                }
                Payload::FunctionSection(types) => {
                    body_types = types.into_iter().collect::<Result<Vec<u32>, _>>()?.into_iter();
                }
                Payload::MemorySection(memories) => {
                    for memory in memories {
                        if memory?.initial << 16 > abi::address::STATIC_DATA.into() {
                            return Err("their memory overlaps the program's static data".into());
                        }
                    }
                }
                Payload::GlobalSection(globals) => {
                    for global in globals {
                        let global = global?;
                        self.globals.push((global.ty.try_into()?, global.init_expr.try_into()?));
                    }
                }
                Payload::ExportSection(exports) => {
                    for export in exports {
                        let export = export?;
                        if export.kind == ExternalKind::Func {
                            self.exports.insert(export.name, export.index);
                            export_names.insert(export.index as usize, export.name);
                        }
                    }
                }
                Payload::CodeSectionEntry(body) => {
                    let ty = body_types.next().ok_or("a body has no type")?;
                    let origin = Origin::Body(body.range().start as usize..body.range().end as usize);
                    let name = export_names.get(&self.funcs.len()).copied().unwrap_or_default();
                    self.funcs.push(Func { ty, origin, name });
                }
                Payload::DataSection(segments) => segments.into_iter().try_for_each(|it| self.read_segment(&it?))?,
                Payload::StartSection { .. } => return Err("they have a start function".into()),
                Payload::CustomSection(section) => self.read_custom(section.as_known(), &section_starts)?,
                _ => {}
            }
        }
        self.relocations.sort_by_key(|relocation| relocation.offset);
        if self.symbols.is_empty() { Err("they were linked without `--emit-relocs`".into()) } else { Ok(()) }
    }

    fn read_segment(&mut self, segment: &wasmparser::Data) -> Outcome<()> {
        let DataKind::Active { offset_expr, .. } = &segment.kind else { return Err("a segment is passive".into()) };
        let Operator::I32Const { value } = offset_expr.get_operators_reader().read()? else {
            return Err("a segment has no fixed address".into());
        };
        self.segments.push((segment.range.end as usize - segment.data.len(), value as usize));
        Ok(())
    }

    fn read_custom(&mut self, section: KnownCustom<'a>, section_starts: &[usize]) -> Outcome<()> {
        match section {
            KnownCustom::Linking(subsections) => {
                for subsection in subsections {
                    if let Linking::SymbolTable(symbols) = subsection? {
                        for symbol in symbols {
                            let symbol = self.read_symbol(symbol?);
                            self.symbols.push(symbol);
                        }
                    }
                }
            }
            KnownCustom::Reloc(section) => {
                let start = section_starts.get(section.section_index() as usize).ok_or("a section is missing")?;
                for entry in section.entries() {
                    let entry = entry?;
                    // These name a type instead of a symbol.
                    if entry.ty != RelocationType::TypeIndexLeb {
                        let (offset, symbol) = (start + entry.offset as usize, entry.index as usize);
                        self.relocations.push(Relocation { offset, kind: entry.ty, symbol });
                    }
                }
            }
            _ => {}
        }
        Ok(())
    }

    fn read_symbol(&mut self, symbol: SymbolInfo<'a>) -> Symbol {
        match symbol {
            SymbolInfo::Func { index, name, .. } => {
                if let Some(func) = self.funcs.get_mut(index as usize).filter(|func| func.name.is_empty()) {
                    func.name = name.unwrap_or_default();
                }
                Symbol::Func(index)
            }
            // The linker may leave out a segment of zeros.
            SymbolInfo::Data { symbol: Some(data), .. } if data.size > 0 => {
                self.segments.get(data.index as usize).map_or(Symbol::Other, |&(start, address)| {
                    let offset = data.offset as usize;
                    Symbol::Data(start + offset..start + offset + data.size as usize, address + offset)
                })
            }
            _ => Symbol::Other,
        }
    }

    /// Follows relocations from these functions. Function pointers get the slots from `first_slot` on.
    /// What `cut` refers to is left out.
    pub fn reach(&self, roots: impl Iterator<Item = u32>, first_slot: usize, cut: Option<u32>) -> Reached {
        let mut reached =
            Reached { funcs: BTreeSet::new(), table: IndexSet::new(), memory: Vec::new(), file: self.file.to_vec() };
        let mut pending: Vec<Symbol> = roots.map(Symbol::Func).collect();
        let mut is_queued = vec![false; self.symbols.len()];
        while let Some(symbol) = pending.pop() {
            let bytes = match &symbol {
                &Symbol::Func(func) if reached.funcs.insert(func) => match &self.funcs[func as usize].origin {
                    Origin::Body(bytes) if Some(func) != cut => bytes,
                    _ => continue,
                },
                Symbol::Data(bytes, _) => bytes,
                _ => continue,
            };
            let first = self.relocations.partition_point(|relocation| relocation.offset < bytes.start);
            for relocation in self.relocations[first..].iter().take_while(|it| it.offset < bytes.end) {
                let target = &self.symbols[relocation.symbol];
                if let (&Symbol::Func(func), RelocationType::TableIndexSleb | RelocationType::TableIndexI32) =
                    (target, relocation.kind)
                {
                    let slot = first_slot + reached.table.insert_full(func).0;
                    patch(&mut reached.file[relocation.offset..], relocation.kind, slot as u32);
                }
                if !std::mem::replace(&mut is_queued[relocation.symbol], true) {
                    pending.push(target.clone());
                }
            }
            if let Symbol::Data(bytes, address) = symbol {
                let end = address + bytes.len();
                reached.memory.resize(reached.memory.len().max(end), 0);
                reached.memory[address..end].copy_from_slice(&reached.file[bytes]);
            }
        }
        reached
    }
}

/// Overwrites a `u32`, or a LEB that is padded to five bytes.
fn patch(bytes: &mut [u8], kind: RelocationType, value: u32) {
    if kind == RelocationType::TableIndexI32 {
        return bytes[..4].copy_from_slice(&value.to_le_bytes());
    }
    for (index, byte) in bytes[..5].iter_mut().enumerate() {
        *byte = (value >> (7 * index)) as u8 & 0x7f | if index < 4 { 0x80 } else { 0 };
    }
}

/// `heap::alloc` for `_ZN10primitives4heap5alloc17h0123456789abcdefE`. Any other name stays as it is.
pub fn demangle(name: &str) -> String {
    let Some(mut rest) = name.strip_prefix("_ZN") else { return name.into() };
    let mut path = Vec::new();
    while let Some(digits) = rest.find(|next: char| !next.is_ascii_digit())
        && let Some((part, after)) = rest[..digits].parse().ok().and_then(|size| rest[digits..].split_at_checked(size))
    {
        path.push(part);
        rest = after;
    }
    path.pop();
    path.strip_prefix(&["primitives"]).unwrap_or(&path).join("::")
}
