//! What the linker fills in for imports that happen by name: the table of modules, and `builtins`.

use super::Linker;
use crate::ir::{Const, Module, ObjId, Object, Text};

impl Linker<'_> {
    /// Enters a module in the dict behind `sys.modules`, which is linked only if something reads it.
    pub(super) fn list_module(&mut self, module: &mut Module, name: &str, object: ObjId) {
        let Some(Const::Obj(cell)) = self.library.resolve(module, "linked_modules") else { return };
        if module.heap.word(cell, 0) == Const::None {
            let table = module.heap.add(Object::Dict(Vec::new()));
            module.heap.set_word(cell, 0, table);
        }
        let name = module.heap.intern(name);
        let entry = module.heap.named_entry(name, Const::Obj(object));
        let table = module.heap.word(cell, 0).as_obj();
        if let Some(Object::Dict(entries)) = table.map(|table| &mut module.heap.objects[table]) {
            entries.push(entry);
        }
    }

    pub(super) fn fill_builtins(&mut self, module: &mut Module) {
        let mut names = self.library.public_names();
        names.sort();
        for name in names {
            let (value, name) = (self.library.public(module, &name), module.heap.intern(&name));
            self.global(module, "builtins", name, value.unwrap_or(Const::Unbound));
        }
    }

    /// The variable of `builtins` that a read of this global falls back on, if the program may have assigned it.
    pub(super) fn builtins_variable(&mut self, module: &mut Module, global: Const, name: Text) -> Option<Const> {
        let is_own = global.as_obj().is_some_and(|cell| self.assigned.contains(cell));
        (self.patches_builtins && !is_own).then(|| self.global(module, "builtins", name, Const::Unbound))
    }
}
