//! Checks that the library has every name in `tests/builtins/names.txt` that `docs/compatibility.md` does not exclude.

use std::fmt::Write;
use std::fs;

use libtest_mimic::Trial;

use crate::harness::{Scratch, Verdict, repository};

pub fn trials() -> Vec<Trial> {
    vec![Trial::test("builtins::every_public_name_is_there_or_excluded", check)]
}

/// What stands in backticks before the page's list of differences: `name`, or `class.attribute`.
fn exclusions(page: &str) -> Vec<&str> {
    let missing = page.split("\n## Differences").next().unwrap_or_default();
    missing.split('`').skip(1).step_by(2).collect()
}

fn check() -> Verdict {
    let page = fs::read_to_string(repository().join("docs/compatibility.md"))?;
    let excluded = exclusions(&page);
    let mut program = String::new();
    for line in fs::read_to_string(repository().join("tests/builtins/names.txt"))?.lines() {
        let mut words = line.split(' ');
        let Some(name) = words.next().filter(|name| !excluded.contains(name)) else { continue };
        let attributes: Vec<_> = words.filter(|word| !excluded.contains(&&*format!("{name}.{word}"))).collect();
        // A missing name stops the build.
        writeln!(program, "require({name}, {attributes:?})")?;
    }
    let require = "def require(owner, names):\n    for name in names:\n        \
        if not hasattr(owner, name):\n            print(owner, 'lacks', name)\n";
    Scratch::new(&[("names.py", &format!("{require}{program}"))])?.run("run -O0 names.py")?.exits(0)?.prints("")?;
    Ok(())
}
