//! Generates the Python that reads a value of each type from a message, and that writes one.

use indexmap::IndexSet;
use pydm_wasm_runtime::boundary::{Constant, Function, Kind, Parameter, Shape, Type, request, tag};

use super::calls;
use super::source::{Code, quoted};
use crate::front::{Boundary, Flavor};

/// A set of tags.
const fn tags(list: &[u8]) -> u32 {
    let (mut bits, mut index) = (0, 0);
    while index < list.len() {
        bits |= 1 << list[index];
        index += 1;
    }
    bits
}

const INTS: u32 = tags(&[tag::INT, tag::BIG_INT]);
const BOOLS: u32 = tags(&[tag::FALSE, tag::TRUE]);
const ARRAYS: u32 = tags(&[tag::LIST, tag::TUPLE]);
const TABLES: u32 = tags(&[tag::DICT, tag::RECORD]);
const TEXT: u32 = tags(&[tag::STR]);

pub struct Codecs<'a> {
    boundary: &'a Boundary,
    /// The types that need a function to read them, and to write them.
    readers: IndexSet<Type>,
    writers: IndexSet<Type>,
    imports: IndexSet<String>,
    pub globals: Code,
}

impl<'a> Codecs<'a> {
    pub fn new(boundary: &'a Boundary) -> Self {
        let (readers, writers, imports, globals) = Default::default();
        Self { boundary, readers, writers, imports, globals }
    }

    /// The definitions that the expressions given out so far need.
    pub fn finish(mut self) -> Code {
        let (mut read, mut written) = (0, 0);
        loop {
            if let Some(ty) = self.readers.get_index(read).cloned() {
                let body = self.reader(&ty);
                self.globals.block(format!("def get_{read}()"), &body);
                read += 1;
            } else if let Some(ty) = self.writers.get_index(written).cloned() {
                let body = self.writer(&ty);
                self.globals.block(format!("def put_{written}(value)"), &body);
                written += 1;
            } else {
                self.imports.iter().for_each(|definition| _ = self.globals.add(definition));
                return self.globals;
            }
        }
    }

    /// An expression for the class of one of the interface's types.
    pub fn class(&mut self, index: usize) -> String {
        let home = &self.boundary.type_homes[index];
        let (module, name) = (&home.module, &home.name);
        self.imports
            .insert(format!("def class_{index}():\n    from {module} import {name} as found\n    return found"));
        format!("class_{index}()")
    }

