use pydm_wasm_runtime::abi::{address, boot, code, list, site, variant};

use super::builder::{DEPTH, SHADOW_TOP};
use super::lower;
use crate::ir::text::parse;
use crate::ir::verify::verify;
use crate::ir::{Attr, Function, Inst, Module, Op, Type};

/// Lowers a module whose export calls `@f`. `;` abbreviates a line break, and `!` a type's prefix.
fn lowered(params: &[&str], items: &str) -> Module {
    let args: Vec<String> = (0..params.len()).map(|index| format!("%a{index}")).collect();
    let casts: String = args.iter().zip(params).map(|(arg, ty)| format!("{arg} = cast %none -> {ty};")).collect();
    let text = format!(
        "module attributes {{stage = \"optimized\", version = 1}} {{; export \"_start\" = @main
        iree_pydm.func @main() -> () {{; %none = constant none -> !object; {casts} call @f({}); return; }}
        iree_pydm.func @collects() -> () {{; collect; return; }}
        {items}",
        args.join(", ")
    );
    let (body, locations) =
        text.split_once("#loc1 =").map_or((&*text, String::new()), |(a, b)| (a, format!("#loc1 ={b}")));
    let text = format!("{body};}};{locations}").replace(';', "\n").replace('!', "!iree_pydm.");
    let module = parse("test.mlir", &text).unwrap_or_else(|error| panic!("{error}"));
    let module = lower(module, false).unwrap_or_else(|error| panic!("{error}"));
    verify(&module).unwrap_or_else(|error| panic!("{error}"));
    module
}

fn function<'a>(module: &'a Module, name: &str) -> &'a Function {
    &module.funcs[module.find(name).unwrap()]
}

/// How many instructions of `@f` pass a test, in its hot and in its cold blocks.
fn count(module: &Module, test: impl Fn(&Inst) -> bool) -> (usize, usize) {
    let count = |cold| {
        let blocks = function(module, "f").blocks.values().filter(|block| block.cold == cold);
        blocks.flat_map(|block| &block.insts).filter(|inst| test(inst)).count()
    };
    (count(false), count(true))
}

fn calls(module: &Module, primitive: &str) -> (usize, usize) {
    count(module, |inst| inst.name().is_some_and(|name| module.heap.string(name) == primitive))
}

fn sets(module: &Module, global: u32) -> (usize, usize) {
    count(module, |inst| inst.op == Op::GlobalSet && inst.attr == Attr::Index(global))
}

fn stores(module: &Module) -> (usize, usize) {
    count(module, |inst| inst.op == Op::Store)
}

fn read(module: &Module, address: u32) -> u32 {
    u32::from_le_bytes(module.image.data[(address - address::STATIC_DATA) as usize..][..4].try_into().unwrap())
}

fn counting_loop(ty: &str) -> Module {
    let body = format!(
        "iree_pydm.func @f(%n: {ty}) -> () {{; br ^loop(%n); ^loop(%i: {ty}): poll; %j = int.add %i, %i -> {ty}
        %more = int.lt %j, %n -> !bool; cond_br %more, ^loop(%j), ^exit; ^exit: return; }}"
    );
    lowered(&[ty], &body)
}

#[test]
fn a_loop_over_small_ints_has_no_poll_and_no_status() {
    let module = counting_loop("!integer<small>");
    assert_eq!(count(&module, |inst| inst.op == Op::Runtime), (0, 0));
    assert_eq!(function(&module, "f").results, []);
}

#[test]
fn a_loop_that_may_overflow_pays_only_in_cold_blocks() {
    let module = counting_loop("!integer");
    assert_eq!([calls(&module, "int_add"), calls(&module, "collect")], [(0, 1); 2]);
    assert_eq!(sets(&module, SHADOW_TOP), (0, 0));
    assert_eq!(function(&module, "f").results, [Type::I32]);
}

#[test]
fn an_inner_loop_that_does_not_allocate_loses_its_poll() {
    let body = "iree_pydm.func @f(%c: !bool) -> () {; br ^outer; ^outer: poll; %d = make_dict -> !dict; br ^inner
        ^inner: poll; cond_br %c, ^inner, ^outer; }";
    assert_eq!(calls(&lowered(&["!bool"], body), "collect"), (0, 1));
    let only_inner = body.replacen("poll;", "", 1);
    assert_eq!(calls(&lowered(&["!bool"], &only_inner), "collect"), (0, 1));
}

#[test]
fn a_reference_is_rooted_once_and_only_while_it_is_needed() {
    let body = "iree_pydm.func @f(%kept: !object, %dead: !object, %n: !object<small|none>) -> (!bool) {
        call @collects(); call @collects(); %same = is %kept, %n -> !bool; return %same; }";
    assert_eq!(stores(&lowered(&["!object"; 3], body)), (1, 0));
}

