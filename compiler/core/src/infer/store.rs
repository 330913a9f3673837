//! The abstract heap: what each part of each site may hold, and who must look again when that grows.

use std::collections::BinaryHeap;

use cranelift_entity::{EntityRef, EntitySet, PrimaryMap, SecondaryMap};
use indexmap::IndexSet;
use pydm_wasm_runtime::abi::{class, function};
use rustc_hash::{FxBuildHasher, FxHashMap};

use super::SpecId;
use super::escape::Escapes;
use super::lattice::{Atom, Class, Form, Shape, ShapeId, Site, Ty};
use crate::ir::classes::Known;
use crate::ir::{Const, Heap, Kinds, ObjId, Object, Storage, Text};

/// A static tuple that is longer has one type for all items.
const MAX_TYPED_ITEMS: usize = 256;
/// A library class has this many static instances that are told apart; further ones share a site.
const MAX_IDENTITIES: u32 = 256;
/// The work of an instruction or a join, beyond one for each atom.
pub const STEP: usize = 16;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Key {
    /// A hidden field.
    Field(u32),
    /// The slot of an instance's `__dict__`.
    DictSlot,
    Index(u32),
    /// The items of a tuple after those that are typed one by one.
    Rest,
    /// An attribute in a slot, or the value for a `str` key.
    Name(Text),
    /// Only ever read: each name that starts like this.
    Prefixed(Text),
    /// What was written without a known index or name.
    Other,
    /// Every item, value or attribute.
    All,
    /// A dict's keys.
    Keys,
    /// Holds `True` if the order of the instances' attributes can be seen.
    Observed,
    /// Of a function: the classes on which it was looked up.
    Owners,
    /// Of a class, and only ever read: the program finds it by its type code.
    InTypeTable,
    /// Holds nothing, but tells its readers of a generator's new body, or a dict's new name.
    Parts,
    /// Of the site that stands for a clone.
    Returned,
    Yielded,
    Sent,
}

#[derive(Default)]
struct Cell {
    ty: Ty,
    readers: Vec<SpecId>,
    /// The static object has this entry.
    is_present: bool,
    /// The program writes it.
    is_stored: bool,
}

struct SiteData {
    parent: Site,
    shape: ShapeId,
    /// The one object that it stands for.
    object: Option<ObjId>,
    /// Static objects whose contents it has not taken in yet; `None` once it is in use.
    unloaded: Option<Vec<ObjId>>,
    keys: Vec<Key>,
    /// Of generators: each clone, with the site that stands for it.
    bodies: Vec<(SpecId, Site)>,
    /// The clones whose keys name it.
    clones: Vec<SpecId>,
    depth: u8,
    /// The dict of a built-in class.
    is_frozen: bool,
    /// What it holds escapes.
    is_exposed: bool,
    has_escaped: bool,
}

pub struct Store {
    pub heap: Heap,
    pub known: Known,
    pub dict_slot: Text,
    shapes: IndexSet<Shape, FxBuildHasher>,
    sites: PrimaryMap<Site, SiteData>,
    cells: FxHashMap<(Site, Key), Cell>,
    statics: SecondaryMap<ObjId, Option<Site>>,
    /// Tuples and dicts that belong to a class, function or module: they never merge with others.
    owned: EntitySet<ObjId>,
    frozen: EntitySet<ObjId>,
    identities: SecondaryMap<ObjId, u32>,
    shared: FxHashMap<ShapeId, Site>,
    meetings: Vec<(Site, Site)>,
    pub escapes: Escapes,
    loads: Vec<(Site, ObjId)>,
    pub queue: BinaryHeap<SpecId>,
    pub queued: EntitySet<SpecId>,
    /// The clone that is being analysed, and what its current instruction has read.
    pub reader: Option<SpecId>,
    pub reads: Vec<(Site, Key)>,
    /// Grows roughly with the time that inference has taken.
    pub work: usize,
}

