//! Runs a generator's body in the function that makes and consumes it, so that `sum(x * y for ...)` is one loop.
//!
//! The consumer is copied for each state that the generator can be in, and the body for each place that resumes
//! it. Resuming and yielding are then jumps between those copies, and only the copies that they reach are made:
//!
//! ```text
//! consumer, unstarted --resume--> body --yield--> consumer, suspended --resume--> body, after the yield
//!                                   '---return or raise--> consumer, finished
//! ```
//!
//! Guarantees: tracebacks stay the same.
//! Gives up: if the generator is passed, stored or closed, can lead to recursion, or would take too much code.

use cranelift_entity::EntitySet;
use pydm_wasm_runtime::abi::generator;
use rustc_hash::FxHashMap;
use smallvec::smallvec;

use super::{Context, blocks, inline};
use crate::ir::cfg::{self, Cfg};
use crate::ir::{Attr, BlockId, Const, FuncId, Function, Inst, Loc, Module, Op, Term, Type, Value, ssa};

/// The most code that fusing one generator may add.
const MAX_GROWTH: usize = 400;
/// Each fusion costs a pass over its function.
const MAX_FUSIONS: usize = 16;

/// Whether the instruction does nothing with this value but what a consumer of a generator does.
pub fn only_drives(inst: &Inst, value: Value) -> bool {
    let is_allowed = match inst.op {
        Op::GeneratorResume | Op::FieldGet => true,
        Op::FieldSet => inst.index() != Some(generator::STATE),
        _ => false,
    };
    !inst.args[usize::from(is_allowed)..].contains(&value)
}

pub fn run(func: FuncId, function: &mut Function, module: &mut Module, context: &Context) -> bool {
    let mut fused = 0;
    while fused < MAX_FUSIONS
        && let Some((object, body)) = choose(func, function, module, context)
    {
        Fusion::new(function, module, object, body).connect();
        ssa::promote(function);
        fused += 1;
    }
    fused > 0
}

/// The last that is worth it, since in a pipeline each generator is held by the next.
fn choose(func: FuncId, function: &Function, module: &Module, context: &Context) -> Option<(Value, FuncId)> {
    let hot = function.blocks.values().filter(|block| !block.cold).flat_map(|block| &block.insts);
    let made: Vec<&Inst> = hot.filter(|inst| inst.op == Op::GeneratorNew).collect();
    made.into_iter().rev().take(MAX_FUSIONS).find_map(|made| {
        let (object, body) = (made.result(), made.func().filter(|&body| body != func)?);
        let body_size = context.summaries[body].fused_size?;
        let is_passed = function.blocks.values().any(|block| block.term.uses().any(|value| value == object));
        if is_passed || !function.insts().all(|inst| only_drives(inst, object)) {
            return None;
        }
        let sites = function.insts().filter(|inst| resumes(inst, object)).count();
        let yields = module.funcs[body].insts().filter(|inst| inst.op == Op::Yield).count();
        let consumer: usize = holders(function, object).iter().map(|id| inline::block_size(&function.blocks[id])).sum();
        let growth = body_size * sites + consumer * yields.saturating_sub(1);
        (sites > 0 && growth <= MAX_GROWTH.min(inline::room(func, function, context))).then_some((object, body))
    })
}

fn resumes(inst: &Inst, object: Value) -> bool {
    inst.op == Op::GeneratorResume && inst.args[0] == object
}

/// The blocks at whose start the object is live.
fn holders(function: &Function, object: Value) -> EntitySet<BlockId> {
    let (cfg, mut live) = (Cfg::new(function), EntitySet::new());
    let uses = |id: &BlockId| function.blocks[*id].uses().any(|value| value == object);
    let mut open: Vec<BlockId> = cfg.order.iter().copied().filter(uses).collect();
    while let Some(id) = open.pop() {
        if !function.blocks[id].definitions().any(|value| value == object) && live.insert(id) {
            open.extend(&cfg.preds[id]);
        }
    }
    live
}

/// Ends a block after each instruction that `select` picks, and gives those blocks.
fn isolate(function: &mut Function, mut blocks: Vec<BlockId>, select: impl Fn(&Inst) -> bool) -> Vec<BlockId> {
    let mut found = Vec::new();
    while let Some(id) = blocks.pop() {
        if let Some(index) = function.blocks[id].insts.iter().position(&select) {
            blocks.push(cfg::split_after(function, id, index));
            found.push(id);
        }
    }
    found
}

