//! The module's size, by kind of code and by function.

use leptos::prelude::*;

use crate::session::Session;
use crate::widgets::count;

const KINDS: [(&str, &str); 4] = [
    ("program", "Your code, with what was inlined into it"),
    ("library", "The library, written in Python"),
    ("runtime", "The runtime, written in Rust"),
    ("section", "Data and other sections"),
];

pub fn tool(session: Session) -> AnyView {
    let tables = move || {
        let summary = session.summary.read();
        let total = |kind| summary.parts.iter().filter(|part| part.kind == kind).map(|part| part.bytes).sum();
        let kinds = KINDS.iter().map(|&(kind, name)| row(name, kind, total(kind), summary.size)).collect();
        let largest = summary.parts.first().map_or(0, |part| part.bytes);
        let parts = summary.parts.iter().map(|part| row(&part.name, &part.kind, part.bytes, largest)).collect();
        [table("Kind", kinds), table("Function or section", parts)]
    };
    view! { <div class="sizes" role="group" aria-label="Sizes" tabindex="0">{tables}</div> }.into_any()
}

fn table(heading: &'static str, rows: Vec<AnyView>) -> AnyView {
    view! {
        <table>
            <thead><tr><th>{heading}</th><th>"Bytes"</th></tr></thead>
            <tbody>{rows}</tbody>
        </table>
    }
    .into_any()
}

/// A bar of `full` bytes fills the row.
fn row(name: &str, kind: &str, bytes: usize, full: usize) -> AnyView {
    let share = format!("--share: {}%", bytes as u64 * 100 / full.max(1) as u64);
    view! { <tr class=kind.to_string() style=share><td>{name.to_string()}</td><td>{count(bytes)}</td></tr> }.into_any()
}
