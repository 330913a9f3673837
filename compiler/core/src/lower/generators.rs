//! Turns a generator's body into a function that resumes it.
//!
//! The body is first lowered like any function. Then each `yield` becomes a return, after it saves the
//! values that are live across it in the generator object, and a switch at the entry leads back to it.

use pydm_wasm_runtime::abi::{generator, variant};
use rustc_hash::FxHashMap;

use super::Context;
use super::builder::Builder;
use super::convert::Operand;
use super::data::word_offset;
use super::live::{self, Liveness};
use super::shared::{self, DYNAMIC_RESULTS};
use super::summary::{Draft, When};
use super::translate::Translator;
use crate::Diagnostic;
use crate::ir::cfg::Cfg;
use crate::ir::{Attr, BlockId, FuncId, Function, Inst, Op, Target, Term, Type, Value, Values, ssa};

/// What a generator object holds after its fields. Each `yield` uses the slots in its own way.
#[derive(Clone, Default)]
pub struct Frame {
    variants: u32,
    raw: u32,
    /// The types of the body's parameters, which are what an unstarted generator has saved.
    parameters: Vec<Type>,
}

impl Frame {
    fn fit(&mut self, types: impl Iterator<Item = Type> + Clone) {
        let variants = types.clone().filter(|&ty| ty == Type::Variant).count();
        self.variants = self.variants.max(variants as u32);
        self.raw = self.raw.max((types.count() - variants) as u32);
    }

    /// Where values of these types are saved.
    fn offsets(&self, types: impl Iterator<Item = Type>) -> Vec<u32> {
        let mut next = [generator::FIELDS + self.variants, generator::FIELDS];
        types
            .map(|ty| {
                let index = &mut next[usize::from(ty == Type::Variant)];
                *index += 1;
                word_offset(*index - 1)
            })
            .collect()
    }
}

fn constructor_name(cx: &Context, resume: FuncId) -> String {
    format!("{}$new", cx.module.funcs[resume].name)
}

impl Translator<'_> {
    pub fn generator_new(&mut self, inst: &Inst) -> Result<Operand, Diagnostic> {
        let fits = |body: &Function| body.traits.generator && body.params().len() + 2 == inst.args.len();
        let func = inst.func().filter(|&func| fits(&self.sources[func])).ok_or_else(|| self.misplaced(inst))?;
        let mut args = Values::from_slice(&[self.b.instance_tag(self.arg(inst, 0)), self.variant(inst, 1)]);
        args.extend(self.convert_all(&inst.args[2..], self.b.cx.plan.parameters(func, &self.sources[func])));

        // The frame's size is known only when the body is lowered, so the constructor is written last.
        let cx = &mut *self.b.cx;
        let name = constructor_name(cx, cx.plan.output(func));
        let constructor = *cx.shared.entry(name.clone()).or_insert_with(|| cx.module.add(Function::new(name)));
        cx.summaries[constructor].allocates = When::Always;
        Ok(Operand::object(self.b.call(constructor, &args, &[Type::Variant])[0]))
    }

    pub fn generator_resume(&mut self, inst: &Inst) -> Operand {
        let mut args = self.variants(inst);
        if let Some(body) = inst.func() {
            return Operand::object(self.checked_call(self.b.cx.plan.output(body), &args, &[Type::Variant])[0]);
        }
        args.push(self.b.load_number(args[0], generator::ENTRY));
        let results = self.with_site(|this| this.b.push(Op::CallIndirect, Attr::None, &args, &DYNAMIC_RESULTS));
        self.check(results[0]);
        Operand::object(results[1])
    }

    /// Keeps the `yield` as the last op of a block, which passes the sent value to the next.
    pub fn suspend(&mut self, inst: &Inst) -> Operand {
        let value = self.variant(inst, 0);
        let sent = self.b.op(Op::Yield, &[value], Type::Variant);
        let (next, received) = self.b.join(Type::Variant);
        self.b.enter(next, &[sent]);
        Operand::object(received)
    }
}

pub fn make_resumable(cx: &mut Context, draft: &mut Draft) {
    let function = &mut draft.function;
    let (yields, saved) = saved_values(function);
    let parameters = function.params().iter().map(|&param| function.values[param]).collect();
    let mut frame = Frame { parameters, ..Frame::default() };
    frame.fit(frame.parameters.clone().into_iter());
    saved.iter().for_each(|values| frame.fit(values.iter().map(|&value| function.values[value])));

    Builder::edit(cx, function, |b| {
        let parameters = std::mem::take(&mut b.function.blocks[Function::ENTRY].params);
        let [object, sent] = [(); 2].map(|()| b.function.add_param(Function::ENTRY, Type::Variant));
        finish_at_returns(b, object, &frame);

        let start = b.prologue(|b| {
            let address = b.payload(object);
            for (&param, offset) in parameters.iter().zip(frame.offsets(frame.parameters.iter().copied())) {
                b.load(address, offset, b.ty(param));
                b.function.blocks[b.block].insts.last_mut().into_iter().for_each(|load| load.results[0] = param);
            }
            b.block
        });
        let continuations: Vec<Term> = (1..)
            .zip(yields.iter().zip(&saved))
            .map(|(state, (&at, saved))| suspend(b, object, at, state, saved, &frame))
            .collect();

        let mut all_saved = saved.concat();
        all_saved.sort_unstable();
        all_saved.dedup();
        let variables = ssa::demote(&mut b.function, all_saved);
        let mut targets = vec![Target::from(start)];
        for (mut continuation, saved) in continuations.into_iter().zip(&saved) {
            b.block = b.function.add_block();
            targets.push(b.block.into());
            restore(b, object, saved, &variables, &frame);
            continuation.uses_mut().for_each(|received| *received = sent);
            b.end(continuation);
        }

        b.block = b.function.add_block();
        b.function.blocks[Function::ENTRY].term = Term::Jump(b.block.into());
        let state = b.load_number(object, generator::STATE);
        set_state(b, object, generator::RUNNING);
        b.end(Term::Switch(state, targets));
    });
    ssa::promote(function);
    draft.success = None;
    cx.frames.insert(draft.id, frame);
}