impl Store {
    pub fn new(mut heap: Heap, known: Known, max_width: Option<usize>) -> Self {
        let (mut owned, mut frozen) = (EntitySet::new(), EntitySet::new());
        for (id, object) in &heap.objects {
            let &Object::Instance { class, .. } = object else { continue };
            let is_class = heap.is_subtype(class, known.type_);
            if is_class || known.is_function(class) || class == known.code || class == known.module {
                let parts = object.contents().filter_map(Const::as_obj);
                owned.extend(parts.filter(|&part| matches!(heap.objects[part], Object::Tuple(_) | Object::Dict(_))));
            }
            if is_class && heap.has_flag(id, class::BUILTIN) {
                frozen.extend(heap.word(id, class::DICT).as_obj());
            }
        }
        Self {
            escapes: Escapes::new(&heap, known, max_width),
            dict_slot: heap.intern(".dict"),
            heap,
            known,
            owned,
            frozen,
            shapes: IndexSet::default(),
            sites: PrimaryMap::new(),
            cells: FxHashMap::default(),
            statics: SecondaryMap::new(),
            identities: SecondaryMap::new(),
            shared: FxHashMap::default(),
            meetings: Vec::new(),
            loads: Vec::new(),
            queue: BinaryHeap::new(),
            queued: EntitySet::new(),
            reader: None,
            reads: Vec::new(),
            work: 0,
        }
    }

    pub fn shape(&self, id: ShapeId) -> Shape {
        self.shapes[id.index()]
    }

    pub fn shape_id(&mut self, class: Class, form: Form) -> ShapeId {
        ShapeId::new(self.shapes.insert_full(Shape { class, form }).0)
    }

    pub fn new_site(&mut self, shape: ShapeId, depth: u8) -> Site {
        let (parent, unloaded) = (self.sites.next_key(), Some(Vec::new()));
        let (keys, bodies) = (Vec::new(), Vec::new());
        self.sites.push(SiteData {
            parent,
            shape,
            object: None,
            unloaded,
            keys,
            bodies,
            clones: Vec::new(),
            depth,
            is_frozen: false,
            is_exposed: false,
            has_escaped: false,
        })
    }

    /// The one site of a shape whose objects are all typed together.
    pub fn shared_site(&mut self, shape: ShapeId) -> Site {
        self.shared.get(&shape).copied().unwrap_or_else(|| {
            let site = self.new_site(shape, 0);
            self.shared.insert(shape, site);
            site
        })
    }

    pub fn find(&self, mut site: Site) -> Site {
        while self.sites[site].parent != site {
            site = self.sites[site].parent;
        }
        site
    }

    pub(super) fn clones_of(&self, site: Site) -> &[SpecId] {
        &self.sites[self.find(site)].clones
    }

    pub(super) fn add_clone(&mut self, site: Site, spec: SpecId) {
        let site = self.find(site);
        self.sites[site].clones.push(spec);
    }

    pub fn shape_of(&self, site: Site) -> Shape {
        self.shape(self.sites[site].shape)
    }

    /// False if it had escaped before.
    pub(super) fn mark_escaped(&mut self, site: Site) -> bool {
        !std::mem::replace(&mut self.sites[site].has_escaped, true)
    }

    pub fn is_exposed(&self, site: Site) -> bool {
        self.sites[self.find(site)].is_exposed
    }

    /// Lets all that a site holds escape, now and later.
    pub fn expose(&mut self, site: Site) {
        let site = self.open(site);
        if std::mem::replace(&mut self.sites[site].is_exposed, true) {
            return;
        }
        for &key in self.sites[site].keys.iter().filter(|&&key| key != Key::Owners) {
            self.escapes.pending.extend(self.cells[&(site, key)].ty.objects().map(|(_, held)| held));
        }
        for body in self.sites[site].bodies.clone() {
            self.expose_body(body);
        }
    }

    /// Anything may resume an exposed generator.
    fn expose_body(&mut self, (_, own): (SpecId, Site)) {
        self.expose(own);
        self.initialize(own, Key::Sent, &Ty::unknown(true));
    }

