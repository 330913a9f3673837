//! Writes out each clone that the program reaches, using what inference found.

use cranelift_entity::{EntityRef, SecondaryMap};
use indexmap::IndexSet;
use pydm_wasm_runtime::abi::function as function_word;
use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet};
use smallvec::smallvec;

use super::invoke::{Case, Source};
use super::lattice::{Class, Site, Ty};
use super::store::Key;
use super::{Facts, Inference, Plan, Role, Spec, SpecId, statics};
use crate::ir::{
    Attr, AttrKind, Block, BlockId, Const, Effects, FuncId, Function, Inline, Inst, Kinds, Loc, Module, ObjId, Op,
    Target, Term, Text, Traits, Type, Value, Values, primitives,
};

pub(super) fn run(mut inference: Inference, module: &mut Module, roots: &[SpecId]) {
    let mut live: IndexSet<SpecId, FxBuildHasher> = roots.iter().copied().collect();
    live.extend(inference.entries.iter().map(|entry| entry.1));
    let mut next = 0;
    while let Some(&spec) = live.get_index(next) {
        next += 1;
        let mut plans: Vec<_> = inference.specs[spec].facts.plans.iter().collect();
        plans.sort_by_key(|plan| plan.0);
        live.extend(plans.into_iter().flat_map(|plan| plan.1.callees()));
    }
    let names = ["code", "defaults", "keyword_defaults"].map(|name| inference.store.heap.intern(name));
    let mut output = Output { live, names, reads: FxHashSet::default(), entries: FxHashMap::default() };
    for index in 0..output.live.len() {
        let spec = output.live[index];
        module.add(Writer::new(&inference, &mut output, spec).finish());
    }
    for (export, &root) in module.exports.iter_mut().zip(roots) {
        export.1 = output.func(root);
    }
    for &(code, entry) in &inference.entries {
        output.entries.insert(code, output.func(entry));
    }
    module.heap = statics::trim(inference.store, &output.reads, &output.entries);
}

struct Output {
    /// A clone's index here is its function's number.
    live: IndexSet<SpecId, FxBuildHasher>,
    /// For the first three words of a function object.
    names: [Text; 3],
    reads: FxHashSet<(Site, Key)>,
    entries: FxHashMap<ObjId, FuncId>,
}

impl Output {
    fn func(&self, spec: SpecId) -> FuncId {
        FuncId::new(self.live.get_index_of(&spec).unwrap_or(0))
    }
}

struct Writer<'a> {
    inference: &'a Inference<'a>,
    output: &'a mut Output,
    spec: SpecId,
    facts: &'a Facts,
    function: Function,
    /// What stands for each value of the original.
    values: SecondaryMap<Value, Option<Value>>,
    block: BlockId,
    loc: Loc,
    /// Where the instruction that is being written goes if it raises.
    handler: Option<(Target, Loc)>,
}

impl<'a> Writer<'a> {
    fn new(inference: &'a Inference<'a>, output: &'a mut Output, spec: SpecId) -> Self {
        let original = &inference.functions[inference.specs[spec].func];
        let mut function = Function::new(original.name.clone());
        let block = function.add_block();
        let (facts, values) = (&inference.specs[spec].facts, SecondaryMap::new());
        Self { inference, output, spec, facts, function, values, block, loc: Loc::UNKNOWN, handler: None }
    }

    fn kinds(&self, ty: &Ty) -> Type {
        Type::Py(self.inference.store.kinds(ty))
    }

    fn returned(&self, spec: SpecId) -> Type {
        let Spec { func, role, site, .. } = self.inference.specs[spec];
        if let (Role::Generic, &[declared]) = (role, &self.inference.functions[func].results[..]) {
            return declared;
        }
        let returned = self.inference.store.kinds_at(site, Key::Returned);
        if returned == Kinds::EMPTY { Type::NONE } else { Type::Py(returned) }
    }

