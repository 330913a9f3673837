//! The page's state, and what changes it: editing, compiling, running, and opening or keeping work.

use leptos::prelude::*;
use leptos::task::spawn_local;
use wasm_bindgen::prelude::*;

use crate::bridge;
use crate::examples::EXAMPLES;
use crate::project::{self, Input, Program, Project, View};
use crate::reports::{Callable, Compiled, Ending, Problem, Summary};

/// The same as `abi::INVOKE_PREFIX`.
const INVOKE_PREFIX: &str = "pydm_invoke:";
/// Storage keys, the newest draft first. Editing an example or a link starts a new draft, and moves the others down.
pub const DRAFTS: [&str; 5] = ["draft", "draft.1", "draft.2", "draft.3", "draft.4"];

#[derive(Clone, Copy)]
pub enum Run {
    Idle,
    /// For the compiler.
    Waiting,
    Running,
    Ended(Ending),
}

#[derive(Clone, Copy)]
pub struct Session {
    pub program: RwSignal<Program>,
    pub input: RwSignal<Input>,
    pub view: RwSignal<View>,
    /// Counts the projects opened.
    pub opened: RwSignal<u32>,
    /// What the menu shows: the draft, an example or a link.
    pub origin: RwSignal<String>,
    /// Of the last compilation that succeeded.
    pub summary: RwSignal<Summary>,
    /// The value of `opened` that `summary` belongs to; 0 before there is one.
    pub summarized: RwSignal<u32>,
    pub problems: RwSignal<Vec<Problem>>,
    /// `None` while compiling.
    pub compile_time: RwSignal<Option<f64>>,
    pub run: RwSignal<Run>,
    /// Pieces of text, each with its channel.
    pub output: RwSignal<Vec<(String, String)>>,
    pub notice: RwSignal<Option<String>>,
    /// A line of the open file for the editor to go to.
    pub revealed: RwSignal<Option<u32>>,
    compilations: StoredValue<u32>,
    runs: StoredValue<u32>,
}

/// Counts one more, and gives a test of whether that is still the latest.
fn ticket(counter: StoredValue<u32>) -> impl Fn() -> bool + Copy {
    counter.update_value(|count| *count += 1);
    let mine = counter.get_value();
    move || counter.get_value() == mine
}

pub fn draft(key: &str) -> Option<Project> {
    Project::read(&bridge::recall(key)?)
}

impl Session {
    pub fn start() -> Self {
        let session = Self {
            program: RwSignal::default(),
            input: RwSignal::default(),
            view: RwSignal::default(),
            opened: RwSignal::new(0),
            origin: RwSignal::default(),
            summary: RwSignal::default(),
            summarized: RwSignal::new(0),
            problems: RwSignal::default(),
            compile_time: RwSignal::new(None),
            run: RwSignal::new(Run::Idle),
            output: RwSignal::default(),
            notice: RwSignal::new(None),
            revealed: RwSignal::new(None),
            compilations: StoredValue::new(0),
            runs: StoredValue::new(0),
        };
        let reveal = Closure::<dyn Fn(String, u32)>::new(move |file: String, line| session.reveal(&file, line));
        bridge::on_reveal(reveal.into_js_value());
        session.open_link();
        session
    }

    /// Opens what the address holds. Failing that, an empty page opens the draft or the first example.
    pub fn open_link(self) {
        spawn_local(async move {
            match bridge::read_link().await.map(|json| json.as_string().map(|json| Project::read(&json))) {
                Ok(Some(Some(project))) => return self.open(project, "link"),
                Ok(Some(None)) => self.tell("This link is damaged: it does not hold a program."),
                Ok(None) => {}
                Err(error) => self.tell(bridge::message(error)),
            }
            if self.opened.get_untracked() == 0 {
                match draft(DRAFTS[0]) {
                    Some(project) => self.open(project, DRAFTS[0]),
                    None => self.open(EXAMPLES[0].project(), EXAMPLES[0].title),
                }
            }
        });
    }

    pub fn open(self, project: Project, origin: &str) {
        self.stop();
        self.program.set(project.program);
        self.input.set(project.input);
        self.view.set(project.view);
        self.origin.set(origin.into());
        self.output.set(Vec::new());
        self.problems.set(Vec::new());
        self.opened.update(|count| *count += 1);
        self.run.set(Run::Waiting);
        self.compile();
    }

    pub fn project(self) -> Project {
        let (program, input) = (self.program.get_untracked(), self.input.get_untracked());
        Project { version: Default::default(), program, input, view: self.view.get_untracked() }
    }

    pub fn tell(self, message: impl Into<String>) {
        self.notice.set(Some(message.into()));
    }

