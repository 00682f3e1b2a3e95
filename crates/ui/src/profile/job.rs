use std::rc::Rc;

use joinlens_codegen::{ProfileJob, profile_job, typed_names};
use joinlens_core::Side;
use joinlens_query::{Language, Query};
use serde::{Deserialize, Serialize};
use yew::prelude::*;

use crate::client::{json, parsed};
use crate::services::Services;
use crate::widgets::fields::{switch, value_of};
use crate::widgets::toolbar::CopyButton;

const STORAGE_KEY: &str = "job";
const INCOMPLETE: &str = "Name both tables, and as many key columns for each, with commas between them.";

#[derive(Clone, Serialize, Deserialize)]
#[serde(from = "StoredForm", into = "StoredForm")]
struct Form {
    tables: [String; 2],
    /// With commas between them.
    keys: [String; 2],
    null_safe: bool,
    names_keys: bool,
    only_sql: bool,
}

type StoredForm = ([String; 4], [bool; 3]);

impl From<StoredForm> for Form {
    fn from(([left, left_keys, right, right_keys], [null_safe, names_keys, only_sql]): StoredForm) -> Self {
        Self { tables: [left, right], keys: [left_keys, right_keys], null_safe, names_keys, only_sql }
    }
}

impl From<Form> for StoredForm {
    fn from(
        Form { tables: [left, right], keys: [left_keys, right_keys], null_safe, names_keys, only_sql }: Form,
    ) -> Self {
        ([left, left_keys, right, right_keys], [null_safe, names_keys, only_sql])
    }
}

impl Form {
    fn of(query: &Query) -> Self {
        let join = &query.joins[0];
        let keys = |side: Side| join.on.iter().map(|key| key.name(side).as_str()).collect::<Vec<_>>().join(", ");
        let tables = [query.from.table.clone(), join.right.table.clone()];
        Self { tables, keys: Side::BOTH.map(keys), null_safe: join.null_safe, names_keys: true, only_sql: false }
    }

    /// `None` until it is filled in.
    fn code(&self) -> Option<Rc<str>> {
        let names =
            |text: &String| typed_names(text, ',').into_iter().filter(|name| !name.is_empty()).collect::<Vec<_>>();
        let [left, right] = self.keys.each_ref().map(names);
        let tables = self.tables.each_ref().map(|name| name.trim().to_owned());
        if left.is_empty() || left.len() != right.len() || tables.iter().any(String::is_empty) {
            return None;
        }
        let keys = left.into_iter().zip(right).map(Into::into).collect();
        let job = ProfileJob { tables, keys, null_safe: self.null_safe, names_keys: self.names_keys };
        Some(profile_job(&job, if self.only_sql { Language::Sql } else { Language::PySpark }).into())
    }
}

#[derive(Properties, PartialEq)]
pub struct JobProps {
    pub query: Rc<Query>,
    pub services: Services,
}

#[component]
pub fn Job(JobProps { query, services }: &JobProps) -> Html {
    let form = use_state(|| {
        services.shell.read(STORAGE_KEY).and_then(|json| parsed(&json).ok()).unwrap_or_else(|| Form::of(query))
    });
    let own = form.clone();
    let shell = services.shell.clone();
    let change = Callback::from(move |change: Box<dyn FnOnce(&mut Form)>| {
        let mut next = (*own).clone();
        change(&mut next);
        shell.write(STORAGE_KEY, &json(&next));
        own.set(next);
    });
    let field = |label: &'static str, text: fn(&mut Form) -> &mut String| {
        let value = text(&mut (*form).clone()).clone();
        let oninput = change.reform(move |event: InputEvent| Box::new(move |form| *text(form) = value_of(&event)));
        html! {
            <label>
                { label }
                <input {value} {oninput} spellcheck="false" autocomplete="off" autocapitalize="off" />
            </label>
        }
    };
    let flag = |label: &str, flag: fn(&mut Form) -> &mut bool| {
        switch(label, *flag(&mut (*form).clone()), change.reform(move |on| Box::new(move |form| *flag(form) = on)))
    };
    let code = form.code();
    html! {
        <section class="card job" aria-label="The job">
            <header>
                <h2>{ "The job" }</h2>
                if let Some(text) = code.clone() { <CopyButton label="Copy the job" {text} /> }
            </header>
            <div class="fields">
                { field("Left table", |form| &mut form.tables[Side::Left]) }
                { field("Left key columns", |form| &mut form.keys[Side::Left]) }
                { field("Right table", |form| &mut form.tables[Side::Right]) }
                { field("Right key columns", |form| &mut form.keys[Side::Right]) }
            </div>
            <div class="line">
                { flag("Null-safe", |form| &mut form.null_safe) }
                { flag("Put the 100 heaviest keys' values in the profile", |form| &mut form.names_keys) }
                { flag("Only its SQL", |form| &mut form.only_sql) }
            </div>
            if let Some(code) = code {
                <pre class="printed" tabindex="0" role="group" aria-label="The job's code">{ &*code }</pre>
            } else {
                <p class="notice">{ INCOMPLETE }</p>
            }
        </section>
    }
}