    pub fn depth(&self, site: Site) -> u8 {
        self.sites[self.find(site)].depth
    }

    pub fn site_of(&self, object: ObjId) -> Option<Site> {
        self.statics[object].map(|site| self.find(site))
    }

    /// Whether a class's instances are typed by where they are made, rather than all together.
    pub fn is_typed_by_site(&self, class: ObjId) -> bool {
        let is_library = self.heap.has_flag(class, class::BUILTIN | class::LIBRARY);
        is_library && !self.heap.is_subtype(class, self.known.base_exception)
    }

    pub fn atom(&mut self, value: Const) -> Atom {
        let Const::Obj(object) = value else { return Atom::Const(value) };
        if let Some(site) = self.statics[object] {
            return Atom::Obj(self.sites[site].shape, site);
        }
        let known = self.known;
        let class = known.class_of(&self.heap, value).unwrap_or(known.object);
        let (form, is_shared) = match &self.heap.objects[object] {
            _ if self.owned.contains(object) => (Form::Identity(object), false),
            Object::Tuple(items) if items.len() > MAX_TYPED_ITEMS => (Form::Tuple { length: 0, open: true }, false),
            Object::Tuple(items) => (Form::Tuple { length: items.len() as u32, open: false }, false),
            Object::List(..) | Object::Dict(_) => (Form::Plain, false),
            Object::Instance { .. } => {
                let is_definition = known.is_function(class)
                    || [known.code, known.cell, known.module].contains(&class)
                    || self.heap.is_subtype(class, known.type_);
                self.identities[class] += 1;
                if is_definition || self.is_typed_by_site(class) && self.identities[class] <= MAX_IDENTITIES {
                    (Form::Identity(object), false)
                } else {
                    (Form::Plain, true)
                }
            }
        };
        let shape = self.shape_id(Class::Static(class), form);
        let site = if is_shared { self.shared_site(shape) } else { self.new_site(shape, 0) };
        self.statics[object] = Some(site);
        let root = self.find(site);
        let data = &mut self.sites[root];
        data.object = (!is_shared).then_some(object);
        data.is_frozen = self.frozen.contains(object);
        match &mut data.unloaded {
            Some(unloaded) => unloaded.push(object),
            None => self.loads.push((site, object)),
        }
        Atom::Obj(shape, site)
    }

    /// `None` for unbound.
    pub fn class_of(&self, atom: Atom) -> Option<Class> {
        let known = &self.known;
        Some(Class::Static(match atom {
            Atom::Const(value) => known.class_of(&self.heap, value)?,
            Atom::Int => known.int,
            Atom::Float => known.float,
            Atom::Str | Atom::Prefixed(_) => known.str,
            Atom::Bytes => known.bytes,
            Atom::Unknown => return Some(Class::Dynamic),
            Atom::Obj(shape, _) => return Some(self.shape(shape).class),
        }))
    }

    /// The sites in `ty` whose class is exactly one of these.
    pub fn sites_of(&self, ty: &Ty, classes: &[ObjId]) -> smallvec::SmallVec<[(ShapeId, Site); 2]> {
        let fits = |shape| matches!(self.shape(shape).class, Class::Static(class) if classes.contains(&class));
        ty.objects().filter(|object| fits(object.0)).collect()
    }

    /// How many of a tuple's items are typed one by one, and whether more may follow.
    pub fn tuple_length(&self, shape: ShapeId) -> (u32, bool) {
        match self.shape(shape).form {
            Form::Tuple { length, open } => (length, open),
            Form::Identity(object) => (self.heap.items(Const::Obj(object)).len() as u32, false),
            _ => (0, true),
        }
    }

    /// The code object of a function.
    pub fn code_of(&self, shape: ShapeId) -> Option<ObjId> {
        match self.shape(shape) {
            Shape { form: Form::Closure(code), .. } => Some(code),
            Shape { class: Class::Static(class), form: Form::Identity(object) } if self.known.is_function(class) => {
                self.heap.word(object, function::CODE).as_obj()
            }
            _ => None,
        }
    }

