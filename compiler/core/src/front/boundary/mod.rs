//! Reads a library's boundary from its source: what it exports, what it imports, and the types that cross.

mod annotations;
mod classes;
mod names;

use std::ops::Range;

use indexmap::IndexMap;
use pydm_wasm_runtime::boundary::{Definition, Function, Interface, Kind, Parameter, Shape, Type};
use rustpython_parser::ast::{self, Expr, Ranged, Stmt};

use self::names::{Unit, Units};
use super::syntax::{self, Body, Def};
use crate::Diagnostic;
use crate::ir::Module;

/// The names that the generated JavaScript has for itself. A module with `then` could not be imported dynamically.
const RESERVED: [&str; 4] = ["initSync", "setHost", "PythonError", "then"];

type Result<T> = std::result::Result<T, Diagnostic>;

/// A global of one of the user's modules.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Home {
    pub module: String,
    pub name: String,
    pub flavor: Flavor,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Flavor {
    Ordinary,
    TypedDict,
    NamedTuple,
}

#[derive(Clone, Default)]
pub struct Boundary {
    pub interface: Interface,
    /// By index in the interface's `functions`.
    pub function_homes: Vec<Home>,
    /// By index in its `types`.
    pub type_homes: Vec<Home>,
    /// What a value of type `Any` may be, besides the built-in types.
    pub dynamic: Vec<Type>,
}

struct Reader<'a> {
    units: &'a Units,
    found: Boundary,
    /// The main module marks nothing, so all that is public in it counts as marked.
    exports_all: bool,
    /// The aliases that are being expanded.
    expanding: Vec<Home>,
    depth: usize,
    steps: usize,
}

/// Where an annotation stands.
#[derive(Clone)]
struct Place<'a> {
    unit: &'a Unit,
    /// What `Self` means.
    class: Option<Type>,
    type_parameters: Vec<String>,
    /// The string that the annotation was written in.
    quoted: Option<Range<usize>>,
}

impl<'a> Place<'a> {
    fn new(unit: &'a Unit) -> Self {
        Self { unit, class: None, type_parameters: Vec::new(), quoted: None }
    }

    fn with_parameters(&self, parameters: &[ast::TypeParam]) -> Self {
        let mut place = self.clone();
        place.type_parameters.extend(parameters.iter().map(|it| syntax::TypeParameter::from(it).name.to_string()));
        place
    }

    fn refuse(&self, node: &impl Ranged, title: String, help: &str) -> Diagnostic {
        let range = self.quoted.clone().unwrap_or_else(|| node.range().into());
        self.unit.file.mark(Diagnostic::unsupported(title), range).help(help)
    }
}

fn home(unit: &Unit, name: &str) -> Home {
    Home { module: unit.name.clone(), name: name.into(), flavor: Flavor::Ordinary }
}

fn documentation(body: &[Stmt]) -> String {
    let points = syntax::code_points(&syntax::docstring(body).unwrap_or_default());
    let text: String = points.into_iter().map(|it| char::from_u32(it).unwrap_or(char::REPLACEMENT_CHARACTER)).collect();
    text.trim().into()
}

fn def_of(statement: &Stmt) -> Option<Def<'_>> {
    statement.as_function_def_stmt().map(Def::from).or_else(|| statement.as_async_function_def_stmt().map(Def::from))
}

/// `module` is `parsed`.
pub fn read(module: &Module, main_package: &str) -> std::result::Result<Boundary, Vec<Diagnostic>> {
    let units = Units::of(module, main_package);
    let Some(main) = units.0.first() else { return Ok(Boundary::default()) };
    let is_marked = |statement: &&Stmt| match statement {
        Stmt::ClassDef(class) => units.any_is(main, &class.decorator_list, "export"),
        _ => def_of(statement).is_some_and(|def| units.any_is(main, def.decorators, "export")),
    };
    let exports_all = !main.statements().iter().any(is_marked);
    let mut reader =
        Reader { units: &units, found: Boundary::default(), exports_all, expanding: Vec::new(), depth: 0, steps: 0 };
    reader.found.interface.doc = documentation(main.body());
    let mut faults = Vec::new();
    for unit in units.0.iter().filter(|unit| unit.name == main.name || unit.file.text.contains("pydm_wasm")) {
        let takes_all = exports_all && unit.name == main.name;
        let mut definitions = IndexMap::new();
        for statement in unit.statements() {
            let name = def_of(statement).map(|def| def.name).or(statement.as_class_def_stmt().map(|it| &*it.name));
            definitions.extend(name.map(|name| (name, statement)));
        }
        for (name, statement) in definitions {
            faults.extend(reader.definition(unit, statement, takes_all && !name.starts_with('_')).err());
        }
    }
    faults.dedup();
    if !faults.is_empty() {
        return Err(faults);
    }
    reader.find_dynamic(main);
    let Interface { functions, types, .. } = &reader.found.interface;
    if functions.is_empty() && types.iter().all(|definition| definition.members().is_empty()) {
        let error = Diagnostic::invalid(format!("{} exports nothing", main.file.name));
        return Err(vec![error.help("define a public function, or mark one with `pydm_wasm.export`")]);
    }
    Ok(reader.found)
}