    /// The library module that serves a type whose class is costly to link.
    fn helper(&mut self, ty: &Type) -> Option<&'static str> {
        let module = match ty {
            Type::Decimal => "_wire_decimal",
            Type::Date | Type::DateTime | Type::Time | Type::TimeDelta => "_wire_dates",
            _ => return None,
        };
        self.imports.insert(format!("def {module}():\n    import {module} as found\n    return found"));
        Some(module)
    }

    fn definition(&self, name: &str) -> (usize, &'a Shape, Flavor) {
        let types = &self.boundary.interface.types;
        let index = types.iter().position(|definition| definition.name == name).unwrap_or_default();
        (index, &types[index].shape, self.boundary.type_homes[index].flavor)
    }

    /// An expression that reads a value.
    pub fn get(&mut self, ty: &Type) -> String {
        match (ty, ty.range(), self.helper(ty)) {
            (_, Some((least, most)), _) => format!("wire.get_fixed('{ty}', {least}, {most})"),
            (_, _, Some(module)) => format!("{module}().get_{}()", ty.to_string().to_lowercase()),
            (Type::None, ..) => "wire.get_none()".into(),
            (Type::Bool | Type::Int | Type::Float | Type::Str | Type::Bytes, ..) => format!("wire.get_{ty}()"),
            (Type::F64, ..) => "wire.get_float('f64')".into(),
            (Type::F32, ..) => "wire.get_single()".into(),
            (Type::ByteArray, ..) => "bytearray(wire.get_bytes())".into(),
            (Type::TupleOf(item), ..) => format!("tuple({})", self.get(&Type::List(item.clone()))),
            (Type::FrozenSet(item), ..) => format!("frozenset({})", self.get(&Type::Set(item.clone()))),
            _ => format!("get_{}()", self.readers.insert_full(ty.clone()).0),
        }
    }

    /// A statement that writes a value.
    pub fn put(&mut self, ty: &Type, value: &str) -> String {
        match (ty, ty.range(), self.helper(ty)) {
            (_, Some((least, most)), _) => format!("wire.put_fixed({value}, '{ty}', {least}, {most})"),
            (_, _, Some(module)) => format!("{module}().put_{}({value})", ty.to_string().to_lowercase()),
            (Type::None, ..) => format!("wire.put_none({value})"),
            (Type::Bool | Type::Int | Type::Float | Type::Str | Type::Bytes, ..) => format!("wire.put_{ty}({value})"),
            (Type::F64, ..) => format!("wire.put_float({value})"),
            (Type::F32, ..) => format!("wire.put_single({value})"),
            (Type::ByteArray, ..) => format!("wire.put_bytes({value})"),
            _ => format!("put_{}({value})", self.writers.insert_full(ty.clone()).0),
        }
    }

    /// What a value without an annotation may be.
    fn dynamic(&self) -> Vec<Type> {
        let any = || Box::new(Type::Any);
        let scalars = [Type::None, Type::Bool, Type::Int, Type::Float, Type::Str];
        let others = [Type::List(any()), Type::TupleOf(any()), Type::Dict(any(), any()), Type::Set(any()), Type::Bytes];
        self.boundary.dynamic.iter().cloned().chain(scalars).chain(others).collect()
    }

    /// The tags that are a type's own, and those that it also accepts.
    fn tags_of(&self, ty: &Type) -> (u32, u32) {
        let of_constant = |constant: &Constant| match constant {
            Constant::Bool(_) => BOOLS,
            Constant::Int(_) => INTS,
            Constant::Str(_) => TEXT,
        };
        let numbers = INTS | tags(&[tag::FLOAT]);
        match ty {
            Type::Any => (u32::MAX >> 8, 0),
            Type::None => (tags(&[tag::ABSENT, tag::NONE]), 0),
            Type::Bool => (BOOLS, 0),
            Type::Float | Type::F32 | Type::F64 => (tags(&[tag::FLOAT]), INTS),
            Type::Str => (TEXT, 0),
            Type::Bytes | Type::ByteArray => (tags(&[tag::BYTES]), 0),
            Type::Decimal => (tags(&[tag::DECIMAL]), TEXT | INTS),
            Type::Date => (tags(&[tag::DATE]), TEXT | tags(&[tag::DATETIME])),
            Type::DateTime => (tags(&[tag::DATETIME]), TEXT),
            Type::Time => (tags(&[tag::TIME]), TEXT),
            Type::TimeDelta => (tags(&[tag::TIMEDELTA]), numbers),
            Type::Literal(values) => (values.iter().map(of_constant).fold(0, |all, one| all | one), 0),
            Type::Union(members) => {
                members.iter().map(|it| self.tags_of(it)).fold((0, 0), |a, b| (a.0 | b.0, a.1 | b.1))
            }
            Type::List(_) => (tags(&[tag::LIST, tag::FLOATS]), tags(&[tag::TUPLE, tag::BYTES])),
            Type::Tuple(_) => (tags(&[tag::TUPLE]), ARRAYS),
            Type::TupleOf(_) => (tags(&[tag::TUPLE]), tags(&[tag::LIST, tag::FLOATS, tag::BYTES])),
            Type::Set(_) | Type::FrozenSet(_) => (tags(&[tag::SET]), ARRAYS),
            Type::Dict(..) => (TABLES, 0),
            Type::Callable(..) => (tags(&[tag::CALLBACK]), 0),
            Type::Named(name) => match self.definition(name) {
                (_, Shape::Alias(meaning), _) => self.tags_of(meaning),
                (_, Shape::Record(_), flavor) => (TABLES, if flavor == Flavor::NamedTuple { ARRAYS } else { 0 }),
                (_, Shape::Enum(members), _) => (members.iter().fold(0, |all, it| all | of_constant(&it.1)), TEXT),
                (_, Shape::Flag(_), _) => (INTS, 0),
                (_, Shape::Class { .. }, _) => (tags(&[tag::HANDLE]), 0),
            },
            _ => (INTS, tags(&[tag::FLOAT])),
        }
    }

    fn reader(&mut self, ty: &Type) -> Code {
        let (expected, mut code) = (quoted(&ty.to_string()), Code::default());
        let open = |tags: u32| format!("wire.open_container({expected}, {tags})");
        let items = |read: String, tags: u32| {
            let mut step = Code::default();
            step.on_mismatch(&Code::of(read), "wire.refuse_at(mismatch, index)");
            let mut all = Code::default();
            all.block(format!("for index in range({})", open(tags)), &step).add("return items");
            all
        };
        match ty {
            Type::Any => {
                let is_copied = |ty: &Type| matches!(ty, Type::Named(name) if !matches!(self.definition(name).1, Shape::Class { .. }));
                let members: Vec<Type> = self.dynamic().into_iter().filter(|ty| !is_copied(ty)).collect();
                return self.read_union(&members, "a value that can cross", false);
            }
            Type::Union(members) => return self.read_union(members, &ty.to_string(), true),
            Type::Literal(values) => {
                return read_constants(values.iter().map(|it| (it.clone(), it.to_string())).collect(), &[]);
            }
            Type::List(item) => {
                code.add("items = []");
                let packed = |tag: u8, read: &str| {
                    format!("for _ in range({}):\n    items.append({read})\nreturn items", open(1 << tag))
                };
                let is_real = matches!(**item, Type::Float | Type::F64 | Type::F32);
                let single =
                    |read: &str| if **item == Type::F32 { format!("wire.nearest_single({read})") } else { read.into() };
                if is_real || **item == Type::Any {
                    code.when("wire.peek() == wire.FLOATS", packed(tag::FLOATS, &single("wire.read_float()")));
                }
                if is_real || **item == Type::Int || item.range().is_some_and(|range| range.1 >= 0xff) {
                    let byte = if is_real { "wire.read_byte() + 0.0" } else { "wire.read_byte()" };
                    code.when("wire.peek() == wire.BYTES", packed(tag::BYTES, byte));
                }
                code.add(items(format!("items.append({})", self.get(item)), ARRAYS).text());
            }
            Type::Set(item) => {
                let read = items(format!("items.add({})", self.get(item)), ARRAYS | tags(&[tag::SET]));
                code.add("items = set()").add(read.text());
            }
            Type::Tuple(parts) => {
                let complaint = quoted(&format!(" must have {} items", parts.len()));
                code.when(format!("{} != {}", open(ARRAYS), parts.len()), format!("wire.refuse({complaint})"));
                for (index, part) in parts.iter().enumerate() {
                    let read = Code::of(format!("a{index} = {}", self.get(part)));
                    code.on_mismatch(&read, format!("wire.refuse_inside(mismatch, '[{index}]')"));
                }
                code.add(format!(
                    "return ({})",
                    (0..parts.len()).map(|index| format!("a{index}, ")).collect::<String>()
                ));
            }
            Type::Dict(key, value) => {
                let mut read_key = self.get(key);
                if **key == Type::Int {
                    code.add("is_record = wire.peek() == wire.RECORD");
                    read_key = format!("wire.get_int_key() if is_record else {read_key}");
                }
                let mut step = Code::default();
                step.on_mismatch(
                    &Code::of(format!("key = {read_key}")),
                    "wire.refuse_inside(mismatch, ' has a key that')",
                );
                step.on_mismatch(&Code::of(format!("items[key] = {}", self.get(value))), at_key(key));
                code.add("items = {}").block(format!("for _ in range({})", open(TABLES)), &step).add("return items");
            }
            Type::Callable(parameters, result) => {
                let values: Vec<String> = (0..parameters.len()).map(|index| format!("a{index}")).collect();
                let parameter = |(ty, number): (&Type, u32)| Parameter {
                    name: number.to_string(),
                    ty: ty.clone(),
                    ..Parameter::default()
                };
                let parameters = parameters.iter().zip(1..).map(parameter).collect();
                let function =
                    Function { name: "callback".into(), parameters, result: (**result).clone(), ..Function::default() };
                let body = calls::request(self, &function, &values, request::CALLBACK, "token[0]");
                code.add("token = calls.adopt_callback('a function')");
                code.block(format!("def callback({})", values.join(", ")), &body).add("return callback");
            }
            Type::Named(name) => return self.read_named(name),
            _ => _ = code.add(format!("return {}", self.get(ty))),
        }
        code
    }

    /// Tries the members whose own tag the value has, in order, and then those that accept it.
    fn read_union(&mut self, members: &[Type], expected: &str, converts: bool) -> Code {
        let own = members.iter().map(|member| (member, self.tags_of(member).0));
        let accepted = members.iter().map(|member| (member, self.tags_of(member).1 & !self.tags_of(member).0));
        let tries: Vec<(&Type, u32)> = own.chain(accepted.filter(|it| converts && it.1 != 0)).collect();
        let mut code = Code::of("tag, start = wire.peek(), wire.tell()");
        for (index, &(member, bits)) in tries.iter().enumerate() {
            let (read, mut body) = (Code::of(format!("return {}", self.get(member))), Code::default());
            let later = tries[index + 1..].iter().fold(0, |all, it| all | it.1);
            let earlier = tries[..index].iter().fold(0, |all, it| all | it.1);
            // The complaint of the only member that could fit says more than the union's would.
            if bits & (later | earlier) == 0 {
                body = read;
            } else {
                body.on_mismatch(&read, "wire.seek(start)");
            }
            code.block(format!("if {bits} >> tag & 1"), &body);
        }
        let all = tries.iter().fold(0, |all, it| all | it.1);
        code.when(
            format!("{all} >> tag & 1"),
            format!("wire.refuse({})", quoted(&format!(" does not fit {expected}"))),
        );
        code.add(format!("wire.wrong_tag({}, wire.read_byte())", quoted(expected)));
        code
    }

    fn read_named(&mut self, name: &str) -> Code {
        let ((index, shape, flavor), expected, mut code) = (self.definition(name), quoted(name), Code::default());
        match shape {
            Shape::Alias(meaning) => _ = code.add(format!("return {}", self.get(meaning))),
            Shape::Enum(members) => {
                let class = self.class(index);
                let by_value = members.iter().map(|(name, value)| (value.clone(), format!("{class}.{name}")));
                let by_name = members.iter().map(|(name, _)| (Constant::Str(name.clone()), format!("{class}.{name}")));
                return read_constants(by_value.collect(), &by_name.collect::<Vec<_>>());
            }
            Shape::Flag(_) => {
                code.block("try", &Code::of(format!("return {}(wire.get_int({expected}))", self.class(index))));
                code.block("except ValueError", &Code::of(format!("wire.refuse(' is not a valid ' + {expected})")));
            }
            Shape::Class { .. } => {
                code.add(format!("kind = wire.open_container({expected}, {})", 1 << tag::HANDLE));
                for (kind, other) in self.boundary.interface.types.iter().enumerate() {
                    let action = match &other.shape {
                        Shape::Class { ancestors, .. } if kind == index || ancestors.iter().any(|it| it == name) => {
                            format!("return wire.held_instance(instances_{kind}, {expected})")
                        }
                        Shape::Class { .. } => format!("wire.wrong_class({expected}, {})", quoted(&other.name)),
                        _ => continue,
                    };
                    code.when(format!("kind == {kind}"), action);
                }
                code.add(format!("wire.wrong_tag({expected}, wire.HANDLE)"));
            }
            Shape::Record(fields) => return self.read_record(index, fields, flavor, &expected),
        }
        code
    }

    fn read_record(&mut self, index: usize, fields: &[Parameter], flavor: Flavor, expected: &str) -> Code {
        let (mut code, mut choice, mut accepted) = (Code::default(), Code::default(), TABLES);
        for (number, field) in fields.iter().enumerate() {
            let read = match field.kind {
                Kind::Computed => "wire.skip_value()".into(),
                _ => format!("a{number} = {}", self.get(&field.ty)),
            };
            code.add(format!("a{number} = UNBOUND"));
            choice.when(format!("key == {}", quoted(&field.name)), format!("{read}\ncontinue"));
        }
        let mut step = Code::of("key = wire.get_str()");
        if flavor == Flavor::NamedTuple {
            accepted |= ARRAYS;
            let names: String = fields.iter().map(|field| quoted(&field.name) + ", ").collect();
            code.add(format!("is_array = {ARRAYS} >> wire.peek() & 1"));
            step = Code::of(format!(
                "key = ({names}'...',)[min(index, {})] if is_array else wire.get_str()",
                fields.len()
            ));
        }
        step.on_mismatch(&choice, "wire.refuse_inside(mismatch, '.' + key)");
        step.add("wire.refuse(\" has the unknown field '\" + key + \"'\")");
        code.block(format!("for index in range(wire.open_container({expected}, {accepted}))"), &step);
        for (number, field) in
            fields.iter().enumerate().filter(|it| it.1.default.is_none() && it.1.kind != Kind::Computed)
        {
            code.when(
                format!("a{number} is UNBOUND"),
                format!("wire.refuse({})", quoted(&format!(".{} is missing", field.name))),
            );
        }
        if flavor == Flavor::TypedDict {
            code.add("table = {}");
            for (number, field) in fields.iter().enumerate() {
                code.when(format!("a{number} is not UNBOUND"), format!("table[{}] = a{number}", quoted(&field.name)));
            }
            code.add("return table");
        } else {
            let made = calls::call(&mut code, &self.class(index), fields);
            code.add(format!("return {made}"));
        }
        code
    }

    /// A test that `value` passes if it may be of this type, and the place of that test among others.
    fn guard(&mut self, ty: &Type) -> (u8, String) {
        let any_of = |classes: &[&str]| {
            classes.iter().map(|it| format!("is_instance(value, {it})")).collect::<Vec<_>>().join(" or ")
        };
        match (ty, self.helper(ty)) {
            (Type::Date, Some(module)) => (2, any_of(&[&format!("{module}().{ty}")])),
            (_, Some(module)) => (1, any_of(&[&format!("{module}().{ty}")])),
            (Type::None, _) => (0, "value is None".into()),
            (Type::Bool, _) => (2, "has_type(value, bool)".into()),
            (Type::Float | Type::F32 | Type::F64, _) => (4, any_of(&["float", "int"])),
            (Type::Str, _) => (3, any_of(&["str"])),
            (Type::Bytes | Type::ByteArray, _) => (3, "is_bytes_like(value)".into()),
            (Type::List(_), _) => (4, any_of(&["list", "tuple"])),
            (Type::Tuple(_) | Type::TupleOf(_), _) => (3, any_of(&["tuple"])),
            (Type::Set(_) | Type::FrozenSet(_), _) => (3, any_of(&["set", "frozenset"])),
            (Type::Dict(..), _) => (3, any_of(&["dict"])),
            (Type::Literal(_), _) => (2, any_of(&["str", "int"])),
            (Type::Named(name), _) => match self.definition(name) {
                (_, Shape::Alias(_), _) => (5, "True".into()),
                (.., Flavor::TypedDict) => (2, any_of(&["dict"])),
                (index, ..) => (1, any_of(&[&self.class(index)])),
            },
            _ => (3, any_of(&["int"])),
        }
    }

    fn writer(&mut self, ty: &Type) -> Code {
        let (expected, mut code) = (quoted(&ty.to_string()), Code::default());
        let refuse = format!("wire.wrong_value({expected}, value)");
        let each = |code: &mut Code, tag: &str, header: &str, step: &mut Code| {
            code.add(format!("at, count = wire.begin_container({tag}), 0"));
            code.block(header, step.add("count += 1")).add("wire.end_container(at, count)");
        };
        match ty {
            Type::Any => return self.write_union(&self.dynamic(), "a value that can cross"),
            Type::Union(members) => return self.write_union(members, &ty.to_string()),
            Type::Literal(values) => {
                for value in values {
                    let class = match value {
                        Constant::Bool(_) => "has_type(value, bool)",
                        Constant::Int(_) => "is_instance(value, int) and not has_type(value, bool)",
                        Constant::Str(_) => "is_instance(value, str)",
                    };
                    code.when(format!("{class} and value == {value}"), format!("return {}", write_constant(value)));
                }
                code.add(format!("wire.refuse({})", quoted(&one_of(values))));
            }
            Type::List(item) | Type::TupleOf(item) | Type::Set(item) | Type::FrozenSet(item) => {
                let (tag, write) = match (ty, &**item) {
                    (Type::List(_), Type::Float | Type::F64) => {
                        ("wire.FLOATS", "wire.write_float(wire.checked_float(item))".into())
                    }
                    (Type::List(_), _) => ("wire.LIST", self.put(item, "item")),
                    (Type::TupleOf(_), _) => ("wire.TUPLE", self.put(item, "item")),
                    _ => ("wire.SET", self.put(item, "item")),
                };
                // `Iterable[T]` and the like are lists here.
                code.when("is_instance(value, str) or not has_special(value, '__iter__')", refuse);
                let mut step = Code::default();
                each(
                    &mut code,
                    tag,
                    "for item in value",
                    step.on_mismatch(&Code::of(write), "wire.refuse_at(mismatch, count)"),
                );
            }
            Type::Tuple(parts) => {
                code.when("not is_instance(value, tuple) and not is_instance(value, list)", refuse);
                code.when(
                    format!("len(value) != {}", parts.len()),
                    format!("wire.refuse(' must have {} items')", parts.len()),
                );
                code.add(format!("wire.end_container(wire.begin_container(wire.TUPLE), {})", parts.len()));
                for (index, part) in parts.iter().enumerate() {
                    let write = Code::of(self.put(part, &format!("value[{index}]")));
                    code.on_mismatch(&write, format!("wire.refuse_inside(mismatch, '[{index}]')"));
                }
            }
            Type::Dict(key, item) => {
                code.when("not has_special(value, 'items')", refuse);
                code.add(format!(
                    "tag = wire.{}",
                    if self.boundary.interface.has_text_keys(key) { "RECORD" } else { "DICT" }
                ));
                if **key == Type::Any {
                    code.add("tag = wire.RECORD\nfor key in value:\n    if not is_instance(key, str):\n        tag = wire.DICT");
                }
                let mut step = Code::default();
                step.on_mismatch(&Code::of(self.put(key, "key")), "wire.refuse_inside(mismatch, ' has a key that')");
                step.on_mismatch(&Code::of(self.put(item, "item")), at_key(key));
                each(&mut code, "tag", "for key, item in value.items()", &mut step);
            }
            Type::Named(name) => return self.write_named(ty, name, &refuse),
            Type::Callable(..) => _ = code.add(refuse),
            _ => _ = code.add(self.put(ty, "value")),
        }
        code
    }

    fn write_union(&mut self, members: &[Type], expected: &str) -> Code {
        let mut code = Code::default();
        if let [Type::None, other] | [other, Type::None] = members {
            code.when("value is None", "return wire.put_none(None)").add(self.put(other, "value"));
            return code;
        }
        let mut tries: Vec<_> = members.iter().map(|member| (self.guard(member), member)).collect();
        tries.sort_by_key(|it| it.0.0);
        code.add("start = wire.tell()");
        for (index, ((_, guard), member)) in tries.iter().enumerate() {
            let (write, mut body) = (Code::of(format!("return {}", self.put(member, "value"))), Code::default());
            let is_shared = |later: &((u8, String), &Type)| later.0.1 == *guard || later.0.1 == "True";
            if matches!(member, Type::Literal(_)) || tries[index + 1..].iter().any(is_shared) {
                body.on_mismatch(&write, "wire.seek(start)");
            } else {
                body = write;
            }
            code.block(format!("if {guard}"), &body);
        }
        code.add(format!("wire.wrong_value({}, value)", quoted(expected)));
        code
    }

    fn write_named(&mut self, ty: &Type, name: &str, refuse: &str) -> Code {
        let ((index, shape, flavor), mut code) = (self.definition(name), Code::default());
        code.when(format!("not ({})", self.guard(ty).1), refuse);
        match shape {
            Shape::Alias(meaning) => _ = code.add(self.put(meaning, "value")),
            Shape::Enum(members) => {
                for (name, constant) in members {
                    code.when(
                        format!("value is {}.{name}", self.class(index)),
                        format!("return {}", write_constant(constant)),
                    );
                }
                code.add("wire.refuse(' is not a member that the source lists')");
            }
            Shape::Flag(_) => _ = code.add("wire.put_int(value.value)"),
            Shape::Class { .. } => {
                let types = self.boundary.interface.types.iter().enumerate();
                let kinds = types.filter_map(|(kind, other)| match &other.shape {
                    Shape::Class { ancestors, .. } if ancestors.iter().any(|it| it == name) => {
                        Some((ancestors.len(), kind))
                    }
                    _ => None,
                });
                let mut kinds: Vec<_> = kinds.collect();
                kinds.sort_unstable();
                let put = |kind| format!("return wire.put_handle({kind}, instances_{kind}, value)");
                for (_, kind) in kinds.into_iter().rev() {
                    code.when(format!("is_instance(value, {})", self.class(kind)), put(kind));
                }
                code.add(put(index));
            }
            Shape::Record(fields) => {
                code.add("at, count = wire.begin_container(wire.RECORD), 0");
                for field in fields {
                    let (key, step) = (quoted(&field.name), quoted(&format!(".{}", field.name)));
                    let item = if flavor == Flavor::TypedDict {
                        format!("value[{key}]")
                    } else {
                        format!("value.{}", field.name)
                    };
                    let mut write = Code::of(format!("wire.put_str({key})\ncount += 1"));
                    write.on_mismatch(
                        &Code::of(self.put(&field.ty, &item)),
                        format!("wire.refuse_inside(mismatch, {step})"),
                    );
                    if flavor != Flavor::TypedDict {
                        code.add(write.text());
                    } else if field.default.is_some() {
                        code.block(format!("if {key} in value"), &write);
                    } else {
                        code.when(format!("{key} not in value"), format!("wire.refuse({step} + ' is missing')"))
                            .add(write.text());
                    }
                }
                code.add("wire.end_container(at, count)");
            }
        }
        code
    }
}

