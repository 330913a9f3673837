//! Finds bounds on ints, to drop overflow checks and decide comparisons.
//!
//! Interval analysis with widening; a use sees the comparisons that dominate it. Bounds pass from callers
//! to parameters and from results to callers.
//!
//! Guarantees: an int is typed as small only if it fits 63 bits. That includes a counter: a value that starts
//! within 2^56 and moves by at most 8 at a time would need 2^56 steps, or years, to pass 2^60.

use cranelift_entity::{EntitySet, SecondaryMap};
use pydm_wasm_runtime::abi::variant::{SMALL_MAX, SMALL_MIN};
use rustc_hash::FxHashMap;

use super::{calls, words};
use crate::ir::cfg::{Cfg, Dominators};
use crate::ir::{Attr, BlockId, Const, FuncId, Function, Heap, Inst, Kinds, Module, Op, Term, Type, Value};

/// Stands for any larger magnitude.
const INFINITE: i128 = 1 << 100;
/// A bound of exactly this magnitude is a counter's; any other beyond `COUNTER_START` is pushed past it.
const COUNTER: i128 = 1 << 60;
const COUNTER_START: i128 = 1 << 56;
const COUNTER_STEP: i128 = 8;
/// Bounds pass around a cycle of at most this many functions.
const MAX_CYCLE: usize = 8;
/// Each use of a value looks at all the branches on it, so only this many count.
const MAX_FACTS: usize = 128;
const MAX_ITEMS: usize = 64;
const LENGTH: Range = Range { low: 0, high: u32::MAX as i128 };

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
struct Range {
    low: i128,
    high: i128,
}

/// Rounds an upper bound up to one that means what it says.
fn upper(bound: i128) -> i128 {
    match bound {
        _ if bound >= INFINITE => INFINITE,
        _ if bound > COUNTER_START && bound <= COUNTER => COUNTER + 1,
        _ => bound.max(1 - INFINITE),
    }
}

fn add_upper(a: i128, b: i128) -> i128 {
    match (a.max(b), a.min(b)) {
        (INFINITE, _) => INFINITE,
        (COUNTER, step) if step <= COUNTER_STEP => COUNTER,
        _ => upper(a + b),
    }
}

impl Range {
    const ALL: Self = Self { low: -INFINITE, high: INFINITE };
    const EMPTY: Self = Self { low: INFINITE, high: -INFINITE };
    const SMALL: Self = Self { low: SMALL_MIN as i128, high: SMALL_MAX as i128 };

    fn new(low: i128, high: i128) -> Self {
        Self { low: -upper(-low), high: upper(high) }
    }

    fn is_empty(self) -> bool {
        self.low > self.high
    }

    fn is_small(self) -> bool {
        !self.is_empty() && self.low >= Self::SMALL.low && self.high <= Self::SMALL.high
    }

    fn join(self, other: Self) -> Self {
        match (self.is_empty(), other.is_empty()) {
            (true, _) => other,
            (_, true) => self,
            _ => Self { low: self.low.min(other.low), high: self.high.max(other.high) },
        }
    }

    fn meet(self, other: Self) -> Self {
        Self { low: self.low.max(other.low), high: self.high.min(other.high) }
    }

    fn negated(self) -> Self {
        Self { low: -self.high, high: -self.low }
    }

    fn add(self, other: Self) -> Self {
        Self { low: -add_upper(-self.low, -other.low), high: add_upper(self.high, other.high) }
    }

    fn mul(self, other: Self) -> Self {
        let corners = [self.low, self.high]
            .map(|a| [other.low, other.high].map(|b| a.saturating_mul(b).clamp(-INFINITE, INFINITE)));
        let corners = corners.as_flattened().iter().copied();
        Self::new(corners.clone().min().unwrap_or(0), corners.max().unwrap_or(0))
    }

    fn magnitude(self) -> i128 {
        self.high.max(-self.low)
    }

    /// All values of as many bits as these two.
    fn bits(self, other: Self) -> Self {
        let limit = (self.magnitude().max(other.magnitude()) as u128 + 1).next_power_of_two() as i128;
        Self::new(if self.low >= 0 && other.low >= 0 { 0 } else { -limit }, limit - 1)
    }

    /// For a divisor that is at least `least`, which is positive.
    fn divided(self, least: i128) -> Self {
        let high = if self.high == INFINITE { INFINITE } else { self.high.max(0) / least };
        Self::new(if self.low == -INFINITE { -INFINITE } else { self.low.min(0).div_euclid(least) }, high)
    }

