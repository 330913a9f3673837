//! The rules for each op's stage, attribute, operands and results.

use cranelift_entity::SecondaryMap;
use smallvec::SmallVec;

use super::records::check_constant;
use super::{Fault, Problem, require};
use crate::ir::cfg::Cfg;
use crate::ir::primitives::{self, Annotation};
use crate::ir::text::{phase_name, type_name};
use crate::ir::{
    Attr, AttrKind, Const, Function, Inst, Level, Module, Op, Phase, Predicate, Slot, Term, Test, Type, Value,
};

/// The types that may stand for each other.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Class {
    Python,
    Var,
    I32,
    Word,
    F32,
    F64,
}

impl From<Type> for Class {
    fn from(ty: Type) -> Self {
        match ty {
            Type::Py(_) => Self::Python,
            Type::Var => Self::Var,
            Type::I32 => Self::I32,
            Type::I64 | Type::Variant => Self::Word,
            Type::F32 => Self::F32,
            Type::F64 => Self::F64,
        }
    }
}

type Checked = Result<(), Problem>;

struct Typing<'a> {
    module: &'a Module,
    function: &'a Function,
    /// The type that was first loaded from, or stored in, each variable.
    contents: SecondaryMap<Value, Option<Type>>,
}

pub fn check(module: &Module, function: &Function, cfg: &Cfg) -> Result<(), Fault> {
    let mut typing = Typing { module, function, contents: SecondaryMap::new() };
    for &id in &cfg.order {
        let block = &function.blocks[id];
        block.params.iter().try_for_each(|&param| typing.definition(param, false)).map_err(|it| it.at(id, 0))?;
        for (index, inst) in block.insts.iter().enumerate() {
            typing.inst(inst).map_err(|problem| problem.at(id, index))?;
        }
        typing.term(&block.term).map_err(|problem| problem.at(id, block.insts.len()))?;
    }
    Ok(())
}

fn count(what: &str, expected: usize, found: usize) -> Checked {
    if expected == found { Ok(()) } else { Err(format!("expected {expected} {what}, found {found}").into()) }
}

