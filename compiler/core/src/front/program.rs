//! The user's modules, and their entry points.

use std::rc::Rc;

use indexmap::IndexMap;
use rustpython_parser::ast::{self, Expr, Ranged, Stmt};

use super::build::{self, Origin};
use super::finder::{Finder, Home, Parsed, Wishes};
use super::library::Library;
use super::syntax::{self, Def, File};
use super::testing::{Needs, example_units};
use crate::ir::{Entry, Module};
use crate::{Cause, Diagnostic, Options, Sources};

/// The library's do not count.
const MAX_MODULES: usize = 5000;

/// The `parsed` stage: the main file, and every module that it imports, other than the library's.
pub fn parse_program(sources: &dyn Sources, options: &Options, library: &Library) -> Result<Module, Vec<Diagnostic>> {
    let file = File::decode(sources.main()).map_err(|error| vec![error])?;
    let body = file.parse().map_err(|error| vec![error])?;
    let main = Parsed { package: options.package.clone(), ..Parsed::new("__main__", file, body, false) };
    let (main, mut wishes) = (Rc::new(main), Wishes::default());
    wishes.add(&main.file);
    loop {
        let (mut module, mut finder) = (Module::default(), Finder::new(Some(sources), true));
        (finder.wishes, finder.blockers.counts_missing) = (wishes, options.checks_packages);
        let (mut next, mut found, mut diagnostics) = (Some(main.clone()), 0, Vec::new());
        while let Some(parsed) = next {
            if found > MAX_MODULES {
                let title = format!("the program imports more than {MAX_MODULES} modules, which is the limit");
                return Err(vec![Diagnostic::unsupported(title)]);
            }
            wishes.add(&parsed.file);
            diagnostics.extend(parsed.fault.clone());
            let origin = if parsed.home == Home::Installed { Origin::Installed } else { Origin::User };
            let mut needs = Needs::of(&parsed, &options.tests, finder.wishes.doctests);
            let examples =
                example_units(&mut module, library.core(), &mut finder, sources, &parsed, needs.has_doctests);
            let examples = examples.map_err(|errors| diagnostics.extend(errors)).unwrap_or_default();
            needs.imports.extend(examples.iter().map(|unit| unit.name.clone()));
            finder.needs = needs;
            match build::unit(&mut module, library.core(), &mut finder, &parsed, origin) {
                Ok(unit) => module.units.extend(std::iter::once(unit).chain(examples)),
                Err(errors) => diagnostics.extend(errors),
            }
            next = finder.unit(found);
            found += 1;
        }
        diagnostics.extend(finder.blockers.diagnostics());
        if !diagnostics.is_empty() {
            let place = |diagnostic: &Diagnostic| {
                let excerpt = diagnostic.excerpt.as_ref()?;
                Some((excerpt.file != main.file.name, excerpt.file.clone(), excerpt.bytes.start))
            };
            // The first mistake in a file is the one that CPython reports.
            diagnostics.sort_by_cached_key(|found| (found.cause != Cause::Invalid).then(|| place(found)));
            return Err(diagnostics);
        }
        // An imported module may wish for something that concerns the others too.
        if finder.wishes == wishes {
            module.entries = entries(&main, options.invoke.as_deref()).map_err(|error| vec![error])?;
            return Ok(module);
        }
    }
}

fn entries(main: &Parsed, invoke: Option<&str>) -> Result<Vec<Entry>, Diagnostic> {
    let defs = main.body.iter().filter_map(Stmt::as_function_def_stmt);
    let defs: IndexMap<&str, Def> = defs.map(|def| (&*def.name, def.into())).collect();
    if let Some(name) = invoke.filter(|name| !defs.contains_key(name)) {
        let names: Vec<_> = defs.keys().map(|name| format!("`{name}`")).collect();
        let error = Diagnostic::invalid(format!("{} has no top-level function `{name}`", main.file.name));
        return Err(if names.is_empty() { error } else { error.help(format!("it has {}", names.join(", "))) });
    }
    let is_library = main.body.iter().all(only_defines);
    let chosen = defs.into_values().filter(|def| invoke == Some(def.name) || is_library && !def.name.starts_with('_'));
    let parameter = |parameter: &ast::ArgWithDefault| {
        let text = |annotation| syntax::string_of(annotation).unwrap_or(main.file.slice(annotation.range()));
        (parameter.def.arg.to_string(), parameter.def.annotation.as_deref().map_or("", text).to_string())
    };
    let entry = |def: Def| Entry {
        name: def.name.into(),
        parameters: def.positional().map(parameter).collect(),
        required: def.positional().filter(|parameter| parameter.default.is_none()).count() as u32,
    };
    Ok(chosen.map(entry).collect())
}

fn only_defines(statement: &Stmt) -> bool {
    match statement {
        Stmt::FunctionDef(_) | Stmt::AsyncFunctionDef(_) | Stmt::ClassDef(_) | Stmt::TypeAlias(_) => true,
        Stmt::Import(_) | Stmt::ImportFrom(_) | Stmt::Pass(_) => true,
        Stmt::Expr(node) => node.value.is_constant_expr(),
        Stmt::Assign(node) => !has_call(&node.value),
        Stmt::AnnAssign(node) => !node.value.as_deref().is_some_and(has_call),
        _ => false,
    }
}

fn has_call(expression: &Expr) -> bool {
    let mut pending = vec![expression];
    while let Some(expression) = pending.pop() {
        let (elements, clauses): (Vec<&Expr>, &[ast::Comprehension]) = match expression {
            // The parts of an f-string are calls of names that start with `<`.
            Expr::Call(call) if !syntax::name_of(&call.func).is_some_and(|name| name.starts_with('<')) => return true,
            Expr::ListComp(ast::ExprListComp { elt, generators, .. })
            | Expr::SetComp(ast::ExprSetComp { elt, generators, .. })
            | Expr::GeneratorExp(ast::ExprGeneratorExp { elt, generators, .. }) => (vec![elt], generators),
            Expr::DictComp(node) => (vec![&node.key, &node.value], &node.generators),
            _ => (syntax::operands(expression), &[]),
        };
        pending.extend(elements);
        pending.extend(clauses.iter().flat_map(|clause| clause.ifs.iter().chain([&clause.iter])));
    }
    false
}
