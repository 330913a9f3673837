//! Calls a pure primitive at build time: copies its arguments into an instance of the primitives, and its result out.

use num_bigint::{BigInt, Sign};
use pydm_wasm_runtime::abi::{address, big, boot, code, header, kind, list, text, variant};

use super::wasm::Instance;
use crate::ir::primitives::{Annotation, Primitive};
use crate::ir::{Const, Effects, Heap, Object, Type};

/// Nothing is ever collected, so an instance that has grown this large is replaced.
const MAX_BYTES: usize = 16 << 20;
const START_FUEL: u64 = 1_000_000;

pub enum Outcome {
    Value(Const),
    Tuple(Vec<Const>),
}

#[derive(Default)]
pub struct Runtime(Option<Instance>);

impl Runtime {
    /// `None` if the primitive depends on the run, fails, or needs more Wasm instructions than `fuel`.
    /// The caller must be free to read any list among the arguments.
    pub fn call(&mut self, heap: &mut Heap, primitive: &Primitive, args: &[Const], fuel: &mut u64) -> Option<Outcome> {
        let takes_list = primitive.parameters.iter().any(|parameter| parameter.ty() == Type::LIST);
        let is_pure = !primitive.effects.has(Effects::WRITES) && (takes_list || !primitive.effects.has(Effects::READS));
        if !is_pure || primitive.name == "address_of" {
            return None;
        }
        let mut instance = self.0.take().or_else(start)?;
        instance.fuel = *fuel;
        let words = primitive.parameters.iter().zip(args).map(|(parameter, &arg)| match (parameter.ty(), arg) {
            (Type::SMALL, Const::Int(value)) => Some(value as u64),
            (Type::REAL, Const::Float(bits)) => Some(bits),
            (Type::BOOL, Const::Bool(value)) => Some(value.into()),
            (Type::STR | Type::BYTES, Const::Str(_) | Const::Bytes(_)) => instance.put(heap, arg),
            // Inference also offers constants from paths that never run.
            (Type::SMALL | Type::REAL | Type::BOOL | Type::STR | Type::BYTES, _) => None,
            (_, Const::Obj(object)) if matches!(parameter, Annotation::Holds(..)) => {
                instance.put_items(heap, &heap.objects[object])
            }
            _ => instance.put(heap, arg),
        });
        let words: Option<Vec<u64>> = words.collect();
        let word = instance.call(&primitive.name, &words?);
        *fuel = instance.fuel;
        let word = word?;
        let outcome = match primitive.result.ty() {
            _ if primitive.may_be_unbound && word == variant::UNBOUND => Some(Outcome::Value(Const::Unbound)),
            Type::SMALL if !primitive.may_be_unbound => Some(Outcome::Value(Const::Int(word as i64))),
            Type::REAL if !primitive.may_be_unbound => Some(Outcome::Value(Const::Float(word))),
            Type::BOOL if !primitive.may_be_unbound => Some(Outcome::Value(Const::Bool(word != 0))),
            Type::TUPLE => instance.take_items(heap, word).map(Outcome::Tuple),
            _ => instance.take(heap, word).map(Outcome::Value),
        };
        self.0 = Some(instance).filter(|instance| instance.memory.len() < MAX_BYTES);
        outcome
    }
}

fn start() -> Option<Instance> {
    let mut instance = Instance::new(address::STATIC_DATA as usize / (1 << 16) + 1)?;
    instance.fuel = START_FUEL;
    instance.write(address::STATIC_DATA + boot::STATIC_END, &(address::STATIC_DATA + boot::SIZE).to_le_bytes())?;
    instance.call("init", &[address::STATIC_DATA.into()])?;
    Some(instance)
}

impl Instance {
    fn write(&mut self, address: u32, bytes: &[u8]) -> Option<()> {
        self.memory.get_mut(address as usize..)?.get_mut(..bytes.len())?.copy_from_slice(bytes);
        Some(())
    }

    /// `count` little-endian numbers of `width` bytes.
    fn read(&self, address: u32, width: usize, count: usize) -> Option<impl Iterator<Item = u64>> {
        let bytes = self.memory.get(address as usize..)?.get(..width.checked_mul(count)?).filter(|_| width != 0)?;
        Some(bytes.chunks(width).map(|chunk| chunk.iter().rev().fold(0, |word, &byte| word << 8 | u64::from(byte))))
    }

    fn number(&self, address: u32, width: usize) -> Option<u64> {
        self.read(address, width, 1)?.next()
    }

