//! The user's text, and errors that point into it.

use std::fmt::Display;
use std::sync::Arc;

use annotate_snippets::{AnnotationKind, Level, Renderer, Snippet};

use crate::error::Error;

/// The most bytes that a claim or rule file may have.
pub(crate) const LARGEST_SOURCE: usize = 1_000_000;

/// A range of bytes in a [`Source`]. An expression that was not parsed has empty spans.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Span {
    pub(crate) start: usize,
    pub(crate) end: usize,
}

impl Span {
    /// From the start of this span to the end of `last`.
    pub(crate) fn to(self, last: Self) -> Self {
        Self { start: self.start, end: last.end }
    }
}

/// A text and what people call it: a file name, "claim" or "--where". Cloning is cheap.
#[derive(Clone, Debug, Default)]
pub(crate) struct Source {
    name: Arc<str>,
    text: Arc<str>,
}

impl Source {
    pub(crate) fn new(name: &str, text: &str) -> Self {
        Self { name: name.into(), text: text.into() }
    }

    pub(crate) fn name(&self) -> &str {
        &self.name
    }

    pub(crate) fn text(&self) -> &str {
        &self.text
    }

    pub(crate) fn slice(&self, span: Span) -> &str {
        self.text.get(span.start..span.end).unwrap_or_default()
    }

    /// An input error that shows the line of `span`, with carets under it and `hint` beside them.
    pub(crate) fn error(&self, span: Span, message: impl Display, hint: impl Display) -> Error {
        if self.text.is_empty() || self.text.get(span.start..span.end).is_none() {
            return Error::input(format_args!("{message}; {hint}"));
        }
        let marked = AnnotationKind::Primary.span(span.start..span.end).label(hint.to_string());
        let snippet = Snippet::source(self.text()).path(self.name()).annotation(marked);
        let report = [Level::ERROR.no_name().primary_title(message.to_string()).element(snippet)];
        Error::input(Renderer::plain().term_width(100).render(&report))
    }

    /// The error for a call of `name` that lacks the `wanted` arguments, which the `example` has.
    pub(super) fn takes(&self, span: Span, name: &str, wanted: &str, example: &str) -> Error {
        self.error(span, format!("`{name}` takes {wanted}"), format!("as in {name}({example})"))
    }
}
