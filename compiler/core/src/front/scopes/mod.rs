//! Python's scoping rules: which variable each name means, and which variables closures capture.

mod collect;

use std::borrow::Cow;
use std::collections::BTreeSet;

use cranelift_entity::{PrimaryMap, entity_impl};
use indexmap::{IndexMap, IndexSet};
use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet};
use rustpython_parser::ast::Expr;
use rustpython_parser::text_size::TextRange;

use super::syntax::File;
use crate::Diagnostic;

/// The variable of a class or module that lists which of its conditional annotations have run.
pub const EXECUTED: &str = "__conditional_annotations__";

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct ScopeId(u32);
entity_impl!(ScopeId);

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct VariableId(u32);
entity_impl!(VariableId);

#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
pub enum Kind {
    #[default]
    Module,
    Function,
    Class,
    GeneratorExpression,
    Comprehension,
    TypeParameters,
    /// Annotations, the value of a type alias, or a type parameter's bound or default.
    Lazy,
}

impl Kind {
    /// Whether it runs in the frame of the scope around it.
    fn is_inline(self) -> bool {
        matches!(self, Self::Comprehension | Self::TypeParameters)
    }

    pub fn is_comprehension(self) -> bool {
        matches!(self, Self::Comprehension | Self::GeneratorExpression)
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Place {
    Global,
    Variable(VariableId),
    /// In the class namespace that `table` holds; if it is not there, in `outer` or else a global.
    Namespace {
        table: VariableId,
        outer: Option<VariableId>,
        bound: bool,
    },
}

pub struct Variable {
    pub name: String,
    scope: ScopeId,
    pub captured: bool,
    /// Something unbinds it, so an assignment proves nothing.
    pub deleted: bool,
}

#[derive(Default)]
pub struct Scope<'a> {
    pub kind: Kind,
    parent: Option<ScopeId>,
    pub qualname: String,
    /// The class name that private names are mangled with.
    private: Option<&'a str>,
    /// How many statements bind each name.
    bound: IndexMap<String, u32, FxBuildHasher>,
    /// The full name of what imports bind to each name, and how many of them do.
    imported: FxHashMap<&'a str, (String, u32)>,
    used: IndexSet<String, FxBuildHasher>,
    deleted: FxHashSet<String>,
    globals: FxHashSet<String>,
    nonlocals: FxHashMap<String, TextRange>,
    places: FxHashMap<String, Place>,
    /// A class has three: its namespace, `__class__` and `EXECUTED`.
    pub variables: Vec<VariableId>,
    pub free: IndexSet<VariableId, FxBuildHasher>,
    pub yields: bool,
    /// It has a `try` or a `with`.
    cleans_up: bool,
    pub awaits: bool,
    parameters: usize,
    /// In a method: the first parameter.
    receiver: Option<&'a str>,
    /// In a class: the attributes that its methods store on their receiver.
    pub stored: Vec<String>,
    /// In a class: `__static_attributes__`.
    pub static_attributes: BTreeSet<&'a str>,
    /// In a class or module.
    pub annotations: Vec<(&'a str, &'a Expr)>,
}

impl Scope<'_> {
    pub fn mangle<'n>(&self, name: &'n str) -> Cow<'n, str> {
        match self.private.map(|class| class.trim_start_matches('_')) {
            Some(class) if name.starts_with("__") && !name.ends_with("__") && !class.is_empty() => {
                format!("_{class}{name}").into()
            }
            _ => name.into(),
        }
    }

    pub fn bindings(&self, name: &str) -> u32 {
        self.bound.get(name).copied().unwrap_or(0)
    }

    pub fn bound_names(&self) -> impl Iterator<Item = &str> {
        self.bound.keys().map(String::as_str)
    }

    /// Takes a mangled name.
    pub fn place(&self, name: &str) -> Place {
        self.places.get(name).copied().unwrap_or(Place::Global)
    }

    fn owns(&self, name: &str) -> bool {
        self.bound.contains_key(name) && !self.globals.contains(name) && !self.nonlocals.contains_key(name)
    }
}

#[derive(Default)]
pub struct Scopes<'a> {
    pub all: PrimaryMap<ScopeId, Scope<'a>>,
    pub variables: PrimaryMap<VariableId, Variable>,
    by_node: FxHashMap<(TextRange, Kind), ScopeId>,
    /// In library code: what each name imported from `pydmrtl` is called there.
    pub core_names: FxHashMap<&'a str, &'a str>,
    /// The top-level generator functions that have no decorator.
    pub generators: FxHashSet<&'a str>,
    /// One of those may do something when it is closed.
    pub generators_clean_up: bool,
    /// The annotations that count only once their statements have run.
    pub conditional: FxHashSet<TextRange>,
}

