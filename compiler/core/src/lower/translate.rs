//! Walks one function, and hands each op to the code that expands it.

use cranelift_entity::{EntityRef, PrimaryMap, SecondaryMap};
use rustc_hash::FxHashMap;

use super::builder::Builder;
use super::convert::{Form, Operand, Repr, machine_type};
use super::failure::Failures;
use super::summary::Draft;
use super::{Context, cleanup};
use crate::Diagnostic;
use crate::ir::cfg::{self, Cfg};
use crate::ir::{
    BlockId, Const, Effects, FuncId, Function, Inst, Kinds, Level, Op, Predicate, Target, Term, Type, Value, Values,
};

pub struct Translator<'a> {
    pub b: Builder<'a>,
    pub sources: &'a PrimaryMap<FuncId, Function>,
    pub source: &'a Function,
    pub failures: Failures<'a>,
    /// Whether the current op may lead to a look at the call stack.
    pub is_observed: bool,
    results: &'a [Type],
    operands: SecondaryMap<Value, Operand>,
    blocks: SecondaryMap<BlockId, Option<BlockId>>,
    /// The operand of each `not`, so that a branch can swap its targets instead.
    negations: FxHashMap<Value, Value>,
}

/// The result has a status, whether it needs one or not, and still holds its `poll` and `yield` ops.
pub fn run(cx: &mut Context, sources: &PrimaryMap<FuncId, Function>, func: FuncId) -> Result<Draft, Diagnostic> {
    let source = &sources[func];
    let (id, parameters, results) =
        (cx.plan.output(func), cx.plan.parameters(func, source), cx.plan.results(func, source));
    let param_types: Vec<Type> = parameters.iter().map(|&ty| machine_type(ty)).collect();
    let result_types: Vec<Type> =
        std::iter::once(Type::I32).chain(results.iter().map(|&ty| machine_type(ty))).collect();
    let (mut b, params) = Builder::new(cx, &param_types, &result_types);
    b.function.traits = source.traits.clone();
    let mut translator = Translator {
        b,
        sources,
        source,
        failures: Failures::default(),
        is_observed: false,
        results,
        operands: SecondaryMap::new(),
        blocks: SecondaryMap::new(),
        negations: FxHashMap::default(),
    };
    for ((&param, value), ty) in source.params().iter().zip(params).zip(parameters) {
        translator.define(param, Operand::typed(value, ty));
    }
    let is_recursive = translator.b.cx.plan.roles[func].polls;
    translator.body(is_recursive)?;

    let Translator { mut b, failures, .. } = translator;
    let success = b.i32(0);
    let mut function = b.function;
    cleanup::remove_dead_code(&mut function);
    Ok(Draft { id, function, success: Some(success), handled: failures.handled })
}

impl<'a> Translator<'a> {
    fn body(&mut self, is_recursive: bool) -> Result<(), Diagnostic> {
        let source = self.source;
        let cfg = Cfg::new(source);
        let cold = cold_blocks(source, &cfg);
        // Only the optimiser marks a function as guarded. Without it, code is slow for other reasons.
        let allocates = |inst: &Inst| matches!(inst.op, Op::ObjectNew | Op::MakeTuple);
        let is_typed = source.effects.has(Effects::GUARDED) && source.insts().any(allocates);
        let in_loop = if is_typed { cfg::in_loops(source) } else { Vec::new() };
        self.blocks[Function::ENTRY] = Some(self.b.block);
        self.b.function.blocks[self.b.block].cold = cold[Function::ENTRY];
        for &id in &cfg.order[1..] {
            let block = self.b.function.add_block();
            self.b.function.blocks[block].cold = cold[id];
            for &param in &source.blocks[id].params {
                self.b.function.add_param(block, machine_type(source.values[param]));
            }
            self.blocks[id] = Some(block);
        }
        for &id in &cfg.order {
            let block = &source.blocks[id];
            self.b.block = self.block(id);
            self.b.is_busy = is_typed && (is_recursive || in_loop[id.index()]);
            for (&param, value) in block.params.iter().zip(self.b.function.blocks[self.b.block].params.clone()) {
                self.define(param, Operand::typed(value, source.values[param]));
            }
            for (index, inst) in block.insts.iter().enumerate() {
                self.failures.handler = match &block.term {
                    Term::Try([_, handler]) if index + 1 == block.insts.len() => Some((handler, block.term_loc)),
                    _ => None,
                };
                self.b.loc = inst.loc;
                self.is_observed = self.b.cx.observers.include(inst);
                self.inst(inst)?;
            }
            self.b.loc = block.term_loc;
            self.terminator(&block.term);
        }
        Ok(())
    }

