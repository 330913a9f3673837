//! The `match` statement.

use indexmap::{IndexMap, IndexSet};
use rustpython_parser::ast::{self, Expr, Pattern, Ranged};

use super::Builder;
use crate::front::literal::Literal;
use crate::front::syntax;
use crate::ir::{BlockId, Op, Target, Term, Type, Value, Values};

/// What a pattern binds, once all of it has matched.
type Captures<'a> = IndexMap<&'a str, Value>;

/// The capture or wildcard that makes a pattern match anything.
fn irrefutable_part(pattern: &Pattern) -> Option<&ast::PatternMatchAs> {
    match pattern {
        Pattern::MatchAs(node) => node.pattern.as_deref().map_or(Some(node), irrefutable_part),
        Pattern::MatchOr(node) => node.patterns.iter().find_map(irrefutable_part),
        _ => None,
    }
}

fn is_wildcard(pattern: &Pattern) -> bool {
    matches!(
        pattern,
        Pattern::MatchAs(ast::PatternMatchAs { name: None, pattern: None, .. })
            | Pattern::MatchStar(ast::PatternMatchStar { name: None, .. })
    )
}

impl<'a> Builder<'a, '_> {
    pub(super) fn match_statement(&mut self, node: &'a ast::StmtMatch) {
        // The parser drops the comma of `match x,:`.
        let rest = self.file.slice(node.subject.end().to_usize()..self.file.text.len());
        let is_single = rest.trim_start_matches(|c: char| c.is_whitespace() || c == ')').starts_with(',');
        let subject =
            if is_single { self.tuple(std::slice::from_ref(&node.subject)) } else { self.expression(&node.subject) };
        let end = self.new_block();
        for (index, case) in node.cases.iter().enumerate() {
            if case.guard.is_none() && index + 1 < node.cases.len() {
                self.check_refutable(&case.pattern);
            }
            let (next, mut captures) = (self.new_block(), Captures::new());
            self.pattern(&case.pattern, subject, next, &mut captures);
            captures.into_iter().for_each(|(name, value)| self.store_name(name, value));
            case.guard.iter().for_each(|guard| self.require_true(guard, next));
            self.block(&case.body);
            self.jump(end);
            self.enter(next);
        }
        self.fall_into(end);
    }

    fn check_refutable(&mut self, pattern: &Pattern) {
        if let Some(part) = irrefutable_part(pattern) {
            let what = part.name.as_ref().map_or("wildcard".into(), |name| format!("name capture '{name}'"));
            self.at(part.range, |this| this.invalid(format!("{what} makes remaining patterns unreachable")));
        }
    }

    fn capture(&mut self, name: Option<&'a str>, value: Value, captures: &mut Captures<'a>) {
        if let Some(name) = name
            && captures.insert(name, value).is_some()
        {
            self.invalid(format!("multiple assignments to name '{name}' in pattern"));
        }
    }

    /// Goes on if the subject matches.
    fn pattern(&mut self, pattern: &'a Pattern, subject: Value, fail: BlockId, captures: &mut Captures<'a>) {
        self.at(pattern.range(), |this| match pattern {
            Pattern::MatchValue(node) => {
                let value = this.pattern_value(&node.value);
                let equal = this.named(Op::ApplyCompare, "eq", &[subject, value]);
                let equal = this.truth(equal);
                this.require(equal, fail);
            }
            Pattern::MatchSingleton(node) => {
                let value = this.literal(&Literal::of_constant(&node.value).unwrap_or(Literal::None));
                let same = this.op(Op::Is, &[subject, value]);
                this.require(same, fail);
            }
            Pattern::MatchSequence(node) => this.sequence_pattern(&node.patterns, subject, fail, captures),
            Pattern::MatchMapping(node) => this.mapping_pattern(node, subject, fail, captures),
            Pattern::MatchClass(node) => this.class_pattern(node, subject, fail, captures),
            Pattern::MatchOr(node) => this.alternatives(&node.patterns, subject, fail, captures),
            Pattern::MatchStar(node) => this.capture(node.name.as_deref(), subject, captures),
            Pattern::MatchAs(node) => {
                node.pattern.iter().for_each(|inner| this.pattern(inner, subject, fail, captures));
                this.capture(node.name.as_deref(), subject, captures);
            }
        });
    }

    fn pattern_value(&mut self, value: &'a Expr) -> Value {
        if value.is_call_expr() || value.is_name_expr() {
            return self.invalid("patterns may only match literals and attribute lookups");
        }
        self.expression(value)
    }

    fn sequence_pattern(&mut self, items: &'a [Pattern], subject: Value, fail: BlockId, captures: &mut Captures<'a>) {
        let star = items.iter().position(Pattern::is_match_star);
        if star != items.iter().rposition(Pattern::is_match_star) {
            self.invalid("multiple starred names in sequence pattern");
        }
        let is_sequence = self.library_test("match_sequence", &[subject]);
        self.require(is_sequence, fail);
        let length = self.library("length_of", &[subject]);
        let needed = self.count(items.len() - usize::from(star.is_some()));
        let fits = self.op(if star.is_some() { Op::IntLe } else { Op::IntEq }, &[needed, length]);
        self.require(fits, fail);
        let Some(star) = star.filter(|&star| is_wildcard(&items[star])) else {
            if !items.iter().all(is_wildcard) {
                let values = self.unpack(subject, items.len(), star);
                items.iter().zip(values).for_each(|(item, value)| self.pattern(item, value, fail, captures));
            }
            return;
        };
        for (position, item) in items.iter().enumerate().filter(|(_, item)| !is_wildcard(item)) {
            let mut index = self.count(if position < star { position } else { items.len() - position });
            if position > star {
                index = self.op(Op::IntSub, &[length, index]);
            }
            let value = self.op(Op::GetItem, &[subject, index]);
            self.pattern(item, value, fail, captures);
        }
    }

    /// A part of the subject that the core function of this name looks for.
    fn part(&mut self, finder: &str, arguments: &[Value], fail: BlockId) -> Value {
        let value = self.library(finder, arguments);
        self.require_bound(value, fail);
        value
    }

    fn mapping_pattern(
        &mut self,
        node: &'a ast::PatternMatchMapping,
        subject: Value,
        fail: BlockId,
        captures: &mut Captures<'a>,
    ) {
        let is_mapping = self.library_test("match_mapping", &[subject]);
        self.require(is_mapping, fail);
        if !node.keys.is_empty() {
            let operands = [self.count(node.keys.len()), self.library("length_of", &[subject])];
            let has_enough = self.op(Op::IntLe, &operands);
            self.require(has_enough, fail);
        }
        let mut seen = IndexSet::new();
        for key in node.keys.iter().filter(|key| Literal::of(key).is_some()).map(|key| syntax::unparse(self.file, key))
        {
            if let Some(key) = seen.replace(key) {
                self.invalid(format!("mapping pattern checks duplicate key ({key})"));
            }
        }
        let keys: Vec<_> = node.keys.iter().map(|key| self.pattern_value(key)).collect();
        let unchecked = (keys.len() > 1 && seen.len() < keys.len()).then(|| self.op(Op::MakeTuple, &keys));
        let mut values = Vec::new();
        for (index, &key) in keys.iter().enumerate() {
            if let Some(all) = unchecked.filter(|_| index > 0) {
                let arguments = [all, self.count(index)];
                self.library("match_distinct", &arguments);
            }
            values.push(self.part("match_key", &[subject, key], fail));
        }
        node.patterns.iter().zip(values).for_each(|(item, value)| self.pattern(item, value, fail, captures));
        if node.rest.is_some() {
            let keys = self.op(Op::MakeTuple, &keys);
            let rest = self.library("match_rest", &[subject, keys]);
            self.capture(node.rest.as_deref(), rest, captures);
        }
    }

    fn class_pattern(
        &mut self,
        node: &'a ast::PatternMatchClass,
        subject: Value,
        fail: BlockId,
        captures: &mut Captures<'a>,
    ) {
        let class = if node.cls.is_name_expr() && self.file.slice(node.cls.range()).is_empty() {
            // An f-string, which the tree spells as a call of a name that is not in the source.
            self.pattern_value(&node.cls)
        } else {
            self.expression(&node.cls)
        };
        let is_instance = self.library_test("match_class", &[subject, class]);
        self.require(is_instance, fail);
        let (mut values, mut names) = (Vec::new(), IndexSet::new());
        for index in 0..node.patterns.len() {
            let arguments = [subject, class, self.count(index), self.count(node.patterns.len())];
            values.push(self.part("match_positional", &arguments, fail));
        }
        for name in &node.kwd_attrs {
            if !names.insert(name) {
                self.invalid(format!("attribute name repeated in class pattern: {name}"));
            }
            let name = self.string(name);
            for index in 0..node.patterns.len() {
                let arguments = [class, name, self.count(index)];
                self.library("match_unclaimed", &arguments);
            }
            values.push(self.part("match_attribute", &[subject, name], fail));
        }
        let items = node.patterns.iter().chain(&node.kwd_patterns);
        items.zip(values).for_each(|(item, value)| self.pattern(item, value, fail, captures));
    }

    fn alternatives(&mut self, choices: &'a [Pattern], subject: Value, fail: BlockId, captures: &mut Captures<'a>) {
        let (join, mut merged) = (self.new_block(), None);
        for (index, choice) in choices.iter().enumerate() {
            if index + 1 < choices.len() {
                self.check_refutable(choice);
            }
            let (next, mut found) = (self.new_block(), Captures::new());
            self.pattern(choice, subject, next, &mut found);
            let merged: &Captures = merged.get_or_insert_with(|| {
                found.keys().map(|&name| (name, self.frame.function.add_param(join, Type::OBJECT))).collect()
            });
            let args: Values = merged.keys().filter_map(|name| found.get(name).copied()).collect();
            if args.len() != merged.len() || args.len() != found.len() {
                self.invalid("alternative patterns bind different names");
            }
            self.terminate(Term::Jump(Target { block: join, args }));
            self.enter(next);
        }
        self.jump(fail);
        self.enter(join);
        for (name, value) in merged.into_iter().flatten() {
            self.capture(Some(name), value, captures);
        }
    }
}
