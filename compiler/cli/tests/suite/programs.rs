//! Runs each `NAME.py` under `tests/programs` and `examples`, and compares stdout with CPython's, in `NAME.out`.
//!
//! `NAME.in` is stdin, and `NAME.csv` is put in the working folder. In a folder that has a `main.py`, the other Python
//! files are its modules.

use std::fs;
use std::path::Path;

use libtest_mimic::Trial;

use crate::harness::{Outcome, Scratch, Verdict, python_files, stdin_from};

/// A larger optimised module has so many static objects to mark that stress takes minutes.
const MAX_STRESSED_BYTES: u64 = 360_000;
const STAGES: [&str; 4] = ["parsed", "linked", "optimized", "lowered"];

pub fn trials() -> Vec<Trial> {
    let mut trials = Vec::new();
    for (group, folder) in [("programs", "tests/programs"), ("examples", "examples")] {
        for (name, path) in python_files(folder).into_iter().filter(|(name, path)| !is_imported(name, path)) {
            // Unoptimised code polls at nearly every call, and each collection marks all the static objects
            // of the library. The examples, and the programs in `bulk`, are sized to do real work.
            let is_large = name.starts_with("stdlib") || name.starts_with("bulk");
            let stresses = !is_large && group != "examples";
            let mut add = |label: &str, check: Box<dyn FnOnce(&Path) -> Verdict + Send>| {
                let path = path.clone();
                trials.push(Trial::test(format!("{group}::{name}::{label}"), move || check(&path)));
            };
            add("O0", Box::new(move |program| built(program, "-O0", stresses)));
            add("O2", Box::new(|program| built(program, "-O2", true)));
            if name.starts_with("optimizer") || name.starts_with("semantics") {
                add("bounded", Box::new(bounded));
            }
            if !is_large {
                add("stages", Box::new(through_stages));
            }
        }
    }
    trials
}

fn is_imported(name: &str, path: &Path) -> bool {
    let mut folders = path.ancestors().skip(1).take(Path::new(name).components().count() - 1);
    !path.with_extension("out").exists() && folders.any(|folder| folder.join("main.out").exists())
}

fn built(program: &Path, level: &str, stresses: bool) -> Verdict {
    let scratch = Scratch::new(&[])?;
    Outcome::of(scratch.pydm_wasm().args(["build", level, "-o", "built.wasm"]).arg(program))?.exits(0)?;
    let module = scratch.path("built.wasm");
    // With `-O0`, `run` makes native code quickly, which suits a module that runs for a moment.
    check(program, &module, &[level])?;
    let is_affordable = level == "-O0" || fs::metadata(&module)?.len() < MAX_STRESSED_BYTES;
    if stresses && is_affordable { check(program, &module, &["-O0", "--gc-stress"]) } else { Ok(()) }
}

/// With the inference that programs full of reflection fall back on.
fn bounded(program: &Path) -> Verdict {
    let scratch = Scratch::new(&[])?;
    Outcome::of(scratch.pydm_wasm().env("PYDM_WASM_BOUNDED", "1").args(["build", "-o", "built.wasm"]).arg(program))?
        .exits(0)?;
    check(program, &scratch.path("built.wasm"), &["-O0"])
}

/// Makes each stage from the saved text of the one before.
fn through_stages(program: &Path) -> Verdict {
    let scratch = Scratch::new(&[])?;
    let mut input = program.to_path_buf();
    for stage in STAGES {
        let saved = scratch.path(&format!("{stage}.mlir"));
        Outcome::of(scratch.pydm_wasm().args(["build", "--emit", stage, "-o"]).arg(&saved).arg(&input))?.exits(0)?;
        input = saved;
    }
    check(program, &input, &["-O0"])
}

fn check(program: &Path, runnable: &Path, flags: &[&str]) -> Verdict {
    let expected = program.with_extension("out");
    let expected = fs::read_to_string(&expected).map_err(|error| format!("{}: {error}", expected.display()))?;
    let scratch = Scratch::new(&[])?;
    let table = program.with_extension("csv");
    if let Some(name) = table.file_name().filter(|_| table.exists()) {
        fs::copy(&table, scratch.path(&name.to_string_lossy()))?;
    }
    let mut run = scratch.pydm_wasm();
    run.args(["run", "--timeout", "600", "--dir", "."]).args(flags).arg(runnable);
    Outcome::of(run.stdin(stdin_from(&program.with_extension("in"))))?.exits(0)?.prints(&expected)?;
    Ok(())
}
