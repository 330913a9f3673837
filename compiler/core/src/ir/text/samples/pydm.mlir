#loc1 = loc("a.py":2:0)
module @module {
iree_pydm.func @positive(%arg0: !iree_pydm.integer<32>) -> (!iree_pydm.exception_result, !iree_pydm.bool) attributes {arg_names = ["n"], cell_vars = [], free_vars = []} {
%zero = constant 0 : i64 -> !iree_pydm.integer<32>
%boxed = box %arg0 : !iree_pydm.integer<32> -> !iree_pydm.object<!iree_pydm.integer<32>>
%ignored, %n = unbox %boxed : !iree_pydm.object -> !iree_pydm.integer<32>
%pair = make_tuple %boxed, %boxed : !iree_pydm.object, !iree_pydm.object -> !iree_pydm.tuple
%status, %items:2 = dynamic_unpack %pair : !iree_pydm.tuple -> !iree_pydm.exception_result, [!iree_pydm.object, !iree_pydm.object]
raise_on_failure %status : !iree_pydm.exception_result
%checked, %m = unbox %items#1 : !iree_pydm.object -> !iree_pydm.integer<32>
raise_on_failure %checked : !iree_pydm.exception_result
%sum = apply_binary "add", %n, %m : !iree_pydm.integer<32>, !iree_pydm.integer<32> -> !iree_pydm.integer<32>
%above = apply_compare "gt", %sum, %zero : !iree_pydm.integer<32>, !iree_pydm.integer<32>
%pred = bool_to_pred %above
std.cond_br %pred, ^bb2, ^bb1
^bb1: // pred: ^bb0
%failed = failure -> !iree_pydm.exception_result
raise_on_failure %failed : !iree_pydm.exception_result
std.br ^bb2
^bb2:
return %above : !iree_pydm.bool
^bb3: // no predecessors
%nothing = none
return %nothing : !iree_pydm.none
}
func private @keep(%arg0: f32 loc("a.py":2:0)) -> (i1, f32) {
%true = constant true loc(#loc0)
%c-0 = constant 0 : index
%0 = iree.list.create %c-0 : !iree.list<!iree.variant> loc(#loc1)
iree.list.set %0[%c-0], %arg0 : !iree.list<!iree.variant>, f32
%1 = iree.list.get %0[%c-0] : !iree.list<!iree.variant> -> f32
return %true, %1 : i1, f32
} loc(#loc1)
} loc(#loc0)
#loc0 = loc(unknown)
