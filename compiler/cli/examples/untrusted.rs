use std::time::Duration;

use pydm_wasm::{Limits, Outcome, Program};

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let program = Program::new("main.py", "from util import shout\nprint(shout(input()))\nwhile True: pass")
        .with_module("util.py", "def shout(text): return text.upper()");
    let mut limits = Limits::default();
    (limits.time, limits.memory) = (Duration::from_millis(500), 64 << 20);

    let run = program.run(b"hello\n", &limits)?;
    match run.outcome {
        Outcome::Finished(status) => println!("ended with status {status}"),
        Outcome::Raised(exception) => print!("{}", exception.traceback),
        Outcome::Refused(refusal) => println!("{refusal}"),
        other => println!("stopped: {other:?}"),
    }
    print!("{}", String::from_utf8_lossy(&run.stdout));
    Ok(())
}
