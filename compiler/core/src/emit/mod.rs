//! Turns a verified `lowered` module into Wasm, merged with the primitives that it reaches.
//!
//! Each function goes through `prepare`, `schedule`, `locals`, `select`, `reducible`, `placement`,
//! `structure` and `code`, in that order. `assemble` puts the module together.

mod assemble;
mod code;
mod data;
mod locals;
mod placement;
mod prepare;
mod primitives;
mod reducible;
mod schedule;
mod select;
mod structure;
#[cfg(test)]
mod tests;

use wasm_encoder::ValType;

use crate::Diagnostic;
use crate::ir::{Loc, Module, Phase, Type};

/// By function index: the offsets in its body at which the source location changes.
pub type SourceMap = rustc_hash::FxHashMap<u32, Vec<(usize, Loc)>>;

/// `strip` leaves out the names of functions.
pub fn emit(module: &Module, strip: bool) -> Result<Vec<u8>, Diagnostic> {
    emit_mapped(module, strip).map(|(bytes, _)| bytes)
}

pub fn emit_mapped(module: &Module, strip: bool) -> Result<(Vec<u8>, SourceMap), Diagnostic> {
    if module.phase != Phase::Lowered {
        return Err(Diagnostic::internal("only a lowered module can be emitted"));
    }
    let (bytes, map) = assemble::assemble(module, primitives::Primitives::built_in()?, strip)?;
    if cfg!(debug_assertions) {
        let mut validator = wasmparser::Validator::new_with_features(wasmparser::WasmFeatures::WASM2);
        validator.validate_all(&bytes).map_err(|error| Diagnostic::internal(format!("invalid Wasm: {error}")))?;
    }
    Ok((bytes, map))
}

/// A Wasm module as text.
pub fn wat(bytes: &[u8]) -> Result<String, Diagnostic> {
    wasmprinter::print_bytes(bytes).map_err(|error| Diagnostic::internal(format!("cannot print the Wasm: {error}")))
}

fn wasm_type(ty: Type) -> ValType {
    match ty {
        Type::I32 => ValType::I32,
        Type::F32 => ValType::F32,
        Type::F64 => ValType::F64,
        Type::I64 | Type::Variant | Type::Py(_) | Type::Var => ValType::I64,
    }
}
