use std::fmt;

use crate::Code;

/// A result whose failure is an [`Error`].
pub type Result<T> = std::result::Result<T, Error>;

/// A refusal: a code for programs and a sentence for people.
#[derive(Debug, Clone, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Error {
    /// What kind of error it is.
    pub code: Code,
    /// What is wrong, in plain words.
    pub message: String,
    /// The line of the file, counted from 1.
    pub line: Option<u32>,
    /// The place in that line, counted from 1.
    pub column: Option<u32>,
}

impl Error {
    /// An error with no place in a file.
    pub fn new(code: Code, message: impl Into<String>) -> Self {
        Self { code, message: message.into(), line: None, column: None }
    }

    /// The same error, at a place in a file.
    pub fn at(self, line: u32, column: u32) -> Self {
        Self { line: Some(line), column: Some(column), ..self }
    }

    /// The same error, with no place.
    pub fn unplaced(self) -> Self {
        Self { line: None, column: None, ..self }
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "[{}] {}", self.code, self.message)
    }
}

impl std::error::Error for Error {}
