//! Prints a module's records, function headers, constants and tables.

use std::fmt::Write;
use std::ops::Range;

use cranelift_entity::{EntityRef, EntitySet, SecondaryMap};
use rustc_hash::FxHashMap;

use super::VERSION;
use super::print_body::Names;
use super::words::{self, spell};
use crate::ir::{
    CORE_PREFIX, Const, Effects, FuncId, Function, Inline, Loc, Module, ObjId, Object, Phase, Signature, Text,
};

const DATA_BYTES_PER_LINE: usize = 48;

/// Appends formatted text. Writing to a `String` cannot fail.
macro_rules! put {
    ($printer:expr, $($format:tt)*) => {{
        let _ = write!($printer.out, $($format)*);
    }};
}
pub(super) use put;

/// A module's text, with what its bytes came from.
pub struct Printed {
    pub text: String,
    /// An offset within each op's line, in order.
    pub locs: Vec<(usize, Loc)>,
    /// In the module's order.
    pub functions: Vec<Range<usize>>,
}

pub fn print(module: &Module) -> String {
    print_mapped(module).text
}

pub fn print_mapped(module: &Module) -> Printed {
    let objects = reachable_objects(module);
    let mut printer = Printer::new(module);
    printer.locations = Some(LocationTable::default());
    for (number, &object) in objects.iter().enumerate() {
        printer.object_numbers[object] = Some(number as u32);
    }
    let stage = words::phase_name(module.phase);
    put!(printer, "module @module attributes {{stage = \"{stage}\", version = {VERSION}}} {{\n");
    printer.records();
    let mut functions = Vec::new();
    for function in module.funcs.values() {
        let start = printer.out.len();
        printer.function(function);
        functions.push(start..printer.out.len());
    }
    printer.heap(&objects);
    printer.image();
    printer.out.push_str("}\n");
    let locs = printer.locations.as_mut().map(|table| std::mem::take(&mut table.uses)).unwrap_or_default();
    printer.location_table();
    Printed { text: printer.out, locs, functions }
}

/// One function, for a reader: it has no locations, and objects go by their index in the heap.
pub fn print_function(module: &Module, function: &Function) -> String {
    let mut printer = Printer::new(module);
    printer.function(function);
    printer.out
}

/// The objects that code, labels or classes lead to, in heap order. Dangling references are left out.
pub fn reachable_objects(module: &Module) -> Vec<ObjId> {
    let heap = &module.heap;
    let constants = module.funcs.values().flat_map(Function::insts).filter_map(|inst| inst.constant()?.as_obj());
    let mut pending: Vec<ObjId> = constants.chain(heap.labels.values().chain(&heap.classes).copied()).collect();
    let mut seen = EntitySet::new();
    while let Some(id) = pending.pop() {
        match heap.objects.get(id).filter(|_| seen.insert(id)) {
            Some(Object::Instance { class, words }) => {
                pending.push(*class);
                pending.extend(words.iter().filter_map(|word| word.as_obj()));
            }
            Some(Object::Tuple(items) | Object::List(items, _)) => {
                pending.extend(items.iter().filter_map(|item| item.as_obj()));
            }
            Some(Object::Dict(entries)) => {
                pending.extend(entries.iter().flat_map(|entry| [entry.key, entry.value]).filter_map(Const::as_obj));
            }
            None => {}
        }
    }
    heap.objects.keys().filter(|&id| seen.contains(id)).collect()
}

/// The locations printed so far, each after the call that it was inlined into.
#[derive(Default)]
struct LocationTable {
    numbers: FxHashMap<Loc, usize>,
    order: Vec<Loc>,
    uses: Vec<(usize, Loc)>,
}

pub struct Printer<'a> {
    pub module: &'a Module,
    pub out: String,
    pub labels: FxHashMap<ObjId, &'a str>,
    object_numbers: SecondaryMap<ObjId, Option<u32>>,
    locations: Option<LocationTable>,
}

impl<'a> Printer<'a> {
    pub fn new(module: &'a Module) -> Self {
        let labels = module.heap.labels.iter().map(|(label, &object)| (object, label.as_str())).collect();
        Self { module, out: String::new(), labels, object_numbers: SecondaryMap::new(), locations: None }
    }

    /// Prints the items with commas between them.
    pub fn list<T>(&mut self, items: impl IntoIterator<Item = T>, mut each: impl FnMut(&mut Self, T)) {
        for (index, item) in items.into_iter().enumerate() {
            if index > 0 {
                self.out.push_str(", ");
            }
            each(self, item);
        }
    }

    fn quoted(&mut self, units: impl Iterator<Item = u32>) {
        self.out.push('"');
        for unit in units {
            match char::from_u32(unit) {
                Some('\n') => self.out.push_str("\\n"),
                Some('\t') => self.out.push_str("\\t"),
                Some(special @ ('"' | '\\')) => put!(self, "\\{special}"),
                Some(plain @ ' '..='~') => self.out.push(plain),
                Some(letter) if letter.is_alphanumeric() => self.out.push(letter),
                _ => put!(self, "\\u{{{unit:x}}}"),
            }
        }
        self.out.push('"');
    }

