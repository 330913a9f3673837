//! Runs each `NAME.py` under `tests/programs` and `examples`, and compares stdout with CPython's, in `NAME.out`.
//!
//! `NAME.in` is stdin. In a folder that has a `main.py`, the other Python files are its modules.

use std::fs;
use std::path::Path;

use libtest_mimic::Trial;

use crate::harness::{Outcome, Scratch, Verdict, python_files, stdin_from};

#[derive(Clone, Copy)]
enum Route {
    Direct(&'static [&'static str]),
    /// Saves the text of this stage, and runs that.
    Through(&'static str),
}

const ROUTES: &[(&str, Route)] = &[
    ("O0", Route::Direct(&["-O0"])),
    ("O2", Route::Direct(&["-O2"])),
    ("O0-stress", Route::Direct(&["-O0", "--gc-stress"])),
    ("O2-stress", Route::Direct(&["-O2", "--gc-stress"])),
    ("parsed", Route::Through("parsed")),
    ("linked", Route::Through("linked")),
    ("optimized", Route::Through("optimized")),
    ("lowered", Route::Through("lowered")),
];

pub fn trials() -> Vec<Trial> {
    let mut trials = Vec::new();
    for (group, folder) in [("programs", "tests/programs"), ("examples", "examples")] {
        for (name, path) in python_files(folder).into_iter().filter(|(name, path)| !is_imported(name, path)) {
            // Unoptimised code polls at nearly every call, and the examples are sized to do real work.
            for &(label, route) in ROUTES.iter().filter(|route| group != "examples" || route.0 != "O0-stress") {
                let path = path.clone();
                trials.push(Trial::test(format!("{group}::{name}::{label}"), move || check(&path, route)));
            }
        }
    }
    trials
}

fn is_imported(name: &str, path: &Path) -> bool {
    let mut folders = path.ancestors().skip(1).take(Path::new(name).components().count() - 1);
    !path.with_extension("out").exists() && folders.any(|folder| folder.join("main.out").exists())
}

fn check(program: &Path, route: Route) -> Verdict {
    let expected = program.with_extension("out");
    let expected = fs::read_to_string(&expected).map_err(|error| format!("{}: {error}", expected.display()))?;
    let scratch = Scratch::new(&[])?;
    let mut run = scratch.pydm_wasm();
    run.args(["run", "--timeout", "120", "--dir", "."]).stdin(stdin_from(&program.with_extension("in")));
    match route {
        Route::Direct(flags) => run.args(flags).arg(program),
        Route::Through(stage) => {
            let build = ["build", "--emit", stage, "-o", "saved.mlir"];
            Outcome::of(scratch.pydm_wasm().args(build).arg(program))?.exits(0)?;
            run.arg("saved.mlir")
        }
    };
    Outcome::of(&mut run)?.exits(0)?.prints(&expected)?;
    Ok(())
}