impl<'a> Reader<'a> {
    fn definition(&mut self, unit: &'a Unit, statement: &'a Stmt, is_public: bool) -> Result<()> {
        let place = Place::new(unit);
        if let Stmt::ClassDef(class) = statement {
            if self.units.any_is(unit, &class.decorator_list, "export") {
                self.class(unit, class)?;
            } else if is_public && self.is_annotated_class(unit, class) {
                self.attempt(|reader| reader.class(unit, class));
            }
            return Ok(());
        }
        let Some(def) = def_of(statement) else { return Ok(()) };
        if self.units.any_is(unit, def.decorators, "host") {
            let function = self.signature(&place, def, false, true)?;
            if self.found.interface.hosts.iter().any(|other| other.name == def.name) {
                return Err(self.taken(&place, def.name, statement));
            }
            self.found.interface.hosts.push(function);
        } else if is_public || self.units.any_is(unit, def.decorators, "export") {
            let mut function = self.signature(&place, def, false, false)?;
            function.plain = is_plain(&function);
            let is_wasms = matches!(def.name, "memory" | "_initialize") || def.name.starts_with("pydm_");
            if self.is_taken(def.name) || function.plain && is_wasms {
                return Err(self.taken(&place, def.name, statement));
            }
            self.found.interface.functions.push(function);
            self.found.function_homes.push(home(unit, def.name));
        }
        Ok(())
    }

    /// Does something that may fail without being an error, and undoes it if it does.
    fn attempt<T>(&mut self, action: impl FnOnce(&mut Self) -> Result<T>) -> Option<T> {
        let known = self.found.type_homes.len();
        let outcome = action(self).ok();
        if outcome.is_none() {
            self.found.interface.types.truncate(known);
            self.found.type_homes.truncate(known);
        }
        outcome
    }

    fn is_taken(&self, name: &str) -> bool {
        let interface = &self.found.interface;
        RESERVED.contains(&name)
            || interface.definition(name).is_some()
            || interface.functions.iter().any(|function| function.name == name)
    }

    fn taken(&self, place: &Place, name: &str, statement: &Stmt) -> Diagnostic {
        let start: usize = statement.start().into();
        let at = place.unit.file.text[start..].find(&format!(" {name}")).map_or(start, |offset| start + offset + 1);
        let error = Diagnostic::invalid(format!("the library already has something named `{name}`"));
        place.unit.file.mark(error, at..at + name.len()).help("give this one another name")
    }

    /// Enters a type in the interface, before its shape is known, since that may refer to it.
    fn declare(&mut self, home: Home, doc: String) -> usize {
        let mut name = home.name.clone();
        while self.is_taken(&name) {
            name.push('_');
        }
        self.found.interface.types.push(Definition { name, shape: Shape::Alias(Type::Any), doc });
        self.found.type_homes.push(home);
        self.found.type_homes.len() - 1
    }

    fn declared(&self, unit: &Unit, name: &str) -> Option<usize> {
        self.found.type_homes.iter().position(|home| home.module == unit.name && home.name == name)
    }

    fn named(&self, index: usize) -> Type {
        Type::Named(self.found.interface.types[index].name.clone())
    }