    fn finish(mut self) -> Function {
        let inference = self.inference;
        let spec = &inference.specs[self.spec];
        let traits = &inference.functions[spec.func].traits;
        if spec.role == Role::Generic {
            return self.generic();
        }
        self.function.results = vec![self.returned(self.spec)];
        self.function.traits = Traits { split: 0, keyed: 0, fresh: false, shared: false, ..traits.clone() };
        // Nothing folds in such a clone, so it is inlined only where its size allows.
        if traits.inline == Inline::Always && spec.params.iter().any(Ty::is_unknown) {
            self.function.traits.inline = Inline::Auto;
        }
        if spec.role == Role::Body {
            self.write_body();
            return self.function;
        }
        let inline =
            if traits.inline == Inline::Never && spec.role == Role::Switch { Inline::Never } else { Inline::Auto };
        self.function.traits = Traits { library: true, inline, ..Traits::default() };
        let is_entry = spec.role == Role::Entry;
        self.function.name += if is_entry { "$entry" } else { "$switch" };
        let types: Vec<Type> =
            spec.params.iter().map(|ty| if is_entry { Type::OBJECT } else { self.kinds(ty) }).collect();
        let params: Values = types.into_iter().map(|ty| self.function.add_param(self.block, ty)).collect();
        if is_entry {
            self.function.results = vec![Type::OBJECT];
        }
        match self.facts.plans.get(&0) {
            Some(&Plan::Call(callee)) => self.tail_call(callee, &params),
            Some(Plan::Switch(index, arms)) => {
                for (position, &(class, callee)) in arms.iter().enumerate() {
                    let test = (position + 1 < arms.len()).then(|| match class {
                        Some(Class::Static(class)) => self.test(Op::HasType, params[*index], Const::Obj(class)),
                        _ => self.test(Op::Is, params[*index], Const::Unbound),
                    });
                    let otherwise = self.branch(test);
                    self.tail_call(callee, &params);
                    self.block = otherwise;
                }
            }
            _ => {}
        }
        self.function
    }

    fn generic(self) -> Function {
        let mut function = self.inference.functions[self.inference.specs[self.spec].func].clone();
        function.traits = Traits { split: 0, keyed: 0, fresh: false, shared: false, generic: true, ..function.traits };
        for (number, inst) in (0..).zip(function.insts_mut()) {
            if let Some(&Plan::Call(callee)) = self.facts.plans.get(&number) {
                inst.attr = Attr::Func(self.output.func(callee));
            }
        }
        function
    }

    fn push(&mut self, op: Op, attr: Attr, args: &[Value], ty: Type) -> Value {
        self.function.push1(self.block, op, attr, args, ty, self.loc)
    }

    fn constant(&mut self, value: Const) -> Value {
        self.push(Op::Constant, Attr::Const(value), &[], Type::Py(self.inference.store.heap.kinds(value)))
    }

    fn test(&mut self, op: Op, value: Value, against: Const) -> Value {
        let against = self.constant(against);
        self.push(op, Attr::None, &[value, against], Type::BOOL)
    }

    fn end(&mut self, term: Term) {
        let block = &mut self.function.blocks[self.block];
        (block.term, block.term_loc) = (term, self.loc);
    }

    /// Goes on where the test holds, and returns the block for where it does not.
    fn branch(&mut self, test: Option<Value>) -> BlockId {
        let otherwise = self.function.add_block();
        if let Some(test) = test {
            let then = self.function.add_block();
            self.end(Term::Branch(test, [then.into(), otherwise.into()]));
            self.block = then;
        }
        otherwise
    }

    /// Ends the block after an instruction that can raise, if a handler waits.
    fn guard(&mut self) {
        if let Some((handler, loc)) = self.handler.clone() {
            let next = self.function.add_block();
            self.end(Term::Try([next.into(), handler]));
            self.function.blocks[self.block].term_loc = loc;
            self.block = next;
        }
    }

    /// `None` if the callee never returns.
    fn call(&mut self, callee: SpecId, args: &[Value]) -> Option<Value> {
        let result = self.push(Op::Call, Attr::Func(self.output.func(callee)), args, self.returned(callee));
        self.guard();
        (self.inference.store.kinds_at(self.inference.specs[callee].site, Key::Returned) != Kinds::EMPTY)
            .then_some(result)
    }

    fn tail_call(&mut self, callee: SpecId, args: &[Value]) {
        if let Some(result) = self.call(callee, args) {
            self.end(Term::Return(smallvec![result]));
        }
    }

    fn value(&self, original: Value) -> Value {
        self.values[original].unwrap_or(original)
    }

    fn type_of(&self, original: Value, declared: Type) -> Type {
        let inferred = self.inference.store.kinds(&self.facts.types[original.index()]);
        Type::Py(if inferred.intersects(declared.kinds()) { inferred & declared.kinds() } else { inferred })
    }

    /// Lets a constant stand for the value, if it is one.
    fn define(&mut self, original: Value, computed: Value) {
        let constant = self.inference.store.constant(&self.facts.types[original.index()]);
        self.values[original] = Some(constant.map_or(computed, |value| self.constant(value)));
    }

