//! `explain`: the source, with inferred types and the optimiser's remarks under each line.

use std::collections::BTreeMap;
use std::fmt::Write;

use pydm_wasm_core::inspect::{Explanation, Variable};
use pydm_wasm_core::{Options, Sources};

use crate::arguments::Explain;
use crate::failure::Failure;
use crate::files::{self, Program};

/// The types of names that are only called or looked into.
const UNINTERESTING: [&str; 4] = ["function", "builtin_function_or_method", "type", "module"];

pub fn explain(command: &Explain) -> Result<u8, Failure> {
    let program = Program::read(&command.file, &command.search)?;
    if program.main().name.ends_with(".mlir") {
        return Err(Failure::input(format_args!("{} is IR, and `explain` takes Python", program.main().name)));
    }
    let explanation = Explanation::new(&program, &crate::completed(&program, Options::default())?)?;
    let mut text = String::new();
    for (file, source) in &explanation.files {
        let mut notes: BTreeMap<u32, Vec<String>> = BTreeMap::new();
        for (line, types) in types_by_line(explanation.variables.iter().filter(|variable| variable.file == *file)) {
            notes.entry(line).or_default().push(format!(": {types}"));
        }
        for remark in explanation.remarks.iter().filter(|remark| remark.file == *file) {
            let sign = if remark.is_proof { '+' } else { '-' };
            notes.entry(remark.line).or_default().push(format!("{sign} {}", remark.text));
        }
        _ = writeln!(text, "{}{file}", if text.is_empty() { "" } else { "\n" });
        for (number, line) in (1..).zip(source.lines()) {
            _ = writeln!(text, "{}", format!("{number:>5} | {line}").trim_end());
            let indent = &line[..line.len() - line.trim_start().len()];
            notes.get(&number).into_iter().flatten().for_each(|note| _ = writeln!(text, "      | {indent}  {note}"));
        }
    }
    files::write_stdout(text.as_bytes()).map(|()| 0)
}

/// Such as `xs: list[float], i: int`.
fn types_by_line<'a>(variables: impl Iterator<Item = &'a Variable>) -> impl Iterator<Item = (u32, String)> {
    let mut lines: BTreeMap<u32, Vec<String>> = BTreeMap::new();
    for variable in variables.filter(|it| !it.inferred.is_empty() && !UNINTERESTING.contains(&&*it.inferred)) {
        let (typed, line) =
            (format!("{}: {}", variable.name, variable.inferred), lines.entry(*variable.lines.start()).or_default());
        line.extend((!line.contains(&typed)).then_some(typed));
    }
    lines.into_iter().map(|(line, types)| (line, types.join(", ")))
}
