module @module attributes {stage = "lowered", version = 1} {
  export "_start" = @start
  func @start() -> () {
    %0 = constant -9223372036854775808 : i64
    %1 = global.get 0 : i32
    %2 = load <bytes = 1, offset = 16>, %1 : i32 -> i64
    %3 = cmpi ult, %0, %2 : i64
    %4 = select %3, %0, %2 : i32, i64, i64
    %5 = iree.list.create : !iree.variant
    iree.list.set %5[%3], %4 : !iree.variant, i32, i64
    %6 = iree.list.get %5[%3] : !iree.variant, i32
    %7, %8 = call_indirect %1, %3 : i32 -> i32, f64
    switch %7, ^bb1, ^bb2
  ^bb1:
    runtime "list_resize", %6, %7 : !iree.variant, i32
    br ^bb2
  ^bb2:
    unreachable
  }
  table [@start]
  data "00ff10"
}
