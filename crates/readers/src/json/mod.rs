//! JSON Lines and arrays of objects. A first pass finds every key and its type; a second writes the rows as they are
//! asked for.

mod columns;
mod rows;

use joinlens_core::Result;
use joinlens_files::{MAX_CELLS, too_many_cells, write_exact_field};

use crate::file::CHUNK_BYTES;
use crate::text::Text;
use crate::{Converted, listed, refusal};
use columns::{Column, Columns, write_value};
use rows::{Object, Rows};

/// What web services call the array that holds their answer.
const USUAL_WRAPPERS: [&str; 6] = ["data", "results", "records", "rows", "value", "features"];

pub(crate) fn convert(mut text: Text) -> Result<Converted> {
    let mut conversion = text.conversion();
    if let Some((key, array)) = wrapped_array(&text)? {
        conversion.notes.push(format!("The rows are the array “{key}”; what stands beside it is skipped."));
        text = Text::from(array);
    }
    let (columns, size) = survey(Rows::new(text.chunks()))?;
    let names = |is_meant: fn(&Column) -> bool| {
        listed(columns.all.iter().filter(|column| is_meant(column)).map(|column| column.name.clone()))
    };
    let nested = names(|column| column.has_nested);
    if !nested.is_empty() {
        conversion.notes.push(format!("Nested values are kept as JSON text: {nested}."));
    }
    let mixed = names(Column::is_mixed);
    if !mixed.is_empty() {
        conversion.notes.push(format!("Columns that mix strings, numbers or booleans are text: {mixed}."));
    }
    conversion.types = Some(columns.all.iter().map(Column::data_type).collect());

    let mut header = String::new();
    for column in &columns.all {
        write_exact_field(&mut header, &column.name);
        header.push(',');
    }
    end_line(&mut header, columns.all.len());
    let mut writer = Writer { rows: Rows::new(text.chunks()), columns };
    let rows = std::iter::from_fn(move || writer.chunk().transpose());
    Ok(Converted::new(conversion, size, [Ok(header)].into_iter().chain(rows)))
}

/// The key and the text of the rows, if the whole file is one object round them: `{"data": [{…}, {…}]}`.
fn wrapped_array(text: &Text) -> Result<Option<(String, String)>> {
    let mut rows = Rows::new(text.chunks());
    if !rows.find_object()? || rows.is_in_array() {
        return Ok(None);
    }
    let first = rows.next(|Object(members), whole| {
        let holds_rows = |json: &str| json.strip_prefix('[').is_some_and(|rest| rest.trim_start().starts_with('{'));
        let arrays: Vec<_> = members.iter().filter(|(_, value)| holds_rows(value.get())).collect();
        // One line with plain values beside the array is more likely a file of one row.
        let is_all_nested = members.iter().all(|(_, value)| value.get().starts_with(['[', '{']));
        let is_document = is_all_nested || whole.contains('\n');
        Ok(match arrays[..] {
            [(key, array)] if is_document || USUAL_WRAPPERS.contains(&key.as_ref()) => {
                Ok(Some((key.to_string(), array.get().to_owned())))
            }
            _ if is_all_nested && !members.is_empty() => Err(refusal(
                "The JSON file is one object that holds no single array of rows. JoinLens reads JSON Lines and arrays \
                 of objects, as pandas writes with orient=\"records\".",
            )),
            _ => Ok(None),
        })
    })?;
    match first {
        Some(reading) if !rows.find_object()? => reading,
        _ => Ok(None),
    }
}

/// The columns, and about how many bytes their CSV takes.
fn survey(mut rows: Rows) -> Result<(Columns, u64)> {
    let mut columns = Columns::default();
    let mut count = 0_usize;
    let mut size = 0;
    let mut note = |Object(members): Object<'_>, _: &str| {
        let mut next = 0;
        for (key, value) in members {
            let position = columns.position(&key, next)?;
            columns.all[position].note(value.get());
            size += value.get().len() as u64 + 1;
            next = position + 1;
        }
        count += 1;
        if count.saturating_mul(columns.all.len()) > MAX_CELLS { Err(too_many_cells()) } else { Ok(()) }
    };
    while rows.next(&mut note)?.is_some() {}
    if columns.all.is_empty() {
        return Err(refusal("The JSON file holds no object with any key, so it has no columns."));
    }
    Ok((columns, size))
}

struct Writer {
    rows: Rows,
    columns: Columns,
}

impl Writer {
    fn chunk(&mut self) -> Result<Option<String>> {
        let mut csv = String::new();
        while csv.len() < CHUNK_BYTES
            && self.rows.next(|object, _| write_row(&mut csv, object, &mut self.columns))?.is_some()
        {}
        Ok((!csv.is_empty()).then_some(csv))
    }
}

fn write_row(csv: &mut String, Object(members): Object<'_>, columns: &mut Columns) -> Result<()> {
    let mut values = vec!["null"; columns.all.len()];
    let mut next = 0;
    for (key, value) in members {
        let position = columns.position(&key, next)?;
        if let Some(slot) = values.get_mut(position) {
            *slot = value.get();
        }
        next = position + 1;
    }
    for (value, column) in values.iter().zip(&columns.all) {
        write_value(csv, value, column.data_type().is_some())?;
        csv.push(',');
    }
    end_line(csv, values.len());
    Ok(())
}

/// A lone column keeps its comma, so that a row of one NULL is no blank line.
fn end_line(csv: &mut String, width: usize) {
    if width > 1 {
        csv.pop();
    }
    csv.push('\n');
}
