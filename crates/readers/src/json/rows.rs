//! The objects of a JSON file, one at a time: those of one array, or those that follow each other.

use std::borrow::Cow;
use std::fmt;

use joinlens_core::{Code, Error, Result};
use serde::Deserialize;
use serde::de::{Deserializer, MapAccess, Visitor};
use serde_json::value::RawValue;

use crate::refusal;
use crate::text::{Chunks, count_lines};

/// An object's members in their order, with each value as it was written.
pub(super) struct Object<'a>(pub Vec<(Cow<'a, str>, &'a RawValue)>);

pub(super) struct Rows {
    chunks: Chunks,
    buffer: String,
    /// How much of the buffer has been read.
    position: usize,
    /// The lines that are no longer in the buffer.
    dropped_lines: u32,
    in_array: bool,
}

impl Rows {
    pub fn new(chunks: Chunks) -> Self {
        Self { chunks, buffer: String::new(), position: 0, dropped_lines: 0, in_array: false }
    }

    pub fn is_in_array(&self) -> bool {
        self.in_array
    }

    /// Hands over the next object and its text. `None` at the end of the file.
    pub fn next<T>(&mut self, take: impl FnOnce(Object<'_>, &str) -> Result<T>) -> Result<Option<T>> {
        if !self.find_object()? {
            return Ok(None);
        }
        let mut last_fault = None;
        loop {
            let rest = &self.buffer[self.position..];
            let mut stream = serde_json::Deserializer::from_str(rest).into_iter();
            let error = match stream.next() {
                Some(Ok(object)) => {
                    self.position += stream.byte_offset();
                    return take(object, &rest[..stream.byte_offset()]).map(Some);
                }
                Some(Err(error)) => error,
                None => return Ok(None),
            };
            // The buffer may only have cut the object short. A true fault stays where it is when there is more.
            let fault = Some((error.line(), error.column()));
            if fault == last_fault || !self.refill()? {
                let place = format!(" at line {} column {}", error.line(), error.column());
                return Err(self.invalid(error.line() as u32, &error.to_string().replace(&place, "")));
            }
            last_fault = fault;
        }
    }

    /// Moves to the next `{`, and says whether there is one.
    pub fn find_object(&mut self) -> Result<bool> {
        loop {
            match self.buffer.as_bytes().get(self.position).copied() {
                Some(b'{') => return Ok(true),
                Some(b' ' | b'\t' | b'\r' | b'\n' | b',') => {}
                Some(b'[') if !self.in_array => self.in_array = true,
                Some(b']') if self.in_array => self.in_array = false,
                Some(_) if self.in_array => {
                    let line = self.line();
                    let message = format!(
                        "The JSON array holds something other than an object in line {line}. Each row must be one."
                    );
                    return Err(refusal(message).at(line, 1));
                }
                Some(_) => return Err(self.invalid(1, "it is not an object")),
                None if self.refill()? => continue,
                None if self.in_array => {
                    return Err(self.invalid(1, "the array is not closed; the file may be cut short"));
                }
                None => return Ok(false),
            }
            self.position += 1;
        }
    }

    /// At least doubles what is unread, so that a huge object is not parsed over and over. False at the end.
    fn refill(&mut self) -> Result<bool> {
        self.dropped_lines = self.line() - 1;
        self.buffer.drain(..std::mem::take(&mut self.position));
        let unread = self.buffer.len();
        while self.buffer.len() <= 2 * unread
            && let Some(chunk) = self.chunks.next()
        {
            self.buffer.push_str(&chunk?);
        }
        Ok(self.buffer.len() > unread)
    }

    fn line(&self) -> u32 {
        self.dropped_lines + count_lines(&self.buffer[..self.position]) + 1
    }

    /// `line` counts from the current one, which is 1.
    fn invalid(&self, line: u32, cause: &str) -> Error {
        let line = self.line() + line.saturating_sub(1);
        Error::new(Code::FileDamaged, format!("Line {line} is not valid JSON: {cause}.")).at(line, 1)
    }
}

impl<'de> Deserialize<'de> for Object<'de> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> std::result::Result<Self, D::Error> {
        deserializer.deserialize_map(Members)
    }
}

/// A bare `Cow` would copy every key.
#[derive(Deserialize)]
struct Key<'a>(#[serde(borrow)] Cow<'a, str>);

struct Members;

impl<'de> Visitor<'de> for Members {
    type Value = Object<'de>;

    fn expecting(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str("an object")
    }

    fn visit_map<A: MapAccess<'de>>(self, mut map: A) -> std::result::Result<Object<'de>, A::Error> {
        let mut members = Vec::with_capacity(16);
        while let Some((Key(key), value)) = map.next_entry()? {
            members.push((key, value));
        }
        Ok(Object(members))
    }
}