    fn widened(self, grown: Self) -> Self {
        let widen = |old: i128, new: i128| match new {
            _ if new <= old => old,
            _ => [0, COUNTER, Self::SMALL.high, u64::MAX.into()]
                .into_iter()
                .find(|&step| new <= step)
                .unwrap_or(INFINITE),
        };
        if self.is_empty() {
            grown
        } else {
            Self { low: -widen(-self.low, -grown.low), high: widen(self.high, grown.high) }
        }
    }
}

fn of_op(op: Op, a: Range, b: Range) -> Range {
    let power = |count: i128| 1_i128 << count.clamp(0, 100);
    match op {
        Op::IntAdd => a.add(b),
        Op::IntSub => a.add(b.negated()),
        Op::IntMul => a.mul(b),
        Op::IntFloorDiv if b.low >= 0 => a.divided(b.low.max(1)),
        Op::IntFloorDiv => Range::new(-a.magnitude(), a.magnitude()),
        Op::IntMod if b.low >= 0 && a.low >= 0 => Range { low: 0, high: add_upper(b.high, -1).min(a.high) },
        Op::IntMod => Range { low: -add_upper(-b.low, -1).max(0), high: add_upper(b.high, -1).max(0) },
        Op::IntAnd if a.low >= 0 || b.low >= 0 => Range {
            low: 0,
            high: [a, b].iter().filter(|side| side.low >= 0).map(|side| side.high).min().unwrap_or(INFINITE),
        },
        Op::IntAnd | Op::IntOr | Op::IntXor => a.bits(b),
        Op::IntShl => a.mul(Range { low: power(b.low), high: power(b.high) }),
        Op::IntShr => a.divided(power(b.low)),
        _ => Range::ALL,
    }
}

/// What a branch says of a value.
#[derive(Clone, Copy)]
enum Fact {
    /// `value <= other + offset`
    AtMost(Value, i128),
    /// `value >= other + offset`
    AtLeast(Value, i128),
    Within(Range),
    Not(Value),
}

struct Analysis<'a> {
    function: &'a Function,
    heap: &'a Heap,
    dominators: Dominators,
    facts: FxHashMap<Value, Vec<(BlockId, Fact)>>,
    ranges: SecondaryMap<Value, Range>,
    /// What a cast is a cast of.
    originals: FxHashMap<Value, Value>,
    definitions: FxHashMap<Value, &'a Inst>,
}

fn facts_of(test: &Inst, holds: bool) -> Vec<(Value, Fact)> {
    let order =
        |less, greater, gap: i128| vec![(less, Fact::AtMost(greater, -gap)), (greater, Fact::AtLeast(less, gap))];
    match (test.op, &test.args[..], holds) {
        (Op::IntLt, &[a, b], true) | (Op::IntLe, &[b, a], false) => order(a, b, 1),
        (Op::IntLe, &[a, b], true) | (Op::IntLt, &[b, a], false) => order(a, b, 0),
        (Op::IntEq, &[a, b], true) => [order(a, b, 0), order(b, a, 0)].concat(),
        (Op::IntEq, &[a, b], false) => vec![(a, Fact::Not(b))],
        (Op::InBounds, &[index, length], true) => {
            [order(index, length, 1), vec![(index, Fact::Within(Range { low: 0, ..Range::SMALL }))]].concat()
        }
        (Op::IsSmall, &[value], true) => vec![(value, Fact::Within(Range::SMALL))],
        _ => Vec::new(),
    }
}

impl<'a> Analysis<'a> {
    fn new(function: &'a Function, heap: &'a Heap, params: &[Range], results: &SecondaryMap<FuncId, Range>) -> Self {
        let cfg = Cfg::new(function);
        let definitions: FxHashMap<Value, &Inst> =
            function.insts().filter_map(|inst| Some((*inst.results.first()?, inst))).collect();
        let originals = definitions
            .iter()
            .filter(|found| found.1.op == Op::Cast)
            .map(|(&cast, inst)| (cast, inst.args[0]))
            .collect();
        let (dominators, ranges) = (cfg.dominators(), SecondaryMap::with_default(Range::EMPTY));
        let mut analysis =
            Self { function, heap, dominators, facts: FxHashMap::default(), ranges, originals, definitions };
        for block in function.blocks.values() {
            let Term::Branch(condition, targets) = &block.term else { continue };
            for (target, holds) in targets.iter().zip([true, false]).filter(|side| cfg.preds[side.0.block].len() == 1) {
                let test = analysis.definitions.get(condition);
                for (value, fact) in test.map(|test| facts_of(test, holds)).unwrap_or_default() {
                    let facts = analysis.facts.entry(analysis.original(value)).or_default();
                    facts.extend((facts.len() < MAX_FACTS).then_some((target.block, fact)));
                }
            }
        }
        for (index, &param) in function.params().iter().enumerate() {
            analysis.ranges[param] = analysis.of_type(param).meet(params.get(index).copied().unwrap_or(Range::ALL));
        }
        while analysis.pass(&cfg, results, true) {}
        // From a sound solution, each further pass is sound and may be tighter.
        analysis.pass(&cfg, results, false);
        analysis.pass(&cfg, results, false);
        analysis
    }

