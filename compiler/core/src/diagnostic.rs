//! Why a program was not compiled.

use std::fmt;
use std::ops::Range;

use annotate_snippets::{AnnotationKind, Group, Level, Renderer, Snippet};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Cause {
    /// The input is not valid Python or IR.
    Invalid,
    /// The input is valid, but uses something that this compiler refuses.
    Unsupported,
    /// The compiler is at fault.
    Internal,
}

/// The part of a file that a diagnostic is about.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Excerpt {
    pub file: String,
    /// The whole file.
    pub source: String,
    pub bytes: Range<usize>,
    pub label: String,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Diagnostic {
    pub cause: Cause,
    pub title: String,
    pub excerpt: Option<Box<Excerpt>>,
    pub help: Option<String>,
}

impl Diagnostic {
    fn new(cause: Cause, title: impl Into<String>) -> Self {
        Self { cause, title: title.into(), excerpt: None, help: None }
    }

    pub(crate) fn invalid(title: impl Into<String>) -> Self {
        Self::new(Cause::Invalid, title)
    }

    pub(crate) fn unsupported(title: impl Into<String>) -> Self {
        Self::new(Cause::Unsupported, title)
    }

    pub(crate) fn internal(title: impl fmt::Display) -> Self {
        Self::new(Cause::Internal, format!("internal compiler error: {title}"))
            .help("this is a fault in pydm-wasm, not in your program; please report it, with the program")
    }

    pub(crate) fn at(self, file: &str, source: &str, bytes: Range<usize>, label: impl Into<String>) -> Self {
        let bytes = source.floor_char_boundary(bytes.start)..source.ceil_char_boundary(bytes.end.max(bytes.start));
        let excerpt = Excerpt { file: file.into(), source: source.into(), bytes, label: label.into() };
        Self { excerpt: Some(Box::new(excerpt)), ..self }
    }

    pub(crate) fn help(self, help: impl Into<String>) -> Self {
        Self { help: Some(help.into()), ..self }
    }
}

impl fmt::Display for Diagnostic {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let mut group = Group::with_title(Level::ERROR.primary_title(&self.title));
        if let Some(excerpt) = &self.excerpt {
            let mark = AnnotationKind::Primary.span(excerpt.bytes.clone()).label(&excerpt.label);
            group = group.element(Snippet::source(&excerpt.source).path(&excerpt.file).annotation(mark));
        }
        if let Some(help) = &self.help {
            group = group.element(Level::HELP.message(help));
        }
        out.write_str(&Renderer::plain().render(&[group]))
    }
}

impl std::error::Error for Diagnostic {}
