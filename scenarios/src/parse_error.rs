//! What is wrong with a text, and where.

/// A fault in a text file. It displays as the cause alone, for the caller to put `FILE:LINE` before.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{cause}")]
pub struct ParseError {
    line: usize,
    cause: String,
}

impl ParseError {
    pub(crate) fn new(line: usize, cause: impl ToString) -> Self {
        Self { line, cause: cause.to_string() }
    }

    /// The line of the fault, counted from 1.
    pub fn line(&self) -> usize {
        self.line
    }
}

/// A piece of the user's text, safe and short enough to put in a message.
pub(crate) fn quoted(text: &str) -> String {
    let start: String = text.chars().take(40).collect();
    format!("{start:?}{}", if start.len() < text.len() { "…" } else { "" })
}
