//! The compiler core for a web worker. Records cross as JSON, in the shapes that `www/src/protocol.ts` declares.

#[cfg(all(target_arch = "wasm32", not(target_feature = "atomics")))]
mod allocator;
mod program;

use pydm_wasm_core::inspect::{self, FunctionText, Inspection};
use pydm_wasm_core::{Cause, Diagnostic, Stage, compile_package};
use serde_json::{Value, json};
use wasm_bindgen::prelude::*;

use program::Program;

const FIRST_HEAP_BYTES: usize = 128 << 20;
/// A module finds its granted folders through this import.
const FOLDER_CALL: &[u8] = b"\x0efd_prestat_get";

const STAGES: [(&str, Stage); 6] = [
    ("ast", Stage::Ast),
    ("parsed", Stage::Parsed),
    ("linked", Stage::Linked),
    ("optimized", Stage::Optimized),
    ("lowered", Stage::Lowered),
    ("wat", Stage::Wat),
];

#[wasm_bindgen(getter_with_clone)]
pub struct Listing {
    pub text: String,
    /// For each line: the file's index times 2^24, plus the source line. Zero for none.
    pub origins: Vec<u32>,
    pub outline: String,
}

#[derive(Clone)]
#[wasm_bindgen]
pub struct PackageFile {
    #[wasm_bindgen(getter_with_clone)]
    pub name: String,
    bytes: Vec<u8>,
}

#[wasm_bindgen]
impl PackageFile {
    #[wasm_bindgen(js_name = intoBytes)]
    pub fn into_bytes(self) -> Vec<u8> {
        self.bytes
    }
}

#[wasm_bindgen(getter_with_clone)]
pub struct Package {
    pub files: Vec<PackageFile>,
    /// Why there are no files.
    pub problem: Option<String>,
}

/// Questions are about the last compilation that succeeded.
#[wasm_bindgen]
pub struct Compiler {
    last: Option<(Program, Inspection)>,
}

#[wasm_bindgen]
impl Compiler {
    pub fn start() -> Self {
        // Otherwise a panic is a trap without a message.
        std::panic::set_hook(Box::new(|panic| wasm_bindgen::throw_str(&panic.to_string())));
        // Each growth of the memory costs the browser a collection, so it grows once, by pages that are free until used.
        drop(std::hint::black_box(Vec::<u8>::with_capacity(FIRST_HEAP_BYTES)));
        Self { last: None }
    }

    pub fn compile(&mut self, request: &str) -> Result<String, JsError> {
        let mut program = Program::read(request)?;
        let mut outcome = program.compile_with(Inspection::new);
        // An edit may have removed the function that was chosen, which is no error in the program.
        if matches!(outcome, Ok(Err(_))) && program.options.invoke.take().is_some() {
            outcome = program.compile_with(Inspection::new);
        }
        let reply = match outcome {
            Ok(Ok(inspection)) => {
                json!({ "problems": [], "summary": summary(&self.last.insert((program, inspection)).1) })
            }
            Ok(Err(diagnostics)) => json!({ "problems": list(&diagnostics, problem) }),
            Err(title) => {
                let report =
                    format!("error: {title}\n  = help: check your connection; the next edit or run tries again");
                json!({ "problems": [{ "title": title, "report": report, "isFault": true, "place": null }] })
            }
        };
        Ok(reply.to_string())
    }

    fn inspection(&self) -> Option<&Inspection> {
        self.last.as_ref().map(|last| &last.1)
    }

    pub fn module(&self) -> Option<Vec<u8>> {
        Some(self.inspection()?.wasm.clone())
    }

    pub fn package(&self) -> Package {
        let problem = match self.last.as_ref().map(|last| last.0.compile_with(compile_package)) {
            Some(Ok(Ok(files))) => {
                let files = files.into_iter().map(|file| PackageFile { name: file.name, bytes: file.bytes });
                return Package { files: files.collect(), problem: None };
            }
            Some(Ok(Err(diagnostics))) => diagnostics.iter().map(one_line).collect::<Vec<_>>().join("; "),
            Some(Err(failure)) => failure,
            None => "the program has not compiled".into(),
        };
        Package { files: Vec::new(), problem: Some(problem) }
    }

