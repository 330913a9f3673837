//! Annotations, which a function computes when they are asked for.

use rustpython_parser::ast::{self, Expr, Ranged};

use super::Builder;
use crate::front::scopes::{EXECUTED, Kind, ScopeId, Scopes};
use crate::front::syntax;
use crate::ir::{Op, Value};

/// `annotationlib.Format.STRING`
const STRING_FORMAT: usize = 4;

impl<'a> Builder<'a, '_> {
    /// Whether the code runs only if the program asks for an annotation or for the value of an alias.
    pub(super) fn is_lazy(&self) -> bool {
        self.scopes.all[self.scopes.frame(self.frame.scope)].kind == Kind::Lazy
    }

    /// The `__annotate__` of the current node, if it has one.
    pub(super) fn annotate_function(&mut self, annotations: &[(&'a str, &'a Expr)]) -> Option<Value> {
        let scope = self.scopes.of(self.range, Kind::Lazy).filter(|_| !annotations.is_empty())?;
        Some(self.implicit_function(scope, "__annotate__", &["format"], |this, format| {
            if !this.textual_annotations {
                let (textual, evaluated, string) = (this.new_block(), this.new_block(), this.count(STRING_FORMAT));
                let is_textual = this.op(Op::Is, &[format[0], string]);
                this.branch(is_textual, textual, evaluated);
                this.enter(evaluated);
                this.give_annotations(annotations, Self::type_expression);
                this.enter(textual);
            }
            this.give_annotations(annotations, |this, annotation| match syntax::string_of(annotation) {
                Some(_) if !this.textual_annotations => this.expression(annotation),
                _ => this.string(&syntax::unparse(this.file, annotation)),
            });
        }))
    }

    /// An annotation or a type parameter's default, which may be `*Ts`.
    pub(super) fn type_expression(&mut self, expression: &'a Expr) -> Value {
        let Expr::Starred(starred) = expression else { return self.expression(expression) };
        let iterable = self.expression(&starred.value);
        self.unpack(iterable, 1, None)[0]
    }

    fn give_annotations(&mut self, annotations: &[(&'a str, &'a Expr)], lower: impl Fn(&mut Self, &'a Expr) -> Value) {
        let dict = self.op(Op::MakeDict, &[]);
        for &(name, annotation) in annotations {
            let skipped = self.scopes.conditional.contains(&annotation.range()).then(|| self.new_block());
            if let Some(skipped) = skipped {
                let arguments = [self.load_name(EXECUTED), self.count(annotation.start().into())];
                let has_run = self.library_test("annotation_has_run", &arguments);
                self.require(has_run, skipped);
            }
            let operands = [dict, self.string(&self.mangle(name)), lower(self, annotation)];
            self.run(Op::NameSet, &operands);
            skipped.into_iter().for_each(|skipped| self.fall_into(skipped));
        }
        self.give(dict);
    }

    fn keeps_annotations(&self, scope: ScopeId) -> bool {
        let is_wanted = scope != Scopes::MODULE || self.finder.wishes.module_annotations;
        !self.is_ours() && is_wanted && !self.scopes.all[scope].annotations.is_empty()
    }

    /// Starts the body of a class or module.
    pub(super) fn open_annotations(&mut self) {
        let (id, scope) = (self.frame.scope, &self.scopes.all[self.frame.scope]);
        if !self.keeps_annotations(id) {
            return;
        }
        if self.textual_annotations {
            let dict = self.op(Op::MakeDict, &[]);
            self.store_name("__annotations__", dict);
        }
        if id == Scopes::MODULE {
            if !self.textual_annotations {
                let executed = self.op(Op::MakeList, &[]);
                self.store_name(EXECUTED, executed);
                let annotate = self.annotate_function(&scope.annotations);
                annotate.into_iter().for_each(|annotate| self.store_name("__annotate__", annotate));
            }
        } else if self.scopes.variables[scope.variables[2]].captured {
            self.open_variable(scope.variables[2]);
            let executed = self.op(Op::MakeList, &[]);
            self.store_variable(scope.variables[2], executed);
        }
    }

    /// Notes that an annotated assignment has run.
    pub(super) fn note_annotation(&mut self, node: &'a ast::StmtAnnAssign) {
        let (id, scope) = (self.frame.scope, &self.scopes.all[self.frame.scope]);
        let Some(name) = syntax::annotated_name(node).filter(|_| self.keeps_annotations(id)) else { return };
        if self.textual_annotations {
            let text = syntax::unparse(self.file, &node.annotation);
            let operands = [self.load_name("__annotations__"), self.string(&self.mangle(name)), self.string(&text)];
            self.run(Op::SetItem, &operands);
        }
        let executed = match id {
            _ if !self.scopes.conditional.contains(&node.annotation.range()) => return,
            Scopes::MODULE if self.textual_annotations => return,
            Scopes::MODULE => self.load_name(EXECUTED),
            _ => self.load_variable(scope.variables[2]),
        };
        let place = self.count(node.annotation.start().into());
        self.library("note_annotation", &[executed, place]);
    }
}
