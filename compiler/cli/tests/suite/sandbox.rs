//! What `--dir` and `--env` grant, what stays hidden, and how failed writes end.

use std::fs;
use std::io::{self, ErrorKind, Write};
use std::os::unix::fs::symlink;
use std::sync::{Arc, Mutex};

use libtest_mimic::Trial;
use pydm_wasm_host::{Options, Streams};

use crate::harness::{Outcome, Scratch, Verdict, ensure, stdin_from};

macro_rules! trials {
    ($($test:ident),* $(,)?) => {
        vec![$(Trial::test(concat!("sandbox::", stringify!($test)), $test)),*]
    };
}

pub fn trials() -> Vec<Trial> {
    trials![
        only_granted_folders_are_visible,
        no_path_leaves_a_folder,
        only_granted_variables_are_visible,
        bad_grants_exit_2,
        files_work_on_node,
        redirected_stdin_has_a_size,
        unclosed_files_do_not_use_up_descriptors,
        file_that_cannot_grow_raises,
        full_disk_under_stdout_exits_120,
    ]
}

/// A granted folder `inside`, beside a folder `outside` that holds a secret.
fn two_folders(program: &str) -> Verdict<Scratch> {
    let scratch = Scratch::new(&[("program.py", program)])?;
    fs::create_dir_all(scratch.path("inside/below"))?;
    fs::create_dir(scratch.path("outside"))?;
    fs::write(scratch.path("inside/data.txt"), "data")?;
    fs::write(scratch.path("outside/secret.txt"), "secret")?;
    Ok(scratch)
}

fn only_granted_folders_are_visible() -> Verdict {
    let scratch = two_folders("import sys\nfor path in sys.argv[1:]:\n    print(open(path).read())\n")?;
    symlink("inside", scratch.path("alias"))?;
    scratch.run("build program.py")?.exits(0)?;
    let denied = ["FileNotFoundError", "--dir", "'inside/data.txt'"];
    scratch.run("run program.wasm inside/data.txt")?.exits(1)?.prints("")?.complains(&denied)?;
    scratch.run("run program.wasm --dir inside/below inside/data.txt")?.exits(1)?.complains(&denied)?;
    scratch.run("run program.wasm --dir . inside/data.txt ./inside/below/../data.txt")?.prints("data\ndata\n")?;
    scratch.run("run program.wasm --dir alias alias/data.txt inside/data.txt")?.prints("data\ndata\n")?;
    scratch.run("run program.wasm --dir inside --dir outside inside/../outside/secret.txt")?.prints("secret\n")?;

    let mut from_below = scratch.pydm_wasm();
    from_below.current_dir(scratch.path("inside/below")).args(["run", "../../program.wasm", "--dir"]);
    from_below.arg(scratch.path("inside")).arg("../data.txt").arg(scratch.path("inside/data.txt"));
    Outcome::of(&mut from_below)?.exits(0)?.prints("data\ndata\n")?;
    Ok(())
}

fn no_path_leaves_a_folder() -> Verdict {
    let program = "\
import os

def is_refused(action, *arguments):
    try:
        action(*arguments)
    except OSError as error:
        return '--dir' in str(error)
    return False

os.symlink('../outside', 'inside/made')
for folder in ('outside', 'inside/../outside', 'inside/below/../../outside', 'inside/relative', 'inside/absolute',
               'inside/made', 'inside/below/top/../outside'):
    secret, new = folder + '/secret.txt', folder + '/new'
    for action, *arguments in [
        (open, secret), (open, secret, 'w'), (open, new, 'x'), (os.stat, secret), (os.listdir, folder),
        (os.remove, secret), (os.mkdir, new), (os.utime, secret), (os.chdir, folder), (os.symlink, 'x', new),
        (os.rename, secret, 'inside/taken'), (os.rename, 'inside/data.txt', new), (os.link, secret, 'inside/taken'),
    ]:
        if not is_refused(action, *arguments):
            print('allowed:', action, arguments)
print(is_refused(open, 'inside/file'), is_refused(open, 'inside/dangling', 'w'), open('inside/home/data.txt').read())
";
    let scratch = two_folders(program)?;
    symlink("../outside", scratch.path("inside/relative"))?;
    symlink(scratch.path("outside"), scratch.path("inside/absolute"))?;
    symlink("..", scratch.path("inside/below/top"))?;
    symlink("../outside/secret.txt", scratch.path("inside/file"))?;
    symlink(scratch.path("outside/new"), scratch.path("inside/dangling"))?;
    symlink(scratch.path("inside"), scratch.path("inside/home"))?;
    scratch.run("run -O0 program.py --dir inside")?.exits(0)?.prints("True True data\n")?;
    ensure(fs::read_dir(scratch.path("outside"))?.count() == 1, "the outer folder changed")?;
    ensure(fs::read_to_string(scratch.path("outside/secret.txt"))? == "secret", "the outer file changed")
}