impl Typing<'_> {
    fn ty(&self, value: Value) -> Type {
        self.function.values[value]
    }

    fn fits(&self, value: Value, expected: Type) -> Checked {
        if Class::from(self.ty(value)) == Class::from(expected) {
            return Ok(());
        }
        Err(Problem::about(value, format!("% is `{}`, not `{}`", type_name(self.ty(value)), type_name(expected))))
    }

    fn all_fit(&self, what: &str, values: &[Value], expected: impl ExactSizeIterator<Item = Type>) -> Checked {
        count(what, expected.len(), values.len())?;
        values.iter().zip(expected).try_for_each(|(&value, ty)| self.fits(value, ty))
    }

    fn definition(&self, value: Value, is_variable: bool) -> Checked {
        match self.ty(value) {
            Type::Var if !is_variable => {
                Err(Problem::about(value, "% is a variable, which only `alloc_free_var` makes"))
            }
            Type::Py(_) if self.module.phase == Phase::Lowered => {
                Err(Problem::about(value, "% has a Python type, which cannot stand in `lowered`"))
            }
            _ => Ok(()),
        }
    }

    fn term(&self, term: &Term) -> Checked {
        match *term {
            Term::Return(ref values) => self.all_fit("results", values, self.function.results.iter().copied())?,
            Term::Branch(condition, _) if self.ty(condition).is_python() => {}
            Term::Branch(value, _) | Term::Switch(value, _) => self.fits(value, Type::I32)?,
            Term::Unreachable | Term::Jump(_) | Term::Try(_) => {}
        }
        term.targets().iter().try_for_each(|target| {
            let params = self.function.blocks[target.block].params.iter();
            self.all_fit("block arguments", &target.args, params.map(|&param| self.ty(param)))
        })
    }

    fn inst(&mut self, inst: &Inst) -> Checked {
        let (info, phase) = (inst.op.info(), self.module.phase);
        let may_stand = match info.level {
            Level::Common | Level::Machine => true,
            Level::Dynamic => phase == Phase::Parsed,
            Level::Python => phase != Phase::Lowered,
        };
        if !may_stand {
            return Err(format!("`{}` cannot stand in `{}`", info.name, phase_name(phase)).into());
        }
        self.attr(inst)?;
        inst.results.iter().try_for_each(|&result| self.definition(result, inst.op == Op::AllocVar))?;
        let takes_python = matches!(info.level, Level::Dynamic | Level::Python);
        self.slots("operands", &inst.args, info.operands, takes_python)?;
        let gives_python = takes_python && !matches!(inst.op, Op::Unbox | Op::BoolToPred);
        self.slots("results", &inst.results, info.results, gives_python)?;
        match inst.op {
            Op::Constant => self.constant(inst),
            Op::LoadVar => self.access(inst.args[0], inst.result()),
            Op::StoreVar => self.access(inst.args[0], inst.args[1]),
            Op::Call => self.call(inst),
            Op::Runtime if phase != Phase::Lowered => self.primitive(inst),
            _ => Ok(require(self.is_well_typed(inst), "the op does not work on these types")?),
        }
    }

    fn slots(&self, what: &str, values: &[Value], slots: &[Slot], open_slots_are_python: bool) -> Checked {
        match slots.last() {
            Some(Slot::Rest) if values.len() + 1 >= slots.len() => {}
            Some(Slot::Rest) => return count(&format!("or more {what}"), slots.len() - 1, values.len()),
            _ => count(what, slots.len(), values.len())?,
        }
        values.iter().enumerate().try_for_each(|(index, &value)| match slots.get(index) {
            Some(&Slot::Is(ty)) => self.fits(value, ty),
            _ if open_slots_are_python => self.fits(value, Type::OBJECT),
            _ if self.ty(value) == Type::Var => Err(Problem::about(value, "% is a variable, not a value")),
            _ => Ok(()),
        })
    }

    fn attr(&self, inst: &Inst) -> Checked {
        let info = inst.op.info();
        match (info.attr, &inst.attr) {
            (AttrKind::Func | AttrKind::MaybeFunc, &Attr::Func(func)) => {
                let named = self.module.funcs.get(func).ok_or("it names a function that does not exist")?;
                let is_def = named.signature.is_some() || named.is_declaration();
                Ok(require(inst.op != Op::MakeFunction || is_def, "the function has no signature")?)
            }
            (AttrKind::Shape, Attr::Shape(keywords)) => {
                let fits = keywords.len() + info.operands.len() <= inst.args.len() + 1;
                Ok(require(fits || keywords.is_empty(), "it has more keywords than arguments")?)
            }
            (AttrKind::Refinement, Attr::Refinement(test, _)) => match test {
                Test::IsFunction | Test::Truth => Ok(()),
                _ => Ok(require(inst.args.len() >= 2, "the test needs a second operand")?),
            },
            (AttrKind::None | AttrKind::MaybeFunc | AttrKind::Shape | AttrKind::Storage, Attr::None)
            | (AttrKind::Const, Attr::Const(_))
            | (AttrKind::Name, Attr::Name(_))
            | (AttrKind::Index, Attr::Index(_))
            | (AttrKind::Field, Attr::Field { .. })
            | (AttrKind::Storage, Attr::Storage(_))
            | (AttrKind::Predicate, Attr::Predicate(_))
            | (AttrKind::Memory, Attr::Memory { .. }) => Ok(()),
            (kind, _) => Err(format!("expected an attribute of kind `{kind:?}`").into()),
        }
    }

    fn constant(&self, inst: &Inst) -> Checked {
        let fits = match (self.ty(inst.result()), inst.constant()) {
            (Type::Py(_), Some(value)) => return Ok(check_constant(self.module, value)?),
            (Type::I32, Some(Const::Int(value))) => (i32::MIN.into()..=u32::MAX.into()).contains(&value),
            (Type::I64 | Type::Variant, Some(Const::Int(_))) | (Type::F32 | Type::F64, Some(Const::Float(_))) => true,
            _ => false,
        };
        Ok(require(fits, "the constant does not fit its type")?)
    }

    fn access(&mut self, variable: Value, value: Value) -> Checked {
        let ty = self.ty(value);
        let contents = *self.contents[variable].get_or_insert(ty);
        self.fits(value, contents)
    }

    fn call(&self, inst: &Inst) -> Checked {
        let Some(callee) = inst.func().map(|func| &self.module.funcs[func]) else { return Ok(()) };
        if callee.is_declaration() || callee.traits.variadic {
            return Ok(());
        }
        let params = callee.params().iter().map(|&param| callee.values.get(param).copied().unwrap_or(Type::OBJECT));
        self.all_fit("arguments", &inst.args, params)?;
        self.all_fit("results", &inst.results, callee.results.iter().copied())
    }

    /// In `lowered` the emitter checks a primitive instead, against its Wasm type.
    fn primitive(&self, inst: &Inst) -> Checked {
        let primitive = inst.name().and_then(|name| primitives::find(&self.module.heap, name));
        let primitive = primitive.ok_or("the library declares no such primitive")?;
        self.all_fit("arguments", &inst.args, primitive.parameters.iter().map(Annotation::ty))?;
        let has_result = match primitive.never_returns {
            true => !inst.results.is_empty(),
            false => primitive.result != Annotation::Plain(Type::NONE),
        };
        self.all_fit("results", &inst.results, has_result.then_some(Type::OBJECT).into_iter())
    }

    /// The rules that the table's `Any` leaves out.
    fn is_well_typed(&self, inst: &Inst) -> bool {
        use Class::{F32, F64, I32, Python, Word};
        let all: SmallVec<[Class; 8]> = inst.args.iter().chain(&inst.results).map(|&it| self.ty(it).into()).collect();
        let alike = |classes: &[Class]| classes.windows(2).all(|pair| pair[0] == pair[1]);
        match (inst.op, &inst.attr) {
            (Op::Box | Op::Cast, _) if self.module.phase == Phase::Lowered => alike(&all),
            (Op::Box, _) => matches!(all[1], Python | Word),
            (Op::Cast, _) => matches!(all[0], Python | Word) || alike(&all),
            (Op::BoolToPred, _) => matches!(all[1], Python | I32),
            (Op::AddI | Op::SubI | Op::MulI | Op::DivS | Op::DivU | Op::RemS | Op::RemU, _)
            | (Op::And | Op::Or | Op::Xor | Op::Shl | Op::ShrS | Op::ShrU | Op::Rotl | Op::Rotr | Op::Clz, _) => {
                matches!(all[0], I32 | Word) && alike(&all)
            }
            (Op::AddF | Op::SubF | Op::MulF | Op::DivF, _) => matches!(all[0], F32 | F64) && alike(&all),
            (Op::CmpI, _) => matches!(all[..2], [I32, I32] | [Word, Word]),
            (Op::CmpF, Attr::Predicate(Predicate::Ult | Predicate::Ule | Predicate::Ugt | Predicate::Uge)) => false,
            (Op::CmpF, _) => matches!(all[..2], [F32, F32] | [F64, F64]),
            (Op::FloatResize, _) => matches!(all[..], [F32, F64] | [F64, F32]),
            (Op::Bitcast, _) => matches!(all[..], [I32 | F32, I32 | F32] | [Word | F64, Word | F64]),
            (Op::Select, _) => alike(&all[1..]),
            (Op::Load | Op::Store, Attr::Memory { bytes, .. }) => {
                matches!((all[1], bytes), (I32 | Word, 1 | 2 | 4) | (F32, 4) | (Word | F64, 8))
            }
            (Op::GlobalGet | Op::GlobalSet, &Attr::Index(index)) => {
                index < crate::ir::global::LIMIT && all[0] == if crate::ir::global::is_wide(index) { Word } else { I32 }
            }
            (Op::CallIndirect, _) => all[..inst.args.len()].last() == Some(&I32) && !all.contains(&Python),
            _ => true,
        }
    }
}
