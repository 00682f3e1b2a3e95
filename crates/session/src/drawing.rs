//! A join's picture as an SVG file that needs nothing else, for slides.

use std::fmt::Write;

use joinlens_core::{KeyCount, Result, Side, grouped, visible};
use joinlens_document::Cell;

use crate::picture::{KEY_COLOURS, KeyLine, Outcome, Picture, PictureRequest, ResultRow, key_colour};
use crate::{Origin, Scene, Session};

const COLOURS: [&str; KEY_COLOURS] =
    ["#1f58c7", "#9c4300", "#08693f", "#7d35bd", "#ad1f63", "#006575", "#695c00", "#ab2a20"];
const GREY: &str = "#565e6e";
/// In pixels. The font has a fixed width, so that columns can be measured without it.
const CHARACTER: usize = 8;
const ROW: usize = 28;
const TOP: usize = 112;
const MARGIN: usize = 24;
const GUTTER: usize = 90;
/// With more rows than this in any table, the largest keys are drawn instead.
const MAX_ROWS: u32 = 40;
const MAX_KEYS: usize = 15;

fn colour(key: Option<KeyCount>) -> &'static str {
    key.and_then(key_colour).map_or(GREY, |colour| COLOURS[colour])
}

fn shown(cell: Option<&str>) -> String {
    cell.map_or("NULL".to_owned(), visible)
}

fn width_of(text: &str) -> usize {
    text.chars().map(|character| if character < '\u{1100}' { CHARACTER } else { 2 * CHARACTER }).sum()
}

#[derive(Default)]
struct Canvas {
    shapes: String,
    size: [usize; 2],
}

/// A table's rows, each with its key.
type Rows = Vec<(Vec<String>, Option<KeyCount>)>;

impl Canvas {
    fn text(&mut self, [x, y]: [usize; 2], text: &str, fill: &str, is_bold: bool) {
        let escaped = text
            .replace('&', "&amp;")
            .replace('<', "&lt;")
            .replace('>', "&gt;")
            .replace(['\u{fffe}', '\u{ffff}'], "\u{fffd}");
        let _ = writeln!(
            self.shapes,
            r#"<text x="{x}" y="{y}" fill="{fill}" font-weight="{}">{escaped}</text>"#,
            if is_bold { 700 } else { 400 }
        );
        self.size = [self.size[0].max(x + width_of(text)), self.size[1].max(y + ROW / 2)];
    }

    fn bar(&mut self, [x, y]: [usize; 2], width: usize, fill: &str, opacity: &str) {
        let _ = writeln!(
            self.shapes,
            r#"<rect x="{x}" y="{y}" width="{width}" height="{}" rx="4" fill="{fill}" fill-opacity="{opacity}"/>"#,
            ROW - 3
        );
        self.size[0] = self.size[0].max(x + width);
    }

    /// Returns its right edge.
    fn table(&mut self, left: usize, title: &str, header: Vec<String>, rows: &Rows) -> usize {
        let widths: Vec<usize> = (0..header.len())
            .map(|at| {
                rows.iter().map(|row| &row.0).chain([&header]).map(|cells| width_of(&cells[at])).max().unwrap_or(0)
                    + 2 * CHARACTER
            })
            .collect();
        let width = widths.iter().sum::<usize>().max(width_of(title)) + CHARACTER;
        self.text([left, TOP - ROW - 8], title, "#1a1e27", true);
        for (row, (cells, key)) in [&(header, None)].into_iter().chain(rows).enumerate() {
            let mut x = left + CHARACTER;
            let y = TOP + row * ROW - ROW;
            self.bar([left, y], width, colour(*key), "0.1");
            for (cell, width) in cells.iter().zip(&widths) {
                self.text([x, y + 17], cell, colour(*key), row == 0);
                x += width;
            }
        }
        left + width
    }

    fn line(&mut self, left: usize, rows: [usize; 2], key: KeyCount) {
        let [from, to] = rows.map(|row| TOP + row * ROW + 12);
        let middle = left + GUTTER / 2;
        let path = format!("M{left} {from}C{middle} {from} {middle} {to} {} {to}", left + GUTTER);
        let _ = writeln!(
            self.shapes,
            r#"<path d="{path}" fill="none" stroke="{}" stroke-width="1.5"/>"#,
            colour(Some(key))
        );
    }

