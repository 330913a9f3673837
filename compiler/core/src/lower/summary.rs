//! What a call of a lowered function can do to the heap.
//!
//! Raising allocates and may collect, and most functions can raise. So a summary says whether something
//! happens only on the way to a failure; a caller that just passes the failure on can ignore it then.

use cranelift_entity::EntitySet;
use rustc_hash::FxHashSet;

use super::Context;
use crate::ir::cfg::Cfg;
use crate::ir::{BlockId, FuncId, Function, Inst, Op, Term, Value};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum When {
    #[default]
    Never,
    /// Only in a call that fails.
    Failing,
    Always,
}

#[derive(Clone, Copy, Debug, Default)]
pub struct Summary {
    pub status: bool,
    /// Other than after a poll at its entry.
    pub allocates: When,
    pub collects: When,
    /// The bytes of stack that the caller must charge for it.
    pub hidden_stack: u32,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Activity {
    Allocating,
    Collecting,
}

impl Summary {
    fn when(&mut self, activity: Activity) -> &mut When {
        match activity {
            Activity::Allocating => &mut self.allocates,
            Activity::Collecting => &mut self.collects,
        }
    }
}

/// A function in machine ops that still lacks its roots.
pub struct Draft {
    pub id: FuncId,
    pub function: Function,
    /// The status of every return that succeeds. `None` if any return may, and any status may be handled.
    pub success: Option<Value>,
    /// The statuses that go to a handler. Any other that is not zero is returned at once.
    pub handled: FxHashSet<Value>,
}

impl Draft {
    /// `Failing` means that this function then fails too, without using any value.
    pub fn does(&self, cx: &Context, inst: &Inst, activity: Activity) -> When {
        let happens = match (inst.op, inst.func(), inst.name()) {
            (Op::Call, Some(callee), _) => match *{ cx.summaries[callee] }.when(activity) {
                When::Failing => {
                    let handled = inst.results.first().is_some_and(|status| self.handled.contains(status));
                    return if handled || self.success.is_none() { When::Always } else { When::Failing };
                }
                when => return when,
            },
            (Op::CallIndirect, ..) => true,
            (Op::Runtime, _, Some(name)) if activity == Activity::Collecting => name == cx.collect,
            (Op::Runtime, _, Some(name)) => cx.allocating.contains(&name),
            (Op::VariantListCreate | Op::VariantListResize, ..) => activity == Activity::Allocating,
            _ => false,
        };
        if happens { When::Always } else { When::Never }
    }

    pub fn can_fail(&self) -> bool {
        let mut terms = self.function.blocks.values().map(|block| &block.term);
        terms.any(|term| matches!(term, Term::Return(values) if values.first().copied() != self.success))
    }

    /// The blocks from which the function can return without failing.
    fn succeeding(&self) -> EntitySet<BlockId> {
        let cfg = Cfg::new(&self.function);
        let succeeds = |&block: &BlockId| match &self.function.blocks[block].term {
            Term::Return(values) => self.success.is_none_or(|success| values.first() == Some(&success)),
            _ => false,
        };
        let mut open: Vec<BlockId> = cfg.order.iter().copied().filter(succeeds).collect();
        let mut found = EntitySet::new();
        while let Some(block) = open.pop() {
            if found.insert(block) {
                open.extend(&cfg.preds[block]);
            }
        }
        found
    }
}

/// Finds and records when a group of functions that call each other does something.
pub fn settle(cx: &mut Context, group: &[Draft], activity: Activity) -> When {
    let succeeding: Vec<_> = group.iter().map(Draft::succeeding).collect();
    let mut known = When::Never;
    loop {
        let mut found = known;
        for (draft, succeeding) in group.iter().zip(&succeeding) {
            for (id, block) in draft.function.blocks.iter() {
                let most = if succeeding.contains(id) { When::Always } else { When::Failing };
                found = block.insts.iter().map(|inst| draft.does(cx, inst, activity).min(most)).fold(found, When::max);
            }
        }
        group.iter().for_each(|draft| *cx.summaries[draft.id].when(activity) = found);
        if found == known || found == When::Always {
            return found;
        }
        known = found;
    }
}
