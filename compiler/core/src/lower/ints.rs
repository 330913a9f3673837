//! Exact ints: inline code for small ones, and a primitive for the rest.
//!
//! A tagged small int is twice its value, so adding, comparing and bitwise ops work on it directly, and
//! overflow of 63 bits is overflow of the word.

use pydm_wasm_runtime::abi::variant::{SMALL_MAX, SMALL_MIN};

use super::builder::Builder;
use super::convert::{Operand, Repr, word_type};
use crate::ir::{BlockId, Const, Kinds, Op, Predicate, Type, Value};

/// The bits that are clear in a tagged int from 0 to 2^31 - 1.
const BEYOND_31_BITS: i64 = !0xffff_fffe;
/// The bits that are clear in a tagged int from 0 to 2^32 - 1.
const BEYOND_32_BITS: i64 = !0x1_ffff_fffe;
/// Below 2^62 by far more than a float multiplication can be off.
pub const SAFE_PRODUCT: f64 = 4.6e18;

fn is_small(operand: Operand) -> bool {
    !operand.kinds.intersects(Kinds::BIG)
}

/// The representation in which two small ints are cheapest to combine.
fn common_repr(left: Operand, right: Operand) -> Repr {
    if left.is_held_as(Repr::Small) || right.is_held_as(Repr::Small) { Repr::Small } else { Repr::Variant }
}

fn tagged(value: Value) -> Operand {
    Operand::variant(value, Kinds::SMALL)
}

/// One operation, with the block that its fast path leaves to.
#[derive(Clone, Copy)]
struct Operation {
    op: Op,
    left: Operand,
    right: Operand,
    /// The result is proved to be small.
    fits: bool,
    slow: BlockId,
}

