//! Builds Python source from pieces.

use pydm_wasm_runtime::boundary::Constant;

/// A Python literal.
pub fn quoted(text: &str) -> String {
    Constant::Str(text.into()).to_string()
}

/// Lines of code, without the indentation of the block that they will go in.
#[derive(Default)]
pub struct Code(String);

impl Code {
    pub fn of(lines: impl AsRef<str>) -> Self {
        let mut code = Self::default();
        code.add(lines);
        code
    }

    pub fn add(&mut self, lines: impl AsRef<str>) -> &mut Self {
        self.0.extend(lines.as_ref().split_terminator('\n').flat_map(|line| [line, "\n"]));
        self
    }

    pub fn block(&mut self, header: impl AsRef<str>, body: &Self) -> &mut Self {
        self.add(format!("{}:", header.as_ref()));
        let lines = if body.0.is_empty() { "pass" } else { &body.0 };
        self.0.extend(lines.split_terminator('\n').flat_map(|line| ["    ", line, "\n"]));
        self
    }

    pub fn when(&mut self, test: impl AsRef<str>, body: impl AsRef<str>) -> &mut Self {
        self.block(format!("if {}", test.as_ref()), &Self::of(body))
    }

    /// Runs `body`, and `handler` with the `mismatch` if a value in it has the wrong type.
    pub fn on_mismatch(&mut self, body: &Self, handler: impl AsRef<str>) -> &mut Self {
        self.block("try", body).block("except Mismatch as mismatch", &Self::of(handler))
    }

    pub fn text(&self) -> &str {
        &self.0
    }
}
