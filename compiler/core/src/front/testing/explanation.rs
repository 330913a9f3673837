//! Plans what a failed `assert` says: its test with values in place of operands, and where those came from.

use rustpython_parser::ast::{self, BoolOp, Expr, Ranged, UnaryOp};

use crate::front::syntax::{self, File};

/// Parts a template. Each part is the letter of the operand that must have been evaluated for it to show, the
/// letter of the operand that it shows, and text that goes before that operand.
const SEPARATOR: char = '\0';
/// The letter of the first operand. The one before it means "none".
const FIRST_LETTER: u32 = 'A' as u32;
const MAX_OPERANDS: usize = 100;
const MAX_DEPTH: usize = 12;

#[derive(Default)]
struct Line {
    template: String,
    /// Text that waits for an operand.
    pending: String,
}

pub struct Explanation<'a> {
    file: &'a File,
    /// The expressions whose values are shown.
    pub operands: Vec<&'a Expr>,
    /// The first is the test, and each of the others says where a value came from.
    lines: Vec<Line>,
}

/// Where text goes.
#[derive(Clone, Copy)]
struct Place {
    line: usize,
    /// The operand without which the text is left out.
    guard: Option<usize>,
    indent: usize,
    depth: usize,
}

impl<'a> Explanation<'a> {
    pub fn of(file: &'a File, test: &'a Expr) -> Self {
        let mut explanation = Self { file, operands: Vec::new(), lines: vec![Line::default()] };
        let place = Place { line: 0, guard: None, indent: 0, depth: 0 };
        explanation.write(place, "assert ");
        explanation.describe(place, test);
        explanation.end_part(place, None);
        explanation
    }

    pub fn template(&self) -> String {
        self.lines.iter().map(|line| line.template.as_str()).collect()
    }

    fn write(&mut self, place: Place, text: &str) {
        self.lines[place.line].pending.extend(text.chars().filter(|&c| c != SEPARATOR));
    }

    fn end_part(&mut self, place: Place, operand: Option<usize>) {
        let letter =
            |index: Option<usize>| char::from_u32(index.map_or(FIRST_LETTER - 1, |at| FIRST_LETTER + at as u32));
        let Line { template, pending } = &mut self.lines[place.line];
        if operand.is_some() || !pending.is_empty() {
            template.extend([Some(SEPARATOR), letter(place.guard), letter(operand)].into_iter().flatten());
            template.push_str(&std::mem::take(pending));
        }
    }

    fn quote(&mut self, place: Place, expression: &Expr) {
        let words: Vec<_> = self.file.slice(expression.range()).split_whitespace().collect();
        self.write(place, &words.join(" "));
    }

    fn value(&mut self, place: Place, expression: &'a Expr) -> usize {
        self.operands.push(expression);
        self.end_part(place, Some(self.operands.len() - 1));
        self.operands.len() - 1
    }

    /// Shows a value, and starts the line that says where it came from.
    fn derived(&mut self, place: Place, expression: &'a Expr, source: impl FnOnce(&mut Self, Place)) {
        let operand = self.value(place, expression);
        let own = Place { line: self.lines.len(), guard: Some(operand), indent: place.indent + 1, ..place };
        self.lines.push(Line::default());
        self.write(own, &format!("\n +{}where ", "  ".repeat(own.indent)));
        self.end_part(own, Some(operand));
        self.write(own, " = ");
        source(self, own);
        self.end_part(own, None);
    }

    /// Describes an operand that may have been skipped.
    fn optional(&mut self, place: Place, before: &str, operand: &'a Expr) {
        self.end_part(place, None);
        let guarded = Place { guard: Some(self.operands.len()), ..place };
        self.operands.push(operand);
        self.write(guarded, before);
        self.nested(guarded, operand);
        self.end_part(guarded, None);
    }

    fn nested(&mut self, place: Place, expression: &'a Expr) {
        let brackets = if expression.is_compare_expr() && place.indent > 0 { ["(", ")"] } else { ["", ""] };
        self.write(place, brackets[0]);
        self.describe(place, expression);
        self.write(place, brackets[1]);
    }

    fn describe(&mut self, place: Place, expression: &'a Expr) {
        if self.operands.len() >= MAX_OPERANDS || place.depth >= MAX_DEPTH {
            return self.quote(place, expression);
        }
        let place = Place { depth: place.depth + 1, ..place };
        match expression {
            Expr::Compare(node) if node.ops.len() < MAX_DEPTH => {
                self.nested(place, &node.left);
                for (index, (op, right)) in node.ops.iter().zip(&node.comparators).enumerate() {
                    let op = format!(" {} ", op.as_str());
                    if index == 0 {
                        self.write(place, &op);
                        self.nested(place, right);
                    } else {
                        self.optional(place, &op, right);
                    }
                }
            }
            Expr::BoolOp(node) if node.values.len() < MAX_DEPTH => {
                self.write(place, "(");
                node.values.iter().take(1).for_each(|first| self.describe(place, first));
                let op = if node.op == BoolOp::And { " and " } else { " or " };
                node.values.iter().skip(1).for_each(|operand| self.optional(place, op, operand));
                self.write(place, ")");
            }
            Expr::UnaryOp(node) if node.op == UnaryOp::Not => {
                self.write(place, "not ");
                self.describe(place, &node.operand);
            }
            Expr::BinOp(node) => {
                self.write(place, "(");
                self.describe(place, &node.left);
                let between = self.file.slice(node.left.end().to_usize()..node.right.start().to_usize());
                let code = between.lines().map(|line| line.split('#').next().unwrap_or_default());
                let op: String = code.flat_map(str::chars).filter(|&c| "+-*/%@&|^<>".contains(c)).collect();
                self.write(place, &format!(" {op} "));
                self.describe(place, &node.right);
                self.write(place, ")");
            }
            Expr::Attribute(node) => self.derived(place, expression, |this, own| this.attribute(own, node)),
            // The parts of an f-string are calls of names that start with `<`.
            Expr::Call(node) if !syntax::name_of(&node.func).is_some_and(|name| name.starts_with('<')) => {
                self.derived(place, expression, |this, own| this.call(own, node));
            }
            Expr::Lambda(_) | Expr::GeneratorExp(_) | Expr::Starred(_) => self.quote(place, expression),
            _ => _ = self.value(place, expression),
        }
    }

    fn attribute(&mut self, place: Place, node: &'a ast::ExprAttribute) {
        self.describe(place, &node.value);
        self.write(place, &format!(".{}", node.attr));
    }

    fn call(&mut self, place: Place, node: &'a ast::ExprCall) {
        match &*node.func {
            Expr::Attribute(method) => self.attribute(place, method),
            callee => self.quote(place, callee),
        }
        self.write(place, "(");
        let positional = node.args.iter().map(|argument| (String::new(), argument));
        let keywords = node
            .keywords
            .iter()
            .map(|keyword| (keyword.arg.as_ref().map_or("**".into(), |name| format!("{name}=")), &keyword.value));
        for (index, (label, argument)) in positional.chain(keywords).enumerate() {
            self.write(place, if index == 0 { "" } else { ", " });
            self.write(place, &label);
            self.describe(place, argument);
        }
        self.write(place, ")");
    }
}
