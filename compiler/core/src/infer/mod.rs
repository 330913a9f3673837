//! Whole-program type inference, and the specialised program that follows from it.
//!
//! Abstract interpretation on a worklist. A function is cloned for each combination of argument types
//! (Agesen's Cartesian product algorithm), and objects are typed by site (as in Steensgaard's analysis,
//! sites that meet are merged). A value that could be many things is a large set or, with
//! `Precision::Bounded`, unknown.
//!
//! Needs: SSA form.
//! Guarantees: only what can run is left, each value has its proved type, and calls that can be are direct.
//! Gives up: past its caps, by sharing one clone among calls, which costs only precision; and
//! altogether when reflection lets nearly everything flow everywhere, as then little could be proved.

mod calls;
mod containers;
mod describe;
mod escape;
mod invoke;
mod lattice;
mod objects;
mod rewrite;
mod statics;
mod store;
mod transfer;
mod unknown;

use std::rc::Rc;

use cranelift_entity::{EntityRef, PrimaryMap, SecondaryMap, entity_impl};
use rustc_hash::FxHashMap;

use self::lattice::{Atom, Class, Form, ShapeId, Site, Ty};
use self::store::{Key, STEP, Store};
use crate::eval::{Part, Runtime};
use crate::ir::cfg::Cfg;
use crate::ir::classes::Known;
use crate::ir::{BlockId, CORE_PREFIX, Const, FuncId, Function, Module, ObjId, Term};
use crate::passes::refine;

/// Callees are analysed as they are met, down to this depth; deeper ones wait on the queue.
const MAX_NESTING: usize = 120;
/// A quarter of a second. Programs that need more come out no smaller than with unknown values.
const BASE_WORK: usize = 16_000_000;
/// With `Precision::Bounded`, a set that is larger is unknown.
const MAX_KNOWN_WIDTH: usize = 40;
const WORK_PER_INSTRUCTION: usize = 3_000;

/// A clone of a function.
#[derive(Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
struct SpecId(u32);
entity_impl!(SpecId, "spec");

/// An instruction of a clone.
type Place = (SpecId, u32);

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
enum Role {
    Body,
    /// Tests the class of a `split` argument, and calls the clone for it.
    Switch,
    /// What an indirect call reaches.
    Entry,
    /// A library function as it was linked, which takes anything.
    Generic,
}

/// How the analysis resolved an instruction.
#[derive(Debug)]
enum Plan {
    Call(SpecId),
    /// The parameter to test, and the clone for each class; `None` stands for unbound.
    Switch(usize, Vec<(Option<Class>, SpecId)>),
    /// The functions that an `invoke` may call, with their arguments bound; and the length of the tuple
    /// that holds the arguments, if one does.
    Direct(Vec<invoke::Case>, Option<u32>),
    /// Code objects, and their entries.
    Indirect(Vec<(ObjId, SpecId)>),
    /// An `is_instance` that has this outcome just for one class.
    OneClass(ObjId, bool),
}

impl Plan {
    fn callees(&self) -> Vec<SpecId> {
        match self {
            Self::Call(callee) => vec![*callee],
            Self::Switch(_, arms) => arms.iter().map(|arm| arm.1).collect(),
            Self::Direct(cases, _) => cases.iter().filter_map(|case| Some(case.call.as_ref()?.0)).collect(),
            Self::Indirect(entries) => entries.iter().map(|entry| entry.1).collect(),
            Self::OneClass(..) => Vec::new(),
        }
    }
}

/// The result of a clone's last analysis. Instructions are numbered through its blocks.
#[derive(Default)]
struct Facts {
    types: Vec<Ty>,
    /// How many instructions of each block complete; `None` if it is never entered.
    completed: Vec<Option<u32>>,
    plans: FxHashMap<u32, Plan>,
    reads: Vec<(u32, Site, Key)>,
}

struct Spec {
    func: FuncId,
    role: Role,
    /// What tells it from other clones; `None` takes anything.
    key: Vec<Option<Ty>>,
    /// The call that constructs a container through it.
    origin: Option<Place>,
    params: Vec<Ty>,
    /// Holds what it returns, yields and is sent.
    site: Site,
    depth: u8,
    /// How many `fresh` functions in a row led to its first call.
    chain: u8,
    is_running: bool,
    /// The last round in which it was analysed.
    round: u32,
    facts: Facts,
}

