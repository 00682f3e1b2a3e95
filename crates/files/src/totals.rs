//! Finds the rows that a report adds to its data: totals, and the header again on each page.

use joinlens_core::{Column, Value, counted};

use crate::columns::{Columns, texts};
use crate::header::is_value;
use crate::numbers::NumberReader;
use crate::{DecimalMark, ImportReport};

const LABELS: [&str; 25] = [
    "total",
    "totals",
    "subtotal",
    "sum",
    "all",
    "overall",
    "summe",
    "gesamt",
    "gesamtsumme",
    "gesamtergebnis",
    "zwischensumme",
    "insgesamt",
    "totale",
    "totaal",
    "totalt",
    "totaux",
    "suma",
    "summa",
    "razem",
    "celkem",
    "итого",
    "всего",
    "合計",
    "合计",
    "总计",
];
const NAMED_TOTALS: usize = 3;

/// Whether a cell reads like `Total`, `Grand total:` or `Total for March`.
pub(crate) fn is_label(cell: &str) -> bool {
    let mut words = cell.split(|own: char| !own.is_alphanumeric()).filter(|word| !word.is_empty());
    let is_known = |word: Option<&str>| word.is_some_and(|word| LABELS.contains(&&*word.to_lowercase()));
    cell.len() <= 40 && (is_known(words.next()) || is_known(words.next_back()))
}

/// Takes such rows out of the columns, and offers to bring them back.
pub(crate) fn set_aside(columns: &mut Columns, report: &mut ImportReport) {
    let headers = repeated_headers(columns);
    if !headers.is_empty() {
        columns.remove_rows(&headers);
        report.offer_all_rows(format!("Set aside: {} repeating the header.", counted(headers.len(), "row")));
    }
    if columns.rows() > 1 && columns.0.iter().all(|column| is_rule(column.cells.get(0))) {
        columns.remove_rows(&[0]);
        report.offer_all_rows("The row of dashes under the header is set aside.".to_owned());
    }
    let totals = total_rows(columns);
    if !totals.is_empty() {
        let excerpt = |&row: &usize| {
            let cells: Vec<String> = columns.0.iter().filter_map(|column| column.cells.get(row).text()).collect();
            format!("“{:.60}”", cells.join(", "))
        };
        let others = (totals.len() > NAMED_TOTALS).then(|| format!("{} more", totals.len() - NAMED_TOTALS));
        let named = joinlens_core::listed(totals.iter().take(NAMED_TOTALS).map(excerpt).chain(others));
        columns.remove_rows(&totals);
        report.offer_all_rows(format!("Set aside as the total of other rows: {named}."));
    }
}

fn is_rule(cell: Value<'_>) -> bool {
    cell.as_str().is_some_and(|text| text.starts_with("--") && text.bytes().all(|byte| byte == b'-'))
}

fn repeated_headers(columns: &Columns) -> Vec<usize> {
    let headings: Vec<&str> =
        columns.0.iter().map(|column| column.heading.as_deref().unwrap_or_default().trim()).collect();
    let named = || columns.0.iter().zip(&headings).filter(|(_, heading)| !heading.is_empty() && !is_value(heading));
    // A column that held a name is text, so for most files this is all that it takes.
    if named().any(|(column, _)| column.cells.text_parts().is_none()) {
        return Vec::new();
    }
    let Some((probe, heading)) = named().next_back() else { return Vec::new() };
    // Files that were joined end to end have a byte order mark before each header.
    let is_heading = |cell: &str, heading: &str| cell.trim_matches([' ', '\u{feff}', '"']) == heading.trim_matches('"');
    let is_header = |&row: &usize| {
        let mut cells = columns.0.iter().map(|column| column.cells.get(row).text().unwrap_or_default());
        headings.iter().all(|heading| cells.next().is_some_and(|cell| is_heading(&cell, heading)))
    };
    let last = heading.as_bytes().last();
    let ends_alike = |cell: &str| cell.trim_ascii_end().as_bytes().last() == last && cell.len() >= heading.len();
    let candidates = texts(&probe.cells).enumerate().filter(|(_, cell)| ends_alike(cell) && is_heading(cell, heading));
    let rows: Vec<usize> = candidates.map(|(row, _)| row).filter(is_header).collect();
    // One column of words may well hold its own name.
    let is_among_words =
        || texts(&probe.cells).take(20).any(|cell| !cell.is_empty() && !is_value(cell) && !is_heading(cell, heading));
    if columns.0.len() == 1 && is_among_words() { Vec::new() } else { rows }
}

