//! What an instruction gives, as far as its operands' types, constants and definitions tell.

use crate::eval;
use crate::ir::classes::Known;
use crate::ir::{Const, Heap, Inst, Kinds, ObjId, Op, Type, Value};

pub trait Knowledge {
    fn kinds(&self, value: Value) -> Kinds;
    fn constant(&self, value: Value) -> Option<Const>;
    fn definition(&self, value: Value) -> Option<(Op, &[Value])>;

    /// The code point that this `str` was made from, if it has just one.
    fn character(&self, _value: Value) -> Option<Value> {
        None
    }
}

#[derive(Clone, Copy)]
pub enum Folded {
    Constant(Const),
    Same(Value),
}

fn kinds_of_class(class: ObjId, known: &Known) -> Kinds {
    let exact = [
        (known.none, Kinds::NONE),
        (known.bool, Kinds::BOOL),
        (known.int, Kinds::INT),
        (known.float, Kinds::REAL),
        (known.str, Kinds::STR),
        (known.bytes, Kinds::BYTES),
        (known.tuple, Kinds::TUPLE),
        (known.list, Kinds::LIST),
        (known.dict, Kinds::DICT),
    ];
    exact.into_iter().find(|found| found.0 == class).map_or(Kinds::OTHER, |found| found.1)
}

fn is_among(kinds: Kinds, wanted: Kinds) -> Option<bool> {
    if kinds.intersects(wanted) {
        (kinds.within(wanted) && wanted != Kinds::OTHER).then_some(true)
    } else {
        Some(false)
    }
}

fn test(inst: &Inst, knowledge: &impl Knowledge, heap: &Heap, known: &Known) -> Option<bool> {
    let class_of = |value| match (knowledge.constant(value), knowledge.definition(value)) {
        (Some(constant), _) => known.class_of(heap, constant),
        (_, Some((Op::ObjectNew, args))) => knowledge.constant(args[0])?.as_obj(),
        _ => None,
    };
    match (inst.op, &inst.args[..]) {
        (Op::Is, &[a, b]) if a == b => Some(true),
        (Op::Is, &[a, b]) if !knowledge.kinds(a).intersects(knowledge.kinds(b)) => Some(false),
        (Op::Is, &[a, b]) => (class_of(a)? != class_of(b)?).then_some(false),
        (Op::IsSmall, &[value]) => is_among(knowledge.kinds(value), Kinds::SMALL),
        (Op::IsFunction, &[value]) => class_of(value).map(|class| known.is_function(class)),
        (Op::HasType, &[value, class]) => {
            let class = knowledge.constant(class)?.as_obj()?;
            is_among(knowledge.kinds(value), kinds_of_class(class, known)).or_else(|| Some(class_of(value)? == class))
        }
        _ => None,
    }
}

pub fn inst(inst: &Inst, ty: Type, knowledge: &impl Knowledge, heap: &mut Heap, known: &Known) -> Option<Folded> {
    let constant = |value| knowledge.constant(value);
    if !ty.is_python() || inst.args.is_empty() {
        return None;
    }
    if let Some(outcome) = test(inst, knowledge, heap, known) {
        return Some(Folded::Constant(Const::Bool(outcome)));
    }
    if inst.args.len() <= 2
        && let Some(values) = inst.args.iter().map(|&arg| constant(arg)).collect::<Option<smallvec::SmallVec<[_; 2]>>>()
        && let Some(value) = eval::fold::op(heap, inst.op, &values)
    {
        return Some(Folded::Constant(value));
    }
    let same = match (inst.op, &inst.args[..]) {
        (Op::Cast, &[value]) if knowledge.kinds(value).within(ty.kinds()) && knowledge.kinds(value) != Kinds::ANY => {
            value
        }
        (Op::Cast, &[value]) => match knowledge.definition(value)? {
            (Op::Cast, &[inner]) if knowledge.kinds(inner) != Kinds::ANY => inner,
            _ => return None,
        },
        (Op::Is, &[value, other])
            if knowledge.kinds(value) == Kinds::BOOL && constant(other) == Some(Const::Bool(true)) =>
        {
            value
        }
        (Op::IntAdd | Op::IntSub | Op::IntShl | Op::IntShr, &[a, b]) if constant(b) == Some(Const::Int(0)) => a,
        (Op::IntMul | Op::IntFloorDiv, &[a, b]) if constant(b) == Some(Const::Int(1)) => a,
        (Op::Not, &[value]) => match knowledge.definition(value)? {
            (Op::Not, &[inner]) => inner,
            _ => return None,
        },
        (Op::TextLen, &[text]) => return knowledge.character(text).map(|_| Folded::Constant(Const::Int(1))),
        (Op::TextAt, &[text, _]) => knowledge.character(text)?,
        (Op::TupleLen | Op::TupleGet, &[tuple, ref index @ ..]) => {
            let (Op::MakeTuple, items) = knowledge.definition(tuple)? else { return None };
            match index {
                &[index] => *items.get(constant(index)?.as_int()? as usize)?,
                _ => return Some(Folded::Constant(Const::Int(items.len() as i64))),
            }
        }
        _ => return None,
    };
    Some(Folded::Same(same))
}
