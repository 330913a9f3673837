//! Which functions can lead to which, and so which take part in recursion.

use cranelift_entity::{EntityRef, EntitySet, PrimaryMap};

use super::{FuncId, Function, Inst, Op, cfg};

pub struct CallGraph {
    /// Each cycle of calls, or single function, after all that it calls.
    pub components: Vec<Vec<FuncId>>,
    pub is_recursive: EntitySet<FuncId>,
    /// Python frames that count toward the recursion limit: those that can lead to a recursive one.
    pub counts_depth: EntitySet<FuncId>,
}

impl CallGraph {
    /// `is_indirect` picks the functions that any `invoke` may call, and the generators that any resumption may reach.
    pub fn new(funcs: &PrimaryMap<FuncId, Function>, is_indirect: impl Fn(FuncId) -> bool) -> Self {
        // Two more nodes stand for any function in the table, and for any generator.
        let count = funcs.len();
        let callee = |inst: &Inst| match (inst.op, inst.func()) {
            (Op::Call | Op::GeneratorResume, Some(func)) => Some(func.index()),
            (Op::Invoke | Op::InvokeMethod | Op::InvokeUnpacked | Op::CallIndirect, _) => Some(count),
            (Op::GeneratorResume, None) => Some(count + 1),
            _ => None,
        };
        let mut edges: Vec<Vec<usize>> =
            funcs.values().map(|function| function.insts().filter_map(callee).collect()).collect();
        edges.resize(count + 2, Vec::new());
        for (func, function) in funcs.iter().filter(|found| is_indirect(found.0)) {
            edges[count + usize::from(function.traits.generator)].push(func.index());
        }
        let (mut components, mut is_recursive, mut counts_depth) = (Vec::new(), EntitySet::new(), EntitySet::new());
        let mut leads_deep = vec![false; edges.len()];
        for mut component in cfg::components(&edges) {
            let is_cycle = cfg::is_cycle(&component, &edges);
            let is_counted = |&node: &usize| node < count && funcs[FuncId::new(node)].traits.counted;
            let is_deep = is_cycle && component.iter().any(is_counted)
                || component.iter().flat_map(|&node| &edges[node]).any(|&next| leads_deep[next]);
            component.iter().for_each(|&node| leads_deep[node] = is_deep);
            counts_depth
                .extend(component.iter().filter(|node| is_deep && is_counted(node)).map(|&node| FuncId::new(node)));
            component.retain(|&node| node < count);
            let members: Vec<FuncId> = component.into_iter().rev().map(FuncId::new).collect();
            is_recursive.extend(members.iter().copied().filter(|_| is_cycle));
            components.push(members);
        }
        Self { components, is_recursive, counts_depth }
    }
}