    fn target(&self, target: &Target) -> Target {
        Target { block: target.block, args: target.args.iter().map(|&arg| self.value(arg)).collect() }
    }

    fn write_body(&mut self) {
        let Some(body) = &self.inference.bodies[self.inference.specs[self.spec].func] else { return };
        self.function.blocks = body.function.blocks.keys().map(|_| Block::default()).collect();
        let mut reads = &self.facts.reads[..];
        for (id, block) in &body.function.blocks {
            let Some(&Some(completed)) = self.facts.completed.get(id.index()) else { continue };
            (self.block, self.loc) = (id, block.term_loc);
            for &param in &block.params {
                let computed = self.function.add_param(id, self.type_of(param, body.function.values[param]));
                self.define(param, computed);
            }
            for (offset, inst) in (0..=completed).zip(&block.insts) {
                let number = body.first_inst[id.index()] + offset;
                let own = reads.split_off(..reads.iter().take_while(|read| read.0 == number).count()).unwrap_or(&[]);
                self.loc = inst.loc;
                self.handler = match &block.term {
                    Term::Try([_, handler]) if offset as usize + 1 == block.insts.len() => {
                        // The instruction's own result is no argument of its handler.
                        Some((self.target(handler), block.term_loc))
                    }
                    _ => None,
                };
                let declared = inst.results.first().map(|&result| self.type_of(result, body.function.values[result]));
                if self.write_inst(inst, self.facts.plans.get(&number), declared, offset < completed) {
                    self.output.reads.extend(own.iter().map(|&(_, site, key)| (self.inference.store.find(site), key)));
                }
            }
            self.loc = block.term_loc;
            let term = match (&block.term, &self.inference.open_edges(block, completed, self.facts)) {
                _ if (completed as usize) < block.insts.len() => Term::Unreachable,
                (Term::Return(values), _) => Term::Return(values.iter().map(|&value| self.value(value)).collect()),
                (Term::Try([next, _]), _) => Term::Jump(self.target(next)),
                (term, edges) if edges.len() == 1 => Term::Jump(self.target(&term.targets()[edges.start])),
                (Term::Branch(condition, [yes, no]), edges) if edges.len() == 2 => {
                    Term::Branch(self.value(*condition), [self.target(yes), self.target(no)])
                }
                _ => Term::Unreachable,
            };
            self.end(term);
        }
    }

    fn effects(&self, inst: &Inst) -> Effects {
        let primitive = inst.name().and_then(|name| primitives::find(&self.inference.store.heap, name));
        primitive.map_or(inst.op.effects(), |primitive| primitive.effects)
    }

    /// Whether the instruction is still there to read what inference saw it read.
    fn write_inst(&mut self, inst: &Inst, plan: Option<&Plan>, ty: Option<Type>, completes: bool) -> bool {
        let store = &self.inference.store;
        let known = |value: Value| store.constant(&self.facts.types[value.index()]);
        let effects = self.effects(inst);
        let is_pure = !effects.has(Effects::WRITES) && (inst.op == Op::Runtime || !effects.has(Effects::RAISES));
        if let Some(value) = inst.results.first().and_then(|&result| known(result)).filter(|_| is_pure) {
            self.values[inst.result()] = Some(self.constant(value));
            return false;
        }
        if inst.op == Op::ObserveOrder || !completes && !effects.has(Effects::WRITES | Effects::RAISES) {
            return false;
        }
        let mut args: Values = inst.args.iter().map(|&arg| self.value(arg)).collect();
        let (mut op, mut attr) = (inst.op, inst.attr.clone());
        let ty = ty.map(|ty| if completes { ty } else { Type::NONE });
        match (op, plan) {
            (_, Some(Plan::Direct(cases, spread))) => {
                let result = self.write_cases(cases, &args, *spread, ty.unwrap_or(Type::NONE));
                self.define(inst.result(), result);
                return true;
            }
            (_, Some(&Plan::OneClass(class, outcome))) => {
                let test = self.test(Op::HasType, args[0], Const::Obj(class));
                let result = if outcome { test } else { self.push(Op::Not, Attr::None, &[test], Type::BOOL) };
                self.define(inst.result(), result);
                return false;
            }
            (_, Some(Plan::Indirect(entries))) => {
                for &(code, entry) in entries {
                    self.output.entries.insert(code, self.output.func(entry));
                }
            }
            (_, Some(&Plan::Call(callee))) => attr = Attr::Func(self.output.func(callee)),
            (Op::Refine | Op::Box, _) => (op, attr, args) = (Op::Cast, Attr::None, smallvec![args[0]]),
            (Op::GeneratorResume, _) => attr = self.only_body(&self.facts.types[inst.args[0].index()]),
            (Op::SlotGet | Op::SlotSet, _) => {
                if let (Some(Const::Int(index)), Some(Const::Str(name))) = (known(inst.args[1]), known(inst.args[2])) {
                    args.drain(1..3);
                    op = if op == Op::SlotGet { Op::FieldGet } else { Op::FieldSet };
                    attr = Attr::Field { index: index as u32, name };
                }
            }
            _ if op.info().attr == AttrKind::Storage => {
                let list = if op == Op::MakeList { inst.result() } else { inst.args[0] };
                let sites = store.sites_of(&self.facts.types[list.index()], &[store.known.list]);
                attr = Attr::Storage(sites.first().map(|found| store.storage(found.1)).unwrap_or_default());
            }
            _ => {}
        }
        let results = self.function.push(self.block, op, attr, &args, ty.as_slice(), self.loc);
        if effects.has(Effects::RAISES) {
            self.guard();
        }
        if let (Some(&original), Some(&result)) = (inst.results.first(), results.first()) {
            self.define(original, result);
        }
        true
    }

