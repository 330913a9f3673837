//! Big ints, floats as text, and real functions.

mod big;
mod binary;
mod decimal;
mod double;
mod elementary;
pub mod float_text;
mod fourier;
mod gcd;
mod int_convert;
mod int_ops;
mod int_text;
mod limbs;
mod long;
mod modular;
mod numeral;
mod real;

pub use int_ops::int_from_bits;
