//! Objects that escape: code that is not analysed may hold them, and so may any value that is unknown.
//!
//! Whatever an escaped object holds escapes too, and each part that the data model lets change becomes unknown.

use cranelift_entity::EntitySet;
use pydm_wasm_runtime::abi::{class, function};

use super::lattice::{Atom, Class, Form, Site, Ty};
use super::store::{Key, Store};
use crate::ir::classes::{Known, module_word};
use crate::ir::{Const, Heap, ObjId, Object};

/// What is still to be done about escapes.
#[derive(Default)]
pub struct Escapes {
    /// A set of more objects than this becomes unknown. With `None`, nothing ever does.
    pub max_width: Option<usize>,
    pub(super) pending: Vec<Site>,
    /// Code objects that have escaped, and need an entry.
    pub codes: Vec<ObjId>,
    /// The static objects that no program can change.
    fixed: EntitySet<ObjId>,
    /// The dict behind `sys.modules`, and the cells of the modules in it whose variables nothing assigns through it.
    module_table: Option<ObjId>,
    shielded: EntitySet<ObjId>,
    /// Objects that unknown code may read, but whose parts keep their types.
    pub readable: EntitySet<ObjId>,
}

impl Escapes {
    pub fn new(heap: &Heap, known: Known, max_width: Option<usize>) -> Self {
        let mut fixed = EntitySet::new();
        for (id, object) in heap.objects.iter().filter(|_| max_width.is_some()) {
            let &Object::Instance { class, .. } = object else { continue };
            if class == known.builtin_function || class == known.method_descriptor {
                fixed.extend(heap.word(id, function::KEYWORD_DEFAULTS).as_obj());
            } else if heap.is_subtype(class, known.type_) {
                fixed.extend(heap.word(id, class::SLOTS).as_obj());
                if heap.has_flag(id, class::BUILTIN) {
                    let table = heap.word(id, class::DICT);
                    let members = heap.entries(table).iter().map(|entry| entry.value);
                    fixed.extend(members.chain([table, Const::Obj(id)]).filter_map(Const::as_obj));
                }
            }
        }
        let module_table = heap.labels.get("core.linked_modules").and_then(|&cell| heap.word(cell, 0).as_obj());
        let mut shielded = EntitySet::new();
        let labelled =
            heap.labels.iter().filter(|(label, _)| max_width.is_some() && label.starts_with(crate::link::SHIELDED));
        shielded.extend(labelled.map(|(_, &cells)| cells));
        Self { max_width, fixed, module_table, shielded, ..Self::default() }
    }
}

impl Store {
    pub fn escape(&mut self, ty: &Ty) {
        self.escapes.pending.extend(ty.objects().map(|(_, site)| site));
    }

    /// Replaces the objects in a set with the unknown, if it holds that already or has grown too wide.
    pub(super) fn collapse(&mut self, ty: &mut Ty) {
        let Some(max_width) = self.escapes.max_width else { return };
        if ty.is_unknown() || ty.atoms().len() > max_width {
            self.escape(ty);
            *ty = Ty::unknown(ty.contains(Atom::UNBOUND));
        }
    }

    /// What a static object is taken to hold. A shielded module that is found by name is unknown, but does not escape.
    pub(super) fn held(&mut self, holder: ObjId, value: Const) -> Atom {
        let Some(module) = value.as_obj().filter(|_| self.escapes.module_table == Some(holder)) else {
            return self.atom(value);
        };
        let cells = self.heap.word(module, module_word::CELLS);
        if !cells.as_obj().is_some_and(|cells| self.escapes.shielded.contains(cells)) {
            return self.atom(value);
        }
        self.escapes.readable.extend([module].into_iter().chain(cells.as_obj()));
        let words = [module_word::BODY, module_word::STARTED].map(|index| self.heap.word(module, index));
        for word in words.into_iter().chain([Const::Obj(self.known.cell)]) {
            let atom = self.atom(word);
            self.escape(&atom.into());
        }
        for entry in self.heap.entries(cells).to_vec() {
            if let Atom::Obj(_, cell) = self.atom(entry.value) {
                self.expose(cell);
            }
        }
        Atom::Unknown
    }

    pub(super) fn let_escape(&mut self, site: Site) {
        let site = self.find(site);
        if !self.mark_escaped(site) {
            return;
        }
        self.expose(site);
        let (shape, known) = (self.shape_of(site), self.known);
        let Class::Static(class) = shape.class else { return };
        let own_class = self.atom(Const::Obj(class));
        self.escape(&own_class.into());
        let object = if let Form::Identity(object) = shape.form { Some(object) } else { None };
        if class == known.code {
            return self.escapes.codes.extend(object);
        }
        let immutable = [known.tuple, known.frozenset, known.module, known.builtin_function, known.method_descriptor];
        if immutable.contains(&class) || object.is_some_and(|object| self.escapes.fixed.contains(object)) {
            return;
        }
        let size = self.heap.word(class, class::SIZE).as_int().unwrap_or(0) as u32;
        let mut fields = 0..size;
        if class == known.list || class == known.set {
            return self.write(site, Key::Other, &Ty::unknown(false));
        } else if class == known.dict {
            self.write(site, Key::Keys, &Ty::unknown(false));
            return self.write(site, Key::Other, &Ty::unknown(true));
        } else if class == known.function {
            fields = function::DEFAULTS..function::CELLS;
        } else if self.heap.is_subtype(class, known.type_) {
            fields.start = class::MODULE;
            for index in [class::NAME, class::QUALNAME] {
                self.write(site, Key::Field(index), &Atom::Str.into());
            }
        }
        for key in fields.map(Key::Field).chain([Key::DictSlot, Key::Other]) {
            self.write(site, key, &Ty::unknown(true));
        }
        self.initialize(site, Key::Observed, &Ty::bool(true, false));
    }
}
