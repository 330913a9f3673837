//! The core's one namespace, read from its files.

use std::sync::{LazyLock, OnceLock};

use indexmap::IndexMap;
use rustc_hash::FxHashMap;
use rustpython_parser::ast::{self, Expr, Ranged, Stmt};
use rustpython_parser::text_size::TextRange;

use super::classes::Class;
use super::markers::{self, Builtin};
use super::outline::{Excerpt, Outlined};
use super::primitives;
use crate::Diagnostic;
use crate::front::syntax::{self, Def, File};
use crate::ir::primitives::Primitive;
use crate::ir::{Level, Op, Traits};

pub struct CoreFile {
    /// Its outline.
    pub file: File,
    /// By where the `def` stands in the outline.
    excerpts: FxHashMap<usize, Excerpt>,
    /// From `from .x import name as alias`.
    aliases: FxHashMap<String, String>,
}

/// A function or method.
pub struct Definition {
    pub file: usize,
    pub class: Option<usize>,
    /// The name that programs see.
    pub(super) name: String,
    pub(super) module: String,
    pub traits: Traits,
    /// It starts by checking that its first argument is an instance of its class.
    pub checks_self: bool,
    node: ast::StmtFunctionDef,
    excerpt: Excerpt,
    whole: OnceLock<Result<(File, ast::StmtFunctionDef), Diagnostic>>,
}

impl Definition {
    /// Without its body.
    pub fn def(&self) -> Def<'_> {
        Def::from(&self.node)
    }

    /// Parses all of it, as a file of its own.
    pub fn whole(&self, core: &Core) -> Result<(&File, Def<'_>), Diagnostic> {
        let parsed = self.whole.get_or_init(|| {
            let (name, Excerpt { line, text }) = (&core.files[self.file].file.name, self.excerpt);
            let opening = if text.starts_with(' ') { "if 1:\n" } else { "" };
            let mut file = File::new(name, &format!("{opening}{text}"));
            file.lines_before = (line - 1 - opening.lines().count()) as u32;
            let mut statement = file.parse()?.pop();
            if let Some(Stmt::If(block)) = &mut statement {
                statement = block.body.pop();
            }
            let node = statement.and_then(Stmt::function_def_stmt);
            Ok((file, node.ok_or_else(|| Diagnostic::internal(format!("no function starts at {name}:{line}")))?))
        });
        parsed.as_ref().map(|(file, node)| (file, node.into())).map_err(Clone::clone)
    }
}

pub enum Symbol {
    /// In `Core::functions`, under the same name.
    Function,
    Class(usize),
    Constant {
        file: usize,
        value: Box<Expr>,
        variable: bool,
    },
    Intrinsic {
        op: Op,
        never_returns: bool,
    },
    Primitive(Primitive),
    Unbound,
    Positional,
    Keywords,
}

#[derive(Default)]
pub struct Core {
    pub files: Vec<CoreFile>,
    pub symbols: IndexMap<String, Symbol>,
    /// By `name` or `Class.method`.
    pub functions: IndexMap<String, Definition>,
    pub classes: Vec<Class>,
    /// The core name of each name in `builtins`.
    pub public: IndexMap<String, String>,
    /// The index of each hidden field; `None` if classes disagree.
    pub fields: FxHashMap<String, Option<u32>>,
}