#[test]
fn a_callee_that_collects_only_to_fail_needs_roots_only_under_a_handler() {
    let items = |after: &str| {
        format!(
            "iree_pydm.func @f(%x: !object, %c: !bool) -> (!object) {{; call @g(%c); {after}; ^on: return %x
            ^caught: return %x; }}
            iree_pydm.func @g(%c: !bool) -> () {{; cond_br %c, ^ok, ^bad; ^ok: return
            ^bad: collect; %s = constant -3 -> !integer<small>; fail %s; unreachable; }}"
        )
    };
    assert_eq!(stores(&lowered(&["!object", "!bool"], &items("br ^on"))), (0, 0));
    assert_eq!(stores(&lowered(&["!object", "!bool"], &items("try ^on, ^caught"))), (1, 0));
}

#[test]
fn recursion_is_counted_and_gives_callers_a_status() {
    let module = lowered(&[], "iree_pydm.func @f() -> () attributes {effects = []} {; call @f(); return; }");
    assert_eq!(calls(&module, "too_deep"), (0, 1));
    assert!(sets(&module, DEPTH).0 >= 2);
    assert_eq!(function(&module, "main").results, [Type::I32]);
}

#[test]
fn a_handler_gains_the_lines_out_to_its_own_frame() {
    let body = "iree_pydm.func @f() -> () {; %s = constant -3 -> !integer<small>; fail %s loc(#loc3)
        try ^on, ^on loc(#loc2); ^on: return; }
        #loc1 = loc(\"a.py\":1:0 to 1:1 in \"outer\"); #loc2 = loc(\"a.py\":2:0 to 2:1 in \"middle\" at #loc1)
        #loc3 = loc(\"a.py\":3:0 to 3:1 in \"inner\" at #loc2)";
    let module = lowered(&[], body);
    let f = function(&module, "f");
    let push = f.insts().find(|inst| inst.op == Op::Runtime).unwrap();
    let value = |arg| f.insts().find(|inst| inst.results[..] == [arg]).and_then(|inst| inst.constant()?.as_int());
    let (first, frames) = (value(push.args[0]).unwrap() as u32, value(push.args[1]).unwrap());
    let sites = std::iter::successors(Some(first), |&at| Some(read(&module, at + site::CALLER)).filter(|&at| at != 0));
    assert_eq!(sites.map(|at| read(&module, at + site::LINE)).collect::<Vec<_>>(), [3, 2, 1]);
    assert_eq!(frames, 2);
}

#[test]
fn a_type_test_does_not_keep_the_class() {
    let body = "iree_pydm.func @f(%x: !object) -> (!bool) {; %c = constant #obj0 -> !object<other>
        %is = has_type %x, %c -> !bool; return %is; }
        #obj0 = instance #obj0 [@collects, none, none, none, 0, 300]";
    let module = lowered(&["!object"], body);
    assert!(module.image.table.is_empty() && module.find("collects").is_none());
    // Classes made at run time must not take its code.
    let types = read(&module, address::STATIC_DATA + boot::TYPE_TABLE);
    assert_eq!(read(&module, types + list::CAPACITY), 301);
    assert_eq!(lowered(&["!object"], &body.replace("has_type", "is_instance")).image.table.len(), 1);
}

#[test]
fn both_forms_of_int_share_a_class() {
    let body = format!(
        "iree_pydm.func @f() -> () {{; return; }}; classes [#obj0]; #obj0 = instance #obj0 [0, 0, 0, 0, 0, {}]",
        code::INT
    );
    let module = lowered(&[], &body);
    let items = read(&module, read(&module, address::STATIC_DATA + boot::TYPE_TABLE) + list::ITEMS);
    let tags = [code::INT, code::BIG_INT, code::FLOAT].map(|code| u64::from(read(&module, items + 8 * code)));
    assert_eq!(tags, [variant::coded(code::INT, 0), variant::coded(code::INT, 0), 0]);
}

#[test]
fn a_generator_saves_what_is_live_across_a_yield() {
    let body = "iree_pydm.func @f(%x: !object, %r: !real) -> (!object) {
        %g = generator.new @body, %x, %x, %x, %r -> !object; return %g; }
        iree_pydm.func @body(%x: !object, %r: !real) -> (!object) attributes {generator} {; br ^loop(%r)
        ^loop(%sum: !real): %sent = yield %sum -> !object; %next = float.add %sum, %r -> !real
        %stop = is %sent, %x -> !bool; cond_br %stop, ^exit, ^loop(%next); ^exit: return %x; }";
    let module = lowered(&["!object", "!real"], body);
    let resume = function(&module, "body");
    assert_eq!((resume.params().len(), &resume.results[..]), (2, &[Type::I32, Type::Variant][..]));
    let saved_floats = resume.insts().filter(|inst| inst.op == Op::Store && resume.values[inst.args[1]] == Type::F64);
    assert_eq!(saved_floats.count(), 2);
}
