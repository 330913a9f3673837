//! The commands, their options and exit statuses, and the limits of a run.

use std::{fs, io};

use libtest_mimic::Trial;

use crate::harness::{Outcome, Scratch, Verdict, ensure};

macro_rules! trials {
    ($($test:ident),* $(,)?) => {
        vec![$(Trial::test(concat!("command_line::", stringify!($test)), $test)),*]
    };
}

pub fn trials() -> Vec<Trial> {
    trials![
        uncaught_exception_exits_1,
        sys_exit_gives_its_code,
        invalid_python_exits_2,
        unsupported_python_exits_2,
        unreadable_input_exits_2,
        foreign_module_exits_2,
        bad_option_exits_2,
        trap_exits_70,
        unwritable_output_exits_74,
        timeout_exits_124,
        closed_pipe_ends_cleanly,
        failed_build_leaves_output,
        build_is_deterministic,
        every_stage_is_emitted,
        strip_drops_names_and_source,
        arguments_reach_argv,
        siblings_are_beside_the_file,
        modules_are_found_by_name_and_in_folders,
        uncaught_group_is_drawn,
        invoke_prints_the_result,
        invoke_lists_entry_points,
        check_reports_every_file,
        cyclic_garbage_is_collected,
        endless_recursion_is_catchable,
        endless_growth_is_catchable,
        module_runs_on_node,
    ]
}

const HELLO: &str = "print('hello')\n";
const LEVELS: [&str; 2] = ["-O0", "-O2"];

fn with_program(source: &str) -> Verdict<Scratch> {
    Scratch::new(&[("program.py", source)])
}

/// A module whose `_start` has this body.
fn module_starting_with(body: &[u8]) -> Vec<u8> {
    let header = b"\0asm\x01\0\0\0\x01\x04\x01\x60\0\0\x03\x02\x01\0\x07\x0a\x01\x06_start\0\0";
    let length = body.len() as u8;
    [header.as_slice(), &[0x0a, length + 4, 1, length + 2, 0], body, &[0x0b]].concat()
}

fn uncaught_exception_exits_1() -> Verdict {
    let scratch = with_program("def divide(n):\n    return 1 // n\n\nprint('before')\ndivide(0)\n")?;
    for level in LEVELS {
        scratch.run(&format!("run {level} program.py"))?.exits(1)?.prints("before\n")?.complains(&[
            "Traceback (most recent call last):\n",
            "  File \"program.py\", line 5, in <module>\n    divide(0)\n",
            "  File \"program.py\", line 2, in divide\n    return 1 // n\n",
            "ZeroDivisionError: division by zero\n",
        ])?;
    }
    Ok(())
}

fn modules_are_found_by_name_and_in_folders() -> Verdict {
    let scratch = Scratch::new(&[])?;
    for (name, source) in [
        ("app/__init__.py", "print('init')\n"),
        ("app/__main__.py", "import sys\nfrom . import tool\nprint(__name__, __package__, sys.argv[1:])\n"),
        ("app/tool.py", "import extra\nprint(__name__, extra.N)\n"),
        ("lib/extra.py", "N = 7\n"),
    ] {
        let path = scratch.path(name);
        path.parent().map_or(Ok(()), fs::create_dir_all)?;
        fs::write(path, source)?;
    }
    scratch.run("run -I lib -m app a")?.exits(0)?.prints("init\napp.tool 7\n__main__ app ['a']\n")?;
    scratch.run("run -I lib -m app.tool")?.exits(0)?.prints("init\n__main__ 7\n")?;
    scratch.run("run -m app")?.exits(2)?.complains(&["the module `extra` is not available"])?;
    scratch.run("run -m absent")?.exits(2)?.complains(&["No module named absent"])?;
    scratch.run("check -I absent app/tool.py")?.exits(2)?.complains(&["no such folder"])?;
    Ok(())
}

fn uncaught_group_is_drawn() -> Verdict {
    let scratch = with_program("raise ExceptionGroup('both', [KeyError(1), OSError()])\n")?;
    scratch.run("run program.py")?.exits(1)?.complains(&[
        "  + Exception Group Traceback (most recent call last):\n  |   File \"program.py\", line 1, in <module>\n",
        "  | ExceptionGroup: both (2 sub-exceptions)\n  +-+---------------- 1 ----------------\n    | KeyError: 1\n",
        "    | OSError\n    +------------------------------------\n",
    ])?;
    Ok(())
}

