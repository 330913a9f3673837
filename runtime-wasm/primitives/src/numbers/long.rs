//! Multiplication and division of numbers with thousands of digits.
//!
//! Every program links the operators, and few have such numbers. So the operators reach this code only through
//! pointers, which are set by `int_long_mul`: the library calls that where it makes a long power or product.

use core::hint::black_box;

use super::{fourier, int_ops, limbs};
use crate::heap;
use crate::memory::Global;
use crate::value::Value;

/// Below this many limbs in the shorter factor, Karatsuba's method beats a transform.
const FOURIER_LIMBS: usize = 300;
/// With fewer limbs than this in the divisor or the quotient, long division is faster.
const RECURSIVE_LIMBS: usize = 60;

type Multiply = fn(&mut [u32], &[u32], &[u32]) -> bool;
type Divide = fn(&mut [u32], &[u32]) -> bool;

static MULTIPLY: Global<Option<Multiply>> = Global::new(None);
static DIVIDE: Global<Option<Divide>> = Global::new(None);

#[unsafe(no_mangle)]
pub extern "C" fn int_long_mul(a: Value, b: Value) -> Value {
    // LLVM would see that each pointer has only one value, and call that directly.
    MULTIPLY.set(Some(black_box(multiply_long)));
    DIVIDE.set(Some(black_box(divide_long)));
    int_ops::int_mul(a, b)
}

/// As `limbs::multiply`. False leaves the work to that.
#[inline(always)]
pub fn multiply(out: &mut [u32], a: &[u32], b: &[u32]) -> bool {
    MULTIPLY.get().is_some_and(|multiply| multiply(out, a, b))
}

/// As `limbs::divide`. False leaves the work to that, with nothing changed.
#[inline(always)]
pub fn divide(work: &mut [u32], divisor: &[u32]) -> bool {
    DIVIDE.get().is_some_and(|divide| divide(work, divisor))
}

fn multiply_long(out: &mut [u32], a: &[u32], b: &[u32]) -> bool {
    a.len().min(b.len()) >= FOURIER_LIMBS
        && fourier::Plan::new(a.len(), b.len()).is_some_and(|mut plan| plan.multiply(out, a, b))
}

/// Nothing is collected while a primitive runs, so all the steps of a division share this.
struct Division {
    product: &'static mut [u32],
    spare: &'static mut [u32],
    plan: Option<fourier::Plan>,
}

fn divide_long(work: &mut [u32], divisor: &[u32]) -> bool {
    let size = divisor.len();
    if size.min(work.len() - size) < 2 * RECURSIVE_LIMBS {
        return false;
    }
    let Some(room) = heap::scratch(size + limbs::multiply_spare(size, size)) else { return false };
    let (product, spare) = room.split_at_mut(size);
    let plan = if size >= 2 * FOURIER_LIMBS { fourier::Plan::new(size / 2, size / 2) } else { None };
    Division { product, spare, plan }.divide(work, divisor);
    true
}

impl Division {
    /// Burnikel and Ziegler's recursion. The limbs of `work` above the quotient's count are less than the divisor.
    fn divide(&mut self, work: &mut [u32], divisor: &[u32]) {
        let (size, digits) = (divisor.len(), work.len() - divisor.len());
        if size.min(digits) < RECURSIVE_LIMBS {
            return limbs::divide(work, divisor);
        }
        // One limb more than the quotient has makes its estimate at most one too large.
        let skipped = size.saturating_sub(digits + 1);
        let (low, leading) = divisor.split_at(skipped);
        if skipped < RECURSIVE_LIMBS || limbs::compare(&work[digits + skipped..], leading).is_eq() {
            let half = digits / 2;
            self.divide(&mut work[half..], divisor);
            return self.divide(&mut work[..half + size], divisor);
        }
        self.divide(&mut work[skipped..], leading);
        let (rest, quotient) = work.split_at_mut(size);
        let product = &mut self.product[..size - 1];
        let plan = self.plan.as_mut().filter(|_| skipped.min(digits) >= FOURIER_LIMBS);
        if !plan.is_some_and(|plan| plan.multiply(product, quotient, low)) {
            limbs::multiply(product, quotient, low, self.spare);
        }
        if limbs::subtract_multiple(rest, product, 1) {
            limbs::add_multiple(rest, divisor, 1);
            limbs::subtract_multiple(quotient, &[1], 1);
        }
    }
}
