//! Parses and checks `[[fill]align][sign][z][#][0][width][grouping][.[precision][grouping]][type]`.

use super::{Cursor, Spec};
use crate::memory::{self, Global};
use crate::text::{Str, Writer};
use crate::value::Value;

/// A message, in which `$s` is the specification, `$t` its type, `$g` its grouping and `$c` the class.
type Complaint = &'static str;

const TOO_MANY_DIGITS: Complaint = "Too many decimal digits in format string";
const UNKNOWN_STYLE: Complaint = "Unknown format code '$t' for object of type '$c'";
const MISPLACED_GROUPING: Complaint = "Cannot specify '$g' with '$t'.";
const ALIGNMENTS: &[u8] = b"<>=^";

/// The styles that apply when a specification has none.
pub(super) const TEXT: u8 = b's';
pub(super) const INT: u8 = b'd';
pub(super) const REAL: u8 = 0;

/// Short specifications that have been read, since a program formats with the same few again and again.
static RECENT: [Global<Option<(u64, Spec)>>; 16] = [const { Global::new(None) }; _];

impl Cursor {
    fn grouping(&mut self) -> Result<u8, Complaint> {
        let first = self.take(b",_");
        match self.peek() {
            second @ (b',' | b'_') if second != first => Err("Cannot specify both ',' and '_'."),
            _ => Ok(first),
        }
    }
}

impl Spec {
    /// Reads a specification that is known to be valid.
    #[inline(never)]
    pub(super) fn parsed(source: Str, default_style: u8) -> Self {
        let is_short = source.width() == 1 && (1..=6).contains(&source.len());
        let text = if is_short { memory::load_few(source.data(), source.len()) } else { 0 };
        let key = text << 16 | u64::from(source.len() as u8) << 8 | u64::from(default_style);
        let slot = &RECENT[(key.wrapping_mul(0x9e37_79b9_7f4a_7c15) >> 60) as usize];
        if is_short
            && let Some((recent, spec)) = slot.get()
            && recent == key
        {
            return spec;
        }
        let mut spec = Self::default();
        let _ = spec.parse(source, default_style);
        slot.set(is_short.then_some((key, spec)));
        spec
    }

    #[inline(never)]
    fn parse(&mut self, source: Str, default_style: u8) -> Result<(), Complaint> {
        let text = source.units();
        let mut cursor = Cursor { text, index: 1 };
        self.align = cursor.take(ALIGNMENTS);
        let has_fill = self.align != 0;
        if has_fill {
            self.fill = text.get(0);
        } else {
            self.fill = b' '.into();
            cursor.index = 0;
            self.align = cursor.take(ALIGNMENTS);
        }
        self.sign = cursor.take(b"+- ");
        self.unsigned_zero = cursor.take(b"z") != 0;
        self.alternate = cursor.take(b"#") != 0;
        if self.align == 0 && default_style == TEXT {
            self.align = b'<';
        }
        if !has_fill && cursor.take(b"0") != 0 {
            self.fill = b'0'.into();
            if self.align == 0 {
                self.align = b'=';
            }
        }
        self.width = cursor.number().ok_or(TOO_MANY_DIGITS)?;
        self.grouping = cursor.grouping()?;
        self.precision = -1;
        if cursor.take(b".") != 0 {
            self.precision = cursor.number().ok_or(TOO_MANY_DIGITS)?;
            self.fraction_grouping = cursor.grouping()?;
            if self.precision < 0 && self.fraction_grouping == 0 {
                return Err("Format specifier missing precision");
            }
        }
        self.style = match text.len() - cursor.index {
            0 => default_style.into(),
            1 => text.get(cursor.index),
            _ => return Err("Invalid format specifier '$s' for object of type '$c'"),
        };
        self.check_grouping()
    }

    fn check_grouping(&mut self) -> Result<(), Complaint> {
        match (self.grouping, self.letter()) {
            (0, b'n') if self.fraction_grouping != 0 => {
                self.grouping = self.fraction_grouping;
                Err(MISPLACED_GROUPING)
            }
            (0, _) | (_, 0 | b'd'..=b'g' | b'E'..=b'G' | b'%') | (b'_', b'b' | b'o' | b'x' | b'X') => Ok(()),
            _ => Err(MISPLACED_GROUPING),
        }
    }

    #[inline(never)]
    fn message(&self, complaint: Complaint, source: Str, class_name: Str) -> Value {
        if complaint.is_empty() {
            return Str::empty().value();
        }
        let mut out = Writer::default();
        while out.next_pass() {
            let mut bytes = complaint.bytes();
            while let Some(byte) = bytes.next() {
                match if byte == b'$' { bytes.next() } else { None } {
                    None => out.push(byte.into()),
                    Some(b's') => out.extend(source.units()),
                    Some(b'c') => out.extend(class_name.units()),
                    Some(b'g') => out.push(self.grouping.into()),
                    Some(_) if (33..128).contains(&self.style) => out.push(self.style),
                    Some(_) => {
                        out.latin1(b"\\x");
                        out.hex(self.style, (self.style | 1).ilog2() / 4 + 1);
                    }
                }
            }
        }
        out.finish()
    }
}

/// `check` gives an empty complaint if it has none.
#[inline(always)]
fn spec_error(source: Str, class_name: Str, default_style: u8, check: impl Fn(&Spec) -> Complaint) -> Value {
    let mut spec = Spec::default();
    let complaint = spec.parse(source, default_style).err().unwrap_or_else(|| check(&spec));
    spec.message(complaint, source, class_name)
}

#[unsafe(no_mangle)]
pub extern "C" fn text_spec_error(source: Str, class_name: Str) -> Value {
    spec_error(source, class_name, TEXT, |spec| match spec {
        _ if spec.letter() != TEXT => UNKNOWN_STYLE,
        Spec { sign: b' ', .. } => "Space not allowed in string format specifier",
        Spec { sign: 1.., .. } => "Sign not allowed in string format specifier",
        Spec { unsigned_zero: true, .. } => "Negative zero coercion (z) not allowed in string format specifier",
        Spec { alternate: true, .. } => "Alternate form (#) not allowed in string format specifier",
        Spec { align: b'=', .. } => "'=' alignment not allowed in string format specifier",
        _ => "",
    })
}

#[unsafe(no_mangle)]
pub extern "C" fn int_spec_error(source: Str, class_name: Str) -> Value {
    spec_error(source, class_name, INT, |spec| match spec.letter() {
        style if !matches!(style, b'b'..=b'd' | b'n' | b'o' | b'x' | b'X') => UNKNOWN_STYLE,
        _ if spec.precision >= 0 => "Precision not allowed in integer format specifier",
        _ if spec.unsigned_zero => "Negative zero coercion (z) not allowed in integer format specifier",
        b'c' if spec.sign != 0 => "Sign not allowed with integer format specifier 'c'",
        b'c' if spec.alternate => "Alternate form (#) not allowed with integer format specifier 'c'",
        _ => "",
    })
}

#[unsafe(no_mangle)]
pub extern "C" fn real_spec_error(source: Str, class_name: Str) -> Value {
    spec_error(source, class_name, REAL, |spec| match spec.letter() {
        style if !matches!(style, 0 | b'e'..=b'g' | b'E'..=b'G' | b'n' | b'%') => UNKNOWN_STYLE,
        _ if spec.precision > i32::MAX.into() => "precision too big",
        _ => "",
    })
}

#[unsafe(no_mangle)]
pub extern "C" fn spec_text(text: Str, source: Str) -> Value {
    Spec::parsed(source, TEXT).text(text.units())
}
