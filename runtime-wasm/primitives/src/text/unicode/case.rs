//! Case conversion, with Unicode's special casing.

use super::{contains, is_cased, is_lowercase, is_uppercase, tables};
use crate::memory::{self, Global};
use crate::text::basic::str_isascii;
use crate::text::{Str, Units, Writer, each_byte, or_unbound};
use crate::value::Value;

/// The bits of `str_ascii_case`'s rule, which say when a letter becomes upper case.
const NEVER: i64 = 0;
const ALWAYS: i64 = 1;
const IF_LOWER: i64 = 2;
const IF_FIRST: i64 = 4;
const AT_WORD_START: i64 = 8;

const DOTTED_CAPITAL_I: u32 = 0x130;
const CAPITAL_SIGMA: u32 = 0x3a3;
const FINAL_SIGMA: u32 = 0x3c2;

/// Both tables are sorted.
struct Mapping {
    /// `[first << 8 | (last - first), delta << 1 | alternate]`: adds `delta` to the code points from
    /// `first` to `last`, or to every other one.
    runs: &'static [[i32; 2]],
    /// A code point, and the two or three that it becomes.
    expansions: &'static [[u16; 4]],
}

const LOWER: Mapping = Mapping { runs: &tables::LOWER_RUNS, expansions: &tables::LOWER_EXPANSIONS };
const UPPER: Mapping = Mapping { runs: &tables::UPPER_RUNS, expansions: &tables::UPPER_EXPANSIONS };
const TITLE: Mapping = Mapping { runs: &tables::TITLE_RUNS, expansions: &tables::TITLE_EXPANSIONS };
const FOLD: Mapping = Mapping { runs: &tables::FOLD_RUNS, expansions: &tables::FOLD_EXPANSIONS };

/// Recent results, by the code point's low byte: a mapping's address, a code point and what it became.
static RECENT: Global<[[u32; 3]; 256]> = Global::new([[0; 3]; 256]);

impl Mapping {
    #[inline(never)]
    fn write(&self, out: &mut Writer, point: u32) {
        let (place, mapping) = (RECENT.address() + (point & 0xff) * 12, memory::address_of(self.runs));
        let [known_mapping, known_point, result]: [u32; 3] = memory::load(place);
        if (known_mapping, known_point) == (mapping, point) {
            return out.push(result);
        }
        let row = self.expansions.partition_point(|row| u32::from(row[0]) < point);
        if let Some([from, parts @ ..]) = self.expansions.get(row)
            && u32::from(*from) == point
        {
            return parts.iter().filter(|&&part| part != 0).for_each(|&part| out.push(part.into()));
        }
        let result = shifted(self.runs, point);
        memory::store(place, [mapping, point, result]);
        out.push(result);
    }
}

#[inline(never)]
fn shifted(runs: &[[i32; 2]], point: u32) -> u32 {
    let point = point as i32;
    let after = runs.partition_point(|run| run[0] >> 8 <= point);
    let delta = runs.get(after.wrapping_sub(1)).map_or(0, |&[range, change]| {
        let offset = point - (range >> 8);
        if offset <= range & 0xff && offset & change & 1 == 0 { change >> 1 } else { 0 }
    });
    (point + delta) as u32
}

/// The first character of the lower-case form.
pub fn simple_lower(point: u32) -> u32 {
    if point == DOTTED_CAPITAL_I { b'i'.into() } else { shifted(&tables::LOWER_RUNS, point) }
}

/// Tests the characters that a regular expression takes for this one when it ignores case.
pub fn any_other_case(point: u32, test: impl Fn(u32) -> bool) -> bool {
    let odd = tables::ODD_CASES.iter().map(|pair| pair.map(u32::from));
    let lower = odd.clone().find(|pair| pair[0] == point).map_or_else(|| simple_lower(point), |pair| pair[1]);
    test(lower)
        || test(shifted(&tables::UPPER_RUNS, lower))
        || odd.filter(|pair| pair[1] == lower).any(|pair| test(pair[0]))
}

/// Whether the first of these characters that case does not ignore is cased.
fn leads_to_cased(mut points: impl Iterator<Item = u32>) -> bool {
    points.find(|&point| !contains(&tables::CASE_IGNORABLE, point)).is_some_and(is_cased)
}

