//! Programs that are large, that ask for too much, or that are stopped from outside.

use std::fs::{self, File};
use std::io::{self, BufRead, BufReader};
use std::os::unix::process::ExitStatusExt;
use std::process::Stdio;

use libtest_mimic::Trial;

use crate::harness::{Outcome, Scratch, Verdict, ensure, python_files};

macro_rules! trials {
    ($($test:ident),* $(,)?) => {
        vec![$(Trial::test(concat!("limits::", stringify!($test)), $test)),*]
    };
}

pub fn trials() -> Vec<Trial> {
    let mut trials = trials![
        large_literals,
        many_branches_and_lines,
        many_functions,
        past_a_limit_is_refused,
        timeout_ends_any_wait,
        full_disk_ends_cleanly,
        interrupt_ends_cleanly,
        building_has_no_effects,
        bytes_do_not_depend_on_the_folder,
        internal_error_is_owned,
    ];
    trials.extend(python_files("tests/limits").into_iter().map(|(name, path)| {
        Trial::test(format!("limits::{name}"), move || {
            let flags = ["run", "--timeout", "120", "--max-memory", "512"];
            let outcome = Outcome::of(Scratch::new(&[])?.pydm_wasm().args(flags).arg(&path))?;
            outcome.exits(0)?.prints(&fs::read_to_string(path.with_extension("out"))?)?;
            Ok(())
        })
    }));
    trials
}

fn repeated(count: usize, piece: impl Fn(usize) -> String) -> String {
    (0..count).map(piece).collect()
}

/// Each of these takes seconds. A pass that is quadratic in them takes minutes.
fn runs_in_time(body: &str, expected: &str) -> Verdict {
    let scratch = Scratch::new(&[("program.py", &format!("import sys\nn = len(sys.argv)\n{body}"))])?;
    let mut run = scratch.pydm_wasm();
    run.env_remove("PYDM_WASM_VERIFY").args(["run", "--timeout", "90", "program.py"]);
    Outcome::of(&mut run)?.exits(0)?.prints(expected)?;
    Ok(())
}

fn large_literals() -> Verdict {
    let numbers = repeated(100_000, |i| format!("{i}, "));
    let names = repeated(50_000, |i| format!("'k{i}': {i}, "));
    let records =
        repeated(3000, |i| format!("{{'a': {i}, 'b': [1.5, ([{i}], None)], 'c': {{}}, 'a': -{i}}}, [], 'x', "));
    let body = format!(
        "numbers = [{numbers}]\nnames = {{{names}}}\ndef records(): return [{records}]\n\
         print(sum(numbers), len(names), names[f'k{{n}}'])\n\
         first = records()\nfirst[n].append(0)\nprint(len(first), first[n], first[4], records()[n:4])\n"
    );
    runs_in_time(&body, "4999950000 50000 1\n9000 [0] [] [[], 'x', {'a': -1, 'b': [1.5, ([1], None)], 'c': {}}]\n")
}

fn many_branches_and_lines() -> Verdict {
    let branches = repeated(5000, |i| format!("    elif x == {i}:\n        y = x * {i}\n"));
    let lines = repeated(5000, |i| format!("    b = a + {i}\n    a = b % 1009\n"));
    let body = format!(
        "def pick(x):\n    if x < 0:\n        y = 0\n{branches}    return y\n\
         def long(a):\n{lines}    return a\nprint(pick(n + 4998), long(n))\n"
    );
    runs_in_time(&body, "24990001 27\n")
}

fn many_functions() -> Verdict {
    let functions = repeated(5000, |i| format!("def f{i}(x):\n    return x + {i}\nn = f{i}(n)\n"));
    runs_in_time(&format!("{functions}print(n)\n"), "12497501\n")
}

fn past_a_limit_is_refused() -> Verdict {
    let blocks = repeated(101, |depth| format!("{}if x:\n", " ".repeat(depth)));
    let cases = [
        ("#".repeat((16 << 20) + 1), "larger than 16 MiB"),
        (format!("x = {}", "[".repeat(100_000)), "too many nested parentheses"),
        (blocks, "too many levels of indentation"),
        (format!("x = 1{}", " + 1".repeat(200_000)), "nested too deeply"),
        (format!("x = {}1", "-".repeat(500)), "nested too deeply"),
        (format!("if x: pass\n{}", "elif x: pass\n".repeat(10_001)), "nested too deeply"),
        (repeated(5001, |i| format!("import m{i}\n")), "more than 5000 modules"),
    ];
    let scratch = Scratch::new(&[])?;
    (0..5001).try_for_each(|i| fs::write(scratch.path(&format!("m{i}.py")), ""))?;
    for (source, complaint) in cases {
        fs::write(scratch.path("program.py"), source)?;
        scratch.run("run program.py --timeout 60")?.exits(2)?.complains(&[complaint])?;
    }
    Ok(())
}

