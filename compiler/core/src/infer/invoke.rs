//! Resolves calls of function objects.

use std::ops::Range;

use pydm_wasm_runtime::abi::{function, signature};

use super::lattice::{Atom, Class, Form, Site, Ty};
use super::store::Key;
use super::{Inference, Place, Plan, Role, SpecId};
use crate::ir::classes::{Origin, Parameters};
use crate::ir::{Const, Inst, ObjId, Op, Text};

/// A call that may reach more functions than this is indirect.
const MAX_CASES: usize = 8;

/// Where a direct call finds an argument.
#[derive(Debug)]
pub(super) enum Source {
    Argument(usize),
    Known(Const),
    Default(u32),
    KeywordDefault(Text),
    Rest(Range<usize>),
    Keywords(Vec<(Text, usize)>),
    Callee,
}

#[derive(Debug)]
pub(super) struct Case {
    /// The function, if it is static.
    pub function: Option<ObjId>,
    pub code: ObjId,
    /// `None` if the arguments do not fit.
    pub call: Option<(SpecId, Vec<Source>)>,
}

struct Candidate {
    atom: Atom,
    site: Site,
    function: Option<ObjId>,
    code: ObjId,
    parameters: Parameters,
    args: Vec<Ty>,
}

/// Arguments matched to parameters.
struct Binding {
    types: Vec<Ty>,
    sources: Vec<Source>,
    /// Whether it needs a default that may or may not be there.
    is_uncertain: bool,
}