    pub fn kinds(&self, ty: &Ty) -> Kinds {
        let known = &self.known;
        let of_atom = |&atom: &Atom| match atom {
            Atom::Const(value) => self.heap.kinds(value),
            Atom::Int => Kinds::INT,
            Atom::Float => Kinds::REAL,
            Atom::Str | Atom::Prefixed(_) => Kinds::STR,
            Atom::Bytes => Kinds::BYTES,
            Atom::Unknown => Kinds::ANY - Kinds::UNBOUND,
            Atom::Obj(shape, _) => match self.shape(shape).class {
                Class::Static(class) if class == known.tuple => Kinds::TUPLE,
                Class::Static(class) if class == known.list => Kinds::LIST,
                Class::Static(class) if class == known.dict => Kinds::DICT,
                _ => Kinds::OTHER,
            },
        };
        ty.atoms().iter().map(of_atom).fold(Kinds::EMPTY, |all, one| all | one)
    }

    /// The one value that `ty` stands for. For an object, this holds only once inference has ended.
    pub fn constant(&self, ty: &Ty) -> Option<Const> {
        match ty.only()? {
            Atom::Const(value) => Some(value),
            Atom::Obj(_, site) => self.sites[self.find(site)].object.map(Const::Obj),
            _ => None,
        }
    }

    /// Every use of a list sees the same site, so all agree on this.
    pub fn storage(&self, site: Site) -> Storage {
        match self.kinds_at(site, Key::All) {
            Kinds::REAL => Storage::Floats,
            Kinds::BOOL => Storage::Bools,
            _ => Storage::Variants,
        }
    }

    pub fn kinds_at(&self, site: Site, key: Key) -> Kinds {
        self.cells.get(&(self.find(site), key)).map_or(Kinds::EMPTY, |cell| self.kinds(&cell.ty))
    }

    pub fn is_stored(&self, site: Site, key: Key) -> bool {
        self.cells.get(&(self.find(site), key)).is_some_and(|cell| cell.is_stored)
    }

    pub fn keys(&mut self, site: Site) -> Vec<Key> {
        let site = self.open(site);
        self.sites[site].keys.clone()
    }

    pub fn bodies(&self, site: Site) -> &[(SpecId, Site)] {
        &self.sites[self.find(site)].bodies
    }

    pub fn add_body(&mut self, site: Site, body: (SpecId, Site)) {
        let site = self.find(site);
        if !self.sites[site].bodies.contains(&body) {
            self.sites[site].bodies.push(body);
            self.notify(site, Key::Parts);
            if self.sites[site].is_exposed {
                self.expose_body(body);
            }
        }
    }

    pub fn enqueue(&mut self, spec: SpecId) {
        if self.queued.insert(spec) {
            self.queue.push(spec);
        }
    }

    pub fn add(&mut self, ty: &mut Ty, atom: Atom) -> bool {
        if self.escapes.max_width.is_some() { self.join(ty, &atom.into()) } else { ty.insert(atom, &mut self.meetings) }
    }

    pub fn join(&mut self, ty: &mut Ty, other: &Ty) -> bool {
        if self.escapes.max_width.is_some() && ty.is_unknown() {
            self.escape(other);
            return other.contains(Atom::UNBOUND) && ty.insert(Atom::UNBOUND, &mut self.meetings);
        }
        let grew = self.unite(ty, other);
        self.collapse(ty);
        grew
    }

    fn unite(&mut self, ty: &mut Ty, other: &Ty) -> bool {
        self.work += STEP + ty.atoms().len() + other.atoms().len();
        if ty.is_empty() {
            *ty = other.clone();
            return !other.is_empty();
        }
        ty.join(other, &mut self.meetings)
    }

    fn cell(&mut self, site: Site, key: Key) -> &mut Cell {
        self.cells.entry((site, key)).or_insert_with(|| {
            self.sites[site].keys.push(key);
            Cell::default()
        })
    }

    fn notify(&mut self, site: Site, key: Key) {
        for reader in std::mem::take(&mut self.cell(site, key).readers) {
            self.enqueue(reader);
        }
    }

