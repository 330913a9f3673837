//! What the workers report.

use serde::{Deserialize, Serialize};

#[derive(Deserialize)]
pub struct Compiled {
    pub problems: Vec<Problem>,
    pub summary: Option<Summary>,
    pub milliseconds: f64,
}

#[derive(Clone, Deserialize, Serialize)]
pub struct Problem {
    pub title: String,
    pub report: String,
    /// The program is not to blame, so another try may succeed.
    #[serde(rename = "isFault")]
    pub is_fault: bool,
    pub place: Option<Place>,
}

#[derive(Clone, Deserialize, Serialize)]
pub struct Place {
    pub file: String,
    pub line: u32,
    pub from: u32,
    pub to: u32,
}

#[derive(Default, Deserialize)]
pub struct Summary {
    pub size: usize,
    pub uses_files: bool,
    /// By the name of the stage.
    pub ops: Vec<(String, Option<usize>)>,
    pub passes: Vec<Pass>,
    pub callables: Vec<Callable>,
    pub parts: Vec<Part>,
}

#[derive(Deserialize)]
pub struct Pass {
    pub name: String,
    pub is_optional: bool,
    /// Before and after, if it ran.
    pub ops: Option<(usize, usize)>,
}

#[derive(Clone, Deserialize, PartialEq)]
pub struct Callable {
    pub name: String,
    pub is_entry: bool,
    /// Names and annotations. IR past `parsed` has lost them.
    pub parameters: Option<Vec<(String, String)>>,
}

#[derive(Deserialize)]
pub struct Part {
    pub name: String,
    pub bytes: usize,
    pub kind: String,
}

#[derive(Clone, Copy, Deserialize)]
pub struct Ending {
    /// `None` if the program was stopped.
    pub status: Option<u8>,
    pub milliseconds: f64,
}
