//! The visitor's files and options, and the library's modules, which are fetched when a program first imports them.

use std::borrow::Cow;
use std::cell::RefCell;
use std::collections::BTreeMap;

use pydm_wasm_core::{Options, Source, Sources};
use serde::Deserialize;
use wasm_bindgen::prelude::*;

#[wasm_bindgen(raw_module = "../src/workers/library.ts")]
extern "C" {
    type Failure;
    #[wasm_bindgen(method, getter)]
    fn message(this: &Failure) -> String;

    #[wasm_bindgen(js_name = fetchModule, catch)]
    fn fetch_module(path: &str) -> Result<Option<String>, Failure>;
    #[wasm_bindgen(js_name = fetchNamesFor, catch)]
    fn fetch_names_for(source: &str) -> Result<(), Failure>;
}

thread_local! {
    /// The library's files, kept for as long as the worker lives.
    static FETCHED: RefCell<BTreeMap<String, &'static str>> = RefCell::default();
}

#[derive(Deserialize)]
struct Request {
    main: File,
    siblings: Vec<File>,
    unoptimized: bool,
    disabled_passes: Vec<String>,
    invoke: Option<String>,
}

#[derive(Deserialize)]
struct File {
    name: String,
    text: String,
}

impl From<File> for Source {
    fn from(file: File) -> Self {
        Self { name: file.name, bytes: file.text.into_bytes() }
    }
}

pub struct Program {
    pub options: Options,
    main: Source,
    siblings: Vec<Source>,
    /// Why a file of the library could not be fetched, during this piece of work.
    failure: RefCell<Option<String>>,
}

impl Program {
    pub fn read(request: &str) -> serde_json::Result<Self> {
        let request: Request = serde_json::from_str(request)?;
        let mut options = Options::default();
        options.unoptimized = request.unoptimized;
        options.disabled_passes = request.disabled_passes;
        options.invoke = request.invoke;
        let siblings = request.siblings.into_iter().map(Source::from).collect();
        Ok(Self { options, main: request.main.into(), siblings, failure: RefCell::default() })
    }

    /// The core takes a file that did not arrive for one that does not exist, so its answer is then discarded.
    pub fn compile_with<T>(&self, work: impl FnOnce(&dyn Sources, &Options) -> T) -> Result<T, String> {
        for source in self.siblings.iter().chain([&self.main]) {
            fetch_names_for(&String::from_utf8_lossy(&source.bytes)).map_err(|failure| failure.message())?;
        }
        let answer = work(self, &self.options);
        self.failure.take().map_or(Ok(answer), Err)
    }
}

impl Sources for Program {
    fn main(&self) -> &Source {
        &self.main
    }

    fn sibling(&self, path: &str) -> Option<Source> {
        self.siblings.iter().chain([&self.main]).find(|source| source.name == path).cloned()
    }

    fn has_folder(&self, path: &str) -> bool {
        let is_inside = |name: &str| name.strip_prefix(path).is_some_and(|rest| rest.starts_with('/'));
        self.siblings.iter().any(|source| source.name.ends_with(".py") && is_inside(&source.name))
    }

    fn library(&self, path: &str) -> Option<Cow<'static, str>> {
        FETCHED.with_borrow_mut(|fetched| {
            if !fetched.contains_key(path) && self.failure.borrow().is_none() {
                match fetch_module(path) {
                    Ok(text) => _ = fetched.insert(path.into(), text?.leak()),
                    Err(failure) => _ = self.failure.replace(Some(failure.message())),
                }
            }
            fetched.get(path).map(|&text| text.into())
        })
    }
}
