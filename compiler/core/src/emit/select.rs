//! Picks the Wasm instructions for each scheduled step.

use pydm_wasm_runtime::abi;
use wasm_encoder::{Ieee32, Ieee64, Instruction as I, MemArg, MemArgTarget, ValType};

use super::assemble::Indices;
use super::locals::Locals;
use super::schedule::{Schedule, Step};
use super::wasm_type;
use crate::Diagnostic;
use crate::ir::{Attr, BlockId, Const, Function, Inst, Loc, Module, Op, Predicate, Type, Value};

pub type Instructions = Vec<I<'static>>;

pub struct Selector<'a, 'b> {
    pub module: &'a Module,
    pub function: &'a Function,
    pub schedule: &'a Schedule,
    pub locals: &'a Locals,
    pub indices: &'a mut Indices<'b>,
}

/// The export of the primitives that an instruction calls.
pub fn primitive_name(module: &Module, inst: &Inst) -> Option<String> {
    match inst.op {
        Op::Runtime => inst.name().map(|name| module.heap.string(name)),
        Op::VariantListCreate => Some("list_new".into()),
        Op::VariantListResize => Some("list_resize".into()),
        _ => None,
    }
}

impl Selector<'_, '_> {
    /// A block's code, up to its terminator. `locs` gets the location of each instruction that serves an op.
    pub fn block(&mut self, block: BlockId, locs: &mut Vec<Loc>) -> Result<Instructions, Diagnostic> {
        let mut code = Vec::with_capacity(self.schedule.steps[block].len());
        for &step in &self.schedule.steps[block] {
            let instruction = match step {
                Step::Pass { arg, param } | Step::Receive { arg, param }
                    if self.locals.of[arg] == self.locals.of[param] =>
                {
                    continue;
                }
                Step::Read(value) | Step::Pass { arg: value, .. } => self.read(value)?,
                Step::Write(value) | Step::Receive { param: value, .. } => {
                    self.locals.of[value].map_or(I::Drop, I::LocalSet)
                }
                Step::Drop => I::Drop,
                Step::Run(index) => self.inst(&self.function.blocks[block].insts[index], &mut code)?,
            };
            code.push(instruction);
            match step {
                Step::Run(index) => locs.resize(code.len(), self.function.blocks[block].insts[index].loc),
                Step::Write(_) | Step::Drop => locs.resize(code.len(), locs.last().copied().unwrap_or_default()),
                _ => {}
            }
        }
        Ok(code)
    }

    fn read(&self, value: Value) -> Result<I<'static>, Diagnostic> {
        Ok(match (self.schedule.constants[value], self.function.values[value]) {
            (Some(Const::Int(number)), Type::I32) => I::I32Const(number as i32),
            (Some(Const::Int(number)), Type::I64 | Type::Variant) => I::I64Const(number),
            (Some(Const::Float(bits)), Type::F32) => I::F32Const(Ieee32::from(f64::from_bits(bits) as f32)),
            (Some(Const::Float(bits)), Type::F64) => I::F64Const(Ieee64::new(bits)),
            _ => I::LocalGet(self.locals.of[value].ok_or_else(|| self.unverified("a value"))?),
        })
    }

    fn unverified(&self, what: &str) -> Diagnostic {
        Diagnostic::internal(format!("{what} in @{} cannot be emitted", self.function.name))
    }

    fn types(&self, values: &[Value]) -> Vec<ValType> {
        values.iter().map(|&value| wasm_type(self.function.values[value])).collect()
    }

    /// Returns the op's last instruction, after appending any others to `code`.
    fn inst(&mut self, inst: &Inst, code: &mut Instructions) -> Result<I<'static>, Diagnostic> {
        if let Some(name) = primitive_name(self.module, inst) {
            let mut params = self.types(&inst.args);
            if inst.op == Op::VariantListCreate {
                code.extend([I::I32Const(abi::list::VARIANTS.into()), I::I32Const(0)]);
                params = vec![ValType::I32; 2];
            }
            return self
                .indices
                .primitive(&name, &params, &self.types(&inst.results), &self.function.name)
                .map(I::Call);
        }
        let type_of = |value: Option<&Value>| value.map(|&value| wasm_type(self.function.values[value]));
        let (operand, result) = (type_of(inst.args.last()), type_of(inst.results.first()));
        let instruction = match (inst.op, &inst.attr) {
            (Op::Call, &Attr::Func(callee)) => Some(I::Call(self.indices.funcs[callee])),
            (Op::CallIndirect, _) => {
                let params = self.types(&inst.args[..inst.args.len() - 1]);
                Some(I::CallIndirect { type_index: self.indices.ty(params, self.types(&inst.results)), table_index: 0 })
            }
            (Op::GlobalGet, &Attr::Index(global)) => Some(I::GlobalGet(global)),
            (Op::GlobalSet, &Attr::Index(global)) => Some(I::GlobalSet(global)),
            (Op::Load, &Attr::Memory { bytes, offset }) => {
                result.and_then(|ty| access(ty, bytes, offset)).map(|it| it.0)
            }
            (Op::Store, &Attr::Memory { bytes, offset }) => {
                operand.and_then(|ty| access(ty, bytes, offset)).map(|it| it.1)
            }
            (Op::CmpI | Op::CmpF, &Attr::Predicate(predicate)) => operand.and_then(|ty| comparison(predicate, ty)),
            (op, _) => operand.and_then(|ty| arithmetic(op, ty)),
        };
        instruction.ok_or_else(|| self.unverified(&format!("`{}`", inst.op.name())))
    }
}

