//! Tells the library which objects only its own lists of weak references and finalisers keep alive.
//!
//! This marks as a collection does, but frees nothing: the library has yet to run `__del__` on what it finds.

use super::{collect, pages, sweep};
use crate::abi::{header, kind, list};
use crate::memory::{self, load};
use crate::text::Str;
use crate::value::Value;

/// One byte for each item of the lists, in order: 1 if nothing but these lists leads to it.
/// It must come straight after a collection, which is what puts the roots on the shadow stack.
#[unsafe(no_mangle)]
pub extern "C" fn find_unreachable(first: Value, second: Value, third: Value) -> Value {
    let lists = [first, second, third].map(Value::address);
    let count = lists.iter().map(|&list| memory::length(list)).sum();
    let Some(verdicts) = Str::uninitialized(count, 1) else { return Value::UNBOUND };
    sweep::finish();
    // The items of a list of floats are not traced.
    let storages = lists.map(memory::extra);
    lists.iter().for_each(|&list| memory::store(list + header::EXTRA, list::FLOATS));
    collect::mark_again();

    let mut verdict = verdicts.data();
    for (list, storage) in lists.into_iter().zip(storages) {
        memory::store(list + header::EXTRA, storage);
        for index in 0..memory::length(list) {
            let is_lost = storage == list::VARIANTS && is_unmarked(load(load::<u32>(list + list::ITEMS) + index * 8));
            memory::store(verdict, u8::from(is_lost));
            verdict += 1;
        }
    }
    each_object(|object| memory::store(object + header::MARK, 0_u8));
    pages::all().for_each(|page| pages::set_entry(page, pages::entry(page) & !pages::LIVE));
    Value::coded(crate::abi::code::BYTES, verdicts.value().address())
}

fn is_unmarked(value: Value) -> bool {
    let is_on_heap = value.may_be_object() && pages::all().contains(&(value.address() >> pages::SHIFT));
    is_on_heap && load::<u8>(value.address() + header::MARK) == 0
}

/// Free cells are included.
fn each_object(mut visit: impl FnMut(u32)) {
    for page in pages::all() {
        let size = collect::object_bytes(page);
        let count = pages::BYTES.checked_div(size).unwrap_or(0);
        (0..count).for_each(|index| visit((page << pages::SHIFT) + index * size));
    }
}

/// The objects that can hold others, less those that the last collection found dead.
#[unsafe(no_mangle)]
pub extern "C" fn count_containers() -> i64 {
    sweep::finish();
    let mut count = 0;
    each_object(|object| {
        count += i64::from(!matches!(load(object + header::KIND), kind::FREE | kind::RAW | kind::TEXT))
    });
    count
}

#[unsafe(no_mangle)]
pub extern "C" fn heap_bytes_used() -> i64 {
    i64::from(pages::used()) << pages::SHIFT
}

/// Its operand is a root until it has been called.
#[unsafe(no_mangle)]
pub extern "C" fn keep_until_here(_: Value) {}
