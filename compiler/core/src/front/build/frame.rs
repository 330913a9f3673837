//! The function being built: its blocks, its instructions, and which variables are surely assigned.

use cranelift_entity::SecondaryMap;
use rustc_hash::FxHashMap;
use smallvec::{SmallVec, smallvec};

use super::Builder;
use super::names::Slot;
use super::unwinding::Region;
use crate::front::literal::Literal;
use crate::front::scopes::{ScopeId, VariableId};
use crate::ir::{
    self, Attr, BlockId, CORE_PREFIX, Const, Effects, FuncId, Function, Inst, Kinds, Loc, Op, Span, Target, Term, Text,
    Traits, Type, Value, Values, cfg,
};

/// A bit for each variable that is assigned on every path to some point.
///
/// A variable that is ever deleted has no bit, so a loop's back edge cannot take one away.
#[derive(Clone, Default)]
pub struct Assigned(SmallVec<[u64; 2]>);

impl Assigned {
    pub fn add(&mut self, bit: usize) {
        self.0.resize(self.0.len().max(bit / 64 + 1), 0);
        self.0[bit / 64] |= 1 << (bit % 64);
    }

    pub fn has(&self, bit: usize) -> bool {
        self.0.get(bit / 64).is_some_and(|word| word >> (bit % 64) & 1 != 0)
    }

    fn meet(&self, other: &Self) -> Self {
        Self(self.0.iter().zip(&other.0).map(|(a, b)| a & b).collect())
    }
}

pub struct Frame<'a> {
    pub function: Function,
    /// `None` after a terminator.
    block: Option<BlockId>,
    /// The innermost scope, which may be inline.
    pub scope: ScopeId,
    /// The name in tracebacks.
    pub name: Option<Text>,
    /// They go first in the entry block.
    declarations: Vec<Inst>,
    pub slots: FxHashMap<VariableId, Slot>,
    /// How many bits of `Assigned` have been handed out.
    pub bits: usize,
    /// `None` in code that nothing reaches.
    pub assigned: Option<Assigned>,
    on_entry: SecondaryMap<BlockId, Option<Assigned>>,
    /// Where an exception goes.
    pub handler: Option<BlockId>,
    pub regions: Vec<Region<'a>>,
    /// For `super()`.
    pub first_parameter: Option<VariableId>,
    pub is_async: bool,
    /// It may be a generator that `types.coroutine` has made awaitable.
    pub may_await: bool,
}

impl Frame<'_> {
    pub fn new(scope: ScopeId, name: Option<Text>) -> Self {
        let mut function = Function::new("");
        Self {
            block: Some(function.add_block()),
            function,
            scope,
            name,
            declarations: Vec::new(),
            slots: FxHashMap::default(),
            bits: 0,
            assigned: Some(Assigned::default()),
            on_entry: SecondaryMap::new(),
            handler: None,
            regions: Vec::new(),
            first_parameter: None,
            is_async: false,
            may_await: false,
        }
    }

    fn current(&mut self) -> BlockId {
        *self.block.get_or_insert_with(|| self.function.add_block())
    }
}

impl Builder<'_, '_> {
    /// Gives `func` the body that `lower` builds. Falling off its end returns `None`.
    pub(super) fn build(
        &mut self,
        func: FuncId,
        scope: ScopeId,
        name: Option<&str>,
        traits: Traits,
        lower: impl FnOnce(&mut Self),
    ) {
        let name = name.filter(|_| self.is_user()).map(|name| self.module.heap.intern(name));
        let outer = std::mem::replace(&mut self.frame, Frame::new(scope, name));
        lower(self);
        let none = self.none();
        self.give(none);
        let Frame { mut function, declarations, .. } = std::mem::replace(&mut self.frame, outer);
        function.blocks[Function::ENTRY].insts.splice(..0, declarations);
        cfg::compact(&mut function);
        function.name = std::mem::take(&mut self.module.funcs[func].name);
        function.traits = Traits { library: !self.is_user(), counted: traits.counted && self.is_user(), ..traits };
        function.unit = self.unit.map(|unit| unit.name.clone());
        self.module.funcs[func] = function;
    }

