//! Lays out static data.
//!
//! The boot record comes first, then the objects that can change, then tuples and buffers. Texts, numbers
//! and traceback sites are appended when something first needs them.

use cranelift_entity::SecondaryMap;
use num_bigint::Sign;
use pydm_wasm_runtime::abi::{self, boot, code, dict, header, kind, list, set, site, text, variant};
use rustc_hash::FxHashMap;

use super::plan::Plan;
use crate::eval::fold::low_bits;
use crate::ir::{Const, DictEntry, FileId, FuncId, Heap, Loc, Locations, ObjId, Object, Span, Storage, Text};

pub const BOOT: u32 = abi::address::STATIC_DATA;

/// The codes whose values belong to the class of another code.
const ALIASES: [(u32, u32); 5] = [
    (code::BIG_INT, code::INT),
    (code::I32, code::INT),
    (code::I64, code::INT),
    (code::HEAP_FLOAT, code::FLOAT),
    (code::F32, code::FLOAT),
];

/// The offset of a word in a tuple or an instance.
pub const fn word_offset(index: u32) -> u32 {
    header::SIZE + 8 * index
}

/// A list's `header::EXTRA`, and the size of an item.
pub fn storage_layout(storage: Storage) -> (u8, u32) {
    match storage {
        Storage::Variants => (list::VARIANTS, 8),
        Storage::Floats => (list::FLOATS, 8),
        Storage::Bools => (list::BOOLS, 1),
    }
}

/// Appends a text's units in the narrowest width that fits, and gives that width.
pub fn pack_units(units: &[u32], bytes: &mut Vec<u8>) -> u8 {
    let width: u8 = match units.iter().max() {
        None | Some(0..=0xff) => 1,
        Some(0x100..=0xffff) => 2,
        Some(_) => 4,
    };
    bytes.extend(units.iter().flat_map(|unit| unit.to_le_bytes().into_iter().take(width.into())));
    width
}

fn is_set(heap: &Heap, class: ObjId) -> bool {
    matches!(heap.type_code(class), code::SET | code::FROZENSET)
}

#[derive(Default)]
pub struct Data {
    bytes: Vec<u8>,
    strip: bool,
    /// Whether sites name their functions, which a stripped module does only if the program reads them.
    pub names_functions: bool,
    objects: SecondaryMap<ObjId, u64>,
    table: SecondaryMap<FuncId, u32>,
    /// The addresses of texts, by code; a source line is not interned, so the key is the units.
    texts: FxHashMap<(u32, Vec<u32>), u32>,
    constants: FxHashMap<Const, u64>,
    keywords: FxHashMap<Vec<Text>, u64>,
    sites: FxHashMap<(FileId, u32, Text, u32), u32>,
    line_starts: FxHashMap<FileId, Vec<usize>>,
}

impl Data {
    pub fn new(heap: &Heap, plan: &Plan, strip: bool) -> Self {
        let mut data = Self { strip, names_functions: !strip, ..Self::default() };
        for (index, &func) in plan.table.iter().enumerate() {
            data.table[func] = index as u32 + 1;
        }
        data.reserve(boot::SIZE);
        let types = data.reserve(list::SIZE);
        let is_tuple = |object: &&ObjId| matches!(heap.objects[**object], Object::Tuple(_));
        plan.objects.iter().filter(|object| !is_tuple(object)).for_each(|&object| data.place(heap, object));
        data.put_u32(BOOT + boot::ROOTS_START, types);
        data.put_u32(BOOT + boot::ROOTS_END, data.end());
        data.put_u32(BOOT + boot::TYPE_TABLE, types);
        plan.objects.iter().filter(is_tuple).for_each(|&object| data.place(heap, object));

        let mut classes = vec![Const::Int(0); plan.last_code as usize + 1];
        for &class in &heap.classes {
            classes[heap.type_code(class) as usize] = Const::Obj(class);
        }
        for (alias, code) in ALIASES {
            classes[alias as usize] = classes[code as usize];
        }
        data.write_list(heap, types, &classes, Storage::Variants);
        for &object in &plan.objects {
            let address = (data.objects[object] >> 32) as u32;
            match &heap.objects[object] {
                Object::Instance { class, words } if is_set(heap, *class) => data.write_set(heap, address, words),
                Object::Instance { words, .. } | Object::Tuple(words) => data.write_words(heap, address, words),
                Object::List(items, storage) => data.write_list(heap, address, items, *storage),
                Object::Dict(entries) => data.write_dict(heap, address, entries),
            }
        }
        data
    }

    pub fn finish(mut self, shadow_slack: u32) -> Vec<u8> {
        let end = self.reserve(0);
        self.put_u32(BOOT + boot::STATIC_END, end);
        self.put_u32(BOOT + boot::SHADOW_SLACK, shadow_slack);
        self.bytes
    }

