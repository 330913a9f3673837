//! Picks the clone for a direct call.

use std::hash::{Hash, Hasher};

use pydm_wasm_runtime::abi::class;
use rustc_hash::FxHasher;

use super::lattice::{Atom, Class, Form, Site, Ty};
use super::store::{Key, STEP};
use super::{Facts, Inference, Place, Plan, Role, Spec, SpecId};
use crate::ir::{CORE_PREFIX, Const, FuncId, Inline, Traits};

/// An argument that may be more things than this does not tell clones apart.
const MAX_WIDTH: usize = 12;
/// The arms of the type switches in front of one function.
const MAX_ARMS: usize = 25;
const MAX_USER_CLONES: u32 = 24;
const MAX_LIBRARY_CLONES: u32 = 400;
/// A call of a class or a bound method passes through this many `fresh` functions. Where a method could be
/// a class too, such chains branch without end, so their further links are capped.
const USUAL_CHAIN: u8 = 3;
const MAX_CHAIN: u8 = 7;
const MAX_SPECS: usize = 150_000;
const MAX_SPECS_WITH_UNKNOWN: usize = 6_000;
/// Objects that are made from objects that are made from objects... this deep are typed by instruction alone.
const MAX_DEPTH: u8 = 24;

fn has_bit(bits: u32, index: usize) -> bool {
    index < 32 && bits >> index & 1 == 1
}

