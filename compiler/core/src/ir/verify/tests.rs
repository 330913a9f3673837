use cranelift_entity::EntityRef;

use super::verify;
use crate::ir::text::parse;
use crate::ir::{Attr, BlockId, Const, FuncId, Function, Module, ObjId, Op, Term, Value};

/// `obj` abbreviates `!iree_pydm.object`, and `;` a line break.
fn module(stage: &str, items: &str) -> Module {
    let items = items.replace(" obj", " !iree_pydm.object").replace(';', "\n");
    let text = format!("module attributes {{stage = \"{stage}\", version = 1}} {{\n{items}\n}}");
    parse("test.mlir", &text).unwrap_or_else(|error| panic!("{error}"))
}

fn python(body: &str) -> Module {
    module("parsed", &format!("func @f(%o: obj, %i: i32) -> (!iree_pydm.exception_result) {{;{body};}}"))
}

fn lowered(body: &str) -> Module {
    module("lowered", &format!("func @f(%i: i32, %w: i64, %v: !iree.variant, %x: f64) {{;{body};}}"))
}

#[track_caller]
fn rejects(module: Module, reason: &str) {
    let message = verify(&module).expect_err(reason);
    assert!(message.contains(reason), "{message}");
}

fn changed(change: impl FnOnce(&mut Function)) -> Module {
    let mut module = python("%a = constant none -> obj; %b = box %a -> obj; return");
    change(&mut module.funcs[FuncId::new(0)]);
    module
}

#[test]
fn a_message_quotes_the_culprit() {
    let module = lowered("cond_br %i, ^a, ^b; ^a: %n = addi %i, %i : i32; br ^b; ^b: %m = addi %i, %n : i32; return");
    let expected = "in @f, ^bb2:\n  %1 = addi %arg0, %0 : i32\n  the definition of %0 does not dominate this use";
    assert_eq!(verify(&module), Err(expected.into()));
}

#[test]
fn implicit_conversions_and_unreachable_blocks_pass() {
    assert_eq!(verify(&python("%n = int.add %o, %o -> obj; call @declared(%i); return; ^dead: return %o")), Ok(()));
    assert_eq!(verify(&lowered("%n = addi %w, %v -> !iree.variant; return")), Ok(()));
    assert_eq!(verify(&python("%n = get_iter %o; try ^a, ^b; ^a: %m = get_iter %n; return; ^b: return")), Ok(()));
}

#[test]
fn ops_and_types_keep_to_their_stages() {
    rejects(module("linked", "func @f(%o: obj) { %n = get_iter %o; return }"), "`get_iter` cannot stand in `linked`");
    rejects(lowered("poll; return"), "`poll` cannot stand in `lowered`");
    rejects(lowered("%n = constant none -> obj; return"), "has a Python type");
    rejects(lowered("try ^a, ^a; ^a: return"), "`try` cannot stand");
    rejects(module("lowered", "func @f() -> obj { unreachable }"), "cannot return such a type");
}

#[test]
fn attributes_fit_their_ops() {
    rejects(changed(|f| f.blocks[Function::ENTRY].insts[1].attr = Attr::Index(0)), "attribute of kind `None`");
    rejects(python("%n = call_object [\"k\"], %o; return"), "more keywords than arguments");
    rejects(python("%n = refine is true, %o; return"), "needs a second operand");
    rejects(python("%n = make_function @f(%o, %o, %o); return"), "has no signature");
    rejects(python("runtime \"no such\"; return"), "no such primitive");
    rejects(lowered("%n = constant 1.5 : i32; return"), "does not fit its type");
    rejects(lowered("%n = constant 4294967296 : i32; return"), "does not fit its type");
}

#[test]
fn operands_and_results_fit_their_slots() {
    rejects(python("%n = is %o; return"), "expected 2 operands, found 1");
    rejects(python("%n = call_object; return"), "expected 1 or more operands, found 0");
    rejects(python("get_iter %o; return"), "expected 1 results, found 0");
    rejects(python("%n = get_iter %i; return"), "%arg1 is `i32`, not `!iree_pydm.object`");
    rejects(python("%n = make_tuple %o, %i; return"), "%arg1 is `i32`");
    for line in [
        "%n = addi %i, %w -> i32",
        "%n = addf %w, %w : i64",
        "%n = cmpi eq, %x, %x",
        "%n = cmpf ult, %x, %x",
        "%n = fpresize %x : f64",
        "%n = bitcast %i -> f64",
        "%n = select %i, %w, %x -> i64",
        "%n = load <bytes = 8, offset = 0>, %i : i32",
        "global.set 0, %w",
        "call_indirect %w",
        "%n = box %i -> !iree.variant",
    ] {
        rejects(lowered(&format!("{line}; return")), "does not work on these types");
    }
}

