//! The op table, for readers. `docs/ir.md` ends with it.

use crate::ir::{AttrKind, Effects, Level, Op, Slot, Type};

pub struct OpEntry {
    pub name: &'static str,
    /// The stages in which it may stand.
    pub stages: &'static str,
    /// Such as `[name] (object) -> object`.
    pub signature: String,
    pub effects: String,
    pub doc: &'static str,
}

const EFFECTS: [(Effects, &str); 5] = [
    (Effects::READS, "reads"),
    (Effects::WRITES, "writes"),
    (Effects::RAISES, "raises"),
    (Effects::CREATES, "creates"),
    (Effects::GUARDED, "guarded"),
];

pub fn op_entries() -> impl Iterator<Item = OpEntry> {
    Op::ALL.iter().map(|&op| {
        let info = op.info();
        let attribute = match info.attr {
            AttrKind::None => String::new(),
            kind => format!("[{kind:?}] ").to_lowercase(),
        };
        let effects: Vec<_> = EFFECTS.iter().filter(|it| op.effects().has(it.0)).map(|it| it.1).collect();
        OpEntry {
            name: info.name,
            stages: match info.level {
                Level::Common => "In any stage",
                Level::Dynamic => "Only in `parsed`",
                Level::Python => "Until lowering",
                Level::Machine => "On machine types",
            },
            signature: format!("{attribute}({}) -> ({})", slots(info.operands), slots(info.results)),
            effects: if effects.is_empty() { "pure".into() } else { effects.join(", ") },
            doc: info.doc.trim(),
        }
    })
}

fn slots(slots: &[Slot]) -> String {
    let name = |slot: &Slot| match *slot {
        Slot::Is(Type::Var) => "variable".into(),
        Slot::Is(ty) => crate::ir::text::type_name(ty).replace("!iree_pydm.", "").replace("!iree.", ""),
        Slot::Any => "any".into(),
        Slot::Rest => "...".into(),
    };
    slots.iter().map(name).collect::<Vec<String>>().join(", ")
}
