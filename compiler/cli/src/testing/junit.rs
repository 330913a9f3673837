//! The JUnit XML report, in pytest's dialect.

use std::time::Duration;

use super::records::{Outcome, Phase, Record, name_parts};

/// For an attribute or an element. What XML 1.0 cannot hold at all is spelt as pytest spells it.
fn escaped(text: &str, is_attribute: bool) -> String {
    let escape = |c: char| match c {
        '&' => "&amp;".into(),
        '<' => "&lt;".into(),
        '>' => "&gt;".into(),
        '"' if is_attribute => "&quot;".into(),
        '\t' | '\n' if !is_attribute => c.into(),
        '\t' | '\n' | '\r' => format!("&#{};", u32::from(c)),
        '\0'..' ' | '\u{fffe}' | '\u{ffff}' => format!("#x{:02X}", u32::from(c)),
        _ => String::from(c),
    };
    text.chars().map(escape).collect()
}

fn element(tag: &str, attributes: &[(&str, &str)], markup: &str) -> String {
    let attributes: String =
        attributes.iter().map(|(name, value)| format!(" {name}=\"{}\"", escaped(value, true))).collect();
    if markup.is_empty() { format!("<{tag}{attributes} />") } else { format!("<{tag}{attributes}>{markup}</{tag}>") }
}

fn verdict(record: &Record) -> String {
    let (summary, details) = (record.summary.as_str(), escaped(&record.details, false));
    let error = |message: &str| element("error", &[("message", message)], &details);
    match record.outcome {
        Outcome::Passed | Outcome::XPassed => String::new(),
        Outcome::Failed => element("failure", &[("message", summary)], &details),
        Outcome::Skipped => element("skipped", &[("type", "pytest.skip"), ("message", summary)], ""),
        Outcome::XFailed => element("skipped", &[("type", "pytest.xfail"), ("message", summary)], ""),
        Outcome::Error(Phase::Collection) => error("collection failure"),
        Outcome::Error(Phase::Setup) => error(&format!("failed on setup with \"{summary}\"")),
        Outcome::Error(Phase::Teardown) => error(&format!("failed on teardown with \"{summary}\"")),
    }
}

fn case(records: &[Record]) -> String {
    let record = &records[0];
    let module = record.file.trim_end_matches(".py").replace('/', ".");
    let mut parts = vec![module.as_str()];
    parts.extend(name_parts(&record.name).into_iter().filter(|part| !part.is_empty()));
    let name = parts.pop().unwrap_or_default();
    let mut markup: String = records.iter().map(verdict).collect();
    let captured = &records[records.len() - 1].captured;
    for (tag, bytes) in [("system-out", &captured.stdout), ("system-err", &captured.stderr)] {
        markup.extend((!bytes.is_empty()).then(|| element(tag, &[], &escaped(&String::from_utf8_lossy(bytes), false))));
    }
    let time = format!("{:.3}", record.duration.as_secs_f64());
    element("testcase", &[("classname", &parts.join(".")), ("name", name), ("time", &time)], &markup) + "\n"
}

pub fn report(records: &[Record], elapsed: Duration) -> String {
    let is_same_case = |first: &Record, second: &Record| {
        second.outcome == Outcome::Error(Phase::Teardown) && first.outcome != Outcome::Failed
    };
    let cases: Vec<_> = records.chunk_by(is_same_case).map(case).collect();
    let count = |test: fn(Outcome) -> bool| records.iter().filter(|record| test(record.outcome)).count().to_string();
    let attributes = [
        ("name", "pytest"),
        ("errors", &count(|outcome| matches!(outcome, Outcome::Error(_)))),
        ("failures", &count(|outcome| outcome == Outcome::Failed)),
        ("skipped", &count(|outcome| matches!(outcome, Outcome::Skipped | Outcome::XFailed))),
        ("tests", &cases.len().to_string()),
        ("time", &format!("{:.3}", elapsed.as_secs_f64())),
    ];
    let suite = element("testsuite", &attributes, &format!("\n{}", cases.concat()));
    format!("<?xml version=\"1.0\" encoding=\"utf-8\"?>\n{}\n", element("testsuites", &[], &suite))
}
