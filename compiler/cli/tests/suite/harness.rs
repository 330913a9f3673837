//! Runs the executable in a scratch folder, and checks what it did.

use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use libtest_mimic::Failed;
use tempfile::TempDir;

pub type Verdict<T = ()> = Result<T, Failed>;

pub fn repository() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR")).ancestors().nth(2).expect("the package is two folders deep")
}

/// The Python files under a folder of the repository, sorted, each with a name for its tests.
pub fn python_files(folder: &str) -> Vec<(String, PathBuf)> {
    let root = repository().join(folder);
    let (mut pending, mut found) = (vec![root.clone()], Vec::new());
    while let Some(path) = pending.pop() {
        if path.is_dir() {
            let entries = fs::read_dir(&path).unwrap_or_else(|error| panic!("{}: {error}", path.display()));
            pending.extend(entries.map(|entry| entry.expect("a readable folder").path()));
        } else if path.extension().is_some_and(|extension| extension == "py") {
            let name = path.strip_prefix(&root).expect("a path under the root").with_extension("");
            found.push((name.to_string_lossy().into_owned(), path));
        }
    }
    found.sort();
    found
}

pub fn ensure(condition: bool, complaint: &str) -> Verdict {
    if condition { Ok(()) } else { Err(complaint.into()) }
}

/// The working folder of one test.
pub struct Scratch(TempDir);

impl Scratch {
    pub fn new(files: &[(&str, &str)]) -> Verdict<Self> {
        let scratch = Self(TempDir::new()?);
        for (name, text) in files {
            let path = scratch.path(name);
            path.parent().map_or(Ok(()), fs::create_dir_all)?;
            fs::write(path, text)?;
        }
        Ok(scratch)
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn command(&self, program: &str) -> Command {
        let mut command = Command::new(program);
        command.current_dir(self.0.path()).stdin(Stdio::null());
        command
    }

    pub fn pydm_wasm(&self) -> Command {
        let mut command = self.command(env!("CARGO_BIN_EXE_pydm-wasm"));
        command.env("PYDM_WASM_VERIFY", "1").env("PYDM_WASM_CACHE", "");
        command.env_remove("VIRTUAL_ENV").env_remove("CONDA_PREFIX");
        command
    }

    /// Runs `pydm-wasm` with arguments that are separated by spaces.
    pub fn run(&self, arguments: &str) -> Verdict<Outcome> {
        Outcome::of(self.pydm_wasm().args(arguments.split(' ')))
    }
}

/// The file's contents as stdin, if it exists.
pub fn stdin_from(path: &Path) -> Stdio {
    File::open(path).map_or_else(|_| Stdio::null(), Stdio::from)
}

pub struct Outcome {
    command: String,
    status: Option<i32>,
    pub stdout: String,
    pub stderr: String,
}

impl Outcome {
    pub fn of(command: &mut Command) -> Verdict<Self> {
        let output = command.output().map_err(|error| format!("cannot run {command:?}: {error}"))?;
        Ok(Self {
            command: format!("{command:?}"),
            status: output.status.code(),
            stdout: String::from_utf8_lossy(&output.stdout).into_owned(),
            stderr: String::from_utf8_lossy(&output.stderr).into_owned(),
        })
    }

    fn require(self, condition: bool, complaint: impl FnOnce(&Self) -> String) -> Verdict<Self> {
        if condition {
            return Ok(self);
        }
        Err(format!("{}\ncommand: {}\nstderr:\n{}", complaint(&self), self.command, self.stderr).into())
    }

    pub fn exits(self, status: i32) -> Verdict<Self> {
        let matches = self.status == Some(status);
        self.require(matches, |got| format!("expected exit status {status}, got {:?}", got.status))
    }

    /// Checks all of stdout.
    pub fn prints(self, expected: &str) -> Verdict<Self> {
        let matches = self.stdout == expected;
        self.require(matches, |got| first_difference(expected, &got.stdout))
    }

    /// Checks that stderr has these parts, in order.
    pub fn complains(self, parts: &[&str]) -> Verdict<Self> {
        let rest = parts.iter().try_fold(self.stderr.as_str(), |rest, part| Some(rest.split_once(part)?.1));
        let matches = rest.is_some();
        self.require(matches, |_| format!("expected stderr to have {parts:?}"))
    }

    pub fn keeps_quiet(self) -> Verdict<Self> {
        let matches = self.stderr.is_empty();
        self.require(matches, |_| "expected nothing on stderr".into())
    }
}

fn first_difference(expected: &str, got: &str) -> String {
    let (expected, got) = (expected.split_inclusive('\n'), got.split_inclusive('\n'));
    let same = expected.clone().zip(got.clone()).take_while(|(expected, got)| expected == got).count();
    let show = |line: Option<&str>| line.map_or("the end".into(), |line| format!("{line:?}"));
    let (expected, got) = (show({ expected }.nth(same)), show({ got }.nth(same)));
    format!("stdout differs at line {}\nexpected: {expected}\n     got: {got}", same + 1)
}
