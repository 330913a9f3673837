//! `build --lib`, `inspect` and `run --invoke` on a library. `tests/libraries` has what JavaScript calls.

use std::fs;

use libtest_mimic::Trial;

use crate::harness::{Outcome, Scratch, Verdict, ensure, repository};

macro_rules! trials {
    ($($test:ident),* $(,)?) => {
        vec![$(Trial::test(concat!("libraries::", stringify!($test)), $test)),*]
    };
}

pub fn trials() -> Vec<Trial> {
    trials![node_calls_packages, what_cannot_cross_is_refused, inspect_and_invoke, damaged_sections_are_reported]
}

fn node_calls_packages() -> Verdict {
    let mut node = Scratch::new(&[])?.command("node");
    node.current_dir(repository()).args(["--test", "tests/libraries/node.test.mjs"]);
    let outcome = Outcome::of(node.env("PYDM_WASM", env!("CARGO_BIN_EXE_pydm-wasm")).env("PYDM_WASM_VERIFY", "1"))?;
    let report = outcome.stdout.clone();
    outcome.exits(0).map(drop).map_err(|_| report.into())
}

fn what_cannot_cross_is_refused() -> Verdict {
    let marked = "from pydm_wasm import export\nclass Box: pass\n@export\ndef f(x: Box): ...";
    let callback = "from typing import Callable\ndef f() -> list[Callable[[], int]]: ...";
    let doubling: String = (0..30).map(|level| format!("A{} = tuple[A{level}, A{level}]\n", level + 1)).collect();
    for (source, complaints) in [
        ("def f(x: complex): ...", &["`complex` cannot cross", "lib.py:1:10"][..]),
        ("def f() -> 'list[object]': ...", &["cannot cross", "lib.py:1:12"]),
        (marked, &["`Box` cannot cross", "mark `Box` with `@export`"]),
        (callback, &["a function cannot leave a library"]),
        ("type A = A | int\ndef f(x: A): ...", &["`A` cannot cross"]),
        (&format!("A0 = int\n{doubling}def f(x: A30): ..."), &["this type is too large"]),
        ("async def f(): ...", &["`f` is async"]),
        ("def initSync(): ...", &["already has something named `initSync`"]),
        ("def _f(): ...", &["exports nothing"]),
    ] {
        let scratch = Scratch::new(&[("lib.py", source)])?;
        scratch.run("build --lib lib.py -o out")?.exits(2)?.complains(complaints)?;
        ensure(!scratch.path("out").exists(), "a failed build made its folder")?;
    }
    Ok(())
}

const LIBRARY: &str = "\
from pydm_wasm import i32

def add(a: i32, b: i32) -> i32:
    return a + b

def echo(value, *, times: int = 1):
    print('called')
    return [value] * (times // times * times)
";

fn inspect_and_invoke() -> Verdict {
    let scratch = Scratch::new(&[("lib.py", LIBRARY), ("package.json", "{}")])?;
    scratch.run("build --lib lib.py -o .")?.exits(0)?.complains(&["package.json is not a library's"])?;
    ensure(fs::read(scratch.path("package.json"))? == b"{}", "a project's package.json was replaced")?;
    let report = scratch.run("inspect lib.wasm")?.exits(0)?.stdout;
    for part in
        ["def echo(value: Any, *, times: int = 1) -> Any", "add(i32, i32) -> i32", ".fd_write", "KiB", "static data"]
    {
        ensure(report.contains(part), &format!("no `{part}` in\n{report}"))?;
    }
    scratch.run("run lib.wasm --invoke add -- -2 b=5")?.exits(0)?.prints("3\n")?;
    let value = r#"{'é\n\x00\ud800':(1e+16,-0.0,1e-05,b"'",None,True,{-36893488147419103232})}"#;
    let shown = value.replace(',', ", ").replace(':', ": ");
    scratch.run(&format!("run lib.wasm --invoke echo {value}"))?.exits(0)?.prints(&format!("called\n[{shown}]\n"))?;
    scratch
        .run("run lib.wasm --invoke echo 1 times=0")?
        .exits(1)?
        .complains(&["line 8, in echo", "ZeroDivisionError"])?;
    scratch.run("run lib.wasm --invoke add 2147483647 1")?.exits(1)?.complains(&["OverflowError"])?;
    scratch
        .run("run lib.wasm --invoke add 1 'x'")?
        .exits(1)?
        .complains(&["TypeError: add() argument 'b' must be i32"])?;
    scratch.run("run lib.wasm --invoke add x 1")?.exits(2)?.complains(&["not a Python literal"])?;
    scratch.run("run lib.wasm")?.exits(2)?.complains(&["its entry points are: add, echo"])?;
    scratch.run("inspect lib.py")?.exits(2)?.complains(&["not WebAssembly"]).map(drop)
}

fn damaged_sections_are_reported() -> Verdict {
    let scratch = Scratch::new(&[("lib.py", &LIBRARY[..LIBRARY.find("\ndef echo").unwrap_or(0)])])?;
    scratch.run("build --lib lib.py --strip -o out")?.exits(0)?;
    let good = fs::read(scratch.path("out/lib.wasm"))?;
    let start = good.windows(14).position(|window| window == b"pydm.interface").ok_or("there is no section")?;
    // From the section's id and size to its end.
    for at in (start - 4..good.len()).filter(|at| *at < start + 20 || at % 7 == 0) {
        let mut flipped = good.clone();
        flipped[at] ^= 1 << (at % 8);
        for (bytes, command) in [(&flipped[..], "inspect"), (&flipped, "run --invoke add"), (&good[..at], "inspect")] {
            fs::write(scratch.path("bad.wasm"), bytes)?;
            scratch.run(&format!("{command} bad.wasm"))?.exits(2)?.complains(&["not a valid pydm-wasm module"])?;
        }
    }
    Ok(())
}