    fn block(&self, source: BlockId) -> BlockId {
        self.blocks[source].unwrap_or(source)
    }

    pub fn arg(&self, inst: &Inst, index: usize) -> Operand {
        inst.args.get(index).map_or_else(Operand::default, |&arg| self.operands[arg])
    }

    pub fn variant(&mut self, inst: &Inst, index: usize) -> Value {
        self.b.variant(self.arg(inst, index))
    }

    /// All operands of an op, as variants.
    pub fn variants(&mut self, inst: &Inst) -> Values {
        (0..inst.args.len()).map(|index| self.variant(inst, index)).collect()
    }

    /// Converts each value to the representation that a type picks.
    pub fn convert_all(&mut self, values: &[Value], types: impl IntoIterator<Item = Type>) -> Values {
        values.iter().zip(types).map(|(&value, ty)| self.b.convert(self.operands[value], Repr::of(ty))).collect()
    }

    /// What an op's result is declared to be.
    pub fn result_kinds(&self, inst: &Inst) -> Kinds {
        inst.results.first().map_or(Kinds::ANY, |&result| self.source.values[result].kinds())
    }

    pub fn define(&mut self, value: Value, operand: Operand) {
        let ty = self.source.values[value];
        let kinds = operand.kinds & ty.kinds();
        let form = match (operand.form, kinds) {
            _ if !ty.is_python() => Form::Held(self.b.convert(operand, Repr::of(ty)), Repr::of(ty)),
            (Form::Known(_), _) => operand.form,
            (_, Kinds::NONE) => Form::Known(Const::None),
            (_, Kinds::UNBOUND) => Form::Known(Const::Unbound),
            // Unboxing branches, so it is done once instead of at each use.
            _ if ty == Type::REAL => Form::Held(self.b.convert(operand, Repr::Real), Repr::Real),
            (form, _) => form,
        };
        self.operands[value] = Operand { kinds: if ty.is_python() { kinds } else { Kinds::ANY }, form };
    }

