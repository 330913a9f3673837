//! Evaluates the ops and primitives on tuples, lists and dicts.

use cranelift_entity::EntitySet;

use super::{Machine, Part, Run, fold, text, unfoldable};
use crate::ir::{Const, DictEntry, Heap, ObjId, Object, Op, Storage};

/// The hash as a dict entry keeps it.
fn stored_hash(heap: &Heap, hash: Const) -> Run<i64> {
    match hash {
        Const::Int(small) => Ok(small),
        Const::Big(big) => {
            i64::try_from(heap.big(big)).map_or_else(|_| unfoldable("a hash"), |full| Ok(full << 1 >> 1))
        }
        _ => unfoldable("a hash"),
    }
}

fn remove_entry(entries: &mut [DictEntry], index: usize) {
    entries[index] = DictEntry { hash: 0, key: Const::Unbound, value: Const::Unbound };
}

impl Machine<'_> {
    /// Whether closing the gaps in dicts would move entries under an iterator. `kept` are this run's live objects.
    pub(super) fn strands_iterator(&self, kept: &EntitySet<ObjId>) -> bool {
        let heap = &self.module.heap;
        let is_gap = |entry: &DictEntry| entry.key == Const::Unbound;
        let mut touched = kept.iter().chain(self.changes.keys().copied());
        let has_gaps = touched.any(|object| heap.entries(Const::Obj(object)).iter().any(is_gap));
        let Some(&iterator) = heap.labels.get("class.dict_iterator").filter(|_| has_gaps) else { return false };
        let mut live = heap.objects.iter().filter(|&(id, _)| kept.contains(id) || !self.created.contains(id));
        live.any(|(_, object)| match object {
            Object::Instance { class, words } if heap.is_subtype(*class, iterator) => match words[..] {
                // The cursor of a finished one is far beyond the end.
                [dict, Const::Int(cursor @ 0..=0xffff_ffff), ..] => {
                    heap.entries(dict).iter().take((cursor as usize).saturating_add(1)).any(is_gap)
                }
                _ => false,
            },
            _ => false,
        })
    }

    fn list(&mut self, list: Const) -> Run<&[Const]> {
        if let Object::List(items, _) = self.read(list, Part::Whole)? { Ok(items) } else { unfoldable("a list") }
    }

    fn list_mut(&mut self, list: Const) -> Run<&mut Vec<Const>> {
        if let Object::List(items, _) = self.write(list)? { Ok(items) } else { unfoldable("a list") }
    }

    fn dict(&mut self, dict: Const, part: Part) -> Run<&[DictEntry]> {
        if let Object::Dict(entries) = self.read(dict, part)? { Ok(entries) } else { unfoldable("a dict") }
    }

    fn dict_mut(&mut self, dict: Const) -> Run<&mut Vec<DictEntry>> {
        if let Object::Dict(entries) = self.write(dict)? { Ok(entries) } else { unfoldable("a dict") }
    }

    /// `None` if the op is of another kind, or an index is out of bounds.
    pub(super) fn container_op(&mut self, op: Op, args: &[Const]) -> Run<Option<Const>> {
        use Const::{Int, Str};
        let done = |()| Const::None;
        Ok(match (op, args) {
            (Op::MakeTuple, _) => Some(self.create(Object::Tuple(args.to_vec()))),
            (Op::MakeList, _) => Some(self.create(Object::List(args.to_vec(), Storage::Variants))),
            (Op::MakeDict, _) => Some(self.create(Object::Dict(Vec::new()))),
            (Op::ListLen, &[list]) => Some(Int(self.list(list)?.len() as i64)),
            (Op::ListGet, &[list, Int(index)]) => self.list(list)?.get(index as usize).copied(),
            (Op::ListSet, &[list, Int(index), value]) => {
                self.list_mut(list)?.get_mut(index as usize).map(|item| *item = value).map(done)
            }
            (Op::ListAppend, &[list, value]) => {
                self.list_mut(list)?.push(value);
                Some(Const::None)
            }
            (Op::ListTruncate, &[list, Int(length)]) => {
                self.list_mut(list)?.truncate(length as usize);
                Some(Const::None)
            }
            (Op::DictLen, &[dict]) => {
                let entries = self.dict(dict, Part::Whole)?;
                Some(Int(entries.iter().filter(|entry| entry.key != Const::Unbound).count() as i64))
            }
            (Op::DictUsed, &[dict]) => Some(Int(self.dict(dict, Part::Whole)?.len() as i64)),
            (Op::DictKeyAt | Op::DictValueAt, &[dict, Int(index)]) => {
                let entry = self.dict(dict, Part::Whole)?.get(index as usize);
                entry.map(|entry| if op == Op::DictKeyAt { entry.key } else { entry.value })
            }
            (Op::DictSetAt, &[dict, Int(index), value]) => {
                self.dict_mut(dict)?.get_mut(index as usize).map(|entry| entry.value = value).map(done)
            }
            (Op::NameGet, &[dict, Str(name)]) => {
                self.dict(dict, Part::Name(name))?;
                Some(self.module.heap.entry(dict, name).unwrap_or(Const::Unbound))
            }
            (Op::NameSet, &[dict, key @ Str(name), value]) => {
                let entry = self.module.heap.named_entry(name, value);
                let entries = self.dict_mut(dict)?;
                match (entries.iter().position(|entry| entry.key == key), value) {
                    (Some(index), Const::Unbound) => remove_entry(entries, index),
                    (Some(index), _) => entries[index] = entry,
                    (None, Const::Unbound) => {}
                    (None, _) => entries.push(entry),
                }
                Some(Const::None)
            }
            _ => None,
        })
    }

    fn extend(&mut self, list: Const, items: Option<Vec<Const>>) -> Run<Option<Const>> {
        let Some(items) = items else { return Ok(None) };
        self.spend(items.len())?;
        self.list_mut(list)?.extend(items);
        Ok(Some(Const::None))
    }

    fn tuple(&mut self, items: Option<Vec<Const>>) -> Run<Option<Const>> {
        self.spend(items.as_ref().map_or(0, Vec::len))?;
        Ok(items.map(|items| self.create(Object::Tuple(items))))
    }

    fn find(&mut self, dict: Const, key: Const, hash: i64, mut skip: i64) -> Run<i64> {
        let cost = self.dict(dict, Part::Whole)?.len() / 8;
        self.spend(cost)?;
        for (index, entry) in (0..).zip(self.module.heap.entries(dict)) {
            match (entry.key, key) {
                _ if entry.key == key => return Ok(index),
                (Const::Unbound, _) | (Const::Int(_), Const::Int(_)) | (Const::Str(_), Const::Str(_)) => {}
                _ if entry.hash != hash => {}
                _ if skip == 0 => return Ok(-2 - index),
                _ => skip -= 1,
            }
        }
        Ok(-1)
    }

    /// `None` if only the run time has this primitive.
    pub(super) fn primitive(&mut self, name: &str, args: &[Const]) -> Run<Option<Const>> {
        use Const::{Int, Str};
        let heap = &self.module.heap;
        match (name, args) {
            ("type_changed" | "trace_set" | crate::link::KEEP, _) => {}
            ("take_failure", _) => return Ok(Some(Int(0))),
            ("trace_take", _) => {
                self.unknown_trace = Some(Const::Bytes(self.module.heap.intern("\0unknown trace")));
                return Ok(self.unknown_trace);
            }
            ("list_extend", &[target, source, Int(start), Int(stop)]) => {
                let items = self.list(source)?.get(start as usize..stop as usize).map(<[_]>::to_vec);
                return self.extend(target, items);
            }
            ("list_extend_tuple", &[target, source]) => return self.extend(target, Some(heap.items(source).to_vec())),
            ("list_repeat", &[list, Int(count @ 1..)]) => {
                let items = self.list(list)?.to_vec();
                self.spend(items.len().saturating_mul(count as usize))?;
                return self.extend(list, Some(items.repeat(count as usize - 1)));
            }
            ("list_move", &[list, Int(to @ 0..), Int(start @ 0..), Int(count @ 0..)]) => {
                let items = self.list_mut(list)?;
                if (to.max(start) + count) as usize > items.len() {
                    return Ok(None);
                }
                items.copy_within(start as usize..(start + count) as usize, to as usize);
            }
            ("tuple_from_list", &[list]) => {
                let items = self.list(list)?.to_vec();
                return self.tuple(Some(items));
            }
            ("tuple_slice", &[tuple, Int(start), Int(stop)]) => {
                return self.tuple(heap.items(tuple).get(start as usize..stop as usize).map(<[_]>::to_vec));
            }
            ("tuple_concat", &[left, right]) => {
                return self.tuple(Some([heap.items(left), heap.items(right)].concat()));
            }
            ("dict_find", &[dict, key, hash, Int(skip)]) => {
                return Ok(Some(Int(self.find(dict, key, stored_hash(heap, hash)?, skip)?)));
            }
            ("dict_add", &[dict, key, hash, value]) => {
                let hash = stored_hash(heap, hash)?;
                self.dict_mut(dict)?.push(DictEntry { hash, key, value });
            }
            ("dict_remove_at", &[dict, Int(index)]) if (index as usize) < heap.entries(dict).len() => {
                remove_entry(self.dict_mut(dict)?, index as usize);
            }
            ("dict_remove_last", &[dict, Int(index)]) => self.dict_mut(dict)?.truncate(index as usize),
            ("dict_move_to_front", &[dict, Int(index)]) if (index as usize) < heap.entries(dict).len() => {
                self.spend(index as usize / 8)?;
                let entries = self.dict_mut(dict)?;
                entries[..=index as usize].rotate_right(1);
                entries.retain(|entry| entry.key != Const::Unbound);
            }
            ("dict_skip_removed", &[dict, Int(start @ 0..)]) => {
                let entries = self.dict(dict, Part::Whole)?.iter().skip(start as usize);
                return Ok(Some(Int(start + entries.take_while(|entry| entry.key == Const::Unbound).count() as i64)));
            }
            ("dict_clear", &[dict]) => self.dict_mut(dict)?.clear(),
            ("dict_fill", &[target, source]) => {
                let mut entries = self.dict(source, Part::Whole)?.to_vec();
                entries.retain(|entry| entry.key != Const::Unbound);
                self.spend(entries.len())?;
                *self.dict_mut(target)? = entries;
            }
            _ if name.starts_with("set_") && name != "set_recursion_limit" || name == "frozenset_new" => {
                return self.set_primitive(name, args);
            }
            ("str_join_tuple", &[tuple]) => {
                let items = heap.items(tuple).to_vec();
                return Ok(text::join(&mut self.module.heap, &[], &items));
            }
            ("str_join", &[Str(separator), list]) => {
                let (separator, items) = (heap.units(separator).to_vec(), self.list(list)?.to_vec());
                return Ok(text::join(&mut self.module.heap, &separator, &items));
            }
            _ => {
                let result = fold::primitive(&mut self.module.heap, name, args);
                self.spend(result.and_then(Const::as_str).map_or(0, |text| self.module.heap.units(text).len() / 4))?;
                return Ok(result);
            }
        }
        Ok(Some(Const::None))
    }
}
