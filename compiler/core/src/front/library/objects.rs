//! The heap objects for the core's classes, functions and constants.

use pydm_wasm_runtime::abi;
use rustc_hash::FxHashMap;
use rustpython_parser::ast::Expr;

use super::classes::{Class, Member, Role};
use super::constants::unwrap_method;
use super::{Core, Symbol};
use crate::front::literal::Literal;
use crate::front::testing::EXAMPLES_MARK;
use crate::ir::{CORE_PREFIX, Const, DictEntry, FuncId, Heap, Module, Object, Signature};

/// The `Code` instance for a function. The library must be installed.
pub fn code_object(module: &mut Module, func: FuncId, signature: &Signature, module_name: &str) -> Const {
    use abi::signature::*;
    let heap = &mut module.heap;
    let flag = |is_set: bool, bit: i64| if is_set { bit } else { 0 };
    let flags = flag(signature.var_positional, VAR_POSITIONAL)
        | flag(signature.var_keyword, VAR_KEYWORD)
        | flag(signature.captures, CAPTURES)
        | flag(signature.yields, YIELDS)
        | flag(signature.is_async, ASYNC)
        | i64::from(signature.line) << LINE_SHIFT;
    let is_plain = signature.parameters.len() == signature.positional as usize;
    let exact = if is_plain { i64::from(signature.positional) + flag(signature.captures, EXACT_CAPTURES) } else { -1 };
    let names = signature.parameters.iter().map(|name| heap.str(name)).collect();
    let words = words(&[
        (ENTRY, Const::Func(func)),
        (EXACT, Const::Int(exact)),
        (POSITIONAL, Const::Int(signature.positional.into())),
        (POSITIONAL_ONLY, Const::Int(signature.positional_only.into())),
        (KEYWORD_ONLY, Const::Int(signature.keyword_only.into())),
        (FLAGS, Const::Int(flags)),
        (PARAMETERS, heap.add(Object::Tuple(names))),
        (NAME, heap.str(&signature.name)),
        (QUALNAME, heap.str(&signature.qualname)),
        // A function that a doctest defines belongs to the module that the docstring is in.
        (MODULE, heap.str(module_name.split(EXAMPLES_MARK).next().unwrap_or_default())),
        (DOC, signature.doc.map_or(Const::None, Const::Str)),
    ]);
    let class = heap.labels.get("class.code").copied().map(Const::Obj);
    instance(heap, class, words)
}

fn words(indexed: &[(u32, Const)]) -> Vec<Const> {
    let mut words = vec![Const::Unbound; indexed.iter().map(|&(index, _)| index as usize + 1).max().unwrap_or(0)];
    for &(index, value) in indexed {
        words[index as usize] = value;
    }
    words
}

/// Pads the words to the class's size. Unbound if the library lacks the class.
fn instance(heap: &mut Heap, class: Option<Const>, mut words: Vec<Const>) -> Const {
    let Some(class) = class.and_then(Const::as_obj) else { return Const::Unbound };
    let size = heap.word(class, abi::class::SIZE).as_int().unwrap_or(0) as usize;
    words.resize(size.max(words.len()), Const::Unbound);
    heap.add(Object::Instance { class, words })
}

fn entries(heap: &mut Heap, items: Vec<(&str, Const)>) -> Object {
    let entry = |(key, value): (&str, Const)| DictEntry {
        hash: abi::text::hash(key.chars().map(u32::from)).into(),
        key: heap.str(key),
        value,
    };
    Object::Dict(items.into_iter().map(entry).collect())
}

fn dict(heap: &mut Heap, items: Vec<(&str, Const)>) -> Const {
    let object = entries(heap, items);
    heap.add(object)
}

pub struct Objects<'a> {
    pub core: &'a Core,
    pub made: &'a mut FxHashMap<String, Const>,
    pub module: &'a mut Module,
}

