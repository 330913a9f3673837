//! Values as the bytes of a message.

use num_bigint::BigInt;
use pydm_wasm_runtime::boundary::{Interface, reply, tag};

use super::{Callback, Exception, Handle, Value};
use crate::Error;

/// Reading recurses, and so does dropping what was read.
const MOST_DEPTH: usize = 1000;

pub struct Writer<'a> {
    pub bytes: Vec<u8>,
    pub interface: &'a Interface,
    pub owner: u64,
    /// Gives a callback its number.
    pub keep: &'a dyn Fn(&Callback) -> u32,
}

impl Writer<'_> {
    fn head(&mut self, tag: u8, count: usize) {
        self.bytes.push(tag);
        // A message of 2 GiB or more is refused as a whole.
        self.bytes.extend((count as u32).to_le_bytes());
    }

    fn counted(&mut self, tag: u8, bytes: &[u8]) {
        self.head(tag, bytes.len());
        self.bytes.extend(bytes);
    }

    fn word(&mut self, tag: u8, word: [u8; 8]) {
        self.bytes.push(tag);
        self.bytes.extend(word);
    }

    fn items(&mut self, tag: u8, items: &[Value]) {
        self.head(tag, items.len());
        items.iter().for_each(|item| self.value(item));
    }

    pub fn value(&mut self, value: &Value) {
        match value {
            Value::None => self.bytes.push(tag::NONE),
            Value::Bool(truth) => self.bytes.push(if *truth { tag::TRUE } else { tag::FALSE }),
            Value::Int(int) => self.word(tag::INT, int.to_le_bytes()),
            Value::BigInt(int) => self.counted(tag::BIG_INT, &int.to_signed_bytes_le()),
            Value::Float(real) => self.word(tag::FLOAT, real.to_le_bytes()),
            Value::Str(text) => self.counted(tag::STR, text.as_bytes()),
            Value::Surrogates(bytes) => self.counted(tag::STR, bytes),
            Value::Bytes(bytes) => self.counted(tag::BYTES, bytes),
            Value::List(items) => self.items(tag::LIST, items),
            Value::Tuple(items) => self.items(tag::TUPLE, items),
            Value::Set(items) => self.items(tag::SET, items),
            Value::Dict(entries) => {
                self.head(tag::DICT, entries.len());
                entries.iter().flat_map(|(key, item)| [key, item]).for_each(|part| self.value(part));
            }
            Value::Decimal(text) => self.counted(tag::DECIMAL, text.as_bytes()),
            Value::Date(text) => self.counted(tag::DATE, text.as_bytes()),
            Value::DateTime(text) => self.counted(tag::DATETIME, text.as_bytes()),
            Value::Time(text) => self.counted(tag::TIME, text.as_bytes()),
            Value::TimeDelta(microseconds) => self.word(tag::TIMEDELTA, microseconds.to_le_bytes()),
            Value::Handle(handle) => match self.interface.types.iter().position(|class| class.name == handle.class) {
                Some(kind) if handle.owner == self.owner => {
                    self.head(tag::HANDLE, kind);
                    self.bytes.extend(handle.number.to_le_bytes());
                }
                _ => self.counted(tag::OPAQUE, b"a handle of another instance"),
            },
            Value::Callback(callback) => self.head(tag::CALLBACK, (self.keep)(callback) as usize),
            Value::Opaque(class) => self.counted(tag::OPAQUE, class.as_bytes()),
        }
    }
}

/// Reads from a module's memory, which is not to be trusted.
pub struct Reader<'a> {
    pub rest: &'a [u8],
    pub interface: &'a Interface,
    pub owner: u64,
}

fn malformed() -> Error {
    Error::Module("it wrote a malformed message".into())
}

