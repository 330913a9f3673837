//! Multiplies long magnitudes by a fast Fourier transform in floats.
//!
//! A magnitude is a polynomial with signed 16-bit coefficients. Modulo `x^n - i`, the upper `n` of `2n`
//! coefficients become imaginary parts, so `n` points hold a product of `n` limbs. Each level of the transform
//! splits a modulus `x^2m - r^2` into `x^m - r` and `x^m + r`.

use super::binary::{ROUNDER, nearest_integer};
use super::double::sqrt;
use super::limbs;
use crate::heap;

/// With more points, the coefficients of a product could leave a float too few bits to show its error.
const MOST_POINTS: usize = 1 << 17;
/// Errors are far smaller than this, unless the digits are contrived. Then the product is left to exact methods.
const TOLERANCE: f64 = 0.2;

#[derive(Clone, Copy)]
struct Complex {
    re: f64,
    im: f64,
}

impl Complex {
    #[inline(always)]
    fn times(self, other: Self) -> Self {
        Self { re: self.re * other.re - self.im * other.im, im: self.re * other.im + self.im * other.re }
    }

    #[inline(always)]
    fn sum_and_difference(self, other: Self) -> (Self, Self) {
        (
            Self { re: self.re + other.re, im: self.im + other.im },
            Self { re: self.re - other.re, im: self.im - other.im },
        )
    }

    /// Of a point on the upper half of the unit circle. The larger part comes first, so nothing cancels.
    #[inline(always)]
    fn square_root(self) -> Self {
        let large = sqrt(0.5 + 0.5 * self.re.abs());
        let small = 0.5 * self.im / large;
        if self.re < 0.0 { Self { re: small, im: large } } else { Self { re: large, im: small } }
    }
}

/// Room for transforms, and their roots of unity.
pub struct Plan {
    /// A binary tree from index 1, of which a shorter transform uses the start.
    roots: &'static [Complex],
    points: &'static mut [Complex],
}

impl Drop for Plan {
    /// It takes twelve times the room of a product, or more.
    fn drop(&mut self) {
        heap::release_scratch(self.roots);
    }
}

/// The points for factors of these lengths. A much longer one goes piece by piece.
fn points_for(a: usize, b: usize) -> usize {
    (a + b + 2).min(a.min(b) * 4).next_power_of_two().min(MOST_POINTS)
}

impl Plan {
    /// `None` if there is no memory.
    pub fn new(a: usize, b: usize) -> Option<Self> {
        let count = points_for(a, b);
        let (roots, points) = heap::scratch::<Complex>(count * 3)?.split_at_mut(count);
        roots[0] = Complex { re: 0.0, im: 1.0 };
        for index in 0..count / 2 {
            let root = roots[index].square_root();
            roots[2 * index] = root;
            roots[2 * index + 1] = if index == 0 { root } else { Complex { re: -root.im, im: root.re } };
        }
        Some(Self { roots, points })
    }

    /// `out = a * b`, where `out` is as long as both together. False if rounding errors came near to mattering.
    pub fn multiply(&mut self, out: &mut [u32], a: &[u32], b: &[u32]) -> bool {
        let (long, short) = if a.len() < b.len() { (b, a) } else { (a, b) };
        let count = points_for(a.len(), b.len()).min(self.roots.len());
        let (fixed, moving) = self.points[..2 * count].split_at_mut(count);
        limbs::copy(out, &[]);
        let mut place = 0;
        for factor in short.chunks(count / 2 - 1) {
            forward(fixed, factor, self.roots);
            let mut offset = place;
            for piece in long.chunks(count - 2 - factor.len()) {
                if core::ptr::eq(piece, factor) {
                    moving.copy_from_slice(fixed);
                } else {
                    forward(moving, piece, self.roots);
                }
                moving.iter_mut().zip(&*fixed).for_each(|(point, &other)| *point = point.times(other));
                backward(moving, self.roots);
                if !add_digits(&mut out[offset..], moving) {
                    return false;
                }
                offset += piece.len();
            }
            place += factor.len();
        }
        true
    }
}

/// The magnitude has fewer limbs than there are points.
#[inline(never)]
fn forward(points: &mut [Complex], magnitude: &[u32], roots: &[Complex]) {
    let (count, mut carry) = (points.len(), 0);
    for index in 0..2 * count {
        let digit = (limbs::at(magnitude, index / 2) >> (index % 2 * 16) & 0xffff) as i32 + carry;
        carry = (digit + 0x8000) >> 16;
        let point = &mut points[index & (count - 1)];
        *(if index < count { &mut point.re } else { &mut point.im }) = f64::from(digit - (carry << 16));
    }
    for level in 0..count.ilog2() {
        butterflies(points, roots, level, |x, y, root| x.sum_and_difference(y.times(root)));
    }
}

/// Gives the coefficients times the number of points.
#[inline(never)]
fn backward(points: &mut [Complex], roots: &[Complex]) {
    for level in (0..points.len().ilog2()).rev() {
        butterflies(points, roots, level, |x, y, root| {
            let (sum, difference) = x.sum_and_difference(y);
            (sum, difference.times(Complex { re: root.re, im: -root.im }))
        });
    }
}

#[inline(always)]
fn butterflies(
    mut points: &mut [Complex],
    roots: &[Complex],
    level: u32,
    step: impl Fn(Complex, Complex, Complex) -> (Complex, Complex),
) {
    let half = points.len() >> (level + 1);
    for &root in &roots[1 << level..2 << level] {
        let (low, rest) = points.split_at_mut(half);
        let (high, rest) = rest.split_at_mut(half);
        low.iter_mut().zip(high).for_each(|(x, y)| (*x, *y) = step(*x, *y, root));
        points = rest;
    }
}

/// Adds what `backward` gave to `out`. False if a coefficient is not close to an integer.
#[inline(never)]
fn add_digits(out: &mut [u32], points: &[Complex]) -> bool {
    let (count, mut carry, mut is_close) = (points.len(), 0_i64, true);
    let scale = 1.0 / count as f64;
    for (index, limb) in out.iter_mut().enumerate() {
        if index >= count && carry == 0 {
            break;
        }
        let mut halves = 0;
        for half in 0..2 {
            let place = 2 * index + half;
            let point = points[place & (count - 1)];
            let value = scale
                * if place < count {
                    point.re
                } else if index < count {
                    point.im
                } else {
                    0.0
                };
            is_close &= (value + ROUNDER - ROUNDER - value).abs() < TOLERANCE;
            carry += nearest_integer(value) + i64::from(*limb >> (half * 16) & 0xffff);
            halves |= (carry as u32 & 0xffff) << (half * 16);
            carry >>= 16;
        }
        *limb = halves;
    }
    is_close
}