impl Inference<'_> {
    /// The site of what an instruction of a clone makes.
    pub(super) fn allocate(&mut self, (spec, number): Place, class: Class, form: Form) -> (Atom, Site) {
        let shape = self.store.shape_id(class, form);
        let Spec { func, depth, .. } = self.specs[spec];
        let context = (depth < MAX_DEPTH).then_some(spec);
        let made = self.allocations.entry((context, func, number, shape));
        let site = *made.or_insert_with(|| self.store.new_site(shape, (depth + 1).min(MAX_DEPTH)));
        (Atom::Obj(shape, site), site)
    }

    /// The parts of a type, by class: exact numbers first, and last the classes that no test can name.
    fn groups(&self, ty: &Ty) -> Vec<Option<Class>> {
        let mut groups: Vec<_> = ty.atoms().iter().map(|&atom| self.store.class_of(atom)).collect();
        let numbers = [self.store.known.float, self.store.known.int].map(|class| Some(Class::Static(class)));
        groups.sort_by_key(|group| (std::cmp::Reverse(numbers.iter().position(|number| number == group)), *group));
        groups.dedup();
        groups
    }

    /// The first parameter to switch on, unless the switches would have too many arms.
    fn switched(&self, func: FuncId, args: &[Ty]) -> Option<usize> {
        let split = self.functions[func].traits.split;
        let mixed = args.iter().enumerate().filter(|(index, arg)| has_bit(split, *index) && arg.only().is_none());
        let counts: Vec<(usize, usize)> = mixed.map(|(index, arg)| (index, self.groups(arg).len())).collect();
        let is_narrow = counts.iter().all(|count| count.1 <= MAX_WIDTH);
        let is_small = is_narrow && counts.iter().map(|count| count.1).product::<usize>() <= MAX_ARMS;
        counts.iter().find(|count| is_small && count.1 > 1).map(|count| count.0)
    }

    pub(super) fn call(&mut self, place: Place, func: FuncId, args: &[Ty]) -> (Ty, SpecId) {
        self.call_as(place, func, self.role(func, args, true), args)
    }

    fn role(&self, func: FuncId, args: &[Ty], may_switch: bool) -> Role {
        if may_switch && self.switched(func, args).is_some() { Role::Switch } else { Role::Body }
    }

    pub(super) fn call_as(&mut self, place: Place, func: FuncId, role: Role, args: &[Ty]) -> (Ty, SpecId) {
        let callee = self.spec(Some(place), func, role, args);
        self.store.settle();
        self.refresh(callee);
        (self.store.peek(self.specs[callee].site, Key::Returned), callee)
    }

    /// Analyses a clone that only passes its arguments on.
    pub(super) fn forward(&mut self, spec: SpecId) -> Facts {
        let (func, mut args) = (self.specs[spec].func, self.specs[spec].params.clone());
        let is_entry = self.specs[spec].role == Role::Entry;
        let pass_on = |this: &mut Self, args: &[Ty], may_switch: bool| {
            let (ty, mut callee) = this.call_as((spec, 0), func, this.role(func, args, may_switch), args);
            this.store.initialize(this.specs[spec].site, Key::Returned, &ty);
            // Past the caps, a switch may be given itself.
            if callee == spec {
                let (ty, body) = this.call_as((spec, 0), func, Role::Body, args);
                this.store.initialize(this.specs[spec].site, Key::Returned, &ty);
                callee = body;
            }
            callee
        };
        let plan = match self.switched(func, &args).filter(|_| !is_entry) {
            Some(index) => {
                let (whole, mut arms) = (args[index].clone(), Vec::new());
                for group in self.groups(&whole) {
                    args[index] = whole.filtered(|atom| self.store.class_of(atom) == group);
                    arms.push((group, pass_on(self, &args, true)));
                }
                Plan::Switch(index, arms)
            }
            None => Plan::Call(pass_on(self, &args, is_entry)),
        };
        Facts { plans: [(0, plan)].into_iter().collect(), ..Facts::default() }
    }

    fn makes_container(&self, callee: &Ty) -> bool {
        let (known, heap) = (&self.store.known, &self.store.heap);
        callee.objects().any(|(shape, _)| match (self.store.shape(shape).form, self.store.shape(shape).class) {
            (Form::Identity(class), Class::Static(meta)) if heap.is_subtype(meta, known.type_) => {
                [known.list, known.dict, known.set, known.frozenset].contains(&class)
                    || heap.has_flag(class, class::LIBRARY) && self.store.is_typed_by_site(class)
            }
            _ => false,
        })
    }

    /// Were calls of many things to share a clone, each callee would see the arguments of all of them.
    fn needs_own_clone(&self, callee: &Ty, count: usize) -> bool {
        // The same goes for the names that are given to `getattr`.
        let takes_name = |(shape, _)| match self.store.shape(shape).form {
            Form::Identity(object) if self.store.code_of(shape).is_some() => {
                let body = self.store.heap.body(Const::Obj(object));
                body.is_some_and(|body| self.functions[body].traits.keyed != 0)
            }
            // And for the encoding in `str(data, "ascii")`.
            Form::Identity(object) => count > 1 && [self.store.known.str, self.store.known.bytes].contains(&object),
            _ => false,
        };
        callee.atoms().len() > MAX_WIDTH || callee.objects().any(takes_name) || self.makes_container(callee)
    }

    fn key(&self, traits: &Traits, args: &[Ty]) -> Option<Vec<Option<Ty>>> {
        let is_exact = |arg: &Ty| matches!(arg.only(), Some(Atom::Const(_) | Atom::Prefixed(_)));
        let is_keyed = args.iter().enumerate().all(|(index, arg)| !has_bit(traits.keyed, index) || is_exact(arg));
        // One lookup on an unknown value is like another, whatever the name.
        let is_keyed = is_keyed && !args.first().is_some_and(Ty::is_unknown);
        let part = |(index, arg): (usize, &Ty)| {
            let ty = if is_keyed && has_bit(traits.keyed, index) { arg.clone() } else { arg.coarse(traits.library) };
            Some(ty).filter(|ty| ty.atoms().len() <= MAX_WIDTH)
        };
        (!traits.shared).then(|| args.iter().enumerate().map(part).collect())
    }

    fn may_clone(&self, func: FuncId, traits: &Traits, chain: u8) -> bool {
        if chain >= USUAL_CHAIN {
            return chain < MAX_CHAIN && self.late_links[func] < MAX_LIBRARY_CLONES;
        }
        let is_glue = traits.inline == Inline::Always || traits.split | traits.keyed != 0 || traits.fresh;
        let cap = if traits.library { MAX_LIBRARY_CLONES } else { MAX_USER_CLONES };
        self.specs.len() < MAX_SPECS && (is_glue || self.clones[func] < cap)
    }

    /// The core's functions give types to what they are passed; a module's would mostly pass the unknown on.
    fn is_better_generic(&self, func: FuncId, args: &[Ty]) -> bool {
        let function = &self.functions[func];
        let has_unknown = args.iter().any(Ty::is_unknown);
        let is_core = function.name.starts_with(CORE_PREFIX) || function.traits.inline == Inline::Always;
        function.traits.library && has_unknown && (!is_core || self.typed_specs > MAX_SPECS_WITH_UNKNOWN)
    }

    fn same_key(&self, a: &[Option<Ty>], b: &[Option<Ty>]) -> bool {
        let same_atom = |(a, b): (&Atom, &Atom)| match (*a, *b) {
            (Atom::Obj(_, a), Atom::Obj(_, b)) => a == b || self.store.find(a) == self.store.find(b),
            (a, b) => a == b,
        };
        let same_part = |(a, b): (&Option<Ty>, &Option<Ty>)| match (a, b) {
            (Some(a), Some(b)) => a.atoms().len() == b.atoms().len() && a.atoms().iter().zip(b.atoms()).all(same_atom),
            (a, b) => a == b,
        };
        a.len() == b.len() && a.iter().zip(b).all(same_part)
    }

    fn find_spec(&self, func: FuncId, role: Role, origin: Option<Place>, key: &[Option<Ty>]) -> Result<SpecId, u64> {
        let mut hasher = FxHasher::default();
        (func, role, origin).hash(&mut hasher);
        for atom in key.iter().flat_map(|part| part.iter().flat_map(Ty::atoms)) {
            match atom {
                Atom::Obj(shape, _) => shape.hash(&mut hasher),
                scalar => scalar.hash(&mut hasher),
            }
        }
        let hash = hasher.finish();
        let fits = |&&id: &&SpecId| {
            let spec = &self.specs[id];
            (spec.func, spec.role, spec.origin) == (func, role, origin) && self.same_key(&spec.key, key)
        };
        // Sites merge, so the hash leaves them out, and a bucket may hold a clone for every list of the program.
        let bucket = self.buckets.get(&hash).map_or(&[][..], Vec::as_slice);
        let by_site = key.iter().flatten().flat_map(Ty::objects).map(|(_, site)| self.store.clones_of(site));
        match by_site.min_by_key(|clones| clones.len()).filter(|clones| clones.len() < bucket.len()) {
            Some(clones) => clones.iter().filter(fits).min(),
            None => bucket.iter().find(fits),
        }
        .copied()
        .ok_or(hash)
    }

    /// The clone for these arguments, which are added to its parameters.
    pub(super) fn spec(&mut self, place: Option<Place>, func: FuncId, role: Role, args: &[Ty]) -> SpecId {
        self.store.work += args.iter().map(|arg| STEP + 4 * arg.atoms().len()).sum::<usize>();
        let traits = &self.functions[func].traits;
        if role != Role::Generic && self.allows_unknown() && self.is_better_generic(func, args) {
            args.iter().for_each(|arg| self.store.escape(arg));
            return self.generic(func);
        }
        let constructs = |&place: &Place| {
            self.specs[place.0].origin.or(self.needs_own_clone(args.first()?, args.len() - 1).then_some(place))
        };
        let mut origin = place.as_ref().filter(|_| traits.fresh).and_then(constructs);
        let caller = place.map(|place| &self.specs[place.0]).filter(|caller| self.functions[caller.func].traits.fresh);
        let chain = caller
            .filter(|_| traits.fresh)
            .map_or(0, |caller| caller.chain.saturating_add((caller.role == Role::Body).into()));
        let mut key = self.key(traits, args).filter(|_| matches!(role, Role::Body | Role::Switch));
        let mut found = key.as_ref().map_or(Err(0), |key| self.find_spec(func, role, origin, key));
        if key.is_none() || found.is_err() && !self.may_clone(func, traits, chain) {
            (origin, key) = (None, None);
            found = self.find_spec(func, role, None, &[]);
        }
        let spec = found.unwrap_or_else(|hash| {
            let key = key.unwrap_or_default();
            let sites = key.iter().flatten().flat_map(Ty::objects).map(|(_, site)| self.store.depth(site));
            let depth = sites.chain(origin.map(|origin| self.specs[origin.0].depth)).max().unwrap_or(0);
            let shape = self.store.shape_id(Class::Dynamic, Form::Plain);
            let (site, params) = (self.store.new_site(shape, 0), vec![Ty::default(); args.len()]);
            for (_, named) in key.iter().flatten().flat_map(Ty::objects) {
                self.store.add_clone(named, self.specs.next_key());
            }
            let facts = Facts::default();
            let spec = self.specs.push(Spec {
                func,
                role,
                key,
                origin,
                params,
                site,
                depth,
                chain,
                is_running: false,
                round: 0,
                facts,
            });
            self.buckets.entry(hash).or_default().push(spec);
            self.clones[func] += 1;
            self.typed_specs += usize::from(role != Role::Generic);
            self.late_links[func] += u32::from(chain >= USUAL_CHAIN);
            self.store.enqueue(spec);
            spec
        });
        let params = self.specs[spec].params.iter_mut().zip(args);
        if params.fold(false, |grew, (param, arg)| self.store.join(param, arg) | grew) {
            self.store.enqueue(spec);
        }
        spec
    }
}
