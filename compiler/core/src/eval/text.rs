//! Folds the primitives on text. Those that need Unicode's tables fold only for ASCII.

use pydm_wasm_runtime::{abi, regex};

use crate::ir::{Const, Heap};

/// Longer results are left for run time.
const MAX_TEXT: usize = 1 << 14;
/// So are long repetitions, which are smaller as code.
const MAX_REPEATED: usize = 256;

fn new_str(heap: &mut Heap, units: &[u32]) -> Option<Const> {
    (units.len() <= MAX_TEXT).then(|| Const::Str(heap.intern_units(units)))
}

pub fn join(heap: &mut Heap, separator: &[u32], items: &[Const]) -> Option<Const> {
    let parts: Vec<&[u32]> = items.iter().map(|item| Some(heap.units(item.as_str()?))).collect::<Option<_>>()?;
    if parts.iter().map(|part| part.len() + separator.len()).sum::<usize>() > 2 * MAX_TEXT {
        return None;
    }
    new_str(heap, &parts.join(separator))
}

/// Where the part occurs, without overlaps.
fn matches(text: &[u32], part: &[u32]) -> impl Iterator<Item = usize> {
    let mut from = 0;
    std::iter::from_fn(move || {
        let found = (from..=text.len()).find(|&index| text[index..].starts_with(part))?;
        from = found + part.len().max(1);
        Some(found)
    })
}

fn search(name: &str, text: &[u32], part: &[u32], start: i64, stop: i64) -> Option<i64> {
    let within = text.get(usize::try_from(start).ok()?..usize::try_from(stop).ok()?)?;
    let found = match name {
        "str_count" => return Some(matches(within, part).count() as i64),
        "str_find" => matches(within, part).next(),
        "str_rfind" => (0..=within.len()).rfind(|&index| within[index..].starts_with(part)),
        _ => return None,
    };
    Some(found.map_or(-1, |index| start + index as i64))
}

fn replace(text: &[u32], old: &[u32], new: &[u32], limit: i64) -> Option<Vec<u32>> {
    let (mut result, mut copied) = (Vec::new(), 0);
    for found in matches(text, old).take(usize::try_from(limit).unwrap_or(usize::MAX)) {
        result.extend(text[copied..found].iter().chain(new));
        copied = found + old.len();
        if result.len() > MAX_TEXT {
            return None;
        }
    }
    result.extend(&text[copied..]);
    Some(result)
}

fn recased(text: &str, is_upper: impl Fn(Option<char>, char) -> bool) -> String {
    let before = std::iter::once(None).chain(text.chars().map(Some));
    let recase = |(before, letter): (_, char)| {
        if is_upper(before, letter) { letter.to_ascii_uppercase() } else { letter.to_ascii_lowercase() }
    };
    before.zip(text.chars()).map(recase).collect()
}

fn titled(text: &str) -> String {
    recased(text, |before, _| !before.is_some_and(char::is_alphabetic))
}

fn quoted(text: &str) -> String {
    let quote = if text.contains('\'') && !text.contains('"') { '"' } else { '\'' };
    let escape = |letter: char| match letter {
        '\t' | '\n' | '\r' | '\\' => letter.escape_default().to_string(),
        _ if letter == quote => format!("\\{letter}"),
        _ if letter.is_ascii_control() => format!("\\x{:02x}", u32::from(letter)),
        _ => letter.to_string(),
    };
    format!("{quote}{}{quote}", text.chars().map(escape).collect::<String>())
}

fn ascii_test(name: &str, text: &str) -> Option<bool> {
    let all_of_some = |test: fn(char) -> bool| !text.is_empty() && text.chars().all(test);
    let (has_lower, has_upper) = (text.contains(char::is_lowercase), text.contains(char::is_uppercase));
    Some(match name {
        "str_isalpha" => all_of_some(char::is_alphabetic),
        "str_isalnum" => all_of_some(char::is_alphanumeric),
        "str_isdecimal" | "str_isdigit" | "str_isnumeric" => all_of_some(char::is_numeric),
        "str_islower" => has_lower && !has_upper,
        "str_isupper" => has_upper && !has_lower,
        "str_istitle" => has_upper && titled(text) == text,
        "str_isprintable" => !text.contains(char::is_control),
        "str_isidentifier" => {
            all_of_some(|letter| letter.is_alphanumeric() || letter == '_') && !text.starts_with(char::is_numeric)
        }
        _ => return None,
    })
}

