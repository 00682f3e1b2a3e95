//! What the deferred columns of one engine share: a budget for decoded pages, and the record of a failure.

use std::collections::VecDeque;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use super::Column;
use crate::{Code, Error, Result};

const PAGE_BYTES: usize = 192 << 20;
/// Of the columns that one request reads in no order.
const MOST_HELD_BYTES: usize = 768 << 20;

/// Keeps the pages that [deferred columns](Column::deferred) decoded last.
#[derive(Debug)]
pub struct PageCache {
    budget: usize,
    state: Mutex<State>,
}

#[derive(Debug, Default)]
struct State {
    /// The oldest first.
    pages: VecDeque<Arc<Column>>,
    bytes: usize,
    held: Vec<Arc<Column>>,
    request: u64,
    failure: Option<Error>,
}

impl Default for PageCache {
    fn default() -> Self {
        Self::new(PAGE_BYTES)
    }
}

impl PageCache {
    /// One that keeps so many bytes of pages, and always the newest page.
    pub fn new(budget: usize) -> Self {
        Self { budget, state: Mutex::default() }
    }

    /// Fails if a page could not be read since the last call. NULLs then stood in for it, so whatever was worked out
    /// in that time must be thrown away.
    pub fn end_request(&self) -> Result<()> {
        let mut state = locked(&self.state);
        state.held.clear();
        state.request += 1;
        state.failure.take().map_or(Ok(()), Err)
    }

    pub(super) fn request(&self) -> u64 {
        locked(&self.state).request
    }

    pub(super) fn failure(&self) -> Option<Error> {
        locked(&self.state).failure.clone()
    }

    pub(super) fn fail(&self, failure: Error) {
        locked(&self.state).failure.get_or_insert(failure);
    }

    pub(super) fn keep(&self, page: Arc<Column>) {
        let mut state = locked(&self.state);
        state.bytes += page.bytes();
        while state.bytes > self.budget
            && let Some(oldest) = state.pages.pop_front()
        {
            state.bytes -= oldest.bytes();
        }
        state.pages.push_back(page);
    }

    pub(super) fn hold_for_request(&self, column: Arc<Column>) {
        let mut state = locked(&self.state);
        state.held.push(column);
        if state.held.iter().map(|column| column.bytes()).sum::<usize>() > MOST_HELD_BYTES {
            let message = "This needs more of a file's columns at once than fit in memory. Select fewer columns.";
            state.failure.get_or_insert(Error::new(Code::LimitExceeded, message));
        }
    }
}

/// No lock is held while a state is half changed, so another thread's panic does not matter.
pub(super) fn locked<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
