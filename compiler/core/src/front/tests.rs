use super::*;
use crate::ir::{CORE_PREFIX, Const, Module, Op, verify};
use crate::{Cause, Options, Sources};

/// The main file comes first.
struct Files(Vec<Source>);

impl Files {
    fn new(files: &[(&str, &str)]) -> Self {
        Self(files.iter().map(|&(name, text)| Source { name: name.into(), bytes: text.into() }).collect())
    }

    fn parse(&self) -> Result<Module, Vec<Diagnostic>> {
        let module = parse_program(self, &Options::default(), &library())?;
        verify::verify(&module).unwrap_or_else(|error| panic!("{error}"));
        Ok(module)
    }
}

impl Sources for Files {
    fn main(&self) -> &Source {
        &self.0[0]
    }

    fn sibling(&self, path: &str) -> Option<Source> {
        self.0.iter().find(|source| source.name == path).cloned()
    }

    fn has_folder(&self, path: &str) -> bool {
        self.0.iter().any(|source| source.name.starts_with(&format!("{path}/")))
    }
}

fn library() -> Library<'static> {
    static NONE: Files = Files(Vec::new());
    Library::load(&NONE).unwrap_or_else(|error| panic!("{error}"))
}

fn parse(text: &str) -> Result<Module, Vec<Diagnostic>> {
    Files::new(&[("main.py", text)]).parse()
}

fn count(module: &Module, op: Op) -> usize {
    module.funcs.values().flat_map(|function| function.insts()).filter(|inst| inst.op == op).count()
}

#[test]
fn the_whole_library_lowers() {
    let mut library = library();
    let (mut module, mut errors) = (Module::default(), Vec::new());
    library.install(&mut module);
    let core = library.core();
    for (name, definition) in &core.functions {
        let func = module.declare(&format!("{CORE_PREFIX}{name}"));
        errors.extend(build::core_function(&mut module, core, definition, func).err().into_iter().flatten());
    }
    for path in pydm_wasm_runtime::module_files().iter().filter_map(|(path, _)| Some(path.split_once('/')?.1)) {
        let name = path.trim_end_matches(".py").trim_end_matches("/__init__").replace('/', ".");
        errors.extend(library.import(&mut module, &name).err());
    }
    for name in library.public_names() {
        assert!(library.public(&mut module, &name).is_some(), "{name}");
    }
    let errors: Vec<_> = errors.iter().map(Diagnostic::to_string).collect();
    assert!(errors.is_empty(), "{}", errors.join("\n"));
    verify::verify(&module).unwrap_or_else(|error| panic!("{error}"));
    let defined = &library.core().functions;
    for function in module.funcs.values().filter(|function| function.is_declaration()) {
        let name = function.name.trim_start_matches(CORE_PREFIX);
        assert!(name == "keywords" || defined.contains_key(name), "the core lacks `{name}`");
    }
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
        ("1 = x", Cause::Invalid, "cannot assign to literal here. Maybe you meant '==' instead of '='?"),
        ("del f()", Cause::Invalid, "cannot delete function call"),
        ("return", Cause::Invalid, "'return' outside function"),
        ("def f():\n nonlocal x", Cause::Invalid, "no binding for nonlocal 'x' found"),
        ("x = (1,\n", Cause::Invalid, "'(' was never closed"),
        ("x = 'a", Cause::Invalid, "unterminated string literal (detected at line 1)"),
        ("f'{x'", Cause::Invalid, "f-string: expecting '}'"),
        ("f'{}'", Cause::Invalid, "f-string: valid expression required before '}'"),
        ("if x\n pass", Cause::Invalid, "expected ':'"),
        ("def f():\nx", Cause::Invalid, "expected an indented block after function definition on line 1"),
        ("try:\n x\ny", Cause::Invalid, "expected 'except' or 'finally' block"),
        ("if x:\n\ta\n        b", Cause::Invalid, "inconsistent use of tabs and spaces in indentation"),
        ("f(a b)", Cause::Invalid, "invalid syntax. Perhaps you forgot a comma?"),
        ("if x = 1: y", Cause::Invalid, "invalid syntax. Maybe you meant '==' or ':=' instead of '='?"),
        ("(1]", Cause::Invalid, "closing parenthesis ']' does not match opening parenthesis '('"),
        ("f(x for x in y, 1)", Cause::Invalid, "Generator expression must be parenthesized"),
        ("def f[T, T](): pass", Cause::Invalid, "duplicate type parameter 'T'"),
        ("eval('1')", Cause::Unsupported, "`eval` is not supported"),
        ("import numpy", Cause::Unsupported, "the module `numpy` is not available"),
        ("from math import no_such", Cause::Unsupported, "`math.no_such` is not supported yet"),
        (&"1+".repeat(200_000), Cause::Unsupported, "this code is nested too deeply"),
        (&"(".repeat(200_000), Cause::Invalid, "too many nested parentheses"),
    ] {
        let error = &parse(text).unwrap_err()[0];
        assert_eq!((error.cause, &*error.title), (cause, title));
    }
}