fn timeout_ends_any_wait() -> Verdict {
    let source = "\
import sys, time
print('waiting', flush=True)
while True:
    try:
        time.sleep(600) if sys.argv[1] == 'sleep' else input()
    except BaseException:
        pass
";
    let scratch = Scratch::new(&[("program.py", source)])?;
    scratch.run("run program.py --timeout 0.001")?.exits(124)?.prints("")?;
    scratch.run("build program.py")?.exits(0)?;
    for wait in ["sleep", "read"] {
        let (reader, _silent_writer) = io::pipe()?;
        let arguments = ["run", "-O0", "program.wasm", "--timeout", "2", wait];
        let outcome = Outcome::of(scratch.pydm_wasm().args(arguments).stdin(reader))?;
        outcome.exits(124)?.prints("waiting\n")?.complains(&["timed out"])?;
    }
    Ok(())
}

fn full_disk_ends_cleanly() -> Verdict {
    let scratch = Scratch::new(&[("program.py", "import sys\nfor _ in range(int(sys.argv[1])):\n    print('y')\n")])?;
    let onto_full_disk = |arguments: &str| {
        Outcome::of(scratch.pydm_wasm().args(arguments.split(' ')).stdout(File::create("/dev/full")?))
    };
    let full = "OSError: [Errno 28] No space left on device";
    scratch.run("build program.py")?.exits(0)?;
    onto_full_disk("run program.wasm 1")?.exits(120)?.complains(&["Exception ignored", full])?;
    onto_full_disk("run program.wasm 1000000")?.complains(&["Traceback", "line 3", full])?;
    onto_full_disk("build program.py -o -")?.exits(74)?.complains(&["No space left on device"])?;
    Ok(())
}

fn interrupt_ends_cleanly() -> Verdict {
    const SIGINT: i32 = 2;
    let scratch = Scratch::new(&[("program.py", "print('ready', flush=True)\nwhile True:\n    pass\n")])?;
    // A test that was started in the background would pass on that the signal is ignored.
    let mut run = scratch.command("env");
    run.args(["--default-signal=INT", env!("CARGO_BIN_EXE_pydm-wasm"), "run", "program.py", "--timeout", "60"]);
    let mut child = run.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn()?;
    BufReader::new(child.stdout.take().ok_or("no stdout")?).read_line(&mut String::new())?;
    scratch.command("sh").args(["-c", &format!("kill -INT {}", child.id())]).status()?;
    let output = child.wait_with_output()?;
    ensure(output.status.signal() == Some(SIGINT) && output.stderr.is_empty(), &format!("{output:?}"))
}

/// Top-level statements run at build time where they can. These must all wait.
fn building_has_no_effects() -> Verdict {
    let source = "\
import os, sys
KEY = os.environ.get('KEY')
TEXT = open('data.txt').read()
LINE = sys.stdin.read()
open('made.txt', 'w').close()
print(KEY, TEXT, LINE)
";
    let scratch = Scratch::new(&[("program.py", source), ("data.txt", "early")])?;
    let mut build = scratch.pydm_wasm();
    build.args(["build", "program.py"]).env("KEY", "early").stdin(File::open(scratch.path("data.txt"))?);
    Outcome::of(&mut build)?.exits(0)?.prints("")?.keeps_quiet()?;
    ensure(!scratch.path("made.txt").exists(), "a build made the program's file")?;
    fs::write(scratch.path("data.txt"), "late")?;
    scratch.run("run -O0 program.wasm --dir . --env KEY=late")?.exits(0)?.prints("late late \n")?;
    Ok(())
}

fn bytes_do_not_depend_on_the_folder() -> Verdict {
    let files = [("main.py", "import helper\nhelper.fail()\n"), ("helper.py", "def fail():\n    return 1 // 0\n")];
    let (here, there) = (Scratch::new(&files)?, Scratch::new(&files)?);
    here.run("build main.py")?.exits(0)?;
    let mut build = here.pydm_wasm();
    build.arg("build").arg(there.path("main.py")).envs([("TZ", "Asia/Tokyo"), ("LC_ALL", "C")]);
    Outcome::of(&mut build)?.exits(0)?;
    ensure(fs::read(here.path("main.wasm"))? == fs::read(there.path("main.wasm"))?, "the two modules differ")?;
    there.run("run main.wasm")?.complains(&["File \"main.py\", line 2", "File \"helper.py\", line 2"])?;
    // A mistake is still reported where the file is.
    fs::write(there.path("helper.py"), "def\n")?;
    Outcome::of(&mut build)?.exits(2)?.complains(&[&format!("{}:1:", there.path("helper.py").display())])?;
    Ok(())
}

fn internal_error_is_owned() -> Verdict {
    let scratch = Scratch::new(&[("program.py", "x = 1\n"), ("primitives.wasm", "")])?;
    fs::create_dir_all(scratch.path("library/pydmrtl"))?;
    fs::create_dir_all(scratch.path("library/modules"))?;
    fs::write(scratch.path("library/long-tail.txt"), "")?;
    let mut build = scratch.pydm_wasm();
    let outcome = Outcome::of(build.args(["build", "program.py"]).env("PYDM_WASM_LIBRARY", "library"))?;
    outcome.exits(70)?.complains(&["internal", "a fault in pydm-wasm, not in your program", "report it"])?;
    Ok(())
}
