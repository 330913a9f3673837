//! Empties the parts of static objects that the specialised program never reads.

use pydm_wasm_runtime::abi::{class, signature};
use rustc_hash::{FxHashMap, FxHashSet};

use super::lattice::Site;
use super::store::{Key, Store};
use crate::ir::{Const, FuncId, Heap, ObjId, Object, Storage};

/// `entries` has the code objects that indirect calls reach.
pub(super) fn trim(store: Store, reads: &FxHashSet<(Site, Key)>, entries: &FxHashMap<ObjId, FuncId>) -> Heap {
    let is_read =
        |object, key| store.site_of(object).is_some_and(|site| reads.contains(&(site, key)) || store.is_exposed(site));
    let is_read = |object, key| is_read(object, key) || store.escapes.readable.contains(object);
    let trimmed = store.heap.objects.iter().map(|(id, object)| {
        let is_kept =
            |key| is_read(id, key) || matches!(key, Key::Index(_) | Key::Name(_) | Key::Other) && is_read(id, Key::All);
        let keep = |key, value: Const, blank| if is_kept(key) { value } else { blank };
        match object {
            Object::Tuple(items) => Object::Tuple(
                (0..).zip(items).map(|(index, &item)| keep(Key::Index(index), item, Const::None)).collect(),
            ),
            Object::List(items, _) => {
                let storage = store.site_of(id).map_or(Storage::Variants, |site| store.storage(site));
                let is_raw = storage != Storage::Variants;
                Object::List(
                    items.iter().map(|&item| if is_raw { item } else { keep(Key::Other, item, Const::None) }).collect(),
                    storage,
                )
            }
            Object::Dict(entries) => {
                let mut entries = entries.clone();
                entries.retain_mut(|entry| {
                    let kept = is_kept(entry.key.as_str().map_or(Key::Other, Key::Name)).then_some(entry.value);
                    entry.value = kept.unwrap_or(Const::None);
                    entry.key != Const::Unbound && (kept.is_some() || is_read(id, Key::Keys))
                });
                Object::Dict(entries)
            }
            Object::Instance { class, .. } if store.known.is_set(*class) && is_read(id, Key::All) => object.clone(),
            Object::Instance { class, words } => {
                let is_class = store.heap.is_subtype(*class, store.known.type_);
                let word = |(key, &word)| match key {
                    Key::Field(class::SIZE | class::CODE) if is_class => word,
                    Key::Field(signature::ENTRY) if *class == store.known.code => {
                        entries.get(&id).copied().map_or(Const::Unbound, Const::Func)
                    }
                    _ => keep(key, word, Const::Unbound),
                };
                let words = store.word_keys(*class, words.len()).into_iter().zip(words).map(word).collect();
                Object::Instance { class: *class, words }
            }
        }
    });
    let objects = trimmed.collect();
    let classes = store.heap.classes.iter().copied().filter(|&class| is_read(class, Key::InTypeTable)).collect();
    let mut heap = store.heap;
    (heap.objects, heap.classes) = (objects, classes);
    heap
}
