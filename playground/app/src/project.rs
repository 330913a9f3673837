//! What a link or a draft holds. Fields may be added; any other change needs a new `Version`.

use serde::{Deserialize, Serialize};

pub const STAGES: [&str; 6] = ["ast", "parsed", "linked", "optimized", "lowered", "wat"];
pub const IR_STAGES: [&str; 4] = ["parsed", "linked", "optimized", "lowered"];
pub const TOOLS: [&str; 3] = ["passes", "graph", "size"];

#[derive(Clone, Deserialize, Serialize)]
pub struct Project {
    #[serde(default)]
    pub version: Version,
    pub program: Program,
    #[serde(default)]
    pub input: Input,
    #[serde(default)]
    pub view: View,
}

#[derive(Clone, PartialEq, Deserialize, Serialize)]
pub struct Version(u32);

impl Default for Version {
    fn default() -> Self {
        Self(1)
    }
}

/// What the module is made from.
#[derive(Clone, Default, Deserialize, Serialize)]
#[serde(default)]
pub struct Program {
    pub files: Vec<File>,
    pub main: usize,
    pub unoptimized: bool,
    pub disabled_passes: Vec<String>,
    pub invoke: Option<String>,
}

#[derive(Clone, Deserialize, Serialize)]
pub struct File {
    pub name: String,
    pub text: String,
}

/// What a run is given.
#[derive(Clone, Default, Deserialize, Serialize)]
#[serde(default)]
pub struct Input {
    pub stdin: String,
    /// As typed to a shell.
    pub arguments: String,
    /// A Python literal for each parameter of the function that is called.
    pub literals: Vec<String>,
}

#[derive(Clone, Deserialize, Serialize)]
#[serde(default)]
pub struct View {
    pub file: usize,
    /// A stage or a tool for each pane.
    pub tabs: [String; 2],
    pub is_split: bool,
    pub shows_library: bool,
    pub pass: String,
    pub graph_stage: String,
    pub graph_function: String,
    pub shows_cold: bool,
}

impl Default for View {
    fn default() -> Self {
        Self {
            file: 0,
            tabs: ["parsed".into(), "optimized".into()],
            is_split: true,
            shows_library: false,
            pass: "ssa".into(),
            graph_stage: "parsed".into(),
            graph_function: String::new(),
            shows_cold: true,
        }
    }
}

/// Any other file is data, for the program to open.
pub fn is_code(name: &str) -> bool {
    name.strip_suffix(".py").or_else(|| name.strip_suffix(".mlir")).is_some_and(|stem| !stem.is_empty())
}

impl Project {
    /// `None` unless every index and name in it is valid.
    pub fn read(json: &str) -> Option<Self> {
        let project: Self = serde_json::from_str(json).ok()?;
        let Self { program, view, .. } = &project;
        let is_named = |(index, file): (usize, &File)| program.check_name(&file.name, index).is_ok();
        let is_valid = project.version == Version::default()
            && program.main.max(view.file) < program.files.len()
            && program.files.iter().enumerate().all(is_named)
            && view.tabs.iter().all(|tab| STAGES.contains(&&**tab) || TOOLS.contains(&&**tab))
            && IR_STAGES.contains(&&*view.graph_stage);
        is_valid.then_some(project)
    }

    pub fn json(&self) -> String {
        serde_json::to_string(self).unwrap_or_default()
    }
}

impl Program {
    pub fn main_name(&self) -> &str {
        self.files.get(self.main).map_or("", |file| &file.name)
    }

    pub fn position(&self, name: &str) -> Option<usize> {
        self.files.iter().position(|file| file.name == name)
    }

    /// Whether the file at this index may have this name.
    pub fn check_name(&self, name: &str, index: usize) -> Result<(), String> {
        if name.contains('\0') || name.split('/').any(|part| matches!(part, "" | "." | "..")) {
            return Err("A file's name must be a plain path, such as util.py or data/words.txt.".into());
        }
        if index == self.main && !is_code(name) {
            return Err("The main file's name must end in .py or .mlir.".into());
        }
        self.rival(name, index).map_or(Ok(()), |other| Err(format!("There is already a file {other}.")))
    }

    /// Another file that has this name, or that needs it or a part of it for a folder.
    fn rival(&self, name: &str, index: usize) -> Option<&str> {
        let holds = |outer: &str, inner: &str| format!("{inner}/").starts_with(&format!("{outer}/"));
        let mut others = self.files.iter().enumerate().filter(|it| it.0 != index).map(|it| &*it.1.name);
        others.find(|other| holds(other, name) || holds(name, other))
    }

    /// Adds a file, with a number in its name if that is taken, and gives its index.
    pub fn add(&mut self, mut file: File) -> usize {
        let wanted = file.name.clone();
        // Only the first part of a path can be changed, in case a file stands where its folder would.
        let first = wanted.split('/').next().unwrap_or_default();
        let (stem, rest) = wanted.split_at(first.rfind('.').unwrap_or(first.len()));
        let mut number = 1;
        while self.rival(&file.name, self.files.len()).is_some() {
            number += 1;
            file.name = format!("{stem}{number}{rest}");
        }
        self.files.push(file);
        self.files.len() - 1
    }

    pub fn request(&self) -> String {
        let request = serde_json::json!({
            "main": self.files.get(self.main),
            "siblings": self.files.iter().filter(|file| is_code(&file.name)).collect::<Vec<_>>(),
            "unoptimized": self.unoptimized,
            "disabled_passes": self.disabled_passes,
            "invoke": self.invoke,
        });
        request.to_string()
    }

    /// The command line that has these options, followed by `rest`.
    pub fn command(&self, verb: &str, rest: &[String]) -> String {
        let mut words = vec!["pydm-wasm", verb, self.main_name()];
        words.extend(self.unoptimized.then_some("-O0"));
        words.extend(self.disabled_passes.iter().flat_map(|pass| ["--disable-pass", pass]));
        words.extend(rest.iter().map(String::as_str));
        words.into_iter().map(quote).collect::<Vec<_>>().join(" ")
    }
}

pub fn quote(word: &str) -> String {
    let is_plain = !word.is_empty() && word.chars().all(|it| it.is_ascii_alphanumeric() || "-_./:,+".contains(it));
    if is_plain { word.into() } else { format!("'{}'", word.replace('\'', r"'\''")) }
}

/// Splits at spaces, except those in quotes or after a backslash, as a shell does.
pub fn split(line: &str) -> Vec<String> {
    let (mut words, mut word, mut quote) = (Vec::new(), None::<String>, None);
    let mut characters = line.chars().peekable();
    while let Some(character) = characters.next() {
        match (quote, character) {
            (None, '"' | '\'') => {
                quote = Some(character);
                word.get_or_insert_default();
            }
            (Some(open), _) if open == character => quote = None,
            (None | Some('"'), '\\') => {
                let escaped = characters.next_if(|&next| quote.is_none() || matches!(next, '"' | '\\'));
                word.get_or_insert_default().push(escaped.unwrap_or('\\'));
            }
            (None, _) if character.is_whitespace() => words.extend(word.take()),
            _ => word.get_or_insert_default().push(character),
        }
    }
    words.extend(word);
    words
}