    /// Returns its right edge.
    fn source(&mut self, left: usize, scene: &Scene, picture: &Picture, side: Side) -> usize {
        let sheet = &scene.sheets[side];
        let mut rows = Rows::new();
        for (position, row) in (0..).zip(sheet.rows_from(0)) {
            let key = picture.key_of(side, position);
            let copies = key.map_or(0, |key| scene.join().how.copies(side, key.matches(side)));
            let cell = |column| shown(if let Cell::Text(text) = row.cell(column) { Some(text) } else { None });
            rows.push(((0..sheet.columns.len()).map(cell).chain([format!("×{copies}")]).collect(), key));
        }
        let header = sheet.columns.iter().map(|column| visible(&column.name)).chain([String::new()]).collect();
        self.table(left, &visible(&sheet.name), header, &rows)
    }

    fn tables(&mut self, scene: &Scene, picture: &Picture, outcome: &Outcome) {
        let left_edge = self.source(MARGIN, scene, picture, Side::Left);
        let right_edge = self.source(left_edge + GUTTER, scene, picture, Side::Right);
        let header = outcome.columns.iter().map(|column| visible(&column.name)).collect();
        let cells = |row: &ResultRow| row.cells.iter().map(|cell| shown(cell.as_deref())).collect();
        let rows = outcome.rows.iter().map(|row| (cells(row), Some(row.key))).collect();
        self.table(right_edge + GUTTER, "result", header, &rows);
        for left in 0..scene.sheets[Side::Left].row_count() {
            let Some(key) = picture.key_of(Side::Left, left) else { continue };
            for right in picture.partners(Side::Left, left) {
                self.line(left_edge, [left as usize, right as usize], key);
            }
        }
        for (at, row) in outcome.rows.iter().enumerate() {
            if let Some(right) = row.lineage.right {
                self.line(right_edge, [right as usize, at], row.key);
            }
        }
    }

    fn keys(&mut self, scene: &Scene, outcome: &Outcome) {
        let keys = &outcome.keys[..outcome.keys.len().min(MAX_KEYS)];
        let output = |line: &KeyLine| line.tally.output(scene.join().how);
        let rows = keys.iter().map(|key| {
            let name = key.values.iter().map(|value| shown(value.as_deref())).collect::<Vec<_>>().join(", ");
            (
                vec![name, grouped(key.count.rows[0].into()), grouped(key.count.rows[1].into()), grouped(output(key))],
                Some(key.count),
            )
        });
        let header = ["key", &scene.sheets[0].name, &scene.sheets[1].name, "result"].map(visible).into();
        let edge = self.table(MARGIN, "The keys with most result rows", header, &rows.collect());
        for (row, key) in keys.iter().enumerate() {
            let share = output(key) as f64 / output(&keys[0]).max(1) as f64;
            self.bar(
                [edge + CHARACTER, TOP + row * ROW],
                (share * 300.0).ceil() as usize,
                colour(Some(key.count)),
                "0.7",
            );
        }
    }
}

impl Session {
    pub fn drawing(&mut self, scene: &Scene) -> Result<String> {
        drawing(scene, &self.picture(&PictureRequest::of(scene.clone()))?)
    }
}

fn drawing(scene: &Scene, picture: &Picture) -> Result<String> {
    let outcome = picture.outcome.as_ref().map_err(Clone::clone)?;
    let [left, right] = Side::BOTH.map(|side| picture.sources[side].computed.as_ref().unwrap_or(&scene.sheets[side]));
    let how = scene.join().how.name();
    let mut canvas = Canvas::default();
    let title = format!(
        "{} {how} join {}: {} → {} rows",
        visible(&left.name),
        visible(&right.name),
        grouped(left.row_count().into()),
        grouped(outcome.row_count)
    );
    canvas.text([MARGIN, 36], &title, "#1a1e27", true);
    let is_prepared = |&side: &Side| !scene.input(side).steps.is_empty();
    let prepared: Vec<_> =
        Side::BOTH.into_iter().filter(is_prepared).map(|side| visible(&scene.sheets[side].name)).collect();
    if !prepared.is_empty() {
        let note = format!("Steps before the join remove or change rows of {}.", prepared.join(" and "));
        canvas.text([MARGIN, 54], &note, GREY, false);
    }
    if outcome.row_count <= u64::from(MAX_ROWS)
        && scene.origin == Origin::Tables
        && scene.sheets.iter().all(|sheet| sheet.file.is_none() && sheet.row_count() <= MAX_ROWS)
    {
        canvas.tables(scene, picture, outcome);
    } else {
        canvas.keys(scene, outcome);
    }
    let [width, height] = canvas.size.map(|length| length + MARGIN);
    Ok(format!(
        "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"{width}\" height=\"{height}\" viewBox=\"0 0 {width} {height}\" \
         font-family=\"Menlo, Consolas, 'DejaVu Sans Mono', monospace\" font-size=\"13\" xml:space=\"preserve\">\n\
         <rect width=\"100%\" height=\"100%\" fill=\"#fff\"/>\n{}</svg>\n",
        canvas.shapes
    ))
}
