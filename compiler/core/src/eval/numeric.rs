//! Wasm's arithmetic, on words that hold an `i32` zero-extended and a float as its bits.

use wasmparser::Operator::{self, *};

/// The sign and payload of a new NaN depend on the machine.
fn float(value: f64) -> u64 {
    if value.is_nan() { f64::NAN } else { value }.to_bits()
}

/// `None` if the operator is of another kind.
pub fn unary(op: &Operator, a: u64) -> Option<u64> {
    let real = f64::from_bits(a);
    Some(match op {
        I32Eqz | I64Eqz => (a == 0).into(),
        I32Clz => (a as u32).leading_zeros().into(),
        I32Ctz => (a as u32).trailing_zeros().into(),
        I64Clz => a.leading_zeros().into(),
        I64Ctz => a.trailing_zeros().into(),
        I32Popcnt | I64Popcnt => a.count_ones().into(),
        I32Extend8S => (a as i8 as u32).into(),
        I32Extend16S => (a as i16 as u32).into(),
        I64Extend8S => a as i8 as u64,
        I64Extend16S => a as i16 as u64,
        I64Extend32S | I64ExtendI32S => a as i32 as u64,
        I32WrapI64 => (a as u32).into(),
        I64ExtendI32U | I64ReinterpretF64 | F64ReinterpretI64 | I32ReinterpretF32 | F32ReinterpretI32 => a,
        I32TruncSatF64S => (real as i32 as u32).into(),
        I32TruncSatF64U => (real as u32).into(),
        I64TruncSatF64S => real as i64 as u64,
        I64TruncSatF64U => real as u64,
        F64ConvertI32S => float((a as i32).into()),
        F64ConvertI64S => float(a as i64 as f64),
        F64ConvertI32U | F64ConvertI64U => float(a as f64),
        F32DemoteF64 if !real.is_nan() => (real as f32).to_bits().into(),
        F64PromoteF32 => float(f32::from_bits(a as u32).into()),
        F64Abs => real.abs().to_bits(),
        F64Neg => (-real).to_bits(),
        F64Sqrt => float(real.sqrt()),
        F64Floor => float(real.floor()),
        F64Ceil => float(real.ceil()),
        F64Trunc => float(real.trunc()),
        F64Nearest => float(real.round_ties_even()),
        _ => return None,
    })
}

fn narrow(op: &Operator, a: u32, b: u32) -> Option<u32> {
    let (signed_a, signed_b) = (a as i32, b as i32);
    Some(match op {
        I32Add => a.wrapping_add(b),
        I32Sub => a.wrapping_sub(b),
        I32Mul => a.wrapping_mul(b),
        I32DivS => signed_a.checked_div(signed_b)? as u32,
        I32RemS => signed_a.checked_rem(signed_b)? as u32,
        I32Shl => a.wrapping_shl(b),
        I32ShrU => a.wrapping_shr(b),
        I32ShrS => signed_a.wrapping_shr(b) as u32,
        I32Rotl => a.rotate_left(b),
        I32Rotr => a.rotate_right(b),
        I32LtS => (signed_a < signed_b).into(),
        I32LeS => (signed_a <= signed_b).into(),
        I32GtS => (signed_a > signed_b).into(),
        I32GeS => (signed_a >= signed_b).into(),
        _ => return None,
    })
}

/// `None` for a trap, or an operator that the primitives do not use.
pub fn binary(op: &Operator, a: u64, b: u64) -> Option<u64> {
    let (signed_a, signed_b, real_a, real_b) = (a as i64, b as i64, f64::from_bits(a), f64::from_bits(b));
    Some(match op {
        I32And | I64And => a & b,
        I32Or | I64Or => a | b,
        I32Xor | I64Xor => a ^ b,
        I32DivU | I64DivU => a.checked_div(b)?,
        I32RemU | I64RemU => a.checked_rem(b)?,
        I32Eq | I64Eq => (a == b).into(),
        I32Ne | I64Ne => (a != b).into(),
        I32LtU | I64LtU => (a < b).into(),
        I32LeU | I64LeU => (a <= b).into(),
        I32GtU | I64GtU => (a > b).into(),
        I32GeU | I64GeU => (a >= b).into(),
        I64Add => a.wrapping_add(b),
        I64Sub => a.wrapping_sub(b),
        I64Mul => a.wrapping_mul(b),
        I64DivS => signed_a.checked_div(signed_b)? as u64,
        I64RemS => signed_a.checked_rem(signed_b)? as u64,
        I64Shl => a.wrapping_shl(b as u32),
        I64ShrU => a.wrapping_shr(b as u32),
        I64ShrS => signed_a.wrapping_shr(b as u32) as u64,
        I64Rotl => a.rotate_left(b as u32),
        I64Rotr => a.rotate_right(b as u32),
        I64LtS => (signed_a < signed_b).into(),
        I64LeS => (signed_a <= signed_b).into(),
        I64GtS => (signed_a > signed_b).into(),
        I64GeS => (signed_a >= signed_b).into(),
        F64Add => float(real_a + real_b),
        F64Sub => float(real_a - real_b),
        F64Mul => float(real_a * real_b),
        F64Div => float(real_a / real_b),
        F64Copysign => real_a.copysign(real_b).to_bits(),
        F64Eq => (real_a == real_b).into(),
        F64Ne => (real_a != real_b).into(),
        F64Lt => (real_a < real_b).into(),
        F64Le => (real_a <= real_b).into(),
        F64Gt => (real_a > real_b).into(),
        F64Ge => (real_a >= real_b).into(),
        _ => narrow(op, a as u32, b as u32)?.into(),
    })
}
