use pydm_wasm_runtime::LIBRARY;

use super::*;
use crate::ir::{CORE_PREFIX, Module, Op};
use crate::{Cause, Options, Sources};

/// The main file comes first.
struct Files(Vec<Source>);

impl Files {
    fn new(files: &[(&str, &str)]) -> Self {
        Self(files.iter().map(|&(name, text)| Source { name: name.into(), bytes: text.into() }).collect())
    }

    fn parse(&self) -> Result<Module, Vec<Diagnostic>> {
        let library = Library::load(self).unwrap_or_else(|error| panic!("{error}"));
        parse_program(self, &Options::default(), &library)
    }
}

impl Sources for Files {
    fn main(&self) -> &Source {
        &self.0[0]
    }

    fn sibling(&self, path: &str) -> Option<Source> {
        self.0.iter().find(|source| source.name == path).cloned()
    }
}

fn parse(text: &str) -> Result<Module, Vec<Diagnostic>> {
    Files::new(&[("main.py", text)]).parse()
}

fn count(module: &Module, op: Op) -> usize {
    module.funcs.values().flat_map(|function| function.insts()).filter(|inst| inst.op == op).count()
}

#[test]
fn the_whole_library_lowers() {
    let mut library = Library::load(&Files::new(&[])).unwrap_or_else(|error| panic!("{error}"));
    let (mut module, mut errors) = (Module::default(), Vec::new());
    library.install(&mut module);
    let core = library.core();
    for (name, definition) in &core.functions {
        let func = module.declare(&format!("{CORE_PREFIX}{name}"));
        errors.extend(build::core_function(&mut module, core, definition, func).err().into_iter().flatten());
    }
    for path in LIBRARY.iter().filter_map(|(path, _)| path.strip_prefix("modules/")) {
        let name = path.trim_end_matches(".py").trim_end_matches("/__init__").replace('/', ".");
        errors.extend(library.import(&mut module, &name).err());
    }
    for name in library.public_names() {
        assert!(library.public(&mut module, &name).is_some(), "{name}");
    }
    let errors: Vec<_> = errors.iter().map(Diagnostic::to_string).collect();
    assert!(errors.is_empty(), "{}", errors.join("\n"));
}

#[test]
fn only_doubtful_reads_are_checked() {
    let checks = |text| count(&parse(text).unwrap(), Op::CheckBound);
    assert_eq!(checks("def f(a):\n if a: b = 1\n else: b = 2\n return a, b"), 0);
    assert_eq!(checks("def f(a):\n if a: b = 1\n return b"), 1);
    assert_eq!(checks("def f(a):\n for b in a: pass\n return b"), 1);
    assert_eq!(checks("def f(a):\n try: b = a()\n finally: return b"), 1);
    assert_eq!(checks("def f(a):\n while a: del a"), 2);
}

#[test]
fn mistakes_are_named() {
    for (text, cause, title) in [
        ("1 = x", Cause::Invalid, "cannot assign to literal"),
        ("del f()", Cause::Invalid, "cannot delete function call"),
        ("return", Cause::Invalid, "'return' outside function"),
        ("def f():\n nonlocal x", Cause::Invalid, "no binding for nonlocal 'x' found"),
        ("x = (1,\n", Cause::Invalid, "'(' was never closed"),
        ("x = 'a", Cause::Invalid, "unterminated string literal"),
        ("f'{x'", Cause::Invalid, "unterminated string literal"),
        ("f'{}'", Cause::Invalid, "f-string: valid expression required"),
        ("eval('1')", Cause::Unsupported, "`eval` is not supported"),
        ("import numpy", Cause::Unsupported, "the module `numpy` is not available"),
        ("t'{x}'", Cause::Unsupported, "template strings are not supported yet"),
        (&"1+".repeat(200_000), Cause::Unsupported, "this code is nested too deeply"),
        (&"(".repeat(200_000), Cause::Invalid, "too many nested parentheses"),
    ] {
        let error = &parse(text).unwrap_err()[0];
        assert_eq!((error.cause, &*error.title), (cause, title));
    }
}
