//! Checks the comments in each `tests/optimizer/NAME.py` against the text of `--emit STAGE`:
//!
//! ```text
//! # expect STAGE: text that must appear
//! # reject STAGE: text that must not
//! ```
//!
//! With `explain` for the stage, the text is looked for among the remarks on the comment's own line.

use std::collections::BTreeMap;
use std::fs;
use std::path::Path;

use libtest_mimic::Trial;

use crate::harness::{Scratch, Verdict, ensure, python_files};

struct Assertion<'a> {
    line: usize,
    wanted: bool,
    text: &'a str,
}

pub fn trials() -> Vec<Trial> {
    let files = python_files("tests/optimizer").into_iter();
    files.map(|(name, path)| Trial::test(format!("optimizer::{name}"), move || check(&path))).collect()
}

fn check(path: &Path) -> Verdict {
    let source = fs::read_to_string(path)?;
    // Stages quote their source for tracebacks, so an assertion left in it would find itself.
    let mut code = String::new();
    let mut stages: BTreeMap<&str, Vec<Assertion>> = BTreeMap::new();
    for (line, content) in (1..).zip(source.lines()) {
        let found = [("# expect ", true), ("# reject ", false)]
            .into_iter()
            .find_map(|(marker, wanted)| Some((content.split_once(marker)?, wanted)));
        code += found.map_or(content, |((before, _), _)| before);
        code.push('\n');
        if let Some(((_, assertion), wanted)) = found {
            let (stage, text) = assertion.split_once(": ").ok_or(format!("line {line}: expected `STAGE: text`"))?;
            stages.entry(stage).or_default().push(Assertion { line, wanted, text: text.trim() });
        }
    }
    ensure(!stages.is_empty(), "the file asserts nothing")?;

    let scratch = Scratch::new(&[("program.py", &code)])?;
    let mut complaints = Vec::new();
    for (stage, assertions) in stages {
        let command =
            if stage == "explain" { "explain program.py".into() } else { format!("build program.py --emit {stage}") };
        let output = scratch.run(&command)?.exits(0)?.stdout;
        for Assertion { line, wanted, text } in assertions {
            let place = format!("{}:{line}", path.display());
            let mut lines: Vec<&str> = output.lines().collect();
            if stage == "explain" {
                let after = lines.into_iter().skip_while(|shown| !shown.starts_with(&format!("{line:>5} |"))).skip(1);
                lines = after.take_while(|shown| shown.starts_with("      |")).collect();
            }
            match (wanted, lines.into_iter().find(|emitted| emitted.contains(text))) {
                (true, None) => complaints.push(format!("{place}: `{stage}` lacks `{text}`")),
                (false, Some(emitted)) => complaints.push(format!("{place}: `{stage}` has `{text}` in\n{emitted}")),
                _ => {}
            }
        }
    }
    ensure(complaints.is_empty(), &complaints.join("\n"))
}
