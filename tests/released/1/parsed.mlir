module @module attributes {stage = "parsed", version = 1} {
  unit {name = "__main__", file = "program.py", body = @__main__$body}
  iree_pydm.func @__main__$body() -> (!iree_pydm.exception_result, !iree_pydm.object) attributes {unit = "__main__"} {
    %0 = call @__main__$statement0() : () -> (!iree_pydm.object) loc(#loc1)
    %1 = call @__main__$statement1() : () -> (!iree_pydm.object) loc(#loc1)
    %2 = call @__main__$statement2() : () -> (!iree_pydm.object) loc(#loc1)
    %3 = call @__main__$statement3() : () -> (!iree_pydm.object) loc(#loc1)
    %4 = call @__main__$statement4() : () -> (!iree_pydm.object) loc(#loc1)
    %5 = call @__main__$statement5() : () -> (!iree_pydm.object) loc(#loc1)
    %6 = call @__main__$statement6() : () -> (!iree_pydm.object) loc(#loc1)
    %7 = constant none -> !iree_pydm.none loc(#loc1)
    return %7 : !iree_pydm.none loc(#loc1)
  }
  iree_pydm.func @__main__$statement0() -> (!iree_pydm.exception_result, !iree_pydm.object) attributes {unit = "__main__"} {
    %0 = constant none -> !iree_pydm.none loc(#loc2)
    store_global "__doc__", %0 : !iree_pydm.none loc(#loc2)
    %1 = constant none -> !iree_pydm.none loc(#loc2)
    return %1 : !iree_pydm.none loc(#loc2)
  }
  iree_pydm.func @__main__$statement1() -> (!iree_pydm.exception_result, !iree_pydm.object) attributes {unit = "__main__"} {
    %0 = import "sys" -> !iree_pydm.object loc(#loc3)
    store_global "sys", %0 : !iree_pydm.object loc(#loc3)
    %1 = constant none -> !iree_pydm.none loc(#loc3)
    return %1 : !iree_pydm.none loc(#loc3)
  }
  iree_pydm.func @__main__$statement2() -> (!iree_pydm.exception_result, !iree_pydm.object) attributes {unit = "__main__"} {
    %0 = make_dict -> !iree_pydm.dict loc(#loc4)
    store_global "counts", %0 : !iree_pydm.dict loc(#loc5)
    %1 = constant none -> !iree_pydm.none loc(#loc6)
    return %1 : !iree_pydm.none loc(#loc6)
  }
  iree_pydm.func @__main__$statement3() -> (!iree_pydm.exception_result, !iree_pydm.object) attributes {unit = "__main__"} {
    %0 = load_global "sys" -> !iree_pydm.object loc(#loc7)
    %1 = get_attr "argv", %0 : !iree_pydm.object -> !iree_pydm.object loc(#loc8)
    %2 = constant 1 -> !iree_pydm.integer loc(#loc9)
    %3 = constant none -> !iree_pydm.none loc(#loc10)
    %4 = constant none -> !iree_pydm.none loc(#loc10)
    %5 = call @pydmrtl$make_slice(%2, %3, %4) : (!iree_pydm.integer, !iree_pydm.none, !iree_pydm.none) -> (!iree_pydm.object) loc(#loc10)
    %6 = get_item %1, %5 : !iree_pydm.object, !iree_pydm.object -> !iree_pydm.object loc(#loc11)
    %7 = get_iter %6 : !iree_pydm.object -> !iree_pydm.object loc(#loc11)
    std.br ^bb1 loc(#loc12)
  ^bb1:
    poll loc(#loc12)
    %8 = iter_next %7 : !iree_pydm.object -> !iree_pydm.object loc(#loc11)
    %9 = constant unbound -> !iree_pydm.object<unbound> loc(#loc11)
    %10 = is %8, %9 : !iree_pydm.object, !iree_pydm.object<unbound> -> !iree_pydm.bool loc(#loc11)
    %11 = bool_to_pred %10 : !iree_pydm.bool -> i32 loc(#loc11)
    std.cond_br %11, ^bb2, ^bb4 loc(#loc11)
  ^bb2:
    std.br ^bb3 loc(#loc12)
  ^bb3:
    %12 = constant none -> !iree_pydm.none loc(#loc12)
    return %12 : !iree_pydm.none loc(#loc12)
  ^bb4:
    store_global "word", %8 : !iree_pydm.object loc(#loc13)
    %13 = load_global "counts" -> !iree_pydm.object loc(#loc14)
    %14 = load_method "get", %13 : !iree_pydm.object -> !iree_pydm.object loc(#loc15)
    %15 = load_global "word" -> !iree_pydm.object loc(#loc16)
    %16 = constant 0 -> !iree_pydm.integer loc(#loc17)
    %17 = call_method %13, %14, %15, %16 : !iree_pydm.object, !iree_pydm.object, !iree_pydm.object, !iree_pydm.integer -> !iree_pydm.object loc(#loc18)
    %18 = constant 1 -> !iree_pydm.integer loc(#loc19)
    %left_prime, %right_prime = dynamic_binary_promote %17, %18 : !iree_pydm.object, !iree_pydm.integer -> !iree_pydm.object, !iree_pydm.object loc(#loc20)
    %19 = apply_binary "add", %left_prime, %right_prime : !iree_pydm.object, !iree_pydm.object -> !iree_pydm.object loc(#loc20)
    %20 = load_global "counts" -> !iree_pydm.object loc(#loc21)
    %21 = load_global "word" -> !iree_pydm.object loc(#loc22)
    set_item %20, %21, %19 : !iree_pydm.object, !iree_pydm.object, !iree_pydm.object loc(#loc23)
    std.br ^bb1 loc(#loc12)
  }
  iree_pydm.func private @pydmrtl$make_slice() -> (!iree_pydm.exception_result, !iree_pydm.object)
  iree_pydm.func @__main__$statement4() -> (!iree_pydm.exception_result, !iree_pydm.object) attributes {unit = "__main__"} {
    %handled = alloc_free_var "handled" -> !iree_pydm.free_var_ref loc(#loc24)
    std.br ^bb1 loc(#loc24)
  ^bb1:
    %0 = load_global "print" -> !iree_pydm.object loc(#loc25)
    try ^bb2, ^bb6 loc(#loc25)
  ^bb2:
    %1 = load_global "counts" -> !iree_pydm.object loc(#loc26)
    try ^bb3, ^bb6 loc(#loc26)
  ^bb3:
    %2 = constant "c" -> !iree_pydm.str loc(#loc27)
    %3 = get_item %1, %2 : !iree_pydm.object, !iree_pydm.str -> !iree_pydm.object loc(#loc28)
    try ^bb4, ^bb6 loc(#loc28)
  ^bb4:
    %4 = call_object %0, %3 : !iree_pydm.object, !iree_pydm.object -> !iree_pydm.object loc(#loc29)
    try ^bb5, ^bb6 loc(#loc29)
  ^bb5:
    std.br ^bb31 loc(#loc24)
  ^bb6:
    %5 = call @pydmrtl$catch() : () -> (!iree_pydm.object) loc(#loc24)
    %6 = call @pydmrtl$enter_handler(%5) : (!iree_pydm.object) -> (!iree_pydm.object) loc(#loc24)
    store_var %handled = %6 : !iree_pydm.free_var_ref, !iree_pydm.object loc(#loc24)
    std.br ^bb7 loc(#loc24)
  ^bb7:
    %7 = load_global "KeyError" -> !iree_pydm.object loc(#loc30)
    try ^bb8, ^bb37 loc(#loc30)
  ^bb8:
    %8 = call @pydmrtl$exception_matches(%5, %7) : (!iree_pydm.object, !iree_pydm.object) -> (!iree_pydm.object) loc(#loc31)
    try ^bb9, ^bb37 loc(#loc31)
  ^bb9:
    %9 = cast %8 : !iree_pydm.object -> !iree_pydm.bool loc(#loc31)
    %10 = bool_to_pred %9 : !iree_pydm.bool -> i32 loc(#loc31)
    std.cond_br %10, ^bb10, ^bb36 loc(#loc31)
  ^bb10:
    store_global "error", %5 : !iree_pydm.object loc(#loc31)
    std.br ^bb11 loc(#loc31)
  ^bb11:
    %11 = load_global "print" -> !iree_pydm.object loc(#loc32)
    try ^bb12, ^bb32 loc(#loc32)
  ^bb12:
    %12 = load_global "repr" -> !iree_pydm.object loc(#loc33)
    try ^bb13, ^bb32 loc(#loc33)
  ^bb13:
    %13 = load_global "error" -> !iree_pydm.object loc(#loc34)
    try ^bb14, ^bb32 loc(#loc34)
  ^bb14:
    %14 = call_object %12, %13 : !iree_pydm.object, !iree_pydm.object -> !iree_pydm.object loc(#loc35)
    try ^bb15, ^bb32 loc(#loc35)
  ^bb15:
    %15 = load_global "counts" -> !iree_pydm.object loc(#loc36)
    try ^bb16, ^bb32 loc(#loc36)
  ^bb16:
    %16 = load_global "len" -> !iree_pydm.object loc(#loc37)
    try ^bb17, ^bb32 loc(#loc37)
  ^bb17:
    %17 = load_global "counts" -> !iree_pydm.object loc(#loc38)
    try ^bb18, ^bb32 loc(#loc38)
  ^bb18:
    %18 = call_object %16, %17 : !iree_pydm.object, !iree_pydm.object -> !iree_pydm.object loc(#loc39)
    try ^bb19, ^bb32 loc(#loc39)
  ^bb19:
    %19 = constant 2 -> !iree_pydm.integer loc(#loc40)
    %20 = constant 70 -> !iree_pydm.integer loc(#loc41)
    %left_prime, %right_prime = dynamic_binary_promote %19, %20 : !iree_pydm.integer, !iree_pydm.integer -> !iree_pydm.object, !iree_pydm.object loc(#loc42)
    %21 = apply_binary "pow", %left_prime, %right_prime : !iree_pydm.object, !iree_pydm.object -> !iree_pydm.object loc(#loc42)
    try ^bb20, ^bb32 loc(#loc42)
  ^bb20:
    %left_prime_0, %right_prime_1 = dynamic_binary_promote %18, %21 : !iree_pydm.object, !iree_pydm.object -> !iree_pydm.object, !iree_pydm.object loc(#loc43)
    %22 = apply_binary "mul", %left_prime_0, %right_prime_1 : !iree_pydm.object, !iree_pydm.object -> !iree_pydm.object loc(#loc43)
    try ^bb21, ^bb32 loc(#loc43)
  ^bb21:
    %23 = load_global "len" -> !iree_pydm.object loc(#loc44)
    try ^bb22, ^bb32 loc(#loc44)
  ^bb22:
    %24 = load_global "counts" -> !iree_pydm.object loc(#loc45)
    try ^bb23, ^bb32 loc(#loc45)
  ^bb23:
    %25 = call_object %23, %24 : !iree_pydm.object, !iree_pydm.object -> !iree_pydm.object loc(#loc46)
    try ^bb24, ^bb32 loc(#loc46)
  ^bb24:
    %26 = constant 8 -> !iree_pydm.integer loc(#loc47)
    %left_prime_2, %right_prime_3 = dynamic_binary_promote %25, %26 : !iree_pydm.object, !iree_pydm.integer -> !iree_pydm.object, !iree_pydm.object loc(#loc48)
    %27 = apply_binary "truediv", %left_prime_2, %right_prime_3 : !iree_pydm.object, !iree_pydm.object -> !iree_pydm.object loc(#loc48)
    try ^bb25, ^bb32 loc(#loc48)
  ^bb25:
    %28 = call_object %11, %14, %15, %22, %27 : !iree_pydm.object, !iree_pydm.object, !iree_pydm.object, !iree_pydm.object, !iree_pydm.object -> !iree_pydm.object loc(#loc49)
    try ^bb26, ^bb32 loc(#loc49)
  ^bb26:
    std.br ^bb27 loc(#loc31)
  ^bb27:
    %29 = constant none -> !iree_pydm.none loc(#loc31)
    store_global "error", %29 : !iree_pydm.none loc(#loc31)
    del_global "error" loc(#loc31)
    try ^bb28, ^bb37 loc(#loc31)
  ^bb28:
    std.br ^bb29 loc(#loc31)
  ^bb29:
    std.br ^bb30 loc(#loc24)
  ^bb30:
    %30 = load_var %handled : !iree_pydm.free_var_ref -> !iree_pydm.object loc(#loc24)
    %31 = call @pydmrtl$leave_handler(%30) : (!iree_pydm.object) -> (!iree_pydm.object) loc(#loc24)
    std.br ^bb31 loc(#loc24)
  ^bb31:
    %32 = constant none -> !iree_pydm.none loc(#loc24)
    return %32 : !iree_pydm.none loc(#loc24)
  ^bb32:
    %33 = call @pydmrtl$catch() : () -> (!iree_pydm.object) loc(#loc31)
    try ^bb33, ^bb37 loc(#loc31)
  ^bb33:
    %34 = constant none -> !iree_pydm.none loc(#loc31)
    store_global "error", %34 : !iree_pydm.none loc(#loc31)
    del_global "error" loc(#loc31)
    try ^bb34, ^bb37 loc(#loc31)
  ^bb34:
    %35 = call @pydmrtl$reraise(%33) : (!iree_pydm.object) -> (!iree_pydm.object) loc(#loc50)
    try ^bb35, ^bb37 loc(#loc50)
  ^bb35:
    unreachable loc(#loc50)
  ^bb36:
    %36 = load_var %handled : !iree_pydm.free_var_ref -> !iree_pydm.object loc(#loc24)
    %37 = call @pydmrtl$leave_handler(%36) : (!iree_pydm.object) -> (!iree_pydm.object) loc(#loc24)
    %38 = call @pydmrtl$reraise(%5) : (!iree_pydm.object) -> (!iree_pydm.object) loc(#loc51)
    unreachable loc(#loc51)
  ^bb37:
    %39 = call @pydmrtl$catch() : () -> (!iree_pydm.object) loc(#loc24)
    %40 = load_var %handled : !iree_pydm.free_var_ref -> !iree_pydm.object loc(#loc24)
    %41 = call @pydmrtl$leave_handler(%40) : (!iree_pydm.object) -> (!iree_pydm.object) loc(#loc24)
    %42 = call @pydmrtl$reraise(%39) : (!iree_pydm.object) -> (!iree_pydm.object) loc(#loc51)
    unreachable loc(#loc51)
  }
  iree_pydm.func private @pydmrtl$catch() -> (!iree_pydm.exception_result, !iree_pydm.object)
  iree_pydm.func private @pydmrtl$enter_handler() -> (!iree_pydm.exception_result, !iree_pydm.object)
  iree_pydm.func private @pydmrtl$exception_matches() -> (!iree_pydm.exception_result, !iree_pydm.object)
  iree_pydm.func private @pydmrtl$reraise() -> (!iree_pydm.exception_result, !iree_pydm.object)
  iree_pydm.func private @pydmrtl$leave_handler() -> (!iree_pydm.exception_result, !iree_pydm.object)
  iree_pydm.func @__main__$statement5() -> (!iree_pydm.exception_result, !iree_pydm.object) attributes {unit = "__main__"} {
    %0 = make_dict -> !iree_pydm.dict loc(#loc52)
    %1 = load_global "frozenset" -> !iree_pydm.object loc(#loc53)
    %2 = constant "a" -> !iree_pydm.str loc(#loc54)
    %3 = constant "b" -> !iree_pydm.str loc(#loc55)
    %4 = runtime "set_new" -> !iree_pydm.object loc(#loc56)
    %5 = call @pydmrtl$set_include(%4, %2) : (!iree_pydm.object, !iree_pydm.str) -> (!iree_pydm.object) loc(#loc56)
    %6 = call @pydmrtl$set_include(%4, %3) : (!iree_pydm.object, !iree_pydm.str) -> (!iree_pydm.object) loc(#loc56)
    %7 = call_object %1, %4 : !iree_pydm.object, !iree_pydm.object -> !iree_pydm.object loc(#loc57)
    %8 = constant "both" -> !iree_pydm.str loc(#loc58)
    %9 = call @pydmrtl$dict_store(%0, %7, %8) : (!iree_pydm.dict, !iree_pydm.object, !iree_pydm.str) -> (!iree_pydm.object) loc(#loc52)
    store_global "KNOWN", %0 : !iree_pydm.dict loc(#loc59)
    %10 = constant none -> !iree_pydm.none loc(#loc60)
    return %10 : !iree_pydm.none loc(#loc60)
  }
  iree_pydm.func private @pydmrtl$set_include() -> (!iree_pydm.exception_result, !iree_pydm.object)
  iree_pydm.func private @pydmrtl$dict_store() -> (!iree_pydm.exception_result, !iree_pydm.object)
  iree_pydm.func @__main__$statement6() -> (!iree_pydm.exception_result, !iree_pydm.object) attributes {unit = "__main__"} {
    %0 = load_global "print" -> !iree_pydm.object loc(#loc61)
    %1 = load_global "KNOWN" -> !iree_pydm.object loc(#loc62)
    %2 = load_method "get", %1 : !iree_pydm.object -> !iree_pydm.object loc(#loc63)
    %3 = load_global "frozenset" -> !iree_pydm.object loc(#loc64)
    %4 = load_global "counts" -> !iree_pydm.object loc(#loc65)
    %5 = call_object %3, %4 : !iree_pydm.object, !iree_pydm.object -> !iree_pydm.object loc(#loc66)
    %6 = call_method %1, %2, %5 : !iree_pydm.object, !iree_pydm.object, !iree_pydm.object -> !iree_pydm.object loc(#loc67)
    %7 = call_object %0, %6 : !iree_pydm.object, !iree_pydm.object -> !iree_pydm.object loc(#loc68)
    %8 = constant none -> !iree_pydm.none loc(#loc68)
    return %8 : !iree_pydm.none loc(#loc68)
  }
}
#loc1 = loc("program.py":1:0 to 1:0)
#loc2 = loc("program.py":1:0 to 1:0 in "<module>")
#loc3 = loc("program.py":1:0 to 1:10 in "<module>")
#loc4 = loc("program.py":3:9 to 3:11 in "<module>")
#loc5 = loc("program.py":3:0 to 3:6 in "<module>")
#loc6 = loc("program.py":3:0 to 3:11 in "<module>")
#loc7 = loc("program.py":4:12 to 4:15 in "<module>")
#loc8 = loc("program.py":4:12 to 4:20 in "<module>")
#loc9 = loc("program.py":4:21 to 4:22 in "<module>")
#loc10 = loc("program.py":4:21 to 4:23 in "<module>")
#loc11 = loc("program.py":4:12 to 4:24 in "<module>")
#loc12 = loc("program.py":4:0 to 5:42 in "<module>")
#loc13 = loc("program.py":4:4 to 4:8 in "<module>")
#loc14 = loc("program.py":5:19 to 5:25 in "<module>")
#loc15 = loc("program.py":5:19 to 5:29 in "<module>")
#loc16 = loc("program.py":5:30 to 5:34 in "<module>")
#loc17 = loc("program.py":5:36 to 5:37 in "<module>")
#loc18 = loc("program.py":5:19 to 5:38 in "<module>")
#loc19 = loc("program.py":5:41 to 5:42 in "<module>")
#loc20 = loc("program.py":5:19 to 5:42 in "<module>")
#loc21 = loc("program.py":5:4 to 5:10 in "<module>")
#loc22 = loc("program.py":5:11 to 5:15 in "<module>")
#loc23 = loc("program.py":5:4 to 5:16 in "<module>")
#loc24 = loc("program.py":6:0 to 9:68 in "<module>")
#loc25 = loc("program.py":7:4 to 7:9 in "<module>")
#loc26 = loc("program.py":7:10 to 7:16 in "<module>")
#loc27 = loc("program.py":7:17 to 7:20 in "<module>")
#loc28 = loc("program.py":7:10 to 7:21 in "<module>")
#loc29 = loc("program.py":7:4 to 7:22 in "<module>")
#loc30 = loc("program.py":8:7 to 8:15 in "<module>")
#loc31 = loc("program.py":8:0 to 9:68 in "<module>")
#loc32 = loc("program.py":9:4 to 9:9 in "<module>")
#loc33 = loc("program.py":9:10 to 9:14 in "<module>")
#loc34 = loc("program.py":9:15 to 9:20 in "<module>")
#loc35 = loc("program.py":9:10 to 9:21 in "<module>")
#loc36 = loc("program.py":9:23 to 9:29 in "<module>")
#loc37 = loc("program.py":9:31 to 9:34 in "<module>")
#loc38 = loc("program.py":9:35 to 9:41 in "<module>")
#loc39 = loc("program.py":9:31 to 9:42 in "<module>")
#loc40 = loc("program.py":9:45 to 9:46 in "<module>")
#loc41 = loc("program.py":9:48 to 9:50 in "<module>")
#loc42 = loc("program.py":9:45 to 9:50 in "<module>")
#loc43 = loc("program.py":9:31 to 9:50 in "<module>")
#loc44 = loc("program.py":9:52 to 9:55 in "<module>")
#loc45 = loc("program.py":9:56 to 9:62 in "<module>")
#loc46 = loc("program.py":9:52 to 9:63 in "<module>")
#loc47 = loc("program.py":9:66 to 9:67 in "<module>")
#loc48 = loc("program.py":9:52 to 9:67 in "<module>")
#loc49 = loc("program.py":9:4 to 9:68 in "<module>")
#loc50 = loc("program.py":8:0 to 9:68)
#loc51 = loc("program.py":6:0 to 9:68)
#loc52 = loc("program.py":11:8 to 11:39 in "<module>")
#loc53 = loc("program.py":11:9 to 11:18 in "<module>")
#loc54 = loc("program.py":11:20 to 11:23 in "<module>")
#loc55 = loc("program.py":11:25 to 11:28 in "<module>")
#loc56 = loc("program.py":11:19 to 11:29 in "<module>")
#loc57 = loc("program.py":11:9 to 11:30 in "<module>")
#loc58 = loc("program.py":11:32 to 11:38 in "<module>")
#loc59 = loc("program.py":11:0 to 11:5 in "<module>")
#loc60 = loc("program.py":11:0 to 11:39 in "<module>")
#loc61 = loc("program.py":12:0 to 12:5 in "<module>")
#loc62 = loc("program.py":12:6 to 12:11 in "<module>")
#loc63 = loc("program.py":12:6 to 12:15 in "<module>")
#loc64 = loc("program.py":12:16 to 12:25 in "<module>")
#loc65 = loc("program.py":12:26 to 12:32 in "<module>")
#loc66 = loc("program.py":12:16 to 12:33 in "<module>")
#loc67 = loc("program.py":12:6 to 12:34 in "<module>")
#loc68 = loc("program.py":12:0 to 12:35 in "<module>")