    fn inst(&mut self, inst: &Inst) -> Result<(), Diagnostic> {
        let result = match inst.op {
            Op::Constant => inst.results.first().zip(inst.constant()).map(|(&result, constant)| {
                match (self.source.values[result], constant) {
                    (Type::Variant, Const::Int(bits)) => Operand::object(self.b.word(bits as u64)),
                    _ => Operand { kinds: self.b.cx.module.heap.kinds(constant), form: Form::Known(constant) },
                }
            }),
            Op::Refine => Some(self.arg(inst, 0)),
            Op::Box | Op::Cast => {
                let (from, to) = (self.source.values[inst.args[0]], self.source.values[inst.result()]);
                Some(self.b.rebox(self.arg(inst, 0), from, to))
            }
            Op::Not => Some(self.not(inst)),
            Op::IsConstant => Some(Operand::truth(false)),
            Op::OrderObserved => Some(Operand::truth(true)),
            Op::ObserveOrder => None,
            Op::Call => return self.call(inst),
            Op::Runtime => self.runtime(inst),
            Op::Invoke | Op::InvokeMethod | Op::InvokeUnpacked => Some(self.invoke(inst)),
            Op::GeneratorNew => Some(self.generator_new(inst)?),
            Op::GeneratorResume => Some(self.generator_resume(inst)),
            Op::Yield if self.source.traits.generator => Some(self.suspend(inst)),
            Op::Fail => self.fail(inst),
            Op::RegisterGet | Op::RegisterGetFloat | Op::RegisterSet | Op::RegisterSetFloat => self.register(inst)?,
            Op::HostCall => Some(self.host_call(inst)),
            Op::Poll => self.poll(),
            Op::Collect => {
                self.b.collect();
                None
            }
            Op::Is => Some(self.b.identical(self.arg(inst, 0), self.arg(inst, 1))),
            Op::HasType => Some(self.b.has_type(self.arg(inst, 0), self.arg(inst, 1))),
            Op::IsInstance => Some(self.b.is_instance(self.arg(inst, 0), self.arg(inst, 1))),
            Op::IsFunction => Some(self.b.is_function(self.arg(inst, 0))),
            Op::IsSmall => Some(self.b.has_kinds(self.arg(inst, 0), Kinds::SMALL)),
            Op::IsSubtype => Some(self.query("is_subtype", inst, Type::BOOL)),
            Op::TypeOf => Some(self.query("type_of", inst, Type::OBJECT)),
            Op::TypeCode => Some(self.query("type_code", inst, Type::I32)),
            Op::TypeLookup => Some(self.query("type_lookup", inst, Type::OBJECT)),
            Op::TypeLookupAfter => Some(self.query("type_lookup_after", inst, Type::OBJECT)),
            Op::TypeRegister => Some(self.query("type_register", inst, Type::SMALL)),
            Op::SlotIndex => Some(self.query("slot_index", inst, Type::SMALL)),
            Op::NameGet => Some(self.query("name_get", inst, Type::OBJECT)),
            Op::ObjectNew => Some(self.object_new(inst)),
            Op::MakeTuple => Some(self.make_tuple(inst)),
            Op::MakeList => Some(self.make_list(inst)),
            Op::MakeDict => Some(Operand::typed(self.b.allocate("dict_new", &[], &[Type::Variant])[0], Type::DICT)),
            Op::FieldGet | Op::SlotGet | Op::TupleGet | Op::DictKeyAt | Op::DictValueAt => Some(self.read_word(inst)),
            Op::FieldSet | Op::FieldBind | Op::DictSetAt | Op::SlotSet => self.write_word(inst),
            Op::TupleLen | Op::ListLen | Op::DictLen | Op::DictUsed | Op::TextLen => Some(self.length(inst)),
            Op::ListGet => Some(self.list_get(inst)),
            Op::ListSet => self.list_set(inst),
            Op::ListAppend => self.list_append(inst),
            Op::ListTruncate => self.list_truncate(inst),
            Op::NameSet => {
                let args = self.variants(inst);
                self.fallible("name_set", &args, false).map(Operand::object)
            }
            Op::TextAt => Some(self.text_at(inst)),
            Op::BufferGet => Some(self.buffer_get(inst)),
            Op::BufferSet => self.buffer_set(inst),
            Op::InBounds => Some(self.b.in_bounds(self.arg(inst, 0), self.arg(inst, 1))),
            Op::BoolToInt => {
                let truth = self.b.convert(self.arg(inst, 0), Repr::Bool);
                Some(Operand::small(self.b.extend(truth)))
            }
            Op::IntAdd
            | Op::IntSub
            | Op::IntMul
            | Op::IntFloorDiv
            | Op::IntMod
            | Op::IntAnd
            | Op::IntOr
            | Op::IntXor
            | Op::IntShl
            | Op::IntShr => {
                Some(self.b.arithmetic(inst.op, self.arg(inst, 0), self.arg(inst, 1), self.result_kinds(inst)))
            }
            Op::IntEq => Some(self.b.compare_ints(Predicate::Eq, self.arg(inst, 0), self.arg(inst, 1))),
            Op::IntLt => Some(self.b.compare_ints(Predicate::Slt, self.arg(inst, 0), self.arg(inst, 1))),
            Op::IntLe => Some(self.b.compare_ints(Predicate::Sle, self.arg(inst, 0), self.arg(inst, 1))),
            Op::AddFits | Op::SubFits | Op::MulFits | Op::ShlFits => {
                Some(self.b.fits(inst.op, self.arg(inst, 0), self.arg(inst, 1)))
            }
            Op::IntLowBits => Some(self.b.low_bits(self.arg(inst, 0))),
            Op::IntFromBits => Some(self.b.int_of_bits(self.arg(inst, 0), self.result_kinds(inst))),
            Op::SmallToFloat => Some(self.numeric(Op::IntToFloat, inst, Type::SMALL, Type::REAL)),
            Op::FloatToSmall => Some(self.numeric(Op::FloatToInt, inst, Type::REAL, Type::SMALL)),
            Op::FloatAdd => Some(self.float(Op::AddF, inst)),
            Op::FloatSub => Some(self.float(Op::SubF, inst)),
            Op::FloatMul => Some(self.float(Op::MulF, inst)),
            Op::FloatDiv => Some(self.float(Op::DivF, inst)),
            Op::FloatCopysign => Some(self.float(Op::CopysignF, inst)),
            Op::FloatNeg => Some(self.float(Op::NegF, inst)),
            Op::FloatAbs => Some(self.float(Op::AbsF, inst)),
            Op::FloatSqrt => Some(self.float(Op::SqrtF, inst)),
            Op::FloatFloor => Some(self.float(Op::FloorF, inst)),
            Op::FloatCeil => Some(self.float(Op::CeilF, inst)),
            Op::FloatTrunc => Some(self.float(Op::TruncF, inst)),
            Op::FloatNearest => Some(self.float(Op::NearestF, inst)),
            Op::FloatEq => Some(self.compare_floats(Predicate::Eq, inst)),
            Op::FloatLt => Some(self.compare_floats(Predicate::Slt, inst)),
            Op::FloatLe => Some(self.compare_floats(Predicate::Sle, inst)),
            op if op.info().level == Level::Machine => self.machine(inst),
            _ => return Err(self.misplaced(inst)),
        };
        if let Some((&value, result)) = inst.results.first().zip(result) {
            self.define(value, result);
        }
        Ok(())
    }

