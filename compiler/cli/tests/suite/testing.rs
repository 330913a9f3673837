//! `pydm-wasm test`.

use std::collections::BTreeSet;
use std::fs;
use std::path::Path;
use std::process::Command;

use libtest_mimic::Trial;

use crate::harness::{Outcome, Scratch, Verdict, ensure, repository};

pub fn trials() -> Vec<Trial> {
    let trial = |name: &str, test: fn() -> Verdict| Trial::test(format!("testing::{name}"), test);
    vec![
        trial("sample_project_agrees_with_pytest", sample_project_agrees_with_pytest),
        trial("library_passes_its_unit_tests", library_passes_its_unit_tests),
        trial("failures_are_explained", failures_are_explained),
        trial("a_runaway_test_fails_alone", a_runaway_test_fails_alone),
        trial("code_under_test_is_refused_only_where_it_runs", code_under_test_is_refused_only_where_it_runs),
        trial("flags_select_tests", flags_select_tests),
        trial("wrong_arguments_have_pytests_statuses", wrong_arguments_have_pytests_statuses),
    ]
}

/// Checks that stdout has these parts, in order.
fn shows(outcome: Outcome, parts: &[&str]) -> Verdict<Outcome> {
    let mut rest = outcome.stdout.as_str();
    for part in parts {
        rest = rest.split_once(part).ok_or_else(|| format!("expected {part:?} in order, in:\n{}", outcome.stdout))?.1;
    }
    Ok(outcome)
}

/// The pytest that `tools/setup` installs.
fn pytest(project: &Path) -> Command {
    let installed = repository().join(".tools/python/bin/pytest");
    let mut command = Command::new(if installed.exists() { &installed } else { Path::new("pytest") });
    command.current_dir(project).env("PYTHONDONTWRITEBYTECODE", "1").args(["-q", "-p", "no:cacheprovider"]);
    command
}

/// Each case of a JUnit report, with its class, its name and the kinds of its results.
fn outcomes(report: &Path) -> Verdict<BTreeSet<String>> {
    let outcome = |case: &str| {
        let kinds = ["<failure", "<error", "<skipped", "type=\"pytest.xfail\""];
        let kinds: Vec<_> = kinds.into_iter().filter(|kind| case.contains(kind)).collect();
        format!("{} {kinds:?}", case.split(" time=\"").next().unwrap_or_default())
    };
    Ok(fs::read_to_string(report)?.split("<testcase ").skip(1).map(outcome).collect())
}

fn sample_project_agrees_with_pytest() -> Verdict {
    let (scratch, project) = (Scratch::new(&[])?, repository().join("tests/projects/shop"));
    let (ours, theirs) = (scratch.path("ours.xml"), scratch.path("theirs.xml"));
    Outcome::of(pytest(&project).args(["--continue-on-collection-errors", "--junitxml"]).arg(&theirs))?.exits(1)?;
    Outcome::of(scratch.pydm_wasm().current_dir(&project).args(["test", "--junitxml"]).arg(&ours))?.exits(2)?;
    let (ours, theirs) = (outcomes(&ours)?, outcomes(&theirs)?);
    ensure(theirs.len() > 80, "pytest did not find the project's tests")?;
    let (only_ours, only_theirs) = (&ours - &theirs, &theirs - &ours);
    ensure(ours == theirs, &format!("we have {only_ours:#?}\npytest has {only_theirs:#?}"))
}

/// CPython passes them too, which is what makes their answers right.
fn library_passes_its_unit_tests() -> Verdict {
    let (scratch, folder) = (Scratch::new(&[])?, repository().join("tests/unit"));
    shows(Outcome::of(&mut pytest(&folder))?, &[" passed"])?.exits(0)?;
    let ours = Outcome::of(scratch.pydm_wasm().current_dir(&folder).args(["test", "-q", "-O0"]))?;
    shows(ours, &[" passed in "])?.exits(0).map(drop)
}

