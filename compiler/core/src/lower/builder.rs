//! Writes machine code.
//!
//! Until a function is installed, its entry block holds only its parameters and constants, and jumps to
//! the rest. So every constant is available everywhere, and a pass can put a prologue first.

use pydm_wasm_runtime::abi::variant;
use rustc_hash::FxHashMap;

use super::Context;
use super::data::word_offset;
use crate::ir::{Attr, BlockId, Const, FuncId, Function, Loc, Op, Predicate, Target, Term, Type, Value, Values};

/// The global that holds the top of the shadow stack.
pub const SHADOW_TOP: u32 = 0;
/// The global that holds the depth counter.
pub const DEPTH: u32 = 1;

pub struct Builder<'a> {
    pub cx: &'a mut Context,
    pub function: Function,
    pub block: BlockId,
    pub loc: Loc,
    /// The code is in a loop or a recursive function, where speed is worth a few bytes.
    pub is_busy: bool,
    constants: FxHashMap<(Const, Type), Value>,
}

pub fn target(block: BlockId, args: &[Value]) -> Target {
    Target { block, args: args.into() }
}

/// The low half of every variant that has this type code.
pub const fn tag(code: u32) -> i64 {
    variant::coded(code, 0) as i64
}

fn width(ty: Type) -> u8 {
    if matches!(ty, Type::I32 | Type::F32) { 4 } else { 8 }
}

impl<'a> Builder<'a> {
    /// Starts a function, and gives its parameters.
    pub fn new(cx: &'a mut Context, params: &[Type], results: &[Type]) -> (Self, Values) {
        let mut function = Function { results: results.into(), ..Function::new("") };
        let (entry, body) = (function.add_block(), function.add_block());
        let params = params.iter().map(|&ty| function.add_param(entry, ty)).collect();
        function.blocks[entry].term = Term::Jump(body.into());
        (Self { cx, function, block: body, loc: Loc::UNKNOWN, is_busy: false, constants: FxHashMap::default() }, params)
    }

    /// Changes a function that a builder made earlier.
    pub fn edit<T>(cx: &mut Context, function: &mut Function, change: impl FnOnce(&mut Builder) -> T) -> T {
        let taken = std::mem::replace(function, Function::new(""));
        let constants = taken.blocks[Function::ENTRY]
            .insts
            .iter()
            .filter_map(|inst| Some(((inst.constant()?, taken.values[inst.result()]), inst.result())))
            .collect();
        let mut builder =
            Builder { cx, function: taken, block: Function::ENTRY, loc: Loc::UNKNOWN, is_busy: false, constants };
        let outcome = change(&mut builder);
        *function = builder.function;
        outcome
    }

    /// Runs what `write` writes before the rest of the function.
    pub fn prologue<T>(&mut self, write: impl FnOnce(&mut Self) -> T) -> T {
        self.block = self.function.add_block();
        self.loc = Loc::UNKNOWN;
        let rest = std::mem::replace(&mut self.function.blocks[Function::ENTRY].term, Term::Jump(self.block.into()));
        let outcome = write(self);
        self.end(rest);
        outcome
    }

    /// Runs what `write` writes before each return.
    pub fn epilogue(&mut self, mut write: impl FnMut(&mut Self)) {
        for block in self.function.blocks.keys() {
            if matches!(self.function.blocks[block].term, Term::Return(_)) {
                (self.block, self.loc) = (block, self.function.blocks[block].term_loc);
                write(self);
            }
        }
    }

    pub fn ty(&self, value: Value) -> Type {
        self.function.values[value]
    }

    pub fn constant(&mut self, constant: Const, ty: Type) -> Value {
        // A static object needs no root.
        let ty = if ty == Type::Variant { Type::I64 } else { ty };
        *self.constants.entry((constant, ty)).or_insert_with(|| {
            self.function.push1(Function::ENTRY, Op::Constant, Attr::Const(constant), &[], ty, Loc::UNKNOWN)
        })
    }

