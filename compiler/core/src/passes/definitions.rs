//! Runs the user's top-level statements at build time, and keeps the objects that they make.
//!
//! Until a statement is left for run time, the others simply change the static heap. After that, one is
//! evaluated only if it changes nothing older than that statement, apart from globals; it is replaced by
//! `field.bind`s of those, so that each becomes visible when it should. What it read is an assumption,
//! which inference then checks: no store of an earlier statement may hit it.
//!
//! Gives up: on I/O, an exception or its traceback, a primitive that cannot be folded, or little fuel.

use cranelift_entity::{EntityRef, EntitySet};
use indexmap::{IndexMap, IndexSet};
use pydm_wasm_runtime::abi::class;
use rustc_hash::{FxBuildHasher, FxHashMap};

use crate::eval::{Environment, Evaluator, Part};
use crate::ir::classes::{Known, module_word};
use crate::ir::{Attr, CORE_PREFIX, Const, FuncId, Function, Inst, Loc, Module, ObjId, Object, Op, Type};

const STATEMENT_FUEL: u64 = 400_000;
const TOTAL_FUEL: u64 = 4_000_000;
/// More data than this is smaller as the code that computes it.
const STATEMENT_WORDS: usize = 6_000;
/// The core's variables whose values between statements make no difference to a program.
const SCRATCH: [&str; 5] = ["pending_exception", "handled_exception", "has_caught", "slot_hint", "delegated_result"];

/// A part of an object that a statement read at build time.
pub type Assumption = (ObjId, Part);
type Assumptions = IndexSet<Assumption, FxBuildHasher>;

#[derive(Default)]
pub struct Evaluated {
    pub assumed: Vec<Assumption>,
    /// The main module's body, and how many of its instructions come before the last statement that read something old.
    last_reader: Option<(FuncId, usize)>,
}

impl Evaluated {
    /// The program without the statements that come too late to break an assumption.
    pub fn opening(&self, module: &Module) -> Module {
        let mut opening = module.clone();
        if let Some((body, length)) = self.last_reader {
            let later = &mut opening.funcs[body].blocks[Function::ENTRY].insts[length..];
            for inst in later.iter_mut().filter(|inst| inst.op == Op::Call) {
                (inst.op, inst.attr, inst.args) = (Op::Constant, Attr::Const(Const::None), Default::default());
            }
        }
        opening
    }
}

struct Rules {
    known: Known,
    /// Objects numbered below this may have been seen by a statement that was left for run time.
    exposed: usize,
    variables: FxHashMap<ObjId, String>,
    scratch: EntitySet<ObjId>,
    /// Variables that run-time code is known to assign.
    assigned: EntitySet<ObjId>,
    /// `None` once no assumption is to be trusted.
    refuted: Option<Assumptions>,
    assumed: Assumptions,
    /// How many reads have relied on them.
    reads: usize,
}

impl Environment for Rules {
    fn may_read(&mut self, module: &Module, object: ObjId, part: Part) -> bool {
        if object.index() >= self.exposed || self.scratch.contains(object) {
            return true;
        }
        let is_likely_stable = match module.heap.objects[object] {
            Object::List(..) => false,
            Object::Instance { class, .. } => {
                let is_library = module.heap.has_flag(class, class::BUILTIN | class::LIBRARY);
                !self.assigned.contains(object) && (is_library || module.heap.is_subtype(class, self.known.type_))
            }
            Object::Tuple(_) | Object::Dict(_) => true,
        };
        let allowed =
            is_likely_stable && self.refuted.as_ref().is_some_and(|refuted| !refuted.contains(&(object, part)));
        self.assumed.extend(allowed.then_some((object, part)));
        self.reads += usize::from(allowed);
        allowed
    }

    fn may_write(&mut self, _: &Module, object: ObjId) -> bool {
        object.index() >= self.exposed || self.scratch.contains(object) || self.variables.contains_key(&object)
    }
}

struct Definitions {
    rules: Rules,
    evaluator: Evaluator,
    fuel: u64,
    /// What the variables that are bound at run time hold before that.
    initial: IndexMap<ObjId, Const, FxBuildHasher>,
    import: Option<FuncId>,
    /// A function or a compound statement may import a module earlier than the top level does.
    imports_early: bool,
    /// A variable is given a second value at run time, so it matters when a module's body runs.
    has_rebound: bool,
}

/// Makes no assumption that is among `refuted`, and none at all without it.
pub fn run(module: &mut Module, known: Known, refuted: Option<&Vec<Assumption>>) -> Evaluated {
    let labels = &module.heap.labels;
    let Some(&main) = labels.get("module.__main__") else { return Evaluated::default() };
    let refuted = refuted.map(|refuted| refuted.iter().copied().collect());
    let variables = labels.iter().filter(|(label, _)| label.starts_with("global.") || label.starts_with("started."));
    let variables = variables.map(|(label, &cell)| (cell, label.rsplit(':').next().unwrap_or(label).into())).collect();
    let mut scratch = EntitySet::new();
    scratch.extend(SCRATCH.iter().filter_map(|name| labels.get(&format!("core.{name}")).copied()));
    let (mut assigned, assumed) = (EntitySet::new(), Assumptions::default());
    for function in module.funcs.values().filter(|function| function.traits.counted) {
        assigned.extend(assigned_by(function));
    }
    let import = module.find(&format!("{CORE_PREFIX}import_module"));
    let mut compound = module.funcs.values().filter(|function| function.traits.counted || function.blocks.len() > 1);
    let imports = |function: &Function| function.insts().any(|inst| import.is_some() && inst.func() == import);
    let imports_early = compound.any(|function| !function.traits.library && imports(function));
    let mut definitions = Definitions {
        rules: Rules { known, exposed: 0, variables, scratch, assigned, refuted, assumed, reads: 0 },
        evaluator: Evaluator::new(known),
        fuel: TOTAL_FUEL,
        initial: IndexMap::default(),
        import,
        imports_early,
        has_rebound: false,
    };
    let last_reader = definitions.run_module(module, main);
    for (cell, value) in definitions.initial {
        module.heap.set_word(cell, 0, value);
    }
    Evaluated { assumed: definitions.rules.assumed.into_iter().collect(), last_reader }
}

