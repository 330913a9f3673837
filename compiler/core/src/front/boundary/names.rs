//! What the names in annotations and decorators stand for, as far as the modules' top levels say.

use std::cell::OnceCell;

use rustpython_parser::ast::{self, Expr, Ranged, Stmt};

use crate::front::syntax::{self, File};
use crate::ir::Module;

/// The library modules whose names mean something at the boundary.
const KNOWN_MODULES: &str = "abc builtins collections collections.abc dataclasses datetime decimal enum functools pydm_wasm typing \
     typing_extensions";
/// Imports can form a cycle.
const MOST_IMPORTS: usize = 32;

pub struct Unit {
    pub name: String,
    package: String,
    pub file: File,
    body: OnceCell<Vec<Stmt>>,
}

pub enum Symbol<'a> {
    /// A built-in or a name from one of `KNOWN_MODULES`, without its module.
    Known(String),
    /// A module, or any name that the program does not define.
    Foreign(String),
    Class(&'a Unit, &'a ast::StmtClassDef),
    /// A name that is assigned this expression.
    Alias(&'a Unit, &'a str, &'a Expr),
    Function,
}

/// The user's modules, the main one first.
pub struct Units(pub Vec<Unit>);

impl Unit {
    pub fn body(&self) -> &[Stmt] {
        self.body.get_or_init(|| self.file.parse().unwrap_or_default())
    }

    /// The statements that run in the module's own scope when it is imported, in order.
    pub fn statements(&self) -> Vec<&Stmt> {
        let (mut pending, mut all) = (Vec::from_iter(self.body().iter().rev()), Vec::new());
        while let Some(statement) = pending.pop() {
            let is_guard =
                |test: &Expr| self.file.slice(test.range()).replace('\'', "\"") == "__name__ == \"__main__\"";
            if !statement.as_if_stmt().is_some_and(|node| is_guard(&node.test)) {
                pending.extend(syntax::blocks(statement).into_iter().flatten().rev());
                all.push(statement);
            }
        }
        all
    }

    fn source_of(&self, import: &ast::StmtImportFrom) -> String {
        let level = import.level.map_or(0, |level| level.to_usize());
        let mut parts: Vec<&str> = self.package.split_terminator('.').filter(|_| level > 0).collect();
        parts.truncate((parts.len() + 1).saturating_sub(level));
        parts.extend(import.module.as_deref());
        parts.join(".")
    }
}

impl Units {
    pub fn of(module: &Module, main_package: &str) -> Self {
        let units = module.units.iter().enumerate().map(|(index, unit)| {
            let file = module.locations.files.values().find(|file| file.name == unit.file);
            let text = file.and_then(|file| file.source.as_deref()).unwrap_or_default();
            let package = match unit.name.rsplit_once('.') {
                _ if index == 0 => main_package,
                _ if unit.is_package => &unit.name,
                parts => parts.map_or("", |parts| parts.0),
            };
            let (name, file) = (unit.name.clone(), File::new(&unit.file, text));
            Unit { name, package: package.into(), file, body: OnceCell::new() }
        });
        Self(units.collect())
    }

    pub fn symbol<'a>(&'a self, unit: &'a Unit, expression: &Expr) -> Option<Symbol<'a>> {
        match expression {
            Expr::Name(node) => {
                Some(self.lookup(unit, &node.id, 0).unwrap_or_else(|| Symbol::Known(node.id.to_string())))
            }
            Expr::Attribute(node) => match self.symbol(unit, &node.value)? {
                Symbol::Foreign(module) => Some(self.member(&module, &node.attr, 0)),
                _ => None,
            },
            _ => None,
        }
    }

    /// The known name that a decorator or a base is, or calls, or subscripts.
    pub fn known(&self, unit: &Unit, expression: &Expr) -> Option<String> {
        let head = match expression {
            Expr::Call(node) => &node.func,
            Expr::Subscript(node) => &node.value,
            _ => expression,
        };
        if let Symbol::Known(name) = self.symbol(unit, head)? { Some(name) } else { None }
    }

    pub fn any_is(&self, unit: &Unit, expressions: &[Expr], name: &str) -> bool {
        expressions.iter().any(|expression| self.known(unit, expression).as_deref() == Some(name))
    }

    /// Whether the top level of a module imports this one.
    pub fn imports(&self, module: &str) -> bool {
        self.0.iter().filter(|unit| unit.file.text.contains(module)).flat_map(Unit::statements).any(|it| match it {
            Stmt::Import(node) => node.names.iter().any(|alias| &*alias.name == module),
            Stmt::ImportFrom(node) => node.module.as_deref() == Some(module),
            _ => false,
        })
    }

    fn member(&self, module: &str, name: &str, depth: usize) -> Symbol<'_> {
        let path = format!("{module}.{name}");
        let is_known = |module: &str| KNOWN_MODULES.split(' ').any(|known| known == module);
        match self.0.iter().find(|unit| unit.name == module) {
            Some(unit) => self.lookup(unit, name, depth + 1).unwrap_or(Symbol::Foreign(path)),
            None if is_known(module) && !is_known(&path) => Symbol::Known(name.into()),
            None => Symbol::Foreign(path),
        }
    }

    fn lookup<'a>(&'a self, unit: &'a Unit, name: &str, depth: usize) -> Option<Symbol<'a>> {
        let assigned = |target: &'a Expr, value: &'a Expr| {
            syntax::name_of(target).filter(|&bound| bound == name).map(|bound| Symbol::Alias(unit, bound, value))
        };
        let statements = if depth < MOST_IMPORTS { unit.statements() } else { Vec::new() };
        let binding = |statement: &'a Stmt| match statement {
            Stmt::ClassDef(node) if &*node.name == name => Some(Symbol::Class(unit, node)),
            Stmt::FunctionDef(node) if &*node.name == name => Some(Symbol::Function),
            Stmt::TypeAlias(node) => assigned(&node.name, &node.value),
            Stmt::Assign(node) => node.targets.iter().find_map(|target| assigned(target, &node.value)),
            Stmt::AnnAssign(node) => assigned(&node.target, node.value.as_deref()?),
            Stmt::Import(node) => {
                let alias = node.names.iter().find(|alias| syntax::bound_name(alias) == name)?;
                Some(Symbol::Foreign(if alias.asname.is_some() { alias.name.to_string() } else { name.into() }))
            }
            Stmt::ImportFrom(node) => node.names.iter().find_map(|alias| match &*alias.name {
                "*" => {
                    let source = unit.source_of(node);
                    self.lookup(self.0.iter().find(|other| other.name == source)?, name, depth + MOST_IMPORTS / 4)
                }
                _ if syntax::bound_name(alias) == name => Some(self.member(&unit.source_of(node), &alias.name, depth)),
                _ => None,
            }),
            _ => None,
        };
        // An import wins over the stand-in that a later `except ImportError` defines.
        let mut bindings = statements.into_iter().filter_map(binding);
        let first = bindings.next()?;
        Some(if matches!(first, Symbol::Known(_)) { first } else { bindings.last().unwrap_or(first) })
    }
}
