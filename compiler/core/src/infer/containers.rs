//! Types for the ops and primitives on tuples, lists, dicts and sets.

use super::lattice::{Atom, Class, Form, ShapeId, Site, Ty};
use super::store::Key;
use super::transfer::{done, of_type};
use super::{Inference, Place};
use crate::eval::{Outcome, fold};
use crate::ir::primitives::{self, Annotation, Container, Primitive};
use crate::ir::{Const, Effects, Inst, ObjId, Op, Type};

/// `(x,) + items` keeps the types of this many items apart.
const MAX_JOINED_ITEMS: u32 = 10;

/// A longer text is smaller as the code that computes it.
const MAX_COMPUTED_TEXT: usize = 256;
const PRIMITIVE_FUEL: u64 = 100_000;

type Variables = Vec<(char, Ty)>;

impl Inference<'_> {
    /// A tuple of these items, followed by any number of `rest`.
    pub(super) fn new_tuple(&mut self, place: Place, items: &[&Ty], rest: Option<&Ty>) -> Atom {
        let form = Form::Tuple { length: items.len() as u32, open: rest.is_some() };
        let (atom, site) = self.allocate(place, Class::Static(self.store.known.tuple), form);
        for (index, item) in (0..).zip(items) {
            self.store.initialize(site, Key::Index(index), item);
        }
        if let Some(rest) = rest {
            self.store.initialize(site, Key::Rest, rest);
            self.store.initialize(site, Key::All, rest);
        }
        atom
    }

    /// An item at a known index, if the tuple can have one there.
    pub(super) fn read_item(&mut self, into: &mut Ty, (shape, site): (ShapeId, Site), index: u32) {
        match self.store.tuple_length(shape) {
            (length, _) if index < length => self.store.read_into(into, site, Key::Index(index)),
            (0, true) => self.store.read_into(into, site, Key::All),
            (_, true) => self.store.read_into(into, site, Key::Rest),
            (_, false) => {}
        }
    }

    pub(super) fn read_all(&mut self, containers: &Ty, classes: &[ObjId], key: Key) -> Ty {
        let mut ty = Ty::default();
        for (_, site) in self.store.sites_of(containers, classes) {
            self.store.read_into(&mut ty, site, key);
        }
        ty
    }

    fn write_all(&mut self, containers: &Ty, classes: &[ObjId], key: Key, value: &Ty) -> Ty {
        for (_, site) in self.store.sites_of(containers, classes) {
            self.store.write(site, key, value);
        }
        done()
    }

    /// What dicts hold under these names; unbound if one may be missing.
    pub(super) fn named(&mut self, dicts: &Ty, names: &Ty) -> Ty {
        let mut ty = Ty::default();
        for key in self.name_keys(names, Key::All) {
            let values = self.read_all(dicts, &[self.store.known.dict], key);
            self.store.join(&mut ty, &values);
            if key == Key::All {
                self.store.add(&mut ty, Atom::UNBOUND);
            }
        }
        ty
    }

    /// Copies dicts' entries, keeping each name's type apart.
    pub(super) fn copy_entries(&mut self, targets: &Ty, sources: &Ty, skip: &[crate::ir::Text]) {
        let dict = [self.store.known.dict];
        for (_, source) in self.store.sites_of(sources, &dict) {
            let keys = self.store.read(source, Key::Keys);
            self.store.reads.push((source, Key::All));
            self.store.peek(source, Key::Parts);
            let keys = keys.filtered(|atom| !matches!(atom, Atom::Const(Const::Str(name)) if skip.contains(&name)));
            self.write_all(targets, &dict, Key::Keys, &keys);
            for key in self.store.keys(source) {
                if key == Key::Other || matches!(key, Key::Name(name) if !skip.contains(&name)) {
                    let values = self.store.peek(source, key).without(Atom::UNBOUND);
                    if !values.is_empty() {
                        self.write_all(targets, &dict, key, &values);
                    }
                }
            }
        }
    }

    /// The length of containers whose items have this type.
    fn length(items: &Ty) -> Ty {
        if items.is_empty() { Atom::Const(Const::Int(0)) } else { Atom::Int }.into()
    }

    /// `None` if the op is of another kind.
    pub(super) fn container_op(&mut self, place: Place, op: Op, args: &[&Ty]) -> Option<Ty> {
        let known = self.store.known;
        let (tuple, list, dict) = ([known.tuple], [known.list], [known.dict]);
        let mut ty = Ty::default();
        match (op, args) {
            (Op::MakeTuple, items) => ty = self.new_tuple(place, items, None).into(),
            (Op::TupleLen, [tuples]) => {
                for (shape, _) in self.store.sites_of(tuples, &tuple) {
                    let (length, open) = self.store.tuple_length(shape);
                    self.store.add(&mut ty, if open { Atom::Int } else { Atom::Const(Const::Int(length.into())) });
                }
            }
            (Op::TupleGet, [tuples, index]) => match index.scalar().and_then(Const::as_int) {
                Some(index) => {
                    for found in self.store.sites_of(tuples, &tuple) {
                        self.read_item(&mut ty, found, u32::try_from(index).unwrap_or(u32::MAX));
                    }
                }
                None => ty = self.read_all(tuples, &tuple, Key::All),
            },
            (Op::MakeList, items) => {
                let (atom, site) = self.allocate(place, Class::Static(known.list), Form::Plain);
                items.iter().for_each(|item| self.store.initialize(site, Key::Other, item));
                ty = atom.into();
            }
            (Op::ListLen, [lists]) => {
                ty = Self::length(&self.read_all(lists, &list, Key::All));
                self.store.reads.clear();
            }
            (Op::ListGet, [lists, _]) => ty = self.read_all(lists, &list, Key::All),
            (Op::ListSet, [lists, _, value]) | (Op::ListAppend, [lists, value]) => {
                ty = self.write_all(lists, &list, Key::Other, value);
            }
            (Op::MakeDict, []) => ty = self.allocate(place, Class::Static(known.dict), Form::Plain).0.into(),
            (Op::DictLen | Op::DictUsed, [dicts]) => ty = Self::length(&self.read_all(dicts, &dict, Key::Keys)),
            (Op::DictKeyAt, [dicts, _]) => {
                ty = self.read_all(dicts, &dict, Key::Keys);
                self.store.add(&mut ty, Atom::UNBOUND);
            }
            (Op::DictValueAt, [dicts, _]) => ty = self.read_all(dicts, &dict, Key::All),
            (Op::DictSetAt, [dicts, _, value]) => ty = self.write_all(dicts, &dict, Key::Other, value),
            (Op::NameGet, [dicts, names]) => ty = self.named(dicts, names),
            (Op::NameSet, [dicts, names, value]) => {
                if value.only() != Some(Atom::UNBOUND) {
                    let texts = names.filtered(|atom| atom.widened() == Atom::Str);
                    self.write_all(dicts, &dict, Key::Keys, &if names.is_unknown() { Atom::Str.into() } else { texts });
                }
                for key in self.name_keys(names, Key::Other) {
                    self.write_all(dicts, &dict, key, value);
                }
                ty = done();
            }
            _ => return None,
        }
        Some(ty)
    }

    fn classes(&self, container: Container) -> Vec<ObjId> {
        let known = &self.store.known;
        match container {
            Container::List => vec![known.list],
            Container::Tuple => vec![known.tuple],
            Container::Dict => vec![known.dict],
            Container::Set => vec![known.set, known.frozenset],
            Container::FrozenSet => vec![known.frozenset, known.set],
        }
    }

    /// Each part of an annotated container: the key to read it by, the key to write it by, and its items.
    fn parts(container: Container, items: &[Annotation]) -> impl Iterator<Item = (Key, Key, &Annotation)> {
        let keys = if container == Container::Dict { 0 } else { 1 };
        let all = [(Key::Keys, Key::Keys), (Key::All, Key::Other)];
        all.into_iter().skip(keys).zip(items).map(|((read, write), item)| (read, write, item))
    }

    fn of_annotation(annotation: &Annotation, variables: &Variables) -> Ty {
        match annotation {
            Annotation::Variable(name) => variables.iter().find(|found| found.0 == *name).map(|found| found.1.clone()),
            Annotation::Plain(ty) if *ty != Type::OBJECT => Some(of_type(*ty)),
            _ => None,
        }
        .unwrap_or_default()
    }

    fn bind(&mut self, variables: &mut Variables, annotation: &Annotation, ty: &Ty) {
        let &Annotation::Variable(name) = annotation else { return };
        match variables.iter_mut().find(|found| found.0 == name) {
            Some(found) => drop(self.store.join(&mut found.1, ty)),
            None => variables.push((name, ty.clone())),
        }
    }

    pub(super) fn primitive(&mut self, place: Place, inst: &Inst, args: &[&Ty]) -> Ty {
        let Some(primitive) = inst.name().and_then(|name| primitives::find(&self.store.heap, name)) else {
            return done();
        };
        if let Some(ty) = self.special_primitive(place, primitive, args) {
            return ty;
        }
        let mut variables = Variables::new();
        let writes = primitive.effects.has(Effects::WRITES);
        for (index, (parameter, arg)) in primitive.parameters.iter().zip(args).enumerate() {
            self.bind(&mut variables, parameter, arg);
            if let Annotation::Holds(container, items) = parameter {
                for (read, _, item) in Self::parts(*container, items) {
                    let held = self.read_all(arg, &self.classes(*container), read);
                    if !writes || index > 0 {
                        self.bind(&mut variables, item, &held);
                    }
                }
            }
        }
        if let (true, Some(Annotation::Holds(container, items))) = (writes, primitive.parameters.first()) {
            for (_, write, item) in Self::parts(*container, items) {
                let mut written = Self::of_annotation(item, &variables);
                if *container == Container::Dict && write == Key::Other {
                    self.store.add(&mut written, Atom::UNBOUND);
                }
                self.write_all(args[0], &self.classes(*container), write, &written);
            }
        }
        let mut ty = match &primitive.result {
            _ if primitive.never_returns => Ty::default(),
            Annotation::Holds(Container::Tuple, items) => {
                let rest = items.first().map(|item| Self::of_annotation(item, &variables)).unwrap_or_default();
                self.new_tuple(place, &[], Some(&rest)).into()
            }
            Annotation::Holds(container, items) => {
                let (atom, site) = self.allocate(place, Class::Static(self.classes(*container)[0]), Form::Plain);
                for (_, write, item) in Self::parts(*container, items) {
                    self.store.initialize(site, write, &Self::of_annotation(item, &variables));
                }
                atom.into()
            }
            Annotation::Plain(ty) => of_type(*ty),
            variable => Self::of_annotation(variable, &variables),
        };
        if primitive.may_be_unbound {
            self.store.add(&mut ty, Atom::UNBOUND);
        }
        ty
    }

    /// The primitives of which more is known than their annotations can say.
    fn special_primitive(&mut self, place: Place, primitive: &'static Primitive, args: &[&Ty]) -> Option<Ty> {
        match (&*primitive.name, args) {
            ("dict_fill", [target, source]) => {
                self.copy_entries(target, source, &[]);
                Some(done())
            }
            ("str_join_tuple", [parts]) => {
                let (tuple, mut first) = ([self.store.known.tuple], Ty::default());
                self.read_all(parts, &tuple, Key::All);
                self.store.sites_of(parts, &tuple).into_iter().for_each(|found| self.read_item(&mut first, found, 0));
                let may_be_empty = |(shape, _): (ShapeId, Site)| self.store.tuple_length(shape).0 == 0;
                Some(if parts.objects().any(may_be_empty) {
                    Atom::Str.into()
                } else {
                    self.prefixed(&first, Atom::Str.into())
                })
            }
            // This is how a receiver joins the arguments of a call.
            ("tuple_concat", [left, right]) => {
                let tuple = [self.store.known.tuple];
                let (&[first], others) = (&self.store.sites_of(left, &tuple)[..], self.store.sites_of(right, &tuple))
                else {
                    return None;
                };
                let is_short = others.iter().all(|other| self.store.tuple_length(other.0).0 < MAX_JOINED_ITEMS);
                if self.store.tuple_length(first.0) != (1, false) || !is_short {
                    return None;
                }
                let mut joined = Ty::default();
                for other in others {
                    let (length, open) = self.store.tuple_length(other.0);
                    let mut items = vec![Ty::default(); length as usize + 2];
                    self.read_item(&mut items[0], first, 0);
                    (0..).zip(&mut items[1..]).for_each(|(index, item)| self.read_item(item, other, index));
                    let rest = items.pop().filter(|_| open);
                    let tuple = self.new_tuple(place, &items.iter().collect::<Vec<_>>(), rest.as_ref());
                    self.store.add(&mut joined, tuple);
                }
                Some(joined)
            }
            _ => self.fold_primitive(primitive, args),
        }
    }

    /// The results for constant arguments, of which one may be a set of them.
    fn fold_primitive(&mut self, primitive: &'static Primitive, args: &[&Ty]) -> Option<Ty> {
        let varying = args.iter().position(|arg| arg.scalar().is_none());
        let choices = varying.map_or(&[Atom::NONE][..], |index| args[index].atoms());
        let mut results = Ty::default();
        for &choice in choices {
            let Atom::Const(choice) = choice else { return None };
            let value = |(index, arg): (usize, &&Ty)| {
                if Some(index) == varying { choice.as_str().map(Const::Str) } else { arg.scalar() }
            };
            let values: Vec<Const> = args.iter().enumerate().map(value).collect::<Option<_>>()?;
            let folded = fold::primitive(&mut self.store.heap, &primitive.name, &values);
            let folded = folded.or_else(|| self.interpret_primitive(primitive, values))?;
            self.store.add(&mut results, Atom::Const(folded));
        }
        Some(results).filter(|results| !results.is_empty())
    }

    fn interpret_primitive(&mut self, primitive: &'static Primitive, args: Vec<Const>) -> Option<Const> {
        let heap = &mut self.store.heap;
        *self.interpreted.entry((&primitive.name, args)).or_insert_with_key(|(_, args)| {
            let Outcome::Value(value) = self.runtime.call(heap, primitive, args, &mut { PRIMITIVE_FUEL })? else {
                return None;
            };
            let length = if let Const::Str(text) | Const::Bytes(text) = value { heap.units(text).len() } else { 0 };
            (length <= MAX_COMPUTED_TEXT).then_some(value)
        })
    }
}
