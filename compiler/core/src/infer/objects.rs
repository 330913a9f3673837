//! Types for the ops on classes and instances, and for tests of them.

use pydm_wasm_runtime::abi::{class, function};

use super::lattice::{Atom, Class, Form, Site, Ty};
use super::store::Key;
use super::transfer::{done, of_type};
use super::{Inference, Place, Plan};
use crate::ir::{Const, Inst, ObjId, Op, Test, Type};

/// What a test may give.
#[derive(Clone, Copy, Default)]
struct Outcomes {
    yes: bool,
    no: bool,
}

impl Outcomes {
    const EITHER: Self = Self { yes: true, no: true };

    fn only(outcome: bool) -> Self {
        Self { yes: outcome, no: !outcome }
    }

    fn maybe(is_possible: bool) -> Self {
        Self { yes: is_possible, no: true }
    }

    fn or(self, other: Self) -> Self {
        Self { yes: self.yes | other.yes, no: self.no | other.no }
    }

    fn ty(self) -> Ty {
        Ty::bool(self.yes, self.no)
    }
}

impl Inference<'_> {
    /// The class that an atom is, if it is one.
    pub(super) fn as_class(&self, atom: Atom) -> Option<Class> {
        let Atom::Obj(shape, _) = atom else { return None };
        let shape = self.store.shape(shape);
        match (shape.form, shape.class) {
            (Form::NewClass, _) => Some(Class::Dynamic),
            (Form::Identity(object), Class::Static(meta))
                if self.store.heap.is_subtype(meta, self.store.known.type_) =>
            {
                Some(Class::Static(object))
            }
            _ => None,
        }
    }

    fn static_site(&mut self, value: Const) -> Option<Site> {
        if let Atom::Obj(_, site) = self.store.atom(value) { Some(site) } else { None }
    }

    fn field(&mut self, objects: &Ty, index: u32) -> Ty {
        let mut ty = Ty::default();
        for (_, site) in objects.objects() {
            self.store.read_into(&mut ty, site, Key::Field(index));
        }
        ty
    }

    /// The classes in the MROs of all classes that are made at run time.
    fn new_bases(&mut self) -> Ty {
        let classes = self.store.peek(self.new_classes, Key::All);
        let (tuples, mut bases) = (self.field(&classes, class::MRO), Ty::default());
        for (_, site) in self.store.sites_of(&tuples, &[self.store.known.tuple]) {
            self.store.read_into(&mut bases, site, Key::All);
        }
        bases
    }

    fn classes_of(&mut self, values: &Ty) -> Ty {
        let mut classes = Ty::default();
        for &atom in values.atoms() {
            match self.store.class_of(atom) {
                Some(Class::Static(class)) => {
                    let class = self.store.atom(Const::Obj(class));
                    self.store.add(&mut classes, class);
                }
                Some(Class::Dynamic) => {
                    let made = self.store.peek(self.new_classes, Key::All);
                    self.store.join(&mut classes, &made);
                }
                None => {}
            }
        }
        classes
    }

    /// Notes that the run time finds these values' classes by their type codes.
    fn find_classes(&mut self, values: &Ty) -> Ty {
        let classes = self.classes_of(values);
        self.store.reads.extend(classes.objects().map(|(_, site)| (site, Key::InTypeTable)));
        classes
    }

    /// Notes that the run time walks these classes' MROs.
    fn walk_mros(&mut self, classes: &Ty) {
        for &atom in classes.atoms() {
            if let (Atom::Obj(_, site), Some(Class::Static(class))) = (atom, self.as_class(atom)) {
                let mro = self.static_site(self.store.heap.word(class, class::MRO));
                self.store.reads.push((site, Key::Field(class::MRO)));
                self.store.reads.extend(mro.map(|mro| (mro, Key::All)));
            }
        }
    }

    fn subtype(&mut self, class: Option<Class>, base: Class) -> Outcomes {
        match (class, base) {
            (None, _) | (Some(Class::Static(_)), Class::Dynamic) => Outcomes::only(false),
            (Some(Class::Static(class)), Class::Static(base)) => {
                Outcomes::only(self.store.heap.is_subtype(class, base))
            }
            (Some(Class::Dynamic), Class::Static(base)) if base == self.store.known.object => Outcomes::only(true),
            (Some(Class::Dynamic), Class::Static(base)) => {
                let base = self.store.atom(Const::Obj(base));
                Outcomes::maybe(self.new_bases().contains(base))
            }
            (Some(Class::Dynamic), Class::Dynamic) => Outcomes::EITHER,
        }
    }

    fn identical(&self, a: Atom, b: Atom) -> Outcomes {
        match (a, b) {
            (Atom::Unknown, other) | (other, Atom::Unknown) => Outcomes::maybe(other != Atom::UNBOUND),
            (Atom::Const(a), Atom::Const(b)) => Outcomes::only(a == b),
            (Atom::Obj(a, _), Atom::Obj(b, _)) => {
                let (first, second) = (self.store.shape(a), self.store.shape(b));
                match first.form {
                    Form::Identity(_) if a == b => Outcomes::only(true),
                    // A primitive may hand back the tuple that it was given.
                    _ if first.class == Class::Static(self.store.known.tuple) => {
                        Outcomes::maybe(first.class == second.class)
                    }
                    _ => Outcomes::maybe(a == b),
                }
            }
            _ => Outcomes::maybe(a.widened() == b.widened()),
        }
    }

    /// `isinstance` and `except` also take tuples; with `plain`, a metaclass could answer anything.
    fn instance_of(&mut self, atom: Atom, classes: &Ty, plain: bool, nesting: u32) -> Outcomes {
        let known = self.store.known;
        if classes.is_unknown() {
            return Outcomes::EITHER;
        }
        let mut outcomes = Outcomes::default();
        for &candidate in classes.atoms() {
            let meta = self.store.class_of(candidate);
            outcomes = outcomes.or(match (self.as_class(candidate), candidate) {
                (Some(base), _) if !plain || meta == Some(Class::Static(known.type_)) => {
                    self.subtype(self.store.class_of(atom), base)
                }
                (None, Atom::Obj(shape, site)) if meta == Some(Class::Static(known.tuple)) && nesting > 0 => {
                    let (length, open) = self.store.tuple_length(shape);
                    (0..length).fold(Outcomes::maybe(open), |any, index| {
                        let member = self.store.peek(site, Key::Index(index));
                        let one = self.instance_of(atom, &member, plain, nesting - 1);
                        Outcomes { yes: any.yes | one.yes, no: any.no & one.no }
                    })
                }
                _ if nesting == 0 && !plain => Outcomes::only(false),
                _ => Outcomes::EITHER,
            });
        }
        outcomes
    }

    fn test(&mut self, test: Test, atom: Atom, operands: &[&Ty]) -> Outcomes {
        let class = self.store.class_of(atom);
        match (test, operands) {
            (Test::Is, [others]) => {
                others.atoms().iter().fold(Outcomes::default(), |all, &other| all.or(self.identical(atom, other)))
            }
            (Test::HasType, [classes]) if atom == Atom::Unknown || classes.is_unknown() => Outcomes::EITHER,
            _ if atom == Atom::Unknown => Outcomes::EITHER,
            (Test::HasType, [classes]) => classes.atoms().iter().fold(Outcomes::default(), |all, &expected| {
                all.or(match (class, self.as_class(expected)) {
                    (Some(Class::Dynamic), Some(Class::Dynamic)) => Outcomes::EITHER,
                    (class, expected) => Outcomes::only(class.is_some() && class == expected),
                })
            }),
            (Test::IsInstance, [classes]) => self.instance_of(atom, classes, false, 1),
            (Test::IsFunction, []) => {
                Outcomes::only(matches!(class, Some(Class::Static(class)) if self.store.known.is_function(class)))
            }
            (Test::Truth, []) => match atom {
                Atom::NONE => Outcomes::only(false),
                Atom::Const(Const::Bool(truth)) => Outcomes::only(truth),
                _ => Outcomes::EITHER,
            },
            (Test::Call, [callee, classes]) if self.is_isinstance(callee) => self.instance_of(atom, classes, true, 1),
            _ => Outcomes::EITHER,
        }
    }

    fn is_isinstance(&self, callee: &Ty) -> bool {
        let Some(Atom::Obj(shape, _)) = callee.only() else { return false };
        let Form::Identity(object) = self.store.shape(shape).form else { return false };
        self.store.code_of(shape).is_some() && self.store.heap.body(Const::Obj(object)) == self.isinstance
    }

    fn test_all(&mut self, test: Test, args: &[&Ty]) -> Ty {
        args[0].atoms().iter().fold(Outcomes::default(), |all, &atom| all.or(self.test(test, atom, &args[1..]))).ty()
    }

    pub(super) fn refine(&mut self, test: Test, outcome: bool, args: &[&Ty]) -> Ty {
        if let (Test::HasType, true, [values, classes]) = (test, outcome, args)
            && values.is_unknown()
            && let Some(class) = classes.only().and_then(|atom| self.as_class(atom))
        {
            let scalars = of_type(Type::OBJECT).filtered(|atom| self.store.class_of(atom) == Some(class));
            return if scalars.is_empty() { Ty::unknown(false) } else { scalars };
        }
        let refined = args[0].filtered(|atom| {
            let outcomes = self.test(test, atom, &args[1..]);
            if outcome { outcomes.yes } else { outcomes.no }
        });
        self.store.reads.clear();
        refined
    }

    pub(super) fn is_instance(&mut self, values: &Ty, classes: &Ty) -> (Ty, Option<Plan>) {
        let mut sides: [Vec<Option<Class>>; 2] = Default::default();
        for &atom in values.atoms() {
            let (class, outcomes) = (self.store.class_of(atom), self.instance_of(atom, classes, false, 0));
            for (side, is_possible) in sides.iter_mut().zip([outcomes.no, outcomes.yes]) {
                side.extend((is_possible && !side.contains(&class)).then_some(class));
            }
        }
        let ty = Ty::bool(!sides[1].is_empty(), !sides[0].is_empty());
        for (outcome, side, other) in [(true, &sides[1], &sides[0]), (false, &sides[0], &sides[1])] {
            if let [only @ Some(Class::Static(class))] = side[..]
                && !other.contains(&only)
            {
                return (ty, Some(Plan::OneClass(class, outcome)));
            }
        }
        let found = self.find_classes(values);
        self.walk_mros(&found);
        (ty, None)
    }

    /// What the dicts of these bases hold under a name, up to the first that must have it.
    fn lookup_in(&mut self, found: &mut Ty, bases: &[ObjId], key: Key) {
        for &base in bases {
            let (owner, table) = (Const::Obj(base), self.store.heap.word(base, class::DICT));
            let (Some(owner), Some(table)) = (self.static_site(owner), self.static_site(table)) else { continue };
            self.store.reads.push((owner, Key::Field(class::DICT)));
            let entry = self.store.read(table, key);
            let is_certain = key != Key::All && !entry.contains(Atom::UNBOUND);
            self.store.join(found, &entry.without(Atom::UNBOUND));
            if is_certain {
                return;
            }
        }
        self.store.add(found, Atom::UNBOUND);
    }

    fn lookup_on(&mut self, class: Class, after: Option<&Ty>, key: Key) -> Ty {
        let mut found = Ty::default();
        let Class::Static(class) = class else {
            for &base in self.new_bases().atoms() {
                if let Some(Class::Static(base)) = self.as_class(base) {
                    self.lookup_in(&mut found, &[base], key);
                } else {
                    let tables = self.field(&base.into(), class::DICT);
                    for (_, table) in self.store.sites_of(&tables, &[self.store.known.dict]) {
                        self.store.read_into(&mut found, table, key);
                    }
                }
            }
            // The search ends at `object`, so only that decides whether it can fail.
            found = found.without(Atom::UNBOUND);
            self.lookup_in(&mut found, &[self.store.known.object], key);
            return found;
        };
        let mro: smallvec::SmallVec<[ObjId; 8]> = self.store.heap.mro(class).collect();
        let Some(after) = after else {
            self.lookup_in(&mut found, &mro, key);
            return found;
        };
        for &start in after.atoms() {
            if let Some(at) = mro.iter().position(|&base| self.as_class(start) == Some(Class::Static(base))) {
                self.lookup_in(&mut found, &mro[at + 1..], key);
            }
        }
        found
    }

    fn lookup(&mut self, classes: &Ty, after: Option<&Ty>, names: &Ty) -> Ty {
        let mut all = Ty::default();
        self.walk_mros(classes);
        for &atom in classes.atoms() {
            let Some(class) = self.as_class(atom) else { continue };
            for key in self.name_keys(names, Key::All) {
                let found = self.lookup_on(class, after, key);
                for (shape, site) in found.objects() {
                    if self.store.code_of(shape).is_some() {
                        self.store.initialize(site, Key::Owners, &atom.into());
                    }
                }
                self.store.join(&mut all, &found);
            }
        }
        all
    }

    /// The keys that a `str` may be; `unknown` stands for any.
    pub(super) fn name_keys(&self, names: &Ty, unknown: Key) -> smallvec::SmallVec<[Key; 2]> {
        let key = |atom: &Atom| match *atom {
            Atom::Const(Const::Str(name)) => Some(Key::Name(name)),
            Atom::Prefixed(prefix) if unknown == Key::All => Some(Key::Prefixed(prefix)),
            Atom::Str | Atom::Prefixed(_) | Atom::Unknown => Some(unknown),
            _ => None,
        };
        names.atoms().iter().filter_map(key).collect()
    }

    /// The sites among `instances` that may have a slot of such a name, each with its key.
    fn slots(&self, instances: &Ty, names: &Ty, unknown: Key) -> Vec<(Site, Key)> {
        let mut slots = Vec::new();
        for (shape, site) in instances.objects() {
            slots.extend(self.name_keys(names, unknown).into_iter().filter_map(|key| {
                let heap = &self.store.heap;
                let has_slot = match (self.store.shape(shape).class, key) {
                    (Class::Dynamic, _) => true,
                    (Class::Static(class), Key::Name(name)) => heap.slot_index(class, name).is_some(),
                    (Class::Static(class), _) => !heap.entries(heap.word(class, class::SLOTS)).is_empty(),
                };
                has_slot.then(|| (site, if let Key::Name(name) = key { self.store.slot_key(name) } else { key }))
            }));
        }
        slots
    }

    fn new_object(&mut self, place: Place, class: Class, words: &[&Ty]) -> Ty {
        let known = self.store.known;
        let is_class = self.subtype(Some(class), Class::Static(known.type_));
        let forms: Vec<Form> = match (class, words.first()) {
            (Class::Static(class), Some(codes)) if known.is_function(class) => {
                let code = |(shape, _)| {
                    if let Form::Identity(code) = self.store.shape(shape).form { Some(code) } else { None }
                };
                self.store.sites_of(codes, &[known.code]).into_iter().filter_map(code).map(Form::Closure).collect()
            }
            _ => [(is_class.yes, Form::NewClass), (is_class.no, Form::Plain)]
                .into_iter()
                .filter_map(|form| form.0.then_some(form.1))
                .collect(),
        };
        let mut made = Ty::default();
        for form in forms {
            let (atom, site) = match class {
                Class::Static(fixed) if form != Form::NewClass && self.store.is_typed_by_site(fixed) => {
                    self.allocate(place, class, form)
                }
                _ => {
                    let shape = self.store.shape_id(class, form);
                    let site = self.store.shared_site(shape);
                    (Atom::Obj(shape, site), site)
                }
            };
            for (index, word) in (0..).zip(words) {
                self.store.initialize(site, Key::Field(index), word);
            }
            match form {
                Form::NewClass => self.store.initialize(self.new_classes, Key::Other, &atom.into()),
                Form::Closure(_) => self.store.initialize(site, Key::Field(function::OVERRIDES), &Atom::UNBOUND.into()),
                _ => {}
            }
            self.store.add(&mut made, atom);
        }
        made
    }

    /// `None` if the op is of another kind.
    pub(super) fn object_op(&mut self, place: Place, inst: &Inst, args: &[&Ty]) -> Option<Ty> {
        let mut ty = Ty::default();
        match (inst.op, args) {
            (Op::Is, _) => ty = self.test_all(Test::Is, args),
            (Op::IsFunction, _) => ty = self.test_all(Test::IsFunction, args),
            (Op::HasType, [values, classes]) => {
                ty = self.test_all(Test::HasType, args);
                if classes.only().and_then(|atom| self.as_class(atom)).is_none_or(|class| class == Class::Dynamic) {
                    self.find_classes(values);
                }
            }
            (Op::IsSmall, [values]) => {
                let is_small = |atom: &Atom| matches!(atom, Atom::Const(Const::Int(_)));
                ty = Ty::bool(
                    values.contains(Atom::Int) || values.atoms().iter().any(is_small),
                    !values.atoms().iter().all(is_small),
                );
            }
            (Op::IsSubtype, [classes, bases]) => {
                let mut outcomes = Outcomes::default();
                for (&class, &base) in
                    classes.atoms().iter().flat_map(|class| bases.atoms().iter().map(move |base| (class, base)))
                {
                    if let (class @ Some(_), Some(base)) = (self.as_class(class), self.as_class(base)) {
                        outcomes = outcomes.or(self.subtype(class, base));
                    }
                }
                self.walk_mros(classes);
                ty = outcomes.ty();
            }
            (Op::TypeOf, [values]) => ty = self.find_classes(values),
            (Op::TypeLookup, [classes, names]) => ty = self.lookup(classes, None, names),
            (Op::TypeLookupAfter, [classes, after, names]) => ty = self.lookup(classes, Some(after), names),
            (Op::ObjectNew, [classes, words @ ..]) => {
                for class in classes.atoms().iter().filter_map(|&atom| self.as_class(atom)).collect::<Vec<_>>() {
                    let made = self.new_object(place, class, words);
                    self.store.join(&mut ty, &made);
                }
            }
            (Op::FieldGet, [objects]) => ty = self.field(objects, inst.index()?),
            (Op::FieldSet | Op::FieldBind, [objects, value]) => {
                let write = if inst.op == Op::FieldSet { super::Store::write } else { super::Store::initialize };
                let key = Key::Field(inst.index()?);
                objects.objects().for_each(|(_, site)| write(&mut self.store, site, key, value));
                ty = done();
            }
            (Op::SlotIndex, [classes, names]) => {
                let classes = classes.filtered(|atom| self.as_class(atom).is_some());
                let tables = self.field(&classes, class::SLOTS);
                ty = self.named(&tables, names).filtered(|atom| atom == Atom::UNBOUND || atom.widened() == Atom::Int);
                if ty.contains(Atom::UNBOUND) {
                    ty = ty.without(Atom::UNBOUND);
                    self.store.add(&mut ty, Atom::Const(Const::Int(-1)));
                }
            }
            (Op::SlotGet, [instances, _, names]) => {
                ty = Atom::UNBOUND.into();
                for (site, key) in self.slots(instances, names, Key::All) {
                    self.store.read_into(&mut ty, site, key);
                }
            }
            (Op::SlotSet, [instances, _, names, value]) => {
                for (site, key) in self.slots(instances, names, Key::Other) {
                    self.store.write(site, key, value);
                }
                ty = done();
            }
            (Op::ObserveOrder, [instances]) => {
                instances
                    .objects()
                    .for_each(|(_, site)| self.store.initialize(site, Key::Observed, &Ty::bool(true, false)));
                ty = done();
            }
            (Op::OrderObserved, [instances]) => {
                let observed =
                    instances.objects().filter(|object| !self.store.peek(object.1, Key::Observed).is_empty());
                let is_observed = observed.count() > 0;
                ty = Ty::bool(is_observed, !is_observed);
            }
            _ => return None,
        }
        Some(ty)
    }
}
