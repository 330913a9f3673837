//! Instances, tuples, lists, dict entries and text.
//!
//! Each op derives the addresses that it needs from the variant, so that it is the variant, which the
//! collector can see, that stays live.

use pydm_wasm_runtime::abi::{address, class, code, dict, header, kind, list, text, variant};

use super::builder::{Builder, tag};
use super::convert::{Operand, Repr, word_type};
use super::data::{storage_layout, word_offset};
use super::translate::Translator;
use crate::ir::{Attr, Const, Inst, Kinds, Op, Predicate, Storage, Term, Type, Value};

fn item_type(storage: Storage) -> Type {
    match storage {
        Storage::Variants => Type::OBJECT,
        Storage::Floats => Type::REAL,
        Storage::Bools => Type::BOOL,
    }
}

impl Builder<'_> {
    fn index(&mut self, index: Operand) -> Value {
        let index = if index.is_held_as(Repr::Variant) { Operand::small(self.raw(index)) } else { index };
        self.convert(index, Repr::I32)
    }

    /// The address and offset of an element of an array.
    fn element(&mut self, base: Value, index: Operand, size: u32) -> (Value, u32) {
        if let Some(index @ 0..0x100_0000) = index.as_int() {
            return (base, index as u32 * size);
        }
        let (index, scale) = if index.is_held_as(Repr::Variant) && size.is_multiple_of(2) {
            let doubled = self.variant(index);
            (self.wrap(doubled), size / 2)
        } else {
            (self.index(index), size)
        };
        let distance = if scale == 1 { index } else { self.with(Op::MulI, index, scale.into()) };
        (self.binary(Op::AddI, base, distance), 0)
    }

    /// Allocates `count` words, the first of them these and the others unbound. Gives the address.
    pub fn new_words(&mut self, words: &[Value], count: u32, raw_bytes: u32) -> Value {
        let args = [self.i32(count), self.i32(raw_bytes)];
        let address = if self.is_busy && !self.is_cold() && raw_bytes == 0 && count < address::EXACT_CELL_WORDS {
            self.take_cell(count, &args)
        } else {
            self.allocate("alloc_words", &args, &[Type::I32])[0]
        };
        for index in 0..count {
            let word = words.get(index as usize).copied().unwrap_or_else(|| self.word(variant::UNBOUND));
            self.store(address, word_offset(index), word);
        }
        address
    }

    /// The fast path of `alloc_words`, which is given these arguments if the free list is empty.
    fn take_cell(&mut self, count: u32, args: &[Value]) -> Value {
        let (zero, list) = (self.i32(0), address::FREE_CELLS + (count + 1) * 4);
        let cell = self.load(zero, list, Type::I32);
        let ((done, address), empty) = (self.join(Type::I32), self.cold_block());
        self.leave_unless(cell, empty);
        self.within(empty, |b| {
            let refilled = b.allocate("alloc_words", args, &[Type::I32]);
            b.jump(done, &refilled);
        });
        let next = self.load(cell, header::LENGTH, Type::I32);
        self.store(zero, list, next);
        let first = self.word(u64::from(kind::WORDS) << (header::KIND * 8) | u64::from(count) << (header::LENGTH * 8));
        self.store(cell, 0, first);
        self.enter(done, &[cell]);
        address
    }

    fn list_items(&mut self, list: Operand) -> Value {
        let address = self.address(list);
        self.load(address, list::ITEMS, Type::I32)
    }

    fn store_item(&mut self, items: Value, index: Operand, storage: Storage, item: Value) {
        let (address, offset) = self.element(items, index, storage_layout(storage).1);
        match storage {
            Storage::Bools => self.store_byte(address, offset, item),
            Storage::Variants | Storage::Floats => self.store(address, offset, item),
        }
    }

    fn set_item(&mut self, list: Operand, index: Operand, storage: Storage, item: Value) {
        if storage == Storage::Variants {
            let args = [self.variant(list), self.index(index), item];
            self.push(Op::VariantListSet, Attr::None, &args, &[]);
        } else {
            let items = self.list_items(list);
            self.store_item(items, index, storage, item);
        }
    }
}