    pub fn string(&mut self, text: &str) {
        self.quoted(text.chars().map(u32::from));
    }

    pub fn text(&mut self, text: Text) {
        self.quoted(self.module.heap.units(text).iter().copied());
    }

    fn symbol(&mut self, name: &str) {
        self.out.push('@');
        if !name.is_empty() && name.bytes().all(words::is_name_byte) {
            self.out.push_str(name);
        } else {
            self.string(name);
        }
    }

    pub fn func(&mut self, func: FuncId) {
        self.symbol(self.module.funcs.get(func).map_or("<missing>", |function| &function.name));
    }

    fn object(&mut self, object: ObjId) {
        let number = self.object_numbers[object].map_or(object.index(), |number| number as usize);
        put!(self, "#obj{number}");
    }

    pub fn constant(&mut self, value: Const) {
        match value {
            Const::Unbound => self.out.push_str("unbound"),
            Const::None => self.out.push_str("none"),
            Const::Bool(value) => put!(self, "{value}"),
            Const::Int(value) => put!(self, "{value}"),
            Const::Big(big) => put!(self, "{}", self.module.heap.big(big)),
            Const::Float(bits) if f64::from_bits(bits).is_nan() => put!(self, "nan<{bits:#x}>"),
            Const::Float(bits) => put!(self, "{:?}", f64::from_bits(bits)),
            Const::Str(text) => self.text(text),
            Const::Bytes(text) => {
                self.out.push('b');
                self.text(text);
            }
            Const::Obj(object) => self.object(object),
            Const::Func(func) => self.func(func),
        }
    }

    pub fn location(&mut self, loc: Loc) {
        let Some(table) = &mut self.locations else { return };
        table.uses.push((self.out.len(), loc));
        let known = table.order.len();
        let mut link = loc;
        while let Some(span) = self.module.locations.get(link).filter(|_| !table.numbers.contains_key(&link)) {
            table.order.push(link);
            link = span.caller;
        }
        table.order[known..].reverse();
        table.numbers.extend(table.order[known..].iter().copied().zip(known + 1..));
        if let Some(number) = table.numbers.get(&loc) {
            put!(self, " loc(#loc{number})");
        }
    }

    fn location_table(&mut self) {
        let table = self.locations.take().unwrap_or_default();
        let locations = &self.module.locations;
        for (span, number) in table.order.iter().filter_map(|&loc| locations.get(loc)).zip(1..) {
            put!(self, "#loc{number} = loc(");
            self.string(&locations.files[span.file].name);
            put!(self, ":{}:{} to {}:{}", span.line, span.column, span.end_line, span.end_column);
            if let Some(frame) = span.frame {
                self.out.push_str(" in ");
                self.text(frame);
            }
            if let Some(caller) = table.numbers.get(&span.caller) {
                put!(self, " at #loc{caller}");
            }
            self.out.push_str(")\n");
        }
    }

    fn records(&mut self) {
        let module = self.module;
        for unit in &module.units {
            self.out.push_str("  unit {name = ");
            self.string(&unit.name);
            self.out.push_str(", file = ");
            self.string(&unit.file);
            self.out.push_str(if unit.is_package { ", package, body = " } else { ", body = " });
            self.func(unit.body);
            self.out.push_str("}\n");
        }
        for entry in &module.entries {
            self.out.push_str("  entry {name = ");
            self.string(&entry.name);
            self.out.push_str(", arg_names = [");
            self.list(&entry.parameters, |printer, (name, _)| printer.string(name));
            self.out.push_str("], annotations = [");
            self.list(&entry.parameters, |printer, (_, annotation)| printer.string(annotation));
            put!(self, "], required = {}}}\n", entry.required);
        }
        for (name, func) in &module.exports {
            self.out.push_str("  export ");
            self.string(name);
            self.out.push_str(" = ");
            self.func(*func);
            self.out.push('\n');
        }
    }

    fn function(&mut self, function: &Function) {
        let names = Names::new(self.module, function);
        let lowered = self.module.phase == Phase::Lowered;
        self.out.push_str(if lowered { "  func " } else { "  iree_pydm.func " });
        if function.is_declaration() || function.name.starts_with(CORE_PREFIX) {
            self.out.push_str("private ");
        }
        self.symbol(&function.name);
        self.parameters(&names, function.params());
        let has_status = !lowered && function.effects.has(Effects::RAISES);
        let results = function.results.iter().map(|&ty| words::type_name(ty));
        self.out.push_str(" -> (");
        self.list(has_status.then_some(words::STATUS_TYPE.into()).into_iter().chain(results), |printer, name| {
            printer.out.push_str(&name);
        });
        self.out.push(')');
        self.attributes(function, has_status);
        if function.is_declaration() {
            self.out.push('\n');
        } else {
            self.out.push_str(" {\n");
            self.body(&names);
            self.out.push_str("  }\n");
        }
    }

