//! Keeps the end of `docs/ir.md` in step with the op table.

#![allow(clippy::disallowed_methods, reason = "the test reads and updates a page")]

use std::{env, fs};

use pydm_wasm_core::inspect::op_entries;

const PAGE: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../../docs/ir.md");
const HEADING: &str = "\n## Op reference\n";
const COMMAND: &str = "UPDATE_DOCS=1 cargo test --release --test op_reference";

#[test]
fn op_reference_is_current() {
    let page = fs::read_to_string(PAGE).unwrap();
    let prose = page.split(HEADING).next().unwrap();
    let mut wanted = format!("{prose}{HEADING}\nGenerated from `compiler/core/src/ir/ops.rs` by `{COMMAND}`.\n");
    let mut stages = "";
    for op in op_entries() {
        if op.stages != stages {
            stages = op.stages;
            wanted += &format!("\n### {stages}\n\n| Op | Signature | Effects | Meaning |\n|---|---|---|---|\n");
        }
        let (signature, doc) = (op.signature.replace('|', "\\|"), op.doc.replace('|', "\\|"));
        wanted += &format!("| `{}` | `{signature}` | {} | {doc} |\n", op.name, op.effects);
    }
    if env::var_os("UPDATE_DOCS").is_some() {
        fs::write(PAGE, wanted).unwrap();
    } else {
        assert!(page == wanted, "docs/ir.md is stale; run `{COMMAND}`");
    }
}
