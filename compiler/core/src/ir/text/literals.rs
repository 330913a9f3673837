//! Parses types, constants, references and locations.

use num_bigint::BigInt;
use num_traits::ToPrimitive;

use super::cursor::Parsed;
use super::parse::Parser;
use super::words;
use crate::ir::{Const, File, FuncId, Loc, ObjId, Phase, Span, Text, Type};

/// Result types. Only the first may be the status, which the IR leaves implicit.
#[derive(Default)]
pub struct Results {
    pub has_status: bool,
    pub types: Vec<Type>,
}

impl Parser<'_> {
    /// Items with commas between them, up to and including `close`.
    pub fn list<T>(&mut self, close: &str, mut item: impl FnMut(&mut Self) -> Parsed<T>) -> Parsed<Vec<T>> {
        let mut items = Vec::new();
        while !self.cursor.eat(close) {
            if !items.is_empty() && !self.cursor.eat(",") {
                return Err(self.cursor.expected(&format!("`,` or `{close}`")));
            }
            items.push(item(self)?);
        }
        Ok(items)
    }

    pub fn bracketed<T>(&mut self, item: impl FnMut(&mut Self) -> Parsed<T>) -> Parsed<Vec<T>> {
        self.cursor.expect("[")?;
        self.list("]", item)
    }

    pub fn ty(&mut self) -> Parsed<Type> {
        let rest = self.cursor.rest();
        let mut length = self.cursor.measure(usize::from(rest.starts_with('!')), words::is_name_byte);
        if length == 0 {
            return Err(self.cursor.expected("a type"));
        }
        if rest[length..].starts_with('<') {
            length = self.cursor.measure(length, |byte| words::is_name_byte(byte) || b"<>!|".contains(&byte));
        }
        let (start, name) = (self.cursor.at, self.cursor.take(length));
        words::named_type(name)
            .ok_or_else(|| self.cursor.error(self.cursor.since(start), format!("unknown type `{name}`")))
    }

    /// Types with commas between them, with or without parentheses.
    pub fn types(&mut self) -> Parsed<Vec<Type>> {
        if self.cursor.eat("(") {
            return self.list(")", Self::ty);
        }
        let mut types = vec![self.ty()?];
        while self.cursor.eat(",") {
            types.push(self.ty()?);
        }
        Ok(types)
    }

    /// What follows an arrow.
    pub fn results(&mut self) -> Parsed<Results> {
        let is_enclosed = self.cursor.eat("(");
        let has_status = self.cursor.eat(words::STATUS_TYPE);
        let has_types = if has_status { self.cursor.eat(",") } else { !is_enclosed || !self.cursor.sees(")") };
        let types = match has_types {
            // PyDM brackets the results of `dynamic_unpack`.
            true if self.cursor.sees("[") => self.bracketed(Self::ty)?,
            true => self.types()?,
            false => Vec::new(),
        };
        if is_enclosed {
            self.cursor.expect(")")?;
        }
        Ok(Results { has_status, types })
    }

    pub fn text(&mut self) -> Parsed<Text> {
        Ok(self.module.heap.intern_units(&self.cursor.units()?))
    }

    pub fn symbol(&mut self) -> Parsed<String> {
        if self.cursor.sees("@\"") {
            self.cursor.take(1);
            return self.cursor.string();
        }
        Ok(self.cursor.name(b'@', "a function's name, such as `@main`")?[1..].into())
    }

    pub fn func(&mut self) -> Parsed<FuncId> {
        let (start, name) = (self.cursor.at, self.symbol()?);
        match self.module.find(&name) {
            Some(func) => Ok(func),
            // Linking supplies it, or says that it cannot.
            None if self.module.phase == Phase::Parsed => Ok(self.module.declare(&name)),
            None => Err(self.cursor.error(self.cursor.since(start), format!("there is no function `@{name}`"))),
        }
    }

    pub fn object(&mut self) -> Parsed<ObjId> {
        let (start, name) = (self.cursor.at, self.cursor.name(b'#', "an object, such as `#obj1`")?);
        let object = self.objects.get(name).copied();
        object.ok_or_else(|| self.cursor.error(self.cursor.since(start), format!("there is no object `{name}`")))
    }

    /// A constant as a Python value.
    pub fn constant(&mut self) -> Parsed<Const> {
        let literal = self.literal()?;
        Ok(self.python_value(literal))
    }

    pub fn python_value(&mut self, literal: Const) -> Const {
        literal.as_int().map_or(literal, |value| self.module.heap.int(value.into()))
    }

    /// A constant in which an `Int` may use all 64 bits.
    pub fn literal(&mut self) -> Parsed<Const> {
        let start = self.cursor.at;
        match self.cursor.peek() {
            b'"' => self.text().map(Const::Str),
            b'#' => self.object().map(Const::Obj),
            b'@' => self.func().map(Const::Func),
            b'b' if self.cursor.sees("b\"") => {
                self.cursor.take(1);
                let text = self.text()?;
                if self.module.heap.units(text).iter().any(|&unit| unit > 0xff) {
                    return Err(self.cursor.error(self.cursor.since(start), "a byte is at most `\\u{ff}`"));
                }
                Ok(Const::Bytes(text))
            }
            b'n' if self.cursor.eat("nan<0x") => {
                let bits = u64::from_str_radix(self.cursor.next_word(), 16);
                let bits = bits.map_err(|_| self.cursor.expected("the bits of a float"))?;
                self.cursor.word();
                self.cursor.expect(">")?;
                Ok(Const::Float(bits))
            }
            _ => self.scalar(),
        }
    }

    fn scalar(&mut self) -> Parsed<Const> {
        let length = self.cursor.measure(0, |byte| words::is_name_byte(byte) || matches!(byte, b'+' | b'-'));
        let token = &self.cursor.rest()[..length];
        let is_whole = token.strip_prefix('-').unwrap_or(token).bytes().all(|byte| byte.is_ascii_digit());
        let value = match token {
            "unbound" => Some(Const::Unbound),
            "none" => Some(Const::None),
            "true" | "false" => Some(Const::Bool(token == "true")),
            _ if is_whole => {
                let value = token.parse::<BigInt>().ok();
                value.map(|value| value.to_i64().map_or_else(|| self.module.heap.int(value), Const::Int))
            }
            _ => token.parse().ok().map(Const::float),
        };
        let value = value.ok_or_else(|| self.cursor.expected("a constant"))?;
        self.cursor.take(length);
        Ok(value)
    }

    /// `loc(...)`, if it comes next.
    pub fn location(&mut self) -> Parsed<Loc> {
        if !self.cursor.eat("loc(") {
            return Ok(Loc::UNKNOWN);
        }
        let loc = match self.cursor.peek() {
            b'"' => self.span()?,
            b'u' if self.cursor.eat_word("unknown") => Loc::UNKNOWN,
            _ => self.named_location()?,
        };
        self.cursor.expect(")")?;
        Ok(loc)
    }

    fn named_location(&mut self) -> Parsed<Loc> {
        let (start, name) = (self.cursor.at, self.cursor.name(b'#', "a location")?);
        let loc = self.locations.get(name).copied();
        loc.ok_or_else(|| self.cursor.error(self.cursor.since(start), format!("there is no location `{name}`")))
    }

    fn span(&mut self) -> Parsed<Loc> {
        let files = &mut self.module.locations.files;
        let file = self.files.entry(self.cursor.string()?);
        let file = *file.or_insert_with_key(|name| files.push(File { name: name.clone(), source: None }));
        self.cursor.expect(":")?;
        let (line, column) = self.position()?;
        let (end_line, end_column) = if self.cursor.eat_word("to") { self.position()? } else { (line, column) };
        let frame = if self.cursor.eat_word("in") { Some(self.text()?) } else { None };
        let caller = if self.cursor.eat_word("at") { self.named_location()? } else { Loc::UNKNOWN };
        Ok(self.module.locations.add(Span { file, line, column, end_line, end_column, frame, caller }))
    }

    fn position(&mut self) -> Parsed<(u32, u32)> {
        let line = self.cursor.integer()?;
        self.cursor.expect(":")?;
        Ok((line, self.cursor.integer()?))
    }
}
