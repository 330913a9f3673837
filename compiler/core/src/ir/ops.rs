//! Every op, declared once.

use std::ops::BitOr;

use super::Type;

/// What running an op can do beyond computing its results.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Effects(u8);

impl Effects {
    pub const PURE: Self = Self(0);
    /// Its result depends on mutable state.
    pub const READS: Self = Self(1);
    pub const WRITES: Self = Self(1 << 1);
    pub const RAISES: Self = Self(1 << 2);
    /// Each run makes an object with an identity of its own.
    pub const CREATES: Self = Self(1 << 3);
    /// Valid only under a check that dominates it, so it must not move upward.
    pub const GUARDED: Self = Self(1 << 4);
    pub const ANYTHING: Self = Self(0b1111);

    pub fn has(self, any_of: Self) -> bool {
        self.0 & any_of.0 != 0
    }

    pub fn without(self, other: Self) -> Self {
        Self(self.0 & !other.0)
    }
}

impl BitOr for Effects {
    type Output = Self;
    fn bitor(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }
}

/// The stages in which an op may stand.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Level {
    /// Any.
    Common,
    /// Only `parsed`: linking replaces it.
    Dynamic,
    /// Until lowering. The library calls it as the intrinsic of the same name, with `_` for `.`.
    Python,
    /// `lowered`, and earlier stages of modules that use PyDM's fixed-width types.
    Machine,
}

/// Which variant of `Attr` an op carries.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum AttrKind {
    None,
    Const,
    Name,
    Index,
    Field,
    Func,
    /// `Attr::Func` or `Attr::None`.
    MaybeFunc,
    Shape,
    /// `Attr::Storage`; `Attr::None` means variants.
    Storage,
    Predicate,
    Memory,
    Refinement,
}

/// An operand or result in an op's declaration.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Slot {
    Is(Type),
    /// One value of any type.
    Any,
    /// Any number of values; always last.
    Rest,
}

#[derive(Debug)]
pub struct OpInfo {
    pub name: &'static str,
    pub doc: &'static str,
    pub level: Level,
    pub attr: AttrKind,
    pub operands: &'static [Slot],
    pub results: &'static [Slot],
    effects: &'static [Effects],
}

macro_rules! slot {
    (Any) => {
        Slot::Any
    };
    (Rest) => {
        Slot::Rest
    };
    (Object) => {
        Slot::Is(Type::OBJECT)
    };
    (Bool) => {
        Slot::Is(Type::BOOL)
    };
    (Small) => {
        Slot::Is(Type::SMALL)
    };
    (Int) => {
        Slot::Is(Type::INT)
    };
    (Real) => {
        Slot::Is(Type::REAL)
    };
    (Str) => {
        Slot::Is(Type::STR)
    };
    (Tuple) => {
        Slot::Is(Type::TUPLE)
    };
    (List) => {
        Slot::Is(Type::LIST)
    };
    (Dict) => {
        Slot::Is(Type::DICT)
    };
    ($machine:ident) => {
        Slot::Is(Type::$machine)
    };
}

