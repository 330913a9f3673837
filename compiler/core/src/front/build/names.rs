//! Reading, assigning and deleting names.

use std::borrow::Cow;

use super::Builder;
use crate::front::scopes::{Place, ScopeId, VariableId};
use crate::ir::{Attr, Const, Op, Type, Value};

/// Where a frame keeps a variable. The number is its bit in `Assigned`.
#[derive(Clone, Copy)]
pub enum Slot {
    Local(Value, usize),
    Cell(Value, usize),
    /// The cell of an enclosing function.
    Captured(Value),
    /// A class body's namespace, which nothing assigns.
    Fixed(Value),
    /// The `*args` of a variadic function.
    Arguments(Value),
}

impl Builder<'_, '_> {
    pub(super) fn mangle<'n>(&self, name: &'n str) -> Cow<'n, str> {
        self.scopes.all[self.frame.scope].mangle(name)
    }

    pub(super) fn place(&self, name: &str) -> Place {
        self.scopes.all[self.frame.scope].place(&self.mangle(name))
    }

    /// Makes room for the variables of a scope.
    pub(super) fn open_scope(&mut self, scope: ScopeId) {
        self.frame.scope = scope;
        self.scopes.all[scope].variables.iter().for_each(|&variable| self.open_variable(variable));
    }

    pub(super) fn open_variable(&mut self, id: VariableId) {
        if matches!(self.frame.slots.get(&id), Some(Slot::Arguments(_))) {
            return;
        }
        let (variable, bit) = (&self.scopes.variables[id], self.frame.bits);
        self.frame.bits += 1;
        let slot = if variable.captured {
            let unbound = self.constant(Const::Unbound);
            Slot::Cell(self.op(Op::CellNew, &[unbound]), bit)
        } else {
            Slot::Local(self.new_variable(&variable.name), bit)
        };
        self.frame.slots.insert(id, slot);
    }

    /// The cells that a scope captures.
    pub(super) fn cells(&mut self, scope: ScopeId) -> Vec<Value> {
        let free = &self.scopes.all[scope].free;
        let cell = |variable| match self.frame.slots.get(variable) {
            Some(&(Slot::Cell(cell, _) | Slot::Captured(cell))) => cell,
            _ => self.invalid("a closure cannot capture the arguments of a variadic function"),
        };
        free.iter().map(cell).collect()
    }

    /// Takes the function object as the next parameter, and reads its cells.
    pub(super) fn open_closure(&mut self, scope: ScopeId) {
        let free = &self.scopes.all[scope].free;
        if !free.is_empty() {
            let closure = self.new_parameter();
            for (index, &variable) in (0..).zip(free) {
                let cell = self.op_with(Op::ClosureGet, Attr::Index(index), &[closure]);
                self.frame.slots.insert(variable, Slot::Captured(cell));
            }
        }
    }

    /// The variable's value, which may be unbound.
    pub(super) fn peek(&mut self, variable: VariableId) -> Value {
        match self.frame.slots.get(&variable).copied() {
            Some(Slot::Local(slot, _)) => self.op(Op::LoadVar, &[slot]),
            Some(Slot::Cell(cell, _) | Slot::Captured(cell)) => self.op(Op::CellGet, &[cell]),
            Some(Slot::Fixed(value)) => value,
            Some(Slot::Arguments(_)) | None => self.invalid("a variadic function can only pass its arguments on"),
        }
    }

    pub(super) fn load_variable(&mut self, variable: VariableId) -> Value {
        let (value, name) = (self.peek(variable), &self.scopes.variables[variable].name);
        match self.frame.slots.get(&variable) {
            _ if self.is_core() => value,
            Some(&(Slot::Local(_, bit) | Slot::Cell(_, bit)))
                if self.frame.assigned.as_ref().is_some_and(|assigned| !assigned.has(bit)) =>
            {
                self.named(Op::CheckBound, name, &[value])
            }
            Some(Slot::Captured(_)) => {
                let name = self.string(name);
                self.library("check_free", &[value, name])
            }
            _ => value,
        }
    }

    pub(super) fn store_variable(&mut self, variable: VariableId, mut value: Value) {
        let slot = self.frame.slots.get(&variable).copied();
        match slot {
            Some(Slot::Local(slot, _)) => {
                if self.is_user() && self.type_of(value) != Type::OBJECT {
                    value = self.op(Op::Box, &[value]);
                }
                self.run(Op::StoreVar, &[slot, value]);
            }
            Some(Slot::Cell(cell, _) | Slot::Captured(cell)) => self.run(Op::CellSet, &[cell, value]),
            _ => _ = self.invalid("a variadic function can only pass its arguments on"),
        }
        if let (Some(Slot::Local(_, bit) | Slot::Cell(_, bit)), Some(assigned)) = (slot, &mut self.frame.assigned)
            && !self.scopes.variables[variable].deleted
        {
            assigned.add(bit);
        }
    }

    pub(super) fn load_name(&mut self, name: &str) -> Value {
        let key = self.mangle(name);
        match self.place(name) {
            _ if name == "__debug__" => self.constant(Const::Bool(true)),
            Place::Global => self.load_global(&key, true),
            Place::Variable(variable) => self.load_variable(variable),
            Place::Namespace { table, outer, bound } => {
                let (absent, (join, result)) = (self.new_block(), self.new_join());
                let arguments = [self.peek(table), self.string(&key)];
                let found = self.library("namespace_get", &arguments);
                self.require_bound(found, absent);
                self.jump_with(join, found);
                self.enter(absent);
                let value = match outer {
                    Some(variable) => self.load_variable(variable),
                    None => self.load_global(&key, !bound),
                };
                self.jump_with(join, value);
                self.enter(join);
                result
            }
        }
    }

    fn load_global(&mut self, name: &str, may_refuse: bool) -> Value {
        if self.is_core() || self.scopes.core_names.contains_key(name) {
            return self.load_core(name);
        }
        if may_refuse {
            self.check_builtin(name);
        }
        self.named(Op::LoadGlobal, name, &[])
    }

    pub(super) fn store_name(&mut self, name: &str, value: Value) {
        let key = self.mangle(name);
        match self.place(name) {
            _ if name == "__debug__" => _ = self.invalid("cannot assign to __debug__"),
            Place::Global if self.is_core() || self.scopes.core_names.contains_key(name) => {
                self.store_core(name, value)
            }
            Place::Global => self.run_named(Op::StoreGlobal, &key, &[value]),
            Place::Variable(variable) => self.store_variable(variable, value),
            Place::Namespace { table, .. } => {
                let table = self.peek(table);
                self.store_member(table, &key, value);
            }
        }
    }

    pub(super) fn store_member(&mut self, namespace: Value, name: &str, value: Value) {
        let name = self.string(name);
        self.library("namespace_set", &[namespace, name, value]);
    }

    pub(super) fn delete_name(&mut self, name: &str) {
        let key = self.mangle(name);
        match self.place(name) {
            Place::Global if self.is_core() => _ = self.invalid("the core cannot delete a global"),
            Place::Global => self.run_named(Op::DelGlobal, &key, &[]),
            Place::Variable(variable) => {
                self.load_variable(variable);
                self.clear_name(name);
            }
            Place::Namespace { table, .. } => {
                let arguments = [self.peek(table), self.string(&key)];
                self.library("namespace_del", &arguments);
            }
        }
    }

    /// Unbinds a name, whether it is bound or not.
    pub(super) fn clear_name(&mut self, name: &str) {
        if let Place::Variable(variable) = self.place(name) {
            let unbound = self.typed(Op::Constant, Attr::Const(Const::Unbound), &[], Type::OBJECT);
            self.store_variable(variable, unbound);
        } else {
            let none = self.none();
            self.store_name(name, none);
            self.delete_name(name);
        }
    }
}
