//! Tests of the built `pydm-wasm` executable.
//!
//! Those under `programs::` and `optimizer::` come from the files in the repository's `tests/`.

mod builtins;
mod cache;
mod command_line;
mod differential;
mod embedding;
mod harness;
mod libraries;
mod library;
mod limits;
mod optimizer;
mod packages;
mod programs;
mod released;
mod sandbox;
mod sources;
mod testing;

use std::process::ExitCode;

fn main() -> ExitCode {
    let trials = [
        builtins::trials(),
        cache::trials(),
        command_line::trials(),
        optimizer::trials(),
        packages::trials(),
        programs::trials(),
        library::trials(),
        libraries::trials(),
        embedding::trials(),
        released::trials(),
        sandbox::trials(),
        differential::trials(),
        limits::trials(),
        sources::trials(),
        testing::trials(),
    ]
    .into_iter()
    .flatten()
    .collect();
    libtest_mimic::run(&libtest_mimic::Arguments::from_args(), trials).exit_code()
}