/// Which copy of a block is meant.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Version {
    /// While the generator is in this state.
    Consumer(i64),
    /// As resumed at the end of this block.
    Body(BlockId),
}

/// Until `connect` has copied them, the blocks of both sides are patterns, which share values only through variables.
struct Fusion<'a> {
    function: &'a mut Function,
    module: &'a mut Module,
    object: Value,
    /// The block that makes the generator.
    origin: BlockId,
    consumer: EntitySet<BlockId>,
    /// The blocks that end by resuming it, each with the place of that.
    sites: FxHashMap<BlockId, Loc>,
    entry: BlockId,
    /// The blocks of the body that end with a `yield`. The state after the first is 1.
    yields: Vec<BlockId>,
    copies: FxHashMap<(BlockId, Version), BlockId>,
    unwritten: Vec<(BlockId, Version)>,
}

impl<'a> Fusion<'a> {
    fn new(function: &'a mut Function, module: &'a mut Module, object: Value, body: FuncId) -> Self {
        let (sent, item) = (ssa::new_variable(function), ssa::new_variable(function));
        let own = |function: &Function| function.blocks.keys().collect();
        let origin = isolate(function, own(function), |inst| inst.results.contains(&object))[0];
        let sites = isolate(function, own(function), |inst| resumes(inst, object));
        for &site in &sites {
            // The edge to a handler is made again from each place where the body raises, so it must pass nothing.
            (1..function.blocks[site].term.targets().len()).for_each(|edge| _ = cfg::split_edge(function, site, edge));
        }
        let consumer = holders(function, object);
        let sites = sites.into_iter().map(|site| (site, exchange(function, site, sent, item))).collect();

        let patterns = inline::append(function, &module.funcs[body]);
        let entry = patterns[0];
        let parameters = std::mem::take(&mut function.blocks[entry].params);
        let arguments = replace_with_object(function, module, origin);
        let casts = parameters.into_iter().zip(arguments).map(|(parameter, argument)| cast(argument, parameter));
        function.blocks[entry].insts.splice(0..0, casts);
        let result = Attr::Field { index: generator::RESULT, name: module.heap.intern("_generator_result") };
        for &id in &patterns {
            if let Term::Return(values) = function.blocks[id].term.clone() {
                let [none, unbound] = [Const::None, Const::Unbound].map(|value| constant(function, module, id, value));
                let returned = values.first().copied().unwrap_or(none);
                function.push(id, Op::FieldSet, result.clone(), &[object, returned], &[], Loc::UNKNOWN);
                function.blocks[id].insts.push(ssa::store(item, unbound, Loc::UNKNOWN));
                function.blocks[id].term = Term::Return(smallvec![]);
            }
        }
        let yields = isolate(function, patterns, |inst| inst.op == Op::Yield);
        yields.iter().for_each(|&id| _ = exchange(function, id, item, sent));

        let copied = function.blocks.iter().filter(|&(id, _)| consumer.contains(id) || id >= entry);
        let defined: Vec<Value> = copied.flat_map(|(_, block)| block.definitions()).collect();
        ssa::demote(function, defined);
        let (copies, unwritten) = Default::default();
        Self { function, module, object, origin, consumer, sites, entry, yields, copies, unwritten }
    }

    fn connect(mut self) {
        let first = self.successor(self.origin);
        let first = self.copy_of(first, Version::Consumer(generator::UNSTARTED));
        self.function.blocks[self.origin].term = Term::Jump(first.into());
        while let Some((id, version)) = self.unwritten.pop() {
            let (pattern, copy) = (self.function.blocks[id].clone(), self.copies[&(id, version)]);
            self.function.blocks[copy] = blocks::renamed(self.function, pattern);
            match version {
                Version::Consumer(state) => self.write_consumer(id, copy, state),
                Version::Body(site) => self.write_body(id, copy, site),
            }
        }
    }

    fn successor(&self, id: BlockId) -> BlockId {
        self.function.blocks[id].term.targets()[0].block
    }