impl Core {
    /// It is read once, and serves every compilation.
    pub(super) fn shared() -> Result<&'static Self, Diagnostic> {
        static SHARED: LazyLock<Result<Core, Diagnostic>> = LazyLock::new(Core::load);
        SHARED.as_ref().map_err(Clone::clone)
    }

    fn load() -> Result<Self, Diagnostic> {
        let (mut core, mut variables) = (Self::default(), Vec::new());
        for outlined in Outlined::all()? {
            let Outlined { file, excerpts, body, .. } = outlined;
            variables.extend(outlined.variables);
            core.files.push(CoreFile { file, excerpts, aliases: FxHashMap::default() });
            body.into_iter().try_for_each(|statement| core.declare(core.files.len() - 1, statement))?;
        }
        let os_error = core.public.get("OSError").cloned().unwrap_or_default();
        let aliases = [("IOError", &*os_error), ("EnvironmentError", &os_error)];
        let constants =
            [("NotImplemented", "NOT_IMPLEMENTED"), ("Ellipsis", "ELLIPSIS"), ("exit", "EXIT"), ("quit", "QUIT")];
        for (public, name) in constants.iter().chain(&aliases) {
            if core.symbols.contains_key(*name) {
                core.public.insert(public.to_string(), name.to_string());
            }
        }
        for name in variables {
            if let Some(Symbol::Constant { variable, .. }) = core.symbols.get_mut(name) {
                *variable = true;
            }
        }
        core.lay_out_classes()?;
        core.check_constants()?;
        Ok(core)
    }

    /// What a name means in a core file, and its core name.
    pub fn lookup(&self, file: usize, name: &str) -> Option<(&str, &Symbol)> {
        let name = self.files[file].aliases.get(name).map_or(name, String::as_str);
        self.symbol(name).or_else(|| self.symbol(self.public.get(name)?))
    }

    pub fn symbol(&self, name: &str) -> Option<(&str, &Symbol)> {
        self.symbols.get_key_value(name).map(|(name, symbol)| (&**name, symbol))
    }

    pub(super) fn error(&self, file: usize, range: TextRange, title: impl Into<String>) -> Diagnostic {
        self.files[file].file.invalid(range, title)
    }

    fn declare(&mut self, file: usize, statement: Stmt) -> Result<(), Diagnostic> {
        let (range, path) = (statement.range(), &self.files[file].file.name);
        let (is_intrinsic, is_primitive) = (path == "pydmrtl/intrinsics.py", path.starts_with(primitives::FOLDER));
        let name_of = |target: &Expr| syntax::name_of(target).unwrap_or_default().to_string();
        let (name, symbol) = match statement {
            _ if syntax::is_for_type_checker(&statement) => return Ok(()),
            Stmt::If(node) if syntax::is_typing_name(&node.test, "TYPE_CHECKING") => {
                return node.orelse.into_iter().try_for_each(|statement| self.declare(file, statement));
            }
            Stmt::Expr(node) if node.value.is_constant_expr() => return Ok(()),
            Stmt::ImportFrom(node) => {
                let renamed =
                    node.names.into_iter().filter_map(|alias| Some((alias.asname?.into(), alias.name.into())));
                self.files[file].aliases.extend(renamed);
                return Ok(());
            }
            Stmt::FunctionDef(node) if is_intrinsic => (node.name.to_string(), self.intrinsic(file, (&node).into())?),
            Stmt::FunctionDef(node) if is_primitive => {
                let primitive = primitives::declare(&self.files[file].file, (&node).into())?;
                (node.name.into(), Symbol::Primitive(primitive))
            }
            Stmt::FunctionDef(node) => {
                let name = node.name.to_string();
                self.publish(file, range, &name, &Builtin::of(&name, &node.decorator_list))?;
                self.add_function(file, name.clone(), node, None)?;
                (name, Symbol::Function)
            }
            Stmt::ClassDef(node) => {
                self.publish(file, range, &node.name, &Builtin::of(&node.name, &node.decorator_list))?;
                (node.name.to_string(), Symbol::Class(self.add_class(file, node)?))
            }
            Stmt::AnnAssign(node) if is_intrinsic => (name_of(&node.target), Symbol::Unbound),
            Stmt::AnnAssign(ast::StmtAnnAssign { target, value: Some(value), .. }) if target.is_name_expr() => {
                (name_of(&target), Symbol::Constant { file, value, variable: false })
            }
            Stmt::Assign(node) if matches!(node.targets[..], [Expr::Name(_)]) => {
                (name_of(&node.targets[0]), Symbol::Constant { file, value: node.value, variable: false })
            }
            _ => return Err(self.error(file, range, "a core file holds only functions, classes and constants")),
        };
        match self.symbols.insert(name.clone(), symbol) {
            Some(_) => Err(self.error(file, range, format!("the core defines `{name}` twice"))),
            None => Ok(()),
        }
    }

    fn publish(&mut self, file: usize, range: TextRange, name: &str, marker: &Builtin) -> Result<(), Diagnostic> {
        if marker.public && self.public.insert(marker.name.clone(), name.into()).is_some() {
            return Err(self.error(file, range, format!("the core defines the built-in `{}` twice", marker.name)));
        }
        Ok(())
    }

    fn intrinsic(&self, file: usize, def: Def) -> Result<Symbol, Diagnostic> {
        let is_named = |op: &&Op| op.info().level == Level::Python && op.name().replace('.', "_") == def.name;
        match (def.name, Op::ALL.iter().find(is_named)) {
            ("positional", _) => Ok(Symbol::Positional),
            ("keywords", _) => Ok(Symbol::Keywords),
            (_, Some(&op)) => {
                Ok(Symbol::Intrinsic { op, never_returns: def.returns.and_then(syntax::name_of) == Some("NoReturn") })
            }
            (name, None) => Err(self.error(file, def.range, format!("there is no op for the intrinsic `{name}`"))),
        }
    }

    /// `method` gives the class, and whether to check the first argument.
    pub(super) fn add_function(
        &mut self,
        file: usize,
        key: String,
        node: ast::StmtFunctionDef,
        method: Option<(usize, bool)>,
    ) -> Result<(), Diagnostic> {
        let mut traits = Traits { library: true, ..Traits::default() };
        for decorator in &node.decorator_list {
            let is_role =
                matches!(markers::spelling(decorator).0, Some("builtin" | "staticmethod" | "classmethod" | "getter"));
            if !is_role && !markers::mark(&mut traits, (&node).into(), decorator) {
                return Err(self.error(file, decorator.range(), "this is not a marker that fits the function"));
            }
        }
        if self.functions.contains_key(&key) {
            return Err(self.error(file, node.range, format!("the core defines `{key}` twice")));
        }
        let excerpt = self.files[file].excerpts.get(&node.start().to_usize()).copied().unwrap_or_default();
        let Builtin { name, module, .. } = Builtin::of(&node.name, &node.decorator_list);
        let (class, checks_self) = (method.map(|(class, _)| class), method.is_some_and(|(_, checks)| checks));
        self.functions.insert(
            key,
            Definition { file, class, name, module, traits, checks_self, node, excerpt, whole: OnceLock::new() },
        );
        Ok(())
    }
}
