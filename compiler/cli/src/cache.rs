//! Lets `run` start an unchanged program without compiling it.
//!
//! A module is kept with every question that the compiler asked about other files, and is used again only if
//! each has the same answer.

use std::cell::RefCell;
use std::collections::BTreeMap;
use std::env;
use std::path::PathBuf;

use pydm_wasm_core::{Diagnostic, Options, Source, Sources};
use pydm_wasm_host::cache::{Cache, digest};
use serde::{Deserialize, Serialize};

/// `PYDM_WASM_CACHE`, which is empty for no cache, or else the usual place.
pub fn of_user() -> Option<Cache> {
    let folder = |name| env::var_os(name).map(PathBuf::from).filter(|folder| folder.is_absolute());
    let chosen = match env::var_os("PYDM_WASM_CACHE") {
        Some(chosen) => Some(chosen).filter(|chosen| !chosen.is_empty())?.into(),
        None => folder("XDG_CACHE_HOME")
            .or(folder("LOCALAPPDATA"))
            .or(folder("HOME").map(|home| home.join(".cache")))?
            .join("pydm-wasm"),
    };
    Some(Cache::new(chosen))
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
enum Question {
    Sibling,
    Installed,
    HasFolder,
    Extension,
}

fn of_source(source: &Option<Source>) -> u64 {
    digest(source.as_ref().map(|source| (&source.name, &source.bytes)))
}

impl Question {
    fn answer(self, sources: &dyn Sources, path: &str) -> u64 {
        match self {
            Self::Sibling => of_source(&sources.sibling(path)),
            Self::Installed => of_source(&sources.installed(path)),
            Self::HasFolder => digest(sources.has_folder(path)),
            Self::Extension => digest(sources.extension(path)),
        }
    }
}

struct Recorder<'a> {
    sources: &'a dyn Sources,
    answers: RefCell<BTreeMap<(Question, String), u64>>,
}

impl Recorder<'_> {
    fn note<T>(&self, question: Question, path: &str, answer: T, summarise: impl Fn(&T) -> u64) -> T {
        self.answers.borrow_mut().entry((question, path.into())).or_insert_with(|| summarise(&answer));
        answer
    }
}

impl Sources for Recorder<'_> {
    fn main(&self) -> &Source {
        self.sources.main()
    }

    fn sibling(&self, path: &str) -> Option<Source> {
        self.note(Question::Sibling, path, self.sources.sibling(path), of_source)
    }

    fn installed(&self, path: &str) -> Option<Source> {
        self.note(Question::Installed, path, self.sources.installed(path), of_source)
    }

    fn has_folder(&self, path: &str) -> bool {
        self.note(Question::HasFolder, path, self.sources.has_folder(path), |answer| digest(answer))
    }

    fn extension(&self, path: &str) -> Option<String> {
        self.note(Question::Extension, path, self.sources.extension(path), |answer| digest(answer))
    }
}

/// `None` if the compiler cannot be told from another.
fn key(main: &Source, options: &Options) -> Option<Vec<u8>> {
    if env::var_os("PYDM_WASM_LIBRARY").is_some() {
        return None;
    }
    let compiler = env::current_exe().ok()?.metadata().ok()?;
    let (version, size, built) = (env!("CARGO_PKG_VERSION"), compiler.len(), compiler.modified().ok()?);
    Some([format!("{version} {size} {built:?} {options:?} {:?}\n", main.name).as_bytes(), &main.bytes].concat())
}

pub fn compile(cache: Option<&Cache>, sources: &dyn Sources, options: &Options) -> Result<Vec<u8>, Vec<Diagnostic>> {
    let Some((cache, key)) = cache.zip(key(sources.main(), options)) else {
        return pydm_wasm_core::compile(sources, options);
    };
    let reuse = |entry: Vec<u8>| {
        let end = entry.iter().position(|&byte| byte == b'\n')?;
        let answers: Vec<((Question, String), u64)> = serde_json::from_slice(&entry[..end]).ok()?;
        let holds = answers.iter().all(|((question, path), answer)| question.answer(sources, path) == *answer);
        holds.then(|| entry[end + 1..].to_vec())
    };
    if let Some(wasm) = cache.get(&key).and_then(reuse) {
        return Ok(wasm);
    }
    let recorder = Recorder { sources, answers: RefCell::default() };
    let wasm = pydm_wasm_core::compile(&recorder, options)?;
    if let Ok(answers) = serde_json::to_vec(&Vec::from_iter(recorder.answers.into_inner())) {
        cache.put(&key, &[&answers, &b"\n"[..], &wasm].concat());
    }
    Ok(wasm)
}
