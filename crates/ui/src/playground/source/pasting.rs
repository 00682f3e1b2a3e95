//! What a paste into a table does.

use joinlens_core::{Code, Error};
use joinlens_document::{Edit, SheetEdit};
use joinlens_files::{find_tables, has_header, read_pasted};
use web_sys::ClipboardEvent;

use super::Editing;
use super::cursor::Position;
use crate::open::Target;
use crate::widgets::pasted_text;

/// A block of cells is written where it lands; in the header, or as a printed table, it replaces the table. One value
/// is left to the input. `at` counts the sheet's rows, and `is_listed` says that the page shows them otherwise.
pub fn paste(event: &ClipboardEvent, at: Position, is_listed: bool, Editing { store, opener, input, .. }: &Editing) {
    let Some(text) = pasted_text(event).filter(|text| text.contains(['\t', '\n', '\r'])) else { return };
    event.prevent_default();
    let edit = |edit| store.edit(Edit::Sheet(*input, edit));
    let block = read_pasted(&text);
    match (u32::try_from(at.row), &block[..]) {
        _ if !find_tables(&text).is_empty() => opener.open_text(Target::Input(*input), &text),
        (Ok(_), [_, _, ..]) if is_listed => {
            let message =
                "Several rows would overwrite rows that are not on show. Clear the filter, search or sort first.";
            store.refuse(Error::new(Code::Unsupported, message));
        }
        (Ok(row), _) => {
            let is_table = row == 0 && at.column == 0 && block.len() > 1 && has_header(&block);
            edit(SheetEdit::Paste { row, column: at.column, block });
            if is_table {
                opener.offer_to_replace(*input, &text);
            }
        }
        (Err(_), [names]) if names.len() == 1 => {
            edit(SheetEdit::RenameColumn(at.column, names[0].clone().unwrap_or_default()));
        }
        (Err(_), _) => opener.open_text(Target::Input(*input), &text),
    }
}
