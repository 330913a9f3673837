//! The command line's grammar.

use std::ffi::OsString;
use std::path::PathBuf;
use std::time::Duration;

use clap::builder::PossibleValuesParser;
use clap::{Args, Parser, ValueEnum};
use pydm_wasm_core::{Stage, optional_passes};

use crate::grants::Grants;

const EXIT_STATUSES: &str = "\
Exit status:
  1    the program raised an exception that it did not catch
  N    the program called sys.exit(N)
  2    the input is invalid or unsupported
  70   a fault in pydm-wasm
  74   the output could not be written
  124  the time limit passed";

/// Compiles Python to small, fast, standalone WebAssembly.
#[derive(Parser)]
#[command(name = "pydm-wasm", version, after_help = EXIT_STATUSES)]
pub enum Command {
    /// Compile a program to a Wasm module, or show one of the compiler's stages
    Build(Build),
    /// Compile a program and run it, or run a built module
    Run(Run),
    /// Report what is invalid or unsupported in programs, without building them
    Check(Check),
    /// Show a program with its inferred types, what was proved on each line, and what stays dynamic
    Explain(Explain),
    /// Compile a project's pytest, unittest and doctest tests, and run them
    Test(crate::testing::Test),
    /// Show a built module's signatures, imports, memory needs and size by function
    Inspect(Inspect),
    /// Show the licences of pydm-wasm and of the CPython files that it embeds
    Licenses,
}

#[derive(Args)]
pub struct Build {
    /// A .py or .mlir file
    pub file: PathBuf,
    #[command(flatten)]
    pub search: Search,
    /// Where to write, or - for stdout [default: FILE with the extension .wasm; stdout for a text stage]
    #[arg(short, long, value_name = "OUT")]
    pub output: Option<PathBuf>,
    #[command(flatten)]
    pub optimization: Optimization,
    /// The stage to stop at
    #[arg(long, value_name = "STAGE", default_value = "wasm")]
    pub emit: Emit,
    /// Leave function names and source text out of the module
    #[arg(long)]
    pub strip: bool,
    /// Export functions to a host: write a JavaScript package into the folder OUT [default: FILE without .py]
    #[arg(long)]
    pub lib: bool,
}

#[derive(Args)]
pub struct Inspect {
    /// A .wasm file
    pub module: PathBuf,
    /// List every function, and not only the largest
    #[arg(long)]
    pub all: bool,
}

#[derive(Args)]
pub struct Run {
    /// A .py, .mlir or .wasm file
    pub file: PathBuf,
    #[command(flatten)]
    pub search: Search,
    #[command(flatten)]
    pub optimization: Optimization,
    #[command(flatten)]
    pub grants: Grants,
    /// Call this function with ARGS, which are Python literals, and print the repr of its result
    #[arg(long, value_name = "NAME")]
    pub invoke: Option<String>,
    /// Stop after this long, compiling included
    #[arg(long, value_name = "SECONDS", value_parser = seconds)]
    pub timeout: Option<Duration>,
    /// Raise MemoryError rather than use more memory than this
    #[arg(long, value_name = "MIB", value_parser = mebibytes)]
    pub max_memory: Option<usize>,
    /// Collect garbage at every chance, to find faults in the compiler
    #[arg(long)]
    pub gc_stress: bool,
    /// The rest of sys.argv; put -- before them if one starts with a dash
    pub args: Vec<OsString>,
}

#[derive(Args)]
pub struct Explain {
    /// A .py file
    pub file: PathBuf,
    #[command(flatten)]
    pub search: Search,
}

#[derive(Args)]
pub struct Check {
    /// .py or .mlir files, or folders of Python files
    #[arg(required = true, value_name = "FILE")]
    pub files: Vec<PathBuf>,
    #[command(flatten)]
    pub search: Search,
}

#[derive(Args, Clone)]
pub struct Search {
    /// Take FILE as the name of a module or package, as python -m does
    #[arg(short = 'm')]
    pub by_name: bool,
    /// Look for imported modules in this folder too, after the program's own
    #[arg(short = 'I', value_name = "DIR")]
    pub folders: Vec<PathBuf>,
    /// Import only from the library and the -I folders: read no file beside FILE, and no virtual environment
    #[arg(long, conflicts_with = "by_name")]
    pub isolated: bool,
}

#[derive(Args)]
pub struct Optimization {
    /// 0 runs Python's data model as it is; 2 optimises
    #[arg(short = 'O', value_name = "LEVEL", default_value = "2", value_parser = ["0", "2"], overrides_with = "level")]
    level: String,
    /// Skip an optional pass; may be repeated
    #[arg(long = "disable-pass", value_name = "NAME", value_parser = PossibleValuesParser::new(optional_passes()))]
    pub disabled_passes: Vec<String>,
}

impl Optimization {
    pub fn is_off(&self) -> bool {
        self.level == "0"
    }
}

#[derive(Clone, Copy, ValueEnum)]
pub enum Emit {
    Ast,
    Parsed,
    Linked,
    Optimized,
    Lowered,
    Wat,
    Wasm,
}

impl From<Emit> for Stage {
    fn from(emit: Emit) -> Self {
        match emit {
            Emit::Ast => Self::Ast,
            Emit::Parsed => Self::Parsed,
            Emit::Linked => Self::Linked,
            Emit::Optimized => Self::Optimized,
            Emit::Lowered => Self::Lowered,
            Emit::Wat => Self::Wat,
            Emit::Wasm => Self::Wasm,
        }
    }
}

pub fn seconds(text: &str) -> Result<Duration, &'static str> {
    let duration = text.parse().ok().and_then(|seconds| Duration::try_from_secs_f64(seconds).ok());
    duration.filter(|duration| !duration.is_zero()).ok_or("expected a positive number of seconds")
}

/// Gives bytes.
pub fn mebibytes(text: &str) -> Result<usize, &'static str> {
    let count = text.parse::<usize>().ok().filter(|&count| count > 0);
    count.map(|count| count.saturating_mul(1 << 20)).ok_or("expected a positive whole number of MiB")
}
