//! Cuts a core file down to its declarations, which parse in a sixth of the time.
//!
//! This relies on the formatter's layout: a block ends at the first line that is indented no further than its start.

use std::fmt::Write;
use std::{panic, thread};

use rustc_hash::FxHashMap;
use rustpython_parser::ast::Stmt;

use super::primitives;
use crate::Diagnostic;
use crate::front::syntax::File;

/// A function's whole text, with the number of its first line.
#[derive(Clone, Copy, Default)]
pub struct Excerpt {
    pub line: usize,
    pub text: &'static str,
}

/// A core file's outline, parsed.
pub struct Outlined {
    pub file: File,
    pub body: Vec<Stmt>,
    /// By where the `def` stands in the outline.
    pub excerpts: FxHashMap<usize, Excerpt>,
    /// The names that any function declares `global`.
    pub variables: Vec<&'static str>,
}

impl Outlined {
    /// Every build waits for this, so a second thread takes half of the files, where there are threads.
    pub fn all() -> Result<Vec<Self>, Diagnostic> {
        let parse = |files: &[(&str, &'static str)]| -> Result<Vec<Self>, Diagnostic> {
            let files = files.iter().filter(|file| file.0 != "pydmrtl/markers.py");
            files.map(|&(path, text)| Self::of(path, text)).collect()
        };
        let files = pydm_wasm_runtime::core_files();
        let (first, second) = files.split_at(files.len() / 2);
        let helper = thread::Builder::new().spawn(move || parse(second));
        let mut all = parse(first)?;
        all.extend(match helper {
            Ok(helper) => helper.join().unwrap_or_else(|payload| panic::resume_unwind(payload))?,
            Err(_) => parse(second)?,
        });
        Ok(all)
    }

    fn of(path: &str, text: &'static str) -> Result<Self, Diagnostic> {
        let outline = Outline::of(text, path.starts_with(primitives::FOLDER));
        let file = File::new(path, &outline.text);
        // The whole file gives the better message.
        let body = file.parse().map_err(|fault| File::new(path, text).parse().err().unwrap_or(fault))?;
        let starts = file.text.match_indices("def ").map(|found| found.0);
        let starts = starts
            .filter(|&at| file.text[..at].trim_end_matches(' ').chars().next_back().is_none_or(|last| last == '\n'));
        let excerpts = starts.zip(outline.functions).collect();
        Ok(Self { file, body, excerpts, variables: outline.variables })
    }
}

#[derive(Default)]
pub struct Outline {
    pub text: String,
    /// The functions and methods, in order. Each starts at its `def`.
    functions: Vec<Excerpt>,
    variables: Vec<&'static str>,
}

fn indentation(line: &str) -> usize {
    line.len() - line.trim_start_matches(' ').len()
}

impl Outline {
    /// Bodies become `pass`, and the imports that rename nothing go. So do parameters' annotations, unless `is_typed`.
    pub fn of(source: &'static str, is_typed: bool) -> Self {
        let (mut outline, mut end) = (Self::default(), 0);
        let mut lines = source.split_inclusive('\n').enumerate().peekable();
        while let Some((index, first)) = lines.next() {
            let (start, code) = (end, first.trim_start_matches(' '));
            end += first.len();
            if !code.starts_with("def ") && !first.starts_with("from ") {
                outline.text += first;
                continue;
            }
            let is_inside = |line: &str| indentation(line) > indentation(first) || line.trim_start().starts_with(')');
            while let Some((_, line)) = lines.next_if(|(_, line)| is_inside(line) || line.trim().is_empty()) {
                end += line.len();
                let declared = line.trim().strip_prefix("global ");
                outline.variables.extend(declared.into_iter().flat_map(|names| names.split(", ")));
            }
            let text = &source[start..end];
            if code.starts_with("def ") {
                outline.functions.push(Excerpt { line: index + 1, text });
                outline.add_header(text, is_typed);
            } else if text.contains(" as ") {
                outline.text += text;
            }
        }
        outline
    }

    fn add_header(&mut self, function: &str, is_typed: bool) {
        let (mut depth, mut quote, mut is_skipping) = (0, None, false);
        for (at, letter) in function.char_indices() {
            match letter {
                _ if quote.is_some() => {
                    quote = quote.filter(|&quote| quote != letter || function[..at].ends_with('\\'))
                }
                '"' | '\'' => quote = Some(letter),
                '(' | '[' => depth += 1,
                ')' | ']' => depth -= 1,
                ':' if depth == 0 => break,
                ':' if depth == 1 => is_skipping = !is_typed,
                '-' if depth == 0 => is_skipping = !is_typed && !function[at..].starts_with("-> NoReturn"),
                ',' | '=' if depth == 1 => is_skipping &= function[..at].rfind("->").is_some(),
                _ => {}
            }
            is_skipping &= letter != ')' || depth > 0;
            self.text.extend((!is_skipping).then_some(letter));
        }
        _ = writeln!(self.text, ": pass");
    }
}
