//! The compiler core for a web worker. Records cross as JSON, in the shapes that `www/src/protocol.ts` declares.

use pydm_wasm_core::inspect::{self, FunctionText, Inspection, Inspector};
use pydm_wasm_core::{Cause, Diagnostic, Options, Source, Sources, Stage};
use serde::Deserialize;
use serde_json::{Value, json};
use wasm_bindgen::prelude::*;

const STAGES: [(&str, Stage); 6] = [
    ("ast", Stage::Ast),
    ("parsed", Stage::Parsed),
    ("linked", Stage::Linked),
    ("optimized", Stage::Optimized),
    ("lowered", Stage::Lowered),
    ("wat", Stage::Wat),
];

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

struct Program {
    main: Source,
    siblings: Vec<Source>,
}

impl Sources for Program {
    fn main(&self) -> &Source {
        &self.main
    }

    fn sibling(&self, path: &str) -> Option<Source> {
        self.siblings.iter().chain([&self.main]).find(|source| source.name == path).cloned()
    }

    fn has_folder(&self, path: &str) -> bool {
        self.siblings.iter().any(|source| source.name.strip_prefix(path).is_some_and(|rest| rest.starts_with('/')))
    }
}

#[wasm_bindgen(getter_with_clone)]
pub struct Listing {
    pub text: String,
    /// For each line: the file's index times 2^24, plus the source line. Zero for none.
    pub origins: Vec<u32>,
    pub outline: String,
}

/// Questions are about the last compilation that succeeded.
#[wasm_bindgen]
pub struct Compiler {
    inspector: Inspector,
    last: Option<Inspection>,
}

#[wasm_bindgen]
impl Compiler {
    #[wasm_bindgen(constructor)]
    pub fn new() -> Result<Self, JsError> {
        // Otherwise a panic is a trap without a message.
        std::panic::set_hook(Box::new(|panic| wasm_bindgen::throw_str(&panic.to_string())));
        let nothing = Program { main: Source { name: String::new(), bytes: Vec::new() }, siblings: Vec::new() };
        Ok(Self { inspector: Inspector::new(&nothing)?, last: None })
    }

    pub fn compile(&mut self, request: &str) -> Result<String, JsError> {
        let request: Request = serde_json::from_str(request)?;
        let siblings = request.siblings.into_iter().map(Source::from).collect();
        let program = Program { main: request.main.into(), siblings };
        let mut options = Options::default();
        options.unoptimized = request.unoptimized;
        options.disabled_passes = request.disabled_passes;
        options.invoke = request.invoke;
        let mut outcome = self.inspector.inspect(&program, &options);
        // An edit may have removed the function that was chosen, which is no error in the program.
        if outcome.is_err() && options.invoke.take().is_some() {
            outcome = self.inspector.inspect(&program, &options);
        }
        let reply = match outcome {
            Ok(inspection) => json!({ "problems": [], "summary": summary(self.last.insert(inspection)) }),
            Err(diagnostics) => json!({ "problems": list(&diagnostics, problem) }),
        };
        Ok(reply.to_string())
    }

    pub fn module(&self) -> Option<Vec<u8>> {
        Some(self.last.as_ref()?.wasm.clone())
    }

    pub fn listing(&self, stage: &str) -> Option<Listing> {
        let listing = self.last.as_ref()?.listing(STAGES.iter().find(|known| known.0 == stage)?.1)?;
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
        Some(list(self.last.as_ref()?.around_pass(name)?, |side| list(side, function)).to_string())
    }

    pub fn variables(&mut self) -> Option<String> {
        let variable = |it: inspect::Variable| {
            let (first, last) = it.lines.into_inner();
            json!({ "name": it.name, "file": it.file, "first": first, "last": last, "inferred": it.inferred })
        };
        Some(list(self.inspector.variables(self.last.as_ref()?).ok()?, variable).to_string())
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
        "ops": list(STAGES, |(name, stage)| json!([name, inspection.op_count(stage)])),
        "passes": list(&inspection.passes, |it| json!({ "name": it.name, "is_optional": it.is_optional, "ops": it.ops })),
        "callables": list(inspection.callables(), callable),
        "parts": list(inspection.parts(), |it| json!({ "name": it.name, "bytes": it.bytes, "kind": it.kind })),
    })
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
