//! Parses a module's outline: its records, heap objects and function headers.

use cranelift_entity::EntitySet;
use rustc_hash::FxHashMap;

use super::body::Body;
use super::cursor::{Cursor, Parsed};
use super::literals::Results;
use super::words;
use crate::Diagnostic;
use crate::ir::{DictEntry, Entry, FileId, FuncId, Loc, Module, ObjId, Object};

/// Checks syntax and names only; `verify` checks the rest.
pub fn parse(file_name: &str, text: &str) -> Result<Module, Diagnostic> {
    let mut parser = Parser {
        cursor: Cursor::new(file_name, text),
        module: Module::default(),
        is_pydm: true,
        objects: FxHashMap::default(),
        locations: FxHashMap::default(),
        files: FxHashMap::default(),
        defined: EntitySet::new(),
    };
    // The header comes first, so that text of another version is refused for that reason.
    parser.header()?;
    let start = parser.cursor.clone();
    parser.declare_names(text)?;
    parser.cursor = start;
    while !parser.cursor.eat("}") {
        parser.item()?;
    }
    parser.location()?;
    parser.skip_location_table();
    if !parser.cursor.rest().is_empty() {
        return Err(parser.cursor.expected("the end of the file"));
    }
    Ok(parser.module)
}

pub struct Parser<'a> {
    pub cursor: Cursor<'a>,
    pub module: Module,
    pub is_pydm: bool,
    pub objects: FxHashMap<&'a str, ObjId>,
    pub locations: FxHashMap<&'a str, Loc>,
    pub files: FxHashMap<String, FileId>,
    defined: EntitySet<FuncId>,
}