    fn loc(&mut self) -> Loc {
        let (line, column) = self.file.position(self.range.start().into());
        let (end_line, end_column) = self.file.position(self.range.end().into());
        let (file, frame) = (self.file_id, self.frame.name);
        self.module.locations.add(Span { file, line, column, end_line, end_column, frame, caller: Loc::UNKNOWN })
    }

    /// Lowers something that adds no line to a traceback.
    pub(super) fn hidden(&mut self, lower: impl FnOnce(&mut Self)) {
        let name = self.frame.name.take();
        lower(self);
        self.frame.name = name;
    }

    pub(super) fn type_of(&self, value: Value) -> Type {
        self.frame.function.values[value]
    }

    pub(super) fn new_block(&mut self) -> BlockId {
        self.frame.function.add_block()
    }

    /// A block that takes one object.
    pub(super) fn new_join(&mut self) -> (BlockId, Value) {
        let block = self.new_block();
        (block, self.frame.function.add_param(block, Type::OBJECT))
    }

    pub(super) fn new_parameter(&mut self) -> Value {
        self.frame.function.add_param(Function::ENTRY, Type::OBJECT)
    }

    pub(super) fn new_variable(&mut self, name: &str) -> Value {
        let (attr, loc) = (self.name(name), self.loc());
        let variable = self.frame.function.values.push(Type::Var);
        let inst = Inst { op: Op::AllocVar, attr, args: Values::new(), results: smallvec![variable], loc };
        self.frame.declarations.push(inst);
        variable
    }

    /// Goes on in a block. All edges to it but a loop's back edges must exist.
    pub(super) fn enter(&mut self, block: BlockId) {
        self.frame.block = Some(block);
        self.frame.assigned = self.frame.on_entry[block].clone();
    }

    pub(super) fn terminate(&mut self, term: Term) {
        let (loc, frame) = (self.loc(), &mut self.frame);
        if let Some(assigned) = frame.assigned.take() {
            for target in term.targets() {
                let known = &mut frame.on_entry[target.block];
                *known = Some(assigned.meet(known.as_ref().unwrap_or(&assigned)));
            }
        }
        if let Some(block) = frame.block.take() {
            (frame.function.blocks[block].term, frame.function.blocks[block].term_loc) = (term, loc);
        }
    }

    pub(super) fn give(&mut self, value: Value) {
        self.terminate(Term::Return(smallvec![value]));
    }

    pub(super) fn jump(&mut self, block: BlockId) {
        self.terminate(Term::Jump(block.into()));
    }

    pub(super) fn jump_with(&mut self, block: BlockId, value: Value) {
        self.terminate(Term::Jump(Target { block, args: smallvec![value] }));
    }

    pub(super) fn fall_into(&mut self, block: BlockId) {
        self.jump(block);
        self.enter(block);
    }

    /// Branches on a bool.
    pub(super) fn branch(&mut self, mut condition: Value, yes: impl Into<Target>, no: impl Into<Target>) {
        if self.is_user() {
            condition = self.typed(Op::BoolToPred, Attr::None, &[condition], Type::I32);
        }
        self.terminate(Term::Branch(condition, [yes.into(), no.into()]));
    }

    /// Goes on only if a bool holds.
    pub(super) fn require(&mut self, condition: Value, otherwise: BlockId) {
        let next = self.new_block();
        self.branch(condition, next, otherwise);
        self.enter(next);
    }

    /// Goes on only if the value is bound.
    pub(super) fn require_bound(&mut self, value: Value, otherwise: BlockId) {
        let (unbound, next) = (self.constant(Const::Unbound), self.new_block());
        let is_unbound = self.op(Op::Is, &[value, unbound]);
        self.branch(is_unbound, otherwise, next);
        self.enter(next);
    }

