//! What all four tables have: their rows and columns in view, a search field, and buttons that sort.

use joinlens_session::picture::Listing;
use yew::prelude::*;

use super::browsing::Move;
use crate::widgets::fields::value_of;
use crate::widgets::{ColumnWindow, RowWindow, Scroller, icon};
use crate::words::{counted, number};

#[derive(Clone, PartialEq)]
pub struct TableView {
    /// Of the rows that are listed.
    pub rows: RowWindow,
    pub columns: ColumnWindow,
    pub listing: Listing,
    pub has_search: bool,
    pub onmove: Callback<Move>,
}

impl TableView {
    pub fn scroll_to(&self, row: u64) {
        self.onmove.emit(Move::ToRow(self.rows.first_showing(row)));
    }

    /// `empty` is what a table says that has no rows at all.
    pub fn scroller(&self, grid: Html, empty: &'static str) -> Html {
        let empty = match &self.listing {
            listing if !listing.arrangement.search.is_empty() => "No row has this text",
            listing if listing.selection.is_some() => "None of the selected rows is here",
            _ => empty,
        };
        html! {
            <Scroller
                window={self.rows}
                columns={self.columns}
                onscroll={self.onmove.reform(Move::ToRow)}
                oncolumns={self.onmove.reform(Move::ToColumn)}
            >
                { grid }
                if self.rows.total == 0 { <p class="empty">{ empty }</p> }
            </Scroller>
        }
    }

    /// "3 of 6 rows", or "6 rows" if all are listed.
    pub fn count(&self, all: u64, noun: &str) -> String {
        match self.rows.total {
            listed if listed == all => counted(all, noun),
            listed => format!("{} of {}", number(listed), counted(all, noun)),
        }
    }

    pub fn search_field(&self, label: String) -> Html {
        html! {
            if self.has_search {
                <input
                    class="search"
                    type="search"
                    aria-label={label}
                    placeholder="Search"
                    value={self.listing.arrangement.search.clone()}
                    spellcheck="false"
                    autocomplete="off"
                    oninput={self.onmove.reform(|event: InputEvent| Move::Search(value_of(&event)))}
                />
            }
        }
    }

    /// For a heading's `aria-sort`.
    pub fn sorted(&self, column: usize) -> Option<&'static str> {
        let sort = self.listing.arrangement.sort.filter(|sort| sort.column as usize == column)?;
        Some(if sort.descending { "descending" } else { "ascending" })
    }

    pub fn sort_button(&self, column: usize, name: &str, is_tab_stop: bool) -> Html {
        let path = match self.listing.arrangement.sort.filter(|sort| sort.column as usize == column) {
            None => "M5 6l3-3 3 3M5 10l3 3 3-3",
            Some(sort) if sort.descending => "M8 3v10M5 10l3 3 3-3",
            Some(_) => "M8 13V3M5 6l3-3 3 3",
        };
        let onclick = self.onmove.reform(move |event: MouseEvent| {
            event.stop_propagation();
            Move::SortBy(column as u32)
        });
        html! {
            <button
                class="sort quiet"
                aria-label={format!("Sort by {name}")}
                tabindex={tabindex(is_tab_stop)}
                {onclick}
            >
                { icon(path) }
            </button>
        }
    }
}

pub fn tabindex(is_tab_stop: bool) -> &'static str {
    if is_tab_stop { "0" } else { "-1" }
}

/// For `aria-colindex`, which counts from 1, and counts the rows' numbers too.
pub fn column_index(column: usize) -> String {
    (column + 2).to_string()
}