/// The constant strings in a program's statements.
fn strings(text: &str) -> Vec<Vec<u32>> {
    let module = parse(text).unwrap();
    let constants = module.funcs.values().flat_map(|function| function.insts()).filter_map(|inst| inst.constant());
    constants.filter_map(Const::as_str).map(|text| module.heap.units(text).to_vec()).collect()
}

#[test]
fn literals_are_decoded() {
    assert_eq!(strings(r"x = '\ud800\U0010ffff' '\N{DIGIT ONE}\101'"), [[0xd800, 0x10ffff, 0x31, 0x41]]);
    for (text, expected) in [
        (r#"x = f"a{d["k"]!r:>{w}}{{""#, &["a", "k", ">", "{"][..]),
        ("x = f'{a != b = }'", &["a != b = "]),
        ("x = f'{\"\\n\".join(a) # }\n}'", &["\n"]),
        (r"x = rf'\{a}\n' '\n'", &["\\", "\\n", "\n"]),
        ("\u{feff}x = '''a\r\nb'''\r\n", &["a\nb"]),
        ("''' a\n\n    b\n      c\n    '''", &["a\n\nb\n  c\n"]),
    ] {
        let expected: Vec<Vec<u32>> = expected.iter().map(|text| text.chars().map(u32::from).collect()).collect();
        assert_eq!(strings(text), expected, "{text}");
    }
}

#[test]
fn every_construct_calls_the_core_correctly() {
    let (module, library) = (parse(include_str!("constructs.py")).unwrap(), library());
    for inst in module.funcs.values().flat_map(|function| function.insts()).filter(|inst| inst.op == Op::Call) {
        if let Some(name) = inst.func().and_then(|func| module.funcs[func].name.strip_prefix(CORE_PREFIX)) {
            let parameters = library.core().functions.get(name).map(|function| function.def().parameters().count());
            assert_eq!(parameters, Some(inst.args.len()), "{name}");
        }
    }
}

#[test]
fn long_chains_need_no_deep_stack() {
    parse(&format!("x = 1{}", " + x".repeat(2500))).unwrap();
    parse(&format!("if x: pass\n{}", "elif x: pass\n".repeat(2500))).unwrap();
    parse(&format!("x = {}{}", "[".repeat(199), "]".repeat(199))).unwrap();
    parse(&format!("x = x{}", ".f()".repeat(195))).unwrap();
    parse(&format!("with {}: pass", ["x"; 5000].join(", "))).unwrap_err();
}

#[test]
fn imports_find_siblings_and_packages() {
    let files = Files::new(&[
        ("main.py", "import math\nfrom pkg import a\nimport folder.c\ntry: import absent\nexcept ImportError: pass"),
        ("math.py", ""),
        ("pkg/__init__.py", ""),
        ("pkg/a.py", "from . import b"),
        ("pkg/b.py", "from .a import *"),
        ("folder/c.py", ""),
        ("unused.py", "?"),
    ]);
    let units: Vec<_> = files.parse().unwrap().units.into_iter().map(|unit| unit.name).collect();
    assert_eq!(units, ["__main__", "math", "pkg", "pkg.a", "folder", "folder.c", "pkg.b"]);
}

#[test]
fn only_a_file_of_definitions_has_entry_points() {
    let definitions = "N = 3\ndef f(a: int, b=1): pass\ndef _g(): pass\n";
    let [entry] = &parse(definitions).unwrap().entries[..] else { panic!("expected one entry") };
    assert_eq!((&*entry.name, &*entry.parameters[0].1, entry.required), ("f", "int", 1));
    assert!(parse(&format!("{definitions}M = f(1)")).unwrap().entries.is_empty());
}

#[test]
fn a_trailing_comma_makes_a_subject_a_tuple() {
    for (subject, tuples) in [("a", 0), ("(a)", 0), ("a,", 1), ("(a) ,", 1), ("(a,)", 1), ("a, b,", 1)] {
        let module = parse(&format!("match {subject}:\n case _: pass")).unwrap();
        assert_eq!(count(&module, Op::MakeTuple), tuples, "{subject}");
    }
}
