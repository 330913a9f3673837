//! Makes a module of the examples in each docstring, so that they have globals of their own.

use std::collections::BTreeSet;
use std::ops::Range;

use super::docstrings::{self, Docstring};
use super::{mentions, words};
use crate::front::build;
use crate::front::finder::{Finder, Parsed};
use crate::front::library::Core;
use crate::front::scopes::Scopes;
use crate::front::syntax::{self, File};
use crate::ir::{Module, Unit};
use crate::{Cause, Diagnostic, Sources};

/// In the name of such a module, this follows the name of the module that it is about.
pub const EXAMPLES_MARK: &str = "<doctest ";
const TEXT_ENDINGS: [&str; 4] = [".txt", ".rst", ".md", ".doctest"];

/// A docstring's examples, as one file.
pub struct Examples<'a> {
    pub docstring: &'a Docstring,
    pub parsed: Parsed,
    /// Where each example is in that file.
    pub places: Vec<Range<usize>>,
}

/// The modules for the examples that `owner` may run: its own if `has_doctests`, and those of the files it names.
pub fn example_units(
    module: &mut Module,
    core: &Core,
    finder: &mut Finder,
    sources: &dyn Sources,
    owner: &Parsed,
    has_doctests: bool,
) -> Result<Vec<Unit>, Vec<Diagnostic>> {
    let mut docstrings = if has_doctests { docstrings::of_module(owner) } else { Vec::new() };
    docstrings.extend(text_files(owner, sources));
    if docstrings.is_empty() {
        return Ok(Vec::new());
    }
    // A mistake in the owner is reported when that is lowered.
    let Ok(scopes) = Scopes::of_module(&owner.file, &owner.body, false) else { return Ok(Vec::new()) };
    let inherits = |name: &str| scopes.all[Scopes::MODULE].bindings(name) > 0;
    let unit = |(index, docstring): (usize, &Docstring)| {
        let name = format!("{}{EXAMPLES_MARK}{index}>", owner.name);
        let examples = compilable(&name, docstring, owner, &inherits, core, finder)?;
        build::examples_unit(module, core, finder, &examples)
    };
    docstrings.iter().enumerate().map(unit).collect()
}

/// The files whose names `owner` may pass to `doctest.testfile`.
fn text_files(owner: &Parsed, sources: &dyn Sources) -> Vec<Docstring> {
    if !mentions(&owner.file, &["testfile", "DocFileSuite", "DocFileTest"]) {
        return Vec::new();
    }
    let quoted = owner.file.text.split(['"', '\'']).filter(|text| !text.contains('\n'));
    let paths: BTreeSet<_> = quoted.filter(|text| TEXT_ENDINGS.iter().any(|ending| text.ends_with(ending))).collect();
    let read = |path: &str| {
        let beside = format!("{}/{path}", owner.package.replace('.', "/"));
        let source = (!owner.package.is_empty()).then(|| sources.sibling(&beside)).flatten();
        let source = source.or_else(|| sources.sibling(path))?;
        let file = File::new(path, &String::from_utf8_lossy(&source.bytes));
        Some(Docstring::new(syntax::encoded(&file.text), 0, Some(path.into())))
    };
    paths.into_iter().filter_map(read).collect()
}

/// CPython compiles an example when it runs it, so one that we cannot compile becomes a `raise`, and fails alone.
fn compilable<'a>(
    name: &str,
    docstring: &'a Docstring,
    owner: &Parsed,
    inherits: &dyn Fn(&str) -> bool,
    core: &Core,
    finder: &mut Finder,
) -> Result<Examples<'a>, Vec<Diagnostic>> {
    let parsable = |source: &str| match File::new(name, source).parse() {
        Ok(_) => File::new(name, source).text,
        Err(mistake) => raising(&mistake),
    };
    let mut sources: Vec<String> = docstring.examples.iter().map(|example| parsable(&example.source)).collect();
    let mut is_replaced = vec![false; sources.len()];
    loop {
        let (mut text, mut places) = (String::new(), Vec::new());
        for source in &sources {
            places.push(text.len()..text.len() + source.len());
            text.push_str(source);
        }
        // This never runs. It tells the scopes that `compile`, say, is the owner's and not the refused built-in.
        let inherited: BTreeSet<_> =
            words(&File::new(name, &text)).filter(|word| inherits(word)).map(String::from).collect();
        text.extend(inherited.iter().map(|word| format!("{word} = None\n")));
        let file = File::new(&format!("{EXAMPLES_MARK}{}:{}>", owner.name, docstring.line + 1), &text);
        let body = file.parse().map_err(|mistake| vec![mistake])?;
        let parsed = Parsed { package: owner.package.clone(), ..Parsed::new(name, file, body, false) };
        let examples = Examples { docstring, parsed, places };
        let Err(mistakes) = build::examples_unit(&mut Module::default(), core, finder, &examples) else {
            return Ok(examples);
        };
        let start = mistakes.first().and_then(|mistake| mistake.excerpt.as_ref()).map(|excerpt| excerpt.bytes.start);
        match start.and_then(|start| examples.places.iter().position(|place| place.contains(&start))) {
            Some(index) if !is_replaced[index] => (sources[index], is_replaced[index]) = (raising(&mistakes[0]), true),
            _ => return Err(mistakes),
        }
    }
}

fn raising(mistake: &Diagnostic) -> String {
    let class = if mistake.cause == Cause::Invalid { "SyntaxError" } else { "NotImplementedError" };
    let message = mistake.title.replace('\\', "\\\\").replace('"', "\\\"").replace(['\n', '\r', '\0'], " ");
    format!("raise {class}(\"{message}\")\n")
}
