//! The playground's page. It never compiles or runs anything: workers do, through `bridge`.

mod bridge;
mod examples;
mod output;
mod panes;
mod project;
mod reports;
mod results;
mod session;
mod source;
mod toolbar;
mod widgets;

use leptos::prelude::*;
use leptos::{ev, mount::mount_to_body};
use wasm_bindgen::prelude::*;

use session::Session;

#[wasm_bindgen(start)]
pub fn start() {
    mount_to_body(page);
}

fn page() -> impl IntoView {
    let session = Session::start();
    window_event_listener(ev::hashchange, move |_| session.open_link());
    window_event_listener(ev::keydown, move |event| {
        if event.key() == "Enter" && (event.ctrl_key() || event.meta_key()) {
            event.prevent_default();
            session.run();
        }
    });
    let is_split = Memo::new(move |_| session.view.read().is_split);
    view! {
        {toolbar::toolbar(session)}
        {toolbar::notice(session)}
        <main>
            <div class="column">{source::panel(session)} {results::panel(session)}</div>
            {panes::pane(session, 0)}
            {move || is_split.get().then(|| panes::pane(session, 1))}
        </main>
    }
}