    fn copy_of(&mut self, id: BlockId, version: Version) -> BlockId {
        if matches!(version, Version::Consumer(_)) && !self.consumer.contains(id) {
            return id;
        }
        *self.copies.entry((id, version)).or_insert_with(|| {
            self.unwritten.push((id, version));
            self.function.add_block()
        })
    }

    fn stay_in(&mut self, copy: BlockId, version: Version) {
        let mut term = std::mem::take(&mut self.function.blocks[copy].term);
        term.targets_mut().iter_mut().for_each(|target| target.block = self.copy_of(target.block, version));
        self.function.blocks[copy].term = term;
    }

    fn go(&mut self, copy: BlockId, to: BlockId, version: Version) {
        self.function.blocks[copy].term = Term::Jump(self.copy_of(to, version).into());
    }

    fn write_consumer(&mut self, id: BlockId, copy: BlockId, state: i64) {
        for inst in &mut self.function.blocks[copy].insts {
            if inst.op == Op::FieldGet && inst.index() == Some(generator::STATE) && inst.args[0] == self.object {
                (inst.op, inst.attr, inst.args) = (Op::Constant, Attr::Const(Const::Int(state)), smallvec![]);
            }
        }
        match state {
            _ if !self.sites.contains_key(&id) => self.stay_in(copy, Version::Consumer(state)),
            // The library tests the state before it resumes.
            generator::FINISHED => self.function.blocks[copy].term = Term::Unreachable,
            generator::UNSTARTED => self.go(copy, self.entry, Version::Body(id)),
            _ => self.go(copy, self.successor(self.yields[state as usize - 1]), Version::Body(id)),
        }
    }

    fn write_body(&mut self, id: BlockId, copy: BlockId, site: BlockId) {
        inline::relocate([&mut self.function.blocks[copy]], &mut self.module.locations, self.sites[&site]);
        let state = match self.function.blocks[id].term {
            Term::Return(_) => Some(generator::FINISHED),
            _ => self.yields.iter().position(|&other| other == id).map(|index| index as i64 + 1),
        };
        match state {
            Some(state) => self.go(copy, self.successor(site), Version::Consumer(state)),
            None => self.stay_in(copy, Version::Body(site)),
        }
        if let Term::Try([_, handler]) = &self.function.blocks[site].term {
            let handler = self.copy_of(handler.block, Version::Consumer(generator::FINISHED));
            inline::guard(self.function, self.module, copy, &handler.into(), self.function.blocks[site].term_loc);
        }
    }
}

fn cast(value: Value, result: Value) -> Inst {
    Inst { op: Op::Cast, attr: Attr::None, args: smallvec![value], results: smallvec![result], loc: Loc::UNKNOWN }
}

fn constant(function: &mut Function, module: &Module, id: BlockId, value: Const) -> Value {
    function.push1(id, Op::Constant, Attr::Const(value), &[], Type::Py(module.heap.kinds(value)), Loc::UNKNOWN)
}

/// Replaces the resumption or `yield` that ends a block: its operand goes to one variable, and its result comes from
/// the other in the next block. Gives its place.
fn exchange(function: &mut Function, id: BlockId, given: Value, taken: Value) -> Loc {
    let Some(inst) = function.blocks[id].insts.pop() else { return Loc::UNKNOWN };
    function.blocks[id].insts.push(ssa::store(given, inst.args[inst.args.len() - 1], inst.loc));
    let (next, loaded) = (function.blocks[id].term.targets()[0].block, function.values.push(Type::OBJECT));
    function.blocks[next].insts.splice(0..0, [ssa::load(taken, loaded, inst.loc), cast(loaded, inst.result())]);
    inst.loc
}

/// Turns the `generator.new` that ends a block into a plain object, for `scalars` to dissolve. Gives the body's arguments.
fn replace_with_object(function: &mut Function, module: &Module, id: BlockId) -> Vec<Value> {
    let Some(made) = function.blocks[id].insts.pop() else { return Vec::new() };
    let none = constant(function, module, id, Const::None);
    let mut args = smallvec![none; 2 + generator::QUALNAME as usize];
    (args[0], args[1 + generator::QUALNAME as usize]) = (made.args[0], made.args[1]);
    let arguments = made.args[2..].to_vec();
    function.blocks[id].insts.push(Inst { op: Op::ObjectNew, attr: Attr::None, args, ..made });
    arguments
}
