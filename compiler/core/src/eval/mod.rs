//! Runs linked IR at build time, on the module's static heap.
//!
//! It does no I/O and has little fuel. A run either finishes or leaves the heap as it found it.

mod containers;
pub mod fold;
mod numeric;
mod objects;
mod runtime;
mod sets;
mod text;
mod wasm;

use std::rc::Rc;

use cranelift_entity::{EntityRef, EntitySet};
use indexmap::IndexMap;
use rustc_hash::{FxBuildHasher, FxHashMap};
use smallvec::SmallVec;

pub use self::runtime::{Outcome, Runtime};
use crate::Diagnostic;
use crate::ir::classes::Known;
use crate::ir::{BlockId, Const, FuncId, Function, Inst, Module, ObjId, Object, Op, Target, Term, Text, primitives};

const MAX_DEPTH: usize = 160;
const LONG_TEXT: usize = 1 << 14;
/// An op takes about as long as this many of the primitives' Wasm instructions.
const STEPS_PER_FUEL: u64 = 4;

/// Why a run did not give a value.
#[derive(Debug)]
pub enum Stop {
    Raised,
    /// It met something that only the run time can do, which is named.
    Unfoldable(String),
    Broken(Box<Diagnostic>),
}

type Run<T> = Result<T, Stop>;
type Args = SmallVec<[Const; 6]>;

fn unfoldable<T>(what: impl Into<String>) -> Run<T> {
    Err(Stop::Unfoldable(what.into()))
}

/// The part of an object that is read or written.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Part {
    Word(u32),
    Name(Text),
    Whole,
}

/// What surrounds a run: where code comes from, and which older objects it may touch.
pub trait Environment {
    /// Makes sure that the function has a linked body.
    fn prepare(&mut self, _module: &mut Module, _func: FuncId) -> Result<(), Diagnostic> {
        Ok(())
    }

    fn may_read(&mut self, _module: &Module, _object: ObjId, _part: Part) -> bool {
        true
    }

    fn may_write(&mut self, _module: &Module, _object: ObjId) -> bool {
        true
    }
}

struct Frame {
    function: Rc<Function>,
    values: Vec<Const>,
    block: BlockId,
    next: usize,
}

enum Exit {
    Return(Const),
    Yield(Const),
}

/// What outlasts a run.
pub struct Evaluator {
    known: Known,
    runtime: Runtime,
    bodies: FxHashMap<FuncId, Rc<Function>>,
    primitive_names: FxHashMap<Text, Rc<str>>,
}

/// The older objects that a run changed, as they were before.
pub type Changes = IndexMap<ObjId, Object, FxBuildHasher>;

struct Machine<'a> {
    shared: &'a mut Evaluator,
    module: &'a mut Module,
    environment: &'a mut dyn Environment,
    fuel: &'a mut u64,
    depth: usize,
    created: EntitySet<ObjId>,
    changes: Changes,
    /// A generator's frame is `None` while it runs and after it ends.
    generators: FxHashMap<ObjId, Option<Frame>>,
    /// What caught exceptions have for a traceback. Only the run time can make one, so it is neither read nor kept.
    unknown_trace: Option<Const>,
}

impl Evaluator {
    pub fn new(known: Known) -> Self {
        Self { known, runtime: Runtime::default(), bodies: FxHashMap::default(), primitive_names: FxHashMap::default() }
    }

    /// Calls a function for its effects, which may leave at most `max_words` of new data reachable.
    pub fn run(
        &mut self,
        module: &mut Module,
        environment: &mut dyn Environment,
        (func, args): (FuncId, &[Const]),
        fuel: &mut u64,
        max_words: usize,
    ) -> Run<Changes> {
        let (created, changes, generators, unknown_trace) = Default::default();
        let mut machine =
            Machine { shared: self, module, environment, fuel, depth: 0, created, changes, generators, unknown_trace };
        let outcome = machine.call(func, args).and_then(|_| machine.check_result(max_words));
        let Machine { module, changes, created, .. } = machine;
        match outcome {
            Ok(()) => {
                // Static data has no removed entries.
                for object in created.iter().chain(changes.keys().copied()) {
                    if let Object::Dict(entries) = &mut module.heap.objects[object] {
                        entries.retain(|entry| entry.key != Const::Unbound);
                    }
                }
                Ok(changes)
            }
            Err(stop) => {
                for (object, before) in changes {
                    module.heap.objects[object] = before;
                }
                Err(stop)
            }
        }
    }
}