    /// The address of a new object with this header and body.
    fn object(&mut self, [kind, extra]: [u8; 2], length: usize, body: &[u8]) -> Option<u32> {
        let address = self.call("alloc_words", &[0, body.len() as u64])? as u32;
        self.write(address + header::KIND, &[kind])?;
        self.write(address + header::EXTRA, &[extra])?;
        self.write(address + header::LENGTH, &(length as u32).to_le_bytes())?;
        self.write(address + header::SIZE, body)?;
        Some(address)
    }

    fn put(&mut self, heap: &Heap, value: Const) -> Option<u64> {
        Some(match value {
            Const::None => variant::NONE,
            Const::Bool(value) => variant::coded(code::BOOL, value.into()),
            Const::Int(value) => variant::small(value),
            Const::Float(bits) => self.call("float_box", &[bits])?,
            Const::Big(value) => {
                let (sign, limbs) = heap.big(value).to_u32_digits();
                let body: Vec<u8> = limbs.iter().flat_map(|limb| limb.to_le_bytes()).collect();
                variant::coded(
                    code::BIG_INT,
                    self.object([kind::RAW, (sign == Sign::Minus).into()], limbs.len(), &body)?,
                )
            }
            Const::Str(units) | Const::Bytes(units) => {
                let (units, mut body) = (heap.units(units), vec![0; (text::INLINE - header::SIZE) as usize]);
                let width = crate::lower::pack_units(units, &mut body);
                let address = self.object([kind::TEXT, width], units.len(), &body)?;
                self.write(address + text::DATA, &(address + text::INLINE).to_le_bytes())?;
                variant::coded(if matches!(value, Const::Str(_)) { code::STR } else { code::BYTES }, address)
            }
            Const::Unbound | Const::Obj(_) | Const::Func(_) => return None,
        })
    }

    fn put_items(&mut self, heap: &Heap, container: &Object) -> Option<u64> {
        let (Object::Tuple(items) | Object::List(items, _)) = container else { return None };
        let words: Vec<u64> = items.iter().map(|&item| self.put(heap, item)).collect::<Option<_>>()?;
        let body: Vec<u8> = words.into_iter().flat_map(u64::to_le_bytes).collect();
        let tuple = self.object([kind::WORDS, 0], items.len(), &body)?;
        if matches!(container, Object::Tuple(_)) {
            return Some(variant::coded(code::TUPLE, tuple));
        }
        let fields = [tuple + header::SIZE, items.len() as u32].map(u32::to_le_bytes);
        Some(variant::coded(code::LIST, self.object([kind::LIST, list::VARIANTS], items.len(), fields.as_flattened())?))
    }

    fn take(&self, heap: &mut Heap, word: u64) -> Option<Const> {
        if word & 1 == 0 {
            return Some(Const::Int(word as i64 >> 1));
        }
        if word & 3 == variant::TAG_FLOAT {
            return Some(Const::Float(word.rotate_right(variant::FLOAT_ROTATION).wrapping_sub(variant::FLOAT_BIAS)));
        }
        let address = (word >> 32) as u32;
        let (length, extra) =
            (self.number(address + header::LENGTH, 4)? as usize, self.number(address + header::EXTRA, 1)?);
        Some(match word as u32 >> 2 {
            code::NONE => Const::None,
            code::BOOL => Const::Bool(address != 0),
            code::HEAP_FLOAT => Const::Float(self.number(address + header::SIZE, 8)?),
            code::BIG_INT => {
                let limbs = self.read(address + big::LIMBS, 4, length)?.map(|limb| limb as u32).collect();
                heap.int(BigInt::new(if extra == 0 { Sign::Plus } else { Sign::Minus }, limbs))
            }
            found @ (code::STR | code::BYTES) => {
                let units = self.read(self.number(address + text::DATA, 4)? as u32, extra as usize, length)?;
                let units = heap.intern_units(&units.map(|unit| unit as u32).collect::<Vec<_>>());
                if found == code::STR { Const::Str(units) } else { Const::Bytes(units) }
            }
            _ => return None,
        })
    }

    fn take_items(&self, heap: &mut Heap, word: u64) -> Option<Vec<Const>> {
        let address = (word as u32 >> 2 == code::TUPLE).then_some((word >> 32) as u32)?;
        let length = self.number(address + header::LENGTH, 4)? as usize;
        self.read(address + header::SIZE, 8, length)?.map(|item| self.take(heap, item)).collect()
    }
}
