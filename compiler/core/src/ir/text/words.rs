//! The spelling of types and enumerations, shared by the printer and the parser.

use std::borrow::Cow;

use crate::ir::{Effects, Inline, Kinds, Op, Phase, Predicate, Slot, Storage, Test, Type};

pub type Words<T> = &'static [(&'static str, T)];

pub const STATUS_TYPE: &str = "!iree_pydm.exception_result";

pub const PHASES: Words<Phase> = &[
    ("parsed", Phase::Parsed),
    ("linked", Phase::Linked),
    ("optimized", Phase::Optimized),
    ("lowered", Phase::Lowered),
];

pub const TYPES: Words<Type> = &[
    ("!iree_pydm.object", Type::OBJECT),
    ("i32", Type::I32),
    ("i64", Type::I64),
    ("!iree.variant", Type::Variant),
    ("f64", Type::F64),
    ("f32", Type::F32),
    ("!iree_pydm.free_var_ref", Type::Var),
    ("!iree_pydm.none", Type::NONE),
    ("!iree_pydm.bool", Type::BOOL),
    ("!iree_pydm.integer", Type::INT),
    ("!iree_pydm.integer<small>", Type::SMALL),
    ("!iree_pydm.real", Type::REAL),
    ("!iree_pydm.str", Type::STR),
    ("!iree_pydm.bytes", Type::BYTES),
    ("!iree_pydm.tuple", Type::TUPLE),
    ("!iree_pydm.list", Type::LIST),
    ("!iree_pydm.dict", Type::DICT),
    // PyDM's spellings, which are read and never printed.
    ("index", Type::I32),
    ("i1", Type::I32),
    ("!iree.list<!iree.variant>", Type::Variant),
    ("!iree_pydm.integer<32>", Type::I32),
    ("!iree_pydm.integer<64>", Type::I64),
    ("!iree_pydm.real<f32>", Type::F32),
    ("!iree_pydm.real<f64>", Type::F64),
];

/// `integer` comes before its two halves, so that a union with both prints it.
pub const KINDS: Words<Kinds> = &[
    ("none", Kinds::NONE),
    ("bool", Kinds::BOOL),
    ("integer", Kinds::INT),
    ("small", Kinds::SMALL),
    ("big", Kinds::BIG),
    ("real", Kinds::REAL),
    ("str", Kinds::STR),
    ("bytes", Kinds::BYTES),
    ("tuple", Kinds::TUPLE),
    ("list", Kinds::LIST),
    ("dict", Kinds::DICT),
    ("other", Kinds::OTHER),
    ("unbound", Kinds::UNBOUND),
];

pub const EFFECTS: Words<Effects> = &[
    ("reads", Effects::READS),
    ("writes", Effects::WRITES),
    ("raises", Effects::RAISES),
    ("creates", Effects::CREATES),
    ("guarded", Effects::GUARDED),
];

pub const PREDICATES: Words<Predicate> = &[
    ("eq", Predicate::Eq),
    ("ne", Predicate::Ne),
    ("slt", Predicate::Slt),
    ("sle", Predicate::Sle),
    ("sgt", Predicate::Sgt),
    ("sge", Predicate::Sge),
    ("ult", Predicate::Ult),
    ("ule", Predicate::Ule),
    ("ugt", Predicate::Ugt),
    ("uge", Predicate::Uge),
];

pub const TESTS: Words<Test> = &[
    ("is", Test::Is),
    ("has_type", Test::HasType),
    ("is_instance", Test::IsInstance),
    ("is_function", Test::IsFunction),
    ("truth", Test::Truth),
    ("call", Test::Call),
];

pub const STORAGES: Words<Storage> =
    &[("variants", Storage::Variants), ("floats", Storage::Floats), ("bools", Storage::Bools)];

pub const INLINING: Words<Inline> = &[("auto", Inline::Auto), ("always", Inline::Always), ("never", Inline::Never)];

pub const TRUTHS: Words<bool> = &[("false", false), ("true", true)];

pub fn spell<T: PartialEq>(words: Words<T>, value: T) -> &'static str {
    words.iter().find(|entry| entry.1 == value).map_or("?", |entry| entry.0)
}

pub fn meaning<T: Copy>(words: Words<T>, word: &str) -> Option<T> {
    words.iter().find(|entry| entry.0 == word).map(|entry| entry.1)
}

/// The words as a message lists them.
pub fn choices<T>(words: Words<T>) -> String {
    words.iter().map(|entry| format!("`{}`", entry.0)).collect::<Vec<_>>().join(", ")
}

pub fn phase_name(phase: Phase) -> &'static str {
    spell(PHASES, phase)
}

pub fn type_name(ty: Type) -> Cow<'static, str> {
    if let Some(entry) = TYPES.iter().find(|entry| entry.1 == ty) {
        return entry.0.into();
    }
    let mut left = ty.kinds();
    if left == Kinds::ANY - Kinds::UNBOUND {
        return "!iree_pydm.object<bound>".into();
    }
    let mut members = Vec::new();
    for &(name, kinds) in KINDS {
        if kinds.within(left) {
            members.push(name);
            left = left - kinds;
        }
    }
    format!("!iree_pydm.object<{}>", members.join("|")).into()
}

pub fn named_type(name: &str) -> Option<Type> {
    meaning(TYPES, name).or_else(|| {
        let members = name.strip_prefix("!iree_pydm.object<")?.strip_suffix('>')?;
        if members == "bound" {
            return Some(Type::Py(Kinds::ANY - Kinds::UNBOUND));
        }
        // PyDM says what a box holds, but passes any box for any other.
        if members.starts_with('!') {
            return meaning(TYPES, members).map(|_| Type::OBJECT);
        }
        let mut members = members.split_terminator('|');
        members.try_fold(Kinds::EMPTY, |all, member| Some(all | meaning(KINDS, member.trim())?)).map(Type::Py)
    })
}

/// The type of a result that the text leaves out, given the last type after the colon.
pub fn implied_type(op: Op, result: usize, written: Option<Type>) -> Option<Type> {
    match op.info().results.get(result)? {
        Slot::Is(ty) => Some(*ty),
        Slot::Any if matches!(op, Op::ApplyCompare | Op::BoolToPred) => Some(Type::BOOL),
        Slot::Any => written,
        Slot::Rest => None,
    }
}

/// The effects of a function that lists none.
pub fn implied_effects(has_status: bool) -> Effects {
    if has_status { Effects::ANYTHING } else { Effects::ANYTHING.without(Effects::RAISES) }
}

pub fn is_name_byte(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || matches!(byte, b'_' | b'$' | b'.')
}