    fn only_body(&self, generators: &Ty) -> Attr {
        let bodies = generators.objects().flat_map(|(_, site)| self.inference.store.bodies(site)).map(|body| &body.0);
        match bodies.filter(|body| self.output.live.contains(*body)).collect::<Vec<_>>()[..] {
            [&body] => Attr::Func(self.output.func(body)),
            _ => Attr::None,
        }
    }

    fn function_word(&mut self, function: Value, index: u32) -> Value {
        let field = Attr::Field { index, name: self.output.names[index as usize] };
        self.push(Op::FieldGet, field, &[function], Type::OBJECT)
    }

    fn tuple_item(&mut self, tuple: Value, index: u32) -> Value {
        let index = self.constant(Const::Int(index.into()));
        self.push(Op::TupleGet, Attr::None, &[tuple, index], Type::OBJECT)
    }

    fn argument(&mut self, source: &Source, callee: Value, args: &[Value]) -> Value {
        match *source {
            Source::Argument(index) => args[index],
            Source::Known(value) => self.constant(value),
            Source::Callee => callee,
            Source::Rest(ref range) => self.push(Op::MakeTuple, Attr::None, &args[range.clone()], Type::TUPLE),
            Source::Default(index) => {
                let defaults = self.function_word(callee, function_word::DEFAULTS);
                self.tuple_item(defaults, index)
            }
            Source::KeywordDefault(name) => {
                let operands =
                    [self.function_word(callee, function_word::KEYWORD_DEFAULTS), self.constant(Const::Str(name))];
                self.push(Op::NameGet, Attr::None, &operands, Type::OBJECT)
            }
            Source::Keywords(ref named) => {
                let dict = self.push(Op::MakeDict, Attr::None, &[], Type::DICT);
                for &(name, index) in named {
                    let name = self.constant(Const::Str(name));
                    self.function.push(self.block, Op::NameSet, Attr::None, &[dict, name, args[index]], &[], self.loc);
                    self.guard();
                }
                dict
            }
        }
    }

    fn write_cases(&mut self, cases: &[Case], operands: &[Value], spread: Option<u32>, ty: Type) -> Value {
        let callee = operands[0];
        let args: Values = match spread {
            Some(count) => (0..count).map(|index| self.tuple_item(operands[1], index)).collect(),
            None => operands[1..].into(),
        };
        let merge = self.function.add_block();
        let merged = self.function.add_param(merge, ty);
        for (position, case) in cases.iter().enumerate() {
            let test = (position + 1 < cases.len()).then(|| match case.function {
                Some(function) => self.test(Op::Is, callee, Const::Obj(function)),
                None => {
                    let code = self.function_word(callee, function_word::CODE);
                    self.test(Op::Is, code, Const::Obj(case.code))
                }
            });
            let otherwise = self.branch(test);
            let result = match &case.call {
                Some((spec, sources)) => {
                    let bound: Values = sources.iter().map(|source| self.argument(source, callee, &args)).collect();
                    self.call(*spec, &bound)
                }
                None => Some(self.constant(Const::Unbound)),
            };
            if let Some(result) = result {
                self.end(Term::Jump(Target { block: merge, args: smallvec![result] }));
            }
            self.block = otherwise;
        }
        self.block = merge;
        merged
    }
}
