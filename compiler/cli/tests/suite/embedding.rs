//! The Rust API.

use std::sync::Arc;
use std::time::Duration;

use libtest_mimic::Trial;
use pydm_wasm::{CallError, Callback, Exception, Limit, Limits, Outcome, Program, Settings, Value};

use crate::harness::Verdict;

pub fn trials() -> Vec<Trial> {
    vec![Trial::test("embedding::calls", calls), Trial::test("embedding::untrusted_source", untrusted_source)]
}

const LIBRARY: &str = "
import time
from collections.abc import Callable
from pydm_wasm import export, host, u64

@host
def rate(name: str) -> float: ...

@export
def convert(amount: float, *, name: str = 'a') -> float:
    return amount * rate(name)

@export
def most(less: u64) -> u64:
    return 2**64 - 1 - less

@export
def apply(function: Callable[[int], int], n: int) -> list[int]:
    return [n, function(n)]

@export
def hog(seconds: float) -> None:
    time.sleep(seconds)
    held = []
    while True:
        held.append(str(len(held)) * 100)

@export
class Tally:
    def __init__(self, count: int):
        self.count = count
";

fn raised(outcome: Result<Value, CallError>) -> String {
    match outcome {
        Err(CallError::Raised(exception)) => exception.to_string(),
        other => format!("{other:?}"),
    }
}

fn calls() -> Verdict {
    let library = Program::new("lib.py", LIBRARY).compile()?;
    let settings = || {
        let mut settings = Settings::default();
        let rate = Callback::new(|_, given| match &given[..] {
            [Value::Str(name)] if name == "a" => Ok(2.into()),
            _ => Err(Exception::new("ValueError", "no such rate").into()),
        });
        (settings.host, settings.max_memory) = (vec![("rate".into(), rate)], Some(16 << 20));
        settings.time_limit = Some(Duration::from_secs(5));
        settings
    };
    let mut first = library.instantiate(settings())?;
    assert_eq!(first.call("convert", &[1.5.into()])?, 3.0.into());
    assert_eq!(
        raised(first.call_with_keywords("convert", &[1.into()], &[("name", "b".into())])),
        "ValueError: no such rate"
    );
    assert_eq!(
        raised(first.call("convert", &["x".into()])),
        "TypeError: convert() argument 'amount' must be float, not str"
    );
    let most = first.call("most", &[0.into()])?;
    assert_eq!(first.call("most", &[most])?, 0.into());

    let alive = Arc::new(());
    for _ in 0..1000 {
        let held = alive.clone();
        let nested =
            Callback::new(move |context, _| context.call("most", &[Value::Int(Arc::strong_count(&held) as i64)]));
        assert!(matches!(first.call("apply", &[nested.into(), 1.into()])?, Value::List(_)));
    }
    assert!(Arc::strong_count(&alive) < 300, "callbacks are never dropped");
    fn forever() -> Value {
        Callback::new(|context, _| context.call("apply", &[forever(), 0.into()])).into()
    }
    assert!(raised(first.call("apply", &[forever(), 0.into()])).starts_with("RecursionError"));
    assert_eq!(raised(first.call("hog", &[0.into()])), "MemoryError");

    let Value::Handle(tally) = first.call("Tally", &[3.into()])? else { return Err("no handle".into()) };
    first.call("Tally.count=", &[tally.clone().into(), 4.into()])?;
    assert_eq!(first.call("Tally.count", &[tally.clone().into()])?, 4.into());
    let mut hurried = settings();
    hurried.time_limit = Some(Duration::from_secs(1));
    let mut second = library.instantiate(hurried)?;
    assert!(raised(second.call("Tally.count", &[tally.clone().into()])).ends_with("a handle of another instance"));
    first.release(tally.clone())?;
    assert!(raised(first.call("Tally.count", &[tally.into()])).ends_with("has been freed"));
    assert_eq!(second.call("hog", &[1000.into()]), Err(CallError::TimedOut));
    assert_eq!(second.call("most", &[0.into()]), Err(CallError::TimedOut));
    Ok(())
}

const SCRIPT: &str = "
import os, sys
from util import NAME
task = input()
print(NAME, __name__, len(os.environ), os.path.exists('Cargo.toml'), flush=True)
if task == 'exit':
    sys.exit(3)
if task == 'raise':
    raise KeyError('k')
held = []
while task != 'end':
    if task == 'print':
        print('x' * 100)
    if task == 'allocate':
        held.append([0] * 1000)
";

fn untrusted_source() -> Verdict {
    let program = Program::new("main.py", SCRIPT).with_module("util.py", "NAME = 'util'");
    let mut limits = Limits::default();
    (limits.time, limits.memory, limits.output) = (Duration::from_secs(2), 16 << 20, 1000);
    limits.compile_time = Duration::MAX;
    for (task, outcome) in [
        ("end", Outcome::Finished(0)),
        ("exit", Outcome::Finished(3)),
        ("spin", Outcome::TimedOut),
        ("print", Outcome::OverLimit(Limit::Output)),
        ("allocate", Outcome::OverLimit(Limit::Memory)),
    ] {
        let run = program.run(task.as_bytes(), &limits)?;
        assert_eq!(run.outcome, outcome);
        assert!(run.stdout.starts_with(b"util __main__ 0 False\n") && run.stdout.len() <= limits.output);
    }
    let outcome = program.run(b"raise", &limits)?.outcome;
    assert!(
        matches!(outcome, Outcome::Raised(error) if error.class == "KeyError" && error.traceback.contains("line 9"))
    );
    let outcome = Program::new("main.py", SCRIPT).run(b"", &limits)?.outcome;
    assert!(matches!(outcome, Outcome::Refused(refusal) if refusal.to_string().contains("`util` is not available")));
    limits.compile_time = Duration::ZERO;
    assert_eq!(program.run(b"end", &limits)?.outcome, Outcome::TimedOut);
    Ok(())
}
