//! The `class` statement.

use indexmap::IndexSet;
use rustpython_parser::ast::{self, Ranged};

use super::Builder;
use super::names::Slot;
use crate::front::scopes::{Kind, Place, ScopeId};
use crate::front::syntax::TypeParameter;
use crate::ir::{Const, Object, Op, Value, Values};

impl<'a> Builder<'a, '_> {
    pub(super) fn class_statement(&mut self, node: &'a ast::StmtClassDef) {
        if self.is_core() {
            self.invalid("the core declares its classes at the top level");
            return;
        }
        let id = self.scope_of(node.range, Kind::Class);
        let scope = &self.scopes.all[id];
        self.decorated(&node.name, &node.decorator_list.iter().collect::<Vec<_>>(), |this| {
            this.generic(&node.type_params, |this, parameters| {
                let body = this.implicit_function(id, &node.name, &["namespace"], |this, namespace| {
                    this.class_body(node, id, namespace[0]);
                });
                let (name, mut bases) = (this.string(&node.name), this.tuple(&node.bases));
                if let Some(parameters) = parameters {
                    let generic = this.library("generic_base", &[parameters]);
                    let generic = this.op(Op::MakeTuple, &[generic]);
                    bases = this.named(Op::ApplyBinary, "add", &[bases, generic]);
                }
                let keywords = this.keyword_dict(&node.keywords, body);
                let annotated = scope.annotations.iter().map(|(name, _)| scope.mangle(name));
                let slots: IndexSet<_> = annotated.chain(scope.stored.iter().map(Into::into)).collect();
                let slots = slots.iter().map(|name| this.module.heap.str(name)).collect();
                let slots = this.module.heap.add(Object::Tuple(slots));
                let slots = this.constant(slots);
                this.library("build_class", &[body, name, bases, keywords, slots])
            })
        });
    }

    fn class_body(&mut self, node: &'a ast::StmtClassDef, id: ScopeId, namespace: Value) {
        let scope = &self.scopes.all[id];
        let (table, class) = (scope.variables[0], scope.variables[1]);
        if self.scopes.variables[table].captured {
            self.open_variable(table);
            self.store_variable(table, namespace);
        } else {
            self.frame.slots.insert(table, Slot::Fixed(namespace));
        }
        if self.scopes.variables[class].captured {
            self.open_variable(class);
        }
        let module = self.named(Op::LoadGlobal, "__name__", &[]);
        self.store_member(namespace, "__module__", module);
        let qualname = self.string(&scope.qualname);
        self.store_member(namespace, "__qualname__", qualname);
        let is_inspected = self.is_user() && self.finder.wishes.class_details;
        if is_inspected {
            let start = node.decorator_list.first().map_or(node.start(), Ranged::start);
            let line = self.count(self.file.position(start.into()).0 as usize);
            self.store_member(namespace, "__firstlineno__", line);
        }
        if !self.is_ours() && !node.type_params.is_empty() {
            let parameters = self.own_type_parameters(node);
            self.store_member(namespace, "__type_params__", parameters);
        }
        self.open_annotations();
        if let Some(doc) = self.docstring(&node.body) {
            let doc = self.constant(Const::Str(doc));
            self.store_member(namespace, "__doc__", doc);
        }
        self.block(&node.body);
        if let Some(annotate) = self.annotate_function(&scope.annotations) {
            self.store_member(namespace, "__annotate_func__", annotate);
        }
        if is_inspected {
            let names = scope.static_attributes.iter().map(|name| self.module.heap.str(name)).collect();
            let names = self.module.heap.add(Object::Tuple(names));
            let names = self.constant(names);
            self.store_member(namespace, "__static_attributes__", names);
        }
        if let Some(&Slot::Cell(cell, _)) = self.frame.slots.get(&class) {
            self.give(cell);
        }
    }

    /// A tuple of the class's type parameters, as its body sees them.
    fn own_type_parameters(&mut self, node: &ast::StmtClassDef) -> Value {
        let mut parameters = Values::new();
        for parameter in &node.type_params {
            if let Place::Namespace { outer: Some(variable), .. } = self.place(TypeParameter::from(parameter).name) {
                parameters.push(self.load_variable(variable));
            }
        }
        self.op(Op::MakeTuple, &parameters)
    }
}
