//! The menu of examples. Their files are the repository's `examples/`.

use crate::project::{File, Input, Program, Project, View};

pub struct Example {
    pub title: &'static str,
    /// Names and texts, the main file first.
    files: &'static [(&'static str, &'static str)],
    /// A function to call, and its arguments.
    call: &'static [&'static str],
    stdin: &'static str,
}

macro_rules! text {
    ($name:literal) => {
        include_str!(concat!("../../../examples/", $name))
    };
}

macro_rules! example {
    ($title:literal, $($name:literal),+) => {
        Example { title: $title, files: &[$(($name, text!($name))),+], call: &[], stdin: "" }
    };
}

/// The first is the first view.
pub const EXAMPLES: &[Example] = &[
    Example { call: &["compute", "5", "4", "10"], ..example!("PyDM's compute", "compute.py") },
    Example { call: &["steps", "27"], ..example!("A loop: Collatz", "collatz.py") },
    example!("Exact integers", "exact_ints.py"),
    example!("Inferred types: a sieve", "primes.py"),
    example!("A numeric kernel: Mandelbrot", "mandelbrot.py"),
    example!("A class with operators", "vectors.py"),
    example!("Generators", "pipeline.py"),
    example!("Dataclasses", "inventory.py"),
    Example { stdin: text!("word_count.in"), ..example!("Text from stdin", "word_count.py") },
    example!("Files and the library", "expenses.py", "expenses.csv"),
    example!("Two files and pattern matching", "calculator.py", "expressions.py"),
    Example { call: &["report", "[]"], ..example!("An error and its traceback", "average.py") },
];

impl Example {
    pub fn project(&self) -> Project {
        let files = self.files.iter().map(|&(name, text)| File { name: name.into(), text: text.into() }).collect();
        let mut call = self.call.iter().map(|&word| String::from(word));
        Project {
            version: Default::default(),
            program: Program { files, invoke: call.next(), ..Program::default() },
            input: Input { stdin: self.stdin.into(), literals: call.collect(), ..Input::default() },
            view: View::default(),
        }
    }
}
