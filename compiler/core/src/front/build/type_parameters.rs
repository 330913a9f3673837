//! Type parameters and the `type` statement.

use rustpython_parser::ast::{self, Expr, Ranged};

use super::Builder;
use crate::front::scopes::Kind;
use crate::front::syntax::{self, TypeParameter};
use crate::ir::{Op, Value, Values};

impl<'a> Builder<'a, '_> {
    /// Lowers something in the scope of the current node's type parameters. It is given a tuple of them, if any.
    pub(super) fn generic(
        &mut self,
        parameters: &'a [ast::TypeParam],
        make: impl FnOnce(&mut Self, Option<Value>) -> Value,
    ) -> Value {
        let Some(scope) = self.scopes.of(self.range, Kind::TypeParameters) else { return make(self, None) };
        let outer = self.frame.scope;
        self.open_scope(scope);
        let values: Values = parameters.iter().map(|parameter| self.type_parameter(parameter.into())).collect();
        let values = self.op(Op::MakeTuple, &values);
        let made = make(self, Some(values));
        self.frame.scope = outer;
        made
    }

    fn type_parameter(&mut self, parameter: TypeParameter<'a>) -> Value {
        let TypeParameter { name, stars, bound, default, .. } = parameter;
        let (maker, text) = (["make_type_var", "make_type_var_tuple", "make_param_spec"][stars], self.string(name));
        let value = self.library(maker, &[text]);
        let bound = bound.map(|bound| (if bound.is_tuple_expr() { "constraints" } else { "bound" }, bound));
        for (part, expression) in bound.into_iter().chain(default.map(|default| ("default", default))) {
            let arguments = [value, self.string(part), self.deferred(name, expression)];
            self.library("defer_type_part", &arguments);
        }
        self.store_name(name, value);
        value
    }

    /// A function without parameters that computes the expression.
    fn deferred(&mut self, name: &str, expression: &'a Expr) -> Value {
        self.implicit_function(self.scope_of(expression.range(), Kind::Lazy), name, &[], |this, _| {
            let value = this.type_expression(expression);
            this.give(value);
        })
    }

    pub(super) fn type_alias(&mut self, node: &'a ast::StmtTypeAlias) {
        let name = syntax::name_of(&node.name).unwrap_or_default();
        let alias = self.generic(&node.type_params, |this, parameters| {
            let parameters = parameters.unwrap_or_else(|| this.op(Op::MakeTuple, &[]));
            let arguments = [this.string(name), this.deferred(name, &node.value), parameters];
            this.library("make_type_alias", &arguments)
        });
        self.store_name(name, alias);
    }
}
