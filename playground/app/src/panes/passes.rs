//! The list of passes, each with its switch and its diff.

use leptos::prelude::*;

use super::{library_switch, listing};
use crate::session::Session;
use crate::widgets::count;

pub fn tool(session: Session) -> AnyView {
    let chosen = Memo::new(move |_| session.view.read().pass.clone());
    let passes = Memo::new(move |_| {
        session.summary.read().passes.iter().map(|pass| (pass.name.clone(), pass.is_optional)).collect::<Vec<_>>()
    });
    let row = move |(name, is_optional): (String, bool)| {
        let label = format!("Run {name}");
        let name = StoredValue::new(name);
        let is_on = move || {
            let program = session.program.read();
            !is_optional || !program.unoptimized && !program.disabled_passes.contains(&name.read_value())
        };
        let switch = move |event| {
            session.configure(|program| {
                program.disabled_passes.retain(|other| *other != name.get_value());
                program.disabled_passes.extend((!event_target_checked(&event)).then(|| name.get_value()));
            });
        };
        let ops = move || {
            let ops = session.summary.read().passes.iter().find(|pass| pass.name == name.get_value())?.ops;
            Some(ops.map_or("skipped".into(), |(before, after)| format!("{} → {} ops", count(before), count(after))))
        };
        view! {
            <li>
                <input
                    type="checkbox"
                    aria-label=label
                    disabled=move || !is_optional || session.program.read().unoptimized
                    prop:checked=is_on
                    on:change=switch
                />
                <button
                    aria-pressed=move || (chosen.get() == name.get_value()).to_string()
                    on:click=move |_| session.look(|view| view.pass = name.get_value())
                >
                    {name.get_value()}
                    " "
                    <small>{ops}</small>
                </button>
            </li>
        }
    };
    view! {
        <ol class="passes">{move || passes.get().into_iter().map(row).collect_view()}</ol>
        <div class="tools">{library_switch(session)}</div>
        {listing(session, Box::new(move |viewer, folds, program| viewer.show_pass(&chosen.get(), folds, program)))}
    }
    .into_any()
}