    fn attributes(&mut self, function: &Function, has_status: bool) {
        let start = self.out.len();
        self.out.push_str(" attributes {");
        let empty = self.out.len();
        if let Some(signature) = &function.signature {
            self.signature(signature);
        }
        if let Some(unit) = &function.unit {
            self.out.push_str("unit = ");
            self.string(unit);
            self.out.push_str(", ");
        }
        if function.effects != words::implied_effects(has_status) {
            self.out.push_str("effects = [");
            let effects = words::EFFECTS.iter().filter(|effect| function.effects.has(effect.1));
            self.list(effects, |printer, effect| printer.out.push_str(effect.0));
            self.out.push_str("], ");
        }
        let traits = &function.traits;
        self.flags(&[
            ("library", traits.library),
            ("counted", traits.counted),
            ("generator", traits.generator),
            ("fresh", traits.fresh),
            ("generic", traits.generic),
            ("shared", traits.shared),
            ("variadic", traits.variadic),
        ]);
        self.counts(&[("split", traits.split), ("keyed", traits.keyed)]);
        if traits.inline != Inline::Auto {
            put!(self, "inline = {}, ", spell(words::INLINING, traits.inline));
        }
        if self.out.len() == empty { self.out.truncate(start) } else { self.close_attributes() }
    }

    fn signature(&mut self, signature: &Signature) {
        self.out.push_str("arg_names = [");
        self.list(&signature.parameters, |printer, name| printer.string(name));
        self.out.push_str("], signature = {name = ");
        self.string(&signature.name);
        self.out.push_str(", qualname = ");
        self.string(&signature.qualname);
        if let Some(doc) = signature.doc {
            self.out.push_str(", doc = ");
            self.text(doc);
        }
        self.out.push_str(", ");
        self.counts(&[
            ("positional", signature.positional),
            ("positional_only", signature.positional_only),
            ("keyword_only", signature.keyword_only),
            ("line", signature.line),
        ]);
        self.flags(&[
            ("var_positional", signature.var_positional),
            ("var_keyword", signature.var_keyword),
            ("captures", signature.captures),
            ("yields", signature.yields),
            ("async", signature.is_async),
        ]);
        self.close_attributes();
        self.out.push_str(", ");
    }

    fn flags(&mut self, flags: &[(&str, bool)]) {
        for (name, _) in flags.iter().filter(|flag| flag.1) {
            put!(self, "{name}, ");
        }
    }

    fn counts(&mut self, counts: &[(&str, u32)]) {
        for (name, count) in counts.iter().filter(|count| count.1 != 0) {
            put!(self, "{name} = {count}, ");
        }
    }

    /// Replaces the separator after the last attribute.
    fn close_attributes(&mut self) {
        self.out.truncate(self.out.len() - ", ".len());
        self.out.push('}');
    }

    fn heap(&mut self, objects: &[ObjId]) {
        let heap = &self.module.heap;
        for (label, &object) in &heap.labels {
            self.out.push_str("  label ");
            self.string(label);
            self.out.push_str(" = ");
            self.object(object);
            self.out.push('\n');
        }
        if !heap.classes.is_empty() {
            self.out.push_str("  classes [");
            self.list(heap.classes.iter().copied(), Self::object);
            self.out.push_str("]\n");
        }
        for &object in objects {
            self.out.push_str("  ");
            self.object(object);
            match &heap.objects[object] {
                Object::Instance { class, words } => {
                    self.out.push_str(" = instance ");
                    self.object(*class);
                    self.out.push_str(" [");
                    self.list(words.iter().copied(), Self::constant);
                }
                Object::Tuple(items) => {
                    self.out.push_str(" = tuple [");
                    self.list(items.iter().copied(), Self::constant);
                }
                Object::List(items, storage) => {
                    put!(self, " = list {} [", spell(words::STORAGES, *storage));
                    self.list(items.iter().copied(), Self::constant);
                }
                Object::Dict(entries) => {
                    self.out.push_str(" = dict [");
                    self.list(entries, |printer, entry| {
                        printer.out.push('(');
                        printer.list([Const::Int(entry.hash), entry.key, entry.value], Self::constant);
                        printer.out.push(')');
                    });
                }
            }
            self.out.push_str("]\n");
        }
    }

    fn image(&mut self) {
        let image = &self.module.image;
        for funcs in image.table.chunks(4) {
            self.out.push_str("  table [");
            self.list(funcs.iter().copied(), Self::func);
            self.out.push_str("]\n");
        }
        for line in image.data.chunks(DATA_BYTES_PER_LINE) {
            self.out.push_str("  data \"");
            let digits = line.iter().flat_map(|byte| [byte >> 4, byte & 15]);
            self.out.extend(digits.filter_map(|digit| char::from_digit(digit.into(), 16)));
            self.out.push_str("\"\n");
        }
    }
}
