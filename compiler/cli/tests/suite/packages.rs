//! Installed packages: real ones from PyPI, how imports are found, and what `check` says of a project.

use std::fs;
use std::path::Path;

use libtest_mimic::Trial;

use crate::harness::{Outcome, Scratch, Verdict, ensure, python_files, repository};

type Test = fn() -> Verdict;

pub fn trials() -> Vec<Trial> {
    let tests: [(&str, Test); 6] = [
        ("are_found_in_the_environment", are_found_in_the_environment),
        ("refuse_only_when_they_run", refuse_only_when_they_run),
        ("c_extension_is_refused_with_its_chain", c_extension_is_refused_with_its_chain),
        ("optional_c_extension_is_an_import_error", optional_c_extension_is_an_import_error),
        ("isolated_reads_only_the_file", isolated_reads_only_the_file),
        ("check_reports_a_whole_project", check_reports_a_whole_project),
    ];
    let mut trials: Vec<_> = tests.map(|(name, test)| Trial::test(format!("packages::{name}"), test)).into();
    for (name, path) in python_files("tests/packages") {
        trials.push(Trial::test(format!("packages::{name}"), move || gives_cpythons_output(&path)));
    }
    trials
}

fn gives_cpythons_output(program: &Path) -> Verdict {
    let environment = repository().join(".tools/packages");
    ensure(environment.is_dir(), "the packages are not installed; run tools/setup")?;
    let scratch = Scratch::new(&[])?;
    let mut run = scratch.pydm_wasm();
    run.env("VIRTUAL_ENV", environment).args(["run", "--timeout", "120"]).arg(program);
    Outcome::of(&mut run)?.exits(0)?.prints(&fs::read_to_string(program.with_extension("out"))?)?;
    Ok(())
}

/// A project, in which a name that starts with `@` is that of a file in `site-packages`.
fn project(files: &[(&str, &str)]) -> Verdict<Scratch> {
    let names: Vec<_> = files.iter().map(|file| file.0.replace('@', ".venv/lib/python3.14/site-packages/")).collect();
    Scratch::new(&names.iter().zip(files).map(|(name, file)| (name.as_str(), file.1)).collect::<Vec<_>>())
}

fn run(scratch: &Scratch, arguments: &str) -> Verdict<Outcome> {
    Outcome::of(scratch.pydm_wasm().env("VIRTUAL_ENV", scratch.path(".venv")).args(arguments.split(' ')))
}

fn are_found_in_the_environment() -> Verdict {
    let main = "import math, mine, linked, mapped.inner, space.one, space.two, data\n\
        print(math.isqrt(9), mine.A, linked.A, mapped.inner.A, space.one.A, space.two.A, data.WORDS)\n";
    let scratch = project(&[
        ("main.py", main),
        ("mine.py", "A = 'own'"),
        ("@mine.py", "A = 'hidden by the project'"),
        ("@math.py", "raise SystemExit('hidden by the library')"),
        ("@paths.pth", "# comment\nimport os; os.abort()\n../../../../elsewhere\n"),
        ("elsewhere/linked.py", "A = 'pth'"),
        ("@__editable___mapped_finder.py", "MAPPING: dict[str, str] = {'mapped': 'checkout/source'}\n"),
        ("checkout/source/__init__.py", ""),
        ("checkout/source/inner.py", "A = 'editable'"),
        ("@space/one.py", "A = 1"),
        ("space/two.py", "A = 2"),
        ("@data/__init__.py", "import pkgutil\nWORDS = pkgutil.get_data(__name__, 'words.txt')"),
        ("@data/words.txt", "embedded"),
    ])?;
    run(&scratch, "run main.py")?.exits(0)?.prints("3 own pth editable 1 2 b'embedded'\n")?;
    scratch.run("check main.py")?.exits(2)?.complains(&["the module `linked` is not available"])?;
    Ok(())
}