impl Parser<'_> {
    fn header(&mut self) -> Parsed<()> {
        self.skip_location_table();
        if !self.cursor.eat_word("module") && !self.cursor.eat_word("builtin.module") {
            return Err(self.cursor.expected("`module`"));
        }
        if self.cursor.sees("@") {
            self.symbol()?;
        }
        if self.cursor.eat_word("attributes") {
            self.module_attributes()?;
        }
        self.cursor.expect("{")
    }

    fn skip_location_table(&mut self) {
        while self.cursor.sees("#loc") {
            self.cursor.skip_line();
        }
    }

    /// Numbers the functions and objects in the order of their definitions, and reads the locations,
    /// since all three can be used before they are defined. Each definition starts a line.
    fn declare_names(&mut self, text: &str) -> Parsed<()> {
        let mut end = 0;
        for line in text.split_inclusive('\n') {
            end += line.len();
            let line = line.trim_ascii_start();
            let start = end - line.len();
            if line.starts_with('#') {
                self.cursor.seek(start);
                self.declare_alias()?;
            } else if line.starts_with(['f', 'i', 'b']) {
                self.cursor.seek(start);
                if self.function_keywords().is_some() {
                    let name = self.symbol()?;
                    self.module.declare(&name);
                }
            }
        }
        Ok(())
    }

    fn declare_alias(&mut self) -> Parsed<()> {
        let (start, name) = (self.cursor.at, self.cursor.name(b'#', "a name")?);
        let span = self.cursor.since(start);
        if !self.cursor.eat("=") {
            return Ok(());
        }
        let is_repeated = if !name.starts_with("#loc") {
            let placeholder = self.module.heap.objects.push(Object::Tuple(Vec::new()));
            self.objects.insert(name, placeholder).is_some()
        } else if self.cursor.sees("loc(") {
            let loc = self.location()?;
            self.locations.insert(name, loc).is_some()
        } else {
            return Err(self.cursor.expected("`loc(`"));
        };
        if is_repeated { Err(self.cursor.error(span, format!("`{name}` is defined twice"))) } else { Ok(()) }
    }

    /// Reads the words before a function's name, if they come next, and says whether it is public.
    fn function_keywords(&mut self) -> Option<bool> {
        let is_function = ["iree_pydm.func", "func", "builtin.func"].iter().any(|word| self.cursor.eat_word(word));
        is_function.then(|| !self.cursor.eat_word("private"))
    }

    fn item(&mut self) -> Parsed<()> {
        if let Some(is_public) = self.function_keywords() {
            self.function(is_public)?;
        } else if self.cursor.sees("#") {
            let object = self.object()?;
            self.cursor.expect("=")?;
            self.module.heap.objects[object] = self.heap_object()?;
        } else if self.cursor.eat_word("unit") {
            let unit = self.unit()?;
            self.module.units.push(unit);
        } else if self.cursor.eat_word("entry") {
            let entry = self.entry()?;
            self.module.entries.push(entry);
        } else if self.cursor.eat_word("export") {
            let export = self.binding(Self::func)?;
            self.module.exports.push(export);
        } else if self.cursor.eat_word("label") {
            let (label, object) = self.binding(Self::object)?;
            self.module.heap.labels.insert(label, object);
        } else if self.cursor.eat_word("classes") {
            let classes = self.bracketed(Self::object)?;
            self.module.heap.classes.extend(classes);
        } else if self.cursor.eat_word("table") {
            let funcs = self.bracketed(Self::func)?;
            self.module.image.table.extend(funcs);
        } else if self.cursor.eat_word("data") {
            self.data()?;
        } else {
            return Err(self.cursor.expected("a function, a record or `}`"));
        }
        Ok(())
    }

    fn binding<T>(&mut self, value: impl FnOnce(&mut Self) -> Parsed<T>) -> Parsed<(String, T)> {
        let name = self.cursor.string()?;
        self.cursor.expect("=")?;
        Ok((name, value(self)?))
    }

    fn data(&mut self) -> Parsed<()> {
        let start = self.cursor.at;
        for pair in self.cursor.units()?.chunks(2) {
            let digit = |index: usize| char::from_u32(*pair.get(index)?)?.to_digit(16);
            let Some((high, low)) = digit(0).zip(digit(1)) else {
                return Err(self.cursor.error(self.cursor.since(start), "expected pairs of hexadecimal digits"));
            };
            self.module.image.data.push((high << 4 | low) as u8);
        }
        Ok(())
    }

    fn heap_object(&mut self) -> Parsed<Object> {
        if self.cursor.eat_word("instance") {
            Ok(Object::Instance { class: self.object()?, words: self.bracketed(Self::constant)? })
        } else if self.cursor.eat_word("tuple") {
            self.bracketed(Self::constant).map(Object::Tuple)
        } else if self.cursor.eat_word("list") {
            let storage = self.cursor.one_of(words::STORAGES)?;
            Ok(Object::List(self.bracketed(Self::constant)?, storage))
        } else if self.cursor.eat_word("dict") {
            self.bracketed(Self::dict_entry).map(Object::Dict)
        } else {
            Err(self.cursor.expected("`instance`, `tuple`, `list` or `dict`"))
        }
    }

    fn dict_entry(&mut self) -> Parsed<DictEntry> {
        self.cursor.expect("(")?;
        let hash = self.cursor.integer()?;
        self.cursor.expect(",")?;
        let key = self.constant()?;
        self.cursor.expect(",")?;
        let value = self.constant()?;
        self.cursor.expect(")")?;
        Ok(DictEntry { hash, key, value })
    }

    fn function(&mut self, is_public: bool) -> Parsed<()> {
        let (start, name) = (self.cursor.at, self.symbol()?);
        let func = self.module.declare(&name);
        if !self.defined.insert(func) {
            return Err(self.cursor.error(self.cursor.since(start), format!("`@{name}` is defined twice")));
        }
        let mut body = Body::new(&name);
        self.cursor.expect("(")?;
        let params = self.parameters(&mut body)?;
        let results = if self.cursor.eat("->") { self.results()? } else { Results::default() };
        body.function.results = results.types;
        body.function.effects = words::implied_effects(results.has_status);
        let names =
            if self.cursor.eat_word("attributes") { self.function_attributes(&mut body.function)? } else { Vec::new() };
        if self.cursor.eat("{") {
            if self.is_pydm && is_public {
                let name_of = |index: usize| names.get(index).cloned().unwrap_or_else(|| format!("arg{index}"));
                let parameters = (0..params.len()).map(|index| (name_of(index), String::new())).collect();
                self.module.entries.push(Entry { name, parameters, required: params.len() as u32 });
            }
            self.blocks(&mut body, params)?;
        }
        self.location()?;
        self.module.funcs[func] = body.function;
        Ok(())
    }
}