    pub fn int(&mut self, ty: Type, value: i64) -> Value {
        self.constant(Const::Int(if ty == Type::I32 { (value as i32).into() } else { value }), ty)
    }

    pub fn i32(&mut self, value: impl Into<i64>) -> Value {
        self.int(Type::I32, value.into())
    }

    pub fn word(&mut self, word: u64) -> Value {
        self.int(Type::I64, word as i64)
    }

    pub fn zero(&mut self, ty: Type) -> Value {
        self.constant(if matches!(ty, Type::F32 | Type::F64) { Const::float(0.0) } else { Const::Int(0) }, ty)
    }

    pub fn push(&mut self, op: Op, attr: Attr, args: &[Value], results: &[Type]) -> Values {
        self.function.push(self.block, op, attr, args, results, self.loc)
    }

    pub fn op(&mut self, op: Op, args: &[Value], result: Type) -> Value {
        self.push(op, Attr::None, args, &[result])[0]
    }

    /// Arithmetic, whose result is never a reference.
    pub fn binary(&mut self, op: Op, left: Value, right: Value) -> Value {
        let ty = self.ty(left);
        self.op(op, &[left, right], if ty == Type::Variant { Type::I64 } else { ty })
    }

    pub fn with(&mut self, op: Op, left: Value, right: i64) -> Value {
        let right = self.int(self.ty(left), right);
        self.binary(op, left, right)
    }

    pub fn compare(&mut self, predicate: Predicate, left: Value, right: Value) -> Value {
        let op = if matches!(self.ty(left), Type::F32 | Type::F64) { Op::CmpF } else { Op::CmpI };
        self.push(op, Attr::Predicate(predicate), &[left, right], &[Type::I32])[0]
    }

    pub fn compare_with(&mut self, predicate: Predicate, left: Value, right: i64) -> Value {
        let right = self.int(self.ty(left), right);
        self.compare(predicate, left, right)
    }

    /// Whether any of these bits is set.
    pub fn has_bits(&mut self, value: Value, mask: i64) -> Value {
        let bits = self.with(Op::And, value, mask);
        self.compare_with(Predicate::Ne, bits, 0)
    }

    pub fn wrap(&mut self, value: Value) -> Value {
        self.op(Op::Wrap, &[value], Type::I32)
    }

    pub fn extend(&mut self, value: Value) -> Value {
        self.op(Op::ExtendU, &[value], Type::I64)
    }

    /// The high half of a variant: for an object, its address.
    pub fn payload(&mut self, variant: Value) -> Value {
        let high = self.with(Op::ShrU, variant, 32);
        self.wrap(high)
    }

    /// The variant of a payload and a `tag`.
    pub fn pack(&mut self, payload: Value, tag: Value, ty: Type) -> Value {
        let wide = self.extend(payload);
        let high = self.with(Op::Shl, wide, 32);
        self.op(Op::Or, &[high, tag], ty)
    }

    pub fn load(&mut self, address: Value, offset: u32, ty: Type) -> Value {
        self.push(Op::Load, Attr::Memory { bytes: width(ty), offset }, &[address], &[ty])[0]
    }

    pub fn load_byte(&mut self, address: Value, offset: u32) -> Value {
        self.push(Op::Load, Attr::Memory { bytes: 1, offset }, &[address], &[Type::I32])[0]
    }

    /// Reads a word of an instance or a tuple.
    pub fn load_word(&mut self, object: Value, index: u32, ty: Type) -> Value {
        let address = self.payload(object);
        self.load(address, word_offset(index), ty)
    }

    /// Reads a word that holds a small int of 31 bits.
    pub fn load_number(&mut self, object: Value, index: u32) -> Value {
        let tagged = self.load_word(object, index, Type::I32);
        self.with(Op::ShrS, tagged, 1)
    }

    pub fn store(&mut self, address: Value, offset: u32, value: Value) {
        self.push(Op::Store, Attr::Memory { bytes: width(self.ty(value)), offset }, &[address, value], &[]);
    }