fn ascii_change(name: &str, text: &str) -> Option<String> {
    Some(match name {
        "str_lower" | "str_casefold" => text.to_ascii_lowercase(),
        "str_upper" => text.to_ascii_uppercase(),
        "str_swapcase" => recased(text, |_, letter| letter.is_lowercase()),
        "str_capitalize" => recased(text, |before, _| before.is_none()),
        "str_title" => titled(text),
        "str_repr" => quoted(text),
        "str_escape" => text.into(),
        _ => return None,
    })
}

/// The bytes of the program. A pattern with an error, or that needs Unicode's tables, is left for run time.
fn compiled_regex(pattern: &[u32], flags: u32, named: &[u32]) -> Option<Vec<u32>> {
    let source = regex::Source { pattern, flags, named, is_identifier: |_, _| false, is_alpha: |_| false };
    let mut code = vec![0; 4 * source.likely_words()];
    let mut levels = vec![regex::Level::default(); source.most_groups()];
    let mut captures = vec![regex::Capture::default(); source.most_groups()];
    let mut work = regex::Workspace { code: &mut code, levels: &mut levels, captures: &mut captures };
    let length = regex::compile(source, &mut work).ok()?;
    Some(code[..length].iter().flat_map(|word| word.to_le_bytes()).map(u32::from).collect())
}

/// The result of a primitive on text, or `None` if it is not known.
pub fn primitive(heap: &mut Heap, name: &str, args: &[Const]) -> Option<Const> {
    use Const::{Bool, Bytes, Int, Str};
    let is_ascii = |heap: &Heap, text| heap.units(text).iter().all(|&unit| unit < 0x80);
    let units = match (name, args) {
        ("str_concat", parts @ [Str(_), Str(_)]) => return join(heap, &[], parts),
        ("str_equal", [Str(a), Str(b)]) => return Some(Bool(a == b)),
        ("str_compare", &[Str(a), Str(b)]) => return Some(Int(heap.units(a).cmp(heap.units(b)) as i64)),
        ("str_hash", &[Str(a)]) => return Some(Int(abi::text::hash(heap.units(a).iter().copied()).into())),
        ("str_isascii", &[Str(a)]) => return Some(Bool(is_ascii(heap, a))),
        ("bytes_as_latin1", &[Bytes(a)]) => return Some(Str(a)),
        ("latin1_as_bytes", &[Str(a)]) => return Some(Bytes(a)),
        ("regex_compile", &[Str(pattern), Int(flags), Str(named)]) => {
            let program = compiled_regex(heap.units(pattern), u32::try_from(flags).ok()?, heap.units(named))?;
            return Some(Bytes(heap.intern_units(&program)));
        }
        ("str_from_char", &[Int(point)]) => vec![u32::try_from(point).ok()?],
        ("str_slice", &[Str(a), Int(start), Int(stop)]) => {
            heap.units(a).get(usize::try_from(start).ok()?..usize::try_from(stop).ok()?)?.to_vec()
        }
        ("str_stride", &[Str(a), Int(start), Int(step), Int(count)]) if count <= MAX_TEXT as i64 => {
            let unit = |index: i64| {
                heap.units(a).get(usize::try_from(step.checked_mul(index)?.checked_add(start)?).ok()?).copied()
            };
            (0..count).map(unit).collect::<Option<_>>()?
        }
        ("str_repeat", &[Str(a), Int(count)]) => {
            let fits = |&count: &usize| count.saturating_mul(heap.units(a).len().max(1)) <= MAX_REPEATED;
            heap.units(a).repeat(usize::try_from(count.max(0)).ok().filter(fits)?)
        }
        ("str_pad", &[Str(a), Int(before @ 0..), Int(after @ 0..), Int(fill)])
            if before + after <= MAX_REPEATED as i64 =>
        {
            let padding = |count| vec![fill as u32; count as usize];
            [&padding(before), heap.units(a), &padding(after)].concat()
        }
        ("str_replace", &[Str(a), Str(old), Str(new), Int(limit)]) => {
            replace(heap.units(a), heap.units(old), heap.units(new), limit)?
        }
        (_, &[Str(a), Str(b), Int(start), Int(stop)]) => {
            return search(name, heap.units(a), heap.units(b), start, stop).map(Int);
        }
        (_, &[Str(a)]) if is_ascii(heap, a) => {
            let text = heap.string(a);
            return ascii_test(name, &text).map(Bool).or_else(|| Some(heap.str(&ascii_change(name, &text)?)));
        }
        _ => return None,
    };
    new_str(heap, &units)
}