    fn original(&self, value: Value) -> Value {
        self.originals.get(&value).copied().unwrap_or(value)
    }

    /// A range speaks of a value only when that is an int.
    fn of_type(&self, value: Value) -> Range {
        match self.function.values[value].kinds() {
            kinds if kinds.intersects(Kinds::BIG) => Range::ALL,
            kinds if kinds.intersects(Kinds::SMALL) => Range::SMALL,
            _ => Range::EMPTY,
        }
    }

    fn limited(&self, range: Range, fact: Fact) -> Range {
        match fact {
            Fact::AtMost(other, offset) => {
                Range { high: range.high.min(add_upper(self.ranges[other].high, offset)), ..range }
            }
            Fact::AtLeast(other, offset) => {
                Range { low: range.low.max(-add_upper(-self.ranges[other].low, -offset)), ..range }
            }
            Fact::Within(bounds) => range.meet(bounds),
            Fact::Not(other) => {
                let is_zero = self.ranges[other] == Range { low: 0, high: 0 };
                Range { low: range.low + i128::from(is_zero && range.low == 0), ..range }
            }
        }
    }

    fn at(&self, value: Value, block: BlockId) -> Range {
        let facts = self.facts.get(&self.original(value)).into_iter().flatten();
        let holding = facts.filter(|fact| self.dominators.dominates(fact.0, block));
        holding.fold(self.ranges[value], |range, fact| self.limited(range, fact.1))
    }

    /// A value as it leaves a block by one edge, so that `x if x < n else n` is at most `n`.
    fn on_edge(&self, value: Value, block: BlockId, edge: usize) -> Range {
        let range = self.at(value, block);
        let Term::Branch(condition, _) = &self.function.blocks[block].term else { return range };
        let facts = self.definitions.get(condition).map(|test| facts_of(test, edge == 0)).unwrap_or_default();
        let about = facts.into_iter().filter(|fact| self.original(fact.0) == self.original(value));
        about.fold(range, |range, fact| self.limited(range, fact.1))
    }

    /// All that a value can be, if it comes from a constant tuple, as a step in a table of directions does.
    fn constants(&self, value: Value) -> Option<Vec<Const>> {
        let inst = self.definitions.get(&self.original(value))?;
        if inst.op != Op::TupleGet {
            return inst.constant().map(|constant| vec![constant]);
        }
        let tuples = self.constants(inst.args[0])?;
        let items = tuples.into_iter().flat_map(|tuple| self.heap.items(tuple)).copied().take(MAX_ITEMS + 1);
        Some(items.collect()).filter(|items: &Vec<Const>| (1..=MAX_ITEMS).contains(&items.len()))
    }

    fn of_inst(&self, inst: &Inst, block: BlockId, results: &SecondaryMap<FuncId, Range>) -> Range {
        match (inst.op, &inst.args[..]) {
            (Op::Constant, _) => match inst.constant() {
                Some(Const::Int(value)) => Range::new(value.into(), value.into()),
                Some(Const::Big(big)) => i128::try_from(self.heap.big(big))
                    .map_or(Range::ALL, |value| Range::new(value.max(-INFINITE), value)),
                _ => Range::ALL,
            },
            (Op::Cast, &[value]) if self.function.values[value].is_python() => self.at(value, block),
            (Op::Call, _) => inst.func().map_or(Range::ALL, |callee| results[callee]),
            (Op::ListLen | Op::TupleLen | Op::TextLen | Op::DictLen | Op::DictUsed, _) => LENGTH,
            (Op::TupleGet, _) => self.constants(inst.result()).map_or(Range::ALL, |items| {
                let of_item =
                    |item: &Const| item.as_int().map_or(Range::ALL, |item| Range::new(item.into(), item.into()));
                items.iter().map(of_item).fold(Range::EMPTY, Range::join)
            }),
            (Op::TextAt, _) => Range::new(0, char::MAX as i128),
            (Op::IntFromBits, _) => Range::new(0, u64::MAX.into()),
            (Op::RegisterGet, _) => Range::new(i32::MIN.into(), i32::MAX.into()),
            (Op::BufferGet, _) => Range::new(0, 255),
            (Op::BoolToInt, _) => Range::new(0, 1),
            (op, &[a, b]) if op.info().results == [crate::ir::Slot::Is(Type::INT)] => {
                let (a, b) = (self.at(a, block), self.at(b, block));
                if a.is_empty() || b.is_empty() { Range::EMPTY } else { of_op(op, a, b) }
            }
            _ => Range::ALL,
        }
    }