impl Builder<'_> {
    pub fn arithmetic(&mut self, op: Op, mut left: Operand, mut right: Operand, result: Kinds) -> Operand {
        if matches!(op, Op::IntAdd | Op::IntMul) && left.as_int().is_some() {
            std::mem::swap(&mut left, &mut right);
        }
        if matches!(op, Op::IntShl | Op::IntShr) {
            right.kinds = Kinds::SMALL;
        }
        let small = is_small(left) && is_small(right);
        let fits = !result.intersects(Kinds::BIG)
            || match op {
                Op::IntMod => is_small(right),
                Op::IntAnd => small || [left, right].iter().any(|mask| mask.as_int().is_some_and(|mask| mask >= 0)),
                Op::IntOr | Op::IntXor | Op::IntShr => small,
                Op::IntFloorDiv => small && right.as_int().is_some_and(|divisor| divisor != -1),
                _ => false,
            };
        let kinds = if fits { Kinds::SMALL } else { Kinds::INT };
        let always_fast = small && fits;
        if self.is_cold() && !always_fast {
            return self.call_primitive(op, left, right, kinds);
        }

        let operation = Operation { op, left, right, fits, slow: self.cold_block() };
        let fast = match op {
            Op::IntAdd | Op::IntSub => self.add(operation),
            Op::IntMul => self.multiply(operation),
            Op::IntFloorDiv | Op::IntMod => self.divide(operation),
            Op::IntShl => self.shift_left(operation),
            Op::IntShr => self.shift_right(operation),
            Op::IntAnd => self.combine(Op::And, operation),
            Op::IntOr => self.combine(Op::Or, operation),
            _ => self.combine(Op::Xor, operation),
        };
        if always_fast {
            return fast;
        }
        let repr = if fits && fast.is_held_as(Repr::Small) { Repr::Small } else { Repr::Variant };
        let (done, value) = self.join(word_type(kinds));
        self.within(operation.slow, |b| {
            let exact = b.call_primitive(op, left, right, kinds);
            let exact = b.convert(exact, repr);
            b.jump(done, &[exact]);
        });
        let fast = self.convert(fast, repr);
        self.enter(done, &[fast]);
        if repr == Repr::Small { Operand::small(value) } else { Operand::variant(value, kinds) }
    }

    fn call_primitive(&mut self, op: Op, left: Operand, right: Operand, kinds: Kinds) -> Operand {
        let left = self.variant(left);
        let right = if matches!(op, Op::IntShl | Op::IntShr) { self.raw(right) } else { self.variant(right) };
        let name = op.name().replace('.', "_");
        Operand::variant(self.allocate(&name, &[left, right], &[word_type(kinds)])[0], kinds)
    }

    /// Leaves if either operand is a big int.
    fn require_small(&mut self, left: Operand, right: Operand, slow: BlockId) {
        let mut words = None;
        for operand in [left, right].into_iter().filter(|&operand| !is_small(operand)) {
            let word = self.variant(operand);
            words = Some(words.map_or(word, |first| self.binary(Op::Or, first, word)));
        }
        if let Some(words) = words {
            let big = self.has_bits(words, 1);
            self.leave_if(big, slow);
        }
    }

    /// An op that works on tagged and on raw ints alike, and does not overflow.
    fn combine(&mut self, op: Op, Operation { left, right, slow, .. }: Operation) -> Operand {
        self.require_small(left, right, slow);
        let repr = if is_small(left) && is_small(right) { common_repr(left, right) } else { Repr::Variant };
        let (left, right) = (self.convert(left, repr), self.convert(right, repr));
        let value = self.binary(op, left, right);
        if repr == Repr::Small { Operand::small(value) } else { tagged(value) }
    }

    fn add(&mut self, operation: Operation) -> Operand {
        let Operation { left, right, slow, .. } = operation;
        let op = if operation.op == Op::IntAdd { Op::AddI } else { Op::SubI };
        if operation.fits {
            return self.combine(op, operation);
        }
        self.require_small(left, right, slow);
        let (a, b) = (self.variant(left), self.variant(right));
        let sum = self.binary(op, a, b);
        let overflowed = if let Some(step) = right.as_int() {
            let rises = (step >= 0) == (op == Op::AddI);
            self.compare(if rises { Predicate::Slt } else { Predicate::Sgt }, sum, a)
        } else {
            let changed = self.binary(Op::Xor, a, sum);
            let other = self.binary(Op::Xor, b, if op == Op::AddI { sum } else { a });
            let both = self.binary(Op::And, changed, other);
            self.compare_with(Predicate::Slt, both, 0)
        };
        self.leave_if(overflowed, slow);
        tagged(sum)
    }

    /// Leaves unless the operand is a small int from `-limit` to `limit`, and gives it tagged.
    fn require_magnitude(&mut self, operand: Operand, limit: i64, slow: BlockId) -> Value {
        let word = self.variant(operand);
        let shifted = self.with(Op::AddI, word, 2 * limit);
        // The rotation makes a big int's tag the top bit.
        let distance = self.with(Op::Rotr, shifted, 1);
        let outside = self.compare_with(Predicate::Ugt, distance, 2 * limit);
        self.leave_if(outside, slow);
        word
    }

    fn multiply(&mut self, Operation { left, right, fits, slow, .. }: Operation) -> Operand {
        if fits {
            self.require_small(left, right, slow);
            let (a, b) = (self.raw(left), self.raw(right));
            return Operand::small(self.binary(Op::MulI, a, b));
        }
        if let Some(factor) = right.as_int() {
            let word = self.require_magnitude(left, SMALL_MAX / factor.saturating_abs().max(1), slow);
            return tagged(self.with(Op::MulI, word, factor));
        }
        // Wasm has no overflow flag. Two factors of 31 bits are safe, and a float product decides the rest.
        let (a, b) = (self.variant(left), self.variant(right));
        let (safe, wide) = (self.new_block(), self.new_block());
        let words = self.binary(Op::Or, a, b);
        let is_wide = self.has_bits(words, BEYOND_31_BITS);
        self.leave_if(is_wide, wide);
        self.within(wide, |builder| {
            builder.require_small(left, right, slow);
            let [x, y] = [a, b].map(|word| builder.op(Op::IntToFloat, &[word], Type::F64));
            let product = builder.binary(Op::MulF, x, y);
            let magnitude = builder.op(Op::AbsF, &[product], Type::F64);
            let limit = builder.constant(Const::float(4.0 * SAFE_PRODUCT), Type::F64);
            let fits = builder.compare(Predicate::Slt, magnitude, limit);
            builder.leave_unless(fits, slow);
            builder.jump(safe, &[]);
        });
        self.enter(safe, &[]);
        let factor = self.raw(right);
        tagged(self.binary(Op::MulI, a, factor))
    }

    fn divide(&mut self, operation: Operation) -> Operand {
        let Operation { left, right, fits, slow, .. } = operation;
        let is_modulo = operation.op == Op::IntMod;
        if let Some(divisor) = right.as_int().filter(|&divisor| divisor > 0) {
            return self.divide_by_constant(operation, divisor);
        }
        let ((done, value), wide) = (self.join(Type::I64), self.new_block());
        let (a, b) = (self.variant(left), self.variant(right));
        let words = self.binary(Op::Or, a, b);
        let is_wide = self.has_bits(words, BEYOND_32_BITS);
        self.leave_if(is_wide, wide);
        self.within(wide, |b| {
            b.require_small(left, right, slow);
            let (x, y) = (b.raw(left), b.raw(right));
            if !fits && !is_modulo {
                // Only this dividend, over -1, has a quotient that is not small.
                let is_lowest = b.compare_with(Predicate::Eq, x, SMALL_MIN);
                b.leave_if(is_lowest, slow);
            }
            let floored = b.divide_signed(x, y, is_modulo);
            b.jump(done, &[floored]);
        });
        let [x, y] = [left, right].map(|operand| {
            let raw = self.raw(operand);
            self.wrap(raw)
        });
        let narrow = self.binary(if is_modulo { Op::RemU } else { Op::DivU }, x, y);
        let result = self.extend(narrow);
        self.enter(done, &[result]);
        Operand::small(value)
    }

    /// Wasm truncates but Python floors: `-7 // 2` is -4, and `-7 % 2` is 1.
    fn divide_signed(&mut self, x: Value, y: Value, is_modulo: bool) -> Value {
        let (truncated, remainder) = if is_modulo {
            let remainder = self.binary(Op::RemS, x, y);
            (remainder, remainder)
        } else {
            let quotient = self.binary(Op::DivS, x, y);
            let whole = self.binary(Op::MulI, quotient, y);
            (quotient, self.binary(Op::SubI, x, whole))
        };
        let signs = self.binary(Op::Xor, remainder, y);
        let differ = self.with(Op::ShrS, signs, 63);
        let step = if is_modulo { self.binary(Op::And, differ, y) } else { differ };
        let floored = self.binary(Op::AddI, truncated, step);
        let inexact = self.compare_with(Predicate::Ne, remainder, 0);
        self.op(Op::Select, &[inexact, floored, truncated], Type::I64)
    }

    fn divide_by_constant(&mut self, operation: Operation, divisor: i64) -> Operand {
        if divisor.count_ones() == 1 {
            return match operation.op {
                Op::IntMod => self.combine(Op::And, Operation { right: Operand::number(divisor - 1), ..operation }),
                _ => {
                    self.shift_right(Operation { right: Operand::number(divisor.trailing_zeros().into()), ..operation })
                }
            };
        }
        self.require_small(operation.left, operation.right, operation.slow);
        // For a negative x, `x // d` is `~(~x // d)`. Engines turn the unsigned division into a product.
        let x = self.raw(operation.left);
        let sign = self.with(Op::ShrS, x, 63);
        let folded = self.binary(Op::Xor, x, sign);
        let divided = self.with(Op::DivU, folded, divisor);
        let quotient = self.binary(Op::Xor, divided, sign);
        if operation.op == Op::IntFloorDiv {
            return Operand::small(quotient);
        }
        let whole = self.with(Op::MulI, quotient, divisor);
        Operand::small(self.binary(Op::SubI, x, whole))
    }

    fn shift_left(&mut self, Operation { left, right, fits, slow, .. }: Operation) -> Operand {
        let count = self.raw(right);
        if fits {
            self.require_small(left, right, slow);
            let repr = if left.is_held_as(Repr::Variant) { Repr::Variant } else { Repr::Small };
            let value = self.convert(left, repr);
            let shifted = self.binary(Op::Shl, value, count);
            return if repr == Repr::Small { Operand::small(shifted) } else { tagged(shifted) };
        }
        if let Some(bits @ 0..62) = right.as_int() {
            let word = self.require_magnitude(left, SMALL_MAX >> bits, slow);
            return tagged(self.binary(Op::Shl, word, count));
        }
        self.require_small(left, right, slow);
        let too_far = self.compare_with(Predicate::Ugt, count, 63);
        self.leave_if(too_far, slow);
        let word = self.variant(left);
        let shifted = self.binary(Op::Shl, word, count);
        let restored = self.binary(Op::ShrS, shifted, count);
        let lost_bits = self.compare(Predicate::Ne, restored, word);
        self.leave_if(lost_bits, slow);
        tagged(shifted)
    }

    fn shift_right(&mut self, Operation { left, right, slow, .. }: Operation) -> Operand {
        self.require_small(left, right, slow);
        // Wasm takes the count modulo 64.
        let count = match right.as_int() {
            Some(count) => self.int(Type::I64, count.min(63)),
            None => {
                let (count, most) = (self.raw(right), self.int(Type::I64, 63));
                let within = self.compare(Predicate::Ult, count, most);
                self.op(Op::Select, &[within, count, most], Type::I64)
            }
        };
        let value = self.raw(left);
        Operand::small(self.binary(Op::ShrS, value, count))
    }

    pub fn compare_ints(&mut self, predicate: Predicate, left: Operand, right: Operand) -> Operand {
        let small = is_small(left) && is_small(right);
        let repr = if small { common_repr(left, right) } else { Repr::Variant };
        let (a, b) = (self.convert(left, repr), self.convert(right, repr));
        // A small int never equals a big one.
        if small || predicate == Predicate::Eq && (is_small(left) || is_small(right)) {
            return Operand::bool(self.compare(predicate, a, b));
        }
        let exactly = |builder: &mut Self| {
            let order = builder.runtime("int_compare", &[a, b], &[Type::I32])[0];
            builder.compare_with(predicate, order, 0)
        };
        if self.is_cold() {
            return Operand::bool(exactly(self));
        }
        let ((done, holds), slow) = (self.join(Type::I32), self.cold_block());
        self.require_small(left, right, slow);
        self.within(slow, |builder| {
            let exact = exactly(builder);
            builder.jump(done, &[exact]);
        });
        let fast = self.compare(predicate, a, b);
        self.enter(done, &[fast]);
        Operand::bool(holds)
    }

    pub fn in_bounds(&mut self, index: Operand, length: Operand) -> Operand {
        let index = if is_small(index) {
            self.raw(index)
        } else {
            // This makes a big or negative int at least 2^62, which is more than any length.
            let word = self.variant(index);
            self.with(Op::Rotr, word, 1)
        };
        let length = self.raw(length);
        Operand::bool(self.compare(Predicate::Ult, index, length))
    }
}