    pub fn misplaced(&self, inst: &Inst) -> Diagnostic {
        Diagnostic::invalid(format!("this `{}` in `@{}` cannot be lowered", inst.op.name(), self.source.name))
    }

    fn not(&mut self, inst: &Inst) -> Operand {
        self.negations.insert(inst.result(), inst.args[0]);
        let truth = self.b.convert(self.arg(inst, 0), Repr::Bool);
        Operand::bool(self.b.compare_with(Predicate::Eq, truth, 0))
    }

    /// Passes an op's operands, as variants, to a primitive.
    fn query(&mut self, primitive: &str, inst: &Inst, result: Type) -> Operand {
        let args = self.variants(inst);
        Operand::typed(self.b.runtime(primitive, &args, &[machine_type(result)])[0], result)
    }

    fn numeric(&mut self, op: Op, inst: &Inst, operand: Type, result: Type) -> Operand {
        let args = self.convert_all(&inst.args, std::iter::repeat(operand));
        Operand::typed(self.b.op(op, &args, machine_type(result)), result)
    }

    fn float(&mut self, op: Op, inst: &Inst) -> Operand {
        self.numeric(op, inst, Type::REAL, Type::REAL)
    }

    fn compare_floats(&mut self, predicate: Predicate, inst: &Inst) -> Operand {
        let args = self.convert_all(&inst.args, [Type::REAL; 2]);
        Operand::bool(self.b.compare(predicate, args[0], args[1]))
    }