    fn grow(&mut self, site: Site, key: Key, value: &Ty) {
        let mut ty = std::mem::take(&mut self.cell(site, key).ty);
        let was_empty = ty.is_empty();
        // These sum up parts that are typed apart, so their width matters only to a reader.
        let is_sum = matches!(key, Key::All | Key::Owners);
        let grew = if is_sum { self.unite(&mut ty, value) } else { self.join(&mut ty, value) };
        if self.sites[site].is_exposed && key != Key::Owners {
            self.escape(value);
        }
        self.cell(site, key).ty = ty;
        if was_empty && grew && matches!(key, Key::Name(_) | Key::Other) {
            self.notify(site, Key::Parts);
        }
        if grew {
            self.notify(site, key);
        }
        if grew && matches!(key, Key::Index(_) | Key::Name(_) | Key::Other) {
            // In a list or tuple, unbound is an item like any other; elsewhere it stands for a missing one.
            let class = self.shape(self.sites[site].shape).class;
            if [self.known.list, self.known.tuple].map(Class::Static).contains(&class) {
                self.grow(site, Key::All, value);
            } else {
                self.grow(site, Key::All, &value.clone().without(Atom::UNBOUND));
            }
        }
    }

    /// The site's representative, with its static contents taken in.
    fn open(&mut self, site: Site) -> Site {
        let site = self.find(site);
        for object in self.sites[site].unloaded.take().unwrap_or_default() {
            self.load(site, object);
        }
        site
    }

    fn load(&mut self, site: Site, object: ObjId) {
        let is_typed = |index: usize| index < self.tuple_length(self.sites[site].shape).0 as usize;
        let parts: Vec<(Key, Const)> = match &self.heap.objects[object] {
            Object::Tuple(items) => {
                let key = |index| if is_typed(index) { Key::Index(index as u32) } else { Key::Other };
                items.iter().enumerate().map(|(index, &item)| (key(index), item)).collect()
            }
            Object::List(items, _) => items.iter().map(|&item| (Key::Other, item)).collect(),
            Object::Dict(entries) => {
                let live = entries.iter().filter(|entry| entry.key != Const::Unbound);
                let key = |key: Const| key.as_str().map_or(Key::Other, Key::Name);
                live.flat_map(|entry| [(Key::Keys, entry.key), (key(entry.key), entry.value)]).collect()
            }
            Object::Instance { class, words } if self.known.is_set(*class) => words
                .iter()
                .skip(1)
                .step_by(2)
                .filter(|&&key| key != Const::Unbound)
                .map(|&key| (Key::Other, key))
                .collect(),
            Object::Instance { class, words } => {
                self.word_keys(*class, words.len()).into_iter().zip(words.clone()).collect()
            }
        };
        for (key, value) in parts {
            let atom = self.held(object, value);
            self.cell(site, key).is_present = true;
            self.grow(site, key, &atom.into());
        }
    }

    /// The key of each word in an instance.
    pub fn word_keys(&self, class: ObjId, count: usize) -> Vec<Key> {
        let mut keys: Vec<Key> = (0..count as u32).map(Key::Field).collect();
        for entry in self.heap.entries(self.heap.word(class, class::SLOTS)) {
            if let (Const::Str(name), Const::Int(index)) = (entry.key, entry.value)
                && let Some(key) = keys.get_mut(index as usize)
            {
                *key = self.slot_key(name);
            }
        }
        keys
    }

    pub fn slot_key(&self, name: Text) -> Key {
        if name == self.dict_slot { Key::DictSlot } else { Key::Name(name) }
    }