impl Inference<'_> {
    fn candidates(&mut self, callees: &Ty, args: &[Ty], is_method: bool) -> Vec<Candidate> {
        let mut candidates = Vec::new();
        for (shape, site) in callees.objects() {
            let Some(code) = self.store.code_of(shape) else { continue };
            let Some(parameters) = Parameters::of(&self.store.heap, code) else { continue };
            let mut args = args.to_vec();
            if is_method {
                args[0] = self.receivers(site, &args[0]);
            }
            let function = if let Form::Identity(object) = self.store.shape(shape).form { Some(object) } else { None };
            if args.iter().all(|arg| !arg.is_empty()) {
                candidates.push(Candidate { atom: Atom::Obj(shape, site), site, function, code, parameters, args });
            }
        }
        // A static function is told by identity, and any other by its code, which a static one may share.
        candidates.sort_by_key(|candidate| candidate.function.is_none());
        candidates
    }

    /// The instances whose classes were found to have this method.
    fn receivers(&mut self, method: Site, instances: &Ty) -> Ty {
        if instances.is_unknown() {
            return instances.clone();
        }
        let is_known = |this: &mut Self, atom| match this.store.class_of(atom) {
            Some(Class::Static(class)) => {
                let class = this.store.atom(Const::Obj(class));
                this.store.holds(method, Key::Owners, class)
            }
            _ => false,
        };
        if instances.atoms().iter().all(|&atom| is_known(self, atom)) {
            return instances.clone();
        }
        let owners = self.store.peek(method, Key::Owners);
        let is_dynamic = owners.atoms().iter().any(|&owner| self.as_class(owner) == Some(Class::Dynamic));
        instances
            .filtered(|atom| is_known(self, atom) || is_dynamic && self.store.class_of(atom) == Some(Class::Dynamic))
    }

    fn default(&mut self, site: Site, from_end: usize) -> (Ty, Option<Source>) {
        let defaults = self.store.read(site, Key::Field(function::DEFAULTS));
        if defaults.is_unknown() {
            return (defaults, None);
        }
        let tuples = self.store.sites_of(&defaults, &[self.store.known.tuple]);
        let (mut ty, mut source) = (Ty::default(), None);
        for &(shape, site) in &tuples {
            let (length, open) = self.store.tuple_length(shape);
            if open {
                self.store.read_into(&mut ty, site, Key::All);
            } else if let Some(index) = length.checked_sub(from_end as u32) {
                self.store.read_into(&mut ty, site, Key::Index(index));
                source = Some(Source::Default(index));
            }
        }
        (ty, source.filter(|_| defaults.only().is_some()))
    }

    fn keyword_default(&mut self, candidate: &Candidate, name: Text) -> (Ty, Option<Source>) {
        let known = self.store.known;
        let defaults = self.store.read(candidate.site, Key::Field(function::KEYWORD_DEFAULTS));
        if defaults.is_unknown() {
            return (defaults, None);
        }
        let mut ty = self.read_all(&defaults, &[known.dict], Key::Name(name));
        // A built-in function takes a keyword that it is not given as unbound.
        if self.store.class_of(candidate.atom) != Some(Class::Static(known.function)) {
            if defaults.contains(Atom::NONE) {
                self.store.add(&mut ty, Atom::UNBOUND);
            }
            return (ty, defaults.only().map(|_| Source::KeywordDefault(name)));
        }
        let is_certain = defaults.only().is_some() && !ty.contains(Atom::UNBOUND);
        (ty.without(Atom::UNBOUND), is_certain.then_some(Source::KeywordDefault(name)))
    }

    fn new_dict(&mut self, place: Place) -> (Atom, Site) {
        self.allocate(place, Class::Static(self.store.known.dict), Form::Plain)
    }

    /// `None` if the arguments cannot fit.
    fn bind_arguments(&mut self, place: Place, candidate: &Candidate, keywords: &[Text]) -> Option<Binding> {
        let args = &candidate.args;
        let mut binding = Binding { types: Vec::new(), sources: Vec::new(), is_uncertain: false };
        for origin in candidate.parameters.bind(args.len(), keywords)? {
            let before = self.store.reads.len();
            let is_default = matches!(origin, Origin::Default(_) | Origin::KeywordDefault(_));
            let (ty, mut source) = match origin {
                Origin::Argument(index) => (args[index].clone(), Some(Source::Argument(index))),
                Origin::Callee => (candidate.atom.into(), Some(Source::Callee)),
                Origin::Default(from_end) => self.default(candidate.site, from_end),
                Origin::KeywordDefault(name) => self.keyword_default(candidate, name),
                Origin::Rest(range) => {
                    let items: Vec<&Ty> = args[range.clone()].iter().collect();
                    (self.new_tuple(place, &items, None).into(), Some(Source::Rest(range)))
                }
                Origin::Keywords(named) => {
                    let (atom, site) = self.new_dict(place);
                    for &(name, index) in &named {
                        self.store.initialize(site, Key::Keys, &Atom::Const(Const::Str(name)).into());
                        self.store.initialize(site, Key::Name(name), &args[index]);
                    }
                    (atom.into(), Some(Source::Keywords(named)))
                }
            };
            if let Some(value) = ty.scalar().filter(|_| is_default && source.is_some()) {
                self.store.reads.truncate(before);
                source = Some(Source::Known(value));
            }
            if ty.is_empty() {
                return None;
            }
            binding.types.push(ty);
            binding.is_uncertain |= source.is_none();
            binding.sources.extend(source);
        }
        Some(binding)
    }

    /// The parameters' types when the arguments come in a tuple and a dict of unknown sizes.
    fn bind_unpacked(&mut self, place: Place, candidate: &Candidate, tuples: &Ty, dicts: &Ty) -> Vec<Ty> {
        let (known, parameters) = (self.store.known, &candidate.parameters);
        let tuple_sites = self.store.sites_of(tuples, &[known.tuple]);
        let mut types = Vec::new();
        for (index, &name) in parameters.names.iter().enumerate() {
            let mut ty = Ty::default();
            let is_positional = index < parameters.positional;
            for &found in tuple_sites.iter().filter(|_| is_positional) {
                self.read_item(&mut ty, found, index as u32);
            }
            if !is_positional || tuple_sites.iter().any(|found| self.store.tuple_length(found.0).0 as usize <= index) {
                let named = self.read_all(dicts, &[known.dict], Key::Name(name)).without(Atom::UNBOUND);
                let (default, _) = if is_positional {
                    self.default(candidate.site, parameters.positional - index)
                } else {
                    self.keyword_default(candidate, name)
                };
                self.store.join(&mut ty, &named);
                self.store.join(&mut ty, &default);
            }
            types.push(ty);
        }
        if parameters.var_positional {
            let mut rest = Ty::default();
            for &found in &tuple_sites {
                let length = self.store.tuple_length(found.0).0;
                (length.min(parameters.positional as u32)..=length)
                    .for_each(|index| self.read_item(&mut rest, found, index));
            }
            types.push(self.new_tuple(place, &[], Some(&rest)).into());
        }
        if parameters.var_keyword {
            let extra = self.new_dict(place).0.into();
            self.copy_entries(&extra, dicts, &parameters.names[parameters.positional_only..]);
            types.push(extra);
        }
        types.extend(parameters.captures.then(|| candidate.atom.into()));
        types
    }

    /// Notes all that the binder reads of a function.
    fn keep_for_binder(&mut self, candidate: &Candidate) {
        let known = self.store.known;
        self.store.reads.push((candidate.site, Key::Field(function::CODE)));
        let defaults = self.store.read(candidate.site, Key::Field(function::DEFAULTS));
        self.read_all(&defaults, &[known.tuple], Key::All);
        let defaults = self.store.read(candidate.site, Key::Field(function::KEYWORD_DEFAULTS));
        self.read_all(&defaults, &[known.dict], Key::All);
        if let Atom::Obj(_, code) = self.store.atom(Const::Obj(candidate.code)) {
            self.store.reads.extend((signature::EXACT..signature::PARAMETERS).map(|index| (code, Key::Field(index))));
            let names = self.store.read(code, Key::Field(signature::PARAMETERS));
            self.read_all(&names, &[known.tuple], Key::All);
        }
    }

    /// The arguments in a tuple, if their number is known and there are no keywords.
    fn spread(&mut self, tuples: &Ty, dicts: &Ty) -> Option<Vec<Ty>> {
        let known = self.store.known;
        let &[found] = &self.store.sites_of(tuples, &[known.tuple])[..] else { return None };
        let (length, open) = self.store.tuple_length(found.0);
        let is_fixed = !open && self.read_all(dicts, &[known.dict], Key::Keys).is_empty();
        is_fixed.then(|| (0..length).map(|index| self.store.read(found.1, Key::Index(index))).collect())
    }

    pub(super) fn invoke(&mut self, place: Place, inst: &Inst, operands: &[&Ty]) -> (Ty, Plan) {
        let is_unpacked = inst.op == Op::InvokeUnpacked;
        let unknown = |this: &mut Self| (this.give_up(operands, Ty::unknown(true)), Plan::Indirect(Vec::new()));
        if operands[..if is_unpacked { 3 } else { 1 }].iter().any(|operand| operand.is_unknown()) {
            return unknown(self);
        }
        let args = if is_unpacked {
            self.spread(operands[1], operands[2])
        } else {
            Some(operands[1..].iter().map(|&arg| arg.clone()).collect())
        };
        let candidates = self.candidates(operands[0], args.as_deref().unwrap_or(&[]), inst.op == Op::InvokeMethod);
        let bindings: Vec<Option<Binding>> = (candidates.iter())
            .map(|candidate| match args {
                Some(_) => self.bind_arguments(place, candidate, inst.keywords()),
                None => {
                    let types = self.bind_unpacked(place, candidate, operands[1], operands[2]);
                    let fits = types.iter().all(|ty| !ty.is_empty());
                    fits.then_some(Binding { types, sources: Vec::new(), is_uncertain: true })
                }
            })
            .collect();
        let is_uncertain = args.is_none() || bindings.iter().flatten().any(|binding| binding.is_uncertain);
        let may_fail = is_uncertain || bindings.iter().any(Option::is_none);
        let mut result = if may_fail { Atom::UNBOUND.into() } else { Ty::default() };
        let is_direct = !is_uncertain && candidates.len() <= MAX_CASES;
        if !is_direct && self.allows_unknown() {
            return unknown(self);
        }
        let (mut cases, mut entries) = (Vec::new(), Vec::new());
        for (candidate, binding) in candidates.iter().zip(bindings) {
            let func = candidate.parameters.func;
            let call = binding.map(|Binding { types, sources, .. }| {
                let (ty, callee) = if is_direct {
                    self.call(place, func, &types)
                } else {
                    self.call_as(place, func, Role::Entry, &types)
                };
                self.store.join(&mut result, &ty);
                (callee, sources)
            });
            if is_direct {
                cases.push(Case { function: candidate.function, code: candidate.code, call });
            } else {
                self.keep_for_binder(candidate);
                entries.extend(call.map(|call| (candidate.code, call.0)));
            }
        }
        if is_direct {
            return (result, Plan::Direct(cases, args.filter(|_| is_unpacked).map(|args| args.len() as u32)));
        }
        if is_unpacked {
            self.read_all(operands[1], &[self.store.known.tuple], Key::All);
            self.read_all(operands[2], &[self.store.known.dict], Key::All);
        }
        (result, Plan::Indirect(entries))
    }
}
