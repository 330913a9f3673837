//! Stores references on the shadow stack across calls that can collect.
//!
//! Needs: final code, since any later change could lengthen a live range.
//! Guarantees: when the collector runs, every `Variant` that is still needed lies below the shadow top.
//!
//! Objects never move, so a value is stored but never loaded back. It is stored before the first such
//! call on each path, which keeps the cost off paths without one, or at its definition if that is cheaper.

use cranelift_entity::{EntitySet, SecondaryMap};
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::Context;
use super::builder::{Builder, SHADOW_TOP};
use super::live::{self, Liveness, Range};
use super::summary::{Activity, Draft, When};
use crate::ir::cfg::Cfg;
use crate::ir::{BlockId, Function, Inst, Op, Type, Value};

/// A collecting call, or the gap after a definition, where the live roots need slots of their own.
#[derive(Default)]
struct Point {
    position: u32,
    /// The values to store here.
    stores: SmallVec<[Value; 2]>,
    /// A bit for each slot in use.
    used: SmallVec<[u64; 1]>,
}

impl Point {
    /// The bytes up to the end of the last slot in use.
    fn bytes(&self) -> u32 {
        self.used.last().map_or(0, |last| 8 * (64 * self.used.len() as u32 - last.leading_zeros()))
    }
}

/// Each block's points, in order.
#[derive(Default)]
struct Points(FxHashMap<BlockId, Vec<Point>>);

impl Points {
    fn within(&mut self, range: &Range) -> &mut [Point] {
        let Some(points) = self.0.get_mut(&range.block) else { return &mut [] };
        let end = points.partition_point(|point| point.position < range.end);
        let start = points[..end].partition_point(|point| point.position <= range.start);
        &mut points[start..end]
    }

    fn at(&mut self, block: BlockId, position: u32) -> &mut Point {
        let points = self.0.entry(block).or_default();
        let index = points.binary_search_by_key(&position, |point| point.position).unwrap_or_else(|index| {
            points.insert(index, Point { position, ..Point::default() });
            index
        });
        &mut points[index]
    }
}

/// Gives the size of the function's shadow frame in bytes.
pub fn run(cx: &mut Context, draft: &mut Draft) -> u32 {
    let function = &draft.function;
    let cfg = Cfg::new(function);
    let mut points = Points::default();
    for &block in &cfg.order {
        for (index, inst) in function.blocks[block].insts.iter().enumerate() {
            if draft.does(cx, inst, Activity::Collecting) == When::Always {
                points.at(block, live::position(index));
            }
        }
    }
    if points.0.is_empty() {
        return 0;
    }
    let mut looping = EntitySet::new();
    looping.extend(crate::ir::cfg::loops(function, &cfg.order).into_iter().flatten());
    // A caller does not protect its own slots from a function that collects only when it fails.
    let may_store_early = cx.summaries[draft.id].collects == When::Always;
    let shape = Shape { function, cfg: &cfg, looping, may_store_early };

    let mut liveness = Liveness::new(function, &cfg, |ty| ty == Type::Variant);
    let mut roots = Vec::new();
    let mut early = Vec::new();
    for value in std::mem::take(&mut liveness.values) {
        let ranges = liveness.ranges(value);
        if ranges.iter().any(|range| !points.within(range).is_empty()) {
            roots.push(value);
            match shape.late_stores(ranges, &mut points) {
                Some(places) => places.into_iter().for_each(|(block, at)| points.at(block, at).stores.push(value)),
                None => early.push((ranges[0], value)),
            }
        }
    }
    for (definition, value) in early {
        points.at(definition.block, definition.start + 1).stores.push(value);
    }
    let mut offsets = SecondaryMap::new();
    let mut bytes = 0;
    for value in roots {
        offsets[value] = 8 * take_slot(liveness.ranges(value), &mut points);
        bytes = bytes.max(offsets[value] + 8);
    }

    let whole = !cx.clears_roots && shape.should_move_top_once(cx, &points);
    Builder::edit(cx, &mut draft.function, |b| Writer { b, offsets, base: None }.write(points, bytes, whole));
    bytes
}

struct Shape<'a> {
    function: &'a Function,
    cfg: &'a Cfg,
    looping: EntitySet<BlockId>,
    may_store_early: bool,
}

