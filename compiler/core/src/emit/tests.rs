mod random;

use wasmparser::{Parser, Payload};

use super::primitives::demangle;
use super::{emit, wat};
use crate::ir::text::parse;
use crate::ir::verify::verify;
use crate::ir::{Level, Module, Op};

/// `;` abbreviates a line break.
fn module(items: &str) -> Module {
    let text = format!("module attributes {{stage = \"lowered\", version = 1}} {{\n{}\n}}", items.replace(';', "\n"));
    let module = parse("test.mlir", &text).unwrap_or_else(|error| panic!("{error}"));
    verify(&module).unwrap_or_else(|error| panic!("{error}"));
    module
}

fn function(body: &str) -> Module {
    module(&format!("table [@f]; func @f(%a: i32, %b: i32) -> i32 {{;{body};}}"))
}

fn text(module: &Module) -> String {
    wat(&emit(module, false).unwrap_or_else(|error| panic!("{error}"))).unwrap()
}

/// The instructions of `@f`, on one line and without comments.
fn code(body: &str) -> String {
    let text = text(&function(body));
    let lines = text.lines().skip_while(|line| !line.contains("(func $f ")).skip(1).take_while(|line| *line != "  )");
    let words = lines.flat_map(|line| line.split(";;").next().unwrap().split_whitespace());
    words.filter(|word| !word.starts_with("(;")).collect::<Vec<_>>().join(" ")
}

#[test]
fn expressions_stay_on_the_stack() {
    let body = "%c = constant 0 : i32; %s = addi %a, %b : i32; %dead = muli %s, %s : i32
        %z = cmpi eq, %c, %s; %r = select %z, %a, %c : i32; return %r";
    assert_eq!(code(body), "local.get 0 i32.const 0 local.get 0 local.get 1 i32.add i32.eqz select");
}

#[test]
fn a_load_does_not_pass_a_store() {
    let body = "%x = load <bytes = 4, offset = 0>, %a : i32; store <bytes = 4, offset = 0>, %a, %b; return %x";
    assert!(code(body).contains("i32.load local.set 2 local.get 0 local.get 1 i32.store local.get 2"));
}

#[test]
fn a_counted_loop_has_no_moves() {
    let body = "br ^loop(%a); ^loop(%i: i32): %one = constant 1 : i32; %j = addi %i, %one : i32
        %done = cmpi sge, %j, %b; cond_br %done, ^exit, ^loop(%j); ^exit: return %j";
    let expected = "loop local.get 0 i32.const 1 i32.add local.tee 0 local.get 1 i32.lt_s br_if 0 end local.get 0";
    assert_eq!(code(body), expected);
}

#[test]
fn a_cold_branch_in_a_loop_is_hinted() {
    assert!(!code("cond_br %a, ^on, ^fail; ^on: return %a; ^fail cold: return %b").contains("branch_hint"));
    let body = "br ^loop; ^loop: cond_br %a, ^on, ^fail; ^on: global.set 0, %b; br ^loop; ^fail cold: return %b";
    assert_eq!(code(body).matches(r#"(@metadata.code.branch_hint "\00") if"#).count(), 1);
}

#[test]
fn every_machine_op_is_emitted() {
    let values = ["%i", "%w", "%s", "%d"];
    let attrs = ["", "slt,", "<bytes = 4, offset = 8>,", "0"];
    for op in Op::ALL.iter().filter(|op| op.info().level == Level::Machine) {
        let mut forms = 0;
        let count = op.info().operands.len() as u32;
        for (attr, choice) in attrs.iter().flat_map(|attr| (0..4_usize.pow(count)).map(move |choice| (attr, choice))) {
            let args: Vec<_> = (0..count).map(|place| values[choice >> (2 * place) & 3]).collect();
            for ty in ["i32", "i64", "f32", "f64"] {
                let line = format!("{} {attr} {}", op.name(), args.join(", "));
                let body = match op.info().results {
                    [] => format!("{line}\nunreachable"),
                    _ => format!("%r = {line} -> {ty}\nreturn %r"),
                };
                let text = format!(
                    "module attributes {{stage = \"lowered\", version = 1}} {{\ntable [@f]
                    func @f(%i: i32, %w: i64, %s: f32, %d: f64) -> {ty} {{\n{body}\n}} }}"
                );
                if let Some(module) = parse("test.mlir", &text).ok().filter(|module| verify(module).is_ok()) {
                    emit(&module, true).unwrap_or_else(|error| panic!("{line}: {error}"));
                    forms += 1;
                }
            }
        }
        assert!(forms > 0, "{}", op.name());
    }
}

