//! Statuses: where a failure goes, and the traceback lines that it gains on the way.

use rustc_hash::FxHashSet;

use super::Context;
use super::builder::target;
use super::convert::{Operand, Repr};
use super::summary::Draft;
use super::translate::Translator;
use crate::ir::{Attr, BlockId, Const, Function, Inst, Loc, Op, Target, Term, Type, Value};

/// As a `u32`, more frames than any chain of inlined calls has.
const ALL_FRAMES: i32 = -1;

#[derive(Default)]
pub struct Failures<'a> {
    /// The handler of the current op, with the location of its `try`.
    pub handler: Option<(&'a Target, Loc)>,
    /// The statuses that go to a handler.
    pub handled: FxHashSet<Value>,
    /// Returns the status that it is given.
    exit: Option<BlockId>,
    /// Takes a status and a site, and adds the site to the traceback before it exits.
    unwind: Option<BlockId>,
}

impl Translator<'_> {
    /// Goes on only if the status is zero.
    pub fn check(&mut self, status: Value) {
        let failed = self.failure_target(status);
        self.b.leave_if(status, failed);
    }

    pub fn fail(&mut self, inst: &Inst) -> Option<Operand> {
        let status = self.arg(inst, 0);
        let status = if status.is_held_as(Repr::Variant) { Operand::small(self.b.raw(status)) } else { status };
        let status = self.b.convert(status, Repr::I32);
        let failed = self.failure_target(status);
        self.stop(Term::Jump(failed));
        None
    }

    /// Ends the block early. The rest of the input's block goes where nothing reaches it.
    pub fn stop(&mut self, term: Term) {
        self.b.end(term);
        self.b.block = self.b.cold_block();
    }

    fn failure_target(&mut self, status: Value) -> Target {
        let locations = &self.b.cx.module.locations;
        let Some((handler, try_loc)) = self.failures.handler else {
            if locations.chain(self.b.loc).all(|span| span.frame.is_none()) {
                return target(self.exit(), &[status]);
            }
            return target(self.unwind(), &[status, self.site()]);
        };
        self.failures.handled.insert(status);
        // The frames that called the handler's function go on running, so they gain no line.
        let callers = locations.chain(try_loc).skip(1).filter(|span| span.frame.is_some()).count();
        let frames = locations.chain(self.b.loc).filter(|span| span.frame.is_some()).count().saturating_sub(callers);
        if frames == 0 {
            return self.edge(handler);
        }
        let landing = self.b.cold_block();
        let current = std::mem::replace(&mut self.b.block, landing);
        let args = [self.site(), self.b.i32(frames as u32)];
        self.b.runtime("trace_push", &args, &[]);
        let handler = self.target(handler);
        self.b.end(Term::Jump(handler));
        self.b.block = current;
        landing.into()
    }

    /// A constant without a value, which `resolve_sites` fills in if the path to it survives.
    pub fn site(&mut self) -> Value {
        self.b.function.push1(Function::ENTRY, Op::Constant, Attr::None, &[], Type::I32, self.b.loc)
    }

    fn exit(&mut self) -> BlockId {
        *self.failures.exit.get_or_insert_with(|| {
            let exit = self.b.cold_block();
            let status = self.b.function.add_param(exit, Type::I32);
            self.b.within(exit, |b| b.return_failure(status));
            exit
        })
    }

    fn unwind(&mut self) -> BlockId {
        let exit = self.exit();
        *self.failures.unwind.get_or_insert_with(|| {
            let unwind = self.b.cold_block();
            let [status, site] = [(); 2].map(|()| self.b.function.add_param(unwind, Type::I32));
            self.b.within(unwind, |b| {
                let frames = b.i32(ALL_FRAMES);
                b.runtime("trace_push", &[site, frames], &[]);
                b.jump(exit, &[status]);
            });
            unwind
        })
    }
}

pub fn resolve_sites(cx: &mut Context, function: &mut Function) {
    for inst in function.blocks[Function::ENTRY].insts.iter_mut().filter(|inst| inst.attr == Attr::None) {
        inst.attr = Attr::Const(Const::Int(cx.data.site(&cx.module.heap, &cx.module.locations, inst.loc).into()));
    }
}

pub fn remove_status(function: &mut Function) {
    function.results.remove(0);
    for block in function.blocks.values_mut() {
        if let Term::Return(values) = &mut block.term {
            values.remove(0);
        }
    }
}

/// Replaces `if status: return status` before a plain return with one return of that status.
pub fn pass_statuses_on(draft: &mut Draft) {
    let blocks = &mut draft.function.blocks;
    for id in blocks.keys() {
        let Term::Branch(status, [failed, next]) = &blocks[id].term else { continue };
        let (exit, rest) = (&blocks[failed.block], &blocks[next.block]);
        let (Term::Return(failure), Term::Return(success)) = (&exit.term, &rest.term) else { continue };
        let returned =
            exit.params.iter().position(|&param| param == failure[0]).map_or(failure[0], |at| failed.args[at]);
        let only_return = exit.insts.is_empty() && rest.insts.is_empty() && rest.params.is_empty();
        if only_return && returned == *status && Some(success[0]) == draft.success {
            let mut values = success.clone();
            values[0] = *status;
            blocks[id].term = Term::Return(values);
        }
    }
}
