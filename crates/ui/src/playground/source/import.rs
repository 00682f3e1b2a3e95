//! What was guessed in reading a table's file, and the controls that change it.

use joinlens_document::Source;
use joinlens_files::{Choice, DateOrder, DecimalMark, ImportOptions, Offer};
use yew::prelude::*;

use crate::widgets::fields::{Entry, switch};
use crate::widgets::{Notice, Select};

const DELIMITERS: [(&str, Option<char>); 4] =
    [("comma", Some(',')), ("semicolon", Some(';')), ("tab", Some('\t')), ("pipe", Some('|'))];
const ENCODINGS: &str = "UTF-8 UTF-16LE windows-1252 windows-1250 windows-1251 macintosh Shift_JIS GBK Big5 EUC-KR";
const DECIMALS: [(&str, Option<DecimalMark>); 3] =
    [("automatic", None), ("1,234.5", Some(DecimalMark::Point)), ("1.234,5", Some(DecimalMark::Comma))];
const DATES: [(&str, Option<DateOrder>); 3] =
    [("automatic", None), ("day first", Some(DateOrder::DayFirst)), ("month first", Some(DateOrder::MonthFirst))];

#[derive(Properties, PartialEq)]
pub struct ImportProps {
    pub source: Source,
    pub onchange: Callback<ImportOptions>,
}

fn name_of<T: PartialEq>(choices: &[(&str, Option<T>)], value: Option<T>) -> String {
    choices.iter().find(|(_, own)| *own == value).map_or("other", |(name, _)| name).to_owned()
}

fn value_of<T: Copy>(choices: &[(&str, Option<T>)], name: &str) -> Option<T> {
    choices.iter().find(|(own, _)| *own == name)?.1
}

fn names<T>(choices: &[(&str, T)]) -> Vec<String> {
    choices.iter().map(|(name, _)| (*name).to_owned()).collect()
}

impl ImportProps {
    /// Reads the file again, with one option changed.
    fn set<T: 'static>(&self, change: fn(&mut ImportOptions, T)) -> Callback<T> {
        let options = self.source.report.options.clone();
        self.onchange.reform(move |value| {
            let mut options = options.clone();
            change(&mut options, value);
            options
        })
    }

    fn select(
        &self,
        label: &'static str,
        value: String,
        options: Vec<String>,
        set: fn(&mut ImportOptions, String),
    ) -> Html {
        html! { <label>{ label }<Select {label} {value} {options} onchange={self.set(set)} /></label> }
    }

    fn offer(&self, Offer { message, choices }: &Offer) -> Html {
        let button = |Choice { label, options }: &Choice| {
            let options = self.source.report.options.with(options);
            html! { <button onclick={self.onchange.reform(move |_| options.clone())}>{ label }</button> }
        };
        html! { <Notice message={message.clone()}>{ choices.iter().map(button).collect::<Html>() }</Notice> }
    }
}

/// The layout is guessed again for another sheet or delimiter.
fn forget_layout(options: &mut ImportOptions) {
    options.header_line = None;
    options.header = None;
}

/// The answers are the choices but the first, which is to leave it open.
fn question<T: Copy>(message: &str, choices: &[(&str, Option<T>)], set: fn(Option<T>) -> ImportOptions) -> Offer {
    let answer = |&(name, value): &(&str, Option<T>)| Choice { label: format!("Read as {name}"), options: set(value) };
    Offer { message: message.to_owned(), choices: choices[1..].iter().map(answer).collect() }
}

#[component]
pub fn Import(props: &ImportProps) -> Html {
    let report = &props.source.report;
    let set_sheet = |options: &mut ImportOptions, sheet| {
        options.sheet = Some(sheet);
        forget_layout(options);
    };
    let decimal = |message| question(message, &DECIMALS, |decimal| ImportOptions { decimal, ..Default::default() });
    let dates = |message| question(message, &DATES, |dates| ImportOptions { dates, ..Default::default() });
    let questions = [report.decimal_question.as_deref().map(decimal), report.dates_question.as_deref().map(dates)];
    html! {
        <>
            <div class="import">
                if let Some(sheet) = report.options.sheet.clone().filter(|_| report.sheets.len() > 1) {
                    { props.select("Sheet", sheet, report.sheets.clone(), set_sheet) }
                }
                if let Some(line) = report.options.header_line {
                    { settings(props, line) }
                }
                { report.notes.iter().map(|note| html! { <p>{ note }</p> }).collect::<Html>() }
            </div>
            { questions.iter().flatten().chain(&report.offers).map(|offer| props.offer(offer)).collect::<Html>() }
        </>
    }
}

fn settings(props: &ImportProps, header_line: u32) -> Html {
    let options = &props.source.report.options;
    let delimiter = options.delimiter.map(|_| name_of(&DELIMITERS, options.delimiter));
    let summary = [Some(&props.source.name), options.sheet.as_ref(), options.encoding.as_ref(), delimiter.as_ref()];
    let set_delimiter = |options: &mut ImportOptions, name: String| {
        options.delimiter = value_of(&DELIMITERS, &name);
        forget_layout(options);
    };
    let set_line = props.set(|options, line: String| options.header_line = line.parse().ok().filter(|&line| line > 0));
    let set_nulls = props.set(|options, words: String| {
        let words: Vec<String> = words.split([',', ' ']).filter(|word| !word.is_empty()).map(str::to_owned).collect();
        options.nulls = (!words.is_empty()).then_some(words);
    });
    let set_header = props.set(|options, on| options.header = Some(on));
    let encodings = ENCODINGS.split(' ').map(String::from).collect();
    // An offer turns each of these on. This is the way back.
    let accepted = |label, is_on: bool, set| is_on.then(|| switch(label, true, props.set(set)));
    html! {
        <details>
            <summary>{ summary.into_iter().flatten().map(String::as_str).collect::<Vec<_>>().join(" · ") }</summary>
            if let Some(encoding) = options.encoding.clone() {
                { props.select("Encoding", encoding, encodings, |options, label| options.encoding = Some(label)) }
            }
            if let Some(delimiter) = delimiter.clone() {
                { props.select("Delimiter", delimiter, names(&DELIMITERS), set_delimiter) }
            }
            <label>
                { "Header line" }
                <Entry label="Header line" value={header_line.to_string()} onchange={set_line} />
            </label>
            { switch("The first row is a header", options.header != Some(false), set_header) }
            { props.select("Numbers", name_of(&DECIMALS, options.decimal), names(&DECIMALS), |options, name| {
                options.decimal = value_of(&DECIMALS, &name);
            }) }
            { props.select("Dates", name_of(&DATES, options.dates), names(&DATES), |options, name| {
                options.dates = value_of(&DATES, &name);
            }) }
            <label>
                { "Null words" }
                <Entry
                    label="Null words"
                    value={options.nulls.clone().unwrap_or_default().join(", ")}
                    placeholder="automatic"
                    onchange={set_nulls}
                />
            </label>
            { accepted("Keep totals and repeated headers", options.keep_all_rows, |own, on| own.keep_all_rows = on) }
            { accepted("Skip ragged lines", options.skip_ragged, |own, on| own.skip_ragged = on) }
            { accepted("Fill merged cells", options.fill_merged, |own, on| own.fill_merged = on) }
            { accepted("Read hidden columns", options.hidden_columns, |own, on| own.hidden_columns = on) }
            <p>{ "A change reads the file again, without your edits to this table. Undo brings them back." }</p>
        </details>
    }
}