    pub fn store_byte(&mut self, address: Value, offset: u32, value: Value) {
        self.push(Op::Store, Attr::Memory { bytes: 1, offset }, &[address, value], &[]);
    }

    pub fn global(&mut self, index: u32) -> Value {
        let ty = if index == SHADOW_TOP { Type::I32 } else { Type::I64 };
        self.push(Op::GlobalGet, Attr::Index(index), &[], &[ty])[0]
    }

    pub fn set_global(&mut self, index: u32, value: Value) {
        self.push(Op::GlobalSet, Attr::Index(index), &[value], &[]);
    }

    pub fn runtime(&mut self, name: &str, args: &[Value], results: &[Type]) -> Values {
        let name = self.cx.module.heap.intern(name);
        self.push(Op::Runtime, Attr::Name(name), args, results)
    }

    /// Calls a primitive that may allocate.
    pub fn allocate(&mut self, name: &str, args: &[Value], results: &[Type]) -> Values {
        let name = self.cx.module.heap.intern(name);
        self.cx.allocating.insert(name);
        self.push(Op::Runtime, Attr::Name(name), args, results)
    }

    /// Collects, and gives the status. The pass that adds roots supplies the operand.
    pub fn collect(&mut self) -> Value {
        self.push(Op::Runtime, Attr::Name(self.cx.collect), &[], &[Type::I32])[0]
    }

    pub fn call(&mut self, func: FuncId, args: &[Value], results: &[Type]) -> Values {
        self.push(Op::Call, Attr::Func(func), args, results)
    }

    pub fn is_cold(&self) -> bool {
        self.function.blocks[self.block].cold
    }

    /// A block that runs about as often as the current one.
    pub fn new_block(&mut self) -> BlockId {
        let block = self.function.add_block();
        self.function.blocks[block].cold = self.is_cold();
        block
    }

    pub fn cold_block(&mut self) -> BlockId {
        let block = self.function.add_block();
        self.function.blocks[block].cold = true;
        block
    }

    /// A block where paths meet, each with a value.
    pub fn join(&mut self, ty: Type) -> (BlockId, Value) {
        let block = self.new_block();
        (block, self.function.add_param(block, ty))
    }

    /// Writes another block, then comes back to the current one.
    pub fn within(&mut self, block: BlockId, write: impl FnOnce(&mut Self)) {
        let current = std::mem::replace(&mut self.block, block);
        write(self);
        self.block = current;
    }

    pub fn end(&mut self, term: Term) {
        let block = &mut self.function.blocks[self.block];
        (block.term, block.term_loc) = (term, self.loc);
    }

    pub fn jump(&mut self, block: BlockId, args: &[Value]) {
        self.end(Term::Jump(target(block, args)));
    }

    /// Jumps to a block, and goes on there.
    pub fn enter(&mut self, block: BlockId, args: &[Value]) {
        self.jump(block, args);
        self.block = block;
    }

    pub fn leave_if(&mut self, condition: Value, exit: impl Into<Target>) {
        let next = self.new_block();
        self.end(Term::Branch(condition, [exit.into(), next.into()]));
        self.block = next;
    }

    pub fn leave_unless(&mut self, condition: Value, exit: impl Into<Target>) {
        let next = self.new_block();
        self.end(Term::Branch(condition, [next.into(), exit.into()]));
        self.block = next;
    }

    /// Returns a status that is not zero, with any values after it.
    pub fn return_failure(&mut self, status: Value) {
        let types = self.function.results.clone();
        let values = std::iter::once(status).chain(types[1..].iter().map(|&ty| self.zero(ty))).collect();
        self.end(Term::Return(values));
    }

    /// Returns the status unless it is zero.
    pub fn return_if_failed(&mut self, status: Value) {
        let failed = self.cold_block();
        self.within(failed, |b| b.return_failure(status));
        self.leave_if(status, failed);
    }
}
