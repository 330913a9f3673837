//! Seeded programs whose answers come from CPython as the test runs: `tests/properties`, and a little fuzzing.

use libtest_mimic::Trial;

use crate::harness::{Outcome, Scratch, Verdict, ensure, python_files, repository};

const SEED_AND_ROUNDS: [&str; 2] = ["1", "1000"];

pub fn trials() -> Vec<Trial> {
    let programs = python_files("tests/properties").into_iter().filter(|(name, _)| name != "cases");
    let properties = programs.map(|(name, path)| {
        Trial::test(format!("properties::{name}"), move || {
            let scratch = Scratch::new(&[])?;
            let expected = Outcome::of(scratch.command("python3.14").arg("-B").arg(&path).args(SEED_AND_ROUNDS))?;
            let got =
                Outcome::of(scratch.pydm_wasm().args(["run", "--timeout", "120"]).arg(&path).args(SEED_AND_ROUNDS))?;
            got.exits(0)?.prints(&expected.exits(0)?.stdout)?;
            Ok(())
        })
    });
    properties.chain([Trial::test("fuzz::short_run", short_run)]).collect()
}

fn short_run() -> Verdict {
    let scratch = Scratch::new(&[])?;
    let mut fuzzer = scratch.command("python3.14");
    fuzzer.current_dir(repository()).env("PYDM_WASM_VERIFY", "1");
    fuzzer.args(["-B", "-m", "tests.fuzz", "--programs", "200", "--tries", "20"]);
    let outcome = Outcome::of(fuzzer.args(["--compiler", env!("CARGO_BIN_EXE_pydm-wasm")]))?;
    let is_clean = outcome.stdout.lines().last().is_some_and(|line| line.starts_with("200 programs"));
    ensure(is_clean, &format!("{}{}", outcome.stdout, outcome.stderr))?;
    outcome.exits(0)?;
    Ok(())
}
