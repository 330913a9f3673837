//! `explain`: the source, with inferred types and the optimiser's remarks under each line.

use std::fmt::Write;

use pydm_wasm_core::inspect::{self, Explained};
use pydm_wasm_core::{Options, Sources};

use crate::arguments::Explain;
use crate::failure::Failure;
use crate::files::{self, Program};

pub fn explain(command: &Explain) -> Result<u8, Failure> {
    let program = Program::read(&command.file, &command.search)?;
    if program.main().name.ends_with(".mlir") {
        return Err(Failure::input(format_args!("{} is IR, and `explain` takes Python", program.main().name)));
    }
    let mut text = String::new();
    for Explained { name, source, notes } in
        inspect::explain(&program, &crate::completed(&program, Options::default())?)?
    {
        _ = writeln!(text, "{}{name}", if text.is_empty() { "" } else { "\n" });
        for (number, line) in (1..).zip(source.lines()) {
            _ = writeln!(text, "{}", format!("{number:>5} | {line}").trim_end());
            let indent = &line[..line.len() - line.trim_start().len()];
            notes.get(&number).into_iter().flatten().for_each(|note| _ = writeln!(text, "      | {indent}  {note}"));
        }
    }
    files::write_stdout(text.as_bytes()).map(|()| 0)
}