fn sys_exit_gives_its_code() -> Verdict {
    let exit =
        |argument| with_program(&format!("import sys\nprint('out')\nsys.exit({argument})\n"))?.run("run program.py");
    exit("")?.exits(0)?.prints("out\n")?.keeps_quiet()?;
    exit("3")?.exits(3)?.prints("out\n")?.keeps_quiet()?;
    exit("-1")?.exits(255)?.keeps_quiet()?;
    exit("'gave up'")?.exits(1)?.prints("out\n")?.complains(&["gave up\n"])?;
    Ok(())
}

fn invalid_python_exits_2() -> Verdict {
    let outcome = with_program("print('never')\nx = = 1\n")?.run("run program.py")?;
    outcome.exits(2)?.prints("")?.complains(&["error: ", "program.py:2:5", "x = = 1", "^"])?;
    Ok(())
}

fn unsupported_python_exits_2() -> Verdict {
    let outcome = with_program("line = input()\nn = eval(line)\n")?.run("run program.py")?;
    outcome.exits(2)?.complains(&["`eval`", "program.py:2:5", "n = eval(line)", "^^^^", "help: "])?;
    Ok(())
}

fn unreadable_input_exits_2() -> Verdict {
    let scratch = Scratch::new(&[])?;
    fs::create_dir(scratch.path("folder.py"))?;
    for command in ["build", "run", "check"] {
        for file in ["missing.py", "folder.py"] {
            scratch.run(&format!("{command} {file}"))?.exits(2)?.complains(&["error: cannot read ", file])?;
        }
    }
    Ok(())
}

fn foreign_module_exits_2() -> Verdict {
    let scratch = Scratch::new(&[("text.wasm", HELLO), ("empty.wasm", "\0asm\x01\0\0\0")])?;
    fs::write(scratch.path("cut.wasm"), &module_starting_with(&[])[..24])?;
    scratch.run("run text.wasm")?.exits(2)?.complains(&["text.wasm: not a valid pydm-wasm module"])?;
    scratch.run("run cut.wasm")?.exits(2)?.complains(&["cut.wasm: not a valid pydm-wasm module"])?;
    scratch.run("run empty.wasm")?.exits(2)?.complains(&["no `_start`"])?;
    scratch.run("build empty.wasm")?.exits(2)?.complains(&["only `run`"])?;
    Ok(())
}

fn bad_option_exits_2() -> Verdict {
    let scratch = with_program(HELLO)?;
    scratch.run("run program.py --timeout nan")?.exits(2)?.complains(&["positive number of seconds"])?;
    scratch.run("run program.py --max-memory 0")?.exits(2)?.complains(&["MiB"])?;
    scratch.run("build program.py -O1")?.exits(2)?.complains(&["0, 2"])?;
    scratch.run("build program.py --emit llvm")?.exits(2)?.complains(&["parsed"])?;
    Ok(())
}

fn trap_exits_70() -> Verdict {
    let scratch = Scratch::new(&[])?;
    let (unreachable, call_itself): (&[u8], &[u8]) = (&[0x00], &[0x10, 0]);
    for (body, reason) in [(unreachable, "unreachable"), (call_itself, "call stack exhausted")] {
        fs::write(scratch.path("trap.wasm"), module_starting_with(body))?;
        scratch.run("run trap.wasm")?.exits(70)?.complains(&["wasm trap", reason])?;
    }
    Ok(())
}

fn unwritable_output_exits_74() -> Verdict {
    let outcome = with_program(HELLO)?.run("build program.py -o missing/out.wasm")?;
    outcome.exits(74)?.complains(&["cannot write missing/out.wasm"])?;
    Ok(())
}

fn timeout_exits_124() -> Verdict {
    let scratch = with_program("while True:\n    pass\n")?;
    scratch.run("build program.py")?.exits(0)?;
    for file in ["program.py", "program.wasm"] {
        scratch.run(&format!("run {file} --timeout 0.5"))?.exits(124)?.complains(&["timed out after 0.5 s"])?;
    }
    Ok(())
}

fn closed_pipe_ends_cleanly() -> Verdict {
    let scratch = Scratch::new(&[("endless.py", "while True:\n    print('y')\n"), ("hello.py", HELLO)])?;
    let into_closed_pipe = |arguments: &str| {
        let (_, writer) = io::pipe()?;
        Outcome::of(scratch.pydm_wasm().args(arguments.split(' ')).stdout(writer))
    };
    into_closed_pipe("run endless.py --timeout 60")?.exits(1)?.complains(&["BrokenPipeError: [Errno 32]"])?;
    into_closed_pipe("run hello.py")?.exits(120)?.complains(&["Exception ignored", "BrokenPipeError"])?;
    into_closed_pipe("build hello.py --emit wat")?.exits(0)?.keeps_quiet()?;
    Ok(())
}