impl Scopes<'_> {
    pub const MODULE: ScopeId = ScopeId(0);

    pub fn of(&self, node: TextRange, kind: Kind) -> Option<ScopeId> {
        self.by_node.get(&(node, kind)).copied()
    }

    /// The scope and those around it.
    fn outward(&self, scope: ScopeId) -> impl Iterator<Item = ScopeId> {
        std::iter::successors(Some(scope), |&scope| self.all[scope].parent)
    }

    fn nearest(&self, scope: ScopeId, test: impl Fn(&Scope) -> bool) -> ScopeId {
        self.outward(scope).find(|&scope| test(&self.all[scope])).unwrap_or(Self::MODULE)
    }

    /// The scope whose function runs this one.
    pub fn frame(&self, scope: ScopeId) -> ScopeId {
        self.nearest(scope, |scope| !scope.kind.is_inline())
    }

    /// The full name of what a name stands for, if only imports bind it, or nothing does.
    pub fn meaning(&self, scope: ScopeId, name: &str) -> Option<String> {
        let owner = &self.all[self.nearest(scope, |scope| scope.owns(name))];
        match owner.imported.get(name) {
            Some((meaning, count)) => (*count == owner.bindings(name)).then(|| meaning.clone()),
            None => (owner.bindings(name) == 0).then(|| format!("builtins.{name}")),
        }
    }

    fn resolve(&mut self, file: &File) -> Result<(), Diagnostic> {
        // A scope comes after those around it.
        for id in self.all.keys() {
            let scope = &mut self.all[id];
            let names = match scope.kind {
                Kind::Module => continue,
                Kind::Class => vec!["__classdict__".into(), "__class__".into(), EXECUTED.into()],
                _ => scope.bound.keys().filter(|name| scope.owns(name)).cloned().collect(),
            };
            for name in names {
                let variable = Variable { name: name.clone(), scope: id, captured: false, deleted: false };
                let variable = self.variables.push(variable);
                scope.variables.push(variable);
                if scope.kind != Kind::Class {
                    scope.places.insert(name, Place::Variable(variable));
                }
            }
            for name in std::mem::take(&mut scope.used) {
                let place = self.find(id, &name);
                match place {
                    Place::Global => {
                        if let Some(&range) = self.all[id].nonlocals.get(&name) {
                            return Err(file.invalid(range, format!("no binding for nonlocal '{name}' found")));
                        }
                    }
                    Place::Variable(variable) => {
                        self.variables[variable].deleted |= self.all[id].deleted.contains(&name);
                        self.capture(id, variable);
                    }
                    Place::Namespace { table, outer, .. } => {
                        std::iter::once(table).chain(outer).for_each(|variable| self.capture(id, variable));
                    }
                }
                self.all[id].places.insert(name, place);
            }
        }
        Ok(())
    }

    fn find(&self, id: ScopeId, name: &str) -> Place {
        let scope = &self.all[id];
        let sees_class = |scope: &Scope| matches!(scope.kind, Kind::Lazy | Kind::TypeParameters) && !scope.owns(name);
        let seen = &self.all[self.nearest(id, |scope| !sees_class(scope))];
        if seen.globals.contains(name) {
            Place::Global
        } else if seen.kind == Kind::Class && seen.owns(name) {
            Place::Namespace { table: seen.variables[0], outer: None, bound: true }
        } else if scope.kind == Kind::Class && !scope.nonlocals.contains_key(name) {
            Place::Namespace { table: scope.variables[0], outer: self.variable(id, name), bound: false }
        } else {
            self.variable(id, name).map_or(Place::Global, Place::Variable)
        }
    }

    fn variable(&self, from: ScopeId, name: &str) -> Option<VariableId> {
        for id in self.outward(from) {
            let scope = &self.all[id];
            match scope.kind {
                Kind::Class if name == "__class__" && id != from => return Some(scope.variables[1]),
                Kind::Class if name == EXECUTED && id != from => return Some(scope.variables[2]),
                Kind::Class | Kind::Module => {}
                _ if scope.globals.contains(name) => return None,
                _ => {
                    if let (true, Place::Variable(variable)) = (scope.owns(name), scope.place(name)) {
                        return Some(variable);
                    }
                }
            }
        }
        None
    }

    fn capture(&mut self, user: ScopeId, variable: VariableId) {
        let owner = self.frame(self.variables[variable].scope);
        let mut frame = self.frame(user);
        while frame != owner {
            self.variables[variable].captured = true;
            self.all[frame].free.insert(variable);
            frame = self.all[frame].parent.map_or(owner, |parent| self.frame(parent));
        }
    }
}
