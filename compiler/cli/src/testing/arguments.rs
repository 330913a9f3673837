//! The grammar of `pydm-wasm test`.

use std::num::NonZeroUsize;
use std::path::PathBuf;
use std::time::Duration;

use clap::{ArgAction, Args};

use crate::arguments::{Optimization, mebibytes, seconds};
use crate::grants::Grants;

const EXIT_STATUSES: &str = "\
Exit status:
  0  every test passed
  1  a test failed
  2  a file could not be compiled or imported
  4  a PATH or an expression is wrong
  5  no test was found";

#[derive(Args)]
#[command(after_help = EXIT_STATUSES, args_override_self = true)]
pub struct Test {
    /// Folders, files, or tests such as FILE::Class::test [default: the current folder]
    #[arg(value_name = "PATH")]
    pub paths: Vec<String>,
    /// Run only the tests whose names fit this, as in -k "parse and not slow"
    #[arg(short = 'k', value_name = "EXPRESSION")]
    pub keywords: Option<String>,
    /// Run only the tests whose marks fit this, as in -m "not slow"
    #[arg(short = 'm', value_name = "EXPRESSION")]
    pub marks: Option<String>,
    /// Do not look for tests in this file or folder; may be repeated
    #[arg(long, value_name = "PATH")]
    pub ignore: Vec<PathBuf>,
    /// Run the examples in the docstrings of every .py file
    #[arg(long)]
    pub doctest_modules: bool,
    /// List the tests without running them
    #[arg(long)]
    pub collect_only: bool,
    /// Stop at the first failure
    #[arg(short = 'x', long)]
    pub exitfirst: bool,
    /// Name each test
    #[arg(short, long, action = ArgAction::Count)]
    pub verbose: u8,
    /// Say less
    #[arg(short, long, action = ArgAction::Count)]
    pub quiet: u8,
    /// Show the tests' output as it comes, and let them read stdin
    #[arg(short = 's')]
    pub no_capture: bool,
    /// Write a JUnit XML report
    #[arg(long, alias = "junit-xml", value_name = "FILE")]
    pub junitxml: Option<PathBuf>,
    /// Fail a test that takes longer than this
    #[arg(long, value_name = "SECONDS", value_parser = seconds)]
    pub timeout: Option<Duration>,
    /// Raise MemoryError in a test rather than use more memory than this
    #[arg(long, value_name = "MIB", value_parser = mebibytes)]
    pub max_memory: Option<usize>,
    /// Run this many files at once [default: one for each core]
    #[arg(short, long, value_name = "COUNT")]
    pub jobs: Option<NonZeroUsize>,
    /// Look for imported modules in this folder too
    #[arg(short = 'I', value_name = "DIR")]
    pub folders: Vec<PathBuf>,
    #[command(flatten)]
    pub optimization: Optimization,
    #[command(flatten)]
    pub grants: Grants,
}

impl Test {
    /// Negative when quiet.
    pub fn verbosity(&self) -> i32 {
        i32::from(self.verbose) - i32::from(self.quiet)
    }
}
