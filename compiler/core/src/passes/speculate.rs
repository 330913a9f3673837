//! Gives an innermost loop a second copy, in which every int is small.
//!
//! The copy has no slow paths: where an int would not fit, it leaves for the original loop body, which
//! finishes that iteration and then tries the copy again. So the copy calls nothing, needs no poll and keeps
//! its values in registers. (An engine spills whatever is live across a call, however rare the call.)
//!
//! ```text
//! head: poll; are all ints small? --no--> original body (cold) --> head
//!         | yes                              ^
//!       copy of the loop --does not fit------'
//! ```
//!
//! Guarantees: each effect happens once, since the copy leaves for a point after its last effect.
//! Gives up: on a loop that calls, yields or is large.

use cranelift_entity::SecondaryMap;
use indexmap::IndexSet;
use rustc_hash::{FxBuildHasher, FxHashMap};

use super::blocks;
use crate::ir::cfg::{self, Cfg};
use crate::ir::{
    Attr, BlockId, Const, Effects, Function, Inst, Kinds, Loc, Module, Op, Slot, Target, Term, Type, Value, ssa,
};

const MAX_LOOP: usize = 400;
/// Each loop costs a pass over its function.
const MAX_LOOPS: usize = 24;

type Set<T> = IndexSet<T, FxBuildHasher>;

pub fn run(module: &mut Module) {
    for func in module.funcs.keys() {
        if module.funcs[func].traits.generic {
            continue;
        }
        module.edit(func, |function, module| {
            cfg::compact(function);
            let mut loops = blocks::innermost_loops(function);
            loops.retain(|blocks| is_worth(function, blocks));
            loops.truncate(MAX_LOOPS);
            for blocks in &loops {
                version(function, module, blocks);
                ssa::promote_in_place(function);
            }
            cfg::compact(function);
        });
    }
}

/// The operands that an op takes as ints, where they may be big.
fn wide_operands(function: &Function, inst: &Inst) -> impl Iterator<Item = Value> {
    let operands = inst.args.iter().zip(inst.op.info().operands);
    operands
        .filter(|(arg, slot)| **slot == Slot::Is(Type::INT) && function.values[**arg].kinds().intersects(Kinds::BIG))
        .map(|found| *found.0)
}

fn is_arithmetic(inst: &Inst) -> bool {
    inst.op.info().results == [Slot::Is(Type::INT)] && inst.op.info().operands.first() == Some(&Slot::Is(Type::INT))
}

fn may_overflow(function: &Function, inst: &Inst) -> bool {
    is_arithmetic(inst) && function.values[inst.result()] == Type::INT
}

fn is_worth(function: &Function, blocks: &[BlockId]) -> bool {
    let hot = || {
        blocks.iter().map(|&block| &function.blocks[block]).filter(|block| !block.cold).flat_map(|block| &block.insts)
    };
    let is_big = |&arg: &Value| function.values[arg] == Type::Py(Kinds::BIG);
    let has_slow_path = |inst: &Inst| {
        may_overflow(function, inst)
            || inst.op != Op::InBounds && inst.op != Op::IntLowBits && wide_operands(function, inst).next().is_some()
    };
    function.blocks[blocks[0]].insts.first().is_some_and(|inst| inst.op == Op::Poll)
        && blocks.iter().map(|&block| function.blocks[block].insts.len()).sum::<usize>() <= MAX_LOOP
        && hot().any(has_slow_path)
        && !hot().any(|inst| inst.op.is_call() || inst.args.iter().any(is_big))
}