impl Machine<'_> {
    fn spend(&mut self, amount: usize) -> Run<()> {
        *self.fuel = self.fuel.saturating_sub(amount as u64);
        if *self.fuel == 0 { unfoldable("running out of fuel") } else { Ok(()) }
    }

    fn check_result(&self, max_words: usize) -> Run<()> {
        let heap = &self.module.heap;
        let mut pending: Vec<ObjId> = self.changes.keys().copied().collect();
        let (mut seen, mut words) = (EntitySet::new(), 0);
        while let Some(object) = pending.pop() {
            if self.generators.contains_key(&object) {
                return unfoldable("keeping a generator");
            }
            let is_data =
                !matches!(heap.objects[object], Object::Instance { class, .. } if class == self.shared.known.function);
            for value in heap.objects[object].contents() {
                if Some(value) == self.unknown_trace {
                    return unfoldable("keeping a traceback");
                }
                words += usize::from(is_data && self.created.contains(object));
                // A literal is in the module either way, so only what is longer than most counts.
                if let Const::Str(text) | Const::Bytes(text) = value {
                    words += heap.units(text).len().saturating_sub(LONG_TEXT);
                }
                pending.extend(value.as_obj().filter(|&inner| self.created.contains(inner) && seen.insert(inner)));
            }
        }
        if self.strands_iterator(&seen) {
            return unfoldable("keeping an iterator of a dict that has lost keys");
        }
        if words > max_words { unfoldable("keeping much data") } else { Ok(()) }
    }

    fn frame(&mut self, func: FuncId, args: &[Const]) -> Run<Frame> {
        if !self.shared.bodies.contains_key(&func) {
            self.environment.prepare(self.module, func).map_err(|fault| Stop::Broken(Box::new(fault)))?;
            self.shared.bodies.insert(func, Rc::new(self.module.funcs[func].clone()));
        }
        let function = self.shared.bodies[&func].clone();
        if function.is_declaration() || function.params().len() != args.len() {
            return unfoldable(format!("calling @{}", function.name));
        }
        let mut values = vec![Const::Unbound; function.values.len()];
        for (param, &arg) in function.params().iter().zip(args) {
            values[param.index()] = arg;
        }
        Ok(Frame { function, values, block: Function::ENTRY, next: 0 })
    }

    fn call(&mut self, func: FuncId, args: &[Const]) -> Run<Const> {
        let mut frame = self.frame(func, args)?;
        match self.resume(&mut frame)? {
            Exit::Return(value) => Ok(value),
            Exit::Yield(_) => unfoldable("a yield outside a generator"),
        }
    }

    fn resume(&mut self, frame: &mut Frame) -> Run<Exit> {
        if self.depth == MAX_DEPTH {
            return unfoldable("deep recursion");
        }
        self.depth += 1;
        let mut exit = self.execute(frame);
        self.depth -= 1;
        if let Err(Stop::Unfoldable(what)) = &mut exit
            && what.len() < 200
        {
            *what += &format!(", in @{}", frame.function.name);
        }
        exit
    }

    fn execute(&mut self, frame: &mut Frame) -> Run<Exit> {
        let (function, mut args) = (frame.function.clone(), Args::new());
        loop {
            let block = &function.blocks[frame.block];
            self.spend(block.insts.len() + 1)?;
            let mut raised = false;
            while let Some(inst) = block.insts.get(frame.next) {
                frame.next += 1;
                let arg = |index: usize| frame.values[inst.args[index].index()];
                let (target, copied) = match inst.op {
                    Op::Yield => return Ok(Exit::Yield(arg(0))),
                    Op::StoreVar => (inst.args.first(), Some(arg(1))),
                    Op::LoadVar | Op::Box | Op::Cast | Op::Refine => (inst.results.first(), Some(arg(0))),
                    Op::AllocVar => (inst.results.first(), Some(Const::Unbound)),
                    _ => (inst.results.first(), inst.constant()),
                };
                if let Some((target, value)) = target.zip(copied) {
                    frame.values[target.index()] = value;
                    continue;
                }
                args.clear();
                args.extend((0..inst.args.len()).map(arg));
                let result = self.step(inst, &args);
                match (result, &block.term) {
                    (Ok(value), _) => inst.results.iter().for_each(|result| frame.values[result.index()] = value),
                    (Err(Stop::Raised), Term::Try(_)) => raised = true,
                    (Err(stop), _) => return Err(stop),
                }
            }
            let target: &Target = match &block.term {
                Term::Return(values) => {
                    return Ok(Exit::Return(values.first().map_or(Const::None, |value| frame.values[value.index()])));
                }
                Term::Jump(target) => target,
                Term::Try(targets) => &targets[usize::from(raised)],
                Term::Branch(condition, targets) => match frame.values[condition.index()] {
                    Const::Bool(holds) => &targets[usize::from(!holds)],
                    _ => return unfoldable("a machine condition"),
                },
                Term::Switch(..) | Term::Unreachable => return unfoldable("a machine branch"),
            };
            let args: Args = target.args.iter().map(|arg| frame.values[arg.index()]).collect();
            for (param, arg) in function.blocks[target.block].params.iter().zip(args) {
                frame.values[param.index()] = arg;
            }
            (frame.block, frame.next) = (target.block, 0);
        }
    }

    fn step(&mut self, inst: &Inst, args: &[Const]) -> Run<Const> {
        let has_trace = self.unknown_trace.is_some_and(|trace| args.contains(&trace));
        let outcome = match (inst.op, inst.func()) {
            (Op::TextLen | Op::TextAt, _) if has_trace => return unfoldable("reading a traceback"),
            (Op::Poll | Op::ObserveOrder, _) => Some(Const::None),
            (Op::OrderObserved, _) => Some(Const::Bool(true)),
            (Op::IsConstant, _) => Some(Const::Bool(false)),
            (Op::Fail, _) => return Err(Stop::Raised),
            (Op::Call, Some(callee)) => return self.call(callee, args),
            (Op::Runtime, _) => {
                let heap = &self.module.heap;
                let Some(text) = inst.name() else { return unfoldable("a primitive") };
                let name = self.shared.primitive_names.entry(text).or_insert_with(|| heap.string(text).into()).clone();
                if has_trace && &*name != "trace_set" {
                    return unfoldable("reading a traceback");
                }
                let result = match self.primitive(&name, args)? {
                    None => self.interpret_primitive(text, args)?,
                    done => done,
                };
                return result.map_or_else(|| unfoldable(format!("`{name}`")), Ok);
            }
            _ => match self.object_op(inst, args)? {
                None => self.container_op(inst.op, args)?,
                done => done,
            },
        };
        let outcome = outcome.or_else(|| fold::op(&mut self.module.heap, inst.op, args));
        outcome.map_or_else(|| unfoldable(format!("`{}`", inst.op.name())), Ok)
    }

    fn interpret_primitive(&mut self, name: Text, args: &[Const]) -> Run<Option<Const>> {
        let Some(primitive) = primitives::find(&self.module.heap, name) else { return Ok(None) };
        for &arg in args.iter().filter(|arg| arg.as_obj().is_some()) {
            self.read(arg, Part::Whole)?;
        }
        let mut steps = *self.fuel * STEPS_PER_FUEL;
        let outcome = self.shared.runtime.call(&mut self.module.heap, primitive, args, &mut steps);
        *self.fuel = steps / STEPS_PER_FUEL;
        Ok(match outcome {
            Some(Outcome::Tuple(items)) => Some(self.create(Object::Tuple(items))),
            Some(Outcome::Value(value)) => Some(value),
            None => None,
        })
    }

    fn create(&mut self, object: Object) -> Const {
        let id = self.module.heap.objects.push(object);
        self.created.insert(id);
        Const::Obj(id)
    }

    fn read(&mut self, value: Const, part: Part) -> Run<&Object> {
        let Const::Obj(object) = value else { return unfoldable("reading a value that is no object") };
        if !self.created.contains(object) && !self.environment.may_read(self.module, object, part) {
            return unfoldable("reading what the run time may change");
        }
        Ok(&self.module.heap.objects[object])
    }

    fn write(&mut self, value: Const) -> Run<&mut Object> {
        let Const::Obj(object) = value else { return unfoldable("writing a value that is no object") };
        if !self.created.contains(object) && !self.changes.contains_key(&object) {
            if !self.environment.may_write(self.module, object) {
                return unfoldable("changing what the run time may have seen");
            }
            self.changes.insert(object, self.module.heap.objects[object].clone());
        }
        Ok(&mut self.module.heap.objects[object])
    }
}