fn failures_are_explained() -> Verdict {
    let tests = r#"import pytest

def half(n):
    return n // 2

def test_quiet():
    print("never shown")

def test_call():
    print("<shown>\x1b")
    assert half(len("abcd")) == 3 or not half(2) and half(0)

def test_list():
    assert list(range(12)) == [*range(5), -5, *range(6, 12)], "a note"

def test_text():
    assert "one\ntwo\n" == "one\ntoo\n"

@pytest.mark.parametrize("name", ['"<&]]>'])
def test_chain(name):
    try:
        half(name)
    except TypeError as error:
        raise KeyError(name) from error
"#;
    let scratch = Scratch::new(&[("test_it.py", tests)])?;
    let report = [
        "collected 5 items\n\ntest_it.py .FFFF ",
        "[100%]\n",
        "_ test_call _",
        "test_it.py:11: in test_call\n",
        "E   assert (2 == 3 or (not 1))\nE    +  where 2 = half(4)\nE    +    where 4 = len('abcd')\n",
        "- Captured stdout -",
        "<shown>",
        "E   AssertionError: a note\n",
        "E     At index 5 diff: 5 != -5\n",
        "E     -     -5,\nE     +     5,\n",
        "E       one\nE     - too\nE     + two\nE     ?  ^\n",
        "test_it.py:4: in half\n    return n // 2\nE   TypeError",
        "the direct cause",
        "FAILED test_it.py::test_chain[\"<&]]>] - KeyError: '\"<&]]>'\n1 passed, 4 failed in ",
    ];
    let outcome = shows(scratch.run("test --junitxml out/report.xml")?.exits(1)?, &report)?;
    ensure(!outcome.stdout.contains("never shown"), "a passing test's output was shown")?;
    let xml = fs::read_to_string(scratch.path("out/report.xml"))?;
    let parts = ["failures=\"4\"", "name=\"test_chain[&quot;&lt;&amp;]]&gt;]\"", "<system-out>&lt;shown&gt;#x1B\n"];
    ensure(parts.iter().all(|part| xml.contains(part)), &xml)
}

fn a_runaway_test_fails_alone() -> Verdict {
    let tests = "import os
held = []
def test_loops():
    while True:
        pass
def test_hoards():
    while True:
        held.append('x' * (len(held) + 100_000))
def test_has_room():
    assert len('x' * (len(held) + 20_000_000)) == 20_000_000
def test_leaves():
    os._exit(0)
def test_last():
    pass
";
    let scratch = Scratch::new(&[("test_wild.py", tests), ("test_refused.py", "def test_it():\n    eval('1')\n")])?;
    let report = [
        "test_wild.py FF.F. ",
        "ERROR collecting test_refused.py",
        "`eval` is not supported\n --> test_refused.py:2:5",
        "::test_loops - Failed: Timeout (>2s)\n",
        "::test_hoards - MemoryError\n",
        "::test_leaves - Failed: the program exited with status 0\n",
        "2 passed, 3 failed, 1 error in ",
    ];
    shows(scratch.run("test --timeout 2 --max-memory 64")?.exits(2)?, &report).map(drop)
}

fn code_under_test_is_refused_only_where_it_runs() -> Verdict {
    let subject = "import importlib
def calculate(text):
    return eval(text)
def load(kind):
    return importlib.import_module({'plain': 'backend'}[kind])
";
    let tests = "import subject
def test_calculate():
    assert subject.calculate('1') == 1
def test_load():
    assert subject.load('plain').SIZE == 3
def test_spec():
    assert subject.__spec__.name == 'subject'
";
    let scratch = Scratch::new(&[("subject.py", subject), ("backend.py", "SIZE = 3\n"), ("test_subject.py", tests)])?;
    let report = ["test_subject.py F.. ", "::test_calculate - NotImplementedError", "2 passed, 1 failed in "];
    shows(scratch.run("test -O0")?.exits(1)?, &report).map(drop)
}

fn flags_select_tests() -> Verdict {
    let tests = "def test_one():\n    print('one ran')\nclass TestTwo:\n    def test_bad(self):\n        1 / 0\n    def test_good(self):\n        pass\n";
    let scratch = Scratch::new(&[("any-name.py", tests)])?;
    let run = |flags: &[&str]| Outcome::of(scratch.pydm_wasm().arg("test").args(flags));
    let stopped = ["any-name.py::TestTwo::test_bad FAILED", "stopping after 1 failures", "\n1 failed in "];
    shows(run(&["-xv", "any-name.py::TestTwo"])?.exits(1)?, &stopped)?;
    shows(
        run(&["-qs", "any-name.py", "-k", "ONE or (two and not bad)"])?.exits(0)?,
        &["one ran\n..\n2 passed, 1 deselected in "],
    )?;
    run(&["any-name.py::test_absent"])?.exits(4)?.complains(&["not found: any-name.py::test_absent"]).map(drop)
}

fn wrong_arguments_have_pytests_statuses() -> Verdict {
    let scratch = Scratch::new(&[("helper.py", "def test_hidden():\n    pass\n")])?;
    shows(scratch.run("test")?.exits(5)?, &["no tests ran in "])?;
    scratch.run("test absent")?.exits(4)?.complains(&["file or directory not found: absent"])?;
    scratch.run("test -k (a")?.exits(4)?.complains(&["wrong expression passed to '-k'"]).map(drop)
}
