//! What `run` keeps between runs.

use std::fs;
use std::path::PathBuf;
use std::process::Command;

use libtest_mimic::Trial;

use crate::harness::{Outcome, Scratch, Verdict, ensure};

pub fn trials() -> Vec<Trial> {
    vec![
        Trial::test("cache::follows_every_file", follows_every_file),
        Trial::test("cache::survives_damage_and_races", survives_damage_and_races),
    ]
}

const FILES: [(&str, &str); 2] = [
    ("main.py", "import util\ntry:\n    import extra\nexcept ImportError:\n    pass\nprint(util.VALUE)\n"),
    ("util.py", "VALUE = 1\n"),
];

fn run(scratch: &Scratch) -> Command {
    let mut command = scratch.pydm_wasm();
    command.env("PYDM_WASM_CACHE", scratch.path("cache")).env_remove("PYDM_WASM_LIBRARY").args(["run", "main.py"]);
    command
}

/// Each entry, with the time at which it was written.
fn entries(scratch: &Scratch) -> Verdict<Vec<(PathBuf, Option<std::time::SystemTime>)>> {
    let found = fs::read_dir(scratch.path("cache"))?.flatten();
    let mut entries: Vec<_> =
        found.map(|entry| (entry.path(), entry.metadata().and_then(|it| it.created()).ok())).collect();
    entries.sort();
    Ok(entries)
}

fn follows_every_file() -> Verdict {
    let scratch = Scratch::new(&FILES)?;
    Outcome::of(&mut run(&scratch))?.prints("1\n")?;
    let first = entries(&scratch)?;
    ensure(first.len() == 2, "expected an entry for the module and one for its machine code")?;
    Outcome::of(&mut run(&scratch))?.prints("1\n")?;
    ensure(entries(&scratch)? == first, "an unchanged program was compiled again")?;
    fs::write(scratch.path("util.py"), "VALUE = 2\n")?;
    Outcome::of(&mut run(&scratch))?.prints("2\n")?;
    fs::write(scratch.path("extra.py"), "print('extra')\n")?;
    Outcome::of(&mut run(&scratch))?.prints("extra\n2\n")?;
    Ok(())
}

fn survives_damage_and_races() -> Verdict {
    let scratch = Scratch::new(&FILES)?;
    let check = || Outcome::of(&mut run(&scratch))?.exits(0)?.prints("1\n").map(drop);
    std::thread::scope(|scope| {
        let runs: Vec<_> = (0..4).map(|_| scope.spawn(check)).collect();
        runs.into_iter().try_for_each(|run| run.join().map_err(|_| "a run panicked")?)
    })?;
    for (path, _) in entries(&scratch)? {
        let mut bytes = fs::read(&path)?;
        let damaged = bytes.len() * 3 / 4;
        bytes[damaged] ^= 0xff;
        fs::write(path, bytes)?;
    }
    check()?;
    fs::remove_dir_all(scratch.path("cache"))?;
    fs::write(scratch.path("cache"), "not a folder")?;
    check()
}