struct Body {
    function: Function,
    first_inst: Vec<u32>,
    is_loop_header: Vec<bool>,
}

struct Inference<'a> {
    store: Store,
    functions: &'a PrimaryMap<FuncId, Function>,
    tests: refine::Tests,
    /// The functions that have been analysed.
    bodies: SecondaryMap<FuncId, Option<Rc<Body>>>,
    specs: PrimaryMap<SpecId, Spec>,
    /// Clones by a hash of their keys that leaves sites out, since those merge.
    buckets: FxHashMap<u64, Vec<SpecId>>,
    clones: SecondaryMap<FuncId, u32>,
    /// The clones among those that ended an unusually long chain.
    late_links: SecondaryMap<FuncId, u32>,
    allocations: FxHashMap<(Option<SpecId>, FuncId, u32, ShapeId), Site>,
    /// Its `All` holds the classes that are made at run time.
    new_classes: Site,
    isinstance: Option<FuncId>,
    add: Option<FuncId>,
    load_global: Option<FuncId>,
    /// The code objects that have escaped, and what a call of each reaches.
    entries: Vec<(ObjId, SpecId)>,
    typed_specs: usize,
    runtime: Runtime,
    /// What primitives gave for constants.
    interpreted: FxHashMap<(&'static str, Vec<Const>), Option<Const>>,
    nesting: usize,
    /// A clone is analysed at most once in a round, so that many small changes reach it as one.
    round: u32,
    budget: usize,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Precision {
    /// Every value is a set, however large. This finds the least code, but reflection can make it very slow.
    Full,
    /// A large set is unknown. This takes about linear time, and links much more of the library.
    Bounded,
}

pub enum Failure {
    /// The program may write these parts, which were assumed not to change.
    Refuted(Vec<(ObjId, Part)>),
    TooMuchWork,
}

/// Specialises a module. A failure leaves it unusable.
pub fn run(module: &mut Module, known: Known, precision: Precision, assumed: &[(ObjId, Part)]) -> Result<(), Failure> {
    analyse(module, known, precision, assumed, |mut inference, module, roots| {
        describe::probes(&mut inference, module);
        rewrite::run(inference, module, roots);
    })
}

/// Only tests the assumptions. It leaves the module unusable.
pub fn check(module: &mut Module, known: Known, assumed: &[(ObjId, Part)]) -> Result<(), Failure> {
    analyse(module, known, Precision::Full, assumed, |_, _, _| {})
}

fn analyse(
    module: &mut Module,
    known: Known,
    precision: Precision,
    assumed: &[(ObjId, Part)],
    finish: fn(Inference, &mut Module, &[SpecId]),
) -> Result<(), Failure> {
    // Where a class defines `__class__`, `isinstance` says nothing about a value's real class.
    let lies = module.heap.labels.get("core.classes_may_lie").map(|&cell| module.heap.word(cell, 0));
    let isinstance = module.find(&format!("{CORE_PREFIX}builtin_isinstance"));
    let isinstance = isinstance.filter(|_| lies != Some(crate::ir::Const::Bool(true)));
    let add = module.find(&format!("{CORE_PREFIX}apply_binary_add"));
    let (load_global, tests) = (module.find(&format!("{CORE_PREFIX}load_global")), refine::Tests::new(module));
    let own = module.funcs.values().filter(|function| !function.traits.library).flat_map(Function::insts);
    let budget = (BASE_WORK + WORK_PER_INSTRUCTION * own.count()) * if precision == Precision::Full { 1 } else { 4 };
    let mut store = Store::new(
        std::mem::take(&mut module.heap),
        known,
        (precision == Precision::Bounded).then_some(MAX_KNOWN_WIDTH),
    );
    let mut functions = module.take_funcs();
    // A wrapper's own attributes may fall back on this hook too. Were all names one, the wrapped object
    // could be any attribute of itself, and so anything at all.
    for function in functions.values_mut() {
        if function.name.split('$').next().is_some_and(|name| name.ends_with(".__getattr__")) {
            function.traits.keyed |= 0b10;
        }
    }
    let shape = store.shape_id(Class::Dynamic, Form::Plain);
    let mut inference = Inference {
        new_classes: store.new_site(shape, 0),
        store,
        functions: &functions,
        tests,
        bodies: SecondaryMap::new(),
        specs: PrimaryMap::new(),
        buckets: FxHashMap::default(),
        clones: SecondaryMap::new(),
        late_links: SecondaryMap::new(),
        allocations: FxHashMap::default(),
        isinstance,
        add,
        load_global,
        entries: Vec::new(),
        typed_specs: 0,
        runtime: Runtime::default(),
        interpreted: FxHashMap::default(),
        nesting: 0,
        round: 1,
        budget,
    };
    let roots: Vec<SpecId> =
        module.exports.iter().map(|export| inference.spec(None, export.1, Role::Body, &[])).collect();
    if inference.allows_unknown() {
        // An unknown value may be an instance of these without any site.
        known.all().for_each(|class| inference.escape_constant(Const::Obj(class)));
    }
    inference.store.settle();
    inference.solve();
    if inference.is_exhausted() {
        return Err(Failure::TooMuchWork);
    }
    let refuted: Vec<_> = assumed.iter().copied().filter(|&(object, part)| inference.may_write(object, part)).collect();
    if !refuted.is_empty() {
        return Err(Failure::Refuted(refuted));
    }
    finish(inference, module, &roots);
    Ok(())
}

impl Body {
    fn new(mut function: Function, tests: &refine::Tests) -> Self {
        refine::run(&mut function, tests);
        let cfg = Cfg::new(&function);
        let count =
            |next: &mut u32, block: &crate::ir::Block| Some(std::mem::replace(next, *next + block.insts.len() as u32));
        let first_inst = function.blocks.values().scan(0, count).collect();
        let is_loop_header = function.blocks.keys().map(|block| cfg.is_loop_header(block)).collect();
        Self { function, first_inst, is_loop_header }
    }
}

impl Inference<'_> {
    fn may_write(&self, object: ObjId, part: Part) -> bool {
        let Some(site) = self.store.site_of(object) else { return false };
        let key = match (part, &self.store.heap.objects[object]) {
            (Part::Word(index), crate::ir::Object::Instance { class, words }) => {
                self.store.word_keys(*class, words.len()).get(index as usize).copied().unwrap_or(Key::All)
            }
            (Part::Name(name), _) => Key::Name(name),
            _ => Key::All,
        };
        self.store.is_stored(site, key) || matches!(key, Key::Name(_)) && self.store.is_stored(site, Key::Other)
    }

    fn is_exhausted(&self) -> bool {
        self.store.work > self.budget
    }

    fn solve(&mut self) {
        loop {
            while !self.store.escapes.codes.is_empty() {
                self.add_entries();
                self.store.settle();
            }
            if self.store.queue.is_empty() || self.is_exhausted() {
                return;
            }
            let mut later = Vec::new();
            while let Some(spec) = self.store.queue.pop() {
                if self.store.queued.contains(spec) && self.specs[spec].round == self.round {
                    later.push(spec);
                }
                self.refresh(spec);
            }
            self.store.queue.extend(later);
            self.round += 1;
        }
    }

    /// Analyses a clone again if something that it depends on has grown.
    fn refresh(&mut self, spec: SpecId) {
        let must_wait = self.specs[spec].is_running || self.nesting == MAX_NESTING;
        if !self.store.queued.contains(spec) || must_wait || self.is_exhausted() {
            return;
        }
        if std::mem::replace(&mut self.specs[spec].round, self.round) == self.round {
            return;
        }
        self.store.queued.remove(spec);
        let outer = (self.store.reader.replace(spec), std::mem::take(&mut self.store.reads));
        self.specs[spec].is_running = true;
        self.nesting += 1;
        self.specs[spec].facts = match self.specs[spec].role {
            Role::Body => self.interpret(spec),
            Role::Switch | Role::Entry => self.forward(spec),
            Role::Generic => self.scan(spec),
        };
        self.store.settle();
        self.nesting -= 1;
        self.specs[spec].is_running = false;
        (self.store.reader, self.store.reads) = outer;
    }

    /// Passes over the blocks, which are in reverse postorder, until no loop carries anything new.
    fn interpret(&mut self, spec: SpecId) -> Facts {
        let func = self.specs[spec].func;
        let refined = || Rc::new(Body::new(self.functions[func].clone(), &self.tests));
        let body = self.bodies[func].get_or_insert_with(refined).clone();
        let function = &body.function;
        let mut facts = Facts { types: vec![Ty::default(); function.values.len()], ..Facts::default() };
        for (param, ty) in function.params().iter().zip(&self.specs[spec].params) {
            facts.types[param.index()] = ty.clone();
        }
        let mut entered_by_loop = vec![false; function.blocks.len()];
        loop {
            facts.completed = vec![None; function.blocks.len()];
            facts.plans.clear();
            facts.reads.clear();
            let mut entered = entered_by_loop.clone();
            entered[0] = true;
            let mut again = false;
            for (id, block) in &function.blocks {
                if !entered[id.index()] {
                    continue;
                }
                let completed = self.interpret_block(spec, &body, id, &mut facts);
                facts.completed[id.index()] = Some(completed);
                for edge in self.open_edges(block, completed, &facts) {
                    let target = &block.term.targets()[edge];
                    let (index, is_back) = (target.block.index(), target.block <= id);
                    let is_first = !std::mem::replace(&mut entered[index], true);
                    let args: Vec<Ty> = target.args.iter().map(|arg| facts.types[arg.index()].clone()).collect();
                    for (param, arg) in function.blocks[target.block].params.iter().zip(args) {
                        let known = &mut facts.types[param.index()];
                        if is_first && !body.is_loop_header[index] {
                            *known = arg;
                        } else {
                            again |= self.store.join(known, &arg) && is_back;
                        }
                    }
                    entered_by_loop[index] |= is_back;
                    again |= is_back && is_first;
                }
            }
            if !again {
                return facts;
            }
        }
    }

    fn interpret_block(&mut self, spec: SpecId, body: &Body, block: BlockId, facts: &mut Facts) -> u32 {
        let insts = &body.function.blocks[block].insts;
        for (offset, inst) in (0..).zip(insts) {
            let number = body.first_inst[block.index()] + offset;
            let args: smallvec::SmallVec<[&Ty; 4]> = inst.args.iter().map(|arg| &facts.types[arg.index()]).collect();
            let declared = inst.results.first().map(|&result| body.function.values[result]);
            let (ty, plan) = self.transfer((spec, number), inst, &args, declared);
            self.store.work += STEP + args.iter().map(|arg| arg.atoms().len()).sum::<usize>();

            drop(args);
            self.store.settle();
            facts.plans.extend(plan.map(|plan| (number, plan)));
            facts.reads.extend(self.store.reads.drain(..).map(|(site, key)| (number, site, key)));
            let ends = ty.is_empty();
            if let Some(result) = inst.results.first() {
                facts.types[result.index()] = ty;
            }
            if ends {
                return offset;
            }
        }
        if let Term::Return(values) = &body.function.blocks[block].term {
            let returned = values.first().map_or_else(|| Atom::NONE.into(), |value| facts.types[value.index()].clone());
            self.store.initialize(self.specs[spec].site, Key::Returned, &returned);
        }
        insts.len() as u32
    }

    /// The indices of the targets that a block can go to.
    fn open_edges(&self, block: &crate::ir::Block, completed: u32, facts: &Facts) -> std::ops::Range<usize> {
        let missed = block.insts.len() - completed as usize;
        match &block.term {
            Term::Try(_) if missed <= 1 => missed..2,
            _ if missed > 0 => 0..0,
            Term::Branch(condition, _) if !facts.types[condition.index()].is_unknown() => {
                let can_be = |outcome| facts.types[condition.index()].contains(Atom::Const(Const::Bool(outcome)));
                usize::from(!can_be(true))..1 + usize::from(can_be(false))
            }
            term => 0..term.targets().len(),
        }
    }
}