/// The blocks that end with a `yield`, and the values that are live across each.
fn saved_values(function: &Function) -> (Vec<BlockId>, Vec<Vec<Value>>) {
    let cfg = Cfg::new(function);
    let ends_with_yield =
        |&block: &BlockId| function.blocks[block].insts.last().is_some_and(|inst| inst.op == Op::Yield);
    let yields: Vec<BlockId> = cfg.order.iter().copied().filter(ends_with_yield).collect();
    let numbers: FxHashMap<BlockId, usize> = yields.iter().copied().zip(0..).collect();
    let mut saved = vec![Vec::new(); yields.len()];
    let mut liveness = Liveness::new(function, &cfg, |_| true);
    for value in std::mem::take(&mut liveness.values) {
        for range in liveness.ranges(value).iter().filter(|range| range.end == live::BEYOND) {
            numbers.get(&range.block).into_iter().for_each(|&number| saved[number].push(value));
        }
    }
    (yields, saved)
}

fn set_state(b: &mut Builder, object: Value, state: i64) {
    let (address, state) = (b.payload(object), b.word(variant::small(state)));
    b.store(address, word_offset(generator::STATE), state);
}

/// Makes the `yield` that ends a block return, and gives the jump that followed it.
fn suspend(b: &mut Builder, object: Value, block: BlockId, state: i64, saved: &[Value], frame: &Frame) -> Term {
    b.block = block;
    let continuation = std::mem::take(&mut b.function.blocks[block].term);
    if let Some(inst) = b.function.blocks[block].insts.pop() {
        b.loc = inst.loc;
        let address = b.payload(object);
        for (&value, offset) in saved.iter().zip(frame.offsets(saved.iter().map(|&value| b.ty(value)))) {
            b.store(address, offset, value);
        }
        set_state(b, object, state);
        let results = [b.i32(0), inst.args[0]];
        b.end(Term::Return(results[..].into()));
    }
    continuation
}

fn restore(b: &mut Builder, object: Value, saved: &[Value], variables: &FxHashMap<Value, Value>, frame: &Frame) {
    let address = b.payload(object);
    for (&value, offset) in saved.iter().zip(frame.offsets(saved.iter().map(|&value| b.ty(value)))) {
        let loaded = b.load(address, offset, b.ty(value));
        b.function.blocks[b.block].insts.push(ssa::store(variables[&value], loaded, b.loc));
    }
}

/// Leads every return, of a result or of a failure, to one block that marks the generator as finished.
fn finish_at_returns(b: &mut Builder, object: Value, frame: &Frame) {
    let finish = b.function.add_block();
    for block in b.function.blocks.values_mut() {
        if let Term::Return(values) = &mut block.term {
            block.term = Term::Jump(Target { block: finish, args: std::mem::take(values) });
        }
    }
    let [status, value] = DYNAMIC_RESULTS.map(|ty| b.function.add_param(finish, ty));
    b.block = finish;
    let (address, none, unbound) = (b.payload(object), b.word(variant::NONE), b.word(variant::UNBOUND));
    let result = b.op(Op::Select, &[status, none, value], Type::Variant);
    b.store(address, word_offset(generator::RESULT), result);
    (0..frame.variants).for_each(|index| b.store(address, word_offset(generator::FIELDS + index), unbound));
    set_state(b, object, generator::FINISHED);
    b.end(Term::Return([status, unbound][..].into()));
}

/// Writes the functions that `generator.new` calls: of a tag, a qualified name and the body's arguments.
pub fn write_constructors(cx: &mut Context) {
    for body in cx.plan.table.clone() {
        let resume = cx.plan.output(body);
        let (Some(&id), Some(frame)) = (cx.shared.get(&constructor_name(cx, resume)), cx.frames.get(&resume).cloned())
        else {
            continue;
        };
        let entry = variant::small(cx.data.table_index(body).into());
        let (mut b, params) =
            Builder::new(cx, &[&[Type::I64, Type::Variant], &frame.parameters[..]].concat(), &[Type::Variant]);
        let mut words = vec![b.word(variant::UNBOUND); generator::FIELDS as usize];
        words[generator::ENTRY as usize] = b.word(entry);
        words[generator::STATE as usize] = b.word(variant::small(generator::UNSTARTED));
        words[generator::RESULT as usize] = b.word(variant::NONE);
        words[generator::QUALNAME as usize] = params[1];
        words.extend(params[2..].iter().filter(|&&param| b.ty(param) == Type::Variant));
        let address = b.new_words(&words, generator::FIELDS + frame.variants, 8 * frame.raw);
        for (&param, offset) in params[2..].iter().zip(frame.offsets(frame.parameters.iter().copied())) {
            if b.ty(param) != Type::Variant {
                b.store(address, offset, param);
            }
        }
        let object = b.pack(address, params[0], Type::Variant);
        b.end(Term::Return([object][..].into()));
        shared::install(id, b);
    }
}