    pub(super) fn emit(&mut self, op: Op, attr: Attr, args: &[Value], results: &[Type]) -> Values {
        let (loc, block) = (self.loc(), self.frame.current());
        let results = self.frame.function.push(block, op, attr, args, results, loc);
        let raises = |inst| self.module.effects(inst).has(Effects::RAISES);
        if let Some(handler) = self.frame.handler
            && self.frame.function.blocks[block].insts.last().is_some_and(raises)
        {
            let next = self.new_block();
            self.terminate(Term::Try([next.into(), handler.into()]));
            self.enter(next);
        }
        results
    }

    pub(super) fn typed(&mut self, op: Op, attr: Attr, args: &[Value], result: Type) -> Value {
        self.emit(op, attr, args, &[result])[0]
    }

    /// An op with one result, of the type that the op table gives.
    pub(super) fn op_with(&mut self, op: Op, attr: Attr, args: &[Value]) -> Value {
        let result = if let [ir::Slot::Is(ty)] = op.info().results { *ty } else { Type::OBJECT };
        self.typed(op, attr, args, result)
    }

    pub(super) fn op(&mut self, op: Op, args: &[Value]) -> Value {
        self.op_with(op, Attr::None, args)
    }

    pub(super) fn named(&mut self, op: Op, name: &str, args: &[Value]) -> Value {
        let attr = self.name(name);
        self.op_with(op, attr, args)
    }

    /// An op with no result.
    pub(super) fn run(&mut self, op: Op, args: &[Value]) {
        self.emit(op, Attr::None, args, &[]);
    }

    pub(super) fn run_named(&mut self, op: Op, name: &str, args: &[Value]) {
        let attr = self.name(name);
        self.emit(op, attr, args, &[]);
    }

    pub(super) fn name(&mut self, name: &str) -> Attr {
        Attr::Name(self.module.heap.intern(name))
    }

    /// Calls a function of the core.
    pub(super) fn library(&mut self, name: &str, args: &[Value]) -> Value {
        let func = self.module.declare(&format!("{CORE_PREFIX}{name}"));
        self.op_with(Op::Call, Attr::Func(func), args)
    }

    /// Calls a function of the core that gives a bool.
    pub(super) fn library_test(&mut self, name: &str, args: &[Value]) -> Value {
        let outcome = self.library(name, args);
        self.typed(Op::Cast, Attr::None, &[outcome], Type::BOOL)
    }

    /// Calls a function of the core that always raises.
    pub(super) fn library_raise(&mut self, name: &str, args: &[Value]) {
        self.library(name, args);
        self.terminate(Term::Unreachable);
    }

    pub(super) fn constant(&mut self, value: Const) -> Value {
        let kinds = self.module.heap.kinds(value);
        // PyDM gives every int literal the one type `integer`.
        let ty = if self.is_user() && kinds.within(Kinds::INT) { Type::INT } else { Type::Py(kinds) };
        self.typed(Op::Constant, Attr::Const(value), &[], ty)
    }

    pub(super) fn none(&mut self) -> Value {
        self.constant(Const::None)
    }

    pub(super) fn count(&mut self, count: usize) -> Value {
        self.typed(Op::Constant, Attr::Const(Const::Int(count as i64)), &[], Type::SMALL)
    }

    pub(super) fn string(&mut self, text: &str) -> Value {
        let text = self.module.heap.str(text);
        self.constant(text)
    }

    pub(super) fn literal(&mut self, literal: &Literal) -> Value {
        match (literal.intern(&mut self.module.heap), literal) {
            (Some(value), _) => self.constant(value),
            (None, Literal::Core(name)) => self.named(Op::Builtin, name, &[]),
            (None, Literal::Tuple(items)) => {
                let items: Values = items.iter().map(|item| self.literal(item)).collect();
                self.op(Op::MakeTuple, &items)
            }
            (None, _) => self.none(),
        }
    }
}
