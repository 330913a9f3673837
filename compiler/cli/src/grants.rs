//! The flags that open the sandbox.

use std::env;
use std::path::PathBuf;

use clap::Args;
use clap::builder::{PathBufValueParser, TypedValueParser};

#[derive(Args, Clone)]
pub struct Grants {
    /// Let the program read and write in this folder; may be repeated
    #[arg(long = "dir", value_name = "PATH", value_parser = PathBufValueParser::new().try_map(folder))]
    granted_folders: Vec<PathBuf>,
    /// Let the program see this environment variable, or give it this value; may be repeated
    #[arg(long = "env", value_name = "NAME[=VALUE]", value_parser = variable)]
    variables: Vec<(String, Option<String>)>,
}

impl Grants {
    pub fn apply(&self, options: &mut pydm_wasm_host::Options) {
        options.folders.clone_from(&self.granted_folders);
        for (name, value) in &self.variables {
            options.environment.retain(|earlier| earlier.0 != **name);
            let value = value.as_ref().map(Into::into).or_else(|| env::var_os(name));
            options.environment.extend(value.map(|value| (name.into(), value)));
        }
    }
}

fn folder(path: PathBuf) -> Result<PathBuf, String> {
    match path.metadata() {
        Ok(metadata) if metadata.is_dir() => Ok(path),
        Ok(_) => Err("it is not a folder; grant the folder that holds it".into()),
        Err(error) => Err(error.to_string()),
    }
}

fn variable(text: &str) -> Result<(String, Option<String>), &'static str> {
    let (name, value) = text.split_once('=').map_or((text, None), |(name, value)| (name, Some(value.into())));
    if name.is_empty() { Err("expected NAME or NAME=VALUE") } else { Ok((name.into(), value)) }
}
