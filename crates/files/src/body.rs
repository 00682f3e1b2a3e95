//! Reads a file from its header on, in chunks that may end anywhere.
//!
//! The last few kilobytes are always held back, since only the end of the file shows which lines are its footer.

use joinlens_core::Result;

use crate::plain::Run;
use crate::record::{Record, Spaces};
use crate::records::Records;
use crate::scanner::Scanner;
use crate::{ImportReport, Quotes};

const TAIL_BYTES: usize = 8 << 10;
const SHORT_RUN_BYTES: usize = 2 << 10;

pub(crate) struct Body {
    scanner: Scanner,
    records: Records,
    /// Bytes that have not been read. They start with a record.
    held: Vec<u8>,
    /// How long `held` must be to be worth reading. It doubles while a record goes on.
    awaited: usize,
    /// Scratch space for a [`Run`].
    ends: Vec<u32>,
    unread: u64,
}

impl Body {
    pub fn new(scanner: Scanner, records: Records, bytes: u64) -> Self {
        Self { scanner, records, held: Vec::new(), awaited: 0, ends: Vec::new(), unread: bytes }
    }

    pub fn push(&mut self, mut chunk: &[u8]) -> Result<()> {
        // What is held mostly ends with the chunk's first line. Then the rest of the chunk needs no copy.
        let first_line = chunk.iter().position(|&byte| byte == b'\n').map_or(chunk.len(), |at| at + 1);
        if chunk.len() - first_line > TAIL_BYTES && self.awaited <= self.held.len() + first_line {
            self.held.extend_from_slice(&chunk[..first_line]);
            self.read_held(0, false)?;
            chunk = &chunk[first_line..];
            if self.held.is_empty() {
                chunk = &chunk[self.read(chunk, TAIL_BYTES, false)?..];
            }
        }
        self.held.extend_from_slice(chunk);
        if self.held.len() > self.awaited.max(4 * TAIL_BYTES) { self.read_held(TAIL_BYTES, false) } else { Ok(()) }
    }

    pub fn finish(mut self, report: &mut ImportReport) -> Result<Records> {
        self.read_held(TAIL_BYTES, true)?;
        let mut rest = &self.held[..];
        let mut tail: Vec<Record> = Vec::new();
        let mut failure = None;
        while !rest.is_empty() && failure.is_none() {
            match self.scanner.next(rest, true, self.records.width()) {
                Ok(Some((record, length))) if self.records.width() == 0 => {
                    self.records.take(record)?;
                    rest = &rest[length..];
                }
                Ok(Some((record, length))) => {
                    tail.push(record.clone());
                    rest = &rest[length..];
                }
                Ok(None) => break,
                Err(error) => failure = Some(error),
            }
        }
        // A ragged line above a broken one is the first fault.
        self.records.take_last(&tail)?;
        if let Some(error) = failure {
            return Err(error);
        }
        if self.scanner.dialect.quotes == Quotes::Backslash && report.options.quotes.is_none() {
            report.notes.push("A quote within a cell is written \\\", as Spark and R write it.".to_owned());
        }
        if let Some(line) = self.scanner.stray_quote_line {
            report.notes.push(format!("Quotes that do not enclose a cell are read as text, first in line {line}."));
        }
        Ok(self.records)
    }

    fn read_held(&mut self, kept: usize, at_end: bool) -> Result<()> {
        let mut held = std::mem::take(&mut self.held);
        let taken = self.read(&held, kept, at_end)?;
        held.drain(..taken);
        self.awaited = if held.len() > 2 * TAIL_BYTES { 2 * held.len() } else { 0 };
        self.held = held;
        Ok(())
    }

    /// Reads the whole records that start before the last `kept` bytes, and returns their length.
    fn read(&mut self, bytes: &[u8], kept: usize, at_end: bool) -> Result<usize> {
        let stop = bytes.len().saturating_sub(kept);
        let mut at = 0;
        let mut next_run = 0;
        while at < stop {
            let mut taken = 0;
            if at >= next_run && self.records.is_ready_for_run() {
                taken = self.read_run(&bytes[at..stop])?;
                if taken < SHORT_RUN_BYTES {
                    // Where few records are ordinary, looking for them is rare too.
                    next_run = at + 4 * SHORT_RUN_BYTES;
                }
            }
            if taken == 0 {
                let Some((record, length)) = self.scanner.next(&bytes[at..], at_end, self.records.width())? else {
                    break;
                };
                self.records.take(record)?;
                taken = length;
            }
            at += taken;
            self.unread = self.unread.saturating_sub(taken as u64);
            self.records.note_progress(taken as u64, self.unread);
        }
        Ok(at)
    }

    fn read_run(&mut self, bytes: &[u8]) -> Result<usize> {
        let dialect = self.scanner.dialect;
        if dialect.spaces == Spaces::Padding {
            return Ok(0);
        }
        let stop_byte = match dialect.quotes {
            Quotes::Doubled => None,
            Quotes::Backslash => Some(b'\\'),
            Quotes::None => Some(b'"'),
        };
        let run = Run::read(bytes, dialect.delimiter, stop_byte, self.records.width(), &mut self.ends);
        self.records.take_run(&run)?;
        self.scanner.line += run.rows() as u32;
        self.scanner.is_utf8 = self.scanner.is_utf8 || !bytes[..run.bytes()].is_ascii();
        Ok(run.bytes())
    }
}