impl Objects<'_> {
    pub fn install(&mut self) {
        let (classes, heap) = (&self.core.classes, &mut self.module.heap);
        // Classes refer to each other, so all get their places first, and their members last.
        let objects: Vec<_> = classes.iter().map(|_| heap.objects.push(Object::Tuple(Vec::new()))).collect();
        let Some(metaclass) = classes.iter().position(|class| class.code == abi::code::TYPE) else { return };
        let mut dicts = Vec::new();
        for (class, &object) in classes.iter().zip(&objects) {
            use abi::class::*;
            let tuple = |indices: &[usize]| Object::Tuple(indices.iter().map(|&at| Const::Obj(objects[at])).collect());
            let name = heap.str(&class.marker.name);
            let slots = class.marker.has_dict.then_some((".dict", Const::Int(class.fields.len() as i64)));
            let members = heap.objects.push(Object::Dict(Vec::new()));
            let mut words = words(&[
                (NAME, name),
                (MRO, heap.add(tuple(&class.mro))),
                (DICT, Const::Obj(members)),
                (SLOTS, dict(heap, slots.into_iter().collect())),
                (SIZE, Const::Int(class.size() as i64)),
                (CODE, Const::Int(class.code.into())),
                (FLAGS, Const::Int(if class.marker.is_final { BUILTIN | FINAL } else { BUILTIN })),
                (BASES, heap.add(tuple(&class.bases))),
                (QUALNAME, name),
                (LAYOUT, Const::Obj(objects[class.layout])),
                (MODULE, heap.str(&class.marker.module)),
            ]);
            words.resize(words.len().max(classes[metaclass].size()), Const::Unbound);
            heap.objects[object] = Object::Instance { class: objects[metaclass], words };
            heap.labels.insert(format!("class.{}", class.marker.name), object);
            heap.classes.push(object);
            self.made.insert(class.core_name.clone(), Const::Obj(object));
            dicts.push(members);
        }
        for (class, object) in classes.iter().zip(dicts) {
            let members = class.members.iter().map(|(key, member)| (&**key, self.member(class, key, member))).collect();
            self.module.heap.objects[object] = entries(&mut self.module.heap, members);
        }
    }

    pub fn resolve(&mut self, name: &str) -> Option<Const> {
        if let Some(&made) = self.made.get(name) {
            return Some(made);
        }
        let core = self.core;
        let value = match core.symbols.get(name)? {
            Symbol::Function => self.function(name, "BuiltinFunction", None),
            Symbol::Unbound => Const::Unbound,
            Symbol::Constant { file, value, variable } => {
                let class = core.instantiated(*file, value);
                let mut value = match class {
                    Some(class) => self.instance(&core.classes[class].core_name, Vec::new()),
                    None => self.constant(*file, value),
                };
                if *variable {
                    value = self.instance("Cell", vec![value]);
                }
                if let Some(object) = value.as_obj().filter(|_| *variable || class.is_some()) {
                    self.module.heap.labels.insert(format!("core.{name}"), object);
                }
                value
            }
            _ => return None,
        };
        self.made.insert(name.into(), value);
        Some(value)
    }

    fn instance(&mut self, class: &str, words: Vec<Const>) -> Const {
        instance(&mut self.module.heap, self.made.get(class).copied(), words)
    }

    /// Loading has checked that it is one.
    fn constant(&mut self, file: usize, expression: &Expr) -> Const {
        self.core.evaluate(file, expression).map_or(Const::Unbound, |literal| self.literal(&literal))
    }

    fn literal(&mut self, literal: &Literal) -> Const {
        match literal {
            Literal::Core(name) => self.resolve(name),
            Literal::Tuple(items) => {
                let items = items.iter().map(|item| self.literal(item)).collect();
                Some(self.module.heap.add(Object::Tuple(items)))
            }
            _ => literal.intern(&mut self.module.heap),
        }
        .unwrap_or(Const::Unbound)
    }

    fn member(&mut self, class: &Class, name: &str, member: &Member) -> Const {
        let (role, key) = match member {
            Member::Function(role, key) => (*role, key.clone()),
            Member::Constant(file, value) => {
                match (unwrap_method(value).0, self.core.evaluate(*file, unwrap_method(value).1)) {
                    (wrapper, Ok(Literal::Core(key))) if self.core.functions.contains_key(&key) => {
                        match (wrapper, name) {
                            (Some("classmethod"), _) | (_, "__class_getitem__" | "__init_subclass__") => {
                                (Role::Class, key)
                            }
                            (Some(_), _) | (_, "__new__") => (Role::Static, key),
                            _ => (Role::Method, key),
                        }
                    }
                    _ => return self.constant(*file, value),
                }
            }
        };
        let owner = Some((class, name));
        let kind = if role == Role::Method { "MethodDescriptor" } else { "BuiltinFunction" };
        let function = self.function(&key, kind, owner);
        match role {
            Role::Method | Role::Static => function,
            Role::Class => self.instance("ClassMethod", vec![function]),
            Role::Getter => {
                let setter = match class.members.get(&format!(".set_{name}")) {
                    Some(Member::Function(_, setter)) => self.function(setter, kind, owner),
                    _ => Const::None,
                };
                let name = self.module.heap.str(name);
                self.instance("Getter", vec![function, setter, name])
            }
        }
    }

    /// An instance of the class `kind` for a core function, which is only declared. `owner` has it as a member.
    fn function(&mut self, key: &str, kind: &str, owner: Option<(&Class, &str)>) -> Const {
        use abi::function::*;
        let definition = &self.core.functions[key];
        let def = definition.def();
        let name = owner.map_or(&*definition.name, |(_, name)| name);
        let qualname = owner.map_or(name.into(), |(class, _)| format!("{}.{name}", class.marker.name));
        let signature = Signature { name: name.into(), qualname, ..def.signature() };
        let func = self.module.declare(&format!("{CORE_PREFIX}{key}"));
        let code = code_object(self.module, func, &signature, &definition.module);
        let defaults = def.positional().filter_map(|parameter| parameter.default.as_deref());
        let defaults: Vec<_> = defaults.map(|default| self.constant(definition.file, default)).collect();
        let keywords = def.arguments.kwonlyargs.iter().filter_map(|parameter| {
            Some((&*parameter.def.arg, self.constant(definition.file, parameter.default.as_deref()?)))
        });
        let keywords: Vec<_> = keywords.collect();
        let heap = &mut self.module.heap;
        let words = words(&[
            (CODE, code),
            (DEFAULTS, if defaults.is_empty() { Const::None } else { heap.add(Object::Tuple(defaults)) }),
            (KEYWORD_DEFAULTS, if keywords.is_empty() { Const::None } else { dict(heap, keywords) }),
            (ANNOTATE, Const::None),
            (DICT, Const::Unbound),
        ]);
        self.instance(kind, words)
    }
}
