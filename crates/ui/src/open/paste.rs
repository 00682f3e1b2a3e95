//! Pasted text as tables.

use joinlens_files::{find_tables, pasted_table};
use wasm_bindgen::JsCast;
use web_sys::{HtmlElement, HtmlTextAreaElement};
use yew::platform::spawn_local;
use yew::prelude::*;

use super::{Batch, Incoming, Opener, Target};
use crate::widgets::{pasted_text, read_clipboard};

const ASK: &str = "Paste the table here, with Ctrl+V or a long press";

impl Opener {
    /// Opens the text as a table. A question's text with two printed tables fills both sides.
    pub fn open_text(&self, target: Target, text: &str) {
        let mut tables = find_tables(text);
        let found = tables.len();
        tables.truncate(2);
        if tables.is_empty() && text.trim().contains(['\n', '\r', '\t']) {
            tables.push(pasted_table(text));
        }
        let unnamed = |at: usize| match (target, found) {
            (Target::Input(input), ..2) => self.store.document().sheet(input).name.clone(),
            (_, ..2) => "pasted".to_owned(),
            _ => format!("df{}", at + 1),
        };
        let tables: Vec<Incoming> =
            (0..).zip(tables).map(|(at, table)| Incoming::of_paste(table, &unnamed(at))).collect();
        if tables.is_empty() {
            self.update(|state| state.messages.clear());
            return self.tell("That is not a table. Copy some rows, with their header.".to_owned(), Vec::new());
        }
        self.open(target, tables);
        if found > 2 {
            self.tell(format!("The text has {found} tables. The first two are opened."), Vec::new());
        }
    }

    /// After a block with a header was pasted into a table's cells.
    pub fn offer_to_replace(&self, input: usize, text: &str) {
        let name = self.store.document().sheet(input).name.clone();
        let batch = Batch { target: Target::Input(input), tables: vec![Incoming::of_paste(pasted_table(text), &name)] };
        self.update(|state| state.messages.clear());
        self.tell("What you pasted starts with a header.".to_owned(), vec![("Replace the table".to_owned(), batch)]);
    }
}

#[derive(Properties, PartialEq)]
pub struct PasteButtonProps {
    pub opener: Opener,
    pub target: Target,
    #[prop_or(AttrValue::Static("Paste"))]
    pub label: AttrValue,
}

/// Reads the clipboard. Where the browser refuses, it shows a field to paste into.
#[component]
pub fn PasteButton(PasteButtonProps { opener, target, label }: &PasteButtonProps) -> Html {
    let is_asking = use_state_eq(|| false);
    let field = use_node_ref();
    let shown = field.clone();
    use_effect_with(*is_asking, move |_| {
        if let Some(field) = shown.cast::<HtmlElement>() {
            let _ = field.focus();
        }
    });
    let take = {
        let opener = opener.clone();
        let target = *target;
        let ask = is_asking.setter();
        Callback::from(move |text: Option<String>| {
            let text = text.filter(|text| !text.trim().is_empty());
            ask.set(text.is_none());
            if let Some(text) = text {
                opener.open_text(target, &text);
            }
        })
    };
    let onpaste = take.reform(|event: Event| {
        event.prevent_default();
        pasted_text(event.unchecked_ref())
    });
    // Some phones' keyboards insert the clipboard with no paste event.
    let inserted = take.clone();
    let oninput = move |event: InputEvent| {
        let text = event.target_unchecked_into::<HtmlTextAreaElement>().value();
        if text.trim().contains('\n') {
            inserted.emit(Some(text));
        }
    };
    let onclick = move |_| {
        let take = take.clone();
        spawn_local(async move { take.emit(read_clipboard().await) });
    };
    let close = is_asking.setter();
    html! {
        <>
            <button class="quiet" title="A table from a spreadsheet, a terminal or a question" {onclick}>
                { label }
            </button>
            if *is_asking {
                <textarea
                    ref={field}
                    class="paste-here"
                    rows="2"
                    aria-label={ASK}
                    placeholder={ASK}
                    {onpaste}
                    {oninput}
                    onblur={move |_| close.set(false)}
                />
            }
        </>
    }
}
