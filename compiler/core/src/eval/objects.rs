//! Evaluates the ops on classes, instances, functions and generators.

use cranelift_entity::EntityRef;
use pydm_wasm_runtime::abi::{class, code, function, generator};

use super::{Exit, Machine, Part, Run, unfoldable};
use crate::ir::classes::{Origin, Parameters};
use crate::ir::{Const, Inst, ObjId, Object, Op, Text};

impl Machine<'_> {
    /// `None` if the op is of another kind.
    pub(super) fn object_op(&mut self, inst: &Inst, args: &[Const]) -> Run<Option<Const>> {
        use Const::{Bool, Int, Obj, Str};
        let known = self.shared.known;
        let heap = &self.module.heap;
        let class = args.first().and_then(|&value| known.class_of(heap, value));
        Ok(Some(match (inst.op, args) {
            (Op::HasType, &[_, expected]) => Bool(class.map(Obj) == Some(expected)),
            (Op::IsInstance, &[_, Obj(base)]) => Bool(class.is_some_and(|class| heap.is_subtype(class, base))),
            (Op::IsSubtype, &[Obj(class), Obj(base)]) => Bool(heap.is_subtype(class, base)),
            (Op::IsFunction, _) => Bool(class.is_some_and(|class| known.is_function(class))),
            (Op::TypeOf, _) => return Ok(class.map(Obj)),
            (Op::TypeLookup, &[Obj(class), Str(name)]) => self.lookup(class, None, name)?,
            (Op::TypeLookupAfter, &[Obj(class), Obj(after), Str(name)]) => self.lookup(class, Some(after), name)?,
            (Op::TypeRegister, &[Obj(class)]) => {
                let last = heap.classes.iter().map(|&class| heap.type_code(class)).max();
                self.module.heap.classes.push(class);
                Int((last.unwrap_or(0).max(code::OBJECT) + 1).into())
            }
            (Op::ObjectNew, &[Obj(class), ref words @ ..]) => self.instance(class, words),
            (Op::FieldGet, &[object]) => self.word(object, inst.index().unwrap_or(0))?,
            (Op::FieldSet | Op::FieldBind, &[object, value]) => {
                self.set_word(object, inst.index().unwrap_or(0), value)?
            }
            (Op::SlotIndex, &[Obj(class), Str(name)]) => Int(heap.slot_index(class, name).map_or(-1, i64::from)),
            (Op::SlotGet, &[object, Int(index), _]) => self.word(object, index as u32)?,
            (Op::SlotSet, &[object, Int(index), _, value]) => self.set_word(object, index as u32, value)?,
            (Op::Invoke | Op::InvokeMethod, &[callee, ref args @ ..]) => self.invoke(callee, args, inst.keywords())?,
            (Op::InvokeUnpacked, &[callee, positional, named]) => {
                let (mut args, mut keywords) = (heap.items(positional).to_vec(), Vec::new());
                if named != Const::None {
                    self.read(named, Part::Whole)?;
                }
                for entry in self.module.heap.entries(named) {
                    if let Str(name) = entry.key {
                        keywords.push(name);
                        args.push(entry.value);
                    }
                }
                self.invoke(callee, &args, &keywords)?
            }
            (Op::GeneratorNew, &[Obj(class), name, ref args @ ..]) => {
                let Some(body) = inst.func() else { return Ok(None) };
                let frame = self.frame(body, args)?;
                let made = self.instance(class, &[Const::Unbound, Int(generator::UNSTARTED), Const::None, name]);
                if let Obj(object) = made {
                    self.generators.insert(object, Some(frame));
                }
                made
            }
            (Op::GeneratorResume, &[Obj(object), sent]) => self.send(object, sent)?,
            _ => return Ok(None),
        }))
    }

    fn instance(&mut self, class: ObjId, words: &[Const]) -> Const {
        let made = self.module.heap.instance(class, words);
        self.created.extend(made.as_obj());
        made
    }

    fn word(&mut self, object: Const, index: u32) -> Run<Const> {
        match self.read(object, Part::Word(index))? {
            Object::Instance { words, .. } if (index as usize) < words.len() => Ok(words[index as usize]),
            _ => unfoldable("reading a word that an object lacks"),
        }
    }

    fn set_word(&mut self, object: Const, index: u32, value: Const) -> Run<Const> {
        match self.write(object)? {
            Object::Instance { words, .. } if (index as usize) < words.len() => words[index as usize] = value,
            _ => return unfoldable("writing a word that an object lacks"),
        }
        Ok(Const::None)
    }

    fn lookup(&mut self, class: ObjId, after: Option<ObjId>, name: Text) -> Run<Const> {
        let heap = &self.module.heap;
        let skipped = after.and_then(|after| heap.mro(class).position(|base| base == after)).map_or(0, |at| at + 1);
        for base in heap.mro(class).skip(skipped).collect::<smallvec::SmallVec<[ObjId; 8]>>() {
            let table = self.module.heap.word(base, class::DICT);
            if !self.module.heap.has_flag(base, class::BUILTIN) {
                self.read(table, Part::Name(name))?;
            }
            if let Some(found) = self.module.heap.entry(table, name) {
                return Ok(found);
            }
        }
        Ok(Const::Unbound)
    }

    fn invoke(&mut self, callee: Const, args: &[Const], keywords: &[Text]) -> Run<Const> {
        let heap = &self.module.heap;
        let code = callee.as_obj().and_then(|callee| heap.word(callee, function::CODE).as_obj());
        let Some(parameters) = code.and_then(|code| Parameters::of(heap, code)) else {
            return unfoldable("invoking what is no function");
        };
        let Some(origins) = parameters.bind(args.len(), keywords) else { return Ok(Const::Unbound) };
        let mut bound = super::Args::new();
        for origin in origins {
            let value = match origin {
                Origin::Argument(index) => Some(args[index]),
                Origin::Callee => Some(callee),
                Origin::Rest(range) => Some(self.create(Object::Tuple(args[range].to_vec()))),
                Origin::Default(from_end) => {
                    let defaults = self.word(callee, function::DEFAULTS)?;
                    self.module.heap.items(defaults).iter().rev().nth(from_end - 1).copied()
                }
                Origin::KeywordDefault(name) => {
                    let defaults = self.word(callee, function::KEYWORD_DEFAULTS)?;
                    if defaults != Const::None {
                        self.read(defaults, Part::Name(name))?;
                    }
                    let is_builtin =
                        self.shared.known.class_of(&self.module.heap, callee) != Some(self.shared.known.function);
                    self.module.heap.entry(defaults, name).or(is_builtin.then_some(Const::Unbound))
                }
                Origin::Keywords(named) => {
                    let entries = named.into_iter().map(|(name, at)| self.module.heap.named_entry(name, args[at]));
                    Some(self.create(Object::Dict(entries.collect())))
                }
            };
            let Some(value) = value else { return Ok(Const::Unbound) };
            bound.push(value);
        }
        self.call(parameters.func, &bound)
    }

    fn send(&mut self, object: ObjId, sent: Const) -> Run<Const> {
        let Some(mut frame) = self.generators.get_mut(&object).and_then(Option::take) else {
            return unfoldable("resuming a generator");
        };
        if let Some(paused) = frame.next.checked_sub(1) {
            frame.values[frame.function.blocks[frame.block].insts[paused].result().index()] = sent;
        }
        let made = Const::Obj(object);
        self.set_word(made, generator::STATE, Const::Int(generator::RUNNING))?;
        let exit = self.resume(&mut frame);
        let state = if matches!(exit, Ok(Exit::Yield(_))) { 1 } else { generator::FINISHED };
        self.set_word(made, generator::STATE, Const::Int(state))?;
        match exit? {
            Exit::Yield(value) => {
                self.generators.insert(object, Some(frame));
                Ok(value)
            }
            Exit::Return(value) => self.set_word(made, generator::RESULT, value).map(|_| Const::Unbound),
        }
    }
}
