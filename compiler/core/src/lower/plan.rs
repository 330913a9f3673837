//! Finds what the exports reach, and each function's place in the call graph.

use cranelift_entity::{EntitySet, PrimaryMap, SecondaryMap};
use pydm_wasm_runtime::abi;

use crate::Diagnostic;
use crate::ir::call_graph::CallGraph;
use crate::ir::{Const, FuncId, Function, Heap, Module, ObjId, Object, Op, Type, Value, cfg};

#[derive(Clone, Copy, Debug, Default)]
pub struct Role {
    /// It is in the table, so it takes variants (unless it is a generator) and returns a status and a variant.
    pub indirect: bool,
    /// It adds its frame to the depth counter.
    pub charges: bool,
    /// It also fails if the counter is too high. Every call cycle has such a function.
    pub checks: bool,
    /// It is on a call cycle that need not pass the poll in `invoke`.
    pub polls: bool,
}

/// All functions are named by their ids in the input.
#[derive(Default)]
pub struct Plan {
    /// Functions that call each other directly, each group after those that it calls.
    pub groups: Vec<Vec<FuncId>>,
    pub roles: SecondaryMap<FuncId, Role>,
    pub table: Vec<FuncId>,
    /// The numbers of parameters that `invoke` can meet, in ascending order.
    pub arities: Vec<usize>,
    pub objects: Vec<ObjId>,
    /// The highest type code in use.
    pub last_code: u32,
    outputs: SecondaryMap<FuncId, Option<FuncId>>,
}

impl Plan {
    /// Declares the reached functions in `module`.
    pub fn new(sources: &PrimaryMap<FuncId, Function>, module: &mut Module) -> Result<Self, Diagnostic> {
        let mut search = Search::default();
        module.exports.iter().for_each(|&(_, func)| search.function(func));
        for &class in &module.heap.classes {
            search.class(&module.heap, class);
            search.constant(Const::Obj(class));
        }
        search.run(sources, &module.heap);

        let funcs: Vec<FuncId> = sources.keys().filter(|&func| search.funcs.contains(func)).collect();
        let mut plan = Self {
            objects: module.heap.objects.keys().filter(|&object| search.objects.contains(object)).collect(),
            last_code: search.last_code.max(abi::code::OBJECT),
            ..Self::default()
        };
        for &func in &funcs {
            let source = &sources[func];
            if source.is_declaration() {
                return Err(Diagnostic::invalid(format!("`@{}` is used but has no body", source.name)));
            }
            plan.outputs[func] = Some(module.add(Function::new(source.name.clone())));
            if source.traits.generator || search.named.contains(func) {
                plan.roles[func].indirect = true;
                plan.table.push(func);
                if !source.traits.generator {
                    plan.arities.push(source.params().len());
                }
            }
        }
        plan.arities.sort_unstable();
        plan.arities.dedup();
        plan.find_cycles(sources, &funcs);
        Ok(plan)
    }

    /// The id of a reached function in the output.
    pub fn output(&self, func: FuncId) -> FuncId {
        self.outputs[func].unwrap_or(func)
    }

    /// The types as which a function takes its arguments.
    pub fn parameters(&self, func: FuncId, source: &Function) -> Vec<Type> {
        let boxed = self.roles[func].indirect && !source.traits.generator;
        source.params().iter().map(|&param| if boxed { Type::OBJECT } else { source.values[param] }).collect()
    }

