//! Names inferred types as a Python programmer would write them.

use cranelift_entity::EntityRef;
use pydm_wasm_runtime::abi::class;

use super::lattice::{Atom, Class, Ty};
use super::store::{Key, Store};
use super::{Inference, Role};
use crate::ir::{Module, Op};

/// Containers can hold themselves.
const MAX_DEPTH: u8 = 3;
const MAX_ITEMS: u32 = 8;

/// Adds, to each of the module's probes, the types that reach it in any clone.
pub(super) fn probes(inference: &mut Inference, module: &mut Module) {
    if module.probes.is_empty() {
        return;
    }
    let Inference { specs, bodies, store, .. } = inference;
    for spec in specs.values().filter(|spec| spec.role == Role::Body) {
        for (id, block) in bodies[spec.func].iter().flat_map(|body| &body.function.blocks) {
            let completed = spec.facts.completed.get(id.index()).copied().flatten().unwrap_or(0);
            for inst in block.insts.iter().take(completed as usize).filter(|inst| inst.op == Op::Box) {
                if let Some(found) = module.probes.get_mut(&inst.loc) {
                    found.extend(alternatives(store, &spec.facts.types[inst.result().index()], MAX_DEPTH));
                }
            }
        }
    }
}

fn alternatives(store: &mut Store, ty: &Ty, depth: u8) -> Vec<String> {
    let mut names: Vec<String> = ty.atoms().iter().filter_map(|&atom| name(store, atom, depth)).collect();
    names.sort();
    names.dedup();
    names
}

/// `None` for unbound.
fn name(store: &mut Store, atom: Atom, depth: u8) -> Option<String> {
    if atom == Atom::NONE {
        return Some("None".into());
    }
    let Class::Static(class) = store.class_of(atom)? else { return Some("object".into()) };
    let name = store.heap.string(store.heap.word(class, class::NAME).as_str()?);
    let (Atom::Obj(shape, site), 1..) = (atom, depth) else { return Some(name) };
    let (keys, suffix) = match store.tuple_length(shape) {
        _ if class == store.known.list => (vec![Key::All], ""),
        _ if class == store.known.dict => (vec![Key::Keys, Key::All], ""),
        _ if class != store.known.tuple => return Some(name),
        (length @ 1..=MAX_ITEMS, false) => ((0..length).map(Key::Index).collect(), ""),
        _ => (vec![Key::All], ", ..."),
    };
    let part = |key| {
        let held = store.peek(site, key);
        alternatives(store, &held, depth - 1).join(" | ")
    };
    let parts: Vec<String> = keys.into_iter().map(part).collect();
    Some(if parts.iter().any(String::is_empty) { name } else { format!("{name}[{}{suffix}]", parts.join(", ")) })
}
