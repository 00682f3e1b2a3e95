//! A link as HTML for someone's own page.

use joinlens_document::{Cell, Link, Sheet};

use crate::services::View;

/// Longer tables are only in the link.
const MAX_STATIC_ROWS: u32 = 40;

pub fn tag(Link { fragment, document }: &Link, page: &str, view: View) -> String {
    let has_few_rows = |sheet: &Sheet| sheet.left_out.is_none() && sheet.row_count() <= MAX_STATIC_ROWS;
    let in_order = (0..document.query().input_count()).map(|input| document.sheet(input));
    let tables: String = in_order.filter(|sheet| has_few_rows(sheet)).map(|sheet| static_table(sheet)).collect();
    let lab = if view == View::Lab { " lab" } else { "" };
    format!(
        "<script type=\"module\" src=\"{}\"></script>\n<join-lens link=\"{fragment}\"{lab}>\n{tables}</join-lens>",
        beside(page, "embed.js")
    )
}

pub fn iframe(link: &Link, page: &str) -> String {
    let source = beside(page, "frame.html") + &link.fragment;
    format!("<iframe src=\"{source}\" title=\"JoinLens\" width=\"100%\" height=\"720\"></iframe>")
}

/// The address of a file in the page's folder.
fn beside(page: &str, file: &str) -> String {
    let path = page.split_once('?').map_or(page, |(path, _)| path);
    escaped(&format!("{}/{file}", path.rsplit_once('/').map_or(path, |(folder, _)| folder)))
}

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
