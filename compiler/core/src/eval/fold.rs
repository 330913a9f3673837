//! The constant folder: ops and primitives on numbers and text, with the run time's results.

use num_bigint::BigInt;
use num_integer::Integer;
use num_traits::Zero;
use pydm_wasm_runtime::abi;

use crate::ir::{Const, Heap, Op, Text};

/// Larger results are left for run time.
const MAX_BITS: u64 = 1 << 13;
/// From xxHash, of which CPython's hash of a tuple is a variant.
const PRIME_1: u64 = 11_400_714_785_074_694_791;
const PRIME_2: u64 = 14_029_467_366_897_019_727;
const PRIME_5: u64 = 2_870_177_450_012_600_261;

fn big(heap: &Heap, value: Const) -> Option<BigInt> {
    match value {
        Const::Int(small) => Some(small.into()),
        Const::Big(big) => Some(heap.big(big).clone()),
        _ => None,
    }
}

fn text(value: Const) -> Option<Text> {
    if let Const::Str(text) | Const::Bytes(text) = value { Some(text) } else { None }
}

fn small_ints(op: Op, a: i64, b: i64) -> Option<Const> {
    let exact = match op {
        Op::IntEq => return Some(Const::Bool(a == b)),
        Op::IntLt => return Some(Const::Bool(a < b)),
        Op::IntLe => return Some(Const::Bool(a <= b)),
        Op::IntAdd => a + b,
        Op::IntSub => a - b,
        Op::IntMul => a.checked_mul(b)?,
        Op::IntAnd => a & b,
        _ => return None,
    };
    (abi::variant::SMALL_MIN..=abi::variant::SMALL_MAX).contains(&exact).then_some(Const::Int(exact))
}

fn ints(heap: &mut Heap, op: Op, left: Const, right: Const) -> Option<Const> {
    let (a, b) = (big(heap, left)?, big(heap, right)?);
    let shift = || u32::try_from(right.as_int()?).ok();
    let exact = match op {
        Op::IntEq => return Some(Const::Bool(a == b)),
        Op::IntLt => return Some(Const::Bool(a < b)),
        Op::IntLe => return Some(Const::Bool(a <= b)),
        Op::InBounds => return Some(Const::Bool(a >= BigInt::ZERO && a < b)),
        Op::IntAdd => a + b,
        Op::IntSub => a - b,
        Op::IntMul => a * b,
        Op::IntFloorDiv if !b.is_zero() => a.div_floor(&b),
        Op::IntMod if !b.is_zero() => a.mod_floor(&b),
        Op::IntAnd => a & b,
        Op::IntOr => a | b,
        Op::IntXor => a ^ b,
        Op::IntShl => a << shift().filter(|&count| u64::from(count) <= MAX_BITS)?,
        Op::IntShr => a >> shift()?,
        _ => return None,
    };
    (exact.bits() <= MAX_BITS).then(|| heap.int(exact))
}

/// The sign and payload of a new NaN depend on the machine, so the folder picks them.
fn number(value: f64) -> Option<Const> {
    Some(Const::float(if value.is_nan() { f64::NAN } else { value }))
}

fn floats(op: Op, a: f64, b: f64) -> Option<Const> {
    number(match op {
        Op::FloatEq => return Some(Const::Bool(a == b)),
        Op::FloatLt => return Some(Const::Bool(a < b)),
        Op::FloatLe => return Some(Const::Bool(a <= b)),
        Op::FloatCopysign => return Some(Const::float(a.copysign(b))),
        Op::FloatAdd => a + b,
        Op::FloatSub => a - b,
        Op::FloatMul => a * b,
        Op::FloatDiv => a / b,
        _ => return None,
    })
}

