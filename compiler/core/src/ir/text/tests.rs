use super::{parse, print};
use crate::Cause;
use crate::ir::verify::verify;

const PYTHON: &str = include_str!("samples/python.mlir");
const LOWERED: &str = include_str!("samples/lowered.mlir");
const PYDM: &str = include_str!("samples/pydm.mlir");
const PYDM_IMPORTED: &str = include_str!("samples/pydm_imported.mlir");

fn reprint(text: &str) -> String {
    let module = parse("test.mlir", text).unwrap_or_else(|error| panic!("{error}"));
    verify(&module).unwrap_or_else(|error| panic!("{error}"));
    print(&module)
}

fn in_function(body: &str) -> String {
    format!("module attributes {{stage = \"lowered\", version = 1}} {{\nfunc @f(%a: i32) {{\n{body}\n}}\n}}")
}

#[test]
fn printed_text_round_trips() {
    for text in [PYTHON, LOWERED, PYDM_IMPORTED] {
        assert_eq!(reprint(text), text);
    }
}

#[test]
fn pydm_text_is_normalized() {
    assert_eq!(reprint(PYDM), PYDM_IMPORTED);
}

#[test]
fn unreachable_objects_are_not_printed() {
    let garbage = PYTHON.replace("  #obj0 =", "  #garbage = tuple [#garbage]\n  #obj0 =");
    assert_eq!(reprint(&garbage), PYTHON);
}

#[test]
fn another_version_is_refused() {
    let error = parse("test.mlir", &LOWERED.replace("version = 1", "version = 2")).unwrap_err();
    assert_eq!((error.cause, error.title.as_str()), (Cause::Unsupported, "IR version 2 is not supported"));
}

#[test]
fn errors_point_at_their_cause() {
    for (body, title, culprit) in [
        ("frob %a\nreturn", "unknown op `frob`", "frob"),
        ("return %b", "this value is never defined", "%b"),
        ("br ^nowhere", "there is no block `^nowhere`", "^nowhere"),
        ("call @g()\nreturn", "there is no function `@g`", "@g"),
        ("return loc(#loc9)", "there is no location `#loc9`", "#loc9"),
        ("%a = constant 1 : i32\nreturn", "`%a` is defined twice", "%a = constant 1 : i32"),
        ("%b = constant 1 : i7\nreturn", "unknown type `i7`", "i7"),
        ("runtime \"\\q\"\nreturn", "unknown escape", "\\q"),
        ("return %a : i64", "an operand is written as `i64` but defined as `i32`", "%a : i64"),
        ("%b = constant 1 : i32", "expected an op or a terminator", "}"),
    ] {
        let error = parse("test.mlir", &in_function(body)).unwrap_err();
        let excerpt = error.excerpt.unwrap();
        assert_eq!((error.title.as_str(), &excerpt.source[excerpt.bytes]), (title, culprit));
    }
}

#[test]
fn damaged_text_never_panics() {
    for text in [PYTHON, LOWERED, PYDM] {
        for (at, _) in text.char_indices().step_by(3) {
            let (before, after) = text.split_at(at);
            let skipped = after.chars().skip(2).collect::<String>();
            for damaged in [before.into(), format!("{before}é{after}"), format!("{before}{skipped}")] {
                match parse("test.mlir", &damaged) {
                    Ok(module) => drop(verify(&module).map(|()| print(&module))),
                    Err(error) => assert!(error.excerpt.is_some() && !error.to_string().is_empty()),
                }
            }
        }
    }
}