fn at_key(key: &Type) -> &'static str {
    match key {
        Type::Str => "wire.refuse_inside(mismatch, \"['\" + key + \"']\")",
        Type::Int => "wire.refuse_at(mismatch, key)",
        _ => "wire.refuse_inside(mismatch, ' has a value that')",
    }
}

fn one_of<'a>(values: impl IntoIterator<Item = &'a Constant>) -> String {
    format!(" must be one of {}", values.into_iter().map(Constant::to_string).collect::<Vec<_>>().join(", "))
}

fn write_constant(constant: &Constant) -> String {
    match constant {
        Constant::Bool(_) => format!("wire.put_bool({constant})"),
        Constant::Int(_) => format!("wire.put_int({constant})"),
        Constant::Str(_) => format!("wire.put_str({constant})"),
    }
}

/// Reads one of some constants, and gives the expression beside it. A complaint does not list the `others`.
fn read_constants(listed: Vec<(Constant, String)>, others: &[(Constant, String)]) -> Code {
    let mut code = Code::of("tag = wire.peek()");
    let kinds = [
        (BOOLS, "bool", Constant::Bool(false)),
        (INTS, "int", Constant::Int(0)),
        (TEXT, "str", Constant::Str(String::new())),
    ];
    for (bits, class, sample) in kinds {
        let is_kind = |it: &&(Constant, String)| std::mem::discriminant(&it.0) == std::mem::discriminant(&sample);
        let mut body = Code::of(format!("value = wire.get_{class}()"));
        let cases = listed.iter().chain(others).filter(is_kind);
        for (constant, meaning) in cases.clone() {
            body.when(format!("value == {constant}"), format!("return {meaning}"));
        }
        if cases.count() > 0 {
            code.block(format!("if {bits} >> tag & 1"), &body);
        }
    }
    code.add(format!("wire.refuse({})", quoted(&one_of(listed.iter().map(|it| &it.0)))));
    code
}