    /// `is_hosts` says that the arguments leave the module and the result enters it.
    fn signature(&mut self, place: &Place<'a>, def: Def, is_bound: bool, is_hosts: bool) -> Result<Function> {
        let place = &place.with_parameters(def.type_parameters);
        if def.is_async {
            let title = format!("`{}` is async, so it cannot cross a library's boundary", def.name);
            let start: usize = def.range.start().into();
            let error = place.unit.file.mark(Diagnostic::unsupported(title), start..start + "async".len());
            return Err(error.help("call it from an ordinary function, through `asyncio.run`"));
        }
        let ast::Arguments { posonlyargs, args, vararg, kwonlyargs, kwarg, .. } = def.arguments;
        let listed = |list: &'_ [ast::ArgWithDefault], kind| {
            let default = |it: &ast::ArgWithDefault| Some(place.unit.file.slice(it.default.as_ref()?.range()).into());
            list.iter().map(|it| (it.def.clone(), kind, default(it))).collect::<Vec<(ast::Arg, Kind, Option<String>)>>()
        };
        let mut all = [listed(posonlyargs, Kind::PositionalOnly), listed(args, Kind::Ordinary)].concat();
        all.drain(..usize::from(is_bound).min(all.len()));
        all.extend(vararg.iter().map(|it| ((**it).clone(), Kind::Rest, None)));
        all.extend(listed(kwonlyargs, Kind::KeywordOnly));
        all.extend(kwarg.iter().map(|it| ((**it).clone(), Kind::Keywords, None)));
        let mut parameters = Vec::new();
        for (argument, kind, default) in all {
            let mut ty = self.crossing(place, argument.annotation.as_deref(), is_hosts)?;
            // `x: int = None` is an old way to write an optional type.
            if default.as_deref() == Some("None") {
                ty = annotations::union(vec![ty, Type::None]);
            }
            parameters.push(Parameter { name: argument.arg.to_string(), ty, kind, default });
        }
        let result = self.crossing(place, def.returns, !is_hosts)?;
        let doc = if let Body::Statements(body) = def.body { documentation(body) } else { String::new() };
        Ok(Function { name: def.name.into(), parameters, result, doc, ..Function::default() })
    }

    /// The type of an annotation, for a value that leaves the module or enters it.
    fn crossing(&mut self, place: &Place<'a>, annotation: Option<&Expr>, leaves: bool) -> Result<Type> {
        let Some(annotation) = annotation else { return Ok(Type::Any) };
        let ty = self.annotation(place, annotation)?;
        let (mut pending, mut seen) = (vec![(&ty, leaves)], Vec::new());
        while let Some(next @ (part, leaves)) = pending.pop() {
            match part {
                Type::Callable(..) if leaves => {
                    let title = "a function cannot leave a library, only enter it".into();
                    return Err(place.refuse(annotation, title, "return an instance of an exported class instead"));
                }
                Type::Callable(parameters, result) => {
                    pending.extend(parameters.iter().map(|it| (it, true)).chain([(&**result, false)]));
                }
                Type::Named(name) if !seen.contains(&next) => {
                    seen.push(next);
                    match self.found.interface.definition(name).map(|definition| &definition.shape) {
                        Some(Shape::Alias(ty)) => pending.push((ty, leaves)),
                        Some(Shape::Record(fields)) => pending.extend(fields.iter().map(|it| (&it.ty, leaves))),
                        _ => {}
                    }
                }
                _ => pending.extend(part.parts().into_iter().map(|it| (it, leaves))),
            }
        }
        Ok(ty)
    }

    /// Without an annotation, a value may also be of one of the main module's data types.
    fn find_dynamic(&mut self, main: &'a Unit) {
        let interface = &self.found.interface;
        let functions = interface.callables().map(|found| found.1).chain(&interface.hosts);
        let mut pending: Vec<&Type> =
            functions.flat_map(|it| it.parameters.iter().map(|it| &it.ty).chain([&it.result])).collect();
        for definition in &interface.types {
            match &definition.shape {
                Shape::Alias(ty) => pending.push(ty),
                Shape::Record(fields) => pending.extend(fields.iter().map(|field| &field.ty)),
                _ => {}
            }
        }
        let mut types = std::iter::from_fn(|| pending.pop().inspect(|ty| pending.extend(ty.parts())));
        if !types.any(|ty| *ty == Type::Any) {
            return;
        }
        for class in main.statements().into_iter().filter_map(Stmt::as_class_def_stmt) {
            if self.is_data_class(main, class) {
                self.attempt(|reader| reader.class(main, class));
            }
        }
        // A subclass comes after its base, and must be tested for before it.
        for (index, definition) in self.found.interface.types.iter().enumerate().rev() {
            if !matches!(definition.shape, Shape::Alias(_)) && self.found.type_homes[index].flavor != Flavor::TypedDict
            {
                self.found.dynamic.push(self.named(index));
            }
        }
        if self.units.imports("decimal") {
            self.found.dynamic.push(Type::Decimal);
        }
        if self.units.imports("datetime") {
            self.found.dynamic.extend([Type::DateTime, Type::Date, Type::Time, Type::TimeDelta]);
        }
    }
}

/// Whether all of a signature is Wasm numbers, and some of it says so.
fn is_plain(function: &Function) -> bool {
    let result = Some(&function.result).filter(|result| **result != Type::None);
    let mut types = function.parameters.iter().map(|parameter| &parameter.ty).chain(result);
    types.clone().all(|ty| ty.plain().is_some())
        && types.any(|ty| !matches!(ty, Type::Bool | Type::Float))
        && function.parameters.iter().all(|parameter| !matches!(parameter.kind, Kind::Rest | Kind::Keywords))
}