fn refuse_only_when_they_run() -> Verdict {
    let tool = "import importlib\nfrom other import *\nalias = eval\n\
        def greet(name):\n    return '{name}!'.format(**locals())\n\n\
        def load(name):\n    return importlib.import_module(name)\n\n\
        def calculate(text):\n    return alias(text)\n";
    let main = "import math, tool\nprint(tool.greet('hi'), tool.load('ma' + 'th') is math)\ntool.calculate('1')\n";
    let scratch = project(&[
        ("main.py", main),
        ("@tool.py", tool),
        ("@other.py", "A = 1"),
        ("uses.py", "import needy"),
        ("@needy.py", "import absent"),
    ])?;
    run(&scratch, "run -O0 main.py")?.exits(1)?.prints("hi! True\n")?.complains(&[
        "File \"site-packages/tool.py\", line 11, in calculate\n    return alias(text)\n",
        "NotImplementedError: `eval` is not supported",
    ])?;
    run(&scratch, "run uses.py")?.exits(1)?.complains(&["ModuleNotFoundError: No module named 'absent'"])?;
    run(&scratch, "check uses.py")?
        .exits(2)?
        .complains(&["`needy` needs the module `absent`", "needy.py:1 imports"])?;
    Ok(())
}

const ARRAYS: [(&str, &str); 3] = [
    ("@arrays/__init__.py", "if SETUP := False:\n    pass\nelse:\n    from . import core\n"),
    ("@arrays/core.py", "try:\n    from ._native import add\nexcept ImportError:\n    raise ImportError('broken')\n"),
    ("@arrays/_native.cpython-314-x86_64-linux-gnu.so", ""),
];

fn c_extension_is_refused_with_its_chain() -> Verdict {
    let scratch = project(&[&ARRAYS[..], &[("main.py", "\nimport helper"), ("helper.py", "import arrays")]].concat())?;
    run(&scratch, "build main.py")?.exits(2)?.complains(&[
        "`arrays` needs the C extension `arrays._native`",
        "helper.py:1:1",
        "main.py:2 imports helper",
        "helper.py:1 imports arrays",
        "site-packages/arrays/__init__.py:4 imports arrays.core",
        "site-packages/arrays/core.py:2 imports arrays._native",
    ])?;
    Ok(())
}

fn optional_c_extension_is_an_import_error() -> Verdict {
    let files = [
        ("main.py", "import both, quick\ntry:\n    import helper\nexcept ImportError as error:\n    print(error)\n"),
        ("helper.py", "import arrays"),
        ("@both.abi3.so", ""),
        ("@both.py", "print('source')"),
        ("@quick/__init__.py", "try:\n    from . import _speedups\nexcept ImportError:\n    print('slow')\n"),
        ("@quick/_speedups.pyd", ""),
    ];
    let printed = "source\nslow\n`arrays` needs the C extension `arrays._native`, which is not supported\n";
    run(&project(&[&ARRAYS[..], &files].concat())?, "run main.py")?.exits(0)?.prints(printed)?;
    Ok(())
}

fn isolated_reads_only_the_file() -> Verdict {
    let main = "import math\nfor name in 'beside', 'installed':\n    try:\n        \
        if name == 'beside': import beside\n        else: import installed\n    \
        except ImportError:\n        print('no', name)\n";
    let files = [("main.py", main), ("math.py", "print(1)"), ("beside.py", "print(2)"), ("@installed.py", "print(3)")];
    let scratch = project(&files)?;
    run(&scratch, "run main.py")?.exits(0)?.prints("1\n2\n3\n")?;
    run(&scratch, "run --isolated main.py")?.exits(0)?.prints("no beside\nno installed\n")?;
    Ok(())
}

fn check_reports_a_whole_project() -> Verdict {
    let tasks = "import importlib, threading\nimport absent.inner\nfrom .util import *\n\
        importlib.import_module(input())\nthreading.Thread().start()\nprint(vars())\n";
    let files = [
        ("app/__init__.py", ""),
        ("app/tasks.py", tasks),
        ("app/util.py", "def f(text):\n    return eval(text)\n"),
        ("broken.py", "def\n"),
        ("main.py", "import app.tasks\nimport arrays\n"),
        ("@unused.py", "exec('not part of the project')"),
    ];
    let outcome = run(&project(&[&ARRAYS[..], &files].concat())?, "check .")?.exits(2)?;
    let titles = ["`absent`", "computed import", "thread", "`vars()`", "`eval`", "broken.py:1", "C extension"];
    ensure(outcome.stderr.matches("error: ").count() == titles.len(), &outcome.stderr)?;
    ensure(titles.iter().all(|title| outcome.stderr.contains(title)), &outcome.stderr)
}
