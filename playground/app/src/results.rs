//! What a run is given, what it gives, and the same on the command line.

use leptos::prelude::*;

use crate::output;
use crate::project::{self, STAGES};
use crate::session::{Run, Session};
use crate::widgets::{count, duration, field, select};

pub fn panel(session: Session) -> AnyView {
    let has_stdin = Memo::new(move |_| {
        session.opened.track();
        !session.input.read_untracked().stdin.is_empty()
    });
    let set_stdin = move |event| session.feed(|input| input.stdin = event_target_value(&event));
    view! {
        <section class="panel results" aria-label="Results">
            {call(session)}
            <details open=has_stdin>
                <summary>"Standard input"</summary>
                <textarea
                    aria-label="Standard input"
                    rows="3"
                    spellcheck="false"
                    prop:value=move || session.input.read().stdin.clone()
                    on:input=set_stdin
                ></textarea>
            </details>
            {output::log(session)}
            <details>
                <summary>"Command line"</summary>
                <pre class="commands">{move || commands(session)}</pre>
            </details>
            <p class="status" role="status">{move || status(session)}</p>
        </section>
    }
    .into_any()
}

fn call(session: Session) -> AnyView {
    let callee = Memo::new(move |_| session.callee());
    let options = Signal::derive(move || {
        let summary = session.summary.read();
        let functions = summary.callables.iter().map(|it| (it.name.clone(), format!("Call {}", it.name)));
        [(String::new(), "Run the program".into())].into_iter().chain(functions).collect()
    });
    let chosen = Signal::derive(move || session.program.read().invoke.clone().unwrap_or_default());
    let choose = move |name: String| session.configure(|program| program.invoke = (!name.is_empty()).then_some(name));
    let literal = move |(index, (name, annotation)): (usize, (String, String))| {
        let label = if annotation.is_empty() { name } else { format!("{name}: {annotation}") };
        let value = Signal::derive(move || session.input.read().literals.get(index).cloned().unwrap_or_default());
        let set = move |text| {
            session.feed(|input| {
                input.literals.resize(input.literals.len().max(index + 1), String::new());
                input.literals[index] = text;
            });
        };
        field(label, "literal", value, Box::new(set))
    };
    let fields = move || match callee.get().and_then(|callee| callee.parameters) {
        Some(parameters) => parameters.into_iter().enumerate().map(literal).collect(),
        None => {
            let value = Signal::derive(move || session.input.read().arguments.clone());
            let set = move |text| session.feed(|input| input.arguments = text);
            vec![field("Arguments".into(), "as in a shell", value, Box::new(set))]
        }
    };
    let submit = move |event: leptos::ev::SubmitEvent| {
        event.prevent_default();
        session.run();
    };
    view! {
        <form class="call" on:submit=submit>
            {select("What to run", options, chosen, Box::new(choose))}
            {fields}
            <input type="submit" hidden />
        </form>
    }
    .into_any()
}

fn status(session: Session) -> String {
    let compiled = match session.compile_time.get() {
        None => "Compiling…".into(),
        Some(_) if !session.problems.read().is_empty() => "Not compiled".into(),
        Some(time) => format!("Compiled in {} · {} bytes", duration(time), count(session.summary.read().size)),
    };
    let ran = match session.run.get() {
        Run::Idle | Run::Waiting => return compiled,
        Run::Running => "running…".into(),
        Run::Ended(ending) => match (ending.status, duration(ending.milliseconds)) {
            (None, time) => format!("stopped after {time}"),
            (Some(0), time) => format!("ran in {time}"),
            (Some(status), time) => format!("ran in {time}, exit status {status}"),
        },
    };
    format!("{compiled} · {ran}")
}

fn commands(session: Session) -> String {
    let mut rest: Vec<String> = session.callee().into_iter().flat_map(|it| ["--invoke".into(), it.name]).collect();
    if session.summary.read().uses_files {
        rest.extend(["--dir".into(), ".".into()]);
    }
    let arguments = session.arguments();
    rest.extend((!arguments.is_empty()).then(|| "--".into()).into_iter().chain(arguments));
    let (program, view, input) = (session.program.read(), session.view.read(), session.input.read());
    let mut run = program.command("run", &rest);
    if !input.stdin.is_empty() {
        run = format!("printf %s {} | {run}", project::quote(&input.stdin));
    }
    let stages = view.tabs.iter().take(1 + usize::from(view.is_split)).filter(|tab| STAGES.contains(&tab.as_str()));
    let emits = stages.map(|stage| program.command("build", &["--emit".into(), stage.clone()]));
    [run, program.command("build", &[])].into_iter().chain(emits).collect::<Vec<_>>().join("\n")
}