    /// Changes the files, which makes them the visitor's own work.
    pub fn edit(self, change: impl FnOnce(&mut Program)) {
        if self.origin.get_untracked() != DRAFTS[0] {
            for pair in DRAFTS.windows(2).rev() {
                if let Some(newer) = bridge::recall(pair[0]) {
                    bridge::remember(pair[1], &newer);
                }
            }
            self.origin.set(DRAFTS[0].into());
        }
        bridge::forget_link();
        self.configure(change);
    }

    pub fn configure(self, change: impl FnOnce(&mut Program)) {
        self.program.update(change);
        self.save();
        self.compile();
    }

    pub fn feed(self, change: impl FnOnce(&mut Input)) {
        self.input.update(change);
        self.save();
    }

    pub fn look(self, change: impl FnOnce(&mut View)) {
        self.view.update(change);
        self.save();
    }

    fn save(self) {
        if self.origin.get_untracked() == DRAFTS[0] && !bridge::remember(DRAFTS[0], &self.project().json()) {
            self.tell("This browser could not save your draft. Use Share to keep it.");
        }
    }

    pub fn reveal(self, file: &str, line: u32) {
        if let Some(index) = self.program.with_untracked(|program| program.position(file)) {
            self.look(|view| view.file = index);
            self.revealed.set(Some(line));
        }
    }

    fn compile(self) {
        let is_latest = ticket(self.compilations);
        self.compile_time.set(None);
        // There is no pause for typing: keys that come while the compiler works share its next compilation.
        spawn_local(async move {
            if is_latest() {
                let reply = bridge::compile(self.program.with_untracked(Program::request)).await;
                if let Some(compiled) = bridge::decode(&reply).filter(|_| is_latest()) {
                    self.accept(compiled);
                }
            }
        });
    }

    fn accept(self, compiled: Compiled) {
        self.compile_time.set(Some(compiled.milliseconds));
        self.problems.set(compiled.problems);
        if let Some(summary) = compiled.summary {
            self.summary.set(summary);
            self.summarized.set(self.opened.get_untracked());
        }
        if matches!(self.run.get_untracked(), Run::Waiting) {
            self.launch();
        }
    }

    /// The function that a run calls, if the chosen one exists.
    pub fn callee(self) -> Option<Callable> {
        let name = self.program.read().invoke.clone()?;
        self.summary.read().callables.iter().find(|it| it.name == name && it.is_entry).cloned()
    }

    pub fn arguments(self) -> Vec<String> {
        let input = self.input.read();
        let Some(parameters) = self.callee().and_then(|callee| callee.parameters) else {
            return project::split(&input.arguments);
        };
        let mut literals: Vec<String> = input.literals.iter().take(parameters.len()).cloned().collect();
        // Those left empty at the end take their defaults.
        while literals.pop_if(|literal| literal.trim().is_empty()).is_some() {}
        literals
    }

    pub fn run(self) {
        if self.problems.read_untracked().iter().any(|problem| problem.is_fault) {
            self.compile();
        }
        self.launch();
    }

    fn launch(self) {
        self.stop();
        let is_latest = ticket(self.runs);
        self.output.set(Vec::new());
        if self.compile_time.get_untracked().is_none() {
            return self.run.set(Run::Waiting);
        }
        if !self.problems.read_untracked().is_empty() {
            return self.run.set(Run::Idle);
        }
        self.run.set(Run::Running);
        let settings = untrack(|| {
            let entry = self.callee().map_or("_start".into(), |callee| format!("{INVOKE_PREFIX}{}", callee.name));
            let (program, input) = (self.program.read(), self.input.read());
            let argv = [vec![program.main_name().into()], self.arguments()].concat();
            serde_json::json!({ "entry": entry, "argv": argv, "stdin": input.stdin, "files": program.files })
        });
        let on_output = Closure::<dyn Fn(String, String)>::new(move |channel, text: String| {
            self.output.update(|pieces| match pieces.last_mut() {
                Some(last) if last.0 == channel && channel != "notice" => last.1 += &text,
                _ => pieces.push((channel, text)),
            });
        });
        spawn_local(async move {
            let ending = bridge::decode(&bridge::run(settings.to_string(), on_output.as_ref()).await);
            if is_latest() && matches!(self.run.get_untracked(), Run::Running) {
                self.run.set(ending.map_or(Run::Idle, Run::Ended));
            }
        });
    }

    pub fn stop(self) {
        bridge::stop();
        if matches!(self.run.get_untracked(), Run::Waiting) {
            self.run.set(Run::Idle);
        }
    }
}
