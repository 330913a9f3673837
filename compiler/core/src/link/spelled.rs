//! The names and strings in the user's code, which decide what parts of the data model it could notice.

use rustc_hash::FxHashSet;

use crate::ir::{Const, Function, Module, Op, Text};

#[derive(Default)]
pub(super) struct Spelled {
    imports: FxHashSet<String>,
    /// The attributes that it reads.
    attributes: FxHashSet<String>,
    strings: FxHashSet<String>,
    /// Globals, and the attributes that it writes.
    others: FxHashSet<String>,
}

impl Spelled {
    /// This comes before linking, while the module holds only the user's functions.
    pub fn of(module: &Module) -> Self {
        let (mut spelled, mut seen) = (Self::default(), FxHashSet::<(Op, Text)>::default());
        for inst in module.funcs.values().flat_map(Function::insts) {
            let text = inst.name().or(inst.constant().and_then(Const::as_str));
            let Some(text) = text.filter(|&text| seen.insert((inst.op, text))) else { continue };
            let set = match inst.op {
                Op::Import | Op::ModuleRef => &mut spelled.imports,
                Op::GetAttr | Op::LoadMethod => &mut spelled.attributes,
                Op::Constant => &mut spelled.strings,
                _ => &mut spelled.others,
            };
            set.insert(module.heap.string(text));
        }
        spelled
    }

    pub fn imports(&self, name: &str) -> bool {
        self.imports.contains(name)
    }

    /// A string counts too, since it may be on its way to `getattr`.
    pub fn reads(&self, attribute: &str) -> bool {
        self.attributes.contains(attribute) || self.strings.contains(attribute)
    }

    /// Whether it has a string such as `mock.patch` takes.
    pub fn has_path_into(&self, module: &str) -> bool {
        self.strings.iter().any(|text| text.split_once('.').is_some_and(|path| path.0 == module))
    }

    /// Whether one of these stands anywhere, alone or in a dotted name.
    pub fn has_any(&self, words: &[&str]) -> bool {
        let mut all = [&self.imports, &self.attributes, &self.strings, &self.others].into_iter().flatten();
        all.any(|text| text.split('.').any(|word| words.contains(&word)))
    }
}