    fn pass(&mut self, cfg: &Cfg, results: &SecondaryMap<FuncId, Range>, is_growing: bool) -> bool {
        let (function, mut changed) = (self.function, false);
        for &id in &cfg.order {
            let block = &function.blocks[id];
            for (index, &param) in block.params.iter().enumerate().filter(|_| id != Function::ENTRY) {
                let mut range = Range::EMPTY;
                for &pred in &cfg.preds[id] {
                    let edges = function.blocks[pred].term.targets().iter().enumerate();
                    for (edge, target) in edges.filter(|found| found.1.block == id) {
                        range = range.join(self.on_edge(target.args[index], pred, edge));
                    }
                }
                if is_growing && cfg.is_loop_header(id) {
                    range = self.ranges[param].widened(self.ranges[param].join(range));
                }
                range = range.meet(self.of_type(param));
                range = if is_growing { range.join(self.ranges[param]) } else { range };
                changed |= std::mem::replace(&mut self.ranges[param], range) != range && !range.is_empty();
            }
            for inst in &block.insts {
                if let &[result] = &inst.results[..] {
                    let mut range = self.of_inst(inst, id, results).meet(self.of_type(result));
                    range = if is_growing { range.join(self.ranges[result]) } else { range };
                    changed |= std::mem::replace(&mut self.ranges[result], range) != range && !range.is_empty();
                }
            }
        }
        changed
    }

    fn decide(&self, inst: &Inst, block: BlockId) -> Option<bool> {
        let checked = [
            (Op::AddFits, Op::IntAdd),
            (Op::SubFits, Op::IntSub),
            (Op::MulFits, Op::IntMul),
            (Op::ShlFits, Op::IntShl),
        ];
        let checked = checked.into_iter().find(|pair| pair.0 == inst.op).map(|pair| pair.1);
        let is_test =
            checked.is_some() || matches!(inst.op, Op::IntLt | Op::IntLe | Op::IntEq | Op::InBounds | Op::IsSmall);
        let (&first, &second) = (inst.args.first().filter(|_| is_test)?, inst.args.last()?);
        let (a, b) = (self.at(first, block), self.at(second, block));
        let is_below = || {
            let mut facts = self.facts.get(&self.original(first)).into_iter().flatten();
            facts.any(|&(from, fact)| {
                matches!(fact, Fact::AtMost(other, -1) if other == second) && self.dominators.dominates(from, block)
            })
        };
        match inst.op {
            _ if a.is_empty() || b.is_empty() => None,
            _ if checked.is_some() => checked.filter(|&op| of_op(op, a, b).is_small()).map(|_| true),
            Op::IsSmall => (a.is_small() && self.function.values[first].kinds().within(Kinds::INT)).then_some(true),
            Op::IntEq => a.meet(b).is_empty().then_some(false),
            Op::InBounds if a.high < 0 => Some(false),
            Op::InBounds => (a.low >= 0 && (a.high < b.low || is_below())).then_some(true),
            _ if a.high < b.low || inst.op == Op::IntLe && a.high == b.low || is_below() => Some(true),
            _ => (a.low > b.high || inst.op == Op::IntLt && a.low == b.high).then_some(false),
        }
    }

    fn returned(&self) -> Range {
        let returns = self.function.blocks.iter().filter_map(|(id, block)| match &block.term {
            Term::Return(values) => Some(self.at(*values.first()?, id)),
            _ => None,
        });
        returns.fold(Range::EMPTY, Range::join)
    }
}

fn narrowed(ty: Type, range: Range) -> Type {
    match ty {
        Type::Py(kinds) if range.is_small() && kinds.intersects(Kinds::SMALL) => Type::Py(kinds - Kinds::BIG),
        _ => ty,
    }
}