/// The ints that the copy keeps small: those of arithmetic and comparisons, and all that merge into them.
fn speculated(function: &Function, blocks: &[BlockId]) -> Set<Value> {
    let mut values = Set::default();
    let mut incoming: FxHashMap<Value, Vec<Value>> = FxHashMap::default();
    for block in blocks.iter().map(|&block| &function.blocks[block]) {
        for inst in block.insts.iter().filter(|inst| inst.op != Op::IntLowBits) {
            values.extend(wide_operands(function, inst).chain(may_overflow(function, inst).then(|| inst.result())));
        }
        for target in block.term.targets().iter().filter(|target| blocks.binary_search(&target.block).is_ok()) {
            function.blocks[target.block]
                .params
                .iter()
                .zip(&target.args)
                .for_each(|(&param, &arg)| incoming.entry(param).or_default().push(arg));
        }
    }
    let mut next = 0;
    while let Some(value) = values.get_index(next) {
        next += 1;
        values.extend(incoming.get(value).into_iter().flatten().filter(|&&arg| function.values[arg] != Type::SMALL));
    }
    values
}

/// Why a piece of the loop ends where it does.
#[derive(Clone, Copy, Default)]
struct Piece {
    has_effect: bool,
    /// It starts with arithmetic that may overflow.
    starts_checked: bool,
    /// It ends by getting this int from elsewhere.
    loads: Option<Value>,
}

/// Splits the loop wherever the copy may leave it or the original be entered. The head keeps just its poll.
fn cut(function: &mut Function, module: &Module, blocks: &[BlockId], small: &Set<Value>) -> Vec<(BlockId, Piece)> {
    let mut pieces = Vec::new();
    for &first in blocks {
        let (mut id, mut index, mut piece) = (first, 0, Piece::default());
        if first != blocks[0] && !function.blocks[id].params.is_empty() {
            pieces.push((id, piece));
            id = cfg::split(function, id, 0);
        }
        while let Some(inst) = function.blocks[id].insts.get(index) {
            if may_overflow(function, inst) {
                pieces.push((id, piece));
                (id, index, piece) =
                    (cfg::split(function, id, index), 1, Piece { starts_checked: true, ..Piece::default() });
                continue;
            }
            piece.has_effect = inst.op == Op::Poll || module.effects(inst).has(Effects::WRITES);
            piece.loads = inst.results.first().copied().filter(|result| small.contains(result));
            if piece.has_effect || piece.loads.is_some() {
                pieces.push((id, piece));
                (id, index, piece) = (cfg::split_after(function, id, index), 0, Piece::default());
            } else {
                index += 1;
            }
        }
        pieces.push((id, piece));
    }
    pieces
}

/// For each piece, the latest point from which running the original again repeats no effect.
fn restarts(
    function: &Function,
    cfg: &Cfg,
    pieces: &FxHashMap<BlockId, Piece>,
) -> SecondaryMap<BlockId, Option<BlockId>> {
    let mut restarts: SecondaryMap<BlockId, Option<BlockId>> = SecondaryMap::new();
    for &id in cfg.order.iter().filter(|id| pieces.contains_key(id)) {
        let from = |pred: &BlockId| restarts[*pred].filter(|_| pieces.get(pred).is_some_and(|piece| !piece.has_effect));
        let mut earlier = cfg.preds[id].iter().map(from);
        let common = earlier.next().flatten().filter(|&first| earlier.all(|other| other == Some(first)));
        restarts[id] = common.or(function.blocks[id].params.is_empty().then_some(id));
    }
    restarts
}

/// Ends `block` with a test, and gives the block in which it holds.
fn require(function: &mut Function, block: BlockId, op: Op, args: &[Value], exit: BlockId, loc: Loc) -> BlockId {
    let (test, next) = (function.push1(block, op, Attr::None, args, Type::BOOL, loc), function.add_block());
    (function.blocks[block].term, function.blocks[block].term_loc) =
        (Term::Branch(test, [next.into(), exit.into()]), loc);
    next
}

/// Goes on only if the variable holds a small int, which it is then known to.
fn require_small(
    function: &mut Function,
    block: BlockId,
    variable: Value,
    exit: BlockId,
    loc: Loc,
) -> (BlockId, Value) {
    let value = function.push1(block, Op::LoadVar, Attr::None, &[variable], Type::OBJECT, loc);
    let next = require(function, block, Op::IsSmall, &[value], exit, loc);
    let small = function.push1(next, Op::Cast, Attr::None, &[value], Type::SMALL, loc);
    function.blocks[next].insts.push(ssa::store(variable, small, loc));
    (next, small)
}

