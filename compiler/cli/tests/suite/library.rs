//! Checks the table in `docs/modules.md`, of the public names that each module lacks, and the licence notice.
//!
//! With `UPDATE_DOCS=1` it rewrites the table instead, from the names that `python3.14` lists.

use std::fmt::Write;
use std::process::Command;
use std::{env, fs};

use libtest_mimic::Trial;

use crate::harness::{Outcome, Scratch, Verdict, ensure, repository};

const TABLE_HEAD: &str = "| Module | Has | Lacks |\n|---|---|---|\n";
/// The modules whose top levels cannot run at build time. A program asks these for each name instead.
const NOT_EVALUATED: &[&str] = &["tomllib", "zoneinfo"];

pub fn trials() -> Vec<Trial> {
    vec![
        Trial::test("library::missing_names_are_documented", missing_names_are_documented),
        Trial::test("library::licence_is_shown", licence_is_shown),
    ]
}

fn licence_is_shown() -> Verdict {
    let shown = Scratch::new(&[])?.run("licenses")?.exits(0)?.stdout;
    ensure(shown.contains(&fs::read_to_string(repository().join("LICENSE-PSF"))?), "LICENSE-PSF is not what is shown")
}

/// One line for each module, with the names that it binds.
///
/// A program that listed them would link the whole library. So a module is added to a copy of the library,
/// where it runs at build time and leaves only its text.
fn bound_names<'a>(modules: impl Iterator<Item = &'a str>) -> Verdict<String> {
    let scratch = Scratch::new(&[("program.py", "import _census\nfor line in _census.lines:\n    print(line)\n")])?;
    let runtime = repository().join("runtime-wasm");
    let sources = [runtime.join("library"), runtime.join("primitives.wasm")];
    Outcome::of(scratch.command("cp").arg("-R").args(sources).arg("."))?.exits(0)?;
    let mut census = String::from("from pydmrtl.modules import module_names\nlines = []\n");
    for module in modules {
        // Alone, an import of `typing` in the library is taken to be for the type checker.
        writeln!(census, "import sys, {module} as module\nlines.append(' '.join(module_names(module)))")?;
    }
    fs::write(scratch.path("library/modules/_census.py"), census + "module = None\n")?;
    let mut run = scratch.pydm_wasm();
    Ok(Outcome::of(run.env("PYDM_WASM_LIBRARY", "library").args(["run", "-O0", "program.py"]))?.exits(0)?.stdout)
}

/// Those of the names that a running program finds in the module.
fn probed_names(module: &str, names: &[&str]) -> Verdict<String> {
    let probes: Vec<_> = names.iter().map(|name| format!("{name:?} * hasattr({module}, {name:?})")).collect();
    let scratch = Scratch::new(&[("program.py", &format!("import {module}\nprint({}, end='')", probes.join(", ")))])?;
    let mut run = scratch.pydm_wasm();
    Ok(Outcome::of(run.env_remove("PYDM_WASM_VERIFY").args(["run", "-O0", "program.py"]))?.exits(0)?.stdout)
}

/// The source of a module of ours that serves names through `__getattr__`, which spells each one.
fn serving_source(module: &str, bound: &[&str]) -> String {
    let stem = repository().join("runtime-wasm/library/modules").join(module.replace('.', "/"));
    let source =
        fs::read_to_string(stem.with_extension("py")).or_else(|_| fs::read_to_string(stem.join("__init__.py")));
    source.ok().filter(|_| bound.contains(&"__getattr__")).unwrap_or_default()
}

fn missing_names_are_documented() -> Verdict {
    let (names_path, page_path) = (repository().join("tests/library/names.txt"), repository().join("docs/modules.md"));
    let updates = env::var_os("UPDATE_DOCS").is_some_and(|value| value == "1");
    if updates {
        let script = repository().join("tests/library/list_names.py");
        fs::write(&names_path, Outcome::of(Command::new("python3.14").arg(script))?.exits(0)?.stdout)?;
    }
    let names = fs::read_to_string(names_path)?;
    let wanted: Vec<Vec<&str>> = names.lines().map(|line| line.split(' ').collect()).collect();
    let census = bound_names(wanted.iter().map(|words| words[0]).filter(|module| !NOT_EVALUATED.contains(module)))?;
    let mut census = census.lines();

    let mut table = String::from(TABLE_HEAD);
    for words in &wanted {
        let (module, public) = (words[0], &words[1..]);
        let line = if NOT_EVALUATED.contains(&module) {
            probed_names(module, public)?
        } else {
            census.next().ok_or("the census is too short")?.into()
        };
        let bound: Vec<_> = line.split(' ').collect();
        let served = serving_source(module, &bound);
        let lacking = public.iter().filter(|name| !bound.contains(name) && !served.contains(&format!("\"{name}\"")));
        let lacking: Vec<_> = lacking.copied().collect();
        let listed = if lacking.is_empty() { String::new() } else { format!("`{}` ", lacking.join(" ")) };
        writeln!(table, "| `{module}` | {} of {} | {listed}|", public.len() - lacking.len(), public.len())?;
    }
    let page = fs::read_to_string(&page_path)?;
    let expected = format!("{}{table}", page.split(TABLE_HEAD).next().unwrap_or_default());
    if updates {
        return Ok(fs::write(page_path, expected)?);
    }
    ensure(page == expected, "docs/modules.md is out of date; run `UPDATE_DOCS=1 tools/test missing_names`")
}