fn float(op: Op, a: f64) -> Option<Const> {
    number(match op {
        Op::FloatToSmall => return (a.abs() < abi::variant::SMALL_MAX as f64).then_some(Const::Int(a as i64)),
        Op::FloatNeg => return Some(Const::float(-a)),
        Op::FloatAbs => return Some(Const::float(a.abs())),
        Op::FloatSqrt => a.sqrt(),
        Op::FloatFloor => a.floor(),
        Op::FloatCeil => a.ceil(),
        Op::FloatTrunc => a.trunc(),
        Op::FloatNearest => a.round_ties_even(),
        _ => return None,
    })
}

/// The result of an op that reads nothing mutable, or `None` if it is not known.
pub fn op(heap: &mut Heap, op: Op, args: &[Const]) -> Option<Const> {
    match (op, args) {
        (Op::Is, [a, b]) => Some(Const::Bool(a == b)),
        (Op::Not, &[Const::Bool(a)]) => Some(Const::Bool(!a)),
        (Op::IsSmall, [a]) => Some(Const::Bool(matches!(a, Const::Int(_)))),
        (Op::BoolToInt, &[Const::Bool(a)]) => Some(Const::Int(a.into())),
        (Op::SmallToFloat, &[Const::Int(a)]) => Some(Const::float(a as f64)),
        (Op::TextLen, &[a]) => Some(Const::Int(heap.units(text(a)?).len() as i64)),
        (Op::TextAt, &[a, Const::Int(index)]) => Some(Const::Int((*heap.units(text(a)?).get(index as usize)?).into())),
        (Op::TupleLen, &[a @ Const::Obj(_)]) => Some(Const::Int(heap.items(a).len() as i64)),
        (Op::TupleGet, &[a, Const::Int(index)]) => heap.items(a).get(index as usize).copied(),
        (_, &[Const::Float(a)]) => float(op, f64::from_bits(a)),
        (_, &[Const::Float(a), Const::Float(b)]) => floats(op, f64::from_bits(a), f64::from_bits(b)),
        (_, &[left @ Const::Int(a), right @ Const::Int(b)]) => {
            small_ints(op, a, b).or_else(|| ints(heap, op, left, right))
        }
        (_, &[left, right]) => ints(heap, op, left, right),
        _ => None,
    }
}

/// An int in two's complement, cut to 64 bits.
pub fn low_bits(heap: &Heap, value: Const) -> Option<u64> {
    u64::try_from(big(heap, value)? & BigInt::from(u64::MAX)).ok()
}

fn hash_step(state: u64, lane: u64) -> u64 {
    state.wrapping_add(lane.wrapping_mul(PRIME_2)).rotate_left(31).wrapping_mul(PRIME_1)
}

fn hash_finish(state: u64, length: u64) -> i64 {
    let hash = state.wrapping_add(length ^ PRIME_5 ^ 3_527_539) as i64;
    if hash == -1 { 1_546_275_796 } else { hash }
}

/// The result of a primitive on numbers and text, or `None` if it is not known.
pub fn primitive(heap: &mut Heap, name: &str, args: &[Const]) -> Option<Const> {
    use Const::{Float, Int};
    let hash = match (name, args) {
        ("int_to_text", &[value, Int(base @ 2..=36)]) => {
            let digits = big(heap, value)?.to_str_radix(base as u32);
            return Some(heap.str(&digits));
        }
        ("int_bit_length", &[value]) => return Some(Int(big(heap, value)?.bits() as i64)),
        ("hash_start", []) => return Some(Float(PRIME_5)),
        ("hash_step", &[Float(state), lane]) => return Some(Float(hash_step(state, low_bits(heap, lane)?))),
        ("hash_finish", &[Float(state), Int(length)]) => hash_finish(state, length as u64),
        ("hash_pair", &[first, second]) => {
            let state = hash_step(PRIME_5, low_bits(heap, first)?);
            hash_finish(hash_step(state, low_bits(heap, second)?), 2)
        }
        _ => return super::text::primitive(heap, name, args),
    };
    Some(heap.int(hash.into()))
}