impl<'a> Reader<'a> {
    fn take(&mut self, count: usize) -> Result<&'a [u8], Error> {
        self.rest.split_off(..count).ok_or_else(malformed)
    }

    fn array<const N: usize>(&mut self) -> Result<[u8; N], Error> {
        self.take(N)?.try_into().map_err(|_| malformed())
    }

    pub fn byte(&mut self) -> Result<u8, Error> {
        self.array().map(u8::from_le_bytes)
    }

    pub fn count(&mut self) -> Result<u32, Error> {
        self.array().map(u32::from_le_bytes)
    }

    fn counted(&mut self) -> Result<&'a [u8], Error> {
        let count = self.count()?;
        self.take(count as usize)
    }

    fn text(&mut self) -> Result<String, Error> {
        Ok(String::from_utf8_lossy(self.counted()?).into_owned())
    }

    /// A count, and that many values.
    pub fn items(&mut self, depth: usize) -> Result<Vec<Value>, Error> {
        (0..self.count()?).map(|_| self.value(depth + 1)).collect()
    }

    fn value(&mut self, depth: usize) -> Result<Value, Error> {
        if depth > MOST_DEPTH {
            return Err(Error::Host(format!("a value from the module is nested more than {MOST_DEPTH} deep")));
        }
        Ok(match self.byte()? {
            tag::LIST => Value::List(self.items(depth)?),
            tag::TUPLE => Value::Tuple(self.items(depth)?),
            tag::SET => Value::Set(self.items(depth)?),
            tag::DICT | tag::RECORD => {
                let entries = (0..self.count()?).map(|_| Ok((self.value(depth + 1)?, self.value(depth + 1)?)));
                Value::Dict(entries.collect::<Result<_, Error>>()?)
            }
            tag => self.leaf(tag)?,
        })
    }

    #[inline(never)]
    fn leaf(&mut self, tag: u8) -> Result<Value, Error> {
        Ok(match tag {
            tag::NONE => Value::None,
            tag::FALSE | tag::TRUE => Value::Bool(tag == tag::TRUE),
            tag::INT => Value::Int(i64::from_le_bytes(self.array()?)),
            tag::BIG_INT => BigInt::from_signed_bytes_le(self.counted()?).into(),
            tag::FLOAT => Value::Float(f64::from_le_bytes(self.array()?)),
            tag::STR => Value::from_text(self.counted()?.into()),
            tag::BYTES => Value::Bytes(self.counted()?.into()),
            tag::FLOATS => {
                let reals = (0..self.count()?).map(|_| Ok(Value::Float(f64::from_le_bytes(self.array()?))));
                Value::List(reals.collect::<Result<_, Error>>()?)
            }
            tag::DECIMAL => Value::Decimal(self.text()?),
            tag::DATE => Value::Date(self.text()?),
            tag::DATETIME => Value::DateTime(self.text()?),
            tag::TIME => Value::Time(self.text()?),
            tag::TIMEDELTA => Value::TimeDelta(i64::from_le_bytes(self.array()?)),
            tag::HANDLE => {
                let class = self.interface.types.get(self.count()? as usize).ok_or_else(malformed)?;
                Value::Handle(Handle { class: class.name.clone(), number: self.count()?, owner: self.owner })
            }
            _ => return Err(malformed()),
        })
    }

    pub fn reply(&mut self) -> Result<Result<Value, Exception>, Error> {
        let outcome = self.byte()?;
        if outcome == reply::RETURNED {
            return self.value(0).map(Ok);
        }
        let mut text = || if self.byte()? == tag::STR { self.text() } else { Err(malformed()) };
        let (class, message, traceback) = (text()?, text()?, text()?);
        Ok(Err(Exception { class, message, traceback, is_from_host: outcome == reply::PASSED_ON }))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn read(bytes: &[u8]) -> Result<Result<Value, Exception>, Error> {
        Reader { rest: bytes, interface: &Interface::default(), owner: 0 }.reply()
    }

    #[test]
    fn a_damaged_reply_is_an_error() {
        let entry =
            (Value::Surrogates(vec![0xed, 0xa0, 0x80]), vec![Value::from(BigInt::from(-1) << 70), 1.5.into()].into());
        let value = Value::Dict(vec![entry]);
        let mut writer =
            Writer { bytes: vec![reply::RETURNED], interface: &Interface::default(), owner: 0, keep: &|_| 0 };
        writer.value(&value);
        assert_eq!(read(&writer.bytes), Ok(Ok(value)));
        (0..writer.bytes.len()).for_each(|end| assert_eq!(read(&writer.bytes[..end]), Err(malformed())));
        assert_eq!(read(&[0, tag::LIST, 0xff, 0xff, 0xff, 0xff]), Err(malformed()));
        assert!(read(&[&[0][..], &[tag::LIST, 1, 0, 0, 0].repeat(1_000_000)].concat()).is_err());
    }
}
