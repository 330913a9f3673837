//! How values are represented, and the conversions that uses ask for.
//!
//! A value stays as it was computed until a use needs another form, so an int that goes from one list to
//! another is never untagged.

use pydm_wasm_runtime::abi::{code, header, variant};

use super::builder::{Builder, tag};
use crate::ir::{Const, Kinds, Op, Predicate, Type, Value};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Repr {
    Variant,
    Bool,
    Small,
    Real,
    I32,
    I64,
    F32,
}

impl Repr {
    pub fn of(ty: Type) -> Self {
        match ty {
            Type::BOOL => Self::Bool,
            Type::SMALL => Self::Small,
            Type::REAL | Type::F64 => Self::Real,
            Type::I32 => Self::I32,
            Type::I64 => Self::I64,
            Type::F32 => Self::F32,
            Type::Py(_) | Type::Variant | Type::Var => Self::Variant,
        }
    }

    fn machine_type(self) -> Type {
        match self {
            Self::Variant => Type::Variant,
            Self::Bool | Self::I32 => Type::I32,
            Self::Small | Self::I64 => Type::I64,
            Self::Real => Type::F64,
            Self::F32 => Type::F32,
        }
    }
}

/// The type of a variant of these kinds: `I64` if the collector need not see it.
pub fn word_type(kinds: Kinds) -> Type {
    if kinds.within(Kinds::UNBOUND | Kinds::NONE | Kinds::BOOL | Kinds::SMALL) { Type::I64 } else { Type::Variant }
}

pub fn machine_type(ty: Type) -> Type {
    match Repr::of(ty) {
        Repr::Variant => word_type(ty.kinds()),
        repr => repr.machine_type(),
    }
}

#[derive(Clone, Copy, Debug)]
pub enum Form {
    Known(Const),
    Held(Value, Repr),
}

/// A value of the input, as the output has it.
#[derive(Clone, Copy, Debug)]
pub struct Operand {
    pub kinds: Kinds,
    pub form: Form,
}

impl Default for Operand {
    fn default() -> Self {
        Self { kinds: Kinds::UNBOUND, form: Form::Known(Const::Unbound) }
    }
}

impl Operand {
    /// A value in the representation that a type picks.
    pub fn typed(value: Value, ty: Type) -> Self {
        Self { kinds: ty.kinds(), form: Form::Held(value, Repr::of(ty)) }
    }

    pub fn variant(value: Value, kinds: Kinds) -> Self {
        Self { kinds, form: Form::Held(value, Repr::Variant) }
    }

    pub fn object(value: Value) -> Self {
        Self::variant(value, Kinds::ANY)
    }

    pub fn bool(value: Value) -> Self {
        Self::typed(value, Type::BOOL)
    }

    pub fn small(value: Value) -> Self {
        Self::typed(value, Type::SMALL)
    }

    pub fn truth(value: bool) -> Self {
        Self { kinds: Kinds::BOOL, form: Form::Known(Const::Bool(value)) }
    }

    pub fn number(value: i64) -> Self {
        Self { kinds: Kinds::SMALL, form: Form::Known(Const::Int(value)) }
    }

    pub fn constant(self) -> Option<Const> {
        if let Form::Known(constant) = self.form { Some(constant) } else { None }
    }

    pub fn as_int(self) -> Option<i64> {
        self.constant()?.as_int()
    }

    pub fn is_held_as(self, repr: Repr) -> bool {
        matches!(self.form, Form::Held(_, held) if held == repr)
    }

    /// Whether converting to this representation takes no code.
    pub fn is_ready_as(self, repr: Repr) -> bool {
        self.constant().is_some() || self.is_held_as(repr)
    }
}

