//! The files' tabs and the editor.

use leptos::html::Div;
use leptos::prelude::*;
use leptos::task::spawn_local;
use wasm_bindgen::prelude::*;

use crate::bridge::{self, Editor};
use crate::project::{File, is_code};
use crate::session::Session;
use crate::widgets::{button, tab};

pub fn panel(session: Session) -> AnyView {
    let names = Memo::new(move |_| session.program.read().files.iter().map(|it| it.name.clone()).collect::<Vec<_>>());
    let open = Memo::new(move |_| session.view.read().file);
    let is_main = move || session.program.read().main == open.get();
    let can_be_main = Memo::new(move |_| !is_main() && names.read().get(open.get()).is_some_and(|it| is_code(it)));
    let can_go = Memo::new(move |_| !is_main() || names.read().iter().filter(|name| is_code(name)).count() > 1);
    let file_tab = move |(index, name)| {
        let is_marked = move || names.read().len() > 1 && session.program.read().main == index;
        let badge = Signal::derive(move || if is_marked() { "main".into() } else { String::new() });
        let choose = move || session.look(|view| view.file = index);
        tab(name, badge, Signal::derive(move || open.get() == index), Box::new(choose))
    };
    let make_main = move || session.edit(|program| program.main = open.get_untracked());
    let blank = || File { name: "module.py".into(), text: String::new() };
    view! {
        <section class="panel source" aria-label="Source">
            <div class="tabs" role="tablist" aria-label="Files">
                {move || names.get().into_iter().enumerate().map(file_tab).collect_view()}
            </div>
            <div class="tools">
                {button("New", "Add a file that the program can import or open", move || add(session, blank(), false))}
                {button("Open…", "Open Python, IR or other text files from this device", move || open_local(session))}
                {button("Rename", "Rename this file", move || rename(session))}
                {move || can_go.get().then(|| button("Delete", "Delete this file", move || delete(session)))}
                {move || can_be_main.get().then(|| button("Make main", "Compile and run this file", make_main))}
            </div>
            {editor(session, names, open)}
        </section>
    }
    .into_any()
}

fn editor(session: Session, names: Memo<Vec<String>>, open: Memo<usize>) -> AnyView {
    let host = NodeRef::<Div>::new();
    let editor = StoredValue::new_local(None::<Editor>);
    let on_change = move |text: String| session.edit(|program| program.files[open.get_untracked()].text = text);
    // One effect, so that a file is shown before its lines are marked or gone to.
    Effect::new(move |shown: Option<Option<(String, u32)>>| {
        let host = host.get()?;
        let mut editor = editor.write_value();
        let editor =
            editor.get_or_insert_with(|| Editor::new(&host, Closure::<dyn Fn(String)>::new(on_change).into_js_value()));
        let (name, opened) = (names.read().get(open.get())?.clone(), session.opened.get());
        if shown.flatten() != Some((name.clone(), opened)) {
            editor.show(&name, &session.program.read_untracked().files[open.get()].text, opened);
        }
        editor.underline(&serde_json::to_string(&*session.problems.read()).ok()?);
        if let Some(line) = session.revealed.get() {
            session.revealed.update_untracked(|line| *line = None);
            editor.reveal(line);
        }
        Some((name, opened))
    });
    view! { <div class="editor" node_ref=host></div> }.into_any()
}

pub fn add(session: Session, file: File, is_main: bool) {
    let mut index = 0;
    session.edit(|program| {
        index = program.add(file);
        if is_main {
            program.main = index;
        }
    });
    session.look(|view| view.file = index);
}

fn open_local(session: Session) {
    spawn_local(async move {
        let files: Vec<File> = match bridge::pick_files().await {
            Ok(json) => bridge::decode(&json).unwrap_or_default(),
            Err(error) => return session.tell(bridge::message(error)),
        };
        // A file that another imports is a module; any other is the program to look at.
        let texts = session.program.read_untracked().files.iter().chain(&files).map(|it| &*it.text).collect::<String>();
        for file in files {
            let stem = file.name.strip_suffix(".py");
            let imports = |line: &str| {
                let mut words = line.split([' ', ',']).filter(|word| !word.is_empty());
                matches!(words.next(), Some("import" | "from")) && words.any(|word| Some(word) == stem)
            };
            let is_main = is_code(&file.name) && !texts.lines().any(imports);
            add(session, file, is_main);
        }
    });
}

fn rename(session: Session) {
    let (index, program) = (session.view.read_untracked().file, session.program.get_untracked());
    let Some(file) = program.files.get(index) else { return };
    let Ok(Some(name)) = window().prompt_with_message_and_default("New name", &file.name) else { return };
    match program.check_name(name.trim(), index) {
        Ok(()) => session.edit(|program| program.files[index].name = name.trim().into()),
        Err(reason) => session.tell(reason),
    }
}

fn delete(session: Session) {
    let index = session.view.read_untracked().file;
    let File { name, text } = session.program.read_untracked().files[index].clone();
    if text.is_empty() || window().confirm_with_message(&format!("Delete {name}?")) == Ok(true) {
        session.look(|view| view.file = index.saturating_sub(1));
        session.edit(|program| {
            program.files.remove(index);
            program.main = if program.main == index {
                program.files.iter().position(|file| is_code(&file.name)).unwrap_or(0)
            } else {
                program.main - usize::from(program.main > index)
            };
        });
    }
}