macro_rules! ops {
    ($($level:ident { $(
        $(#[doc = $doc:literal])+
        $op:ident = $name:literal $attr:ident ($($operand:ident),*) -> ($($result:ident),*) [$($effect:ident),*];
    )* })*) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        pub enum Op { $($($(#[doc = $doc])+ $op,)*)* }

        impl Op {
            pub const ALL: &[Op] = &[$($(Op::$op,)*)*];
        }

        static INFO: &[OpInfo] = &[$($(OpInfo {
            name: $name,
            doc: concat!($($doc),+),
            level: Level::$level,
            attr: AttrKind::$attr,
            operands: &[$(slot!($operand)),*],
            results: &[$(slot!($result)),*],
            effects: &[$(Effects::$effect),*],
        },)*)*];
    };
}

impl Op {
    pub fn info(self) -> &'static OpInfo {
        &INFO[self as usize]
    }

    pub fn name(self) -> &'static str {
        self.info().name
    }

    /// The most that the op can do. `Module::effects` knows better for calls.
    pub fn effects(self) -> Effects {
        self.info().effects.iter().fold(Effects::PURE, |all, &one| all | one)
    }
}

ops! {
    Common {
        /// A value known at build time.
        Constant = "constant" Const () -> (Any) [];
        /// Declares a local variable, in the entry block. It starts unbound (zero, for a machine type).
        AllocVar = "alloc_free_var" Name () -> (Var) [CREATES];
        /// Reads a local variable.
        LoadVar = "load_var" None (Var) -> (Any) [READS];
        /// Assigns a local variable.
        StoreVar = "store_var" None (Var, Any) -> () [WRITES];
        /// Calls a function of this module.
        Call = "call" Func (Rest) -> (Rest) [ANYTHING];
        /// Calls a Rust primitive.
        Runtime = "runtime" Name (Rest) -> (Rest) [ANYTHING];
        /// Makes an object of a Python value or of one of PyDM's fixed-width numbers.
        Box = "box" None (Any) -> (Any) [];
        /// Its operand, known to have the result's type. The inverse of `box`.
        Cast = "cast" None (Any) -> (Any) [GUARDED];
    }
    Dynamic {
        /// Like `cast`, but raises `ValueError` if the object has another type.
        Unbox = "unbox" None (Object) -> (Any) [RAISES];
        /// PyDM's numeric promotion. Python promotes inside each operator, so the operands pass through.
        Promote = "dynamic_binary_promote" None (Any, Any) -> (Object, Object) [];
        /// A binary operator: add sub mul matmul truediv floordiv mod pow lshift rshift and or xor.
        ApplyBinary = "apply_binary" Name (Any, Any) -> (Any) [ANYTHING];
        /// The augmented form of a binary operator.
        ApplyInplace = "apply_inplace" Name (Object, Object) -> (Object) [ANYTHING];
        /// A unary operator: neg pos invert.
        ApplyUnary = "apply_unary" Name (Object) -> (Object) [ANYTHING];
        /// A comparison: lt le eq ne gt ge in.
        ApplyCompare = "apply_compare" Name (Any, Any) -> (Any) [ANYTHING];
        /// Python's truth test.
        AsBool = "as_bool" None (Object) -> (Bool) [ANYTHING];
        /// A bool as a branch condition.
        BoolToPred = "bool_to_pred" None (Bool) -> (Any) [];
        /// Its operand; raises `UnboundLocalError` if that is unbound.
        CheckBound = "check_bound" Name (Object) -> (Object) [RAISES];
        /// `object.name`
        GetAttr = "get_attr" Name (Object) -> (Object) [ANYTHING];
        /// `object.name = value`
        SetAttr = "set_attr" Name (Object, Object) -> () [ANYTHING];
        /// `del object.name`
        DelAttr = "del_attr" Name (Object) -> () [ANYTHING];
        /// `object[key]`
        GetItem = "get_item" None (Object, Object) -> (Object) [ANYTHING];
        /// `object[key] = value`
        SetItem = "set_item" None (Object, Object, Object) -> () [ANYTHING];
        /// `del object[key]`
        DelItem = "del_item" None (Object, Object) -> () [ANYTHING];
        /// `iter(object)`
        GetIter = "get_iter" None (Object) -> (Object) [ANYTHING];
        /// An iterator's next item, or unbound at its end.
        IterNext = "iter_next" None (Object) -> (Object) [ANYTHING];
        /// Unpacks exactly as many items as it has results.
        Unpack = "dynamic_unpack" None (Object) -> (Rest) [ANYTHING];
        /// Calls its first operand. The shape names the last arguments.
        CallObject = "call_object" Shape (Object, Rest) -> (Object) [ANYTHING];
        /// The first half of `object.name(...)`: what `call_method` needs, without making a bound method.
        LoadMethod = "load_method" Name (Object) -> (Object) [ANYTHING];
        /// The second half. Its operands are the object, the result of `load_method` and the arguments.
        CallMethod = "call_method" Shape (Object, Object, Rest) -> (Object) [ANYTHING];
        /// Reads a global of the function's module, or else a built-in.
        LoadGlobal = "load_global" Name () -> (Object) [READS, RAISES];
        /// Assigns a global.
        StoreGlobal = "store_global" Name (Object) -> () [WRITES];
        /// Deletes a global.
        DelGlobal = "del_global" Name () -> () [WRITES, RAISES];
        /// A class, function or constant of the core library, by the name that it has there.
        Builtin = "builtin" Name () -> (Object) [];
        /// The module of this absolute name, after its body has run. Its parents are imported already.
        Import = "import" Name () -> (Object) [ANYTHING];
        /// The module of this absolute name, whether its body has run or not.
        ModuleRef = "module_ref" Name () -> (Object) [];
        /// Makes a function from its defaults, keyword defaults, annotation function and captured cells.
        MakeFunction = "make_function" Func (Object, Object, Object, Rest) -> (Object) [CREATES];
        /// A cell that this function object captured.
        ClosureGet = "closure.get" Index (Object) -> (Object) [];
        /// Makes a cell that holds its operand.
        CellNew = "cell.new" None (Object) -> (Object) [CREATES];
        /// What a cell holds, which may be unbound.
        CellGet = "cell.get" None (Object) -> (Object) [READS];
        /// Assigns a cell.
        CellSet = "cell.set" None (Object, Object) -> () [WRITES];
    }
    Python {
        /// Identity. Numbers and strings have none of their own, so equal ones of one type are identical.
        Is = "is" None (Object, Object) -> (Bool) [];
        /// Negates a bool.
        Not = "not" None (Bool) -> (Bool) [];
        /// Its first operand, on the side of a branch where a test of it had a known outcome.
        Refine = "refine" Refinement (Object, Rest) -> (Object) [GUARDED];
        /// Whether the object's class is exactly this one.
        HasType = "has_type" None (Object, Object) -> (Bool) [];
        /// Whether this class is in the MRO of the object's class.
        IsInstance = "is_instance" None (Object, Object) -> (Bool) [];
        /// Whether the second class is in the MRO of the first.
        IsSubtype = "is_subtype" None (Object, Object) -> (Bool) [GUARDED];
        /// Whether `invoke` can call the object.
        IsFunction = "is_function" None (Object) -> (Bool) [];
        /// Whether the object is an exact int of 63 bits.
        IsSmall = "is_small" None (Object) -> (Bool) [];
        /// True only if inference knows the value. Both outcomes must lead to the same behaviour.
        IsConstant = "is_constant" None (Object) -> (Bool) [];
        /// The object's class.
        TypeOf = "type_of" None (Object) -> (Object) [GUARDED];
        /// The object's type code.
        TypeCode = "get_type_code" None (Object) -> (I32) [];
        /// The first entry of this name in the dicts of a class's MRO, or unbound.
        TypeLookup = "type_lookup" None (Object, Str) -> (Object) [READS, GUARDED];
        /// Like `type_lookup`, in the part of the MRO after the second class.
        TypeLookupAfter = "type_lookup_after" None (Object, Object, Str) -> (Object) [READS, GUARDED];
        /// Gives a new class its type code.
        TypeRegister = "type_register" None (Object) -> (Small) [WRITES];
        /// Makes an instance of a class. The other operands are its first words; the rest are unbound.
        ObjectNew = "object.new" None (Object, Rest) -> (Object) [CREATES];
        /// Reads a word of an instance.
        FieldGet = "field.get" Field (Object) -> (Object) [READS, GUARDED];
        /// Writes a word of an instance.
        FieldSet = "field.set" Field (Object, Object) -> () [WRITES];
        /// Writes a word of an instance for a statement that was evaluated at build time.
        FieldBind = "field.bind" Field (Object, Object) -> () [WRITES];
        /// The word in which instances of a class keep an attribute, or -1.
        SlotIndex = "slot.index" None (Object, Str) -> (Small) [GUARDED];
        /// Reads the word that `slot.index` gave for this name.
        SlotGet = "slot.get" None (Object, Small, Str) -> (Object) [READS, GUARDED];
        /// Writes the word that `slot.index` gave for this name.
        SlotSet = "slot.set" None (Object, Small, Str, Object) -> () [WRITES];
        /// Tells inference that the order of this instance's attributes can be seen.
        ObserveOrder = "observe_order" None (Object) -> () [WRITES];
        /// False only if `observe_order` never meets an instance like this one.
        OrderObserved = "order_observed" None (Object) -> (Bool) [];
        /// Binds arguments to a function's parameters and calls it. Unbound if they do not fit.
        Invoke = "invoke" Shape (Object, Rest) -> (Object) [ANYTHING];
        /// Like `invoke`, for a function that `type_lookup` found on the class of its first argument.
        InvokeMethod = "invoke_method" Shape (Object, Object, Rest) -> (Object) [ANYTHING];
        /// Like `invoke`, with a tuple of arguments and `None` or a dict with `str` keys.
        InvokeUnpacked = "invoke_unpacked" None (Object, Tuple, Object) -> (Object) [ANYTHING];
        /// Makes a suspended generator from a class, a qualified name and the arguments of its body.
        GeneratorNew = "generator.new" Func (Object, Object, Rest) -> (Object) [CREATES];
        /// Sends a value to a generator that is suspended or unstarted. Gives what it yields, or unbound.
        GeneratorResume = "generator.resume" MaybeFunc (Object, Object) -> (Object) [ANYTHING];
        /// Suspends a generator's body, and gives the value that resumes it.
        Yield = "yield" None (Object) -> (Object) [READS, WRITES];
        /// Fails with a status. The library has stored the exception.
        Fail = "fail" None (Small) -> () [RAISES];
        /// Lets the collector run, and raises if memory has run out. Every loop has one.
        Poll = "poll" None () -> () [RAISES];
        /// Runs the collector now.
        Collect = "collect" None () -> () [WRITES];
        /// A parameter of a library's export: 32 bits with a sign. The operand is a constant.
        RegisterGet = "register.get" None (Small) -> (Small) [READS];
        /// A float parameter of a library's export.
        RegisterGetFloat = "register.get_float" None (Small) -> (Real) [READS];
        /// Sets the status (register 0) or a part of the result of a library's export.
        RegisterSet = "register.set" None (Small, Small) -> () [WRITES];
        /// Sets a float result of a library's export.
        RegisterSetFloat = "register.set_float" None (Small, Real) -> () [WRITES];
        /// Sends a library's host the request at an address, and gives 0 if it replied. The host may call any export.
        HostCall = "host.call" None (Small) -> (Small) [ANYTHING];
        /// Makes a tuple.
        MakeTuple = "make_tuple" None (Rest) -> (Tuple) [CREATES];
        /// The length of a tuple.
        TupleLen = "tuple.len" None (Tuple) -> (Small) [GUARDED];
        /// An item of a tuple, at an index that is in bounds.
        TupleGet = "tuple.get" None (Tuple, Small) -> (Object) [GUARDED];
        /// Makes a list.
        MakeList = "make_list" Storage (Rest) -> (List) [CREATES, RAISES];
        /// The length of a list.
        ListLen = "list.len" None (List) -> (Small) [READS, GUARDED];
        /// An item of a list, at an index that is in bounds.
        ListGet = "list.get" Storage (List, Small) -> (Object) [READS, GUARDED];
        /// Replaces an item of a list, at an index that is in bounds.
        ListSet = "list.set" Storage (List, Small, Object) -> () [WRITES];
        /// Adds an item to a list.
        ListAppend = "list.append" Storage (List, Object) -> () [WRITES, RAISES];
        /// Shortens a list to this length.
        ListTruncate = "list.truncate" None (List, Small) -> () [WRITES];
        /// Makes an empty dict.
        MakeDict = "make_dict" None () -> (Dict) [CREATES];
        /// The number of keys in a dict.
        DictLen = "dict.len" None (Dict) -> (Small) [READS, GUARDED];
        /// The number of a dict's entries, removed ones included.
        DictUsed = "dict.used" None (Dict) -> (Small) [READS, GUARDED];
        /// The key of an entry; unbound if the entry was removed.
        DictKeyAt = "dict.key_at" None (Dict, Small) -> (Object) [READS, GUARDED];
        /// The value of an entry.
        DictValueAt = "dict.value_at" None (Dict, Small) -> (Object) [READS, GUARDED];
        /// Replaces the value of an entry.
        DictSetAt = "dict.set_at" None (Dict, Small, Object) -> () [WRITES];
        /// The value for a `str` key, or unbound. Inference types each such key on its own.
        NameGet = "name.get" None (Dict, Str) -> (Object) [READS, GUARDED];
        /// Sets the value for a `str` key, or removes the key if the value is unbound.
        NameSet = "name.set" None (Dict, Str, Object) -> () [WRITES, RAISES];
        /// The length of a `str` or `bytes`.
        TextLen = "text.len" None (Object) -> (Small) [GUARDED];
        /// A code point of a `str` or a byte of a `bytes`, at an index that is in bounds.
        TextAt = "text.at" None (Object, Small) -> (Small) [GUARDED];
        /// A byte of a `bytes` that may be the store of a `bytearray`, at an index that is in bounds.
        BufferGet = "buffer.get" None (Object, Small) -> (Small) [READS, GUARDED];
        /// Sets a byte of the store of a `bytearray`.
        BufferSet = "buffer.set" None (Object, Small, Small) -> () [WRITES];
        /// Whether `0 <= index < length`.
        InBounds = "in_bounds" None (Int, Small) -> (Bool) [GUARDED];
        /// 0 or 1.
        BoolToInt = "bool.to_int" None (Bool) -> (Small) [GUARDED];
        /// Exact addition.
        IntAdd = "int.add" None (Int, Int) -> (Int) [GUARDED];
        /// Exact subtraction.
        IntSub = "int.sub" None (Int, Int) -> (Int) [GUARDED];
        /// Exact multiplication.
        IntMul = "int.mul" None (Int, Int) -> (Int) [GUARDED];
        /// Rounds toward negative infinity. The divisor is not zero.
        IntFloorDiv = "int.floordiv" None (Int, Int) -> (Int) [GUARDED];
        /// Takes the sign of the divisor, which is not zero.
        IntMod = "int.mod" None (Int, Int) -> (Int) [GUARDED];
        /// Bitwise and, in two's complement.
        IntAnd = "int.and" None (Int, Int) -> (Int) [GUARDED];
        /// Bitwise or.
        IntOr = "int.or" None (Int, Int) -> (Int) [GUARDED];
        /// Bitwise exclusive or.
        IntXor = "int.xor" None (Int, Int) -> (Int) [GUARDED];
        /// Shifts left by 0 to 4096 bits.
        IntShl = "int.shl" None (Int, Small) -> (Int) [GUARDED];
        /// Shifts right by a count that is not negative.
        IntShr = "int.shr" None (Int, Small) -> (Int) [GUARDED];
        /// `a == b`
        IntEq = "int.eq" None (Int, Int) -> (Bool) [GUARDED];
        /// `a < b`
        IntLt = "int.lt" None (Int, Int) -> (Bool) [GUARDED];
        /// `a <= b`
        IntLe = "int.le" None (Int, Int) -> (Bool) [GUARDED];
        /// Whether the sum is small.
        AddFits = "small.add_fits" None (Small, Small) -> (Bool) [GUARDED];
        /// Whether the difference is small.
        SubFits = "small.sub_fits" None (Small, Small) -> (Bool) [GUARDED];
        /// True only if the product is small. It may be false for one that just fits.
        MulFits = "small.mul_fits" None (Small, Small) -> (Bool) [GUARDED];
        /// True only if the shifted int is small.
        ShlFits = "small.shl_fits" None (Small, Small) -> (Bool) [GUARDED];
        /// The low 64 bits of an int, in two's complement.
        IntLowBits = "int.low_bits" None (Int) -> (I64) [GUARDED];
        /// The int that has these bits, and no sign.
        IntFromBits = "int.from_bits" None (I64) -> (Int) [GUARDED];
        /// The nearest float.
        SmallToFloat = "small.to_float" None (Small) -> (Real) [GUARDED];
        /// Truncates a float whose magnitude is below 2^62.
        FloatToSmall = "float.to_small" None (Real) -> (Small) [GUARDED];
        /// IEEE 754 addition.
        FloatAdd = "float.add" None (Real, Real) -> (Real) [GUARDED];
        /// IEEE 754 subtraction.
        FloatSub = "float.sub" None (Real, Real) -> (Real) [GUARDED];
        /// IEEE 754 multiplication.
        FloatMul = "float.mul" None (Real, Real) -> (Real) [GUARDED];
        /// IEEE 754 division.
        FloatDiv = "float.div" None (Real, Real) -> (Real) [GUARDED];
        /// The first operand with the sign of the second.
        FloatCopysign = "float.copysign" None (Real, Real) -> (Real) [GUARDED];
        /// Flips the sign.
        FloatNeg = "float.neg" None (Real) -> (Real) [GUARDED];
        /// Clears the sign.
        FloatAbs = "float.abs" None (Real) -> (Real) [GUARDED];
        /// IEEE 754 square root.
        FloatSqrt = "float.sqrt" None (Real) -> (Real) [GUARDED];
        /// Rounds down.
        FloatFloor = "float.floor" None (Real) -> (Real) [GUARDED];
        /// Rounds up.
        FloatCeil = "float.ceil" None (Real) -> (Real) [GUARDED];
        /// Rounds toward zero.
        FloatTrunc = "float.trunc" None (Real) -> (Real) [GUARDED];
        /// Rounds to nearest, ties to even.
        FloatNearest = "float.nearest" None (Real) -> (Real) [GUARDED];
        /// `a == b`
        FloatEq = "float.eq" None (Real, Real) -> (Bool) [GUARDED];
        /// `a < b`
        FloatLt = "float.lt" None (Real, Real) -> (Bool) [GUARDED];
        /// `a <= b`
        FloatLe = "float.le" None (Real, Real) -> (Bool) [GUARDED];
    }
    Machine {
        /// Wrapping addition.
        AddI = "addi" None (Any, Any) -> (Any) [];
        /// Wrapping subtraction.
        SubI = "subi" None (Any, Any) -> (Any) [];
        /// Wrapping multiplication.
        MulI = "muli" None (Any, Any) -> (Any) [];
        /// Signed division, toward zero.
        DivS = "divi_signed" None (Any, Any) -> (Any) [GUARDED];
        /// Unsigned division.
        DivU = "divi_unsigned" None (Any, Any) -> (Any) [GUARDED];
        /// The remainder of `divi_signed`.
        RemS = "remi_signed" None (Any, Any) -> (Any) [GUARDED];
        /// The remainder of `divi_unsigned`.
        RemU = "remi_unsigned" None (Any, Any) -> (Any) [GUARDED];
        /// Bitwise and.
        And = "and" None (Any, Any) -> (Any) [];
        /// Bitwise or.
        Or = "or" None (Any, Any) -> (Any) [];
        /// Bitwise exclusive or.
        Xor = "xor" None (Any, Any) -> (Any) [];
        /// Shifts left.
        Shl = "shift_left" None (Any, Any) -> (Any) [];
        /// Shifts right, copying the sign.
        ShrS = "shift_right_signed" None (Any, Any) -> (Any) [];
        /// Shifts right, filling with zeros.
        ShrU = "shift_right_unsigned" None (Any, Any) -> (Any) [];
        /// Rotates left.
        Rotl = "rotate_left" None (Any, Any) -> (Any) [];
        /// Rotates right.
        Rotr = "rotate_right" None (Any, Any) -> (Any) [];
        /// Counts leading zeros.
        Clz = "count_leading_zeros" None (Any) -> (Any) [];
        /// Compares integers.
        CmpI = "cmpi" Predicate (Any, Any) -> (I32) [];
        /// Compares floats, with the signed predicates. Only `ne` holds for a NaN.
        CmpF = "cmpf" Predicate (Any, Any) -> (I32) [];
        /// Float addition.
        AddF = "addf" None (Any, Any) -> (Any) [];
        /// Float subtraction.
        SubF = "subf" None (Any, Any) -> (Any) [];
        /// Float multiplication.
        MulF = "mulf" None (Any, Any) -> (Any) [];
        /// Float division.
        DivF = "divf" None (Any, Any) -> (Any) [];
        /// The first operand with the sign of the second.
        CopysignF = "copysign" None (F64, F64) -> (F64) [];
        /// Flips the sign.
        NegF = "negf" None (F64) -> (F64) [];
        /// Clears the sign.
        AbsF = "absf" None (F64) -> (F64) [];
        /// Square root.
        SqrtF = "sqrt" None (F64) -> (F64) [];
        /// Rounds down.
        FloorF = "floorf" None (F64) -> (F64) [];
        /// Rounds up.
        CeilF = "ceilf" None (F64) -> (F64) [];
        /// Rounds toward zero.
        TruncF = "truncf" None (F64) -> (F64) [];
        /// Rounds to nearest, ties to even.
        NearestF = "nearestf" None (F64) -> (F64) [];
        /// Keeps the low half.
        Wrap = "trunci" None (I64) -> (I32) [];
        /// Widens with zeros.
        ExtendU = "zexti" None (I32) -> (I64) [];
        /// Widens with the sign.
        ExtendS = "sexti" None (I32) -> (I64) [];
        /// The nearest float.
        IntToFloat = "sitofp" None (I64) -> (F64) [];
        /// Truncates, saturating.
        FloatToInt = "fptosi" None (F64) -> (I64) [];
        /// Converts between `f32` and `f64`.
        FloatResize = "fpresize" None (Any) -> (Any) [];
        /// The same bits as another type of the same width.
        Bitcast = "bitcast" None (Any) -> (Any) [];
        /// The second operand if the first is not zero, else the third.
        Select = "select" None (I32, Any, Any) -> (Any) [];
        /// Reads memory, widening with zeros.
        Load = "load" Memory (I32) -> (Any) [READS, GUARDED];
        /// Writes memory.
        Store = "store" Memory (I32, Any) -> () [WRITES];
        /// Reads a global: 0 is the top of the shadow stack (`i32`), 1 the depth counter (`i64`). Libraries have more.
        GlobalGet = "global.get" Index () -> (Any) [READS];
        /// Writes a global.
        GlobalSet = "global.set" Index (Any) -> () [WRITES];
        /// Calls the function at a table index, which is the last operand.
        CallIndirect = "call_indirect" None (Rest) -> (Rest) [READS, WRITES];
        /// Makes an empty list of variants.
        VariantListCreate = "iree.list.create" None () -> (Variant) [CREATES];
        /// Sets the length of a list of variants. New items are zero.
        VariantListResize = "iree.list.resize" None (Variant, I32) -> () [WRITES];
        /// The length of a list.
        VariantListSize = "iree.list.size" None (Variant) -> (I32) [READS, GUARDED];
        /// An item of a list of variants, at an index that is in bounds.
        VariantListGet = "iree.list.get" None (Variant, I32) -> (Variant) [READS, GUARDED];
        /// Replaces an item of a list of variants, at an index that is in bounds.
        VariantListSet = "iree.list.set" None (Variant, I32, Variant) -> () [WRITES];
    }
}

impl Op {
    /// Whether it leaves the function, which makes an engine spill its registers.
    pub fn is_call(self) -> bool {
        use Op::*;
        matches!(self, Call | Invoke | InvokeMethod | InvokeUnpacked | GeneratorResume | Yield | Runtime)
    }
}
