//! The tables of a web page, which banks and reporting tools often save as `.xls`. Each table is a sheet.

use html5gum::{DefaultEmitter, StartTag, Token, Tokenizer};
use joinlens_core::Result;
use joinlens_files::{ImportOptions, MAX_COLUMNS, too_many_columns};

use super::cells::Kind;
use super::{Sheet, Tab, unreadable};
use crate::refusal;

/// With none asked for, the largest table is read: others tend to hold a letterhead or the page's layout.
pub(super) fn read(text: &str, options: &ImportOptions) -> Result<Vec<(Tab, Sheet)>> {
    let mut emitter = DefaultEmitter::<()>::default();
    emitter.naively_switch_states(true);
    // The tables that have begun and not ended, innermost last.
    let mut open: Vec<Table> = Vec::new();
    let mut sheets = Vec::new();
    for Ok(token) in Tokenizer::new_with_emitter(text, emitter) {
        match token {
            Token::StartTag(tag) if tag.name == b"table" => open.push(Table::new(options)),
            Token::EndTag(tag) if tag.name == b"table" => {
                if let Some(mut table) = open.pop() {
                    table.close_cell()?;
                    sheets.push(table.sheet);
                }
            }
            token => {
                if let Some(table) = open.last_mut() {
                    table.take(token)?;
                }
            }
        }
    }
    if !open.is_empty() {
        return Err(unreadable("its HTML ends inside a table"));
    }
    sheets.retain(|sheet| sheet.cell_count() > 0);
    let Some(most_cells) = sheets.iter().map(Sheet::cell_count).max() else {
        return Err(refusal(
            "This is a web page with no table. If it came from a link to a file, download the file itself.",
        ));
    };
    let tab = |at: usize, sheet: &Sheet| Tab {
        name: format!("Table {}", at + 1),
        is_default: sheet.cell_count() == most_cells,
    };
    Ok(sheets.into_iter().enumerate().map(|(at, sheet)| (tab(at, &sheet), sheet)).collect())
}

struct Table {
    sheet: Sheet,
    rows: u32,
    next_column: u32,
    /// For each column, how many rows are taken by the cells so far, which may reach down into later rows.
    taken_rows: Vec<u32>,
    /// The column and the text of the cell that is open. HTML may leave out the tag that ends it.
    cell: Option<(u32, String)>,
    in_script: bool,
}

impl Table {
    fn new(options: &ImportOptions) -> Self {
        Self { sheet: Sheet::new(options), rows: 0, next_column: 0, taken_rows: vec![], cell: None, in_script: false }
    }

    fn take(&mut self, token: Token) -> Result<()> {
        match token {
            Token::StartTag(tag) => match &tag.name[..] {
                b"tr" => {
                    self.close_cell()?;
                    self.rows += 1;
                    self.next_column = 0;
                }
                b"td" | b"th" => self.open_cell(&tag)?,
                b"script" | b"style" => self.in_script = true,
                b"br" | b"p" | b"div" | b"li" => self.add_text(b" "),
                _ => {}
            },
            Token::EndTag(tag) => match &tag.name[..] {
                b"td" | b"th" | b"tr" => self.close_cell()?,
                b"script" | b"style" => self.in_script = false,
                _ => {}
            },
            Token::String(text) if !self.in_script => self.add_text(&text),
            _ => {}
        }
        Ok(())
    }

    fn add_text(&mut self, text: &[u8]) {
        if let Some((_, cell)) = &mut self.cell {
            cell.push_str(&String::from_utf8_lossy(text));
        }
    }

    fn open_cell(&mut self, tag: &StartTag<()>) -> Result<()> {
        self.close_cell()?;
        let attribute = |name: &str| Some(String::from_utf8_lossy(tag.attributes.get(name.as_bytes())?));
        let span =
            |name| attribute(name).and_then(|count| count.trim().parse::<u16>().ok()).map_or(1, u32::from).max(1);
        self.rows = self.rows.max(1);
        let row = self.rows - 1;
        let mut column = self.next_column;
        while self.taken_rows.get(column as usize).is_some_and(|&taken| taken > row) {
            column += 1;
        }
        if column as usize >= MAX_COLUMNS {
            return Err(too_many_columns());
        }
        self.next_column = column + span("colspan");
        self.taken_rows.resize(self.taken_rows.len().max(self.next_column as usize), 0);
        self.taken_rows[column as usize..self.next_column as usize].fill(row + span("rowspan"));
        self.sheet.layout.span((row, column), span("rowspan"), span("colspan"));
        let is_hidden = attribute("style").is_some_and(|style| style.replace(' ', "").contains("display:none"));
        if row == 0 && (is_hidden || attribute("hidden").is_some()) {
            self.sheet.layout.hidden_columns.push(column..=self.next_column - 1);
        }
        self.cell = Some((column, String::new()));
        Ok(())
    }

    fn close_cell(&mut self) -> Result<()> {
        match self.cell.take() {
            // A lone `&nbsp;` is how an empty cell is written.
            Some((column, text)) if !text.trim().is_empty() => {
                let words: Vec<&str> = text.split_ascii_whitespace().collect();
                self.sheet.push((self.rows - 1, column), Kind::Untyped, &words.join(" "))
            }
            _ => Ok(()),
        }
    }
}