#[test]
fn variables_are_not_values() {
    let declare = "%a = alloc_free_var \"a\"";
    rejects(python(&format!("{declare}; %n = box %a -> obj; return")), "%a is a variable, not a value");
    rejects(python(&format!("{declare}; store_var %a = %o; store_var %a = %i; return")), "%arg1 is `i32`");
    rejects(python(&format!("br ^a; ^a: {declare}; return")), "declared in the entry block");
    rejects(python("%n = cast %o -> !iree_pydm.free_var_ref; return"), "only `alloc_free_var` makes");
}

#[test]
fn values_have_one_dominating_definition() {
    rejects(lowered("%n = addi %n, %i : i32; return"), "does not dominate");
    rejects(lowered("%m = addi %n, %i : i32; return; ^dead(%n: i32): return"), "no reachable definition");
    rejects(changed(|f| f.blocks[Function::ENTRY].insts[1].results[0] = f.params()[0]), "is defined twice");
    rejects(changed(|f| f.blocks[Function::ENTRY].insts[1].args[0] = Value::new(99)), "does not belong");
}

#[test]
fn terminators_fit_their_targets() {
    rejects(lowered("br ^a; ^a(%n: i32): return"), "expected 1 block arguments, found 0");
    rejects(lowered("br ^a(%x); ^a(%n: i32): return"), "is `f64`, not `i32`");
    rejects(lowered("cond_br %w, ^a, ^a; ^a: return"), "is `i64`, not `i32`");
    rejects(lowered("switch %i"), "needs a target");
    rejects(lowered("return %i"), "expected 0 results, found 1");
    rejects(module("lowered", "func @f() { ^entry: br ^entry }"), "branch to the entry block");
    rejects(changed(|f| f.blocks[Function::ENTRY].term = Term::Jump(BlockId::new(9).into())), "does not exist");
}

#[test]
fn calls_fit_their_callees() {
    rejects(python("call @f(%o); return"), "expected 2 arguments, found 1");
    rejects(python("call @f(%o, %o); return"), "not `i32`");
    rejects(python("%n = call @f(%o, %i) -> obj; return"), "expected 0 results, found 1");
    assert_eq!(verify(&module("parsed", "func @f(%o: obj) attributes {variadic} { call @f(%o, %o); return }")), Ok(()));
}

#[test]
fn try_guards_one_op() {
    rejects(python("poll; poll; try ^a, ^a; ^a: return"), "only the last op");
    rejects(python("%n = get_iter %o; try ^a, ^b(%n); ^a: return; ^b(%m: obj): return"), "has no value if");
    rejects(python("%n = get_iter %o; try ^a, ^b; ^b: br ^a; ^a: %m = get_iter %n; return"), "has no value if");
}

#[test]
fn references_are_valid() {
    let naming = |op, attr| {
        changed(|f| {
            let inst = &mut f.blocks[Function::ENTRY].insts[0];
            (inst.op, inst.attr) = (op, attr);
        })
    };
    rejects(naming(Op::Constant, Attr::Const(Const::Obj(ObjId::new(9)))), "object that does not exist");
    rejects(naming(Op::Constant, Attr::Const(Const::Int(i64::MAX))), "63 bits");
    rejects(naming(Op::Call, Attr::Func(FuncId::new(9))), "function that does not exist");
    rejects(module("linked", "label \"x\" = #a; #a = instance #b []; #b = tuple []"), "its class is not a class");
    rejects(module("linked", "classes [#a]; #a = tuple []"), "one is not a class");
    rejects(module("linked", "label \"x\" = #a; #a = list floats [1]"), "does not fit the list's storage");
}

#[test]
fn records_fit_their_functions() {
    rejects(module("optimized", "export \"a\" = @f; func @f(%i: i32) { return }"), "has parameters");
    rejects(module("lowered", "export \"memory\" = @f; func @f() { return }"), "its name is taken");
    rejects(module("lowered", "table [@f]; func @f()"), "has no body");
    rejects(module("parsed", "unit {name = \"m\", body = @f}"), "has no body");
    rejects(module("parsed", "entry {name = \"f\"}"), "no function has this name");
    rejects(module("parsed", "entry {name = \"f\", required = 1}"), "requires more");
    rejects(module("parsed", "func @f() attributes {signature = {positional = 1}} { return }"), "its `arg_names`");
    rejects(module("parsed", "func @f() attributes {signature = {captures}} { return }"), "its parameters");
}
