//! The finished module: its text, and where its bytes go.

use std::ops::Range;

use rustc_hash::FxHashMap;
use wasmparser::{KnownCustom, Name, Parser, Payload};

use super::listing::Origins;
use super::{Inspection, Listing, Region};

/// A function's body, or what the module holds besides.
pub struct Part {
    pub name: String,
    pub bytes: usize,
    /// `program`, `library` (written in Python), `runtime` (written in Rust) or `section`.
    pub kind: &'static str,
}

struct Body {
    index: u32,
    name: String,
    bytes: Range<usize>,
    kind: &'static str,
}

/// The function bodies, and the size of the sections that are worth naming.
fn read(inspection: &Inspection) -> Option<(Vec<Body>, Vec<Part>)> {
    let (mut imports, mut ranges, mut names, mut sections) = (0, Vec::new(), FxHashMap::default(), Vec::new());
    let mut section = |name: &str, range: Range<u64>| {
        sections.push(Part { name: name.into(), bytes: (range.end - range.start) as usize, kind: "section" });
    };
    for payload in Parser::new(0).parse_all(&inspection.wasm) {
        match payload.ok()? {
            Payload::ImportSection(reader) => imports = reader.count(),
            Payload::CodeSectionEntry(body) => ranges.push(body.range().start as usize..body.range().end as usize),
            Payload::DataSection(reader) => section("static data", reader.range()),
            Payload::CustomSection(reader) => {
                let KnownCustom::Name(subsections) = reader.as_known() else { continue };
                section("function names", reader.range());
                for subsection in subsections.flatten() {
                    if let Name::Function(map) = subsection {
                        names.extend(map.into_iter().flatten().map(|naming| (naming.index, naming.name)));
                    }
                }
            }
            _ => {}
        }
    }
    let module = inspection.modules.last()?;
    let origins = Origins::new(module, &inspection.files);
    let body = |(bytes, index)| {
        let name = names.get(&index).map_or_else(|| format!("function {index}"), |&name| name.into());
        let kind = match module.find(&name).filter(|_| inspection.map.contains_key(&index)) {
            Some(func) if origins.is_library(&module.funcs[func]) => "library",
            Some(_) => "program",
            None => "runtime",
        };
        Body { index, name, bytes, kind }
    };
    Some((ranges.into_iter().zip(imports..).map(body).collect(), sections))
}

pub(super) fn parts(inspection: &Inspection) -> Option<Vec<Part>> {
    let (bodies, mut parts) = read(inspection)?;
    parts.extend(bodies.into_iter().map(|body| Part { name: body.name, bytes: body.bytes.len(), kind: body.kind }));
    let rest = inspection.wasm.len() - parts.iter().map(|part| part.bytes).sum::<usize>();
    parts.push(Part { name: "types, imports, exports and headers".into(), bytes: rest, kind: "section" });
    parts.sort_by_key(|part| std::cmp::Reverse(part.bytes));
    Some(parts)
}

pub(super) fn count_instructions(wasm: &[u8]) -> Option<usize> {
    let mut count = 0;
    for payload in Parser::new(0).parse_all(wasm) {
        if let Payload::CodeSectionEntry(body) = payload.ok()? {
            count += body.get_operators_reader().ok()?.into_iter().count();
        }
    }
    Some(count)
}

pub(super) fn listing(inspection: &Inspection) -> Option<Listing> {
    let (bodies, _) = read(inspection)?;
    let known = Origins::new(inspection.modules.last()?, &inspection.files);
    let mut text = String::new();
    let lines = wasmprinter::Config::new().offsets_and_lines(&inspection.wasm, &mut text).ok()?;
    let (mut origins, mut functions) = (Vec::new(), Vec::<Region>::new());
    let (mut bodies, mut current) = (bodies.iter(), None);
    for (number, (offset, line)) in lines.enumerate() {
        if line.starts_with("  (func ") {
            current = bodies.next();
            functions.extend(current.map(|body| Region {
                name: body.name.clone(),
                lines: number..number,
                is_library: body.kind != "program",
            }));
        } else if line.starts_with("  (") || line.starts_with(')') {
            current = None;
        }
        if let (Some(_), Some(region)) = (current, functions.last_mut()) {
            region.lines.end = number + 1;
        }
        origins.push(current.zip(offset).and_then(|(body, offset)| {
            let (locs, offset) = (inspection.map.get(&body.index)?, (offset as usize).checked_sub(body.bytes.start)?);
            known.of(locs[..locs.partition_point(|change| change.0 <= offset)].last()?.1)
        }));
    }
    origins.truncate(text.lines().count());
    Some(Listing { text, files: inspection.files.clone(), origins, functions })
}
