//! Evaluates the primitives that build and search sets. Keys land in the slots that the run time gives them.

use super::{Machine, Part, Run, fold, unfoldable};
use crate::ir::{Const, Heap, ObjId, Object};

const SMALLEST: usize = 8;
const LINEAR_PROBES: usize = 9;
/// A hash, and a key that is unbound in an empty slot.
type Slot = [Const; 2];
const REMOVED: Slot = [Const::Int(-1), Const::Unbound];

fn is_empty(slot: &Slot) -> bool {
    slot[1] == Const::Unbound
}

fn is_unused(slot: &Slot) -> bool {
    slot[0] == Const::Unbound
}

/// The slots that hold a key or once did.
fn fill(table: &[Slot]) -> usize {
    table.iter().filter(|slot| !is_unused(slot)).count()
}

fn keys(table: &[Slot]) -> impl Iterator<Item = Slot> {
    table.iter().copied().filter(|slot| !is_empty(slot))
}

fn blank(slots: usize) -> Vec<Slot> {
    vec![[Const::Unbound; 2]; slots]
}

/// The indices to try for a hash, without end.
fn probes(heap: &Heap, hash: Const, slots: usize) -> impl Iterator<Item = usize> + use<> {
    let (hash, mask) = (fold::low_bits(heap, hash).unwrap_or(0), slots - 1);
    let next = move |&(first, perturb): &(usize, u64)| {
        Some(((first * 5 + 1).wrapping_add((perturb >> 5) as usize) & mask, perturb >> 5))
    };
    let starts = std::iter::successors(Some((hash as usize & mask, hash)), next);
    starts.flat_map(move |(first, _)| first..=if first + LINEAR_PROBES > mask { first } else { first + LINEAR_PROBES })
}

/// CPython reuses the last removed slot that it passes. False if it did.
fn insert(heap: &Heap, table: &mut [Slot], slot: Slot) -> bool {
    let mut removed = None;
    let unused = probes(heap, slot[0], table.len()).find(|&index| {
        removed = if table[index] == REMOVED { Some(index) } else { removed };
        is_unused(&table[index])
    });
    removed.or(unused).into_iter().for_each(|index| table[index] = slot);
    removed.is_none()
}

/// A table with more than `factor` slots for each key, counting `extra` more.
fn resized(heap: &Heap, table: &[Slot], extra: usize, factor: usize) -> Vec<Slot> {
    let mut larger = blank(((keys(table).count() + extra) * factor + 1).next_power_of_two().max(SMALLEST));
    keys(table).for_each(|slot| _ = insert(heap, &mut larger, slot));
    larger
}

/// The table itself if `extra` more keys would not crowd it.
fn reserved(heap: &Heap, table: Vec<Slot>, extra: usize, factor: usize) -> Vec<Slot> {
    if (fill(&table) + extra) * 5 < (table.len() - 1) * 3 { table } else { resized(heap, &table, extra, factor) }
}

fn find(heap: &Heap, table: &[Slot], [hash, key]: Slot, mut skip: i64) -> i64 {
    for index in probes(heap, hash, table.len()).take_while(|&index| !is_unused(&table[index])) {
        match (table[index][1], key) {
            (held, _) if held == Const::Unbound || table[index][0] != hash => {}
            (held, _) if held == key => return index as i64,
            (Const::Int(_), Const::Int(_)) | (Const::Str(_), Const::Str(_)) => {}
            _ if skip == 0 => return -2 - index as i64,
            _ => skip -= 1,
        }
    }
    -1
}

/// CPython's hash of a frozenset.
fn hash(heap: &Heap, table: &[Slot]) -> i64 {
    let shuffle = |hash: u64| (hash ^ 89_869_747 ^ hash << 16).wrapping_mul(3_644_798_167);
    let hashes = keys(table).map(|slot| shuffle(fold::low_bits(heap, slot[0]).unwrap_or(0)));
    let mixed = hashes.fold((keys(table).count() as u64 + 1) * 1_927_868_237, |mixed, hash| mixed ^ hash);
    let hash = (mixed ^ mixed >> 11 ^ mixed >> 25).wrapping_mul(69_069).wrapping_add(907_133_923) as i64;
    if hash == -1 { 590_923_713 } else { hash }
}

impl Machine<'_> {
    fn table(&mut self, set: Const) -> Run<Vec<Slot>> {
        let table = match self.read(set, Part::Whole)? {
            Object::Instance { words, .. } if words.len() >= 2 * SMALLEST => words.as_chunks().0.to_vec(),
            _ => return unfoldable("a set"),
        };
        self.spend(table.len() / 8)?;
        Ok(table)
    }

    fn replace_table(&mut self, set: Const, table: Vec<Slot>) -> Run<Const> {
        if let Object::Instance { words, .. } = self.write(set)? {
            *words = table.into_flattened();
        }
        Ok(Const::None)
    }

    fn new_set(&mut self, class: ObjId) -> Const {
        self.create(Object::Instance { class, words: blank(SMALLEST).into_flattened() })
    }

    /// `None` if only the run time has this primitive.
    pub(super) fn set_primitive(&mut self, name: &str, args: &[Const]) -> Run<Option<Const>> {
        use Const::Int;
        let Some((&set, args)) = args.split_first() else {
            let known = self.shared.known;
            return Ok(Some(self.new_set(if name == "frozenset_new" { known.frozenset } else { known.set })));
        };
        let mut table = self.table(set)?;
        let heap = &self.module.heap;
        Ok(Some(match (name, args) {
            ("set_len", []) => Int(keys(&table).count() as i64),
            ("set_capacity", []) => Int(table.len() as i64),
            ("set_hash", []) => {
                let hash = hash(heap, &table);
                self.module.heap.int(hash.into())
            }
            ("set_hash_at", &[Int(index)]) => return Ok(table.get(index as usize).map(|slot| slot[0])),
            ("set_key_at", &[Int(index)]) => return Ok(table.get(index as usize).map(|slot| slot[1])),
            ("set_find", &[key, hash, Int(skip)]) => Int(find(heap, &table, [hash, key], skip)),
            ("set_add", &[key, hash]) => {
                let is_fuller = insert(heap, &mut table, [hash, key]);
                self.replace_table(set, if is_fuller { reserved(heap, table, 0, 4) } else { table })?
            }
            ("set_remove_at", &[Int(index)]) if (index as usize) < table.len() => {
                table[index as usize] = REMOVED;
                self.replace_table(set, table)?
            }
            ("set_clear", []) => self.replace_table(set, blank(SMALLEST))?,
            ("set_reserve", &[Int(extra @ 0..=0xffff)]) => {
                self.replace_table(set, reserved(heap, table, extra as usize, 2))?
            }
            ("set_compact", []) if fill(&table) - keys(&table).count() <= (table.len() - 1) / 4 => Const::None,
            ("set_compact", []) => self.replace_table(set, resized(heap, &table, 0, 4))?,
            ("set_fill", &[source]) => {
                let source = self.table(source)?;
                let heap = &self.module.heap;
                let count = keys(&source).count();
                if count == 0 {
                    return Ok(Some(Const::None));
                }
                table = reserved(heap, table, count, 2);
                if table.len() == source.len() && fill(&table) == 0 && fill(&source) == count {
                    table = source;
                } else {
                    keys(&source).for_each(|slot| _ = insert(heap, &mut table, slot));
                }
                self.replace_table(set, table)?
            }
            _ => return Ok(None),
        }))
    }
}
