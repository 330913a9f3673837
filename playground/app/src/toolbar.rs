//! The bar at the top: examples, running, the optimisation level and sharing.

use leptos::prelude::*;
use leptos::task::spawn_local;

use crate::bridge;
use crate::examples::EXAMPLES;
use crate::session::{DRAFTS, Run, Session, draft};
use crate::widgets::{button, select};

pub fn toolbar(session: Session) -> AnyView {
    let is_idle = move || !matches!(session.run.get(), Run::Running | Run::Waiting);
    let level = |name: &'static str, hint: &'static str, unoptimized: bool| {
        view! {
            <button
                title=hint
                aria-pressed=move || (session.program.read().unoptimized == unoptimized).to_string()
                on:click=move |_| session.configure(|program| program.unoptimized = unoptimized)
            >
                {name}
            </button>
        }
    };
    view! {
        <header>
            <h1>"pydm-wasm " <span>"Python to WebAssembly, stage by stage"</span></h1>
            {menu(session)}
            <button class="primary" title="Ctrl-Enter or Cmd-Enter" on:click=move |_| session.run()>"Run"</button>
            <button disabled=is_idle on:click=move |_| session.stop()>"Stop"</button>
            <div class="switch" role="group" aria-label="Optimisation level">
                {level("-O0", "Run Python's data model as it is", true)}
                {level("-O2", "Infer types and optimise", false)}
            </div>
            {button("Share", "Copy a link to these files, options and views", move || share(session))}
            {button("Get .wasm", "Download the module", move || download(session, "wasm"))}
            {button("Get package", "Download the functions as a JavaScript package", move || download(session, "package"))}
            {button("Theme", "Switch between light and dark", bridge::toggle_theme)}
        </header>
    }
    .into_any()
}

pub fn notice(session: Session) -> AnyView {
    let shown = move |text: String| {
        view! { <p class="notice"><span>{text}</span> {button("Dismiss", "", move || session.notice.set(None))}</p> }
    };
    view! { <div role="alert">{move || session.notice.get().map(shown)}</div> }.into_any()
}

fn menu(session: Session) -> AnyView {
    let options = Signal::derive(move || {
        let link = (session.origin.get() == "link").then(|| ("link".into(), "Shared link".into()));
        let drafts = DRAFTS.iter().filter_map(|&key| {
            let age = if key == DRAFTS[0] { "Your draft" } else { "Earlier draft" };
            Some((key.into(), format!("{age}: {}", draft(key)?.program.main_name())))
        });
        let examples = EXAMPLES.iter().map(|example| (example.title.into(), example.title.into()));
        link.into_iter().chain(drafts).chain(examples).collect()
    });
    let open = move |origin: String| {
        let example = EXAMPLES.iter().find(|example| example.title == origin).map(|example| {
            let mut project = example.project();
            project.view = session.view.get_untracked();
            project.view.file = 0;
            project
        });
        if let Some(project) = example.or_else(|| draft(&origin)) {
            bridge::forget_link();
            session.open(project, &origin);
        }
    };
    select("Examples and drafts", options, session.origin.into(), Box::new(open))
}

fn share(session: Session) {
    spawn_local(async move {
        let link = bridge::make_link(session.project().json()).await.as_string().unwrap_or_default();
        let is_copied = bridge::copy(link).await.is_truthy();
        session.tell(if is_copied { "The link is copied." } else { "The link is in the address bar." });
    });
}

/// Such as `main.optimized.mlir`.
pub fn file_name(session: Session, stage: &str) -> String {
    let program = session.program.read_untracked();
    let stem = program.main_name().split('.').next().unwrap_or_default();
    match stage {
        "ast" => format!("{stem}.ast.txt"),
        "package" => format!("{stem}.tgz"),
        "wat" | "wasm" => format!("{stem}.{stage}"),
        _ => format!("{stem}.{stage}.mlir"),
    }
}

pub fn download(session: Session, stage: &'static str) {
    if !session.problems.read_untracked().is_empty() {
        return session.tell("There is nothing to download until the program compiles.");
    }
    spawn_local(async move {
        if let Err(error) = bridge::download(stage, file_name(session, stage)).await {
            session.tell(bridge::message(error));
        }
    });
}
