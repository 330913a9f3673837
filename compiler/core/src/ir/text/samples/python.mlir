module @module attributes {stage = "parsed", version = 1} {
  unit {name = "pkg", file = "pkg/__init__.py", package, body = @"pkg.<module>"}
  entry {name = "f", arg_names = ["a"], annotations = ["list[\"é\"]"], required = 1}
  iree_pydm.func @"pkg.<module>"() -> () attributes {effects = [], library, split = 5, inline = never} {
  ^bb0 cold:
    %0 = constant nan<0xfff8000000000123> -> !iree_pydm.real
    %1 = constant -0.0 -> !iree_pydm.real
    %2 = constant -inf -> !iree_pydm.real
    %3 = constant 1e-300 -> !iree_pydm.real
    %4 = constant 4611686018427387904 -> !iree_pydm.integer
    %5 = constant "\u{d800}\n\\" -> !iree_pydm.str
    %6 = constant b"a\u{0}" -> !iree_pydm.bytes
    %7 = constant #obj0 -> !iree_pydm.object<other> // class.type
    %8 = constant unbound -> !iree_pydm.object<real|unbound>
    %9 = constant #obj3 -> !iree_pydm.object<bound>
    return
  }
  iree_pydm.func @f(%arg0: !iree_pydm.object, %arg1: !iree_pydm.object) -> (!iree_pydm.exception_result, !iree_pydm.object) attributes {arg_names = ["a"], signature = {name = "f", qualname = "C.f", doc = "Hi", positional = 1, captures}, unit = "pkg", counted} {
    %a = alloc_free_var "a" -> !iree_pydm.free_var_ref
    %arg0_0 = alloc_free_var "arg0" -> !iree_pydm.free_var_ref
    store_var %a = %arg0 : !iree_pydm.free_var_ref, !iree_pydm.object loc(#loc2)
    %0 = closure.get 0, %arg1 : !iree_pydm.object -> !iree_pydm.object
    %1 = apply_binary "sub", %arg0, %0 : !iree_pydm.object, !iree_pydm.object -> !iree_pydm.object loc(#loc1)
    try ^bb1(%1 : !iree_pydm.object), ^bb2 loc(#loc1)
  ^bb1(%2: !iree_pydm.object):
    poll
    %3 = call_object ["key"], %2, %2 : !iree_pydm.object, !iree_pydm.object -> !iree_pydm.object
    %4 = make_list floats -> !iree_pydm.list
    %5 = field.get 2 "_value", %3 : !iree_pydm.object -> !iree_pydm.integer<small>
    %6 = refine truth false, %3 : !iree_pydm.object -> !iree_pydm.object<>
    %7 = call @pydmrtl$helper(%6) : (!iree_pydm.object<>) -> (!iree_pydm.bool)
    std.cond_br %7, ^bb1(%4 : !iree_pydm.list), ^bb2
  ^bb2 cold:
    return %arg0 : !iree_pydm.object
  }
  iree_pydm.func private @pydmrtl$helper() -> (!iree_pydm.exception_result, !iree_pydm.object)
  label "class.type" = #obj0
  classes [#obj0]
  #obj0 = instance #obj0 ["type", #obj1, #obj2, none, @f]
  #obj1 = tuple [#obj0]
  #obj2 = dict [(-7, "k", true), (0, unbound, unbound)]
  #obj3 = list floats [1.5]
}
#loc1 = loc("pkg/__init__.py":1:0 to 2:5 in "f")
#loc2 = loc("other.py":3:4 to 3:9 at #loc1)