    pub fn listing(&self, stage: &str) -> Option<Listing> {
        let listing = self.inspection()?.listing(STAGES.iter().find(|known| known.0 == stage)?.1)?;
        let functions = list(
            &listing.functions,
            |it| json!({ "name": it.name, "start": it.lines.start, "end": it.lines.end, "isLibrary": it.is_library }),
        );
        Some(Listing {
            text: listing.text,
            origins: listing.origins.iter().map(|origin| origin.map_or(0, |(file, line)| file << 24 | line)).collect(),
            outline: json!({ "files": listing.files, "functions": functions }).to_string(),
        })
    }

    #[wasm_bindgen(js_name = aroundPass)]
    pub fn around_pass(&self, name: &str) -> Option<String> {
        let function = |it: FunctionText| json!({ "name": it.name, "isLibrary": it.is_library, "text": it.text });
        Some(list(self.inspection()?.around_pass(name)?, |side| list(side, function)).to_string())
    }

    pub fn variables(&self) -> Option<String> {
        let variable = |it: inspect::Variable| {
            let (first, last) = it.lines.into_inner();
            json!({ "name": it.name, "file": it.file, "first": first, "last": last, "inferred": it.inferred })
        };
        let (program, inspection) = self.last.as_ref()?;
        let variables = program.compile_with(|sources, _| inspection.variables(sources));
        Some(list(variables.ok()?.ok()?, variable).to_string())
    }

    pub fn notes(&self) -> Option<String> {
        let file = |it: inspect::Explained| {
            let lines = list(it.notes, |(line, notes)| json!({ "line": line, "notes": notes }));
            json!({ "name": it.name, "source": it.source, "lines": lines })
        };
        Some(list(self.last.as_ref()?.0.compile_with(inspect::explain).ok()?.ok()?, file).to_string())
    }

    pub fn ops(&self) -> String {
        let entry = |op: inspect::OpEntry| json!({ "name": op.name, "signature": op.signature, "effects": op.effects, "doc": op.doc });
        list(inspect::op_entries(), entry).to_string()
    }
}

fn list<T>(items: impl IntoIterator<Item = T>, each: impl FnMut(T) -> Value) -> Value {
    items.into_iter().map(each).collect()
}

fn summary(inspection: &Inspection) -> Value {
    let callable =
        |it: inspect::Callable| json!({ "name": it.name, "is_entry": it.is_entry, "parameters": it.parameters });
    json!({
        "size": inspection.wasm.len(),
        "uses_files": inspection.wasm.windows(FOLDER_CALL.len()).any(|bytes| bytes == FOLDER_CALL),
        "ops": list(STAGES, |(name, stage)| json!([name, inspection.op_count(stage)])),
        "passes": list(&inspection.passes, |it| json!({ "name": it.name, "is_optional": it.is_optional, "ops": it.ops })),
        "callables": list(inspection.callables(), callable),
        "parts": list(inspection.parts(), |it| json!({ "name": it.name, "bytes": it.bytes, "kind": it.kind })),
    })
}

fn one_line(diagnostic: &Diagnostic) -> String {
    let place = &problem(diagnostic)["place"];
    match place["file"].as_str() {
        Some(file) => format!("{} ({file}, line {})", diagnostic.title, place["line"]),
        None => diagnostic.title.clone(),
    }
}

fn problem(diagnostic: &Diagnostic) -> Value {
    let place = diagnostic.excerpt.as_ref().map(|excerpt| {
        let before = |end| excerpt.source.get(..end).unwrap_or(&excerpt.source);
        // The editor counts in UTF-16.
        let [from, to] = [excerpt.bytes.start, excerpt.bytes.end].map(|end| before(end).encode_utf16().count());
        let line = before(excerpt.bytes.start).matches('\n').count() + 1;
        json!({ "file": excerpt.file, "line": line, "from": from, "to": to })
    });
    json!({
        "title": diagnostic.title,
        "report": diagnostic.to_string(),
        "isFault": diagnostic.cause == Cause::Internal,
        "place": place,
    })
}