    /// Adds what a part of a site holds to `into`. A name that a dict may lack adds unbound.
    pub fn read_into(&mut self, into: &mut Ty, site: Site, key: Key) {
        if let Key::Prefixed(prefix) = key {
            return self.read_prefixed(into, site, prefix);
        }
        let site = self.open(site);
        let reader = self.reader;
        let cell = self.cell(site, key);
        if cell.readers.last().copied() != reader {
            cell.readers.extend(reader);
        }
        let (ty, is_present) = (std::mem::take(&mut cell.ty), cell.is_present);
        self.join(into, &ty);
        self.cell(site, key).ty = ty;
        self.reads.push((site, key));
        if let Key::Name(_) = key {
            self.read_into(into, site, Key::Other);
            self.reads.pop();
            if !is_present {
                self.add(into, Atom::UNBOUND);
            }
        }
    }

    fn read_prefixed(&mut self, into: &mut Ty, site: Site, prefix: Text) {
        self.peek(site, Key::Parts);
        self.read_into(into, site, Key::Name(prefix));
        self.add(into, Atom::UNBOUND);
        for key in self.keys(site) {
            if matches!(key, Key::Name(name) if self.heap.units(name).starts_with(self.heap.units(prefix))) {
                self.read_into(into, site, key);
            }
        }
    }

    pub fn read(&mut self, site: Site, key: Key) -> Ty {
        let mut ty = Ty::default();
        self.read_into(&mut ty, site, key);
        ty
    }

    /// Like `read`, for a part that only inference needs, or that is folded away.
    pub fn peek(&mut self, site: Site, key: Key) -> Ty {
        let ty = self.read(site, key);
        self.reads.pop();
        ty
    }

    /// Whether a part may hold this atom, without waiting for a change.
    pub fn holds(&self, site: Site, key: Key, atom: Atom) -> bool {
        self.cells.get(&(self.find(site), key)).is_some_and(|cell| cell.ty.contains(atom))
    }

    /// Writes a part of a new object, or one that `field.bind` was proved to give.
    pub fn initialize(&mut self, site: Site, key: Key, value: &Ty) {
        let site = self.open(site);
        if !self.sites[site].is_frozen {
            self.grow(site, key, value);
        }
    }

    pub fn write(&mut self, site: Site, key: Key, value: &Ty) {
        self.initialize(site, key, value);
        let site = self.find(site);
        self.cell(site, key).is_stored = true;
        if matches!(key, Key::Name(_) | Key::Other) {
            self.cell(site, Key::All).is_stored = true;
        }
    }

    /// Merges the sites that have met, and follows up escapes.
    pub fn settle(&mut self) {
        loop {
            if let Some((site, object)) = self.loads.pop() {
                self.load(self.find(site), object);
            } else if let Some((a, b)) = self.meetings.pop() {
                self.merge(a, b);
            } else if let Some(site) = self.escapes.pending.pop() {
                self.let_escape(site);
            } else {
                return;
            }
        }
    }

    fn merge(&mut self, a: Site, b: Site) {
        if self.find(a) == self.find(b) {
            return;
        }
        let (a, b) = (self.open(a), self.open(b));
        let (kept, gone) = (a.min(b), a.max(b));
        let is_dict = self.shape(self.sites[kept].shape).class == Class::Static(self.known.dict);
        let had_entries = is_dict && self.sites[kept].object.is_some();
        if self.sites[gone].is_exposed {
            self.expose(kept);
        }
        self.sites[kept].has_escaped |= self.sites[gone].has_escaped;
        self.sites[gone].parent = kept;
        self.sites[kept].object = None;
        self.sites[kept].depth = self.sites[kept].depth.min(self.sites[gone].depth);
        let clones = std::mem::take(&mut self.sites[gone].clones);
        self.sites[kept].clones.extend(clones);
        for body in std::mem::take(&mut self.sites[gone].bodies) {
            self.add_body(kept, body);
        }
        for key in std::mem::take(&mut self.sites[gone].keys) {
            let Some(cell) = self.cells.remove(&(gone, key)) else { continue };
            self.grow(kept, key, &cell.ty);
            self.cell(kept, key).is_stored |= cell.is_stored;
            cell.readers.into_iter().for_each(|reader| self.enqueue(reader));
        }
        if had_entries {
            self.grow(kept, Key::Other, &Atom::UNBOUND.into());
        }
    }
}