impl Shape<'_> {
    /// The first collecting call on each path from a definition, or `None` if one store there is better.
    fn late_stores(&self, ranges: &[Range], points: &mut Points) -> Option<Vec<(BlockId, u32)>> {
        let mut unvisited: FxHashMap<BlockId, &Range> = ranges[1..].iter().map(|range| (range.block, range)).collect();
        let mut open = vec![(&ranges[0], false)];
        let (mut places, mut any_hot, mut repeated) = (Vec::new(), false, false);
        while let Some((range, entered_loop)) = open.pop() {
            let block = &self.function.blocks[range.block];
            if let Some(point) = points.within(range).first() {
                places.push((range.block, point.position));
                any_hot |= !block.cold;
                repeated |= !block.cold && entered_loop && self.looping.contains(range.block);
                continue;
            }
            for target in block.term.targets() {
                let entered_loop = entered_loop || self.cfg.is_loop_header(target.block);
                open.extend(unvisited.remove(&target.block).map(|next| (next, entered_loop)));
            }
        }
        let definition = ranges[0].block;
        let is_rare =
            self.function.blocks[definition].cold || !self.looping.is_empty() && !self.looping.contains(definition);
        let early = repeated || places.len() > 1 && (any_hot || is_rare);
        (!early || !self.may_store_early).then_some(places)
    }

    /// Whether to move the shadow top for the whole call, rather than around each call that needs it.
    fn should_move_top_once(&self, cx: &Context, points: &Points) -> bool {
        let (mut hot, mut all) = (0, 0);
        for (&id, points) in &points.0 {
            let block = &self.function.blocks[id];
            for point in points.iter().filter(|point| point.position % 2 == 0 && point.bytes() > 0) {
                if !is_collect(cx, &block.insts[point.position as usize / 2 - 1]) {
                    all += 1;
                    hot += if block.cold { 0 } else { 1 + usize::from(self.looping.contains(id)) };
                }
            }
        }
        hot > 1 || all > 2 && (hot > 0 || !self.looping.is_empty())
    }
}

fn is_collect(cx: &Context, inst: &Inst) -> bool {
    inst.op == Op::Runtime && inst.name() == Some(cx.collect)
}

/// The lowest slot that is free at every point in these ranges.
fn take_slot(ranges: &[Range], points: &mut Points) -> u32 {
    let mut taken: SmallVec<[u64; 1]> = SmallVec::new();
    for range in ranges {
        for point in points.within(range) {
            taken.resize(taken.len().max(point.used.len()), 0);
            taken.iter_mut().zip(&point.used).for_each(|(all, one)| *all |= one);
        }
    }
    let word = taken.iter().position(|&bits| bits != u64::MAX).unwrap_or(taken.len());
    let bit = taken.get(word).map_or(0, |bits| bits.trailing_ones());
    for range in ranges {
        for point in points.within(range) {
            point.used.resize(point.used.len().max(word + 1), 0);
            point.used[word] |= 1 << bit;
        }
    }
    64 * word as u32 + bit
}

struct Writer<'a, 'b> {
    b: &'a mut Builder<'b>,
    offsets: SecondaryMap<Value, u32>,
    /// The start of the frame, if the top stays above it until the function returns.
    base: Option<Value>,
}

impl Writer<'_, '_> {
    fn write(mut self, mut points: Points, bytes: u32, whole: bool) {
        let blocks = self.b.function.blocks.keys();
        let parameters = points.0.remove(&Function::ENTRY).unwrap_or_default();
        let offsets = &self.offsets;
        self.base = self.b.prologue(|b| {
            if !whole && parameters.is_empty() {
                return None;
            }
            let base = b.global(SHADOW_TOP);
            parameters.iter().flat_map(|point| &point.stores).for_each(|&value| b.store(base, offsets[value], value));
            whole.then(|| {
                let top = b.with(Op::AddI, base, bytes.into());
                b.set_global(SHADOW_TOP, top);
                base
            })
        });
        for block in blocks {
            if let Some(points) = points.0.get(&block) {
                self.b.block = block;
                self.block(points);
            }
        }
        if let Some(base) = self.base {
            self.b.epilogue(|b| b.set_global(SHADOW_TOP, base));
        }
    }

    fn block(&mut self, points: &[Point]) {
        let mut points = points.iter().peekable();
        let insts = std::mem::take(&mut self.b.function.blocks[self.b.block].insts);
        for (index, inst) in insts.into_iter().enumerate() {
            self.b.loc = inst.loc;
            let position = live::position(index);
            if let Some(gap) = points.next_if(|point| point.position < position) {
                self.store(gap);
            }
            match points.next_if(|point| point.position == position) {
                Some(point) => self.call(inst, point),
                None => self.keep(inst),
            }
        }
        points.for_each(|gap| self.store(gap));
    }

    fn keep(&mut self, inst: Inst) {
        self.b.function.blocks[self.b.block].insts.push(inst);
    }

    fn base(&mut self) -> Value {
        self.base.unwrap_or_else(|| self.b.global(SHADOW_TOP))
    }

    fn store(&mut self, point: &Point) {
        for &value in &point.stores {
            let base = self.base();
            self.b.store(base, self.offsets[value], value);
        }
    }

    fn call(&mut self, mut inst: Inst, point: &Point) {
        self.store(point);
        let bytes = point.bytes();
        for slot in (0..bytes / 8).filter(|slot| point.used[*slot as usize / 64] >> (slot % 64) & 1 == 0) {
            if self.b.cx.clears_roots {
                let (base, nothing) = (self.base(), self.b.word(0));
                self.b.store(base, slot * 8, nothing);
            }
        }
        if is_collect(self.b.cx, &inst) {
            let base = self.base();
            inst.args = [self.b.with(Op::AddI, base, bytes.into())][..].into();
            self.keep(inst);
        } else if self.base.is_some() || bytes == 0 {
            self.keep(inst);
        } else {
            let base = self.base();
            let top = self.b.with(Op::AddI, base, bytes.into());
            self.b.set_global(SHADOW_TOP, top);
            self.keep(inst);
            self.b.set_global(SHADOW_TOP, base);
        }
    }
}
