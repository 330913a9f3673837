module @module attributes {stage = "parsed", version = 1} {
  entry {name = "positive", arg_names = ["n"], annotations = [""], required = 1}
  iree_pydm.func @positive(%arg0: i32) -> (!iree_pydm.exception_result, !iree_pydm.bool) {
    %0 = constant 0 : i32
    %1 = box %arg0 : i32 -> !iree_pydm.object
    %2 = cast %1 : !iree_pydm.object -> i32
    %3 = make_tuple %1, %1 : !iree_pydm.object, !iree_pydm.object -> !iree_pydm.tuple
    %4, %5 = dynamic_unpack %3 : !iree_pydm.tuple -> !iree_pydm.object, !iree_pydm.object
    %6 = unbox %5 : !iree_pydm.object -> i32
    %7 = addi %2, %6 : i32
    %8 = cmpi sgt, %7, %0 : i32
    %9 = constant 4294967553 : !iree.variant
    %10 = constant 257 : !iree.variant
    %11 = select %8, %9, %10 : i32, !iree.variant, !iree.variant
    %12 = box %11 : !iree.variant -> !iree_pydm.bool
    std.cond_br %8, ^bb2, ^bb1
  ^bb1:
    %13 = constant -3 -> !iree_pydm.integer<small>
    %14 = call @pydmrtl$raise_status(%13) : (!iree_pydm.integer<small>) -> (!iree_pydm.object)
    std.br ^bb2
  ^bb2:
    return %12 : !iree_pydm.bool
  }
  iree_pydm.func @keep(%arg0: f32) -> (i32, f32) {
    %0 = constant 1 : i32
    %1 = constant 0 : i32
    %2 = iree.list.create : !iree.variant loc(#loc1)
    %3 = box %arg0 : f32 -> !iree.variant
    iree.list.set %2[%1], %3 : !iree.variant, i32, !iree.variant
    %4 = iree.list.get %2[%1] : !iree.variant, i32
    %5 = cast %4 : !iree.variant -> f32
    return %0, %5 : i32, f32
  }
  iree_pydm.func private @pydmrtl$raise_status() -> (!iree_pydm.exception_result, !iree_pydm.object)
}
#loc1 = loc("a.py":2:0 to 2:0)
