//! A Python program's types, and what the optimiser makes of each line, as notes for `explain` and the playground.

use std::collections::BTreeMap;

use super::remarks::{self, Remark};
use super::variables::{self, Variable};
use crate::front::{self, Library};
use crate::ir::Module;
use crate::{Diagnostic, Options, Sources, link, passes};

/// The types of names that are only called or looked into.
const UNINTERESTING: [&str; 4] = ["function", "builtin_function_or_method", "type", "module"];

/// One of the user's own files.
pub struct Explained {
    pub name: String,
    pub source: String,
    /// By line. A note starts with `:` for types, `+` for a proof and `-` for work that stays.
    pub notes: BTreeMap<u32, Vec<String>>,
}

pub fn explain(sources: &dyn Sources, options: &Options) -> Result<Vec<Explained>, Vec<Diagnostic>> {
    let parsed = front::parse_program(sources, options, &Library::load(sources).map_err(|fault| vec![fault])?)?;
    explain_parsed(&parsed, sources).map_err(|fault| vec![fault])
}

fn explain_parsed(parsed: &Module, sources: &dyn Sources) -> Result<Vec<Explained>, Diagnostic> {
    let variables = variables::infer(parsed.clone(), Library::load(sources)?)?;
    // These copy loops under tests, which proves nothing of the source.
    let options = Options { disabled_passes: vec!["peel".into(), "speculate".into()], ..Options::default() };
    let optimized = passes::optimize(link::link(parsed.clone(), Library::load(sources)?, false)?, &options)?;
    let remarks = remarks::find(parsed, &optimized, &variables);
    let own = parsed.locations.files.values().filter(|file| !file.name.starts_with("site-packages/"));
    let explained = own.filter_map(|file| {
        let notes = notes(&file.name, &variables, &remarks);
        Some(Explained { name: file.name.clone(), source: file.source.clone()?, notes })
    });
    Ok(explained.collect())
}

fn notes(file: &str, variables: &[Variable], remarks: &[Remark]) -> BTreeMap<u32, Vec<String>> {
    let mut notes: BTreeMap<u32, Vec<String>> = BTreeMap::new();
    let is_shown =
        |it: &&Variable| it.file == file && !it.inferred.is_empty() && !UNINTERESTING.contains(&&*it.inferred);
    for variable in variables.iter().filter(is_shown) {
        let typed = format!("{}: {}", variable.name, variable.inferred);
        let line = notes.entry(*variable.lines.start()).or_default();
        line.extend((!line.contains(&typed)).then_some(typed));
    }
    for types in notes.values_mut() {
        *types = vec![format!(": {}", types.join(", "))];
    }
    for remark in remarks.iter().filter(|remark| remark.file == file) {
        let sign = if remark.is_proof { '+' } else { '-' };
        notes.entry(remark.line).or_default().push(format!("{sign} {}", remark.text));
    }
    notes
}
