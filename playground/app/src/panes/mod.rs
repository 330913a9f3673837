//! A pane, which shows one stage or one tool.

mod graph;
mod passes;
mod sizes;

use leptos::html::Div;
use leptos::prelude::*;
use leptos::task::spawn_local;

use crate::bridge::{self, Viewer};
use crate::project::{File, IR_STAGES, STAGES, TOOLS};
use crate::session::Session;
use crate::widgets::{button, checkbox, count, tab};
use crate::{source, toolbar};

pub fn pane(session: Session, side: usize) -> AnyView {
    let current = Memo::new(move |_| session.view.read().tabs[side].clone());
    let make_tab = move |name: &'static str| {
        let ops = move || session.summary.read().ops.iter().find(|it| it.0 == name)?.1;
        let badge = Signal::derive(move || ops().map_or_else(String::new, |ops| format!("{} ops", count(ops))));
        let choose = move || session.look(|view| view.tabs[side] = name.into());
        tab(name.into(), badge, Signal::derive(move || current.get() == name), Box::new(choose))
    };
    let content = move || match &*current.get() {
        "passes" => passes::tool(session),
        "graph" => graph::tool(session),
        "size" => sizes::tool(session),
        name => stage(session, STAGES.into_iter().find(|&stage| stage == name).unwrap_or(STAGES[0])),
    };
    let is_split = Signal::derive(move || session.view.read().is_split);
    let split = move |on| session.look(|view| view.is_split = on);
    let label = ["First view", "Second view"][side];
    view! {
        <section class="panel pane" class:stale=move || !session.problems.read().is_empty() aria-label=label>
            <div class="tabs stages" role="tablist" aria-label="Stages and tools">
                {STAGES.into_iter().chain(TOOLS).map(make_tab).collect_view()}
            </div>
            <div class="content" role="tabpanel" aria-label=current>{content}</div>
            <div class="status">
                <span>{move || caption(&current.get())}</span>
                {(side == 0).then(|| checkbox("Side by side", is_split, Box::new(split)))}
            </div>
        </section>
    }
    .into_any()
}

fn caption(tab: &str) -> &'static str {
    match tab {
        "ast" => "The parser's tree.",
        "parsed" => "Python's dynamic operations, one op each.",
        "linked" => "Dynamic ops now call a library written in Python.",
        "optimized" => "SSA, with types inferred, calls inlined and values unboxed.",
        "lowered" => "Machine types, memory operations and status results.",
        "wat" => "The module, with the parts of the runtime that it reaches.",
        "passes" => "What each pass changes between linked and optimized.",
        "graph" => "Green edges are true, amber false, and red ones raise.",
        _ => "Where the module's bytes go.",
    }
}

fn stage(session: Session, stage: &'static str) -> AnyView {
    let edit = move || {
        spawn_local(async move {
            match bridge::stage_text(stage).await.map(|text| text.as_string().unwrap_or_default()) {
                Ok(text) => {
                    // Later stages do not name their parameters, so the call's arguments become plain ones.
                    let arguments = untrack(|| session.arguments());
                    let words: Vec<_> = arguments.iter().map(|word| crate::project::quote(word)).collect();
                    session.feed(|input| input.arguments = words.join(" "));
                    source::add(session, File { name: toolbar::file_name(session, stage), text }, true);
                }
                Err(error) => session.tell(bridge::message(error)),
            }
        });
    };
    view! {
        <div class="tools">
            {button("Download", "Save this stage's text", move || toolbar::download(session, stage))}
            {IR_STAGES.contains(&stage).then(|| button("Edit as input", "Open this IR as the main file", edit))}
            {library_switch(session)}
        </div>
        {listing(session, Box::new(move |viewer, folds, program| viewer.show_stage(stage, folds, program)))}
    }
    .into_any()
}

fn library_switch(session: Session) -> AnyView {
    let shows = Signal::derive(move || session.view.read().shows_library);
    checkbox("Show library", shows, Box::new(move |on| session.look(|view| view.shows_library = on)))
}

/// Takes whether to fold the library, and which project is shown.
type Show = Box<dyn Fn(&Viewer, bool, u32)>;

/// A viewer, which `show` fills after each compilation.
fn listing(session: Session, show: Show) -> AnyView {
    let host = NodeRef::<Div>::new();
    let viewer = StoredValue::new_local(None::<Viewer>);
    let folds = Memo::new(move |_| !session.view.read().shows_library);
    Effect::new(move || {
        if let (Some(host), program @ 1..) = (host.get(), session.summarized.get()) {
            show(viewer.write_value().get_or_insert_with(|| Viewer::new(&host)), folds.get(), program);
        }
    });
    on_cleanup(move || _ = viewer.try_with_value(|viewer| viewer.as_ref().map(Viewer::destroy)));
    let label = "Listing. Arrow keys move; Enter opens a fold or goes to the source.";
    view! { <div class="viewer" role="group" aria-label=label tabindex="0" node_ref=host></div> }.into_any()
}
