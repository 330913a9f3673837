//! Source files and input as people save them.

use std::fs;

use libtest_mimic::Trial;

use crate::harness::{Outcome, Scratch, Verdict, stdin_from};

pub fn trials() -> Vec<Trial> {
    vec![
        Trial::test("sources::saved_in_many_ways", saved_in_many_ways),
        Trial::test("sources::mistakes_are_named", mistakes_are_named),
        Trial::test("sources::input_as_it_is_saved", input_as_it_is_saved),
    ]
}

/// Modules, each with what CPython prints when it is imported.
const SAVED: &[(&[u8], &str)] = &[
    (b"\xef\xbb\xbfprint('bom')\n", "bom"),
    (b"\xef\xbb\xbf# coding: utf-8\nprint('\xc3\xa9')\n", "é"),
    (b"x = 1 + \\\r\n  2\r\nif x:\r\n\r\n    print(x, repr('''a\r\nb'''))\r\n", "3 'a\\nb'"),
    (b"#!/usr/bin/python\r# coding: latin-1\rif 1:\r    print(ascii('''\xe9\r'''))\r", "'\\xe9\\n'"),
    (b"if 1:\n\tif 2:\n\t\tprint('tabs')\t# \t\n", "tabs"),
    (b"\x0c\ndef f():\n\x0c    return 'feed'\n\x0cprint(f())\n", "feed"),
    (b"if 1:\n    print('unfinished')", "unfinished"),
    (b"if 1:\n    print('blank')\n  \t ", "blank"),
    (b"#!/usr/bin/env python3\n# -*- coding: latin-1 -*-\nprint('\xe9\xdf')\n", "éß"),
    (b"# -*- coding: iso-latin-1-dos -*-\r\nprint('\xe9')\r\n", "é"),
    (b"# My encoding; vim: set fileencoding=cp1252 :\nprint('\x80\x93\xe9')\n", "€“é"),
    (b"x = 0\n# coding: latin-1\nprint('\xc3\xa9')\n", "é"),
    ("ﬁn, größe, 数 = 1, 2, 3\nprint(fin, gro\u{308}ße, 数)\n".as_bytes(), "1 2 3"),
    ("print(len('a\u{2028}\u{85}b'))  # \u{2028} print(0)\n".as_bytes(), "4"),
];

fn saved_in_many_ways() -> Verdict {
    let (scratch, folder) = (Scratch::new(&[])?, "mes données");
    fs::create_dir(scratch.path(folder))?;
    let (mut main, mut expected) = (String::from("\u{feff}#!/usr/bin/env python3\r\n"), String::new());
    for (index, (bytes, output)) in SAVED.iter().enumerate() {
        fs::write(scratch.path(&format!("{folder}/saved{index}.py")), bytes)?;
        main += &format!("import saved{index}\r\n");
        expected += &format!("{output}\n");
    }
    let path = format!("{folder}/où ça (1).py");
    fs::write(scratch.path(&path), main + "raise KeyError('ü')")?;
    let frame = format!("File \"{path}\", line {}, in <module>\n    raise KeyError('ü')\n", SAVED.len() + 2);
    Outcome::of(scratch.pydm_wasm().args(["run", &path]))?.exits(1)?.prints(&expected)?.complains(&[&frame])?;
    Ok(())
}

const MISTAKES: &[(&[u8], &[&str])] = &[
    (b"\xff\xfex\0\n\0", &["UTF-16", "save the file as UTF-8"]),
    (b"\xfe\xff\0x\0\n", &["UTF-16"]),
    (b"x\0\n\0", &["UTF-16"]),
    (b"\xff\xfe\0\0x\0\0\0", &["UTF-32"]),
    (b"\x2b\x0e\r\n\0\0\0\0\xff\xe3", &["bytecode", ".py"]),
    (b"x = 1\ny = '\0'\n", &["null bytes", ":2:6"]),
    (b"x = 1\r\ny = '\xe9'\r\n", &["not valid UTF-8", ":2:6"]),
    (b"\xef\xbb\xbf# coding: latin-1\n", &["latin-1 with BOM"]),
    (b"# coding: ascii\nx = '\xc3\xa9'\n", &["ASCII", ":2:6"]),
    (b"# coding: koi8-r\nx = '\xc1'\n", &["`koi8-r` is not supported", "save the file as UTF-8"]),
    ("print(“hi”)\n".as_bytes(), &["invalid character '“' (U+201C)", ":1:7", "typographic quote"]),
    ("x = 2 – 1\n".as_bytes(), &["U+2013", "typographic dash"]),
    ("if 1:\n\u{a0} pass\n".as_bytes(), &["U+00A0", ":2:1", "no-break space"]),
    (b"if 1:\n\tx = 1\n        y = 2\n", &["inconsistent use of tabs and spaces", ":3:"]),
    (b"print 'hi'\n", &["Missing parentheses in call to 'print'", "Python 2"]),
    (b"x = 1 <> 2\n", &["Python 2", "!="]),
    (b"x = `1`\n", &["Python 2", "repr"]),
    (b"x = 10L\n", &["Python 2", "`L`"]),
    (b"x = ur'a'\n", &["Python 2", "`ur`"]),
    (b"raise KeyError, 'x'\n", &["Python 2", "raise Error(message)"]),
    (b">>> x = 1\n", &["prompts"]),
    (b"```python\nx = 1\n```\n", &["Markdown"]),
];

fn mistakes_are_named() -> Verdict {
    let scratch = Scratch::new(&[])?;
    for (bytes, parts) in MISTAKES {
        fs::write(scratch.path("program.py"), bytes)?;
        scratch.run("build program.py --emit ast")?.exits(2)?.complains(parts)?;
    }
    Ok(())
}

fn input_as_it_is_saved() -> Verdict {
    let source = "\
import sys
print(ascii(input()), ascii(list(sys.stdin)))
for options in ({}, {'encoding': 'utf-8-sig'}, {'newline': ''}):
    print(ascii(open('marked.txt', **options).readlines()))
for name, encoding in (('wide.txt', None), ('old.txt', None)):
    try:
        print(ascii(open(name, encoding=encoding).read()))
    except UnicodeDecodeError as error:
        print(error)
";
    let expected = r"'\ufeffa\r' ['b\rc\n', '\xe9']
['\ufeffa\n', 'b\n', 'c\n', '\xe9']
['a\n', 'b\n', 'c\n', '\xe9']
['\ufeffa\r\n', 'b\r', 'c\n', '\xe9']
'utf-8' codec can't decode byte 0xff in position 0: invalid start byte
'utf-8' codec can't decode byte 0x80 in position 0: invalid start byte
";
    let scratch = Scratch::new(&[("program.py", source), ("marked.txt", "\u{feff}a\r\nb\rc\né")])?;
    fs::write(scratch.path("wide.txt"), b"\xff\xfea\0\r\0\n\0\xe9\0")?;
    fs::write(scratch.path("old.txt"), b"\x80\xe9\r\n")?;
    let mut run = scratch.pydm_wasm();
    run.args(["run", "-O0", "--dir", ".", "program.py"]).stdin(stdin_from(&scratch.path("marked.txt")));
    Outcome::of(&mut run)?.exits(0)?.prints(expected)?;
    Ok(())
}