/// The constant operands of a function's instructions that `select` picks.
fn constant_operands(function: &Function, select: impl Fn(&Inst) -> bool) -> Vec<ObjId> {
    let object = |inst: &Inst| inst.constant()?.as_obj().map(|object| (inst.result(), object));
    let constants: FxHashMap<_, _> = function.insts().filter_map(object).collect();
    function.insts().filter(|inst| select(inst)).filter_map(|inst| constants.get(inst.args.first()?).copied()).collect()
}

fn assigned_by(function: &Function) -> Vec<ObjId> {
    constant_operands(function, |inst| inst.op == Op::FieldSet)
}

impl Definitions {
    /// Gives the module's body, and its length after the last statement that relied on an assumption.
    fn run_module(&mut self, module: &mut Module, object: ObjId) -> Option<(FuncId, usize)> {
        let body = module.heap.body(module.heap.word(object, module_word::BODY));
        let (body, mut length) = (body.filter(|&body| module.funcs[body].blocks.len() == 1)?, 0);
        let mut residual = module.funcs[body].clone();
        for inst in std::mem::take(&mut residual.blocks[Function::ENTRY].insts) {
            let statement = inst.func().filter(|_| inst.op == Op::Call && inst.args.is_empty());
            let reads = self.rules.reads;
            let is_done = statement.is_some_and(|statement| self.run_statement(module, statement, &mut residual));
            if self.rules.reads > reads {
                length = residual.blocks[Function::ENTRY].insts.len();
            }
            if is_done {
                let none = Attr::Const(Const::None);
                residual.blocks[Function::ENTRY].insts.push(Inst { op: Op::Constant, attr: none, ..inst });
                continue;
            }
            if let Some(statement) = statement {
                self.rules.assigned.extend(assigned_by(&module.funcs[statement]));
            }
            if inst.op != Op::Constant {
                self.rules.exposed = module.heap.objects.len();
            }
            residual.blocks[Function::ENTRY].insts.push(inst);
        }
        module.funcs[body] = residual;
        Some((body, length))
    }

    fn run_statement(&mut self, module: &mut Module, statement: FuncId, residual: &mut Function) -> bool {
        if self.evaluate(module, statement, residual) {
            return true;
        }
        // A module that does more than define things runs at run time, with its own definitions evaluated.
        let function = &module.funcs[statement];
        let Some(import) = self.import.filter(|_| function.blocks.len() == 1) else { return false };
        if self.imports_early && self.has_rebound {
            return false;
        }
        let is_import = |inst: &Inst| inst.func() == Some(import);
        let loc = function.insts().find(|inst| is_import(inst)).map_or(Loc::UNKNOWN, |inst| inst.loc);
        let mut has_imported = false;
        for imported in constant_operands(function, is_import) {
            let started = module.heap.word(imported, module_word::STARTED).as_obj();
            let Some(started) = started.filter(|&cell| module.heap.word(cell, 0) == Const::Bool(false)) else {
                continue;
            };
            self.rules.exposed = module.heap.objects.len();
            self.initial.entry(started).or_insert(Const::Bool(false));
            self.rules.scratch.insert(started);
            module.heap.set_word(started, 0, Const::Bool(true));
            self.run_module(module, imported);
            self.rules.exposed = module.heap.objects.len();
            let imported = constant(module, residual, Const::Obj(imported));
            residual.push1(Function::ENTRY, Op::Call, Attr::Func(import), &[imported], Type::OBJECT, loc);
            has_imported = true;
        }
        has_imported && self.evaluate(module, statement, residual)
    }

    fn evaluate(&mut self, module: &mut Module, statement: FuncId, residual: &mut Function) -> bool {
        let granted = self.fuel.min(STATEMENT_FUEL);
        let (mut fuel, assumed, classes) = (granted, self.rules.assumed.len(), module.heap.classes.len());
        let reads = self.rules.reads;
        let outcome = self.evaluator.run(module, &mut self.rules, (statement, &[]), &mut fuel, STATEMENT_WORDS);
        self.fuel -= granted - fuel;
        let Ok(changes) = outcome else {
            self.rules.assumed.truncate(assumed);
            self.rules.reads = reads;
            module.heap.classes.truncate(classes);
            return false;
        };
        for (cell, before) in changes.into_iter().filter(|change| change.0.index() < self.rules.exposed) {
            let Some(name) = self.rules.variables.get(&cell) else { continue };
            let before = before.contents().next().unwrap_or(Const::Unbound);
            self.has_rebound |= before != Const::Unbound && name != "__doc__" && !name.starts_with("started.");
            self.initial.entry(cell).or_insert(before);
            let args = [Const::Obj(cell), module.heap.word(cell, 0)].map(|value| constant(module, residual, value));
            let field = Attr::Field { index: 0, name: module.heap.intern(name) };
            residual.push(Function::ENTRY, Op::FieldBind, field, &args, &[], Loc::UNKNOWN);
        }
        true
    }
}

fn constant(module: &Module, function: &mut Function, value: Const) -> crate::ir::Value {
    let ty = Type::Py(module.heap.kinds(value));
    function.push1(Function::ENTRY, Op::Constant, Attr::Const(value), &[], ty, Loc::UNKNOWN)
}