    pub fn table_index(&self, func: FuncId) -> u32 {
        self.table[func]
    }

    pub fn variant(&mut self, heap: &Heap, constant: Const) -> u64 {
        if let Some(&word) = self.constants.get(&constant) {
            return word;
        }
        let word = match constant {
            Const::Unbound => return variant::UNBOUND,
            Const::None => return variant::NONE,
            Const::Bool(value) => return variant::coded(code::BOOL, value.into()),
            Const::Int(value) => return variant::small(value),
            Const::Func(func) => return variant::small(self.table[func].into()),
            Const::Obj(object) => return self.objects[object],
            Const::Str(units) => variant::coded(code::STR, self.text(code::STR, heap.units(units).into())),
            Const::Bytes(units) => variant::coded(code::BYTES, self.text(code::BYTES, heap.units(units).into())),
            Const::Float(bits) => variant::float(f64::from_bits(bits)).unwrap_or_else(|| {
                let address = self.buffer(8);
                self.put(address, &bits.to_le_bytes());
                variant::coded(code::HEAP_FLOAT, address - header::SIZE)
            }),
            Const::Big(big) => {
                let (sign, limbs) = heap.big(big).to_u32_digits();
                let address = self.reserve(abi::big::LIMBS + 4 * limbs.len() as u32);
                self.header(address, kind::RAW, (sign == Sign::Minus).into(), limbs.len());
                for (index, limb) in (0..).zip(limbs) {
                    self.put_u32(address + abi::big::LIMBS + 4 * index, limb);
                }
                variant::coded(code::BIG_INT, address)
            }
        };
        self.constants.insert(constant, word);
        word
    }

    /// A tuple of these names.
    pub fn keywords(&mut self, heap: &Heap, names: &[Text]) -> u64 {
        if let Some(&word) = self.keywords.get(names) {
            return word;
        }
        let address = self.reserve(word_offset(names.len() as u32));
        self.write_words(heap, address, &names.iter().map(|&name| Const::Str(name)).collect::<Vec<_>>());
        *self.keywords.entry(names.into()).or_insert(variant::coded(code::TUPLE, address))
    }

    /// The address of the innermost traceback line of a location, or 0 if it has none.
    pub fn site(&mut self, heap: &Heap, locations: &Locations, loc: Loc) -> u32 {
        let lines: Vec<(Span, Text)> = locations.chain(loc).filter_map(|span| Some((span, span.frame?))).collect();
        lines.into_iter().rev().fold(0, |caller, (span, frame)| {
            let key = (span.file, span.line, frame, caller);
            if let Some(&address) = self.sites.get(&key) {
                return address;
            }
            let file = self.str(&locations.files[span.file].name);
            let (mut function, mut source) = (0, 0);
            if self.names_functions {
                function = self.text(code::STR, heap.units(frame).into());
            }
            if !self.strip {
                source = self.source_line(locations, span).map_or(0, |line| self.str(line));
            }
            let address = self.reserve(site::SIZE);
            self.put_u32(address + site::LINE, span.line);
            self.put_u32(address + site::FILE, file);
            self.put_u32(address + site::FUNCTION, function);
            self.put_u32(address + site::TEXT, source);
            self.put_u32(address + site::CALLER, caller);
            self.sites.insert(key, address);
            address
        })
    }

