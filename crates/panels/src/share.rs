//! The site's Share dialog: a link, code to embed, and the picture as a file.

use std::rc::Rc;

use joinlens_core::Side;
use joinlens_engine::page::Scene;
use joinlens_scenario::{Cell, Link, Scenario, Sheet};
use joinlens_ui::playground::explain;
use joinlens_ui::words::list;
use web_sys::HtmlInputElement;
use yew::platform::spawn_local;
use yew::prelude::*;

use crate::host::Services;
use crate::toolbar::CopyButton;

/// Longer tables are only in the link.
const MAX_STATIC_ROWS: u32 = 40;

fn escaped(text: &str) -> String {
    text.replace('&', "&amp;").replace('<', "&lt;").replace('"', "&quot;").replace('\n', "&#10;")
}

/// What a reader sees until the element loads.
fn static_table(sheet: &Sheet) -> String {
    let header: String = sheet.columns.iter().map(|column| format!("<th>{}</th>", escaped(&column.name))).collect();
    let cell = |cell: &Cell| {
        format!("<td>{}</td>", if let Cell::Text(text) = cell { escaped(text) } else { "NULL".to_owned() })
    };
    let rows = sheet.rows_from(0).map(|row| {
        format!("    <tr>{}</tr>\n", (0..sheet.columns.len()).map(|at| cell(row.cell(at))).collect::<String>())
    });
    format!(
        "  <table>\n    <caption>{}</caption>\n    <tr>{header}</tr>\n{}  </table>\n",
        escaped(&sheet.name),
        rows.collect::<String>()
    )
}

#[derive(Properties, PartialEq)]
pub struct ShareProps {
    pub scenario: Rc<Scenario>,
    pub services: Services,
}

#[component]
pub fn Share(ShareProps { scenario, services }: &ShareProps) -> Html {
    let (link, status) = (use_memo(scenario.clone(), |scenario| scenario.to_link()), use_state(String::new));
    let field = |label: &'static str, copy: &'static str, text: String| {
        let onfocus = |event: FocusEvent| event.target_unchecked_into::<HtmlInputElement>().select();
        html! {
            <div class="link">
                <b>{ label }</b>
                <CopyButton label={copy} text={Rc::from(&*text)} />
                if text.contains('\n') {
                    <textarea aria-label={label} readonly=true rows="3" wrap="off" value={text} {onfocus} />
                } else {
                    <input aria-label={label} readonly=true value={text} {onfocus} />
                }
            </div>
        }
    };
    let save = {
        let (scene, Services { client, host }, status) = (Scene::of(scenario), services.clone(), status.setter());
        move |_| {
            let (scene, client, host, status) = (scene.clone(), client.clone(), host.clone(), status.clone());
            spawn_local(async move {
                let drawn = client.call_with_files::<String>("drawing", &scene, &scene.sheets, &Callback::noop()).await;
                status.set(drawn.map_or_else(
                    |error| explain(&error),
                    |svg| {
                        host.download("join.svg", &svg);
                        "Saved as join.svg.".to_owned()
                    },
                ));
            });
        }
    };
    let content = match &*link {
        Err(error) => html! { <p class="warning">{ &error.message }</p> },
        Ok(Link { fragment, left_out }) => {
            let address = |file: &str| services.host.address(file);
            let sheets = Side::BOTH
                .map(|side| scenario.sheet(side))
                .into_iter()
                .filter(|sheet| sheet.file.is_none() && sheet.row_count() <= MAX_STATIC_ROWS);
            let tables: String =
                sheets.filter(|sheet| !left_out.contains(&sheet.name)).map(|sheet| static_table(sheet)).collect();
            html! {
                <>
                    <p>{ "The link itself holds your tables and the join. Nothing is uploaded, and anyone with the link can read them." }</p>
                    if !left_out.is_empty() {
                        <p class="warning">{ format!("Too large to include: {}. The link holds the columns but no rows, so send the data too.", list(left_out.clone())) }</p>
                    }
                    { field("Share link", "Copy link", address("") + fragment) }
                    { field("Tag for your docs", "Copy tag", format!("<script type=\"module\" src=\"{}\"></script>\n<join-lens link=\"{fragment}\">\n{tables}</join-lens>", escaped(&address("embed.js")))) }
                    { field("Iframe", "Copy frame", format!("<iframe src=\"{}{fragment}\" title=\"JoinLens\" width=\"100%\" height=\"720\"></iframe>", escaped(&address("frame.html")))) }
                </>
            }
        }
    };
    html! {
        <>
            <h2>{ "Share this join" }</h2>
            { content }
            <button onclick={save}>{ "Save the picture as SVG" }</button>
            <p aria-live="polite">{ &*status }</p>
        </>
    }
}
