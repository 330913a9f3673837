//! Reads the text of a number as ASCII, and makes ASCII strings.

use crate::abi::code;
use crate::memory;
use crate::text::Str;
use crate::value::Value;

/// The zero of each run of decimal digits in Unicode 16.0, beyond ASCII: in plane 0, and in plane 1.
const BASIC_ZEROS: &[u16] = &[
    0x660, 0x6f0, 0x7c0, 0x966, 0x9e6, 0xa66, 0xae6, 0xb66, 0xbe6, 0xc66, 0xce6, 0xd66, 0xde6, 0xe50, 0xed0, 0xf20,
    0x1040, 0x1090, 0x17e0, 0x1810, 0x1946, 0x19d0, 0x1a80, 0x1a90, 0x1b50, 0x1bb0, 0x1c40, 0x1c50, 0xa620, 0xa8d0,
    0xa900, 0xa9d0, 0xa9f0, 0xaa50, 0xabf0, 0xff10,
];
const SUPPLEMENTARY_ZEROS: &[u16] = &[
    0x04a0, 0x0d30, 0x0d40, 0x1066, 0x10f0, 0x1136, 0x11d0, 0x12f0, 0x1450, 0x14d0, 0x1650, 0x16c0, 0x16d0, 0x16da,
    0x1730, 0x18e0, 0x1950, 0x1bf0, 0x1c50, 0x1d50, 0x1da0, 0x1f50, 0x6130, 0x6a60, 0x6ac0, 0x6b50, 0x6d70, 0xccf0,
    0xd7ce, 0xd7d8, 0xd7e2, 0xd7ec, 0xd7f6, 0xe140, 0xe2f0, 0xe4f0, 0xe5f1, 0xe950, 0xfbf0,
];

/// An exact `str` or `bytes`.
#[repr(transparent)]
#[derive(Clone, Copy)]
pub struct Numeral(Value);

impl Numeral {
    #[inline]
    pub fn len(self) -> u32 {
        Str(self.0).len()
    }

    /// A character in lower case, with any script's digits and spaces as ASCII ones. Others, and the end, are 0.
    #[inline(never)]
    pub fn at(self, index: u32) -> u8 {
        if index >= self.len() {
            return 0;
        }
        match Str(self.0).point(index) {
            0x09..=0x0d => b' ',
            ascii @ ..0x80 => (ascii as u8).to_ascii_lowercase(),
            _ if self.0.has_code(code::BYTES) => 0,
            0x85 | 0xa0 | 0x1680 | 0x2000..=0x200a | 0x2028 | 0x2029 | 0x202f | 0x205f | 0x3000 => b' ',
            point @ ..0x2_0000 => {
                let zeros = if point < 0x1_0000 { BASIC_ZEROS } else { SUPPLEMENTARY_ZEROS };
                let digit = zeros.iter().map(|&zero| (point as u16).wrapping_sub(zero)).find(|&digit| digit < 10);
                digit.map_or(0, |digit| b'0' + digit as u8)
            }
            _ => 0,
        }
    }

    /// The value of the commonest kind of text: at most 18 ASCII digits, perhaps after a minus sign.
    #[inline(always)]
    pub fn plain_decimal(self) -> Option<i64> {
        let text = Str(self.0);
        let digits = if let [b'-', rest @ ..] = text.raw() { rest } else { text.raw() };
        if text.width() != 1 || !(1..=18).contains(&digits.len()) {
            return None;
        }
        let mut size = 0;
        for byte in digits {
            size = size * 10 + i64::from(byte.is_ascii_digit().then(|| byte - b'0')?);
        }
        Some(if digits.len() < text.raw().len() { -size } else { size })
    }

    /// Of at most 19 ASCII digits with a point among them, perhaps after a minus sign: their value without the
    /// point, and how many follow it.
    #[inline(never)]
    pub fn plain_fraction(self) -> Option<(u64, u32)> {
        let text = Str(self.0);
        let digits = if let [b'-', rest @ ..] = text.raw() { rest } else { text.raw() };
        if text.width() != 1 || !(2..=20).contains(&digits.len()) {
            return None;
        }
        let (mut size, mut places) = (0_u64, None);
        for (index, &byte) in digits.iter().enumerate() {
            match byte {
                b'0'..=b'9' => size = size.wrapping_mul(10).wrapping_add((byte - b'0').into()),
                b'.' if places.is_none() => places = Some((digits.len() - index - 1) as u32),
                _ => return None,
            }
        }
        Some((size, places?))
    }

    pub fn skip_spaces(self, mut index: u32) -> u32 {
        while self.at(index) == b' ' {
            index += 1;
        }
        index
    }

    /// Whether a minus sign stands here, and the index after any sign.
    #[inline]
    pub fn sign(self, index: u32) -> (bool, u32) {
        let sign = self.at(index);
        (sign == b'-', index + u32::from(matches!(sign, b'+' | b'-')))
    }

    #[inline]
    pub fn digit(self, index: u32, base: u32) -> Option<u32> {
        let digit = match self.at(index) {
            decimal @ b'0'..=b'9' => decimal - b'0',
            letter @ b'a'..=b'z' => letter - b'a' + 10,
            _ => return None,
        };
        Some(digit.into()).filter(|&digit| digit < base)
    }

    /// Visits a run of digits, which single underscores may separate, and gives its end.
    #[inline(never)]
    pub fn digits(self, mut index: u32, base: u32, visit: &mut impl FnMut(u32)) -> u32 {
        let mut end = index;
        while let Some(digit) = self.digit(index, base) {
            visit(digit);
            end = index + 1;
            index = end + u32::from(self.at(end) == b'_');
        }
        end
    }
}

#[unsafe(no_mangle)]
pub extern "C" fn number_skip_spaces(text: Numeral, start: i64) -> i64 {
    text.skip_spaces(start as u32).into()
}

/// A new `str` of zeros to write digits into. `None` if there is no memory.
#[inline(never)]
pub fn blank(length: u32) -> Option<(Value, &'static mut [u8])> {
    let units = Str::uninitialized(length, 1)?;
    let text = memory::slice_mut(units.data(), length);
    text.fill(b'0');
    Some((units.value(), text))
}

/// A new `str`, or `UNBOUND` if there is no memory.
pub fn ascii(text: &[u8]) -> Value {
    let units = Str::copied(memory::address_of(text), text.len() as u32);
    units.map_or(Value::UNBOUND, Str::value)
}
