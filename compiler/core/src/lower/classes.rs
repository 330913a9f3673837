//! Identity and type tests, which fold where the operands' kinds decide them.

use pydm_wasm_runtime::abi::{class, code, variant};

use super::builder::{Builder, tag, target};
use super::convert::{Operand, Repr};
use crate::ir::{Const, Kinds, ObjId, Op, Predicate, Type, Value};

/// The kinds that have a class to themselves, with its type code.
const CODES: [(Kinds, u32); 9] = [
    (Kinds::NONE, code::NONE),
    (Kinds::BOOL, code::BOOL),
    (Kinds::INT, code::INT),
    (Kinds::REAL, code::FLOAT),
    (Kinds::STR, code::STR),
    (Kinds::BYTES, code::BYTES),
    (Kinds::TUPLE, code::TUPLE),
    (Kinds::LIST, code::LIST),
    (Kinds::DICT, code::DICT),
];

fn kinds_of(code: u32) -> Option<Kinds> {
    CODES.iter().find(|pair| pair.1 == code).map(|pair| pair.0)
}

fn known_class(operand: Operand) -> Option<ObjId> {
    operand.constant()?.as_obj()
}

impl Builder<'_> {
    pub fn identical(&mut self, left: Operand, right: Operand) -> Operand {
        let mut shared = left.kinds & right.kinds;
        if shared == Kinds::EMPTY {
            return Operand::truth(false);
        }
        if let Some((left, right)) = left.constant().zip(right.constant()) {
            return Operand::truth(left == right);
        }
        for repr in [Repr::Bool, Repr::Small, Repr::Real] {
            if left.kinds == right.kinds && Repr::of(Type::Py(shared)) == repr {
                let [a, b] = [left, right].map(|operand| {
                    let value = self.convert(operand, repr);
                    if repr == Repr::Real { self.op(Op::Bitcast, &[value], Type::I64) } else { value }
                });
                return Operand::bool(self.compare(Predicate::Eq, a, b));
            }
        }
        if let Some(Const::Float(bits)) = left.constant().or(right.constant())
            && variant::float(f64::from_bits(bits)).is_some()
        {
            shared = shared - Kinds::REAL;
        }
        let (a, b) = (self.variant(left), self.variant(right));
        let same = self.compare(Predicate::Eq, a, b);
        if !shared.intersects(Kinds::BIG | Kinds::REAL | Kinds::STR | Kinds::BYTES) {
            return Operand::bool(same);
        }
        self.unless_known(same, |builder| builder.runtime("identical", &[a, b], &[Type::I32])[0])
    }

    /// True if `quick` holds, and else what `decide` computes.
    fn unless_known(&mut self, quick: Value, decide: impl FnOnce(&mut Self) -> Value) -> Operand {
        let ((done, holds), yes) = (self.join(Type::I32), self.i32(1));
        self.leave_if(quick, target(done, &[yes]));
        let decided = decide(self);
        self.enter(done, &[decided]);
        Operand::bool(holds)
    }

    fn has_code(&mut self, word: Value, code: u32) -> Value {
        let low = self.wrap(word);
        self.compare_with(Predicate::Eq, low, tag(code))
    }

    /// Whether the operand has one of these kinds, which do not include `OTHER`.
    pub fn has_kinds(&mut self, operand: Operand, kinds: Kinds) -> Operand {
        let possible = operand.kinds & kinds;
        if possible == Kinds::EMPTY || possible == operand.kinds {
            return Operand::truth(possible != Kinds::EMPTY);
        }
        let word = self.variant(operand);
        let mut tests = Vec::new();
        if possible.intersects(Kinds::SMALL) {
            let bit = self.with(Op::And, word, 1);
            tests.push(self.compare_with(Predicate::Eq, bit, 0));
        }
        if possible.intersects(Kinds::REAL) {
            tests.push(self.is_immediate_float(word));
        }
        for (kind, code) in CODES {
            let (kind, code) = match kind {
                Kinds::INT => (Kinds::BIG, code::BIG_INT),
                Kinds::REAL => (kind, code::HEAP_FLOAT),
                _ => (kind, code),
            };
            if possible.intersects(kind) {
                tests.push(self.has_code(word, code));
            }
        }
        tests.into_iter().reduce(|a, b| self.binary(Op::Or, a, b)).map_or(Operand::truth(false), Operand::bool)
    }

    pub fn has_type(&mut self, operand: Operand, class: Operand) -> Operand {
        let Some(class) = known_class(class) else {
            let (word, class) = (self.variant(operand), self.variant(class));
            let actual = self.runtime("type_of", &[word], &[Type::Variant])[0];
            return Operand::bool(self.compare(Predicate::Eq, actual, class));
        };
        let code = self.cx.module.heap.type_code(class);
        match kinds_of(code) {
            Some(kinds) => self.has_kinds(operand, kinds),
            None if code == code::UNBOUND || !operand.kinds.intersects(Kinds::OTHER) => Operand::truth(false),
            None => {
                let word = self.variant(operand);
                Operand::bool(self.has_code(word, code))
            }
        }
    }

    pub fn is_instance(&mut self, operand: Operand, class: Operand) -> Operand {
        let search = |builder: &mut Self| {
            let args = [builder.variant(operand), builder.variant(class)];
            builder.runtime("is_instance", &args, &[Type::I32])[0]
        };
        let Some(known) = known_class(class) else { return Operand::bool(search(self)) };
        let heap = &self.cx.module.heap;
        let is_final = heap.word(known, class::FLAGS).as_int().is_some_and(|flags| flags & class::FINAL != 0);
        let has_no_subclass = !operand.kinds.intersects(Kinds::OTHER);
        match heap.type_code(known) {
            code::INT if has_no_subclass => self.has_kinds(operand, Kinds::INT | Kinds::BOOL),
            code::OBJECT => Operand::bool(search(self)),
            _ if is_final || has_no_subclass => self.has_type(operand, class),
            _ if self.is_cold() => Operand::bool(search(self)),
            _ => {
                let exact = self.has_type(operand, class);
                let exact = self.convert(exact, Repr::Bool);
                self.unless_known(exact, search)
            }
        }
    }

    pub fn is_function(&mut self, operand: Operand) -> Operand {
        if !operand.kinds.intersects(Kinds::OTHER) {
            return Operand::truth(false);
        }
        let word = self.variant(operand);
        let low = self.wrap(word);
        let offset = self.with(Op::SubI, low, tag(code::FUNCTION));
        // The rotation makes the offset of a number huge.
        let index = self.with(Op::Rotr, offset, 2);
        Operand::bool(self.compare_with(Predicate::Ule, index, (code::METHOD_DESCRIPTOR - code::FUNCTION).into()))
    }

    /// The `tag` of a class's instances.
    pub fn instance_tag(&mut self, class: Operand) -> Value {
        if let Some(class) = known_class(class) {
            return self.int(Type::I64, tag(self.cx.module.heap.type_code(class)));
        }
        let class = self.variant(class);
        let doubled = self.load_word(class, class::CODE, Type::I64);
        let shifted = self.with(Op::Shl, doubled, 1);
        self.with(Op::Or, shifted, variant::TAG_CODED as i64)
    }
}