fn failed_build_leaves_output() -> Verdict {
    let scratch = Scratch::new(&[("bad.py", "def\n"), ("good.py", HELLO), ("out.wasm", "earlier")])?;
    scratch.run("build bad.py -o out.wasm")?.exits(2)?;
    ensure(fs::read(scratch.path("out.wasm"))? == b"earlier", "a failed build changed its output")?;
    scratch.run("build good.py -o good.py")?.exits(2)?.complains(&["overwrite"])?;
    scratch.run("build good.py -o out.wasm")?.exits(0)?.prints("")?.keeps_quiet()?;
    scratch.run("run out.wasm")?.exits(0)?.prints("hello\n")?;
    ensure(fs::read_dir(scratch.path("."))?.count() == 3, "a build left a file behind")
}

fn build_is_deterministic() -> Verdict {
    let scratch = with_program("counts = {w: len(w) / 2 for w in input().split()}\nprint(sorted(counts.items()))\n")?;
    for level in LEVELS {
        scratch.run(&format!("build {level} program.py -o first.wasm"))?.exits(0)?;
        scratch.run(&format!("build {level} program.py -o second.wasm"))?.exits(0)?;
        let same = fs::read(scratch.path("first.wasm"))? == fs::read(scratch.path("second.wasm"))?;
        ensure(same, "two builds of one program differ")?;
    }
    Ok(())
}

fn every_stage_is_emitted() -> Verdict {
    let scratch = with_program("def triple(x):\n    return x * 3\n")?;
    let marks = [
        ("ast", "triple"),
        ("parsed", "apply_binary"),
        ("linked", "@pydmrtl$"),
        ("optimized", "triple"),
        ("lowered", "triple"),
        ("wat", "(module"),
    ];
    for (stage, mark) in marks {
        let outcome = scratch.run(&format!("build program.py --emit {stage}"))?.exits(0)?.keeps_quiet()?;
        ensure(outcome.stdout.contains(mark), &format!("`{stage}` lacks `{mark}`"))?;
    }
    ensure(!scratch.path("program.wasm").exists(), "a text stage wrote a module")
}

fn strip_drops_names_and_source() -> Verdict {
    let scratch = with_program("def telltale(n):\n    return 1000 // n + telltale(n - 1)\n\ntelltale(3)\n")?;
    let mentions = |file: &str, text: &str| -> Verdict<bool> {
        Ok(fs::read(scratch.path(file))?.windows(text.len()).any(|window| window == text.as_bytes()))
    };
    scratch.run("build program.py -o full.wasm")?.exits(0)?;
    scratch.run("build program.py -o stripped.wasm --strip")?.exits(0)?;
    for text in ["telltale", "1000 // n"] {
        ensure(mentions("full.wasm", text)?, &format!("the module lacks `{text}`"))?;
        ensure(!mentions("stripped.wasm", text)?, &format!("the stripped module has `{text}`"))?;
    }
    scratch.run("run stripped.wasm")?.exits(1)?.complains(&["line 2", "ZeroDivisionError"])?;
    Ok(())
}

fn arguments_reach_argv() -> Verdict {
    let outcome = with_program("import sys\nprint(sys.argv)\n")?.run("run program.py -- -O0 né")?;
    outcome.exits(0)?.prints("['program.py', '-O0', 'né']\n")?;
    Ok(())
}

fn siblings_are_beside_the_file() -> Verdict {
    let scratch = Scratch::new(&[("helper.py", "print('from the working folder')\n")])?;
    fs::create_dir(scratch.path("app"))?;
    fs::write(scratch.path("app/main.py"), "import helper\nhelper.fail()\n")?;
    fs::write(scratch.path("app/helper.py"), "def fail():\n    raise KeyError(1)\n")?;
    let frames = ["File \"app/main.py\", line 2", "File \"app/helper.py\", line 2", "KeyError: 1"];
    scratch.run("run app/main.py")?.exits(1)?.prints("")?.complains(&frames)?;
    Ok(())
}

const DEFINITIONS: &str = "\
def scale(x: int, factor: int = 2) -> int:
    return x * factor

def pair(a, b):
    return b, a

def _private():
    pass
";