/// The load and the store.
fn access(ty: ValType, bytes: u8, offset: u32) -> Option<(I<'static>, I<'static>)> {
    let at = MemArg {
        offset: offset.into(),
        align: bytes.trailing_zeros(),
        target: MemArgTarget::Memory(0),
        ordering: None,
    };
    Some(match (ty, bytes) {
        (ValType::I32, 1) => (I::I32Load8U(at), I::I32Store8(at)),
        (ValType::I32, 2) => (I::I32Load16U(at), I::I32Store16(at)),
        (ValType::I32, 4) => (I::I32Load(at), I::I32Store(at)),
        (ValType::I64, 1) => (I::I64Load8U(at), I::I64Store8(at)),
        (ValType::I64, 2) => (I::I64Load16U(at), I::I64Store16(at)),
        (ValType::I64, 4) => (I::I64Load32U(at), I::I64Store32(at)),
        (ValType::I64, 8) => (I::I64Load(at), I::I64Store(at)),
        (ValType::F32, 4) => (I::F32Load(at), I::F32Store(at)),
        (ValType::F64, 8) => (I::F64Load(at), I::F64Store(at)),
        _ => return None,
    })
}

fn comparison(predicate: Predicate, ty: ValType) -> Option<I<'static>> {
    let (integers, floats) = match predicate {
        Predicate::Eq => ((I::I32Eq, I::I64Eq), Some((I::F32Eq, I::F64Eq))),
        Predicate::Ne => ((I::I32Ne, I::I64Ne), Some((I::F32Ne, I::F64Ne))),
        Predicate::Slt => ((I::I32LtS, I::I64LtS), Some((I::F32Lt, I::F64Lt))),
        Predicate::Sle => ((I::I32LeS, I::I64LeS), Some((I::F32Le, I::F64Le))),
        Predicate::Sgt => ((I::I32GtS, I::I64GtS), Some((I::F32Gt, I::F64Gt))),
        Predicate::Sge => ((I::I32GeS, I::I64GeS), Some((I::F32Ge, I::F64Ge))),
        Predicate::Ult => ((I::I32LtU, I::I64LtU), None),
        Predicate::Ule => ((I::I32LeU, I::I64LeU), None),
        Predicate::Ugt => ((I::I32GtU, I::I64GtU), None),
        Predicate::Uge => ((I::I32GeU, I::I64GeU), None),
    };
    let (narrow, wide) = if matches!(ty, ValType::I32 | ValType::I64) { integers } else { floats? };
    Some(if matches!(ty, ValType::I32 | ValType::F32) { narrow } else { wide })
}

/// An op without an attribute, given the type of its last operand.
fn arithmetic(op: Op, ty: ValType) -> Option<I<'static>> {
    let by_width = |narrow, wide| if matches!(ty, ValType::I32 | ValType::F32) { narrow } else { wide };
    Some(match op {
        Op::AddI => by_width(I::I32Add, I::I64Add),
        Op::SubI => by_width(I::I32Sub, I::I64Sub),
        Op::MulI => by_width(I::I32Mul, I::I64Mul),
        Op::DivS => by_width(I::I32DivS, I::I64DivS),
        Op::DivU => by_width(I::I32DivU, I::I64DivU),
        Op::RemS => by_width(I::I32RemS, I::I64RemS),
        Op::RemU => by_width(I::I32RemU, I::I64RemU),
        Op::And => by_width(I::I32And, I::I64And),
        Op::Or => by_width(I::I32Or, I::I64Or),
        Op::Xor => by_width(I::I32Xor, I::I64Xor),
        Op::Shl => by_width(I::I32Shl, I::I64Shl),
        Op::ShrS => by_width(I::I32ShrS, I::I64ShrS),
        Op::ShrU => by_width(I::I32ShrU, I::I64ShrU),
        Op::Rotl => by_width(I::I32Rotl, I::I64Rotl),
        Op::Rotr => by_width(I::I32Rotr, I::I64Rotr),
        Op::Clz => by_width(I::I32Clz, I::I64Clz),
        Op::AddF => by_width(I::F32Add, I::F64Add),
        Op::SubF => by_width(I::F32Sub, I::F64Sub),
        Op::MulF => by_width(I::F32Mul, I::F64Mul),
        Op::DivF => by_width(I::F32Div, I::F64Div),
        Op::CopysignF => I::F64Copysign,
        Op::NegF => I::F64Neg,
        Op::AbsF => I::F64Abs,
        Op::SqrtF => I::F64Sqrt,
        Op::FloorF => I::F64Floor,
        Op::CeilF => I::F64Ceil,
        Op::TruncF => I::F64Trunc,
        Op::NearestF => I::F64Nearest,
        Op::Wrap => I::I32WrapI64,
        Op::ExtendU => I::I64ExtendI32U,
        Op::ExtendS => I::I64ExtendI32S,
        Op::IntToFloat => I::F64ConvertI64S,
        Op::FloatToInt => I::I64TruncSatF64S,
        Op::FloatResize => by_width(I::F64PromoteF32, I::F32DemoteF64),
        Op::Bitcast if matches!(ty, ValType::I32 | ValType::I64) => {
            by_width(I::F32ReinterpretI32, I::F64ReinterpretI64)
        }
        Op::Bitcast => by_width(I::I32ReinterpretF32, I::I64ReinterpretF64),
        Op::Select => I::Select,
        _ => return None,
    })
}