    /// The types as which a function returns its results, after the status.
    pub fn results<'a>(&self, func: FuncId, source: &'a Function) -> &'a [Type] {
        if self.roles[func].indirect { &[Type::OBJECT] } else { &source.results }
    }

    fn find_cycles(&mut self, sources: &PrimaryMap<FuncId, Function>, funcs: &[FuncId]) {
        let callees = |&func: &FuncId| {
            let calls = sources[func].insts().filter(|inst| matches!(inst.op, Op::Call | Op::GeneratorResume));
            calls.filter_map(|inst| funcs.binary_search(&inst.func()?).ok()).collect()
        };
        let direct: Vec<Vec<usize>> = funcs.iter().map(callees).collect();
        for group in cfg::components(&direct) {
            let cyclic = cfg::is_cycle(&group, &direct);
            let group: Vec<FuncId> = group.into_iter().map(|index| funcs[index]).collect();
            group.iter().for_each(|&func| self.roles[func].polls = cyclic);
            self.groups.push(group);
        }
        let graph = CallGraph::new(sources, |func| self.roles[func].indirect);
        for &func in funcs {
            let (role, cyclic) = (&mut self.roles[func], graph.is_recursive.contains(func));
            role.polls |= cyclic && sources[func].traits.generator;
            role.checks = role.polls || cyclic && role.indirect || graph.counts_depth.contains(func);
            role.charges = role.checks || cyclic;
        }
    }
}

#[derive(Default)]
struct Search {
    funcs: EntitySet<FuncId>,
    /// The functions that a constant names.
    named: EntitySet<FuncId>,
    objects: EntitySet<ObjId>,
    last_code: u32,
    open_funcs: Vec<FuncId>,
    open_objects: Vec<ObjId>,
}

impl Search {
    fn run(&mut self, sources: &PrimaryMap<FuncId, Function>, heap: &Heap) {
        loop {
            if let Some(object) = self.open_objects.pop() {
                self.scan_object(heap, object);
            } else if let Some(func) = self.open_funcs.pop() {
                self.scan_function(heap, &sources[func]);
            } else {
                return;
            }
        }
    }

    fn function(&mut self, func: FuncId) {
        if self.funcs.insert(func) {
            self.open_funcs.push(func);
        }
    }

    fn constant(&mut self, constant: Const) {
        match constant {
            Const::Obj(object) if self.objects.insert(object) => self.open_objects.push(object),
            Const::Func(func) => {
                self.named.insert(func);
                self.function(func);
            }
            _ => {}
        }
    }

    fn class(&mut self, heap: &Heap, class: ObjId) {
        self.last_code = self.last_code.max(heap.type_code(class));
    }

    fn scan_object(&mut self, heap: &Heap, object: ObjId) {
        match &heap.objects[object] {
            Object::Instance { class, words } => {
                self.class(heap, *class);
                words.iter().for_each(|&word| self.constant(word));
            }
            Object::Tuple(items) | Object::List(items, _) => items.iter().for_each(|&item| self.constant(item)),
            Object::Dict(entries) => {
                for entry in entries.iter().filter(|entry| entry.key != Const::Unbound) {
                    self.constant(entry.key);
                    self.constant(entry.value);
                }
            }
        }
    }

    fn scan_function(&mut self, heap: &Heap, function: &Function) {
        let mut constants: SecondaryMap<Value, Option<Const>> = SecondaryMap::new();
        for inst in function.insts().filter(|inst| inst.op == Op::Constant) {
            constants[inst.result()] = inst.constant();
            if let Some(constant) = inst.constant().filter(|_| !function.values[inst.result()].is_python()) {
                self.constant(constant);
            }
        }
        for inst in function.insts() {
            inst.func().into_iter().for_each(|func| self.function(func));
            for (index, &arg) in inst.args.iter().enumerate() {
                match (inst.op, index, constants[arg]) {
                    (_, _, None) | (Op::Refine, 1.., _) => {}
                    // These need a type code, which is no reason to keep the class and its methods.
                    (Op::HasType, 1, Some(Const::Obj(class)))
                    | (Op::ObjectNew | Op::GeneratorNew, 0, Some(Const::Obj(class))) => self.class(heap, class),
                    // This compares type codes first, so no class made at run time may take this one's.
                    (Op::IsInstance, 1, Some(Const::Obj(class))) => {
                        self.class(heap, class);
                        self.constant(Const::Obj(class));
                    }
                    (_, _, Some(constant)) => self.constant(constant),
                }
            }
        }
        for value in function.blocks.values().flat_map(|block| block.term.uses()) {
            constants[value].into_iter().for_each(|constant| self.constant(constant));
        }
    }
}