    /// Copies an op that already works on machine values, and defines its results.
    pub fn machine(&mut self, inst: &Inst) -> Option<Operand> {
        let types = &self.source.values;
        let args = match inst.op {
            Op::Select => self.convert_all(&inst.args, [Type::I32, types[inst.result()], types[inst.result()]]),
            Op::VariantListSet => self.convert_all(&inst.args, [Type::Variant, Type::I32, Type::Variant]),
            _ => self.convert_all(&inst.args, inst.args.iter().map(|&arg| types[arg])),
        };
        let results: Vec<Type> = inst.results.iter().map(|&result| machine_type(types[result])).collect();
        for (&result, value) in inst.results.iter().zip(self.b.push(inst.op, inst.attr.clone(), &args, &results)) {
            let held = if inst.op == Op::VariantListGet { Type::Variant } else { types[result] };
            self.define(result, Operand::typed(value, held));
        }
        None
    }

    fn terminator(&mut self, term: &Term) {
        let term = match term {
            Term::Unreachable => Term::Unreachable,
            Term::Return(values) => {
                let mut results = Values::from_slice(&[self.b.i32(0)]);
                results.extend(self.convert_all(values, self.results.iter().copied()));
                if values.len() < self.results.len() {
                    results.push(self.b.word(pydm_wasm_runtime::abi::variant::NONE));
                }
                Term::Return(results)
            }
            Term::Jump(target) | Term::Try([target, _]) => Term::Jump(self.target(target)),
            Term::Branch(condition, [then, otherwise]) => {
                let (mut condition, mut targets) = (*condition, [then, otherwise]);
                while let Some(&negated) = self.negations.get(&condition) {
                    condition = negated;
                    targets.reverse();
                }
                match self.operands[condition].constant() {
                    Some(Const::Bool(holds)) => Term::Jump(self.target(targets[usize::from(!holds)])),
                    _ => {
                        let condition = self.b.convert(self.operands[condition], Repr::Bool);
                        Term::Branch(condition, targets.map(|target| self.edge(target)))
                    }
                }
            }
            Term::Switch(index, targets) => {
                let index = self.b.convert(self.operands[*index], Repr::I32);
                Term::Switch(index, targets.iter().map(|target| self.edge(target)).collect())
            }
        };
        self.b.end(term);
    }

    /// Converts a target's arguments in the current block.
    pub fn target(&mut self, target: &Target) -> Target {
        let source = self.source;
        let types = source.blocks[target.block].params.iter().map(|&param| source.values[param]);
        Target { block: self.block(target.block), args: self.convert_all(&target.args, types) }
    }

    /// Converts a target's arguments in a block of their own, if that takes any code.
    pub fn edge(&mut self, target: &Target) -> Target {
        let mut pairs = target.args.iter().zip(&self.source.blocks[target.block].params);
        if pairs.all(|(&arg, &param)| self.operands[arg].is_ready_as(Repr::of(self.source.values[param]))) {
            return self.target(target);
        }
        let cold = self.b.function.blocks[self.block(target.block)].cold;
        let middle = if cold { self.b.cold_block() } else { self.b.new_block() };
        let current = std::mem::replace(&mut self.b.block, middle);
        let target = self.target(target);
        self.b.end(Term::Jump(target));
        self.b.block = current;
        middle.into()
    }
}

/// The blocks marked as cold, those that do not come back, and those that only they or failures lead to.
fn cold_blocks(function: &Function, cfg: &Cfg) -> SecondaryMap<BlockId, bool> {
    let mut cold = SecondaryMap::new();
    let mut has_hot_edge = SecondaryMap::new();
    has_hot_edge[Function::ENTRY] = true;
    for &id in &cfg.order {
        let block = &function.blocks[id];
        // A loop can be long wherever it starts.
        cold[id] = block.cold || block.term == Term::Unreachable || !has_hot_edge[id] && !cfg.is_loop_header(id);
        let usual = if let Term::Try(targets) = &block.term { &targets[..1] } else { block.term.targets() };
        for target in usual {
            has_hot_edge[target.block] |= !cold[id];
        }
    }
    cold
}