fn apply(analysis: &Analysis) -> Function {
    let (mut function, mut casts) = (analysis.function.clone(), Vec::new());
    for (value, ty) in function.values.iter_mut() {
        *ty = narrowed(*ty, analysis.ranges[value]);
    }
    function.results.iter_mut().take(1).for_each(|ty| *ty = narrowed(*ty, analysis.returned()));
    for id in function.blocks.keys() {
        for mut inst in std::mem::take(&mut function.blocks[id].insts) {
            if let Some(outcome) = analysis.decide(&inst, id) {
                (inst.op, inst.attr) = (Op::Constant, Attr::Const(Const::Bool(outcome)));
                inst.args.clear();
            }
            for (arg, slot) in inst.args.iter_mut().zip(inst.op.info().operands) {
                let is_wide = *slot == crate::ir::Slot::Is(Type::INT) && function.values[*arg] != Type::SMALL;
                if is_wide && analysis.at(*arg, id).is_small() {
                    let cast = function.push1(id, Op::Cast, Attr::None, &[*arg], Type::SMALL, inst.loc);
                    casts.push((cast, std::mem::replace(arg, cast)));
                }
            }
            function.blocks[id].insts.push(inst);
        }
    }
    let mut widths = words::Widths::new();
    for (value, range) in analysis.ranges.iter().filter(|found| function.values[found.0].kinds().within(Kinds::INT)) {
        widths[value] = u64::try_from(range.high)
            .ok()
            .filter(|_| range.low >= 0 && !range.is_empty())
            .map(|high| 64 - high.leading_zeros());
    }
    for (cast, original) in casts {
        widths[cast] = widths[original];
    }
    words::run(&mut function, analysis.heap, &widths);
    function
}

/// Adds the ranges of a function's arguments to its callees' parameters. Gives whether one in `cycle` grew.
fn pass_arguments(analysis: &Analysis, params: &mut SecondaryMap<FuncId, Vec<Range>>, cycle: &[FuncId]) -> bool {
    let mut grew = false;
    for (id, block) in &analysis.function.blocks {
        let calls = block.insts.iter().filter(|inst| inst.op == Op::Call);
        for (inst, callee) in calls.filter_map(|inst| Some((inst, inst.func()?))) {
            params[callee].resize(inst.args.len(), Range::EMPTY);
            for (range, &arg) in params[callee].iter_mut().zip(&inst.args) {
                let joined = range.join(analysis.at(arg, id));
                if joined != *range && !joined.is_empty() && cycle.contains(&callee) {
                    (*range, grew) = (range.widened(joined), true);
                } else {
                    *range = joined;
                }
            }
        }
    }
    grew
}

pub fn run(module: &mut Module) {
    let mut graph = calls::graph(module);
    let mut is_open: EntitySet<FuncId> = calls::escaping(module);
    is_open.extend(module.funcs.iter().filter(|found| found.1.traits.generator).map(|found| found.0));
    is_open.extend(graph.components.iter().filter(|cycle| cycle.len() > MAX_CYCLE).flatten().copied());
    let generic = module.funcs.values().filter(|function| function.traits.generic);
    is_open.extend(generic.flat_map(Function::insts).filter_map(Inst::func));
    graph.components.iter_mut().for_each(|cycle| cycle.retain(|&func| !module.funcs[func].traits.generic));
    let mut results = SecondaryMap::with_default(Range::ALL);
    for &func in graph.components.iter().flatten() {
        if matches!(module.funcs[func].results[..], [ty] if ty.kinds().intersects(Kinds::INT)) {
            results[func] = Analysis::new(&module.funcs[func], &module.heap, &[], &results).returned();
        }
    }
    let mut params: SecondaryMap<FuncId, Vec<Range>> = SecondaryMap::new();
    for cycle in graph.components.iter().rev() {
        let closed: Vec<FuncId> = cycle.iter().copied().filter(|&func| !is_open.contains(func)).collect();
        closed.iter().for_each(|&func| params[func].resize(module.funcs[func].params().len(), Range::EMPTY));
        let analyses = loop {
            let (mut analyses, mut grew) = (Vec::new(), false);
            for &func in cycle {
                let given = if is_open.contains(func) { &[][..] } else { &params[func] };
                let analysis = Analysis::new(&module.funcs[func], &module.heap, given, &results);
                grew |= pass_arguments(&analysis, &mut params, &closed);
                analyses.push(analysis);
            }
            if !grew {
                break analyses;
            }
        };
        let narrowed: Vec<Function> = analyses.iter().map(apply).collect();
        cycle.iter().zip(narrowed).for_each(|(&func, function)| module.funcs[func] = function);
    }
}