/// Rows with a label such as `Total`, whose figures are the sums of all other rows or of those since the last total.
///
/// They are looked for only if the first row or one of the last three has such a label.
fn total_rows(columns: &Columns) -> Vec<usize> {
    let Some(last) = columns.rows().checked_sub(1).filter(|&last| last > 0) else { return Vec::new() };
    let has_label = |cells: &Column, row: usize| cells.get(row).as_str().is_some_and(is_label);
    let all = || columns.0.iter().map(|column| &column.cells);
    let mut ends = (last.saturating_sub(2)..=last).rev().chain([0]);
    let Some(labels) = ends.find_map(|row| all().find(|cells| has_label(cells, row))) else {
        return Vec::new();
    };
    let mut reader = Figures::default();
    let mut overall = vec![[0.0; 2]; columns.0.len()];
    let mut recent = overall.clone();
    let mut totals = Vec::new();
    for row in 0..=last {
        let figures: Vec<Option<Figure>> = all().map(|cells| reader.read(cells.get(row))).collect();
        if has_label(labels, row) && (is_sum(&figures, &recent, 1.0) || is_sum(&figures, &overall, 1.0)) {
            totals.push(row);
            recent.fill([0.0; 2]);
            continue;
        }
        for ((figure, overall), recent) in figures.iter().zip(&mut overall).zip(&mut recent) {
            for (mark, value) in figure.iter().flat_map(|figure| figure.values).enumerate() {
                overall[mark] += value;
                recent[mark] += value;
            }
        }
    }
    // A total in the first row has been added to the sums, and so doubles them.
    let first: Vec<Option<Figure>> = all().map(|cells| reader.read(cells.get(0))).collect();
    if totals.is_empty() && last > 1 && has_label(labels, 0) && is_sum(&first, &overall, 2.0) {
        totals.push(0);
    }
    totals
}

/// A cell as a number with a decimal point and with a decimal comma, since the file's mark is not known yet.
struct Figure {
    /// NaN where it is no number with that mark.
    values: [f64; 2],
    /// How far off a sum may be because its terms were rounded.
    slack: [f64; 2],
}

#[derive(Default)]
struct Figures {
    text: String,
}

impl Figures {
    fn read(&mut self, cell: Value<'_>) -> Option<Figure> {
        if let Value::BigInt(number) = cell {
            return Some(Figure { values: [number as f64; 2], slack: [0.0; 2] });
        }
        let mut figure = Figure { values: [f64::NAN; 2], slack: [0.0; 2] };
        for mark in [DecimalMark::Point, DecimalMark::Comma] {
            self.text.clear();
            if NumberReader::new(mark, true).respell(cell.as_str()?.trim_ascii(), &mut self.text).is_some() {
                let places = self.text.split_once('.').map(|(_, fraction)| fraction.len() as i32);
                figure.values[mark as usize] = self.text.parse().unwrap_or(f64::NAN);
                figure.slack[mark as usize] =
                    places.filter(|&places| places > 1).map_or(0.0, |places| 1.5 / 10_f64.powi(places));
            }
        }
        figure.values.iter().any(|value| !value.is_nan()).then_some(figure)
    }
}

/// Whether a row's figures, so many `times` over, are the sums. Up to half may be something else, such as averages.
fn is_sum(figures: &[Option<Figure>], sums: &[[f64; 2]], times: f64) -> bool {
    let is_equal = |figure: &Figure, sums: &[f64; 2]| {
        (0..2).any(|mark| {
            (figure.values[mark] * times - sums[mark]).abs() <= figure.slack[mark] + 1e-11 * sums[mark].abs()
        })
    };
    let pairs = figures.iter().zip(sums).filter_map(|(figure, sums)| Some((figure.as_ref()?, sums)));
    let telling = pairs.filter(|(figure, sums)| figure.values[0] != 0.0 || !is_equal(figure, sums));
    let equal = telling.clone().filter(|(figure, sums)| is_equal(figure, sums)).count();
    // A row that starts with a number has an id, as a total has not.
    figures[0].is_none() && equal > 0 && 2 * equal >= telling.count()
}
