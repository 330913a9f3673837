//! Keeps the remainders that hashes and random generators take from making big ints.
//!
//! ```text
//! x % 2**64          =>    x & (2**64 - 1)
//! (a * b + c) % m    =>    one primitive, where the product is likely to be big
//! ```
//!
//! Leaves what it replaces for dead-code removal.

use num_bigint::BigInt;
use rustc_hash::FxHashMap;
use smallvec::smallvec;

use crate::ir::{Attr, BlockId, Const, Function, Heap, Inst, Module, Op, Type, Value};

/// Lowering masks by smaller powers itself, and their dividends are rarely big.
const LEAST_MASK_BITS: u64 = 16;
/// The product of two residues of a larger modulus is mostly not a small int.
const LARGE_MODULUS: i64 = 1 << 32;

/// The place of an `int.mod`. What is added goes before it.
struct Place<'a> {
    function: &'a mut Function,
    heap: &'a mut Heap,
    block: BlockId,
    definitions: &'a FxHashMap<Value, Inst>,
}

impl Place<'_> {
    fn constant(&mut self, value: Const, beside: &Inst) -> Value {
        let ty = Type::Py(self.heap.kinds(value));
        self.function.push1(self.block, Op::Constant, Attr::Const(value), &[], ty, beside.loc)
    }

    fn modulus(&self, inst: &Inst) -> Option<Const> {
        self.definitions.get(&inst.args[1])?.constant()
    }

    /// The operands of the op that makes this value, if that is `op` and may give a big int.
    fn operands(&self, value: Value, op: Op) -> Option<[Value; 2]> {
        let inst =
            self.definitions.get(&value).filter(|inst| inst.op == op && self.function.values[value] == Type::INT);
        inst.map(|inst| [inst.args[0], inst.args[1]])
    }
}

fn each_remainder(module: &mut Module, rewrite: fn(&mut Place, &mut Inst) -> Option<()>) {
    let has_remainder = |function: &Function| function.insts().any(|inst| inst.op == Op::IntMod);
    for function in module.funcs.values_mut().filter(|function| !function.traits.generic && has_remainder(function)) {
        let inputs = function.insts().filter(|inst| matches!(inst.op, Op::Constant | Op::IntAdd | Op::IntMul));
        let definitions = inputs.map(|inst| (inst.result(), inst.clone())).collect();
        for block in function.blocks.keys() {
            for mut inst in std::mem::take(&mut function.blocks[block].insts) {
                if inst.op == Op::IntMod {
                    rewrite(
                        &mut Place { function, heap: &mut module.heap, block, definitions: &definitions },
                        &mut inst,
                    );
                }
                function.blocks[block].insts.push(inst);
            }
        }
    }
}

pub fn use_masks(module: &mut Module) {
    each_remainder(module, |place, inst| {
        let modulus = match place.modulus(inst)? {
            Const::Big(big) => place.heap.big(big).clone(),
            small => small.as_int()?.into(),
        };
        let bits = modulus.trailing_zeros().filter(|&bits| bits >= LEAST_MASK_BITS)?;
        let mask = (modulus == BigInt::from(1) << bits).then(|| place.heap.int(modulus - 1))?;
        (inst.op, inst.args[1]) = (Op::IntAnd, place.constant(mask, inst));
        Some(())
    });
}

/// A cold remainder is in the slow copy of a loop, which runs when a product has not fitted.
pub fn join_products(module: &mut Module) {
    each_remainder(module, |place, inst| {
        let is_likely = match place.modulus(inst) {
            Some(modulus) => modulus.as_int()? > LARGE_MODULUS,
            None => place.function.blocks[place.block].cold,
        };
        let dividend = is_likely.then_some(inst.args[0])?;
        let ([left, right], addend) = match place.operands(dividend, Op::IntAdd) {
            Some([a, b]) => {
                [(a, b), (b, a)].into_iter().find_map(|(a, b)| Some((place.operands(a, Op::IntMul)?, b)))?
            }
            None => (place.operands(dividend, Op::IntMul)?, place.constant(Const::Int(0), inst)),
        };
        (inst.op, inst.attr) = (Op::Runtime, Attr::Name(place.heap.intern("int_mul_add_mod")));
        inst.args = smallvec![left, right, addend, inst.args[1]];
        Some(())
    });
}