impl Builder<'_> {
    pub fn variant(&mut self, operand: Operand) -> Value {
        self.convert(operand, Repr::Variant)
    }

    pub fn raw(&mut self, operand: Operand) -> Value {
        self.convert(operand, Repr::Small)
    }

    /// The address of an object.
    pub fn address(&mut self, operand: Operand) -> Value {
        if let Some(constant) = operand.constant() {
            let word = self.cx.data.variant(&self.cx.module.heap, constant);
            return self.i32((word >> 32) as u32);
        }
        let object = self.variant(operand);
        self.payload(object)
    }

    pub fn convert(&mut self, operand: Operand, to: Repr) -> Value {
        use Repr::{Bool, F32, I32, I64, Real, Small, Variant};
        let (value, from) = match operand.form {
            Form::Known(constant) => return self.materialize(constant, to),
            Form::Held(value, from) => (value, from),
        };
        match (from, to) {
            _ if from == to => value,
            (Bool, I32) | (I32, Bool) | (Small | Variant, I64) | (I64, Small | Variant) => value,
            (Small, Variant) => self.with(Op::Shl, value, 1),
            (Variant, Small) => self.with(Op::ShrS, value, 1),
            (Bool, Variant) => self.immediate(value, code::BOOL),
            (I32, Variant) => self.immediate(value, code::I32),
            (Variant, Bool | I32) => self.payload(value),
            (Real, Variant) => self.box_float(value),
            (Variant, Real) if operand.kinds.intersects(Kinds::REAL) => self.unbox_float(value),
            (F32, Variant) => {
                let bits = self.op(Op::Bitcast, &[value], Type::I32);
                self.immediate(bits, code::F32)
            }
            (Variant, F32) => {
                let bits = self.payload(value);
                self.op(Op::Bitcast, &[bits], Type::F32)
            }
            (Small | I64, I32) => self.wrap(value),
            (Bool | I32, Small | I64) => self.op(Op::ExtendS, &[value], Type::I64),
            (F32, Real) | (Real, F32) => self.op(Op::FloatResize, &[value], to.machine_type()),
            // No value has both types, so this code never runs.
            _ => self.zero(to.machine_type()),
        }
    }

    fn materialize(&mut self, constant: Const, to: Repr) -> Value {
        let ty = to.machine_type();
        match (constant, to) {
            (Const::Float(_), Repr::Real | Repr::F32) => self.constant(constant, ty),
            (_, Repr::Real | Repr::F32) => self.zero(ty),
            (Const::Int(value), _) if to != Repr::Variant => self.int(ty, value),
            (Const::Bool(value), _) if to != Repr::Variant => self.int(ty, value.into()),
            (Const::Func(func), _) if to != Repr::Variant => self.int(ty, self.cx.data.table_index(func).into()),
            (_, Repr::Variant | Repr::I64) => {
                let word = self.cx.data.variant(&self.cx.module.heap, constant);
                self.word(word)
            }
            _ => self.zero(ty),
        }
    }

    fn immediate(&mut self, payload: Value, code: u32) -> Value {
        let tag = self.int(Type::I64, tag(code));
        self.pack(payload, tag, Type::I64)
    }

    fn box_float(&mut self, value: Value) -> Value {
        if self.is_cold() {
            return self.allocate("float_box", &[value], &[Type::Variant])[0];
        }
        let bits = self.op(Op::Bitcast, &[value], Type::I64);
        let biased = self.with(Op::AddI, bits, variant::FLOAT_BIAS as i64);
        let word = self.with(Op::Rotl, biased, variant::FLOAT_ROTATION.into());
        let ((done, boxed), slow) = (self.join(Type::Variant), self.cold_block());
        let fits = self.is_immediate_float(word);
        self.leave_unless(fits, slow);
        self.within(slow, |b| {
            let object = b.allocate("float_box", &[value], &[Type::Variant]);
            b.jump(done, &object);
        });
        self.enter(done, &[word]);
        boxed
    }

    fn unbox_float(&mut self, word: Value) -> Value {
        let ((done, value), slow) = (self.join(Type::F64), self.cold_block());
        let immediate = self.has_bits(word, (variant::TAG_FLOAT ^ variant::TAG_CODED) as i64);
        self.leave_unless(immediate, slow);
        self.within(slow, |b| {
            let address = b.payload(word);
            let stored = b.load(address, header::SIZE, Type::F64);
            b.jump(done, &[stored]);
        });
        let biased = self.with(Op::Rotr, word, variant::FLOAT_ROTATION.into());
        let bits = self.with(Op::SubI, biased, variant::FLOAT_BIAS as i64);
        let float = self.op(Op::Bitcast, &[bits], Type::F64);
        self.enter(done, &[float]);
        value
    }

    pub fn is_immediate_float(&mut self, word: Value) -> Value {
        let low = self.wrap(word);
        let bits = self.with(Op::And, low, 3);
        self.compare_with(Predicate::Eq, bits, variant::TAG_FLOAT as i64)
    }

    /// `box` and `cast`. They differ from an implicit conversion only for PyDM's `i64`, which is a heap object.
    pub fn rebox(&mut self, operand: Operand, from: Type, to: Type) -> Operand {
        let is_object = |ty: Type| ty.is_python() && Repr::of(ty) == Repr::Variant;
        if from == Type::I64 && is_object(to) {
            let value = self.convert(operand, Repr::I64);
            Operand::object(self.allocate("i64_box", &[value], &[Type::Variant])[0])
        } else if to == Type::I64 && is_object(from) {
            let address = self.address(operand);
            Operand::typed(self.load(address, header::SIZE, Type::I64), to)
        } else if from.is_python() && to == Type::Variant {
            Operand::object(self.variant(operand))
        } else {
            operand
        }
    }
}
