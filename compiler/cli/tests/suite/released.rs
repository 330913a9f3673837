//! What users stored with a release still opens. `tests/released/N` holds files in version N of each format.
//!
//! They were built from the Python beside them, and must never be built again.

use std::fs;
use std::path::PathBuf;

use libtest_mimic::Trial;

use crate::harness::{Outcome, Scratch, Verdict, repository};

/// `linked` is left out for its size, 6 MB.
const PROGRAMS: [&str; 4] = ["program.wasm", "parsed.mlir", "optimized.mlir.gz", "lowered.mlir.gz"];

pub fn trials() -> Vec<Trial> {
    let programs = PROGRAMS.map(|name| Trial::test(format!("released::{name}"), move || program_runs(name)));
    programs.into_iter().chain([Trial::test("released::library.wasm", library_is_called)]).collect()
}

fn stored(name: &str) -> PathBuf {
    repository().join("tests/released/1").join(name)
}

fn program_runs(name: &str) -> Verdict {
    let (scratch, mut path) = (Scratch::new(&[])?, stored(name));
    if let Some(unpacked) = name.strip_suffix(".gz") {
        let text = Outcome::of(scratch.command("gzip").arg("-dc").arg(&path))?.exits(0)?.stdout;
        path = scratch.path(unpacked);
        fs::write(&path, text)?;
    }
    let expected = fs::read_to_string(stored("program.out"))?;
    Outcome::of(scratch.pydm_wasm().arg("run").arg(path).args(["--", "b", "a", "b"]))?.exits(0)?.prints(&expected)?;
    Ok(())
}

fn library_is_called() -> Verdict {
    let call = ["--invoke", "lengths", "--", "['one', 'three']"];
    let scratch = Scratch::new(&[])?;
    let outcome = Outcome::of(scratch.pydm_wasm().arg("run").arg(stored("library.wasm")).args(call))?;
    outcome.exits(0)?.prints("{'one': 3, 'three': 5}\n").map(drop)
}
