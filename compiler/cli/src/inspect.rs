//! `inspect`: what a built module exports, imports and needs, and where its bytes go.

use std::collections::HashMap;
use std::fmt::Write;
use std::fs;

use pydm_wasm_host::library::read_interface;
use pydm_wasm_runtime::{abi, boundary};
use wasmparser::{BinaryReaderError, KnownCustom, Name, Parser, Payload, TypeRef, Validator};

use crate::arguments::Inspect;
use crate::failure::Failure;
use crate::files;

const LARGEST_SHOWN: usize = 20;

#[derive(Default)]
struct Contents<'a> {
    exports: Vec<(&'a str, u32)>,
    imports: Vec<String>,
    imported_functions: u32,
    pages: u64,
    bodies: Vec<u64>,
    names: HashMap<u32, &'a str>,
    data_bytes: u64,
    custom: Vec<(&'a str, &'a [u8])>,
}

fn read(wasm: &[u8]) -> Result<Contents<'_>, BinaryReaderError> {
    Validator::new().validate_all(wasm)?;
    let mut found = Contents::default();
    for payload in Parser::new(0).parse_all(wasm) {
        match payload? {
            Payload::ImportSection(imports) => {
                for import in imports.into_imports() {
                    let import = import?;
                    found.imported_functions += u32::from(matches!(import.ty, TypeRef::Func(_)));
                    found.imports.push(format!("{}.{}", import.module, import.name));
                }
            }
            Payload::ExportSection(exports) => {
                let functions = exports.into_iter().flatten().filter(|it| it.kind == wasmparser::ExternalKind::Func);
                found.exports.extend(functions.map(|export| (export.name, export.index)));
            }
            Payload::MemorySection(memories) => found.pages = memories.into_iter().flatten().map(|it| it.initial).sum(),
            Payload::CodeSectionEntry(body) => found.bodies.push(body.range().end - body.range().start),
            Payload::DataSection(data) => found.data_bytes = data.range().end - data.range().start,
            Payload::CustomSection(section) => {
                found.custom.push((section.name(), section.data()));
                let KnownCustom::Name(subsections) = section.as_known() else { continue };
                for subsection in subsections.map_while(Result::ok) {
                    if let Name::Function(map) = subsection {
                        found.names.extend(map.into_iter().map_while(Result::ok).map(|it| (it.index, it.name)));
                    }
                }
            }
            _ => {}
        }
    }
    Ok(found)
}

pub fn inspect(command: &Inspect) -> Result<u8, Failure> {
    let file = command.module.display();
    let wasm =
        fs::read(&command.module).map_err(|error| Failure::input(format_args!("cannot read {file}: {error}")))?;
    let refuse =
        |reason: &dyn std::fmt::Display| Failure::input(format_args!("{file}: not a valid pydm-wasm module: {reason}"));
    if !wasm.starts_with(b"\0asm") {
        return Err(refuse(&"it is not WebAssembly; build it first"));
    }
    let contents = read(&wasm).map_err(|error| refuse(&error))?;
    let interface = read_interface(&wasm).map_err(|error| Failure::running(&command.module, &error, false))?;
    let (kind, exports) = match (&interface, contents.custom.iter().find(|section| section.0 == "pydm.version")) {
        (Some(interface), _) => (format!("a library with ABI version {}", boundary::VERSION), interface.to_string()),
        (None, Some((_, [1]))) => {
            let entries = contents.exports.iter().filter_map(|export| export.0.strip_prefix(abi::INVOKE_PREFIX));
            ("a program".into(), ["_start"].into_iter().chain(entries).map(|name| format!("{name}\n")).collect())
        }
        (None, Some(_)) => return Err(refuse(&"its `pydm.version` section is damaged, or is of a later version")),
        (None, None) => return Err(refuse(&"it has no `pydm.interface` or `pydm.version` section")),
    };
    let mut text = format!("{file}: {kind}, {} bytes\n", wasm.len());
    let mut part = |title: &str, lines: &str| {
        let _ = writeln!(text, "\n{title}:");
        for line in if lines.is_empty() { "none" } else { lines }.lines() {
            // A name in a module is anybody's text, and a terminal obeys control characters.
            let _ = writeln!(text, "  {}", line.replace(char::is_control, "\u{fffd}"));
        }
    };
    part("Signatures", &exports);
    let plain = interface.iter().flat_map(|interface| &interface.functions).filter(|function| function.plain);
    let plain = plain.map(|function| {
        let parameters: Vec<_> = function.parameters.iter().filter_map(|parameter| parameter.ty.plain()).collect();
        let result = function.result.plain().map(|ty| format!(" -> {ty}")).unwrap_or_default();
        format!("{}({}){result}\n", function.name, parameters.join(", "))
    });
    if interface.is_some() {
        part("Plain exports", &plain.collect::<String>());
    }
    part("Imports", &contents.imports.join("\n"));
    let has_heap = contents.exports.iter().any(|export| export.0 == abi::CONFIGURE_EXPORT);
    let use_of_it = if has_heap { "; the heap grows from there" } else { ", which the code does not use" };
    part("Memory", &format!("{} KiB to instantiate{use_of_it}", contents.pages.saturating_mul(64)));
    part("Size in bytes, by function", &sizes(&contents, wasm.len() as u64, command.all));
    files::write_stdout(text.as_bytes()).map(|()| 0)
}

fn sizes(contents: &Contents, total: u64, shows_all: bool) -> String {
    let name = |index: u32| {
        let exported = || contents.exports.iter().find(|export| export.1 == index).map(|export| export.0);
        contents.names.get(&index).copied().or_else(exported).map_or_else(|| format!("function {index}"), String::from)
    };
    let mut rows: Vec<(u64, String)> =
        contents.bodies.iter().zip(contents.imported_functions..).map(|(&bytes, index)| (bytes, name(index))).collect();
    rows.sort_by_key(|row| std::cmp::Reverse(row.0));
    if !shows_all && rows.len() > LARGEST_SHOWN {
        let rest = rows.split_off(LARGEST_SHOWN);
        rows.push((
            rest.iter().map(|row| row.0).sum(),
            format!("({} smaller functions; --all lists them)", rest.len()),
        ));
    }
    rows.push((contents.data_bytes, "(static data)".into()));
    rows.extend(contents.custom.iter().map(|(name, data)| (data.len() as u64, format!("(section {name})"))));
    rows.push((total - rows.iter().map(|row| row.0).sum::<u64>(), "(types, imports, exports and headers)".into()));
    rows.iter().map(|(bytes, name)| format!("{bytes:>8}  {name}\n")).collect()
}
