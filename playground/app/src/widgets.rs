//! Controls and formats that several panels use. Their types are erased, which keeps the module small.

use leptos::ev::KeyboardEvent;
use leptos::prelude::*;
use leptos::web_sys::{Element, HtmlElement};
use wasm_bindgen::JsCast;

type Handler<T> = Box<dyn Fn(T)>;

pub fn button(label: &'static str, hint: &'static str, press: impl Fn() + 'static) -> AnyView {
    fn erased(label: &'static str, hint: &'static str, press: Box<dyn Fn()>) -> AnyView {
        view! { <button title=hint on:click=move |_| press()>{label}</button> }.into_any()
    }
    erased(label, hint, Box::new(press))
}

pub fn checkbox(label: &'static str, value: Signal<bool>, set: Handler<bool>) -> AnyView {
    view! {
        <label class="check">
            <input type="checkbox" prop:checked=value on:change=move |event| set(event_target_checked(&event)) />
            {label}
        </label>
    }
    .into_any()
}

/// Each option is a value and its text. The label is only for assistive technology.
pub fn select(
    label: &'static str,
    options: Signal<Vec<(String, String)>>,
    chosen: Signal<String>,
    set: Handler<String>,
) -> AnyView {
    // Rebuilding an open menu would close it.
    let shown = Memo::new(move |_| (options.get(), chosen.get()));
    let items = move || {
        let (options, chosen) = shown.get();
        let option = |(value, text): (String, String)| {
            let is_chosen = value == chosen;
            view! { <option value=value prop:selected=is_chosen>{text}</option> }
        };
        options.into_iter().map(option).collect_view()
    };
    view! { <select aria-label=label on:change=move |event| set(event_target_value(&event))>{items}</select> }
        .into_any()
}

pub fn field(label: String, hint: &'static str, value: Signal<String>, set: Handler<String>) -> AnyView {
    view! {
        <label class="field">
            <span>{label}</span>
            <input
                placeholder=hint
                spellcheck="false"
                autocapitalize="off"
                prop:value=value
                on:input=move |event| set(event_target_value(&event))
            />
        </label>
    }
    .into_any()
}

pub fn tab(name: String, badge: Signal<String>, is_selected: Signal<bool>, choose: Box<dyn Fn()>) -> AnyView {
    view! {
        <button
            role="tab"
            aria-selected=move || is_selected.get().to_string()
            tabindex=move || if is_selected.get() { "0" } else { "-1" }
            on:click=move |_| choose()
            on:keydown=move_between_tabs
        >
            {name}
            " "
            <small>{badge}</small>
        </button>
    }
    .into_any()
}

fn move_between_tabs(event: KeyboardEvent) {
    let tab: Element = event_target(&event);
    let next = match &*event.key() {
        "ArrowRight" => tab.next_element_sibling(),
        "ArrowLeft" => tab.previous_element_sibling(),
        _ => None,
    };
    if let Some(next) = next.and_then(|next| next.dyn_into::<HtmlElement>().ok()) {
        next.click();
        _ = next.focus();
    }
}

/// With commas between the thousands.
pub fn count(number: usize) -> String {
    if number < 1000 { number.to_string() } else { format!("{},{:03}", count(number / 1000), number % 1000) }
}

pub fn duration(milliseconds: f64) -> String {
    if milliseconds < 1.0 { "<1 ms".into() } else { format!("{} ms", count(milliseconds.round() as usize)) }
}