fn only_granted_variables_are_visible() -> Verdict {
    let scratch = Scratch::new(&[("program.py", "import os\nprint(os.environ.copy())\n")])?;
    scratch.run("build program.py")?.exits(0)?;
    let run = |flags: &str| {
        let arguments = format!("run program.wasm {flags}");
        Outcome::of(scratch.pydm_wasm().env("KNOWN", "né").env_remove("UNSET").args(arguments.split(' ')))
    };
    run("--dir .")?.prints("{}\n")?;
    run("--env KNOWN --env UNSET --env A=0 --env A=1=2 --env B=")?.prints("{'KNOWN': 'né', 'A': '1=2', 'B': ''}\n")?;
    Ok(())
}

fn bad_grants_exit_2() -> Verdict {
    let scratch = Scratch::new(&[("program.py", "")])?;
    scratch.run("run program.py --dir missing")?.exits(2)?.complains(&["missing", "No such file"])?;
    scratch.run("run program.py --dir program.py")?.exits(2)?.complains(&["not a folder"])?;
    scratch.run("run program.py --env =1")?.exits(2)?.complains(&["NAME=VALUE"])?;
    Ok(())
}

fn files_work_on_node() -> Verdict {
    let program = "\
import os, time
os.makedirs('new/folder')
for mode in 'wa':
    with open('new/file', mode) as file:
        file.write('né\\n')
os.rename('new/file', '/new/name')
time.sleep(0.001)
with open('new/name', 'r+') as file:
    print(file.readlines(), file.truncate(2), os.path.getsize('new/name'), sorted(os.listdir('new')))
print(open('/mapped/data.txt').read(), os.environ.copy(), len(os.urandom(3)), os.path.exists('missing'))
";
    let runner = "\
import { readFileSync } from 'node:fs';
import { WASI } from 'node:wasi';
const wasi = new WASI({ version: 'preview1', env: { A: '1' }, preopens: { '.': '.', '/mapped': 'inside' } });
wasi.start((await WebAssembly.instantiate(readFileSync('program.wasm'), wasi.getImportObject())).instance);
";
    let scratch = two_folders(program)?;
    fs::write(scratch.path("run.mjs"), runner)?;
    scratch.run("build -O0 program.py")?.exits(0)?;
    let expected = "['né\\n', 'né\\n'] 2 2 ['folder', 'name']\ndata {'A': '1'} 3 False\n";
    Outcome::of(scratch.command("node").arg("run.mjs"))?.exits(0)?.prints(expected)?;
    Ok(())
}

fn redirected_stdin_has_a_size() -> Verdict {
    let program = "import os\nprint(os.read(0, os.fstat(0).st_size - 2), open(0).read())\n";
    let scratch = Scratch::new(&[("program.py", program), ("input", "1 2 3")])?;
    let mut run = scratch.pydm_wasm();
    Outcome::of(run.args(["run", "-O0", "program.py"]).stdin(stdin_from(&scratch.path("input"))))?
        .prints("b'1 2'  3\n")?;
    Ok(())
}

fn unclosed_files_do_not_use_up_descriptors() -> Verdict {
    let program = "\
kept = open('kept', 'w')
for number in range(1000):
    open('log', 'a').write('x')
print(len(open('log').read()), kept.write('still open'))
";
    let scratch = Scratch::new(&[("program.py", program)])?;
    let script = "ulimit -n 256; exec \"$0\" run program.py --dir .";
    Outcome::of(scratch.command("sh").args(["-c", script, env!("CARGO_BIN_EXE_pydm-wasm")]))?.prints("1000 10\n")?;
    Ok(())
}

/// A limit on a file's size fails a write part of the way through, as a full disk does.
fn file_that_cannot_grow_raises() -> Verdict {
    let program = "\
try:
    with open('closed', 'w') as file:
        file.write('x' * 5000)
except OSError as error:
    print(error, file.closed)
open('unclosed', 'w').write('x' * 5000)
";
    let scratch = Scratch::new(&[("program.py", program)])?;
    let script = "trap '' XFSZ; ulimit -f 1; exec \"$0\" run -O0 program.py --dir .";
    Outcome::of(scratch.command("sh").args(["-c", script, env!("CARGO_BIN_EXE_pydm-wasm")]))?
        .exits(0)?
        .prints("[Errno 27] File too large True\n")?
        .complains(&["Exception ignored while finalizing file", "OSError: [Errno 27]"])?;
    Ok(())
}

/// Keeps what is written, unless it stands for a full disk.
struct Disk(Option<Arc<Mutex<Vec<u8>>>>);

impl Write for Disk {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.0.as_ref().ok_or(ErrorKind::StorageFull)?.lock().expect("no writer panics").write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

fn full_disk_under_stdout_exits_120() -> Verdict {
    let scratch = Scratch::new(&[("program.py", "print('hello')\n")])?;
    scratch.run("build program.py")?.exits(0)?;
    let errors = Arc::<Mutex<Vec<u8>>>::default();
    let (stdout, stderr) = (Box::new(Disk(None)), Box::new(Disk(Some(errors.clone()))));
    let streams = Streams { stdin: Box::new(io::empty()), stdout, stderr };
    let status = pydm_wasm_host::run(&fs::read(scratch.path("program.wasm"))?, &Options::default(), streams)?;
    ensure(status == 120, &format!("the exit status is {status}"))?;
    let report = String::from_utf8(errors.lock().expect("no writer panics").clone())?;
    ensure(report.contains("[Errno 28] No space left on device"), &report)
}
