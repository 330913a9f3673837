//! Folds the commonest primitives on text, which would be slow to interpret.

use pydm_wasm_runtime::abi;

use crate::ir::{Const, Heap};

/// Longer results are left for run time.
const MAX_TEXT: usize = 1 << 14;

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
        ("str_from_char", &[Int(point)]) => vec![u32::try_from(point).ok()?],
        ("str_slice", &[Str(a), Int(start), Int(stop)]) => {
            heap.units(a).get(usize::try_from(start).ok()?..usize::try_from(stop).ok()?)?.to_vec()
        }
        (_, &[Str(a), Str(b), Int(start), Int(stop)]) => {
            return search(name, heap.units(a), heap.units(b), start, stop).map(Int);
        }
        _ => return None,
    };
    new_str(heap, &units)
}