#[test]
fn only_what_is_reached_is_kept() {
    let bare = text(&module("export \"_start\" = @f; func @f() { return }; func @unused() { return }"));
    assert!(!bare.contains("$unused") && !bare.contains("$list_new") && !bare.contains("(import"), "{bare}");
    assert!(bare.contains("(export \"pydm_configure\"") && bare.contains("(export \"memory\""));
    assert!(text(&function("%l = iree.list.create; return %a")).contains("(func $list_new"));
}

#[test]
fn every_primitive_can_be_merged_alone() {
    let primitives = super::primitives::Primitives::built_in().unwrap();
    let spell = |ty: &wasm_encoder::ValType| format!("{ty:?}").to_lowercase();
    for (name, &func) in &primitives.exports {
        let ty = &primitives.types[primitives.funcs[func as usize].ty as usize];
        let args: Vec<_> = ty.params().iter().map(|ty| format!("%{}", spell(ty))).collect();
        let call = format!("runtime \"{name}\" {}", args.join(", "));
        let call = ty.results().first().map_or(call.clone(), |ty| format!("%r = {call} -> {}", spell(ty)));
        let items = format!("table [@f]; func @f(%i32: i32, %i64: i64, %f32: f32, %f64: f64) {{ {call}; return }}");
        emit(&module(&items), true).unwrap_or_else(|error| panic!("{name}: {error}"));
    }
}

#[test]
fn a_wrong_call_is_a_diagnostic() {
    let title = |module: Module| emit(&module, false).unwrap_err().title;
    assert_eq!(title(function("runtime \"frob\"; return %a")), "@f calls `frob`, which is not a primitive");
    assert_eq!(
        title(function("runtime \"configure\", %a; return %a")),
        "@f calls `configure` as [i32] -> [], but it is [i32, i32] -> []"
    );
    assert_eq!(
        title(module("table [@f]; func @f() { call @g(); return }; func @g()")),
        "@g is called, but has no body"
    );
}

#[test]
fn the_image_fits_and_long_gaps_are_left_out() {
    let mut module = module("");
    module.image.data = [&[1, 0, 2][..], &[0; 70_000], &[3, 0]].concat();
    let text = text(&module);
    assert!(text.contains(r#"(i32.const 196608) "\01\00\02")"#) && text.contains(r#"(i32.const 266611) "\03")"#));
    assert!(text.contains("(memory (;0;) 5)"));
}

#[test]
fn stripping_keeps_only_the_version_section() {
    let bytes = emit(&function("return %a"), true).unwrap();
    let custom = Parser::new(0).parse_all(&bytes).filter_map(|payload| match payload {
        Ok(Payload::CustomSection(section)) => Some((section.name(), section.data())),
        _ => None,
    });
    assert_eq!(custom.collect::<Vec<_>>(), [("pydm.version", &[1][..])]);
}

#[test]
fn a_long_function_needs_little_stack() {
    let step = |n: u32| format!("%v{} = addi %v{n}, %b : i32; cond_br %v{0}, ^on{n}, ^out(%v{n}); ^on{n}:;", n + 1);
    let steps: String = (0..20_000).map(step).collect();
    let body = format!("%v0 = addi %a, %b : i32; {steps} return %b; ^out(%r: i32) cold: return %r");
    let small_stack = std::thread::Builder::new().stack_size(256 << 10);
    assert!(small_stack.spawn(move || emit(&function(&body), true).is_ok()).unwrap().join().unwrap());
}

#[test]
fn rust_names_are_readable() {
    assert_eq!(demangle("_ZN10primitives4heap5alloc17h0123456789abcdefE"), "heap::alloc");
    assert_eq!(demangle("memcmp"), "memcmp");
}
