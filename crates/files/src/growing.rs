//! A column while its file is read. It holds numbers for as long as every cell is a whole number that prints as it
//! was written, which takes less room than the text and loses nothing.

use joinlens_core::{Column, DataType, Value};

use crate::cell::as_texts;
use crate::digits::whole_number;
use crate::plain::Run;

#[derive(Clone)]
pub(crate) struct Growing(Column);

impl Growing {
    pub fn new() -> Self {
        Self(Column::new(DataType::BigInt))
    }

    fn is_text(&self) -> bool {
        self.0.data_type() == DataType::String
    }

    pub fn push(&mut self, text: Option<&str>) {
        match text.map(|text| (text, whole_number(text.as_bytes(), 0..text.len()).filter(|_| !self.is_text()))) {
            None => self.0.push(Value::Null),
            Some((_, Some(number))) => self.0.push(Value::BigInt(number)),
            Some((text, None)) => {
                if !self.is_text() {
                    self.0 = as_texts(&self.0);
                }
                self.0.push(Value::String(text));
            }
        }
    }

    /// `numbers` is scratch space.
    pub fn extend(&mut self, run: &Run<'_>, position: usize, numbers: &mut Vec<i64>) {
        let mut row = 0;
        while row < run.rows() && !self.is_text() {
            numbers.clear();
            numbers.extend(run.column(position, row).map_while(|cell| whole_number(run.text.as_bytes(), cell?)));
            self.0.extend_bigints(numbers);
            row += numbers.len() + 1;
            run.column(position, row - 1).take(1).for_each(|cell| self.push(cell.map(|cell| &run.text[cell])));
        }
        if self.is_text() {
            self.0.extend_texts(run.text, run.column(position, row));
        }
    }

    /// Makes room for this many times what it holds. Growing by doubling would leave holes as large as itself.
    pub fn expect(&mut self, times: f64) {
        let text = self.0.text_parts().map_or(0, |(text, _)| text.len());
        self.0.reserve((self.0.len() as f64 * times) as usize);
        // Counters get longer further down.
        self.0.reserve_text((text as f64 * times * 1.1) as usize);
    }

    pub fn has_values(&self) -> bool {
        (0..self.0.len()).any(|row| !self.0.is_null(row))
    }

    pub fn finish(self) -> Column {
        let mut column = if self.is_text() || self.has_values() { self.0 } else { as_texts(&self.0) };
        column.shrink_to_fit();
        column
    }
}