fn write_lower(out: &mut Writer, text: Units, index: u32) {
    let point = text.get(index);
    if point == CAPITAL_SIGMA
        && leads_to_cased(text.slice(0, index).points().rev())
        && !leads_to_cased(text.slice(index + 1, text.len()).points())
    {
        return out.push(FINAL_SIGMA);
    }
    LOWER.write(out, point);
}

#[inline(always)]
fn convert(text: Str, ascii_rule: i64, write: impl Fn(&mut Writer, Units, u32)) -> Value {
    if str_isascii(text) {
        return str_ascii_case(text, ascii_rule);
    }
    let mut out = Writer::default();
    while out.next_pass() {
        (0..text.len()).for_each(|index| write(&mut out, text.units(), index));
    }
    out.finish()
}

#[unsafe(no_mangle)]
#[inline(never)]
pub extern "C" fn str_ascii_case(text: Str, upper_when: i64) -> Value {
    let source = text.units();
    if source.is_empty() {
        return text.value();
    }
    let recased = |point: u32, context: i64| {
        let applies = ALWAYS | context | if point & 0x20 != 0 { IF_LOWER } else { 0 };
        match is_ascii_letter(point) {
            true if upper_when & applies != 0 => point & !0x20,
            true => point | 0x20,
            false => point,
        }
    };
    let mut context = IF_FIRST | AT_WORD_START;
    if source.len() == 1 {
        return Str::from_char(recased(source.get(0), context)).value();
    }
    if source.width() == 1 && upper_when <= ALWAYS {
        return one_case(text, if upper_when == ALWAYS { b'a' } else { b'A' });
    }
    let Some(result) = Str::uninitialized(source.len(), source.width()) else { return Value::UNBOUND };
    let target = result.units();
    for index in 0..source.len() {
        let point = source.get(index);
        target.set(index, recased(point, context));
        context = if is_ascii_letter(point) { 0 } else { AT_WORD_START };
    }
    result.value()
}

/// Flips the case of the 26 letters from `first` on, a word at a time.
#[inline(always)]
fn one_case(text: Str, first: u8) -> Value {
    or_unbound(Str::filled(text.len(), 1, |to| {
        let mut offset = text.len() as i32;
        while offset > 0 {
            offset -= 8;
            let word = memory::load_unaligned(text.data().wrapping_add_signed(offset));
            // Each sum carries into its byte's top bit if the byte has reached the bound.
            let low = word & each_byte(0x7f);
            let letters =
                (low + each_byte(0x80 - first)) & !(low + each_byte(0x80 - 26 - first)) & !word & each_byte(0x80);
            memory::store_unaligned(to.wrapping_add_signed(offset), word ^ letters >> 2);
        }
    }))
}

#[inline(always)]
fn is_ascii_letter(point: u32) -> bool {
    (point | 0x20).wrapping_sub(b'a'.into()) < 26
}

#[unsafe(no_mangle)]
pub extern "C" fn str_lower(text: Str) -> Value {
    convert(text, NEVER, write_lower)
}

#[unsafe(no_mangle)]
pub extern "C" fn str_upper(text: Str) -> Value {
    convert(text, ALWAYS, |out, text, index| UPPER.write(out, text.get(index)))
}

#[unsafe(no_mangle)]
pub extern "C" fn str_casefold(text: Str) -> Value {
    convert(text, NEVER, |out, text, index| FOLD.write(out, text.get(index)))
}

#[unsafe(no_mangle)]
pub extern "C" fn str_swapcase(text: Str) -> Value {
    convert(text, IF_LOWER, |out, text, index| match text.get(index) {
        point if is_uppercase(point) => write_lower(out, text, index),
        point if is_lowercase(point) => UPPER.write(out, point),
        point => out.push(point),
    })
}

#[unsafe(no_mangle)]
pub extern "C" fn str_capitalize(text: Str) -> Value {
    convert(
        text,
        IF_FIRST,
        |out, text, index| {
            if index == 0 { TITLE.write(out, text.get(index)) } else { write_lower(out, text, index) }
        },
    )
}

#[unsafe(no_mangle)]
pub extern "C" fn str_title(text: Str) -> Value {
    convert(text, AT_WORD_START, |out, text, index| {
        let in_word = index > 0 && is_cased(text.get(index - 1));
        if in_word { write_lower(out, text, index) } else { TITLE.write(out, text.get(index)) }
    })
}
