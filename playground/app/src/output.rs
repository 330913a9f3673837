//! A program's output, or why it did not compile. All of it is text; only the places in it become links.

use leptos::html::Pre;
use leptos::prelude::*;

use crate::session::Session;

pub fn log(session: Session) -> AnyView {
    let host = NodeRef::<Pre>::new();
    // Follows the output as it grows, unless the reader has scrolled back.
    Effect::new(move |height: Option<Option<i32>>| {
        session.output.track();
        let host = host.get()?;
        if host.scroll_top() + host.client_height() + 2 >= height.flatten().unwrap_or(0) {
            let host = host.clone();
            request_animation_frame(move || host.set_scroll_top(host.scroll_height()));
        }
        Some(host.scroll_height())
    });
    let content = move || -> Vec<AnyView> {
        let problems = session.problems.read();
        if problems.is_empty() {
            return session.output.read().iter().map(|(channel, text)| piece(session, channel, text)).collect();
        }
        problems.iter().map(|problem| piece(session, "problem", &format!("{}\n", problem.report))).collect()
    };
    view! { <pre class="output" role="log" aria-label="Output" tabindex="0" node_ref=host>{content}</pre> }.into_any()
}

fn piece(session: Session, channel: &str, text: &str) -> AnyView {
    let (mut parts, mut plain) = (Vec::new(), String::new());
    let is_open = |file: &str| session.program.read_untracked().position(file).is_some();
    for line in text.split_inclusive('\n') {
        let Some((file, number)) = place(line).filter(|place| channel != "stdout" && is_open(place.0)) else {
            plain += line;
            continue;
        };
        let (file, label) = (file.to_string(), line.trim().to_string());
        plain += &line[..line.len() - line.trim_start().len()];
        parts.push(std::mem::replace(&mut plain, line[line.trim_end().len()..].into()).into_any());
        let follow = move |event: leptos::ev::MouseEvent| {
            event.prevent_default();
            session.reveal(&file, number);
        };
        parts.push(view! { <a href="#" on:click=follow>{label}</a> }.into_any());
    }
    view! { <span class=format!("from-{channel}")>{parts} {plain}</span> }.into_any()
}

/// The file and line in a traceback's `File "main.py", line 3, in f` or a diagnostic's `--> main.py:3:5`.
fn place(line: &str) -> Option<(&str, u32)> {
    let line = line.trim_start_matches([' ', '|']).trim_end();
    let (file, number) = match line.strip_prefix("--> ") {
        Some(rest) => rest.rsplit_once(':')?.0.rsplit_once(':')?,
        None => line.strip_prefix("File \"")?.split_once("\", line ")?,
    };
    Some((file, number.split(',').next()?.parse().ok()?))
}