fn version(function: &mut Function, module: &Module, blocks: &[BlockId]) {
    let (head, small) = (blocks[0], speculated(function, blocks));
    let order = cut(function, module, blocks, &small);
    let pieces: FxHashMap<BlockId, Piece> = order.iter().copied().collect();
    let restarts = restarts(function, &Cfg::new(function), &pieces);
    let defined: Set<Value> = order.iter().flat_map(|piece| function.blocks[piece.0].definitions()).collect();
    let given: Vec<Value> = small
        .iter()
        .copied()
        .filter(|value| !defined.contains(value) || function.blocks[head].params.contains(value))
        .collect();
    let variables = ssa::demote(function, defined.iter().chain(small.difference(&defined)).copied());

    let copies: FxHashMap<BlockId, BlockId> = order.iter().map(|piece| (piece.0, function.add_block())).collect();
    for &(id, piece) in &order {
        let original = function.blocks[id].clone();
        let mut copy = blocks::renamed(function, original);
        copy.term
            .targets_mut()
            .iter_mut()
            .for_each(|target| target.block = copies.get(&target.block).copied().unwrap_or(target.block));
        let (mut at, loc) = (copies[&id], copy.term_loc);
        function.blocks[at].params = copy.params;
        function.blocks[at].cold = copy.cold;
        for inst in copy.insts {
            if piece.starts_checked && may_overflow(function, &inst) {
                at = check(function, at, &inst, restarts[id].unwrap_or(id));
                function.values[inst.result()] = Type::SMALL;
            }
            function.blocks[at].insts.push(inst);
        }
        if let (Some(loaded), Some(onward)) =
            (piece.loads, function.blocks[id].term.targets().first().map(|target| target.block))
        {
            let test = function.add_block();
            let (checked, _) =
                require_small(function, test, variables[&loaded], restarts[onward].unwrap_or(onward), loc);
            function.blocks[checked].term = Term::Jump(std::mem::replace(&mut copy.term.targets_mut()[0], test.into()));
        }
        (function.blocks[at].term, function.blocks[at].term_loc) = (copy.term, loc);
    }

    let (body, loc) = (function.blocks[head].term.targets()[0].block, function.blocks[head].term_loc);
    let mut at = function.add_block();
    function.blocks[head].term.targets_mut()[0] = at.into();
    for value in given {
        at = require_small(function, at, variables[&value], body, loc).0;
    }
    let params = function.blocks[head].params.clone();
    let load =
        |param: Value| function.push1(at, Op::LoadVar, Attr::None, &[variables[&param]], function.values[param], loc);
    let args = params.into_iter().map(load).collect();
    function.blocks[at].term = Term::Jump(Target { block: copies[&head], args });
    for &(id, _) in &order[1..] {
        function.blocks[id].cold = true;
    }
}

/// Leaves for `exit` unless the result of this arithmetic on small ints is small.
fn check(function: &mut Function, block: BlockId, inst: &Inst, exit: BlockId) -> BlockId {
    let test = match inst.op {
        Op::IntAdd => Op::AddFits,
        Op::IntSub => Op::SubFits,
        Op::IntMul => Op::MulFits,
        Op::IntShl => Op::ShlFits,
        Op::IntFloorDiv => {
            // The quotient is no larger than the dividend, but may have the other sign.
            let zero = function.push1(block, Op::Constant, Attr::Const(Const::Int(0)), &[], Type::SMALL, inst.loc);
            return require(function, block, Op::SubFits, &[zero, inst.args[0]], exit, inst.loc);
        }
        _ => return block,
    };
    require(function, block, test, &inst.args, exit, inst.loc)
}