fn invoke_prints_the_result() -> Verdict {
    let scratch = with_program(DEFINITIONS)?;
    scratch.run("build program.py")?.exits(0)?;
    for subject in ["-O0 program.py", "program.py", "program.wasm"] {
        let invoke = |call: &str| scratch.run(&format!("run {subject} --invoke {call}"));
        invoke("scale -- -21")?.exits(0)?.prints("-42\n")?;
        invoke("scale -- 4611686018427387904 4")?.exits(0)?.prints("18446744073709551616\n")?;
        invoke("pair -- 'a' [1.5,None]")?.exits(0)?.prints("([1.5, None], 'a')\n")?;
        invoke("scale -- 'a'")?.exits(1)?.prints("")?.complains(&["TypeError"])?;
    }
    Ok(())
}

fn invoke_lists_entry_points() -> Verdict {
    let scratch = with_program(DEFINITIONS)?;
    scratch.run("build program.py")?.exits(0)?;
    let outcome = scratch.run("run program.wasm --invoke absent")?.exits(2)?;
    let outcome = outcome.complains(&["`absent`", "scale"])?.complains(&["pair"])?;
    ensure(!outcome.stderr.contains("_private"), "a private function is an entry point")?;
    scratch.run("run program.py --invoke absent")?.exits(2)?.complains(&["absent"])?;
    Ok(())
}

fn check_reports_every_file() -> Verdict {
    let scratch = Scratch::new(&[("good.py", HELLO), ("invalid.py", "def\n"), ("refused.py", "exec('x')\n")])?;
    scratch.run("check good.py")?.exits(0)?.prints("")?.keeps_quiet()?;
    scratch.run("check invalid.py good.py refused.py")?.exits(2)?.complains(&["invalid.py:1:", "refused.py:1:1"])?;
    Ok(())
}

fn cyclic_garbage_is_collected() -> Verdict {
    // Each pass makes a cycle of more than 8,000 bytes.
    let source = "\
class Node:
    def __init__(self, size):
        self.links = [self] * size

total = 0
for i in range(1_250_000):
    node = Node(1000 + i % 2)
    total += len(node.links[i % 1000].links)
print(total)
";
    with_program(source)?.run("run program.py --max-memory 64 --timeout 300")?.exits(0)?.prints("1250625000\n")?;
    Ok(())
}

fn endless_recursion_is_catchable() -> Verdict {
    // The second round has only the stack budget to stop it.
    let source = "\
import sys

def descend(n):
    return descend(n + 1) + 1

for limit in (1000, 2_000_000_000):
    sys.setrecursionlimit(limit)
    try:
        descend(0)
    except RecursionError as error:
        print(error)
";
    let scratch = with_program(source)?;
    for options in ["-O0", "-O2", "-O0 --max-memory 8", "-O2 --max-memory 8"] {
        let outcome = scratch.run(&format!("run program.py {options}"))?;
        outcome.exits(0)?.prints(&"maximum recursion depth exceeded\n".repeat(2))?;
    }
    Ok(())
}

fn endless_growth_is_catchable() -> Verdict {
    let source = "\
def fill(make):
    items = []
    while True:
        items.append(make(len(items)))

for make in (lambda n: n, lambda n: (n, [n])):
    try:
        fill(make)
    except MemoryError:
        print('out of memory')
print(len([0] * 1_000_000))
";
    let scratch = with_program(source)?;
    for level in LEVELS {
        let outcome = scratch.run(&format!("run program.py {level} --max-memory 64 --timeout 120"))?;
        outcome.exits(0)?.prints("out of memory\nout of memory\n1000000\n")?;
    }
    Ok(())
}

fn module_runs_on_node() -> Verdict {
    // Node grants no stack budget, so this also tests the default one.
    let source = "\
import sys

def descend(n):
    return descend(n + 1) + 1

sys.setrecursionlimit(1_000_000)
try:
    descend(0)
except RecursionError:
    print(sys.argv[1:], 3 ** 50, 0.1 + 0.2)
sys.exit(7)
";
    let scratch = Scratch::new(&[("program.py", source), ("run.mjs", include_str!("run_on_node.mjs"))])?;
    for level in LEVELS {
        scratch.run(&format!("build program.py {level}"))?.exits(0)?;
        let outcome = Outcome::of(scratch.command("node").args(["run.mjs", "program.wasm", "né"]))?;
        outcome.exits(7)?.prints("['né'] 717897987691852588770249 0.30000000000000004\n")?;
    }
    Ok(())
}