impl Translator<'_> {
    pub fn object_new(&mut self, inst: &Inst) -> Operand {
        let class = self.arg(inst, 0);
        let words = self.convert_all(&inst.args[1..], std::iter::repeat(Type::OBJECT));
        let Some(known) = class.constant().and_then(Const::as_obj) else {
            let class = self.b.variant(class);
            let object = self.b.allocate("object_new", &[class], &[Type::Variant])[0];
            let address = self.b.payload(object);
            (0..).zip(words).for_each(|(index, word)| self.b.store(address, word_offset(index), word));
            return Operand::object(object);
        };
        let size = self.b.cx.module.heap.word(known, class::SIZE).as_int().unwrap_or(0) as u32;
        let address = self.b.new_words(&words, size.max(words.len() as u32), 0);
        let tag = self.b.instance_tag(class);
        Operand::object(self.b.pack(address, tag, Type::Variant))
    }

    pub fn make_tuple(&mut self, inst: &Inst) -> Operand {
        let items = self.variants(inst);
        let address = self.b.new_words(&items, items.len() as u32, 0);
        let tag = self.b.int(Type::I64, tag(code::TUPLE));
        Operand::typed(self.b.pack(address, tag, Type::Variant), Type::TUPLE)
    }

    /// The address and offset of the word that an op reads or writes.
    fn place(&mut self, inst: &Inst) -> (Value, u32) {
        let object = self.b.address(self.arg(inst, 0));
        let (base, size, start) = match inst.op {
            Op::FieldGet | Op::FieldSet | Op::FieldBind => return (object, word_offset(inst.index().unwrap_or(0))),
            Op::DictKeyAt => (self.b.load(object, dict::ENTRIES, Type::I32), dict::ENTRY_SIZE, dict::ENTRY_KEY),
            Op::DictValueAt | Op::DictSetAt => {
                (self.b.load(object, dict::ENTRIES, Type::I32), dict::ENTRY_SIZE, dict::ENTRY_VALUE)
            }
            _ => (object, 8, word_offset(0)),
        };
        let (address, offset) = self.b.element(base, self.arg(inst, 1), size);
        (address, start + offset)
    }

    pub fn read_word(&mut self, inst: &Inst) -> Operand {
        let (address, offset) = self.place(inst);
        Operand::object(self.b.load(address, offset, word_type(self.result_kinds(inst))))
    }

    pub fn write_word(&mut self, inst: &Inst) -> Option<Operand> {
        let word = self.variant(inst, inst.args.len() - 1);
        let (address, offset) = self.place(inst);
        self.b.store(address, offset, word);
        None
    }

    pub fn length(&mut self, inst: &Inst) -> Operand {
        let length = if inst.op == Op::ListLen {
            let list = self.variant(inst, 0);
            self.b.op(Op::VariantListSize, &[list], Type::I32)
        } else {
            let address = self.b.address(self.arg(inst, 0));
            self.b.load(address, if inst.op == Op::DictUsed { dict::USED } else { header::LENGTH }, Type::I32)
        };
        Operand::small(self.b.extend(length))
    }

    pub fn make_list(&mut self, inst: &Inst) -> Operand {
        let storage = inst.storage();
        let args = [self.b.i32(storage_layout(storage).0), self.b.i32(inst.args.len() as u32)];
        let list = self.fallible("list_new", &args, true).map_or_else(Operand::default, Operand::object);
        if !inst.args.is_empty() {
            let items = self.b.list_items(list);
            for index in 0..inst.args.len() {
                let item = self.b.convert(self.arg(inst, index), Repr::of(item_type(storage)));
                self.b.store_item(items, Operand::number(index as i64), storage, item);
            }
        }
        Operand { kinds: Kinds::LIST, ..list }
    }

    pub fn list_get(&mut self, inst: &Inst) -> Operand {
        let (list, index, storage) = (self.arg(inst, 0), self.arg(inst, 1), inst.storage());
        let item = if storage == Storage::Variants {
            let args = [self.b.variant(list), self.b.index(index)];
            self.b.op(Op::VariantListGet, &args, word_type(self.result_kinds(inst)))
        } else {
            let items = self.b.list_items(list);
            let (address, offset) = self.b.element(items, index, storage_layout(storage).1);
            if storage == Storage::Bools {
                self.b.load_byte(address, offset)
            } else {
                self.b.load(address, offset, Type::F64)
            }
        };
        Operand::typed(item, item_type(storage))
    }

    pub fn list_set(&mut self, inst: &Inst) -> Option<Operand> {
        let item = self.b.convert(self.arg(inst, 2), Repr::of(item_type(inst.storage())));
        self.b.set_item(self.arg(inst, 0), self.arg(inst, 1), inst.storage(), item);
        None
    }

    pub fn list_append(&mut self, inst: &Inst) -> Option<Operand> {
        let list = self.arg(inst, 0);
        let (word, address) = (self.b.variant(list), self.b.address(list));
        let length = self.b.op(Op::VariantListSize, &[word], Type::I32);
        let capacity = self.b.load(address, list::CAPACITY, Type::I32);
        let is_full = self.b.compare(Predicate::Uge, length, capacity);
        let (grow, ready) = (self.b.cold_block(), self.b.new_block());
        self.b.end(Term::Branch(is_full, [grow.into(), ready.into()]));
        self.b.block = grow;
        self.fallible("list_grow", &[word], false);
        self.b.enter(ready, &[]);

        let item = self.b.convert(self.arg(inst, 1), Repr::of(item_type(inst.storage())));
        let (address, longer) = (self.b.address(list), self.b.with(Op::AddI, length, 1));
        self.b.store(address, header::LENGTH, longer);
        self.b.set_item(list, Operand::typed(length, Type::I32), inst.storage(), item);
        None
    }

    pub fn list_truncate(&mut self, inst: &Inst) -> Option<Operand> {
        let (address, length) = (self.b.address(self.arg(inst, 0)), self.b.index(self.arg(inst, 1)));
        self.b.store(address, header::LENGTH, length);
        None
    }

    fn buffer_place(&mut self, inst: &Inst) -> (Value, u32) {
        let address = self.b.address(self.arg(inst, 0));
        let bytes = self.b.load(address, text::DATA, Type::I32);
        self.b.element(bytes, self.arg(inst, 1), 1)
    }

    pub fn buffer_get(&mut self, inst: &Inst) -> Operand {
        let (place, offset) = self.buffer_place(inst);
        let byte = self.b.load_byte(place, offset);
        Operand::small(self.b.extend(byte))
    }

    pub fn buffer_set(&mut self, inst: &Inst) -> Option<Operand> {
        let byte = self.b.index(self.arg(inst, 2));
        let (place, offset) = self.buffer_place(inst);
        self.b.store_byte(place, offset, byte);
        None
    }

    pub fn text_at(&mut self, inst: &Inst) -> Operand {
        let (text, index) = (self.arg(inst, 0), self.arg(inst, 1));
        let b = &mut self.b;
        let address = b.address(text);
        let units = b.load(address, text::DATA, Type::I32);
        let is_narrow = match text.constant() {
            Some(Const::Str(units)) => b.cx.module.heap.units(units).iter().all(|&unit| unit <= 0xff),
            _ => !text.kinds.intersects(Kinds::STR),
        };
        let unit = if is_narrow {
            let (place, offset) = b.element(units, index, 1);
            b.load_byte(place, offset)
        } else {
            // The four bytes that end with the unit are in memory, since a header precedes the first one.
            let (width, index) = (b.load_byte(address, header::EXTRA), b.index(index));
            let (four, distance) = (b.i32(4), b.binary(Op::MulI, index, width));
            let excess = b.binary(Op::SubI, four, width);
            let origin = b.binary(Op::SubI, units, excess);
            let place = b.binary(Op::AddI, origin, distance);
            let (bytes, excess_bits) = (b.load(place, 0, Type::I32), b.with(Op::Shl, excess, 3));
            b.binary(Op::ShrU, bytes, excess_bits)
        };
        Operand::small(b.extend(unit))
    }
}
