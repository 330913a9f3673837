//! Finds the examples in a module's docstrings, by the rules of `doctest`.

use rustpython_parser::ast::{Expr, Ranged, Stmt};

use crate::front::finder::Parsed;
use crate::front::syntax;

const PROMPT: &str = ">>>";
const CONTINUATION: &str = "...";
const TAB_STOP: usize = 8;

pub struct Example {
    /// Without its prompts. Like `want`, it is empty or ends in a newline.
    pub source: String,
    pub want: String,
    /// From 0, in the docstring.
    pub line: usize,
    pub indent: usize,
}

/// A line that `doctest` rejects with a `ValueError`.
pub struct Flaw {
    pub line: usize,
    pub complaint: String,
    pub text: String,
}

/// Text that holds examples.
pub struct Docstring {
    pub text: String,
    /// From 0, in its file.
    pub line: usize,
    /// The name by which a program asks for it, if it is a whole file.
    pub path: Option<String>,
    pub examples: Vec<Example>,
    pub flaw: Option<Flaw>,
}

impl Docstring {
    pub fn new(text: String, line: usize, path: Option<String>) -> Self {
        let (examples, flaw) = match examples(&text) {
            Ok(examples) => (examples, None),
            Err(flaw) => (Vec::new(), Some(flaw)),
        };
        Self { text, line, path, examples, flaw }
    }
}

/// The docstrings with examples that a module's objects may have, and the strings that it may give `__test__`.
pub fn of_module(parsed: &Parsed) -> Vec<Docstring> {
    let mut found: Vec<Docstring> = Vec::new();
    let mut add = |text: Option<String>, node: &dyn Ranged| {
        if let Some(text) = text.filter(|text| text.contains(PROMPT) && found.iter().all(|seen| seen.text != *text)) {
            found.push(Docstring::new(text, parsed.file.position(node.start().into()).0 as usize - 1, None));
        }
    };
    let has_table = parsed.file.text.contains("__test__");
    let mut pending = vec![&parsed.body[..]];
    while let Some(block) = pending.pop() {
        block.first().into_iter().for_each(|first| add(syntax::docstring(block), first));
        for statement in block {
            match statement {
                Stmt::FunctionDef(node) => pending.push(&node.body),
                Stmt::AsyncFunctionDef(node) => pending.push(&node.body),
                Stmt::ClassDef(node) => pending.push(&node.body),
                Stmt::Assign(node) if has_table || node.targets.iter().any(is_doc) => {
                    for value in std::iter::once(&*node.value).chain(syntax::operands(&node.value)) {
                        add(syntax::string_of(value).map(String::from), value);
                    }
                }
                _ => pending.extend(syntax::blocks(statement)),
            }
        }
    }
    found.sort_by_key(|docstring| docstring.line);
    found
}

fn is_doc(target: &Expr) -> bool {
    syntax::name_of(target).or(target.as_attribute_expr().map(|node| node.attr.as_str())) == Some("__doc__")
}

fn expand_tabs(line: &str) -> String {
    let (mut expanded, mut column) = (String::new(), 0);
    for c in line.chars() {
        let (shown, width) = if c == '\t' { (' ', TAB_STOP - column % TAB_STOP) } else { (c, 1) };
        expanded.extend(std::iter::repeat_n(shown, width));
        column += width;
    }
    expanded
}

fn unindented(line: &str) -> &str {
    line.trim_start_matches(' ')
}

fn examples(text: &str) -> Result<Vec<Example>, Flaw> {
    let lines: Vec<String> = text.split('\n').map(expand_tabs).collect();
    let indent_of = |line: &str| line.len() - unindented(line).len();
    let margin = lines.iter().filter(|line| !line.trim().is_empty()).map(|line| indent_of(line)).min().unwrap_or(0);
    let flaw = |line: usize, complaint: String| Flaw { line, complaint, text: lines[line][margin..].into() };
    let run_from = |start: usize, belongs: fn(&str) -> bool| {
        start..start + lines[start..].iter().take_while(|line| belongs(unindented(line))).count()
    };
    let (mut examples, mut next) = (Vec::new(), 0);
    while let Some(first) = (next..lines.len()).find(|&line| unindented(&lines[line]).starts_with(PROMPT)) {
        let indent = indent_of(&lines[first]);
        let code = first..run_from(first + 1, |line| line.starts_with(CONTINUATION)).end;
        let output = run_from(code.end, |line| !line.is_empty() && !line.starts_with(PROMPT));
        next = output.end;
        let (mut source, mut want) = (String::new(), String::new());
        for (line, text) in lines.iter().enumerate().take(output.end).skip(code.start) {
            let (is_code, own) = (code.contains(&line), indent_of(text));
            if own < indent || (is_code && own > indent) {
                return Err(flaw(line, "has inconsistent leading whitespace".into()));
            }
            let rest = &text[indent..];
            if !is_code {
                want.extend([rest, "\n"]);
                continue;
            }
            let (prompt, rest) = rest.split_at(PROMPT.len());
            let Some(rest) = rest.strip_prefix(' ').or(rest.is_empty().then_some("")) else {
                return Err(flaw(line, format!("lacks blank after {prompt}")));
            };
            source.extend([rest, "\n"]);
        }
        // A last line that is only a prompt adds no line to the source.
        if source.ends_with("\n\n") {
            source.pop();
        }
        let is_idle = source.lines().count() == 1 && matches!(unindented(&source).chars().next(), Some('#' | '\n'));
        if !is_idle {
            examples.push(Example { source, want, line: first, indent });
        }
    }
    Ok(examples)
}