    fn source_line<'a>(&mut self, locations: &'a Locations, span: Span) -> Option<&'a str> {
        let source = locations.files[span.file].source.as_deref()?;
        let starts = self.line_starts.entry(span.file).or_insert_with(|| {
            let breaks = source.match_indices(['\n', '\r']).map(|(at, _)| at);
            std::iter::once(0).chain(breaks.filter(|&at| !source[at..].starts_with("\r\n")).map(|at| at + 1)).collect()
        });
        let start = *starts.get(span.line.checked_sub(1)? as usize)?;
        let end = starts.get(span.line as usize).copied().unwrap_or(source.len());
        Some(source[start..end].trim()).filter(|line| !line.is_empty())
    }

    fn str(&mut self, string: &str) -> u32 {
        self.text(code::STR, string.chars().map(u32::from).collect())
    }

    fn text(&mut self, code: u32, units: Vec<u32>) -> u32 {
        let key = (code, units);
        if let Some(&address) = self.texts.get(&key) {
            return address;
        }
        let units = &key.1;
        let mut bytes = Vec::new();
        let width = pack_units(units, &mut bytes);
        let address = self.reserve(text::INLINE + bytes.len() as u32);
        self.header(address, kind::TEXT, width, units.len());
        self.put_u32(address + text::DATA, address + text::INLINE);
        self.put(address + text::INLINE, &bytes);
        self.texts.insert(key, address);
        address
    }

    fn place(&mut self, heap: &Heap, object: ObjId) {
        let (code, size) = match &heap.objects[object] {
            Object::Instance { class, .. } if is_set(heap, *class) => (heap.type_code(*class), set::SIZE),
            Object::Instance { class, words } => (heap.type_code(*class), word_offset(words.len() as u32)),
            Object::Tuple(items) => (code::TUPLE, word_offset(items.len() as u32)),
            Object::List(..) => (code::LIST, list::SIZE),
            Object::Dict(_) => (code::DICT, dict::SIZE),
        };
        self.objects[object] = variant::coded(code, self.reserve(size));
    }

    fn write_words(&mut self, heap: &Heap, address: u32, words: &[Const]) {
        self.header(address, kind::WORDS, 0, words.len());
        for (index, &word) in (0..).zip(words) {
            self.put_variant(heap, address + word_offset(index), word);
        }
    }

    fn write_list(&mut self, heap: &Heap, address: u32, items: &[Const], storage: Storage) {
        let (extra, width) = storage_layout(storage);
        let buffer = self.buffer(width * items.len() as u32);
        self.header(address, kind::LIST, extra, items.len());
        self.put_u32(address + list::ITEMS, buffer);
        self.put_u32(address + list::CAPACITY, items.len() as u32);
        for (index, &item) in (0..).zip(items) {
            let place = buffer + index * width;
            match (storage, item) {
                (Storage::Variants, _) => self.put_variant(heap, place, item),
                (Storage::Floats, Const::Float(bits)) => self.put(place, &bits.to_le_bytes()),
                (Storage::Bools, Const::Bool(value)) => self.put(place, &[value.into()]),
                // An item that the program never reads.
                (Storage::Floats | Storage::Bools, _) => {}
            }
        }
    }

    fn write_dict(&mut self, heap: &Heap, address: u32, entries: &[DictEntry]) {
        let entries: Vec<&DictEntry> = entries.iter().filter(|entry| entry.key != Const::Unbound).collect();
        let count = entries.len() as u32;
        let buffer = self.buffer(count * dict::ENTRY_SIZE);
        self.header(address, kind::DICT, dict::UNHASHED, entries.len());
        self.put_u32(address + dict::ENTRIES, buffer);
        self.put_u32(address + dict::USED, count);
        self.put_u32(address + dict::CAPACITY, count);
        for (index, entry) in (0..).zip(entries) {
            let place = buffer + index * dict::ENTRY_SIZE;
            if entry.key.as_str().is_none() {
                self.put(place + dict::ENTRY_HASH, &(entry.hash << 1 >> 1).to_le_bytes());
            }
            self.put_variant(heap, place + dict::ENTRY_KEY, entry.key);
            self.put_variant(heap, place + dict::ENTRY_VALUE, entry.value);
        }
    }

    fn write_set(&mut self, heap: &Heap, address: u32, words: &[Const]) {
        let (slots, _) = words.as_chunks();
        let count = slots.iter().filter(|[_, key]| *key != Const::Unbound).count();
        let buffer = self.buffer(slots.len() as u32 * set::SLOT_SIZE);
        self.header(address, kind::SET, 0, count);
        self.put_u32(address + set::TABLE, buffer);
        self.put_u32(address + set::MASK, (slots.len() as u32).saturating_sub(1));
        self.put_u32(address + set::FILL, slots.iter().filter(|[hash, _]| *hash != Const::Unbound).count() as u32);
        for (index, &[hash, key]) in (0..).zip(slots) {
            let place = buffer + index * set::SLOT_SIZE;
            self.put(place + set::SLOT_HASH, &low_bits(heap, hash).unwrap_or(0).to_le_bytes());
            self.put_variant(heap, place + set::SLOT_KEY, key);
        }
    }

    /// The address of the contents of a new `RAW` object.
    fn buffer(&mut self, size: u32) -> u32 {
        let address = self.reserve(header::SIZE + size);
        self.header(address, kind::RAW, 0, 0);
        address + header::SIZE
    }

    fn end(&self) -> u32 {
        BOOT + self.bytes.len() as u32
    }

    fn reserve(&mut self, size: u32) -> u32 {
        let address = self.end();
        self.bytes.resize(self.bytes.len() + size.next_multiple_of(8) as usize, 0);
        address
    }

    fn header(&mut self, address: u32, kind: u8, extra: u8, length: usize) {
        self.put(address + header::KIND, &[kind]);
        self.put(address + header::EXTRA, &[extra]);
        self.put_u32(address + header::LENGTH, length as u32);
    }

    fn put_variant(&mut self, heap: &Heap, address: u32, constant: Const) {
        let word = self.variant(heap, constant);
        self.put(address, &word.to_le_bytes());
    }

    fn put_u32(&mut self, address: u32, value: u32) {
        self.put(address, &value.to_le_bytes());
    }

    fn put(&mut self, address: u32, bytes: &[u8]) {
        self.bytes[(address - BOOT) as usize..][..bytes.len()].copy_from_slice(bytes);
    }
}
