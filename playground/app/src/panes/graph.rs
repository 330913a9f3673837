//! The control-flow graph of a chosen function.

use leptos::html::Div;
use leptos::prelude::*;
use leptos::task::spawn_local;

use super::library_switch;
use crate::bridge::{self, GraphView};
use crate::project::IR_STAGES;
use crate::session::Session;
use crate::widgets::{checkbox, select};

pub fn tool(session: Session) -> AnyView {
    let stage = Memo::new(move |_| session.view.read().graph_stage.clone());
    let shows_library = Memo::new(move |_| session.view.read().shows_library);
    let shows_cold = Memo::new(move |_| session.view.read().shows_cold);
    let names = RwSignal::new(Vec::<String>::new());
    Effect::new(move || {
        session.summarized.track();
        let (stage, shows_library) = (stage.get(), shows_library.get());
        spawn_local(async move {
            names.try_set(bridge::decode(&bridge::function_names(&stage, shows_library).await).unwrap_or_default());
        });
    });
    let function = Memo::new(move |_| {
        let (names, wanted) = (names.read(), session.view.read().graph_function.clone());
        if names.contains(&wanted) { wanted } else { names.first().cloned().unwrap_or_default() }
    });

    let host = NodeRef::<Div>::new();
    let graph = StoredValue::new_local(None::<GraphView>);
    Effect::new(move || {
        names.track();
        if let Some(host) = host.get() {
            let mut graph = graph.write_value();
            let graph = graph.get_or_insert_with(|| GraphView::new(&host));
            graph.show(&stage.get_untracked(), &function.get(), shows_cold.get());
        }
    });
    on_cleanup(move || _ = graph.try_with_value(|graph| graph.as_ref().map(GraphView::destroy)));

    let stages = Signal::stored(IR_STAGES.map(|stage| (stage.into(), stage.into())).into());
    let functions = Signal::derive(move || names.get().into_iter().map(|name| (name.clone(), name)).collect());
    let set_stage = move |name| session.look(|view| view.graph_stage = name);
    let set_function = move |name| session.look(|view| view.graph_function = name);
    let set_cold = move |on| session.look(|view| view.shows_cold = on);
    view! {
        <div class="tools">
            {select("Stage", stages, stage.into(), Box::new(set_stage))}
            {select("Function", functions, function.into(), Box::new(set_function))}
            {checkbox("Cold paths", shows_cold.into(), Box::new(set_cold))}
            {library_switch(session)}
        </div>
        <div class="graph" role="group" aria-label="Control-flow graph" tabindex="0" node_ref=host></div>
    }
    .into_any()
}
