//! A file's bytes as the `parquet` crate asks for them. Each read of a browser's file is slow, so this reads ahead.

use std::cell::{Cell, RefCell};
use std::io::{self, Read, Seek, SeekFrom};
use std::rc::Rc;

use bytes::Bytes;
use joinlens_core::{Code, Error};
use parquet::errors::{ParquetError, Result};
use parquet::file::reader::{ChunkReader, Length};
use send_wrapper::SendWrapper;

use super::unreadable;
use crate::Stored;

/// For a page's header, which may be followed by a page that nobody wants.
const HEADER_BYTES: usize = 16 << 10;
const AHEAD_BYTES: u64 = 1 << 20;

/// The crate wants a source that threads can share, but there is only one thread.
pub struct Ranges(SendWrapper<Rc<Window>>);

struct Window {
    stored: Stored,
    /// The bytes that were read last, and where they start.
    last: RefCell<(u64, Bytes)>,
    /// Nothing is read ahead past this.
    end: Cell<u64>,
    header_start: Cell<u64>,
    /// Why the browser would not give the bytes. Any other failure means that the file is damaged.
    failure: Cell<Option<io::Error>>,
}

impl Ranges {
    pub fn new(stored: Stored) -> Self {
        let window =
            Window { stored, last: RefCell::default(), end: 0.into(), header_start: 0.into(), failure: None.into() };
        Self(SendWrapper::new(Rc::new(window)))
    }

    /// With 0, a page's header is read without its page.
    pub fn read_ahead_to(&self, end: u64) {
        self.0.end.set(end);
    }

    /// Where the page header that was read last starts. The crate does not tell.
    pub fn header_start(&self) -> u64 {
        self.0.header_start.get()
    }

    pub fn release(&self) {
        self.0.last.take();
    }

    pub fn explain(&self, error: ParquetError) -> Error {
        match self.0.failure.take() {
            Some(failure) => Error::new(Code::FileUnreadable, format!("The file could not be read ({failure}).")),
            None => unreadable(error),
        }
    }
}

impl Window {
    /// At least `length` bytes from `start` on. If those are not at hand, `ahead` more are read with them.
    fn bytes(&self, start: u64, length: usize, ahead: usize) -> io::Result<Bytes> {
        let mut last = self.last.borrow_mut();
        let (first, known) = &*last;
        if start >= *first && start - first + length as u64 <= known.len() as u64 {
            return Ok(known.slice((start - first) as usize..));
        }
        let rest = self.stored.size().saturating_sub(start);
        if rest < length as u64 {
            return Err(io::ErrorKind::UnexpectedEof.into());
        }
        let mut bytes = vec![0; rest.min(length as u64 + ahead as u64) as usize];
        let mut stored = self.stored.clone();
        if let Err(failure) = stored.seek(SeekFrom::Start(start)).and_then(|_| stored.read_exact(&mut bytes)) {
            self.failure.set(Some(failure));
            return Err(io::ErrorKind::Other.into());
        }
        *last = (start, bytes.into());
        Ok(last.1.clone())
    }
}

impl Length for Ranges {
    fn len(&self) -> u64 {
        self.0.stored.size()
    }
}

impl ChunkReader for Ranges {
    type T = Header;

    fn get_read(&self, start: u64) -> Result<Header> {
        self.0.header_start.set(start);
        Ok(Header { window: Rc::clone(&self.0), position: start })
    }

    fn get_bytes(&self, start: u64, length: usize) -> Result<Bytes> {
        let ahead = self.0.end.get().saturating_sub(start + length as u64).min(AHEAD_BYTES);
        Ok(self.0.bytes(start, length, ahead as usize)?.slice(..length))
    }
}

pub struct Header {
    window: Rc<Window>,
    position: u64,
}

impl Read for Header {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let ahead = self.window.end.get().saturating_sub(self.position).min(AHEAD_BYTES) as usize;
        let read = self.window.bytes(self.position, 1, ahead.max(HEADER_BYTES))?.as_ref().read(buffer)?;
        self.position += read as u64;
        Ok(read)
    }
}
